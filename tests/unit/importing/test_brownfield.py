"""From a hand-made configuration to managed, with no change but descriptions."""

from copy import deepcopy
from dataclasses import replace

import pytest
import yaml

from tests.harness.bonds import PAIRS
from tests.harness.fleet import OTHER_SWITCH_ID, PROVISIONING, Records, access, lacp, trunk
from tests.harness.importing import WritableApi, import_switches
from tests.harness.rack import Rack, errors, only, warnings
from tests.lab.switch import Neighbour


def hand_made(model, config="", **variables):
    return Rack(model, model.jumbo_frames() + model.lldp() + model.vlans(100, 200, 300) + config, **variables)


def channel(model, *numbers):
    return model.lacp_channel(7, [model.port(number) for number in numbers], 100, 200)


def loose_ports(rack, name, *numbers, **fields):
    node = rack.ironic.node(name, **fields)
    for number in numbers:
        rack.ironic.port(node, rack.model.port(number))
    return node


def forwarding(rack):
    return {name: replace(view, description="") for name, view in rack.switch.ports().items()}, rack.switch.vlans()


def import_cleanly(*racks, **variables):
    """Import, after a check that writes nothing and foresees it all. A second import finds nothing."""
    ironic, configs = deepcopy(dict(racks[0].ironic)), [rack.switch.running_config() for rack in racks]
    foreseen = import_switches(*racks, check=True, **variables)
    assert racks[0].ironic == ironic
    imported = import_switches(*racks, **variables)
    assert imported == foreseen and not imported.problems
    assert [rack.switch.running_config() for rack in racks] == configs
    assert not import_switches(*racks, **variables).edits


def assert_only_descriptions_change(*racks):
    before = [forwarding(rack) for rack in racks]
    for rack in racks:
        result = rack.settle()
        assert {change.what for change in result.changes} == {"description only"} and not result.unmanaged
        assert not any("Ironic" in warning for warning in warnings(result))
    assert [forwarding(rack) for rack in racks] == before
    again = import_switches(*racks)
    assert not again.edits and not again.problems


def left_out(*racks, **variables):
    """The one warning of an import that writes nothing."""
    before = deepcopy(dict(racks[0].ironic))
    imported = import_switches(*racks, **variables)
    assert racks[0].ironic == before
    return only(list(dict.fromkeys(warnings(imported))))


def test_the_brownfield_story(model):
    port, mtu = model.port, {"mtu": 9216 if not model.can("any_mtu") else 9000} if model.can("port_mtu") else {}
    config = model.access_port(port(1), 100) + model.described(port(1), "rack 4") + model.trunk_port(port(2), 100, 200)
    config += model.access_port(port(3), 300) + (model.mtu(port(3), mtu["mtu"]) if mtu else "")
    rack = hand_made(model, config + channel(model, 4, 5) + model.lacp_channel(8, [port(6), port(7)], 200, 300))
    for number in (1, 2, 3):
        loose_ports(rack, f"web-{number}", number)
    rack.ironic.bond(rack.ironic.node("db-1"), [port(4), port(5)])
    waiting = loose_ports(rack, "db-2", 6, 7, state="manageable")
    if model.can("lldp"):
        unlinked = rack.ironic["ports"][-1]
        unlinked["local_link_connection"] = {}
        rack.switch.neighbours[port(7)] = Neighbour(unlinked["address"], unlinked["address"])

    import_cleanly(rack, nodes="web-1,web-2,web-3,db-1,db-2")

    settings = [each["extra"].get("switchport") for each in rack.ironic["ports"]]
    assert settings == [access(100), trunk(100, 200), access(300, **mtu), None, None, None, None]
    assert [(each["name"], each["mode"], each["extra"]) for each in rack.ironic["portgroups"]] == [
        ("db-1-bond0", "802.3ad", {"portchannel": lacp(trunk(100, 200))}),
        ("db-2-bond0", "802.3ad", {"portchannel": lacp(trunk(200, 300))}),
    ]
    waiting["provision_state"] = "active"
    assert_only_descriptions_change(rack)


def pair(model, tagged=(200, 200), **variables):
    """A bond on port 1 of both switches, with an ID that its cabling does not give. Ironic has only its ports."""
    ironic, racks = Records(), []
    for side, host in enumerate(("tor-1", "tor-2")):
        config = model.pair_setup(100, 200, 300, side=side) + model.lacp_channel(7, [model.port(1)], 100, tagged[side])
        racks.append(Rack(model, config + model.pair_id(model.channel(7), 77), host=host, ironic=ironic, **variables))
    racks[0].switch.pair_with(racks[1].switch)
    ironic.port(loose_ports(racks[0], "db-1", 1, maintenance=True), model.port(1), switch_id=OTHER_SWITCH_ID)
    return racks


@pytest.mark.needs("peer_link")
def test_a_bond_across_a_pair_is_imported_with_its_id(model):
    racks = pair(model, switch_pairs=PAIRS)
    import_cleanly(*racks)
    number = 77 if model.can("free_pair_ids") else 7
    assert only(racks[0].ironic["portgroups"])["extra"]["rackwire"] == {"version": 1, "pair_id": number}
    racks[0].ironic["nodes"][0]["maintenance"] = False
    assert_only_descriptions_change(*racks)


@pytest.mark.needs("esi_lag")
def test_a_bond_across_an_evpn_pair_is_imported(model):
    ironic = Records()
    node = ironic.node("db-1", maintenance=False)
    ironic.bond(node, [model.port(1), (OTHER_SWITCH_ID, model.port(1))], lacp(trunk(100, 200)))
    setups = {"tor-1": model.pair_setup(100, 200), "tor-2": model.pair_setup(100, 200, side=1)}
    racks = [Rack(model, setup, host=host, ironic=ironic, switch_pairs=PAIRS) for host, setup in setups.items()]
    # The lab has no snippet for a segment, so we make the bond, and a person's descriptions replace our markers.
    for rack in racks:
        rack.settle()
        rack.switch.configure("".join(model.described(name, "db") for name in (model.port(1), *rack.channels())))
    ironic["portgroups"].clear()
    for port in ironic["ports"]:
        del port["portgroup_uuid"]
    node["maintenance"] = True
    import_cleanly(*racks)
    node["maintenance"] = False
    assert_only_descriptions_change(*racks)


@pytest.mark.needs("peer_link")
def test_half_a_bond_is_not_imported(model):
    assert "no other half" in left_out(pair(model, switch_pairs=PAIRS)[0])
    assert "rackwire_switch_pairs" in left_out(*pair(model))
    assert "differ in VLANs" in left_out(*pair(model, tagged=(200, 300), switch_pairs=PAIRS))


def test_what_cannot_be_imported_is_listed_and_stops_no_other_node(model):
    port = model.port
    cases = {
        2: (model.access_port(port(2), 100) + model.shut(port(2)), "is shut"),
        3: (model.vlans(PROVISIONING) + model.access_port(port(3), PROVISIONING), "phase network"),
        4: (model.access_port(port(4), 300), "rackwire_denied_vlans"),
        5: (model.access_port(port(5), 100), "uplink"),
        7: (channel(model, 7, 8), "also has the member"),
        9: (model.vlans(400) + model.access_port(port(9), 400), "Add the VLAN to that uplink"),
    }
    if model.can("trunk_of_all_vlans"):
        cases[1] = (model.trunk_port(port(1), None), "trunk of all VLANs")
    if model.can("layer_3_ports"):
        cases[10] = (model.routed_port(port(10)), "routed")
    config = "".join(config for config, _ in cases.values()) + model.access_port(port(20), 100)
    config += model.trunk_port(model.uplink, None, 100, 200)
    rack = hand_made(model, config, denied_vlans=300, uplinks=[model.uplink, port(5)])
    for number in (*cases, 20):
        loose_ports(rack, f"web-{number}", number)
    imported = import_switches(rack)
    said = {problem.node: str(problem) for problem in imported.problems if problem.code == "not-imported"}
    assert len(said) == len(imported.problems) == len(cases)
    assert not [said[f"web-{n}"] for n, (_, words) in cases.items() if words not in said[f"web-{n}"]]
    assert list(imported.edits) == ["web-20"]
    assert [change.what for change in rack.settle().changes] == ["description only"]


@pytest.fixture
def rack(model):
    return hand_made(model, model.access_port(model.port(1), 100) + channel(model, 4, 5))


def test_settings_are_never_overwritten(rack):
    rack.ironic.server("web-1", rack.model.port(1), access(200))
    assert "keeps what it has in Ironic" in left_out(rack)


def test_a_placeholder_is_no_setting(rack):
    loose_ports(rack, "web-1", 1)
    port = rack.ironic["ports"][0]
    port["extra"] = {"switchport": access(100), "rackwire": {"version": 1, "placeholder": access(100)}}
    import_cleanly(rack)
    assert port["extra"] == {"switchport": access(100)}


def test_a_profile_is_not_overridden(rack):
    loose_ports(rack, "web-1", 1)
    networks = [{"name": "ctl", "subnets": [{"name": "v4", "vlan": 100, "cidr": "192.0.2.0/24"}]}]
    profiles = [{"name": "all", "links": [{"link": "pxe", "network": "ctl"}]}]
    imported = import_switches(rack, networks=networks, profiles=profiles)
    assert not imported.edits and not imported.problems


def test_a_former_tenants_vlan_is_not_imported(rack):
    rack.ironic.server("web-1", rack.model.port(1), access(100))
    rack.settle()
    rack.ironic["ports"][0]["extra"] = {}
    imported = import_switches(rack)
    assert not imported.edits and [problem.code for problem in imported.problems] == ["not-imported", "drift"]
    assert "former tenant" in warnings(imported)[0]


@pytest.mark.needs("vlan_table", "line_by_line", "vlan_lists")
def test_a_vlan_that_the_switch_lacks_is_not_imported(model):
    rack = hand_made(model, model.trunk_port(model.port(1), 100, 200, 555))
    loose_ports(rack, "web-1", 1)
    assert "would create VLAN 555" in left_out(rack)


def test_only_running_and_named_nodes_are_imported(rack):
    node = loose_ports(rack, "web-1", 1, state="available")
    loose_ports(rack, "new", 2, state="enroll")
    imported = import_switches(rack)
    assert not imported.edits and not imported.problems
    node["provision_state"] = "active"
    assert not import_switches(rack, nodes="new").edits
    node["provision_state"] = "manageable"
    rack.switch.links_down.add(rack.model.port(1))
    assert "has no link" in left_out(rack, nodes="web-1")


@pytest.mark.parametrize("state", ["enroll", "manageable"])
@pytest.mark.parametrize("numbers", [(1,), (4, 5)], ids=["port", "bond"])
def test_a_node_that_may_be_new_gets_a_former_servers_vlans_only_if_it_is_named(rack, state, numbers):
    loose_ports(rack, "new-1", *numbers, state=state)
    assert "add -e rackwire_nodes=new-1 " in left_out(rack)
    assert "add -e rackwire_nodes=new-1 " in left_out(rack, check=True)
    assert list(import_switches(rack, nodes="new-1").edits) == ["new-1"]


def test_a_node_that_may_be_new_stops_no_active_one_and_is_named_by_uuid_if_its_name_is_a_number(rack):
    new = loose_ports(rack, "007", 4, 5, state="enroll")
    loose_ports(rack, "web-1", 1)
    imported = import_switches(rack)
    assert list(imported.edits) == ["web-1"] and f"rackwire_nodes={new['uuid']} " in only(warnings(imported))


@pytest.mark.needs("peer_link")
def test_a_node_that_may_be_new_does_not_get_a_former_servers_pair_id(model):
    racks = pair(model, switch_pairs=PAIRS)
    import_cleanly(*racks)
    del racks[0].ironic["portgroups"][0]["extra"]["rackwire"]
    racks[0].ironic["nodes"][0].update(provision_state="manageable", maintenance=False)
    assert not import_switches(*racks).edits
    assert list(import_switches(*racks, nodes="db-1").edits) == ["db-1"]


@pytest.mark.parametrize("state", ["clean wait", "inspecting", "service wait", "adopting"])
def test_a_named_node_in_a_transition_must_wait_and_stops_no_other(rack, state):
    loose_ports(rack, "db-1", 4, 5, state=state, maintenance=True)
    loose_ports(rack, "web-1", 1)
    for check in (True, False):
        imported = import_switches(rack, check=check, nodes="db-1,web-1")
        assert list(imported.edits) == ["web-1"] and "db-1: not imported: it must wait" in only(warnings(imported))


@pytest.mark.family("eos")
def test_check_mode_foresees_what_ironic_networking_refuses(model):
    many = range(1000, 1101)
    config = model.vlans(*many) + model.trunk_port(model.port(1), 100, 200)
    rack = hand_made(model, config + model.trunk_port(model.port(2), 100, *many))
    loose_ports(rack, "web-1", 1, network_interface="ironic-networking")
    port = rack.ironic["ports"][0]
    assert "Unset pxe_enabled" in left_out(rack, check=True)
    port["pxe_enabled"] = False
    assert list(import_switches(rack, check=True).edits) == ["web-1"]
    port["local_link_connection"]["port_id"] = model.port(2)
    assert "more than 100 tagged VLANs" in left_out(rack, check=True)


@pytest.mark.needs("lldp")
def test_a_miscabled_node_does_not_get_another_ports_settings(rack):
    loose_ports(rack, "web-1", 1)
    mac = rack.ironic["ports"][0]["address"]
    rack.switch.neighbours[rack.model.port(2)] = Neighbour(mac, mac)
    assert "by LLDP" in left_out(rack)


def test_a_bond_must_fit_ironic(rack):
    node = loose_ports(rack, "db-1", 4, 5)
    assert "Put the node in maintenance" in left_out(rack)
    rack.ironic.delete(node)
    rack.ironic.bond(rack.ironic.node("db-1"), [rack.model.port(4), rack.model.port(5)], mode="active-backup")
    assert "mode to 802.3ad" in left_out(rack)


def test_a_node_that_changes_meanwhile_is_not_written(rack):
    loose_ports(rack, "web-1", 1)
    extra = rack.ironic["ports"][0]["extra"]
    imported = import_switches(rack, meanwhile=lambda: extra.update(switchport=access(200)))
    assert "changed in Ironic" in only(errors(imported)) and extra == {"switchport": access(200)}


def test_a_portgroup_that_cannot_be_finished_is_taken_back(rack):
    loose_ports(rack, "db-1", 4, 5, state="enroll")
    before, last = deepcopy(dict(rack.ironic)), rack.ironic["ports"][-1]["uuid"]
    imported = import_switches(rack, nodes="db-1", api=WritableApi(rack, lambda _, path: last in path and "Not today"))
    assert "Not today" in only(errors(imported))
    assert rack.ironic == before and not imported.edits["db-1"]


@pytest.mark.parametrize("member", [0, 1])
def test_the_next_import_finishes_the_portgroup_of_a_killed_one(rack, member):
    node = loose_ports(rack, "db-1", 4, 5, state="enroll")

    def kill(_, path):
        if rack.ironic["ports"][member]["uuid"] in path:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        import_switches(rack, nodes="db-1", api=WritableApi(rack, kill))
    import_cleanly(rack, nodes="db-1")
    node["provision_state"] = "active"
    assert_only_descriptions_change(rack)


@pytest.mark.needs("baselines")
def test_the_proposed_baseline_is_one_that_the_ports_meet(model):
    ports, line = [model.port(number) for number in (1, 2, 3)], model.baseline().limit
    config = "".join(model.access_port(name, 100) for name in ports)
    rack = hand_made(model, config + "".join(model.interface(name, line) for name in ports[:2]))
    for number in (1, 2, 3):
        loose_ports(rack, f"web-{number}", number)
    proposed = yaml.safe_load("\n".join(import_switches(rack, check=True).baseline))
    assert proposed == {"rackwire_port_lines": [line]}
    rack.variables |= proposed
    imported = import_switches(rack)
    assert imported.edits.keys() == {"web-1", "web-2"} and line in only(warnings(imported))
    assert {change.what for change in rack.settle().changes} == {"description only"}
