"""Finds the change that an undo is to take back, in the journal or among the records that were given."""

import json
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter

from ..base.codes import Code
from ..base.problems import BadValue, Problem, Refusal, quoted, warning
from ..base.values import as_list, as_text, is_blank
from ..model.marker import UndoneChange
from ..model.marker_words import CHANGE_ID
from ..model.phase import Phase
from .entries import LASTING_OUTCOMES, UNFINISHED_OUTCOMES, Entry, parse_entry
from .files import Journal
from .history import heading


@dataclass(frozen=True)
class RecordedChange:
    """One run's change, on every switch, with what the journal has of those switches since."""

    id: str
    entries: Sequence[Entry]
    undeployed: frozenset[str]  # nodes that a later entry shows in a phase without a tenant
    latest: Mapping[tuple[str, str], Entry]  # of the later entries, the last for each switch and interface

    @property
    def as_undone(self) -> UndoneChange:
        return UndoneChange(self.id, math.ceil(datetime.fromisoformat(self.entries[0].time).timestamp()))


def which_was_last(change: RecordedChange) -> Problem:
    """The latest change may be a colleague's, or Ironic's. Raises Refusal."""
    entry = change.entries[-1]
    if entry.undoes and any(each.outcome in UNFINISHED_OUTCOMES for each in change.entries):
        # Whoever repeats a command that failed does not mean its opposite.
        message = f"the last change in the journal, {entry.id}, is an undo that did not finish"
        hint = f"To finish it, set rackwire_undo={entry.undoes}. To take it back, give its own ID."
        raise Refusal(Code.UNDO_REFUSED, message, hint)
    message = f"the last change in the journal is: {heading(entry)}"
    if entry.undoes:
        message += f". That was itself an undo, so this run makes the change {entry.undoes} again"
    return warning(Code.UNDO_EFFECT, None, message, "If you meant another, give its ID from the playbook history.")


def parse_records(value: object) -> list[Entry]:
    if is_blank(value):
        raise BadValue("it is empty", "Give the change's records, or leave it out to use the journal.")
    records = as_list(value)
    if any(isinstance(each, Mapping) and "rackwire_changes" in each for each in records):
        raise BadValue("it holds all of a job's artifacts", "Give only the list that follows rackwire_changes.")
    return [parse_entry(each) for each in records]


def parse_choice(value: object) -> str:
    # YAML or JSON makes a number of an ID that has no letter.
    choice = f"{value:012}" if isinstance(value, int) else as_text(value).lower()
    if not re.fullmatch(f"last|{CHANGE_ID}", choice):
        raise BadValue(f"{quoted(value)} is not a change's ID", "Copy one from the playbook history, or write last.")
    return choice


def find_change(
    choice: str, fabric: str, hosts: Collection[str], journal: Journal, given: Sequence[Entry]
) -> RecordedChange:
    """Look among the `given` records, as an earlier AWX job published them, and otherwise in the journal."""

    def lasting(entries: Iterable[Entry]) -> Iterator[Entry]:
        return (each for each in entries if each.fabric == fabric and each.outcome in LASTING_OUTCOMES)

    if choice == "last":
        choice = _last(journal, given, lambda entries: (each for each in lasting(entries) if each.switch in hosts))
    entries = [each for each in lasting(given) if each.id == choice]
    if not entries:
        entries = [each for each in lasting(journal.entries(mentioning=[choice])) if each.id == choice]
        if gap := next((each for each in journal.unread.values() if each.change == choice), None):
            # The other switches would go back without this one.
            message = f"a record of the change {choice} cannot be read, at {gap}"
            raise Refusal(Code.UNDO_REFUSED, message, "Mend it, or give the whole change in rackwire_changes.")
    if not entries:
        what = "change of these switches" if choice == "last" else f"change {choice}"
        message = f"{journal.directory} has no {what} that took effect"
        raise Refusal(Code.UNDO_REFUSED, message, "See the playbook history, or give the record in rackwire_changes.")
    switches = [json.dumps(each.switch) for each in entries]
    undeployed, latest = set(), {}
    for later in lasting(journal.entries(mentioning=switches, since=entries[0].time)):
        if later.id != choice and later.time >= entries[0].time:
            for each in later.interfaces:
                latest[later.switch, each.name] = later
                if each.node and each.phase in (Phase.IDLE, Phase.CLEANING, Phase.PROVISIONING):
                    undeployed.add(each.node)
    return RecordedChange(choice, entries, frozenset(undeployed), latest)


def _last(journal: Journal, given: Sequence[Entry], counting: Callable[[Iterable[Entry]], Iterable[Entry]]) -> str:
    """The ID of the latest change, or "last" if there is none. Raises Refusal if a gap may hide a later one."""
    last = None
    for month in [given] if given else journal.months_latest_first():
        # By time, since an entry that had to wait is appended after later ones.
        if last := max(reversed(list(counting(month))), key=attrgetter("time"), default=None):
            break
    for gap in journal.unread.values():
        if not last or gap.until > last.time:
            message = f"the last change is not known, because the journal has a gap at {gap}"
            hint = "Give the change's ID, from its run's summary or from the playbook history."
            raise Refusal(Code.UNDO_REFUSED, message, hint)
    return last.id if last else "last"
