"""Trunks with no untagged VLAN: `native_vlan: none`."""

from itertools import permutations

import pytest

from tests.harness.fleet import IDLE, access, lacp, trunk
from tests.harness.importing import import_switches
from tests.harness.rack import Rack, errors, only
from tests.harness.site import Site
from tests.harness.watching import watching_vlans

TAGGED = trunk("none", 100, 200)
PARKED = 999


def carried(view):
    return view.untagged, set(view.tagged)


def test_a_port_and_a_bond_carry_nothing_untagged_and_need_no_default_vlan(rack):
    node = rack.ironic.server("web-01", rack.model.port(1), TAGGED)
    rack.ironic.bond(
        rack.ironic.node("db-01"), [rack.model.port(2), rack.model.port(3)], lacp(trunk(" None", 100, 200))
    )
    rack.settle(denied_vlans=1)
    assert [carried(rack.port(number)) for number in (1, 2, 3)] == [(None, {100, 200})] * 3
    assert not rack.port(2).suspended and not errors(rack.verify())
    node["provision_state"] = "available"
    rack.settle()
    assert carried(rack.port(1)) == (IDLE, set())


@pytest.mark.slow
@pytest.mark.parametrize("is_bond", [False, True], ids=["port", "bond"])
def test_no_other_vlan_appears_on_the_way_to_or_from_it(rack, is_bond):
    node, ports = rack.ironic.node("web-01"), [rack.model.port(1), rack.model.port(2)]
    record = rack.ironic.bond(node, ports) if is_bond else rack.ironic.port(node, ports[0])
    kinds = [
        (TAGGED, (None, {100, 200})),
        (trunk("none", 300), (None, {300})),
        (trunk(100, 200), (100, {200})),
        *[(trunk(None, 200), (1, {200}))] * rack.model.can("default_vlan"),
        (access(100), (100, set())),
    ]
    for pair in permutations(kinds, 2):
        for settings, expected in pair:
            record["extra"] = {"portchannel": lacp(settings)} if is_bond else {"switchport": settings}
            with watching_vlans(rack.switch) as strays:
                assert not errors(rack.apply())
            assert carried(rack.port(1)) == expected and not strays


def test_tagging_a_running_servers_untagged_vlan_is_a_loss_and_can_be_undone(model, tmp_path):
    site = Site(model, tmp_path)
    tor = site.add_switch()
    node = site.server("web-01", tor, 1, trunk(100, 200))
    site.settle()
    site.ask(node, TAGGED)
    assert site.apply().errors("web-01", "untagged VLAN 100") and carried(site.port(tor, 1)) == (100, {200})
    site.variables["allow_loss"] = "web-01"
    assert site.apply().status == 0 and carried(site.port(tor, 1)) == (None, {100, 200})
    assert site.run("undo", undo="last").status == 0 and carried(site.port(tor, 1)) == (100, {200})
    assert site.run("undo", undo="last").status == 0 and carried(site.port(tor, 1)) == (None, {100, 200})


def test_the_default_vlan_is_tagged_or_refused_but_never_untagged(rack):
    rack.ironic.server("web-01", rack.model.port(1), trunk("none", 1, 100))
    rack.ironic.server("web-02", rack.model.port(2), TAGGED)
    before, result = rack.port(1), rack.apply()
    if rack.model.can("tagged_default_vlan"):
        assert not errors(result) and carried(rack.port(1)) == (None, {1, 100})
    else:
        assert only(errors(result)).startswith("web-01: ") and "Leave VLAN 1 out" in only(errors(result))
        assert rack.port(1) == before
    assert carried(rack.port(2)) == (None, {100, 200})


def test_single_operations_take_it(rack):
    port = {"switch_id": "tor-1", "port_name": rack.model.port(1)}
    assert not errors(rack.operate({"operation": "update_port", **port, **TAGGED}))
    assert carried(rack.port(1)) == (None, {100, 200})
    assert not errors(rack.operate({"operation": "reset_port", **port, "native_vlan": "none"}))
    assert carried(rack.port(1)) == (IDLE, set())


@pytest.mark.needs("empty_channels")
def test_a_port_joins_a_hand_made_port_channel_that_has_it(rack):
    channel = {"portchannel_name": rack.model.channel(7)}
    create = {"operation": "create_portchannel", "switch_ids": ["tor-1"], **channel, **lacp(TAGGED)}
    join = {"operation": "update_port", "switch_id": "tor-1", "port_name": rack.model.port(1), **channel}
    assert not errors(rack.operate(create, join, denied_vlans=1))
    assert carried(rack.port(1)) == (None, {100, 200}) and not rack.port(1).suspended


def test_a_phase_network_may_have_it(rack):
    rack.ironic.server("web-01", rack.model.port(1), state="deploying")
    rack.settle(provisioning_network="trunk/native_vlan=none/allowed_vlans=10")
    assert carried(rack.port(1)) == (None, {10})


def test_it_is_imported_and_adopted_as_it_is(model):
    port = model.port
    config = model.trunk_port(port(1), None, 100, 200) + model.lacp_channel(7, [port(2), port(3)], None, 100, 200)
    rack = Rack(model, model.vlans(100, 200) + config)
    rack.ironic.server("web-01", port(1))
    rack.ironic.bond(rack.ironic.node("db-01"), [port(2), port(3)])
    assert not import_switches(rack).problems
    assert rack.ironic["ports"][0]["extra"] == {"switchport": TAGGED}
    assert rack.ironic["portgroups"][0]["extra"] == {"portchannel": lacp(TAGGED)}
    assert {change.what for change in rack.settle(max_resets=0).changes} == {"description only"}


def test_a_port_is_not_imported_with_a_word_that_ironics_own_service_refuses(rack):
    rack.switch.configure(rack.model.vlans(100) + rack.model.trunk_port(rack.model.port(1), None, 100))
    rack.ironic.server("web-01", rack.model.port(1), network_interface="ironic-networking")
    rack.ironic["ports"][0]["pxe_enabled"] = False
    assert "Put the trunk in a profile" in str(only(import_switches(rack).problems))


@pytest.mark.needs("prunable_native_vlan")
def test_a_native_vlan_that_someone_parked_never_wakes(rack):
    model, name = rack.model, rack.model.port(1)
    parked = model.trunk_port(name, None, 100, 200) + model.native_vlan(name, PARKED)
    rack.switch.configure(model.vlans(100, 200, PARKED) + parked)
    rack.ironic.server("web-01", name, TAGGED)
    for vlans in ({100, 200}, {100, 200, 300}, {100, 200, PARKED}):
        rack.ironic["ports"][0]["extra"]["switchport"] = trunk("none", *vlans)
        rack.settle()
        assert carried(rack.port(1)) == (None, vlans)


@pytest.mark.needs("prunable_native_vlan")
@pytest.mark.parametrize("is_bond", [False, True], ids=["port", "bond"])
@pytest.mark.parametrize("vlans", [(100, 200), (1, 100)], ids=str)
def test_an_undo_parks_it_again(model, tmp_path, is_bond, vlans):
    site = Site(model, tmp_path)
    tor, node, port = site.add_switch(), site.ironic.node("web-01"), model.port(1)
    name = model.channel(1) if is_bond else port
    config = model.lacp_channel(1, [port], None, *vlans) if is_bond else model.trunk_port(port, None, *vlans)
    tor.switch.configure(model.vlans(100, 200, PARKED) + config + model.native_vlan(name, PARKED))
    record = site.bond(node, [(tor, 1)], {}) if is_bond else site.cable(node, tor, 1)
    for settings in (trunk("none", *vlans), trunk(100, 200)):
        record["extra"] = {"portchannel": lacp(settings)} if is_bond else {"switchport": settings}
        assert site.apply(allow_loss=True).status == 0

    assert site.run("undo", undo="last", allow_loss=True).status == 0

    assert carried(site.port(tor, 1)) == (None, set(vlans)) and not site.port(tor, 1).suspended
    # Only by waking it does the lab show which VLAN is the native one.
    tor.switch.configure(model.add_vlan(name, PARKED))
    assert site.port(tor, 1).untagged == PARKED


@pytest.mark.needs("tagged_default_vlan")
def test_a_port_gets_from_a_tagged_default_vlan_to_any_other_settings_and_back(rack):
    node = rack.ironic.server("web-01", rack.model.port(1))
    others = [(trunk(100, 200), (100, {200})), (trunk(None, 200), (1, {200})), (access(100), (100, set()))]
    for other in [*others, (TAGGED, (None, {100, 200}))]:
        for settings, expected in (other, (trunk("none", 1, 100), (None, {1, 100}))):
            rack.ironic["ports"][0]["extra"]["switchport"] = settings
            rack.settle()
            assert carried(rack.port(1)) == expected
    node["provision_state"] = "available"
    rack.settle()
    assert carried(rack.port(1)) == (IDLE, set())


@pytest.mark.needs("peer_link")
@pytest.mark.needs("prunable_native_vlan")
def test_a_new_half_and_a_new_member_match_a_half_whose_native_vlan_is_parked(model, tmp_path):
    site = Site(model, tmp_path)
    first, second = site.add_pair(IDLE, 100, 200)
    channel = model.channel(5)
    first.switch.configure(model.lacp_channel(5, [model.port(5)], None, 100, 200) + model.pair_id(channel, 5))
    first.switch.configure(model.vlans(PARKED) + model.native_vlan(channel, PARKED))
    second.switch.configure(model.vlans(PARKED))
    node = site.ironic.node("db")
    group = site.bond(node, [(first, 5), (second, 5)], lacp(TAGGED))
    site.settle()
    site.cable(node, first, 6)["portgroup_uuid"] = group["uuid"]
    site.settle()
    members = [site.port(first, 5), site.port(first, 6), site.port(second, 5)]
    assert [(*carried(each), each.suspended) for each in members] == [(None, {100, 200}, False)] * 3
    assert not site.verify().errors("reports of its pair")
