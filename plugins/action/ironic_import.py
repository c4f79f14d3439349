from typing import Any, ClassVar

from ..plugin_utils.base.codec import decode, to_plain
from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.import_action import ImportAction
from ..plugin_utils.importing.draft import Draft
from ..plugin_utils.importing.finish import finish_import
from ..plugin_utils.importing.trial import Trial
from ..plugin_utils.ironic.source import Source


class ActionModule(ImportAction):
    ARGUMENTS: ClassVar = {"draft": {"type": "dict", "required": True}, "trials": {"type": "str", "required": True}}

    def act(self, arguments: dict[str, Any]) -> Result:
        check = bool(self._task.check_mode)
        draft, source = decode(Draft, arguments["draft"]["draft"]), decode(Source, arguments["draft"]["source"])
        self.require_writable(source)
        trials, untried = self.found_by_switches(Trial, arguments["trials"])
        imported = finish_import(draft, trials, None if check else source.api)
        diff = [write.diff for write in imported.writes]
        return {
            "changed": bool(diff),
            "diff": diff if self._task.diff else [],
            "summary": [imported.summary(check=check), *imported.baseline],
            "problems": to_plain([*untried, *imported.problems]),
        }
