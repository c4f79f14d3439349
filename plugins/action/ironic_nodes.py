from typing import Any

from ..plugin_utils.base.codec import to_plain
from ..plugin_utils.base.values import as_bool
from ..plugin_utils.base.variables import Variables
from ..plugin_utils.controller.action import Action, Result
from ..plugin_utils.controller.fabric import gather
from ..plugin_utils.ironic.update import update
from ..plugin_utils.ironic.view import view_warnings


class ActionModule(Action):
    def act(self, arguments: dict[str, Any]) -> Result:
        fabric = gather(self)
        variables = Variables(fabric.variables)
        placeholders = variables.get("placeholders", as_bool, False)
        variables.check()
        check = bool(self._task.check_mode)
        done = update(
            fabric.source, fabric.proposed_nodes, fabric.allocating_scope, placeholders=placeholders, check=check
        )
        diff = [write.diff for write in done.writes if self._task.diff]
        return {
            "changed": bool(done.writes),
            "diff": diff,
            "updated": sorted({write.node for write in done.writes}),
            "summary": [done.summary(check=check)],
            "problems": to_plain([*self.notices, *view_warnings(fabric.source), *done.problems]),
        }
