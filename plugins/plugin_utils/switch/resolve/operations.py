"""Grants a single operation: a port or port-channel set by hand, a quarantine, or the removal of a marker."""

from collections.abc import Iterator
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Problem, Refusal, about, quoted
from ...model.claims import Action, ChannelClaim, PortClaim, Request
from ...model.marker import Kind, Marker, is_marked
from ...model.portnames import split_name
from ...model.switching import Switching
from ...model.switchport import SWITCH_DEFAULTS, Switchport
from ..config import Interface, WantedInterface
from ..traps import require_usable
from .baseline import with_baseline
from .channels import configure_channel
from .guards import guard
from .holds import belongs_to, guard_hold, hold, lift
from .ownership import RequestWriter
from .ports import configure_port, guard_port, release_claim
from .translation import require_own_tags


def locate(writer: RequestWriter) -> Request:
    """Restate the operation with every interface that it will touch, by the switch's own names, and guard them."""
    claims = [each for claim in writer.request.ports for each in _located_ports(writer, claim)]
    channels = [_located_channel(writer, claim) for claim in writer.request.channels]
    for channel in channels:
        for member in writer.draft.config.members(channel.key):
            guard_port(writer, member)
            if channel.switchport:
                follows = PortClaim(member.name, Action.CONFIGURE, channel.switchport, Kind.MANUAL, channel=channel.key)
                claims.append(follows)
            else:
                claims.append(release_claim(writer.facts, member.name))
    return replace(writer.request, ports=tuple(claims), channels=tuple(channels))


def carry_out(writer: RequestWriter, located: Request) -> None:
    """Write all that `locate` returned into the draft, or raise the Refusal that stops it."""
    facts, draft = writer.facts, writer.draft
    for channel in located.channels:
        if channel.switchport:
            current = draft.interfaces.get(channel.key, Interface(channel.key, is_channel=True))
            with facts.about(channel.key):
                draft.need(channel.switchport.vlans(facts.dialect.default_vlan))
                require_usable(facts.config.vlan_traps, channel.switchport.vlans(facts.dialect.default_vlan))
                configure_channel(writer, current, channel, channel.switchport, draft.config.members(channel.key))
    for claim in located.ports:
        interface = draft.interfaces[claim.port_id or ""]
        with facts.about(interface.name):
            if claim.action is Action.CONFIGURE:
                configure_port(writer, interface, claim, _join(writer, interface, claim.channel))
            elif claim.action is Action.HOLD:
                hold(writer, interface, claim, for_node=bool(located.node))
            elif claim.action is Action.ENABLE:
                _enable(writer, interface)
            else:
                _disown(writer, interface)
    for channel in located.channels:
        if not channel.switchport and channel.key in draft.interfaces:
            with facts.about(channel.key):
                guard(facts, draft.interfaces[channel.key])
                require_own_tags(facts, draft.interfaces[channel.key], None)
            draft.remove(channel.key, writer.reason)


def _located_ports(writer: RequestWriter, claim: PortClaim) -> Iterator[PortClaim]:
    for interface in _named_interfaces(writer, claim):
        if claim.action is Action.DISOWN:
            yield replace(claim, port_id=interface.name)
        elif claim.action is Action.CONFIGURE:
            guard_port(writer, interface)
            with writer.facts.about(interface.name):
                located = _as_member(writer, claim, claim.channel) if claim.channel else claim
            yield replace(located, port_id=interface.name)
        else:
            for port in writer.draft.config.members(interface.name) if interface.is_channel else [interface]:
                guard_hold(writer, port, claim)
                yield replace(claim, port_id=port.name)


def _named_interfaces(writer: RequestWriter, claim: PortClaim) -> list[Interface]:
    """The interface that the claim names or, if it names none, those that are marked for the operation's node."""
    interfaces = writer.draft.interfaces
    if claim.port_id is not None:
        return [interfaces[writer.facts.must_find(claim.port_id)]]
    marked = [each for each in interfaces.values() if _may_be_the_nodes(writer.facts.marker(each), writer.request)]
    if claim.action is Action.DISOWN:
        return marked
    if claim.action is Action.ENABLE:
        writer.draft.problems += _left_shut(writer)
    return [each for each in marked if not each.is_channel and not _is_a_namesakes(writer, each)]


def _left_shut(writer: RequestWriter) -> Iterator[Problem]:
    """The node's ports that are shut without a marker. Someone may have erased ours, or shut the port themselves."""
    facts, request = writer.facts, writer.request
    for name in filter(None, map(facts.find, (request.ironic_ports or {}).values())):
        if not ((port := facts.config.interfaces[name]).enabled or port.is_untouched or facts.marker(port)):
            predicate, hint = (
                "stays shut: it has no marker of ours",
                "If the quarantine shut it, bring it up on the switch.",
            )
            yield facts.warning(Code.QUARANTINE_INCOMPLETE, request.node, name, predicate, hint)


def _may_be_the_nodes(marker: Marker | None, request: Request) -> bool:
    """An idle port and a gateway have labels too, and those name no node."""
    if not marker or not (marker.uuid or marker.kind is Kind.MANUAL):
        return False
    return belongs_to(marker, request) or marker.is_labelled(request.node or "")


def _is_a_namesakes(writer: RequestWriter, port: Interface) -> bool:
    """Whether Ironic shows that the port is not this node's, as after a renaming. That is an error, to be safe."""
    own, marker = writer.request.ironic_ports, writer.marker_for(port)
    is_cabled = port.name in map(writer.facts.find, (own or {}).values())
    if own is None or not marker.uuid or belongs_to(marker, writer.request) or is_cabled:
        return False
    if port.enabled is (writer.request.ports[0].action is Action.ENABLE):
        return True
    predicate = "is left as it is: it has the node's name, but is for an Ironic port that the node does not have"
    hint = "If it is this node's all the same, give the port by its name."
    problem = writer.facts.warning(Code.QUARANTINE_INCOMPLETE, writer.request.node, port.name, predicate, hint)
    writer.draft.problems.append(replace(problem, severity="error"))
    return True


def _as_member(writer: RequestWriter, claim: PortClaim, channel_name: str) -> PortClaim:
    """The claim of a port that is to join a port-channel, with the VLANs that it will carry there."""
    name = _channel_name(writer, channel_name)
    channel = writer.draft.interfaces.get(name)
    if not channel:
        raise Refusal(
            Code.UNKNOWN_PORT,
            f"there is no {name}",
            "Make it first, with create_portchannel, or use a portgroup in Ironic.",
        )
    marker = writer.facts.marker(channel)
    if not marker or marker.kind is not Kind.MANUAL:
        raise Refusal(Code.NOT_OURS, f"{name} was not made by create_portchannel", "Choose one that was.")
    asked, carried = Switching.of(claim.switchport, writer.facts.dialect.default_vlan), channel.switching
    if claim.switchport != SWITCH_DEFAULTS and asked != carried:
        hint = "Leave them out: a member carries what its port-channel does."
        raise Refusal(Code.MEMBERS_DIFFER, f"its mode and VLANs differ from those of {name}", hint)
    switchport = claim.switchport
    if carried:
        switchport = Switchport.carrying(carried.mode, carried.untagged, carried.vlans, carried.translation)
    return replace(claim, channel=name, switchport=switchport)


def _located_channel(writer: RequestWriter, claim: ChannelClaim) -> ChannelClaim:
    facts = writer.facts
    with about(facts.host, switch=facts.host):
        name = _channel_name(writer, claim.key)
        channel = writer.draft.interfaces.get(name, Interface(name, is_channel=True))
        is_deleted = name in writer.draft.interfaces and not claim.switchport
        if (is_deleted or writer.draft.config.members(name)) and not writer.is_ours(channel):
            whose = "another fabric's or release's" if is_marked(channel.description) else "someone else's"
            message = f"{name} is {whose} port-channel"
            raise Refusal(Code.NOT_OURS, message, "It is never taken: choose another.", port=name)
    marker = facts.marker(channel)
    if claim.switchport and marker and marker.kind is Kind.PORTGROUP:
        with facts.about(name):
            message = f"it is the port-channel of {marker.label}"
            raise Refusal(Code.PORT_IN_USE, message, "Change its portgroup in Ironic instead.")
    return replace(claim, key=name)


def _channel_name(writer: RequestWriter, spelling: str) -> str:
    """The switch's own name for a port-channel, which need not exist, from any spelling or from its bare number."""
    dialect = writer.facts.dialect
    kind, number = split_name(spelling)
    if number.isdigit() and int(number) in dialect.channel_numbers:
        name = dialect.channel_name(int(number))
        if not kind or writer.facts.family.naming.may_be_same(spelling, name):
            return name
    first, last = (dialect.channel_name(dialect.channel_numbers[end]) for end in (0, -1))
    raise Refusal(Code.UNKNOWN_PORT, f"{quoted(spelling)} cannot name a port-channel here", f"Use {first} to {last}.")


def _join(writer: RequestWriter, port: Interface, name: str | None) -> WantedInterface | None:
    """Make the named port-channel ready for one more member, and return the settings that its members must share."""
    if not name:
        return None
    channel = writer.draft.interfaces[name]
    aggregation = writer.marker_for(channel).aggregation
    if port.parent != name:
        as_it_is = replace(channel.as_wanted(), aggregation=channel.aggregation or aggregation)
        if not writer.draft.config.members(name):
            # It takes lines from its first member, and those must not displace the baseline.
            as_it_is = with_baseline(writer.facts, writer.draft.config, as_it_is, writer.marker_for(channel).port_class)
        writer.draft.put(as_it_is, writer.reason, [*writer.draft.config.members(name), port])
    return replace(channel.as_wanted(), aggregation=aggregation)


def _enable(writer: RequestWriter, port: Interface) -> None:
    marker = writer.facts.marker(port)
    if not marker:
        if not port.enabled:
            hint = "Bring it up on the switch, or take it with update_port."
            raise Refusal(Code.NOT_OURS, "it is shut, but it is not ours", hint)
        return
    if marker.holds_node and not writer.request.node and marker.uuid in writer.facts.evidence().ports:
        port_in_ironic = writer.facts.evidence().ports[marker.uuid or ""]
        if port_in_ironic.host == writer.facts.host and marker.kind is Kind.PORT:
            message = f"the whole of {marker.label} is quarantined, so the next run would shut it again"
            raise Refusal(Code.QUARANTINED, message, "Use lift_quarantine.")
    lift(writer.facts, writer.draft, port, marker, writer.reason)


def _disown(writer: RequestWriter, interface: Interface) -> None:
    if marker := writer.facts.marker(interface):
        writer.draft.put(replace(interface.as_wanted(), description=marker.removed()), writer.reason)
