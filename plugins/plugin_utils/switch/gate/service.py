"""What a physical port gives the server on it, and what of that a change takes away."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

from ...model.attributes import ATTRIBUTES, OWN, SHARED, PortSettings, differing
from ...model.switching import Switching
from ...model.vlans import Vlans, format_vlans
from ..config import SwitchConfig, Unclassed
from .grounds import Grounds
from .unclassed import unclassed_change


@dataclass(frozen=True, kw_only=True)
class Service(PortSettings):
    """The settings that are in effect for the server. `enabled` is its link, and `lines` has only the risky ones."""

    checked_by_pair: object = None
    link_mode: str | None = None
    untagged_doubt: str | None = None
    fallback_vlans: Vlans = frozenset()  # that it has only while its server speaks no LACP
    holders: tuple[PortSettings, ...] = ()  # the port as it is configured, and any port-channel
    unclassed: Unclassed = field(default_factory=dict)  # of their drivers' records

    def describe(self, *, with_mtu: bool) -> str:
        if not self.enabled:
            return "shut"
        parts = [f"routed {self.routing}" if self.routing else f"untagged {self.untagged or 'none'}"]
        if self.switching and self.switching.tagged:
            parts.append(f"tagged {self.switching.describe_tagged()}")
        if self.parent:
            pair_id = f", ID {self.pair_id}" if self.pair_id else ""
            parts.append(f"in {self.parent} ({self.aggregation}{pair_id})")
        if with_mtu:
            parts.append(f"MTU {self.mtu}")
        return ", ".join(parts)


def service_of(
    config: SwitchConfig, name: str, grounds: Grounds, *, has_link: bool, gone: Collection[int] = ()
) -> Service:
    """Read a port's service, which for a member is mostly its port-channel's. `gone` are VLANs that were deleted."""
    port = config.interfaces[name]
    channel = config.interfaces.get(port.parent or "", port)
    switching = _without(channel.switching, gone) if channel.switching and has_link else None
    holders = (port, channel) if port.parent else (port,)
    return replace(
        Service(**channel.values(ATTRIBUTES) | port.values(OWN)),
        enabled=has_link,
        switching=switching,
        routing=port.routing if has_link else None,
        mtu=channel.mtu or port.mtu or (config.routed_mtu if port.routing else grounds.default_mtu),
        aggregation=port.aggregation or channel.aggregation,
        lines=tuple(sorted(port.risky_lines | channel.risky_lines)),
        checked_by_pair=channel.checked_by_pair,
        link_mode=channel.link_mode,
        untagged_doubt=channel.untagged_doubt,
        fallback_vlans=port.fallback_vlans - channel.vlans.difference(gone) if has_link else frozenset(),
        holders=holders,
        unclassed={(each.name, part): words for each in holders for part, words in grounds.unclassed(each).items()},
    )


def _without(switching: Switching, gone: Collection[int]) -> Switching:
    vlans = switching.vlans.difference(gone)
    untagged = switching.untagged if switching.untagged in vlans else None
    translation = frozenset(each for each in switching.translation if each.vlan in vlans)
    return replace(switching, untagged=untagged, vlans=vlans, translation=translation)


def _fallback_vlans(before: Service, after: Service) -> Iterator[str]:
    if lost := before.fallback_vlans - after.fallback_vlans - after.vlans:
        yield f"VLAN {format_vlans(lost)}, if it speaks no LACP"


def _restart(before: Service, after: Service) -> Iterator[str]:
    if before.link_mode != after.link_mode and before.enabled and after.enabled and before.vlans & after.vlans:
        verb = "gets" if after.link_mode else "gives up"
        yield f"its link, briefly, as the port {verb} {after.link_mode or before.link_mode}"


def _doubted(before: Service, after: Service) -> Iterator[str]:
    if after.untagged_doubt and not before.untagged_doubt and before.untagged and before.untagged == after.untagged:
        yield f"perhaps its untagged VLAN {before.untagged}, since {after.untagged_doubt}"


def _half_of_bond(before: Service, after: Service) -> Iterator[str]:
    """Each switch of a pair changes alone, and one that checks its halves takes one down for as long as they differ."""
    if before.checked_by_pair is None or (before.checked_by_pair, before.bond) == (after.checked_by_pair, after.bond):
        return
    if before.bond == after.bond:
        yield "half of its bond while the pair's switches differ"
    else:
        when = "while the two differ" if after.checked_by_pair else "once this one is gone"
        yield f"the other switch's half of its bond {when}"


# Each names what was lost of one kind: first of the attributes, and then of what is only observed.
KINDS_OF_LOSS: list[Callable[[Service, Service], Iterable[str]]] = [
    *dict.fromkeys(rule for attribute in (*SHARED, *ATTRIBUTES) for rule in attribute.losses or ()),
    _fallback_vlans,
    _restart,
    _doubted,
    _half_of_bond,
]


def lost(before: Service, after: Service) -> list[str]:
    return list(dict.fromkeys(what for kind in (*KINDS_OF_LOSS, _by_default) for what in kind(before, after)))


def _by_default(before: Service, after: Service) -> Iterator[str]:
    """What no rule has classed. Much moves when a port joins or leaves a bond, and that is a loss already."""
    if before.parent != after.parent:
        return
    for old, new in zip(before.holders, after.holders, strict=True):
        for attribute in differing(old, new, (each for each in ATTRIBUTES if each.losses is None)):
            yield f"its {attribute.label} ({attribute.value_of(old)} → {attribute.value_of(new)})"
    # The rule for lines knows only those that arrive, which may take another's place.
    old_lines, new_lines = ({line for each in side.holders for line in each.lines} for side in (before, after))
    only_go = new_lines < old_lines and before.bond == after.bond
    gone: Unclassed = {line: line for line in before.lines if only_go and line not in after.lines}
    yield from filter(None, [unclassed_change({**before.unclassed, **gone}, after.unclassed)])
