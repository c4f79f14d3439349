"""What only some of the IOS lab's switches do."""

import pytest

from tests.lab.ios import MODELS, IosSwitch
from tests.lab.switch import Neighbour
from tests.lab.tests.ios import push, show

ONE, TWO = "GigabitEthernet1/0/1", "GigabitEthernet1/0/2"
BUNDLE = "interface range Gi1/0/1 - 2\n channel-group 1 mode active\n"


def test_only_the_brief_table_may_name_a_neighbours_port():
    switch = IosSwitch("ios-15", config="lldp run", lldp_detail_names_port=False)
    switch.neighbours[TWO] = Neighbour("00:11:22:33:44:55", "Te1/7", "spine-1.row-4.example.net")
    switch.neighbours[ONE] = Neighbour("52:54:00:00:00:01", "eth0")
    assert "Gi1/0" not in show(switch, "lldp neighbors detail")
    assert show(switch, "lldp neighbors detail | include Port id") == "Port id: Te1/7\nPort id: eth0"
    rows = show(switch, "lldp neighbors | include 120").splitlines()
    assert [row[:27] for row in rows] == ["spine-1.row-4.examplGi1/0/2", "5254.0000.0001      Gi1/0/1"]
    switch.quirks.lldp_brief_has_domain = False
    assert "spine-1             Gi1/0/2" in show(switch, "lldp neighbors")


def test_the_first_save_after_an_upgrade_asks():
    switch = IosSwitch("ios-15", nvram_from_other_image=True)
    session = switch.open_session()
    assert session.send("write memory").endswith("[confirm]") and session.prompt == ""
    assert (session.send("n"), switch.saves) == ("", 0)
    session.send("write memory")
    assert session.send("").endswith("[OK]") and session.send("write memory").endswith("[OK]")


def test_saves_that_go_another_way():
    switch = IosSwitch("ios-xe", config="service compress-config", nvram_busy=1)
    session = switch.open_session()
    assert "busy" in session.send("write memory") and not switch.saves
    assert session.send("write memory").endswith(" bytes[OK]")
    switch.quirks.nvram_too_small = True
    assert session.send("write memory").endswith("[no]: ")
    session.send("")
    assert switch.saves == 1 and "uncompressed size" in show(switch, "startup-config")
    session.send("write memory\nyes")
    assert show(switch, "startup-config") == "startup-config is not present"


def test_only_xe_excepts_a_port_from_native_tagging():
    config = "vlan dot1q tag native\ninterface range Gi1/0/1 - 2\n sw trunk allowed vlan 1,20\n"
    switch = IosSwitch("ios-xe", config=f"{config} switchport mode trunk")
    push(switch, "interface Gi1/0/2", "no switchport trunk native vlan tag")
    assert [(switch.ports()[name].untagged, switch.ports()[name].tagged) for name in (ONE, TWO)] == [
        (None, {1, 20}),
        (1, {20}),
    ]
    assert show(switch, "vlan dot1q tag native").split()[-4:] == ["enabled", "Gi1/0/2", "trunk", "disabled"]
    assert IosSwitch("ios-xe", config=switch.running_config()).ports() == switch.ports()
    classic = IosSwitch("ios-15", config=config)
    assert "Invalid" in push(classic, "interface Gi1/0/2", "no switchport trunk native vlan tag")
    assert show(classic, "vlan dot1q tag native") == "dot1q native vlan tagging is enabled"


@pytest.mark.parametrize(("primary", "mode"), [(False, "Server"), (True, "Primary Server")])
def test_only_the_primary_server_of_vtp_3_makes_vlans(primary, mode):
    switch = IosSwitch("ios-xe", config="vtp version 3\nvtp mode server", vtp_primary=primary)
    push(switch, "vlan 2000", "interface Gi1/0/1", "switchport access vlan 30")
    assert switch.vlans() & {30, 2000} == ({30, 2000} if primary else set())
    modes = [line.partition(": ")[2] for line in show(switch, "vtp status | include Operating").splitlines()]
    assert modes == [mode, "Transparent", "Transparent"]


@pytest.mark.parametrize("model", MODELS)
def test_a_routed_port_holds_a_vlan_until_it_is_shut(model):
    switch = IosSwitch(model, config="vlan 1006\ninterface Gi1/0/1\n no switchport")
    assert show(switch, "vlan internal usage").split()[-2:] == ["1007", ONE]
    assert "Port Manager" in push(switch, "vlan 1007", "exit")
    assert "1007" not in show(switch, "vlan brief")
    push(switch, "interface Gi1/0/1", "shutdown", "vlan 1007", "interface Gi1/0/1", "no shutdown")
    assert 1007 in switch.vlans() and switch.internal_vlans() == {1008: ONE}


@pytest.mark.parametrize(("model", "hardware", "highest"), [("ios-15", "2960", 6), ("ios-xe", "9200", 48)])
def test_the_highest_port_channel_can_be_read_without_a_change(model, hardware, highest):
    switch = IosSwitch(model, hardware=hardware)
    assert hardware in show(switch, "version")
    assert f"<1-{highest}>" in show(switch, "etherchannel ?")
    answer = push(switch, "interface Port-channel ?")
    assert f"<1-{highest}>" in answer and "Incomplete" in answer
    assert [("Invalid" in show(switch, f"etherchannel {n} summary")) for n in (highest, highest + 1)] == [False, True]
    assert "Invalid" in push(switch, f"interface Port-channel{highest + 1}")
    assert "Invalid" in push(switch, "interface Gi1/0/1", f"channel-group {highest + 1} mode on")
    assert switch.running_config() == switch.saved_config()


def test_a_2960_has_neither_a_choice_of_encapsulation_nor_the_edge_keyword():
    switch = IosSwitch("ios-15", hardware="2960")
    for line in ("switchport trunk encapsulation dot1q", "spanning-tree portfast edge"):
        assert "Invalid" in push(switch, "interface Gi1/0/1", line)
    push(switch, "interface Gi1/0/1", "switchport mode trunk", "spanning-tree portfast trunk")
    assert switch.ports()[ONE].edge and " spanning-tree portfast trunk\n" in switch.running_config()


def test_a_status_may_run_over_its_column():
    switch = IosSwitch("ios-15", cable_tests={ONE, TWO}, err_disabled={"GigabitEthernet1/0/3"})
    switch.links_down.add(TWO)
    rows = show(switch, "interfaces status").splitlines()[2:5]
    assert [row[29:45] for row in rows] == ["connected: TDR 1", "notconnect: TD 1", "err-disabled 1  "]


@pytest.mark.parametrize(
    ("model", "in_words", "members"),
    [
        ("ios-xe", False, ["Gi1/0/1(P)", "Gi1/0/2(s)"]),
        ("ios-15", False, ["Gi1/0/1(P)", "Gi1/0/2(I)"]),
        ("ios-xe", True, ["Gi1/0/1(bndl)", "Gi1/0/2(susp)"]),
    ],
)
def test_the_flags_of_members(model, in_words, members):
    switch = IosSwitch(model, config=BUNDLE, silent_partners={TWO}, channel_flags_in_words=in_words)
    assert show(switch, "etherchannel summary | include Po1").split() == ["1", "Po1(SU)", "LACP", *members]


@pytest.mark.parametrize(
    ("layout", "row"),
    [
        ("standard", "1 5254.0000.0001 DYNAMIC Po1"),
        ("protocols", "1 5254.0000.0001 dynamic ip,ipx,assigned,other Port-channel1"),
        ("ages", "* 1 5254.0000.0001 dynamic Yes 5 Po1"),
        ("destinations", "5254.0000.0001 Dynamic 1 Port-channel1"),
    ],
)
def test_mac_tables(layout, row):
    switch = IosSwitch("ios-15", config=BUNDLE, mac_table=layout)
    switch.learned_macs["52:54:00:00:00:01"] = ONE
    assert show(switch, "mac address-table | include 5254").split() == row.split()
    switch.quirks.hyphenated_mac_command = True
    assert "Invalid" in show(switch, "mac address-table") and "5254" in show(switch, "mac-address-table")


def test_an_output_can_be_replaced():
    switch = IosSwitch("ios-xe", outputs={"show vtp": "one\ntwo"})
    assert push(switch, "do sh vtp st | include tw") == "two"


def test_breakout_ports():
    lanes = [f"HundredGigE1/0/49/{lane}" for lane in (1, 2, 3)]
    switch = IosSwitch("ios-xe", config="interface range Hu1/0/49/1 - 2\n shutdown", extra_ports=lanes)
    assert [switch.ports()[name].enabled for name in lanes] == [False, False, True]


def test_limits_of_gateways_and_the_archive():
    assert "Invalid" in push(IosSwitch("ios-xe"), "interface Vlan20", "ip mtu 831")
    switch = IosSwitch("ios-15", ip_base=True)
    assert "License Level: ipbase" in show(switch, "version")
    assert not push(switch, "interface Vlan20", "ipv6 traffic-filter A in")
    assert "not supported" in push(switch, "interface Vlan20", "ipv6 traffic-filter A out")
    assert "network path" in push(switch, "archive", "path tftp://192.0.2.9/lab", "maximum 5")
