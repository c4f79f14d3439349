from typing import Any, ClassVar

from ..plugin_utils.base.codec import encode
from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.packing import pack_rehearsed, unpack_briefing
from ..plugin_utils.controller.switch_action import FROM_IRONIC, SwitchAction
from ..plugin_utils.jobs.surveys import read_other, rehearse


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {**FROM_IRONIC, "switch": {"type": "str"}}

    def act(self, arguments: dict[str, Any]) -> Result:
        briefing = unpack_briefing(arguments["ironic"])
        if other := arguments["switch"]:
            survey = read_other(self.inventory, other, briefing)
            return {"switch": other, "side": encode(survey)} if survey else {}
        shown = self.shown(arguments["pair_info"], briefing) if arguments["pair_info"] else None
        return pack_rehearsed(rehearse(self.inventory, self.host, briefing, shown))
