from typing import Any, ClassVar

from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.packing import unpack_briefing
from ..plugin_utils.controller.switch_action import DEFER_FAILURE, FROM_IRONIC, SwitchAction
from ..plugin_utils.jobs.verify import examine_switch


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {**FROM_IRONIC, **DEFER_FAILURE}

    def act(self, arguments: dict[str, Any]) -> Result:
        briefing = unpack_briefing(arguments["ironic"])
        result = examine_switch(self.inventory, self.host, briefing, self.shown(arguments["pair_info"], briefing))
        return self.answer(result, defer_failure=arguments["defer_failure"]) | {"changed": False}
