from typing import Any, ClassVar

from ..plugin_utils.base.codec import decode, to_plain
from ..plugin_utils.controller.action import BaseAction, Result
from ..plugin_utils.controller.packing import unpack_search
from ..plugin_utils.jobs.choosing import weigh_traces
from ..plugin_utils.report.missing import explained
from ..plugin_utils.report.results import Failed
from ..plugin_utils.search.traces import Traces
from ..plugin_utils.search.wanted import Purpose


class ActionModule(BaseAction):
    ARGUMENTS: ClassVar = {
        "ironic": {"type": "dict", "required": True},
        "purpose": {"type": "str", "required": True, "choices": [str(each) for each in Purpose]},
        "own": {"type": "str", "required": True},
        "others": {"type": "str"},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        search = unpack_search(arguments["ironic"])
        results = self.registered_by_host(arguments["own"], search.own)
        if arguments["others"]:
            results |= self.registered_by_host(arguments["others"], search.others)
        found = {
            host: decode(Traces, each["traces"]) if "traces" in each else Failed.because(explained(each.get("msg")))
            for host, each in results.items()
        }
        chosen = weigh_traces(search, Purpose(arguments["purpose"]), found)
        return {
            "to_search": list(chosen.to_search),
            "spared": list(chosen.spared),
            "searched": list(chosen.searched),
            "leaves": list(chosen.leaves),
            "problems": to_plain(chosen.problems),
        }
