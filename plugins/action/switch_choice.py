from typing import Any, ClassVar

from ..plugin_utils.base.codec import decode, to_plain
from ..plugin_utils.controller.action import Action, Result
from ..plugin_utils.search.choice import Choice
from ..plugin_utils.search.traces import Traces
from ..plugin_utils.search.wanted import Purpose, Search


class ActionModule(Action):
    ARGUMENTS: ClassVar = {
        "ironic": {"type": "dict", "required": True},
        "purpose": {"type": "str", "required": True, "choices": [str(each) for each in Purpose]},
        "own": {"type": "str", "required": True},
        "others": {"type": "str"},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        search = decode(Search, arguments["ironic"]["search"])
        names = dict.fromkeys(search.own, arguments["own"])
        names |= dict.fromkeys(search.others if arguments["others"] else (), arguments["others"])
        results = {host: self.stored_variable(host, name) or {} for host, name in names.items()}
        traces = {host: decode(Traces, each["traces"]) for host, each in results.items() if "traces" in each}
        failures = {host: str(each["msg"]) for host, each in results.items() if host not in traces and "msg" in each}
        choice = Choice(search, Purpose(arguments["purpose"]), traces, failures)
        return {
            "to_search": list(search.others) if choice.must_search else [],
            "spared": choice.spared,
            "searched": choice.searched,
            "problems": to_plain(list(choice.warnings())),
        }
