"""Configurations that real switches have around our ports. None may fail a switch, or change what nobody asked for."""

import pytest

from tests.harness.bonds import bond, only_that_node_is_refused
from tests.harness.fleet import access, lacp
from tests.harness.rack import Rack, errors, only, warnings


@pytest.mark.needs("port_mtu")
def test_an_adopted_bond_keeps_its_mtu_through_a_rescue(model):
    channel = model.channel(7)
    config = model.vlans(50, 51) + model.lacp_channel(7, [model.port(1), model.port(2)], 50, 51)
    rack = Rack(model, config + model.channel_mtu(channel, [model.port(1), model.port(2)], 9000))
    node = bond(rack, {"mode": "trunk", "native_vlan": 50, "allowed_vlans": [51]})
    for state in ("active", "rescuing", "rescue"):
        node["provision_state"] = state
        rack.settle()
    assert rack.switch.ports()[only(rack.channels())].mtu == 9000


@pytest.mark.needs("link_settings")
def test_a_port_channel_by_hand_takes_the_link_settings_of_its_first_member(model):
    config, setting = model.link_settings(model.port(1), model.port(2))
    rack = Rack(model, config)
    where = {"portchannel_name": model.channel(5)}
    create = {"operation": "create_portchannel", "switch_ids": "tor-1", **where, **lacp(access(100))}
    joins = [{"operation": "update_port", "switch_id": "tor-1", "port_name": model.port(n), **where} for n in (1, 2)]
    rack.operate(create)
    result = rack.operate(*joins)
    assert not errors(result) and rack.port(1).channel == rack.port(2).channel == model.channel(5)
    assert setting in only([change.after for change in result.changes if change.subject == model.channel(5)])
    assert rack.operate(create, *joins).outcome == "unchanged"


@pytest.mark.needs("prunable_native_vlan")
def test_an_uplink_whose_native_vlan_was_pruned_only_gains_it(model):
    channel = model.channel(7)
    config = model.vlans(50, 100) + model.lacp_channel(7, [model.port(47), model.port(46)], None, 50)
    config += model.native_vlan(channel, 100)
    rack = Rack(model, config, uplinks=channel)
    rack.ironic.server("web-01", model.port(1), access(100))
    result = rack.settle()
    assert rack.switch.ports()[channel].vlans == {50, 100} and not warnings(result)
    assert not any(model.edge_keyword in change.after for change in result.changes if change.purpose == "uplink")
    assert not rack.switch.ports()[channel].edge


@pytest.mark.needs("member_limit")
def test_a_bond_of_too_many_ports_refuses_only_its_node(model):
    rack = Rack(model)
    rack.ironic.bond(rack.ironic.node("db-01"), [model.port(n) for n in range(1, 18)], lacp(access(100)))
    assert "17 ports is too large" in only_that_node_is_refused(rack)
