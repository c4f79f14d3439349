"""A transport that remembers each answer, whatever the family and whoever asked."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..switch.errors import SessionLost
from ..switch.transport import Finished

_DENIAL = re.compile(
    r"authorization (failed|denied)|permission denied|access-denied|not authorized|privileged mode required",
    re.IGNORECASE,
)
# A longer answer is no mere refusal, and may have those words in a description.
_LONGEST_REFUSAL = 1000


@dataclass(frozen=True)
class Exchange:
    request: str
    answer: str | None  # None if the session was lost instead
    exit_code: int = 0  # of a program
    stderr: str = ""

    @property
    def is_denied(self) -> bool:
        """Whether the login was not allowed to ask."""
        said = f"{self.answer}\n{self.stderr}"
        return len(said) <= _LONGEST_REFUSAL and bool(_DENIAL.search(said))


class Recording:
    """It has the methods of every kind of transport. A request is sent once, so all readers see the same answer."""

    def __init__(self, transport: Any) -> None:
        self._transport = transport
        self._losses: dict[str, SessionLost] = {}
        self.exchanges: dict[str, Exchange] = {}
        self.hello: Sequence[str] = ()
        self.last_prompt = ""

    @property
    def has_answered(self) -> bool:
        return bool(self.hello) or len(self.exchanges) > len(self._losses)

    @property
    def prompt(self) -> str:
        return str(self._transport.prompt)

    def send(self, request: str, *, is_slow: bool = False) -> str:
        exchange = self._once(request, lambda: Exchange(request, self._transport.send(request, is_slow=is_slow)))
        self.last_prompt = getattr(self._transport, "prompt", "") or self.last_prompt
        return exchange.answer or ""

    def run(self, arguments: Sequence[str], stdin: str = "") -> Finished:
        def ask() -> Exchange:
            finished = self._transport.run(arguments, stdin)
            return Exchange(shlex.join(arguments), finished.stdout, finished.exit_code, finished.stderr)

        exchange = self._once(shlex.join(arguments), ask)
        return Finished(exchange.exit_code, exchange.answer or "", exchange.stderr)

    def capabilities(self) -> Sequence[str]:
        self.hello = self.hello or list(self._transport.capabilities())
        return self.hello

    def reconnect(self) -> None:
        self._transport.reconnect()

    def _once(self, request: str, ask: Callable[[], Exchange]) -> Exchange:
        if request not in self.exchanges:
            try:
                self.exchanges[request] = ask()
            except SessionLost as loss:
                self.exchanges[request], self._losses[request] = Exchange(request, None), loss
        if request in self._losses:
            raise self._losses[request]
        return self.exchanges[request]
