"""What a node's rails ask of their switch ports."""

from collections.abc import Iterable
from dataclasses import replace

from ..model.routing import Routing
from ..networks.addresses import Address
from ..networks.design import Design
from ..networks.ledger import Holder, Ledger
from ..networks.rails import RAIL_LENGTH, held_rails, rails_among, switch_end
from ..networks.stored import Stored
from .layout import Layout
from .tenancy import Tenancy


def rail_tenancies(layout: Layout, holder: Holder, design: Design, ledger: Ledger) -> dict[str, Tenancy]:
    """By port UUID. A switch gets only addresses that Ironic stores, so a rail may still lack some, or all."""
    tenancies = {}
    in_use = frozenset(local.name for local in layout.local_networks)
    switchports = {trunk.rail.port: trunk.switchport for trunk in layout.trunks if trunk.rail}
    for rails in rails_among(layout.local_networks).values():
        held, vrf = held_rails(holder, rails, ledger, in_use), design.vrf_of(rails[0].network)
        for port in (rail.port or "" for rail in rails):
            switchport = replace(switchports[port], routing=_switch_ends(held.get(port, ()), vrf))
            tenancies[port] = Tenancy(switchport, requested=False)
    return tenancies


def stored_rails(stored: Stored, design: Design) -> dict[str, Routing]:
    """By port UUID, what was allocated. A node's owner can edit that, so it counts only within a routed network."""
    found = {}
    for name, by_port in stored.rails.items():
        if (network := design.networks.get(name)) and network.is_routed:
            for port, addresses in by_port.items():
                if all(any(each in subnet.cidr for subnet in network.subnets) and int(each) % 2 for each in addresses):
                    found[port] = _switch_ends(addresses, design.vrf_of(network))
    return found


def _switch_ends(addresses: Iterable[Address], vrf: str | None) -> Routing:
    return Routing.of((f"{switch_end(each)}/{RAIL_LENGTH[each.version]}" for each in addresses), vrf) or Routing()
