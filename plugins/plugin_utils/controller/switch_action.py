"""The base of the actions that work on a switch."""

from collections.abc import Mapping
from difflib import unified_diff
from typing import Any

from ansible.utils.display import Display

from ..base.codec import decode, from_plain, to_plain
from ..base.values import as_list
from ..base.variables import misspelt
from ..jobs.briefing import Briefing
from ..jobs.surveys import Shown
from ..model.claims import SwitchIntent
from ..model.evidence import NodeEvidence
from ..model.surveys import Survey
from ..switch.result import SwitchResult
from .action import BaseAction, Result, failure_for
from .internals import before_each_fork, without_helper
from .packing import unpack_shown
from .preloading import preload_connection
from .progress import HostCounter

DEFER_FAILURE = {"defer_failure": {"type": "bool", "default": False}}
PAIR_INFO: dict[str, dict[str, Any]] = {"pair_info": {"type": "str"}}
FROM_IRONIC: dict[str, dict[str, Any]] = {"ironic": {"type": "dict", "required": True}, **PAIR_INFO}
ASK_FIRST: dict[str, dict[str, Any]] = {"ask_first": {"type": "bool", "default": False}, **PAIR_INFO}


def _preload(variables: Mapping[str, object]) -> None:
    """Fill the caches that each switch's process would else fill for itself."""
    preload_connection(variables)
    misspelt(variables)
    for kind in (SwitchIntent, SwitchResult, Survey, NodeEvidence):
        from_plain(kind, None)


class SwitchAction(BaseAction):
    _requires_connection = without_helper()
    BYPASS_HOST_LOOP = before_each_fork(_preload, HostCounter("switch"))

    def shown(self, pair_info: str | None, briefing: Briefing | None = None) -> Shown:
        """Merge the results of these names, which have commas between them, the later over the earlier.

        Each is of switch_surveys, or of switch_pair_info: in a loop over other switches, or on each switch.
        """
        shown = Shown()
        for name in map(str, as_list(pair_info)):
            result = self.task_vars.get(name) or {}
            shown |= unpack_shown(result, self.host)
            if "side" in result and not shown.packed:
                # Nothing has gathered them, so this switch learns only of its peers.
                peers = briefing.intent_for(self.host).peer_hosts() if briefing else ()
                found = self.registered_by_host(name, {self.host, *peers}.intersection(self.inventory.hosts_at_start))
                shown |= Shown.of(
                    {host: decode(Survey, each["side"]) for host, each in found.items() if "side" in each}
                )
        return shown

    def answer(self, result: SwitchResult, *, defer_failure: bool) -> Result:
        answer = {**to_plain(result), "changed": result.has_effect, "digest": result.digest}
        if self._task.diff and (result.changed or result.refused_commands or result.held_back):
            going_ahead = [change for change in result.changes if change not in result.held_back]
            answer["diff"] = [
                {
                    "before_header": f"{result.host} {change.subject}",
                    "after_header": f"{result.host} {change.subject} ({change.reason}){note}",
                    "before": change.before,
                    "after": change.after,
                }
                for changes, note in ((going_ahead, ""), (result.held_back, ": held back"))
                for change in changes
            ]
            if not result.has_effect:
                # Ansible prints a diff only for a task that changed something.
                Display().display("".join(map(_as_text, answer["diff"])))
        if not defer_failure and (failure := failure_for(result.problems)):
            answer |= failure
        elif not result.succeeded:
            # A failed task would print the whole result, and so every problem twice.
            Display().warning(f"{result.host}: the outcome is {result.outcome}. The summary says why.")
        return answer


def _as_text(diff: Mapping[str, str]) -> str:
    before, after = (diff[side].splitlines(keepends=True) for side in ("before", "after"))
    return "".join(unified_diff(before, after, f"before: {diff['before_header']}", f"after: {diff['after_header']}"))
