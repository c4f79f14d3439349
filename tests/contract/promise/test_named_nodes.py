"""A run for some nodes leaves the other switches alone, unless a node may have something there."""

import json

import pytest

from tests.harness.fleet import IDLE, PROVISIONING, access, lacp, trunk
from tests.harness.site import Site
from tests.lab.models import DEFAULT_MODEL, models_that_can, one_of_each_family
from tests.lab.switch import Neighbour
from tests.promise.ironic import View

ON_EACH_FAMILY = pytest.mark.parametrize("model", one_of_each_family(), ids=str)


@pytest.fixture
def model():
    return DEFAULT_MODEL


@pytest.fixture
def site(model, tmp_path):
    """web-01 is on tor-1, which hears it, and db-01 on tor-2."""
    site = Site(model, tmp_path)
    site.own, site.other = site.add_switch(), site.add_switch()
    site.node = site.deployed("web-01", site.own, 1, access(100))
    site.nic = site.ironic["ports"][0]
    site.db = site.deployed("db-01", site.other, 1, access(200))
    site.own.switch.learned_macs[site.nic["address"]] = model.port(1)
    site.settle()
    site.other.switch.log.clear()
    return site


def forget(site):
    """Go on as another controller would, with a journal of its own."""
    site.variables["journal_dir"] += "/another"


def recable(site, nic, leaf, number):
    nic["local_link_connection"] = {"switch_id": leaf.chassis_id, "port_id": site.model.port(number)}


@ON_EACH_FAMILY
def test_another_switch_is_not_logged_in_to(site):
    site.ask(site.node, access(101))
    assert site.apply(nodes="web-01", allow_loss=True).status == 0 and site.port(site.own, 1).untagged == 101
    assert site.verify(nodes="web-01").lines[0].endswith("can talk")
    assert site.run("import_switches", nodes="web-01", check=True).status == 0
    assert site.other.switch.log == []


def test_nor_for_a_deploy_or_an_undeploy_without_a_tenant(site):
    site.move(site.node, "available")
    assert site.apply(nodes="web-01").status == 0 and site.port(site.own, 1).untagged == IDLE
    assert site.verify(nodes="web-01").status == 0
    assert site.apply(nodes="web-01", phase="provisioning").status == 0
    assert site.port(site.own, 1).untagged == PROVISIONING
    site.move(site.node, "active")
    assert site.apply(nodes="web-01").status == 0 and site.port(site.own, 1).untagged == 100
    assert site.other.switch.log == []


@pytest.mark.parametrize("playbook", ["apply_switches", "verify"])
def test_a_dead_one_is_neither_a_problem_nor_in_the_report(site, playbook):
    site.down.add(site.other)
    report = site.run(playbook, nodes="web-01")
    assert (report.status, report.problems) == (0, ()) and "tor-2" not in "".join(report.lines)


@pytest.mark.parametrize("playbook", ["apply_switches", "verify", "quarantine", "lift_quarantine", "import_switches"])
def test_the_nodes_own_dead_switch_fails_the_run(site, playbook):
    site.down.add(site.own)
    assert site.run(playbook, nodes="web-01", check=playbook == "import_switches").errors("tor-1")


@pytest.mark.parametrize("playbook", ["verify", "import_switches"])
def test_and_is_no_reason_to_seek_a_stray_cable(site, playbook):
    site.down.add(site.own)
    assert site.run(playbook, nodes="web-01", check=True).status == 2 and site.other.switch.log == []


def test_nor_is_a_member_that_is_not_bundled_while_it_hears_its_nic(site, model):
    node = site.ironic.node("bonded")
    site.bond(node, [(site.own, 5)], lacp(trunk(100, 200)))
    site.settle()
    mac = site.ironic.ports_of(node)[0]["address"]
    site.own.switch.neighbours[model.port(5)] = Neighbour(mac, mac)
    model.keep_from_bundling(site.own.switch, model.port(5))
    site.other.switch.log.clear()
    assert site.verify(nodes="bonded").errors("bonded", model.port(5)) and site.other.switch.log == []


@pytest.mark.parametrize("model", models_that_can("peer_link")[:1], ids=str)
def test_a_switch_that_has_only_its_peer_link_left_brings_in_its_peer_and_no_other(model, tmp_path):
    site = Site(model, tmp_path)
    own, peer = site.add_pair(IDLE, 100)
    third = site.add_switch()
    site.server("web-01", own, 1, access(100))
    own.switch.learned_macs[site.ironic["ports"][0]["address"]] = model.port(1)
    site.settle()
    third.switch.log.clear()
    own.switch.links_down.add(model.uplink)
    assert site.verify(nodes="web-01").lines[0].endswith("has errors")
    peer.switch.links_down.add(model.uplink)
    assert site.verify(nodes="web-01").lines[0].endswith("cannot talk") and third.switch.log == []


@ON_EACH_FAMILY
def test_a_dead_switch_that_had_to_be_searched_is_a_warning(site):
    site.server("new", site.own, 2, access(100))
    site.down.add(site.other)
    report = site.apply(nodes="new")
    assert report.status == 0 and report.warnings("tor-2 could not be searched")
    assert site.port(site.own, 2).untagged == 100


def test_so_it_is_for_a_quarantine_and_its_lifting(site):
    site.down.add(site.other)
    for playbook, is_enabled in (("quarantine", False), ("lift_quarantine", True)):
        report = site.run(playbook, nodes="web-01")
        assert report.status == 0 and report.warnings("tor-2 could not be searched")
        assert site.port(site.own, 1).enabled is is_enabled


@pytest.mark.parametrize("playbook", ["apply_switches", "quarantine"])
def test_but_it_is_an_error_if_the_journal_has_a_port_of_the_node_there(site, playbook):
    recable(site, site.ironic.ports_of(site.db)[0], site.own, 2)
    site.down.add(site.other)
    assert site.run(playbook, nodes="db-01").errors("tor-2")


def test_a_searched_switch_with_nothing_of_the_node_keeps_its_own_faults_to_itself(site, model):
    site.other.switch.links_down.add(model.uplink)
    site.own.switch.learned_macs.clear()
    report = site.verify(nodes="web-01")
    assert site.other.switch.log and (report.status, report.problems) == (0, ())


@pytest.mark.parametrize("playbook", ["verify", "import_switches"])
def test_a_stray_cable_is_sought(site, model, playbook):
    site.own.switch.learned_macs.clear()
    site.own.switch.links_down.add(model.port(1))
    site.other.switch.learned_macs[site.nic["address"]] = model.port(1)
    assert site.run(playbook, nodes="web-01", check=True).naming("web-01", f"is on tor-2 {model.port(1)}")


def test_a_former_port_on_another_switch_is_released(site):
    forget(site)
    recable(site, site.nic, site.other, 2)
    assert site.verify(nodes="web-01", allow_loss=True).errors("tor-1", "is not as intended")
    assert site.apply(nodes="web-01", allow_loss=True).status == 0
    assert (site.port(site.own, 1).untagged, site.port(site.other, 2).untagged) == (IDLE, 100)


def test_also_one_that_a_run_with_a_limit_left_behind(site):
    recable(site, site.nic, site.other, 2)
    assert site.apply(limit=["tor-2"]).status == 0
    assert site.apply(nodes="web-01", allow_loss=True).status == 0
    assert site.port(site.own, 1).untagged == IDLE


def test_a_quarantine_that_only_another_switchs_marker_has_follows_the_cable(site):
    assert site.run("quarantine", nodes="web-01", view=View(is_read_only=True)).status == 0
    assert "quarantine" not in json.dumps(site.node)
    forget(site)
    recable(site, site.nic, site.other, 2)
    site.apply(nodes="web-01", allow_loss=True)
    assert not site.port(site.other, 2).enabled


def test_a_quarantine_shuts_a_former_port(site):
    forget(site)
    recable(site, site.nic, site.other, 2)
    assert site.run("quarantine", nodes="web-01").status == 0
    assert not site.port(site.own, 1).enabled


@pytest.mark.parametrize("lessee", ["acme", None], ids=["deleted", "uncabled"])
def test_an_ended_deployment_leaves_a_port_that_ironic_has_lost(site, lessee):
    node = site.deployed("two", site.own, 3, access(300), lessee=lessee)
    second = site.cable(node, site.other, 3, access(300))
    site.settle()
    forget(site)
    if lessee:
        site.ironic["ports"].remove(second)
    else:
        second["local_link_connection"] = {}
    site.move(node, "available")
    site.apply(nodes="two")
    assert site.port(site.other, 3).untagged == IDLE


def test_another_tenants_vlan_on_a_switch_that_is_left_out_is_not_gained(site):
    theirs = site.deployed("theirs", site.other, 3, access(300), lessee="acme")
    mine = site.deployed("mine", site.own, 3, access(301), lessee="zenith")
    site.settle()
    site.ask(theirs, access(302))  # so that only the marker shows whose 300 is
    site.ask(mine, access(300))
    assert site.apply(nodes="mine", allow_loss=True).errors("mine", "acme", "tor-2")
    assert site.port(site.own, 3).untagged == 301


def test_a_node_without_a_cable_still_gets_its_verdict(site):
    site.ironic.port(site.ironic.node("loose"), "x", local_link_connection={})
    report = site.verify(nodes="loose")
    assert report.status == 2 and report.lines[0].endswith("cannot be shown to talk")


def test_another_switchs_silence_does_not_pass_for_a_search(site):
    site.deployed("web-02", site.own, 2, access(100))
    third = site.add_switch()
    site.reached_as[third.name] = site.other

    assert site.apply(nodes="web-02").warnings(third.name, "could not be searched")
