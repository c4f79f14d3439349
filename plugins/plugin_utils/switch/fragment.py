"""All that is ours on a switch, in no vendor's words. A family's `Dialect.fragment` only spells it."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..model.vlans import Vlans
from .config import Gateway, Interface
from .overlay import Vni, Vrf


@dataclass(frozen=True)
class Fragment:
    """Each part is in order. On a switch that has gone back, it may have what the dialect did not read there."""

    # For comments. Each must stand on a line of its own, after punctuation only, and needs no escaping.
    notes: tuple[str, ...]
    vlans: Mapping[int, str]  # as `SwitchConfig.vlans` has them
    named_vlans: Vlans  # those whose name is ours too
    vrfs: tuple[Vrf, ...]
    vnis: tuple[Vni, ...]
    options: Mapping[str, str]  # those that our gateways need
    gateways: tuple[Gateway, ...]
    # Port-channels, and then ports. Their `lines` are only the baseline's: no other unmodelled line is ours.
    interfaces: tuple[Interface, ...]
    marked: tuple[Interface, ...]  # of these, only the description is ours, and that they are shut if they are
    additions: tuple[tuple[Interface, Vlans], ...]  # uplinks and peer links, each with the VLANs that it carries for us
