"""Port-channels."""

import pytest

from tests.harness.bonds import bonded, state_of
from tests.harness.fleet import IDLE, PROVISIONING, SWITCH_ID, access, lacp, trunk
from tests.harness.rack import Rack, errors, only


def test_a_bond_is_a_port_channel_only_for_its_tenant(rack, model):
    node, _ = bonded(rack)
    rack.settle()
    assert state_of(rack, 1, 2) == {(model.channel(1), True, 100, frozenset({200}), False)}
    assert rack.switch.ports()[model.channel(1)].edge == model.can("edge_ports") and rack.channels() == [
        model.channel(1)
    ]
    for state, vlan in (("deploying", PROVISIONING), ("available", IDLE)):
        node["provision_state"] = state
        rack.settle()
        assert state_of(rack, 1, 2) == {(None, False, vlan, frozenset(), False)}
        assert rack.port(1).enabled and rack.port(1).edge == model.can("edge_ports") and not rack.channels()


def test_a_bond_that_cannot_stand_alone_stays_bundled_until_it_is_idle(rack, model):
    node, _ = bonded(rack, standalone_ports_supported=False)
    node["provision_state"] = "deploying"
    rack.settle()
    assert state_of(rack, 1, 2) == {(model.channel(1), True, PROVISIONING, frozenset(), False)}
    node["provision_state"] = "available"
    rack.settle()
    assert not rack.channels()


def test_changes_to_a_live_port_channel(rack, model):
    _, group = bonded(rack)
    assert any(model.membership_keyword in line for line in rack.settle().commands)
    group["extra"]["portchannel"] = lacp(trunk(101, 200, 300))
    assert not any(model.membership_keyword in line for line in rack.settle().commands)
    assert state_of(rack, 1, 2) == {(model.channel(1), True, 101, frozenset({200, 300}), False)}
    group["extra"]["portchannel"] = access(102, aggregation_mode="static")
    if model.can("static_bonds"):
        rack.settle()
        assert state_of(rack, 1, 2) == {(model.channel(1), False, 102, frozenset(), False)}
    else:
        assert "has no static port-channel" in only(errors(rack.apply()))
        assert state_of(rack, 1, 2) == {(model.channel(1), True, 101, frozenset({200, 300}), False)}


def test_numbers_are_the_lowest_free_and_stay(model):
    config = model.vlans(50) + model.lacp_channel(11, [model.port(40)], None, 50)
    rack = Rack(model, config, portchannel_range="10-13")
    first, _ = bonded(rack, "a", (1, 2))
    bonded(rack, "b", (3, 4))
    rack.settle()
    first["provision_state"] = "available"
    rack.settle()
    bonded(rack, "c", (5, 6))
    bonded(rack, "d", (7, 8))
    bonded(rack, "e", (9, 10))
    assert "e: " in only(errors(rack.apply()))
    assert [rack.port(n).channel for n in (3, 5, 7, 9)] == [*map(model.channel, (12, 10, 13)), None]


def test_members_swap_between_two_port_channels(rack, model):
    nodes = [bonded(rack, "a", (1, 2))[0], bonded(rack, "b", (3, 4), lacp(access(101)))[0]]
    rack.settle()
    one, other = (rack.ironic.ports_of(node)[1]["local_link_connection"] for node in nodes)
    one["port_id"], other["port_id"] = other["port_id"], one["port_id"]
    rack.settle()
    assert state_of(rack, 1, 4) == {(model.channel(1), True, 100, frozenset({200}), False)}
    assert state_of(rack, 2, 3) == {(model.channel(2), True, 101, frozenset(), False)}


def test_a_member_that_ironic_does_not_know_keeps_its_port_channel_from_changing(rack, model):
    node, group = bonded(rack)
    rack.settle()
    rack.ironic.ports_of(node)[1]["local_link_connection"] = {}
    group["extra"]["portchannel"] = lacp(trunk(101, 200))
    assert "does not know where its member" in only(errors(rack.apply()))
    rack.ironic.ports_of(node)[1]["portgroup_uuid"] = None
    assert f"would also change its member {model.port(2)}" in only(errors(rack.apply()))
    assert rack.port(1).untagged == rack.port(2).untagged == 100


def test_mtu_of_a_port_channel(model):
    rack = Rack(model, model.jumbo_frames())
    _, group = bonded(rack, portchannel=lacp(trunk(100, 200, mtu=8000)))
    rack.settle()
    group["extra"]["portchannel"]["mtu"] = 9000
    rack.settle()
    own_mtu = rack.switch.ports()[model.uplink].mtu
    assert rack.switch.ports()[model.channel(1)].mtu == max(9000, own_mtu) and not rack.port(1).suspended


@pytest.mark.needs("stacks")
def test_a_portgroup_across_a_stack_is_an_ordinary_port_channel(model):
    second_id = "00:1b:54:aa:00:02"
    far_port = model.stacked_port(1)
    rack = Rack(model, switch=model.switch(stack_members=2), switch_id=[SWITCH_ID, second_id])
    rack.ironic.bond(rack.ironic.node("db-01"), [model.port(1), (second_id, far_port)], lacp(access(100)))
    rack.settle()
    assert rack.port(1).channel == rack.switch.ports()[far_port].channel == model.channel(1)
    assert not model.pair_identifiers(rack.switch)


def test_a_members_lag_name_is_passed_over_only_where_its_portgroup_asks_for_a_port_channel(rack):
    node, group = bonded(rack, portchannel=lacp(access(100)))
    for port in rack.ironic.ports_of(node):
        port["extra"] = {"switchport": access(100, lag_name="data")}
    rack.settle()
    assert rack.port(1).channel
    group["extra"] = {}
    assert "no portgroup asks for a port-channel" in errors(rack.apply())[0]
