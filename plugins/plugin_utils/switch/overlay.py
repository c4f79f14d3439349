"""A leaf's VNIs and VRFs in no vendor's words, and what a dialect must do to have them."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from ..base.codes import Code
from ..base.problems import Refusal
from ..model.overlay import PLACEHOLDER, OverlayState

UNMANAGING = "If the switch is to have no VNIs from us, set rackwire_manage_vnis to false for it."
SETTING_A_PATTERN = f'Set rackwire_route_target to the pattern of the whole fabric, such as "65000:{PLACEHOLDER}".'
_Way = TypeVar("_Way", bound=Hashable)
# One of a driver's lines, after the headings that it stands under. With an empty line, it is the last heading's block.
Statement = tuple[str, ...]


@dataclass(frozen=True)
class Extension:
    """What carries a network from leaf to leaf. Two are equal if they have the same lines."""

    name: str
    vni: int | None
    syntax: frozenset[Statement]  # only the lines that we would set, so none holds a secret
    made_by: str | None = field(default=None, compare=False)  # a fabric
    imports: frozenset[str] = field(default=frozenset(), compare=False)  # the route targets that are in effect
    exports: frozenset[str] = field(default=frozenset(), compare=False)
    is_automatic: bool = field(default=False, compare=False)  # it has no targets of its own, and takes the switch's
    lacks: tuple[str, ...] = field(default=(), compare=False)  # each line that it needs in order to work
    rewrites_targets: bool = field(default=False, compare=False)  # BGP gives others' automatic ones its own AS number
    unapplied: frozenset[str] = field(default=frozenset(), compare=False)  # as of an Interface

    @property
    def targets(self) -> frozenset[str]:
        return self.imports | self.exports


@dataclass(frozen=True)
class Vni(Extension):
    """A VLAN's mapping, with its replication and its targets."""

    vlan: int = 0
    is_checked_by_pair: bool = field(default=False, compare=False)  # the VLAN stops while the two switches differ
    holds_vlan: bool = field(default=False, compare=False)  # the VLAN cannot be without it
    flood_group: str | None = field(default=None, compare=False)  # None is ingress replication
    is_bundled: bool = field(default=False, compare=False)  # its routes name its VNI, so a shared target joins nothing

    @property
    def state(self) -> OverlayState:
        return OverlayState(self.vlan, None, self.vni, () if self.is_automatic else tuple(sorted(self.targets)))


@dataclass(frozen=True)
class Vrf(Extension):
    """A routing table, with its L3 VNI."""

    table: str = ""  # its own name
    vlan: int | None = field(default=None, compare=False)  # that its L3 VNI takes
    has_ipv6: bool = field(default=False, compare=False)
    is_blank: bool = field(default=False, compare=False)  # nothing but its name is configured
    members: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False)  # interfaces, with prefixes

    @property
    def state(self) -> OverlayState:
        return OverlayState(None, self.table, self.vni, () if self.is_automatic else tuple(sorted(self.targets)))


@dataclass(frozen=True)
class VniStatus:
    """What the switch says of one VNI."""

    fault: str | None = None  # its words, if the VNI is not up
    remote_vteps: frozenset[str] | None = None  # None where it does not list them, as with multicast
    is_of_instance: bool = False  # they are those of all its instance's VNIs, so one that is listed may lack this VNI


def require_set_up(lacking: Iterable[str], purpose: str) -> None:
    """Refuse if the leaf lacks any of what the network team sets up."""
    if listed := ", ".join(lacking):
        hint = f"Have the network team configure that. {UNMANAGING}"
        raise Refusal(Code.OVERLAY_NOT_READY, f"{purpose} needs what the switch lacks: {listed}", hint)


def the_habit(ways: Iterable[_Way], what: str, hint: str) -> _Way | None:
    """The one way in which the leaf does something, or None if it has no example. With several, it cannot be told."""
    found = sorted(set(ways), key=str)
    if len(found) > 1:
        message = f"{what} cannot be told, since the switch has both `{found[0]}` and `{found[1]}`"
        raise Refusal(Code.OVERLAY_NOT_READY, message, hint)
    return found[0] if found else None


def distinguisher(router_id: str, wanted: int, taken: Iterable[str]) -> str:
    """An RD that no other instance of the leaf has. Only 16 bits follow an address."""
    used = set(taken)
    numbers = ((wanted + step - 1) % 65535 + 1 for step in range(len(used) + 1))
    return next(each for number in numbers if (each := f"{router_id}:{number}") not in used)


def number_for_vrf(vni: int) -> int:
    """For its RD: the VNI if that fits, and never a number that a VLAN may want."""
    return vni if 4096 <= vni <= 65535 else 4096 + vni % 61440
