from typing import Any, ClassVar

from ..plugin_utils.base.codec import to_plain
from ..plugin_utils.controller.action import Result, failure_for
from ..plugin_utils.controller.switch_action import DEFER_FAILURE, SwitchAction
from ..plugin_utils.jobs.check import try_every_read


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = DEFER_FAILURE

    def act(self, arguments: dict[str, Any]) -> Result:
        checked = try_every_read(self.inventory, self.host)
        answer = {
            "facts": dict(checked.facts),
            "findings": to_plain(checked.findings),
            "has_errors": checked.has_errors,
            "summary": list(checked.summary),
            "problems": to_plain(checked.problems),
        }
        return answer if arguments["defer_failure"] else answer | failure_for(checked.findings)
