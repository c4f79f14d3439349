"""What is the same for the whole fabric: networks, profiles, and the addresses that people chose."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..files import read_document
from .addresses import Address, parse_addresses
from .network_files import Entry, file_entries
from .network_input import network_entries, overlaid, parse_networks
from .networks import Networks
from .problems import Refusal, about, choose_from, quoted
from .profiles import Profile, parse_profiles
from .segments import Identity, placed, vlan_conflicts
from .values import as_list, as_mapping, as_text, unpacked
from .variables import PREFIX, Variables

DESIGN_VARIABLES = frozenset(
    PREFIX + name for name in ("networks", "networks_file", "profiles", "fixed_addresses", "reserved_addresses")
)


@dataclass(frozen=True)
class Design:
    networks: Networks = field(default_factory=dict)
    profiles: tuple[Profile, ...] = ()
    # By node name or UUID, then by network.
    fixed: Mapping[str, Mapping[str, tuple[Address, ...]]] = field(default_factory=dict)
    reserved: Mapping[Address, str] = field(default_factory=dict)  # with what each is kept for

    def on(self, switches: Iterable[Identity]) -> "Design":
        """With what these switches add: their subnets' segments, and their own addresses. Raises Invalid."""
        switches = list(switches)
        theirs = {address: f"switch {switch.host}" for switch in switches for address in switch.gateway_addresses}
        return replace(self, networks=placed(self.networks, switches), reserved={**self.reserved, **theirs})


def read_design(values: Mapping[str, object]) -> Design:
    """Raises Invalid."""
    variables = Variables(values)
    base: dict[str, Entry] = variables.get("networks_file", _read_file, {})
    overlay: dict[str, Entry] = variables.get("networks", network_entries, {})
    # Each stage would only echo the faults of the one before.
    variables.check()
    networks = parse_networks(overlaid(base, overlay), variables.problems)
    flat_is_known = not base or all(len(network.subnets) == 1 for network in networks.values())
    variables.problems += vlan_conflicts(networks, flat_is_known=flat_is_known)
    variables.check()
    gateways = {
        subnet.gateway_ip: f"the gateway of subnet {subnet.name}"
        for network in networks.values()
        for subnet in network.subnets
        if subnet.gateway_ip
    }
    reserved: dict[Address, str] = variables.get("reserved_addresses", _parse_reserved, {})
    design = Design(
        networks=networks,
        profiles=variables.get("profiles", lambda value: parse_profiles(value, networks, variables.problems), ()),
        fixed=variables.get("fixed_addresses", lambda value: _parse_fixed(value, networks), {}),
        reserved=gateways | reserved,
    )
    variables.check()
    return design


def _read_file(value: object) -> dict[str, Entry]:
    path = Path(as_text(value)).expanduser()
    with about(str(path)):
        return network_entries(file_entries(read_document(path)))


def _parse_reserved(value: object) -> dict[Address, str]:
    if not isinstance(unpacked(value), Mapping):
        return dict.fromkeys(parse_addresses(as_list(value)), "rackwire_reserved_addresses")
    reserved = {}
    for name, addresses in as_mapping(value).items():
        with about(quoted(name)):
            reserved.update(dict.fromkeys(parse_addresses(addresses), f"the reserved address {quoted(name)}"))
    return reserved


def _parse_fixed(value: object, networks: Networks) -> dict[str, dict[str, tuple[Address, ...]]]:
    fixed: dict[str, dict[str, tuple[Address, ...]]] = {}
    for node, wishes in as_mapping(value).items():
        with about(quoted(node)):
            fixed[node] = {network: parse_addresses(each) for network, each in as_mapping(wishes).items()}
            for network, addresses in fixed[node].items():
                if network not in networks:
                    raise Refusal(f"there is no network {quoted(network)}", choose_from(network, networks))
                if len({address.version for address in addresses}) < len(addresses):
                    raise Refusal(f"{network} has two addresses of one IP version", "Keep one of each.")
    return fixed
