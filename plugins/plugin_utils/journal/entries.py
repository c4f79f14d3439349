"""One line of the journal. docs/formats.md defines it, and later releases must read it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import lru_cache

from ..base.codec import LEFT_OUT_IF_NONE, encode, from_plain
from ..base.problems import BadValue, quoted
from ..model.marker_words import CHANGE_ID
from ..model.phase import Phase
from ..model.states import State
from ..model.translation import read_translation
from ..model.vlans import parse_vlans
from ..switch.result import SwitchResult
from ..switch.transaction import Outcome
from .damage import Damage, checker

VERSION = 1
# The outcome of a change whose run was killed. Only the journal has it, since such a run has no result.
INTERRUPTED = "interrupted"
# After these, the switch may be as it was, as planned, or anywhere between.
UNFINISHED_OUTCOMES = (Outcome.UNCONFIRMED, Outcome.PARTIAL, INTERRUPTED)
# After any other, the switch is as it was.
LASTING_OUTCOMES = (Outcome.APPLIED, *UNFINISHED_OUTCOMES)
_PHASES = {phase.value: phase for phase in Phase}
_NO_RECORD = f"it is no record of version {VERSION}"
_MEND = "Give the record whole, as it was written."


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
    aliases: tuple[str, ...] | None = field(default=None, metadata=LEFT_OUT_IF_NONE)  # its own, or its members'

    @property
    def phase(self) -> Phase | None:
        """The phase of its node, which the format has as the reason of a change that followed Ironic."""
        return _PHASES.get(self.reason)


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
    interfaces = tuple(
        InterfaceChange(each.subject, each.node, each.purpose, each.old, each.new, each.aliases or None)
        for each in changes
    )
    return Entry(VERSION, change_id, _now(), fabric, planned.host, by, ticket, INTERRUPTED, undoes, interfaces)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def parse_entry(value: object) -> Entry:
    """Read a line, or the mapping that it spells. Keys that a later release adds are passed over."""
    try:
        data = json.loads(value) if isinstance(value, str | bytes) else value
    except (ValueError, RecursionError):
        raise BadValue(f"{_NO_RECORD}: it is not whole JSON", _MEND) from None
    if isinstance(data, Mapping) and str(data.get("version", VERSION)) != str(VERSION):
        raise BadValue(f"{_NO_RECORD}: its version is {quoted(data['version'])}", "Upgrade the collection.")
    try:
        checker(Entry)(data)
        entry = from_plain(Entry, data)
        _check_meaning(entry)
    except Damage as damage:
        raise BadValue(f"{_NO_RECORD}: {damage}", _MEND) from None
    return entry


def _check_meaning(entry: Entry) -> None:
    for key, is_good, what in (
        ("id", re.fullmatch(CHANGE_ID, entry.id), "12 hex digits"),
        ("time", _is_time(entry.time), "a time in ISO 8601"),
        ("outcome", entry.outcome in (*Outcome, INTERRUPTED), "an outcome"),
        ("fabric", entry.fabric, "a name"),
        ("switch", entry.switch, "a name"),
    ):
        if not is_good:
            raise Damage(f"is {quoted(getattr(entry, key))}, and not {what}", key)
    for number, change in enumerate(entry.interfaces):
        if not change.name:
            raise Damage("has no name", "interfaces", number)
        for side, state in (("before", change.before), ("after", change.after)):
            if state and (fault := _fault_in_vlans(state.untagged, state.tagged, state.translation)):
                raise Damage(f"has a bad VLAN: {fault}", "interfaces", number, side)
            if state and state.segment and not re.fullmatch(r"\S+ \S+ [0-9]{1,5}", state.segment):
                raise Damage("is not a segment ID, a system ID and a key", "interfaces", number, side, "segment")


def _is_time(text: str) -> bool:
    try:
        # The month's file and the order of entries go by its text.
        return text.startswith(datetime.fromisoformat(text).date().isoformat())
    except ValueError:
        return False


@lru_cache(maxsize=4096)
def _fault_in_vlans(untagged: int | None, tagged: str, translation: str | None) -> str | None:
    try:
        parse_vlans([tagged, untagged] if untagged else tagged)
        read_translation(translation)
    except BadValue as bad:
        return bad.message
    return None
