"""`apply_nodes`: give the running nodes their networks."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from ..base.codes import Code
from ..base.problems import Refusal, about, warning
from ..base.values import as_mapping
from ..ironic.fleet import build_fleet
from ..ironic.view import view_warnings
from ..model.mac import parse_mac
from ..node.documents.os_net_config import with_mapping
from ..node.rollout.conversation import NodeResult, configure
from ..node.rollout.selection import held_by_switches, select
from ..node.rollout.settings import ROLLOUT_VARIABLES, read_rollout
from ..report.results import TaskResult
from ..switch.result import SwitchResult
from .fabric import gather, inventory_switches, node_keys
from .inventory import Inventory
from .steps import Result, Results, attempt
from .summary import Report, conclude


@dataclass(frozen=True, kw_only=True)
class NodeConfigs(TaskResult):
    by_host: Mapping[str, Mapping[str, Any]]  # for os-net-config
    batches: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Configured(TaskResult):
    node: NodeResult | None  # None if it was left alone, because the rollout has stopped


def apply_nodes(inventory: Inventory) -> Report:
    return conclude(inventory, *configure_nodes(inventory, {}))


def configure_nodes(inventory: Inventory, switches: Mapping[str, Result]) -> tuple[Results, ...]:
    """The role `nodes`, with one node in each batch."""
    configs = plan_networks(inventory, switches)
    results, failed = dict[str, TaskResult](), list[str]()
    for host, config in configs.by_host.items():
        results[host] = attempt(configure_node, inventory, host, config, failed)
        if results[host].has_errors:
            failed.append(host)
    return configs, results


def plan_networks(inventory: Inventory, switches: Mapping[str, Result]) -> NodeConfigs:
    """Work out the networks of the play's nodes, apart from those whose ports the `switches` did not configure."""
    rollout = read_rollout(inventory.variables(names=ROLLOUT_VARIABLES))
    if both := sorted(set(inventory_switches(inventory)).intersection(inventory.hosts)):
        message = f"{both[0]} is among both the nodes and the switches"
        raise Refusal(Code.INVALID_INVENTORY, message, "Rename one, or part the groups.")
    fabric = gather(inventory)
    records = fabric.read()
    # In a check of the whole chain, the addresses that update_ironic would have stored are not there.
    foresee = switches and inventory.is_check
    found = fabric.proposed_nodes(records, fabric.allocating_scope) if foresee else fabric.nodes(records)
    outcomes = {host: each if isinstance(each, SwitchResult) else None for host, each in switches.items()}
    hosts = node_keys(inventory)
    chosen = select(hosts, build_fleet(records), found, fabric.scope, held_by_switches(found, outcomes))
    return NodeConfigs(
        by_host={host: with_mapping(plan.network) for host, plan in chosen.plans.items()},
        batches=("100%",) if inventory.is_check else rollout.batches,
        summary=(f"nodes: {len(chosen.plans)} of {len(hosts)} are active, have a profile, and may be configured",),
        problems=(*inventory.notices, *view_warnings(fabric.source), *chosen.problems),
    )


def configure_node(
    inventory: Inventory, host: str, config: Mapping[str, Any], stopped_by: Collection[str]
) -> Configured:
    """Change one node and confirm that, unless nodes of an earlier batch have failed."""
    if stopped_by and not inventory.is_check:
        message = f"the rollout stopped, because {', '.join(sorted(stopped_by))} failed"
        hint = "Later batches were not touched; mend it, and run again."
        return Configured(node=None, problems=(warning(Code.ROLLOUT_STOPPED, None, message, hint),))
    with about(host):
        nics = {name: parse_mac(mac) for name, mac in as_mapping(config.get("interface_mapping", {})).items()}
    rollout, connection = read_rollout(inventory.variables(host, ROLLOUT_VARIABLES)), inventory.node_connection(host)
    request = {
        "config": config,
        "nics": nics,
        "provider": rollout.provider,
        "allow_restart": rollout.allow_restart,
        "confirm_timeout": rollout.confirm_timeout,
        "token": uuid4().hex,
        "reached_at": connection.address,
    }
    node = configure(connection.configure, request)
    problems = tuple(node.problems(host))
    has_errors = any(problem.is_error for problem in problems)
    return Configured(node=node, summary=tuple(node.lines(host)), problems=problems, has_errors=has_errors)
