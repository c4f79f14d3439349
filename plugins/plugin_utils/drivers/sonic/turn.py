"""How runs on any controllers take turns: by a key in STATE_DB, which expires unless its run goes on writing.

A shell has no session whose end would show that a run was killed. The turn only spares runs each other's half-done
changes. What keeps a write safe is its condition.
"""

import secrets

from ...base.progress import doing
from ...switch.errors import Busy, Unreadable, patiently
from .host import Host
from .scripts import END_TURN, TAKE_TURN

KEY = "RACKWIRE_TURN|run"
SECONDS = 60
# A run that may wait no longer watches the holder for this long, and takes the turn if that has not written meanwhile.
_SILENT_SECONDS = 15


class Turn:
    def __init__(self, host: Host, patience: int) -> None:
        self.run = secrets.token_hex(8)
        self._host = host
        self._patience = patience
        self._may_hold = False
        self._sign = ""  # the holder's last sign of life

    def take(self) -> None:
        try:
            patiently(self._try, self._patience)
        except Busy as busy:
            with doing("watching whether the run that has the turn is alive"):
                self._host.sleep(_SILENT_SECONDS)
            try:
                self._try(unless_silent=self._sign)
            except Busy:
                raise busy from None

    def end(self) -> None:
        if self._may_hold:
            self._may_hold = False
            self._host.evaluate("STATE_DB", END_TURN, KEY, self.run)

    def _try(self, unless_silent: str = "none") -> None:
        self._may_hold = True
        answer = self._host.evaluate("STATE_DB", TAKE_TURN, KEY, self.run, str(SECONDS), unless_silent)
        if "sign" not in answer:
            raise Unreadable("`sonic-db-cli STATE_DB EVAL`", "")
        if answer["sign"]:
            self._may_hold, self._sign = False, str(answer["sign"])
            raise Busy(f"another run is changing it, as {KEY} in its STATE_DB shows")
