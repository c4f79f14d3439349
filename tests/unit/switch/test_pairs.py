"""Nodes with a link to each of two switches."""

import re

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.summary import summarise
from tests.lab.models import MODELS
from tests.support import configs
from tests.support.fleet import IDLE, OTHER_SWITCH_ID, SWITCH_ID, Records, access, lacp, trunk
from tests.support.rack import Rack, errors, only, warnings

ELS = MODELS["junos-els"]
PAIRS = [["tor-1", "tor-2"]]
EVPN = """
set interfaces lo0 unit 0 family inet address 192.0.2.1/32
set switch-options vtep-source-interface lo0.0
set switch-options route-distinguisher 192.0.2.1:1
set switch-options vrf-target target:1:1
set protocols evpn encapsulation vxlan
set protocols evpn extended-vni-list all
set vlans v100 vlan-id 100
set vlans v100 vxlan vni 10100
"""
VLAN_200 = "set vlans v200 vlan-id 200\nset vlans v200 vxlan vni 10200\n"


def two_racks(models=(ELS, ELS), texts=(EVPN + VLAN_200,) * 2, **variables):
    ironic = Records()
    node = ironic.node("db-01")
    ironic.bond(node, [models[0].port(1), (OTHER_SWITCH_ID, models[1].port(1))], lacp(trunk(100, 200)))
    hosts = zip(("tor-1", "tor-2"), models, texts, strict=True)
    return node, [Rack(model, text, host=host, ironic=ironic, **variables) for host, model, text in hosts]


def identifiers(rack):
    return sorted(re.findall(r"(esi \S+|system-id \S+|admin-key \S+)", rack.switch.running_config()))


def test_each_switch_of_a_pair_derives_the_same_esi_lag_alone():
    node, racks = two_racks(switch_pairs=[[SWITCH_ID, OTHER_SWITCH_ID.upper()]])
    for rack, numbers in zip(racks, ("1-9", "20-29"), strict=True):
        rack.identities = {rack.host: rack.identities[rack.host]}  # as in a job slice
        rack.settle(portchannel_range=numbers)
        assert rack.port(1).lacp and rack.port(1).vlans == {100, 200}
    # Pinned: a release that derived other values would split every pair that has one switch replaced.
    assert (
        identifiers(racks[0])
        == identifiers(racks[1])
        == [
            "admin-key 29941",
            "esi 00:c5:be:90:56:03:46:80:66:b2",
            "esi all-active",
            "system-id 02:9f:90:fc:ff:bc",
        ]
    )
    node["provision_state"] = "available"
    racks[0].settle()
    assert not identifiers(racks[0]) and racks[0].port(1).vlans == {IDLE}


@pytest.mark.parametrize(
    ("model", "config", "reason"),
    [
        (ELS, configs.vlans(ELS, 100, 200), "needs EVPN"),
        (ELS, EVPN, "VLAN 200 has no VNI"),
        (MODELS["junos-legacy"], "", "needs EVPN"),
        (MODELS["ios-xe"], "", "IOS cannot share a port-channel"),
    ],
)
def test_a_half_applied_pair_is_reported(model, config, reason):
    _, racks = two_racks((ELS, model), (EVPN + VLAN_200, config), switch_pairs=PAIRS)
    results = [rack.apply() for rack in racks]
    assert reason in only(errors(results[1])) and "active-backup" in only(errors(results[1]))
    assert not racks[1].channels()
    assert "half applied: as intended on tor-1, but not on tor-2" in errors(summarise(results, []))[1]


def test_a_run_on_one_switch_of_a_pair_says_so():
    _, racks = two_racks(switch_pairs=PAIRS)
    assert "not the other switch of its pair" in only(warnings(summarise([racks[0].apply()], [])))
    assert not summarise([rack.apply() for rack in racks], []).problems


def test_an_adopted_esi_lag_keeps_its_identifiers():
    existing = configs.lacp_channel(ELS, 3, ["xe-0/0/1"], 100, 200) + (
        "set interfaces ae3 esi 00:01:01:01:01:01:01:01:01:01\nset interfaces ae3 esi all-active\n"
        "set interfaces ae3 aggregated-ether-options lacp system-id 00:00:00:01:01:01\n"
    )
    _, racks = two_racks(texts=(EVPN + VLAN_200 + existing,) * 2, switch_pairs=PAIRS)
    assert all("description" in command for command in racks[0].settle().commands)


def test_an_esi_lag_by_hand():
    _, racks = two_racks(switch_pairs=PAIRS)
    create = {"operation": "create_portchannel", "switch_ids": [SWITCH_ID, OTHER_SWITCH_ID], "portchannel_name": "ae9"}
    assert [errors(rack.operate(create | lacp(access(100)))) for rack in racks] == [[], []]
    assert len(identifiers(racks[0])) == 4 and identifiers(racks[0]) == identifiers(racks[1])


def test_an_aggregate_across_other_switches_is_refused_and_active_backup_works(model):
    node, racks = two_racks((model, ELS), ("", ""))
    ironic = racks[0].ironic
    assert len({only(errors(rack.apply())) for rack in racks}) == 1
    assert "cannot span the switches 'tor-1' and 'tor-2'. Use an active-backup" in only(errors(racks[0].apply()))
    ironic["portgroups"][0].update(mode="active-backup", extra={})
    for port in ironic.ports_of(node):
        port["extra"] = {"switchport": trunk(100, 200)}
    for rack in racks:
        rack.settle()
        assert rack.port(1).vlans == {100, 200} and not rack.channels()
