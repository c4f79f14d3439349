"""With default settings no running server loses anything, a node is held back whole, and all else goes ahead."""

import re
import time
from copy import deepcopy
from unittest.mock import patch

import pytest

from tests.harness.fleet import IDLE, PROVISIONING, Records, access, lacp, trunk
from tests.harness.site import Site
from tests.lab.models import DEFAULT_MODEL
from tests.promise.ironic import View


@pytest.fixture
def tor(site):
    return site.add_switch()


@pytest.fixture
def plain(tmp_path):
    site = Site(DEFAULT_MODEL, tmp_path)
    site.tor = site.add_switch()
    return site


def running(site, leaf, count):
    nodes = [site.deployed(f"web-{n:02}", leaf, n, access(100)) for n in range(1, count + 1)]
    site.settle()
    return nodes


def flag_in(report):
    return re.search(r"-e rackwire_allow_loss=(\S+)$", report.lines[-1])[1]


def edit_all(site):
    for port in site.ironic["ports"]:
        port["extra"] = {"switchport": access(101)}


def remove_all_settings(site):
    for port in site.ironic["ports"]:
        port["extra"] = {}


def empty_ironic(site):
    site.ironic = Records()


@pytest.mark.parametrize("mistake", [edit_all, remove_all_settings, empty_ironic])
def test_a_mass_mistake_cuts_nobody_off_and_the_flag_that_check_mode_shows_lets_it_through(site, tor, mistake):
    running(site, tor, 3)
    before = site.snapshot()
    mistake(site)
    assert site.apply().refuses(tor) and site.snapshot() == before
    flag = flag_in(site.apply(check=True))
    assert flag == "web-01,web-02,web-03"
    report = site.apply(allow_loss=flag)
    assert report.status == 0 and report.warnings("web-03") and 100 not in site.port(tor, 3).vlans


def test_only_the_edited_node_is_held_back(site, tor):
    edited, undeployed, named = running(site, tor, 3)
    site.ask(edited, access(101)), site.move(undeployed, "available"), site.ask(named, access(102))
    report = site.apply(allow_loss=named["uuid"])
    assert report.errors() == report.errors("web-01", "-e rackwire_allow_loss=web-01") != []
    assert [site.port(tor, n).vlans for n in (1, 2, 3)] == [{100}, {IDLE}, {102}]
    assert 101 not in site.port(tor, 1).vlans | tor.switch.ports()[site.model.uplink].vlans


def test_named_nodes_do_not_count_against_the_limit(plain):
    for node in running(plain, plain.tor, 3):
        plain.ask(node, access(101))
    assert len(plain.apply(max_resets=1, check=True, allow_loss="web-01").errors("rackwire_max_resets is 1")) == 2
    assert plain.apply(max_resets=1, allow_loss="web-01,web-02").status == 0


@pytest.mark.parametrize(("consent", "vlan"), [({}, 100), ({"max_resets": 1}, 101), ({"allow_loss": "web-01"}, 101)])
def test_one_digest_approves_the_plan_with_consent_and_without(plain, consent, vlan):
    edited, undeployed = running(plain, plain.tor, 2)
    plain.ask(edited, access(101)), plain.move(undeployed, "available")
    planned = plain.apply(check=True)
    assert f"  tor-1 {plain.model.port(1)} web-01: VLAN 100 → 101 (held back)" in planned.lines
    plain.apply(approved_plan=planned.digest(plain.tor), **consent)
    assert [plain.port(plain.tor, n).vlans for n in (1, 2)] == [{vlan}, {IDLE}]


def test_a_node_named_like_a_boolean_stands_only_for_itself(plain):
    nodes = running(plain, plain.tor, 2)
    nodes[0]["name"] = "1"
    edit_all(plain)
    plain.apply(allow_loss="1")
    assert [plain.port(plain.tor, n).vlans for n in (1, 2)] == [{101}, {100}]


def test_a_whole_racks_life_needs_no_flag(site, tor):
    nodes = [site.deployed(f"web-{n}", tor, n, access(300 + n % 2), lessee=f"t{n % 2}") for n in range(1, 9)]
    tor.switch.learned_macs = {f"52:54:00:aa:00:{n:02x}": site.model.port(n) for n in range(1, 9)}
    for state in ("active", "rescuing", "active", "cleaning", "available", "deploying", "active", "replace"):
        tor.replace_switch() if state == "replace" else [site.move(node, state) for node in nodes]
        assert not site.apply().problems
    assert site.port(tor, 8).vlans == {300} and site.apply().lines == ("tor-1: nothing to change",)


@pytest.mark.needs("pairs")
def test_no_bond_is_split_where_one_switch_has_more_losses_than_the_other(site):
    pair = site.add_pair(IDLE, 100, 101)
    groups = [site.bond(site.ironic.node(f"db-{n}"), [(leaf, n) for leaf in pair], lacp(access(100))) for n in (1, 2)]
    single = site.server("single", pair[0], 5, access(100))
    site.settle()
    before = [site.forwarding(leaf) for leaf in pair]
    for group in groups:
        group["extra"]["portchannel"] = lacp(access(101))
    site.ask(single, access(101))
    report = site.apply(max_resets=2)
    assert report.errors("db-1", "held back on tor-2") and [site.forwarding(leaf) for leaf in pair] == before


@pytest.mark.needs("pairs")
def test_an_undo_that_one_half_refuses_is_made_on_neither(site, model):
    pair = site.add_pair(IDLE, 100, 101)
    group = site.bond(site.ironic.node("db"), [(leaf, 5) for leaf in pair], lacp(access(100)))
    site.settle()
    group["extra"]["portchannel"] = lacp(trunk(101, 100))
    assert site.apply(allow_loss="db").status == 0
    channel = site.port(pair[0], 5).channel
    pair[0].switch.configure(model.described(channel, f"{pair[0].switch.ports()[channel].description} blue"))
    before = [site.forwarding(leaf) for leaf in pair]
    assert site.run("undo", undo="last", allow_loss="db").errors("db", "tor-1", "has changed since")
    assert [site.forwarding(leaf) for leaf in pair] == before and not site.apply().problems


@pytest.mark.parametrize("obstacle", ["down", "no such port", "not approved"])
def test_a_node_with_single_ports_on_two_switches_changes_on_both_or_neither(plain, obstacle):
    other = plain.add_switch()
    node = plain.deployed("web-01", plain.tor, 1, access(100))
    second = plain.cable(node, other, 1, access(200))
    plain.deployed("bystander", plain.tor, 2, access(100))
    options = {"approved_plan": plain.apply(check=True).digest(plain.tor)} if obstacle == "not approved" else {}
    plain.down = {other} if obstacle == "down" else set()
    if obstacle == "no such port":
        second["local_link_connection"]["port_id"] = plain.model.port(99)
    assert plain.apply(**options).errors("web-01", "held back on tor-1", "tor-2")
    assert [plain.port(plain.tor, n).vlans for n in (1, 2)] == [{1}, {100}]


def test_a_tear_down_goes_ahead_on_the_switch_that_answers(plain):
    other = plain.add_switch()
    node = plain.deployed("web-01", plain.tor, 1, access(100))
    plain.cable(node, other, 1, access(200))
    plain.settle()
    plain.move(node, "available")
    plain.down = {other}
    assert plain.apply().errors("tor-2") and plain.port(plain.tor, 1).vlans == {IDLE}


def test_a_server_that_is_heard_on_a_phase_network_is_not_moved(site, model, tor):
    assert_heard_server_is_not_moved(site, model, tor, PROVISIONING)


def test_a_server_that_is_heard_on_a_default_vlan_that_leaves_the_switch_is_not_moved(plain):
    assert_heard_server_is_not_moved(plain, plain.model, plain.tor, 1)


def assert_heard_server_is_not_moved(site, model, tor, vlan):
    tor.switch.configure(model.vlans(PROVISIONING) + model.access_port(model.port(1), vlan))
    tor.switch.configure(model.add_vlan(model.uplink, vlan))
    node = site.deployed("web-01", tor, 1, access(100))
    tor.switch.learned_macs = {site.ironic.ports_of(node)[0]["address"]: model.port(1)}
    assert site.apply().errors("web-01", "has heard a server") and site.port(tor, 1).vlans == {vlan}
    assert site.apply(allow_loss="web-01").status == 0 and site.port(tor, 1).vlans == {100}


def test_a_node_from_a_restored_database_says_how_it_is_freed(plain):
    node = plain.deployed("web-01", plain.tor, 1, trunk(100, 110), lessee="acme")
    backup = dict(node)
    plain.move(node, "active")
    plain.settle()
    node.update(backup)
    plain.ask(node, trunk(100, 110, 200))
    assert plain.apply().errors("web-01", "disown_port") and plain.port(plain.tor, 1).vlans == {100, 110}
    assert plain.operate("disown_port", {"node": "web-01"}).status == 0
    assert plain.apply(adopt=True).status == 0 and plain.port(plain.tor, 1).vlans == {100, 110, 200}


def test_the_flag_for_all_losses_keeps_the_names_that_were_given_and_points_out_a_typo(plain):
    nodes = running(plain, plain.tor, 3)
    for node in nodes:
        plain.ask(node, access(200))
    lines = plain.apply(allow_loss="web-01,web-2", check=True).lines
    assert "If all of these losses are meant, add -e rackwire_allow_loss=web-01,web-02,web-03" in lines
    assert "No loss in this run goes by 'web-2', as given in rackwire_allow_loss" in lines


def test_a_named_node_that_the_limit_leaves_out_is_reported(plain):
    running(plain, plain.tor, 1)
    plain.add_switch()
    assert plain.apply(nodes="web-01", limit=["tor-2"]).warnings("web-01", "tor-1", "--limit")


def test_a_node_is_not_split_when_anothers_error_brings_one_switch_within_its_count(plain):
    other = plain.add_switch()
    nodes = running(plain, plain.tor, 2)
    for number, node in enumerate(nodes, start=1):
        plain.cable(node, other, number, access(100))
    plain.settle()
    for port in plain.ironic["ports"]:
        port["extra"]["switchport"] = access(200)
    plain.tor.switch.configure(plain.model.unreleasable(plain.model.port(2)))
    assert plain.apply(max_resets=1).errors("web-01")
    assert plain.port(plain.tor, 1).vlans == plain.port(other, 1).vlans


def test_an_old_export_in_a_new_file_proves_nothing(site, tor):
    (node,) = running(site, tor, 1)
    site.move(node, "available")
    site.settle()
    old = View(export_age=0, old_records=deepcopy(site.ironic))
    site.move(node, "active")
    site.settle()
    assert site.apply(view=old).errors("web-01", "older than its deployment") and site.port(tor, 1).vlans == {100}
    site.move(node, "available")
    assert not site.apply(view=View(export_age=0)).problems and site.port(tor, 1).vlans == {IDLE}


def test_an_old_export_does_not_give_a_former_tenants_vlan_even_with_consent(plain):
    node = plain.deployed("web-01", plain.tor, 1, access(300), lessee="acme")
    plain.settle()
    old = View(export_age=0, old_records=deepcopy(plain.ironic))
    plain.ask(plain.move(node, "active", lessee="zeta"), access(200))
    plain.settle()
    assert plain.apply(view=old, allow_loss=True).errors("web-01", 300) and plain.port(plain.tor, 1).vlans == {200}


@pytest.mark.parametrize("cleaning_network", ["access/native_vlan=11", None])
def test_an_ironic_that_is_rebuilt_with_the_old_uuids_proves_nothing(site, tor, cleaning_network):
    site.variables["cleaning_network"] = cleaning_network
    (node,) = running(site, tor, 1)
    site.make_anew(node, "enroll")
    for state in ("manageable", "cleaning", "available"):
        site.move(node, state)
        report = site.apply()
        assert site.port(tor, 1).vlans == {100}
    assert report.errors("web-01", "made anew")
    site.move(node, "active")
    assert not site.apply().problems
    site.move(node, "available")
    assert not site.apply().problems and site.port(tor, 1).vlans == {IDLE}


def test_a_node_that_is_undeployed_and_managed_between_two_runs_is_released(plain):
    (node,) = running(plain, plain.tor, 1)
    plain.move(node, "manageable")
    assert not plain.apply().problems and plain.port(plain.tor, 1).vlans == {IDLE}


@pytest.mark.parametrize("ending", ["state", "hour"])
def test_staging_holds_until_the_nodes_state_changes_or_for_an_hour(site, tor, ending):
    node = site.move(site.deployed("web-01", tor, 1, access(100)), "available")
    site.settle()
    staging = {"nodes": "web-01", "phase": "provisioning"}
    digest = site.apply(check=True, **staging).digest(tor)
    with patch("time.time", return_value=time.time() + 30):
        assert site.apply(approved_plan=digest, **staging).status == 0
    assert site.apply(**staging).lines == ("tor-1: nothing to change",)
    report = site.apply()
    assert report.status == 0 and report.warnings("web-01", "staged") and site.port(tor, 1).vlans == {PROVISIONING}
    assert site.verify().status == 0
    if ending == "state":
        site.move(node, "available")
    with patch("time.time", return_value=time.time() + (3700 if ending == "hour" else 0)):
        assert not site.apply().problems and site.port(tor, 1).vlans == {IDLE}


def test_switches_that_only_ironic_has_ids_for_are_not_taken_for_each_other(site, model):
    leaves = [site.add_switch(switch_id=None) for _ in range(2)]
    for leaf in leaves:
        (port,) = site.ironic.ports_of(site.server(f"on-{leaf.name}", leaf, 1, access(100 + leaf.number)))
        port["local_link_connection"]["switch_info"] = leaf.name
    site.reached_as = dict(zip(site.reached_as, reversed(leaves), strict=True))
    before = site.snapshot()
    assert site.apply().errors("tor-1", "Ironic knows tor-1 as") and site.snapshot() == before
    site.reached_as = {leaf.name: leaf for leaf in leaves}
    assert site.apply().status == 0


def test_a_recabled_member_of_a_bond_is_held_back_with_its_flag(site, model, tor):
    site.bond(site.ironic.node("db"), [(tor, 1), (tor, 2)], lacp(access(100)))
    site.settle()
    before = site.snapshot()
    site.ironic["ports"][1]["local_link_connection"]["port_id"] = model.port(3)
    assert site.apply().errors("db", "-e rackwire_allow_loss=db") and site.snapshot() == before
    assert site.apply(allow_loss="db").status == 0 and site.port(tor, 3).channel and site.port(tor, 2).vlans == {IDLE}
