"""Ironic's link is stale, and someone else is on that port: what the import and `verify` make of it."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.fleet import build_fleet
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.records import records_from
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.fleet import Link
from ansible_collections.rackwire.fabric.plugins.plugin_utils.verify.cabling import CableMap
from tests.harness.fleet import SWITCH_ID, access
from tests.harness.importing import import_switches
from tests.harness.rack import Rack, only
from tests.lab.switch import Neighbour

STRANGER, GUEST, BOND = "02:00:00:00:00:91", "02:00:00:00:00:92", "02:00:00:00:00:b0"


@pytest.fixture
def rack(model):
    """An access port, a trunk, another access port, and a port-channel of ports 4 and 5."""
    port = model.port
    config = model.lldp() + model.vlans(100, 200) + model.access_port(port(1), 100) + model.access_port(port(3), 100)
    return Rack(
        model, config + model.trunk_port(port(2), 100, 200) + model.lacp_channel(7, [port(4), port(5)], 100, 200)
    )


def server(rack, number, *settings, name="web-1", **fields):
    """Add a node on that port, and return its MAC."""
    rack.ironic.server(name, rack.model.port(number), *settings, **fields)
    return rack.ironic["ports"][-1]["address"]


def bond(rack, numbers=(4, 5), **fields):
    rack.ironic.bond(rack.ironic.node("web-1"), list(map(rack.model.port, numbers)), **fields)
    return [port["address"] for port in rack.ironic["ports"]]


def learn(rack, number, *macs):
    rack.switch.learned_macs |= dict.fromkeys(macs, rack.model.port(number))


def hear(rack, number, mac):
    rack.switch.neighbours[rack.model.port(number)] = Neighbour(mac, mac)


def refusal(rack, **options):
    imported = import_switches(rack, **options)
    problem = only([each for each in imported.problems if each.node == "web-1"])
    assert "web-1" not in imported.edits and problem.code == "not-imported"
    return problem.message


def verified(rack):
    fleet, result = build_fleet(records_from(rack.ironic)), rack.verify()
    cables = CableMap({"tor-1": result.cabling}, rack.directory(rack.settings()), result.far_ends, fleet)
    return [(each.node, each.severity, each.code) for node in fleet for each in cables.findings(node, {})]


def assert_is_at_home(rack):
    assert verified(rack) == []
    imported = import_switches(rack)
    assert list(imported.edits) == ["web-1"] and not imported.problems


@pytest.mark.needs("lldp")
def test_a_stranger_by_lldp_is_not_imported_and_outlives_the_undeploy(rack):
    server(rack, 1)
    hear(rack, 1, STRANGER)
    learn(rack, 1, STRANGER)
    before = rack.port(1)
    assert f"{STRANGER} by LLDP" in refusal(rack)
    assert verified(rack) == [("web-1", "error", "miscabled")]
    rack.apply()
    rack.ironic["nodes"][0]["provision_state"] = "available"
    rack.apply()
    assert rack.port(1) == before


@pytest.mark.parametrize(("number", "macs"), [(1, [STRANGER]), (1, [STRANGER, GUEST]), (2, [STRANGER])])
def test_a_stranger_by_the_mac_table_alone_is_not_imported_even_if_the_node_is_named(rack, number, macs):
    server(rack, number)
    learn(rack, number, *macs)
    assert f"{', '.join(macs)} by the MAC table" in refusal(rack, nodes="web-1")
    assert verified(rack) == [("web-1", "warning", "miscabled")]


def test_another_nodes_mac_is_a_certain_stranger(rack):
    server(rack, 2)
    other = rack.ironic.port(rack.ironic.node("db-1", "available"), "x", local_link_connection={})
    learn(rack, 2, other["address"])
    assert "(db-1)" in refusal(rack)
    assert verified(rack) == [("web-1", "error", "miscabled")]


@pytest.mark.family("ovs")
def test_another_node_that_libvirt_has_noted_on_a_silent_port_is_a_stranger(rack, model):
    server(rack, 2)
    driver = rack.driver()
    noted = next(mac for mac, name in driver.status(driver.read().config).macs.items() if name == model.port(2))
    rack.ironic.port(rack.ironic.node("db-1", "available"), "x", local_link_connection={}, address=noted)
    assert f"{noted} by the hypervisor's note (db-1)" in refusal(rack)


def test_a_strangers_port_channel_is_not_imported(rack):
    bond(rack)
    learn(rack, 4, STRANGER)
    imported = import_switches(rack)
    assert not imported.edits and [STRANGER in each.message for each in imported.problems] == [True, True]


@pytest.mark.needs("lldp")
def test_a_stranger_on_one_member_is_not_hidden_by_what_the_port_channel_has_learned(rack):
    learn(rack, 4, bond(rack)[0])
    hear(rack, 5, STRANGER)
    assert f"{STRANGER} by LLDP" in refusal(rack)


def test_a_silent_port_is_not_imported_if_inspection_saw_the_cable_elsewhere(rack, model):
    mac = server(rack, 1)
    inspected = {rack.ironic["nodes"][0]["uuid"]: {mac: Link(SWITCH_ID, None, model.port(9))}}
    assert "by its last inspection" in refusal(rack, inspected=inspected)
    learn(rack, 1, mac, GUEST)
    assert list(import_switches(rack, inspected=inspected).edits) == ["web-1"]


@pytest.mark.needs("lldp")
def test_verify_finds_a_stranger_on_a_port_of_ours(rack):
    server(rack, 9, access(100))
    rack.settle()
    hear(rack, 9, STRANGER)
    assert verified(rack) == [("web-1", "error", "miscabled")]


@pytest.mark.parametrize("number", [1, 2])
def test_guests_beside_the_nodes_own_mac_are_no_strangers(rack, number):
    learn(rack, number, server(rack, number), GUEST, STRANGER)
    assert_is_at_home(rack)


@pytest.mark.needs("lldp")
def test_guests_alone_are_no_strangers_if_the_node_runs_lldp(rack):
    hear(rack, 2, server(rack, 2))
    learn(rack, 2, GUEST)
    assert_is_at_home(rack)


@pytest.mark.parametrize("whose", ["the bond's", "a member's"])
def test_a_bonds_mac_is_no_stranger(rack, whose):
    members = bond(rack, address=BOND)
    learn(rack, 4, BOND if whose == "the bond's" else members[1], GUEST)
    assert_is_at_home(rack)


@pytest.mark.parametrize(
    ("mode", "found"), [("balance-alb", []), ("active-backup", [("web-1", "warning", "miscabled")])]
)
def test_guests_on_one_link_of_a_bond_are_no_strangers_if_it_uses_both(rack, mode, found):
    learn(rack, 1, bond(rack, (1, 3), mode=mode)[0])
    learn(rack, 3, GUEST)
    assert verified(rack) == found


def test_a_bmc_on_a_spare_nic_or_an_idle_node_is_no_stranger(rack, model):
    server(rack, 9, name="spare", state="available")
    rack.settle()
    learn(rack, 9, STRANGER)
    server(rack, 1)
    assert verified(rack) == []
    rack.ironic.port(rack.ironic["nodes"][1], model.port(10))
    learn(rack, 10, GUEST)
    assert list(import_switches(rack).edits) == ["web-1"]


def test_a_vlan_that_another_tenant_runs_on_is_not_imported(rack):
    server(rack, 1, access(100), lessee="acme")
    rack.settle()
    server(rack, 3, name="web-3", lessee="zeta")
    (problem,) = import_switches(rack).problems
    assert (problem.code, problem.node) == ("not-imported", "web-3") and "tenant acme has" in problem.message
    assert import_switches(rack, shared_vlans=100).edits["web-3"]
