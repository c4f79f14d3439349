from typing import Any, ClassVar

from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.packing import pack_found, unpack_briefing
from ..plugin_utils.controller.switch_action import SwitchAction
from ..plugin_utils.jobs.update_netbox import read_our_ports


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {"ironic": {"type": "dict", "required": True}}

    def act(self, arguments: dict[str, Any]) -> Result:
        return pack_found(read_our_ports(self.inventory, self.host, unpack_briefing(arguments["ironic"])))
