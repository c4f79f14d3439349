from typing import Any, ClassVar

from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.packing import pack_found, unpack_briefing
from ..plugin_utils.controller.switch_action import FROM_IRONIC, SwitchAction
from ..plugin_utils.jobs.importing import read_interfaces, try_draft


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {**FROM_IRONIC, "trial": {"type": "bool", "default": False}}

    def act(self, arguments: dict[str, Any]) -> Result:
        briefing = unpack_briefing(arguments["ironic"])
        if not arguments["trial"]:
            return pack_found(read_interfaces(self.inventory, self.host, briefing))
        return pack_found(try_draft(self.inventory, self.host, briefing, self.shown(arguments["pair_info"], briefing)))
