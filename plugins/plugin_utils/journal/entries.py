"""One line of the journal. docs/formats.md defines it, and later releases must read it."""

import json
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from ..base.codec import encode, from_plain
from ..base.problems import BadValue
from ..model.marker import CHANGE_ID
from ..model.states import State
from ..switch.result import SwitchResult
from ..switch.transaction import Outcome

VERSION = 1
# The outcome of a change whose run was killed. Only the journal has it, since such a run has no result.
INTERRUPTED = "interrupted"
# After these, the switch may be as it was, as planned, or anywhere between.
UNFINISHED_OUTCOMES = (Outcome.UNCONFIRMED, Outcome.PARTIAL, INTERRUPTED)
# After any other, the switch is as it was.
LASTING_OUTCOMES = (Outcome.APPLIED, *UNFINISHED_OUTCOMES)


@dataclass(frozen=True)
class Author:
    user: str | None = None
    awx_job: str | None = None
    ironic_call: str | None = None

    def __str__(self) -> str:
        if self.ironic_call:
            return f"Ironic ({self.ironic_call})"
        return f"{self.user} (AWX job {self.awx_job})" if self.awx_job else str(self.user)


@dataclass(frozen=True)
class InterfaceChange:
    name: str
    node: str | None
    reason: str
    before: State | None
    after: State | None


@dataclass(frozen=True)
class Entry:
    """What one run attempted on one switch. All the switches of a run share an ID."""

    version: int
    id: str
    time: str
    fabric: str
    switch: str
    by: Author
    ticket: str | None
    outcome: str
    undoes: str | None
    interfaces: tuple[InterfaceChange, ...]

    @property
    def line(self) -> str:
        return encode(self)

    def ended(self, outcome: Outcome) -> "Entry":
        return replace(self, time=_now(), outcome=outcome)


def entry_for(
    planned: SwitchResult, change_id: str, fabric: str, by: Author, ticket: str | None, undoes: str | None
) -> Entry:
    """The entry of a change that is about to begin, as it must stand if its run never gets to say more."""
    changes = (each for each in planned.changes if each.is_interface)
    interfaces = tuple(InterfaceChange(each.subject, each.node, each.purpose, each.old, each.new) for each in changes)
    return Entry(VERSION, change_id, _now(), fabric, planned.host, by, ticket, INTERRUPTED, undoes, interfaces)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def parse_entry(value: object) -> Entry:
    """Read a line, or the mapping that it spells. Keys that a later release adds are passed over."""
    try:
        data = json.loads(value) if isinstance(value, str | bytes) else value
        entry = from_plain(Entry, data)
        is_whole = re.fullmatch(CHANGE_ID, entry.id) and datetime.fromisoformat(entry.time) and entry.by
        if entry.version == VERSION and is_whole and all(each.name for each in entry.interfaces):
            return entry
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise BadValue(f"it is no record of version {VERSION}", "Give the record whole, or upgrade the collection.")
