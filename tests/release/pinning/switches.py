"""`switches/` and `pairs/`: the last release's cases, configured by today's code."""

import json
import re

from tests.harness.rack import errors
from tests.lab.models import MODELS
from tests.release.fixtures import load
from tests.release.pinning.folders import LAST, NEW, write, write_configuration
from tests.release.switches import ReleasedRack, ReleasedSite

_PATTERN = "eos"  # the model whose case `ports` a new one is given


def switches(_scratch):
    for case in sorted(LAST.glob("switches/*/*")):
        before = (case / "before.cfg").read_text()
        # Its markers tell of a history that the records alone would not bring about.
        start = (case / "after.cfg").read_text() if case.name == "tenants" else None
        _pin_rack(NEW / case.relative_to(LAST), load(case / "inputs.json"), before, start)
    for model in (each for name, each in MODELS.items() if not (LAST / "switches" / name).exists()):
        _pin_rack(NEW / "switches" / model.name / "ports", *_first_case(model))


def _pin_rack(folder, inputs, before, start=None):
    write(folder / "inputs.json", inputs)
    write(folder / "before.cfg", before)
    write(folder / "after.cfg", start or before)
    rack = ReleasedRack(folder)
    results = [rack.apply(), *(rack.operate(each, adopt=True) for each in rack.operations), rack.apply()]
    found = [error for result in results for error in errors(result)]
    assert not found, (folder, found)
    write_configuration(folder / "after.cfg", rack.model, rack.switch, inputs["not_in_running_config"])
    rack.switch.close()


def _first_case(model):
    """The inputs and the starting configuration of `ports`, in this model's names and within its capabilities."""
    pattern = MODELS[_PATTERN]
    names = {pattern.port(n): model.port(n) for n in range(1, 48)} | {pattern.uplink: model.uplink}
    names |= {pattern.channel(n): model.channel(n) for n in (40, 41)}
    text = (LAST / "switches" / _PATTERN / "ports/inputs.json").read_text()
    inputs = json.loads(re.sub(r'(?<=")[\w/-]+(?=")', lambda found: names.get(found[0], found[0]), text))
    inputs["variables"] |= {name: value for name, value in model.variables.items() if name.startswith("rackwire_")}
    roles = inputs["interfaces"]
    if not model.can("static_bonds"):
        _drop_static_bonds(inputs)
    before = model.lldp() + model.vlans(50, 150) + model.trunk_port(model.uplink, None, 50)
    for role, vlan, remark in (("found", 150, "rack 3, blue cable"), ("held_only", 50, "printer"), ("foreign", 50, "")):
        before += model.access_port(roles[role], vlan) + (model.described(roles[role], remark) if remark else "")
    if model.can("port_mtu"):
        before += model.mtu(roles["former_mtu"], 4000)
    return inputs, before


def _drop_static_bonds(inputs):
    (uuid,) = (node["uuid"] for node in inputs["ironic"]["nodes"] if node["name"] == "db-02")
    for records in inputs["ironic"].values():
        records[:] = [each for each in records if uuid not in (each["uuid"], each.get("node_uuid"))]
    inputs["operations"] = [each for each in inputs["operations"] if each.get("aggregation_mode") != "static"]
    for role in ("static_1", "static_2", "empty_channel"):
        del inputs["interfaces"][role]


def pairs(scratch):
    for case in sorted(LAST.glob("pairs/*")):
        folder, inputs = NEW / case.relative_to(LAST), load(case / "inputs.json")
        site = ReleasedSite(case, scratch)
        for leaf in site.leaves:
            site.replace_switch(leaf)
        site.settle()
        assert site.run("change_ports", operations=inputs["operations"]).status == 0
        write(folder / "inputs.json", inputs)
        for leaf in site.leaves:
            unshown = inputs["switches"][leaf.name]["not_in_running_config"]
            write(folder / leaf.name / "before.cfg", (case / leaf.name / "before.cfg").read_text())
            write_configuration(folder / leaf.name / "after.cfg", site.model, leaf.switch, unshown)
