"""A node's tenant settings, port by port, from what Ironic's `extra` asks for, else from its profile."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..base import key_table
from ..base.codes import Code
from ..base.problems import BadValue, Problem, Refusal, about, collecting, error, quoted, warning
from ..base.values import as_mapping, is_blank
from ..model.fleet import Node, Port, Portgroup
from ..model.misplaced import misplaced_settings
from ..model.switchport import (
    NO_NATIVE_VLAN,
    Aggregation,
    Mode,
    Switchport,
    parse_portchannel,
    switchport_from,
)
from ..model.translation import tags_by_vlan
from ..model.vlans import DEFAULT_VLAN, format_vlans
from .layout import Layout, Trunk

_CHANNEL_KEYS = ("portchannel", "lag")
_LACP_MODES = ("802.3ad", "4", "lacp")
_STATIC_MODES = ("balance-rr", "0", "balance-xor", "2", "broadcast", "3")


@dataclass(frozen=True)
class Tenancy:
    switchport: Switchport
    aggregation: Aggregation | None = None  # given where the port's portgroup is a port-channel
    requested: bool = True  # by Ironic's data, which rackwire_tenant_vlans bounds


def aggregation_for(portgroup: Portgroup) -> Aggregation | None:
    """What the bond's mode needs of the switch. The other modes need independent ports."""
    if portgroup.mode in _LACP_MODES:
        return Aggregation.LACP
    return Aggregation.STATIC if portgroup.mode in _STATIC_MODES else None


def requested_tenancies(node: Node, problems: list[Problem]) -> dict[str, Tenancy]:
    """The settings in `extra`, by port UUID. A portgroup's port-channel wins over its members' own."""
    tenancies = {}
    for port in node.ports:
        with collecting(problems, node.name), about(f"port {port.address}: extra.switchport", Code.INVALID_IRONIC_DATA):
            if tenancy := _of_port(port, node):
                tenancies[port.uuid] = tenancy
    for portgroup in node.portgroups:
        with collecting(problems, node.name), about(f"portgroup {portgroup.name}", Code.INVALID_IRONIC_DATA):
            if tenancy := _of_portgroup(portgroup):
                tenancies.update({port.uuid: tenancy for port in node.members(portgroup)})
                if tenancy.aggregation != aggregation_for(portgroup):
                    message = (
                        f"portgroup {portgroup.name} asks for a {tenancy.aggregation} port-channel, "
                        f"which a bond in mode {portgroup.mode!r} does not work with"
                    )
                    problems.append(
                        warning(
                            Code.BOND_MODE_MISMATCH,
                            node.name,
                            message,
                            "Set its mode: 802.3ad for lacp, balance-xor for static.",
                        )
                    )
    problems += _misplaced(node, tenancies)
    return tenancies


def _misplaced(node: Node, tenancies: Mapping[str, Tenancy]) -> Iterator[Problem]:
    """An error for each record whose ports have no settings, while it has some under a wrong key."""
    records = [(f"port {port.address}", port.extra, ("switchport",), [port]) for port in node.ports]
    groups = [(f"portgroup {each.name}", each.extra, _CHANNEL_KEYS, node.members(each)) for each in node.portgroups]
    for subject, extra, proper, ports in (*records, *groups):
        if any(port.uuid not in tenancies for port in ports):
            for key, _ in misplaced_settings(extra, proper):
                message = f"{subject} has settings under {quoted(f'extra.{key}')}, which is not read"
                yield error(Code.INVALID_IRONIC_DATA, node.name, message, f"Rename it to {proper[0]}, or remove it.")


def profile_tenancies(
    node: Node, layout: Layout, own: Mapping[str, Tenancy], problems: list[Problem]
) -> dict[str, Tenancy]:
    """The profile's settings for ports without their `own`. Those with them must carry what the node will send."""
    tenancies: dict[str, Tenancy] = {}
    for trunk in layout.trunks:
        aggregation = aggregation_for(trunk.portgroup) if trunk.portgroup else None
        tenancy = Tenancy(trunk.switchport, aggregation, requested=False)
        tenancies |= {port.uuid: tenancy for port in trunk.ports if port.uuid not in own}
        for port in (port for port in trunk.ports if port.uuid in own):
            group = trunk.portgroup if own[port.uuid].aggregation else None
            subject = (
                f"portgroup {group.name}: extra.portchannel" if group else f"port {port.address}: extra.switchport"
            )
            with collecting(problems, node.name), about(subject):
                _check_carries(own[port.uuid].switchport, tenancy.switchport, layout.profile.name)
                if aggregation and not group:
                    problems.append(_unbundled(node, trunk, own))
    return tenancies


def _check_carries(own: Switchport, needed: Switchport, profile: str) -> None:
    hint = "Mend it, or remove it so that the profile applies."
    if needed.routing:
        message = f"it asks for VLANs, but profile {profile} makes the port a routed one"
        raise Refusal(Code.PROFILE_MISMATCH, message, "Remove it so that the profile applies.")
    native, wanted = (each.untagged(DEFAULT_VLAN) for each in (own, needed))
    if wanted and native != wanted:
        message = f"its native VLAN is {native or NO_NATIVE_VLAN}, but profile {profile} has VLAN {wanted} untagged"
        raise Refusal(Code.PROFILE_MISMATCH, message, hint)
    if native in needed.allowed_vlans:
        raise Refusal(Code.PROFILE_MISMATCH, f"its native VLAN is {native}, which profile {profile} has tagged", hint)
    if missing := needed.allowed_vlans - (own.allowed_vlans if own.mode is Mode.TRUNK else frozenset()):
        raise Refusal(
            Code.PROFILE_MISMATCH, f"it does not carry VLAN {format_vlans(missing)} of profile {profile}", hint
        )
    tags = tags_by_vlan(needed.allowed_vlans, own.translation)
    for vlan, tag in tags_by_vlan(needed.allowed_vlans, needed.translation).items():
        if tags[vlan] != tag:
            message = f"it gives VLAN {vlan} tag {tags[vlan]}, but profile {profile} gives it tag {tag}"
            raise Refusal(Code.PROFILE_MISMATCH, message, hint)
    if own.mtu and needed.mtu and own.mtu < needed.mtu:
        raise Refusal(Code.PROFILE_MISMATCH, f"its MTU is {own.mtu}, but profile {profile} needs {needed.mtu}", hint)


def _unbundled(node: Node, trunk: Trunk, own: Mapping[str, Tenancy]) -> Problem:
    """The problem of bond members with settings of their own. If only some have, half a port-channel is an error."""
    members = [port.address for port in trunk.ports if port.uuid in own]
    message = f"the extra.switchport of port {', '.join(members)} keeps it out of the port-channel that its bond needs"
    kind = warning if len(members) == len(trunk.ports) else error
    return kind(Code.PROFILE_MISMATCH, node.name, message, "Remove it, or set the portgroup's extra.portchannel.")


def _of_port(port: Port, node: Node) -> Tenancy | None:
    value = port.extra.get("switchport")
    if is_blank(value):
        return None
    # Ironic's schema lets a member name its port-channel. Here the portgroup decides that, and we choose the number.
    keys = as_mapping(value, key_table.SWITCHPORT | key_table.ONLY_OF_PORT)
    extra = next((group.extra for group in node.portgroups if group.uuid == port.portgroup), {})
    if not is_blank(keys.get("lag_name")) and not any(map(extra.get, _CHANNEL_KEYS)):
        hint = "Put the port in a portgroup that has extra.portchannel, or remove lag_name."
        raise BadValue("it has a lag_name, but no portgroup asks for a port-channel", hint)
    return Tenancy(switchport_from(keys))


def _of_portgroup(portgroup: Portgroup) -> Tenancy | None:
    spellings: Mapping[str, object] = portgroup.extra
    tenancies = set()
    for key in _CHANNEL_KEYS:
        if not is_blank(spellings.get(key)):
            with about(f"extra.{key}"):
                tenancies.add(Tenancy(*parse_portchannel(spellings[key])))
    if len(tenancies) > 1:
        raise Refusal(
            Code.INVALID_IRONIC_DATA,
            "extra.portchannel and extra.lag differ",
            "They are two spellings of one key: keep one.",
        )
    return tenancies.pop() if tenancies else None
