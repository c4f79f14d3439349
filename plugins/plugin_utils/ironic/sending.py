"""One request of the writer's, and what Ironic's refusals of it mean."""

import time
from collections.abc import Callable

from ..base.codes import Code
from ..base.problems import Refusal
from .api import Api
from .reasons import reason_in
from .transitions import must_wait

AGAIN = "Run again."
# Seconds between tries: a conductor holds a node for a moment at every power check.
_PATIENCE = (0.2, 0.5, 1.0, 2.0)
# Only its words tell a passing lock from a transition, or from a change that is never allowed: all are a 409.
_LOCKED = "is locked by host"
_IN_TRANSITION = ("while a state transition is in progress", "while it is in state")


def send(
    api: Api, method: str, path: str, body: object, *, subject: str, is_as_read: Callable[[], bool] = lambda: True
) -> None:
    """Send one write. Ironic has no compare-and-swap, so the nearest thing is to look again just before each try."""
    for pause in (0, *_PATIENCE):
        time.sleep(pause)
        if not is_as_read():
            raise Refusal(Code.IRONIC_CHANGED, f"{subject} was changed by someone else during this run", AGAIN)
        response = api.session.request(method, path, json=body, headers=api.headers, tolerate=(400, 401, 403, 409))
        if response.ok:
            return
        reason = reason_in(response.content) or "it gave no reason"
        if not (response.status_code == 409 and _LOCKED in reason):
            raise _refusal(response.status_code, reason, path.partition("/")[0], subject)
    raise Refusal(Code.NODE_LOCKED, f"{subject} was not written, because a conductor holds the node: {reason}", AGAIN)


def _refusal(status: int, reason: str, kind: str, subject: str) -> Refusal:
    if status == 409 and any(words in reason for words in _IN_TRANSITION):
        return must_wait(subject, "the node is changing state, and Ironic takes no such edit meanwhile")
    message = f"Ironic answered {status} to the write of {subject}: {reason}"
    if status in (401, 403):
        return Refusal(Code.IRONIC_DENIED, message, f"Use credentials that may change {kind}.")
    return Refusal(Code.IRONIC_REFUSED, message, "Mend that in Ironic, and run again.")
