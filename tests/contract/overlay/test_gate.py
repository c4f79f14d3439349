"""A VNI, target or VRF that goes or changes under a running server is a loss, and a new one is a gain."""

import pytest

from tests.harness.evpn import bridges, lines_of, routes, vnis_of
from tests.harness.fleet import access
from tests.harness.tenants import TENANTS, stretched, tenant_network

pytestmark = pytest.mark.needs("evpn")


@pytest.fixture
def leaves(site):
    """acme and globex each have a running server on both."""
    added = site.add_leaf(), site.add_leaf()
    for leaf in added:
        site.rented(f"a-{leaf.number}", leaf, 1, "acme")
        site.rented(f"g-{leaf.number}", leaf, 2, "globex")
    return added


def with_vrf(**keys):
    return TENANTS | {"acme": TENANTS["acme"] | {"vrf": TENANTS["acme"]["vrf"] | keys}}


SLIPS = {
    "another base": {"vni_base": 20000},
    "no base": {"vni_base": None},
    "another VNI": {"vnis": {300: 19300}},
    "no VNI": {"vnis": {300: "none"}},
    "swapped VNIs": {"vnis": {300: 10310, 310: 10300}},
    "another target": {"route_target": "65001:{vni}"},
}
SLIPS_WITH_VRFS = {
    "another L3 VNI": {"tenants": with_vrf(vni=50009)},
    "another name": {"tenants": with_vrf(name="red")},
    "another target": {"tenants": with_vrf(route_target="65000:9")},
    "no networks": {"networks": None},
    "no tenants": {"networks": None, "tenants": None},
    "nothing": {"networks": None, "tenants": None, "vni_base": None},
}


@pytest.mark.parametrize("slip", SLIPS.values(), ids=SLIPS)
def test_a_slip_in_the_numbering_changes_nothing(site, leaves, slip):
    site.settle()
    before = site.snapshot()

    assert site.apply(**slip).naming(300)

    assert site.snapshot() == before


@pytest.mark.parametrize("slip", SLIPS_WITH_VRFS.values(), ids=SLIPS_WITH_VRFS)
@pytest.mark.needs("anycast_gateways")
def test_nor_does_one_in_the_tenants(site, leaves, slip):
    site.with_vrfs()
    site.settle()
    before = site.snapshot()

    assert site.apply(**slip).naming("a-1")

    assert site.snapshot() == before


@pytest.mark.parametrize(
    "name", ["another base", "another VNI", pytest.param("another target", marks=pytest.mark.needs("route_targets"))]
)
def test_with_consent_a_network_is_renumbered_and_can_be_put_back(site, leaves, name):
    site.settle()
    before = [each.switch.overlay().vlans[300] for each in leaves]

    assert site.apply(**SLIPS[name], allow_loss=True).status == 0

    assert bridges(leaves[0], 300, leaves[1]) and leaves[0].switch.overlay().vlans[300] != before[0]
    assert site.run("undo", undo="last", **SLIPS[name]).errors("a-1")
    assert site.run("undo", undo="last", **SLIPS[name], allow_loss=True).status == 0
    assert [each.switch.overlay().vlans[300] for each in leaves] == before


@pytest.mark.parametrize("name", ["another L3 VNI", "another target"])
@pytest.mark.needs("route_targets")
def test_with_consent_a_vrf_is_renumbered(site, leaves, name):
    site.with_vrfs()
    site.rented("a-3", leaves[1], 3, "acme", 301)
    site.settle()
    before = leaves[0].switch.overlay().vrfs["acme"]

    assert site.apply(**SLIPS_WITH_VRFS[name], allow_loss=True).status == 0

    after = leaves[0].switch.overlay().vrfs["acme"]
    assert routes(leaves[0], 300, leaves[1], 301) and after.imports.isdisjoint(before.imports)


@pytest.mark.needs("anycast_gateways")
def test_the_servers_consent_does_not_cover_someone_elses_gateway_in_their_vrf(site):
    leaf = site.add_leaf()
    site.with_vrfs()
    site.rented("a-1", leaf, 1, "acme")
    site.settle()
    site.by_hand(leaf, "vni", 3950, 3950)
    site.by_hand(leaf, "anycast_gateway", 3950, "10.0.8.1/24", "acme")
    before = leaf.switch.overlay().vrfs["acme"].vni

    assert site.apply(tenants=with_vrf(vni=50009), allow_loss="a-1").errors("VRF acme", "others may be using it")

    assert leaf.switch.overlay().vrfs["acme"].vni == before


@pytest.mark.needs("route_targets")
def test_a_target_that_the_inventory_stops_giving_goes_back_to_the_leaves_habit(site):
    """Otherwise a leaf that gets the network later would not reach those that have it."""
    one, two = site.add_leaf(), site.add_leaf()
    site.variables["route_target"] = None
    site.rented("a-1", one, 1, "acme")
    assert site.apply(route_target="64999:{vni}").status == 0
    site.rented("a-2", two, 1, "acme")

    assert site.apply().errors("a-1", "64999:10300")
    assert site.apply(allow_loss="a-1").status == 0

    assert bridges(one, 300, two)


def test_consent_never_joins_two_tenants(site, leaves):
    site.settle()

    assert site.apply(vnis={300: 10310, 310: 10300}, allow_loss=True, limit=["tor-1"]).status != 0

    assert not bridges(leaves[0], 300, leaves[1], 310, loosely=True)


@pytest.mark.parametrize("are_listed", [True, False], ids=["listed tenants", "only lessees"])
@pytest.mark.parametrize("limit", [(), ["tor-2"]], ids=["both", "limited"])
def test_one_leafs_own_variables_cannot_give_it_anothers_vni(site, are_listed, limit):
    one, two = site.add_leaf(), site.add_leaf(vnis={310: 10300})
    site.variables["tenants"] = site.variables["tenants"] if are_listed else None
    site.rented("a-1", one, 1, "acme")
    site.settle()
    site.rented("g-2", two, 1, "globex")

    assert site.apply(limit=limit).errors("g-2", 10300)

    assert vnis_of(two) == {}


@pytest.mark.parametrize("pattern", ["65000:{vni}", None], ids=["a pattern", "the leaves' habit"])
@pytest.mark.parametrize("is_by_hand", [False, True], ids=["in the inventory", "made by hand"])
def test_a_vrf_gets_no_target_that_another_tenants_has_on_another_leaf(site, pattern, is_by_hand):
    one, two = site.add_leaf(), site.add_leaf()
    site.with_vrfs()
    site.variables["route_target"] = pattern
    site.rented("g-1", one, 1, "globex")
    site.settle()
    (target,) = one.switch.overlay().vrfs["globex"].exports
    if is_by_hand:
        site.by_hand(two, "vrf", "acme", TENANTS["acme"]["vrf"]["vni"], target)
    else:
        site.variables["tenants"] = with_vrf(route_target=target)
    site.rented("a-2", two, 1, "acme")

    assert site.apply(allow_loss=True).errors("a-2", target)

    assert not routes(one, 310, two, 300, loosely=True)


def test_a_vni_joins_no_two_tenants_that_have_one_vlan_on_two_segments(site):
    one, two = site.add_leaf(segment="leaf1"), site.add_leaf(segment="leaf2")
    site.variables["tenants"] = None
    site.rented("a-1", one, 1, "acme")
    site.rented("g-2", two, 1, "globex", 300)
    assert site.apply(vni_base=None).status == 0

    assert site.apply().status != 0

    assert not bridges(one, 300, two, loosely=True)


def test_a_node_gets_no_vlan_that_is_listed_for_another_tenant(site):
    leaf = site.add_leaf()
    site.rented("g-1", leaf, 1, "globex", 305)

    assert site.apply().errors("g-1", 305, "acme") and vnis_of(leaf) == {}


def test_a_server_that_is_rented_again_reaches_only_its_new_tenant(site, leaves):
    site.with_vrfs()
    site.settle()
    node = site.ironic["nodes"][0]
    site.move(node, "active", lessee="globex")
    site.ask(node, access(310))

    assert site.apply().status == 0

    assert vnis_of(leaves[0]) == {310: 10310} and "acme" not in leaves[0].switch.overlay().vrfs
    assert site.port(leaves[0], 1).untagged == 310


@pytest.mark.needs("anycast_gateways")
def test_a_network_has_another_vlan_on_each_segment(site):
    one, two = site.add_leaf(segment="leaf1"), site.add_leaf(segment="leaf2")
    site.variables |= {"tenants": TENANTS, "networks": [tenant_network("acme", 300, subnets=stretched(), vni=777)]}
    site.rented("a-1", one, 1, "acme", 300)
    site.rented("a-2", two, 1, "acme", 301)

    assert site.apply().status == 0

    assert bridges(one, 300, two, 301) and vnis_of(two) == {301: 777}
    assert one.switch.gateways()[300].addresses == two.switch.gateways()[301].addresses


def test_check_mode_shows_the_vni_and_the_vrf_and_changes_nothing(site, leaves):
    site.with_vrfs()
    before = site.snapshot()

    lines = "\n".join(site.apply(check=True).lines)

    assert "VNI 10300" in lines and "VRF acme" in lines and site.snapshot() == before


def test_an_undo_takes_away_what_came_with_the_port(site):
    leaf = site.add_leaf(prune_vlans=True)
    site.with_vrfs()
    site.rented("g-1", leaf, 2, "globex")
    site.settle()
    before = leaf.switch.overlay(), leaf.switch.gateways()
    site.rented("a-1", leaf, 1, "acme")
    site.settle()

    assert site.run("undo", undo="last", allow_loss="a-1").status == 0

    assert (leaf.switch.overlay(), leaf.switch.gateways()) == before


def test_someones_own_port_keeps_the_vni_and_the_vlan(site):
    leaf = site.add_leaf(prune_vlans=True)
    node = site.rented("a-1", leaf, 1, "acme")
    site.settle()
    port = site.model.port(9)
    theirs = site.model.access_port(port, 300) + site.model.evpn_port(port)
    leaf.switch.configure(site.model.typed_on(leaf.switch, theirs))
    site.give_back(node)

    assert site.apply().status == 0 and vnis_of(leaf) == {300: 10300}


def test_vlans_stay_unless_pruning_is_asked_for(site):
    leaf = site.add_leaf()
    node = site.rented("a-1", leaf, 1, "acme")
    site.settle()
    site.give_back(node)
    site.settle()
    assert 300 in leaf.switch.vlans() and not [line for line in lines_of(leaf) if "10300" in line]

    assert site.apply(prune_vlans=True).status == 0

    assert 300 not in leaf.switch.vlans()
