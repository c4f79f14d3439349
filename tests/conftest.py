import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.lab.ironic import running_ironic
from tests.lab.models import MODELS
from tests.lab.project import Project
from tests.support.fleet import SETTINGS

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(params=MODELS.values(), ids=MODELS)
def model(request):
    return request.param


@pytest.fixture(scope="session")
def samples():
    if not os.environ.get("RACKWIRE_SAMPLES"):
        pytest.skip("RACKWIRE_SAMPLES is not set")
    return Path(os.environ["RACKWIRE_SAMPLES"])


@pytest.fixture(scope="session")
def shared_ironic(tmp_path_factory):
    with running_ironic(tmp_path_factory.mktemp("ironic")) as ironic:
        yield ironic


@pytest.fixture
def ironic(shared_ironic):
    """A real Ironic, with no nodes."""
    shared_ironic.clear()
    return shared_ironic


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "project", **SETTINGS) as project:
        yield project
