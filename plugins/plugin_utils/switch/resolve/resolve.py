"""Works every request, the sweep, the gateways and the uplinks into one configuration."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from types import ModuleType

from ...base.codes import Code
from ...base.problems import Problem, Refusal, error
from ...intent.checked_nodes import claimed_twice
from ...intent.permissions import check_request, settings_warnings
from ...model.attributes import SHARED, differing
from ...model.claims import (
    Action,
    NodeRequest,
    NodesIntent,
    OperationRequest,
    PortClaim,
    ReleaseRequest,
    Request,
    SwitchIntent,
    UndoRequest,
    Whereabouts,
)
from ...model.marker import Kind
from ...model.vlans import Vlans
from ..config import SwitchConfig
from . import grant, operations, restore
from .chains import stopped_in_turn
from .draft import Draft, Reason
from .ended import release_ended
from .facts import SwitchFacts
from .gateways import resolve_gateways
from .holds import escape_problem, escaped_holds, follow_holds
from .leftovers import drop_unasked, remove_unused
from .overlay import peer_warnings, provide_for, provide_for_others
from .ownership import RequestWriter
from .peer_vlans import match_peers_vlans
from .rails import overlapping_rails, provide_for_rails
from .revisions import raise_revisions
from .sweep import sweep
from .tenants import STAGING_SECONDS, is_staged
from .uplinks import extend_uplinks, vni_warnings

# Each has `locate`, which finds and guards a request's ports, and `carry_out`, which writes their settings.
_GRANTERS: dict[type[Request], ModuleType] = {
    NodeRequest: grant,
    ReleaseRequest: grant,
    OperationRequest: operations,
    UndoRequest: restore,
}


@dataclass(frozen=True)
class Resolution:
    config: SwitchConfig
    reasons: Mapping[str, Reason]
    needed_vlans: Vlans
    granted: tuple[Request, ...]
    refused: frozenset[str]  # request keys
    stopped_nodes: Mapping[str, Problem]  # the names of those requests' nodes, each with why
    problems: tuple[Problem, ...]


def resolve(intent: SwitchIntent, facts: SwitchFacts) -> Resolution:
    """Grant what can be granted. A stopped node keeps its ports, which can stop another, so repeat until none does."""
    stopped = _conflicts(intent.nodes, facts)
    while True:
        attempt = _Attempt(intent, facts, stopped)
        attempt.run()
        if attempt.stopped.keys() == stopped.keys():
            return attempt.resolution()
        fresh = [each for each in intent.nodes if each.key in attempt.stopped and each.key not in stopped]
        others = [each for each in intent.nodes if each.key not in attempt.stopped and not each.is_left_alone]
        stopped = attempt.stopped | stopped_in_turn(attempt.facts, fresh, others)


def _conflicts(requests: Iterable[NodeRequest], facts: SwitchFacts) -> dict[str, Problem]:
    """Stop the nodes that claim one port in spellings that only the switch can match, such as a name and an alias."""
    stopped = {}
    claimants: dict[str, tuple[Request, PortClaim]] = {}
    for request in requests:
        for claim in request.ports:
            if not (name := facts.find(claim.port_id)):
                continue
            rival, rival_claim = claimants.setdefault(name, (request, claim))
            if rival_claim is not claim:
                parties = [(rival, rival_claim), (request, claim)]
                one, other = (f"port {each.port_id!r} of {party.node}" for party, each in parties)
                problem = claimed_twice(rival.node, request.node, f"{one} and {other}", f"{facts.host} {name}")
                problem = replace(problem, switch=facts.host, port=name)
                stopped.update({party.key: problem for party, each in parties if each.action is not Action.LEAVE})
    return stopped


class _Attempt:
    """One pass over the intent, without the requests that are already known to be stopped."""

    def __init__(self, intent: SwitchIntent, facts: SwitchFacts, stopped: Mapping[str, Problem]) -> None:
        self.intent = intent
        self.stopped = dict(stopped)
        self.granted: list[Request] = []
        self._asked: list[Request] = []  # the intent's requests, and the sweep's
        self.draft = Draft.of(facts.config, facts.dialect, facts.settings)
        cabled_here = {
            claim.uuid: Whereabouts.STAYS
            if request.key in stopped or claim.action is Action.LEAVE
            else Whereabouts.MOVED
            for request in intent.requests
            for claim in request.ports
            if claim.uuid
        }
        self._escaped = escaped_holds(facts, intent)
        staying = {marker.uuid or "": Whereabouts.STAYS for marker in self._escaped.values()}
        whereabouts = {**facts.whereabouts, **staying, **cabled_here}
        self.facts = replace(facts.knowing(intent), whereabouts=whereabouts)

    def run(self) -> None:
        drop_unasked(self.facts, self.draft, self.intent)
        for request in self.intent.requests:
            self._grant(request)
        if isinstance(self.intent, NodesIntent):
            self._see_to_other_ports(self.intent)
        self.stopped |= overlapping_rails(self.facts, self.draft.config, self.granted)
        self._remove_empty_channels()
        if isinstance(self.intent, NodesIntent) and self.intent.gateways is not None:
            self.draft.problems += resolve_gateways(self.facts, self.draft, self.intent.gateways)
        stopped = {each.node for each in self._asked if each.node and each.key in self.stopped}
        provide_for_others(self.facts, self.draft, self.intent, stopped)
        remove_unused(self.facts, self.draft, self.intent, stopped)
        self.draft.problems += peer_warnings(self.facts, self.draft)
        self.draft.problems += vni_warnings(self.facts, self.draft)
        match_peers_vlans(self.facts, self.draft, self.intent, stopped)
        extend_uplinks(self.facts, self.draft)
        raise_revisions(self.facts, self.draft)

    def _see_to_other_ports(self, intent: NodesIntent) -> None:
        """What follows from Ironic's data for ports that no granted request has: releases, and quarantines."""
        self._sweep(intent)
        self._check_members()
        self.draft = release_ended(self.facts, self.draft, intent)
        follow_holds(self.facts, self.draft, intent, self.granted)
        self.draft.problems += (escape_problem(self.facts, intent, *each) for each in self._escaped.items())

    def resolution(self) -> Resolution:
        claims = [claim for request in self.granted for claim in request.ports if claim.action is Action.CONFIGURE]
        general = settings_warnings(self.facts.settings, self.facts.config.interfaces, claims)
        return Resolution(
            config=self.draft.config,
            reasons=self.draft.reasons,
            needed_vlans=self.draft.needed_vlans,
            granted=tuple(self.granted),
            refused=frozenset(self.stopped),
            stopped_nodes={
                each.node: self.stopped[each.key] for each in self._asked if each.node and each.key in self.stopped
            },
            problems=tuple(dict.fromkeys([*self.stopped.values(), *self.draft.problems, *general])),
        )

    def _grant(self, request: Request) -> None:
        """Try the request on a copy of the draft, and keep the copy only if all of it worked."""
        self._asked.append(request)
        if request.key in self.stopped or request.is_left_alone:
            return
        if problem := self._staged(request) or self.facts.held_back.get(request.node or ""):
            self.stopped[request.key] = problem
            return
        writer = RequestWriter(self.facts, self.draft.copy(), request)
        granter = _GRANTERS[type(request)]
        try:
            located = granter.locate(writer)
            check_request(located, self.facts.settings, self.facts.dialect.default_vlan)
            if problem := self._kept_by_gate(located):
                self.stopped[request.key] = problem
                return
            provide_for_rails(self.facts, writer.draft, located)
            provide_for(self.facts, writer.draft, located)
            granter.carry_out(writer, located)
        except Refusal as refusal:
            problem = refusal.problem(request.node)
            if isinstance(request, OperationRequest):
                problem = problem.prefixed(f"{request.key} ({request.purpose})")
            self.stopped[request.key] = problem.as_warning() if _is_optional(request) else problem
            return
        if granter is grant and (kept := restore.kept_as_restored(self.facts, request, self.draft, writer.draft)):
            self.stopped[request.key] = kept
            return
        # An operation on a node's ports is not this switch's unless it has some.
        if located.ports or not (isinstance(request, OperationRequest) and request.is_by_node_name):
            self.draft = writer.draft
            self.granted.append(request)
        else:
            self.draft.problems = writer.draft.problems

    def _kept_by_gate(self, located: Request) -> Problem | None:
        """The problem of a request that would change a port which the gate keeps as it is."""
        facts = self.facts
        name, *others = [claim.port_id for claim in located.ports if claim.port_id in facts.kept] or [None]
        if not name:
            return None
        # The others' objections may differ, and are given once this one is met.
        objection = facts.kept[name]
        predicate = facts.why_kept(name) + (f". So does {', '.join(map(str, others))}" if others else "")
        if located.node and objection.node not in (None, located.node):
            predicate = f"is configured for {objection.node}, and {predicate}"
        problem = facts.warning(objection.code, located.node or objection.node, name, predicate, objection.hint)
        # Not to release a port is caution, but a node that is denied its settings has failed.
        is_denied = located.node != objection.node and any(claim.kind is not Kind.IDLE for claim in located.ports)
        is_error = (objection.is_error or is_denied) and not _is_optional(located)
        return replace(problem, severity="error") if is_error else problem

    def _staged(self, request: Request) -> Problem | None:
        """The warning for a node that rackwire_phase has made ready for what Ironic is about to do."""
        facts = self.facts
        if facts.settings.scope.phase or not isinstance(request, NodeRequest):
            return None
        for name in filter(None, (facts.find(claim.port_id) for claim in request.ports)):
            if is_staged(facts, facts.marker(facts.config.interfaces[name]), request):
                predicate = (
                    f"is staged, and stays so until the node's state changes, or for {STAGING_SECONDS // 60} minutes"
                )
                hint = f"To end that now, run with rackwire_nodes and rackwire_phase={request.phase}."
                return facts.warning(Code.STAGED, request.node, name, predicate, hint)
        return None

    def _sweep(self, intent: NodesIntent) -> None:
        claimed = {self.facts.find(claim.port_id) for request in self.intent.requests for claim in request.ports}
        for found in sweep(self.facts, claimed, everything=intent.sweep):
            if isinstance(found, Request):
                self._grant(found)
            else:
                self.draft.problems.append(found)

    def _check_members(self) -> None:
        """Stop a node whose port-channel would change while it has a member from outside the portgroup."""
        before, after = self.facts.config, self.draft.config
        for request in (request for request in self.granted if request.channels):
            own = {self.facts.find(claim.port_id) or "" for claim in request.ports if claim.channel}
            for name in {after.interfaces[port].parent or "" for port in own} & before.interfaces.keys():
                members = after.members(name)
                others = [member.name for member in members if member.name not in own]
                changes = differing(before.interfaces[name], after.interfaces[name], SHARED)
                if others and (changes or len({member.aggregation for member in members}) > 1):
                    self.stopped[request.key] = error(
                        Code.MEMBERS_DIFFER,
                        request.node,
                        f"{self.facts.host} {name}: changing it would also change its member "
                        f"{', '.join(others)}, which Ironic does not place in the portgroup",
                        "Correct that port's local_link_connection, or take it out with reset_port.",
                        switch=self.facts.host,
                        port=name,
                    )

    def _remove_empty_channels(self) -> None:
        """Remove the port-channels that this run empties and, on a full run, those that an interrupted one left."""
        granted = set(map(id, self.granted))
        others = (request for request in self.intent.requests if id(request) not in granted)
        waiting = {claim.portgroup for request in others for claim in request.ports}
        for channel in [each for each in self.draft.interfaces.values() if each.is_channel]:
            marker = self.facts.marker(channel)
            if not marker or marker.kind is not Kind.PORTGROUP or self.draft.config.members(channel.name):
                continue
            if self.facts.config.members(channel.name) or (
                self.intent.is_for_whole_switch and marker.uuid not in waiting
            ):
                self.draft.remove(channel.name, Reason(marker.label, "no members left"))


def _is_optional(request: Request) -> bool:
    return isinstance(request, ReleaseRequest) and request.is_optional
