"""A VLAN in a routing instance is another network than a VLAN with the same ID outside it."""

import pytest

from tests.harness.fleet import access, trunk
from tests.harness.gateways import api, leaf
from tests.harness.outcomes import outcome_and_codes
from tests.harness.rack import Rack
from tests.lab.models import MODELS

ELS = MODELS["junos-els"]
pytestmark = pytest.mark.parametrize("kind", ["mac-vrf", "virtual-switch"])


def instance(kind, vlan, *ports):
    lines = [f"instance-type {kind}", f"vlans blue vlan-id {vlan}", *(f"interface {port}.0" for port in ports)]
    return "".join(f"set routing-instances tenants {line}\n" for line in lines)


def refused(result):
    return [(problem.node, problem.code) for problem in result.problems if problem.severity == "error"]


def only_web_01_is_refused(rack, code):
    rack.ironic.server("bystander", ELS.port(30), access(300))
    before = rack.port(1)
    for check, outcome in ((True, "planned"), (False, "applied")):
        result = rack.apply(check=check)
        assert (result.outcome, refused(result)) == (outcome, [("web-01", code)])
    assert rack.port(1) == before and rack.port(30).vlans == {300}


@pytest.mark.parametrize("switchport", [access(100), trunk(50, 100)], ids=["access", "tagged"])
def test_a_node_on_an_instances_vlan_is_refused_and_no_second_vlan_is_made(kind, switchport):
    rack = Rack(ELS, instance(kind, 100))
    rack.ironic.server("web-01", ELS.port(1), switchport)
    only_web_01_is_refused(rack, "vlan-unavailable")
    assert ("default-switch", 100) not in rack.switch.broadcast_domains()


def test_a_port_of_an_instance_is_not_given_a_vlan_from_outside_it(kind):
    rack = Rack(ELS, instance(kind, 100, ELS.port(1)) + ELS.trunk_port(ELS.port(1), None, 100), adopt=True)
    rack.ironic.server("web-01", ELS.port(1), access(200))
    only_web_01_is_refused(rack, "conflicting-config")


def test_an_uplink_of_an_instance_is_not_given_a_vlan_from_outside_it(kind):
    config = instance(kind, 100, ELS.uplink) + ELS.trunk_port(ELS.uplink, None, 100)
    rack = Rack(ELS, config, uplinks=ELS.uplink)
    rack.ironic.server("web-01", ELS.port(1), access(200))
    assert outcome_and_codes(rack.apply(check=True)) == ("planned", "uplink-lacks-vlan")
    assert outcome_and_codes(rack.apply()) == ("applied", "uplink-lacks-vlan")
    assert rack.switch.ports()[ELS.uplink].vlans == {100}


def test_no_gateway_is_made_on_a_second_vlan(kind):
    rack = leaf(ELS, api(), config=instance(kind, 20))
    rack.ironic.server("bystander", ELS.port(30), access(300))
    assert len(refused(rack.apply(check=True))) == len(refused(rack.apply())) == 1
    assert ("default-switch", 20) not in rack.switch.broadcast_domains()
    assert not rack.switch.gateways() and rack.port(30).vlans == {300}
