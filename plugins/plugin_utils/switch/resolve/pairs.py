"""A port-channel across a pair. Both switches must give it the same identifiers, and each may have to do so alone."""

import hashlib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.claims import ChannelClaim, NodeRequest, SwitchIntent
from ...model.marker import Kind
from ...model.pairs import SECOND_CHOICE, Half, IdUse, PairSide, SharedBond
from ...model.portnames import PortNaming, split_name
from ...model.switching import Multihoming
from ...model.vlans import ALL_VLANS, Vlans, format_vlans, parse_vlans
from ..config import Interface, PairSetup, WantedInterface
from ..driver import Capability
from .facts import SwitchFacts
from .ownership import RequestWriter

_STORE = "run update_ironic with rackwire_fill_links=true on both switches"


def as_half(writer: RequestWriter, current: Interface, claim: ChannelClaim, wanted: WantedInterface) -> WantedInterface:
    """Add to a port-channel's settings what makes it one half of a shared one."""
    family = writer.facts.family
    if family.can(Capability.EVPN_PAIR):
        return replace(wanted, multihoming=_ethernet_segment(writer, current, claim))
    if family.can(Capability.PEER_LINK_PAIR):
        _require_setup(
            writer.facts, _bond_of(writer, claim), wanted.switching.vlans if wanted.switching else frozenset()
        )
        style = other.style if (other := other_half(writer, None, claim)) else None
        wanted = replace(wanted, peers_style=style, other_half=None if current.pair_id else style)
        return replace(wanted, pair_id=_pair_id(writer, current, claim))
    message = f"{family.name} cannot share a port-channel with another switch"
    raise Refusal(Code.PAIR_NOT_READY, message, "Use an active-backup bond.")


def other_half(writer: RequestWriter, current: Interface | None, claim: ChannelClaim) -> Half | None:
    """The half that a new one is to join, as on a replacement switch, if this run has read it."""
    uses = () if current and current.pair_id else _known_uses(writer, _bond_of(writer, claim))
    return next((use.half for use in uses if use.portgroup == claim.key and use.half), None)


def require_no_unknown_half(writer: RequestWriter, current: Interface) -> None:
    """Refuse to make an ordinary port-channel of someone's MLAG or vPC, which would leave its other half behind."""
    if current.pair_id and not writer.is_ours(current):
        message = f"it has the ID {current.pair_id} in its pair, but Ironic knows no port of it on the other switch"
        raise Refusal(Code.PAIR_ID_CONFLICT, message, "Add that port to the portgroup, or remove the ID by hand.")


def likely_id(writer: RequestWriter, claim: ChannelClaim) -> int | None:
    """The ID that a new half will get, if it gets one: as stored, as the other switch has it, or by its cabling."""
    bond = _bond_of(writer, claim)
    if not (bond and writer.facts.family.can(Capability.PEER_LINK_PAIR)):
        return None
    known = _known_uses(writer, bond)
    if agreed := next((use.number for use in known if use.portgroup == claim.key), None):
        return agreed
    own = (_id_of(writer.facts, each) for each in writer.facts.config.interfaces.values())
    taken = {*own, *(use.number for use in known)}
    # Only if each has read the other do both switches see the same IDs as taken, and so make the same choice.
    if bond.derived_id and bond.derived_id in taken and bond.peer in writer.facts.peers:
        return bond.derived_id + SECOND_CHOICE
    return bond.derived_id


def _id_of(facts: SwitchFacts, interface: Interface) -> int | None:
    """Where halves pair by name, each port-channel of the switch holds its number, also while it is no half."""
    is_named = facts.family.can(Capability.PAIRS_BY_NAME) and interface.name in facts.config.interfaces
    if is_named and interface.is_channel and (number := split_name(interface.name)[1]).isdecimal():
        return int(number)
    return interface.pair_id


def pair_side(facts: SwitchFacts, intent: SwitchIntent) -> PairSide | None:
    """What the switch has of its pair, or None in a family that has no peer link."""
    if not (setup := facts.config.pair_setup):
        return None
    owners, uses = _portgroups_by_channel(facts.knowing(intent), intent), []
    for channel in facts.config.interfaces.values():
        if number := _id_of(facts, channel):
            markers = [facts.marker(member) for member in facts.config.members(channel.name)]
            is_held = bool(markers) and all(marker and marker.held for marker in markers)
            half = Half(facts.own_mtu(channel), channel.style, is_held)
            members = tuple(member.name for member in facts.config.members(channel.name))
            own = facts.marker(channel)
            portgroup = owners.get(channel.name, own.uuid if own and not intent.requests else None)
            place, is_by_operation = f"on {facts.host} {channel.name}", bool(own and own.kind is Kind.MANUAL)
            uses.append(IdUse(number, portgroup, place, half, channel.name, members, is_by_operation))
    bonds = (bond for request in intent.nodes for bond in request.shared_bonds)
    side = PairSide(setup.domain, setup.missing, tuple(uses), tuple(bonds), facts.family.name, _fixed_vlans(facts))
    return replace(side, channels=frozenset(name for name, each in facts.config.interfaces.items() if each.is_channel))


def _fixed_vlans(facts: SwitchFacts) -> str | None:
    if facts.settings.policy.manage_vlans:
        return None
    links = (each.switching for each in facts.config.interfaces.values() if each.is_peer_link)
    carried = next((switching.vlans for switching in links if switching), ALL_VLANS)
    return format_vlans(carried.intersection(facts.config.vlans))


def _portgroups_by_channel(facts: SwitchFacts, intent: SwitchIntent) -> dict[str, str]:
    """Whose each port-channel is, as the planner will find: one that replaces a server takes over its port-channel."""
    members: dict[str, list[Interface]] = defaultdict(list)
    for claim in (claim for request in intent.requests for claim in request.ports):
        if claim.portgroup and (name := facts.find(claim.port_id)):
            members[claim.portgroup].append(facts.config.interfaces[name])
    channels = {portgroup: facts.channel_of(facts.config, portgroup, ports) for portgroup, ports in members.items()}
    return {channel.name: portgroup for portgroup, channel in channels.items() if channel}


def _ethernet_segment(writer: RequestWriter, current: Interface, claim: ChannelClaim) -> Multihoming:
    # Replacing the identifiers of an aggregate that we adopt would flap it.
    if current.multihoming and current.aggregation is claim.aggregation:
        return current.multihoming
    # Both switches derive the same, each alone. Changing this would split every pair that a release has made.
    digest = hashlib.sha256(f"{writer.facts.settings.fabric} {claim.multihomed}".encode()).digest()
    return Multihoming(
        segment_id=(b"\x00" + digest[:9]).hex(":"),  # type 0: set by the operator
        system_id=(b"\x02" + digest[9:14]).hex(":"),  # a locally administered unicast MAC
        key=int.from_bytes(digest[14:16]) % 65535 + 1,
    )


def _pair_id(writer: RequestWriter, current: Interface, claim: ChannelClaim) -> int:
    """The ID of an MLAG or a vPC. One that it has is never changed, since that would flap it."""
    bond = _bond_of(writer, claim)
    # One that is made by hand has the same name on both switches.
    number = _id_of(writer.facts, current) or (likely_id(writer, claim) if bond else int(split_name(current.name)[1]))
    if not number:
        message = "its port on the pair's first switch gives no ID for the port-channel that they share"
        raise Refusal(Code.PAIR_ID_CONFLICT, message, f"To store one in Ironic, {_STORE}.")
    _require_unambiguous(writer, current, claim, number)
    if claim.peer and not current.pair_id:
        _require_free_on_peer(writer, current, claim.peer, number)
    is_unseen = bond and bond.peer not in writer.facts.peers and not writer.facts.will_read_peer
    if bond and is_unseen and not (current.pair_id or bond.stored_id):
        peer = bond.peer or "the other switch of its pair"
        message = f"{peer} was not read, and may use the ID {number} for another server"
        hint = f"Run where both switches can be read. Or store an ID that is free in Ironic: {_STORE}."
        raise Refusal(Code.PAIR_ID_CONFLICT, message, hint)
    if bond and not bond.stored_id and number != bond.derived_id:
        predicate = f"has the ID {number}, which its cabling does not give, so a replacement switch would not know it"
        writer.warn(Code.PAIR_ID_NOT_STORED, current, predicate, f"To store it in Ironic, {_STORE}.")
    return number


def _require_free_on_peer(writer: RequestWriter, current: Interface, peer: str, number: int) -> None:
    """Refuse an operation an ID that the other switch has for anything but the same operation's other half."""
    side = writer.facts.peers.get(peer)
    if not side and not writer.facts.will_read_peer:
        message = f"{peer} was not read, and may use the ID {number} for another server"
        raise Refusal(Code.PAIR_ID_CONFLICT, message, "Run where both switches can be read.")
    for use in side.uses if side else ():
        may_be_other_half = use.channel == current.name and not use.portgroup
        if use.number == number and not (may_be_other_half and (use.is_by_operation or writer.may_adopt)):
            adoption = " If that is its other half, set rackwire_adopt." if may_be_other_half else ""
            message = f"its ID in the pair, {number}, is taken {use.place}"
            raise Refusal(Code.PAIR_ID_CONFLICT, message, f"Use another number.{adoption}")


def _require_setup(facts: SwitchFacts, bond: SharedBond | None, vlans: Vlans) -> None:
    """Refuse the node unless each switch that was read is ready for it. Both then refuse it, or neither does."""
    setup, read = facts.config.pair_setup or PairSetup("", ()), facts.peers.get(facts.host)
    own = PairSide(
        setup.domain, setup.missing, (), (), facts.family.name, _fixed_vlans(facts), read.identity if read else None
    )
    sides = {facts.host: own}
    if bond and bond.peer and bond.peer in facts.peers:
        sides[bond.peer] = facts.peers[bond.peer]
    for host, side in sides.items():
        if side.missing:
            message = f"{host} is not set up as one of a pair: it lacks {', '.join(side.missing)}"
            hint = "Have the network team configure that, or use an active-backup bond."
            raise Refusal(Code.PAIR_NOT_READY, message, hint)
        if side.fixed_vlans is not None and (lacking := vlans - parse_vlans(side.fixed_vlans)):
            message = f"{host} or its peer link lacks VLAN {format_vlans(lacking)}, and rackwire_manage_vlans is false"
            raise Refusal(Code.VLAN_UNAVAILABLE, message, "Have it added to both switches and to their peer link.")
    for what, values in (
        ("families", {host: side.family for host, side in sides.items()}),
        ("domains", {host: side.domain for host, side in sides.items()}),
        ("pairs' MACs", {host: side.identity for host, side in sides.items() if side.identity}),
    ):
        if len(set(values.values())) > 1:
            each = " and ".join(f"{host} has {value}" for host, value in sorted(values.items()))
            message = f"the switches are not one pair, since their {what} differ: {each}"
            raise Refusal(Code.PAIR_NOT_READY, message, "Check rackwire_switch_pairs, and the node's cables.")


def _require_unambiguous(writer: RequestWriter, current: Interface, claim: ChannelClaim, number: int) -> None:
    """Refuse an ID that would join this server's half to another's, or that its own other half does not have."""
    bond, host = _bond_of(writer, claim), writer.facts.host
    # One that this run removes counts too: the switch would still have it when the new one is given its ID.
    channels = (*writer.facts.config.interfaces.values(), *writer.draft.interfaces.values())
    here = [
        IdUse(number, None, f"on {host} {c.name}") for c in channels if c.pair_id == number and c.name != current.name
    ]
    known = _known_uses(writer, bond)
    for use in known:
        if use.portgroup == claim.key and use.number != number:
            message = f"its ID in the pair is {number} here, but {use.number} {use.place}"
            by_hand = "Remove the wrong one by hand. The next run gives that half the other's."
            raise Refusal(Code.PAIR_ID_CONFLICT, message, by_hand if use.half else "Correct its extra.rackwire.")
    # A server that has its ID is not stopped because Ironic stores the same for another. That one is.
    rivals = (use for use in (*here, *known) if use.half or not current.pair_id)
    if rival := next((use for use in rivals if use.portgroup != claim.key and use.number == number), None):
        message = f"its ID in the pair, {number}, is taken {rival.place}"
        if current.pair_id:
            message += ", so the pair takes the two for one bond"
            hint = "Check its cables in Ironic. If they are right, remove the ID here by hand, and run on both."
        elif any(use.portgroup == claim.key for use in known):
            hint = "Give one of them another, by hand or in its portgroup's extra.rackwire."
        else:
            hint = f"To store another in Ironic, {_STORE}." if bond else "Use another number."
        raise Refusal(Code.PAIR_ID_CONFLICT, message, hint)


def _bond_of(writer: RequestWriter, claim: ChannelClaim) -> SharedBond | None:
    bonds = writer.request.shared_bonds if isinstance(writer.request, NodeRequest) else ()
    return next((bond for bond in bonds if bond.portgroup == claim.key), None)


def _known_uses(writer: RequestWriter, bond: SharedBond | None) -> tuple[IdUse, ...]:
    """The IDs that Ironic stores, and then those of the other switch, if this run has read it."""
    peer = writer.facts.peers.get(bond.peer or "") if bond else None
    naming = writer.facts.family.naming
    theirs = [_recognised(use, bond, writer.facts.portgroups, naming) for use in peer.uses] if peer and bond else []
    return (*writer.facts.stored_ids, *theirs)


def _recognised(use: IdUse, bond: SharedBond, portgroups: Collection[str], naming: PortNaming) -> IdUse:
    """Tell the bond's own other half by its members, which a switch that was read without an intent could not do."""
    has_its_ports = len(use.members) == len(bond.peer_ports) and all(
        any(naming.may_be_same(member, port_id) for member in use.members) for port_id in bond.peer_ports
    )
    return replace(use, portgroup=bond.portgroup) if has_its_ports and use.portgroup not in portgroups else use


def channel_choice(writer: RequestWriter, claim: ChannelClaim) -> tuple[str | None, frozenset[str]]:
    """The name of a new half's other half, and the port-channels that the other switch has for anything else.

    Whoever restores one of those on this switch would find a server in it, and join the two.
    """
    bond = _bond_of(writer, claim)
    peer = writer.facts.peers.get(bond.peer or "") if bond else None
    if not (bond and peer):
        return None, frozenset()
    own = next((use.channel for use in _known_uses(writer, bond) if use.portgroup == claim.key and use.channel), None)
    return own, peer.channels - {own or ""}
