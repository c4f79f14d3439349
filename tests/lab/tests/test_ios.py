"""The IOS lab's command line, ports, VLANs and safety features."""

import pytest

from tests.lab.ios import MODELS, IosSwitch
from tests.lab.ios.profile import IosProfile
from tests.lab.switch import Fault, Hangup, Neighbour, PortView
from tests.lab.tests.ios import push, show

ONE, TWO = "GigabitEthernet1/0/1", "GigabitEthernet1/0/2"
ARCHIVE = "archive\n path flash:archive"


@pytest.fixture(params=MODELS)
def switch(request):
    return IosSwitch(request.param)


def trunk(switch):
    return [*["switchport trunk encapsulation dot1q"] * (switch.model == "ios-15"), "switchport mode trunk"]


def bundle(switch):
    push(switch, "interface range Gi1/0/1 - 2", *trunk(switch), "sw tr al vl 10", "channel-group 1 mode active")


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("frobnicate", "% Invalid input"),
        ("switchport access", "% Incomplete command"),
        ("s mode access", "% Ambiguous command"),
        ("switchport access vlan 4095", "% Invalid input"),
        ("switchport access vlan 1003", "Command rejected"),
        ("switchport trunk allowed vlan 5000", "Bad VLAN list"),
        ("switchport nonegotiate", "Conflict between"),
        ("description " + "x" * 250, "% Invalid input"),
        ("interface Gi1/0/49", "% Invalid input"),
        ("no interface Port-channel9", "% Invalid input"),
        ("no vlan 1002", "may not be deleted"),
        ("ip address 10.0.0.1 255.0.0.0", "% Invalid input"),
        ("channel-group 129 mode on", "Invalid"),
    ],
)
def test_a_refused_line_changes_nothing(switch, line, answer):
    assert answer in push(switch, "interface Gi1/0/1", line)
    assert switch.running_config() == switch.saved_config()


def test_modes_and_fall_through(switch):
    session = switch.open_session()
    prompts = {"conf t": "(config)", "int gi 1/0/1": "(config-if)", "!": "(config-if)", "do sh priv": "(config-if)"}
    prompts |= {"default int g1/0/2": "(config)", "vlan 5": "(config-vlan)", "lldp run": "(config)", "exit": ""}
    for line, mode in prompts.items():
        assert "%" not in session.send(line)
        assert session.prompt == f"lab{mode}#"
    assert switch.log == list(prompts)


def test_a_question_mark_asks_for_help(switch):
    assert "LINE" in push(switch, "interface Gi1/0/1", "description why? not")
    assert switch.ports()[ONE].description == "why not"


def test_a_long_allowed_list_wraps_and_defaults_are_hidden(switch):
    vlans = ",".join(map(str, range(100, 160, 2)))
    push(switch, "interface Gi1/0/1", *trunk(switch), f"switchport trunk allowed vlan {vlans}", "sw tr native vlan 1")
    text = show(switch, "running-config interface Gi1/0/1")
    assert (text.count("allowed vlan add"), "native" in text) == (2, False)
    assert switch.ports()[ONE] == PortView(tagged=frozenset(range(100, 160, 2)))
    push(switch, "interface Gi1/0/1", "no switchport trunk allowed vlan")
    assert (switch.ports()[ONE].untagged, len(switch.ports()[ONE].tagged)) == (1, 4093)


def test_the_models_differ():
    xe, classic = IosSwitch("ios-xe"), IosSwitch("ios-15")
    assert "Invalid" in push(xe, "interface Gi1/0/1", "switchport trunk encapsulation dot1q")
    assert "Invalid" in push(xe, "interface Gi1/0/1", "spanning-tree portfast edge")
    assert "rejected" in push(classic, "interface Gi1/0/1", "switchport mode trunk")
    assert "settable mtu" in push(classic, "interface Gi1/0/1", "mtu 9000")
    assert "%Warning" in push(classic, "interface Gi1/0/1", "spanning-tree portfast trunk")
    assert show(classic, "run | include portfast") == " spanning-tree portfast edge trunk"
    push(xe, "interface Gi1/0/1", "mtu 9000")
    push(classic, "system mtu jumbo 9000")
    assert (xe.ports()[ONE].mtu, classic.ports()[ONE].mtu) == (9000, 1500)
    assert IosSwitch("ios-15", config="system mtu jumbo 9000").ports()[ONE].mtu == 9000


def test_a_trunk_needs_its_own_portfast(switch):
    push(switch, "spanning-tree portfast default", "interface Gi1/0/1", *trunk(switch), "spanning-tree portfast")
    assert (switch.ports()[ONE].edge, switch.ports()[TWO].edge) == (False, True)


def test_vlans_appear_on_leaving_their_mode(switch):
    session = switch.open_session()
    session.send("configure terminal\nvlan 10,20-22")
    assert 10 not in switch.vlans()
    assert "Creating vlan 30" in session.send("interface Gi1/0/1\nswitchport access vlan 30")
    assert switch.vlans() == {1, 10, 20, 21, 22, 30, 1002, 1003, 1004, 1005}


def test_vtp(switch):
    switch.configure("vtp mode server\nvlan 10")
    assert not show(switch, "run | include ^vlan|^vtp")
    assert "VLAN0010" in show(switch, "vlan brief")
    assert "Failed to create" in push(switch, "vlan 2000", "exit")
    assert "CLIENT mode" in push(switch, "vtp mode client", "vlan 11")
    assert not {11, 2000} & switch.vlans()


def test_a_port_channel_leads_its_members(switch):
    bundle(switch)
    push(switch, "interface Po1", "switchport trunk allowed vlan add 20")
    assert switch.ports()[TWO] == PortView(tagged=frozenset({10, 20}), channel="Port-channel1", lacp=True)
    push(switch, "interface Gi1/0/2", "switchport trunk allowed vlan add 30")
    assert switch.ports()[TWO] == PortView(channel="Port-channel1", lacp=True, suspended=True)
    assert show(switch, "etherchannel summary").split()[-2:] == ["Gi1/0/1(P)", "Gi1/0/2(s)"]
    assert "mismatch" in push(switch, "interface Gi1/0/1", "channel-group 1 mode on")
    push(switch, "no interface Po1")
    assert switch.ports()[ONE] == PortView(enabled=False, tagged=frozenset({10, 20}))
    assert "Port-channel1" not in switch.ports()


def test_only_xe_refuses_a_move_and_a_needless_leave(switch):
    bundle(switch)
    for lines in (("interface Gi1/0/1", "channel-group 2 mode active"), ("interface Gi1/0/9", "no channel-group")):
        assert ("rejected" in push(switch, *lines).lower()) == (switch.model == "ios-xe")


def test_a_routed_port_channel_takes_no_switch_port():
    switch = IosSwitch("ios-15", routed_channels=True)
    assert "L2 and port-channel is L3" in push(switch, "interface Po1", "interface Gi1/0/1", "channel-group 1 mode on")
    assert not push(switch, "interface Po1", "switchport", "interface Gi1/0/1", "channel-group 1 mode on")


def test_the_revert_timer(switch):
    session = switch.open_session()
    assert "archive on" in session.send("configure terminal revert timer 1")
    switch.configure(ARCHIVE)
    session.send("configure terminal revert timer 1\ninterface Gi1/0/1\nshutdown\nend")
    assert "already" in session.send("configure terminal revert timer 1")
    session.send("configure revert timer 2")
    switch.wait(100)
    assert not switch.ports()[ONE].enabled
    switch.wait(21)
    assert switch.ports()[ONE].enabled
    assert "No Rollback" in session.send("configure confirm")
    session.send("configure terminal revert timer 1\ninterface Gi1/0/1\nshutdown\nend\nconfigure confirm")
    switch.wait(61)
    assert not switch.ports()[ONE].enabled


def test_the_lock(switch):
    first, second = switch.open_session(), switch.open_session()
    if switch.model == "ios-15":
        assert "Invalid" in first.send("configure terminal lock")
        switch.configure("configuration mode exclusive manual")
    first.send("configure terminal lock")
    assert "try later" in second.send("configure terminal")
    first.send("end")
    assert "Enter configuration" in second.send("configure terminal")


def test_saving(switch):
    push(switch, "vlan 10")
    session = switch.open_session()
    assert session.send("copy run start").endswith("? ")
    assert switch.saved_config() != switch.running_config()
    assert "[OK]" in session.send("")
    assert (switch.saved_config(), switch.saves) == (switch.running_config(), 1)


def test_faults(switch):
    for kind, complains in (("reject", True), ("ignore", False)):
        switch.fault = Fault(kind, at=1)
        assert bool(push(switch, "interface Gi1/0/1", "shutdown")) == complains
        assert switch.ports()[ONE].enabled
    switch.fault = Fault("drop", at=2, stay_down=True)
    with pytest.raises(Hangup):
        push(switch, "interface Gi1/0/1", "shutdown")
    assert not switch.ports()[ONE].enabled
    with pytest.raises(Hangup):
        switch.open_session()


def test_neighbours(switch):
    switch.neighbours[ONE] = Neighbour("00:11:22:AA:BB:CC", "xe-0/0/1", "spine", capabilities=frozenset({"bridge"}))
    switch.learned_macs["52:54:00:00:00:01"] = TWO
    assert show(switch, "lldp neighbors") == "% LLDP is not enabled"
    switch.configure("lldp run")
    assert show(switch, "lldp nei det | i Chassis|Enabled") == "Chassis id: 0011.22aa.bbcc\nEnabled Capabilities: B"
    assert "5254.0000.0001    DYNAMIC     Gi1/0/2" in show(switch, "mac address-table")
    switch.links_down.add(ONE)
    assert "displayed: 0" in show(switch, "lldp neighbors")


def test_a_displayed_configuration_loads_again(switch):
    bundle(switch)
    switch.configure(f"{ARCHIVE}\nbanner login #\nWho?\n#\nvlan 7-9\nvlan 8\n name eight\ninterface Po1\n speed 100")
    assert IosSwitch(switch.model, config=switch.running_config()).running_config() == switch.running_config()
    with pytest.raises(ValueError, match="frobnicate"):
        switch.configure("frobnicate")


def test_a_stack():
    assert "TenGigabitEthernet2/1/4" in IosSwitch("ios-xe", stack_members=2).ports()


def test_show_version_has_each_members_base_mac(switch):
    switch.chassis_id = "2c:6b:f5:bb:00:02"
    line = {
        "ios-xe": "Base Ethernet MAC Address          : 2c:6b:f5:bb:00:02",
        "ios-15": "Base ethernet MAC Address       : 2C:6B:F5:BB:00:02",
    }[switch.model]
    assert show(switch, "version | include MAC Address") == line
    switch.stack_macs = ["00:00:00:00:00:01", "2c:6b:f5:bb:00:02"]
    assert f"Switch 02\n---------\n{line}\n" in show(switch, "version")


def test_a_stack_may_have_an_address_that_no_member_has(switch):
    switch.stack_macs = ["00:00:00:00:00:01", "00:00:00:00:00:02"]
    lines = show(switch, "switch").splitlines()
    assert lines[0].startswith("Switch/Stack Mac Address : 001b.54aa.0001")
    assert [line.split()[2] for line in lines[-2:]] == ["0000.0000.0001", "0000.0000.0002"]
    assert "00:1b:54" not in show(switch, "version").lower()


def test_an_unauthorized_command_does_nothing_however_it_is_typed(switch):
    switch.unauthorized = {"write", "show version", "shutdown"}
    answers = [push(switch, "do wr mem"), show(switch, "ver | include MAC"), push(switch, "interface Gi1/0/1", "shut")]
    assert answers == ["Command authorization failed.\n"] * 3
    assert switch.ports()[ONE].enabled and not switch.saves
    switch.configure(f"interface {ONE}\n shutdown")
    assert not switch.ports()[ONE].enabled


def test_authorization_compares_whole_words(switch):
    switch.unauthorized = {f"interface {ONE}"}
    assert "authorization failed" in push(switch, "interface Gi1/0/1")
    assert push(switch, "interface Gi1/0/10") == ""


def test_a_change_whose_confirmation_is_refused_rolls_back(switch):
    switch.configure(ARCHIVE)
    switch.unauthorized = {IosProfile.confirming_command}
    session = switch.open_session()
    session.send("configure terminal revert timer 1\ninterface Gi1/0/1\nshutdown\nend")
    assert "authorization failed" in session.send("configure confirm")
    assert not switch.ports()[ONE].enabled
    switch.wait(61)
    assert switch.ports()[ONE].enabled


@pytest.mark.parametrize("config", ["", ARCHIVE])
@pytest.mark.parametrize("line", ["show archive config rollback timer", "configure confirm", "configure revert now"])
def test_with_no_timer_pending(switch, config, line):
    switch.configure(config)
    assert switch.open_session().send(line) == "%No Rollback Confirmed Change pending"


@pytest.mark.parametrize(("ending", "enabled"), [("configure confirm", False), ("configure revert now", True)])
def test_a_second_session_sees_the_timer_and_can_save_and_end_it(switch, ending, enabled):
    switch.configure(ARCHIVE)
    first, second = switch.open_session(), switch.open_session()
    first.send("configure terminal revert timer 5\ninterface Gi1/0/1\nshutdown\nend")
    assert "already activated" in second.send("configure terminal revert timer 1")
    assert "[OK]" in second.send("write memory")
    assert show(switch, "archive config rollback timer").endswith("Timer value: 5 min\nUser: lab")
    saved = switch.saved_config()
    assert saved == switch.running_config()
    second.send(ending)
    assert "No Rollback" in show(switch, "archive config rollback timer")
    switch.wait(301)
    assert (switch.ports()[ONE].enabled, switch.saved_config()) == (enabled, saved)
