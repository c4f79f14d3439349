"""Real runs on a release's fleet, and the keys that they give.

Starting Ansible is what costs, so one playbook calls every module and filter. The switch and the nodes are stand-ins
on loopback.
"""

import json
import re
import sys
from uuid import UUID

import yaml

from tests.lab.ironic import free_port
from tests.lab.models import MODELS
from tests.lab.switch import Neighbour
from tests.release.fixtures import load
from tests.release.surface import keys_of

MODEL = MODELS["ios-xe"]  # the fleet's port names are this model's
REPORTS = {"verify": "verify.json", "apply_switches": "apply.json"}
NOT_A_VALUE = [[{"no variable": "takes this"}]]
# Ansible adds these to any result, and the documentation of ironic_info calls the last three internal.
_NOT_PUBLIC = ("failed", "exception", "warnings", "deprecations", "ansible_facts", "intents", "source", "sightings")
# These only pass between our own tasks. The documentation calls them private, or does not have them.
_NOT_PUBLIC += ("briefing", "is_paired", "consents", "given_consents", "far_ends", "for_peer", "is_for_peer", "leaf")
_NOT_PUBLIC += ("is_fragment_due", "not_importable", "outlet", "overview", "wanted_digest")
_READ_ONLY = ("provision_state", "maintenance", "provision_updated_at", "created_at")


def enrol(ironic, folder):
    """Put the release's records in a real Ironic."""
    records = load(folder / "records.json")
    for kind in ("nodes", "portgroups", "ports"):
        for record in records[kind]:
            fields = {key: value for key, value in record.items() if key not in _READ_ONLY}
            ironic.call("POST", kind, {key: value for key, value in fields.items() if value is not None})
    for node in records["nodes"]:
        ironic.force_state(node["name"], node["provision_state"])


def describe_fabric(project, ironic, folder):
    variables = load(folder / "variables.json")
    project.variables |= variables["all"] | {"rackwire_ironic_url": ironic.url}
    for host, own in variables["switches"].items():
        project.switches[host] = MODEL.host_variables(free_port()) | own  # a closed port


def _add_work(project, ironic):
    """Something to change and something to report for every module, because an empty list shows no keys."""
    own = {name: value for name, value in project.switches["tor-1"].items() if name.startswith("rackwire_")}
    switch = project.add_switch("tor-1", MODEL, own["rackwire_switch_id"], "lldp run\n", **own)
    links = [(own["rackwire_switch_id"], MODEL.port(number)) for number in (20, 21)]
    # The UUID is fixed, because it is a key in what `render` writes.
    group = ironic.add_bond(
        ironic.add_node("new-01", resource_class="database"), [], uuid=str(UUID(int=1000, version=4))
    )
    for number, link in enumerate(links):
        address = f"52:54:00:00:02:0{number}"
        ironic.add_port({"uuid": group["node_uuid"]}, *link, address=address, portgroup_uuid=group["uuid"])
    bad = ironic.add_node("bad-01", resource_class="database")
    ironic.add_port(bad, own["rackwire_switch_id"], MODEL.port(22), {"mode": "acess"}, address="52:54:00:00:02:02")
    ironic.add_port(ironic.add_node("bare-01"), None, None, local_link_connection={}, address="52:54:00:00:02:03")
    for name in ("new-01", "bad-01"):
        ironic.force_state(name, "active")
    for number, mac in ((30, "52:54:00:00:02:03"), (31, "52:54:00:00:02:00")):
        switch.neighbours[MODEL.port(number)] = Neighbour(mac, mac)

    # web-01 is this machine with a ping that sends nothing and gets no answer, and the others are a closed port.
    project.write("bin/ping", "#!/bin/sh\nexit 1\n").chmod(0o755)
    python = project.write(
        "bin/python", f'#!/bin/sh\nPATH="{project.directory}/bin:$PATH" exec {sys.executable} "$@"\n'
    )
    python.chmod(0o755)
    closed = {"ansible_host": "127.0.0.1", "ansible_port": free_port()}
    local = {"ansible_connection": "local", "ansible_python_interpreter": str(python)}
    project.groups["nodes"] = {"db-01": closed, "new-01": closed, "web-01": local}


def _call(module, label=None, *, keywords=(), **options):
    return {f"rackwire.fabric.{module}": options, "register": f"result_{label or module}", **dict(keywords)}


def _plays(project):
    once, really = {"run_once": True}, {"run_once": True, "check_mode": False}
    on_port = {"switch_id": project.switches["tor-1"]["rackwire_switch_id"], "port_name": MODEL.port(40)}
    operations = [
        {"operation": "update_port", **on_port, "mode": "access", "native_vlan": 100, "description": "bench"},
        {"operation": "disable_port", "node": "nobody"},
        {"operation": "delete_portchannel", "switch_ids": ["tor-1"], "portchannel_name": "Vlan6"},
    ]
    calls = [{"method": "reset_port", **on_port, "port_name": "Gi1/0/99"}]
    intent = {"ironic": "{{ result_ironic_info_for_switches }}", "defer_failure": True}
    filters = {
        "allocate_addresses": "[{'name': 'nas', 'segment': 'leaf1', 'networks': ['api']}]"
        " | rackwire.fabric.allocate_addresses(rackwire_networks, fixed={}, reserved={})",
        "network_data": "rackwire_fleet | rackwire.fabric.network_data('db-01', [hostvars['tor-1']])",
        "network_data_inspection": "rackwire_fleet | rackwire.fabric.network_data('db-01', inspection=true)",
        "os_net_config": "lookup('file', 'out/nodes/db-01/network_data.json') | rackwire.fabric.os_net_config",
        "segment_routes": "rackwire_networks | rackwire.fabric.segment_routes",
        "switch_intent": "rackwire_fleet | rackwire.fabric.switch_intent(hostvars['tor-1'], host='tor-1')",
    }
    render = [_call("intent_files", dest="out", keywords=really), _call("ironic_nodes", keywords=once)]
    on_switch = [
        {"ansible.builtin.import_role": {"name": "rackwire.fabric.ironic"}},
        _call("ironic_info"),
        _call("ironic_info", "ironic_info_for_switches", for_switches=True),
        _call("switch_list"),
        _call("switch_config", **intent),
        _call("switch_info", **intent),
        _call("switch_ports", operations=operations, defer_failure=True),
        _call("switch_calls", calls=calls, keywords={"ignore_errors": True}),
        _call("ironic_cabling", registered="result_switch_info"),
        _call("ironic_cabling", "ironic_cabling_fill_missing", registered="result_switch_info", fill_missing=True),
        _call("report", registered=["result_switch_config"], dest="report.html"),
        {"ansible.builtin.set_fact": {f"result_filter_{name}": f"{{{{ {text} }}}}" for name, text in filters.items()}},
    ]
    on_nodes = [
        _call("node_intents", keywords=once),
        _call("node_probes", keywords=once),
        _call(
            "node_network",
            config="{{ result_node_intents.configs['db-01'] }}",
            defer_failure=True,
            keywords={"when": "inventory_hostname == 'db-01'"},
        ),
        _call(
            "node_probe",
            probes="{{ result_node_probes.probes['web-01'] }}",
            keywords={"when": "inventory_hostname == 'web-01'"},
        ),
    ]
    return [_play("switches", render), _play("tor-1", on_switch), _play("nodes", on_nodes), _saving_play()]


def _play(hosts, tasks):
    return {"hosts": hosts, "gather_facts": False, "tasks": tasks}


def _saving_play():
    """Writes each host's `result_*` variables to results.json."""
    results = "hostvars[host] | dict2items | selectattr('key', 'match', 'result_') | items2dict"
    content = f"[{{% for host in groups.all %}}{{{{ {results} | to_json }}}},{{% endfor %}}{{}}]"
    task = {"ansible.builtin.copy": {"content": content, "dest": "results.json"}, "check_mode": False, "diff": False}
    return _play("localhost", [task])


def _saved_results(project, run):
    assert (project.directory / "results.json").exists(), run.output[-5000:]
    return {
        name.removeprefix("result_"): result
        for host in load(project.directory / "results.json")
        for name, result in host.items()
        if not result.get("skipped")
    }


def result_keys(project, ironic):
    """Of every module and filter, of `render`'s files, and of the stats that a playbook publishes."""
    _add_work(project, ironic)
    project.environment["ANSIBLE_SHOW_CUSTOM_STATS"] = "true"
    plays = [*_plays(project), {"import_playbook": "rackwire.fabric.apply_switches"}]
    run = project.run(plays, "--check", "--diff")
    found = {
        name: keys_of({key: value for key, value in result.items() if key not in _NOT_PUBLIC})
        for name, result in sorted(_saved_results(project, run).items())
    }
    published = run.output.partition("CUSTOM STATS")[2].partition("RUN: ")[2]
    found["published stats"] = keys_of(json.JSONDecoder().raw_decode(published)[0])
    out = project.directory / "out"
    for path in sorted(out.rglob("*.*")):
        found[f"render {path.relative_to(out)}"] = keys_of({"content": yaml.safe_load(path.read_text())})
    return found


def heeded_variables(project, modules):
    """Of `modules`, which gives a module for each variable, those where the module refuses a bad value by name.

    A variable that the code no longer read would be accepted whatever its value.
    """
    options = {
        "intent_files": {"dest": "out"},
        "switch_ports": {"operations": [{"operation": "disable_port", "node": "nobody"}]},
    }
    project.groups["nodes"] = {"db-01": {"ansible_host": "127.0.0.1", "ansible_port": free_port()}}
    tasks = {"tor-1": [], "db-01": []}
    for name, module in modules.items():
        keywords = {"vars": {name: NOT_A_VALUE}, "ignore_errors": True, "check_mode": module != "switch_ports"}
        host = "db-01" if module.startswith("node") else "tor-1"
        tasks[host].append(_call(module, name, keywords=keywords, **options.get(module, {})))
    run = project.run([*(_play(host, own) for host, own in tasks.items()), _saving_play()])
    results = _saved_results(project, run)
    return {
        name: module
        for name, module in modules.items()
        if results[name].get("failed") and re.search(rf"\b{name}\b", results[name]["msg"])
    }


def inventory(project, folder):
    """The groups and host variables that both inventory plugins give, from a release's records and INI files."""
    project.variables |= load(folder / "ironic/variables.json")["all"]
    ini = {"files": [str(folder / "surface/switches.ini")], "ironic_conf": str(folder / "surface/ironic.conf")}
    project.write("switch_ini.yml", {"plugin": "rackwire.fabric.switch_ini", **ini})
    project.write("ironic.yml", {"plugin": "rackwire.fabric.ironic", "files": [str(folder / "ironic/records.json")]})
    sources = ["-i", "inventory.yml", "-i", "switch_ini.yml", "-i", "ironic.yml"]
    output = project.command("ansible-inventory", *sources, "--list", "--export").output
    decoder = json.JSONDecoder(object_hook=lambda each: each.get("__ansible_unsafe", each))
    groups = decoder.raw_decode(output[output.index('{\n    "_meta"') :])[0]
    del groups["all"]
    return {"hosts": groups.pop("_meta")["hostvars"], "groups": groups}


def set_up_report_site(project, folder):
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


def report_of(project, playbook):
    path = project.directory / "report.json"
    run = project.run(playbook, rackwire_report_file=str(path), rackwire_max_resets=10)
    assert path.exists(), run.output
    return load(path)
