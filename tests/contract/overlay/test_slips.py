"""Mistakes in the inventory that only another switch shows to be harmful."""

import copy

import pytest

from tests.harness.evpn import bridges, vnis_of
from tests.harness.fleet import IDLE, access
from tests.harness.tenants import TENANTS

pytestmark = pytest.mark.needs("evpn")
with_a_peer_link = pytest.mark.needs("evpn", "peer_link")


def test_a_tenant_without_servers_keeps_its_vni(site):
    leaf = site.add_leaf(vnis={IDLE: "none", 200: "none"})
    site.by_hand(leaf, "vni", 200, 10300)
    site.rented("g-1", leaf, 1, "globex", 200)

    assert site.apply().errors("g-1", 10300, "acme") and site.port(leaf, 1).untagged != 200


def test_ironic_stands_in_for_a_leaf_that_is_not_read(site):
    one, two = (site.add_leaf(segment=each) for each in ("leaf1", "leaf2"))
    site.rented("a-1", two, 1, "acme", 200)
    site.settle()
    site.rented("g-1", one, 1, "globex", 200)
    site.down.add(two)

    assert site.apply(limit=[one.name]).errors("g-1", 10200, "a-1") and not bridges(one, 200, two, loosely=True)


def test_a_network_moves_to_another_vlan_with_its_vni(site):
    leaves = [site.add_leaf() for _ in range(2)]
    site.with_vrfs()
    nodes = [site.rented(f"a-{each.number}", each, 1, "acme") for each in leaves]
    site.settle()
    site.variables["networks"] = copy.deepcopy(site.variables["networks"])
    site.variables["networks"][0]["subnets"][0]["vlan"] = 305
    for node in nodes:
        site.ask(node, access(305))

    assert site.apply().status != 0 and vnis_of(leaves[0]) == {300: 10300}
    assert site.apply(allow_loss=True).status == 0

    assert vnis_of(leaves[0]) == {305: 10300} and bridges(leaves[0], 305, leaves[1])


def test_leaves_that_number_differently_are_named(site):
    site.add_leaf(), site.add_leaf(vni_base=20000)

    assert site.apply().warnings("rackwire_vni_base", "tor-1", "tor-2")


@pytest.fixture
def pair(site):
    """Only its first switch has a server."""
    leaves = site.add_leaf_pair()
    site.rented("a-1", leaves[0], 1, "acme")
    site.settle()
    return leaves


@with_a_peer_link
def test_a_pair_that_the_inventory_forgets_keeps_its_vnis_and_gets_no_more(site, pair):
    del site.variables["switch_pairs"]
    site.rented("g-1", pair[0], 2, "globex")

    assert site.apply().errors("g-1", "rackwire_switch_pairs")
    assert site.apply(vni_base=20000, allow_loss=True).errors("tor-2", "rackwire_switch_pairs")

    assert [vnis_of(each) for each in pair] == [{300: 10300}] * 2


@pytest.mark.parametrize("slip", [{"vni_base": 20000}, {"vni_base": None}, {"route_target": "1:{vni}"}], ids=str)
def test_a_pair_has_one_numbering(site, pair, slip):
    site.host_variables["tor-2"] |= slip
    before = site.snapshot()

    assert site.apply(allow_loss=True).errors("tor-1", "tor-2", f"rackwire_{min(slip)}")

    assert site.snapshot() == before


@pytest.mark.parametrize("host", ["tor-1", "tor-2"])
@pytest.mark.parametrize("way", ["limit", "approval"])
def test_a_pair_is_renumbered_on_both_switches_or_on_neither(site, pair, host, way):
    renumbering = {"vni_base": 20000, "allow_loss": True}
    digest = site.apply(check=True, **renumbering).digest(site.reached_as[host])

    report = site.apply(**renumbering, **({"limit": [host]} if way == "limit" else {"approved_plan": digest}))

    assert report.errors(host, "pair") and not report.errors("has an error")
    assert [vnis_of(each) for each in pair] == [{300: 10300}] * 2
    assert site.apply(**renumbering).status == 0 and [vnis_of(each) for each in pair] == [{300: 20300}] * 2


RENUMBERINGS = {
    "VRF": {"tenants": TENANTS | {"acme": TENANTS["acme"] | {"vrf": {"vni": 50009}}}},
    "targets": {"route_target": "64999:{vni}"},
}


def numbers_of(leaf):
    overlay = leaf.switch.overlay()
    return [(each.vni, each.imports, each.exports) for each in (overlay.vlans[300], overlay.vrfs["acme"])]


@pytest.mark.parametrize("host", ["tor-1", "tor-2"])
@pytest.mark.parametrize("way", ["limit", "approval"])
@pytest.mark.parametrize("what", RENUMBERINGS)
@pytest.mark.needs("route_targets")
def test_so_are_its_vrfs_and_its_targets(site, host, way, what):
    pair = site.add_leaf_pair()
    site.with_vrfs()
    site.rented("a-1", pair[0], 1, "acme")
    site.settle()
    before, renumbering = numbers_of(pair[0]), RENUMBERINGS[what] | {"allow_loss": True}
    digest = site.apply(check=True, **renumbering).digest(site.reached_as[host])

    report = site.apply(**renumbering, **({"limit": [host]} if way == "limit" else {"approved_plan": digest}))

    assert report.errors(host, "pair") and [numbers_of(each) for each in pair] == [before] * 2
    assert site.apply(**renumbering).status == 0 and numbers_of(pair[0]) == numbers_of(pair[1]) != before


@pytest.mark.parametrize("what", RENUMBERINGS)
@pytest.mark.needs("route_targets")
def test_a_call_renumbers_no_switch_of_a_pair_whatever_the_consent(site, what):
    pair = site.add_leaf_pair()
    site.with_vrfs()
    site.rented("a-1", pair[0], 1, "acme")
    site.settle()
    before = numbers_of(pair[0])
    site.variables |= RENUMBERINGS[what] | {"allow_loss": True}

    assert site.call(pair[0], 1, access(300)).errors("tor-2") and [numbers_of(each) for each in pair] == [before] * 2


@pytest.mark.needs("route_targets")
def test_a_renumbering_that_collides_on_one_switch_of_a_pair_names_the_collision(site):
    pair = site.add_leaf_pair()
    site.with_vrfs()
    for leaf in pair:
        site.rented(f"a-{leaf.number}", leaf, 1, "acme")
    site.settle()
    site.by_hand(pair[1], "vrf", "other", 50009)
    before = numbers_of(pair[0])

    report = site.apply(**RENUMBERINGS["VRF"], allow_loss=True)

    assert report.errors("tor-2", "VRF other") and [numbers_of(each) for each in pair] == [before] * 2


def test_a_call_does_not_fail_for_a_vrf_that_only_the_peers_server_needs(site):
    pair = site.add_leaf_pair()
    site.with_vrfs()
    site.by_hand(pair[1], "vrf", "acme", 50009)
    site.rented("a-1", pair[0], 1, "acme")
    assert site.apply().errors("tor-2", "VRF acme")
    site.rented("g-1", pair[1], 2, "globex")

    report = site.call(pair[1], 2, access(310))

    assert report.status == 0 and site.port(pair[1], 2).untagged == 310


def test_a_switch_that_keeps_a_vni_for_its_peers_server_has_an_error(site, pair):
    assert site.apply(vni_base=20000).errors("tor-2", "rackwire_allow_loss=a-1")
