"""The variables of tor-1 and tor-2 as our actions get them from the real Ansible."""

import json

# An action that says what ours see on each switch.
PROBE = """
from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller.action import BaseAction

class ActionModule(BaseAction):
    def act(self, arguments):
        return {"seen": {host: self.inventory.variables(host) for host in ("tor-1", "tor-2")}}
"""


def variables_seen(project, *options, play_variables=(), **extra):
    project.write("action_plugins/probe.py", PROBE)
    keep = {"content": "{{ probed.seen | to_json }}", "dest": str(project.directory / "seen.json")}
    tasks = [{"probe": {}, "register": "probed"}, {"copy": keep, "connection": "local"}]
    play = {"hosts": "tor-1", "gather_facts": False, "vars": dict(play_variables), "tasks": tasks}
    run = project.run([play], *options, **extra)
    assert run.code == 0, run.output
    return json.loads((project.directory / "seen.json").read_text())
