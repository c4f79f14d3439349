from typing import Any

from ..plugin_utils.controller.action import Action, Result
from ..plugin_utils.controller.fabric import identity_of, inventory_switches
from ..plugin_utils.intent.directory import Directory
from ..plugin_utils.model.problems import Invalid, error


class ActionModule(Action):
    def act(self, arguments: dict[str, Any]) -> Result:
        identities, problems = [], []
        for host in inventory_switches(self):
            try:
                identities.append(identity_of(self, host))
            except Invalid as invalid:
                problems += [error(None, f"{host}: {each.message}", each.hint) for each in invalid.problems]
        if problems:
            raise Invalid(problems)
        return {"switches": {host: sorted(each.switch_ids) for host, each in Directory(identities).switches.items()}}
