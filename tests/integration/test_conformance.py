"""The conformance scenario's own steps, without molecule: each family's way to read a switch and to restore it."""

import json

import pytest

from extensions.molecule.own_switches.lab import starting_config
from extensions.molecule.own_switches.steps import HERE, PLATFORMS, TASK_FOLDERS
from tests.harness.fleet import SWITCH_ID, lacp, trunk
from tests.harness.rack import Rack
from tests.lab.conformance import Port
from tests.lab.models import MODELS


@pytest.mark.parametrize("driver", [name for name, model in PLATFORMS.items() if not model.network_os])
def test_rackwire_driver_wins_over_the_network_os_and_needs_no_options(project, driver):
    model = PLATFORMS[driver]
    project.add_switch("tor-1", model, SWITCH_ID, starting_config(model), conformance_ports=[model.port(1)])
    host = {name: value for name, value in project.switches["tor-1"].items() if name not in model.variables}
    project.switches["tor-1"] = host | {"rackwire_driver": driver.upper(), "ansible_network_os": "default"}
    project.groups["conformance"] = {"tor-1": {}}
    run = project.run(HERE / "read.yml", task_folders=TASK_FOLDERS, folder=str(project.directory))
    assert run.code == 0, run.output
    raw = json.loads((project.directory / "tor-1.json").read_text())
    assert raw["platform"] == driver and model.reading(raw).port(model.port(1)) == Port(77)


def test_a_switch_of_each_model_is_read_changed_and_restored(project):
    project.groups["conformance"] = {"unknown-os": {"conformance_ports": ["p1"]}}
    switches = {}
    for model in MODELS.values():
        ports = {"conformance_ports": [model.port(1), model.port(2)]}
        switches[model] = project.add_switch(model.name, model, SWITCH_ID, starting_config(model), **ports)
        project.groups["conformance"][model.name] = {}

    def play(name, **variables):
        run = project.run(HERE / name, task_folders=TASK_FOLDERS, **variables)
        assert run.code == 0, run.output

    def read():
        play("read.yml", folder=str(project.directory))
        assert not (project.directory / "unknown-os.json").exists()
        raw = {model: json.loads((project.directory / f"{model.name}.json").read_text()) for model in switches}
        return {model: PLATFORMS[each["platform"]].reading(each) for model, each in raw.items()}

    before = read()
    for model, was in before.items():
        ports = [model.port(1), model.port(2)]
        assert was.port(ports[0]) == Port(77) and all(map(was.knows, ports)) and not was.restoration(was), model
        rack = Rack(model, switch=switches[model], fabric="conformance", adopt=True)
        rack.ironic.bond(rack.ironic.node("db-01"), ports, lacp(trunk(3903, 3904)))
        rack.settle()

    steps = {"unknown-os": []}
    for model, changed in read().items():
        port = changed.port(model.port(1))
        assert (port.untagged, port.tagged) == (3903, {3904}) and port.lacp_channel, model
        assert changed.differences(before[model]) and not changed.strays(before[model]), model
        steps[model.name] = changed.restoration(before[model])

    play("restore.yml", steps=steps)
    for model, restored in read().items():
        assert not restored.differences(before[model]), model
        assert switches[model].ports()[model.port(1)].vlans == {77} and not switches[model].aggregates(), model
