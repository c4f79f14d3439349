from typing import Any, ClassVar

from ..plugin_utils.base.codec import to_plain
from ..plugin_utils.controller.action import BaseAction, Result
from ..plugin_utils.jobs.steps import switch_results
from ..plugin_utils.jobs.update_ironic import store_links
from ..plugin_utils.jobs.verify import compare_cabling


class ActionModule(BaseAction):
    ARGUMENTS: ClassVar = {
        "registered": {"type": "str", "required": True},
        "fill_missing": {"type": "bool", "default": False},
        "searched": {"type": "list", "elements": "str", "default": []},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        switches = switch_results(each for _hosts, each in self.registered([arguments["registered"]]))
        if arguments["fill_missing"]:
            return self.answer_changes(store_links(self.inventory, switches, arguments["searched"]))
        return {"problems": to_plain(compare_cabling(self.inventory, switches).problems)}
