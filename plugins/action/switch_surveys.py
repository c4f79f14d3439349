from typing import Any, ClassVar

from ..plugin_utils.controller.action import Action, Result
from ..plugin_utils.controller.surveys import gathered


class ActionModule(Action):
    ARGUMENTS: ClassVar = {"registered": {"type": "str", "required": True}}

    def act(self, arguments: dict[str, Any]) -> Result:
        return gathered(self, arguments["registered"])
