from typing import Any

from ..plugin_utils.base.codec import encode, to_plain
from ..plugin_utils.controller.action import Action, Result
from ..plugin_utils.controller.fabric import gather
from ..plugin_utils.ironic.fleet import build_fleet
from ..plugin_utils.node.rollout.selection import select
from ..plugin_utils.verify.probes import probes_for


class ActionModule(Action):
    def act(self, arguments: dict[str, Any]) -> Result:
        fabric = gather(self)
        records = fabric.source.read()
        chosen = select(self.node_keys(), build_fleet(records), fabric.nodes(records), fabric.scope)
        networks = fabric.design.on(fabric.directory.switches.values()).networks
        asked = {host: probes_for(plan, networks) for host, plan in chosen.plans.items()}
        return {
            "probes": {host: encode(each) for host, each in asked.items() if each.probes},
            "problems": to_plain([problem for problem in chosen.problems if problem.is_error]),
        }
