"""The ways in which talking to a switch can fail, and waiting for one that is busy."""

import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import TypeVar

from ..base.codes import Code
from ..base.problems import quoted
from ..base.progress import doing

_T = TypeVar("_T")


class SwitchError(Exception):
    """The switch refused, or answered in a way that we cannot use."""

    code = Code.SWITCH_FAILED
    hint = "Mend the cause, and run again."


class Rejected(SwitchError):
    """The switch refused a command. `reason` is in its own words, for its driver to tell the kinds apart."""

    def __init__(self, command: str, reason: str) -> None:
        super().__init__(f"it rejected {command}: {reason}")
        self.reason = reason


class Unreadable(SwitchError):
    """The switch refused a question, or answered it in a form that we do not know. That never means "nothing"."""

    code = Code.UNREADABLE_OUTPUT
    hint = (
        "Check ansible_network_os, and that the login may run that, or set ansible_become. "
        "If both are right, report the model and release."
    )

    def __init__(self, question: str, answer: str) -> None:
        super().__init__(f"its answer to {question} cannot be read ({quoted(answer.strip())})")


class SessionLost(SwitchError):
    """No answer came, so the last command may or may not have taken effect."""


class LoginFailed(SessionLost):
    """There never was a session."""

    code = Code.LOGIN_FAILED


class Busy(SwitchError):
    """Someone else is changing the switch."""

    code = Code.SWITCH_BUSY


class Overtaken(Busy):
    """Someone has changed what a plan touches, since it was made."""

    def __init__(self, subjects: Iterable[str]) -> None:
        super().__init__(f"someone changed {', '.join(subjects)} while this run was about to")


class Interrupted(SwitchError):
    """Someone's change stopped a push of several parts. The interfaces that it never reached are not ours to undo."""

    def __init__(self, cause: Busy, unsent: Iterable[str]) -> None:
        super().__init__(str(cause))
        self.unsent = frozenset(unsent)


class ChangePending(Busy):
    """A timer may undo what the switch shows: someone is changing it, or a run was killed before it could confirm."""

    code = Code.CHANGE_PENDING
    hint = "Run again once it has been confirmed, or the timer has run out."


# Of two runs that ask for their turn at the same moment, one stands back. The other waits at least this long for that.
TIE_SECONDS = 5


def patiently(attempt: Callable[[], _T], seconds: float) -> _T:
    """Try again while the switch is busy, for a bounded time."""
    deadline = time.monotonic() + seconds
    with ExitStack() as waiting:
        while True:
            try:
                return attempt()
            except Busy as busy:
                if time.monotonic() >= deadline:
                    busy.args = (f"{busy}, still after {seconds} seconds (rackwire_lock_timeout)",)
                    raise
                # These words last through the next try, which on a slow switch takes longer than the pause.
                waiting.close()
                waiting.enter_context(doing(f"waiting, for up to {seconds} s, because {busy}"))
                time.sleep(0.25)
