"""ESI-LAGs: one port-channel across two Junos switches."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.summary import summarise
from tests.harness.bonds import PAIRS, two_racks
from tests.harness.fleet import IDLE, OTHER_SWITCH_ID, SWITCH_ID, access, lacp
from tests.harness.rack import errors, only
from tests.lab.models import MODELS

ELS = MODELS["junos-els"]
EVPN = ELS.pair_setup(100, 200)


def identifiers(rack):
    return ELS.pair_identifiers(rack.switch)


def test_each_switch_of_a_pair_derives_the_same_esi_lag_alone():
    node, racks = two_racks((ELS, ELS), (EVPN, EVPN), switch_pairs=[[SWITCH_ID, OTHER_SWITCH_ID.upper()]])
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
        (ELS, ELS.vlans(100, 200), "needs EVPN"),
        (ELS, ELS.pair_setup(100), "VLAN 200 has no VNI"),
        (MODELS["junos-legacy"], "", "needs EVPN"),
        (MODELS["ios-xe"], "", "IOS cannot share a port-channel"),
    ],
)
def test_a_half_applied_pair_is_reported(model, config, reason):
    _, racks = two_racks((ELS, model), (EVPN, config), switch_pairs=PAIRS)
    results = [rack.apply() for rack in racks]
    assert reason in only(errors(results[1])) and "active-backup" in only(errors(results[1]))
    assert not racks[1].channels()
    assert "half applied: as intended on tor-1, but not on tor-2" in errors(summarise(results, []))[1]


def test_an_adopted_esi_lag_keeps_its_identifiers():
    existing = ELS.lacp_channel(3, ["xe-0/0/1"], 100, 200) + (
        "set interfaces ae3 esi 00:01:01:01:01:01:01:01:01:01\nset interfaces ae3 esi all-active\n"
        "set interfaces ae3 aggregated-ether-options lacp system-id 00:00:00:01:01:01\n"
    )
    _, racks = two_racks((ELS, ELS), (EVPN + existing,) * 2, switch_pairs=PAIRS)
    assert all("description" in command for command in racks[0].settle().commands)


def test_an_esi_lag_by_hand():
    _, racks = two_racks((ELS, ELS), (EVPN, EVPN), switch_pairs=PAIRS)
    create = {"operation": "create_portchannel", "switch_ids": [SWITCH_ID, OTHER_SWITCH_ID], "portchannel_name": "ae9"}
    assert [errors(rack.operate(create | lacp(access(100)))) for rack in racks] == [[], []]
    assert len(identifiers(racks[0])) == 4 and identifiers(racks[0]) == identifiers(racks[1])


def test_a_bond_that_stays_one_on_a_disabled_network_needs_no_vni():
    node, racks = two_racks((ELS, ELS), (EVPN, EVPN), switch_pairs=PAIRS, cleaning_network="disabled")
    racks[0].ironic["portgroups"][0]["standalone_ports_supported"] = False
    for state in ("active", "cleaning"):
        node["provision_state"] = state
        for rack in racks:
            rack.settle()
    assert [(bool(rack.port(1).channel), rack.port(1).enabled) for rack in racks] == [(True, False)] * 2
