"""A gateway as Junos has it: a unit of `irb` (legacy: `vlan`), its VLAN's link to it, its relay and its filters."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from ipaddress import ip_network

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.gateways import OWN_PREFIXES, Filter, GatewayClaim, filter_name, filter_names
from ...model.marker import is_marked, read_marker
from ...switch.config import ExpressedGateway, Gateway, SwitchConfig, routers_of
from ...switch.driver import shut_gateway
from .anycast import ANYCAST_KEYWORDS, VIRTUAL_ADDRESS, is_shared, share
from .bridge import INSTANCES, Bridge
from .reader import ETHERNET_HEADER, LARGEST_MTU, STANDARD_MTU
from .relay import relay_caveats, relay_roots, relay_statements
from .secrecy import named
from .spelling import canonical_words, respelt
from .statements import (
    Index,
    Spell,
    Statement,
    Statements,
    as_number,
    delete_lines,
    leaves,
    number,
    set_lines,
    under,
    value,
)

_FAMILIES = {4: "inet", 6: "inet6"}
_OUR_NAME = re.compile(r"rackwire-vlan([0-9]{1,4})\b")
_VLAN_TAG = 4  # which the legacy `vlan` interface counts in its MTU
_ADVERTISEMENT = ("protocols", "router-advertisement", "interface")


@dataclass(frozen=True)
class GatewaySyntax:
    own: Statements
    roots: tuple[Statement, ...]
    spelling: Mapping[str, str] = field(default_factory=dict, compare=False)  # the switch's, for some canonical words


def device(bridge: Bridge) -> str:
    return "irb" if bridge.els else "vlan"


def mtu_option(bridge: Bridge) -> str:
    return f"interfaces {device(bridge)} mtu"


def read_gateways(written: Index, bridge: Bridge) -> dict[int, Gateway]:
    linked = {
        min(bridge.tags[vlan_name]): (vlan_name, name)
        for vlan_name, body in bridge.vlan_bodies.items()
        if (name := value(body, "l3-interface")) and bridge.tags[vlan_name]
    }
    in_use = {name for _, name in linked.values()}
    remains = {
        vlan: (bridge.vlans.get(vlan, ""), name)
        for vlan in _vlans_with_our_statements(written, bridge)
        if (name := f"{device(bridge)}.{vlan}") not in in_use
    }
    gateways = {}
    for vlan, (vlan_name, name) in (remains | linked).items():
        vrf = bridge.instance_units.get(name)
        roots = _roots(vlan, bridge.vlan_root(vlan_name), name, vrf)
        own = frozenset(each for root in roots for each in written.whole(*root))
        description = value(own, *roots[0], "description") or ""
        canonical = canonical_words(each for each in own if "description" not in each)
        own = respelt(own, canonical)
        syntax = GatewaySyntax(own, roots, {word: stored for stored, word in canonical.items()})
        unit = under(own, *roots[0])
        routers = _routers(unit) if vlan in linked else frozenset()
        lines = (line for line in unit if _is_theirs(line, vlan, is_anycast=_is_our_anycast(description)))
        unmodelled = tuple(sorted(" ".join(named((*roots[0], *line))[len(roots[0]) :]) for line in lines))
        gateway = Gateway(name, description, syntax, not unit, routers, unmodelled, mtu_option(bridge), vrf=vrf)
        is_anycast = bool(bridge.vni(vlan)) and is_shared(bridge.index.under(*roots[0]))
        gateways[vlan] = _noting_limits(replace(gateway, is_anycast=is_anycast), vlan)
    return gateways


def gateway_commands(before: Gateway | None, after: Gateway | None, spell: Spell) -> list[str]:
    spelling, roots = (before.syntax.spelling, before.syntax.roots) if before else ({}, ())
    old, new = (respelt(side.syntax.own if side else (), spelling) for side in (before, after))
    return [*delete_lines(old, new, roots, spell), *set_lines(map(spell, new - old))]


def our_statements(gateway: Gateway) -> Statements:
    """Without what someone added to its unit. That it is disabled stays with it."""
    own, unit = gateway.syntax.own, gateway.syntax.roots[0]
    vlan = as_number(unit[-1]) or 0
    theirs = (
        line for line in under(own, *unit) if _is_theirs(line, vlan, is_anycast=_is_our_anycast(gateway.description))
    )
    return frozenset(own) - {(*unit, *line) for line in theirs if line != ("disable",)}


def _routers(unit: list[Statement]) -> frozenset[str]:
    own, virtual = set(), set()
    for line in unit:
        match line:
            case ("disable",):
                return frozenset()
            case ("family", _, "address", address, *settings):
                own.add(address)
                if settings[-2:-1] in (["virtual-address"], ["virtual-inet6-address"], [VIRTUAL_ADDRESS]):
                    virtual.add(settings[-1])
    return routers_of(own, virtual)


def _noting_limits(gateway: Gateway, vlan: int) -> Gateway:
    own, families = gateway.syntax.own, (*gateway.syntax.roots[0], "family")
    mtus = (number(own, *families, family, "mtu") for family in _FAMILIES.values())
    names = {version: filter_name(vlan, version, inbound=False) for version in _FAMILIES}
    admits = {
        version: frozenset(
            prefix
            for rest in under(own, *_filter_root(version, name), "term", OWN_PREFIXES, "from", "source-address")
            for prefix in rest
        )
        for version, name in names.items()
        if value(own, *families, _FAMILIES[version], "filter", "output") == name
    }
    return replace(gateway, mtu=min(filter(None, mtus), default=None), admits=admits)


def _vlans_with_our_statements(written: Index, bridge: Bridge) -> set[int]:
    """The VLANs that a filter, relay group or unit of ours is for. A failed removal can leave those unlinked."""
    statements = (each for each in written.whole() if each[0] != "interfaces" or each[1:2] == (device(bridge),))
    named = {found[1] for statement in statements for word in statement if (found := _OUR_NAME.match(word))}
    units = written.under("interfaces", device(bridge), "unit")
    marked = {line[0] for line in units if line[1:2] == ("description",) and is_marked(line[-1])}
    return {vlan for vlan in map(as_number, named | marked) if vlan is not None}


def prefixes_by_unit(bridge: Bridge) -> dict[str, tuple[str, ...]]:
    prefixes = defaultdict(list)
    for line in bridge.index.under("interfaces"):
        match line:
            case (name, "unit", unit, "family", _, "address", address, *_):
                with suppress(ValueError):
                    prefixes[f"{name}.{unit}"].append(str(ip_network(address, strict=False)))
    return {name: tuple(found) for name, found in prefixes.items()}


def read_prefixes(bridge: Bridge) -> dict[str, tuple[str, ...]]:
    """The prefixes of every unit in the main routing table."""
    return {name: found for name, found in prefixes_by_unit(bridge).items() if name not in bridge.instance_units}


def require_no_egress_filter(gateway: Gateway | None, bridge: Bridge) -> None:
    """For the gateway of a VLAN that has a VNI, or is to get one."""
    unit = under(gateway.syntax.own, *gateway.syntax.roots[0]) if gateway else ()
    if not bridge.product.filters_vxlan_egress and any(each[2:4] == ("filter", "output") for each in unit):
        message = f"a {bridge.product.model} takes no output filter on the gateway of a VXLAN, which isolation needs"
        raise Refusal(Code.SWITCH_LIMIT, message, "Do not isolate the network, or put its gateway on another model.")


def express_gateway(claim: GatewayClaim, description: str, config: SwitchConfig, bridge: Bridge) -> ExpressedGateway:
    current = config.gateways.get(claim.vlan)
    name = current.name if current else f"{device(bridge)}.{claim.vlan}"
    vlan_name = config.vlans[claim.vlan]
    roots = _roots(claim.vlan, bridge.vlan_root(vlan_name), name, claim.vrf)
    unit = roots[0]
    # After a stale fragment, the VLAN's own unit is made anew.
    is_its_own = current or bridge.index.value(*bridge.vlan_root(vlan_name), "l3-interface") == name
    if not is_its_own and bridge.index.whole(*unit):
        raise Refusal(Code.CONFLICTING_CONFIG, f"{name} exists, and is not this VLAN's", "Renumber that unit.")
    if len(bridge.tags.get(vlan_name, ())) > 1:
        raise Refusal(
            Code.CONFLICTING_CONFIG,
            f"its VLAN is one of the list {vlan_name}, which can have no gateway",
            "Define it on its own.",
        )

    old = current.syntax.own if current else frozenset()
    was_anycast = bool(current and _is_our_anycast(current.description))
    statements = _kept(old, unit, claim, is_anycast=was_anycast or claim.is_anycast)
    statements |= {(*unit, "description", description), (*bridge.vlan_root(vlan_name), "l3-interface", name)}
    if claim.vrf:
        statements.add((INSTANCES, claim.vrf, "interface", name))
    if claim.is_anycast:
        claim, sharing = share(claim, under(old, *unit) if was_anycast else [], bridge)
        statements.update((*unit, *line) for line in sharing)
    for version in {address.version for address in claim.addresses}:
        family = (*unit, "family", _FAMILIES[version])
        statements.add((*family, "mtu", str(claim.mtu or STANDARD_MTU)))
        statements.update((*family, *line) for line in _addresses(claim, version))
        statements.update(relay_statements(claim, version, name, bridge))
    for each in claim.filters:
        way = (*unit, "family", _FAMILIES[each.version], "filter", "input" if each.inbound else "output")
        if theirs := value(statements, *way):
            raise Refusal(
                Code.CONFLICTING_CONFIG,
                f"it has the filter {theirs}, which is not ours",
                "Remove that, or do not isolate the network.",
            )
        statements.add((*way, each.name(claim.vlan)))
        statements.update(_filter(each, claim.vlan))
    statements.update((*_ADVERTISEMENT, name, *line) for line in _advertisement(claim))
    caveats = [shut_gateway(name)] if (*unit, "disable") in statements else []
    caveats += relay_caveats(claim, name, old, bridge)
    if _has_vrrp_for_ipv6(claim):
        # Without it, the backup answers solicitations with its own address, and hosts may take that for their router.
        only_virtual = (*_ADVERTISEMENT, name, "virtual-router-only")
        if only_virtual in old or not any("vrrp-inet6-group" in each for each in old):
            statements.add(only_virtual)
        else:
            message = f"{name} also advertises its own address, which VRRP does not move, as an IPv6 router"
            hint = f"Add `set {' '.join(only_virtual)}` on both switches. Runs then keep it."
            caveats.append(Refusal(Code.FEATURE_MISSING, message, hint, port=name))

    # One that the switch has taken already fits, and to raise the shared MTU restarts every gateway.
    has_its_mtu = all(each in old for each in statements if each[:4] == unit and each[6:7] == ("mtu",))
    options = {} if has_its_mtu else _device_mtu(claim, config, bridge)
    bridge.require_writable([*sorted(leaves(statements) ^ old), *(tuple(option.split()) for option in options)])
    syntax, routers = GatewaySyntax(leaves(statements), roots), _routers(under(statements, *unit))
    gateway = Gateway(name, description, syntax, routers=routers, restarted_by=mtu_option(bridge), vrf=claim.vrf)
    gateway = replace(gateway, is_anycast=claim.is_anycast)
    if claim.vlan in config.vnis and config.vnis[claim.vlan].vni:
        require_no_egress_filter(gateway, bridge)
    return ExpressedGateway(_noting_limits(gateway, claim.vlan), options, tuple(caveats))


def _roots(vlan: int, vlan_root: Statement, name: str, vrf: str | None) -> tuple[Statement, ...]:
    interface, _, unit = name.partition(".")
    return (
        ("interfaces", interface, "unit", unit),
        (*vlan_root, "l3-interface"),
        *([(INSTANCES, vrf, "interface", name)] if vrf else []),
        (*_ADVERTISEMENT, name),
        *relay_roots(vlan, name, vrf),
        *(_filter_root(version, filter_name) for (version, _), filter_name in filter_names(vlan).items()),
    )


def _is_our_anycast(description: str) -> bool:
    return bool((marker := read_marker(description)) and marker.follows_ports)


def _has_vrrp_for_ipv6(claim: GatewayClaim) -> bool:
    return not claim.is_anycast and any(address.virtual for address in claim.of_version(6))


def _kept(old: Statements, unit: Statement, claim: GatewayClaim, *, is_anycast: bool) -> set[Statement]:
    """What someone added to the unit, apart from settings of a VRRP group that goes."""
    groups = {(address.own, str(address.group)) for address in claim.addresses if not claim.is_anycast}
    theirs = (line for line in under(old, *unit) if _is_theirs(line, claim.vlan, is_anycast=is_anycast))
    return {
        (*unit, *line)
        for line in theirs
        if (*line[:1], *line[2:3]) != ("family", "address") or (line[3], line[5]) in groups
    }


def _is_theirs(line: Statement, vlan: int, *, is_anycast: bool) -> bool:
    """Whether someone added it to the unit, as their own filters, VRRP priorities and the like."""
    match line:
        case ("family", _, "address", _, "vrrp-group" | "vrrp-inet6-group", _, setting, *_):
            return not setting.startswith("virtual-") and setting != "accept-data"
        case ("family", _, "filter", _, filter_name):
            return filter_name not in filter_names(vlan).values()
        case ("description", _) | ("family", _) | ("family", _, "mtu" | "address", *_) | ():
            return False
    return not (is_anycast and line[0] in ANYCAST_KEYWORDS)


def _addresses(claim: GatewayClaim, version: int) -> Iterator[Statement]:
    addresses = claim.of_version(version)
    if len(addresses) > 1:
        # Relayed requests come from the primary address, which would otherwise be the lowest.
        yield ("address", addresses[0].own, "primary")
    for address in addresses:
        yield ("address", address.own)
        if address.virtual and claim.is_anycast:
            # Junos answers at the virtual address only if it sends from its own.
            yield ("address", address.own, "preferred")
            yield ("address", address.own, VIRTUAL_ADDRESS, address.virtual)
        elif address.virtual:
            group = ("address", address.own, "vrrp-group" if version == 4 else "vrrp-inet6-group", str(address.group))
            yield (*group, "virtual-address" if version == 4 else "virtual-inet6-address", address.virtual)
            yield (*group, "accept-data")
            if version == 6:
                yield (*group, "virtual-link-local-address", address.virtual_link_local)


def _advertisement(claim: GatewayClaim) -> Iterator[Statement]:
    """The statements for router advertisements. Junos sends none unless told to, and VRRP for IPv6 needs them."""
    if claim.managed or claim.advertised or _has_vrrp_for_ipv6(claim):
        yield ()
        if claim.managed:
            yield ("managed-configuration",)
        if claim.other_config:
            yield ("other-stateful-configuration",)
        for address in claim.of_version(6):
            prefix = str(ip_network(address.own, strict=False))
            yield ("prefix", prefix) if prefix in claim.advertised else ("prefix", prefix, "no-autonomous")


def _filter(wanted: Filter, vlan: int) -> Iterator[Statement]:
    for permit in wanted.permits:
        term = (*_filter_root(wanted.version, wanted.name(vlan)), "term", permit.name)
        conditions = {
            "source-address": permit.sources,
            "destination-address": permit.destinations,
            "protocol" if wanted.version == 4 else "next-header": [permit.protocol],
            "source-port": [permit.source_port],
            "destination-port": [permit.port],
        }
        yield from ((*term, "from", key, str(word)) for key, words in conditions.items() for word in words if word)
        yield (*term, "then", "accept")


def _device_mtu(claim: GatewayClaim, config: SwitchConfig, bridge: Bridge) -> dict[str, str]:
    """The option that raises the MTU which all units share, if this one needs more. It is never lowered."""
    overhead = ETHERNET_HEADER if bridge.els else ETHERNET_HEADER + _VLAN_TAG
    needed, largest = (claim.mtu or STANDARD_MTU) + overhead, LARGEST_MTU + ETHERNET_HEADER - overhead
    if (claim.mtu or 0) <= STANDARD_MTU or needed <= int(config.options.get(mtu_option(bridge), 0)):
        return {}
    if needed - overhead > largest:
        raise Refusal(
            Code.MTU_UNSUPPORTED, f"MTU {claim.mtu} is above what the switch supports", f"Use at most {largest}."
        )
    units = under(bridge.statements, "interfaces", device(bridge), "unit")
    for family in {line[:3] for line in units if line[1:2] == ("family",)}:
        if not number(units, *family, "mtu"):
            raise Refusal(
                Code.MTU_UNSUPPORTED,
                f"MTU {claim.mtu} needs `{mtu_option(bridge)} {needed}`, which would alter unit {family[0]} too",
                "Set that yourself, or give that unit an MTU of its own.",
            )
    return {mtu_option(bridge): str(needed)}


def _filter_root(version: int, name: str) -> Statement:
    return ("firewall", "family", _FAMILIES[version], "filter", name)
