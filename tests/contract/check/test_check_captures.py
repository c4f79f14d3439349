"""A capture holds what our readers use and nothing else, and the lab replays it."""

import json
import re
from pathlib import Path

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codes import Code
from tests.harness.bonds import PAIRS, two_racks
from tests.harness.checking import (
    SERVER_MAC,
    captured,
    check,
    check_rack,
    codes,
    edit_answer,
    evpn_racks,
    load,
    rack_in_use,
    reading,
    replayed,
    whole_answers,
)
from tests.harness.evpn import in_each_capture, in_each_style
from tests.harness.fleet import access
from tests.harness.gateways import api, fullest, leaf
from tests.harness.outcomes import error_codes
from tests.harness.rack import Rack, errors
from tests.harness.traps import cases
from tests.lab.leaves import OWN_VNI
from tests.lab.models import DEFAULT_MODEL, one_of_each_family
from tests.lab.replay import BadCapture, Replay, replays
from tests.lab.switch import Fault, Neighbour
from tests.lab.traps import TRAPS

SECRET = "hunter2"


def assert_replays(rack, folder):
    """The readers, and the check itself, make of the capture what they make of the switch."""
    examination, path = captured(rack, folder)
    replay = replayed(path)
    assert reading(replay) == reading(rack)
    again = check(replay.switch, rack.variables)
    assert (again.facts | {"Capture": str(path)}, again.problems) == (examination.facts, examination.problems)
    assert replay.switch.missed == []
    return path


def test_a_switch_in_use_replays_without_its_secrets(model, tmp_path):
    rack = rack_in_use(model, model.timer_setup())
    config = model.filtered_channel(*rack.channels(), SECRET)[0] + model.unmodelled_settings(model.port(3))[0]
    config += model.shut(model.port(8)) + model.unreleasable(model.port(9))
    if model.can("gateways"):
        config += model.gateway_secret(300, "10.3.0.1/24", SECRET)
    if model.can("layer_3_ports"):
        config += model.routed_port(model.port(7))
    rack.switch.configure(config)
    rack.switch.links_down.add(model.port(2))
    for number, text in ((3, f"Ubuntu {SECRET}"), (4, f"{SECRET} OS")):
        rack.switch.neighbours[model.port(number)] = Neighbour(SERVER_MAC, "eth0", "a", text, frozenset({"bridge"}))
    assert SECRET in whole_answers(rack, tmp_path / "whole").read_text()
    assert SECRET not in assert_replays(rack, tmp_path).read_text()


@pytest.mark.slow
@cases(one_kind=True, models=one_of_each_family())
def test_a_trap_replays_and_is_reported_if_it_is_switch_wide(case, tmp_path):
    rack = case.rack()
    examination, path = captured(rack, tmp_path)
    replay = replayed(path, ironic=rack.ironic)
    assert reading(replay) == reading(rack) and codes(examination, "error") == []
    case.add_server(rack.ironic)
    routing = {"networks": [api(mtu=9000)], "segment": "leaf1", "manage_gateways": case.model.can("gateways")}
    real, again = (each.apply(check=True, adopt=True, **routing) for each in (rack, replay))
    assert (again.commands, again.problems) == (real.commands, real.problems) and (real.commands or real.problems)
    if TRAPS[case.name].is_switch_wide:
        assert {Code.VLAN_UNAVAILABLE, Code.CONFLICTING_CONFIG} & set(codes(examination, "warning"))


@pytest.mark.needs("gateways")
def test_our_gateways_replay(model, tmp_path):
    rack = leaf(model, *fullest(model), config=model.lldp())
    rack.settle()
    replay = Rack(model, switch=Replay(assert_replays(rack, tmp_path)))
    replay.variables = rack.variables
    assert replay.apply(check=True).outcome == "unchanged"


@in_each_style
def test_an_evpn_leaf_replays_with_its_vnis_vrfs_and_status(model, style, tmp_path):
    rack, other = evpn_racks(model, style)
    rack.switch.vnis_down.add(OWN_VNI)
    replay = Rack(model, switch=Replay(assert_replays(rack, tmp_path)), ironic=rack.ironic)
    replay.variables = rack.variables
    assert replay.apply(check=True).outcome == "unchanged"
    seen = reading(replay)
    assert seen["config"]["vnis"][300].made_by == seen["config"]["vrfs"]["acme"].made_by == "prod"
    remote = seen["overlay"][1].vnis[10300].remote_vteps
    assert remote == (None if style == "multicast" else {other.switch.overlay().vtep})


@in_each_capture
def test_a_real_leafs_configuration_replays(model, path, samples, tmp_path):
    rack = Rack(model, switch=model.captured_leaf(samples / path))
    seen = reading(replayed(assert_replays(rack, tmp_path)))["config"]
    overlay = rack.switch.overlay()
    assert {vlan: each.vni for vlan, each in seen["vnis"].items() if each.vni} == {
        vlan: each.vni for vlan, each in overlay.vlans.items()
    }
    assert {each.vni for each in seen["vrfs"].values()} - {None} == {each.vni for each in overlay.vrfs.values()} - {
        None
    }


@pytest.mark.needs("pairs")
def test_a_pair_replays(model, tmp_path):
    setups = [model.lldp() + model.pair_setup(100, 200, side=side) for side in (0, 1)]
    racks = two_racks([model, model], setups, switch_pairs=PAIRS)[1]
    racks[0].settle()
    assert_replays(racks[0], tmp_path)
    racks[1].settle()
    assert_replays(racks[0], tmp_path)


def test_a_replay_gets_the_same_plan_and_refuses_to_change(model, tmp_path):
    rack = rack_in_use(model)
    replay = replayed(captured(rack, tmp_path)[1], ironic=rack.ironic)
    rack.ironic.server("web-02", model.port(5), access(500))
    planned = rack.apply(check=True)
    assert planned.commands and replay.apply(check=True).commands == planned.commands
    assert replay.verify().problems == rack.verify().problems and replay.switch.missed == []
    result = replay.apply()
    assert not result.succeeded and error_codes(result) == ["switch-failed"] and replay.switch.missed
    assert "Not in the capture" in errors(result)[0]


def test_a_request_that_the_capture_lacks_is_refused_in_plain_words(model, tmp_path):
    path = captured(Rack(model), tmp_path)[1]
    path.write_text(json.dumps(load(path) | {"exchanges": []}))
    assert any("Not in the capture" in each.message for each in check(Replay(path)).problems)


def test_text_in_any_answer_is_masked_where_no_reader_uses_it(model, tmp_path):
    """Every answer gains lines, elements or keys that no family knows, or is replaced by a refusal."""

    def with_more(answer):
        if answer.lstrip().startswith("<"):
            more = f'<!-- {SECRET} --><key by="{SECRET}">{SECRET}</key><name2><![CDATA[{SECRET}]]></name2>'
            return re.sub(r"(?=</)", more, answer)
        if answer.startswith(("{", "[")):
            return re.sub(r'\{(?=\s*")', f'{{"token": "{SECRET}", ', answer)
        return f"{SECRET}\n" + answer.replace("\n", f"\n token {SECRET}\nsecret 5 {SECRET}\n")

    refusals = (f"% Sorry, {SECRET}", f"<rpc-error><error-message>{SECRET}</error-message></rpc-error>", f'["{SECRET}"')
    for edit in (with_more, *(lambda _, text=text: text for text in refusals)):
        path = whole_answers(rack_in_use(model), tmp_path / "whole.json")
        edit_answer(path, "", edit)
        assert SECRET in path.read_text()
        assert SECRET not in captured(replayed(path), tmp_path)[1].read_text()


def test_a_lost_session_replays(model, tmp_path):
    rack = rack_in_use(model)
    rack.switch.fault = Fault("drop", 2)
    examination, path = captured(rack, tmp_path)
    assert codes(examination, "error") and check(Replay(path)).problems == examination.problems


def test_the_file_is_private_and_replaces_a_link(tmp_path):
    elsewhere, folder = tmp_path / "elsewhere", tmp_path / "captures"
    elsewhere.write_text("someone's")
    rack = Rack(DEFAULT_MODEL)
    path = captured(rack, folder)[1]
    assert folder.stat().st_mode & 0o777 == 0o700
    path.unlink()
    path.symlink_to(elsewhere)
    captured(rack, folder)
    assert (path.lstat().st_mode, elsewhere.read_text(), list(folder.iterdir())) == (0o100600, "someone's", [path])


@pytest.mark.parametrize("host", ["../up", "a/b", "..", ".hidden", "x" * 300, "/etc/passwd"])
def test_no_host_name_leaves_the_folder(host, tmp_path):
    path = captured(Rack(DEFAULT_MODEL), tmp_path / "captures", host=host)[1]
    assert [each for each in tmp_path.rglob("*") if each.is_file()] == [tmp_path / "captures" / path.name]
    assert load(path)["host"] == host and len(replays(path.parent)) == 1


def test_a_switch_that_is_down_or_a_failed_write_leaves_the_last_capture(tmp_path, monkeypatch):
    rack = Rack(DEFAULT_MODEL)
    path = captured(rack, tmp_path)[1]
    path.write_text("the last")
    rack.switch.reachable = False
    assert "Capture" not in check_rack(rack, capture_dir=str(tmp_path)).facts

    def fail(*_):
        raise OSError(28, "No space left on device")

    rack.switch.reachable = True
    monkeypatch.setattr(Path, "replace", fail)
    examination = check_rack(rack, capture_dir=str(tmp_path))
    assert codes(examination, "error") == [Code.CANNOT_WRITE] and "Ports" in examination.facts
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "the last")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": "other"}, "is no capture"),
        ({"version": 2}, "has version 2"),
        ({"variables": {}}, "family or its transport is unknown"),
        ({"exchanges": [{"request": "a", "answer": "b"}]}, "not a list of lines"),
        ({"host": "{{ lookup('pipe', 'true') }}"}, "is a template"),
    ],
)
def test_a_bad_capture_is_refused_by_name(change, words, tmp_path):
    path = captured(Rack(DEFAULT_MODEL), tmp_path)[1]
    path.write_text(json.dumps(load(path) | change))
    with pytest.raises(BadCapture, match=f"tor-1.json .*{words}"):
        replays(tmp_path)


def test_a_capture_cannot_point_ansible_elsewhere(tmp_path):
    path = captured(Rack(DEFAULT_MODEL), tmp_path)[1]
    capture = load(path)
    capture["variables"] |= {"ansible_host": "192.0.2.1", "rackwire_capture_dir": "/"}
    path.write_text(json.dumps(capture))
    variables = Replay(path).host_variables(2222)
    assert variables["ansible_host"] == "127.0.0.1" and "rackwire_capture_dir" not in variables
