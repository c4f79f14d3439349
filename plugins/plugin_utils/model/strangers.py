"""Whether a switch port shows only a stranger, where Ironic says that a node is cabled."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from .fleet import Node

_MOST_SHOWN = 3


@dataclass(frozen=True)
class FarEnd:
    """The MACs that a switch hears on one port."""

    lldp_ports: tuple[str, ...] = ()  # its neighbours' port IDs, where those are MACs
    lldp_chassis: tuple[str, ...] = ()  # likewise their chassis IDs
    learned: tuple[str, ...] = ()  # in the MAC table; a member has its port-channel's
    noted: tuple[str, ...] = ()  # not heard, but what a hypervisor says is behind a silent port
    is_member: bool = False
    is_shut: bool = False  # so that it can hear nobody

    @property
    def heard(self) -> tuple[str, ...]:
        """The MACs of the NICs there. A chassis ID may be that of any NIC of the server."""
        return tuple(dict.fromkeys((*self.lldp_ports, *self.learned)))

    def shows(self, macs: Collection[str]) -> bool:
        return any(mac in macs for mac in (*self.lldp_ports, *self.lldp_chassis, *self.learned, *self.noted))


@dataclass(frozen=True)
class Stranger:
    macs: tuple[str, ...]
    source: str
    is_certain: bool  # or else these may be the node's own guests, bridge or BMC, while its NIC is quiet

    def __str__(self) -> str:
        return f"{some_of(self.macs)} by {self.source}"


def some_of(macs: Sequence[str]) -> str:
    more = f" and {len(macs) - _MOST_SHOWN} more" if len(macs) > _MOST_SHOWN else ""
    return ", ".join(macs[:_MOST_SHOWN]) + more


def macs_of(node: Node) -> frozenset[str]:
    """The MACs that the node may send from. A bond uses any member's, or one of its own."""
    return frozenset(
        filter(None, (*(each.address for each in node.ports), *(each.address for each in node.portgroups)))
    )


def stranger_at(far_end: FarEnd, own: Collection[str], enrolled: Collection[str] = ()) -> Stranger | None:
    """Who is on the port, if it shows someone and none of the node's `own` MACs. `enrolled` has every node's.

    One MAC of the node's is enough, since a hypervisor's guests are heard beside it. A silent port shows nobody.
    """
    if any(mac in own for mac in (*far_end.lldp_ports, *far_end.lldp_chassis)):
        return None
    has_learned_own = any(mac in own for mac in far_end.learned)
    # What a port-channel has learned may have come over another member.
    if far_end.lldp_ports and (far_end.is_member or not has_learned_own):
        return Stranger(far_end.lldp_ports, "LLDP", is_certain=True)
    if has_learned_own:
        return None
    heard = {"LLDP": far_end.lldp_chassis, "the MAC table": far_end.learned}
    for source, macs in {**heard, "the hypervisor's note": far_end.noted}.items():
        if known := tuple(mac for mac in macs if mac in enrolled and mac not in own):
            return Stranger(known, source, is_certain=True)
    # A server's chassis ID may be the MAC of a NIC that Ironic lacks.
    return next((Stranger(macs, source, is_certain=False) for source, macs in heard.items() if macs), None)
