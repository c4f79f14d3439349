"""Runs a packet through a unit's firewall filter.

Juniper's "Understanding How Firewall Filters Are Evaluated": the first matching term decides, a term without
conditions matches, one without an action accepts, and what no term matches is discarded.
Unverified: the longest matching prefix decides between an address and an `except`; a prefix list with no prefix of the
filter's family matches nothing. A Packet has no flags, so it counts as the first of its connection.
"""

from ipaddress import ip_address, ip_network

from .gateways import FAMILIES
from .schema_routing import ICMP_TYPES, PORTS, PROTOCOLS
from .values import span_ids


def find_filter(tree, family, name):
    """A filter straight under `firewall` is for IPv4."""
    found = tree.get("firewall", "family", family, ("filter", name))
    return found or (tree.get("firewall", ("filter", name)) if family == "inet" else None)


def admits(tree, unit, direction, packet):
    family = FAMILIES[ip_address(packet.source).version]
    name = unit.text("family", family, "filter", {"in": "input", "out": "output"}[direction], "filter-name")
    if not name:
        return True
    for term in find_filter(tree, family, name).each("term"):
        if (not term.get("from") or _matches(tree, term.get("from"), packet)) and not term.get("then", "next"):
            return not (term.get("then", "discard") or term.get("then", "reject"))
    return False


def _matches(tree, conditions, packet):
    source, destination = ip_address(packet.source), ip_address(packet.destination)
    transport = packet.protocol in ("tcp", "udp")
    numbers = (
        ("protocol", PROTOCOLS, PROTOCOLS[packet.protocol]),
        ("next-header", PROTOCOLS, PROTOCOLS[packet.protocol]),
        ("icmp-type", ICMP_TYPES[source.version], packet.port if packet.protocol.startswith("icmp") else None),
        ("source-port", PORTS, packet.source_port if transport else None),
        ("destination-port", PORTS, packet.port if transport else None),
    )
    return (
        not conditions.get("tcp-established")
        and (packet.protocol == "tcp" or not conditions.get("tcp-initial"))
        and all(_among(conditions.values(name), names, value) for name, names, value in numbers)
        and _within(tree, conditions, "source", source)
        and _within(tree, conditions, "destination", destination)
    )


def _among(words, names, value):
    return not words or any(value == names[word] if word in names else value in span_ids(word) for word in words)


def _within(tree, conditions, side, address):
    entries, lists = conditions.each(f"{side}-address"), conditions.each(f"{side}-prefix-list")
    if not entries and not lists:
        return True
    prefixes = [(entry.value, entry) for entry in entries]
    for entry in lists:
        items = tree.values("policy-options", ("prefix-list", entry.value), "prefix-list-item")
        prefixes += [(item, entry) for item in items]
    hits = [
        (net.prefixlen, bool(entry.get("except"))) for text, entry in prefixes if address in (net := ip_network(text))
    ]
    return bool(hits) and not max(hits)[1]
