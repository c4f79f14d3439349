from typing import Any, ClassVar

from ..plugin_utils.controller.action import BaseAction, Result
from ..plugin_utils.controller.packing import pack_briefing, pack_preparation
from ..plugin_utils.controller.preloading import preload_ironic_client
from ..plugin_utils.controller.values import plain
from ..plugin_utils.jobs.apply import read_ironic
from ..plugin_utils.jobs.netbox import read_for_filling
from ..plugin_utils.jobs.operations import prepare
from ..plugin_utils.jobs.records import read_records
from ..plugin_utils.jobs.undo import read_change

# Ansible imports an action in its main process, before it forks.
preload_ironic_client()


class ActionModule(BaseAction):
    ARGUMENTS: ClassVar = {
        "for_switches": {"type": "bool", "default": False},
        "for_filling": {"type": "bool", "default": False},
        "for_undo": {"type": "bool", "default": False},
        "for_operations": {"type": "raw"},
    }

    def act(self, arguments: dict[str, Any]) -> Result:
        if arguments["for_operations"] is not None:
            return pack_preparation(prepare(self.inventory, plain(arguments["for_operations"])))
        if arguments["for_undo"]:
            return pack_briefing(read_change(self.inventory))
        if arguments["for_filling"]:
            return pack_briefing(read_for_filling(self.inventory))
        if arguments["for_switches"]:
            return pack_briefing(read_ironic(self.inventory))
        records, warnings = read_records(self.inventory)
        # No summary follows this task.
        for problem in warnings:
            self._display.warning(str(problem))
        return records
