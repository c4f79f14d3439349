"""`verify`: compare the switches and the cabling with Ironic, and try the network from the nodes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ..base.codec import encode
from ..base.codes import Code
from ..base.problems import Invalid, Problem, Refusal, warning
from ..ironic.fleet import build_fleet
from ..ironic.view import is_partial, nothing_verified
from ..model.fleet import Fleet
from ..node.rollout.selection import select
from ..report.results import TaskResult
from ..search.wanted import Purpose
from ..switch.result import SwitchResult
from ..verify.cabling import CableMap
from ..verify.coverage import Coverage
from ..verify.documented import DocumentedCableMap
from ..verify.probes import NodeProbes, findings, probes_for
from ..verify.switch import verify_switch
from .apply import read_ironic
from .briefing import Briefing
from .choosing import choose_switches
from .fabric import Fabric, gather, node_keys
from .inventory import Inventory, Plays, node_group, switch_group
from .netbox import netbox_cables
from .steps import Results, attempt, on_each, switch_results
from .summary import Report, conclude, report_failure
from .surveys import Shown, survey_switches
from .switch import Switch


@dataclass(frozen=True, kw_only=True)
class Probes(TaskResult):
    by_host: Mapping[str, NodeProbes]


def verify(inventory: Plays) -> Report:
    of_switches = verify_switches(inventory)
    nodes = inventory.play_on(node_group(inventory))
    of_nodes = verify_nodes(nodes) if nodes.hosts else ()
    everyone = inventory.play_on(switch_group(inventory), node_group(inventory))
    return conclude(everyone, *of_switches, *of_nodes, is_verify=True)


def verify_switches(inventory: Inventory) -> tuple[Results, ...]:
    """It plans as `apply_switches` does, so it passes only if that would change nothing."""
    try:
        briefing = read_ironic(inventory)
    except (Refusal, Invalid) as failure:
        report_failure(inventory, failure, is_verify=True)
        raise
    chosen = choose_switches(inventory, briefing, Purpose.VERIFY)
    hosts = chosen.among(inventory.hosts)
    shown = survey_switches(inventory, briefing, hosts)
    results = on_each(hosts, examine_switch, inventory, briefing, shown)
    cabling = attempt(compare_cabling, inventory, switch_results(results.values()))
    return briefing, results, cabling, chosen


def verify_nodes(inventory: Inventory) -> tuple[Results, ...]:
    probes = plan_probes(inventory)
    return probes, {host: probe_node(inventory, host, own) for host, own in probes.by_host.items()}


def examine_switch(inventory: Inventory, host: str, briefing: Briefing, shown: Shown) -> SwitchResult:
    """Find one switch's drift, and what it sees at the far end of each cable."""
    intent, switch = shown.added_to(briefing.intent_for(host)), Switch.briefed(inventory, host, briefing)
    return switch.examine(intent, switch.report_examiner(verify_switch) or verify_switch)


def compare_cabling(inventory: Inventory, switches: Sequence[SwitchResult]) -> TaskResult:
    """Only all the switches together can tell where a stray cable is."""
    fabric = gather(inventory)
    fleet, cables, of_netbox = cable_map(inventory, fabric, switches)
    nodes = [node for node in fleet if fabric.scope.includes(node)]
    inspected = fabric.source.inspected_links([node.uuid for node in nodes if cables.needs_inspection_data(node)])
    problems = [each for node in nodes for each in cables.findings(node, inspected.get(node.uuid, {}))]
    problems += (*of_netbox, *(cables.gaps(nodes) if isinstance(cables, DocumentedCableMap) else ()))
    problems += nothing_verified(fleet, fabric.scope, is_partial=is_partial(fabric.source))
    return TaskResult(problems=tuple(problems))


def cable_map(
    inventory: Inventory,
    fabric: Fabric,
    switches: Sequence[SwitchResult],
    *,
    only_missing: bool = False,
    searched: Collection[str] = (),
) -> tuple[Fleet, CableMap, Sequence[Problem]]:
    """Read the fleet again, and lay it beside what the switches see and what NetBox says, with NetBox's problems.

    The `searched` switches have no result, because they were read and hear none of the run's nodes.
    """
    seen = {switch.host: switch.cabling for switch in switches if switch.cabling}
    far_ends = {port: heard for switch in switches for port, heard in switch.far_ends.items()}
    fleet = build_fleet(fabric.source.read())
    nodes = filter(fabric.scope.includes, fleet)
    netbox, failures = netbox_cables(inventory, fabric.directory, nodes, only_missing=only_missing)
    if not netbox:
        return fleet, CableMap(seen, fabric.directory, far_ends, fleet), failures
    in_run = frozenset(inventory.hosts_at_start)
    unknown = [problem for host, problem in netbox.unknown_switches.items() if host in in_run]
    unread = (host for host in fabric.directory.switches if host not in seen and host not in searched)
    coverage = Coverage(in_run, [host for host in unread if not fabric.switches[0].may_go_unread(host)])
    return fleet, DocumentedCableMap(seen, fabric.directory, far_ends, fleet, netbox, switches, coverage), unknown


def plan_probes(inventory: Inventory) -> Probes:
    """Work out what each node of the play should be able to reach."""
    fabric = gather(inventory)
    records = fabric.source.read()
    chosen = select(node_keys(inventory), build_fleet(records), fabric.nodes(records), fabric.scope)
    networks = fabric.design.on(fabric.directory.switches.values()).networks
    asked = {host: probes_for(plan, networks) for host, plan in chosen.plans.items()}
    return Probes(
        by_host={host: each for host, each in asked.items() if each.probes},
        problems=tuple(problem for problem in chosen.problems if problem.is_error),
    )


def probe_node(inventory: Inventory, host: str, probes: NodeProbes) -> TaskResult:
    answer = inventory.node_connection(host).probe(encode(probes))
    if "answers" not in answer:
        message = f"nothing was tried from it: {str(answer.get('msg')).rstrip('.')}"
        hint = "Look at the findings for its ports."
        return TaskResult(problems=(warning(Code.NODE_UNREACHABLE, probes.node, message, hint),))
    problems = tuple(findings(probes, answer["answers"]))
    return TaskResult(problems=problems, has_errors=bool(problems))
