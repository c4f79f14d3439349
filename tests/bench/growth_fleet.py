"""Whole runs of `ansible-playbook` over SSH, on 500 switches with 12,000 nodes, and on a tenth of that."""

import json
import resource
from pathlib import Path

from tests.bench.growth_lab import NODES_PER_LEAF, Lab
from tests.bench.growth_measure import SCALE, Case, row_for
from tests.bench.growth_playbooks import operation_for_each_slot, with_addresses
from tests.bench.growth_plays import Plays
from tests.lab.models import DEFAULT_MODEL
from tests.lab.project import Project
from tests.lab.ssh import serving

LEAVES = 50


def first_run(directory: Path, scale: int):
    lab = with_addresses(directory, LEAVES * scale)
    return _running(lab, "apply_switches", changed=len(lab.leaves))


def no_change(directory: Path, scale: int):
    lab = with_addresses(directory, LEAVES * scale)
    assert not Plays(lab).run("apply_switches").errors
    return _running(lab, "apply_switches", changed=0)


def operations(directory: Path, scale: int):
    lab = Lab(directory, LEAVES * scale)
    lab.variables["rackwire_operations"] = operation_for_each_slot(lab)
    return _running(lab, "change_ports", changed=len(lab.leaves))


def _running(lab: Lab, playbook: str, *, changed: int):
    """Ironic's records come from an export, since to enrol so many would take hours."""
    # Each switch's server has several files open.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    project = Project(lab.directory, **lab.variables | {"rackwire_ironic_cloud": ""})
    project.most_seconds = 3000
    project.variables["rackwire_ironic_files"] = str(project.write("fleet.json", json.dumps(lab.records)))
    for leaf in lab.leaves:
        port = project.enter_context(serving(leaf.switch))
        project.switches[leaf.name] = DEFAULT_MODEL.host_variables(port) | leaf.variables

    def work() -> None:
        with project:
            run = project.run(playbook)
        assert run.code == 0 and run.count("changed") == changed, run.output[-5000:]

    return work


_SIZE = f"{SCALE * LEAVES * NODES_PER_LEAF:,} {{}} on {SCALE * LEAVES} switches, against a tenth"
CASES = (
    Case(f"`apply_switches` with no change, {_SIZE.format('nodes')}", no_change, runs_ansible=True),
    Case(f"`apply_switches` for the first time, {_SIZE.format('nodes')}", first_run, runs_ansible=True),
    Case(f"`change_ports`, {_SIZE.format('operations')}", operations, runs_ansible=True),
)


def compare(directory, runs):
    for case in CASES:
        yield row_for(case, directory, runs)
