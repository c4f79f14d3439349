import time
from dataclasses import replace
from typing import Any, ClassVar

from ..plugin_utils.base.codec import encode, to_plain
from ..plugin_utils.base.codes import Code
from ..plugin_utils.base.values import as_list
from ..plugin_utils.calls.batch import Batch
from ..plugin_utils.calls.lookup import impatient
from ..plugin_utils.controller.action import Result, plain
from ..plugin_utils.controller.fabric import gather
from ..plugin_utils.controller.preloading import preload_ironic_client
from ..plugin_utils.controller.surveys import read_surveys
from ..plugin_utils.controller.switch_action import ASK_FIRST, SwitchAction
from ..plugin_utils.intent.settings import Settings
from ..plugin_utils.model.claims import SwitchIntent
from ..plugin_utils.switch.converge import LiveIronic, MustReadOthers
from ..plugin_utils.switch.result import SwitchResult

# A refused login is quick to try again. One that took this long had no answer at all.
_SILENT_SECONDS = 9
# The conductor waits 120 s. For the switches that are not read, the gate goes by what Ironic asks of them.
_MOST_OTHERS = 4

preload_ironic_client()


class ActionModule(SwitchAction):
    ARGUMENTS: ClassVar = {"calls": {"type": "raw", "required": True}, **ASK_FIRST}

    def act(self, arguments: dict[str, Any]) -> Result:
        self._changed = self._silent = False
        self._asks_first, self._surveys = arguments["ask_first"], read_surveys(self, arguments["pair_info"], ())
        fabric = gather(self)
        settings = next(each for each in fabric.switches if each.host == self.host)
        batch = Batch(settings, fabric.directory, impatient(fabric.source, fabric.variables), self._converge)
        calls = as_list(plain(arguments["calls"]))
        self._methods = ", ".join(sorted({str(call.get("method")) for call in calls if isinstance(call, dict)}))
        try:
            answers = batch.answer(calls)
        except MustReadOthers as others:
            return {"changed": self._changed, "wants": others.hosts[:_MOST_OTHERS], "sightings": self._sightings}
        if self._task.check_mode:
            answers = [replace(answer, receipt=None) for answer in answers]
        result = {"changed": self._changed, "answers": to_plain(answers), "silent": self._silent}
        errors = dict.fromkeys(error for answer in answers for error in answer.errors)
        return {**result, "failed": True, "msg": "\n".join(errors)} if errors else result

    def _converge(self, intent: SwitchIntent, settings: Settings, ironic_now: LiveIronic | None) -> SwitchResult:
        started = time.monotonic()
        intent = replace(intent, surveys=self._surveys)
        try:
            result = self.converge(intent, settings, ironic_now, ironic_call=self._methods, asks_first=self._asks_first)
        except MustReadOthers:
            self._sightings = encode(ironic_now.evidence) if ironic_now else ""
            raise
        self._changed |= result.changed
        no_session = any(problem.code is Code.LOGIN_FAILED for problem in result.problems)
        self._silent |= no_session and time.monotonic() - started > _SILENT_SECONDS
        return result
