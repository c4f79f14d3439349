import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.base.codec import to_plain
from ..plugin_utils.base.codes import Code
from ..plugin_utils.base.problems import Invalid, Problem, Refusal, about, collecting
from ..plugin_utils.base.values import as_text
from ..plugin_utils.base.variables import Variables
from ..plugin_utils.controller.action import Action, Result
from ..plugin_utils.controller.fabric import Fabric, inventory_directory, inventory_switches, settings_of
from ..plugin_utils.ironic.fleet import build_fleet
from ..plugin_utils.report.addresses import addresses_of
from ..plugin_utils.report.destinations import parse_destinations, write_reports
from ..plugin_utils.report.results import TaskResult
from ..plugin_utils.report.run import Mode, Run
from ..plugin_utils.report.summary import summarise
from ..plugin_utils.switch.result import SwitchResult
from ..plugin_utils.switch.transaction import Outcome
from ..plugin_utils.verify.nics import NicFinder
from ..plugin_utils.verify.node_lines import node_lines
from ..plugin_utils.verify.nodes import NodeReport, examine_nodes, without_superseded


class ActionModule(Action):
    ARGUMENTS: ClassVar = {
        "registered": {"type": "list", "elements": "str", "required": True},
        "dest": {"type": "path"},
        "verify": {"type": "bool", "default": False},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        results = list(self.registered(arguments["registered"]))
        switches = [result for _, result in results if isinstance(result, SwitchResult)]
        tasks = [(host, result) for host, result in results if isinstance(result, TaskResult)]
        problems = [problem for _, task in tasks for problem in task.problems]
        lines = [line for summary in dict.fromkeys(task.summary for _, task in tasks) for line in summary]
        paths: list[Path] = []
        with collecting(problems), about("rackwire_report_file", Code.INVALID_VARIABLE):
            paths = parse_destinations(arguments["dest"])
        is_about_nodes = arguments["verify"] and self._variables("nodes").is_set("nodes")
        failed = {host for host, task in tasks if task.task_failed}
        spared = {host for _, task in tasks for host in task.spared} - {each.host for each in switches}
        if (paths or is_about_nodes) and ((in_run := self._switches_in_run(switches, failed, spared)) or spared):
            mode: Mode = "verify" if arguments["verify"] else "check" if self._task.check_mode else "apply"
            name = self._variables("fabric").get("fabric", as_text, "")
            run = Run(name, datetime.now(UTC), mode, in_run, summarise(switches, problems).problems)
            run, nodes, unread = self._with_ironic(run, in_run[0].host if in_run else min(spared), is_about_nodes)
            lines += [line for node in nodes for line in node_lines(node)]
            findings = [finding for node in nodes for finding in node.findings]
            switches = [replace(each, problems=without_superseded(each.problems, findings)) for each in switches]
            problems = [*without_superseded(problems, findings), *findings, *unread]
            # Also in check mode, when they are wanted most. They change no host, so they are no `changed`.
            written, failures = write_reports(paths, replace(run, problems=summarise(switches, problems).problems))
            lines += [f"report: {path}" for path in written]
            problems += failures
        shown = [finding for _, task in tasks for finding in task.findings]
        return self._answer(switches, problems, lines, [host for host, task in tasks if task.has_errors], shown)

    def _answer(
        self,
        switches: Sequence[SwitchResult],
        problems: Sequence[Problem],
        lines: list[str],
        at_fault: list[str],
        shown: Sequence[Problem],
    ) -> Result:
        summary = summarise(switches, problems)
        errors = sum(problem.is_error for problem in (*shown, *summary.problems))
        failed_hosts = [*summary.failed_hosts, *at_fault]
        if errors and not failed_hosts:
            # A problem that is no host's must still fail the run.
            failed_hosts = [self.host]
        answer = {
            "summary": [*lines, *summary.lines],
            "problems": to_plain([*shown, *summary.problems]),
            "errors": errors,
            "failed_hosts": failed_hosts,
        }
        published: dict[str, object] = {"rackwire_problems": answer["problems"]}
        if self._task.check_mode and switches:
            published["rackwire_approved_plan"] = summary.digests
        if changes := [json.loads(switch.journal_line) for switch in switches if switch.journal_line]:
            published["rackwire_changes"] = changes
        return {**answer, "stats": published}

    def _switches_in_run(
        self, results: Sequence[SwitchResult], failed: set[str], spared: set[str]
    ) -> list[SwitchResult]:
        """Every switch of the play, as failed if it gave no result. Empty if the run was not about switches."""
        hosts = set(inventory_switches(self)).intersection(map(str, self.task_vars["ansible_play_hosts_all"]))
        if not (results or hosts & failed):
            return []
        silent = hosts - spared - {result.host for result in results}
        return sorted([*results, *(SwitchResult(host, Outcome.FAILED) for host in silent)], key=lambda each: each.host)

    def _with_ironic(
        self, run: Run, host: str, is_about_nodes: bool
    ) -> tuple[Run, list[NodeReport], Sequence[Problem]]:
        """Add what the inventory and Ironic know, or say why not: the summary and the files are needed most then."""
        try:
            # This play has the nodes too, which `gather` would take for switches.
            fabric = Fabric(self.variables(host), inventory_directory(self), [settings_of(self, host)])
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

    def _variables(self, name: str) -> Variables:
        """One variable. If it cannot be read, the tasks before this one have said so."""
        with suppress(Invalid):
            return Variables(self.variables(names=[f"rackwire_{name}"]))
        return Variables({})
