"""Asks a switch one thing after another. A failure becomes a problem, and stops the rest only if the switch is gone."""

import re
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ..base.codes import Code
from ..base.problems import Problem, Refusal
from ..switch.checkup import Checkup
from ..switch.errors import Busy, LoginFailed, SessionLost, SwitchError
from .recording import Recording

_T = TypeVar("_T")

_MOST_LOSSES = 3  # each may have cost a timeout
_REPORT = "Please report it, with a capture: see docs/check.md."
_LOGIN = "Check ansible_host, ansible_port and the login."


class Asker:
    def __init__(self, host: str, recording: Recording, checkup: Checkup) -> None:
        self._host = host
        self._recording = recording
        self._checkup = checkup
        self._losses: list[SessionLost] = []
        self._found: dict[str, Problem] = {}
        self.is_gone = False
        # Without its first reading, a driver may fail at the rest in any way, which then says nothing new.
        self.expects_crashes = False

    @property
    def problems(self) -> list[Problem]:
        return list(self._found.values())

    def attempt(self, ask: Callable[[], _T], *, is_needed: bool = True) -> _T | None:
        """The answer, or None. A failure is an error if our playbooks could not work with it."""
        if self.is_gone:
            return None
        try:
            return ask()
        except SessionLost as loss:
            self._lose(loss)
        except (SwitchError, Refusal) as failure:
            # A run waits for a switch that is busy.
            self.note(failure, is_error=is_needed and not isinstance(failure, Busy))
        # A reader that breaks on a real switch's answer is just what we are here to find.
        except Exception as crash:
            if not self.expects_crashes:
                place = traceback.extract_tb(crash.__traceback__)[-1]
                where = f"{'/'.join(Path(place.filename).parts[-2:])}:{place.lineno}"
                message = f"a reader of ours broke on its answers, with {type(crash).__name__} at {where}"
                self.add(Code.UNREADABLE_OUTPUT, message, _REPORT, is_error=is_needed)
        return None

    def note(self, *failures: SwitchError | Refusal, is_error: bool) -> None:
        for failure in failures:
            if isinstance(failure, Refusal):
                self.add(failure.code, failure.message, failure.hint, is_error=is_error, port=failure.port)
            else:
                self.add(failure.code, str(failure), failure.hint, is_error=is_error)

    def add(self, code: Code, message: str, hint: str, *, is_error: bool = False, port: str | None = None) -> None:
        """Several reads may meet the same fault, which is then said once, at its worst."""
        if is_error or message not in self._found:
            self._found[message] = Problem(
                "error" if is_error else "warning", None, message, hint, code, self._host, port
            )

    def gather_denials(self) -> int:
        """Put one problem in the place of all that the login's limits have caused, and count the denied reads."""
        denied = [self._name_of(each.request) for each in self._recording.exchanges.values() if each.is_denied]
        mentions = [words for name in denied for words in (f"`{name}`", f"rejected {name}:", f"to {name} cannot")]
        caused = [self._found.pop(said) for said in list(self._found) if any(words in said for words in mentions)]
        if denied:
            message = f"the login may not run {', '.join(f'`{name}`' for name in dict.fromkeys(denied))}"
            hint = "Allow that in its role or in AAA, or set ansible_become."
            self.add(Code.LOGIN_LIMITED, message, hint, is_error=any(each.is_error for each in caused))
        return len(denied)

    def _name_of(self, request: str) -> str:
        """A command line, an RPC's name, or a program with its plain words, and without its data or script."""
        request = self._checkup.public(request)
        if rpc := re.match(r"<(?:[\w-]+:)?([\w-]+)", request):
            return rpc[1]
        return " ".join(word for word in re.split(r" '[\[\n]", request)[0].split() if not word.startswith("--"))

    def _lose(self, loss: SessionLost) -> None:
        if loss in self._losses:
            return
        self._losses.append(loss)
        if isinstance(loss, LoginFailed) or not self._recording.has_answered:
            self.is_gone = True
            self.add(Code.LOGIN_FAILED, str(loss), _LOGIN, is_error=True)
            return
        self.is_gone = len(self._losses) >= _MOST_LOSSES
        asked = self._name_of(next(reversed(self._recording.exchanges), ""))
        rest = ", so the rest was not asked" if self.is_gone else ""
        hint = "If it is only slow, raise ansible_command_timeout. Otherwise report it, with a capture."
        self.add(loss.code, f"at `{asked}`, {loss}{rest}", hint, is_error=True)
        self._recording.reconnect()
