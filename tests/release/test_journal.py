"""A release's journal is read whole, and its changes can be taken back. Its last run was killed in mid-change."""

import json
import shutil

import pytest

from tests.harness.fleet import IDLE
from tests.release.fixtures import each
from tests.release.surface import losses
from tests.release.switches import ReleasedSite

WEB_01, WEB_02, WEB_03, OLD_01, DB_01 = range(1, 6)  # their ports


@pytest.fixture(params=each("journal"))
def folder(request):
    return request.param


@pytest.fixture
def site(folder, tmp_path):
    for path in (folder / "files").iterdir():
        shutil.copyfile(path, tmp_path / path.name)
    return ReleasedSite(folder, tmp_path)


def entries(directory, pattern="*.jsonl"):
    return [json.loads(line) for path in sorted(directory.glob(pattern)) for line in path.read_text().splitlines()]


def released(folder, is_meant):
    """The ID of the release's one change that fits."""
    (entry,) = filter(is_meant, entries(folder / "files"))
    return entry["id"]


def vlans(site, port):
    return site.port(site.leaves[0], port).vlans


def test_history_shows_every_change_as_the_release_did(site, folder):
    run = site.run("history")
    assert (run.status, list(run.lines)) == (0, (folder / "history.txt").read_text().splitlines())


def test_a_run_changes_at_most_descriptions_and_the_next_nothing(site):
    site.assert_a_run_changes_at_most_descriptions_and_the_next_nothing()


def test_the_next_run_appends_the_interrupted_change_once_and_keeps_the_others(site, folder, tmp_path):
    (interrupted,) = entries(folder / "files", "*.underway")
    for _ in range(2):
        site.settle()
    earlier, journal = entries(folder / "files"), entries(tmp_path)
    assert journal[: len(earlier)] == earlier
    (appended,) = (entry for entry in journal if entry["id"] == interrupted["id"])
    assert list(losses(interrupted, appended)) == []
    assert list(tmp_path.glob("*.underway")) == []


def test_a_change_to_a_port_and_a_bond_can_be_undone_and_stays_undone(site, folder):
    assert (vlans(site, WEB_01), vlans(site, DB_01)) == ({120}, {100, 201, 202})
    change = released(folder, lambda entry: entry["ticket"] == "CHG-7")
    assert site.run("undo", undo=change, max_resets=4).status == 0
    assert site.apply(max_resets=4).status == 0
    assert (vlans(site, WEB_01), vlans(site, DB_01)) == ({100}, {100, 200})


def test_the_interrupted_change_is_the_last_and_can_be_undone(site):
    assert vlans(site, WEB_02) == {130}
    assert site.run("undo", undo="last", max_resets=1).status == 0
    assert vlans(site, WEB_02) == {100}


def test_an_undo_can_be_undone(site, folder):
    assert vlans(site, WEB_03) == {100}
    assert site.run("undo", undo=released(folder, lambda entry: entry["undoes"]), max_resets=1).status == 0
    assert vlans(site, WEB_03) == {140}


def test_an_undeploy_is_not_undone(site, folder):
    change = released(folder, lambda entry: entry["interfaces"][0]["reason"] == "idle")
    assert site.run("undo", undo=change, max_resets=1).errors("old-01", "is not restored")
    assert vlans(site, OLD_01) == {IDLE}
