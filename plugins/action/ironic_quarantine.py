from typing import Any, ClassVar

from ..plugin_utils.base.codec import decode, to_plain
from ..plugin_utils.base.codes import Code
from ..plugin_utils.base.values import as_text
from ..plugin_utils.base.variables import Variables
from ..plugin_utils.controller.action import Action, Result
from ..plugin_utils.controller.fabric import inventory_directory
from ..plugin_utils.intent.quarantine import NodeCables
from ..plugin_utils.ironic.quarantine import QuarantineRecorder
from ..plugin_utils.switch.result import SwitchResult


class ActionModule(Action):
    ARGUMENTS: ClassVar = {
        "ironic": {"type": "dict", "required": True},
        "registered": {"type": "list", "elements": "str", "required": True},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        switches = [each for _, each in self.registered(arguments["registered"]) if isinstance(each, SwitchResult)]
        if any(problem.code is Code.PLAN_NOT_APPROVED for switch in switches for problem in switch.problems):
            return {}
        variables, check = self.variables(), bool(self._task.check_mode)
        recorder = QuarantineRecorder(variables, Variables(variables).get("fabric", as_text, ""), check)
        known = decode(dict[str, NodeCables], arguments["ironic"]["cables"])
        directory = inventory_directory(self)
        for name, is_held in arguments["ironic"]["quarantines"].items():
            node = known[name]
            if not node.uuid and all(each.has_no_port_of(name) for each in switches):
                continue
            if is_held:
                recorder.record(node, directory, [each.host for each in switches if not each.succeeded])
            else:
                recorder.remove(node, directory, [each.host for each in switches if each.has_served(node.name)])
        diff = [write.diff for write in recorder.writes]
        return {
            "changed": bool(diff),
            "diff": diff if self._task.diff else [],
            "summary": recorder.summary,
            "problems": to_plain(recorder.problems),
        }
