"""A run as JSON. Programs read it, so each key is spelt out here, and none comes from a dataclass."""

from typing import Any

from ..base.codec import to_plain
from ..base.problems import Problem
from ..model.states import differences
from ..switch.result import Diff, PanelPort, SwitchResult
from ..switch.transaction import Outcome
from .addresses import Usage
from .files import json_text
from .overview import HeldRow, TenantRow, VniRow, overview_of
from .run import Run

VERSION = 1


def json_report(run: Run) -> str:
    return json_text(document_of(run))


def document_of(run: Run) -> dict[str, Any]:
    errors = sum(problem.is_error for problem in run.problems)
    overview = overview_of(run.switches)
    return {
        "version": VERSION,
        "fabric": run.fabric,
        "time": run.time.isoformat(timespec="seconds"),
        "mode": run.mode,
        "partial": run.is_partial,
        "errors": errors,
        "warnings": len(run.problems) - errors,
        "problems": [_problem(problem) for problem in run.problems],
        "switches": [_switch(switch) for switch in sorted(run.switches, key=lambda switch: switch.host)],
        "addresses": {node: list(map(str, held)) for node, held in run.addresses.by_node.items() if held},
        "subnets": [_subnet(usage) for usage in run.addresses.subnets],
        "held_back": [_held(each) for each in overview.held_back],
        "tenants": [_tenant(each) for each in overview.tenants],
        "vnis": [_vni(each) for each in overview.vnis],
    }


def _problem(problem: Problem) -> dict[str, object]:
    return {
        "severity": problem.severity,
        "code": problem.code,
        "node": problem.node,
        "switch": problem.switch,
        "port": problem.port,
        "other_node": problem.other_node,
        "found_switch": problem.found_switch,
        "found_port": problem.found_port,
        "message": problem.message,
        "hint": problem.hint,
    }


def _switch(switch: SwitchResult) -> dict[str, object]:
    return {
        "name": switch.host,
        "outcome": switch.outcome,
        "drift": _has_drift(switch),
        "plan": switch.digest if switch.has_plan else None,
        "changes": [_change(change) for change in switch.changes],
        "ports": [_port(port, switch) for port in switch.panel],
    }


def _has_drift(switch: SwitchResult) -> bool | None:
    """Whether the run leaves work to do on it. None if it did not get as far as a plan, which must not read as "no"."""
    if switch.outcome in (Outcome.UNCHANGED, Outcome.APPLIED):
        return False
    return True if switch.commands or switch.refused_commands or switch.changes else None


def _change(change: Diff) -> dict[str, object]:
    """It has only what we model. The switch's own lines may hold a secret, and `Diff.what` may quote them."""
    return {
        "interface": change.subject if change.is_interface and not change.is_overlay else None,
        "node": change.node,
        "reason": change.purpose,
        "summary": differences(change.old, change.new) if change.is_interface else "",
        "before": to_plain(change.old),
        "after": to_plain(change.new),
    }


def _port(port: PanelPort, switch: SwitchResult) -> dict[str, object]:
    return {
        "name": port.name,
        "use": port.use,
        "node": port.node,
        "untagged": port.untagged,
        "tagged": port.tagged,
        **({"translation": port.translation} if port.translation else {}),
        "channel": port.channel,
        "enabled": port.enabled,
        "link": port.up,
        "bundled": port.bundled,
        "unmanaged": port.name in switch.unmanaged,
    }


def _subnet(usage: Usage) -> dict[str, object]:
    return {
        "network": usage.network,
        "tenant": usage.tenant,
        "name": usage.subnet.name,
        "cidr": str(usage.subnet.cidr),
        "segment": usage.subnet.segment,
        "vlan": usage.subnet.vlan,
        "vlan_by_segment": dict(usage.vlan_by_segment),
        "pool_size": usage.size,
        "pool_used": usage.used,
    }


def _held(held: HeldRow) -> dict[str, object]:
    return {
        "node": held.node,
        "tenant": held.tenant,
        "switches": held.switches,
        "problems": [_problem(problem) for problem in held.problems],
        "allow_loss": held.consents,
    }


def _tenant(tenant: TenantRow) -> dict[str, object]:
    return {
        "name": tenant.name,
        "nodes": tenant.nodes,
        "vlans": tenant.vlans,
        "vnis": tenant.vnis,
        "switches": tenant.switches,
    }


def _vni(vni: VniRow) -> dict[str, object]:
    return {
        "vni": vni.state.vni,
        "vlan": vni.state.vlan,
        "vrf": vni.state.vrf,
        "route_targets": vni.state.targets,
        "tenants": vni.tenants,
        "switches": vni.switches,
    }
