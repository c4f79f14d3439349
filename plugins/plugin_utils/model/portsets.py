"""The lists of names, globs and ranges that port policy is written in."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property

from ..base.problems import BadValue, quoted
from ..base.values import as_list, as_text
from .portnames import PortNaming, split_name
from .vlans import parse_ranges

_HIGHEST_PORT = 1023
_LONGEST_PATTERN = 200
_LABEL = re.compile(r"(?i)\(port[0-9]{1,3}\)$")  # of an alias such as Eth1(Port1)
_PATTERN = re.compile(
    r"(?P<kind>[a-z_-]*)(?P<stem>[a-z0-9/:.*?_-]*?)(?:(?P<span>[0-9]+-[0-9]+)|\[(?P<set>[0-9,-]+)\])?"
)


@dataclass(frozen=True)
class _Pattern:
    naming: PortNaming
    kind: str
    stem: str  # the position, or a glob of it, up to any range
    numbers: frozenset[int] | None  # the range that follows the stem

    def matches(self, name: str) -> bool:
        kind, position = split_name(self.naming.respelt(name))
        stem = position
        if self.numbers is not None:
            stem = position.rstrip("0123456789")
            if stem == position or int(position[len(stem) :]) not in self.numbers:
                return False
        if fnmatchcase(kind + stem, self.kind + self.stem):
            return True
        return self.naming.is_same_kind(kind, self.kind, position) and fnmatchcase(stem, self.stem)

    def matches_alias(self, alias: str) -> bool:
        return self.matches(alias) or self.matches(_LABEL.sub("", alias))

    @property
    def is_of_aliases(self) -> bool:
        example = self.kind + re.sub("[*?]", "1", self.stem) + ("" if self.numbers is None else "1")
        return self.naming.is_alias(example)


@dataclass(frozen=True)
class PortSet:
    """Ports by name (`swp49s0`), glob (`Te1/1/*`) or range (`Gi1/0/1-24`, `xe-0/0/[0-3,8]`)."""

    patterns: tuple[_Pattern, ...] = ()
    by_alias: frozenset[str] | None = None  # the ports whose alias it lists; None until the switch is read

    def on_switch(self, names: Collection[str], aliases: Mapping[str, str]) -> "PortSet":
        """With the ports that it lists by alias. An entry that fits a name means no alias, since some look alike."""
        others = [each for each in self.patterns if not any(map(each.matches, names))]
        ports = (name for alias, name in aliases.items() if any(each.matches_alias(alias) for each in others))
        return replace(self, by_alias=frozenset(ports))

    def has_alias(self, alias: str) -> bool:
        return any(pattern.matches_alias(alias) for pattern in self.patterns)

    def may_have(self, name: str) -> bool:
        """Until the switch is read, an alias may be that of any port."""
        return name in self or (self.by_alias is None and any(each.is_of_aliases for each in self.patterns))

    def __contains__(self, name: str) -> bool:
        if name not in self._answers:
            self._answers[name] = name in (self.by_alias or ()) or any(each.matches(name) for each in self.patterns)
        return self._answers[name]

    def __bool__(self) -> bool:
        return bool(self.patterns)

    @cached_property
    def _answers(self) -> dict[str, bool]:
        """Each plan asks about every port of the switch, several times."""
        return {}


def parse_ports(value: object, naming: PortNaming) -> PortSet:
    parts = (as_text(part) for item in as_list(value) for part in as_list(as_text(item)))
    return PortSet(tuple(pattern for part in parts for pattern in _spellings(part, naming)))


def _spellings(text: str, naming: PortNaming) -> Iterator[_Pattern]:
    """An entry may be written as LLDP sends it, where the configuration has another spelling."""
    yield _parse_pattern(text, naming)
    if (respelt := naming.respelt(text)) != text:
        with suppress(BadValue):
            yield _parse_pattern(respelt, naming)


def _parse_pattern(value: object, naming: PortNaming) -> _Pattern:
    whole = as_text(value).lower().replace(" ", "").removesuffix(".0")
    text = _LABEL.sub("", whole) if naming.is_alias(whole) else whole
    found = _PATTERN.fullmatch(text) if len(text) <= _LONGEST_PATTERN and not text[:1].isdigit() else None
    if not found or _can_match_nothing(text, found["kind"], found["stem"], naming):
        raise BadValue(
            f"{quoted(value)} is not a port name, glob or range",
            "Write each in full: Gi1/0/1, Gi1/0/1-24, Te1/1/* or xe-0/0/[0-3,8].",
        )
    written_range = found["span"] or found["set"]
    numbers = parse_ranges(written_range, 0, _HIGHEST_PORT, "a port number") if written_range else None
    label = "" if written_range else whole.removeprefix(text)
    return _Pattern(naming, found["kind"], found["stem"] + label, numbers)


def _can_match_nothing(text: str, kind: str, stem: str, naming: PortNaming) -> bool:
    """Whether the pattern is a slip of the pen. It is refused, since a deny list would otherwise protect nothing."""
    if text == kind:
        return not text or naming.always_numbered or naming.has_kind(kind)
    if "/" in stem or naming.has_kind(kind):
        # Only numbers follow such a kind, so this is a range or a list in a form that we do not read: Gi1/0/1-Gi1/0/8.
        return bool(re.search(r"[0-9].*[a-z_-]", stem))
    # Other names may go on with letters, as swp49s0 does, but not with a second name or a range: swp1-swp4, swp1-4s0.
    return bool(re.search(rf"[0-9](-[0-9]|(-|to)?{re.escape(kind)}[0-9]|to[0-9])", stem))
