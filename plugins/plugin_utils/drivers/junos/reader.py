"""Reads interfaces from Junos statements."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise

from ...model.marker import is_marked, is_marked_as_rail
from ...model.switching import Multihoming, Switching
from ...model.switchport import Aggregation, Mode
from ...switch.config import Interface
from .baseline import noting_lines
from .bridge import Bridge
from .detaching import described, offers_to, sources_in_the_way
from .inheritance import Inheritance
from .rails import ROUTED_FAMILIES, routing_of
from .ranges import LISTS
from .spelling import folded
from .statements import Configuration, Statement, number, under, value, without
from .syntax import FAMILY, Syntax, members_of, root_of
from .translation import noting_tags
from .traps import barred_by

LACP = ("aggregated-ether-options", "lacp")
LINK_OPTIONS = ("ether-options", "gigether-options")
ETHERNET_HEADER = 14  # an interface's MTU counts it
STANDARD_MTU = 1500
LARGEST_MTU = 9216 - ETHERNET_HEADER

_TAG_SIZES = {"vlan-tagging": 4, "flexible-vlan-tagging": 8}  # which its MTU then counts too
_PORT = re.compile(r"(fe|ge|mge|xe|xle|et|fte)-[0-9]{1,4}/[0-9]{1,4}/[0-9]{1,4}(:[0-9]{1,4})?")
_CHANNEL = re.compile(r"ae[0-9]{1,4}")
_MANAGEMENT = re.compile(r"(em|me|fxp)[0-9]+|vme")


def read_interfaces(
    written: Configuration, bridge: Bridge, present: Collection[str], inheritance: Inheritance
) -> dict[str, Interface]:
    """Read every port and aggregate.

    `present` names the ports that the chassis has now. Of the others, only those that concern us are kept.
    """
    own, in_effect, frozen = map(_by_interface, (written.statements, bridge.statements, written.frozen))
    mentions = _mentions(written.statements)
    interfaces = {}
    for name in {*present, *own, *in_effect}:
        configured = bool(under(own[name], "interfaces") or under(in_effect[name], "interfaces"))
        ranges = inheritance.ranges_of(name)
        if inheritance and _PORT.fullmatch(name) and not configured:
            # A wildcard group applies from a port's first statement on, be it only our marker.
            in_effect[name].update(inheritance.offers(name, ranges, own[name], with_unit=False))
        if _PORT.fullmatch(name) or _MANAGEMENT.fullmatch(name) or (_CHANNEL.fullmatch(name) and configured):
            syntax = Syntax(
                own=folded(own[name]),
                ranges=ranges,
                stored=frozenset(own[name]),
                mentions=frozenset(mentions[name]),
                inherited=frozenset(in_effect[name] - own[name]),
                frozen=min(frozen[name], default=None),
            )
            interface = _interface(name, syntax, in_effect[name], bridge)
            if syntax.own or syntax.inherited or syntax.mentions or ranges:
                interface = noting_tags(noting_lines(interface))
            if template := bound_by(name, syntax, inheritance, bridge):
                interface = replace(interface, bound_by=template)
            if name in present or interface.is_channel or interface.parent or is_marked(interface.description):
                interfaces[name] = interface
        elif _CHANNEL.fullmatch(name) and frozen[name]:
            interfaces[name] = Interface(name, True, barred="deactivated", syntax=Syntax(frozen=min(frozen[name])))
    return dict(sorted(interfaces.items()))


def bound_by(name: str, syntax: Syntax, inheritance: Inheritance, bridge: Bridge) -> str | None:
    sources = sources_in_the_way(name, offers_to(name, syntax, inheritance, bridge), bridge) if inheritance else ()
    return " and ".join(map(described, sources)) or None


def _mentions(statements: Iterable[Statement]) -> dict[str, set[Statement]]:
    """The statements that name an interface, other than those that `Syntax.own` has."""
    found = defaultdict(set)
    for statement in statements:
        if statement[0] not in ("interfaces", "groups") and not root_of(statement):
            for keyword, word in pairwise(statement):
                if keyword in LISTS:
                    found[word.partition(".")[0]].add(statement)
    return found


def _by_interface(statements: Iterable[Statement]) -> dict[str, set[Statement]]:
    found = defaultdict(set)
    for statement in statements:
        if statement and (root := root_of(statement)):
            found[root[-1].partition(".")[0]].add(statement)
    return found


def _interface(name: str, syntax: Syntax, in_effect: Collection[Statement], bridge: Bridge) -> Interface:
    body = under(in_effect, "interfaces", name)
    is_channel = bool(_CHANNEL.fullmatch(name))
    parents = [word for options in LINK_OPTIONS for rest in under(body, options, "802.3ad") for word in rest]
    mtu = number(body, "mtu")
    segment = next((rest[0] for rest in under(body, "esi") if rest and ":" in rest[0]), None)
    switching = _switching(name, body, members_of(name, in_effect), bridge)
    description = value(syntax.own, "interfaces", name, "description") or ""
    unexplained = list(without(body, *ROUTED_FAMILIES)) if is_marked_as_rail(description) else body
    return Interface(
        name=name,
        is_channel=is_channel,
        is_unaddressed=not (switching or parents or any(under(body, "unit"))),
        description=description,
        enabled=("disable",) not in body,
        switching=switching,
        routing=routing_of(name, in_effect),
        parent=next(filter(_CHANNEL.fullmatch, parents), None),
        aggregation=(Aggregation.LACP if under(body, *LACP) else Aggregation.STATIC) if is_channel else None,
        multihoming=(
            Multihoming(segment, value(body, *LACP, "system-id"), number(body, *LACP, "admin-key")) if segment else None
        ),
        mtu=mtu and mtu - ETHERNET_HEADER - sum(size for word, size in _TAG_SIZES.items() if (word,) in body),
        barred=barred(name, unexplained) or barred_by(name, syntax, switching, bridge),
        is_management=bool(_MANAGEMENT.fullmatch(name)),
        syntax=syntax,
    )


def _switching(name: str, body: list[Statement], members: list[str], bridge: Bridge) -> Switching | None:
    family = under(body, *FAMILY)
    if not family:
        return None
    vlans = bridge.resolve(members, name) - bridge.out_of_reach(name)
    if (value(family, "interface-mode") or value(family, "port-mode") or "access") == "access":
        vlans = vlans or frozenset({bridge.default_vlan})
        return Switching(Mode.ACCESS, min(vlans), vlans)
    native = min(bridge.resolve(filter(None, [value(body if bridge.els else family, "native-vlan-id")])), default=None)
    # On ELS the native VLAN must also be a member. On a legacy switch, a member is tagged even if it is the native one.
    if native is None or (native in vlans) != bridge.els:
        return Switching(Mode.TRUNK, None, vlans, native if bridge.els else None)
    return Switching(Mode.TRUNK, native, vlans | {native})


def barred(name: str, body: list[Statement]) -> str | None:
    if _MANAGEMENT.fullmatch(name):
        return "the management port"
    units = under(body, "unit")
    if any(unit[1:2] == ("family",) and unit[2:3] != FAMILY[3:] for unit in units):
        return "a routed port"
    if any(unit[:1] != ("0",) for unit in units) or any((word,) in body for word in _TAG_SIZES):
        return "divided into tagged units"
    return "half of an MC-LAG" if under(body, "aggregated-ether-options", "mc-ae") else None
