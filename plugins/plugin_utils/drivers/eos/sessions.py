"""The way to commit on EOS: a configuration session, which takes effect whole, and is undone unless it is confirmed."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from ...intent.settings import Safety
from ...switch.errors import TIE_SECONDS, Busy, ChangePending, SwitchError, patiently
from ..cli.answers import ask_json
from ..cli.session import CliSession

_OURS = "rackwire-"
_PENDING, _TIMED = "pending", "pendingCommitTimer"
_FINAL = ("completed", "committed")  # before 4.32, and since


@dataclass(frozen=True)
class _Listed:
    state: str
    is_open: bool  # someone's terminal is in it


class ConfigSession:
    may_follow_others: ClassVar[bool] = False

    def __init__(self, session: CliSession, safety: Safety, check: Callable[[], None]) -> None:
        """`check` is called before a commit. It raises Busy if the configuration is no longer the one that was read."""
        self._session = session
        self._safety = safety
        self._check = check
        self._name: str | None = None  # set before the command is sent, since its answer may be lost
        self._is_provisional = False
        self._listed: dict[str, _Listed] = {}
        self.will_revert = False

    def is_pending(self) -> bool:
        return any(each.state == _TIMED for each in self._list().values())

    @property
    def pending_of_others(self) -> list[str]:
        """The uncommitted sessions at the last look. Not those of runs, which commit only what is up to date."""
        return [name for name, each in self._listed.items() if each.state == _PENDING and not name.startswith(_OURS)]

    def break_tie(self) -> None:
        """Without the lock, two runs may have opened their sessions at once. The one with the later name gives up."""

        def rivals() -> dict[str, _Listed]:
            others = ((name, each) for name, each in self._list().items() if name != self._name)
            return {
                name: each for name, each in others if name.startswith(_OURS) and (each.is_open or each.state == _TIMED)
            }

        def require_none(found: Mapping[str, _Listed]) -> None:
            if found:
                raise Busy(f"another run has the configuration session {min(found)} open")

        found = rivals()
        require_none({name: each for name, each in found.items() if each.is_open and name < (self._name or "")})
        if found:
            patiently(lambda: require_none(rivals()), max(self._safety.lock_seconds, TIE_SECONDS))

    def take_turn(self) -> None:
        """Wait for other runs, and clear away what killed ones left, since the switch allows only a few sessions."""
        for name, listed in self._list().items():
            if listed.state == _TIMED:
                raise ChangePending(f"the commit of its configuration session {name} awaits confirmation")
            if name.startswith(_OURS) and listed.is_open:
                raise Busy(f"another run has the configuration session {name} open")
            if name.startswith(_OURS):
                self._session.show(f"no configure session {name}")

    def begin(self, *, provisional: bool) -> None:
        # A name cannot be used again once it has been committed.
        self._name = f"{_OURS}{self._safety.change_id}-{secrets.token_hex(2)}"
        self._is_provisional = self.will_revert = provisional
        self._session.enter(f"configure session {self._name}")

    def activate(self) -> None:
        """Commit, unless someone has changed the switch: a commit puts back whatever it had when the session began."""
        try:
            self._check()
        except Busy:
            self.abort()
            raise
        hours, minutes = divmod(self._safety.revert_minutes, 60)
        self._session.run(f"commit timer {hours:02}:{minutes:02}:00" if self._is_provisional else "commit")
        self._session.leave()
        if not self._is_provisional:
            self._remove()

    def confirm(self) -> None:
        if not self._name:
            return
        state = self._state()
        if state == _TIMED:
            self._session.run(f"configure session {self._name} commit")
            state = self._state()
        if state == _TIMED:
            raise SwitchError("its commit timer is still running after the confirmation")
        self._remove()
        # It has either run out, or took a confirmation whose answer was lost. A read-back tells which.
        if state not in _FINAL:
            raise SwitchError("its configuration session ended before it was confirmed")

    def abort(self) -> None:
        self._session.leave()
        if self._name and self._state() in (_PENDING, _TIMED):
            self._session.run(f"configure session {self._name} abort")
        self._remove()

    def _remove(self) -> None:
        """Take our finished session off the switch's list. If that is refused, the next run tries again."""
        name, self._name, self.will_revert = self._name, None, False
        if name:
            self._session.show(f"no configure session {name}")

    def _state(self) -> str | None:
        listed = self._list().get(self._name or "")
        return listed.state if listed else None

    def _list(self) -> dict[str, _Listed]:
        self._listed = ask_json(self._session.show, "show configuration sessions detail", _read_sessions)
        return self._listed


def _read_sessions(answer: Mapping[str, Any]) -> dict[str, _Listed]:
    sessions = {name: _Listed(each["state"], bool(each.get("instances"))) for name, each in answer["sessions"].items()}
    # From 4.32 on, a session's own state no longer shows its timer.
    if timed := answer.get("commitTimerSessionName"):
        sessions[timed] = _Listed(_TIMED, is_open=False)
    return sessions
