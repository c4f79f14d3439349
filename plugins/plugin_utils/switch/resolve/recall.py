"""Works out the configuration that a switch would have, had it not gone back.

The run then plans from that, and the gate judges from that. So a stale marker neither protects a former tenant's
VLANs, nor makes anyone forget whose a VLAN is or which node is quarantined.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...base.codes import Code
from ...base.problems import Refusal
from ...intent.permissions import check_port, check_request
from ...model.claims import NodesIntent, OperationsIntent, Peer, SwitchIntent, UndoRequest
from ...model.last_known import revision_in
from ...model.marker import Kind, Marker, read_marker
from ...model.states import Restoration, State
from ..config import SwitchConfig, port_of
from ..kinds import GATEWAYS, VNIS, VRFS
from ..kinds.kind import ObjectKind
from ..states import state_of
from . import restore
from .draft import Draft, Reason
from .facts import Recall, SwitchFacts
from .gone_back import gone_back, has_anothers_fragment, is_of_another_switch, is_vouched_for
from .guards import guard_uplinks
from .holds import lift
from .overlay import extend, provide_for
from .ownership import RequestWriter, is_free
from .rails import provide_for_rails, provide_vrf, vrfs_of_rails
from .uplinks import extend_uplinks

_PURPOSE = "as the last run left it"
_REASON = Reason(None, _PURPOSE, is_forced=True)
_Dropped = list[tuple[ObjectKind[Any, Any], Any, Any]]  # each object after its kind and its key


def recalled(facts: SwitchFacts, intent: SwitchIntent, refused: Mapping[str, str]) -> SwitchFacts:
    """The facts with that configuration. The `refused` ports, each with why, get only their quarantine back."""
    if not (behind := gone_back(facts, intent)):
        return facts
    recaller = _Recaller(facts, intent, behind, dict(refused))
    config = recaller.run()
    reasons = {name: (each.node, each.is_uplink) for name, each in recaller.draft.reasons.items()}
    return replace(facts, config=config, recall=Recall(facts.config, behind, reasons, recaller.refused))


def as_left(
    facts: SwitchFacts, intent: SwitchIntent, behind: Mapping[str, State | None]
) -> tuple[SwitchFacts, list[str]]:
    """The facts with these ports as the record has them, for the fragment alone; and those that cannot be shown so."""
    if not any(behind.values()):
        return facts, []
    recaller = _Recaller(facts, intent, behind, {}, is_for_switch=False)
    return replace(facts, config=recaller.run()), [name for name in recaller.refused if behind.get(name)]


def reasons_of(recall: Recall | None) -> dict[str, Reason]:
    found = recall.changed.items() if recall else ()
    return {name: replace(_REASON, node=node, is_uplink=is_uplink) for name, (node, is_uplink) in found}


def node_name(facts: SwitchFacts, marker: Marker | None) -> str | None:
    if node := facts.evidence().node_of(marker):
        return node.name
    return (marker.label or None) if marker and marker.uuid else None


class _Recaller:
    def __init__(
        self,
        facts: SwitchFacts,
        intent: SwitchIntent,
        behind: Mapping[str, State | None],
        refused: dict[str, str],
        *,
        is_for_switch: bool = True,
    ) -> None:
        # As in a single operation, a VNI or a gateway that is there is left to the gate. The pair had all the rest.
        facts = replace(facts.knowing(intent), is_by_operations=True, peer=intent.peer or Peer(""))
        self._is_for_switch = is_for_switch
        self.draft = Draft.of(facts.config, facts.dialect, facts.settings)
        self.refused = refused
        self._facts, self._intent, self._behind = facts, intent, behind
        self._states = dict(facts.last_known.states if facts.last_known else {})
        self._states |= {name: state for name, state in behind.items() if state}
        # A quarantine reads neither Ironic nor the networks, and so cannot tell which VNI a VLAN is to have.
        has_overlay = any(each.overlay for each in self._states.values()) or facts.settings.asks_for_vnis
        self._may_open = bool(facts.evidence().segments) or not has_overlay

    def run(self) -> SwitchConfig:
        dropped = self._drop_stale_overlay() if self._may_open else []
        groups = [group for group in self._groups() if self._may_restore(group)]
        # A port-channel may have to wait for another to give up its ID.
        for group in [group for group in groups if not self._restore(group)]:
            self._restore(group)
        for name, state in self._behind.items():
            if name not in self.draft.interfaces:
                continue
            self._restore_hold(name, state)
            if state and name in self.refused:
                self._shut_out_former_tenant(name, state)
        self._provide_again(dropped)
        extend_uplinks(self._facts, self.draft)
        return _without_stale_prefixes(self._facts.config, self.draft.config)

    def _drop_stale_overlay(self) -> _Dropped:
        """Take out those of our VNIs, VRFs and anycast gateways that are not as they were left. They are made anew."""
        facts, dropped = self._facts, _Dropped()
        is_whole = bool(facts.last_known and facts.last_known.revision is not None)
        # Another leaf's may have the same numbers, and yet that leaf's route distinguishers.
        is_anothers = self._is_for_switch and has_anothers_fragment(facts)
        for kind, key, each in (*_our_overlay(facts), *self._anothers_gateways()):
            differs = self._states.get(each.name) != state_of(each, facts.config)
            if (differs or (is_anothers and kind is not GATEWAYS)) and (is_whole or each.name in self._states):
                del self.draft.of_kind(kind)[key]
                self.draft.reasons[each.name] = _REASON
                dropped.append((kind, key, each))
        return dropped

    def _anothers_gateways(self) -> _Dropped:
        """No server of this switch relies on a segment's gateway that came with another switch's fragment."""
        facts, intent = self._facts, self._intent
        will_make = self._is_for_switch and isinstance(intent, NodesIntent) and intent.gateways is not None
        gateways = facts.config.gateways.items() if will_make and has_anothers_fragment(facts) else ()
        marked = ((vlan, each, facts.marker(each)) for vlan, each in gateways)
        return [(GATEWAYS, vlan, each) for vlan, each, marker in marked if marker and not marker.follows_ports]

    def _provide_again(self, dropped: _Dropped) -> None:
        """One that is needed, and cannot be made as the inventory has it, stays for the gate to judge."""
        facts, draft = self._facts, self.draft
        ours = [each for each in draft.interfaces.values() if facts.marker(each)]
        for kind, key, each in sorted(dropped, key=lambda found: found[0] is VRFS):
            try:
                if kind is VRFS:
                    is_needed = _is_in_use(key, draft.config, facts.config)
                    if is_needed:
                        provide_vrf(facts, draft, key)
                else:
                    is_needed = kind is VNIS and each.holds_vlan
                    if any(key in port.vlans for port in ours):
                        extend(facts, draft, frozenset({key}))
            except Refusal:
                is_needed = True
            if is_needed:
                draft.of_kind(kind).setdefault(key, each)

    def _groups(self) -> list[set[str]]:
        """The interfaces that go back together, since they share a port-channel now or are to."""
        linked: dict[str, set[str]] = {}
        for name, state in self._behind.items():
            if state:
                names = {name, *filter(None, (state.channel, self._facts.config.interfaces[name].parent))}
                group = names.union(*(linked.get(each, ()) for each in names))
                linked.update(dict.fromkeys(group, group))
        return [group for name, group in sorted(linked.items()) if name == min(group)]

    def _may_restore(self, group: Collection[str]) -> bool:
        names = [name for name in group if name in self._behind]
        whys = (self.refused.get(name) or self._obstacle(name) for name in names)
        if why := next(filter(None, whys), None):
            self.refused.update(dict.fromkeys(names, why))
        return not why

    def _obstacle(self, name: str) -> str | None:
        facts, port, state = self._facts, self._facts.config.interfaces[name], self._states.get(name, State())
        now, then = facts.marker(port), read_marker(state.description) or Marker("", None)
        has_our_settings = now and now.kind
        is_routed_by_others = state.routing and not then.is_routed
        if is_routed_by_others or (then.held and not (has_our_settings or (then.kind and is_free(facts, port)))):
            return "its other settings are not ours"
        if not self._may_open:
            return "this run does not read the tenants' networks"
        if not self._is_for_switch:
            return None
        if facts.cannot_save and isinstance(self._intent, OperationsIntent):
            return "the switch cannot save, so that only a quarantine goes ahead"
        if not (has_our_settings or (now and not then.held) or is_vouched_for(facts, self._intent, name, then)):
            return "this run does not show that it is still that node's"
        return self._doubt_of_lifting(now) if now and now.held and not then.held else None

    def _doubt_of_lifting(self, held: Marker) -> str | None:
        """Ironic alone would know of a new quarantine that could not reach this switch."""
        if is_of_another_switch(self._facts, held):
            return None
        evidence = self._facts.evidence()
        node = evidence.node_of(held)
        if node and node.is_quarantined:
            return "Ironic has a quarantine of its node"
        is_shown = not evidence.is_stale and (node or self._intent.is_for_whole_switch)
        return None if is_shown or not held.uuid else "this run does not show that its node is out of quarantine"

    def _restore(self, group: Collection[str]) -> bool:
        facts, restorations = self._facts, tuple(self._restorations(group))
        markers = (read_marker(each.back_to.description) for each in restorations if each.back_to)
        node = next(filter(None, (node_name(facts, marker) for marker in markers)), None)
        asked = (each.macs for each in self._intent.requests if node and each.node == node)
        request = UndoRequest(min(group), node, _PURPOSE, macs=next(asked, frozenset()), restorations=restorations)
        writer = RequestWriter(facts, self.draft.copy(), request, is_forced=True)
        try:
            located = restore.locate(writer)
            # A port that was never ours goes back to the default VLAN, whether or not a node may ask for that.
            blank = {each.name for each in restorations if each.back_to == State()}
            for name in blank:
                check_port(facts.settings.policy, name)
            ours = tuple(claim for claim in located.ports if claim.port_id not in blank)
            check_request(replace(located, ports=ours), facts.settings, facts.dialect.default_vlan)
            if self._may_open:
                provide_for_rails(facts, writer.draft, located)
                provide_for(facts, writer.draft, located)
            restore.carry_out(writer, located)
        except Refusal as refusal:
            self.refused.update(dict.fromkeys(group, refusal.message))
            return False
        self.draft = writer.draft
        self.refused = {name: why for name, why in self.refused.items() if name not in group}
        return True

    def _restorations(self, group: Collection[str]) -> Iterator[Restoration]:
        """A port-channel comes and goes with its members, unless it is later than they are."""
        config = self._facts.config
        for name in sorted(group):
            now, then = state_of(config.interfaces.get(name), config), self._states.get(name)
            if name not in self._behind and now:
                is_ours = self._facts.marker(config.interfaces[name])
                is_later = then and revision_in(now.description) > revision_in(then.description)
                has_others = not then and not set(now.members or ()) <= self._behind.keys()
                if not is_ours and then:
                    raise Refusal(Code.NOT_OURS, f"{name} is someone else's now", "")
                if not is_ours or is_later or has_others:
                    continue
            if now != then:
                yield Restoration(name, now, then, is_verbatim=True)

    def _restore_hold(self, name: str, state: State | None) -> None:
        """Shut or open a port whose other settings are not ours, or could not be restored."""
        facts, port = self._facts, self.draft.interfaces[name]
        now, then = facts.marker(port), read_marker(state.description) if state else None
        reason = replace(_REASON, node=node_name(facts, then or now))
        try:
            if then and then.held and not port.is_channel and not (now and now.held and now.revision == then.revision):
                guard_uplinks(facts, port)
                may_wait = not self._intent.is_for_whole_switch and is_free(facts, port)
                marker = _held_as(then, now, port.description, may_wait=may_wait)
                self.draft.shut(name, marker.description(facts.family.longest_description), reason)
                if marker.revision == then.revision:
                    self.refused.pop(name, None)
            elif not state and now and now.held and not now.kind:
                if why := self._doubt_of_lifting(now):
                    self.refused[name] = why
                else:
                    lift(facts, self.draft, port, now, reason)
        except Refusal as refusal:
            self.refused[name] = refusal.message

    def _shut_out_former_tenant(self, name: str, state: State) -> None:
        """A port that cannot be restored does not stay up on a network that it had lost with its tenant."""
        facts, port = self._facts, self.draft.interfaces[name]
        now, then, switching = facts.marker(port), read_marker(state.description), facts.config.switching_of(name)
        if not (port.enabled and now and now.tenant) or port.is_channel or (then and then.tenant == now.tenant):
            return
        own = self._states.get(state.channel or "", state).vlans | facts.shared_vlans
        if (switching and switching.vlans - own) or port.routing not in (None, state.routing):
            with suppress(Refusal):
                guard_uplinks(facts, port)
                reason = Reason(node_name(facts, then or now), "shut: it has a former tenant's network", is_forced=True)
                self.draft.shut(name, facts.description_for(port, replace(now, off=True)), reason)


def _held_as(then: Marker, now: Marker | None, description: str, *, may_wait: bool) -> Marker:
    """A marker that has settings to get back keeps its old revision, so that the next run tries again."""
    if now and now.kind and now.uuid not in (None, then.uuid):
        # The quarantine would follow that other NIC, to a server that may be running. The VLANs are still its tenant's.
        own = replace(now, uuid=then.uuid, label=then.label, deployment=then.deployment, revision=None)
        return replace(own, kind=now.kind if then.uuid else Kind.MANUAL, held=True, holds_node=then.holds_node)
    if now and now.kind:
        return replace(now, held=True, holds_node=then.holds_node, uuid=now.uuid or then.uuid)
    revision = None if then.kind and may_wait else then.revision
    return replace(then, kind=None, remark=now.remark if now else description, revision=revision)


def _our_overlay(facts: SwitchFacts) -> Iterator[tuple[ObjectKind[Any, Any], Any, Any]]:
    config = facts.config
    if facts.settings.numbering.is_managed:
        yield from ((VNIS, vlan, each) for vlan, each in config.vnis.items() if facts.has_made(each))
        yield from ((VRFS, name, each) for name, each in config.vrfs.items() if facts.has_made(each))
        marked = ((vlan, each, facts.marker(each)) for vlan, each in config.gateways.items())
        yield from ((GATEWAYS, vlan, each) for vlan, each, marker in marked if marker and marker.follows_ports)


def _is_in_use(vrf: str, config: SwitchConfig, as_read: SwitchConfig) -> bool:
    modelled = {*(each.name for each in as_read.gateways.values()), *as_read.interfaces}
    has_others = any(modelled.isdisjoint((each, port_of(each))) for each in as_read.vrfs[vrf].members)
    return has_others or vrf in vrfs_of_rails(config) or any(each.vrf == vrf for each in config.gateways.values())


def _without_stale_prefixes(as_read: SwitchConfig, config: SwitchConfig) -> SwitchConfig:
    """What was read of the prefixes of gateways and rails that go or change must not be in the way of others."""
    gone = {each.name for vlan, each in as_read.gateways.items() if not each.is_addressed_as(config.gateways.get(vlan))}
    rails = ((name, each) for name, each in as_read.interfaces.items() if each.routing)
    gone.update(name for name, each in rails if each.routing != config.interfaces.get(name, each).routing)

    def staying(prefixes: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        return {name: each for name, each in prefixes.items() if gone.isdisjoint((name, port_of(name)))}

    vrfs = {name: replace(each, members=staying(each.members)) for name, each in config.vrfs.items()}
    return replace(config, prefixes=staying(config.prefixes), vrfs=vrfs)
