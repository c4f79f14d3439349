"""Interface names, and which spellings name the same interface. Each switch family has its own rules."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..base.problems import BadValue, quoted

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9 /:._-]{0,63}(\(Port[0-9]{1,3}\))?")  # some aliases are as Eth1(Port1)


@dataclass(frozen=True)
class PortNaming:
    """How a family names its interfaces. By default a name is free text, and is never abbreviated."""

    # Words before a port's number that may be cut short, in lower case. None lets any word be.
    kinds: tuple[str, ...] | None = ()
    # Names that look like an abbreviation and are none. Linux's eth0 can stand beside an Ethernet0.
    whole_names: str = "eth[0-9]+"
    # Port IDs that only the switch can translate to a name, such as the SNMP index that its LLDP sends.
    aliases: str | None = None
    # Whether every name has a number, so that a bare word in a list of ports is a mistake.
    always_numbered: bool = False
    # Whether a slot comes before the port's number even in a switch that has only one, as in Ethernet1/5.
    has_slots: bool = False
    # Whether a port's number is that of its first lane, and so may be 0, or far above the count of ports.
    counts_lanes: bool = False
    # A pattern and its replacement, which turn the port ID that LLDP sends into the name in the configuration.
    respelling: tuple[str, str] | None = None

    def respelt(self, port_id: str) -> str:
        """The name for a port ID. One that has the replacement already, as Ethernet1 has of Eth1, stays as it is."""
        if not self.respelling:
            return port_id
        pattern, template = self.respelling

        def replacement(found: re.Match[str]) -> str:
            new = found.expand(template)
            return found[0] if len(new) > len(found[0]) and port_id.startswith(new, found.start()) else new

        return re.sub(pattern, replacement, port_id)

    def may_be_same(self, one: str, other: str) -> bool:
        """Whether two spellings can name one interface: the same position, and one kind short for the other."""
        (kind, position), (other_kind, other_position) = split_name(self.respelt(one)), split_name(self.respelt(other))
        return position == other_position and self.is_same_kind(kind, other_kind, position)

    def is_same_kind(self, one: str, other: str, position: str) -> bool:
        if one == other:
            return True
        short, long = sorted((one, other), key=len)
        if not (short and position and long.startswith(short)) or re.fullmatch(self.whole_names, short + position):
            return False
        return self.kinds is None or self.has_kind(short)

    def has_kind(self, word: str) -> bool:
        """Whether the word is one of the family's kinds, in full or cut short."""
        return bool(word) and any(kind.startswith(word) for kind in self.kinds or ())

    def is_alias(self, port_id: str) -> bool:
        return bool(self.aliases and re.fullmatch(self.aliases, port_id))


# For a switch whose family is not known, such as one outside the inventory. Taking two spellings for one port stops
# a node, while missing that they are one could give a port to two nodes, so this errs towards the first.
ANY_FAMILY = PortNaming(kinds=None, aliases="[0-9]+")


def parse_port_name(value: object) -> str:
    name = str(value).strip(" ")
    if not _NAME.fullmatch(name):
        raise BadValue(f"{quoted(value)} is not an interface name", "Use the name that the switch shows for the port.")
    return name


@lru_cache(maxsize=4096)
def split_name(name: str) -> tuple[str, str]:
    """Split a name into its kind and position: `Gi 1/0/1` gives ("gi", "1/0/1"). Unit 0 stands for its port."""
    text = name.lower().replace(" ", "").removesuffix(".0")
    position = text.lstrip("abcdefghijklmnopqrstuvwxyz_-")
    return text.removesuffix(position), position


def natural_order(name: str) -> tuple[str, list[int]]:
    """A sort key that puts port 2 before port 10."""
    return split_name(name)[0], [int(number) for number in re.findall(r"[0-9]{1,18}", name)]


def first_namesakes(spellings: Sequence[str], naming: PortNaming) -> dict[int, int]:
    """Map the index of each spelling that may name the same interface as another to the index of the first such other.

    It does not compare every pair, because thousands of them may be alike.
    """
    alike: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, spelling in enumerate(spellings):
        kind, position = split_name(naming.respelt(spelling))
        alike[position, kind].append(index)
    candidates = {name: indexes[:2] for name, indexes in alike.items()}
    # In this order, each kind comes after those that it begins with, and before any that begins otherwise.
    shorter: list[tuple[str, str]] = []
    for position, kind in sorted(alike):
        shorter = [(at, short) for at, short in shorter if at == position and kind.startswith(short)]
        for _, short in shorter:
            if naming.is_same_kind(short, kind, position):
                candidates[position, kind].append(alike[position, short][0])
                candidates[position, short].append(alike[position, kind][0])
        shorter.append((position, kind))
    namesakes = {}
    for name, indexes in alike.items():
        earliest = sorted(candidates[name])[:2]
        for index in indexes if len(earliest) > 1 else ():
            namesakes[index] = earliest[1] if earliest[0] == index else earliest[0]
    return dict(sorted(namesakes.items()))


class NameIndex:
    """Finds a switch's own name for an interface, from any spelling of it."""

    def __init__(self, names: Iterable[str], naming: PortNaming) -> None:
        self._naming = naming
        self._by_position: dict[str, list[str]] = {}
        for name in names:
            self._by_position.setdefault(split_name(name)[1], []).append(name)

    def at_position_of(self, spelling: str) -> list[str]:
        return self._by_position.get(split_name(spelling)[1], [])

    def find(self, spelling: str) -> str | None:
        """The interface that the spelling names in full, else the only one that it is short for, else None."""
        spelling = self._naming.respelt(spelling)
        found = [name for name in self.at_position_of(spelling) if self._naming.may_be_same(name, spelling)]
        if spelling in found:
            return spelling
        found = [name for name in found if split_name(name) == split_name(spelling)] or found
        return found[0] if len(found) == 1 else None
