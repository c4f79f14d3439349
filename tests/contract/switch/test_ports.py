"""Single ports: VLANs, MTU, uplinks, and the settings that are not ours."""

import pytest

from tests.harness.fleet import IDLE, PROVISIONING, access, trunk
from tests.harness.rack import Rack, errors, only, warnings


def default_vlans(model):
    return {1} if model.can("default_vlan") else set()


def test_access_and_trunk_ports_carry_exactly_their_vlans(rack, model):
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.ironic.server("web-02", model.port(2), trunk(100, 200, 201))
    rack.settle()
    assert (rack.port(1).untagged, rack.port(1).tagged) == (100, set())
    assert (rack.port(2).untagged, rack.port(2).tagged) == (100, {200, 201})
    assert rack.port(1).edge == rack.port(2).edge == model.can("edge_ports")
    assert rack.switch.vlans() >= {100, 200, 201}
    assert rack.switch.saves == 1
    assert rack.switch.saved_config().count("web-0") == 2


@pytest.mark.parametrize(("switchport", "tagged"), [({"mode": "access"}, set()), (trunk(None, 200), {200})])
def test_no_native_vlan_means_the_default_one(rack, model, switchport, tagged):
    rack.ironic.server("web-01", model.port(1), switchport)
    assert "VLAN 1 is in rackwire_denied_vlans" in only(errors(rack.apply(denied_vlans=1)))
    if model.can("default_vlan"):
        rack.settle()
        assert (rack.port(1).untagged, rack.port(1).tagged) == (1, tagged)
    else:
        assert "has no default VLAN" in only(errors(rack.apply())) and not rack.port(1).description


def test_a_trunk_phase_network_of_one_vlan_carries_it_untagged(rack, model):
    rack.ironic.server("web-01", model.port(1), state="clean wait")
    rack.settle(cleaning_network="trunk/vlan-id=11")
    assert (rack.port(1).untagged, rack.port(1).tagged) == (11, set())


def test_hundreds_of_vlans_come_and_go(rack, model):
    node = rack.ironic.server("web-01", model.port(1))
    for tagged in (range(102, 900, 2), range(101, 901, 3), [200]):
        rack.ironic.ports_of(node)[0]["extra"] = {"switchport": trunk(100, *tagged)}
        rack.settle()
        assert (rack.port(1).untagged, rack.port(1).tagged) == (100, set(tagged))


def test_check_mode_changes_nothing_and_foretells_the_commands(rack, model):
    rack.ironic.server("web-01", model.port(1), trunk(100, 200))
    before = rack.switch.running_config()
    planned = rack.apply(check=True)
    assert rack.switch.running_config() == before
    assert not any("lock" in entry or "configure" in entry for entry in rack.switch.log)
    assert rack.switch.log and all(map(model.only_reads, rack.switch.log))
    assert rack.apply().commands == planned.commands
    assert not all(map(model.only_reads, rack.switch.log))
    sent = " ".join(rack.switch.log)
    assert planned.commands and all(command in sent for command in planned.commands)


def test_the_diff_is_what_the_switch_then_shows(rack, model):
    rack.ironic.server("web-01", model.port(1), trunk(100, 200))
    (change,) = (change for change in rack.apply().changes if change.is_interface)
    assert change.reason == "web-01: tenant"
    config = rack.switch.running_config()
    assert change.after and not [line for line in change.after.splitlines() if not model.shows(config, line)]


def test_a_port_is_found_by_the_id_that_lldp_gives_it(rack, model):
    rack.ironic.server("web-01", model.lldp_port_id(rack.switch, model.port(7)), access(100))
    rack.settle()
    assert rack.port(7).untagged == 100


def test_a_port_that_the_switch_lacks_stops_only_its_node(rack, model):
    node = rack.ironic.server("bad", model.port(1), access(100))
    rack.ironic.port(node, model.port(99), access(100))
    rack.ironic.server("good", model.port(2), access(101))
    assert f"bad: tor-1 has no port '{model.port(99)}'" in only(errors(rack.apply()))
    assert (rack.port(1).description, rack.port(2).untagged) == ("", 101)
    assert 100 not in rack.switch.vlans() or not model.can("vlan_table")


@pytest.mark.parametrize(
    "name", ["a\nshutdown", "what?", 'say "x"', "</a>&<b>", "{{ 7*7 }}", "ü" * 255, "error: not found"]
)
def test_any_node_name_stays_text(rack, model, name):
    rack.ironic.server(name, model.port(1), access(100))
    rack.settle()
    assert rack.port(1).enabled and rack.port(1).untagged == 100
    assert rack.port(1).description.endswith("]")


@pytest.mark.needs("any_mtu")
def test_mtu_is_set_and_then_given_back(model):
    rack = Rack(model, model.mtu(model.port(2), 2000))
    default = rack.port(1).mtu
    larger = max(9000, default + 100)
    nodes = [rack.ironic.server(f"web-{n}", model.port(n), access(100, mtu=larger)) for n in (1, 2)]
    rack.settle()
    assert (rack.port(1).mtu, rack.port(2).mtu) == (larger, larger)
    for node in nodes:
        node["provision_state"] = "available"
    rack.settle()
    assert (rack.port(1).mtu, rack.port(2).mtu) == (default, 2000)


def test_uplinks_with_a_list_gain_vlans_and_never_lose_them(model):
    bundled, everything = [model.port(47), model.port(46)], model.port(45)
    config = model.vlans(50, 51) + model.trunk_port(model.uplink, 50, 51)
    config += model.lacp_channel(40, bundled, None, 51)
    config += model.trunk_port(everything, None) if model.can("trunk_of_all_vlans") else model.routed_port(everything)
    rack = Rack(model, config, uplinks=[model.uplink, bundled[0], everything])
    node = rack.ironic.server("web-01", model.port(1), trunk(100, 200))
    assert everything not in [change.subject for change in rack.settle().changes]
    node["provision_state"] = "available"
    rack.settle()
    ports = rack.switch.ports()
    assert (ports[model.uplink].untagged, ports[model.uplink].tagged) == (50, {51, 100, 200, IDLE})
    assert [ports[name].vlans for name in bundled] == [{51, 100, 200, IDLE}] * 2
    assert not ports[model.uplink].edge and not ports[model.uplink].description
    assert rack.switch.vlans() >= {100, 200}


def test_uplinks_that_match_nothing_are_a_warning(rack):
    assert "none of the ports in rackwire_uplinks" in only(warnings(rack.apply(uplinks="Zz9/9/9")))


def test_settings_that_we_do_not_model_stay(model):
    config, settings = model.unmodelled_settings(model.port(1))
    rack = Rack(model, config)
    node = rack.ironic.server("web-01", model.port(1), trunk(100, 200))
    for state in ("active", "available"):
        node["provision_state"] = state
        rack.settle()
        for kept in settings:
            assert kept in rack.switch.running_config()


def test_a_disabled_idle_network_shuts_ports_and_brings_them_back(rack, model):
    node = rack.ironic.server("web-01", model.port(1), access(100))
    seen = []
    for state in ("active", "available", "deploying"):
        node["provision_state"] = state
        rack.settle(idle_network="disabled")
        seen.append((rack.port(1).enabled, rack.port(1).vlans))
    assert seen == [(True, {100}), (False, default_vlans(model)), (True, {PROVISIONING})]


def test_without_an_idle_network_ports_go_to_the_default_vlan_with_a_warning(rack, model):
    node = rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    node["provision_state"] = "available"
    assert "rackwire_idle_network is not set" in only(warnings(rack.settle(idle_network=None)))
    assert rack.port(1).vlans == default_vlans(model)
