"""The end of every run: a few lines with each problem once, and the report's files."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from ..base.codec import decode
from ..base.codes import Code
from ..base.problems import Invalid, Problem, Refusal, about, collecting
from ..base.values import as_text, is_blank
from ..base.variables import Variables
from ..ironic.fleet import build_fleet
from ..report.addresses import addresses_of
from ..report.destinations import parse_destinations, write_reports
from ..report.results import Failed, TaskResult
from ..report.run import Mode, Run
from ..report.summary import summarise
from ..switch.result import SwitchResult
from ..switch.transaction import Outcome
from ..verify.leaves import Leaf
from ..verify.nics import NicFinder
from ..verify.node_lines import node_lines
from ..verify.nodes import NodeReport, examine_nodes, without_superseded
from ..verify.overlay import overlay_findings
from .fabric import Fabric, inventory_directory, inventory_switches, settings_of, some_of
from .inventory import Inventory, value_or_none
from .steps import Result, Results, switch_results


@dataclass(frozen=True)
class Report:
    lines: tuple[str, ...]
    problems: tuple[Problem, ...]
    failed_hosts: tuple[str, ...]  # the run fails if there are any
    digests: Mapping[str, str] | None  # of the switches' plans, in check mode
    changes: tuple[Mapping[str, object], ...]  # the journal's records

    @property
    def errors(self) -> int:
        return sum(problem.is_error for problem in self.problems)


def conclude(inventory: Inventory, *steps: Results, is_verify: bool = False) -> Report:
    """The role `summary`, for the results of these steps."""
    results: list[tuple[Sequence[str], Result]] = []
    for host in inventory.hosts_at_start:
        for each in steps:
            if isinstance(each, TaskResult):
                results += [(inventory.hosts, each)] if host == inventory.hosts[0] else []
            elif host in each:
                results.append(([host], each[host]))
    return sum_up(inventory, results, value_or_none(inventory, "report_file"), is_verify=is_verify)


def report_failure(inventory: Inventory, failure: Refusal | Invalid, *, is_verify: bool = False) -> None:
    """A failure that ends the run must reach the report's files, or monitoring would go on showing the last run."""
    if not is_blank(value_or_none(inventory, "report_file")):
        conclude(inventory, Failed.of(failure), is_verify=is_verify)


def sum_up(
    inventory: Inventory, results: Sequence[tuple[Sequence[str], Result]], destinations: object, *, is_verify: bool
) -> Report:
    """Sum up the results, each with the hosts that it is for, and write the files that `destinations` names."""
    switches = switch_results(result for _, result in results)
    tasks = [(hosts[0], result) for hosts, result in results if isinstance(result, TaskResult)]
    problems = list(_problems_of(inventory, results))
    if is_verify:
        leaves = [*(each.leaf for each in switches), *(leaf for _, task in tasks for leaf in task.leaves)]
        problems += overlay_findings([decode(Leaf, each) for each in dict.fromkeys(leaves) if each])
    lines = [line for summary in dict.fromkeys(task.summary for _, task in tasks) for line in summary]
    paths: list[Path] = []
    with collecting(problems), about("rackwire_report_file", Code.INVALID_VARIABLE):
        paths = parse_destinations(destinations)
    is_about_nodes = is_verify and not is_blank(value_or_none(inventory, "nodes"))
    failed = {host for host, task in tasks if task.task_failed}
    spared = {host for _, task in tasks for host in task.spared} - {each.host for each in switches}
    if (paths or is_about_nodes) and ((in_run := _switches_in_run(inventory, switches, failed, spared)) or spared):
        mode: Mode = "verify" if is_verify else "check" if inventory.is_check else "apply"
        name = Variables({"rackwire_fabric": value_or_none(inventory, "fabric")}).get("fabric", as_text, "")
        run = Run(name, datetime.now(UTC), mode, in_run, summarise(switches, problems).problems)
        run, nodes, unread = _with_ironic(inventory, run, in_run[0].host if in_run else min(spared), is_about_nodes)
        lines += [line for node in nodes for line in node_lines(node)]
        findings = [finding for node in nodes for finding in node.findings]
        switches = [replace(each, problems=without_superseded(each.problems, findings)) for each in switches]
        problems = [*without_superseded(problems, findings), *findings, *unread]
        # Also in check mode, when they are wanted most.
        written, failures = write_reports(paths, replace(run, problems=summarise(switches, problems).problems))
        lines += [f"report: {path}" for path in written]
        problems += failures
    return _report(inventory, switches, tasks, problems, lines)


def _problems_of(inventory: Inventory, results: Sequence[tuple[Sequence[str], Result]]) -> Iterator[Problem]:
    """A failure names its hosts, unless all have it: Ansible's own messages do not say whose they are."""
    hosts_with = defaultdict[str, list[str]](list)
    for own_hosts, result in results:
        # A result for several is of a task that ran once for all, and so is no one host's.
        if isinstance(result, Failed) and len(own_hosts) == 1:
            hosts_with[result.message] += own_hosts
    for task in (result for _, result in results if isinstance(result, TaskResult)):
        hosts = hosts_with.get(task.message, ()) if isinstance(task, Failed) else ()
        is_named = 0 < len(hosts) < len(inventory.hosts_at_start)
        yield from (problem.prefixed(some_of(hosts, "hosts")) if is_named else problem for problem in task.problems)


def _report(
    inventory: Inventory,
    switches: Sequence[SwitchResult],
    tasks: Sequence[tuple[str, TaskResult]],
    problems: Sequence[Problem],
    lines: Sequence[str],
) -> Report:
    summary = summarise(switches, problems)
    report = Report(
        lines=(*lines, *summary.lines),
        problems=(*(finding for _, task in tasks for finding in task.findings), *summary.problems),
        failed_hosts=(*summary.failed_hosts, *(host for host, task in tasks if task.has_errors)),
        digests=summary.digests if inventory.is_check and switches else None,
        changes=tuple(json.loads(switch.journal_line) for switch in switches if switch.journal_line),
    )
    # A problem that is no host's must still fail the run.
    return replace(report, failed_hosts=(inventory.hosts[0],)) if report.errors and not report.failed_hosts else report


def _switches_in_run(
    inventory: Inventory, results: Sequence[SwitchResult], failed: set[str], spared: set[str]
) -> list[SwitchResult]:
    """Every switch of the play, as failed if it gave no result. Empty if the run was not about switches."""
    hosts = set(inventory_switches(inventory)).intersection(inventory.hosts_at_start)
    if not (results or hosts & failed):
        return []
    silent = hosts - spared - {result.host for result in results}
    return sorted([*results, *(SwitchResult(host, Outcome.FAILED) for host in silent)], key=lambda each: each.host)


def _with_ironic(
    inventory: Inventory, run: Run, host: str, is_about_nodes: bool
) -> tuple[Run, list[NodeReport], Sequence[Problem]]:
    """Add what the inventory and Ironic know, or say why not: the summary and the files are needed most then."""
    try:
        # This play has the nodes too, which `gather` would take for switches.
        fabric = Fabric(inventory.variables(host), inventory_directory(inventory), [settings_of(inventory, host)])
        scope, directory = fabric.scope, fabric.directory
        is_partial = bool(scope.nodes or scope.shards) or len(run.switches) < len(directory.switches)
        run = replace(run, directory=directory, is_partial=is_partial)
        design = fabric.design.on(directory.switches.values())
        fleet = build_fleet(fabric.read()) if is_about_nodes or design.networks else ()
    except Refusal as refusal:
        return run, [], [refusal.problem()]
    except Invalid as invalid:
        return run, [], invalid.problems
    finder = NicFinder(run.switches, directory, design, fleet)
    nodes = list(examine_nodes(fleet, scope, finder, run.problems)) if is_about_nodes else []
    return replace(run, addresses=addresses_of(fleet, design.networks)), nodes, ()
