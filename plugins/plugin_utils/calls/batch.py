"""Answers the calls that arrived together for one switch."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import cast

from ..base.codec import encode
from ..base.codes import Code
from ..base.problems import Invalid, Problem, Refusal, problems_of, warning
from ..intent.directory import Directory
from ..intent.evidence import judged_without_ironic, port_evidence
from ..intent.from_fleet import evidence_for_operations, from_fleet
from ..intent.settings import Scope, Settings
from ..ironic.recheck import IronicRecheck
from ..ironic.source import Source
from ..model.claims import NodesIntent, SwitchIntent
from ..model.evidence import Evidence
from ..model.fleet import Fleet, Link, Node, Record
from ..model.phase import NETWORK_KEYS, Phase
from ..switch.converge import LiveIronic
from ..switch.result import SwitchResult
from .call import Answer, Call, Receipt, link_key, parse_call
from .direct import direct_intent
from .lookup import Lookup, cable_of, is_cabled_to
from .merge import Merge
from .moves import Move, interpret

# The conductor waits 120 s for an answer, and the change itself needs some of that.
_LONGEST_LOCK_WAIT = 45


@dataclass
class _Node:
    move: Move
    calls: dict[int, Call] = field(default_factory=dict)


@dataclass
class Batch:
    settings: Settings
    directory: Directory
    source: Source
    converge: Callable[[SwitchIntent, Settings, LiveIronic | None], SwitchResult]
    _answers: dict[int, Answer] = field(default_factory=dict, init=False)
    _nodes: dict[str, _Node] = field(default_factory=dict, init=False)

    def answer(self, items: Sequence[object]) -> list[Answer]:
        """Carry out and answer the calls for this switch. Those for other switches get no answer here."""
        calls = {}
        for number, item in enumerate(items):
            with self._failing(number):
                call = parse_call(item)
                if self.settings.identity.names & set(call.switches) or self._is_by_port_id(call):
                    calls[number] = call
        direct = {number: call for number, call in calls.items() if not call.port_name}
        if for_ports := {number: call for number, call in calls.items() if call.port_name}:
            with self._failing(*for_ports):
                direct |= self._move_nodes(self._lookup, for_ports)
        for number, call in sorted(direct.items()):
            with self._failing(number):
                intent = direct_intent(call, self.settings, self.directory)
                self._answers[number] = Answer(number, self._carry_out_directly(intent).problems)
        return [self._answers[number] for number in sorted(self._answers)]

    @contextmanager
    def _failing(self, *numbers: int) -> Iterator[None]:
        try:
            yield
        except (Refusal, Invalid) as refusal:
            problems = problems_of(refusal)
            for number in numbers:
                self._answers.setdefault(number, Answer(number, problems))

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.source.api)

    def _is_by_port_id(self, call: Call) -> bool:
        """Whether the call names this switch by a port's own chassis ID, as that port's record in Ironic shows."""
        if not (call.port_name and self.settings.identity.traits.has_chassis_id_per_port):
            return False
        return any(is_cabled_to(port, call) and self._here(cable_of(port)) for port in self._lookup.ports)

    @cached_property
    def _hurried(self) -> Settings:
        safety = self.settings.safety
        return replace(self.settings, safety=replace(safety, lock_seconds=min(safety.lock_seconds, _LONGEST_LOCK_WAIT)))

    def _carry_out_directly(self, intent: SwitchIntent) -> SwitchResult:
        """The call is about that very port, and so is its own consent, unless the inventory sets a limit."""
        settings = self._hurried
        fleet: Fleet = ()
        if settings.safety.max_resets is None:
            settings = replace(settings, safety=replace(settings.safety, allow_loss=True))
        failure = None
        try:
            fleet = self._lookup.fleet
        except Refusal as refusal:
            failure = refusal.message
        evidence = evidence_for_operations(fleet, self.directory, settings)
        result = self.converge(intent, settings, IronicRecheck(self.source, evidence))
        return result.with_problems(judged_without_ironic(failure)) if failure and result.changes else result

    def _move_nodes(self, lookup: Lookup, calls: dict[int, Call]) -> dict[int, Call]:
        """Answer the calls that are about nodes, and return the rest. If Ironic stops answering, they all fail."""
        direct = {}
        for number, call in calls.items():
            if unknown := lookup.lacks(call):
                self._answers[number] = Answer(number, (unknown,))
            elif port := lookup.port(call):
                self._take(number, call, port, lookup)
            else:
                direct[number] = call
        moves = {uuid: node.move for uuid, node in self._nodes.items() if node.move.phase}
        problems = self._carry_out(moves, lookup) if moves else {}
        for uuid, node in self._nodes.items():
            found = problems.get(uuid, [])
            receipt = self._receipt(node.move, verified=not any(each.is_error for each in found))
            for number, call in node.calls.items():
                self._answers[number] = Answer(number, tuple(self._for_call(call, node.move, found)), receipt)
        return direct

    def _take(self, number: int, call: Call, port: Record, lookup: Lookup) -> None:
        uuid = port["node_uuid"]
        earlier = self._nodes.get(uuid)
        move = interpret(call, earlier.move.subject if earlier else lookup.subject(uuid), port)
        if earlier:
            move = replace(move, phase=move.phase or earlier.move.phase, edited=move.edited | earlier.move.edited)
        self._nodes[uuid] = _Node(move, {**(earlier.calls if earlier else {}), number: call})

    def _carry_out(self, moves: dict[str, Move], lookup: Lookup) -> dict[str, list[Problem]]:
        nodes = [move.node for move in moves.values()]
        shared_phases = {Phase.IDLE, *self.settings.networks}
        if all(node.phase in shared_phases and not node.networks for node in nodes):
            others = self._rivals(nodes, lookup)
        else:
            others = [node for node in lookup.fleet if node.uuid not in moves]
        fleet = sorted([*nodes, *others], key=lambda node: (node.name, node.uuid))
        settings = replace(self._hurried, scope=Scope(frozenset(moves)))
        # No fingerprint: the conductor holds these nodes, so there is no need to read them again.
        fabric = from_fleet(tuple(fleet), self.directory, settings.scope, [settings], lambda _: "")
        ironic_now = IronicRecheck(self.source, self._with_every_port(fabric.evidence, lookup))
        intent = cast(NodesIntent, fabric.switches[settings.host])
        return Merge(intent, moves, settings, lambda share, guarded: self.converge(share, guarded, ironic_now)).run()

    def _with_every_port(self, evidence: Evidence, lookup: Lookup) -> Evidence:
        """Add the ports of the nodes that were not read, so that they are not taken for deleted."""
        others = {}
        for port in lookup.ports:
            switch = self.directory.find(link := cable_of(port))
            others[port["uuid"]] = port_evidence(port["node_uuid"], link, switch.host if switch else None)
        lacks_nodes = any(port["node_uuid"] not in evidence.nodes for port in lookup.ports)
        return replace(evidence, ports={**others, **evidence.ports}, lacks_nodes=lacks_nodes)

    def _rivals(self, nodes: list[Node], lookup: Lookup) -> list[Node]:
        """Other nodes that may claim the same interfaces. Only the switch knows which one an alias is."""
        naming = self.settings.identity.naming
        taken = [link.port_id for node in nodes for port in node.ports if (link := self._here(port.link))]
        uuids = {
            port["node_uuid"]
            for port in lookup.ports
            if (link := self._here(cable_of(port)))
            and any(
                naming.may_be_same(link.port_id, name) or naming.is_alias(link.port_id) != naming.is_alias(name)
                for name in taken
            )
        }
        return [lookup.subject(uuid).node for uuid in sorted(uuids - {node.uuid for node in nodes})]

    def _here(self, link: Link | None) -> Link | None:
        switch = self.directory.find(link)
        return link if switch and switch.host == self.settings.host else None

    def _for_call(self, call: Call, move: Move, problems: list[Problem]) -> Iterator[Problem]:
        node = move.node
        if call.is_reset and node.unproven:
            # Someone is taking a link away, perhaps because it is wrong: its faults must not forbid that.
            problems = [each.as_warning() if each.node else each for each in problems]
        # The conductor would take a warning for success.
        problems = [replace(each, severity="error") if each.code is Code.PORT_RESTORED else each for each in problems]
        # The warning below says the same, and also that the call's own network is passed over.
        yield from (each for each in problems if not (each.code is Code.NO_PHASE_NETWORK and each.node))
        if move.phase and move.phase not in (Phase.TENANT, Phase.IDLE, *self.settings.networks, *node.networks):
            message = f"the inventory has no {move.phase} network for {self.settings.host}, and the call's is not used"
            hint = f"Set rackwire_{NETWORK_KEYS[move.phase]}, or rackwire_ironic_conf."
            yield warning(Code.NO_PHASE_NETWORK, node.name, message, hint, switch=self.settings.host)

    def _receipt(self, move: Move, *, verified: bool) -> Receipt:
        links = [link for port in move.node.ports if (link := self._here(port.link))]
        keys = tuple(link_key(link.switch, link.port_id) for link in links)
        return Receipt(encode(self.source), move.node.uuid, keys, move.stamp if verified else "")
