"""How long a switch may take to answer, and what is said when it does not."""

import re
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from ...switch.errors import LoginFailed, SessionLost

_SLOW_FACTOR = 10
_SECONDS_BETWEEN_ALARMS = 0.1
_UNKNOWN_KEY = re.compile("authenticity of host|Unknown host key")


def seconds_to_wait(plugin: Any, *, is_slow: bool) -> int:
    """Only slow commands get longer, so that a switch which has gone silent is still noticed soon."""
    return int(plugin.get_option("persistent_command_timeout")) * (_SLOW_FACTOR if is_slow else 1)


class _TimeIsUp(BaseException):
    """Ansible's plugins would take an ordinary exception for a refused command, and go on to wait for the next."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Interrupt code that has no limit of its own with a TimeoutError. A task's `timeout` shares the one timer."""
    task_seconds, _ = signal.getitimer(signal.ITIMER_REAL)
    if 0 < task_seconds <= seconds:
        yield
        return

    def interrupt(_signal: int, frame: FrameType | None) -> None:
        # libssh logs from C, where an exception would be printed and dropped. The next alarm will do.
        if not frame or frame.f_globals.get("__name__") != "logging":
            raise _TimeIsUp

    task_deadline = time.monotonic() + task_seconds
    task_handler = signal.signal(signal.SIGALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds, _SECONDS_BETWEEN_ALARMS)
        yield
        signal.setitimer(signal.ITIMER_REAL, 0)
    except _TimeIsUp:
        raise TimeoutError(f"it did not answer within {seconds:g} s") from None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, task_handler)
        if task_seconds:
            signal.setitimer(signal.ITIMER_REAL, max(task_deadline - time.monotonic(), 0.001))


def no_answer(failure: Exception, context: Any, *, had_session: bool) -> SessionLost:
    """Restate a connection's failure in one line, without the user's name or passwords."""
    cause = str(failure).strip().partition("\n")[0].rstrip(".?")
    for secret in filter(None, (context.password, context.become_pass, context.remote_user)):
        cause = re.sub(rf"(?<!\w){re.escape(str(secret))}(?!\w)", "***", cause)
    if _UNKNOWN_KEY.search(str(failure)):
        cause += "; check its host key, and add that to known_hosts"
    if "elevate privilege" in cause:
        cause = "it refused enable mode; check ansible_become_password"
    elif context.become and not (had_session or context.become_pass) and isinstance(failure, TimeoutError):
        cause += "; if `enable` asks for a password, set ansible_become_password"
    return SessionLost(f"the session was lost: {cause}") if had_session else LoginFailed(f"cannot log in: {cause}")
