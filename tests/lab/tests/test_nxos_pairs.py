"""The NX-OS lab's vPC: its consistency checks, and a peer that is down."""

import json

import pytest

from tests.lab.tests.nxos import CHANNEL, NXOS, PORT, block, typed

LEG = NXOS.lacp_channel(5, [PORT], 10, 20) + NXOS.pair_id(CHANNEL, 7)


@pytest.fixture
def pair():
    """The primary and the secondary."""
    switches = [NXOS.switch(config=NXOS.pair_setup(10, 20, 30, side=side) + LEG) for side in (0, 1)]
    switches[0].pair_with(switches[1])
    return switches


def legs(pair):
    return [(switch.ports()[PORT].suspended, switch.ports()[PORT].blocked) for switch in pair]


def shown(switch):
    return json.loads(typed(switch, "show vpc | json"))


def test_a_healthy_pair(pair):
    assert legs(pair) == [(False, set())] * 2 and pair[0].ports()[PORT].pair_id == 7
    assert [shown(switch)["vpc-role"] for switch in pair] == ["primary", "secondary"]
    assert shown(pair[0])["TABLE_vpc"]["ROW_vpc"]["up-vlan-bitset"] == "10,20"
    assert typed(pair[0], "show vpc | json native").count('"vpc-end"') == 2
    assert block(pair[0], NXOS.peer_link)[-2:] == ["spanning-tree port type network", "vpc peer-link"]


@pytest.mark.parametrize(
    "line",
    ["switchport trunk native vlan 20", "mtu 9216", "switchport mode access", "spanning-tree port type edge trunk"],
)
def test_a_type_1_mismatch_takes_the_secondary_down_until_both_agree(pair, line):
    typed(pair[0], "interface po5", line)
    assert [suspended for suspended, _ in legs(pair)] == [False, True]
    assert "down*  failed" in typed(pair[1], "show vpc")
    typed(pair[1], "interface po5", line)
    assert legs(pair) == [(False, set())] * 2


def test_a_vlan_that_the_other_half_or_the_peer_link_lacks_is_suspended(pair):
    pair[0].configure(NXOS.add_vlan(CHANNEL, 30))
    assert legs(pair) == [(False, {30}), (False, set())]
    assert "Local suspended VLANs       -     30" in typed(pair[0], "show vpc consistency-parameters vpc 7")
    pair[1].configure(NXOS.remove_vlan(NXOS.peer_link, 20))
    assert legs(pair) == [(False, {20, 30}), (False, {20})]


def test_the_survivor_forwards(pair):
    primary, secondary = pair
    primary.reachable = False
    assert shown(secondary)["vpc-peer-status"] == "peer-ok"
    primary.links_down |= {NXOS.port(51), NXOS.port(52)}
    assert shown(secondary)["vpc-peer-status"] == "peer-link-down" and not secondary.ports()[PORT].suspended
    secondary.peer = None
    assert shown(secondary)["vpc-peer-status"] == "peer-link-down" and not secondary.ports()[PORT].suspended


def test_a_secondary_that_loses_only_the_peer_link_steps_aside(pair):
    pair[0].configure(NXOS.shut(NXOS.peer_link))
    assert [suspended for suspended, _ in legs(pair)] == [False, True]


def test_an_id_belongs_to_one_port_channel(pair):
    assert "vPC already exists" in typed(pair[0], "interface po6", "vpc 7")
    assert "already has a vPC" in typed(pair[0], "interface po5", "vpc 8")
    assert NXOS.pair_identifiers(pair[0]) == ["vpc 7"]


def test_peer_gateway_switches_redirects_off_on_a_new_svi(pair):
    typed(pair[0], "feature interface-vlan", "interface vlan 10")
    assert block(pair[0], "Vlan10") == ["no ip redirects", "no ipv6 redirects"]
