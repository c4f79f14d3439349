"""What the network team allows on one switch. `intent.permissions` applies it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..base.variables import default_of
from .portsets import PortSet
from .vlans import Vlans, parse_ranges


def parse_channel_numbers(value: object) -> frozenset[int]:
    return parse_ranges(value, 0, 4095, "a port-channel number")


@dataclass(frozen=True)
class Policy:
    allowed_vlans: Vlans | None = None  # when given, it wins over denied_vlans
    denied_vlans: Vlans = frozenset()
    tenant_vlans: Vlans | None = None  # a further bound on the VLANs that Ironic's data names
    shared_vlans: Vlans = frozenset()  # those that several tenants may have
    allowed_ports: PortSet | None = None  # when given, it wins over denied_ports
    denied_ports: PortSet = field(default_factory=PortSet)
    portchannels_allowed: bool = default_of("portchannels_allowed")
    portchannel_range: frozenset[int] = parse_channel_numbers(default_of("portchannel_range"))
    uplinks: PortSet = field(default_factory=PortSet)
    idle_ports: PortSet = field(default_factory=PortSet)
    # False where something else creates the VLANs and puts them on the uplinks.
    manage_vlans: bool = default_of("manage_vlans")
    prune_vlans: bool = default_of("prune_vlans")
    port_lines: tuple[str, ...] = ()  # the baseline, in the vendor's words
    portchannel_lines: tuple[str, ...] = ()

    def on_switch(self, names: Collection[str], aliases: Mapping[str, str]) -> "Policy":
        """With the switch's aliases worked into each of its lists of ports."""
        lists = ((name, each) for name, each in vars(self).items() if isinstance(each, PortSet))
        resolved: dict[str, Any] = {name: each.on_switch(names, aliases) for name, each in lists}
        return replace(self, **resolved)
