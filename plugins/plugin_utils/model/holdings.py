"""Which tenants have which VLANs, found by VLAN and segment, so that no switch reads those of the whole fleet."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..base.packed import NOTHING, Packed, pack
from .vlans import Vlans, parse_vlans

# VLANs are looked up in blocks of this many, so that a trunk of thousands takes few keys.
_BLOCK = 16
NOBODY = ""
_EVERYWHERE = "*"

vlans_in = lru_cache(maxsize=1024)(parse_vlans)


@dataclass(frozen=True)
class Holding:
    """VLANs that a tenant has on a switch, or asks for there, with one of its nodes that shows this."""

    tenant: str
    node: str
    host: str
    vlans: str  # as in 200,300-310


@dataclass(frozen=True)
class VniHolding:
    """A VNI or a route target that a tenant's server reaches from a switch, or is to."""

    number: str
    tenant: str  # NOBODY where the switch has it just as the inventory does, for a VLAN that is no tenant's
    node: str
    host: str
    is_planned: bool = False


def index_by_vni(holdings: Iterable[VniHolding]) -> str:
    """Pack them by number. Two switches stand for all of a tenant's, since whoever asks passes over only its own."""
    alike: dict[tuple[str, str, bool], dict[str, VniHolding]] = defaultdict(dict)
    for each in holdings:
        if len(by_host := alike[each.number, each.tenant, each.is_planned]) < 2:
            by_host.setdefault(each.host, each)
    by_vni = defaultdict[str, list[VniHolding]](list)
    for (number, _, _), by_host in alike.items():
        by_vni[number] += by_host.values()
    return pack(by_vni)


@dataclass(frozen=True)
class VniTie:
    """A gateway joins a VNI or a route target to another VNI, even on a leaf where no server has its VLAN any more."""

    number: str
    vni: int  # that of the VRF, if the number is a VLAN's, and the other way round
    host: str


def index_ties(ties: Iterable[VniTie]) -> str:
    """Pack them by number. One switch stands for all that have the same."""
    by_number = defaultdict[str, dict[int, VniTie]](dict)
    for each in ties:
        by_number[each.number].setdefault(each.vni, each)
    return pack({number: list(by_vni.values()) for number, by_vni in by_number.items()})


@dataclass(frozen=True)
class _Alike:
    """The holdings that have one tenant and the same VLANs. One may stand for all, on however many switches."""

    tenant: str
    vlans: str
    places: str  # with spaces between


@dataclass(frozen=True)
class HoldingIndex:
    """Its parts are packed, and pass between tasks as they are."""

    by_place: str = NOTHING
    groups: str = NOTHING
    groups_by_block: str = NOTHING

    @classmethod
    def of(cls, holdings: Iterable[tuple[str | None, Holding]]) -> "HoldingIndex":
        """Each comes with the segment of its switch. One without a segment may be on any."""
        by_place, places = {}, defaultdict(list)
        for place, (segment, holding) in enumerate(holdings):
            by_place[str(place)] = holding
            for scope in (_EVERYWHERE, _scope(segment)):
                places[scope, holding.tenant, holding.vlans].append(str(place))
        groups, by_block = {}, defaultdict(list)
        for number, ((scope, tenant, vlans), own) in enumerate(places.items()):
            groups[str(number)] = _Alike(tenant, vlans, " ".join(own))
            for block in _blocks(vlans_in(vlans)):
                by_block[f"{scope} {block}"].append(str(number))
        return cls(pack(by_place), pack(groups), pack(by_block))

    def witnesses(
        self,
        vlans: Vlans,
        segments: Iterable[str | None],
        is_of: Callable[[str], bool],
        count: Callable[[Holding], object],
    ) -> list[Holding]:
        """Enough of the holdings that `count` to show which tenants have which of these VLANs, in their order.

        `is_of` picks the tenants. Holdings that cannot be on any of the segments may be left out.
        """
        found, shown = [], defaultdict[str, Vlans](frozenset)
        for group in self._groups_near(vlans, segments):
            if not (is_of(group.tenant) and (news := vlans & vlans_in(group.vlans) - shown[group.tenant])):
                continue
            if place := next((place for place in group.places.split() if count(self.holdings[place])), None):
                found.append(place)
                shown[group.tenant] |= news
        return [self.holdings[place] for place in sorted(found, key=int)]

    @cached_property
    def holdings(self) -> Mapping[str, Holding]:
        return Packed(Holding, self.by_place)

    @cached_property
    def _groups(self) -> Mapping[str, _Alike]:
        return Packed(_Alike, self.groups)

    @cached_property
    def _groups_by_block(self) -> Mapping[str, tuple[str, ...]]:
        return Packed(tuple[str, ...], self.groups_by_block)

    def _groups_near(self, vlans: Vlans, segments: Iterable[str | None]) -> Iterator[_Alike]:
        named = set(segments)
        scopes = map(_scope, (None, *named)) if all(named) else [_EVERYWHERE]
        blocks = _blocks(vlans) if self.holdings else ()
        keys = (f"{scope} {block}" for scope in scopes for block in blocks)
        numbers = {number for key in keys for number in self._groups_by_block.get(key, ())}
        return (self._groups[number] for number in sorted(numbers, key=int))


def _scope(segment: str | None) -> str:
    return f"on {segment or ''}"


def _blocks(vlans: Vlans) -> list[int]:
    return sorted({vlan // _BLOCK for vlan in vlans})
