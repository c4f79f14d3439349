"""What a physical port gives the server on it, and what of that a change takes away."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from ...model.switchport import Aggregation
from ...model.vlans import Vlans, format_vlans
from ..config import Multihoming, SwitchConfig


@dataclass(frozen=True)
class Bond:
    """A change to any of these makes a member leave the bundle."""

    channel: str
    aggregation: Aggregation | None
    multihoming: Multihoming | None
    pair_id: int | None


@dataclass(frozen=True)
class Service:
    has_link: bool
    untagged: int | None
    tagged: Vlans
    bond: Bond | None
    mtu: int
    checked_by_pair: object
    risky_lines: frozenset[str] = frozenset()
    fallback_vlans: Vlans = frozenset()  # that it has only while its server speaks no LACP

    @property
    def vlans(self) -> Vlans:
        return self.tagged | {self.untagged} if self.untagged else self.tagged

    def describe(self, *, with_mtu: bool) -> str:
        if not self.has_link:
            return "shut"
        parts = [f"untagged {self.untagged or 'none'}"]
        if self.tagged:
            parts.append(f"tagged {format_vlans(self.tagged)}")
        if self.bond:
            pair_id = f", ID {self.bond.pair_id}" if self.bond.pair_id else ""
            parts.append(f"in {self.bond.channel} ({self.bond.aggregation}{pair_id})")
        if with_mtu:
            parts.append(f"MTU {self.mtu}")
        return ", ".join(parts)


def service_of(
    config: SwitchConfig, name: str, default_mtu: int, *, has_link: bool, gone: Collection[int] = ()
) -> Service:
    """Read a port's service, which for a member is mostly its port-channel's. `gone` are VLANs that were deleted."""
    port = config.interfaces[name]
    channel = config.interfaces.get(port.parent or "", port)
    switching = channel.switching
    vlans = switching.vlans.difference(gone) if switching and has_link else frozenset()
    untagged = switching.untagged if switching and switching.untagged in vlans else None
    aggregation = port.aggregation or channel.aggregation
    return Service(
        has_link=has_link,
        untagged=untagged,
        tagged=vlans - {untagged},
        bond=Bond(port.parent, aggregation, channel.multihoming, channel.pair_id) if port.parent else None,
        mtu=channel.mtu or port.mtu or default_mtu,
        checked_by_pair=channel.checked_by_pair,
        risky_lines=port.risky_lines | channel.risky_lines,
        fallback_vlans=port.fallback_vlans - vlans if has_link else frozenset(),
    )


def _untagged_vlan(before: Service, after: Service) -> str | None:
    return f"untagged VLAN {before.untagged}" if before.untagged not in (None, after.untagged) else None


def _tagged_vlans(before: Service, after: Service) -> str | None:
    lost = before.tagged - after.tagged
    return f"tagged VLAN {format_vlans(lost)}" if lost else None


def _fallback_vlans(before: Service, after: Service) -> str | None:
    lost = before.fallback_vlans - after.fallback_vlans - after.vlans
    return f"VLAN {format_vlans(lost)}, if it speaks no LACP" if lost else None


def _bond(before: Service, after: Service) -> str | None:
    if before.bond == after.bond:
        return None
    # A server that does not bond its NICs is cut off by a port-channel, just as one that does is by losing it.
    return "its bond" if before.bond else "its use as a single port"


def _mtu(before: Service, after: Service) -> str | None:
    return f"MTU {before.mtu}" if after.mtu < before.mtu else None


def _half_of_bond(before: Service, after: Service) -> str | None:
    """Each switch of a pair changes alone, and one that checks its halves takes one down for as long as they differ."""
    if before.checked_by_pair is None or (before.checked_by_pair, before.bond) == (after.checked_by_pair, after.bond):
        return None
    if before.bond == after.bond:
        return "half of its bond while the pair's switches differ"
    when = "while the two differ" if after.checked_by_pair else "once this one is gone"
    return f"the other switch's half of its bond {when}"


def _traffic(before: Service, after: Service) -> str | None:
    """A baseline's line, as for speed or FEC, may restart the link, or keep it down if the server does not agree."""
    new = sorted(after.risky_lines - before.risky_lines)
    if not (new and before.has_link and after.has_link and before.bond == after.bond):
        return None
    return f"traffic, at least briefly, to {', '.join(f'`{line}`' for line in new)}"


# Each names what was lost of one kind, if anything was. A port that loses its link loses every VLAN.
KINDS_OF_LOSS: list[Callable[[Service, Service], str | None]] = [
    _untagged_vlan,
    _tagged_vlans,
    _fallback_vlans,
    _bond,
    _mtu,
    _half_of_bond,
    _traffic,
]


def lost(before: Service, after: Service) -> list[str]:
    return [what for kind in KINDS_OF_LOSS if (what := kind(before, after))]
