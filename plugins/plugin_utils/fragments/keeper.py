"""Reads a switch's fragment before the switch, and writes it after the change, while the run still has its turn."""

from dataclasses import replace
from pathlib import Path

from ..base.codes import Code
from ..base.problems import BadValue, Problem, error, warning
from ..intent.settings import Settings
from ..journal.files import Journal
from ..journal.later import with_later_changes
from ..model.last_known import LastKnown
from ..switch.driver import Driver
from ..switch.errors import ChangePending, SwitchError
from ..switch.ours import may_lack_peers_vlans
from ..switch.proposal import Proposal
from ..switch.resolve.facts import SwitchFacts
from ..switch.result import SwitchResult
from ..switch.transaction import Outcome
from .contents import Contents, contents_for
from .files import path_for, replace_if_still, text_of
from .notes import read_notes

_ATTEMPTS = 3
# After any other, the switch may be neither as it was read nor as it was planned, or may yet change by itself.
_CERTAIN = (Outcome.UNCHANGED, Outcome.APPLIED, Outcome.REFUSED)
_UNTIL_THEN = "Until a run has written it, the other tool must not load it."


class FragmentKeeper:
    def __init__(self, folder: Path, settings: Settings, journal: Journal) -> None:
        self._path, self._settings, self._journal = path_for(folder, settings.host), settings, journal
        self._text: str | None = None
        self._problem: Problem | None = None  # if it is an error, the file is left alone
        self.last_known = self._read()

    def keep(self, driver: Driver, proposal: Proposal, result: SwitchResult) -> SwitchResult:
        """Write the file, if the switch is known to be otherwise than it says. A failure is in the result."""
        if result.outcome not in _CERTAIN:
            return result
        facts, intent = proposal.as_read.facts, proposal.intent
        try:
            for attempt in range(_ATTEMPTS):
                if self._problem and self._problem.is_error:
                    break
                if attempt or (result.outcome is Outcome.APPLIED and proposal.plan):
                    facts = self._read_switch(driver, facts)
                contents = self._contents(facts, proposal, result)
                if replace_if_still(self._path, self._text, contents.text):
                    result = replace(result, is_fragment_due=contents.text != self._text)
                    self._problem = self._problem or self._kept(contents)
                    break
                # Which of the two runs is the later, only the switch can tell.
                driver.lock()
                self.last_known = self._read()
                if driver.has_pending_change():
                    raise ChangePending("another run's change is not confirmed")
            else:
                raise SwitchError("other runs keep writing it")
        except OSError as failure:
            self._problem = self._cannot(f"write {self._path}: {failure.strerror}")
        except SwitchError as failure:
            self._problem = replace(self._cannot(f"write {self._path}: {failure}"), hint=f"Run again. {_UNTIL_THEN}")
        if not self._problem and may_lack_peers_vlans(facts, intent):
            message = f"{self._path} may lack VLANs that {facts.host} has for its peer, which this run has not read"
            self._problem = self._outdated(message, "Run apply_switches for all nodes, on both switches.")
        return result.with_problems(*filter(None, [self._problem]))

    def compare(self, _driver: Driver, proposal: Proposal, result: SwitchResult) -> SwitchResult:
        """As `keep`, for a check: it notes whether a run would write the file."""
        if self._problem and self._problem.is_error:
            return result.with_problems(self._problem)
        is_due = bool(proposal.plan) or self._text != self._contents(proposal.as_read.facts, proposal, result).text
        return replace(result, is_fragment_due=is_due).with_problems(*filter(None, [self._problem]))

    def _contents(self, facts: SwitchFacts, proposal: Proposal, result: SwitchResult) -> Contents:
        return contents_for(facts, proposal, self._text, is_refused=result.outcome is Outcome.REFUSED)

    def _kept(self, contents: Contents) -> Problem | None:
        if not contents.kept:
            return None
        host, names = self._settings.host, ", ".join(contents.kept)
        what = "all its earlier lines, without this run's change" if contents.has_earlier_lines else "its earlier lines"
        message = f"{self._path} keeps {what}, since {host} may have had a stale fragment, and differs in {names}"
        return self._outdated(message, "Run apply_switches for all nodes before the other tool builds from it.")

    def _read(self) -> LastKnown:
        """A file that cannot be read stops no change, since a quarantine must not wait for it."""
        settings, known, self._problem = self._settings, LastKnown(), None
        try:
            self._text = text_of(self._path)
            if self._text is not None:
                fabric, recorded = read_notes(self._text)
                if fabric == settings.fabric:
                    known = recorded
                else:
                    problem = self._cannot(f"write {self._path}: it is the fragment of the fabric {fabric}")
                    hint = "Check rackwire_fabric. Each fabric needs a rackwire_fragment_dir of its own."
                    self._problem = replace(problem, hint=hint)
        except OSError as failure:
            self._problem = self._cannot(f"read or write {self._path}: {failure.strerror}")
        except BadValue as damage:
            message = f"{self._path} cannot show whether {settings.host} has gone back: {damage.message}"
            self._problem = self._outdated(message, "A run writes it anew. Check that no quarantine is missing.")
        return with_later_changes(known, self._journal, settings.fabric, settings.host)

    def _read_switch(self, driver: Driver, earlier: SwitchFacts) -> SwitchFacts:
        facts = SwitchFacts.of(earlier.settings, driver.family, driver.read(), earlier.evidence)
        return replace(facts, last_known=self.last_known, aliases=earlier.aliases)

    def _cannot(self, what: str) -> Problem:
        hint = f"Check rackwire_fragment_dir, and run again. {_UNTIL_THEN}"
        return error(Code.CANNOT_WRITE, None, f"cannot {what}", hint, switch=self._settings.host)

    def _outdated(self, message: str, hint: str) -> Problem:
        return warning(Code.FRAGMENT_OUTDATED, None, message, hint, switch=self._settings.host)
