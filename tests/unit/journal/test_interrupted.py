"""The record that a killed run leaves, and what `history` and `undo` make of it."""

import json
from contextlib import suppress
from dataclasses import replace
from itertools import count

import pytest

from tests.harness.fleet import access, lacp, trunk
from tests.harness.site import Site
from tests.lab.models import DEFAULT_MODEL
from tests.promise.connections import Connection, Killed, Trouble


class Killer(Connection):
    """Kills the run as soon as port 1 is on that VLAN, after calling `meanwhile`."""

    vlan = 120

    def meanwhile(self):
        pass

    def _session_for(self, command):
        if self.leaf.switch.ports()[self.leaf.model.port(1)].vlans == {self.vlan}:
            self.meanwhile()
            raise Killed
        return super()._session_for(command)


def move_three_servers(site):
    """Each to another VLAN, so that no one line moves them all."""
    nodes = site.servers(site.tor, 3)
    site.settle()
    for vlan, node in enumerate(nodes, start=120):
        site.ironic.ports_of(node)[0]["extra"]["switchport"] = access(vlan)


def kill(site, playbook="apply_switches", connect=Killer, **variables):
    with pytest.raises(Killed):
        site.run(playbook, connect=connect, **variables)
    site.tor.let_timers_run_out()


def outcomes(site):
    return [line.rpartition(": ")[2] for line in site.run("history").lines if line[0].isdigit()]


def appended(directory):
    lines = (line for path in directory.glob("*.jsonl") for line in path.read_text().splitlines())
    return [json.loads(line)["outcome"] for line in lines]


def vlans(site):
    return [site.port(site.tor, number).untagged for number in (1, 2, 3)]


def test_history_shows_it_at_once_and_the_next_run_appends_it_once(site, tmp_path):
    move_three_servers(site)
    kill(site, ticket="CHG-7")
    heading, line = site.run("history", nodes="web-03").lines[-2:]
    assert heading.endswith(": interrupted, ticket 'CHG-7'") and line.endswith("web-03: VLAN 100 → 122 (tenant)")
    site.apply(check=True)
    assert appended(tmp_path) == ["applied"]
    site.settle(), site.settle()
    assert appended(tmp_path)[:2] == ["applied", "interrupted"] and appended(tmp_path).count("interrupted") == 1
    assert len(outcomes(site)) == len(appended(tmp_path)) and not list(tmp_path.glob("*.underway"))


def test_a_change_that_is_still_under_way_is_not_taken_for_a_killed_one(plain, tmp_path):
    move_three_servers(plain)
    colleague, seen = Site(plain.model, tmp_path), []
    colleague.tor = colleague.add_switch()
    colleague.variables["lock_dir"] = str(tmp_path / "elsewhere")

    class Watched(Killer):
        def meanwhile(self):
            colleague.settle()
            seen.append((outcomes(colleague), appended(tmp_path)))

    kill(plain, connect=Watched)
    assert seen[0] == (["applied"], ["applied"]) and outcomes(plain) == ["applied", "interrupted"]


def test_the_first_change_of_a_month_is_found_without_its_file(plain, tmp_path):
    plain.server("web-01", plain.tor, 1, access(120))
    kill(plain)
    assert not appended(tmp_path) and outcomes(plain) == ["interrupted"]
    assert not plain.run("history", until="2001-01-01").lines[0][0].isdigit()


def test_a_record_that_was_torn_is_a_warning_of_history_and_stops_no_run(plain, tmp_path):
    move_three_servers(plain)
    kill(plain)
    (left,) = tmp_path.glob("*.underway")
    left.write_text(left.read_text()[:100])
    assert not plain.apply().naming("journal") and plain.run("history").warnings(left.name)


def test_a_change_that_the_journal_cannot_take_is_not_left_as_interrupted(plain, tmp_path):
    move_three_servers(plain)
    (month,) = tmp_path.glob("*.jsonl")
    month.unlink(), month.mkdir()
    assert plain.apply().warnings("is not in the journal")
    month.rmdir()
    assert outcomes(plain) == ["applied"]


def test_a_bare_save_that_fails_is_recorded(plain, tmp_path):
    move_three_servers(plain)
    plain.tor.switch.unauthorized = {"write", "copy"}
    plain.apply()
    plain.tor.switch.unauthorized = {"write", "copy"}
    plain.apply()
    assert appended(tmp_path) == ["applied", "unconfirmed", "failed"]
    assert plain.run("history").lines[-1] == "  no interface, but only its global or saved configuration"


def test_undo_takes_back_what_was_done_and_keeps_the_rest_from_being_done(site):
    move_three_servers(site)
    kill(site)
    assert vlans(site)[2] == 100 or site.model is not DEFAULT_MODEL, "the run was killed too late"
    report = site.run("undo", undo="last")
    assert report.status == 0 and report.warnings("the last change", "interrupted") and vlans(site) == [100] * 3
    assert len(site.apply().warnings("stays as the undo")) == 3 and vlans(site) == [100] * 3


def test_last_is_refused_if_it_only_tidied_up_after_a_killed_run(plain):
    node = plain.server("web-01", plain.tor, 1, access(100))
    plain.settle()
    plain.ironic.ports_of(node)[0]["extra"]["switchport"] = access(120)
    kill(plain)
    plain.settle()
    assert plain.run("undo", undo="last").errors("only to uplinks", "an earlier change")
    (killed,) = (line.split()[3] for line in plain.run("history").lines if "interrupted" in line)
    assert plain.run("undo", undo=killed).status == 0 and plain.port(plain.tor, 1).vlans == {100}


def test_an_undo_that_was_killed_is_finished_by_the_same_undo(site):
    class OnceBack(Killer):
        vlan = 100

    move_three_servers(site)
    change = site.apply().lines[0][-12:]
    kill(site, "undo", OnceBack, undo=change)
    assert site.run("undo", undo="last").errors("did not finish", f"rackwire_undo={change}")
    assert site.run("undo", undo=change).status == 0 and vlans(site) == [100] * 3 and site.is_saved(site.tor)


def test_a_port_that_was_changed_by_hand_after_the_kill_is_refused(plain):
    move_three_servers(plain)
    kill(plain)
    plain.tor.switch.configure(plain.model.vlans(77) + plain.model.access_port(plain.model.port(3), 77))
    assert plain.run("undo", undo="last").errors("web-03", "neither as it was nor as planned")
    assert vlans(plain) == [100, 100, 77]


@pytest.mark.slow
@pytest.mark.per_mechanism
def test_whatever_a_killed_run_has_changed_is_recorded_and_is_undone_or_refused_untouched(model, tmp_path):
    def carried():
        return [replace(site.port(site.tor, number), edge=False, description="") for number in (1, 2)]

    undone = 0
    for delay in count(0, 2):
        site = Site(model, tmp_path / str(delay))
        site.tor = site.add_switch()
        node = site.ironic.node("db-01", "available")
        site.bond(node, [(site.tor, 1), (site.tor, 2)], lacp(trunk(100, 200)))
        site.settle()
        node["provision_state"] = "active"
        before, connection = carried(), Connection(site.tor, trouble=Trouble("kill", "tor-1", None, delay))
        with suppress(Killed):
            site.apply(connect=lambda *_, connection=connection, **__: connection)
        if not connection.was_struck:
            break
        is_changed = carried() != before
        site.tor.let_timers_run_out()
        if is_changed:
            assert outcomes(site) == ["applied", "interrupted"], f"killed at request {delay}"
            left, report = carried(), site.run("undo", undo="last", allow_loss="db-01")
            assert carried() == (left if report.errors("db-01", "halfway") else before), f"killed at request {delay}"
            undone += report.status == 0
    assert undone
