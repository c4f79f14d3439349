from typing import Any, ClassVar

from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.packing import unpack_preparation
from ..plugin_utils.controller.switch_action import ASK_FIRST, DEFER_FAILURE, SwitchAction
from ..plugin_utils.controller.values import plain
from ..plugin_utils.jobs.operations import operate_switch
from ..plugin_utils.jobs.steps import Waiting


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {
        "operations": {"type": "raw", "required": True},
        "ironic": {"type": "dict", "default": {}},
        **ASK_FIRST,
        **DEFER_FAILURE,
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        listed, prepared = plain(arguments["operations"]), unpack_preparation(arguments["ironic"] or {})
        shown = self.shown(arguments["pair_info"])
        result = operate_switch(self.inventory, self.host, listed, prepared, shown, asks_first=arguments["ask_first"])
        if isinstance(result, Waiting):
            return {"wants": list(result.wants)}
        return self.answer(result, defer_failure=arguments["defer_failure"])
