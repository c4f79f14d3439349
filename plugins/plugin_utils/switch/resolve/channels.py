"""Port-channels: numbering a new one, and giving one its settings."""

from collections.abc import Sequence
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.claims import ChannelClaim
from ...model.marker import Kind
from ...model.policy import Policy
from ...model.switchport import Switchport
from ...model.vlans import format_vlans
from ..config import Interface, WantedInterface
from ..driver import Capability
from .guards import guard
from .ownership import RequestWriter
from .pairs import as_half, channel_choice, likely_id, other_half, require_no_unknown_half


def new_channel(writer: RequestWriter, claim: ChannelClaim) -> Interface:
    """A port-channel that is numbered as its other half, or as its MLAG or vPC, or else has the lowest free number.

    One that this run frees is not reused, to keep the diff plain.
    """
    facts, policy = writer.facts, writer.facts.settings.policy
    taken = {*writer.draft.interfaces, *facts.config.interfaces}
    taken.update(interface.parent for interface in facts.config.interfaces.values() if interface.parent)
    other_half_name, on_peer = channel_choice(writer, claim)
    taken |= on_peer
    preferred = likely_id(writer, claim)

    def rank(number: int) -> tuple[bool, bool, int]:
        return facts.dialect.channel_name(number) != other_half_name, number != preferred, number

    numbers = policy.portchannel_range
    if preferred and facts.family.can(Capability.PAIRS_BY_NAME) and numbers == Policy().portchannel_range:
        # It can have no other number, and nobody has chosen the range.
        numbers |= {preferred}
    for number in sorted(numbers, key=rank):
        name = facts.dialect.channel_name(number)
        if number in facts.dialect.channel_numbers and name not in taken and name not in policy.uplinks:
            return Interface(name, is_channel=True)
    raise Refusal(
        Code.SWITCH_LIMIT,
        f"no port-channel number that the switch supports is free in {format_vlans(policy.portchannel_range)}",
        "Widen rackwire_portchannel_range.",
    )


def configure_channel(
    writer: RequestWriter, current: Interface, claim: ChannelClaim, switchport: Switchport, joining: Sequence[Interface]
) -> WantedInterface:
    """Give the port-channel the claim's settings, and return those that its members must share."""
    guard(writer.facts, current)
    is_new = current.name not in writer.draft.interfaces
    marker = writer.marker_for(current)
    if claim.kind is Kind.MANUAL:
        marker = replace(marker, aggregation=claim.aggregation, label=claim.label or marker.label)
    else:
        marker = replace(marker, aggregation=None, label=claim.label, uuid=claim.key, port_class=claim.port_class)
    if is_new and joining:
        other = other_half(writer, current, claim)
        current = replace(current, mtu=other.own_mtu if other else writer.original_mtu(joining[0]))
    wanted = replace(
        current.as_wanted().asking(switchport, writer.facts.dialect.default_vlan, writer.original_mtu(current)),
        enabled=True,  # a disabled network shuts the members instead
        has_shut_members=not switchport.enabled,
        aggregation=claim.aggregation,
        multihoming=None,
        pair_id=None,
    )
    if claim.multihomed:
        wanted = as_half(writer, current, claim, wanted)
    else:
        require_no_unknown_half(writer, current)
    writer.write(current, wanted, replace(marker, kind=claim.kind), free=is_new, joining=joining)
    return replace(writer.draft.interfaces[current.name].as_wanted(), aggregation=claim.aggregation)
