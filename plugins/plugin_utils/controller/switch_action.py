"""The base of the actions that work on a switch."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from difflib import unified_diff
from functools import partial
from pathlib import Path
from typing import Any

from ansible.utils.display import Display

from ..base.codec import decode, to_plain
from ..base.codes import Code
from ..base.paths import lock_folder
from ..base.problems import BadValue, Refusal
from ..base.variables import Variables
from ..drivers.families import FAMILY_VARIABLES, family_for
from ..importing.foresight import import_obstacles
from ..intent.settings import Settings
from ..ironic.recheck import IronicRecheck
from ..ironic.source import Source
from ..journal.served import last_states
from ..model.claims import SwitchIntent, UndoIntent
from ..switch.converge import Examiner, LiveIronic, converge, not_begun
from ..switch.driver import Driver, Family
from ..switch.errors import SwitchError
from ..switch.result import SwitchResult
from ..verify.panel import with_panel
from .action import Action, Result
from .fabric import inventory_directory
from .internals import before_each_fork, without_helper
from .preloading import preload_connection
from .recording import Recorder
from .surveys import read_surveys
from .transports import TRANSPORTS
from .turns import turn

DEFER_FAILURE = {"defer_failure": {"type": "bool", "default": False}}
PAIR_INFO: dict[str, dict[str, Any]] = {"pair_info": {"type": "str"}}
FROM_IRONIC: dict[str, dict[str, Any]] = {"ironic": {"type": "dict", "required": True}, **PAIR_INFO}
ASK_FIRST: dict[str, dict[str, Any]] = {"ask_first": {"type": "bool", "default": False}, **PAIR_INFO}


class SwitchAction(Action):
    _requires_connection = without_helper()
    BYPASS_HOST_LOOP = before_each_fork(preload_connection)

    @contextmanager
    def driver(self, settings: Settings) -> Iterator[Driver]:
        with self.connection(settings.host) as (family, transport):
            yield family.connect(transport, settings.safety)

    @contextmanager
    def connection(self, host: str) -> Iterator[tuple[Family, object]]:
        """The switch's family, and a transport of its kind that has not logged in yet."""
        values = self.variables(host, FAMILY_VARIABLES)
        family = family_for({**values, "ansible_network_os": self._play_context.network_os})
        connections = family.transport.value
        if self._connection.transport not in connections:
            raise Refusal(
                Code.INVALID_INVENTORY,
                f"the connection {self._connection.transport} does not suit its {' '.join(family.selection)}",
                f"Set ansible_connection to {' or '.join(connections)}.",
            )
        transport = TRANSPORTS[family.transport](self)
        try:
            yield family, transport
        finally:
            transport.release()

    def converge(
        self,
        intent: SwitchIntent,
        settings: Settings,
        ironic_now: LiveIronic | None = None,
        verify: Examiner | None = None,
        ironic_call: str | None = None,
        *,
        rehearse: Examiner | None = None,
        asks_first: bool = False,
    ) -> SwitchResult:
        """To `verify` or `rehearse` changes nothing. A run that `asks_first` may raise MustReadOthers."""
        recorder = Recorder(
            self, settings.fabric, intent.undoes if isinstance(intent, UndoIntent) else None, ironic_call
        )
        settings = replace(settings, safety=replace(settings.safety, change_id=recorder.change_id))
        check = bool(self._task.check_mode or verify or rehearse)
        examine = verify or rehearse or self.panel_examiner()
        inventory = partial(inventory_directory, self)
        try:
            with ExitStack() as stack:
                driver = stack.enter_context(self.driver(settings))
                if not check:
                    address = f"{self._play_context.remote_addr}:{self._play_context.port or ''}"
                    stack.enter_context(turn(self._lock_directory(), address, settings.safety.lock_seconds))
                    stack.enter_context(recorder).append_interrupted()
                result = converge(
                    driver,
                    intent,
                    settings,
                    ironic_now,
                    inventory=inventory,
                    check=check,
                    is_patient=bool(rehearse and not self._task.check_mode),
                    asks_first=asks_first,
                    examine=examine,
                    last_states=partial(last_states, recorder.journal, settings.fabric, self.host),
                    import_obstacles=import_obstacles,
                    before_write=recorder.begin,
                )
                # Within our turn, so that one switch's entries are in the order of its changes.
                return recorder.recorded(result)
        except (SwitchError, Refusal) as failure:
            return not_begun(self.host, intent, failure)

    def append_interrupted(self, settings: Settings) -> None:
        if not self._task.check_mode:
            Recorder(self, settings.fabric, None, None).append_interrupted()

    def panel_examiner(self) -> Examiner | None:
        return with_panel if Variables(self.variables(names=["rackwire_report_file"])).is_set("report_file") else None

    def intent_from(self, ironic: Mapping[str, Any], pair_info: str | None = None) -> tuple[SwitchIntent, LiveIronic]:
        """Unpack this switch's intent from the result of ironic_info, with the means to ask Ironic again."""
        if self.host not in ironic.get("intents", {}):
            raise BadValue(
                f"the option ironic holds no intent for {self.host}",
                "Pass the result of ironic_info with for_switches, from the same play.",
            )
        intent = decode(SwitchIntent, ironic["intents"][self.host])
        return replace(intent, surveys=read_surveys(self, pair_info, intent.peer_hosts())), self.ironic_now(ironic)

    def ironic_now(self, ironic: Mapping[str, Any]) -> LiveIronic:
        return IronicRecheck(decode(Source, ironic.get("source", "{}")), ironic["sightings"])

    def answer(self, result: SwitchResult, *, defer_failure: bool) -> Result:
        answer = {**to_plain(result), "changed": result.changed, "digest": result.digest}
        if self._task.diff and (result.changed or result.refused_commands or result.held_back):
            going_ahead = [change for change in result.changes if change not in result.held_back]
            answer["diff"] = [
                {
                    "before_header": f"{result.host} {change.subject}",
                    "after_header": f"{result.host} {change.subject} ({change.reason}){note}",
                    "before": change.before,
                    "after": change.after,
                }
                for changes, note in ((going_ahead, ""), (result.held_back, ": held back"))
                for change in changes
            ]
            if not result.changed:
                # Ansible prints a diff only for a task that changed something.
                Display().display("".join(map(_as_text, answer["diff"])))
        errors = [str(problem) for problem in result.problems if problem.is_error]
        if errors and not defer_failure:
            answer.update(failed=True, msg="\n".join(errors))
        elif not result.succeeded:
            # A failed task would print the whole result, and so every problem twice.
            Display().warning(f"{result.host}: the outcome is {result.outcome}. The summary says why.")
        return answer

    def _lock_directory(self) -> Path:
        variables = Variables(self.variables(names=["rackwire_lock_dir"]))
        folder = lock_folder(variables)
        variables.check()
        return folder


def _as_text(diff: Mapping[str, str]) -> str:
    before, after = (diff[side].splitlines(keepends=True) for side in ("before", "after"))
    return "".join(unified_diff(before, after, f"before: {diff['before_header']}", f"after: {diff['after_header']}"))
