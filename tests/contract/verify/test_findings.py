"""Each kind of finding, planted in a simulated switch that had none."""

from dataclasses import replace

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent.settings import Scope
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.fleet import build_fleet
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.records import records_from
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.fleet import Link
from ansible_collections.rackwire.fabric.plugins.plugin_utils.verify.cabling import CableMap
from ansible_collections.rackwire.fabric.plugins.plugin_utils.verify.filling import fillings
from tests.harness.fleet import SWITCH_ID, access, lacp, trunk
from tests.harness.rack import Rack, errors, only
from tests.lab.switch import Neighbour


@pytest.fixture
def rack(model):
    config = model.lldp() + model.vlans(50) + model.trunk_port(model.uplink, None, 50)
    rack = Rack(model, config, uplinks=model.uplink)
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.ironic.bond(rack.ironic.node("db-01"), [model.port(2), model.port(3)], lacp(trunk(100, 200)))
    rack.ironic.server("spare", model.port(4), state="available")
    rack.settle()
    rack.macs = dict(enumerate((port["address"] for port in rack.ironic["ports"]), start=1))
    rack.switch.links_down.add(model.port(4))
    return rack


def hear(rack, mac, number):
    rack.switch.neighbours[rack.model.port(number)] = Neighbour(mac, mac)


def cables(rack):
    settings = rack.settings()
    directory = rack.directory(settings)
    return build_fleet(records_from(rack.ironic)), CableMap({"tor-1": rack.verify().cabling}, directory), directory


def findings(rack, inspected=None):
    fleet, cable_map, _ = cables(rack)
    return errors(rack.verify()) + [str(each) for node in fleet for each in cable_map.findings(node, inspected or {})]


def test_a_healthy_rack_has_none_and_is_not_touched(rack, model):
    hear(rack, rack.macs[1], 1)
    # A bond speaks with one member's MAC, and a dual-homed node's is also learned from the spine.
    rack.switch.learned_macs = {rack.macs[2]: model.port(3), rack.macs[4]: model.uplink}
    rack.switch.log.clear()
    assert findings(rack) == [] and not rack.verify().problems
    assert rack.switch.log and all(map(model.only_reads, rack.switch.log))
    panel = {port.name: (port.use, port.node, port.vlans, port.up) for port in rack.verify().panel}
    assert len(panel) == 52 and panel[model.uplink][0] == "uplink" and panel[model.port(9)][0] == "free"
    assert panel[model.port(2)] == ("tenant", "db-01", "100 + tagged 200", True)
    assert panel[model.port(4)] == ("idle", "spare", "9", False)


def test_spare_ports_among_the_uplinks_are_no_finding(rack, model):
    assert errors(rack.verify(uplinks=model.uplink_pattern())) == []


def test_drift(rack, model):
    rack.ironic["ports"][0]["extra"]["switchport"] = access(200)
    assert f"web-01: tor-1 {model.port(1)} is not as intended (tenant)" in only(findings(rack))


@pytest.mark.needs("lldp")
def test_a_cable_in_another_port_by_lldp(rack, model):
    hear(rack, rack.macs[1], 17)
    assert f"is on tor-1 {model.port(17)} by LLDP, but Ironic says tor-1 {model.port(1)}" in only(findings(rack))
    fleet, cable_map, _ = cables(rack)
    found = only([each for node in fleet for each in cable_map.findings(node, {})])
    assert (found.port, found.found_switch, found.found_port) == (model.port(1), "tor-1", model.port(17))


@pytest.mark.needs("lldp")
def test_crossed_members_of_one_bond(rack):
    hear(rack, rack.macs[2], 3)
    assert "db-01: port" in only(findings(rack))


@pytest.mark.parametrize(("number", "is_channel"), [(17, False), (2, True)])
def test_a_cable_in_another_port_by_the_mac_table(rack, model, number, is_channel):
    rack.switch.configure(model.access_port(model.port(17), 50))
    rack.switch.learned_macs[rack.macs[1]] = model.port(number)
    place = model.channel(1) if is_channel else model.port(number)
    assert f"web-01: port {rack.macs[1]} is on tor-1 {place} by the MAC table" in only(findings(rack))


@pytest.mark.needs("lldp")
def test_inspection_data_counts_until_a_switch_knows_better(rack, model):
    port_id = model.lldp_port_id(rack.switch, model.port(17))
    inspected = {rack.macs[1]: Link(SWITCH_ID, None, port_id)}
    assert "17 by its last inspection" in only(findings(rack, inspected))
    hear(rack, rack.macs[1], 1)
    assert findings(rack, inspected) == []


def test_a_quarantined_port_is_silent_so_an_old_inspection_does_not_count(rack, model):
    rack.operate({"operation": "disable_port", "node": "web-01"})
    result, inspected = rack.verify(), {rack.macs[1]: Link(SWITCH_ID, None, model.port(17))}
    fleet, _, directory = cables(rack)
    cable_map = CableMap({"tor-1": result.cabling}, directory, result.far_ends, fleet)
    assert [each for node in fleet for each in cable_map.findings(node, inspected)] == []


@pytest.mark.needs("lldp")
@pytest.mark.parametrize("name", ["", "null", "not advertised", "-", "N/A"])
def test_a_neighbour_that_sends_no_name_goes_by_its_chassis_id(rack, model, name):
    rack.switch.neighbours[model.port(9)] = Neighbour("spine", "1", name, name, frozenset({"bridge"}))
    rack.ironic.server("new", model.port(9), access(100))
    assert "its LLDP neighbour 'spine' is a switch" in only(errors(rack.apply(check=True)))


@pytest.mark.needs("lldp")
def test_lldp_switched_off(rack, model):
    if model.can("lldp_per_port"):
        rack.switch.configure(model.lldp_off(model.port(1)))
        assert f"web-01: tor-1 {model.port(1)} has LLDP switched off" in only(findings(rack))
    rack.switch.configure(model.lldp_off())
    assert only(findings(rack)).startswith("tor-1 has LLDP switched off")


def test_links_that_are_down(rack, model):
    rack.switch.links_down |= {model.port(3), model.uplink}
    member, uplink = findings(rack)
    assert member.startswith(f"db-01: tor-1 {model.port(3)} has no link") and "no uplink with a link" in uplink


def test_a_member_that_is_not_bundled(rack, model):
    model.keep_from_bundling(rack.switch, model.port(3))
    found = findings(rack)
    if model.can("member_settings"):
        # It is suspended because it differs from its port-channel, which is drift too.
        assert f"{model.port(3)} is not as intended" in found.pop(0)
    assert f"{model.port(3)} has a link, but is not bundled in {model.channel(1)}" in only(found)


def test_a_vlan_that_the_uplink_does_not_carry(rack, model):
    rack.switch.configure(model.remove_vlan(model.uplink, 200))
    assert f"the uplink {model.uplink} does not carry VLAN 200" in only(findings(rack))


@pytest.mark.needs("port_mtu")
def test_an_mtu_that_the_uplink_does_not_carry(rack, model):
    rack.ironic["ports"][0]["extra"]["switchport"]["mtu"] = 9000
    rack.switch.configure(model.mtu(model.uplink, 1500))
    rack.settle()
    assert "has MTU 1500, and servers here use 9000" in only(findings(rack))
    rack.switch.configure(model.mtu(model.uplink, 9000))
    assert findings(rack) == []


@pytest.mark.needs("lldp")
def test_only_missing_links_that_are_certain_and_unclaimed_are_filled(rack, model):
    node = rack.ironic.node("new", "manageable")
    rack.ironic.bond(node, ["x"])
    heard, learned, claimed = (rack.ironic.port(node, "x") for _ in range(3))
    in_bond = rack.ironic.ports_of(node)[0]
    for port in rack.ironic.ports_of(node):
        port["local_link_connection"] = {}
    rack.switch.configure("".join(model.access_port(model.port(n), 50) for n in (21, 22)))
    hear(rack, heard["address"], 20)
    hear(rack, claimed["address"], 1)
    hear(rack, rack.macs[4], 23)
    rack.switch.learned_macs = {learned["address"]: model.port(21), in_bond["address"]: model.port(22)}

    first, second, refused = fillings(*cables(rack), Scope())
    assert first.connection == {"switch_id": SWITCH_ID, "port_id": model.port(20), "switch_info": "tor-1"}
    assert (second.port.uuid, second.connection["port_id"]) == (learned["uuid"], model.port(21))
    assert "a port of web-01 claims it" in refused.message
    assert not list(fillings(*cables(rack), replace(Scope(), nodes=frozenset({"web-01"}))))
