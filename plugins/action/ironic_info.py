from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

from ..plugin_utils.base.codec import encode, to_plain
from ..plugin_utils.base.problems import Invalid, Refusal
from ..plugin_utils.base.variables import Variables
from ..plugin_utils.controller.action import Action, Result, plain
from ..plugin_utils.controller.fabric import Fabric, gather, identity_of, require_nodes_of_this_run, settings_of
from ..plugin_utils.controller.preloading import preload_ironic_client
from ..plugin_utils.intent.from_fleet import FabricIntent, evidence_for_operations
from ..plugin_utils.intent.from_operations import parse_operations
from ..plugin_utils.intent.quarantine import may_reach_others, nodes_to_look_up, quarantines
from ..plugin_utils.intent.shares import share_out
from ..plugin_utils.ironic.cables import ask_for_cables, ask_for_fleet
from ..plugin_utils.ironic.fleet import build_fleet
from ..plugin_utils.ironic.source import read_source
from ..plugin_utils.ironic.view import view_warnings
from ..plugin_utils.journal.files import Journal
from ..plugin_utils.journal.undo import planned_undo
from ..plugin_utils.model.fleet import Records
from ..plugin_utils.search.wanted import search_for

# Ansible imports an action in its main process, before it forks.
preload_ironic_client()


class ActionModule(Action):
    ARGUMENTS: ClassVar = {
        "for_switches": {"type": "bool", "default": False},
        "for_undo": {"type": "bool", "default": False},
        "for_operations": {"type": "raw"},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        if arguments["for_operations"] is not None:
            return self._for_operations(plain(arguments["for_operations"]))
        if not (arguments["for_switches"] or arguments["for_undo"]):
            return self._records()
        fabric = gather(self)
        records = fabric.read()
        intent = fabric.intent(records)
        evidence = replace(intent.evidence, is_export=bool(fabric.source.files), is_stale=fabric.source.is_stale())
        intent = replace(intent, evidence=evidence)
        if arguments["for_undo"]:
            intent = planned_undo(Variables(fabric.variables), fabric.switches[0], intent)
        return {
            "intents": {host: encode(each) for host, each in intent.switches.items()},
            "paired": intent.surveyed(fabric.directory),
            "source": encode(fabric.source),
            "sightings": encode(intent.evidence),
            "problems": to_plain([*self.notices, *view_warnings(fabric.source), *intent.problems]),
        } | ({} if arguments["for_undo"] else self._search(fabric, records, intent))

    def _search(self, fabric: Fabric, records: Records, intent: FabricIntent) -> Result:
        if fabric.scope.nodes is None:
            return {}
        journal = Journal.of(Variables(fabric.variables))
        search = search_for(build_fleet(records), intent, fabric.scope, journal, fabric.switches[0].fabric)
        return {"search": encode(search), "own_switches": list(search.own)} if search else {}

    def _records(self) -> Result:
        source = read_source(self.variables())
        records = source.read()
        # No summary follows this task.
        for problem in view_warnings(source):
            self._display.warning(str(problem))
        return records

    def _for_operations(self, listed: object) -> Result:
        try:
            require_nodes_of_this_run(self, listed)
            parsed = parse_operations(listed, settings_of(self, self.host))
        except (Refusal, Invalid):
            # To fail here would end the playbook for every switch. switch_ports says what is wrong.
            return {"cables": encode({})}
        switches = []
        for host in map(str, self.task_vars["ansible_play_batch"]):
            with suppress(Refusal, Invalid):
                switches.append(identity_of(self, host))
        requests = [each.request for each in parsed]
        cables = ask_for_cables(nodes_to_look_up(requests), self.variables())
        answer = {"cables": encode(cables), "shares": encode(share_out(listed, parsed, switches))}
        changes = {"quarantines": found} if (found := quarantines(requests)) else {}
        return answer | changes | (self._sightings() if any(map(may_reach_others, requests)) else {})

    def _sightings(self) -> Result:
        """The evidence for operations that may give or take a VLAN. Without Ironic, the gate goes by the markers."""
        try:
            fabric = gather(self)
        except (Refusal, Invalid):
            return {}
        fleet, is_stale, failure = ask_for_fleet(fabric.variables)
        evidence = evidence_for_operations(fleet, fabric.directory, fabric.switches[0])
        return {"sightings": encode(replace(evidence, is_stale=is_stale)), "unread": failure}
