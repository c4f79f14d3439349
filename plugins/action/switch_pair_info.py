from dataclasses import replace
from typing import Any, ClassVar

from ..plugin_utils.base.codec import encode
from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.fabric import own_settings
from ..plugin_utils.controller.switch_action import FROM_IRONIC, SwitchAction
from ..plugin_utils.switch.rehearsal import Rehearser, read_outside


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {**FROM_IRONIC, "switch": {"type": "str"}}

    def act(self, arguments: dict[str, Any]) -> Result:
        if arguments["switch"]:
            return self._read_outside(arguments["switch"], arguments["ironic"])
        intent, ironic_now = self.intent_from(arguments["ironic"], arguments["pair_info"])
        intent = replace(intent, surveys=intent.surveys.for_rehearsal(is_first=not arguments["pair_info"]))
        rehearser = Rehearser(self.panel_examiner())
        result = self.converge(intent, own_settings(self), ironic_now, rehearse=rehearser)
        answer: Result = {"wants": rehearser.wants}
        if rehearser.survey:
            answer["side"] = encode(rehearser.survey)
        if rehearser.is_final(result):
            answer["final"] = encode(result)
        return answer

    def _read_outside(self, host: str, ironic: dict[str, Any]) -> Result:
        settings = own_settings(self, host)
        with self.driver(settings) as driver:
            survey = read_outside(driver, settings, self.ironic_now(ironic).evidence)
        return {"switch": host, "side": encode(survey)} if survey else {}
