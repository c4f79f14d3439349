from typing import Any, ClassVar

from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.switch_action import DEFER_FAILURE, SwitchAction
from ..plugin_utils.ironic.source import Source
from ..plugin_utils.ironic.witness import IronicWitness
from ..plugin_utils.model.claims import SwitchIntent
from ..plugin_utils.model.codec import decode
from ..plugin_utils.model.problems import Refusal
from ..plugin_utils.model.settings import read_settings


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {"ironic": {"type": "dict", "required": True}, **DEFER_FAILURE}

    def act(self, arguments: dict[str, Any]) -> Result:
        ironic = arguments["ironic"]
        if self.host not in ironic.get("intents", {}):
            raise Refusal(
                f"the option ironic holds no intent for {self.host}",
                "Pass the result of ironic_info with for_switches, from the same play.",
            )
        intent = decode(SwitchIntent, ironic["intents"][self.host])
        witness = IronicWitness(decode(Source, ironic["source"]), ironic["sightings"])
        result = self.converge(intent, read_settings(self.host, self.variables()), witness)
        return self.answer(result, defer_failure=arguments["defer_failure"])
