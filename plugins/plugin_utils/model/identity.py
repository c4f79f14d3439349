"""What every part of a run may know about any switch of the inventory, also one that it does not contact."""

from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address

from .baseline import LineRules
from .port_classes import PortClass
from .portnames import ANY_FAMILY, PortNaming

NO_PROTOCOL = "no protocol"  # of a family whose gateways cannot be shared


@dataclass(frozen=True)
class Traits:
    """What follows from a switch's family alone."""

    naming: PortNaming = ANY_FAMILY
    has_chassis_id_per_port: bool = False
    has_datapath_id: bool = False
    has_peer_link: bool = False
    gateway_protocol: str | None = None  # by which two leaves share a gateway
    line_rules: LineRules | None = None  # the lines that a baseline may hold; None if it takes none
    has_default_vlan: bool = True  # otherwise a port that asks for that gets no VLAN


UNKNOWN_TRAITS = Traits()


@dataclass(frozen=True)
class Identity:
    """How Ironic's ports and single operations name a switch, and where it stands among the networks."""

    host: str
    switch_ids: frozenset[str] = frozenset()
    segment: str | None = None
    subnets: frozenset[str] = frozenset()  # each is `subnet` or `network/subnet`
    manages_gateways: bool = False
    declines_gateways: bool = False  # someone has set rackwire_manage_gateways to false
    gateway_addresses: tuple[IPv4Address | IPv6Address, ...] = ()  # its own, where it shares a gateway
    traits: Traits = UNKNOWN_TRAITS
    port_classes: tuple[PortClass, ...] = ()

    @property
    def names(self) -> frozenset[str]:
        return self.switch_ids | {self.host.lower()}

    @property
    def naming(self) -> PortNaming:
        return self.traits.naming
