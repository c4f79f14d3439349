"""Answers from the journal: who changed a node's or a switch's port, when, from what, and why."""

import json
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date

from ..base.codes import Code
from ..base.problems import BadValue, Problem, quoted, warning
from ..base.values import as_text, parse_names
from ..base.variables import Variables
from ..intent.settings import Settings
from ..model.marker import label_for, read_marker
from ..model.portsets import PortSet, parse_ports
from ..model.states import differences
from .entries import Entry, InterfaceChange
from .files import Journal

MOST_ENTRIES = 500
# To look for more names than this in each line takes longer than to parse it.
_MOST_WORDS = 50


@dataclass(frozen=True)
class Question:
    fabric: str
    ports: Mapping[str, PortSet | None]  # by switch; None is all of its ports
    labels: frozenset[str] | None  # of the nodes
    since: str
    until: str


@dataclass(frozen=True)
class History:
    entries: tuple[Entry, ...]  # each with only the interfaces that were asked about
    lines: tuple[str, ...]
    problems: tuple[Problem, ...]


def read_question(variables: Variables, switches: list[Settings]) -> Question:
    """Raises Invalid."""
    ports = {
        each.host: variables.get("ports", lambda value: parse_ports(value, each.identity.naming), None)  # noqa: B023
        for each in switches
    }
    names = variables.get("nodes", parse_names, None)
    since, until = variables.get("since", _parse_day, ""), variables.get("until", _parse_day, "9")
    variables.problems[:] = dict.fromkeys(variables.problems)
    variables.check()
    return Question(switches[0].fabric, ports, frozenset(map(label_for, names)) if names else None, since, until)


def answer(journal: Journal, question: Question) -> History:
    latest: deque[Entry] = deque(maxlen=MOST_ENTRIES)
    total = 0
    words = [json.dumps(label)[1:-1] for label in question.labels or ()]
    words = words if len(words) <= _MOST_WORDS else []
    for entry in journal.entries(mentioning=words, since=question.since, until=question.until):
        if narrowed := _narrowed(entry, question):
            latest.append(narrowed)
            total += 1
    lines = [line for entry in latest for line in _lines(entry)] or [_nothing_found(journal, question)]
    if total > len(latest):
        lines.insert(0, f"The latest {len(latest)} of {total} changes. For earlier ones, set rackwire_until.")
    return History(tuple(latest), tuple(lines), tuple(unread_warnings(journal)))


def _nothing_found(journal: Journal, question: Question) -> str:
    """Repeat the nodes' names, since the journal cannot tell a misspelt one from one that never changed."""
    if not journal.directory.is_dir():
        return f"There is no journal: {journal.directory} is not a folder. Check rackwire_journal_dir."
    nodes = f" for a node named {' or '.join(sorted(question.labels))}" if question.labels else ""
    return f"The journal in {journal.directory} has no matching change{nodes}."


def unread_warnings(journal: Journal) -> Iterator[Problem]:
    if journal.unread:
        first = next(iter(journal.unread.values()))
        message = f"{len(journal.unread)} record(s) of the journal cannot be read, the first at {first}"
        yield warning(Code.JOURNAL_UNREADABLE, None, message, "Mend or delete them, or upgrade the collection.")


def _parse_day(value: object) -> str:
    try:
        return date.fromisoformat(as_text(value)).isoformat()
    except ValueError:
        raise BadValue(f"{quoted(value)} is not a date", "Write it as 2026-03-31.") from None


def _narrowed(entry: Entry, question: Question) -> Entry | None:
    if entry.fabric != question.fabric or entry.switch not in question.ports:
        return None
    if not question.since <= entry.time[:10] <= question.until:
        return None
    ports = question.ports[entry.switch]
    if not ports and not question.labels:
        return entry
    asked = [each for each in entry.interfaces if _is_among(each, ports) and _is_about(each, question.labels)]
    return replace(entry, interfaces=tuple(asked)) if asked else None


def _is_among(change: InterfaceChange, ports: PortSet | None) -> bool:
    """What happens to a port-channel happens to its members."""
    members = (name for state in (change.before, change.after) if state for name in state.members or ())
    if not ports or any(name in ports for name in (change.name, *members)):
        return True
    return any(map(ports.has_alias, change.aliases or ()))


def _is_about(change: InterfaceChange, labels: frozenset[str] | None) -> bool:
    """Also the node that had the port before."""
    marker = read_marker(change.before.description) if change.before else None
    return not labels or label_for(change.node or "") in labels or bool(marker and marker.label in labels)


def heading(entry: Entry) -> str:
    """When, which, where, by whom and why."""
    notes = [
        entry.outcome,
        entry.ticket and f"ticket {quoted(entry.ticket)}",
        entry.undoes and f"undoes {entry.undoes}",
    ]
    when = entry.time[:19].replace("T", " ")
    return f"{when} UTC  {entry.id}  {entry.switch}, by {entry.by}: {', '.join(filter(None, notes))}"


def _lines(entry: Entry) -> Iterator[str]:
    yield heading(entry)
    if not entry.interfaces:
        yield "  no interface, but only its global or saved configuration"
    for each in entry.interfaces:
        follows = each.after and each.after.channel and f"as a member of {each.after.channel}"
        what = differences(each.before, each.after) or follows or "its description or other lines"
        yield f"  {' '.join(filter(None, (each.name, each.node)))}: {what} ({each.reason})"
