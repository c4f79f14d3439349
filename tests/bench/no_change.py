"""A scheduled run that finds nothing to do, on switches that each have 12 two-port nodes."""

from pathlib import Path

from tests.bench.measure import medians, slower, timed
from tests.harness.fleet import SETTINGS, lacp, trunk
from tests.lab.ironic import running_ironic
from tests.lab.models import DEFAULT_MODEL
from tests.lab.project import Project

ONLY_READ = {
    "hosts": "switches",
    "gather_facts": False,
    "vars": {"ansible_buffer_read_timeout": 0},
    "tasks": [{"only_read": {"ironic": "{{ rackwire_ironic_url }}"}, "run_once": True}, {"only_read": {}}],
}


def compare(directory, runs):
    with running_ironic(directory / "ironic") as ironic, Project(directory / "project", **SETTINGS) as project:
        project.variables["rackwire_ironic_url"] = ironic.url
        project.environment["ANSIBLE_ACTION_PLUGINS"] = str(Path(__file__).with_name("action_plugins"))

        def ours():
            seconds, run = timed(project, "apply_switches")
            assert not run.changed
            return seconds

        for count, label, target in ((1, "1 switch", 1), (50, "50 switches", 0.5)):
            while len(project.switches) < count:
                _add_rack(ironic, project)
            timed(project, "apply_switches")
            times = medians(runs, ours, lambda: timed(project, [ONLY_READ])[0])
            yield slower(f"No change, {label}, against only reading", *times, target)


def _add_rack(ironic, project):
    rack = len(project.switches)
    switch_id = f"00:1b:54:aa:00:{rack:02x}"
    project.add_switch(f"tor-{rack}", DEFAULT_MODEL, switch_id)
    for number in range(12):
        node = ironic.add_node(f"node-{rack}-{number}")
        ironic.add_bond(
            node, [(switch_id, DEFAULT_MODEL.port(2 * number + n)) for n in (1, 2)], lacp(trunk(100, 200, 201))
        )
        ironic.force_state(node["name"], "active")
