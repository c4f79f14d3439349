"""No change goes unrecorded, and where one may have, `last` takes back nobody else's."""

import errno
import json
import os
from contextlib import contextmanager
from unittest.mock import patch

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.journal import underway
from tests.harness.fleet import access
from tests.harness.site import ANY_NUMBER, Site
from tests.harness.users import ALICE, BOB, acting_as, common_ground, folder
from tests.lab.models import DEFAULT_MODEL


@pytest.fixture
def ground():
    with common_ground() as path:
        yield path


def site_with(journal, locks):
    """Two running servers on VLAN 100. Their deploy is in another journal."""
    site = Site(DEFAULT_MODEL, journal.with_name("set-up"))
    site.tor = site.add_switch()
    site.nodes = site.servers(site.tor, 2)
    site.settle()
    site.variables |= {"journal_dir": str(journal), "lock_dir": str(locks), "max_resets": ANY_NUMBER}
    return site


@pytest.fixture
def site(tmp_path):
    return site_with(tmp_path / "journal", tmp_path / "locks")


def move(site, number, vlan, **variables):
    site.ironic.ports_of(site.nodes[number - 1])[0]["extra"]["switchport"] = access(vlan)
    report = site.apply(**variables)
    assert report.status == 0
    return report


def change_id(report):
    return report.lines[0][-12:]


def vlans(site):
    return [site.port(site.tor, number).untagged for number in (1, 2)]


def appended(directory):
    return [json.loads(line)["id"] for path in directory.glob("*.jsonl") for line in path.read_text().splitlines()]


@pytest.mark.parametrize("umask", [0o022, 0o077], ids=oct)
@pytest.mark.parametrize("mode", [0o775, 0o2770, 0o1777], ids=oct)
def test_two_users_share_the_journal_and_the_locks(ground, mode, umask):
    site = site_with(folder(ground / "journal", mode), folder(ground / "locks", mode))
    with acting_as(ALICE, umask=umask):
        first = move(site, 1, 120)
    with acting_as(BOB, umask=umask):
        second = move(site, 2, 121)
    assert appended(ground / "journal") == [change_id(first), change_id(second)]
    with acting_as(ALICE, umask=umask):
        assert site.run("undo", undo="last").status == 0
    assert vlans(site) == [120, 100]


def test_folders_that_the_first_user_makes_in_a_shared_one_are_shared(ground):
    shared = folder(ground / "shared", 0o770)
    site = site_with(ground / "journal", shared / "rackwire")
    site.variables["journal_dir"] = str(shared / "rackwire/journal")
    with acting_as(ALICE):
        move(site, 1, 120)
    with acting_as(BOB):
        move(site, 2, 121)
    assert len(appended(shared / "rackwire/journal")) == 2
    assert not [path for path in shared.rglob("*") if path.stat().st_mode & 0o002]


def test_a_month_that_only_its_first_user_may_write_loses_nothing(ground):
    journal = folder(ground / "journal", 0o775)
    site = site_with(journal, folder(ground / "locks", 0o775))
    with acting_as(ALICE):
        first = move(site, 1, 120)
        next(journal.glob("*.jsonl")).chmod(0o644)  # as 0.2.0 left it
    with acting_as(BOB):
        second = move(site, 2, 121)
        assert second.warnings("Permission denied", "waits in")
    with acting_as(ALICE):
        undone = site.run("undo", undo="last")
    assert vlans(site) == [120, 100]
    assert appended(journal) == [change_id(each) for each in (first, second, undone)]
    assert not list(journal.glob("*.underway"))


def test_a_user_who_may_not_write_in_the_lock_folder_changes_nothing(ground):
    site = site_with(folder(ground / "journal", 0o755, ALICE), folder(ground / "locks", 0o755, ALICE))
    with acting_as(ALICE):
        move(site, 1, 120)
    site.ironic.ports_of(site.nodes[1])[0]["extra"]["switchport"] = access(121)
    with acting_as(BOB):
        assert site.apply().errors("rackwire_lock_dir", "may not write")
    assert vlans(site) == [120, 100]


def test_an_entry_waits_beside_the_locks_while_the_journal_is_out_of_reach(site, tmp_path):
    first = move(site, 1, 120)
    (tmp_path / "file").touch()
    second = move(site, 2, 121, journal_dir=str(tmp_path / "file/journal"))
    assert f"{change_id(second)}  tor-1" in "".join(site.run("history").lines)
    undone = site.run("undo", undo="last")
    assert vlans(site) == [120, 100]
    assert appended(tmp_path / "journal") == [change_id(each) for each in (first, second, undone)]


@contextmanager
def full_disk():
    def write_whole(file, content):
        file.write(content[:20])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with patch.object(underway, "write_whole", write_whole):
        yield


def test_after_a_full_disk_last_is_refused_until_the_next_change(site, tmp_path):
    first = move(site, 1, 120)
    with full_disk():
        assert move(site, 2, 121).warnings("No space left", "rackwire_changes")
    assert appended(tmp_path / "journal") == [change_id(first)]
    assert site.run("undo", undo="last").errors("gap", "could not record") and vlans(site) == [120, 121]
    assert site.run("history").warnings("could not record")
    assert site.run("undo", undo=change_id(first)).status == 0 and vlans(site) == [100, 121]
    move(site, 2, 122)
    assert site.run("undo", undo="last").status == 0 and vlans(site) == [100, 121]


DAMAGE = {
    "not whole JSON": lambda line: line[:-9],
    "its version is 2": lambda line: line.replace('"version":1', '"version":2'),
    "outcome is 'aplied'": lambda line: line.replace('"applied"', '"aplied"'),
    "fabric is null": lambda line: line.replace('"fabric":"prod"', '"fabric":null'),
    "switch is missing": lambda line: line.replace('"switch":', '"swich":'),
    "time is": lambda line: line.replace('"time":"', '"time":"x'),
    "description is null": lambda line: line.replace('"description":', '"description":null,"was":'),
    "enabled is 'false'": lambda line: line.replace('"enabled":true', '"enabled":"false"'),
    "mode is 'acess'": lambda line: line.replace('"access"', '"acess"'),
    "'ten' is not a VLAN ID": lambda line: line.replace('"tagged":""', '"tagged":"ten"'),
    "5000 is not a VLAN ID": lambda line: line.replace('"untagged":100', '"untagged":5000'),
}


def damage(directory, number, spoil):
    (month,) = directory.glob("*.jsonl")
    lines = month.read_text().splitlines()
    lines[number - 1] = spoil(lines[number - 1])
    month.write_text("".join(f"{line}\n" for line in lines))
    return lines[number - 1]


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_record_is_named_with_its_cause_and_undoes_nothing(site, tmp_path, cause):
    move(site, 1, 120)
    second = change_id(move(site, 2, 121))
    record = damage(tmp_path / "journal", 2, DAMAGE[cause])
    history = site.run("history")
    assert history.status == 0 and history.warnings("line 2", cause)
    assert site.run("undo", undo="last").errors("line 2", cause)
    assert site.run("undo", undo=second).errors("line 2", cause)
    assert site.run("undo", undo="last", changes=[record]).errors("rackwire_changes", cause)
    assert vlans(site) == [120, 121]


def test_damage_before_the_last_change_does_not_refuse_it(site, tmp_path):
    move(site, 1, 120), move(site, 2, 121)
    damage(tmp_path / "journal", 1, DAMAGE["not whole JSON"])
    assert site.run("undo", undo="last").status == 0 and vlans(site) == [120, 100]


def test_last_goes_by_time_and_not_by_place(site, tmp_path):
    move(site, 1, 120), move(site, 2, 121)
    (month,) = (tmp_path / "journal").glob("*.jsonl")
    month.write_text("".join(reversed(month.read_text().splitlines(keepends=True))))
    assert site.run("undo", undo="last").status == 0 and vlans(site) == [120, 100]


@pytest.mark.parametrize("closed", ["the folder", "its parent"])
def test_a_folder_that_cannot_be_read_is_named(ground, closed):
    outer = folder(ground / "outer", 0o755)
    site = site_with(outer / "journal", ground / "locks")
    move(site, 1, 120)
    (outer if closed == "its parent" else outer / "journal").chmod(0o700)
    with acting_as(BOB):
        for report in (site.run("history"), site.run("undo", undo="last")):
            assert report.errors(str(outer / "journal"), "Permission denied")


def test_a_waiting_entry_that_cannot_be_read_is_a_gap(ground):
    journal = folder(ground / "journal", 0o775)
    site = site_with(journal, folder(ground / "locks", 0o775))
    move(site, 1, 120)
    (month,) = journal.glob("*.jsonl")
    month.chmod(0o444)
    with acting_as(ALICE):
        move(site, 2, 121)
        next(journal.glob("*.underway")).chmod(0o600)
    with acting_as(BOB):
        assert site.run("undo", undo="last").errors("gap", "Permission denied")
    assert vlans(site) == [120, 121]
