"""The layouts in which real IOS switches answer, and answers that cannot be read at all."""

import pytest

from tests.harness.bonds import bonded
from tests.harness.fleet import access, lacp
from tests.harness.outcomes import outcome_and_codes
from tests.harness.rack import Rack
from tests.lab.switch import Neighbour

pytestmark = pytest.mark.family("ios")
SERVER = Neighbour("52:54:00:aa:00:01", "52:54:00:aa:00:01")
STRANGE = "Neighbour table, format 2\n 1 | 7 | up | 00-1C-73-00-00-01"


def spine(name):
    return Neighbour("00:1c:73:00:00:01", "Te1/7", name, "A network OS", frozenset({"bridge", "router"}))


def found(result):
    return {(problem.node, problem.code) for problem in result.problems}


def spoil(switch, command, how):
    if how == "unauthorized":
        switch.unauthorized.add(command)
    else:
        switch.quirks.outputs[command] = STRANGE


@pytest.mark.parametrize(
    ("name", "has_domain"),
    [
        ("spine-1", True),
        ("spine-1.row-4.example.net", True),
        ("spine-1.row-4.example.net", False),
        ("the spine of row 4 Gi1/0/2", True),
        ("", True),
    ],
)
def test_the_uplink_guard_where_only_the_brief_table_names_ports(rack, model, name, has_domain):
    rack.switch.quirks.lldp_detail_names_port = False
    rack.switch.quirks.lldp_brief_has_domain = has_domain
    rack.switch.neighbours = {model.port(2): SERVER, model.port(1): spine(name)}
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.ironic.server("web-02", model.port(2), access(100))
    for check in (True, False):
        assert found(rack.apply(check=check)) == {("web-01", "port-is-uplink")}
    assert (rack.port(1).untagged, rack.port(2).untagged) == (1, 100)


def test_one_switch_behind_two_ports_where_only_the_brief_table_names_them(rack, model):
    rack.switch.quirks.lldp_detail_names_port = False
    for number in (2, 1):
        rack.switch.neighbours[model.port(number)] = spine("spine-1")
        rack.ironic.server(f"web-{number}", model.port(number), access(100))
    assert found(rack.apply()) == {("web-1", "port-is-uplink"), ("web-2", "port-is-uplink")}


@pytest.mark.parametrize("how", ["unauthorized", "strange"])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("show lldp neighbors", ("failed", "unreadable-output")),
        ("show vtp status", ("planned", "unreadable-output")),
        ("show version", ("planned", "unreadable-output", "unknown-chassis")),
    ],
    ids=["lldp", "vtp", "version"],
)
def test_a_plan_says_when_a_guard_could_not_read_its_output(rack, model, command, expected, how):
    rack.ironic.server("web-01", model.port(1), access(100))
    spoil(rack.switch, command, how)
    result = rack.apply(check=True)
    assert outcome_and_codes(result) == expected and command in result.problems[0].message


@pytest.mark.parametrize("how", ["unauthorized", "strange"])
def test_a_plan_says_when_it_could_not_look_for_a_timer(model, how):
    rack = Rack(model, model.timer_setup())
    rack.ironic.server("web-01", model.port(1), access(100))
    spoil(rack.switch, "show archive config rollback timer", how)
    result = rack.apply(check=True)
    assert outcome_and_codes(result) == ("failed", "switch-failed") and "rollback timer" in result.problems[0].message


@pytest.mark.parametrize("how", ["unauthorized", "strange"])
def test_a_plan_says_when_it_could_not_read_the_internal_vlans(model, how):
    rack = Rack(model, model.routed_port(model.port(40)))
    rack.ironic.server("web-01", model.port(1), access(1006))
    spoil(rack.switch, "show vlan internal usage", how)
    result = rack.apply(check=True)
    assert outcome_and_codes(result) == ("planned", "unreadable-output") and "internal" in result.problems[0].message


@pytest.mark.parametrize("how", ["unauthorized", "strange"])
def test_an_unreadable_vlan_table_is_not_an_empty_one(model, how):
    rack = Rack(model, "vlan 100\nvtp mode server")
    rack.ironic.server("web-01", model.port(1), access(100))
    spoil(rack.switch, "show vlan brief", how)
    result = rack.apply(check=True)
    assert outcome_and_codes(result) == ("failed", "switch-failed") and not result.commands
    assert "lists no VLAN" in result.problems[0].message


@pytest.mark.parametrize("how", ["unauthorized", "strange"])
@pytest.mark.parametrize(
    "command", ["show lldp neighbors", "show interfaces status", "show etherchannel summary", "show mac address-table"]
)
def test_verify_says_what_it_could_not_read_and_blames_no_node(rack, command, how):
    bonded(rack)
    rack.settle()
    spoil(rack.switch, command, how)
    assert {node for node, _ in found(rack.verify())} == {None}


def test_a_link_is_up_during_a_cable_test(rack, model):
    for number in (1, 2):
        rack.ironic.server(f"web-{number}", model.port(number), access(100))
        rack.switch.quirks.cable_tests.add(model.port(number))
    rack.settle()
    rack.switch.links_down.add(model.port(2))
    assert found(rack.verify()) == {("web-2", "no-link")}


def test_a_description_is_not_a_status(rack, model):
    rack.ironic.server("disabled", model.port(1), access(100))
    rack.ironic.server("connected", model.port(2), access(100))
    rack.settle()
    rack.switch.quirks.err_disabled.add(model.port(2))
    assert found(rack.verify()) == {("connected", "port-stopped")}


@pytest.mark.parametrize("in_words", [False, True])
def test_members_that_are_bundled_and_one_that_is_not(rack, model, in_words):
    rack.switch.quirks.channel_flags_in_words = in_words
    bonded(rack, "db-01", (1, 2, 3, 4, 5))
    bonded(rack, "db-02", (6, 7))
    rack.settle()
    rack.switch.quirks.silent_partners.add(model.port(7))
    assert found(rack.verify()) == {("db-02", "not-bundled")}


def test_a_member_in_hot_standby_is_healthy(rack):
    bonded(rack, ports=range(1, 11), portchannel=lacp(access(100)))
    rack.settle()
    assert found(rack.verify()) == set()


@pytest.mark.parametrize(
    ("layout", "hyphenated", "setting"),
    [
        ("protocols", False, ""),
        ("ages", False, ""),
        ("destinations", False, ""),
        ("standard", True, ""),
        ("standard", False, "switchport port-security"),
    ],
)
def test_a_mac_is_found_in_every_table(rack, model, layout, hyphenated, setting):
    rack.switch.quirks.mac_table, rack.switch.quirks.hyphenated_mac_command = layout, hyphenated
    rack.switch.configure(model.access_port(model.port(17), 50) + f" {setting}")
    node = rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    mac = rack.ironic.ports_of(node)[0]["address"]
    rack.switch.learned_macs[mac] = model.port(17)
    assert rack.verify().cabling.by_traffic == {mac: model.port(17)}
