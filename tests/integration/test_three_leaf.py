"""docs/examples/three-leaf, with the commands of its README."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from tests.harness.os_net_config import schema_errors
from tests.lab.models import MODELS
from tests.lab.switch import Packet

EXAMPLE = Path(__file__).parents[2] / "docs/examples/three-leaf"
LEAVES = {"leaf-1": "ios-xe", "leaf-2": "ios-15", "leaf-3": "junos-els"}


@pytest.fixture
def example(project):
    shutil.copytree(EXAMPLE, project.directory, dirs_exist_ok=True)
    project.variables = {}
    project.groups = {"switches": yaml.safe_load((EXAMPLE / "inventory.yml").read_text())["switches"]["hosts"]}
    return project


def succeeded(run):
    assert run.code == 0, run.output
    return run


def enrol(ironic):
    fleet = yaml.safe_load((EXAMPLE / "fleet.yml").read_text())
    for node in fleet["nodes"]:
        ironic.add_node(node["name"], uuid=node["uuid"], resource_class=node["resource_class"])
    for kind in ("portgroups", "ports"):
        for record in fleet[kind]:
            ironic.call("POST", kind, record)


def config_drive(ironic, name):
    """The API masks it."""
    with closing(sqlite3.connect(ironic._database)) as database:
        (info,) = database.execute("SELECT instance_info FROM nodes WHERE name = ?", [name]).fetchone()
    return json.loads(info)["configdrive"]


def start_leaves(example):
    """Only the connection differs from the example's host_vars."""
    switches = {}
    for host, model in LEAVES.items():
        own = yaml.safe_load((EXAMPLE / f"host_vars/{host}.yml").read_text())
        switches[host] = example.add_switch(host, MODELS[model], own["rackwire_switch_id"])
        example.write(f"host_vars/{host}.yml", own | example.switches[host])
    return switches


def test_render_needs_no_ironic_and_only_a_full_run_removes_stale_files(example):
    nodes = example.directory / "rackwire-output/nodes"
    example.write(nodes / "gone/network_data.json", "{}")
    succeeded(example.run("render", "--limit", "leaf-2", rackwire_ironic_files="fleet.yml"))
    assert sorted(path.name for path in nodes.iterdir()) == ["compute-2", "gone"]

    succeeded(example.run("render", rackwire_ironic_files="fleet.yml"))
    assert sorted(path.name for path in nodes.iterdir()) == ["compute-1", "compute-2", "compute-3", "control-1"]
    assert json.loads((nodes.parent / "problems.json").read_text()) == []
    for path in nodes.glob("*/os-net-config.yaml"):
        assert schema_errors(yaml.safe_load(path.read_text())["network_config"]) == []
    document = json.loads((nodes / "compute-3/network_data.json").read_text())
    addresses = [network["ip_address"] for network in document["networks"]]
    assert addresses == ["172.18.3.10", "172.19.3.10", "fd00:19:3::2", "172.20.3.10"]


def test_a_render_that_cannot_start_leaves_no_clean_list_of_problems(example):
    succeeded(example.run("render", rackwire_ironic_files="fleet.yml"))
    assert example.run("render", rackwire_ironic_files="missing.yml").code != 0
    (problem,) = json.loads((example.directory / "rackwire-output/problems.json").read_text())
    assert problem["severity"] == "error" and "missing.yml" in problem["message"]


def test_from_enrolment_to_both_ends_of_the_cable(example, ironic):
    enrol(ironic)
    switches = start_leaves(example)
    example.variables["rackwire_ironic_url"] = ironic.url

    preview = succeeded(example.run("update_ironic", "--check", "--diff"))
    assert preview.summary == ["Ironic: would update 4 nodes"]
    assert '"172.19.2.10"' in preview.output
    assert ironic.node("compute-2")["extra"] == {}

    assert succeeded(example.run("update_ironic")).changed
    assert ironic.node("control-1")["extra"]["rackwire"]["addresses"]["internal_api"] == ["172.19.1.6", "fd00:19:1::3"]

    ironic.provision("compute-2", "manage", "provide")
    succeeded(example.run(example.directory / "deploy.yml", node="compute-2"))
    assert ironic.wait_for("compute-2", "active")["network_data"] == {}
    networks = config_drive(ironic, "compute-2")["network_data"]["networks"]
    assert [each["ip_address"] for each in networks] == ["172.18.2.10", "172.19.2.10", "fd00:19:2::2", "172.20.2.10"]

    for name in ("control-1", "compute-1", "compute-3"):
        ironic.force_state(name, "active")
    succeeded(example.run("apply_switches"))
    for host, switch in switches.items():
        port = switch.ports()[MODELS[LEAVES[host]].port(1)]
        assert (port.untagged, port.tagged, port.lacp) == (100, {120, 130}, True)
        assert switch.gateways()[130].addresses == (f"172.20.{host[-1]}.1/24",)
        assert not switch.admits(130, "out", Packet("172.18.1.10", f"172.20.{host[-1]}.10"))


def test_render_keeps_the_files_whole_for_one_node_and_refuses_the_home_of_no_user(example):
    def switches():
        return {path.name: path.read_text() for path in example.directory.glob("rackwire-output/switches/*")}

    succeeded(example.run("render", rackwire_ironic_files="fleet.yml"))
    whole = switches()
    succeeded(example.run("render", rackwire_ironic_files="fleet.yml", rackwire_nodes="compute-1"))
    assert switches() == whole and len(whole) == 3
    run = example.run("render", rackwire_ironic_files="fleet.yml", rackwire_output_dir="~nobody-here/x")
    assert run.code and "there is no user 'nobody-here'" in run.output and not list(example.directory.glob("~*"))
