from typing import Any, ClassVar

from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.fabric import own_settings
from ..plugin_utils.controller.switch_action import DEFER_FAILURE, FROM_IRONIC, SwitchAction
from ..plugin_utils.verify.switch import verify_switch


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {**FROM_IRONIC, **DEFER_FAILURE}

    def act(self, arguments: dict[str, Any]) -> Result:
        intent, ironic_now = self.intent_from(arguments["ironic"], arguments["pair_info"])
        result = self.converge(intent, own_settings(self), ironic_now, verify=verify_switch)
        return self.answer(result, defer_failure=arguments["defer_failure"]) | {"changed": False}
