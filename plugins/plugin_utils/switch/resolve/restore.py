"""Grants an undo, and keeps later runs from making the same change again."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from ...base.codes import Code
from ...base.problems import Problem, Refusal
from ...model.attributes import SHARED
from ...model.claims import Action, NodeRequest, PortClaim, Request, UndoRequest
from ...model.marker import Marker, read_marker
from ...model.phase import Phase
from ...model.states import Restoration, State, differences
from ...model.switching import Switching
from ...model.switchport import SWITCH_DEFAULTS, Switchport
from ...model.vlans import Vlans
from ..config import WantedInterface
from ..states import state_of, wanted_for
from ..traps import require_usable
from .baseline import with_baseline
from .draft import Draft
from .facts import SwitchFacts
from .guards import guard
from .holds import belongs_to
from .ownership import RequestWriter
from .tenants import with_present_tenant
from .translation import require_own_tags


def locate(writer: RequestWriter) -> Request:
    """Check that each interface is as the change left it, and state what its ports will carry, for policy to judge."""
    facts, config = writer.facts, writer.facts.config
    for each in _restorations(writer):
        current = config.interfaces.get(each.name)
        with facts.about(each.name):
            if not each.may_start_from(now := state_of(current, config)):
                raise _changed_since(each, now)
            if current:
                guard(facts, current, writer.request.macs, writer.request.node)
                require_own_tags(facts, current, each.back_to.settings if each.back_to else None)
    claims = (
        PortClaim(name, Action.CONFIGURE, _switchport(carrying), channel=channel, requested=False)
        for name, carrying, channel in _ports_after(writer)
    )
    return replace(writer.request, ports=tuple(claims))


def _restorations(writer: RequestWriter) -> tuple[Restoration, ...]:
    return cast(UndoRequest, writer.request).restorations


def _changed_since(restoration: Restoration, now: State | None) -> Refusal:
    left_as, later = restoration.left_as, restoration.later_change
    if restoration.is_undone:
        return Refusal(Code.UNDO_REFUSED, f"it was already undone, by {later}", f"To redo it, undo {later}.")
    if restoration.unfinished:
        message = "it is neither as it was nor as planned: a run stopped halfway through it, or it has changed since"
        return Refusal(Code.UNDO_REFUSED, message, "Correct Ironic, and run apply_switches, which finishes from here.")
    has_other_members = left_as and now and left_as.members != now.members
    since = differences(left_as, now) or ("its members" if has_other_members else "its description")
    hint = f"Undo {later} first." if later else "The journal has no later change: was it by hand? Put that back first."
    return Refusal(Code.UNDO_REFUSED, f"it has changed since ({since})", hint)


def carry_out(writer: RequestWriter, located: Request) -> None:
    """Port-channels come first, for their members to join, and go last."""
    facts, draft = writer.facts, writer.draft
    targets = {each.name: each for each in _restorations(writer)}
    for each in targets.values():
        if each.back_to and each.back_to.members is not None:
            with facts.about(each.name):
                _require_free_id(draft, each.name, each.back_to)
                joining = [draft.interfaces[name] for name in each.back_to.members if name in draft.interfaces]
                draft.put(_with_baseline_if_ours(writer, _wanted(facts, each, each.back_to)), writer.reason, joining)
    for claim in located.ports:
        port = draft.interfaces[claim.port_id or ""]
        own = targets.get(port.name)
        vlans = claim.switchport.vlans(facts.dialect.default_vlan)
        wanted = _wanted(facts, own, own.back_to, vlans) if own and own.back_to else port.as_wanted()
        if claim.channel:
            channel, restored = draft.interfaces[claim.channel], targets.get(claim.channel)
            state = restored.back_to if restored else state_of(channel, facts.config)
            wanted = replace(wanted, **channel.values(SHARED))
            wanted = replace(wanted, aggregation=state.aggregation if state else None)
        with facts.about(port.name):
            draft.put(_with_baseline_if_ours(writer, wanted), writer.reason)
            require_usable(facts.config.vlan_traps, vlans, may_be_dead=True)
            draft.need(vlans)
    for each in targets.values():
        if not each.back_to and each.name in draft.interfaces:
            draft.remove(each.name, writer.reason)


def kept_as_restored(facts: SwitchFacts, request: Request, before: Draft, after: Draft) -> Problem | None:
    """The problem of a request that would change what `undo` has restored. A node's next phase may."""
    if request.phase not in (None, Phase.TENANT):
        return None
    changes = {
        name: differences(state_of(was, before.config), state_of(after.interfaces.get(name), after.config))
        for name, was in before.interfaces.items()
        if was is not after.interfaces.get(name) and _is_kept_from(facts, facts.marker(was), request)
    }
    name = next((name for name, change in changes.items() if change), None)
    if not name or not (marker := facts.marker(before.interfaces[name])) or not marker.undone:
        return None
    predicate = f"stays as the undo of {marker.undone.id} left it, though Ironic asks for a change ({changes[name]})"
    hint = "Correct Ironic or the inventory. To make that change after all, undo the undo, whose ID is in history."
    problem = facts.warning(Code.PORT_RESTORED, request.node, name, predicate, hint)
    # A node that waits for a port which was restored for another has no network.
    is_anothers = request.phase and marker.kind and marker.uuid and not belongs_to(marker, request)
    return replace(problem, severity="error") if is_anothers else problem


def _is_kept_from(facts: SwitchFacts, marker: Marker | None, request: Request) -> bool:
    """Whether an undo keeps the interface. That ends with the provision state of the node that it was restored for."""
    if not marker or not marker.undone:
        return False
    # A port that was made idle again names no node, so it is kept from whichever asks for it.
    if belongs_to(marker, request) or not marker.uuid:
        return not marker.undone.is_before(request.state_since if isinstance(request, NodeRequest) else None)
    node = facts.evidence().node_of(marker)
    return not (node and marker.undone.is_before(node.state_since))


def _ports_after(writer: RequestWriter) -> Iterator[tuple[str, State, str | None]]:
    """Each port that changes, also by being a member, with the state that gives it its VLANs, and its port-channel."""
    config = writer.facts.config
    states = {each.name: each.back_to for each in _restorations(writer) if each.back_to}
    members = (name for state in states.values() for name in state.members or ())
    for name in dict.fromkeys([*(name for name, state in states.items() if state.members is None), *members]):
        own = states.get(name) or state_of(config.interfaces.get(name), config)
        carrying = (
            own and own.channel and (states.get(own.channel) or state_of(config.interfaces.get(own.channel), config))
        )
        if not own or (own.channel and not carrying):
            with writer.facts.about(name):
                raise Refusal(Code.UNDO_REFUSED, "it or its port-channel is gone", "Undo the later change first.")
        # A port of ours that is shut keeps its networks, and some switches take no VLAN that they lack.
        state, marker = carrying or own, read_marker(own.description)
        has_networks = marker and marker.kind and (state.routing or state.vlans - {writer.facts.dialect.default_vlan})
        yield name, replace(state, enabled=own.enabled or bool(has_networks)), own.channel


def _switchport(state: State) -> Switchport:
    if not state.mode:
        return replace(SWITCH_DEFAULTS, enabled=state.enabled, routing=state.routing)
    return replace(Switchport.carrying(state.mode, state.untagged, state.vlans), enabled=state.enabled)


def _wanted(facts: SwitchFacts, restoration: Restoration, state: State, vlans: Vlans = frozenset()) -> WantedInterface:
    wanted = wanted_for(restoration.name, state)
    # A port that had no VLAN settings at all goes to the default VLAN.
    switching = (
        None if wanted.routing else wanted.switching or Switching.of(SWITCH_DEFAULTS, facts.dialect.default_vlan)
    )
    if restoration.is_verbatim:
        marker = read_marker(state.description)
        if marker and len(state.description) > facts.family.longest_description:
            wanted = replace(wanted, description=marker.description(facts.family.longest_description))
        return replace(wanted, switching=switching, edge=bool(marker and marker.kind and not marker.found))
    return replace(wanted, switching=switching, description=_description(facts, restoration, state, vlans))


def _with_baseline_if_ours(writer: RequestWriter, wanted: WantedInterface) -> WantedInterface:
    """The journal has no lines, so a port-channel that is made again would otherwise be left without any."""
    marker = read_marker(wanted.description)
    if not (marker and marker.kind and marker.fabric == writer.facts.settings.fabric):
        return wanted
    return with_baseline(writer.facts, writer.draft.config, wanted, marker.port_class)


def _description(facts: SwitchFacts, restoration: Restoration, state: State, vlans: Vlans) -> str:
    """The old one, with the word that keeps Ironic's data from being applied again. To undo an undo takes that away."""
    old = read_marker(state.description)
    new = read_marker(restoration.left_as.description) if restoration.left_as else None
    owner = next((each for each in (old, new) if each and each.uuid), None)
    marker = old
    if owner and restoration.kept_from and not (new and new.undone):
        marker = old or Marker(owner.fabric, None, owner.uuid, owner.label, remark=state.description)
        marker = replace(marker, undone=restoration.kept_from)
    if marker and marker.fabric == facts.settings.fabric and state.members is None:
        marker = with_present_tenant(facts, restoration.name, marker, vlans)
    return state.description if not marker or marker == old else marker.description(facts.family.longest_description)


def _require_free_id(draft: Draft, name: str, state: State) -> None:
    for other in draft.interfaces.values():
        if state.pair_id and other.pair_id == state.pair_id and other.name != name:
            message = f"its ID in the pair, {state.pair_id}, is now that of {other.name}"
            raise Refusal(Code.PAIR_ID_CONFLICT, message, "Undo the later change first.")
