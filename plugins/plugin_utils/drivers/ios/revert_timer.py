"""The way to commit on a switch that has `archive` configured."""

import re

from ...base.problems import quoted
from ...switch.errors import Busy, Rejected, SwitchError
from ..cli.commit import NoCommit
from ..cli.sections import labelled
from ..cli.session import CliSession

_NO_TIMER = re.compile("No Rollback Confirmed Change pending|Archive feature not enabled|Invalid input", re.IGNORECASE)


class RevertTimer(NoCommit):
    """Each line takes effect at once, and the switch undoes them all unless they are confirmed in time."""

    may_follow_others = True

    def __init__(self, session: CliSession, minutes: int) -> None:
        super().__init__(session)
        self._minutes = minutes
        self.may_be_running = False  # set before the command is sent, since its answer may be lost
        self._started: str | None = None  # when ours was set, in the switch's words
        self._has_sent_confirm = False

    def is_pending(self) -> bool:
        return self._running_since() is not None

    def begin(self, *, provisional: bool) -> None:
        if provisional:
            self._start()
        super().begin(provisional=provisional)

    def confirm(self) -> None:
        if not self.may_be_running:
            return
        self.session.leave()
        if self._is_anothers():
            self.will_revert = False
            # Otherwise it may be ours after all, on a switch whose clock was set, and would still undo the change.
            if self._has_sent_confirm:
                self._stopped()
            raise SwitchError("the timer that is running does not look like ours")
        self._has_sent_confirm = True
        try:
            reply = self.session.run("configure confirm")
        except Rejected as rejected:
            # It has either run out, or took a confirmation whose answer was lost. A read-back tells which.
            if _NO_TIMER.search(rejected.reason):
                self._stopped()
            raise
        # It confirms in silence. A timer that runs after that is the next run's.
        if reply.strip() and self.is_pending():
            raise SwitchError("its timer is still running after `configure confirm`")
        self._stopped()

    def abort(self) -> None:
        super().abort()
        if self.may_be_running:
            if not self._is_anothers():
                self.session.show("configure revert now")
            self._stopped()

    def _start(self) -> None:
        """Trade the lock for the timer. No command takes both, but a running timer holds other runs off as well."""
        self.session.leave()
        self.may_be_running = True
        try:
            self.session.enter(f"configure terminal revert timer {self._minutes}")
        except Busy:
            self.may_be_running = False
            raise
        self.will_revert = True
        self._started = self._running_since()

    def _is_anothers(self) -> bool:
        """The timer belongs to the switch, so once ours has ended, our commands would settle someone else's."""
        return bool(self._started) and self._running_since() not in (None, self._started)

    def _running_since(self) -> str | None:
        command = "show archive config rollback timer"
        answer = self.session.show(command)
        if "Timer value" not in answer and not _NO_TIMER.search(answer):
            raise Rejected(f"`{command}`", quoted(answer.strip()))
        return labelled(answer, r"Time configured[^:]*") if "Timer value" in answer else None

    def _stopped(self) -> None:
        self.may_be_running = self.will_revert = self._has_sent_confirm = False
        self._started = None
