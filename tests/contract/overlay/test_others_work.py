"""What the network team has set up is followed, used if it agrees, and never changed."""

import pytest

from tests.harness.evpn import bridges, in_each_style, lines_of, vnis_of
from tests.lab.leaves import OWN_VNI

pytestmark = pytest.mark.needs("evpn")


def is_held_back(site, leaf, number=1):
    return site.port(leaf, number).vlans <= {1}


@in_each_style
def test_a_mapping_that_agrees_is_used_and_outlives_the_tenant(site, style):
    one, two = site.add_leaf(style, route_target=None), site.add_leaf(style, route_target=None)
    site.by_hand(one, "vni", 300, 10300)
    theirs = one.switch.overlay().vlans[300]
    nodes = [site.rented(f"a-{each.number}", each, 1, "acme") for each in (one, two)]

    assert site.apply(prune_vlans=True).status == 0
    assert bridges(one, 300, two)

    site.give_back(*nodes)
    assert site.apply(prune_vlans=True).status == 0
    assert one.switch.overlay().vlans[300] == theirs and vnis_of(two) == {}


@pytest.mark.parametrize(
    ("theirs", "named"),
    [((300, 777), 777), ((300, 10300, "65000:777"), "65000:777"), ((777, 10300), 777), ((777, 7, "65000:10300"), 777)],
    ids=["another VNI", "another target", "the VNI on another VLAN", "the target on another VNI"],
)
def test_a_mapping_that_disagrees_holds_only_that_node_back(site, theirs, named):
    leaf = site.add_leaf()
    site.by_hand(leaf, "vni", *theirs)
    before = leaf.switch.overlay().vlans
    site.rented("a-1", leaf, 1, "acme")
    site.rented("g-1", leaf, 2, "globex")

    assert site.apply(allow_loss=True).errors("a-1", named)

    assert is_held_back(site, leaf) and site.port(leaf, 2).untagged == 310
    assert {vlan: each for vlan, each in leaf.switch.overlay().vlans.items() if vlan != 310} == before


def test_a_vrf_that_agrees_is_used_and_stays(site):
    leaf = site.add_leaf()
    site.with_vrfs()
    site.by_hand(leaf, "vrf", "acme", 50001)
    theirs = leaf.switch.overlay().vrfs["acme"]
    node = site.rented("a-1", leaf, 1, "acme")
    site.settle()
    assert not site.model.can("anycast_gateways") or leaf.switch.gateways()[300].vrf == "acme"

    site.give_back(node)

    assert site.apply().status == 0 and leaf.switch.overlay().vrfs["acme"] == theirs


@pytest.mark.parametrize(
    "theirs", [("acme", 777), ("acme", 50001, "65000:777"), ("other", 50001), ("other", 777, "65000:50001")], ids=str
)
def test_a_vrf_that_disagrees_holds_the_node_back(site, theirs):
    leaf = site.add_leaf()
    site.with_vrfs()
    site.by_hand(leaf, "vrf", *theirs)
    before = leaf.snapshot()
    site.rented("a-1", leaf, 1, "acme")

    assert site.apply(allow_loss=True).errors("a-1", "VRF acme", theirs[0])

    assert leaf.snapshot() == before


def test_the_network_teams_own_vni_is_given_to_no_tenant(site):
    leaf = site.add_leaf(vnis={300: OWN_VNI})
    site.rented("a-1", leaf, 1, "acme")

    assert site.apply().errors("a-1", OWN_VNI) and is_held_back(site, leaf)


def test_a_mapping_of_ours_that_someone_has_replaced_is_theirs(site):
    leaf = site.add_leaf()
    node = site.rented("a-1", leaf, 1, "acme")
    site.settle()
    site.by_hand(leaf, "no_vni", 300, 10300, keep_vlan=True)
    site.by_hand(leaf, "vni", 300, 777)

    assert site.apply(allow_loss=True).errors("a-1", 777)

    site.give_back(node)
    assert site.apply().status == 0 and vnis_of(leaf) == {300: 777}


def test_a_mapping_of_ours_that_someone_has_removed_comes_back(site):
    leaf = site.add_leaf()
    site.rented("a-1", leaf, 1, "acme")
    site.settle()
    site.by_hand(leaf, "no_vni", 300, 10300, keep_vlan=True)

    assert site.apply().status == 0 and leaf.switch.overlay().vlans[300].complete


def test_another_fabric_leaves_our_vni_and_vrf_alone(site):
    leaf = site.add_leaf()
    site.with_vrfs()
    site.rented("a-1", leaf, 1, "acme")
    site.settle()
    before = lines_of(leaf)
    for records in site.ironic.values():
        records.clear()

    site.apply(fabric="other", networks=None, tenants=None, prune_vlans=True, allow_loss=True)

    assert lines_of(leaf) == before


@pytest.mark.parametrize("lacking", ["vtep", "vtep_address", "bgp", "neighbours"])
def test_what_the_network_team_has_not_set_up_is_named(site, lacking):
    leaf = site.add_leaf(without=[lacking])
    site.rented("a-1", leaf, 1, "acme")
    before = leaf.snapshot()
    words = {"vtep": "VTEP", "vtep_address": "address", "bgp": ("bgp", "BGP"), "neighbours": "neighbour"}

    assert site.apply().errors("a-1", "tor-1", words[lacking])

    assert leaf.snapshot() == before


@pytest.mark.needs("route_targets")
def test_with_no_pattern_and_no_example_the_target_is_not_guessed(site):
    leaf = site.add_leaf(precedent=False, route_target=None)
    site.rented("a-1", leaf, 1, "acme")

    assert site.apply().errors("a-1", "rackwire_route_target") and is_held_back(site, leaf)


def test_a_first_vni_needs_no_example_if_the_target_is_given(site):
    one, two = site.add_leaf(precedent=False), site.add_leaf(precedent=False)
    for each in (one, two):
        site.rented(f"a-{each.number}", each, 1, "acme")

    assert site.apply().status == 0 and bridges(one, 300, two)


def test_without_the_variables_no_vni_is_configured(site):
    leaf = site.add_leaf(vni_base=None, vnis=None)
    site.rented("a-1", leaf, 1, "acme")

    assert site.apply().status == 0

    assert vnis_of(leaf) == {} and site.port(leaf, 1).untagged == 300
