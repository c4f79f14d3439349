"""What `check_switches` says of a switch, and what it takes for an error."""

from dataclasses import replace
from itertools import permutations

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codes import Code
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Invalid, Refusal
from ansible_collections.rackwire.fabric.plugins.plugin_utils.check.examine import Examination
from ansible_collections.rackwire.fabric.plugins.plugin_utils.check.lines import lines_of
from tests.harness.bonds import PAIRS, two_racks
from tests.harness.checking import check, check_rack, codes, rack_in_use
from tests.harness.fleet import OTHER_SWITCH_ID, SWITCH_ID
from tests.harness.rack import Rack
from tests.lab.models import one_of_each_family


def test_a_sound_switch_needs_no_variable_but_its_family(model):
    examination = check(model.switch(config=model.lldp()), model.variables)
    assert examination.problems == () and lines_of(examination)[0] == "tor-1: ready"
    assert examination.facts["Switch"].endswith(f"ID {SWITCH_ID}") and "none of" in examination.facts["Login"]
    assert list(examination.facts) == "Switch Login Rollback Saving Ports LACP Pairs Gateways VNIs LLDP".split()  # noqa: SIM905


def test_it_says_whether_the_switch_goes_back_by_itself(model):
    for config, has_timer in (("", model.can("timed_commit")), (model.timer_setup(), model.can("timer"))):
        words = check_rack(Rack(model, config), revert_minutes=7).facts["Rollback"]
        assert words.startswith("by itself after 7 min") == has_timer


def test_a_switch_that_is_down_has_one_error(model):
    rack = Rack(model)
    rack.switch.reachable = False
    examination = check_rack(rack)
    assert (examination.facts, [each.code for each in examination.problems]) == ({}, [Code.LOGIN_FAILED])
    assert lines_of(examination)[0] == "tor-1: NOT READY, 1 error"


@pytest.mark.needs("lldp")
def test_lldp_that_is_off_is_a_warning(model):
    rack = Rack(model, model.lldp())
    if model.can("lldp_per_port"):
        rack.switch.configure(model.lldp_off(model.port(5)))
        assert check_rack(rack).facts["LLDP"].endswith(f"off on {model.port(5)}")
    rack.switch.configure(model.lldp_off())
    examination = check_rack(rack)
    assert examination.facts["LLDP"] == "off"
    assert Code.LLDP_OFF in codes(examination, "warning") and not codes(examination, "error")


@pytest.mark.needs("layer_3_ports")
def test_ports_that_are_never_taken_share_a_line(model):
    routed = "".join(model.routed_port(model.port(number)) for number in range(7, 12))
    examination = check_rack(Rack(model, model.lldp() + routed))
    names = ", ".join(model.port(number) for number in (7, 8, 9))
    assert examination.facts["Ports"].split("\n")[1:] == [f"{names} and 2 more: a routed port, so never taken"]
    assert examination.problems == ()


@pytest.mark.needs("pairs")
def test_what_a_pair_lacks_is_a_warning_only_if_the_inventory_has_the_pair(model):
    rack = Rack(model, model.lldp())
    alone = check_rack(rack)
    assert alone.facts["Pairs"].startswith("would need `") and alone.problems == ()
    assert codes(check_rack(rack, switch_pairs=PAIRS), "warning") == [Code.PAIR_NOT_READY]

    setups = [model.lldp() + model.pair_setup(100, side=side) for side in (0, 1)]
    if not model.can("peer_link"):
        setups = [each + model.evpn_leaf(1, side=side) for side, each in enumerate(setups)]
    paired = check_rack(two_racks([model, model], setups, switch_pairs=PAIRS)[1][0])
    assert paired.facts["Pairs"] == "nothing is missing" and paired.problems == ()


@pytest.mark.needs("peer_link")
def test_a_pair_without_its_peer_is_a_warning(model):
    examination = check_rack(Rack(model, model.lldp() + model.pair_setup(100)))
    assert [(each.severity, each.code) for each in examination.problems] == [("warning", Code.PAIR_UNHEALTHY)]


@pytest.mark.needs("gateways")
def test_it_says_what_gateways_would_need(model):
    words = check_rack(Rack(model)).facts["Gateways"]
    assert words.startswith("would need `") == bool(model.routing())
    ready = model.routing() + (model.pair_setup(100) if model.can("pairs") else "")
    assert check_rack(Rack(model, ready)).facts["Gateways"] == "nothing is missing"


@pytest.mark.needs("lldp")
def test_another_switch_at_the_address_is_an_error_unless_it_has_markers(model):
    assert codes(check_rack(Rack(model, model.lldp()), switch_id=OTHER_SWITCH_ID), "error") == [Code.WRONG_SWITCH]
    marked = check_rack(rack_in_use(model), switch_id=OTHER_SWITCH_ID)
    assert (codes(marked, "error"), codes(marked, "warning")) == ([], [Code.UNKNOWN_CHASSIS])


def test_each_trap_is_a_warning_with_its_fix(model, monkeypatch):
    rack = Rack(model, model.lldp())
    driver, trap = type(rack.driver()), Refusal(Code.VLAN_UNAVAILABLE, "VLAN 5 is suspended", "Make it active.")
    read = driver.read
    monkeypatch.setattr(driver, "read", lambda self: replace(read(self), traps=(trap,)))
    lines = lines_of(check_rack(rack))
    assert [lines[0], *lines[-2:]] == [
        "tor-1: ready, 1 warning",
        "  warning:  VLAN 5 is suspended [vlan-unavailable]",
        "            Make it active.",
    ]


def test_a_reader_that_breaks_is_an_error_that_quotes_nothing(model, monkeypatch):
    rack = Rack(model, model.lldp())
    monkeypatch.setattr(type(rack.driver()), "neighbours", lambda *_: int("hunter2"))
    examination = check_rack(rack)
    (problem,) = examination.problems
    assert problem.is_error and "ValueError at check/test_check_findings.py:" in problem.message
    assert "hunter2" not in str(problem) and "Ports" in examination.facts


def test_bad_variables_are_refused_before_any_contact(model):
    rack = Rack(model)
    with pytest.raises(Invalid) as invalid:
        check_rack(rack, capture_dir="~nobody-here/x", revert_minutes="soon")
    assert len(invalid.value.problems) == 2 and rack.switch.log == []


def test_a_switchs_words_cannot_steer_the_terminal():
    assert lines_of(Examination("tor-1", {"Switch": "a\x1b[2Jb"}, ()))[1] == "  Switch    a?[2Jb"


COMMAND_LINES = [model for model in one_of_each_family() if model.connection.endswith("network_cli")]


@pytest.mark.parametrize(("real", "declared"), list(permutations(COMMAND_LINES, 2)), ids=repr)
def test_a_switch_of_another_family_has_one_error_and_its_banner_is_not_captured(real, declared, tmp_path):
    (banner, *_) = real.traps["banner that looks like configuration"]
    switch = real.switch(config=banner.config.replace("\n", "\ninterface Vlan5\n description hunter2\n", 1))
    examination = check(switch, declared.variables, capture_dir=str(tmp_path))
    (problem,) = examination.problems
    assert problem.is_error and "ansible_network_os" in problem.hint and list(examination.facts) == ["Capture"]
    assert "hunter2" in switch.running_config() and "hunter2" not in (tmp_path / "tor-1.json").read_text()
