from typing import Any, ClassVar

from ..plugin_utils.base.codec import decode
from ..plugin_utils.controller.action import BaseAction, Result
from ..plugin_utils.controller.packing import unpack_found
from ..plugin_utils.jobs.update_netbox import Begun, record_ports
from ..plugin_utils.netbox.ports import SwitchPorts


class ActionModule(BaseAction):
    ARGUMENTS: ClassVar = {"begun": {"type": "dict", "required": True}, "registered": {"type": "str", "required": True}}

    def act(self, arguments: dict[str, Any]) -> Result:
        found = unpack_found(SwitchPorts, self.registered_by_host(arguments["registered"]))
        return self.answer_changes(record_ports(self.inventory, decode(Begun, arguments["begun"]["begun"]), found))
