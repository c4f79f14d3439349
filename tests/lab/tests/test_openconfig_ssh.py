"""The OpenConfig lab over real NETCONF, judged by ncclient, Ansible and networking-baremetal."""

import json

import pytest
from ncclient import manager
from ncclient.transport import TransportError

from tests.lab.conformance import Port
from tests.lab.netconf import BASE
from tests.lab.openconfig import baremetal
from tests.lab.openconfig.client import CANDIDATE, RUNNING
from tests.lab.ssh import PASSWORD, USER, serving
from tests.lab.switch import DEFAULT_CHASSIS_ID, Fault

ONE, TWO, THREE = "Ethernet1", "Ethernet2", "Ethernet3"


@pytest.mark.parametrize("bases", [["1.0"], ["1.0", "1.1"]], ids=["delimited", "chunked"])
def test_ncclient_commits_and_a_drop_reverts(bases, monkeypatch):
    offered = [f"urn:ietf:params:netconf:base:{base}" for base in bases]
    monkeypatch.setattr("ncclient.devices.default.DefaultDeviceHandler.get_capabilities", lambda self: offered)
    switch, text = CANDIDATE.switch(), "é" * 100_000
    login = {"username": USER, "password": PASSWORD, "allow_agent": False, "look_for_keys": False}
    with serving(switch) as port:
        client = manager.connect(host="127.0.0.1", port=port, hostkey_verify=False, timeout=10, **login)
        assert list(client.server_capabilities) == switch.open_session().capabilities
        client.lock()
        client.edit_config(f'<config xmlns="{BASE}">{CANDIDATE.described(ONE, text)}</config>')
        client.commit(confirmed=True)
        assert text in client.get_config("running").data_xml and CANDIDATE.only_reads(switch.log[-1])
        switch.fault = Fault("drop", 0)
        with pytest.raises(TransportError):
            client.validate()
    assert switch.ports()[ONE].description == "" and not switch.datastores.locks


@pytest.mark.family("openconfig")
def test_ansible_reads_and_restores_without_a_vendors_plugin(model, project):
    start = model.vlans(77) + model.access_port(ONE, 77) + model.unmodelled_settings(ONE)[0] + model.edge(ONE)
    switch = project.add_switch("tor-1", model, DEFAULT_CHASSIS_ID, start)
    original, kept = switch.running_config(), project.directory / "configuration.json"

    def run(name, *tasks, **variables):
        first = {"ansible.builtin.include_tasks": str(model.folder / "tasks" / name)}
        result = project.run([{"hosts": "switches", "gather_facts": False, "tasks": [first, *tasks]}], **variables)
        assert result.code == 0, result.output

    def reading(configuration):
        raw = {"host": "tor-1", "ports": [ONE, TWO], "vlans": [10, 20], "switch_id": DEFAULT_CHASSIS_ID}
        return model.reading(raw | {"configuration": configuration})

    before, channel = reading(f"<data>{original}</data>"), model.channel(1)
    switch.configure(model.vlans(10, 20) + model.lacp_channel(1, [ONE, TWO], 10, 20) + model.not_edge(ONE))
    switch.configure(model.described(channel, "conformance") + model.edge(channel) + model.shut(THREE))
    copy = {"content": "{{ [conformance_configuration] | to_json }}", "dest": str(kept)}
    run("read.yml", {"ansible.builtin.copy": copy, "delegate_to": "localhost"})
    now = reading(json.loads(kept.read_text())[0])
    assert before.port(ONE) == Port(77) and now.port(TWO) == Port(10, frozenset({20}), channel)
    assert now.knows(ONE) and not now.knows(channel) and now.vlans == {1, 10, 20, 77}
    assert now.strays(before) == {f"interface {THREE}"} < now.differences(before)

    run("restore.yml", steps={"tor-1": now.restoration(before)})
    expected = model.switch(config=start + model.shut(THREE)).running_config()
    assert switch.running_config() == switch.saved_config() == expected


needs_baremetal = pytest.mark.skipif(not baremetal.is_installed(), reason="`make setup` installs networking-baremetal")


@pytest.mark.slow
@needs_baremetal
@pytest.mark.parametrize("model", [CANDIDATE, RUNNING], ids=repr)
def test_networking_baremetal_makes_a_network_a_port_and_a_bond(model):
    switch = model.switch()
    bond = baremetal.port(100, TWO, THREE, bond_mode="802.3ad")
    baremetal.configure(switch, baremetal.network(100), baremetal.port(100, ONE), bond)
    ports, (channel,) = switch.ports(), switch.aggregates()
    assert switch.vlans() == {1, 100} and ports[ONE].untagged == 100 and ports[ONE].description.startswith("neutron-")
    assert {(ports[name].channel, ports[name].lacp, ports[name].untagged) for name in (TWO, THREE)} == {
        (channel, True, 100)
    }


@pytest.mark.slow
@needs_baremetal
def test_what_networking_baremetal_sends_is_refused_unless_it_is_corrected():
    switch = CANDIDATE.switch()
    switch.audited = False
    with pytest.raises(RuntimeError, match=r"does not take <\{\}config>"):
        baremetal.configure(switch, baremetal.network(100), corrected=False)
