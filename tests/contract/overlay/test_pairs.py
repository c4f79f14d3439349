"""A pair answers as one leaf, so its switches must always have the same VNIs."""

import pytest

from tests.harness.evpn import bridges, vnis_of
from tests.harness.fleet import IDLE, access, lacp

pytestmark = pytest.mark.needs("evpn")


@pytest.fixture
def pair(site):
    site.with_vrfs()
    return site.add_leaf_pair()


@pytest.fixture
def operation(site, pair):
    """For the port of a node that has just been deployed for acme."""
    node = site.rented("a-1", pair[0], 1, "acme")
    site.give_back(node)
    site.settle()
    site.move(node, "active", lessee="p-1")
    return place(site, pair[0]) | {"mode": "access", "native_vlan": 300}


def place(site, leaf, number=1):
    return {"switch_id": leaf.name, "port_name": site.model.port(number)}


def test_a_bond_across_the_pair_is_bridged_to_another_leaf_from_both(site, pair):
    remote = site.add_leaf()
    site.rented("a-2", remote, 1, "acme")
    node = site.move(site.ironic.node("a-1", lessee="p-1"), "active")
    site.bond(node, [(each, 1) for each in pair], lacp(access(300)))

    assert site.apply().status == 0

    assert all(bridges(each, 300, remote) for each in pair)


def test_a_vni_stays_on_both_while_either_has_a_server_on_it(site, pair):
    leaving, _ = (site.rented(f"a-{each.number}", each, 1, "acme") for each in pair)
    site.settle()
    site.give_back(leaving)

    assert site.apply().status == 0
    assert site.apply(limit=["tor-1"]).status == 0

    assert [vnis_of(each) for each in pair] == [{300: 10300}] * 2


def test_nothing_is_removed_while_the_other_switch_is_out_of_reach(site, pair):
    leaving, _ = (site.rented(f"a-{each.number}", each, 1, "acme") for each in pair)
    site.settle()
    site.give_back(leaving)
    site.down.add(pair[1])

    site.apply()

    assert vnis_of(pair[0]) == {300: 10300} and site.port(pair[0], 1).untagged != 300


def test_a_switch_outside_the_limit_is_named_and_not_changed(site, pair):
    site.rented("a-1", pair[0], 1, "acme")
    before = pair[1].snapshot()

    assert site.apply(limit=["tor-1"]).warnings("tor-2", "VNI", 300)

    assert pair[1].snapshot() == before
    assert site.apply(limit=["tor-2"]).status == 0 and vnis_of(pair[1]) == {300: 10300}


def test_the_peers_own_mapping_of_the_vlan_holds_the_node_back(site, pair):
    site.by_hand(pair[1], "vni", 300, 777)
    site.rented("a-1", pair[0], 1, "acme")

    assert site.apply().errors("a-1", "tor-2", 777)

    assert vnis_of(pair[0]) == {} and site.port(pair[0], 1).untagged != 300


def test_a_single_operation_reaches_both_and_is_undone_on_both(site, pair, operation):
    before = site.snapshot()
    planned = site.operate("update_port", operation, check=True)
    assert site.snapshot() == before

    digests = [planned.digest(each) for each in pair]
    assert site.operate("update_port", operation, approved_plan=digests).status == 0

    assert [vnis_of(each) for each in pair] == [{300: 10300}] * 2
    assert not site.model.can("anycast_gateways") or pair[1].switch.gateways()[300].vrf == "acme"
    assert "acme" in pair[1].switch.overlay().vrfs and site.is_saved(pair[1])
    assert site.run("undo", undo="last", allow_loss=True).status == 0
    assert [vnis_of(each) for each in pair] == [{}, {}]


def test_resetting_the_last_port_takes_the_vni_from_both(site, pair):
    node = site.rented("a-1", pair[0], 1, "acme")
    site.settle()
    site.give_back(node)

    assert site.operate("reset_port", place(site, pair[0])).status == 0

    assert [vnis_of(each) for each in pair] == [{}, {}]
    assert "acme" not in pair[1].switch.overlay().vrfs


def call(site, leaf, method, **keys):
    """As Ironic's conductor makes it, for the first port."""
    port = place(site, leaf) | {"switch_id": leaf.chassis_id}
    return site.run("answer_calls", limit=[leaf.name], calls=[{"method": method, **port, **keys}])


def test_a_call_of_ironics_reaches_both(site, pair, operation):
    assert call(site, pair[0], "update_port", mode="access", native_vlan=300).status == 0

    assert [vnis_of(each) for each in pair] == [{300: 10300}] * 2


def test_a_call_of_ironics_leaves_the_vni_that_the_peers_server_needs(site, pair):
    leaving, _ = (site.rented(f"a-{each.number}", each, 1, "acme") for each in pair)
    site.settle()
    site.give_back(leaving)

    assert call(site, pair[0], "reset_port").status == 0

    assert site.port(pair[0], 1).untagged != 300 and [vnis_of(each) for each in pair] == [{300: 10300}] * 2


def test_a_tear_down_brings_the_idle_vlans_vni_to_both_though_the_peer_reads_no_other_leaf(site, pair):
    site.variables["vnis"] = {}
    leaving = site.rented("a-1", pair[0], 1, "acme")
    site.rented("g-1", site.add_leaf(), 1, "globex")
    site.settle()
    site.move(leaving, "deleting")
    assert not any(IDLE in each.switch.overlay().vlans for each in pair)

    assert call(site, pair[0], "reset_port").status == 0

    assert [each.switch.overlay().vlans[IDLE].vni for each in pair] == [10000 + IDLE] * 2


def test_an_operation_that_is_tried_again_reaches_a_peer_that_was_down(site, pair, operation):
    site.down.add(pair[1])
    assert site.operate("update_port", operation).errors("tor-2")
    site.down.clear()

    assert site.operate("update_port", operation).status == 0

    assert vnis_of(pair[1]) == {300: 10300}


@pytest.mark.parametrize("way", ["run", "operation", "call"])
def test_neither_gets_a_vni_while_one_is_misspelt(site, pair, operation, way):
    site.variables["switch_pairs"] = [[pair[0].name, "tor2"]]

    report = {
        "run": site.apply,
        "operation": lambda: site.operate("update_port", operation),
        "call": lambda: call(site, pair[0], "update_port", mode="access", native_vlan=300),
    }[way]()

    assert report.errors("'tor2', which the inventory lacks")
    assert site.port(pair[0], 1).untagged == IDLE and [vnis_of(each) for each in pair] == [{}, {}]


@pytest.mark.parametrize("way", ["run", "call"])
def test_a_port_is_released_while_one_is_misspelt_and_its_vni_stays(site, pair, way):
    node = site.rented("a-1", pair[0], 1, "acme")
    site.settle()
    site.give_back(node)
    site.variables["switch_pairs"] = [[pair[0].name, "tor2"]]

    report = site.apply() if way == "run" else call(site, pair[0], "reset_port")

    assert report.status == 0 and report.warnings("'tor2', which the inventory lacks")
    assert site.port(pair[0], 1).untagged == IDLE and vnis_of(pair[0]) == {300: 10300}


def test_an_operation_for_no_switch_is_still_an_error(site, pair, operation):
    good = {"operation": "update_port", **operation}

    assert site.run("change_ports", operations=[good, good | {"switch_id": "tor-9"}]).errors("tor-9")


@pytest.mark.needs("peer_link")
@pytest.mark.parametrize("is_mapped", [False, True], ids=["not mapped", "down"])
def test_a_server_is_not_said_to_talk_while_the_peers_vni_does_not_work(site, pair, is_mapped):
    site.rented("a-1", pair[0], 1, "acme")
    site.rented("a-2", site.add_leaf(), 1, "acme")
    site.apply(limit=[] if is_mapped else ["tor-1", "tor-3"])
    pair[1].switch.vnis_down = {10300}

    report = site.verify(nodes="a-1")

    assert report.errors("a-1", 10300, "tor-2") and not report.lines[0].endswith("can talk")


@pytest.mark.needs("peer_link")
@pytest.mark.parametrize("slip", [{}, {"vnis": {300: 777}, "networks": None}], ids=["alone", "with another VNI"])
def test_a_pair_that_the_inventory_forgets_keeps_the_vni_for_its_peer(site, pair, slip):
    site.rented("a-1", pair[0], 1, "acme")
    site.settle()

    report = site.apply(switch_pairs=None, **slip)

    assert vnis_of(pair[1]) == {300: 10300}
    assert bool(report.errors("tor-2", "rackwire_switch_pairs")) == bool(slip)
