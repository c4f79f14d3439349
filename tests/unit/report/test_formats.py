"""The report as JSON and as metrics, and which files are written."""

import json
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codes import Code
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import error
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.result_table import REPORT, REPORTED_SWITCH
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.fleet import build_fleet
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.records import records_from
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.states import State
from ansible_collections.rackwire.fabric.plugins.plugin_utils.networks.design import read_design
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.addresses import addresses_of
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.destinations import (
    parse_destinations,
    write_reports,
)
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.document import json_report
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.metrics import METRICS, prometheus_text
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.run import Run
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.result import Diff, PanelPort, SwitchResult
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.transaction import Outcome
from tests.harness.fleet import Records

AWKWARD = 'tor "1"} 5\nrackwire_errors 0 \\n é\\'


@pytest.fixture
def run():
    subnets = [{"name": "v4", "cidr": "10.0.0.0/24", "allocation_pools": ["10.0.0.10-10.0.0.29"]}]
    subnets.append({"name": "v6", "cidr": "fd00::/64"})
    networks = read_design({"rackwire_networks": [{"name": "api", "subnets": subnets}]}).networks
    records = Records()
    records.node("web-01", extra={"rackwire": {"version": 1, "addresses": {"api": ["10.0.0.10"]}}})
    change = Diff("Et1", "web-01", "tenant", "key s3cret", "key s3cret", State(), State(), "`-key s3cret`")
    panel = (PanelPort("Et1", "tenant", "web-01", "100", None, True),)
    switches = [
        SwitchResult(AWKWARD, Outcome.PLANNED, commands=("key s3cret",), changes=(change,), panel=panel),
        SwitchResult("done", Outcome.APPLIED, commands=("x",), changes=(change,)),
        SwitchResult("unsaved", Outcome.PLANNED, commands=("save",)),
        SwitchResult("unread", Outcome.FAILED),
    ]
    problems = [error(Code.DRIFT, node, "it differs", "") for node in ("web-01", "web-02")]
    addresses = addresses_of(build_fleet(records_from(records)), networks)
    return Run("prod", datetime(2026, 1, 1, tzinfo=UTC), "verify", switches, problems, addresses)


def values(text, name, label="fabric"):
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return {sample.labels[label]: sample.value for sample in samples if sample.name == f"rackwire_{name}"}


def test_prometheus_reads_the_metrics(run):
    text = prometheus_text(run)
    assert values(text, "run_timestamp_seconds") == {"prod": 1767225600}
    assert values(text, "errors") == {"prod": 2} and values(text, "problems", "code") == {"drift": 2}
    assert values(text, "switch_drift", "switch") == {AWKWARD: 1, "done": 0, "unsaved": 1}
    assert values(text, "switch_drifted_interfaces", "switch") == {AWKWARD: 1, "done": 0, "unsaved": 0}
    assert values(text, "switch_read", "switch")["unread"] == 0
    assert values(text, "pool_addresses", "subnet")["v4"] == 20
    assert values(text, "pool_used_addresses", "subnet") == {"v4": 1, "v6": 0}
    assert values(prometheus_text(replace(run, problems=())), "errors") == {"prod": 0}


def test_no_line_of_a_switch_is_written(run):
    assert "s3cret" not in json_report(run) + prometheus_text(run)


def test_every_key_is_documented(run):
    document = json.loads(json_report(run))
    switch = next(each for each in document["switches"] if each["name"] == AWKWARD)
    assert document["version"] == 1 and document["addresses"] == {"web-01": ["10.0.0.10"]}
    assert (document.keys(), switch.keys()) == (REPORT.keys(), REPORTED_SWITCH.keys())
    lists, meanings = document | switch, REPORT | REPORTED_SWITCH
    for key in ("subnets", "changes", "ports"):
        assert [name for name in lists[key][0] if f"`{name}`" not in meanings[key]] == []


def test_each_metric_is_written_with_the_labels_of_its_row(run):
    run = replace(run, addresses=replace(run.addresses, subnets=[replace(run.addresses.subnets[0], tenant="acme")]))
    families = text_string_to_metric_families(prometheus_text(run))
    written = {sample.name: set(sample.labels) for family in families for sample in family.samples}
    assert written == {f"rackwire_{name}": {"fabric", *metric.labels} for name, metric in METRICS.items()}


@pytest.mark.parametrize(
    ("value", "names"),
    [
        (None, []),
        ("rack 1, row 2.html", ["rack 1, row 2.html"]),
        ("a.html,b.html", ["a.html,b.html"]),
        ("[prod] report", ["[prod] report"]),
        ("my page.html, a.JSON,a.prom,", ["my page.html", "a.JSON", "a.prom"]),
        ("a, b.html\r\n\na.prom\n", ["a, b.html", "a.prom"]),
        ('["a,b", "a.prom"]', ["a,b", "a.prom"]),
        (["a.json", "", "./a.json"], ["a.json"]),
    ],
)
def test_one_path_or_a_list(value, names):
    assert parse_destinations(value) == [Path.cwd() / name for name in names]


def test_a_partial_run_keeps_the_whole_fabrics_metrics_but_replaces_its_own(run, tmp_path):
    whole, own, part = tmp_path / "whole.prom", tmp_path / "own.prom", replace(run, is_partial=True)
    write_reports([whole], run)
    write_reports([own], part)
    written, (problem,) = write_reports([whole, own], part)
    assert written == [own] and (problem.severity, problem.code) == ("warning", "cannot-write")
    assert whole.read_text() == prometheus_text(run)


def test_a_file_that_cannot_be_written_is_a_problem_in_the_others(run, tmp_path):
    (tmp_path / "folder.json").mkdir()
    paths = [tmp_path / name for name in ("new/run.prom", "folder.json", "page")]
    written, (problem,) = write_reports(paths, run)
    assert written == [paths[0], paths[2]] and "folder.json: Is a directory" in problem.message
    assert values(paths[0].read_text(), "problems", "code")["cannot-write"] == 1
    assert paths[2].read_text().lstrip().startswith("<!DOCTYPE html>") and not list(tmp_path.rglob(".*"))


def test_the_home_of_no_user_fails_only_its_own_file(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written, (problem,) = write_reports(parse_destinations(["~nobody-here/a.json", "a.prom"]), run)
    assert "there is no user 'nobody-here'" in problem.message
    assert written == list(tmp_path.iterdir()) == [tmp_path / "a.prom"]
