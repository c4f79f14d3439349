"""Tests against the real NetBox: `make netbox`."""

import pytest

from tests.harness.front import answering, forwarding_to
from tests.lab.models import DEFAULT_MODEL
from tests.lab.netbox.server import running_netbox


@pytest.fixture(scope="session")
def shared_netbox(tmp_path_factory):
    with running_netbox(tmp_path_factory.mktemp("netbox")) as netbox:
        yield netbox


@pytest.fixture
def netbox(shared_netbox):
    shared_netbox.clear()
    return shared_netbox


@pytest.fixture
def front(netbox):
    """Stands before NetBox, and shows what a run asks."""
    with answering(forwarding_to(netbox.url)) as server:
        yield server


@pytest.fixture
def model():
    return DEFAULT_MODEL
