from typing import Any, ClassVar

from ..plugin_utils.controller.action import BaseAction, Result
from ..plugin_utils.controller.packing import unpack_preparation
from ..plugin_utils.jobs.operations import record_quarantines
from ..plugin_utils.jobs.steps import switch_results


class ActionModule(BaseAction):
    ARGUMENTS: ClassVar = {
        "ironic": {"type": "dict", "required": True},
        "registered": {"type": "list", "elements": "str", "required": True},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        switches = switch_results(each for _hosts, each in self.registered(arguments["registered"]))
        return self.answer_changes(
            record_quarantines(self.inventory, unpack_preparation(arguments["ironic"]), switches)
        )
