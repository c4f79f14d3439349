"""What `verify` says of a node, from what only a bridge can tell."""

import pytest

from tests.harness.fleet import access
from tests.harness.site import Site
from tests.lab.models import MODELS

MODEL = MODELS["ovs"]


@pytest.fixture
def site(tmp_path):
    site = Site(MODEL, tmp_path)
    site.tor = site.add_switch()
    site.server("web-01", site.tor, 1, access(100))
    site.settle()
    return site


def test_a_port_whose_device_cannot_be_opened_has_the_bridges_error(site):
    site.tor.switch.configure(f"set Interface {MODEL.port(1)} type=dpdk\n")
    assert site.verify(nodes="web-01").errors("web-01", "does not forward", "could not open network device")


def test_a_node_on_a_bridge_that_switches_nothing_cannot_talk(site):
    site.tor.switch.configure("set-fail-mode br0 secure\n")
    assert site.verify(nodes="web-01").lines[0].endswith("cannot talk")
