"""Configurations that real Junos switches have around our ports."""

import pytest

from tests.harness.bonds import bond, only_that_node_is_refused
from tests.harness.fleet import access, lacp
from tests.harness.rack import Rack

pytestmark = pytest.mark.family("junos")


def group(pattern, statement):
    return f"set groups wild interfaces <{pattern}> {statement}\nset apply-groups wild\n"


@pytest.mark.parametrize("statement", ["disable", "unit 0 family inet", "unit <*> family inet"])
@pytest.mark.parametrize("pattern", ["xe-0/0/1", "ae*"])
def test_a_wildcard_that_our_first_statement_would_wake_refuses_only_its_node(model, pattern, statement):
    rack = Rack(model, group(pattern, statement), adopt=True)
    if pattern == "ae*":
        bond(rack, access(100))
    else:
        rack.ironic.server("web-01", model.port(1), access(100))
    is_routed = (pattern, statement) == ("xe-0/0/1", "unit 0 family inet")
    assert ("a routed port" if is_routed else "group wild") in only_that_node_is_refused(rack)


@pytest.mark.parametrize("unit", ["0", "<*>"])
def test_a_quarantine_of_a_port_that_a_wildcard_waits_for(model, unit):
    rack = Rack(model, group("xe-*", f"unit {unit} family ethernet-switching"))
    for operation, enabled in (("disable_port", False), ("enable_port", True)):
        result = rack.operate({"operation": operation, "switch_id": "tor-1", "port_name": model.port(1)})
        assert result.outcome == "applied" and rack.port(1).enabled == enabled


@pytest.mark.parametrize("pattern", ["xe-*", "ae*", "*e*"])
@pytest.mark.parametrize("mtu", [None, 1500, 9000])
def test_an_inherited_mtu_settles_in_one_run(model, pattern, mtu):
    # A legacy member may have no MTU, so it has to be excepted from the group.
    rack = Rack(model, group(pattern, "mtu 9216"), adopt=model.name == "junos-legacy")
    node = bond(rack, access(100, mtu=mtu))
    rack.ironic.port(node, model.port(3), access(100, mtu=mtu))
    for state in ("active", "available", "active"):
        node["provision_state"] = state
        rack.settle()
    if mtu:
        assert rack.port(3).mtu == rack.switch.ports()["ae1"].mtu == mtu


def test_a_range_that_only_lists_its_members(model):
    rack = Rack(model, 'set interfaces interface-range servers member "xe-0/0/[0-7]"\n')
    bond(rack, access(100))
    rack.settle()
    assert rack.port(1).channel == "ae1"


def test_a_deactivated_vlan_keeps_its_name(model):
    rack = Rack(model, "set vlans vlan100 vlan-id 100\ndeactivate vlans vlan100")
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    assert rack.port(1).vlans == {100}


def test_a_deactivated_device_count_refuses_only_the_bond(model):
    rack = Rack(model, "set chassis aggregated-devices ethernet device-count 8\ndeactivate chassis aggregated-devices")
    bond(rack, access(100))
    assert "`chassis aggregated-devices` is deactivated" in only_that_node_is_refused(rack)


def test_a_bond_of_mixed_speeds_refuses_only_its_node(model):
    rack = Rack(model)
    rack.ironic.bond(rack.ironic.node("db-01"), [model.port(1), "et-0/0/49"], lacp(access(100)))
    assert "cannot mix et and xe" in only_that_node_is_refused(rack)
    if model.els:
        rack.switch.configure(group("ae*", "aggregated-ether-options link-speed mixed"))
        rack.settle()
        assert rack.port(1).channel == "ae1"
