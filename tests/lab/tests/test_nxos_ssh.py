"""The NX-OS lab over real SSH, judged by Cisco's own Ansible collection."""

import json
import sys

import pytest

from tests.lab.ssh import serving
from tests.lab.tests.nxos import BOND, CHANNEL, NXOS, OTHER, PORT
from tests.lab.tests.playbooks import run_tasks

MEMBER = NXOS.port(3)
RESOURCES = ("vlans", "l2_interfaces", "lag_interfaces")


def play(port, tasks, directory):
    variables = NXOS.host_variables(port) | {"ansible_network_cli_ssh_type": "libssh", "ansible_buffer_read_timeout": 0}
    run_tasks(tasks, variables, directory)


def write_down(expression, path):
    """A task that writes a value to a file as JSON."""
    local = {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}
    return {"ansible.builtin.copy": {"content": "{{ " + expression + " | to_json }}", "dest": str(path)}, "vars": local}


def reading(configuration):
    raw = {"host": "lab", "ports": [PORT, OTHER], "vlans": [10, 20], "switch_id": "", "configuration": configuration}
    return NXOS.reading(raw)


def read_directly(switch):
    return reading([switch.open_session().send(f"show {what}") for what in ("running-config", "vlan brief")])


@pytest.mark.slow
def test_the_vendor_modules_write_and_read(tmp_path):
    switch = NXOS.switch()
    trunk = {"allowed_vlans": "10,20", "native_vlan": 10}
    changes = [
        ("vlans", {"vlan_id": 10, "name": "api"}),
        ("l2_interfaces", {"name": PORT, "mode": "trunk", "trunk": trunk}),
        ("lag_interfaces", {"name": "port-channel7", "members": [{"member": MEMBER, "mode": "active"}]}),
    ]
    tasks = [{f"cisco.nxos.nxos_{name}": {"state": "replaced", "config": [item]}} for name, item in changes]
    refused = {"cisco.nxos.nxos_config": {"lines": ["feature nothing"]}, "register": "refused"}
    tasks.append(refused | {"failed_when": "'Invalid command' not in refused | string"})
    tasks += [{f"cisco.nxos.nxos_{name}": {"state": "gathered"}, "register": name} for name in RESOURCES]
    everything = ", ".join(f"{name}={name}.gathered" for name in RESOURCES)
    with serving(switch) as port:
        play(port, [*tasks, write_down(f"dict({everything})", tmp_path / "facts.json")], tmp_path)
    facts = json.loads((tmp_path / "facts.json").read_text())

    views = switch.ports()
    assert (views[PORT].untagged, views[PORT].tagged, views[MEMBER].channel) == (10, {20}, "port-channel7")
    assert {vlan["vlan_id"]: vlan.get("name") for vlan in facts["vlans"]}[10] == "api"
    assert NXOS.gathered_vlans(next(each for each in facts["l2_interfaces"] if each["name"] == PORT)) == (10, {10, 20})
    assert facts["lag_interfaces"] == [changes[-1][1]]


@pytest.mark.slow
def test_the_conformance_tasks_read_and_restore(tmp_path):
    switch = NXOS.switch(config=NXOS.access_port(PORT, 30) + NXOS.shut(OTHER))
    text, before = switch.running_config(), read_directly(switch)
    switch.configure(BOND + NXOS.described(CHANNEL, "conformance") + NXOS.unshut(OTHER))
    after = read_directly(switch)
    assert after.port(PORT).tagged == {20} and not after.strays(before)
    tasks = [
        {"ansible.builtin.set_fact": {"steps": {"switch": after.restoration(before)}}},
        *({"ansible.builtin.import_tasks": str(NXOS.folder / f"tasks/{name}.yml")} for name in ("restore", "read")),
        write_down("conformance_configuration", tmp_path / "read.json"),
    ]
    with serving(switch) as port:
        play(port, tasks, tmp_path)
    assert switch.saved_config() == text
    assert not reading(json.loads((tmp_path / "read.json").read_text())).differences(before)
