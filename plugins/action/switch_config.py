from typing import Any, ClassVar

from ..plugin_utils.base.codec import decode
from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.fabric import own_settings
from ..plugin_utils.controller.surveys import final_result
from ..plugin_utils.controller.switch_action import DEFER_FAILURE, FROM_IRONIC, SwitchAction
from ..plugin_utils.model.claims import UndoIntent
from ..plugin_utils.switch.rehearsal import is_news
from ..plugin_utils.switch.result import SwitchResult
from ..plugin_utils.switch.transaction import Outcome


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {**FROM_IRONIC, **DEFER_FAILURE}

    def act(self, arguments: dict[str, Any]) -> Result:
        intent, ironic_now = self.intent_from(arguments["ironic"], arguments["pair_info"])
        final = final_result(self, arguments["pair_info"])
        if isinstance(intent, UndoIntent) and not intent.requests:
            result = SwitchResult(self.host, Outcome.UNCHANGED, problems=intent.problems)
        elif final and not is_news(intent, self.host):
            result = decode(SwitchResult, final)
            self.append_interrupted(own_settings(self))
        else:
            result = self.converge(intent, own_settings(self), ironic_now)
        return self.answer(result, defer_failure=arguments["defer_failure"])
