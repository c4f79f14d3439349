"""The other tool loads an old fragment. `verify` fails, and by default the next run mends that and says so."""

import shutil

import pytest

from tests.harness.evpn import Evpn, in_each_style, vnis_of
from tests.harness.fleet import IDLE, access, lacp, trunk
from tests.harness.fragments import STALE, fragment_of, keeping_fragments, path_of, rebuild, services_of
from tests.harness.rails import Pod
from tests.promise.ironic import View

READ_ONLY = View(is_read_only=True)


@pytest.fixture
def leaf(site, tmp_path):
    """Its journal is lost after each run, as in AWX, so that the fragment is all that a run has."""
    run = site.run

    def run_and_forget(*arguments, **options):
        report = run(*arguments, **options)
        shutil.rmtree(tmp_path / "journal", ignore_errors=True)
        return report

    site.variables["journal_dir"], site.run = str(tmp_path / "journal"), run_and_forget
    return site.add_switch()


def earlier(site, *leaves):
    site.settle()
    return {leaf: fragment_of(site, leaf) for leaf in leaves}


def assert_mended(site, stale, *names):
    """Each of the `names` is told of. The ports are then as they were, and no later run has anything to say."""
    had, current = (
        {leaf: look(leaf) for leaf in stale} for look in (services_of, lambda each: fragment_of(site, each))
    )
    for leaf, fragment in stale.items():
        rebuild(leaf, fragment)
    verified = site.verify()
    assert verified.status != 0 and all(verified.errors(STALE, name) for name in names)
    assert {leaf: fragment_of(site, leaf) for leaf in stale} == current
    report = site.apply()
    assert report.status == 0 and all(report.warnings(STALE, name) for name in names)
    for leaf in stale:
        ports, gateways, _, overlay, routed = services_of(leaf)
        # An uplink keeps any VLAN that it has.
        for name in (name for name, port in ports.items() if site.model.uplink not in (name, port.channel)):
            assert ports[name] == had[leaf][0][name]
        assert (ports.keys(), gateways, overlay, routed) == (had[leaf][0].keys(), had[leaf][1], *had[leaf][3:])
    mended = site.snapshot()
    assert not site.apply().naming(STALE) and site.snapshot() == mended


def back_with_its_former_tenant(site, leaf):
    node = site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    stale = earlier(site, leaf)
    site.ask(site.move(node, "active", lessee="globex"), access(200))
    site.settle()
    rebuild(leaf, stale[leaf])
    return node


def test_a_new_tenant_on_the_same_node(site, leaf):
    node = site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    stale = earlier(site, leaf)
    site.ask(site.move(node, "active", lessee="globex"), access(200))
    site.settle()
    assert_mended(site, stale, "acme", "web-01")


def test_a_new_node_on_the_port_of_a_deleted_one(site, leaf):
    old = site.deployed("old", leaf, 1, access(100), lessee="acme")
    stale = earlier(site, leaf)
    site.move(old, "available")
    site.settle()
    site.ironic.delete(old)
    site.deployed("new", leaf, 1, access(200), lessee="globex")
    site.settle()
    assert_mended(site, stale, "new")


def test_a_vlan_that_is_another_tenants_now(site, leaf):
    """Ironic shows the same deployment, so nothing but the revision tells this from an edit by hand."""
    node = site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    stale = earlier(site, leaf)
    site.ask(node, access(101))
    assert site.apply(allow_loss="web-01").status == 0
    site.deployed("web-02", leaf, 2, access(100), lessee="globex")
    site.settle()
    assert_mended(site, stale, "web-01", "web-02")


def test_a_vlan_that_was_handed_over_with_its_node(site, leaf):
    node = site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    stale = earlier(site, leaf)
    site.move(node, "active", lessee="globex")
    assert site.apply(shared_vlans=100).status == 0
    assert_mended(site, stale, "web-01")


def test_a_node_in_maintenance_leaves_the_former_tenants_vlan_too(site, leaf):
    node = site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    stale = earlier(site, leaf)
    site.ask(site.move(node, "active", lessee="globex"), access(200))
    site.settle()
    node["maintenance"] = True
    assert_mended(site, stale, "web-01")


def test_bonds_that_came_and_went(site, leaf):
    first = site.move(site.ironic.node("db-01", lessee="acme"), "active")
    site.bond(first, [(leaf, 1), (leaf, 2)], lacp(trunk(100, 101)))
    second = site.move(site.ironic.node("db-02"), "available")
    site.bond(second, [(leaf, 3), (leaf, 4)], lacp(trunk(200, 201)))
    stale = earlier(site, leaf)
    site.move(first, "available")
    site.settle()
    site.move(second, "active", lessee="globex")
    site.settle()
    assert_mended(site, stale, "db-01", "db-02")


def test_a_port_that_was_set_by_hand(site, leaf, model):
    def put_on(vlan):
        keys = {"switch_id": leaf.name, "port_name": model.port(1), "mode": "access", "native_vlan": vlan}
        assert site.operate("update_port", keys, allow_loss=True).status == 0

    put_on(100)
    stale = earlier(site, leaf)
    put_on(101)
    assert_mended(site, stale, model.port(1))


def test_a_quarantine_that_only_the_switch_recorded(site, leaf):
    site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    stale = earlier(site, leaf)
    site.run("quarantine", nodes="web-01", view=READ_ONLY)
    assert_mended(site, stale, "quarantine is gone")
    assert not site.port(leaf, 1).enabled
    assert site.run("lift_quarantine", nodes="web-01").status == 0 and site.port(leaf, 1).enabled


@pytest.mark.parametrize("playbook", ["apply_switches", "quarantine"])
def test_a_run_for_another_node_shuts_it_again(site, leaf, playbook):
    site.servers(leaf, 2)
    stale = earlier(site, leaf)
    site.run("quarantine", nodes="web-01", view=READ_ONLY)
    rebuild(leaf, stale[leaf])
    assert site.run(playbook, nodes="web-02").warnings(STALE, "web-01")
    assert not site.port(leaf, 1).enabled


def test_a_quarantine_of_a_port_that_the_old_fragment_lacks(site, leaf, model):
    stale = earlier(site, leaf)
    site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    site.settle()
    site.run("quarantine", nodes="web-01", view=READ_ONLY)
    site.operate("disable_port", {"switch_id": leaf.name, "port_name": model.port(2)})
    assert_mended(site, stale, model.port(1), model.port(2))


def test_a_lifted_quarantine_that_comes_back(site, leaf, model):
    site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    spare = {"switch_id": leaf.name, "port_name": model.port(2)}
    site.settle()
    site.run("quarantine", nodes="web-01")
    site.operate("disable_port", spare)
    stale = earlier(site, leaf)
    assert site.run("lift_quarantine", nodes="web-01").status == site.operate("enable_port", spare).status == 0
    assert_mended(site, stale, model.port(1), model.port(2))
    assert site.port(leaf, 1).enabled and site.port(leaf, 2).enabled


@pytest.mark.parametrize("view", [View(), READ_ONLY], ids=["recorded", "unrecorded"])
def test_a_new_quarantine_on_top_of_one_that_came_back_stays(site, leaf, view):
    site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    site.settle()
    site.run("quarantine", nodes="web-01")
    stale = earlier(site, leaf)
    site.run("lift_quarantine", nodes="web-01")
    rebuild(leaf, stale[leaf])
    site.run("quarantine", nodes="web-01", view=view)
    assert site.apply().status == 0 and not site.port(leaf, 1).enabled


@pytest.mark.parametrize("is_held", [True, False], ids=["quarantine", "lift"])
def test_a_run_without_the_folder_is_not_taken_back(site, leaf, is_held):
    site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    site.settle()
    site.run("quarantine", nodes="web-01", view=READ_ONLY)
    site.run("lift_quarantine", nodes="web-01", view=READ_ONLY, **{} if is_held else {"fragment_dir": None})
    if is_held:
        site.run("quarantine", nodes="web-01", view=READ_ONLY, fragment_dir=None)
    assert not site.apply().naming(STALE)
    assert site.port(leaf, 1).enabled != is_held


def test_an_old_copy_of_the_file_shuts_no_port_again(site, leaf, model):
    site.deployed("web-01", leaf, 1, access(100))
    theirs = {"switch_id": leaf.name, "port_name": model.port(2)}
    site.settle()
    site.operate("disable_port", theirs)
    old = fragment_of(site, leaf)
    site.operate("enable_port", theirs)
    path_of(site, leaf).write_text(old)
    assert not site.apply().naming(STALE) and site.port(leaf, 2).enabled


def test_the_journal_stands_in_for_a_file_that_was_taken_back_too(site):
    leaf = site.add_switch()
    site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    stale = earlier(site, leaf)
    site.run("quarantine", nodes="web-01", view=READ_ONLY)
    path_of(site, leaf).write_text(stale[leaf])
    assert_mended(site, stale, "quarantine is gone")


def test_an_edit_by_hand_still_needs_consent(site, leaf, model):
    node = site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    site.settle()
    site.ask(node, trunk(100, 101))
    site.apply(allow_loss="web-01")
    leaf.switch.configure(model.vlans(102) + model.add_vlan(model.port(1), 102))
    report = site.apply()
    assert report.errors("web-01", "rackwire_allow_loss") and not report.naming(STALE)


def test_an_edit_in_ironic_since_still_needs_consent(site, leaf):
    node = back_with_its_former_tenant(site, leaf)
    site.ask(node, access(201))
    assert site.apply().errors("web-01", "rackwire_allow_loss")
    assert site.port(leaf, 1).untagged == 200


def test_the_tenant_whom_the_old_fragment_never_knew_keeps_its_vlan_to_itself(site, leaf):
    node = back_with_its_former_tenant(site, leaf)
    site.move(node, "active", lessee="initech")
    assert site.apply().errors("web-01", "globex", 200)
    assert site.port(leaf, 1).untagged == IDLE


def test_a_port_gets_nothing_back_that_is_another_tenants_by_now(site, leaf):
    node = site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    stale = earlier(site, leaf)
    site.ask(node, access(101))
    site.apply(allow_loss="web-01")
    rebuild(leaf, stale[leaf])
    for _ in range(2):
        assert site.apply(tenants={"globex": {"vlans": 101}}).errors(STALE, "web-01", "globex")
        assert site.port(leaf, 1).untagged == 100
    assert site.apply().status == 0 and site.port(leaf, 1).untagged == 101


def test_the_reviewed_plan_is_the_one_that_mends(site, leaf):
    node = site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    stale = earlier(site, leaf)
    site.move(node, "available")
    site.settle()
    rebuild(leaf, stale[leaf])
    assert site.apply(approved_plan="plan-0000000000000000").refuses(leaf)
    assert site.apply(approved_plan=site.apply(check=True).digest(leaf)).warnings(STALE, "web-01")
    assert site.port(leaf, 1).untagged == IDLE


@pytest.mark.needs("pairs")
def test_both_halves_of_a_bond(site):
    first, second = site.add_pair(IDLE, 100, 200)
    node = site.move(site.ironic.node("db-01", lessee="acme"), "active")
    group = site.bond(node, [(first, 1), (second, 1)], lacp(access(100)))
    site.settle()
    site.run("quarantine", nodes="db-01")
    stale = earlier(site, first, second)
    site.run("lift_quarantine", nodes="db-01")
    site.move(node, "active", lessee="globex")
    group["extra"]["portchannel"] = lacp(access(200))
    site.settle()
    assert_mended(site, stale, first.name, second.name)


@in_each_style
def test_a_vlan_and_its_gateway_that_were_another_tenants(model, style, tmp_path):
    site = keeping_fragments(Evpn(model, tmp_path), tmp_path)
    site.with_vrfs()
    leaf = site.add_leaf(style)
    node = site.rented("web-01", leaf, 1, "acme")
    stale = earlier(site, leaf)
    site.give_back(node)
    site.settle()
    site.ask(site.move(node, "active", lessee="globex"), access(310))
    site.settle()
    assert_mended(site, stale, "web-01")


@pytest.mark.needs("evpn")
def test_a_vni_that_is_another_tenants_now(model, tmp_path):
    site = keeping_fragments(Evpn(model, tmp_path), tmp_path)
    leaf, other = site.add_leaf(), site.add_leaf()
    site.rented("web-01", leaf, 1, "acme")
    stale = earlier(site, leaf)
    site.variables["vnis"] |= {300: 19300}
    assert site.apply(allow_loss="web-01").status == 0
    site.variables["vnis"] |= {310: 10300}
    site.rented("web-02", other, 1, "globex")
    site.settle()
    assert_mended(site, stale, "web-01")
    assert vnis_of(leaf) == {300: 19300}


@pytest.mark.needs("routed_ports", "evpn")
def test_a_rail_in_its_former_tenants_vrf(model, tmp_path):
    site = keeping_fragments(Pod(model, tmp_path), tmp_path)
    first, second = site.add_leaves()
    node = site.gpu("gpu-01", [(first, 1), (second, 1)])
    stale = earlier(site, first, second)
    site.rent(node, "globex")
    site.settle()
    assert_mended(site, stale, "gpu-01")
