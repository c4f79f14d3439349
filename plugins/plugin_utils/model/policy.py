"""What the network team allows on one switch. `intent.permissions` applies it."""

from dataclasses import dataclass, field

from .portsets import PortSet
from .vlans import Vlans


@dataclass(frozen=True)
class Policy:
    allowed_vlans: Vlans | None = None  # when given, it wins over denied_vlans
    denied_vlans: Vlans = frozenset()
    tenant_vlans: Vlans | None = None  # a further bound on the VLANs that Ironic's data names
    shared_vlans: Vlans = frozenset()  # those that several tenants may have
    allowed_ports: PortSet | None = None  # when given, it wins over denied_ports
    denied_ports: PortSet = field(default_factory=PortSet)
    portchannels_allowed: bool = True
    portchannel_range: frozenset[int] = frozenset(range(1, 49))
    uplinks: PortSet = field(default_factory=PortSet)
    idle_ports: PortSet = field(default_factory=PortSet)
    manage_vlans: bool = True  # False where something else creates the VLANs and puts them on the uplinks
    port_lines: tuple[str, ...] = ()  # the baseline, in the vendor's words
    portchannel_lines: tuple[str, ...] = ()
