"""Works out every switch's intent from the fleet and the inventory."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from ..base.codes import Code
from ..base.problems import Problem, warning
from ..model.claims import NodesIntent, Peer, SwitchIntent
from ..model.evidence import Evidence
from ..model.fleet import Fleet, Node
from ..networks.design import Design
from ..networks.ledger import Ledger
from .checked_nodes import CheckedNode, check_fleet, unknown_adoptions, unknown_nodes
from .directory import Directory
from .evidence import gather_evidence
from .gateways import contested_gateways, gateway_claims, unenforced_isolation
from .numberings import unlike_leaves
from .requests import RequestBuilder
from .settings import Scope, Settings


@dataclass(frozen=True)
class FabricIntent:
    switches: Mapping[str, SwitchIntent]
    evidence: Evidence
    problems: tuple[Problem, ...]  # those that belong to no switch

    def surveyed(self, directory: Directory) -> list[str]:
        """The switches to read before any is changed. One that is alone in the inventory has nobody to agree with."""
        with_work = [host for host, intent in self.switches.items() if intent.has_work]
        return with_work if len(directory.switches) > 1 else []


def from_fleet(
    fleet: Fleet, directory: Directory, scope: Scope, switches: Iterable[Settings], fingerprint: Callable[[Node], str]
) -> FabricIntent:
    """Work out the intents. `directory` has every switch of the inventory, and `switches` those in this run."""
    switches = list(switches)
    design = switches[0].design.on(directory.switches.values()) if switches else Design()
    problems = [*unknown_nodes(fleet, scope), *unknown_adoptions(fleet, switches), *unlike_leaves(switches)]
    if scope.nodes is None:
        problems += unenforced_isolation(design.networks, directory.switches.values())
    fingerprints = {node.uuid: fingerprint(node) for node in fleet}
    by_switch = defaultdict(list)
    checked_nodes, holders = check_fleet(fleet, directory, scope, design)
    for checked in checked_nodes:
        for host in set(checked.hosts.values()):
            by_switch[host].append(checked)
        if not checked.hosts:
            problems += checked.problems
    intents = {
        each.host: _switch_intent(by_switch[each.host], fingerprints, each, directory, holders) for each in switches
    }
    contested = contested_gateways(design, holders)
    for settings in switches:
        other = directory.peer_of(settings.identity, settings.pairs)
        peer = Peer(other, other in intents, settings.asks_for_vnis, other not in directory.switches) if other else None
        intents[settings.host] = replace(intents[settings.host], peer=peer, contested_gateways=contested)
    if any(each.phase and port.uuid not in each.hosts for each in checked_nodes for port, _ in each.cabled()):
        for host in (each.host for each in switches if each.identity.traits.has_chassis_id_per_port):
            intents[host] = replace(intents[host], may_have_unplaced_ports=True)
    problems += _on_other_switches(checked_nodes, scope, intents.keys())
    in_run = ((each, intents[each.host]) for each in switches)
    evidence = gather_evidence(checked_nodes, fingerprints, scope, in_run, directory, design)
    return FabricIntent(intents, evidence, tuple(problems))


def _on_other_switches(nodes: Iterable[CheckedNode], scope: Scope, in_run: Collection[str]) -> Iterator[Problem]:
    """Warn of a node that is named in rackwire_nodes, while --limit leaves out every switch that it has."""
    for checked in nodes if scope.nodes else ():
        hosts = sorted(set(checked.hosts.values()))
        if hosts and scope.includes(checked.node) and not any(host in in_run for host in hosts):
            message = f"it is on {' and '.join(hosts)}, which this run leaves out"
            yield warning(Code.NODE_LEFT_ALONE, checked.node.name, message, "Check --limit.")


def evidence_for_operations(fleet: Fleet, directory: Directory, settings: Settings) -> Evidence:
    """The evidence without its protections: an operation is how a person changes a port that runs leave alone."""
    evidence = from_fleet(fleet, directory, Scope(), [replace(settings, scope=Scope())], lambda _: "").evidence
    nodes = {
        uuid: replace(node, protection=None, refused_on=frozenset(), has_uncabled_port=False)
        for uuid, node in evidence.nodes.items()
    }
    return replace(evidence, nodes=nodes)


def _switch_intent(
    nodes: Iterable[CheckedNode],
    fingerprints: Mapping[str, str],
    settings: Settings,
    directory: Directory,
    holders: Ledger,
) -> NodesIntent:
    requests = []
    problems = []
    doubted_ids: dict[str, Problem] = {}
    for checked in nodes:
        builder = RequestBuilder(checked, settings, directory)
        requests.append(builder.build(fingerprints[checked.node.uuid]))
        problems += checked.problems + builder.problems
        doubted_ids |= {each: doubt for (host, each), doubt in checked.doubted_ids.items() if host == settings.host}
    sweep = settings.scope.nodes is None
    intent = NodesIntent(tuple(requests), sweep=sweep, problems=tuple(problems), doubted_ids=doubted_ids)
    if not settings.identity.manages_gateways:
        return intent
    gateways, faults = gateway_claims(settings, directory.switches.values(), holders)
    if not sweep:
        return replace(intent, standing_gateways=gateways or ())
    return replace(intent, gateways=gateways, problems=(*problems, *faults))
