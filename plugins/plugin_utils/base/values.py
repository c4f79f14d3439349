"""Plain values as people type them: in YAML, on a command line, or in a survey, where all is text."""

import ast
import json
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from .problems import BadValue, choose_from, quoted

LONGEST_LITERAL = 100_000

_BOOLEANS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def unpacked(value: object) -> object:
    """The list or mapping that a string spells in JSON or Python; any other value as it is."""
    if not isinstance(value, str) or not value.lstrip().startswith(("{", "[")):
        return value
    if len(value) > LONGEST_LITERAL:
        raise BadValue(f"a value is longer than {LONGEST_LITERAL} characters", "Shorten it.")
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(value.strip())
    return value


def as_bool(value: object) -> bool:
    try:
        return _BOOLEANS[str(value).strip().lower()]
    except KeyError:
        raise BadValue(f"{quoted(value)} is not a boolean", "Write true or false.") from None


def as_int(value: object, lowest: int, highest: int, what: str = "a number") -> int:
    text = str(value).strip().removesuffix(".0")
    if not re.fullmatch(r"[0-9]{1,18}", text) or not lowest <= int(text) <= highest:
        raise BadValue(f"{quoted(value)} is not {what}", f"Use a whole number from {lowest} to {highest}.")
    return int(text)


def as_text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise BadValue(f"{quoted(value)} is not text", "Write one value, in quotes.")
    return str(value).strip()


def as_choice(value: object, choices: Collection[str], what: str) -> str:
    word = str(value).strip().lower()
    if word not in choices:
        raise BadValue(f"unknown {what} {quoted(value)}", choose_from(word, choices))
    return word


def as_list(value: object) -> list[object]:
    """Make a list from a list, one value, or text with commas or line breaks between its items."""
    value = unpacked(value)
    if isinstance(value, str):
        # A comma inside brackets belongs to a port pattern such as xe-0/0/[1,3].
        return [item.strip() for item in re.split(r"[,\n](?![0-9, -]{0,200}\])", value) if item.strip()]
    if isinstance(value, list | tuple | range):
        return list(value)
    return [] if value is None else [value]


def parse_names(value: object) -> frozenset[str]:
    return frozenset(map(as_text, as_list(value)))


def parse_url(value: object, example: str, for_credentials: str) -> str:
    """Never quotes it, in case it holds a password. `for_credentials` says where one belongs."""
    url = as_text(value)
    if "@" in url:
        raise BadValue("the URL holds credentials", for_credentials)
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    raise BadValue("it is not an HTTP or HTTPS URL", f"Write it as {example}")


def as_mapping(value: object, keys: Iterable[str] | None = None) -> dict[str, Any]:
    """Read a mapping. Given `keys`, it may have no others, and their letter case does not matter."""
    value = unpacked(value)
    if not isinstance(value, Mapping):
        raise BadValue(f"{quoted(value)} is not a mapping", 'Write it as {"key": value, ...}.')
    if keys is None:
        return {str(key): item for key, item in value.items()}
    known = list(keys)
    mapping = {as_choice(key, known, "key"): item for key, item in value.items()}
    if len(mapping) < len(value):
        raise BadValue("a key is given twice, in different letter case", "Keep one of them.")
    return mapping


def required(mapping: Mapping[str, object], key: str, hint: str = "Add it.") -> object:
    if is_blank(mapping.get(key)):
        raise BadValue(f"{key} is missing", hint)
    return mapping[key]
