"""Reads anyone's network_data.json, leniently: CIDR addresses, `802.1ad`, per-network DNS and repeated IDs."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from ipaddress import IPv4Address, ip_network
from typing import Any

from ...base.entries import each_of, optional
from ...base.problems import BadValue, Problem, Refusal, about, choose_from, quoted
from ...base.values import as_choice, as_int, as_list, as_mapping, as_text, is_blank, required
from ...model.mac import parse_mac
from ...model.vlans import parse_vlan
from ...networks.addresses import Address, Prefix, Route, parse_address
from ...networks.subnets import Addressing
from . import left_out
from .bonds import KERNELS_DEFAULT_MODE, bond_options
from .interfaces import Binding, Interface, Kind, NodeNetwork, RankedRoute

Entry = dict[str, Any]
_TYPES = {
    "ipv4": (4, Addressing.STATIC),
    "ipv6": (6, Addressing.STATIC),
    "static": (4, Addressing.STATIC),
    "static6": (6, Addressing.STATIC),
    "ipv4_dhcp": (4, Addressing.DHCP),
    "dhcp": (4, Addressing.DHCP),
    "dhcp4": (4, Addressing.DHCP),
    "dhcp6": (6, Addressing.DHCP),
    "ipv6_dhcp": (6, Addressing.DHCP),
    "ipv6_dhcpv6-stateful": (6, Addressing.DHCP),
    "ipv6_dhcpv6-stateless": (6, Addressing.STATELESS),
    "ipv6_slaac": (6, Addressing.SLAAC),
}
_ON_LINK = IPv4Address("0.0.0.0")
_UNCONFIGURED = "manual"
# What cloud-init gives an address or a route that has no netmask, by IP version.
_USUAL_LENGTHS = {4: 24, 6: 64}


def read_network_data(value: object, warnings: list[Problem]) -> NodeNetwork:
    """Read a document, and add to `warnings` whatever in it an os-net-config file cannot say."""
    document = as_mapping(value)
    links = _links(document)
    names = _names(links)
    bindings: dict[str, list[Binding]] = defaultdict(list)
    servers: dict[str, list[Address]] = defaultdict(list)
    domains: dict[str, list[str]] = defaultdict(list)
    for entry in map(as_mapping, as_list(document.get("networks"))):
        with about(f"network {quoted(entry.get('id'))}"):
            name = _referenced(required(entry, "link"), names)
            if entry.get("type") == _UNCONFIGURED:
                continue
            bindings[name].append(_binding(entry))
            servers[name] += _dns(entry)
            domains[name] += _search_domains(entry)
            warnings += left_out.of_network(entry, bindings[name][-1], links[as_text(entry["link"])])
    shared = _dns(document)
    # os-net-config has DNS only on interfaces: the one with the default route, else the first with a network.
    for name in sorted(bindings, key=lambda name: not _has_default(bindings[name]))[:1]:
        servers[name] += shared
        domains[name] += _search_domains(document)
    interfaces = []
    for key, link in links.items():
        with about(f"link {quoted(key)}"):
            name = names[key]
            dns, search = tuple(dict.fromkeys(servers[name])), tuple(dict.fromkeys(domains[name]))
            interface = _interface(name, link, names)
            interfaces.append(replace(interface, bindings=tuple(bindings[name]), dns=dns, dns_search=search))
    _check_stacking(interfaces, {name: key for key, name in names.items()})
    by_name = {each.name: each for each in interfaces}
    for key, link in links.items():
        warnings += left_out.of_link(key, link, by_name[names[key]], by_name, links)
    return NodeNetwork(tuple(sorted(interfaces, key=lambda each: list(Kind).index(each.kind))), tuple(shared))


def _links(document: Entry) -> dict[str, Entry]:
    links: dict[str, Entry] = {}
    for link in map(as_mapping, as_list(required(document, "links", "Pass a network_data.json document."))):
        with about("a link"):
            key = as_text(required(link, "id"))
        if links.setdefault(key, link) != link:
            raise BadValue(f"two different links have the id {quoted(key)}", "Give each its own.")
    if not links:
        raise BadValue("the document has no links", "List at least one.")
    return links


def _kind(link: Entry) -> Kind:
    """Tell what kind of link this is. Nova has many words for a NIC."""
    return {"bond": Kind.BOND, "vlan": Kind.VLAN}.get(str(link.get("type")).strip().lower(), Kind.NIC)


def _names(links: Mapping[str, Entry]) -> dict[str, str]:
    keys: dict[str, str] = {}
    counts: dict[Kind, int] = defaultdict(int)
    for key, link in links.items():
        kind = _kind(link)
        if _goes_by_name(link):
            with about(f"link {quoted(key)}"):
                name = _device_name(link["name"])
        elif kind is Kind.VLAN:
            with about(f"link {quoted(key)}"):
                name = f"vlan{parse_vlan(required(link, 'vlan_id'))}"
        else:
            counts[kind] += 1
            name = f"nic{counts[kind]}" if kind is Kind.NIC else f"bond{counts[kind] - 1}"
        if (other := keys.setdefault(name, key)) != key:
            message = f"links {quoted(other)} and {quoted(key)} would both be {name}"
            raise BadValue(message, "Use each name once. os-net-config names a VLAN by its ID alone.")
    return {key: name for name, key in keys.items()}


def _goes_by_name(link: Entry) -> bool:
    """Whether it is a NIC that has no MAC to be found by."""
    return _kind(link) is Kind.NIC and is_blank(link.get("ethernet_mac_address")) and not is_blank(link.get("name"))


def _device_name(value: object) -> str:
    # It ends up in a file that a root shell reads, and os-net-config takes `nic1` for an alias.
    if not re.fullmatch(r"(?!nic[0-9]+$)\w[\w.-]{0,14}", name := as_text(value), re.ASCII):
        raise BadValue(f"{quoted(value)} cannot name a NIC", "Write it as eno1, or give its ethernet_mac_address.")
    return name


def _referenced(value: object, names: Mapping[str, str]) -> str:
    key = as_text(value)
    if key not in names:
        raise BadValue(f"there is no link {quoted(key)}", choose_from(key, names))
    return names[key]


def _interface(name: str, link: Entry, names: Mapping[str, str]) -> Interface:
    kind = _kind(link)
    interface = Interface(kind, name, None, optional(link, "mtu", _mtu, None))
    if _goes_by_name(link):
        return interface
    if kind is Kind.NIC:
        return replace(interface, mac=parse_mac(required(link, "ethernet_mac_address")))
    if kind is Kind.VLAN:
        parent = _referenced(required(link, "vlan_link"), names)
        mac = optional(link, "vlan_mac_address", parse_mac, None)
        return replace(interface, mac=mac, parent=parent, vlan=parse_vlan(link["vlan_id"]))
    members = optional(link, "bond_links", each_of(lambda key: _referenced(key, names)), ())
    if not members:
        raise BadValue("it has no bond_links", "List its members.")
    options = {key.replace("-", "_"): item for key, item in link.items() if key.startswith(("bond_", "bond-"))}
    del options["bond_links"]
    mode = optional(options, "bond_mode", str, KERNELS_DEFAULT_MODE)
    options.pop("bond_mode", None)
    options = {key: item for key, item in options.items() if not left_out.names_a_link(key, item, names)}
    mac = optional(link, "ethernet_mac_address", parse_mac, None)
    return replace(interface, mac=mac, members=members, bond_options=bond_options(mode, options))


def _mtu(value: object) -> int | None:
    return None if value == 0 else as_int(value, 68, 65535, "an MTU")


def _check_stacking(interfaces: list[Interface], keys: Mapping[str, str]) -> None:
    by_name = {each.name: each for each in interfaces}
    bonded = set()
    for member in (by_name[name] for each in interfaces for name in each.members):
        if member.kind is not Kind.NIC or member.bindings or member.name in bonded:
            hint = "A member is a physical link in one bond, with no network of its own."
            raise BadValue(f"link {quoted(keys[member.name])} cannot be a bond's member", hint)
        bonded.add(member.name)
    for each in interfaces:
        if each.parent and (each.parent in bonded or by_name[each.parent].kind is Kind.VLAN):
            message = f"link {quoted(keys[each.name])} is a VLAN on a VLAN, or on a bond's member"
            raise BadValue(message, "Put it on a bond, or on a physical link of its own.")


def _binding(entry: Entry) -> Binding:
    version, addressing = _TYPES[as_choice(required(entry, "type"), _TYPES, "type")]
    metric = optional(entry, "metric", _metric, 0)
    routes = [
        _route(route, metric)
        for route in map(as_mapping, as_list(entry.get("routes")))
        if left_out.is_in_main_table(route) and not left_out.lacks_ipv6_gateway(route)
    ]
    binding = Binding(str(entry.get("network_id")), version, addressing)
    if addressing is Addressing.STATIC:
        address, length = _with_length(required(entry, "ip_address"), entry.get("netmask") or entry.get("prefix"))
        binding = replace(binding, version=address.version, address=address, prefix_length=length)
        if gateway := optional(entry, "gateway", parse_address, None):
            everywhere = ip_network((type(address)(0), 0))
            defaults = (route for route in routes if route.destination == everywhere)
            if not any(route.nexthop == gateway or _rank(route) == metric for route in defaults):
                routes.append(_ranked(everywhere, gateway, metric))
    return replace(binding, routes=tuple(dict.fromkeys(routes)))


def _route(entry: Entry, metric_of_network: int) -> Route:
    with about("route"):
        network = entry.get("destination") or required(entry, "network")
        destination = ip_network(_with_length(network, entry.get("prefix") or entry.get("netmask")), strict=False)
        metric = optional(entry, "metric", _metric, metric_of_network)
        return _ranked(destination, optional(entry, "gateway", parse_address, _ON_LINK), metric)


def _metric(value: object) -> int:
    return as_int(value, 0, 2**32 - 1, "a metric")


def _ranked(destination: Prefix, nexthop: Address, metric: int) -> Route:
    if destination.version != nexthop.version:
        message = f"the route to {destination} has the gateway {nexthop}, of another IP version"
        raise BadValue(message, f"os-net-config cannot say that: use an IPv{destination.version} gateway.")
    return RankedRoute(destination, nexthop, metric) if metric else Route(destination, nexthop)


def _rank(route: Route) -> int:
    return route.metric if isinstance(route, RankedRoute) else 0


def _with_length(value: object, netmask: object) -> tuple[Address, int]:
    text, _, suffix = str(value).partition("/")
    address = parse_address(text)
    if not suffix and (not netmask or is_blank(netmask)):
        return address, _USUAL_LENGTHS[address.version] if int(address) else 0
    mask = suffix or str(netmask).strip().rpartition("/")[2]
    if mask.isdecimal():
        return address, as_int(mask, 0, address.max_prefixlen, "a prefix length")
    with suppress(Refusal):
        bits = parse_address(mask)
        digits = f"{int(bits):0{address.max_prefixlen}b}"
        if bits.version == address.version and "01" not in digits:
            return address, digits.count("1")
        if bits.version == address.version == 4 and "10" not in digits:  # a host mask, such as 0.0.0.255
            return address, digits.count("0")
    raise BadValue(
        f"{quoted(mask)} is not a netmask for {address}", "Write it as 255.255.255.0, or ffff:ffff:ffff:ffff::"
    )


def _dns_services(entry: Entry) -> list[Entry]:
    holders = [entry, *map(as_mapping, as_list(entry.get("routes")))]
    services = [as_mapping(service) for holder in holders for service in as_list(holder.get("services"))]
    return [service for service in services if service.get("type", "dns") in ("dns", "nameserver")]


def _dns(entry: Entry) -> list[Address]:
    with about("DNS"):
        lists = [entry.get("dns_nameservers"), *(required(each, "address") for each in _dns_services(entry))]
        return [parse_address(word) for value in lists for word in _words(value)]


def _search_domains(entry: Entry) -> list[str]:
    lists = [entry.get("dns_search"), *(each.get("search") for each in _dns_services(entry))]
    domains = [word for value in lists for word in _words(value)]
    for domain in domains:
        # It ends up in a file that a root shell reads.
        if not re.fullmatch(r"[\w-]{1,63}(\.[\w-]{1,63}){0,126}\.?", domain, re.ASCII):
            raise BadValue(f"{quoted(domain)} is not a search domain", "Write it as example.org.")
    return domains


def _words(value: object) -> list[str]:
    """Split a list, or text with spaces or commas between its items."""
    return [word for item in as_list(value) for word in str(item).split()]


def _has_default(bindings: list[Binding]) -> bool:
    return any(route.is_default for binding in bindings for route in binding.routes)
