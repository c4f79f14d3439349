"""Finds what is wrong in a record, since a person may have edited it, and an undo would act on what it says."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache, partial
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints

from ..base.problems import quoted

_Check = Callable[[Any], None]


class Damage(Exception):
    def __init__(self, fault: str, *keys: object) -> None:
        self.fault, self.keys = fault, keys

    def __str__(self) -> str:
        return f"{'.'.join(map(str, self.keys)) or 'it'} {self.fault}"


@cache
def checker(kind: Any) -> _Check:
    """Make the function that raises Damage unless JSON's data spells this type, apart from unknown keys."""
    arguments = get_args(kind)
    if NoneType in arguments:
        check = checker(next(each for each in arguments if each is not NoneType))
        return lambda data: None if data is None else check(data)
    if get_origin(kind) in (tuple, frozenset):
        return partial(_check_list, checker(arguments[0]))
    if isinstance(kind, type) and is_dataclass(kind):
        needed = [each.name for each in fields(kind) if each.default is each.default_factory is MISSING]
        return partial(_check_object, {name: checker(hint) for name, hint in get_type_hints(kind).items()}, needed)
    if isinstance(kind, type) and issubclass(kind, Enum):
        values = [each.value for each in kind]
        return partial(_check_value, values.__contains__, f"one of {', '.join(map(str, values))}")
    # YAML makes a number of text that has only digits.
    types, what = {bool: ((bool,), "true or false"), int: ((int,), "a number"), str: ((str, int), "text")}[kind]
    return partial(_check_value, lambda data: type(data) in types, what)


def _check_value(is_good: Callable[[Any], bool], what: str, data: object) -> None:
    if not is_good(data):
        raise Damage(f"is {'null' if data is None else quoted(data)}, and not {what}")


def _check_list(check: _Check, data: object) -> None:
    if not isinstance(data, list):
        raise Damage("is not a list")
    for number, item in enumerate(data):
        _check_part(check, item, number)


def _check_object(checks: Mapping[str, _Check], needed: list[str], data: object) -> None:
    if not isinstance(data, Mapping):
        raise Damage("is not an object")
    for name, check in checks.items():
        if name in data:
            _check_part(check, data[name], name)
        elif name in needed:
            raise Damage("is missing", name)


def _check_part(check: _Check, data: object, key: object) -> None:
    try:
        check(data)
    except Damage as damage:
        raise Damage(damage.fault, key, *damage.keys) from None
