"""Reads an SVI with its redundancy groups and access lists, and writes the lines that change it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from ipaddress import ip_network
from itertools import product

from ...model.gateways import filter_name, filter_names
from ...switch.config import Gateway, Unclassed, networks_of, routers_of
from ...switch.driver import fields_but
from ...switch.plan import Change
from .secrecy import is_public, named
from .sections import Sections, argument, block
from .settings import DESCRIPTION, Description

Blocks = frozenset[tuple[str, str]]  # each line with the heading that it stands under

_HEADING = re.compile(r"interface Vlan([0-9]{1,4})|ip(?:v6)? access-list .*rackwire-vlan([0-9]{1,4})-(?:in|out)[46]")
_ADDRESS = re.compile(r"ip(?:v6)? address (?:virtual )?(\S+)[ /]([0-9.]+)")
_PRIMARY = re.compile(r"ip address (virtual )?[0-9.]+[ /][0-9.]+")
_MTU = re.compile(r"(?:ip(?:v6)? )?mtu ([0-9]{1,5})")
_ADMITTING = re.compile(r"permit ip(?:v6)? (?:host )?([0-9A-Fa-f.:]+)(?:[ /]([0-9.]+))? any")
_CLASSED = r"(ip(v6)? )?(address|mtu|helper-address|dhcp relay|access-group|traffic-filter) .*|ipv6 nd \S+-config-flag"
_VRF = re.compile(r"(ip )?vrf ")


@dataclass(frozen=True)
class SviGrammar:
    """A family's words for a gateway. Each pattern matches a whole line."""

    modelled: str  # the SVI's lines that we set
    virtual_address: str  # those of them, or of a group's, that give a shared address, which is the pattern's group
    list_headings: Mapping[int, str]  # by IP version: what comes before an access list's name
    apply_list: Mapping[int, str]  # likewise: the command that gives an SVI one
    group: str = "(?!)"  # the heading of a nested group, such as one of VRRP
    group_end: str = "exit"
    sharing: str = "(?!)"  # the other lines that come and go with a shared address
    anycast: str = "(?!)"  # a line which shows that all leaves answer at the same address
    vrf_line: str | None = None  # the command that puts it in a VRF, in a family where we do that
    of_overlay: str = "(?!)"  # more lines that we set, but only on a gateway that is anycast or in a tenant's VRF
    unsaid: str = "no ip address"  # lines that the switch adds by itself
    is_shut_by_default: bool = False
    respell: Callable[[str], str] = str  # gives one spelling to a line or rule that releases show in several
    indent: str = " "
    description: Description = DESCRIPTION

    def list_heading(self, name: str, version: int) -> str:
        return f"{self.list_headings[version]} {name}"


@dataclass(frozen=True)
class Svi:
    """A gateway in its family's words. Its lines are spelled as the switch shows them, so that they compare equal."""

    lines: frozenset[str] = frozenset()
    groups: Blocks = frozenset()  # the addresses of its nested groups
    rules: Blocks = frozenset()  # with an empty line for each list, which may have no others
    exists: bool = True  # a removal that went wrong can leave the lists without it
    shutdown: bool = False
    others: tuple[str, ...] = field(default=(), compare=False)
    vrf: str | None = None

    def routers(self, grammar: SviGrammar) -> frozenset[str]:
        if self.shutdown:
            return frozenset()
        lines = [*self.lines, *self.others, *(line for _, line in self.groups)]
        own = (f"{found[1]}/{found[2]}" for line in lines if (found := _ADDRESS.match(line)))
        return routers_of(own, (found[1] for line in lines if (found := re.fullmatch(grammar.virtual_address, line))))

    @property
    def mtu(self) -> int | None:
        return min((int(found[1]) for found in map(_MTU.fullmatch, self.lines) if found), default=None)

    def admits(self, vlan: int, grammar: SviGrammar) -> dict[int, frozenset[str]]:
        names = {version: filter_name(vlan, version, inbound=False) for version in (4, 6)}
        return {
            version: frozenset(
                "/".join(filter(None, found.groups()))
                for found in map(_ADMITTING.fullmatch, _under(self.rules, grammar.list_heading(name, version)))
                if found
            )
            for version, name in names.items()
            if f"{grammar.apply_list[version]} {name} out" in self.lines
        }

    @property
    def primary(self) -> str | None:
        return next(filter(_PRIMARY.fullmatch, self.lines), None)


def parse_gateways(sections: Sections, grammar: SviGrammar) -> dict[int, Gateway]:
    vlans = {int(found[1] or found[2]) for heading in sections if (found := _HEADING.fullmatch(heading))}
    return {vlan: _gateway(vlan, sections, grammar) for vlan in sorted(vlans)}


def gateway_of(vlan: int, description: str, svi: Svi, grammar: SviGrammar) -> Gateway:
    routers, admits = svi.routers(grammar), svi.admits(vlan, grammar)
    is_anycast = any(re.fullmatch(grammar.anycast, line) for line in (*svi.lines, *svi.others))
    return Gateway(
        f"Vlan{vlan}", description, svi, routers=routers, mtu=svi.mtu, admits=admits, vrf=svi.vrf, is_anycast=is_anycast
    )


def parse_prefixes(sections: Sections) -> dict[str, tuple[str, ...]]:
    """The prefixes of every interface in the global routing table."""
    return {
        heading.removeprefix("interface "): tuple(prefixes_in(body))
        for heading, body in sections.items()
        if heading.startswith("interface ") and not any(map(_VRF.match, body))
    }


def show_gateway(gateway: Gateway, grammar: SviGrammar) -> str:
    svi: Svi = gateway.syntax
    vrf = [f"{grammar.vrf_line} {svi.vrf}"] if svi.vrf else []
    body = [*DESCRIPTION.show(gateway.description), *vrf, *sorted(svi.lines), *filter(is_public, svi.others)]
    if svi.shutdown != grammar.is_shut_by_default:
        body.append("shutdown" if svi.shutdown else "no shutdown")
    step = grammar.indent
    lines = [f"interface {gateway.name}", *(step + line for line in body)]
    for indent, blocks in ((step, svi.groups), ("", svi.rules)):
        for heading in _headings(blocks):
            lines += [indent + heading, *(indent + step + line for line in _under(blocks, heading))]
    return "".join(f"{line}\n" for line in lines)


def gateway_blocks(gateway: Gateway, grammar: SviGrammar) -> Iterator[tuple[str, list[str]]]:
    """All that we set of it, for a fragment: its lists, and then its interface."""
    svi: Svi = gateway.syntax
    yield from ((heading, _under(svi.rules, heading)) for heading in _headings(svi.rules))
    description = grammar.description.line(gateway.description).replace("\x16", "")
    settings = _settings(Svi(), svi, grammar)
    yield f"interface {gateway.name}", [description, *settings, *([] if svi.shutdown else ["no shutdown"])]


def unclassed_lines(svi: Svi, grammar: SviGrammar) -> Unclassed:
    """Its addresses, VRF, MTU and filters have their own rules, and its relay and advertisements are harmless."""
    classed = re.compile(f"{_CLASSED}|{grammar.virtual_address}|{grammar.sharing}|{grammar.of_overlay}")
    lines = (*(line for line in svi.lines if not classed.fullmatch(line)), *svi.others)
    return fields_but(svi, "lines", "groups", "rules", "exists", "shutdown", "others", "vrf") | {
        each: named(each) for each in lines
    }


def gateway_lines(changes: Collection[Change[Gateway]], grammar: SviGrammar) -> Iterator[str]:
    """Removals go first, since another VLAN may be taking over their addresses."""
    yield from (line for change in changes if change.before and not change.after for line in _removal(change.before))
    updates = [(change.before, change.after) for change in changes if change.after]
    moving = [after for before, after in updates if not after.is_addressed_as(before)]
    for index, (before, after) in enumerate(updates):
        if before and after in moving and any(_is_in_the_way(before, each) for each in moving):
            bare = replace(before.syntax, lines=frozenset(), groups=frozenset())
            yield from block(f"interface {before.name}", list(_settings(before.syntax, bare, grammar)))
            updates[index] = replace(before, syntax=bare), after
    yield from (line for before, after in updates for line in _update(before, after, grammar))


def _is_in_the_way(old: Gateway, new: Gateway) -> bool:
    """A switch refuses an address while another interface of the same routing table has its subnet."""
    pairs = product(networks_of(sorted(old.routers)), networks_of(sorted(new.routers)))
    return old.name != new.name and old.vrf == new.vrf and any(one.overlaps(other) for one, other in pairs)


def _removal(gateway: Gateway) -> list[str]:
    lists = [f"no {heading}" for heading in _headings(gateway.syntax.rules)]
    if not gateway.syntax.exists:
        return lists
    # Shut first: an interface whose access list is gone passes everything.
    shutting = block(f"interface {gateway.name}", ["shutdown"]) if lists else []
    return [*shutting, *lists, f"no interface {gateway.name}"]


def _update(before: Gateway | None, after: Gateway, grammar: SviGrammar) -> Iterator[str]:
    """A list gains its rules before it is applied or loses any, so traffic that stays allowed is never blocked."""
    old: Svi = before.syntax if before else Svi(shutdown=True)
    new: Svi = after.syntax
    marking = ["no shutdown"] if old.shutdown and not new.shutdown else []
    if not before or before.description != after.description:
        marking.append(grammar.description.line(after.description))
    yield from block(f"interface {after.name}", marking)
    for heading in _headings(new.rules - old.rules):
        yield from block(heading, _under(new.rules - old.rules, heading))
    yield from block(f"interface {after.name}", list(_settings(old, new, grammar)))
    for heading in _headings(old.rules - new.rules):
        gone = [f"no {rule}" for rule in _under(old.rules - new.rules, heading)]
        yield from block(heading, gone) if heading in _headings(new.rules) else [f"no {heading}"]


def _settings(old: Svi, new: Svi, grammar: SviGrammar) -> Iterator[str]:
    def order(line: str) -> tuple[int, str]:
        kinds = (*grammar.apply_list.values(), "mtu", "ip address", "ipv6 address", "")
        rank = next(rank for rank, kind in enumerate(kinds) if line.startswith(kind))
        return 2 * rank + line.endswith("secondary"), line

    if old.vrf != new.vrf:
        # Families differ in what that line erases, so nothing is left for it to erase.
        bare = replace(old, lines=frozenset(), groups=frozenset())
        yield from _settings(old, bare, grammar)
        yield f"{grammar.vrf_line} {new.vrf}" if new.vrf else f"no {grammar.vrf_line} {old.vrf}"
        old = bare
    changed_groups = _headings(old.groups ^ new.groups)
    yield from (f"no {heading}" for heading in changed_groups if heading in _headings(old.groups))
    for line in sorted(old.lines - new.lines, key=order, reverse=True):
        # A new primary address replaces the old one, which cannot be removed while there are secondaries.
        if line != old.primary or not new.primary or ("virtual" in line) != ("virtual" in new.primary):
            yield "no " + re.sub(r"mtu [0-9]+", "mtu", line)
    yield from sorted(new.lines - old.lines, key=order)
    for heading in changed_groups:
        addresses = sorted(_under(new.groups, heading), key=lambda line: not line.endswith("primary"))
        if addresses:
            yield from (heading, *addresses, grammar.group_end)
    if new.shutdown and not old.shutdown:
        yield "shutdown"


def _gateway(vlan: int, sections: Sections, grammar: SviGrammar) -> Gateway:
    body = sections.get(f"interface Vlan{vlan}", ["shutdown"])
    description, group = argument(body, "description") or "", None
    vrf = argument(body, grammar.vrf_line) if grammar.vrf_line else None
    lines, groups, others, in_groups = set(), set(), [], []
    for line in body:
        if line.startswith(" "):
            if group and re.fullmatch(grammar.virtual_address, line.strip()):
                groups.add((group, line.strip()))
            elif group and line.strip() != grammar.group_end:
                in_groups.append(f"{group} {named(line)}")
            continue
        group = line if re.fullmatch(grammar.group, line) else None
        if re.fullmatch(f"{grammar.modelled}|{grammar.of_overlay}", line):
            lines.add(grammar.respell(line))
        elif (
            line != f"{grammar.vrf_line} {vrf}"
            and not group
            and not re.fullmatch(rf"description .*|(no )?shutdown|{grammar.group_end}|{grammar.unsaid}", line)
        ):
            others.append(line)
    headings = [grammar.list_heading(name, version) for (version, _), name in filter_names(vlan).items()]
    # Some releases number the rules, before or after them.
    rules = {
        (heading, grammar.respell(re.sub(r"^ ?(sequence )?[0-9]+ | sequence [0-9]+$", "", rule)))
        for heading in headings
        if heading in sections
        for rule in ("", *sections[heading])
    }
    exists = f"interface Vlan{vlan}" in sections
    is_shut = "no shutdown" not in body if grammar.is_shut_by_default else "shutdown" in body
    svi = Svi(frozenset(lines), frozenset(groups), frozenset(rules), exists, is_shut, tuple(others), vrf)
    is_blank = not (description or lines or groups or others or vrf)
    unmodelled = (*map(named, others), *in_groups)
    return replace(gateway_of(vlan, description, svi, grammar), is_blank=is_blank, unmodelled=unmodelled)


def prefixes_in(body: Iterable[str]) -> Iterator[str]:
    for line in body:
        if found := _ADDRESS.match(line):
            with suppress(ValueError):
                yield str(ip_network(f"{found[1]}/{found[2]}", strict=False))


def _headings(blocks: Blocks) -> list[str]:
    return sorted({heading for heading, _ in blocks})


def _under(blocks: Blocks, heading: str) -> list[str]:
    return sorted(line for head, line in blocks if head == heading and line)
