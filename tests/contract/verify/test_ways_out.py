"""A server whose own port is right may still have no way out."""

import re

import pytest

from tests.harness.fleet import access
from tests.harness.site import Site, subnet


@pytest.fixture
def site(model, tmp_path):
    return Site(model, tmp_path)


@pytest.mark.needs("routed_ports")
def test_the_only_uplink_is_not_switched_and_has_no_address(site, model):
    uplink, address = model.port(12), "198.18.0.1/30"
    tor = site.add_switch(uplinks=uplink)
    tor.switch.configure(re.sub(r".*198\.18\.0\.1.*\n", "", model.routed_port(uplink, address)))
    site.server("web-01", tor, 1, access(100))
    assert site.apply().warnings(uplink, 100, "does not leave")
    assert site.verify().errors(uplink, 100)
    assert "web-01 (active, tenant phase): cannot talk" in site.verify(nodes="web-01").lines


@pytest.mark.needs("gateways")
def test_a_named_node_fails_while_its_gateway_is_not_as_intended(site):
    tor = site.add_switch(segment="leaf1", manage_gateways=True)
    site.variables["networks"] = [{"name": "ctl", "subnets": [subnet("10.1.0.0/24", "10.1.0.1", 100)]}]
    site.server("web-01", tor, 1, access(100))
    site.server("web-02", tor, 2, access(200))
    assert site.apply(nodes="web-01,web-02").status == 0
    assert site.verify(nodes="web-01").errors("web-01", "gateway of ctl")
    assert site.verify(nodes="web-02").status == 0
    site.settle()
    assert site.verify(nodes="web-01").status == 0
