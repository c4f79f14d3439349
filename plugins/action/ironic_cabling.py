from typing import Any, ClassVar

from ..plugin_utils.base.codec import to_plain
from ..plugin_utils.base.codes import Code
from ..plugin_utils.base.problems import Refusal
from ..plugin_utils.controller.action import Action, Result
from ..plugin_utils.controller.fabric import Fabric, gather
from ..plugin_utils.ironic.fleet import build_fleet
from ..plugin_utils.ironic.view import is_partial, nothing_verified
from ..plugin_utils.model.fleet import Fleet
from ..plugin_utils.switch.result import SwitchResult
from ..plugin_utils.switch.transaction import Outcome
from ..plugin_utils.verify.cabling import CableMap
from ..plugin_utils.verify.filling import fillings
from ..plugin_utils.verify.link_update import update_links
from ..plugin_utils.verify.pair_ids import id_writes


class ActionModule(Action):
    ARGUMENTS: ClassVar = {
        "registered": {"type": "str", "required": True},
        "fill_missing": {"type": "bool", "default": False},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        fabric = gather(self)
        switches = [each for _, each in self.registered([arguments["registered"]]) if isinstance(each, SwitchResult)]
        seen = {switch.host: switch.cabling for switch in switches if switch.cabling}
        far_ends = {port: heard for switch in switches for port, heard in switch.far_ends.items()}
        fleet = build_fleet(fabric.source.read())
        cables = CableMap(seen, fabric.directory, far_ends, fleet)
        if arguments["fill_missing"]:
            return self._fill(fabric, fleet, cables, switches)
        nodes = [node for node in fleet if fabric.scope.includes(node)]
        inspected = fabric.source.inspected_links([node.uuid for node in nodes if cables.needs_inspection_data(node)])
        problems = [each for node in nodes for each in cables.findings(node, inspected.get(node.uuid, {}))]
        problems += nothing_verified(fleet, fabric.scope, is_partial=is_partial(fabric.source))
        return {"problems": to_plain(problems)}

    def _fill(self, fabric: Fabric, fleet: Fleet, cables: CableMap, switches: list[SwitchResult]) -> Result:
        check, scope = bool(self._task.check_mode), fabric.scope
        if fabric.source.files and not check:
            raise Refusal(
                Code.READ_ONLY_SOURCE, "rackwire_fill_links cannot write to export files", "Use the API, or --check."
            )
        sides = {each.host: each.cabling.pair for each in switches if each.cabling and each.cabling.pair}
        links, ids = fillings(fleet, cables, fabric.directory, scope), id_writes(fleet, sides, scope)
        done = update_links(fleet, links, ids, scope, None if check else fabric.source.api)
        diff = [write.diff for write in done.writes]
        unread = [why for each in switches if each.outcome is Outcome.FAILED for why in each.problems if not why.node]
        return {
            "changed": bool(diff),
            "diff": diff if self._task.diff else [],
            "summary": done.summary(check=check),
            "problems": to_plain([*unread, *done.problems]),
        }
