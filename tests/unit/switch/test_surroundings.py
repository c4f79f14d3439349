"""Configurations that real switches have around our ports. None may fail a switch, or change what nobody asked for."""

import pytest

from tests.lab.models import MODELS
from tests.support import configs
from tests.support.fleet import access, lacp
from tests.support.rack import Rack, errors, only, warnings

FAMILY = "unit 0 family ethernet-switching"


def on(*names):
    return pytest.mark.parametrize("model", [MODELS[name] for name in names], ids=names)


on_junos = on("junos-els", "junos-legacy")
on_ios = on("ios-xe", "ios-15")


def group(pattern, statement):
    return f"set groups wild interfaces <{pattern}> {statement}\nset apply-groups wild\n"


def bond(rack, switchport, state="active"):
    node = rack.ironic.node("db-01", state)
    rack.ironic.bond(node, [rack.model.port(1), rack.model.port(2)], lacp(switchport))
    return node


def only_that_node_is_refused(rack, **variables):
    rack.ironic.server("bystander", rack.model.port(30), access(300))
    result = rack.apply(**variables)
    assert result.outcome == "applied" and rack.port(30).vlans == {300}
    return only(errors(result))


@on_junos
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


@on_junos
@pytest.mark.parametrize("unit", ["0", "<*>"])
def test_a_quarantine_of_a_port_that_a_wildcard_waits_for(model, unit):
    rack = Rack(model, group("xe-*", f"unit {unit} family ethernet-switching"))
    for operation, enabled in (("disable_port", False), ("enable_port", True)):
        result = rack.operate({"operation": operation, "switch_id": "tor-1", "port_name": model.port(1)})
        assert result.outcome == "applied" and rack.port(1).enabled == enabled


@on_junos
@pytest.mark.parametrize("pattern", ["xe-*", "ae*", "*e*"])
@pytest.mark.parametrize("mtu", [None, 1500, 9000])
def test_an_inherited_mtu_settles_in_one_run(model, pattern, mtu):
    rack = Rack(model, group(pattern, "mtu 9216"))
    node = bond(rack, access(100, mtu=mtu))
    rack.ironic.port(node, model.port(3), access(100, mtu=mtu))
    for state in ("active", "available", "active"):
        node["provision_state"] = state
        rack.settle()
    if mtu:
        assert rack.port(3).mtu == rack.switch.ports()["ae1"].mtu == mtu


@on_junos
def test_a_range_that_only_lists_its_members(model):
    rack = Rack(model, 'set interfaces interface-range servers member "xe-0/0/[0-7]"\n')
    bond(rack, access(100))
    rack.settle()
    assert rack.port(1).channel == "ae1"


@on_junos
def test_a_deactivated_vlan_keeps_its_name(model):
    rack = Rack(model, "set vlans vlan100 vlan-id 100\ndeactivate vlans vlan100")
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    assert rack.port(1).vlans == {100}


@on_junos
def test_a_deactivated_device_count_refuses_only_the_bond(model):
    rack = Rack(model, "set chassis aggregated-devices ethernet device-count 8\ndeactivate chassis aggregated-devices")
    bond(rack, access(100))
    assert "`chassis aggregated-devices` is deactivated" in only_that_node_is_refused(rack)


@on("ios-xe", "junos-els", "junos-legacy")
def test_an_adopted_bond_keeps_its_mtu_through_a_rescue(model):
    channel = model.channel(7)
    config = configs.vlans(model, 50, 51) + configs.lacp_channel(model, 7, [model.port(1), model.port(2)], 50, 51)
    rack = Rack(model, config + configs.interface(model, channel, ["mtu 9000"], ["mtu 9014"]))
    node = bond(rack, {"mode": "trunk", "native_vlan": 50, "allowed_vlans": [51]})
    for state in ("active", "rescuing", "rescue"):
        node["provision_state"] = state
        rack.settle()
    assert rack.switch.ports()[only(rack.channels())].mtu == 9000


def test_a_port_channel_by_hand_takes_the_link_settings_of_its_first_member(model):
    ios, junos = ["switchport mode access", "switchport nonegotiate"], [f"{FAMILY} filter input guard"]
    config = "" if model.is_ios else "set firewall family ethernet-switching filter guard term all then accept\n"
    rack = Rack(model, config + "".join(configs.interface(model, model.port(n), ios, junos) for n in (1, 2)))
    where = {"portchannel_name": model.channel(5)}
    create = {"operation": "create_portchannel", "switch_ids": "tor-1", **where, **lacp(access(100))}
    joins = [{"operation": "update_port", "switch_id": "tor-1", "port_name": model.port(n), **where} for n in (1, 2)]
    rack.operate(create)
    result = rack.operate(*joins)
    assert not errors(result) and rack.port(1).channel == rack.port(2).channel == model.channel(5)
    assert ("nonegotiate" if model.is_ios else "guard") in only(
        [change.after for change in result.changes if change.subject == model.channel(5)]
    )
    assert rack.operate(create, *joins).outcome == "unchanged"


@on("ios-xe", "ios-15", "junos-els")
def test_an_uplink_whose_native_vlan_was_pruned_only_gains_it(model):
    channel = model.channel(7)
    config = configs.vlans(model, 50, 100) + configs.lacp_channel(model, 7, [model.port(47), model.port(46)], None, 50)
    config += configs.interface(model, channel, ["switchport trunk native vlan 100"], ["native-vlan-id 100"])
    rack = Rack(model, config, uplinks=channel)
    rack.ironic.server("web-01", model.port(1), access(100))
    result = rack.settle()
    assert rack.switch.ports()[channel].vlans == {50, 100} and not warnings(result)
    assert not any("portfast" in change.after for change in result.changes if change.purpose == "uplink")


@on_ios
def test_a_member_that_differs_from_its_uplink_only_gains_the_vlan(model):
    config = configs.vlans(model, 50, 60) + configs.lacp_channel(model, 7, [model.port(47), model.port(46)], None, 50)
    config += configs.interface(model, model.port(47), ["switchport trunk allowed vlan add 60"])
    rack = Rack(model, config, uplinks="Po7")
    rack.ironic.server("web-01", model.port(1), access(100))
    member = only([change.after for change in rack.settle().changes if change.subject == model.port(47)])
    assert "allowed vlan 50,60,100\n" in member and "portfast" not in member


@on_ios
def test_an_uplink_that_negotiates_does_not_gain_the_default_vlan(model):
    lines = ["switchport trunk allowed vlan 50", "switchport mode dynamic desirable"]
    rack = Rack(model, configs.vlans(model, 50) + configs.interface(model, model.uplink, lines), uplinks=model.uplink)
    rack.ironic.server("web-01", model.port(1), access(100))
    assert "allowed vlan 50,100\n" in only([each.after for each in rack.settle().changes if each.purpose == "uplink"])


@on_ios
@pytest.mark.parametrize(("protocol", "wrong"), [("pagp", "lacp"), ("lacp", "static")])
def test_a_port_that_is_pinned_to_another_channel_protocol_refuses_only_its_node(model, protocol, wrong):
    rack = Rack(model, configs.interface(model, model.port(1), [f"channel-protocol {protocol}"]))
    members = [model.port(1), model.port(2)]
    rack.ironic.bond(rack.ironic.node("db-01"), members, access(100, aggregation_mode=wrong), mode="balance-xor")
    assert f"`channel-protocol {protocol}`" in only_that_node_is_refused(rack)


@on("ios-xe", "junos-legacy")
def test_a_bond_of_too_many_ports_refuses_only_its_node(model):
    rack = Rack(model)
    rack.ironic.bond(rack.ironic.node("db-01"), [model.port(n) for n in range(1, 18)], lacp(access(100)))
    assert "17 ports is too large" in only_that_node_is_refused(rack)


@on_junos
def test_a_bond_of_mixed_speeds_refuses_only_its_node(model):
    rack = Rack(model)
    rack.ironic.bond(rack.ironic.node("db-01"), [model.port(1), "et-0/0/49"], lacp(access(100)))
    assert "cannot mix et and xe" in only_that_node_is_refused(rack)
    if model.name == "junos-els":
        rack.switch.configure(group("ae*", "aggregated-ether-options link-speed mixed"))
        rack.settle()
        assert rack.port(1).channel == "ae1"
