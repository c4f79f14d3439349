from typing import Any, ClassVar

from ..plugin_utils.base.codec import to_plain
from ..plugin_utils.controller.action import Result, failure_for
from ..plugin_utils.controller.packing import pack_evidence
from ..plugin_utils.controller.preloading import preload_ironic_client
from ..plugin_utils.controller.switch_action import ASK_FIRST, SwitchAction
from ..plugin_utils.controller.values import plain
from ..plugin_utils.jobs.calls import CallsWaiting, answer_on_switch

# Ansible imports an action in its main process, before it forks.
preload_ironic_client()


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {"calls": {"type": "raw", "required": True}, **ASK_FIRST}

    def act(self, arguments: dict[str, Any]) -> Result:
        calls, shown = plain(arguments["calls"]), self.shown(arguments["pair_info"])
        done = answer_on_switch(self.inventory, self.host, calls, shown, asks_first=arguments["ask_first"])
        if isinstance(done, CallsWaiting):
            return {"changed": done.changed, "wants": list(done.wants), **pack_evidence(done.briefing)}
        answer = {"changed": done.changed, "answers": to_plain(done.answers), "silent": done.is_silent}
        if done.unread:
            answer["unread"] = list(done.unread)
        if done.briefing:
            answer |= {"for_peer": to_plain(done.for_peer), **pack_evidence(done.briefing)}
        return answer | failure_for(problem for each in done.answers for problem in each.problems)
