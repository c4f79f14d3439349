"""`rackwire_networks`, alone or over a file's networks, to validated networks."""

from collections.abc import Mapping
from dataclasses import replace

from ..base import key_table
from ..base.codes import Code
from ..base.entries import each_of, named, optional, parse_name
from ..base.problems import Problem, Refusal, about, collecting, quoted
from ..base.values import as_bool, as_choice, as_list, as_mapping, as_text, required
from ..model.overlay import parse_target, parse_vni
from ..model.switchport import parse_mtu
from ..model.vlans import parse_vlan
from .addresses import (
    Address,
    Prefix,
    Route,
    format_range,
    host_range,
    is_host_of,
    parse_address,
    parse_addresses,
    parse_prefix,
)
from .foreign_files import Entry
from .rail_checks import require_fit_for_rails
from .subnets import Addressing, Network, Networks, Subnet

_OWNER_PREFIXES = ("network:", "compute:", "neutron:", "baremetal:")
_IPV6_MODES = {"slaac": Addressing.SLAAC, "dhcpv6-stateful": Addressing.DHCP, "dhcpv6-stateless": Addressing.STATELESS}


def network_entries(value: object) -> dict[str, Entry]:
    """Index the networks by name, and each one's subnets by theirs."""
    entries = named(value, key_table.NETWORK, "network")
    for name, entry in entries.items():
        with about(f"network {name}"):
            entry["subnets"] = named(entry.get("subnets"), key_table.SUBNET, "subnet")
    return entries


def overlaid(base: Mapping[str, Entry], overlay: Mapping[str, Entry]) -> dict[str, Entry]:
    merged = dict(base)
    for name, entry in overlay.items():
        below = base.get(name, {"subnets": {}})
        subnets = {key: below["subnets"].get(key, {}) | subnet for key, subnet in entry["subnets"].items()}
        merged[name] = below | entry | {"subnets": below["subnets"] | subnets}
    return merged


def parse_networks(entries: Mapping[str, Entry], problems: list[Problem]) -> Networks:
    networks = {}
    for name, entry in entries.items():
        subnets = []
        for key, subnet in entry["subnets"].items():
            with collecting(problems), about(f"network {name}: subnet {key}"):
                subnets.append(_subnet(key, subnet))
        with collecting(problems), about(f"network {name}"):
            networks[name] = network = replace(_network(name, entry), subnets=tuple(subnets))
            if network.is_routed:
                require_fit_for_rails(network)
                in_pairs = (replace(each, pool=replace(each.pool, is_of_pairs=True)) for each in subnets)
                networks[name] = replace(network, subnets=tuple(in_pairs))
    return networks


def parse_service_type(value: object) -> str:
    text = as_text(value)
    if not text.startswith(_OWNER_PREFIXES):
        raise Refusal(
            Code.INVALID_NETWORKS,
            f"{quoted(value)} is not a service type",
            f"Start it with one of {' '.join(_OWNER_PREFIXES)}",
        )
    return text


def _network(name: str, entry: Entry) -> Network:
    if not entry["subnets"]:
        raise Refusal(
            Code.INVALID_NETWORKS,
            "it has no subnets",
            "Add one, or use the name that rackwire_networks_file has for it.",
        )
    return Network(
        name=name,
        mtu=optional(entry, "mtu", parse_mtu, None),
        supernets=optional(entry, "supernets", each_of(_supernet), ()),
        isolated=optional(entry, "isolated", as_bool, False),
        dhcp_relay=optional(entry, "dhcp_relay", parse_addresses, ()),
        dns_nameservers=optional(entry, "dns_nameservers", parse_addresses, ()),
        tenant=optional(entry, "tenant", parse_name, None),
        vni=optional(entry, "vni", parse_vni, None),
        route_target=optional(entry, "route_target", parse_target, None),
        renamed_from=optional(entry, "renamed_from", each_of(parse_name), ()),
        is_routed=optional(entry, "routed", as_bool, False),
    )


def _supernet(value: object) -> Prefix:
    prefix = parse_prefix(value)
    if not prefix.prefixlen:
        raise Refusal(
            Code.INVALID_NETWORKS, f"{prefix} is the default route", "Set default_route in a profile instead."
        )
    return prefix


def _subnet(name: str, entry: Entry) -> Subnet:
    # Imported here, so that a fabric without routed networks does not need netaddr.
    from .pools import Pool, parse_range

    required(entry, "cidr")
    with about("cidr"):
        cidr = parse_prefix(entry["cidr"])
    gateway = optional(entry, "gateway_ip", lambda value: _host(parse_address(value), cidr), None)
    ranges = each_of(lambda value: parse_range(value, cidr))
    types = each_of(parse_service_type)
    return Subnet(
        name=name,
        cidr=cidr,
        segment=optional(entry, "segment", as_text, None),
        vlan=optional(entry, "vlan", parse_vlan, None),
        gateway_ip=gateway,
        pool=Pool(
            cidr, optional(entry, "allocation_pools", ranges, None), optional(entry, "exclude_addresses", ranges, ())
        ),
        service_types=frozenset(
            optional(entry, "service_types", types, ()) + optional(entry, "service_type", types, ())
        ),
        host_routes=optional(entry, "host_routes", lambda value: _routes(value, cidr, gateway), ()),
        addressing=_addressing(entry, cidr),
    )


def _host(address: Address, cidr: Prefix) -> Address:
    if not is_host_of(cidr, address):
        where = "not a host's address in" if address in cidr else "outside"
        raise Refusal(
            Code.INVALID_NETWORKS, f"{address} is {where} {cidr}", f"Use one of {format_range(*host_range(cidr))}."
        )
    return address


def _routes(value: object, cidr: Prefix, gateway: Address | None) -> tuple[Route, ...]:
    routes = []
    for item in as_list(value):
        keys = as_mapping(item, ("destination", "nexthop"))
        destination = parse_prefix(required(keys, "destination"))
        if destination.version != cidr.version:
            raise Refusal(
                Code.INVALID_NETWORKS,
                f"{destination} is not IPv{cidr.version}",
                "Move the route to a subnet of its IP version.",
            )
        nexthop = optional(keys, "nexthop", lambda hop: _host(parse_address(hop), cidr), gateway)
        if not nexthop:
            raise Refusal(
                Code.INVALID_NETWORKS, f"the route to {destination} has no nexthop", "Give it one, or set gateway_ip."
            )
        routes.append(Route(destination, nexthop))
    return tuple(routes)


def _addressing(entry: Entry, cidr: Prefix) -> Addressing:
    mode = optional(entry, "ipv6_address_mode", lambda value: _IPV6_MODES[as_choice(value, _IPV6_MODES, "mode")], None)
    if mode and cidr.version == 4:
        raise Refusal(Code.INVALID_NETWORKS, "an IPv4 subnet has an ipv6_address_mode", "Use enable_dhcp.")
    if mode in (Addressing.SLAAC, Addressing.STATELESS) and cidr.prefixlen != 64:
        raise Refusal(Code.INVALID_NETWORKS, f"SLAAC does not work in {cidr}", "Use a /64.")
    return mode or (Addressing.DHCP if optional(entry, "enable_dhcp", as_bool, False) else Addressing.STATIC)
