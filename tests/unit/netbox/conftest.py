import pytest

from tests.harness.front import answering
from tests.harness.netbox import TOKEN, Tables
from tests.harness.site import Site
from tests.lab.models import DEFAULT_MODEL


@pytest.fixture
def model():
    return DEFAULT_MODEL


@pytest.fixture
def tables():
    return Tables()


@pytest.fixture
def server(tables, monkeypatch):
    monkeypatch.delenv("NETBOX_TOKEN", raising=False)
    with answering(tables) as server:
        yield server


@pytest.fixture
def site(model, tmp_path, server):
    site = Site(model, tmp_path)
    site.variables |= {"netbox_url": server.url, "netbox_token": TOKEN}
    return site


@pytest.fixture
def leaf(site):
    return site.add_switch()


@pytest.fixture
def device(tables, leaf):
    return tables.device(leaf.name)
