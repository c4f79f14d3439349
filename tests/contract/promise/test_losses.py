"""A running server loses nothing in silence, and nothing because of an error in its own records."""

import pytest

from tests.harness.fleet import IDLE, PROVISIONING, access, lacp, trunk
from tests.harness.site import ANY_NUMBER, subnet


def misspell_the_key_of_a_live_port(site, tor):
    (port,) = site.ironic.ports_of(site.server("web-01", tor, 1, access(100)))
    site.settle()
    port["extra"] = {"switchprot": access(100)}
    return "switchprot"


def give_a_live_bond_the_key_of_a_port(site, tor):
    group = site.bond(site.ironic.node("web-01"), [(tor, 1), (tor, 2)], lacp(trunk(100, 200)))
    site.settle()
    group["extra"] = {"switchport": lacp(trunk(100, 200))}
    return "switchport"


WRONG_KEYS = [misspell_the_key_of_a_live_port, give_a_live_bond_the_key_of_a_port]


@pytest.mark.parametrize("mistake", WRONG_KEYS)
def test_settings_under_a_wrong_key_are_an_error_and_cost_nothing(site, mistake):
    key = mistake(site, site.add_switch())
    before = site.snapshot()
    report = site.apply(max_resets=ANY_NUMBER)
    assert site.snapshot() == before
    assert report.status != 0 and report.errors("web-01", key)


@pytest.mark.parametrize("mistake", WRONG_KEYS)
def test_verify_names_a_wrong_key(site, mistake):
    key = mistake(site, site.add_switch())
    site.apply()
    report = site.verify()
    assert report.status != 0 and report.errors("web-01", key)


def test_removed_settings_release_the_port_as_a_named_loss(site, model):
    tor = site.add_switch()
    (port,) = site.ironic.ports_of(site.server("web-01", tor, 1, trunk(100, 200)))
    site.settle()
    port["extra"] = {}
    report = site.apply(allow_loss="web-01")
    assert report.status == 0 and site.port(tor, 1).vlans == {IDLE}
    assert report.warnings("web-01", tor.name, model.port(1), 100, 200, IDLE)


def test_removed_settings_release_a_bond_as_a_named_loss(site, model):
    tor = site.add_switch()
    group = site.bond(site.ironic.node("web-01"), [(tor, 1), (tor, 2)], lacp(access(100)))
    site.settle()
    group["extra"] = {}
    report = site.apply(allow_loss="web-01")
    assert report.status == 0 and site.port(tor, 1).vlans == site.port(tor, 2).vlans == {IDLE}
    assert report.warnings("web-01", tor.name, (model.port(1), model.channel(1)), 100, IDLE)


def test_removed_settings_count_against_the_limit(site):
    tor = site.add_switch()
    site.servers(tor, 5)
    site.settle()
    for port in site.ironic["ports"]:
        port["extra"] = {}
    before = site.snapshot()
    report = site.apply()
    assert site.snapshot() == before
    assert report.refuses(tor) and report.digest(tor)


@pytest.mark.parametrize("max_resets", [0, None], ids=["none allowed", "default"])
def test_a_profile_that_stops_matching_cannot_idle_servers_on_the_provisioning_vlan(site, max_resets):
    tor = site.add_switch(segment="leaf1")
    site.route(subnet("10.1.1.0/24", "10.1.1.1", PROVISIONING))
    for number in range(1, 21):
        site.routed_server(f"web-{number:02}", tor, number, [f"10.1.1.{100 + number}"])
    site.settle()
    assert site.port(tor, 20).vlans == {PROVISIONING}

    site.variables["profiles"][0]["match"] = "resource_class == 'comptue'"
    before = site.snapshot()
    report = site.apply(max_resets=max_resets)
    assert site.snapshot() == before
    assert report.refuses(tor) and report.digest(tor)


@pytest.mark.parametrize("limit", [(), ["tor-1"]], ids=["both switches", "its own switch alone"])
def test_a_bond_keeps_a_member_that_is_given_the_id_of_another_switch(site, limit):
    tor, other = site.add_switch(), site.add_switch()
    node = site.ironic.node("db-01")
    site.bond(node, [(tor, 1), (tor, 2)], lacp(trunk(100, 200)))
    site.settle()
    site.ironic.ports_of(node)[1]["local_link_connection"]["switch_id"] = other.chassis_id
    before = site.snapshot()
    report = site.apply(limit=limit, max_resets=ANY_NUMBER)
    assert report.status != 0 and report.errors("db-01")
    assert site.snapshot() == before


def test_a_node_with_an_error_keeps_a_port_whose_record_was_made_anew(site):
    tor = site.add_switch()
    node = site.server("web-01", tor, 1, access(100))
    site.settle()
    site.ironic["ports"].clear()
    site.cable(node, tor, 2, {"mode": "acess"})
    assert site.apply().errors("web-01", "acess") and site.port(tor, 1).vlans == {100}
