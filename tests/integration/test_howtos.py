"""The steps of docs/howto.md. Each command is taken from that page, so the page cannot drift.

Each how-to runs on one model, and they are spread over the families. The contract tests compare the models.
"""

import re
import shutil

import pytest
import yaml

from tests.harness.fleet import IDLE, OTHER_SWITCH_ID, PROVISIONING, SWITCH_ID, access, lacp, trunk
from tests.harness.pages import DOCS, Terminal, assert_shows, blocks_of
from tests.lab.fabric import are_bridged, are_routed, join
from tests.lab.models import MODELS
from tests.lab.switch import Neighbour


class HowTo:
    """One section of the page, whose blocks a test takes in turn."""

    def __init__(self, heading, site):
        text = (DOCS / "howto.md").read_text().partition(f"## {heading}\n")[2].partition("\n## ")[0]
        self.unused = blocks_of(text)
        self._site = site

    def take(self, language):
        block = self.unused.pop(0)
        assert block.language == language
        return block.text

    def step(self, commands=None):
        """Run the next block of commands, or these. Output that the page shows after them must have been printed."""
        site = self._site
        environment = site.prepare() | {"OS_AUTH_TYPE": "none", "OS_ENDPOINT": site.variables["rackwire_ironic_url"]}
        with Terminal(site.directory, environment, site.directory) as terminal:
            run = terminal.type(commands or self.take("sh"))
        if not commands and self.unused and self.unused[0].language == "text":
            assert_shows(self.take("text"), run.output)
        return run

    def succeeds(self, commands=None):
        run = self.step(commands)
        assert run.code == 0, run.output
        return run


@pytest.fixture
def follow(site):
    """Gives the HowTo under a heading. The test fails unless it uses every block."""
    opened = []

    def section(heading):
        opened.append(HowTo(heading, site))
        return opened[-1]

    yield section
    assert not [block for howto in opened for block in howto.unused]


def add_server(ironic, name, port, switchport=None, switch_id=SWITCH_ID):
    """A running server with one port. Gives that port."""
    port = ironic.add_port(ironic.add_node(name), switch_id, port, switchport)
    ironic.force_state(name, "active")
    return port


def add_fleet(ironic, model):
    add_server(ironic, "web-01", model.port(1), access(100))
    links = [(SWITCH_ID, model.port(number)) for number in (2, 3)]
    ironic.add_bond(ironic.add_node("db-01"), links, lacp(trunk(100, 200)))
    ironic.force_state("db-01", "active")


def forwarding(switch, model, numbers=(1, 2, 3)):
    ports = switch.ports()
    return [(port.enabled, port.vlans, port.channel) for port in (ports[model.port(number)] for number in numbers)]


def test_first_contact(site, ironic, follow):
    model = MODELS["ios-15"]
    add_fleet(ironic, model)
    config = model.vlans(50, 100, 200) + model.access_port(model.port(1), 50)
    config += model.lacp_channel(7, [model.port(2), model.port(3)], 100, 200)
    switch = site.add_switch("tor-1", model, SWITCH_ID, config)
    live = forwarding(switch, model)
    step = follow("First contact with a rack of live servers").step
    assert "error: web-01: " in step().output and not switch.saves
    assert step().code == 2 and forwarding(switch, model) == live
    assert switch.ports()[model.channel(7)].description.startswith("db-01 [")
    look = step()
    assert look.code == 2 and "add -e rackwire_allow_loss=web-01" in look.output
    assert "+ switchport access vlan 100" in look.output and forwarding(switch, model) == live
    assert step().code == 0 and forwarding(switch, model) == [(True, {100}, None), *live[1:]]


def test_adding_a_server(site, ironic, follow):
    model = MODELS["nxos"]
    switch = site.add_switch("tor-1", model, SWITCH_ID)
    howto = follow("Add a server")
    ironic.add_node("db-02")
    howto.succeeds()
    ironic.provision("db-02", "manage", "provide")
    howto.succeeds()
    assert forwarding(switch, model, (5, 6)) == [(True, {PROVISIONING}, None)] * 2
    ironic.provision("db-02", "active")
    howto.succeeds()
    assert forwarding(switch, model, (5, 6)) == [(True, {100, 200}, model.channel(1))] * 2


def test_keeping_a_bmc_reachable(site, ironic, follow):
    model = MODELS["nxos"]
    add_server(ironic, "web-01", model.port(1), access(100))
    switch = site.add_switch("tor-1", model, SWITCH_ID)
    site.run("apply_switches")
    howto = follow("Keep a BMC reachable")
    site.variables |= yaml.safe_load(howto.take("yaml"))
    howto.succeeds()
    assert "add -e rackwire_adopt=web-01" in site.run("apply_switches").output
    howto.succeeds()
    howto.succeeds()
    assert forwarding(switch, model, (1, 9)) == [(False, {100}, None), (True, {40}, None)]


def test_a_class_sees_the_fields_of_a_real_ironics_port(site, ironic):
    model = MODELS["eos"]
    fields = {"name": "oob", "vendor": "acme", "category": "bmc", "physical_network": "mgmt", "extra": {"role": "x"}}
    ironic.add_port(ironic.add_node("web-01"), SWITCH_ID, model.port(1), **fields)
    match = "[name, vendor, category, physical_network, extra.role] == ['oob', 'acme', 'bmc', 'mgmt', 'x']"
    classes = [{"name": "bmc", "match": match, "network": "access/native_vlan=40"}]
    switch = site.add_switch("tor-1", model, SWITCH_ID, rackwire_port_classes=classes)
    assert site.run("apply_switches").code == 0 and forwarding(switch, model, [1]) == [(True, {40}, None)]


def test_moving_many_servers(site, ironic, follow):
    model, numbers = MODELS["eos"], range(1, 7)
    for number in numbers:
        add_server(ironic, f"web-0{number}", model.port(number), access(100))
    config = model.vlans(IDLE) + model.trunk_port(model.uplink, None, IDLE)
    switch = site.add_switch("tor-1", model, SWITCH_ID, config, rackwire_uplinks=model.uplink)
    site.run("apply_switches")
    howto = follow("Move many servers to another VLAN")
    howto.succeeds()
    review = howto.step()
    assert review.code == 2 and "+   switchport access vlan 120" in review.output
    assert forwarding(switch, model, numbers) == [(True, {100}, None)] * 6
    digest = re.compile("plan-[0-9a-f]{16}")
    howto.succeeds(digest.sub(digest.search(review.output)[0], howto.take("sh")))
    assert forwarding(switch, model, numbers) == [*[(True, {120}, None)] * 5, (True, {100}, None)]
    assert switch.ports()[model.uplink].vlans == {IDLE, 100, 120}


def test_giving_servers_to_a_new_tenant(site, ironic, follow):
    howto, leaves = follow("Give servers to a new tenant"), []
    site.variables |= yaml.safe_load(howto.take("yaml"))
    for number, (model, switch_id) in enumerate([(MODELS["eos"], SWITCH_ID), (MODELS["nxos"], OTHER_SWITCH_ID)], 1):
        leaves.append(site.add_switch(f"leaf-{number}", model, switch_id, model.lldp() + model.evpn_leaf(number)))
        port = ironic.add_port(ironic.add_node(f"web-0{number}"), switch_id, model.port(1), pxe_enabled=True)
        leaves[-1].neighbours[model.port(1)] = Neighbour(port["address"], port["address"])
        ironic.provision(f"web-0{number}", "manage", "provide")
    join(*leaves)
    howto.succeeds()
    for name in ("web-01", "web-02"):
        ironic.provision(name, "active")
    howto.succeeds()
    assert are_bridged((leaves[0], 300), (leaves[1], 300))
    howto.succeeds()


def test_the_readmes_first_screen(site, ironic):
    """Its inventory is that of the how-to for a new tenant. Each interface that it shows is printed whole."""
    howto, model = HowTo("Give servers to a new tenant", site), MODELS["eos"]
    site.variables |= yaml.safe_load(howto.take("yaml"))
    site.add_switch("leaf-1", model, SWITCH_ID, model.evpn_leaf(1))
    ironic.add_port(ironic.add_node("web-01"), SWITCH_ID, model.port(1), pxe_enabled=True)
    ironic.provision("web-01", "manage", "provide")
    assert site.run("apply_switches").code == 0
    commands, diff, *_ = blocks_of((DOCS.parent / "README.md").read_text())
    printed = howto.succeeds(commands.text).output
    for interface in re.split("(?m)^(?=--- )", diff.text)[1:]:
        assert_shows(interface, printed)


def test_building_a_gpu_pod(site, ironic, follow):
    howto, model, leaves = follow("Build a GPU pod"), MODELS["eos"], []
    site.variables |= yaml.safe_load(howto.take("yaml"))
    nodes = [ironic.add_node(f"gpu-0{number}", lessee="acme") for number in (1, 2)]
    for rail, switch_id in enumerate([SWITCH_ID, OTHER_SWITCH_ID], 1):
        config = model.lldp() + model.evpn_leaf(rail) + model.lossless().setup
        leaves.append(site.add_switch(f"leaf-{rail}", model, switch_id, config, rackwire_segment=f"leaf{rail}"))
        for number, node in enumerate(nodes, 1):
            port = ironic.add_port(node, switch_id, model.port(number), physical_network=f"rail{rail}")
            leaves[-1].neighbours[model.port(number)] = Neighbour(port["address"], port["address"])
    join(*leaves)
    for node in nodes:
        ironic.provision(node["name"], "manage", "provide")
    howto.succeeds()
    for node in nodes:
        ironic.provision(node["name"], "active")
    howto.succeeds()
    assert are_routed((leaves[0], model.port(1)), (leaves[1], model.port(2)))
    assert leaves[1].running_config().count("service-profile ROCE") == 2


def test_adding_a_leaf(site, ironic, follow):
    old_model, model = MODELS["ios-xe"], MODELS["junos-els"]
    howto = follow("Add a leaf")
    host = yaml.safe_load(howto.take("yaml"))["leaf-2"]
    (network,) = yaml.safe_load(howto.take("yaml"))["rackwire_networks"]
    site.variables |= {
        "rackwire_manage_gateways": True,
        "rackwire_networks": [network | {"subnets": network["subnets"][:1]}],
        "rackwire_profiles": [{"name": "any", "links": [{"link": "pxe", "network": "ctlplane"}]}],
    }
    old_leaf = site.add_switch("leaf-1", old_model, SWITCH_ID, old_model.routing(), rackwire_segment="leaf1")
    assert site.run("apply_switches").code == 0
    before = old_leaf.running_config()

    # The page's address is only an example: the simulated switch keeps its own.
    del host["ansible_host"]
    config = model.vlans(IDLE) + model.trunk_port(model.uplink, None, IDLE)
    leaf = site.add_switch("leaf-2", model, host["rackwire_switch_id"], config, **host)
    site.variables["rackwire_networks"] = [network]
    assert "leaf-1: nothing to change" in howto.succeeds().summary and not leaf.saves
    howto.succeeds()
    assert forwarding(leaf, model, range(4)) == [(True, {IDLE}, None)] * 4
    assert leaf.gateways()[100].addresses == ("172.18.2.1/24",) and old_leaf.running_config() == before
    ironic.add_port(ironic.add_node("web-02"), host["rackwire_switch_id"], model.port(1))
    ironic.provision("web-02", "manage", "provide")
    howto.succeeds()
    assert ironic.node("web-02")["extra"]["rackwire"]["addresses"] == {"ctlplane": ["172.18.2.2"]}


def test_quarantine(site, ironic, follow):
    model = MODELS["openconfig"]
    add_fleet(ironic, model)
    switch = site.add_switch("tor-1", model, SWITCH_ID)
    site.run("apply_switches")
    live = forwarding(switch, model)
    step = follow("Quarantine a node").step
    assert step().code == 0 and "rackwire_quarantine" in ironic.node("db-01")["extra"]
    assert not site.run("apply_switches").changed
    assert [enabled for enabled, *_ in forwarding(switch, model)] == [True, False, False]
    assert step().code == 0 and forwarding(switch, model) == live
    assert ironic.node("db-01")["extra"] == {}


def test_replacing_a_nic(site, ironic, follow):
    model, new_mac = MODELS["eos"], "02:00:00:00:00:01"
    node = ironic.add_node("db-01")
    group = ironic.call("POST", "portgroups", {"node_uuid": node["uuid"], "name": "db-01-bond0", "mode": "802.3ad"})
    for number in (1, 2):
        address = f"52:54:00:00:00:0{number}"
        ironic.add_port(node, SWITCH_ID, model.port(number), portgroup_uuid=group["uuid"], address=address)
    ironic.force_state("db-01", "active")
    site.variables |= {
        "rackwire_networks": [{"name": "ctl", "subnets": [{"name": "ctl", "vlan": 100, "cidr": "10.1.0.0/24"}]}],
        "rackwire_profiles": [{"name": "any", "links": [{"link": "bond", "network": "ctl"}]}],
    }
    switch = site.add_switch("tor-1", model, SWITCH_ID, model.lldp())
    assert site.run("update_ironic").code == 0 and site.run("apply_switches").code == 0
    stored, before = ironic.node("db-01")["extra"], switch.running_config()
    switch.neighbours[model.port(2)] = Neighbour(new_mac, new_mac)
    howto = follow("Replace a NIC")
    howto.succeeds()
    assert new_mac in howto.succeeds().output
    howto.succeeds()
    document = (site.directory / "rendered/nodes/db-01/network_data.json").read_text()
    assert new_mac in document and "52:54:00:00:00:02" not in document
    assert stored["rackwire"]["addresses"]["ctl"][0] in document and switch.running_config() == before


def test_replacing_a_dead_switch(site, ironic, follow):
    model = MODELS["junos-legacy"]
    add_fleet(ironic, model)
    config = model.vlans(IDLE) + model.trunk_port(model.uplink, None, IDLE)
    switch = site.add_switch("tor-1", model, [OTHER_SWITCH_ID, SWITCH_ID], config, rackwire_uplinks=model.uplink)
    add_server(ironic, "web-02", model.port(4), access(100))
    ironic.patch("nodes/web-02", {"/extra/rackwire_quarantine": {"version": 1}})
    step = follow("Replace a dead switch").step
    assert step().changed and not switch.saves
    assert step().code == 0
    assert forwarding(switch, model) == [(True, {100}, None), *[(True, {100, 200}, model.channel(1))] * 2]
    assert switch.ports()[model.uplink].vlans == {IDLE, 100, 200} and not switch.ports()[model.port(4)].enabled


def test_decommissioning(site, ironic, follow):
    model = MODELS["ovs"]
    add_fleet(ironic, model)
    switch = site.add_switch("tor-1", model, SWITCH_ID)
    site.run("apply_switches")
    step = follow("Decommission servers").step
    ironic.provision("db-01", "deleted")
    assert step().code == 0 and forwarding(switch, model) == [(True, {100}, None), *[(True, {IDLE}, None)] * 2]
    ironic.patch("nodes/web-01", {"/maintenance": True})
    for name in ("web-01", "db-01"):
        ironic.call("DELETE", f"nodes/{name}")
    assert site.run("apply_switches").code == 2 and forwarding(switch, model, [1]) == [(True, {100}, None)]
    assert step().code == 0 and forwarding(switch, model) == [(True, {IDLE}, None)] * 3
    assert not any("-01" in port.description for port in switch.ports().values())


@pytest.mark.skipif(not shutil.which("jq"), reason="jq is not installed")
def test_ci(site, ironic, follow):
    model = MODELS["openconfig-running"]
    port = add_server(ironic, "web-01", model.port(1), access(100))
    switch = site.add_switch("tor-1", model, SWITCH_ID)
    howto = follow("Review and apply in CI")
    site.variables["rackwire_denied_vlans"] = "100"
    test = howto.step()
    assert test.code == 2 and "rackwire_denied_vlans" in test.output and not switch.logins
    del site.variables["rackwire_denied_vlans"]
    howto.succeeds()
    assert "web-01" in (site.directory / "plan.html").read_text() and not switch.saves
    apply = howto.take("sh")
    howto.succeeds(apply)
    assert forwarding(switch, model, [1]) == [(True, {100}, None)]

    # Nobody has reviewed this edit. A plan job that found nothing to change leaves an empty list.
    ironic.patch(f"ports/{port['uuid']}", {"/extra/switchport": access(120)})
    site.write("approved.json", '{"rackwire_approved_plan": []}')
    assert "is not in rackwire_approved_plan" in howto.step(f"{apply.strip()} -e rackwire_allow_loss=web-01").output
    assert forwarding(switch, model, [1]) == [(True, {100}, None)]


def test_monitoring(site, ironic, follow):
    model = MODELS["ios-xe"]
    add_server(ironic, "web-01", model.port(1), access(100))
    switch = site.add_switch("tor-1", model, SWITCH_ID, model.lldp())
    site.run("apply_switches")
    switch.configure(model.vlans(50) + model.access_port(model.port(1), 50))
    howto = follow("Monitor the fabric")
    assert howto.step().code == 2 and forwarding(switch, model, [1]) == [(True, {50}, None)]
    for line in howto.take("prometheus").splitlines():
        assert_shows(line, (site.directory / "metrics/rackwire.prom").read_text())
    assert model.port(1) in (site.directory / "report.html").read_text()


def test_an_operation_that_no_switch_takes_is_an_error(site):
    site.switches["tor-1"] = {"ansible_connection": "local"}
    operations = '[{"operation": "disable_port", "switch_id": "tor-9", "port_name": "port1"}]'
    run = site.run("change_ports", rackwire_operations=operations)
    assert run.code == 2 and "no switch in this run is 'tor-9'" in run.summary[-1]
