"""The way to commit on a switch that has `archive` configured."""

import re

from ....base.problems import quoted
from ...errors import Busy, Rejected, SwitchError
from ..cli.commit import NoCommit
from ..cli.session import CliSession

_NO_TIMER = re.compile("No Rollback Confirmed Change pending|Archive feature not enabled|Invalid input", re.IGNORECASE)


class RevertTimer(NoCommit):
    """Each line takes effect at once, and the switch undoes them all unless they are confirmed in time."""

    may_follow_others = True

    def __init__(self, session: CliSession, minutes: int) -> None:
        super().__init__(session)
        self._minutes = minutes
        self.may_be_running = False  # set before the command is sent, since its answer may be lost

    def is_pending(self) -> bool:
        command = "show archive config rollback timer"
        answer = self.session.show(command)
        if "Timer value" not in answer and not _NO_TIMER.search(answer):
            raise Rejected(f"`{command}`", quoted(answer.strip()))
        return "Timer value" in answer

    def begin(self, *, provisional: bool) -> None:
        if provisional:
            self._start()
        super().begin(provisional=provisional)

    def confirm(self) -> None:
        if not self.may_be_running:
            return
        self.session.leave()
        try:
            self.session.run("configure confirm")
        except Rejected as rejected:
            # It has either run out, or took a confirmation whose answer was lost. A read-back tells which.
            if _NO_TIMER.search(rejected.reason):
                self._stopped()
            raise
        if self.is_pending():
            raise SwitchError("its timer is still running after `configure confirm`")
        self._stopped()

    def abort(self) -> None:
        super().abort()
        if self.may_be_running:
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

    def _stopped(self) -> None:
        self.may_be_running = self.will_revert = False
