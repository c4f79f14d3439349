"""The Junos lab over real NETCONF, judged by ncclient and Juniper's Ansible collection."""

import json
import sys

import pytest
from ncclient import manager
from ncclient.transport import TransportError

from tests.lab.junos import JunosSwitch
from tests.lab.ssh import PASSWORD, USER, serving
from tests.lab.switch import Fault, PortView
from tests.lab.tests.playbooks import run_tasks

START = """
chassis { aggregated-devices { ethernet { device-count 1; } } }
interfaces {
    ae0 { description bond; }
    et-0/0/48 { unit 0 { family inet { address 192.0.2.1/31; } } }
}
"""
PORT, MEMBER = "xe-0/0/1", "xe-0/0/2"
RESOURCES = ("vlans", "interfaces", "l2_interfaces", "lag_interfaces", "l3_interfaces")


def play(port, tasks, directory):
    variables = {
        "ansible_host": "127.0.0.1",
        "ansible_port": port,
        "ansible_user": USER,
        "ansible_password": PASSWORD,
        "ansible_connection": "ansible.netcommon.netconf",
        "ansible_network_os": "junipernetworks.junos.junos",
        "ansible_python_interpreter": sys.executable,
    }
    run_tasks(tasks, variables, directory)


@pytest.mark.slow
@pytest.mark.parametrize("model", ["junos-els", "junos-legacy"])
def test_the_vendor_modules_write_and_read(model, tmp_path):
    switch = JunosSwitch(model, config=START)
    changes = {
        "vlans": {"name": "api", "vlan_id": 10},
        "interfaces": {"name": PORT, "description": "a server", "mtu": 9014},
        "l2_interfaces": {"name": PORT, "trunk": {"allowed_vlans": ["api"]}, "enhanced_layer": model == "junos-els"},
        "lag_interfaces": {"name": "ae0", "mode": "active", "members": [{"member": MEMBER}]},
    }
    module = "junipernetworks.junos.junos_"
    tasks = [{module + name: {"state": "merged", "config": [item]}} for name, item in changes.items()]
    tasks += [{module + name: {"state": "gathered"}, "register": name} for name in RESOURCES]
    everything = ", ".join(f"{name}={name}.gathered" for name in RESOURCES)
    copy = {"content": "{{ dict(" + everything + ") | to_json }}", "dest": str(tmp_path / "facts.json")}
    with serving(switch) as port:
        play(port, [*tasks, {"ansible.builtin.copy": copy, "vars": {"ansible_connection": "local"}}], tmp_path)
    facts = json.loads((tmp_path / "facts.json").read_text())

    def read(resource, name):
        return next(item for item in facts[resource] if item["name"] == name)

    assert switch.ports()[PORT] == PortView(description="a server", tagged=frozenset({10}), mtu=9000)
    assert switch.ports()[MEMBER] == PortView(channel="ae0", lacp=True)
    assert (switch.logins, switch.saves) == (1, 4)
    assert read("vlans", "api")["vlan_id"] == 10
    assert read("interfaces", PORT)["mtu"] == 9014
    assert read("l2_interfaces", PORT)["trunk"] == {"allowed_vlans": ["api"]}
    assert read("lag_interfaces", "ae0")["members"][0]["member"] == MEMBER
    assert read("l3_interfaces", "et-0/0/48")["ipv4"] == [{"address": "192.0.2.1/31"}]


def test_a_drop_aborts_the_connection_and_frees_the_lock():
    switch = JunosSwitch("junos-els")
    login = {"username": USER, "password": PASSWORD, "allow_agent": False, "look_for_keys": False}
    with serving(switch) as port:
        client = manager.connect(host="127.0.0.1", port=port, hostkey_verify=False, timeout=10, **login)
        client.lock()
        switch.fault = Fault("drop", 0)
        with pytest.raises(TransportError):
            client.validate()
    assert "rpc-error" not in switch.open_session().send("<lock-configuration/>")


@pytest.mark.parametrize(
    "rpc",
    [
        "<lock><target><candidate/><running/></target></lock>",
        "<discard-changes><all/></discard-changes>",
        '<get-configuration source="committed"/>',
        '<get-configuration format="yaml"/>',
    ],
)
def test_a_request_of_the_wrong_form_is_refused(rpc):
    assert "<rpc-error>" in JunosSwitch("junos-els").open_session().send(rpc)
