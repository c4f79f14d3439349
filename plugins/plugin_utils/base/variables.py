"""Reads `rackwire_*` variables by their table, and keeps every refusal so that all are reported together."""

import difflib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, TypeVar, overload

from .codes import Code
from .problems import Invalid, Problem, about, collecting, error, warning
from .values import as_choice, as_int, is_blank
from .variable_table import PREFIX as PREFIX
from .variable_table import TABLE, Blank, Topic, Variable

_ROWS = {row.name: row for rows in TABLE.values() for row in rows}
NAMES = frozenset(row.full_name for row in _ROWS.values())
# Without NetBox's, whose templates may need a vault or a lookup that no other run should depend on.
COMMON_NAMES = NAMES - {row.full_name for row in TABLE[Topic.NETBOX]}
# For these, a blank that gets as far as the reader is a value, and for the others it means unset.
_BLANK_COUNTS = (Blank.ALLOWS_NOTHING, Blank.APPROVES_NOTHING, Blank.IS_REFUSED)
_OMITTED = object()

_T = TypeVar("_T")
_Unset = TypeVar("_Unset")


def row_of(name: str) -> Variable:
    """By its name without the prefix. Raises LookupError, since only our own code asks."""
    if name not in _ROWS:
        raise LookupError(f"{PREFIX}{name} has no row in variable_table.py")
    return _ROWS[name]


def default_of(name: str) -> Any:
    if (default := row_of(name).default) is None:
        raise LookupError(f"{PREFIX}{name} has no default in variable_table.py")
    return default


def names_about(topic: Topic) -> frozenset[str]:
    return frozenset(row.full_name for row in TABLE[topic])


def options_of(family: str) -> tuple[str, ...]:
    """A family's own variables, without their prefix."""
    return tuple(row.name for row in _ROWS.values() if row.family == family)


def number_parser(name: str) -> Callable[[object], int]:
    if not (bounds := row_of(name).bounds):
        raise LookupError(f"{PREFIX}{name} has no bounds in variable_table.py")
    return lambda value: as_int(value, *bounds)


def choice_parser(name: str, what: str) -> Callable[[object], str]:
    return lambda value: as_choice(value, row_of(name).choices, what)


class Variables:
    def __init__(self, values: Mapping[str, object]) -> None:
        self._values = values
        self.problems: list[Problem] = []

    @overload
    def get(self, name: str, parse: Callable[[object], _T]) -> _T: ...

    @overload
    def get(self, name: str, parse: Callable[[object], _T], default: _Unset) -> _T | _Unset: ...

    def get(self, name: str, parse: Callable[[object], object], default: object = _OMITTED) -> object:
        """Parse one variable, or else its row's default. Where the row has none, `default` stands for unset."""
        row = row_of(name)
        value, fallback = self._values.get(row.full_name), default_of(name) if default is _OMITTED else row.default
        is_given = row.blank in _BLANK_COUNTS or not is_blank(value)
        for each in (value if is_given else None, fallback):
            if each is not None:
                with collecting(self.problems), about(row.full_name, Code.INVALID_VARIABLE):
                    return parse(each)
        if default is _OMITTED:
            raise Invalid(self.problems)
        return default

    def number(self, name: str) -> int:
        return self.get(name, number_parser(name))

    def is_set(self, name: str) -> bool:
        return not is_blank(self._values.get(row_of(name).full_name))

    def check(self) -> None:
        if self.problems:
            raise Invalid(self.problems)


def left_open(extra_names: Iterable[str], value_of: Callable[[str], object]) -> dict[str, object]:
    """The extra variables that must not hide the inventory's or the play's, each with its value if those have none.

    They come from an unset shell variable or a survey's open question. "$A,$B" leaves a bare comma.
    """
    found: dict[str, object] = {}
    for name in NAMES.intersection(extra_names):
        rule = row_of(name.removeprefix(PREFIX)).blank
        if rule is Blank.UNSETS:
            continue
        value = value_of(name)
        if value is None:
            # To give it at all asks for approval, or for these records and not the journal's. Null is what a query
            # for missing ones yields, and how ansible-core 2.19 reads a survey's empty answer.
            found[name] = "" if rule in (Blank.APPROVES_NOTHING, Blank.IS_REFUSED) else None
        elif isinstance(value, str) and not value.replace(",", "").strip() and rule is not Blank.ALLOWS_NOTHING:
            found[name] = value
    return found


def with_left_open(beneath: Mapping[str, _T], blanks: Mapping[str, _T]) -> dict[str, _T]:
    """The other variables, and each of `left_open` for which those have no value. A null in the inventory is none."""
    return {**beneath, **{name: blank for name, blank in blanks.items() if beneath.get(name) is None}}


def misspelt(names: Iterable[str]) -> list[tuple[str, Problem]]:
    """Each name that is nearly one of ours, as the name that was meant and a problem. Others are the user's own.

    For a guard that is an error, since the run would otherwise go on without the guard.
    """
    found = []
    for name in sorted(names):
        if meant := _meant_by(name):
            # Such as rackwire_uplinks_of_spines, which people define in order to build ours from it.
            is_users_own = name.startswith(f"{meant}_")
            kind = error if row_of(meant.removeprefix(PREFIX)).is_guard and not is_users_own else warning
            message = f"{name} is not a variable of this collection"
            found.append((meant, kind(Code.MISSPELT_VARIABLE, None, message, f"Did you mean {meant}?")))
    return found


@cache
def _meant_by(name: str) -> str | None:
    word = name.lower()
    if name in NAMES or name.startswith(("_", "ansible_")):
        return None
    if word.startswith(PREFIX):
        close = difflib.get_close_matches(word.removeprefix(PREFIX), _ROWS, n=1, cutoff=0.8)
        return PREFIX + close[0] if close else None
    # The slip may be in the prefix itself.
    close = [] if f"_{PREFIX}" in word else difflib.get_close_matches(word, NAMES, n=1, cutoff=0.9)
    return close[0] if close else None
