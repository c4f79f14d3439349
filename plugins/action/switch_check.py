from dataclasses import replace
from typing import Any, ClassVar

from ..plugin_utils.base.codec import to_plain
from ..plugin_utils.base.problems import Invalid, Refusal
from ..plugin_utils.check.examine import Examination
from ..plugin_utils.check.job import CHECK_VARIABLES, check_switch
from ..plugin_utils.check.lines import lines_of
from ..plugin_utils.controller.action import Result
from ..plugin_utils.controller.fabric import require_switches
from ..plugin_utils.controller.switch_action import DEFER_FAILURE, SwitchAction


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = DEFER_FAILURE

    def act(self, arguments: dict[str, Any]) -> Result:
        require_switches(self)
        examination = self._examine()
        problems = [replace(each.prefixed(self.host), switch=self.host) for each in examination.problems]
        errors = [str(problem) for problem in problems if problem.is_error]
        answer = {
            "facts": dict(examination.facts),
            "findings": to_plain(problems),
            "has_errors": bool(errors),
            "summary": lines_of(examination),
            "problems": to_plain(self.notices),
        }
        return (
            answer | {"failed": True, "msg": "\n".join(errors)} if errors and not arguments["defer_failure"] else answer
        )

    def _examine(self) -> Examination:
        try:
            with self.connection(self.host) as (family, transport):
                return check_switch(self.host, family, transport, self.variables(names=CHECK_VARIABLES))
        except Refusal as refusal:
            return Examination(self.host, {}, (refusal.problem(),))
        except Invalid as invalid:
            return Examination(self.host, {}, invalid.problems)
