"""Who is making a change, under which ID, and its entry in the journal."""

import getpass
import hashlib
import os
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from ..base.codes import Code
from ..base.problems import BadValue, Problem, warning
from ..base.values import as_text
from ..base.variables import Variables
from ..intent.settings import Settings
from ..journal.entries import Author, Entry, entry_for
from ..journal.files import Journal
from ..journal.gaps import note_gap
from ..journal.underway import Underway, holding
from ..switch.result import SwitchResult
from .inventory import Inventory

LONGEST_TICKET = 200


class Recorder(ExitStack):
    """Records one switch's change. If it is left before `recorded`, the change stands as interrupted.

    It reads its variables before the change, so that a bad one cannot make a change that was made look failed.
    """

    def __init__(
        self,
        inventory: Inventory,
        settings: Settings,
        undoes: str | None = None,
        ironic_call: str | None = None,
        run_id: str | None = None,
    ) -> None:
        super().__init__()
        names = ("rackwire_journal_dir", "rackwire_lock_dir", "rackwire_ticket", "awx_job_id", "awx_user_name")
        values = inventory.variables(settings.host, names)
        variables = Variables(values)
        self.journal = Journal.of(variables)
        self._ticket = variables.get("ticket", parse_ticket, None)
        variables.check()
        job, user = values.get("awx_job_id"), values.get("awx_user_name")
        self._by = Author(str(user or ("a schedule" if job else _local_user())), str(job) if job else None, ironic_call)
        self.change_id = hashlib.sha256((run_id or inventory.run_id).encode()).hexdigest()[:12]
        self._fabric, self._undoes = settings.fabric, undoes
        self._begun: Entry | None = None
        self._underway: Underway | None = None
        self._gap: Path | None = None

    def append_interrupted(self) -> None:
        """What cannot be appended now stays where `history` and `undo` find it, so a failure needs no warning."""
        with suppress(OSError):
            self.journal.append_waiting(self._fabric)

    def begin(self, planned: SwitchResult) -> None:
        """Called before the first line is sent. If the journal cannot be written, `recorded` says so."""
        self._begun = entry_for(planned, self.change_id, self._fabric, self._by, self._ticket, self._undoes)
        self._keep(self._begun)

    def recorded(self, result: SwitchResult) -> SwitchResult:
        if not self._begun:
            return result
        entry = self._begun.ended(result.outcome)
        result = replace(result, journal_line=entry.line)
        try:
            self.journal.append(entry)
        except OSError as failure:
            self._keep(entry)
            return result.with_problems(self._not_appended(failure))
        self._forget_gap()
        if self._underway:
            self._underway.discard()
        return result

    def _keep(self, entry: Entry) -> None:
        """Put the entry in a file of its own, in the first folder that takes it. Failing that, mark the gap."""
        if self._underway:
            # At worst, it goes on saying that the change was interrupted.
            with suppress(OSError):
                self._underway.write(entry)
            return
        self._forget_gap()
        for folder in self.journal.folders:
            with suppress(OSError):
                self._underway = self.enter_context(holding(folder, entry))
                return
        self._gap = next(filter(None, (note_gap(folder, entry) for folder in self.journal.folders)), None)

    def _forget_gap(self) -> None:
        if self._gap:
            with suppress(OSError):
                self._gap.unlink()

    def _not_appended(self, failure: OSError) -> Problem:
        message = f"the change {self.change_id} is not in the journal {self.journal.directory}: {failure.strerror}"
        if self._underway:
            message += f". It waits in {self._underway.path.parent}, where history and undo find it"
            hint = "Check rackwire_journal_dir, and its permissions. The next run that can write there appends it."
        else:
            hint = "Check rackwire_journal_dir and its disk. To undo it, give its record from rackwire_changes."
        return warning(Code.JOURNAL_NOT_WRITTEN, None, message, hint)


def parse_ticket(value: object) -> str:
    if len(ticket := as_text(value)) > LONGEST_TICKET:
        raise BadValue(f"it is longer than {LONGEST_TICKET} characters", "Give the ticket's number, or a line.")
    return ticket


def _local_user() -> str:
    try:
        return os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):
        return f"uid {os.getuid()}"
