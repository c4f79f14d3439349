"""A tenant comes to a leaf with its first server, and goes with its last."""

import pytest

from tests.harness.evpn import bridges, in_each_style, rented_for_now, routes, vnis_of
from tests.lab.models import models_that_can

pytestmark = pytest.mark.needs("evpn")


@in_each_style
def test_a_tenants_servers_are_bridged_between_leaves(site, style):
    one, two = site.add_leaf(style), site.add_leaf(style)
    site.rented("a-1", one, 1, "acme")
    site.rented("a-2", two, 1, "acme")
    site.rented("g-1", two, 2, "globex")

    assert site.apply().status == 0

    assert (vnis_of(one), vnis_of(two)) == ({300: 10300}, {300: 10300, 310: 10310})
    assert bridges(one, 300, two)
    assert not bridges(one, 300, two, 310, loosely=True)
    assert site.is_saved(one)
    before = site.snapshot()
    assert site.apply().status == 0
    assert site.snapshot() == before


@in_each_style
@pytest.mark.needs("anycast_gateways")
def test_two_tenants_with_one_prefix_are_routed_apart(site, style):
    one, two = site.add_leaf(style), site.add_leaf(style)
    site.with_vrfs()
    site.rented("a-1", one, 1, "acme")
    site.rented("a-2", two, 1, "acme", 301)
    site.rented("g-1", one, 2, "globex")
    site.rented("g-2", two, 2, "globex", 311)

    assert site.apply().status == 0

    assert routes(one, 300, two, 301)
    assert routes(one, 310, two, 311)
    for here, there in [(300, 311), (310, 301)]:
        assert not routes(one, here, two, there, loosely=True)
    assert not routes(one, 300, one, 310, loosely=True)
    before = site.snapshot()
    assert site.apply().status == 0
    assert site.snapshot() == before


@in_each_style
def test_a_tenant_leaves_nothing_behind(site, style):
    leaf = site.add_leaf(style, prune_vlans=True)
    site.with_vrfs()

    with rented_for_now(site, [leaf]):
        assert "acme" in leaf.switch.overlay().vrfs


@in_each_style
def test_both_switches_of_a_pair_get_what_one_of_them_needs(site, style):
    first, second = site.add_leaf_pair(style)
    site.with_vrfs()
    node = site.rented("a-1", first, 1, "acme")

    assert site.apply().status == 0

    assert vnis_of(first) == vnis_of(second) == {300: 10300}
    assert first.switch.overlay().vrfs["acme"].vlan == second.switch.overlay().vrfs["acme"].vlan
    assert not site.model.can("anycast_gateways") or second.switch.gateways()[300].vrf == "acme"
    site.give_back(node)
    assert site.apply().status == 0
    assert vnis_of(first) == vnis_of(second) == {}
    assert "acme" not in second.switch.overlay().vrfs


@pytest.mark.needs("anycast_gateways")
def test_leaves_of_every_family_share_one_gateway_and_pass_verify(site):
    site.with_vrfs()
    for model in models_that_can("anycast_gateways"):
        site.model = model
        leaf = site.add_leaf()
        site.rented(f"a-{leaf.number}", leaf, 1, "acme")
    site.settle()

    assert site.verify().status == 0
