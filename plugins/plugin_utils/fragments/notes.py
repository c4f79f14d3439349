"""The record in a fragment's comments. tests/release/formats.md defines it, and later releases must read it.

It is in the file itself, so that the two cannot part, and so that no family needs a reader of its own fragments.
"""

import json
import re
from collections.abc import Iterator
from urllib.parse import quote_plus, unquote_plus

from ..base.codec import encode, from_plain, to_plain
from ..base.problems import BadValue
from ..journal.damage import Damage, checker
from ..model.last_known import LastKnown
from ..model.states import State
from ..model.translation import read_translation
from ..model.vlans import parse_vlans

VERSION = 1
HEADING = "Written by rackwire.fabric. Do not edit it, and keep its comments: the next run reads them"
_SIGN = "rackwire-record"
_NOTE = re.compile(rf"^[^\w\n]*{_SIGN} ([^\s\"]+)", re.MULTILINE)
_WIDTH = 200  # a command line has about 250 characters, even for a comment
_DEFAULTS = to_plain(State())


def notes_for(fabric: str, record: LastKnown) -> Iterator[str]:
    """One JSON list, in characters that mean nothing in any family's comment. Each item begins a line."""
    head = {"version": VERSION, "fabric": fabric, "revision": record.revision, "vlans": record.vlans}
    states = ({"name": name, **_without_defaults(state)} for name, state in record.states.items())
    for piece in (f"[{encode(head)}", *(f",{encode(each)}" for each in states), "]"):
        text = quote_plus(piece, safe='[]{}:,=/"').replace('"', "'").replace("--", "%2D%2D")
        yield from (f"{_SIGN} {text[at : at + _WIDTH]}" for at in range(0, len(text), _WIDTH))


def with_notes_of(later: str, text: str) -> str:
    """The text with the record of a later one. Both must have a record, whose lines stand together."""
    old, new = (list(_NOTE.finditer(each)) for each in (text, later))
    rest = text[old[-1].end() :]
    return text[: old[0].start()] + later[new[0].start() : new[-1].end()] + rest


def read_notes(text: str) -> tuple[str, LastKnown]:
    """The fabric and the record. Raises BadValue."""
    try:
        head, *items = json.loads(unquote_plus("".join(_NOTE.findall(text)).replace("'", '"')))
        if head["version"] != VERSION:
            raise ValueError
        states = {str(each["name"]): _state(each) for each in items}
        parse_vlans(head["vlans"])
        return str(head["fabric"]), LastKnown(states, int(head["revision"]), str(head["vlans"]))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, Damage, BadValue):
        raise BadValue("the record in its comments is missing or damaged", "Leave the file to the runs.") from None


def _without_defaults(state: State) -> dict[str, object]:
    return {key: value for key, value in to_plain(state).items() if _DEFAULTS.get(key) != value}


def _state(item: dict[str, object]) -> State:
    checker(State)(_DEFAULTS | item)
    state = from_plain(State, item)
    parse_vlans(state.tagged)
    read_translation(state.translation)
    return state
