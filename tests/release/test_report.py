"""The JSON report of the same run on the same site has every key that the release's had, with the same type."""

import json

import pytest

from tests.lab.models import MODELS
from tests.lab.switch import Neighbour
from tests.release.fixtures import each, load
from tests.release.surface import keys_of, missing_keys


@pytest.fixture(params=each("report"))
def folder(request):
    return request.param


@pytest.fixture
def site(project, folder):
    """A pair with changes to make and faults to report, because an empty list shows no keys."""
    inputs = load(folder / "inputs.json")
    export = project.write("records.json", json.dumps(inputs["ironic"]))
    project.variables |= inputs["variables"] | {"rackwire_ironic_files": str(export)}
    switches = []
    for host, own in inputs["switches"].items():
        config = own["not_in_running_config"] + (folder / host / "after.cfg").read_text()
        variables = own["variables"]
        switch = project.add_switch(host, MODELS[inputs["model"]], variables["rackwire_switch_id"], config, **variables)
        switch.neighbours = {port: Neighbour(mac, mac) for port, mac in own["neighbours"].items()}
        switches.append(switch)
    switches[0].pair_with(switches[1])
    return project


@pytest.mark.parametrize(("playbook", "name"), [("verify", "verify.json"), ("apply_switches", "apply.json")])
def test_no_key_is_lost_or_changes_its_type(site, folder, playbook, name):
    path = site.directory / name
    run = site.run(playbook, rackwire_report_file=str(path), rackwire_max_resets=10)
    assert path.exists(), run.output
    released, today = load(folder / name), load(path)
    assert missing_keys(keys_of(released), keys_of(today)) == []
    assert (today["version"], today["mode"]) == (released["version"], released["mode"])
