"""A mend gives a port only what Ironic bears out, always shuts a quarantined one, and never makes the file worse."""

import shutil

import pytest

from tests.harness.evpn import Evpn
from tests.harness.fleet import IDLE, access, lacp
from tests.harness.fragments import STALE, assert_whole, fragment_of, keeping_fragments, path_of, rebuild, services_of
from tests.harness.rails import Pod
from tests.promise.ironic import View

READ_ONLY = View(is_read_only=True)
PARTIAL_RUNS = {
    "another node": lambda site, _leaf: site.apply(nodes="other"),
    "the driver": lambda site, leaf: site.call(leaf, 3, access(300)),
    "a quarantine": lambda site, _leaf: site.run("quarantine", nodes="other"),
    "an operation": lambda site, leaf: site.operate("reset_port", port(site, leaf, 9)),
}
in_each_partial_run = pytest.mark.parametrize("run", PARTIAL_RUNS.values(), ids=PARTIAL_RUNS)


def port(site, leaf, number):
    return {"switch_id": leaf.name, "port_name": site.model.port(number)}


def is_on(site, leaf, number, vlan):
    return site.port(leaf, number).enabled and site.port(leaf, number).untagged == vlan


@pytest.fixture
def leaf(site):
    leaf = site.add_switch()
    site.deployed("other", leaf, 3, access(300), lessee="initech")
    return leaf


def idled_by_an_old_fragment(site, leaf):
    node = site.move(site.deployed("web-01", leaf, 1, access(100)), "available")
    site.settle()
    old = fragment_of(site, leaf)
    site.move(node, "active", lessee="acme")
    site.settle()
    rebuild(leaf, old)
    return node


@in_each_partial_run
@pytest.mark.parametrize("is_wiped", [False, True], ids=["idled", "wiped"])
def test_a_node_that_was_let_again_does_not_get_its_former_tenants_vlan(site, leaf, run, is_wiped):
    node = idled_by_an_old_fragment(site, leaf)
    if is_wiped:
        rebuild(leaf, "")
    site.ask(site.move(node, "active", lessee="globex"), access(200))
    assert run(site, leaf).status == 0 and not is_on(site, leaf, 1, 100)
    assert site.apply().status == 0 and is_on(site, leaf, 1, 200)


def test_a_run_for_another_node_restores_a_deployment_that_goes_on(site, leaf):
    idled_by_an_old_fragment(site, leaf)
    assert site.apply(nodes="other").warnings(STALE, "web-01") and is_on(site, leaf, 1, 100)


@pytest.mark.parametrize("nodes", [None, "new", "other"])
def test_a_recabled_port_does_not_get_its_former_servers_vlan(site, leaf, model, nodes):
    node = idled_by_an_old_fragment(site, leaf)
    site.ironic.ports_of(node)[0]["local_link_connection"]["port_id"] = model.port(5)
    site.deployed("new", leaf, 1, access(200), lessee="globex")
    site.apply(nodes=nodes)
    assert not is_on(site, leaf, 1, 100)
    assert site.apply().status == 0 and is_on(site, leaf, 1, 200) and is_on(site, leaf, 5, 100)
    assert not site.apply().naming(STALE)


def test_a_bond_that_was_let_again_does_not_get_its_former_tenants_vlan(site, leaf):
    node = site.move(site.ironic.node("db-01", lessee="acme"), "active")
    group = site.bond(node, [(leaf, 1), (leaf, 2)], lacp(access(100)))
    site.settle()
    rebuild(leaf, "")
    site.move(node, "active", lessee="globex")
    group["extra"]["portchannel"] = lacp(access(200))
    assert site.call(leaf, 3, access(300)).status == 0 and not is_on(site, leaf, 1, 100)
    assert site.apply().status == 0 and is_on(site, leaf, 1, 200)


def test_a_port_that_was_set_by_hand_does_not_pass_to_a_tenant(site, leaf):
    assert site.operate("reset_port", port(site, leaf, 1)).status == 0
    old = fragment_of(site, leaf)
    assert site.operate("update_port", port(site, leaf, 1) | {"mode": "access", "native_vlan": 150}).status == 0
    rebuild(leaf, old)
    site.deployed("new", leaf, 1, access(200), lessee="globex")
    site.apply()
    assert not is_on(site, leaf, 1, 150)


@pytest.mark.needs("routed_ports", "evpn")
def test_a_rail_that_was_let_again_does_not_return_to_its_former_vrf(model, tmp_path):
    site = keeping_fragments(Pod(model, tmp_path), tmp_path)
    first, second = site.add_leaves()
    node = site.gpu("gpu-01", [(first, 1), (second, 1)])
    site.gpu("other", [(first, 2), (second, 2)])
    site.settle()
    rebuild(first, "")
    site.rent(node, "globex")
    site.apply(nodes="other")
    in_vrfs = {name for name, view in first.switch.routed_ports().items() if view.vrf == "acme"}
    assert in_vrfs == {model.port(2)}


def test_a_port_that_cannot_be_restored_leaves_its_former_tenants_vlan(site, leaf):
    node = site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    site.settle()
    old = fragment_of(site, leaf)
    site.ask(site.move(node, "active", lessee="globex"), access(200))
    site.settle()
    rebuild(leaf, old)
    assert site.run("quarantine", nodes="other").warnings(STALE, "web-01", "only shut")
    assert not site.port(leaf, 1).enabled
    assert site.apply().status == 0 and is_on(site, leaf, 1, 200)


@pytest.mark.parametrize(("playbook", "nodes"), [("quarantine", "web-01"), ("apply_switches", "other")])
@pytest.mark.parametrize("is_wiped", [False, True], ids=["stale", "wiped"])
def test_a_quarantine_comes_back_though_its_vlan_is_gone(site, leaf, playbook, nodes, is_wiped):
    node = site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    site.settle()
    old = fragment_of(site, leaf)
    site.ask(site.move(node, "active", lessee="globex"), access(200))
    site.settle()
    site.run("quarantine", nodes="web-01")
    rebuild(leaf, "" if is_wiped else old)
    assert site.run(playbook, nodes=nodes).status == 0 and not site.port(leaf, 1).enabled
    assert site.run("lift_quarantine", nodes="web-01").status == 0 and is_on(site, leaf, 1, 200)
    assert 200 in leaf.switch.vlans()


@pytest.mark.parametrize("is_quarantine_first", [False, True], ids=["at once", "after a run without Ironic"])
def test_another_switchs_fragment_is_taken_off_again(site, leaf, is_quarantine_first):
    wrong = site.add_switch()
    site.variables["allowed_vlans"] = "2-4000"
    site.deployed("held", leaf, 1, access(200), lessee="globex")
    site.deployed("web-02", leaf, 2, access(200), lessee="globex")
    for number in (1, 3, 4):
        site.deployed(f"far-{number}", wrong, number, access(100), lessee="acme")
    site.settle()
    site.run("quarantine", nodes="held", view=READ_ONLY)
    for playbook in ("quarantine", "lift_quarantine") * 2:
        site.run(playbook, nodes="far-1")
    had = [site.port(leaf, number) for number in (1, 2, 3)]
    rebuild(leaf, fragment_of(site, wrong))
    assert site.verify().errors(STALE, "held", "another switch")
    if is_quarantine_first:
        assert site.operate("disable_port", port(site, leaf, 9)).warnings(str(path_of(site, leaf)), "keeps")
        assert "far-" not in fragment_of(site, leaf)
    report = site.apply()
    assert report.status == 0 and report.warnings(STALE, "held")
    assert [site.port(leaf, number) for number in (1, 2, 3)] == had and not is_on(site, leaf, 4, 100)
    assert "far-" not in fragment_of(site, leaf) and not site.apply().naming(STALE)


@pytest.mark.parametrize("is_by_name", [False, True], ids=["of a node", "of a port"])
def test_a_quarantine_that_is_put_back_on_another_switchs_marker_spares_that_node(site, leaf, is_by_name):
    wrong = site.add_switch()
    site.variables["allowed_vlans"] = "2-4000"
    site.deployed("far", wrong, 1, access(100), lessee="acme")
    if is_by_name:
        site.operate("update_port", port(site, leaf, 1) | access(200))
        site.operate("disable_port", port(site, leaf, 1))
    else:
        site.deployed("held", leaf, 1, access(200), lessee="globex")
        site.settle()
        site.run("quarantine", nodes="held")
    site.settle()
    had = site.port(leaf, 1)
    rebuild(leaf, fragment_of(site, wrong))

    for _ in range(2):
        # Policy keeps the port from getting its own VLAN back, so it is only shut.
        assert site.apply(allowed_vlans="2-199,300").status != 0
        assert is_on(site, wrong, 1, 100) and not site.port(leaf, 1).enabled

    assert site.apply().status == 0 and site.port(leaf, 1) == had and is_on(site, wrong, 1, 100)


@pytest.mark.parametrize("is_operation_first", [False, True])
def test_a_quarantined_spare_does_not_keep_the_vlan_of_another_switchs_fragment(site, leaf, is_operation_first):
    wrong = site.add_switch()
    site.variables["allowed_vlans"] = "2-4000"
    site.cable(site.deployed("held", leaf, 1, access(200), lessee="globex"), leaf, 2)
    site.deployed("far", wrong, 2, access(100), lessee="acme")
    site.settle()
    assert site.run("quarantine", nodes="held").status == 0
    rebuild(leaf, fragment_of(site, wrong))
    if is_operation_first:
        site.operate("disable_port", port(site, leaf, 9))

    assert site.apply().status == 0

    assert not site.port(leaf, 2).enabled and 100 not in site.port(leaf, 2).vlans
    assert site.run("lift_quarantine", nodes="held").status == 0
    assert site.port(leaf, 2).enabled and 100 not in site.port(leaf, 2).vlans and not site.apply().naming(STALE)


@pytest.mark.needs("routed_ports")
def test_a_wiped_switch_does_not_get_back_the_address_that_someone_gave_a_quarantined_port(site, leaf, model):
    site.deployed("held", leaf, 1, access(200), lessee="globex")
    site.settle()
    try:
        leaf.switch.configure(model.routed_port(model.port(1)))
    except ValueError:
        pytest.skip("this switch wants the port's VLANs removed first")
    assert site.run("quarantine", nodes="held").status == 0
    rebuild(leaf, "")

    assert site.apply().status == 0

    assert is_on(site, leaf, 3, 300) and not (site.port(leaf, 1).enabled or site.port(leaf, 1).routed)


def test_a_refused_run_leaves_the_file_its_own_lines(site, leaf):
    wrong = site.add_switch()
    site.deployed("far-1", wrong, 3, access(100), lessee="acme")
    site.settle()
    rebuild(leaf, fragment_of(site, wrong))
    assert site.apply(approved_plan="plan-0000000000000000").refuses(leaf)
    assert "far-1" not in fragment_of(site, leaf)
    rebuild(leaf, fragment_of(site, leaf))
    assert is_on(site, leaf, 3, 300)


@pytest.mark.parametrize("number", [3, 9], ids=["a server's port", "a blank port"])
@pytest.mark.parametrize("meanwhile", ["nothing", "a run", "a revision"])
def test_a_quarantine_without_the_folder_outlasts_the_file(site, leaf, number, meanwhile):
    site.settle()
    if meanwhile == "a revision":
        assert site.operate("disable_port", port(site, leaf, 8)).status == 0
    old = fragment_of(site, leaf)
    assert site.operate("disable_port", port(site, leaf, number), fragment_dir=None).status == 0
    if meanwhile == "a run":
        assert not site.apply().naming(STALE)
    rebuild(leaf, old)
    assert site.verify().errors(STALE, "quarantine is gone")
    assert site.apply().status == 0 and not site.port(leaf, number).enabled
    assert site.operate("enable_port", port(site, leaf, number)).status == 0
    assert not site.apply().naming(STALE) and site.port(leaf, number).enabled


@pytest.mark.parametrize("is_bonded", [False, True], ids=["port", "bond"])
def test_a_new_tenant_without_the_folder_outlasts_the_file(site, leaf, is_bonded):
    node = site.move(site.ironic.node("web-01", lessee="acme"), "active")
    if is_bonded:
        settings, key = site.bond(node, [(leaf, 1), (leaf, 2)], lacp(access(100)))["extra"], "portchannel"
    else:
        settings, key = site.cable(node, leaf, 1, access(100))["extra"], "switchport"
    site.settle()
    site.move(node, "active", lessee="globex")
    settings[key] = lacp(access(200)) if is_bonded else access(200)
    assert site.apply(fragment_dir=None).status == 0
    rebuild(leaf, fragment_of(site, leaf))
    assert site.apply(nodes="other").warnings(STALE, "web-01", "acme") and is_on(site, leaf, 1, 200)
    assert not site.apply().naming(STALE)


@pytest.mark.parametrize("is_before_the_file", [False, True], ids=["in this journal", "in another, before the file"])
def test_a_quarantine_that_was_lifted_without_the_folder_stays_lifted(site, leaf, tmp_path, is_before_the_file):
    assert site.apply(**{"fragment_dir": None} if is_before_the_file else {}).status == 0
    site.run("quarantine", nodes="other", fragment_dir=None)
    elsewhere = {"journal_dir": str(tmp_path / "elsewhere")} if is_before_the_file else {}
    site.run("lift_quarantine", nodes="other", fragment_dir=None, **elsewhere)
    for _ in range(2):
        assert not site.apply().naming(STALE) and site.port(leaf, 3).enabled


@in_each_partial_run
def test_a_run_on_a_wiped_switch_drops_no_server_from_the_file(site, leaf, run):
    site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    site.bond(site.ironic.node("db-01"), [(leaf, 5), (leaf, 6)], lacp(access(120)))
    site.deployed("held", leaf, 2, access(100), lessee="acme")
    site.settle()
    site.run("quarantine", nodes="held", view=READ_ONLY)
    had = [site.port(leaf, number) for number in (1, 2, 5, 6)]
    rebuild(leaf, "")
    assert run(site, leaf).status == 0 and not site.port(leaf, 2).enabled
    is_up = site.port(leaf, 3).enabled
    rebuild(leaf, fragment_of(site, leaf))
    assert [site.port(leaf, number) for number in (1, 2, 5, 6)] == had and site.port(leaf, 3).enabled == is_up
    assert not site.apply().naming(STALE)


@pytest.mark.needs("evpn")
def test_a_quarantine_on_a_wiped_leaf_keeps_its_vnis_in_the_file(model, tmp_path):
    site = keeping_fragments(Evpn(model, tmp_path), tmp_path)
    site.variables["journal_dir"] = str(tmp_path / "journal")
    site.with_vrfs()
    leaf = site.add_leaf()
    site.rented("web-01", leaf, 1, "acme")
    site.rented("web-02", leaf, 2, "globex")
    site.settle()
    had = services_of(leaf)
    rebuild(leaf, "")
    report = site.run("quarantine", nodes="web-02", view=READ_ONLY)
    assert report.warnings(str(path_of(site, leaf)), "earlier lines") and not site.port(leaf, 2).enabled
    shutil.rmtree(tmp_path / "journal")
    rebuild(leaf, fragment_of(site, leaf))
    assert services_of(leaf) == had
    assert site.apply().warnings(STALE, "web-02") and not site.port(leaf, 2).enabled


@pytest.mark.needs("evpn")
def test_a_quarantine_that_is_repeated_on_a_wiped_leaf_leaves_its_ports_to_be_mended(model, tmp_path):
    site = keeping_fragments(Evpn(model, tmp_path), tmp_path)
    site.variables["journal_dir"] = str(tmp_path / "journal")
    leaf = site.add_leaf()
    node = site.move(site.rented("web-01", leaf, 1, "acme"), "available")
    site.cable(node, leaf, 2)
    site.settle()
    site.move(node, "active")
    site.settle()
    assert site.run("quarantine", nodes="web-01", view=READ_ONLY).status == 0
    had = [site.port(leaf, number).vlans for number in (1, 2)]
    rebuild(leaf, "")
    assert site.run("quarantine", nodes="web-01", view=READ_ONLY).status == 0

    assert site.apply().status == 0

    assert [site.port(leaf, number).vlans for number in (1, 2)] == had == [{300}, {IDLE}]
    assert not any(site.port(leaf, number).enabled for number in (1, 2))


@pytest.mark.parametrize("is_crossed", [False, True], ids=["on the same VLANs", "on each other's VLANs"])
@pytest.mark.needs("evpn", "anycast_gateways")
def test_the_fragment_of_a_leaf_that_has_the_same_networks(model, tmp_path, is_crossed):
    site = keeping_fragments(Evpn(model, tmp_path), tmp_path)
    site.with_vrfs()
    by_leaf = [(300, 301), (301, 300)] if is_crossed else [(300, 300), (301, 301)]
    for network, vlans in zip(site.variables["networks"], by_leaf, strict=False):
        (subnet,) = network["subnets"]
        network["subnets"] = [
            subnet | {"name": f"{subnet['name']}-{number}", "segment": f"leaf{number}", "vlan": vlan}
            for number, vlan in enumerate(vlans, start=1)
        ]
    leaf, wrong = site.add_leaf(segment="leaf1"), site.add_leaf(segment="leaf2")
    for each in (leaf, wrong):
        site.rented(f"a-{each.number}", each, 1, "acme", 300)
        site.rented(f"b-{each.number}", each, 2, "acme", 301)
    site.settle()
    had = services_of(leaf)
    rebuild(leaf, fragment_of(site, wrong))

    assert site.apply().status == 0 and services_of(leaf) == had


@pytest.mark.needs("evpn", "peer_link")
def test_what_a_leaf_has_for_its_peer_is_not_remade_in_silence(model, tmp_path):
    site = keeping_fragments(Evpn(model, tmp_path), tmp_path)
    site.with_vrfs()
    first, second = site.add_leaf_pair()
    site.rented("web-02", second, 2, "acme")
    site.settle()
    old = fragment_of(site, second)
    site.rented("web-01", first, 1, "globex")
    assert not site.apply().naming(STALE)
    had = services_of(second)
    rebuild(second, old)
    assert site.verify().errors(STALE, second.name)
    assert site.apply().warnings(STALE, second.name, "VRF globex") and services_of(second) == had
    assert_whole(site)


@pytest.mark.needs("pairs")
def test_a_half_that_is_mended_is_not_half_applied(site):
    first, second = site.add_pair(IDLE, 100)
    site.bond(site.ironic.node("db-01"), [(first, 1), (second, 1)], lacp(access(100)))
    site.settle()
    rebuild(second, "")
    report = site.apply(limit=[second.name])
    assert report.warnings(STALE, "db-01") and not report.naming("half applied") and is_on(site, second, 1, 100)
