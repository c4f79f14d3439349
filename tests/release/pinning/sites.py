"""`sites/`: what is stored for tenants, quarantines, classes, tags, fragments, VNIs, VRFs and rails."""

import shutil
from uuid import UUID

from tests.harness.fleet import access, lacp, trunk
from tests.harness.fragments import keeping_fragments
from tests.harness.rails import Pod
from tests.harness.site import Site, subnet
from tests.harness.tags import translating
from tests.harness.tenants import tenant_network_on
from tests.lab.models import MODELS
from tests.release.pinning.folders import NEW, write, write_configuration

_OF_THIS_MACHINE = ("lock_dir", "journal_dir", "fragment_dir")


def sites(scratch):
    for model in MODELS.values():
        for case in (_rented, _overlay) if model.can("evpn") else (_rented,):
            name = case.__name__.lstrip("_")
            directory = scratch / f"{model.name}-{name}"
            directory.mkdir()
            _pin(NEW / "sites" / model.name / name, case(model, directory), directory / "fragments")


def _rented(model, directory):
    site = keeping_fragments(Site(model, directory), directory)
    site.variables["port_classes"] = [
        {"name": "bmc", "match": "physical_network == 'bmc'", "network": "access/native_vlan=40"}
    ]
    leaves = site.add_pair(9, 300, segment="leaf1") if model.can("peer_link") else [site.add_switch(segment="leaf1")]
    first = leaves[0]
    if model.can("gateways"):
        site.variables["networks"] = [{"name": "ctl", "subnets": [subnet("10.1.0.0/24", "10.1.0.1", 100)]}]
        site.host_variables[first.name]["manage_gateways"] = True
    site.deployed("acme-01", first, 1, trunk("none", 300), lessee="acme", instance_uuid=str(UUID(int=1, version=4)))
    former = site.deployed("former-01", first, 2, access(303), lessee="acme")
    suspect = site.deployed("suspect-01", first, 3, access(310), lessee="globex")
    site.cable(suspect, first, 4)["physical_network"] = "bmc"
    if model.can("translation"):
        site.deployed("tagged-01", first, 5, translating({30: 311}, native=310), lessee="globex")
    bonded = site.move(site.ironic.node("bond-01", lessee="acme"), "active")
    site.bond(bonded, [(leaves[0], 6), (leaves[-1], 7)], lacp(access(300)))
    assert site.apply(adopt="suspect-01").status == 0
    site.move(former, "available", lessee=None)
    site.settle()
    assert site.run("quarantine", nodes="suspect-01").status == 0
    return site


def _overlay(model, directory):
    site = keeping_fragments(Pod(model, directory, rails=1, has_ipv6=True), directory)
    site.variables["networks"].append(tenant_network_on(model, "globex", 310))
    site.variables["profiles"] = site.variables["profiles"][:1]
    (leaf,) = site.add_leaves(1)
    site.gpu("gpu-01", [(leaf, 1)])
    site.rented("globex-01", leaf, 2, "globex")
    return site


def _with_prefix(variables):
    return {f"rackwire_{name}": value for name, value in variables.items() if name not in _OF_THIS_MACHINE}


def _pin(folder, site, fragments):
    site.settle()
    model, switches = site.model, {}
    for name, leaf in site.reached_as.items():
        unshown = "" if model.jumbo_frames() in leaf.switch.running_config() else model.jumbo_frames()
        switches[name] = {"variables": _with_prefix(site.host_variables[name]), "not_in_running_config": unshown}
        write(folder / name / "before.cfg", leaf.starting_config())
        write_configuration(folder / name / "after.cfg", model, leaf.switch, unshown)
        leaf.switch.close()
    inputs = {"model": model.name, "variables": _with_prefix(site.variables), "switches": switches}
    write(folder / "inputs.json", inputs | {"ironic": site.ironic})
    for path in fragments.glob("*.cfg"):
        shutil.copyfile(path, folder / path.stem / "fragment.cfg")
