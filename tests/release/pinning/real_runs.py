"""The fixtures that take the real playbooks, and most of them a real Ironic."""

import shutil
from contextlib import contextmanager

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.variables import NAMES
from tests.harness.fleet import SETTINGS, access, lacp, trunk
from tests.harness.killing import kill_apply_switches
from tests.lab.ironic import running_ironic
from tests.lab.models import MODELS
from tests.lab.project import Project
from tests.release import runs, surface
from tests.release.fixtures import load
from tests.release.pinning.folders import LAST, NEW, records_of, write, write_configuration


@contextmanager
def _fabric(directory, ironic, folder):
    """A project with the variables of a release's `ironic` folder, and only its records in Ironic."""
    ironic.clear()
    runs.enrol(ironic, folder)
    with Project(directory, **SETTINGS) as project:
        runs.describe_fabric(project, ironic, folder)
        yield project


def _succeed(project, playbook, **variables):
    run = project.run(playbook, **variables)
    assert run.code == 0, run.output
    return run


def ironic(scratch):
    """The last release's fleet, and a node whose links go to two leaves."""
    variables = load(LAST / "ironic/variables.json")
    with running_ironic(scratch / "ironic") as api, _fabric(scratch / "project", api, LAST / "ironic") as project:
        if "split-01" not in {node["name"] for node in records_of(api)["nodes"]}:
            node = api.add_node("split-01", resource_class="web")
            first, second = (own["rackwire_switch_id"] for own in variables["switches"].values())
            api.add_port(node, first, "Gi1/0/6", address="52:54:00:00:00:10")
            storage = {"physical_network": "storage", "pxe_enabled": False}
            api.add_port(node, second, "Gi1/0/6", address="52:54:00:00:00:11", **storage)
            api.force_state("split-01", "active")
        _succeed(project, "update_ironic")
        write(NEW / "ironic/records.json", records_of(api))
    write(NEW / "ironic/variables.json", variables)


def journal(scratch):
    inputs, folder = load(LAST / "journal/inputs.json"), NEW / "journal"
    model, own = MODELS[inputs["model"]], inputs["switches"]["tor-1"]["variables"]
    with running_ironic(scratch / "ironic") as api, Project(scratch / "project", **inputs["variables"]) as project:
        project.variables |= {"rackwire_ironic_url": api.url, "rackwire_journal_dir": str(scratch / "files")}
        project.environment["SUDO_USER"] = "netops"
        config = model.lldp() + model.vlans(50) + model.trunk_port(model.uplink, None, 50)
        switch = project.add_switch("tor-1", model, own["rackwire_switch_id"], config, **own)
        _make_history(project, api, switch, model, own["rackwire_switch_id"])
        write(folder / "history.txt", "".join(f"{line}\n" for line in _succeed(project, "history").summary))
        write(folder / "inputs.json", inputs | {"ironic": records_of(api)})
        write_configuration(folder / "tor-1/after.cfg", model, switch, "")
    shutil.copytree(scratch / "files", folder / "files")


def _make_history(project, api, switch, model, switch_id):
    """Deploys, an edit from AWX, an edit and its undo, an undeploy, and an edit whose run is killed."""
    names = ("web-01", "web-02", "web-03", "old-01")
    ports = {
        name: api.add_port(api.add_node(name, lessee="acme"), switch_id, model.port(number), access(100))["uuid"]
        for number, name in enumerate(names, 1)
    }
    links = [(switch_id, model.port(number)) for number in (5, 6)]
    bond = api.add_bond(api.add_node("db-01", lessee="acme"), links, lacp(trunk(100, 200, mtu=9000)))
    for name in (*names, "db-01"):
        api.provision(name, "manage", "provide", "active")

    def ask(name, vlan):
        api.patch(f"ports/{ports[name]}", {"/extra/switchport": access(vlan)})

    _succeed(project, "apply_switches")
    project.variables["rackwire_allow_loss"] = True
    ask("web-01", 120)
    api.patch(f"portgroups/{bond['uuid']}", {"/extra/portchannel": lacp(trunk(100, 201, 202, mtu=9000))})
    _succeed(project, "apply_switches", rackwire_ticket="CHG-7", awx_user_name="alice", awx_job_id=42)
    ask("web-03", 140)
    _succeed(project, "apply_switches")
    _succeed(project, "undo", rackwire_undo="last")
    api.provision("old-01", "deleted")
    _succeed(project, "apply_switches")
    ask("web-02", 130)

    def has_last_setting():
        ports = switch.ports()
        return ports[model.port(2)].vlans == {130} and 130 in ports[model.uplink].vlans

    kill_apply_switches(project, switch, has_last_setting)


def report(scratch):
    folder = shutil.copytree(LAST / "report", NEW / "report")
    for playbook, name in runs.REPORTS.items():
        with Project(scratch / playbook, **SETTINGS) as project:
            runs.set_up_report_site(project, folder)
            write(folder / name, runs.report_of(project, playbook))


def public_surface(scratch):
    folder = NEW / "surface"
    for name in ("switches.ini", "ironic.conf"):
        write(folder / name, (LAST / "surface" / name).read_text())
    for describe in (
        surface.playbooks_and_roles,
        surface.accepted_options,
        surface.named_variables,
        surface.documented_defaults,
        surface.drivers,
    ):
        write(folder / f"{describe.__name__}.json", describe())
    with Project(scratch / "documented", **SETTINGS) as project:
        write(folder / "documented.json", surface.documented(project))
    with Project(scratch / "inventory", **SETTINGS) as project:
        write(folder / "inventory.json", runs.inventory(project, NEW))
    # A new variable is tried on the module that reads most, and is pinned if that refuses a bad value of it.
    modules = dict.fromkeys(sorted(NAMES), "intent_files")
    modules |= load(LAST / "surface/heeded_variables.json")
    with running_ironic(scratch / "ironic") as api:
        with _fabric(scratch / "results", api, NEW / "ironic") as project:
            write(folder / "result_keys.json", runs.result_keys(project, api))
        with _fabric(scratch / "variables", api, NEW / "ironic") as project:
            write(folder / "heeded_variables.json", runs.heeded_variables(project, modules))
