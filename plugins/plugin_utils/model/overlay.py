"""VNIs, route targets and VRFs: how the inventory numbers them, and what is asked of a leaf."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import IPv4Address

from ..base.problems import BadValue, about, quoted
from ..base.values import as_int, as_mapping, as_text
from .deployment import checksum
from .vlans import DEFAULT_VLAN, parse_vlan

HIGHEST_VNI = 2**24 - 2
PLACEHOLDER = "{vni}"
_LONGEST_FABRIC_IN_VLAN_NAME = 18  # a VLAN's name has 32 characters
_RECEIPT = re.compile(r"rackwire-(?P<fabric>\S+)-vlan(?P<vlan>[0-9]{1,4})-(?P<word>vni|evi)(?P<vni>[0-9]{1,8})")


@dataclass(frozen=True)
class VniClaim:
    vlan: int
    vni: int
    target: str | None = None  # None leaves it to the leaf's habit


@dataclass(frozen=True)
class VrfClaim:
    name: str
    vni: int
    target: str | None = None
    has_ipv6: bool = False
    vlan: int | None = None  # for a family that gives an L3 VNI a VLAN


@dataclass(frozen=True)
class Receipt:
    """Shows that we mapped a VLAN to a VNI. A mapping takes no description, so an empty list bears this name."""

    fabric: str
    vlan: int
    vni: int
    owns_section: bool = False  # we also made the section that has its route targets, which goes with its last VNI

    @classmethod
    def parse(cls, name: str) -> "Receipt | None":
        found = _RECEIPT.fullmatch(name)
        return cls(found["fabric"], int(found["vlan"]), int(found["vni"]), found["word"] == "evi") if found else None

    def __str__(self) -> str:
        return f"rackwire-{self.fabric}-vlan{self.vlan}-{'evi' if self.owns_section else 'vni'}{self.vni}"


@dataclass(frozen=True)
class Numbering:
    """One switch's variables for VNIs."""

    base: int | None = None
    by_vlan: Mapping[int, int | None] = field(default_factory=dict)  # None keeps a VLAN on its leaf
    target_pattern: str | None = None
    is_managed: bool = True

    @property
    def is_set(self) -> bool:
        return self.base is not None or any(self.by_vlan.values())

    def target_for(self, vni: int) -> str | None:
        return target_from(self.target_pattern, vni) if self.target_pattern else None


@dataclass(frozen=True)
class OverlayState:
    """A VLAN's VNI or a VRF, as the journal and the report store it."""

    vlan: int | None  # None if it is a VRF
    vrf: str | None
    vni: int | None
    targets: tuple[str, ...] = ()  # none if the switch picks them

    def __str__(self) -> str:
        return ", ".join([f"VNI {self.vni or 'none'}", *(f"target {each}" for each in self.targets)])


@dataclass(frozen=True)
class OverlayRestoration:
    """What an undo puts back of a VNI or a VRF that did not simply follow its ports. None is one that is not there."""

    left_as: OverlayState | None
    back_to: OverlayState | None


@dataclass(frozen=True)
class RailUse:
    """A VRF in which a node has a rail on a switch, or is to."""

    node: str
    vrf: str
    has_it: bool
    gets_it: bool  # after the switch's plan
    may_be_running: bool


@dataclass(frozen=True)
class Numbers:
    """What a VLAN's VNI or a VRF must have in common with its twin on the other switch of a pair."""

    vni: int
    targets: frozenset[str]  # those that it both imports and exports; none if they cannot be told

    def disagree_with(self, claim: VniClaim | VrfClaim) -> bool:
        return self.vni != claim.vni or bool(claim.target and self.targets and claim.target not in self.targets)


@dataclass(frozen=True)
class OverlaySide:
    """What one switch of a pair has, or is to have, for the other to do likewise. VLANs are as in 200,300-310."""

    present: Mapping[int, int]  # VNIs by VLAN, as they were read
    planned: Mapping[int, int]
    needs: Mapping[str, str]  # by node, those of its ports' VLANs that have a VNI
    servers: Mapping[str, str]  # by node, the VLANs on which a server may be running; "" is for ports of no node's
    carried_now: str
    carried: str  # after its plan
    vlans: str  # all that exist
    vrf_vlans: Mapping[str, int]  # by VRF, the VLAN of its L3 VNI
    local_needs: Mapping[str, str]  # by node, those of its ports' VLANs that have no VNI
    spare_vlans: str  # those of our making that it keeps without a VNI, even if nothing uses them
    lasting_vlans: str  # those that no run prunes there
    rails: tuple[RailUse, ...] = ()
    # By the name of each VNI and VRF. Of those that it is to have, only the ones whose numbers it has considered.
    present_numbers: Mapping[str, Numbers] = field(default_factory=dict)
    planned_numbers: Mapping[str, Numbers] = field(default_factory=dict)


def vlan_name(fabric: str, vlan: int) -> str:
    """The name that shows a VLAN to be of our making."""
    is_short = len(fabric) <= _LONGEST_FABRIC_IN_VLAN_NAME
    return f"rackwire-{fabric if is_short else f'{fabric[:9]}-{checksum(fabric, 8)}'}-{vlan}"


def bears_our_name(name: str | None, fabric: str, vlan: int) -> bool:
    """A driver may put the VLAN's place before its name."""
    return (name or "").rpartition("/")[2] == vlan_name(fabric, vlan)


def vni_subject(vlan: int) -> str:
    return f"the VNI of VLAN {vlan}"


def vrf_subject(name: str) -> str:
    return f"VRF {name}"


def parse_vni(value: object) -> int:
    return as_int(value, 1, HIGHEST_VNI, "a VNI")


def parse_vnis(value: object) -> dict[int, int | None]:
    by_vlan: dict[int, int | None] = {}
    vlans_by_vni: dict[int, int] = {}
    for key, given in as_mapping(value).items():
        vlan = parse_vlan(key)
        with about(f"VLAN {vlan}"):
            vni = None if str(given).strip().lower() == "none" and given is not None else parse_vni(given)
        if vlan in by_vlan:
            raise BadValue(f"VLAN {vlan} is given twice", "Keep one.")
        if vni and vlan == DEFAULT_VLAN:
            raise BadValue(f"VLAN {vlan} is given a VNI, and every unused port is on it", "Use another VLAN.")
        if vni and vlans_by_vni.setdefault(vni, vlan) != vlan:
            raise BadValue(f"VLANs {vlans_by_vni[vni]} and {vlan} both have VNI {vni}", "Give each its own.")
        by_vlan[vlan] = vni
    return by_vlan


def parse_target_pattern(value: object) -> str:
    pattern = re.sub(r"\{ *vni *\}", PLACEHOLDER, _unprefixed(value), flags=re.IGNORECASE)
    if PLACEHOLDER not in pattern or not _is_target(pattern.replace(PLACEHOLDER, "1")):
        hint = f'Write it in quotes, as "65000:{PLACEHOLDER}", so that each VNI has a target of its own.'
        raise BadValue(f"{quoted(value)} is not a pattern for route targets", hint)
    return pattern


def parse_target(value: object) -> str:
    if not _is_target(target := _unprefixed(value)):
        raise BadValue(f"{quoted(value)} is not a route target", 'Write it in quotes, as "65000:100".')
    return target


def target_from(pattern: str, vni: int) -> str:
    if not _is_target(target := pattern.replace(PLACEHOLDER, str(vni))):
        hint = f"Only one half may be above 65535: use a pattern such as 65000:{PLACEHOLDER}, or a lower VNI."
        raise BadValue(f"{target} is too large for a route target", hint)
    return target


def _unprefixed(value: object) -> str:
    return as_text(value).removeprefix("target:")


def _is_target(text: str) -> bool:
    """RFC 4360 and 5668: six bytes, of which the first two or four are an AS number or an address."""
    found = re.fullmatch(r"([1-9][0-9]{0,9}|[0-9.]{7,15}):(0|[1-9][0-9]{0,9})", text)
    if not found:
        return False
    try:
        first = int(found[1]) if found[1].isdecimal() else max(int(IPv4Address(found[1])), 2**16)
    except ValueError:
        return False
    return max(first, int(found[2])) < 2**32 and min(first, int(found[2])) < 2**16
