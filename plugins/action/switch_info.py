from typing import Any, ClassVar

from ..plugin_utils.base.codec import to_plain
from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.fabric import own_settings
from ..plugin_utils.controller.switch_action import DEFER_FAILURE, FROM_IRONIC, SwitchAction
from ..plugin_utils.switch.driver import Driver
from ..plugin_utils.switch.proposal import Proposal
from ..plugin_utils.switch.result import SwitchResult
from ..plugin_utils.verify.switch import verify_with_far_ends


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {**FROM_IRONIC, **DEFER_FAILURE}

    def act(self, arguments: dict[str, Any]) -> Result:
        intent, ironic_now = self.intent_from(arguments["ironic"], arguments["pair_info"])
        far_ends: dict[str, object] = {}

        def examine(driver: Driver, proposal: Proposal, result: SwitchResult) -> SwitchResult:
            verified, heard = verify_with_far_ends(driver, proposal, result)
            far_ends.update(to_plain(heard))
            return verified

        result = self.converge(intent, own_settings(self), ironic_now, verify=examine)
        return self.answer(result, defer_failure=arguments["defer_failure"]) | {"changed": False, "far_ends": far_ends}
