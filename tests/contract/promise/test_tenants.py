"""A port gains a VLAN only if that is its tenant's, shared, or nobody's, and loses it when its deployment ends."""

import pytest

from tests.harness.fleet import CLEANING, IDLE, PROVISIONING, access, lacp, trunk
from tests.harness.site import Site
from tests.lab.models import DEFAULT_MODEL


@pytest.fixture
def tor(site):
    return site.add_switch()


@pytest.fixture
def plain(tmp_path):
    """Two switches, for what is the same on every model."""
    site = Site(DEFAULT_MODEL, tmp_path)
    site.tor, site.other = site.add_switch(), site.add_switch()
    return site


@pytest.fixture
def rented(site, tor):
    node = site.deployed("web-01", tor, 1, access(300), lessee="acme")
    site.settle()
    return node


@pytest.mark.parametrize("states_seen", [(), ("available",), ("cleaning", "available", "deploying")], ids=str)
def test_the_next_tenant_does_not_get_the_vlan_that_ironic_has_kept(site, model, tor, rented, states_seen):
    for state in states_seen:
        site.move(rented, state, lessee="zeta" if state == "deploying" else None)
        site.settle()
    site.move(rented, "active", lessee="zeta")
    for _ in range(2):
        assert site.apply(allow_loss=True).errors("web-01", model.port(1), 300, "acme", "rackwire_shared_vlans")
        assert site.port(tor, 1).vlans == {PROVISIONING if "deploying" in states_seen else IDLE}
    assert site.verify().status == 2
    assert site.apply(shared_vlans=300).status == 0 and site.port(tor, 1).vlans == {300}
    assert not site.apply().problems


def test_the_same_tenant_gets_its_vlan_again(site, tor, rented):
    for state in ("available", "active"):
        site.move(rented, state)
        assert not site.apply().problems
    assert site.port(tor, 1).vlans == {300} and "was=" not in site.port(tor, 1).description


def test_a_redeploy_for_another_tenant_needs_no_flag_and_cannot_be_undone(site, tor, rented):
    site.ask(site.move(rented, "active", lessee="zeta"), access(200))
    assert not site.apply().problems and site.port(tor, 1).vlans == {200}
    assert site.run("undo", undo="last", allow_loss=True).errors("web-01", "earlier deployment")
    assert site.port(tor, 1).vlans == {200}
    site.ask(rented, trunk(200, 300))
    assert site.apply(allow_loss=True).errors("web-01", 300, "acme") and site.port(tor, 1).vlans == {200}


def test_a_new_instance_shows_a_redeploy_at_a_site_without_tenants(plain):
    node = plain.deployed("web-01", plain.tor, 1, access(100), instance_uuid="first")
    plain.settle()
    plain.ask(plain.move(node, "active", instance_uuid="second"), access(200))
    assert not plain.apply().problems and plain.port(plain.tor, 1).vlans == {200}


@pytest.mark.parametrize(
    ("has_moved", "fields", "why"),
    [
        (True, {}, "no new instance_uuid or tenant shows a redeploy"),
        (False, {"instance_uuid": "second"}, "its server is running"),
        (False, {"lessee": "zeta"}, "does not show to have ended"),
        (True, {"lessee": "zeta", "instance_uuid": "first"}, "does not show to have ended"),
    ],
)
def test_what_does_not_show_a_redeploy_holds_the_node_back(plain, has_moved, fields, why):
    node = plain.deployed("web-01", plain.tor, 1, access(100), lessee="acme", instance_uuid="first")
    plain.settle()
    plain.move(node, "active", **fields) if has_moved else node.update(fields)
    plain.ask(node, access(200))
    assert plain.apply().errors("web-01", why) and plain.port(plain.tor, 1).vlans == {100}


def test_no_consent_moves_a_running_server_to_another_tenants_vlan(site, tor, rented):
    site.deployed("db-01", tor, 2, access(200), lessee="zeta")
    site.settle()
    rented["lessee"] = "zeta"
    site.ask(rented, access(200))
    assert site.apply(allow_loss=True).errors("web-01", "acme", "disown_port") and site.port(tor, 1).vlans == {300}
    assert site.operate("disown_port", {"node": "web-01"}).status == 0
    assert site.apply(adopt=True, allow_loss="web-01").status == 0 and site.port(tor, 1).vlans == {200}


def test_a_lessee_that_changes_under_a_running_server_is_an_error_and_costs_it_nothing(site, tor, rented):
    rented["lessee"] = "zeta"
    assert site.apply().errors("web-01", "acme", "does not show to have ended") and site.port(tor, 1).vlans == {300}
    rented["lessee"] = None
    assert not site.apply().problems and "tenant=acme" in site.port(tor, 1).description


@pytest.mark.parametrize("limit", [(), ("tor-2",)], ids=["whole run", "limited"])
@pytest.mark.parametrize("ironic_still_asks", [True, False])
@pytest.mark.parametrize("newcomer", ["zeta", None])
def test_a_vlan_that_runs_on_another_switch_is_its_tenants(plain, limit, ironic_still_asks, newcomer):
    first = plain.deployed("web-01", plain.tor, 1, access(300), lessee="acme")
    plain.settle()
    if not ironic_still_asks:
        plain.ask(first, access(301))
    plain.deployed("web-02", plain.other, 1, access(300), lessee=newcomer)
    plain.deployed("web-03", plain.other, 2, access(300), lessee="acme")
    assert plain.apply(limit=limit).errors("web-02", 300, "acme", "web-01")
    assert (plain.port(plain.other, 1).vlans, plain.port(plain.other, 2).vlans) == ({1}, {300})


def test_ironics_word_stands_in_for_a_switch_that_cannot_be_read(plain):
    plain.deployed("web-01", plain.tor, 1, access(300), lessee="acme")
    plain.settle()
    plain.deployed("web-02", plain.other, 1, access(300), lessee="zeta")
    plain.down = {plain.tor}
    assert plain.apply(limit=["tor-2"]).errors("web-02", 300, "acme") and plain.port(plain.other, 1).vlans == {1}


@pytest.mark.parametrize("is_same_switch", [True, False])
def test_two_tenants_that_ask_for_one_new_vlan_both_wait(plain, is_same_switch):
    second = plain.tor if is_same_switch else plain.other
    plain.deployed("web-01", plain.tor, 1, access(300), lessee="acme")
    plain.deployed("web-02", second, 2, access(300), owner="zeta")
    report = plain.apply()
    assert report.errors("web-01", "zeta", "is to get") and report.errors("web-02", "acme", "is to get")
    assert plain.port(plain.tor, 1).vlans == plain.port(second, 2).vlans == {1}


def test_a_vlan_id_means_something_else_on_another_segment(plain):
    for number, (leaf, tenant) in enumerate(((plain.tor, "acme"), (plain.other, "zeta"))):
        plain.host_variables[leaf.name]["segment"] = f"leaf{number}"
        plain.deployed(f"web-{number}", leaf, 1, access(300), lessee=tenant)
    assert not plain.apply().problems


def test_a_site_without_tenants_may_give_any_vlan_to_any_node(plain):
    nodes = [plain.deployed(f"web-{n}", leaf, n, access(300)) for n, leaf in enumerate((plain.tor, plain.other), 1)]
    for state in ("active", "available", "active"):
        for node in nodes:
            plain.move(node, state)
        assert not plain.apply().problems


def test_a_single_operation_does_not_give_a_tenants_vlan_away(plain):
    plain.deployed("web-01", plain.tor, 1, access(300), lessee="acme")
    plain.settle()
    keys = {"switch_id": "tor-2", "port_name": plain.model.port(7), **access(300)}
    assert plain.operate("update_port", keys).errors(300, "acme") and plain.port(plain.other, 7).vlans == {1}
    assert plain.operate("update_port", keys, shared_vlans=[300]).status == 0
    assert plain.port(plain.other, 7).vlans == {300}


@pytest.mark.parametrize(
    "of_first",
    [
        {},
        {"operations": [{"operation": "disown_port", "node": "db-01"}]},
        {"operations": "nonsense"},
        {"operations": [{"operation": "disown_port", "node": "db-01"}], "manage_gateways": "perhaps"},
    ],
    ids=["none", "harmless", "malformed", "bad variable"],
)
def test_nor_does_one_in_a_list_that_only_its_switch_has(plain, of_first):
    plain.deployed("web-01", plain.tor, 1, access(300), lessee="acme")
    plain.settle()
    keys = {"switch_id": "tor-2", "port_name": plain.model.port(7), **access(300)}
    plain.host_variables["tor-1"] |= of_first
    plain.host_variables["tor-2"]["operations"] = [{"operation": "update_port", **keys}]
    assert plain.run("change_ports").errors(300, "acme") and plain.port(plain.other, 7).vlans == {1}


def test_a_quarantine_in_a_list_that_only_its_switch_has_is_recorded(plain):
    node = plain.deployed("web-01", plain.other, 1, access(300))
    plain.settle()
    plain.host_variables["tor-2"]["operations"] = [{"operation": "disable_port", "node": "web-01"}]
    report = plain.run("change_ports")
    assert not plain.port(plain.other, 1).enabled and "rackwire_quarantine" in node["extra"]
    assert report.errors("tor-1", "rackwire_operations is empty")


def test_a_quarantine_is_not_lifted_onto_the_former_tenants_vlan(site, tor, rented):
    site.run("quarantine", nodes="web-01")
    site.move(rented, "active", lessee="zeta")
    assert site.run("lift_quarantine", nodes="web-01").errors("web-01", 300, "acme")
    assert not site.port(tor, 1).enabled


@pytest.mark.parametrize("is_tear_down_seen", [True, False])
def test_a_port_whose_link_was_cleared_is_released_with_its_deployment(site, model, tor, rented, is_tear_down_seen):
    second = site.cable(rented, tor, 2, access(301))
    site.settle()
    second.update(local_link_connection={}, extra={})
    assert site.apply().warnings("web-01", model.port(2), "no longer has a link") and site.port(tor, 2).vlans == {301}
    site.move(rented, "available") if is_tear_down_seen else site.move(rented, "active", instance_uuid="next")
    assert site.apply().status == 0 and site.port(tor, 2).vlans == {IDLE}


def test_such_a_port_fails_verify_where_ironic_cannot_show_the_redeploy(plain):
    node = plain.deployed("web-01", plain.tor, 1, access(100))
    second = plain.cable(node, plain.tor, 2, access(301))
    plain.settle()
    second.update(local_link_connection={}, extra={})
    plain.move(node, "active")
    assert plain.verify().errors("web-01", plain.model.port(2)) and plain.apply().status == 2
    assert plain.apply(allow_loss="web-01").status == 0 and plain.port(plain.tor, 2).vlans == {IDLE}


@pytest.mark.parametrize("obstacle", ["typo", "maintenance", "deleted port"])
def test_nothing_keeps_an_ended_deployments_vlans_on_a_bond(site, tor, obstacle):
    node = site.move(site.ironic.node("db", lessee="acme"), "active")
    group = site.bond(node, [(tor, 1), (tor, 2)], lacp(trunk(300, 301)))
    site.settle()
    site.move(node, "clean failed", maintenance=obstacle == "maintenance")
    if obstacle == "typo":
        group["extra"]["portchannel"]["mode"] = "trnk"
    elif obstacle == "deleted port":
        site.ironic["ports"].pop()
    site.apply()
    assert site.port(tor, 1).vlans == site.port(tor, 2).vlans == {IDLE} and not tor.switch.aggregates()


@pytest.mark.parametrize(
    ("fields", "shared", "vlan"), [({"lessee": "acme"}, (), IDLE), ({"lessee": "acme"}, [300], 300), ({}, (), 300)]
)
def test_without_a_cleaning_network_a_lessees_node_stays_idle(site, tor, fields, shared, vlan):
    site.variables |= {"cleaning_network": None, "shared_vlans": shared}
    node = site.deployed("web-01", tor, 1, access(300), **fields)
    for state in ("active", "available"):
        site.move(node, state)
        site.settle()
    site.move(node, "cleaning")
    report = site.apply()
    assert site.port(tor, 1).vlans == {vlan} != {CLEANING}
    assert bool(report.errors("web-01", "rackwire_cleaning_network")) is (vlan == IDLE)


def test_a_port_that_cannot_be_released_is_shut_until_it_can(site, model, tor, rented):
    tor.switch.configure(model.unreleasable(model.port(1)))
    site.move(rented, "available")
    for _ in range(2):
        assert site.apply().errors("web-01", model.port(1), "kept shut") and not site.port(tor, 1).enabled


def test_such_a_port_can_be_quarantined(site, model, tor, rented):
    tor.switch.configure(model.unreleasable(model.port(1)))
    assert site.operate("disable_port", {"node": "web-01"}).status == 0 and not site.port(tor, 1).enabled


def test_a_port_whose_marker_was_erased_is_an_error_once_its_node_is_gone(site, model, tor, rented):
    tor.switch.configure(model.described(model.port(1), "compute"))
    site.ironic.delete(rented)
    assert site.apply().errors(model.port(1), 300, "web-01")
    site.server("newcomer", tor, 1, state="enroll")
    assert site.verify().errors(model.port(1), "lost its marker")
    keys = {"switch_id": tor.name, "port_name": model.port(1)}
    assert site.operate("reset_port", keys, adopt=True, allow_loss=True).status == 0
    assert site.apply().status == 0 and site.port(tor, 1).vlans == {IDLE}


def test_a_port_that_was_set_by_hand_is_released_with_its_deployment(site, model, tor):
    node = site.deployed("web-01", tor, 1, access(300), lessee="acme")
    site.settle()
    keys = {"switch_id": tor.name, "port_name": model.port(1), **access(301)}
    assert site.operate("update_port", keys, allow_loss="web-01").status == 0
    site.move(node, "available")
    assert site.apply().status == 0 and site.port(tor, 1).vlans == {IDLE}


@pytest.mark.parametrize("is_on_another_switch", [False, True], ids=["same switch", "another switch"])
def test_two_tenants_that_have_one_vlan_are_reported_until_it_is_listed(site, tor, is_on_another_switch):
    site.deployed("web-01", tor, 1, access(300), lessee="acme")
    site.deployed("db-01", site.add_switch() if is_on_another_switch else tor, 2, access(300), lessee="zeta")
    assert not site.apply(shared_vlans=300).problems
    # With nothing to change, apply_switches looks at each switch alone.
    for report in [site.verify()] if is_on_another_switch else [site.apply(), site.verify()]:
        assert len(report.warnings("acme", "zeta", "both on VLAN 300")) == 1 and not report.errors("300")
    assert not site.apply(shared_vlans=300).problems


def test_a_node_that_is_denied_a_contested_vlan_on_one_segment_changes_on_no_other(site):
    first, second = (site.add_switch(segment=name) for name in ("leaf1", "leaf2"))
    site.cable(site.deployed("web-01", first, 1, access(300), lessee="acme"), second, 1, access(300))
    site.deployed("db-01", first, 2, access(300), lessee="zeta")
    assert site.apply().errors("web-01", "is to get") and site.port(second, 1).vlans != {300}


def test_the_longest_marker_fits_every_family(site, tor):
    """The lab's switches refuse or cut a description that is too long for them."""
    site.variables["fabric"] = "f" * 32
    node = site.deployed("n" * 63, tor, 1, trunk(300, *range(302, 340, 2)), lessee="p" * 32, instance_uuid="first")
    site.settle()
    site.ask(site.move(node, "active", lessee="q" * 32, instance_uuid="second"), access(200))
    site.settle()
    assert site.run("quarantine", nodes="n" * 63, ironic_cloud=None, ironic_files="/nowhere.json").status == 0
    assert not site.port(tor, 1).enabled and site.port(tor, 1).description.endswith("]")
    assert site.apply().lines[0] == "tor-1: nothing to change"
