"""All IRB units share one MTU, so a new gateway can harm the others."""

import pytest

from tests.harness.fleet import access
from tests.harness.site import subnet


@pytest.mark.family("junos")
def test_a_new_gateway_does_not_restart_the_others_without_consent(site):
    tor = site.add_switch(segment="leaf1", manage_gateways=True)
    site.route(subnet("10.1.1.0/24", "10.1.1.1", 120))
    site.routed_server("web-01", tor, 1, ["10.1.1.200"])
    site.settle()
    jumbo = {"name": "storage", "mtu": 9000, "subnets": [subnet("10.2.1.0/24", "10.2.1.1", 130)]}
    site.variables["networks"] = [*site.variables["networks"], jumbo]
    site.server("web-02", tor, 2, access(100))
    assert site.apply().errors("restart every gateway") and 130 not in tor.switch.gateways()
    assert site.port(tor, 2).vlans == {100}
    assert site.apply(allow_loss=True).status == 0 and 130 in tor.switch.gateways()
