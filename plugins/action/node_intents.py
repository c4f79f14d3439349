from typing import Any, ClassVar

from ..plugin_utils.base.codec import encode, to_plain
from ..plugin_utils.base.codes import Code
from ..plugin_utils.base.problems import Refusal
from ..plugin_utils.controller.action import Action, Result
from ..plugin_utils.controller.fabric import gather, inventory_switches
from ..plugin_utils.ironic.fleet import build_fleet
from ..plugin_utils.ironic.view import view_warnings
from ..plugin_utils.node.documents.os_net_config import with_mapping
from ..plugin_utils.node.rollout.selection import held_by_switches, select
from ..plugin_utils.node.rollout.settings import ROLLOUT_VARIABLES, read_rollout
from ..plugin_utils.report.results import read_result
from ..plugin_utils.switch.result import SwitchResult


class ActionModule(Action):
    ARGUMENTS: ClassVar = {"switch_result": {"type": "str"}}

    def act(self, arguments: dict[str, Any]) -> Result:
        rollout = read_rollout(self.variables(names=ROLLOUT_VARIABLES))
        switches = inventory_switches(self)
        if both := sorted(set(switches).intersection(self.task_vars["ansible_play_batch"])):
            raise Refusal(
                Code.INVALID_INVENTORY,
                f"{both[0]} is among both the nodes and the switches",
                "Rename one, or part the groups.",
            )
        fabric = gather(self)
        records = fabric.read()
        results = self._switch_results(switches, arguments["switch_result"])
        # In a check of the whole chain, the addresses that update_ironic would have stored are not there.
        foresee = results and self._task.check_mode
        found = fabric.proposed_nodes(records, fabric.allocating_scope) if foresee else fabric.nodes(records)
        hosts = self.node_keys()
        chosen = select(hosts, build_fleet(records), found, fabric.scope, held_by_switches(found, results))
        return {
            "configs": {host: encode(with_mapping(plan.network)) for host, plan in chosen.plans.items()},
            "batches": ["100%"] if self._task.check_mode else list(rollout.batches),
            "summary": [
                f"nodes: {len(chosen.plans)} of {len(hosts)} are active, have a profile, and may be configured"
            ],
            "problems": to_plain([*self.notices, *view_warnings(fabric.source), *chosen.problems]),
        }

    def _switch_results(self, switches: list[str], name: str | None) -> dict[str, SwitchResult | None]:
        """What each switch registered under this name. None stands for a task that failed without a result."""
        registered = {host: self.stored_variable(host, name) for host in switches} if name else {}
        results = {host: read_result(result) for host, result in registered.items() if result}
        return {host: result if isinstance(result, SwitchResult) else None for host, result in results.items()}
