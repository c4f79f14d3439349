"""An atomic write is not an atomic change: what each of SONiC's daemons makes of one."""

import json
from random import Random

import pytest

from tests.lab import fabric
from tests.lab.sonic.audit import audited
from tests.lab.sonic.swss import STUCK
from tests.lab.sonic.text import set_row
from tests.lab.tests.sonic import SONIC, ask, row, run, write, write_and_wait
from tests.lab.traps import what_passes

PORT, OTHER, BOND = "Ethernet1", "Ethernet2", "PortChannel1"
LEAVE_100 = f"DEL VLAN_MEMBER|Vlan100|{PORT}"
JOIN_200 = f"HSET VLAN_MEMBER|Vlan200|{PORT} tagging_mode untagged"
MAKE_BOND = f"HSET PORTCHANNEL|{BOND} admin_status up"
JOIN_BOND = f"HSET PORTCHANNEL_MEMBER|{BOND}|{PORT} NULL NULL"


@pytest.fixture
def switch():
    return SONIC.switch(config=SONIC.vlans(200) + SONIC.access_port(PORT, 100))


@pytest.fixture
def bonded():
    return SONIC.switch(config=SONIC.lacp_channel(1, [PORT, OTHER], 100, 200))


def passes(switch):
    return what_passes(switch.ports()[PORT])


def pvid(switch):
    oid = ask(switch, "COUNTERS_DB", "HGET", "COUNTERS_PORT_NAME_MAP", PORT)
    return row(switch, 1, f"ASIC_STATE:SAI_OBJECT_TYPE_PORT:{oid}")["SAI_PORT_ATTR_PORT_VLAN_ID"]


@pytest.mark.parametrize(("lags", "polls"), [({}, 1), ({"vlanmgrd": 5}, 4), ({"teammgrd": STUCK}, 1)])
def test_a_daemon_lags_behind_a_write(switch, lags, polls):
    switch.lags = lags
    write(switch, LEAVE_100)
    assert passes(switch) == (100, set())
    seen = [ask(switch, "STATE_DB", "EXISTS", f"VLAN_MEMBER_TABLE|Vlan100|{PORT}") for _ in range(polls + 1)]
    assert seen == ["1"] * polls + ["0"] and passes(switch) == (None, set())


def test_a_stuck_daemon_does_its_work_once_it_is_freed(switch):
    switch.lags["vlanmgrd"] = STUCK
    write(switch, LEAVE_100)
    switch.wait(3600)
    assert passes(switch) == (100, set())
    switch.lags.clear()
    switch.wait(1)
    assert passes(switch) == (None, set())


@pytest.mark.parametrize("writes", [[[LEAVE_100, JOIN_200]], [[LEAVE_100], [JOIN_200]]], ids=["atomic", "hasty"])
def test_a_move_without_a_wait_loses_the_native_vlan_and_reads_back_rightly(switch, writes):
    seen = set()
    switch.watchers.append(lambda _: seen.add(switch.ports()[PORT].vlans))
    for commands in writes:
        write(switch, *commands)
    switch.wait(1)
    assert row(switch, 0, f"VLAN_MEMBER_TABLE:Vlan200:{PORT}") == {"tagging_mode": "untagged"}
    assert (passes(switch), pvid(switch)) == ((None, set()), "1") and frozenset({100, 200}) in seen


def test_a_move_with_a_wait_works(switch):
    write_and_wait(switch, LEAVE_100)
    write_and_wait(switch, JOIN_200)
    assert (passes(switch), pvid(switch)) == ((200, set()), "200")


def test_a_tagging_mode_changes_only_with_its_row(switch):
    tag = f"HSET VLAN_MEMBER|Vlan100|{PORT} tagging_mode tagged"
    write_and_wait(switch, tag)
    assert passes(switch) == (100, set())
    write_and_wait(switch, LEAVE_100, tag)
    assert passes(switch) == (None, {100})


def test_a_member_that_is_still_in_the_bridge_is_dropped_until_its_port_changes(switch):
    write_and_wait(switch, LEAVE_100, MAKE_BOND, JOIN_BOND)
    assert switch.ports()[PORT].channel is None and ask(switch, "APPL_DB", "KEYS", "LAG_MEMBER_TABLE:*") == ""
    write_and_wait(switch, f"HSET PORT|{PORT} mtu 9000")
    assert switch.ports()[PORT].channel == BOND


def test_a_member_that_is_still_in_another_bond_is_dropped(bonded):
    join = f"HSET PORTCHANNEL_MEMBER|PortChannel2|{PORT} NULL NULL"
    write_and_wait(
        bonded, f"DEL PORTCHANNEL_MEMBER|{BOND}|{PORT}", "HSET PORTCHANNEL|PortChannel2 admin_status up", join
    )
    assert bonded.ports()[PORT].channel is None


def test_a_routed_ports_row_takes_it_out_of_a_bond_or_the_bridge_as_it_goes():
    switch = SONIC.switch(config=SONIC.vlans(200))
    write_and_wait(switch, f"DEL INTERFACE|{PORT}", MAKE_BOND, JOIN_BOND)
    assert switch.ports()[PORT].channel is None
    switch = SONIC.switch(config=SONIC.vlans(200))
    write_and_wait(switch, f"DEL INTERFACE|{PORT}", JOIN_200)
    assert switch.ports()[PORT].blocked == {200}


def test_a_bond_that_goes_before_its_vlans_restarts_swss(bonded):
    keys = [key for key in bonded.config if BOND in key]
    seen = []
    bonded.watchers.append(lambda _: seen.append(bonded.ports()[SONIC.uplink].enabled))
    with pytest.raises(AssertionError, match="crashed vlanmgrd"), audited():
        write_and_wait(bonded, f"DEL {' '.join(keys)}")
    assert seen[-2:] == [False, True]
    assert [crash.split(":")[0] for crash in bonded.crashes] == ["vlanmgrd"] and SONIC.uplink in bonded.flaps
    assert not bonded.aggregates()


def test_a_port_keeps_deleted_fields_and_a_bond_does_not(bonded):
    write_and_wait(bonded, "HSET PORT|Ethernet5 mtu 1500", f"HSET PORTCHANNEL|{BOND} mtu 1500 description x")
    write_and_wait(bonded, "HDEL PORT|Ethernet5 mtu admin_status", f"HDEL PORTCHANNEL|{BOND} mtu")
    ports = bonded.ports()
    assert (ports["Ethernet5"].mtu, ports["Ethernet5"].enabled, ports[BOND].mtu) == (1500, True, 9100)


def test_a_member_has_its_bonds_mtu_and_its_own_when_it_leaves(bonded):
    write_and_wait(bonded, f"HSET PORT|{PORT} mtu 1500")
    assert bonded.ports()[PORT].mtu == 9100
    write_and_wait(bonded, f"DEL PORTCHANNEL_MEMBER|{BOND}|{PORT}")
    assert bonded.ports()[PORT].mtu == 1500


def test_fallback_counts_only_when_a_bond_is_made(bonded):
    bonded.silent_partners |= {PORT, OTHER}
    write_and_wait(bonded, f"HSET PORTCHANNEL|{BOND} fallback true")
    assert passes(bonded) == "nothing" and row(bonded, 6, f"LAG_TABLE|{BOND}")["runner.fallback"] == "false"
    bonded.configure(set_row(f"PORTCHANNEL|{BOND}", fast_rate="true"))
    assert (passes(bonded), bonded.ports()[OTHER].suspended, bonded.crashes) == ((100, {200}), True, [])


def test_a_member_that_hears_no_lacp_is_not_selected(bonded):
    bonded.silent_partners.add(OTHER)
    states = [row(bonded, 6, f"LAG_MEMBER_TABLE|{BOND}|{name}") for name in (PORT, OTHER)]
    assert [each["runner.aggregator.selected"] for each in states] == ["true", "false"]


def test_a_map_that_repeats_or_changes_is_only_logged():
    switch = SONIC.switch(config=SONIC.vxlan_leaf(100) + SONIC.vlans(200))
    write_and_wait(switch, "HSET VXLAN_TUNNEL_MAP|vtep|again vlan Vlan200 vni 10100")
    write_and_wait(switch, "HSET VXLAN_TUNNEL_MAP|vtep|map_10100_Vlan100 vni 7")
    assert {vlan: view.vni for vlan, view in switch.overlay().vlans.items()} == {100: 10100} and len(switch.syslog) == 2
    write_and_wait(switch, "DEL VXLAN_TUNNEL_MAP|vtep|map_10100_Vlan100")
    assert switch.overlay().vlans == {}


def test_an_interface_changes_its_vrf_only_once_it_and_its_addresses_have_gone():
    switch = SONIC.switch(config=SONIC.gateway(100, "10.0.0.1/24") + set_row("VRF|Vrfred"))
    interface, address = "VLAN_INTERFACE|Vlan100", "VLAN_INTERFACE|Vlan100|10.0.0.1/24"
    again = f"HSET {interface} vrf_name Vrfred", f"HSET {address} NULL NULL"
    for commands in (again, (f"DEL {address} {interface}", *again)):
        write_and_wait(switch, *commands)
        assert row(switch, 6, "INTERFACE_TABLE|Vlan100") == {"vrf": ""} and switch.gateways()[100].vrf is None
    write_and_wait(switch, f"DEL {address} {interface}")
    write_and_wait(switch, *again)
    assert (switch.gateways()[100].vrf, switch.gateways()[100].addresses) == ("Vrfred", ("10.0.0.1/24",))


def test_a_vrfs_vni_changes_only_by_way_of_none():
    switch = SONIC.switch(config=set_row("VRF|Vrfred", vni=1))
    seen = []
    for vni in (2, 0, 2):
        write_and_wait(switch, f"HSET VRF|Vrfred vni {vni}")
        seen.append(switch.overlay().vrfs["Vrfred"].vni)
    assert seen == [1, None, 2]


def test_an_l3_vni_needs_its_lines_in_frr_and_an_l2_vni_none():
    first, second = (SONIC.switch(config=SONIC.evpn_leaf(n) + SONIC.vni(100, 10100) + SONIC.vlans(9)) for n in (1, 2))
    fabric.join(first, second)
    write_and_wait(first, "HSET VRF|Vrfa vni 9", "HSET VLAN_INTERFACE|Vlan9 vrf_name Vrfa")
    write_and_wait(first, "HSET VXLAN_TUNNEL_MAP|vtep|map_9_Vlan9 vlan Vlan9 vni 9")
    assert first.overlay().vrfs["Vrfa"].missing == ("vni_in_frr", "vrf_in_bgp")
    shown = json.loads(run(first, "vtysh", "-c", "show evpn vni json").output)
    assert (shown["9"]["type"], shown["903901"]["type"], shown["10100"]["remoteVteps"]) == ("L2", "L3", ["198.19.20.2"])
    assert row(first, 0, "VXLAN_REMOTE_VNI_TABLE:Vlan100:198.19.20.2") == {"vni": "10100"}
    first.configure(SONIC.vrf_in_frr("Vrfa", 9, "65000:9", 65000))
    assert first.overlay().vrfs["Vrfa"].complete
    assert "\nvrf Vrfa\n vni 9\nexit-vrf\n" in run(first, "vtysh", "-c", "show running-config").output


def test_edits_by_hand_leave_a_switch_as_a_reboot_would():
    random, switch = Random(0), SONIC.switch(config=set_row("VRF|Vrfred"))
    for _ in range(100):
        name, (native, tagged) = random.choice([PORT, OTHER]), random.sample([100, 200, 300], 2)
        edits = [
            SONIC.trunk_port(name, native, tagged),
            SONIC.lacp_channel(random.choice([1, 2]), [name], native, tagged),
            SONIC.routed_port(name, vrf=random.choice([None, "red"])),
            SONIC.mtu(name, random.choice([1500, 9000])),
            SONIC.shut(name),
        ]
        switch.configure(random.choice(edits))
        assert switch.ports() == SONIC.switch(config=switch.saved_config()).ports()
    assert switch.crashes == []


@pytest.fixture
def relaying():
    gateways = SONIC.gateway(100, "10.0.0.1/24") + SONIC.gateway(200, "10.0.1.1/24")
    return SONIC.switch(config=gateways + SONIC.relay(100, "192.0.2.5"))


def systemctl(switch, verb):
    return run(switch, "sudo", "systemctl", verb, "dhcp_relay").code


def test_the_relay_learns_of_a_server_by_a_restart_that_interrupts_every_vlan(relaying):
    write_and_wait(relaying, "HSET VLAN|Vlan200 dhcp_servers@ 192.0.2.6,192.0.2.7")
    assert relaying.gateways()[200].relay == ()
    seen = []
    relaying.watchers.append(lambda _: seen.append([view.relay for view in relaying.gateways().values()]))
    assert run(relaying, "systemctl", "restart", "dhcp_relay").code == 4 and systemctl(relaying, "restart") == 0
    assert seen == [[(), ()], [("192.0.2.5",), ("192.0.2.6", "192.0.2.7")]] and relaying.relay.interruptions == [{100}]


def test_the_fourth_restart_leaves_the_relay_down_until_it_is_reset(relaying):
    assert [systemctl(relaying, "restart") for _ in range(4)] == [0, 0, 0, 1]
    assert (systemctl(relaying, "is-active"), relaying.gateways()[100].relay) == (3, ())
    assert [systemctl(relaying, verb) for verb in ("reset-failed", "start", "is-active")] == [0, 0, 0]


def test_a_leaf_routers_relay_is_disabled():
    assert systemctl(SONIC.switch(preset="t1"), "restart") == 1


def test_the_newer_relay_needs_no_restart(relaying):
    relaying.configure(set_row("DEVICE_METADATA|localhost", has_sonic_dhcpv4_relay="True"))
    write(relaying, "HSET DHCPV4_RELAY|Vlan200 dhcpv4_servers@ 192.0.2.6")
    assert [view.relay for view in relaying.gateways().values()] == [(), ("192.0.2.6",)]


@pytest.mark.parametrize("has_iccpd", [True, False])
def test_a_pair_shares_a_bond_only_with_its_daemon(has_iccpd):
    bond = SONIC.lacp_channel(1, [PORT], 100) + SONIC.pair_id(BOND, 1)
    pair = [SONIC.switch(config=SONIC.pair_setup(100, side=side) + bond, has_iccpd=has_iccpd) for side in (0, 1)]
    pair[0].pair_with(pair[1])
    assert [each.ports()[PORT].suspended for each in pair] == [False, not has_iccpd]
    assert row(pair[0], 6, "MCLAG_TABLE|1").get("oper_status") == ("up" if has_iccpd else None)
    assert run(pair[0], "systemctl", "is-active", "iccpd").code == (0 if has_iccpd else 3)
