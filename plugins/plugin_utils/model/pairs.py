"""Pairs of switches, and the ID by which both know an MLAG or a vPC, as docs/formats.md defines it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..base.problems import BadValue, quoted
from ..base.values import as_int, as_mapping, is_blank, required
from .mac import canonical_mac
from .portnames import PortNaming, split_name

VERSION = 1
HIGHEST_ID = 4096
# Cabling gives IDs below 800, and each has a second choice that is this much higher. Every family takes up to 2000.
SECOND_CHOICE = 1000
SPARE_IDS = range(2000, 1800, -1)
MENDING_A_PAIR = "Correct rackwire_switch_pairs, or run apply_switches with both switches in the inventory."
_MOST_LANES = 8
_HIGHEST_DERIVED = 799


@dataclass(frozen=True)
class Pair:
    """Two switches, each by inventory name or chassis ID. The ports of the first number their shared port-channels."""

    first: str
    second: str

    @classmethod
    def of(cls, one: str, other: str) -> "Pair":
        """Names are sorted, so that their order cannot matter. IDs are not, since a replacement has a new one."""
        return cls(one, other) if canonical_mac(one) or canonical_mac(other) else cls(*sorted((one, other)))

    @property
    def names(self) -> frozenset[str]:
        return frozenset({self.first, self.second})


@dataclass(frozen=True)
class SharedBond:
    """A portgroup with members on both switches of a pair."""

    portgroup: str
    peer: str | None  # the other switch, if the inventory has it
    derived_id: int | None  # None if its cabling gives none
    stored_id: int | None
    peer_ports: tuple[str, ...] = ()  # its members on the other switch, as Ironic spells them


@dataclass(frozen=True)
class Half:
    """What one switch's port-channel has that Ironic does not ask for, and that a new other half must have too."""

    own_mtu: int | None
    style: str | None
    is_held: bool  # every member is quarantined


@dataclass(frozen=True)
class IdUse:
    """An ID that a port-channel has, or that Ironic keeps for one."""

    number: int
    portgroup: str | None  # None if it is no portgroup's that we know
    place: str  # for people, as in "on tor-1 Port-Channel5"
    half: Half | None = None  # None if Ironic keeps it
    channel: str | None = None  # likewise
    members: tuple[str, ...] = ()
    is_by_operation: bool = False  # create_portchannel made it


@dataclass(frozen=True)
class PairSide:
    """What one switch of a pair has, for the other to plan with, and for update_ironic to store."""

    domain: str
    missing: tuple[str, ...]  # what its set-up lacks
    uses: tuple[IdUse, ...]
    bonds: tuple[SharedBond, ...]
    family: str = ""
    fixed_vlans: str | None = None  # those that it has and its peer link carries, where we may add none
    identity: str | None = None  # the same on two switches that are connected as a pair, and on no others
    channels: frozenset[str] = frozenset()  # all of its port-channels


def describe_missing_peer(host: str, peer: str) -> str:
    return f"{host} is paired with {quoted(peer)}, which the inventory lacks"


def derived_id(port_ids: Iterable[str], naming: PortNaming) -> int | None:
    """The ID of a bond with these ports on the pair's first switch. No two ports give the same one."""
    return min(filter(None, (_number_of(port_id, naming) for port_id in port_ids)), default=None)


def _number_of(port_id: str, naming: PortNaming) -> int | None:
    kind, position = split_name(port_id)
    is_breakout = kind == "ethernet" and "/" in position
    if (
        naming.counts_lanes
        and not is_breakout
        and (lane := re.match(r"(?:[01]/)?([1-7]?[0-9]{1,2})(?![0-9/])", position))
    ):
        return int(lane[1]) or _HIGHEST_DERIVED
    slot = "1/" if naming.has_slots else ""
    found = re.fullmatch(rf"{slot}([1-9][0-9]?)(?:/([1-{_MOST_LANES}]))?", position)
    return int(found[1]) + 100 * (int(found[2] or 1) - 1) if found else None


def parse_stored_id(value: object) -> int | None:
    """Read a portgroup's `extra.rackwire`."""
    if is_blank(value) or value == {}:
        return None
    keys = as_mapping(value)
    if str(keys.get("version")) != str(VERSION):
        hint = f"Write {dict(stored_form(5))}, or upgrade this collection."
        raise BadValue(f"its version is {quoted(keys.get('version'))}, not {VERSION}", hint)
    return as_int(required(keys, "pair_id"), 1, HIGHEST_ID, "an MLAG or vPC ID")


def stored_form(number: int) -> Mapping[str, int]:
    return {"version": VERSION, "pair_id": number}
