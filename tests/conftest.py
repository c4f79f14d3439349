import gc
import os
import re
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from zlib import crc32

import pytest
from hypothesis import HealthCheck, settings

from tests.harness.fleet import SETTINGS
from tests.harness.rack import Rack
from tests.lab.ironic import running_ironic
from tests.lab.models import FAMILIES, MODELS, PYTEST_PLUGINS
from tests.lab.project import Project
from tests.lab.switch import WITH_PROCESSES
from tests.lab.warm import warm_starts

pytest_plugins = PYTEST_PLUGINS
# These run only when named, as by `make netbox`.
collect_ignore = ["netbox"]
_MODEL_NAME = re.compile(rf"\b({'|'.join(sorted(MODELS, key=len, reverse=True))})\b")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--one-model", action="store_true", help="run each case on only one of its models")


def pytest_configure(config):
    gc.set_threshold(50_000)
    stack = ExitStack()
    stack.enter_context(warm_starts())
    config.add_cleanup(stack.close)


def pytest_collection_finish():
    """Otherwise the garbage collector walks all of Ansible and every test, again and again."""
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Leave out each run of a test on a model that its `needs`, `family` or `per_mechanism` marker excludes.

    A test that starts Ansible or Ironic through a fixture is also marked as slow, before `-m` selects.
    """
    items[:] = _dealt_out([item for item in items if _suits_its_model(item)])
    if config.getoption("one_model"):
        items[:] = _on_one_model(items)
    for item in items:
        if {"project", "shared_ironic"} & set(item.fixturenames):
            item.add_marker("slow")


def _dealt_out(items):
    """Models that make a change in the same way take turns at the cases of a test that is marked `per_mechanism`."""
    alike = defaultdict(lambda: defaultdict(list))  # mechanism: case: its run on each model
    for item in items:
        if item.get_closest_marker("per_mechanism"):
            others = dict(item.callspec.params)
            model = others.pop("model")
            alike[model.family, model.can("line_by_line")][item.function, repr(others)].append(item)
    left_out = set()
    for cases in alike.values():
        for turn, runs in enumerate(cases.values()):
            left_out |= set(runs) - {runs[turn % len(runs)]}
    return [item for item in items if item not in left_out]


def _on_one_model(items):
    """Keep one of the runs whose IDs differ only in a model's name. A hash picks it, so a new test moves no other."""
    cases = defaultdict(list)
    for item in items:
        test, _, case = item.nodeid.partition("[")
        cases[test + _MODEL_NAME.sub("", case, count=1)].append(item)
    left_out = set()
    for name, runs in cases.items():
        left_out |= set(runs) - {runs[crc32(name.encode()) % len(runs)]}
    return [item for item in items if item not in left_out]


def _suits_its_model(item):
    capabilities = [capability for marker in item.iter_markers("needs") for capability in marker.args]
    family = item.get_closest_marker("family")
    if not capabilities and not family:
        return True
    model = item.callspec.params.get("model") if hasattr(item, "callspec") else None
    if model is None:
        raise pytest.UsageError(f"{item.nodeid} has a `needs` or `family` marker, but takes no `model`")
    if family and family.args[0] not in FAMILIES:
        raise pytest.UsageError(f"{item.nodeid}: there is no family {family.args[0]!r}")
    try:
        return model.can(*capabilities) and (not family or family.args[0] == model.family)
    except ValueError as mistake:
        raise pytest.UsageError(f"{item.nodeid}: {mistake}") from None


@pytest.fixture(params=MODELS.values(), ids=MODELS)
def model(request):
    """Each model's Profile in turn."""
    return request.param


@pytest.fixture
def rack(model):
    return Rack(model, model.spanning_tree() + model.lldp())


@pytest.fixture(autouse=True)
def _close_switches():
    """End the daemons of the switches that a test made. Those of a fixture with a wider scope are there before it."""
    earlier = set(WITH_PROCESSES)
    yield
    for switch in set(WITH_PROCESSES) - earlier:
        switch.close()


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
