from typing import Any, ClassVar

from ..plugin_utils.base.codec import encode
from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.packing import unpack_briefing, unpack_search
from ..plugin_utils.controller.switch_action import SwitchAction
from ..plugin_utils.jobs.choosing import look_for_nodes
from ..plugin_utils.report.results import Failed
from ..plugin_utils.search.wanted import Purpose


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {
        "ironic": {"type": "dict", "required": True},
        "purpose": {"type": "str", "required": True, "choices": [str(each) for each in Purpose]},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        briefing, search = unpack_briefing(arguments["ironic"]), unpack_search(arguments["ironic"])
        found = look_for_nodes(self.inventory, self.host, briefing, search, Purpose(arguments["purpose"]))
        return {"msg": found.message} if isinstance(found, Failed) else {"traces": encode(found)}
