"""When a fragment is written, and when it is left as it is."""

import os

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.fragments import keeper
from ansible_collections.rackwire.fabric.plugins.plugin_utils.fragments.files import path_for
from tests.harness.fleet import IDLE, access
from tests.harness.fragments import assert_whole, fragment_of, path_of
from tests.lab.models import DEFAULT_MODEL
from tests.lab.switch import Fault


@pytest.fixture
def model():
    return DEFAULT_MODEL


@pytest.fixture
def leaf(site):
    leaf = site.add_switch()
    site.servers(leaf, 2)
    return leaf


def test_check_mode_and_verify_write_nothing(site, leaf):
    assert site.apply(check=True).status == 0 and site.verify().status != 0
    assert not path_of(site, leaf).parent.exists()


def test_a_switch_with_nothing_to_do_gets_its_file(site, leaf):
    other = site.add_switch()
    assert site.apply(fragment_dir=None).status == 0
    before = site.snapshot()
    assert site.verify().warnings("fragment", leaf.name, "missing")
    site.settle()
    assert site.snapshot() == before and not site.verify().naming("fragment")
    assert sorted(each.name for each in path_of(site, leaf).parent.iterdir()) == [
        f"{leaf.name}.cfg",
        f"{other.name}.cfg",
    ]
    assert_whole(site)


@pytest.mark.parametrize("playbook", ["apply_switches", "quarantine", "lift_quarantine"])
def test_a_run_for_one_node_writes_it_whole(site, leaf, playbook):
    site.apply(fragment_dir=None)
    assert site.run(playbook, nodes="web-02").status == 0
    assert_whole(site)


def test_an_undo_writes_it_whole_and_is_no_stale_fragment(site, leaf):
    site.settle()
    site.ask(site.ironic["nodes"][0], access(101))
    site.apply(allow_loss="web-01")
    for vlan in (100, 101):
        assert site.run("undo", undo="last", allow_loss="web-01").status == 0
        assert_whole(site)
        assert site.port(leaf, 1).untagged == vlan


def test_a_port_that_is_given_up_leaves_it(site, leaf, model):
    spare = {"switch_id": leaf.name, "port_name": model.port(20)}
    site.settle()
    for operation in ("disable_port", "enable_port", "reset_port", "disown_port"):
        assert site.operate(operation, spare).status == 0
        assert (model.port(20) in fragment_of(site, leaf)) == (operation in ("disable_port", "reset_port"))
        assert site.apply().lines[0] == f"{leaf.name}: nothing to change"


def test_a_call_of_ironics_driver_writes_it_whole(site, leaf, model):
    site.apply(fragment_dir=None)
    site.move(site.ironic["nodes"][0], "deleting")
    call = {"method": "reset_port", "switch_id": leaf.chassis_id, "port_name": model.port(1), "default_vlan": IDLE}
    assert site.run("answer_calls", calls=[call]).status == 0
    assert site.port(leaf, 1).untagged == IDLE
    assert_whole(site)


def test_a_node_that_is_held_back_is_in_it_as_it_is(site, leaf):
    site.apply(fragment_dir=None)
    site.ask(site.ironic["nodes"][0], access(101))
    assert site.apply().refuses(leaf)
    site.ask(site.ironic["nodes"][0], access(100))
    assert_whole(site)


def test_an_unchanged_file_is_not_written_again(site, leaf):
    site.settle()
    os.utime(path_of(site, leaf), (1, 1))
    site.settle()
    assert path_of(site, leaf).stat().st_mtime == 1


def test_a_copy_by_hard_link_stays_as_it_was(site, leaf, tmp_path):
    site.settle()
    earlier = fragment_of(site, leaf)
    (tmp_path / "copy").hardlink_to(path_of(site, leaf))
    site.run("quarantine", nodes="web-01")
    assert (tmp_path / "copy").read_text() == earlier != fragment_of(site, leaf)


@pytest.mark.parametrize("trouble", ["down", "refusal", "hang-up", "another switch"])
def test_a_switch_that_fails_leaves_the_file_alone(site, leaf, trouble):
    other = site.add_switch()
    site.settle()
    earlier = fragment_of(site, leaf)
    if trouble == "another switch":
        site.reached_as[leaf.name] = other
    else:
        site.server("web-03", leaf, 3, access(300))
        site.down |= {leaf} if trouble == "down" else set()
        leaf.switch.fault = Fault("reject", 4) if trouble == "refusal" else None
    if trouble == "hang-up":
        leaf.switch.watchers.append(lambda switch: setattr(switch, "fault", Fault("drop", 0, stay_down=True)))
    assert site.apply().errors(leaf.name)
    assert fragment_of(site, leaf) == earlier


@pytest.mark.parametrize("obstacle", ["the folder is a file", "the file is a folder"])
def test_a_file_that_cannot_be_written_is_an_error_and_stops_no_quarantine(site, leaf, obstacle):
    site.apply(fragment_dir=None)
    path = path_of(site, leaf)
    path.parent.touch() if obstacle == "the folder is a file" else path.mkdir(parents=True)
    for report in (site.apply(), site.run("quarantine", nodes="web-01")):
        assert report.status != 0 and report.errors("cannot", str(path), "rackwire_fragment_dir")
    assert not site.port(leaf, 1).enabled


def test_a_mistyped_fabric_does_not_empty_it(site, leaf):
    site.settle()
    earlier = fragment_of(site, leaf)
    assert site.apply(fabric="prd").errors("fragment of the fabric prod")
    assert fragment_of(site, leaf) == earlier


@pytest.mark.parametrize(
    ("old", "new"), [("'untagged':100", "'untagged':'x'"), ("rackwire-record ]", ""), ("record", "")]
)
def test_a_damaged_record_is_told_of_and_written_anew(site, leaf, old, new):
    site.settle()
    earlier = fragment_of(site, leaf)
    path_of(site, leaf).write_text(earlier.replace(old, new))
    assert site.apply().warnings("damaged", str(path_of(site, leaf)))
    assert fragment_of(site, leaf) == earlier


def test_a_checkout_with_windows_line_ends_is_read(site, leaf):
    site.settle()
    path_of(site, leaf).write_text(fragment_of(site, leaf), encoding="utf-8-sig", newline="\r\n")
    assert site.apply().problems == ()


def test_the_earlier_of_two_runs_does_not_have_the_last_word(site, leaf, monkeypatch, tmp_path):
    site.apply(fragment_dir=None)
    replace_if_still = keeper.replace_if_still

    def after_another_run(*arguments):
        monkeypatch.undo()
        assert site.run("quarantine", nodes="web-01", lock_dir=str(tmp_path / "elsewhere")).status == 0
        return replace_if_still(*arguments)

    monkeypatch.setattr(keeper, "replace_if_still", after_another_run)
    site.settle()
    assert_whole(site)
    assert not site.port(leaf, 1).enabled


def test_any_hosts_name_is_one_file_in_the_folder(tmp_path):
    hosts = ["tor-1.example.org", "../x", "..%2Fx", "/etc/x", "..", "rack 1", "fd00::1"]
    paths = [path_for(tmp_path, host) for host in hosts]
    assert {each.parent for each in paths} == {tmp_path} and len(set(paths)) == len(hosts)
    assert paths[0].name == "tor-1.example.org.cfg"
