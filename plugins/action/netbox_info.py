from typing import Any

from ..plugin_utils.base.codec import encode
from ..plugin_utils.controller.action import BaseAction, Result
from ..plugin_utils.controller.packing import pack_evidence
from ..plugin_utils.jobs.update_netbox import begin_update


class ActionModule(BaseAction):
    def act(self, arguments: dict[str, Any]) -> Result:
        begun, briefing = begin_update(self.inventory)
        return {"begun": encode(begun), "briefing": pack_evidence(briefing)}
