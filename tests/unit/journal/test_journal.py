"""What is recorded, and what `history` makes of it."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.journal.entries import parse_entry
from ansible_collections.rackwire.fabric.plugins.plugin_utils.journal.files import Journal
from tests.harness.fleet import access, lacp, trunk
from tests.lab.switch import Fault

TODAY = datetime.now(UTC).date().isoformat()
# As version 1 wrote it. Later releases must read it.
LINE = (
    '{"version":1,"id":"0123456789ab","time":"2026-03-31T09:30:00.000+00:00","fabric":"prod","switch":"tor-1",'
    '"by":{"user":"netops","awx_job":"42","ironic_call":null},"ticket":"CHG-7","outcome":"applied","undoes":null,'
    '"interfaces":[{"name":"p1","node":"web-01","reason":"tenant","before":{"description":"","enabled":true,'
    '"mode":"access","untagged":100,"tagged":"","mtu":null,"channel":null,"members":null,"aggregation":null,'
    '"pair_id":null,"segment":null,"routers":null},"after":{"description":"","enabled":true,"mode":"access",'
    '"untagged":120,"tagged":"","mtu":null,"channel":null,"members":null,"aggregation":null,"pair_id":null,'
    '"segment":null,"routers":null}}]}'
)


def records(directory):
    return [json.loads(line) for path in directory.glob("*.jsonl") for line in path.read_text().splitlines()]


def test_only_an_attempted_change_is_recorded_with_its_outcome_and_none_of_the_switchs_own_lines(site, tmp_path):
    config, words = site.model.unmodelled_settings(site.model.port(1))
    site.tor.switch.configure(config)
    site.server("web-01", site.tor, 1, access(100))
    site.apply(check=True), site.verify(), site.apply(approved_plan=[])
    assert not records(tmp_path)
    site.tor.switch.fault = Fault("reject", 0 if site.model.can("one_transaction") else 3)
    site.apply(), site.apply(ticket='CHG-7 "é"\n'), site.apply()
    failed, applied = records(tmp_path)
    assert (failed["outcome"], applied["outcome"], applied["ticket"]) == ("restored", "applied", 'CHG-7 "é"')
    (port,) = (each for each in applied["interfaces"] if each["node"])
    assert (port["name"], port["reason"], port["after"]["untagged"]) == (site.model.port(1), "tenant", 100)
    assert failed["id"] != applied["id"] and not [word for word in words if word in json.dumps(applied)]
    assert any(applied["id"] in entry for entry in site.tor.switch.log) == site.model.can("commit_comment")


def test_version_1_is_written_as_it_is_read():
    assert parse_entry(LINE).line == LINE
    assert parse_entry(LINE.replace('"ticket"', '"later":[1],"ticket"')) == parse_entry(LINE)


def test_history_says_who_when_from_what_and_why(plain, tmp_path):
    (tmp_path / "2026-03.jsonl").write_text(LINE + "\n")
    assert plain.run("history").lines == (
        "2026-03-31 09:30:00 UTC  0123456789ab  tor-1, by netops (AWX job 42): applied, ticket 'CHG-7'",
        "  p1 web-01: VLAN 100 → 120 (tenant)",
    )


def test_history_by_node_port_switch_and_date(plain):
    model, other = plain.model, plain.add_switch()
    web = plain.server("web-01", plain.tor, 1, access(100))
    plain.bond(plain.ironic.node("db-01"), [(other, 2), (other, 3)], lacp(trunk(100, 200)))
    plain.settle()
    plain.ironic.delete(web)
    plain.server("web-02", plain.tor, 1, access(101))
    plain.settle()

    def interfaces(**question):
        return [line.partition(":")[0].strip() for line in plain.run("history", **question).lines if line[0] == " "]

    on_port_1 = [f"{model.port(1)} web-01", f"{model.port(1)} web-02"]
    assert interfaces(nodes="web-01") == interfaces(ports=model.short(model.port(1))) == on_port_1
    assert set(interfaces(ports=model.port(3))) == {f"{name} db-01" for name in (model.port(3), model.channel(1))}
    assert interfaces(nodes="db-01", limit=["tor-1"]) == interfaces(nodes="web") == []
    assert interfaces(since=TODAY, until=TODAY) == interfaces() and interfaces(until="2001-01-01") == []
    assert plain.run("history", since="yesterday").errors("rackwire_since", "2026-03-31")


def test_a_torn_line_harms_nothing(plain, tmp_path):
    (tmp_path / f"{TODAY[:7]}.jsonl").write_text(LINE[:200])
    plain.server("web-01", plain.tor, 1, access(100))
    plain.settle()
    report = plain.run("history")
    assert report.status == 0 and report.warnings("line 1") and "web-01: VLAN 1 → 100" in "".join(report.lines)


def test_a_journal_that_cannot_be_written_is_a_warning(plain, tmp_path):
    (tmp_path / "file").touch()
    plain.server("web-01", plain.tor, 1, access(100))
    report = plain.apply(journal_dir=str(tmp_path / "file/journal"))
    assert report.status == 0 and report.warnings("is not in the journal") and "tor-1: changed" in report.lines[0]


def test_a_bad_ticket_stops_the_run_before_the_change(plain):
    plain.server("web-01", plain.tor, 1, access(100))
    assert plain.apply(ticket="x" * 201).errors("rackwire_ticket") and plain.port(plain.tor, 1).vlans == {1}


@pytest.mark.slow
def test_simultaneous_runs_do_not_mix(tmp_path):
    entry = parse_entry(LINE)
    entries = [replace(entry, id=f"{number:012}", interfaces=entry.interfaces * 300) for number in range(40)]
    journal = Journal(tmp_path)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(journal.append, entries))
    assert sorted(journal.entries(), key=lambda each: each.id) == entries and not journal.unread


def test_history_tells_a_folder_that_is_not_there_from_an_empty_journal(plain, tmp_path):
    assert "has no matching change" in plain.run("history").lines[0]
    assert "is not a folder" in plain.run("history", journal_dir=str(tmp_path / "jornal")).lines[0]
