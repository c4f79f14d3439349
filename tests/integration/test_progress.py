"""Progress gets from Ansible's processes to its output. The actions here have a clock of their own, so none waits."""

import pytest

ACTION = """
from itertools import count

from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller import action, progress, switch_action

for kind in (switch_action.SwitchAction, action.NodeAction):
    vars(kind)["BYPASS_HOST_LOOP"]._steps[-1].clock = count(step=6).__next__
report_until = progress.report_until


def report_once_it_has_ended(ends_within, activity, host):
    ends_within(None)
    activity.words = "resting"
    report_until(lambda pause: pause > progress.QUIET_SECONDS, activity, host)


progress.report_until = report_once_it_has_ended


class ActionModule({base}):
    def act(self, arguments):
        return {{}}
"""


@pytest.mark.parametrize(("base", "noun"), [("switch_action.SwitchAction", "switch"), ("action.NodeAction", "node")])
def test_a_task_shows_its_hosts_and_what_each_does_unless_it_is_not_to_be_logged(project, base, noun):
    project.switches.update({host: {"ansible_connection": "local"} for host in "abc"})
    project.write("action_plugins/slow.py", ACTION.format(base=base))
    tasks = [{"slow": {}}, {"slow": {}, "no_log": True, "run_once": True}]
    run = project.run([{"hosts": "switches", "gather_facts": False, "tasks": tasks}])
    assert sorted(line for line in run.output.splitlines() if line.startswith("progress: ")) == [
        "progress: a: after 10 s, still resting",
        f"progress: after 12 s, this task is at {noun} 3 of 3",
        "progress: b: after 10 s, still resting",
        "progress: c: after 10 s, still resting",
    ], run.output
