"""Finds what cloud-init would heed in a network_data.json, and an os-net-config file cannot say."""

from collections.abc import Container, Iterable, Iterator, Mapping
from typing import Any

from ...base.codes import Code
from ...base.entries import optional
from ...base.problems import Problem, quoted, warning
from ...base.values import as_list, as_mapping, is_blank
from ...networks.addresses import parse_address
from ...networks.subnets import Addressing
from .interfaces import Binding, Interface, Kind

_NETWORK_KEYS = ("broadcast", "pointopoint", "scope")
_ROUTE_KEYS = ("scope", "mtu", "onlink", "source")
_NO_KEY = "os-net-config has no key for it: set it on the node by other means."


def is_in_main_table(route: Mapping[str, Any]) -> bool:
    return is_blank(route.get("table")) or str(route["table"]).strip() in ("main", "254", "0")


def lacks_ipv6_gateway(route: Mapping[str, Any]) -> bool:
    """os-net-config needs a next hop, and only IPv4 has one that stands for the link itself."""
    return is_blank(route.get("gateway")) and ":" in _destination(route)


def _destination(route: Mapping[str, Any]) -> str:
    return str(route.get("destination") or route.get("network"))


def names_a_link(option: str, value: object, link_ids: Container[str]) -> bool:
    """Whether this bond option picks a member by its ID in the document, which means nothing on the node."""
    return option.replace("-", "_") in ("bond_primary", "bond_active_slave") and str(value).strip() in link_ids


def of_link(
    key: str, link: Mapping[str, Any], interface: Interface, by_name: Mapping[str, Interface], link_ids: Container[str]
) -> Iterator[Problem]:
    subject = f"link {quoted(key)}"
    yield from _present(subject, link, ["accept-ra"])
    if link.get("params"):
        # Without their values, which may be secrets.
        yield warning(Code.SETTING_LEFT_OUT, None, f"{subject}: its params are left out", _NO_KEY)
    if not is_blank(link.get("name")):
        if interface.kind is Kind.NIC and interface.mac:
            yield _left_out(subject, "name", link["name"], "The NIC keeps the name that the node gives it.")
        elif link["name"] != interface.name:
            yield _left_out(subject, "name", link["name"], f"It is named {interface.name}.")
    for option, value in link.items():
        if names_a_link(str(option), value, link_ids):
            yield _left_out(subject, option, value, "Give the name that the node has for that NIC instead.")
    if interface.kind is not Kind.NIC and interface.mac not in (None, inherited := _inherited_mac(interface, by_name)):
        mac_key = "vlan_mac_address" if interface.kind is Kind.VLAN else "ethernet_mac_address"
        hint = f"os-net-config cannot set it, so expect {inherited} there, or the MAC of another member of the bond."
        yield _left_out(subject, mac_key, interface.mac, hint)


def of_network(entry: Mapping[str, Any], binding: Binding, link: Mapping[str, Any]) -> Iterator[Problem]:
    subject = f"network {quoted(entry.get('id'))}"
    yield from _present(subject, entry, _NETWORK_KEYS)
    if not binding.address:
        yield from _present(subject, entry, ["ip_address"], "The node asks for one: reserve it on the DHCP server.")
    if str(entry.get("mtu")) != str(link.get("mtu")):
        yield from _present(subject, entry, ["mtu"], "Set it on the network's link.")
    # The metric goes onto the routes that are listed, and cannot reach those that the node learns.
    if not binding.routes or binding.addressing is not Addressing.STATIC:
        yield from _present(subject, entry, ["metric"])
    gateway = optional(entry, "gateway", parse_address, None)
    if gateway and not any(route.is_default and route.nexthop == gateway for route in binding.routes):
        hint = "The network has another default route, or learns one: list this one in its routes, with a metric."
        yield _left_out(subject, "gateway", entry["gateway"], hint)
    for route in map(as_mapping, as_list(entry.get("routes"))):
        if lacks_ipv6_gateway(route):
            yield _left_out(subject, "route without a gateway to", _destination(route), "Add it by other means.")
        elif is_in_main_table(route):
            yield from _present(f"{subject}: route", route, _ROUTE_KEYS)
        else:
            what = f"route to {quoted(_destination(route))} in table"
            yield _left_out(subject, what, route["table"], "Only the main table is written: add it by other means.")


def _inherited_mac(interface: Interface, by_name: Mapping[str, Interface]) -> str:
    """The MAC that the kernel gives a bond or a VLAN: that of the first NIC underneath it."""
    while interface.kind is not Kind.NIC:
        interface = by_name[interface.parent or interface.members[0]]
    return interface.mac or f"the MAC of {interface.name}"


def _present(subject: str, entry: Mapping[str, Any], keys: Iterable[str], hint: str = _NO_KEY) -> Iterator[Problem]:
    return (_left_out(subject, key, entry[key], hint) for key in keys if not is_blank(entry.get(key)))


def _left_out(subject: str, key: str, value: object, hint: str) -> Problem:
    return warning(Code.SETTING_LEFT_OUT, None, f"{subject}: its {key} {quoted(value)} is left out", hint)
