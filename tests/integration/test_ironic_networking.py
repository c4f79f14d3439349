"""The real conductor and the real ironic-networking service, driven only through Ironic's API and an agent."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

import pytest
import requests

from tests.harness.fleet import (
    CLEANING,
    IDLE,
    OTHER_SWITCH_ID,
    PROVISIONING,
    RESCUING,
    SERVICING,
    SETTINGS,
    SWITCH_ID,
    access,
    lacp,
    trunk,
)
from tests.lab.agent import SERVICE_STEP
from tests.lab.models import MODELS
from tests.lab.networking import running_site
from tests.lab.project import Project

pytestmark = pytest.mark.xdist_group("ironic-networking")

IOS, JUNOS = MODELS["ios-xe"], MODELS["junos-els"]
BIG_ID, DEAD_ID = "00:1b:54:aa:00:03", "00:1b:54:aa:00:04"
DENIED = 666
JUNOS_PROVISIONING = 20
PASSWORD = "s3cret-of-the-dead-switch"
# The same trunk that the other bond's portgroup asks for.
PROFILE = {
    "rackwire_networks": [
        {
            "name": f"n{vlan}",
            "subnets": [{"name": f"s{vlan}", "segment": "leaf", "vlan": vlan, "cidr": f"10.{vlan}.0.0/24"}],
        }
        for vlan in (100, 101, 102)
    ],
    "rackwire_profiles": [
        {
            "name": "compute",
            "match": "name == 'bonded-junos-els'",
            "links": [{"link": "bond", "network": "n100", "subports": ["n101", "n102"]}],
        }
    ],
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Tests share it, each on nodes and switch ports of its own."""
    directory = tmp_path_factory.mktemp("networking")
    settings = {**SETTINGS, **PROFILE, "rackwire_denied_vlans": DENIED, "rackwire_ironic_timeout": 20}
    with Project(directory / "project", **settings) as project:
        ios = project.add_switch("ios", IOS, SWITCH_ID)
        own_network = {"rackwire_provisioning_network": f"access/native_vlan={JUNOS_PROVISIONING}"}
        junos = project.add_switch("junos", JUNOS, OTHER_SWITCH_ID, rackwire_segment="leaf", **own_network)
        big = project.add_switch("big", IOS, BIG_ID)
        project.add_switch("dead", IOS, DEAD_ID, ansible_password=PASSWORD).reachable = False
        with running_site(directory / "site", project) as site:
            project.variables["rackwire_ironic_url"] = site.ironic.url
            project.prepare()
            yield SimpleNamespace(site=site, ironic=site.ironic, project=project, ios=ios, junos=junos, big=big)


def together(function, items):
    with ThreadPoolExecutor(len(items)) as pool:
        return list(pool.map(function, items))


def carried(switch, model, number):
    port = switch.ports()[model.port(number)]
    return port.untagged, set(port.tagged), bool(port.channel and port.lacp and not port.suspended)


def single(vlan):
    return vlan, set(), False


@contextmanager
def watching(switch, model, number):
    """Every untagged VLAN that the port is on at any moment."""
    seen = set()
    switch.watchers.append(lambda _: seen.add(carried(switch, model, number)[0]))
    try:
        yield seen
    finally:
        switch.watchers.pop()


def assert_scheduled_run_agrees(lab, switches="ios,junos"):
    run = lab.project.run("apply_switches", "--limit", switches)
    assert (run.code, run.changed) == (0, False), run.output
    assert not [line for line in run.summary if "conductor holds it" in line]


class Pair:
    """A bonded node and a plain one, each with a switch of either vendor to itself."""

    def __init__(self, lab, bond_on_ios):
        self.lab = lab
        ends = [(lab.ios, IOS, SWITCH_ID), (lab.junos, JUNOS, OTHER_SWITCH_ID)]
        self.bond_end, self.plain_end = ends if bond_on_ios else reversed(ends)
        self.names = [f"bonded-{self.bond_end[1].name}", f"plain-{self.plain_end[1].name}"]
        bonded, plain = (lab.site.add_node(name) for name in self.names)
        _, model, switch_id = self.bond_end
        links = [(switch_id, model.port(number)) for number in (1, 2)]
        lab.ironic.add_bond(bonded, links, lacp(trunk(100, 101, 102)) if bond_on_ios else None)
        _, model, switch_id = self.plain_end
        self.port = lab.ironic.add_port(plain, switch_id, model.port(3), access(200))

    def state(self):
        return [carried(*self.bond_end[:2], 1), carried(*self.bond_end[:2], 2), carried(*self.plain_end[:2], 3)]


def test_bonded_and_plain_nodes_through_their_whole_life(lab):
    site = lab.site
    pairs = [Pair(lab, bond_on_ios) for bond_on_ios in (True, False)]
    names = [name for pair in pairs for name in pair.names]

    def step(verb, state, **arguments):
        nodes = together(lambda name: site.request(name, verb, **arguments) if verb else site.run_agent(name), names)
        assert [(node["provision_state"], node["last_error"]) for node in nodes] == [(state, None)] * len(names)

    def expect(*wanted):
        assert [pair.state() for pair in pairs] == list(wanted) * (2 // len(wanted))
        assert_scheduled_run_agrees(lab)

    def tenant(vlan):
        return [(100, {101, 102}, True)] * 2 + [single(vlan)]

    def write_placeholders(name):
        run = lab.project.run("update_ironic", rackwire_placeholders=True, rackwire_nodes=name)
        assert run.code == 0, run.output
        assert all(
            "switchport" in port["extra"] for port in lab.ironic.call("GET", f"ports/detail?node={name}")["ports"]
        )

    write_placeholders("bonded-junos-els")
    step("manage", "manageable")
    step("provide", "clean wait")
    expect([single(CLEANING)] * 3)
    step(None, "available")
    expect([single(IDLE)] * 3)

    step("active", "wait call-back")
    on_ios, on_junos = single(PROVISIONING), single(JUNOS_PROVISIONING)
    expect([on_ios, on_ios, on_junos], [on_junos, on_junos, on_ios])
    runs = site.runs
    with watching(lab.ios, IOS, 3) as seen:
        step(None, "active")
    assert seen == {PROVISIONING, 200}
    assert site.runs - runs <= 5  # of ten calls, in four moves
    logins = lab.ios.logins
    write_placeholders("bonded-ios-xe")
    assert lab.ios.logins == logins
    expect(tenant(200))

    together(lambda pair: lab.ironic.patch(f"ports/{pair.port['uuid']}", {"/extra/switchport": access(201)}), pairs)
    expect(tenant(201))

    step("rescue", "rescue wait", rescue_password="x")
    expect([single(RESCUING)] * 3)
    step(None, "rescue")
    expect(tenant(201))
    saves = lab.ios.saves, lab.junos.saves
    step("unrescue", "active")
    assert (lab.ios.saves, lab.junos.saves) == saves

    step("service", "service wait", service_steps=[SERVICE_STEP])
    expect([single(SERVICING)] * 3)
    step(None, "active")
    expect(tenant(201))

    for name in names:
        lab.ironic.patch(f"nodes/{name}", {"/automated_clean": False})
    step("deleted", "available")
    expect([single(IDLE)] * 3)
    assert IOS.channel(1) not in lab.ios.ports()
    assert JUNOS.channel(1) not in lab.junos.ports()


def test_twenty_nodes_deploy_at_once_and_then_have_their_ports_edited_at_once(lab):
    ports = {}
    for number in range(20):
        node = lab.site.add_node(f"many-{number}", "available")
        for offset in (2, 1):
            name = f"Gi1/0/{2 * number + offset}"
            ports[number] = lab.ironic.add_port(node, BIG_ID, name, access(300 + number))

    def deploy(number):
        assert lab.site.request(f"many-{number}", "active")["last_error"] is None
        node = lab.site.run_agent(f"many-{number}")
        return node["provision_state"], node["last_error"]

    runs = lab.site.runs
    assert together(deploy, ports) == [("active", None)] * 20
    assert [carried(lab.big, IOS, port + 1) for port in range(40)] == [single(300 + port // 2) for port in range(40)]
    assert lab.site.runs - runs < 40  # of 160 calls, in 40 moves
    assert "timed out" not in (lab.site.log.parent / "ironic/ironic.log").read_text()

    def edit(number):
        try:
            lab.ironic.patch(f"ports/{ports[number]['uuid']}", {"/extra/switchport": access(400 + number)})
        except requests.HTTPError as failure:
            # The edits themselves hold the API's threads.
            assert "did not answer in time" in str(failure) or "cannot reach Ironic" in str(failure)
            return 300 + number
        return 400 + number

    lab.project.switches["big"]["rackwire_ironic_timeout"] = 2
    lab.project.prepare()
    vlans = together(edit, ports)
    del lab.project.switches["big"]["rackwire_ironic_timeout"]
    lab.project.prepare()
    assert [carried(lab.big, IOS, 2 * number + 1) for number in ports] == list(map(single, vlans))
    assert [lab.ironic.call("GET", f"ports/{port['uuid']}")["extra"] for port in ports.values()] == [
        {"switchport": access(vlan)} for vlan in vlans
    ]
    assert_scheduled_run_agrees(lab, "big")


def test_a_denied_vlan_fails_that_deploy_alone_with_the_reason(lab):
    for name, number, vlan in (("denied", 10, DENIED), ("allowed", 11, 110)):
        lab.ironic.add_port(lab.site.add_node(name, "available"), SWITCH_ID, IOS.port(number), access(vlan))
    together(lambda name: lab.site.request(name, "active"), ["denied", "allowed"])
    denied, allowed = together(lab.site.run_agent, ["denied", "allowed"])
    assert (denied["provision_state"], allowed["provision_state"]) == ("deploy failed", "active")
    assert f"VLAN {DENIED} is in rackwire_denied_vlans" in denied["last_error"]
    assert [carried(lab.ios, IOS, number) for number in (10, 11)] == [single(PROVISIONING), single(110)]

    lab.site.request("allowed", "rescue", rescue_password="x")
    assert lab.site.request("allowed", "abort")["provision_state"] == "rescue failed"
    assert carried(lab.ios, IOS, 11) == single(IDLE)


def test_a_dead_switch_fails_the_transition_without_a_credential(lab):
    lab.ironic.add_port(lab.site.add_node("stranded", "manageable"), DEAD_ID, IOS.port(1))
    node = lab.site.request("stranded", "provide")
    assert node["provision_state"] == "clean failed"
    assert "dead was not changed: cannot log in" in node["last_error"]
    assert PASSWORD not in node["last_error"] + lab.site.log.read_text()


def test_a_spare_nic_on_a_switch_outside_the_inventory_is_a_warning(lab):
    outside = "00:1b:54:dd:00:09"
    for number, (name, switchport) in enumerate([("spare-nic", None), ("needed-nic", access(120))], start=12):
        node = lab.site.add_node(name, "manageable")
        lab.ironic.add_port(node, SWITCH_ID, IOS.port(number), access(120))
        lab.ironic.add_port(node, outside, IOS.port(number), switchport)
    boots_outside = lab.site.add_node("boot-nic", "manageable")
    lab.ironic.add_port(boots_outside, outside, IOS.port(20))
    lab.ironic.add_port(boots_outside, SWITCH_ID, IOS.port(17), pxe_enabled=False)

    assert lab.site.request("spare-nic", "provide")["provision_state"] == "clean wait"
    assert lab.site.run_agent("spare-nic")["provision_state"] == "available"
    assert f"is cabled to switch '{outside}', which is not in the inventory" in lab.site.log.read_text()
    for name in ("needed-nic", "boot-nic"):
        assert f"switch '{outside}' is not in the inventory" in lab.site.request(name, "provide")["last_error"]


def test_a_hybrid_port_is_a_trunk_and_the_manual_is_right_about_what_ironic_refuses(lab):
    node = lab.site.add_node("hybrid", "manageable")
    port = lab.ironic.add_port(node, SWITCH_ID, IOS.port(14))
    path, hybrid = f"ports/{port['uuid']}", {"mode": "hybrid", "native_vlan": 120, "allowed_vlans": [121]}
    with pytest.raises(requests.HTTPError, match=r"400 .*PXE-enabled"):
        lab.ironic.patch(path, {"/extra/switchport": hybrid})
    with pytest.raises(requests.HTTPError, match=r"400 .*'native_vlan' is a required"):
        lab.ironic.patch(path, {"/extra/switchport": {"mode": "access"}})

    lab.ironic.patch(path, {"/pxe_enabled": False})
    lab.ironic.force_state("hybrid", "active")
    with pytest.raises(requests.HTTPError, match=r"400 .*mode must be one of"):
        lab.ironic.patch(path, {"/extra/switchport": hybrid})

    lab.ironic.call("PUT", "nodes/hybrid/maintenance", {})
    lab.ironic.patch("nodes/hybrid", {"/network_interface": "noop"})
    lab.ironic.patch(path, {"/extra/switchport": hybrid})
    lab.ironic.call("DELETE", "nodes/hybrid/maintenance")
    run = lab.project.run("apply_switches", "--limit", "ios", rackwire_nodes="hybrid")
    assert run.code == 0, run.output
    assert carried(lab.ios, IOS, 14) == (120, {121}, False)


def test_a_lag_without_placeholders_gets_ironics_reason_and_a_way_out_that_works(lab):
    node = lab.site.add_node("lag", "manageable")
    group = lab.ironic.add_bond(node, [(SWITCH_ID, IOS.port(number)) for number in (15, 16)])
    lab.ironic.patch(f"portgroups/{group['uuid']}", {"/extra/lag": lacp(access(120))})
    update = partial(lab.project.run, "update_ironic", rackwire_placeholders=True, rackwire_nodes="lag")
    refused = " ".join(update().summary)
    assert "lack switchport configuration" in refused and "network interface noop" in refused

    lab.ironic.call("PUT", "nodes/lag/maintenance", {})
    lab.ironic.patch("nodes/lag", {"/network_interface": "noop"})
    lab.ironic.patch(f"portgroups/{group['uuid']}", {"/extra/lag": None, "/extra/portchannel": lacp(access(120))})
    lab.ironic.patch("nodes/lag", {"/network_interface": "ironic-networking"})
    lab.ironic.call("DELETE", "nodes/lag/maintenance")
    assert update().summary == ["Ironic: updated 2 ports"]
    assert lab.site.request("lag", "provide")["provision_state"] == "clean wait"
    lab.site.run_agent("lag")


@pytest.mark.parametrize("login", [None, ("conductor", "wrong")])
def test_a_caller_without_credentials_is_refused(lab, login):
    call = {"switch_id": SWITCH_ID, "port_name": IOS.port(20), "description": "", "mode": "access", "native_vlan": 120}
    assert lab.site.post("update_port", login, **call).status_code == 401
    assert carried(lab.ios, IOS, 20) == single(1)


def test_the_service_knows_the_inventorys_switches_and_no_others(lab):
    switches = lab.site.post("get_switches").json()["result"]
    assert {each["device_name"] for each in switches.values()} == {"ios", "junos", "big", "dead"}
    answer = lab.site.post("reset_port", switch_id="00:00:00:00:00:99", port_name="Gi1/0/1", native_vlan=5).json()
    assert answer["error"]["data"]["class"].endswith("SwitchNotFound")


def test_a_calls_text_is_never_a_template(lab):
    answer = lab.site.post("reset_port", switch_id=SWITCH_ID, port_name="Gi1/0/{{ 20 + 1 }}", native_vlan=5).json()
    assert "'Gi1/0/{{ 20 + 1 }}' is not an interface name" in answer["error"]["message"]
