from typing import Any, ClassVar

from ..plugin_utils.base.codec import to_plain
from ..plugin_utils.controller.action import NodeAction, Result, failure_for
from ..plugin_utils.controller.values import plain
from ..plugin_utils.jobs.nodes import configure_node


class ActionModule(NodeAction):
    ARGUMENTS: ClassVar = {
        "config": {"type": "dict", "required": True},
        "stopped_by": {"type": "list", "elements": "str", "default": []},
        "defer_failure": {"type": "bool", "default": False},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        configured = configure_node(self.inventory, self.host, plain(arguments["config"]), arguments["stopped_by"])
        answer: Result = {"has_errors": configured.has_errors, "problems": to_plain(configured.problems)}
        if not (node := configured.node):
            return answer | {"phase": "skipped"}
        answer |= {
            "changed": node.changed or (node.phase == "refused" and self.inventory.is_check),
            "phase": node.phase,
            "provider": node.provider,
            "restarts": list(node.restarts),
            "summary": list(configured.summary),
        }
        if self._task.diff and node.before != node.after:
            headers = {"before_header": self.host, "after_header": f"{self.host} ({node.manner})"}
            answer["diff"] = {**headers, "before": node.before, "after": node.after}
        return answer if arguments["defer_failure"] else answer | failure_for(configured.problems)
