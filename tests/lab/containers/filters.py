"""IOS access lists and Junos firewall filters, as nftables rules."""

from ipaddress import ip_address, ip_network

from netaddr import IPSet

from tests.lab.ios import IosSwitch
from tests.lab.junos.firewall import find_filter
from tests.lab.junos.gateways import FAMILIES, gateway_units
from tests.lab.junos.schema_routing import ICMP_TYPES, PORTS, PROTOCOLS

_IP = {4: "ip", 6: "ip6"}
_ICMP = {4: "icmp", 6: "icmpv6"}
_ESTABLISHED = "tcp flags & (ack | rst) != 0"
_IOS_ROUTING = {4: "ip routing", 6: "ipv6 unicast-routing"}
_OPERATORS = {"eq": "==", "neq": "!=", "lt": "<", "gt": ">", "range": ""}


def ruleset(switch):
    """One transaction, so that no packet meets half a list."""
    is_ios = isinstance(switch, IosSwitch)
    # IOS does not filter what the switch itself sends.
    hooks = {"in": ("prerouting", "iifname"), "out": ("forward" if is_ios else "postrouting", "oifname")}
    lines = ["flush ruleset", "table inet filters {"]
    if is_ios:
        off = [version for version, line in _IOS_ROUTING.items() if line not in switch.config.flags]
        lines += ["chain routing {", "type filter hook forward priority 0"]
        lines += [*(f"meta nfproto ipv{version} drop" for version in off), "}"]
    for vlan in switch.gateways():
        for direction, (hook, side) in hooks.items():
            for version in _IP:
                if rules := list((_ios if is_ios else _junos)(switch, vlan, direction, version)):
                    lines += [f"chain vlan{vlan}_{direction}_{version} {{", f"type filter hook {hook} priority 0"]
                    lines += [f'{side} "vlan{vlan}" meta nfproto ipv{version} {rule}' for rule in (*rules, "drop")]
                    lines.append("}")
    return "\n".join([*lines, "}", ""])


def _ios(switch, vlan, direction, version):
    name = dict(switch.config.interfaces[f"Vlan{vlan}"].filters).get((version, direction))
    acl = switch.config.acls.get((version, name))
    rules = [entry.rule for entry in acl.entries if entry.rule] if acl else []
    for rule in rules:
        words = [] if rule.protocol is None else [f"meta l4proto {rule.protocol}"]
        for side, end in (("s", rule.source), ("d", rule.destination)):
            words += _ios_endpoint(side, end, version) if end else []
        words += [] if rule.icmp_type is None else [f"{_ICMP[version]} type {rule.icmp_type}"]
        words += [_ESTABLISHED] * ("established" in rule.options)
        yield " ".join([*words, "accept" if rule.action == "permit" else "drop"])
    if rules and version == 6:
        yield "icmpv6 type { 135, 136 } accept"


def _ios_endpoint(side, end, version):
    address = type(ip_address("::" if version == 6 else "0.0.0.0"))
    if mask := end.wildcard ^ (2 ** address(0).max_prefixlen - 1):
        yield f"{_IP[version]} {side}addr & {address(mask)} == {address(end.address)}"
    if end.operator:
        yield f"th {side}port {_OPERATORS[end.operator]} {'-'.join(map(str, end.ports))}"


def _junos(switch, vlan, direction, version):
    bridge, family = switch.database.active.bridge, FAMILIES[version]
    unit = bridge.unit(gateway_units(bridge)[vlan])
    name = unit.text("family", family, "filter", f"{direction}put", "filter-name")
    for term in find_filter(bridge.tree, family, name).each("term") if name else ():
        words = list(_junos_conditions(bridge.tree, term.get("from"), version)) if term.get("from") else []
        if None not in words and not term.get("then", "next"):
            yield " ".join([*words, "drop" if term.get("then", "discard") or term.get("then", "reject") else "accept"])
    if name:
        yield "drop"


def _junos_conditions(tree, conditions, version):
    """None stands for a condition that nothing meets."""
    numbers = (
        ("protocol", "meta l4proto", PROTOCOLS),
        ("next-header", "ip6 nexthdr", PROTOCOLS),
        ("icmp-type", f"{_ICMP[version]} type", ICMP_TYPES[version]),
        ("source-port", "th sport", PORTS),
        ("destination-port", "th dport", PORTS),
    )
    for name, field, names in numbers:
        if words := conditions.values(name):
            yield f"{field} {_set(names.get(word, word) for word in words)}"
    if conditions.get("tcp-established"):
        yield _ESTABLISHED
    if conditions.get("tcp-initial"):
        yield "tcp flags & (syn | ack) == syn"
    for side in ("source", "destination"):
        entries, lists = conditions.each(f"{side}-address"), conditions.each(f"{side}-prefix-list")
        prefixes = [(ip_network(entry.value), entry) for entry in entries]
        for entry in lists:
            items = tree.values("policy-options", ("prefix-list", entry.value), "prefix-list-item")
            prefixes += [(ip_network(item), entry) for item in items]
        matched = IPSet()
        for prefix, entry in sorted(prefixes, key=lambda pair: pair[0].prefixlen):
            if prefix.version == version:
                (matched.remove if entry.get("except") else matched.add)(str(prefix))
        if entries or lists:
            yield f"{_IP[version]} {side[0]}addr {_set(matched.iter_cidrs())}" if matched else None


def _set(items):
    return f"{{ {', '.join(map(str, items))} }}"
