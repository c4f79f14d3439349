"""One node's change, from the controller: begin it, then reach the node afresh to confirm it."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

from ...base.codec import from_plain
from ...base.codes import Code
from ...base.problems import Problem, error, warning
from ...base.progress import doing

Answer = Mapping[str, Any]
# Calls the module over a new connection, at another address if one is given.
Call = Callable[[Mapping[str, object], str | None], Answer]

# Beyond the node's own deadline: for it to apply the change and, if need be, to take it back.
_PATIENCE_SECONDS = 300
_PAUSE_SECONDS = 1
_UNDER_WAY = ("applying", "waiting", "restoring")
_ENDINGS = {"restored": "; it restored its previous configuration", "broken": "; it may be partly changed"}


class Unreachable(Exception):
    pass


@dataclass(frozen=True)
class Risk:
    """Something that may go wrong at the node's next boot."""

    message: str
    hint: str


@dataclass(frozen=True)
class NodeResult:
    phase: str  # unchanged, planned, refused, confirmed, restored, broken, lost or failed
    message: str = ""
    hint: str = ""
    provider: str | None = None
    restarts: tuple[str, ...] = ()
    before: str = ""
    after: str = ""
    risks: tuple[Risk, ...] = ()

    @property
    def changed(self) -> bool:
        return self.phase in ("planned", "confirmed", "broken", "lost")

    @property
    def manner(self) -> str:
        return f"restarts {', '.join(self.restarts)}" if self.restarts else "applies live"

    def lines(self, node: str) -> list[str]:
        verb = {"planned": "would change", "confirmed": "changed"}.get(self.phase)
        return [f"{node}: {verb} its network ({self.manner})"] if verb else []

    def problems(self, node: str) -> list[Problem]:
        risks = [warning(Code.NODE_BOOT_AT_RISK, node, risk.message, risk.hint) for risk in self.risks]
        if not self.message:
            return risks
        return [error(Code.NODE_CHANGE_FAILED, node, self.message + _ENDINGS.get(self.phase, ""), self.hint), *risks]


@doing("reading the node, and beginning any change")
def configure(call: Call, request: Mapping[str, Any]) -> NodeResult:
    try:
        begun = call(request, None)
    except Unreachable as failure:
        hint = "Check that it is up, and its ansible_host and credentials."
        return NodeResult("failed", f"cannot be reached: {failure}", hint)
    if "phase" not in begun:
        return NodeResult("failed", _crash(begun), "Check its Python (3.9 or later) and its sudo.")
    return _confirmed(call, request, begun)


@doing("waiting for its links to come up, and for it to answer over them")
def _confirmed(call: Call, request: Mapping[str, Any], begun: Answer) -> NodeResult:
    result = from_plain(NodeResult, begun)
    addresses = cycle(dict.fromkeys([begun.get("moved_to"), None]))
    heard = time.monotonic()
    while result.phase in _UNDER_WAY:
        try:
            answer = call({"confirm": request["token"]}, next(addresses))
            if "phase" not in answer:
                raise Unreachable(_crash(answer))
            result = replace(result, phase=answer["phase"], message=answer["message"], hint=answer["hint"])
            heard = time.monotonic()
        except Unreachable as failure:
            if time.monotonic() - heard > request["confirm_timeout"] + _PATIENCE_SECONDS:
                message = f"it is out of reach since the change, though it should have restored itself: {failure}"
                return replace(result, phase="lost", message=message, hint="Check it on its console.")
            time.sleep(_PAUSE_SECONDS)
    return result


def _crash(answer: Answer) -> str:
    return " ".join(str(answer.get("module_stderr") or answer.get("msg")).split()).rstrip(".")
