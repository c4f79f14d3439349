"""The playbook `check_switches`, the replay of what it captures, and the lab's pair, with the real Ansible."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from tests.harness.fleet import SETTINGS, SWITCH_ID, Records, access
from tests.lab.models import DEFAULT_MODEL, models_that_can, one_of_each_family
from tests.lab.project import Project

pytestmark = pytest.mark.slow
LAB = [sys.executable, "-m", "tests.lab"]
ROOT = Path(__file__).parents[2]


@contextmanager
def lab(project, *arguments):
    """Run the lab's command, and give the project the inventory that it wrote."""
    path = project.directory / "lab.yml"
    with subprocess.Popen(
        [*LAB, *arguments, "--inventory", path], cwd=ROOT, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert any(line.startswith("lab: ready") for line in process.stdout)
            group = yaml.safe_load(path.read_text())["switches"]
            project.groups["switches"] = group["hosts"]
            project.variables |= group["vars"]
            yield
        finally:
            process.send_signal(signal.SIGTERM)


def blocks(run):
    """Each switch's lines, by its name."""
    found = {}
    for line in filter(None, run.summary):
        if not line.startswith(" "):
            block = found.setdefault(line.partition(":")[0], [])
        if not line.startswith("  Capture"):
            block.append(line)
    return found


def test_every_family_is_checked_captured_and_replayed(tmp_path):
    folder, ironic = tmp_path / "captures", Records()
    with Project(tmp_path / "site") as site:
        switches = {}
        for number, each in enumerate(one_of_each_family(), start=1):
            switch_id = f"02:00:00:00:00:{number:02}"
            switches[each] = site.add_switch(each.name, each, switch_id, each.lldp())
            ironic.port(ironic.node(f"web-{number}"), each.port(1), access(100), switch_id)
        site.add_switch("wrong-password", DEFAULT_MODEL, SWITCH_ID, ansible_password="not-the-one")
        site.add_switch("down", DEFAULT_MODEL, "02:00:00:00:00:99").reachable = False
        site.switches["unknown"] = {"ansible_connection": "local"}
        real = site.run("check_switches", "--check", rackwire_capture_dir=str(folder))

        checked = blocks(real)
        assert real.code == 2 and real.count("failed") == 3 and not real.changed, real.output
        for host, words in (("wrong-password", "cannot log in"), ("down", "cannot log in"), ("unknown", "is not set")):
            headline, problem, _ = checked.pop(host)
            assert headline == f"{host}: NOT READY, 1 error" and words in problem
        assert [block[0] for block in checked.values()] == [f"{each.name}: ready" for each in switches], real.output
        assert "not-the-one" not in real.output
        for each, switch in switches.items():
            assert [entry for entry in switch.log if not (each.only_reads(entry) or is_of_the_login(entry))] == []
        assert {path.stem for path in folder.iterdir()} == {each.name for each in switches}

    with Project(tmp_path / "bug-report", **SETTINGS) as project, lab(project, "replay", folder):
        replay = project.run("check_switches")
        assert replay.code == 0 and blocks(replay) == checked, replay.output
        export = project.write("export.json", json.dumps(ironic))
        plan = project.run("apply_switches", "--check", rackwire_ironic_files=str(export))
        assert plan.code == 0 and plan.output.count("would change 1 interface") == len(switches), plan.output


def is_of_the_login(entry):
    """What Ansible's connections send by themselves."""
    return entry.startswith(("terminal ", "<close-session")) or entry in ("", "exit")


def test_the_labs_command_serves_a_healthy_pair(tmp_path):
    paired = models_that_can("peer_link")[0]
    with Project(tmp_path) as project, lab(project, "pair", paired.name):
        run = project.run("check_switches")
    assert run.code == 0, run.output
    for host, block in blocks(run).items():
        assert block[0] == f"{host}: ready" and "  Pairs     nothing is missing" in block
    assert list(blocks(run)) == ["tor-1", "tor-2"]


def test_an_inventory_without_switches_is_an_error(tmp_path):
    with Project(tmp_path) as project:
        run = project.run("check_switches")
    assert run.code == 2 and "the inventory has no switches" in run.output
