"""What a report shows of one switch beside its ports: the nodes that it holds back, its tenants and its VNIs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ..base.codec import encode
from ..base.codes import Code
from ..base.problems import Problem
from ..model.overlay import OverlayState
from ..model.vlans import Vlans
from .config import SwitchConfig
from .consent import consent_for
from .driver import Driver
from .proposal import Proposal
from .resolve.facts import SwitchFacts
from .result import SwitchResult
from .transaction import Outcome


@dataclass(frozen=True)
class HeldNode:
    node: str | None  # None stands for the ports and gateways that are no node's
    problems: tuple[Problem, ...]
    consents: tuple[str, ...]  # the values of rackwire_allow_loss that it waits for, which may name others too


@dataclass(frozen=True)
class VniInUse:
    state: OverlayState
    tenants: tuple[str, ...]  # whose the inventory says it is, and whose ports have its VLAN


@dataclass(frozen=True)
class Overview:
    held_nodes: tuple[HeldNode, ...]
    tenant_by_node: Mapping[str, str]  # as Ironic has them
    vlans_by_tenant: Mapping[str, Vlans]  # as the ports' markers have them
    vnis: tuple[VniInUse, ...]


def with_overview(_driver: Driver, proposal: Proposal, result: SwitchResult) -> SwitchResult:
    """VLANs and VNIs are as the run has left them or, unless it has applied its plan, as it read them."""
    facts = proposal.facts.as_read
    config = proposal.plan.after if result.outcome is Outcome.APPLIED else facts.config
    held, vlans = tuple(_held_nodes(proposal)), _vlans_by_tenant(facts, config)
    names = filter(None, (*(each.node for each in proposal.intent.requests), *(each.node for each in held)))
    nodes = filter(None, map(facts.evidence().nodes_by_name.get, names))
    tenants = {node.name: _name_of(facts, node.usage.tenant) for node in nodes if node.usage.tenant}
    return replace(result, overview=encode(Overview(held, tenants, vlans, tuple(_vnis(facts, config, vlans)))))


def _held_nodes(proposal: Proposal) -> Iterator[HeldNode]:
    """An interface changes only with consent to all of its losses, so a node may wait for its neighbours' too."""
    errors, of_interface = defaultdict(list), defaultdict(list)
    for problem in (*proposal.intent.problems, *proposal.resolution.problems):
        if problem.code is Code.TOO_MANY_RESETS:
            of_interface[problem.port].append(problem)
        is_refused_gain = problem.code is Code.ANOTHER_TENANTS_VLAN
        for node in filter(None, (problem.node, problem.other_node)):
            if problem.is_error and (node in proposal.stopped or is_refused_gain):
                errors[node].append(problem)
    losses = proposal.unconsented
    for name in dict.fromkeys([*errors, *(loss.node for loss in losses)]):
        own = errors.get(name or "", [])
        waiting = {loss.interface for loss in losses if loss.node == name}
        waiting.update(each.port or "" for each in own if each.code is Code.TOO_MANY_RESETS)
        problems = dict.fromkeys([*own, *(each for interface in sorted(waiting) for each in of_interface[interface])])
        consents = {consent_for(loss) for loss in losses if loss.interface in waiting}
        yield HeldNode(name, tuple(problems), tuple(sorted(consents)))


def _vlans_by_tenant(facts: SwitchFacts, config: SwitchConfig) -> dict[str, Vlans]:
    found = defaultdict[str, Vlans](frozenset)
    for name, port in config.interfaces.items():
        marker, switching = facts.marker(port), config.switching_of(name)
        if marker and marker.tenant and marker.serves_a_tenant and switching:
            found[_name_of(facts, marker.tenant)] |= marker.tenants_share(switching.vlans)
    return dict(found)


def _vnis(facts: SwitchFacts, config: SwitchConfig, vlans_by_tenant: Mapping[str, Vlans]) -> Iterator[VniInUse]:
    settings = facts.settings
    for state in (each.state for kind in (config.vnis, config.vrfs) for each in kind.values()):
        if state.vni:
            owner = settings.entry(state.vlan).tenant if state.vlan else settings.tenant_of_vni(state.vni)
            users = (tenant for tenant, vlans in vlans_by_tenant.items() if state.vlan in vlans)
            yield VniInUse(state, tuple(sorted(filter(None, {owner, *users}))))


def _name_of(facts: SwitchFacts, lessee: str) -> str:
    return facts.settings.catalog.tenant_of(lessee) or lessee
