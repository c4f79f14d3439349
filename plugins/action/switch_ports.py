from dataclasses import replace
from typing import Any, ClassVar

from ..plugin_utils.base.codec import decode
from ..plugin_utils.base.problems import Refusal
from ..plugin_utils.controller.action import Result, plain
from ..plugin_utils.controller.fabric import inventory_directory, own_settings, require_nodes_of_this_run, settings_of
from ..plugin_utils.controller.recording import Recorder
from ..plugin_utils.controller.surveys import read_surveys
from ..plugin_utils.controller.switch_action import ASK_FIRST, DEFER_FAILURE, SwitchAction
from ..plugin_utils.intent.directory import Directory
from ..plugin_utils.intent.evidence import judged_without_ironic
from ..plugin_utils.intent.from_operations import Operation, from_operations, parse_operations, unmatched
from ..plugin_utils.intent.quarantine import NodeCables, nodes_to_look_up
from ..plugin_utils.intent.settings import Settings
from ..plugin_utils.intent.shares import Shares
from ..plugin_utils.ironic.cables import ask_for_cables
from ..plugin_utils.journal.served import last_states
from ..plugin_utils.model.claims import SwitchIntent
from ..plugin_utils.model.marker import read_marker
from ..plugin_utils.search.bystanders import has_marker_of, is_bystander
from ..plugin_utils.search.choice import unsearched
from ..plugin_utils.switch.converge import MustReadOthers
from ..plugin_utils.switch.errors import SwitchError
from ..plugin_utils.switch.result import SwitchResult
from ..plugin_utils.switch.transaction import Outcome


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {
        "operations": {"type": "raw", "required": True},
        "ironic": {"type": "dict", "default": {}},
        **ASK_FIRST,
        **DEFER_FAILURE,
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        listed, shares = plain(arguments["operations"]), decode(Shares, (arguments["ironic"] or {}).get("shares", "{}"))
        require_nodes_of_this_run(self, listed)
        numbers = shares.numbers_for(self.host, listed)
        settings = settings_of(self, self.host) if numbers is None else own_settings(self)
        operations = parse_operations(listed, settings, numbers)
        spans_switches = any(len(operation.switches) > 1 for operation in operations)
        directory = inventory_directory(self) if spans_switches else Directory(())
        cables = self._cables(operations, arguments["ironic"] or {})
        intent = from_operations(operations, settings, directory, cables)
        intent = replace(intent, surveys=read_surveys(self, arguments["pair_info"], ()))
        ironic_now = self.ironic_now(arguments["ironic"]) if "sightings" in (arguments["ironic"] or {}) else None
        result = SwitchResult(self.host, Outcome.UNCHANGED)
        try:
            if intent.requests and (not is_bystander(intent, cables) or self._has_a_former_port(intent, settings)):
                result = self.converge(intent, settings, ironic_now, asks_first=arguments["ask_first"])
        except MustReadOthers as others:
            return {"wants": others.hosts}
        if result.changes and (failure := (arguments["ironic"] or {}).get("unread")):
            self.notices.append(judged_without_ironic(failure))
        result = replace(
            result,
            problems=(*self.notices, *result.problems),
            unmatched=tuple(unmatched(operations, settings, result.handled, cables)),
        )
        return self.answer(result, defer_failure=arguments["defer_failure"])

    def _has_a_former_port(self, intent: SwitchIntent, settings: Settings) -> bool:
        """Only its markers can tell. If they cannot be read, and the journal shows no such port, that is a warning."""
        try:
            with self.driver(settings) as driver:
                interfaces = driver.read().config.interfaces.values()
                is_final = not driver.has_pending_change()
                return has_marker_of(intent, (read_marker(each.description) for each in interfaces)) or not is_final
        except Refusal:
            return True
        except SwitchError as failure:
            journal = Recorder(self, settings.fabric, None, None).journal
            states = last_states(journal, settings.fabric, self.host).values()
            if has_marker_of(intent, (read_marker(state.description) for state in states)):
                return True
            self.notices.append(unsearched(self.host, "a former port", str(failure)))
            return False

    def _cables(self, operations: list[Operation], ironic: dict[str, Any]) -> dict[str, NodeCables]:
        """The cables of the nodes to quarantine: as ironic_info has asked for them, or else by asking now."""
        known = decode(dict[str, NodeCables], ironic.get("cables", "{}"))
        missing = [name for name in nodes_to_look_up(each.request for each in operations) if name not in known]
        return known | ask_for_cables(missing, self.variables()) if missing else known
