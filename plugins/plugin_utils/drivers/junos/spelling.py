"""Junos may store a value otherwise than it was sent, and deletes only what is named as it is stored.

So statements are compared in one canonical spelling, and commands are written in the switch's own.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from ipaddress import ip_address

from ...model.vlans import HIGHEST_VLAN, spans
from .statements import Statement, Statements

_SPAN = re.compile(r"([0-9]{1,4})(?:-([0-9]{1,4}))?")


def folded(statements: Iterable[Statement]) -> Statements:
    """One interface's statements, with neighbouring VLAN IDs among its members as ranges."""
    statements = frozenset(statements)
    members = {each for each in statements if _is_numbered_member(each)}
    return (statements - members) | _listing(members, ())


def as_stored(wanted: Statements, stored: Statements) -> Statements:
    """The wanted statements, keeping each stored ID or range that is wanted whole. Junos deletes no part of a range."""
    members = {each for each in wanted if _is_numbered_member(each)}
    vlans = _ids(members)
    kept = {each for each in stored if _is_numbered_member(each) and _ids([each]) <= vlans}
    return (wanted - members) | kept | _listing(members, _ids(kept))


def numbered_members(statements: Iterable[Statement]) -> set[int]:
    return _ids(filter(_is_numbered_member, statements))


def canonical_words(statements: Iterable[Statement]) -> dict[str, str]:
    """The IPv6 addresses and prefixes that are not spelt canonically, each with the spelling that is."""
    found = {}
    for word in {word for statement in statements for word in statement if word.count(":") > 1}:
        address, slash, length = word.partition("/")
        with suppress(ValueError):
            found[word] = f"{ip_address(address)}{slash}{length}"
    return {word: canonical for word, canonical in found.items() if word != canonical}


def respelt(statements: Iterable[Statement], words: Mapping[str, str]) -> Statements:
    return frozenset(tuple(words.get(word, word) for word in statement) for statement in statements)


def _is_numbered_member(statement: Statement) -> bool:
    return statement[3:4] == ("0",) and statement[-3:-1] == ("vlan", "members") and bool(_SPAN.fullmatch(statement[-1]))


def _ids(members: Iterable[Statement]) -> set[int]:
    found = filter(None, (_SPAN.fullmatch(each[-1]) for each in members))
    return {vlan for span in found for vlan in range(int(span[1]), min(int(span[2] or span[1]), HIGHEST_VLAN) + 1)}


def _listing(members: Collection[Statement], left_out: Collection[int]) -> set[Statement]:
    stems = {each[:-1] for each in members}
    return {(*stem, span) for stem in stems for span in spans(_ids(members).difference(left_out))}
