from typing import Any, ClassVar

from ..plugin_utils.base.codec import decode, encode
from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.fabric import own_settings
from ..plugin_utils.controller.switch_action import SwitchAction
from ..plugin_utils.search.traces import read_traces
from ..plugin_utils.search.wanted import Purpose, Search
from ..plugin_utils.switch.errors import SwitchError
from ..plugin_utils.switch.resolve.facts import SwitchFacts


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {
        "ironic": {"type": "dict", "required": True},
        "purpose": {"type": "str", "required": True, "choices": [str(each) for each in Purpose]},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        intent, ironic_now = self.intent_from(arguments["ironic"])
        search, settings = decode(Search, arguments["ironic"]["search"]), own_settings(self)
        try:
            with self.driver(settings) as driver:
                facts = SwitchFacts.of(settings, driver.family, driver.read(), lambda: ironic_now.evidence)
                return {"traces": encode(read_traces(driver, facts, intent, search, Purpose(arguments["purpose"])))}
        except SwitchError as failure:
            return {"msg": str(failure)}
