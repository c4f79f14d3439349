from typing import Any, ClassVar

from ..plugin_utils.base.codec import decode, to_plain
from ..plugin_utils.controller.action import NodeAction, Result
from ..plugin_utils.jobs.verify import probe_node
from ..plugin_utils.verify.probes import NodeProbes


class ActionModule(NodeAction):
    ARGUMENTS: ClassVar = {"probes": {"type": "str", "required": True}}

    def act(self, arguments: dict[str, Any]) -> Result:
        found = probe_node(self.inventory, self.host, decode(NodeProbes, arguments["probes"]))
        return {"problems": to_plain(found.problems), "has_errors": found.has_errors}
