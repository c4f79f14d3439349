"""What `verify` finds on EVPN leaves. The lab's own idea of a fabric says whether the servers can really talk."""

import json

import pytest

from tests.harness.evpn import Evpn, bridges, in_each_style, routes
from tests.harness.fleet import IDLE, PROVISIONING, access, lacp, trunk
from tests.harness.site import subnet
from tests.harness.tenants import stretched, tenant_network
from tests.harness.verifying import BOTH, assert_fails, assert_passes, found, two_servers, verdict, without_overlay

pytestmark = pytest.mark.needs("evpn")


@pytest.fixture
def site(model, tmp_path):
    return Evpn(model, tmp_path)


@pytest.fixture
def plain(site):
    return without_overlay(site)


@in_each_style
@pytest.mark.needs("anycast_gateways")
def test_two_tenants_with_one_prefix_pass(site, style):
    one, two = site.add_leaf(style), site.add_leaf(style)
    site.with_vrfs()
    site.rented("g-1", one, 2, "globex")
    site.rented("g-2", two, 2, "globex")
    site.rented("a-3", two, 3, "acme", 301)
    two_servers(site, one, two)
    assert routes(one, 300, two, 301)
    assert_passes(site)


def test_one_vni_joins_different_vlans(site):
    one, two = site.add_leaf(segment="leaf1"), site.add_leaf(segment="leaf2")
    site.variables["networks"] = [tenant_network("acme", 300, subnets=stretched())]
    two_servers(site, one, two, 301)
    assert bridges(one, 300, two, 301)
    assert_passes(site)
    assert verdict(site, "a-2") == "can talk"


@pytest.mark.parametrize("segments", [(None, None), ("leaf1", "leaf2")])
def test_a_vlan_on_two_leaves_needs_a_vni(plain, segments):
    one, two = (plain.add_leaf(segment=each) for each in segments)
    plain.rented("g-1", one, 2, "globex")
    two_servers(plain, one, two)
    assert not bridges(one, 300, two)
    assert_fails(plain, "no-vni")
    assert verdict(plain, "g-1") == "can talk"
    plain.variables["vnis"] = {300: "none"}
    assert_passes(plain)


def test_servers_without_a_tenant_need_one_too(plain):
    for name in sorted(BOTH):
        plain.server(name, plain.add_leaf(), 1, access(300))
    plain.settle()
    assert_fails(plain, "no-vni")


def test_one_leaf_without_the_vni_fails_the_servers_on_both(plain):
    one, two = plain.add_leaf(), plain.add_leaf()
    plain.by_hand(one, "vni", 300, 10300)
    two_servers(plain, one, two)
    assert_fails(plain, "no-vni")


def test_ironic_stands_in_for_a_leaf_outside_the_run(plain):
    two_servers(plain, plain.add_leaf(), plain.add_leaf())
    assert found(plain, limit=["tor-1"]) == {"no-vni": {"a-1"}}


@pytest.mark.parametrize("is_listed", [True, False])
def test_a_trunk_between_the_leaves_will_do(plain, model, is_listed):
    one, two = (plain.add_leaf(uplinks=model.uplink if is_listed else None) for _ in range(2))
    for leaf in () if is_listed else (one, two):
        leaf.switch.configure(model.vlans(300) + model.trunk_port(model.uplink, None, 50, 300))
    two_servers(plain, one, two)
    assert_passes(plain)


def test_a_tunnelled_vlan_needs_no_place_on_the_uplink(site, model):
    one, two = (site.add_leaf(uplinks=model.uplink) for _ in range(2))
    two_servers(site, one, two)
    assert 300 not in one.switch.ports()[model.uplink].tagged
    assert_passes(site)


def test_phase_networks_need_no_vni(plain):
    for number, leaf in enumerate((plain.add_leaf(), plain.add_leaf()), start=1):
        plain.server(f"a-{number}", leaf, 1, trunk(PROVISIONING, IDLE))
        plain.server(f"new-{number}", leaf, 2, state="wait call-back")
    plain.settle()
    assert_passes(plain)


def test_a_network_that_each_leaf_routes_needs_no_vni(plain):
    plain.route(*(subnet(f"10.{n}.0.0/24", f"10.{n}.0.1", 100, f"leaf{n}") for n in (1, 2)))
    for n in (1, 2):
        plain.routed_server(f"a-{n}", plain.add_leaf(segment=f"leaf{n}", manage_gateways=True), 1, [f"10.{n}.0.10"])
    plain.settle()
    assert_passes(plain)


def test_subnets_that_the_network_team_routes_on_each_leaf_need_no_vni(plain, model):
    one, two = plain.add_leaf(), plain.add_leaf()
    for leaf in (one, two):
        leaf.switch.configure(model.gateway(300, f"10.{leaf.number}.0.1/24"))
    two_servers(plain, one, two)
    assert_passes(plain)


def test_a_pair_alone_has_no_remote_vtep_and_passes(site):
    pair = site.add_leaf_pair()
    site.bond(site.ironic.node("a-1", lessee="p-1"), [(leaf, 1) for leaf in pair], lacp(access(300)))
    site.settle()
    assert_passes(site)


@pytest.mark.needs("peer_link")
def test_a_peer_link_joins_a_pair_without_a_vni(plain):
    two_servers(plain, *plain.add_leaf_pair())
    assert_passes(plain)


def test_two_leaves_that_map_a_vlan_differently(plain):
    one, two = plain.add_leaf(), plain.add_leaf()
    plain.by_hand(one, "vni", 300, 10300)
    plain.by_hand(two, "vni", 300, 20300)
    two_servers(plain, one, two)
    assert not bridges(one, 300, two)
    assert_fails(plain, "vnis-differ")
    assert plain.verify().errors("a-1", "tor-1", 10300, "tor-2", 20300)


def test_an_inventory_that_numbers_two_leaves_differently(site):
    two_servers(site, site.add_leaf(), site.add_leaf(vni_base=20000))
    assert_fails(site, "vnis-differ")


def test_segments_may_use_one_vlan_for_two_tenants(plain):
    one, two = plain.add_leaf(segment="leaf1"), plain.add_leaf(segment="leaf2")
    plain.by_hand(one, "vni", 300, 10300)
    plain.by_hand(two, "vni", 300, 20300)
    plain.rented("a-1", one, 1, "acme")
    plain.rented("g-1", two, 1, "globex", 300)
    plain.settle()
    assert_passes(plain)


@in_each_style
@pytest.mark.needs("route_targets")
def test_targets_that_do_not_meet(site, style):
    one, two = site.add_leaf(style), site.add_leaf(style, route_target="65001:{vni}")
    two_servers(site, one, two)
    assert not bridges(one, 300, two)
    assert_fails(site, "vnis-differ")
    assert site.verify().errors("a-1", "65000:10300", "65001:10300")


@pytest.mark.needs("route_targets")
def test_targets_of_a_vrf_that_do_not_meet(site):
    one, two = site.add_leaf(), site.add_leaf(route_target="65001:{vni}")
    site.with_vrfs()
    two_servers(site, one, two, 301)
    assert not routes(one, 300, two, 301)
    assert_fails(site, "vnis-differ")


def test_a_vrf_with_another_vni_on_each_leaf(plain):
    one, two = plain.add_leaf(), plain.add_leaf()
    for n, leaf in enumerate((one, two)):
        plain.by_hand(leaf, "vrf", "red", 50001 + n)
        plain.by_hand(leaf, "vni", 300 + n, 10300 + n)
        plain.by_hand(leaf, "anycast_gateway", 300 + n, f"10.0.{n}.1/24", "red")
    two_servers(plain, one, two, 301)
    assert not routes(one, 300, two, 301)
    assert_fails(plain, "vnis-differ")


@in_each_style
def test_a_vtep_that_is_down(site, style):
    one, two = site.add_leaf(style), site.add_leaf(style)
    two_servers(site, one, two)
    one.switch.vtep_down = True
    assert_fails(site, "vni-down")


def test_a_vni_that_is_down_fails_only_its_servers(site):
    one, two = site.add_leaf(), site.add_leaf()
    site.rented("g-1", one, 2, "globex")
    two_servers(site, one, two)
    one.switch.vnis_down.add(10300)
    assert_fails(site, "vni-down")
    assert verdict(site, "g-1") == "can talk"


@pytest.mark.needs("anycast_gateways")
def test_a_vrfs_vni_that_is_down_fails_the_servers_on_both_leaves(site):
    one, two = site.add_leaf(), site.add_leaf()
    site.with_vrfs()
    two_servers(site, one, two, 301)
    two.switch.vtep_down = True
    assert not routes(one, 300, two, 301)
    assert_fails(site, "vni-down")
    assert site.verify().errors("a-1", "acme", "tor-2")


def test_a_node_cannot_boot_over_a_vni_that_is_down(site):
    leaf = site.add_leaf()
    site.server("new-1", leaf, 1, state="wait call-back")
    site.settle()
    assert verdict(site, "new-1") == "has a link to boot from"
    leaf.switch.vtep_down = True
    assert verdict(site, "new-1") == "has errors"


def test_leaves_that_do_not_hear_each_other(site):
    one, two = site.add_leaf(), site.add_leaf()
    two_servers(site, one, two)
    one.switch.joined, two.switch.joined = [one.switch], [two.switch]
    assert_fails(site, "vni-down")
    assert site.verify().errors("a-1", "no remote VTEP", "tor-2")


def test_a_leaf_that_hears_another_and_is_not_heard_by_it(site):
    one, two = site.add_leaf(), site.add_leaf()
    two_servers(site, one, two)
    two.switch.joined = [two.switch]
    assert_fails(site, "vni-down")
    assert site.verify().errors("a-1", "tor-2 does not have")


def test_two_halves_of_a_fabric_that_do_not_hear_each_other(site):
    leaves = [site.add_leaf() for _ in range(4)]
    two_servers(site, leaves[0], leaves[2])
    for half in (leaves[:2], leaves[2:]):
        for leaf in half:
            leaf.switch.joined = [each.switch for each in half]
    assert not bridges(leaves[0], 300, leaves[2])
    assert_fails(site, "vni-down")


def test_a_leaf_that_hears_only_some_of_the_others(site):
    one, two, three = (site.add_leaf() for _ in range(3))
    site.rented("a-3", three, 1, "acme")
    two_servers(site, one, two)
    three.switch.joined.remove(three.switch)
    three.switch.joined = [three.switch]
    assert_fails(site, "vni-down", {*BOTH, "a-3"})
    assert site.verify().errors("a-1", "remote VTEP", "tor-3")


@in_each_style
@pytest.mark.parametrize("second", [("10.0.0.254/24", "infra"), ("10.0.0.1/23", "infra"), ("10.0.0.1/24", None)])
@pytest.mark.needs("anycast_gateways")
def test_an_anycast_gateway_that_differs(plain, style, second):
    one, two = plain.add_leaf(style), plain.add_leaf(style)
    for leaf, gateway in ((one, ("10.0.0.1/24", "infra")), (two, second)):
        plain.by_hand(leaf, "vni", 300, 10300)
        plain.by_hand(leaf, "anycast_gateway", 300, *gateway)
    two_servers(plain, one, two)
    assert found(plain) == {"vnis-differ": BOTH}


def test_addresses_of_their_own_in_one_vni_are_no_anycast_gateways(plain, model):
    one, two = plain.add_leaf(), plain.add_leaf()
    for leaf in (one, two):
        leaf.switch.configure(model.gateway(300, f"10.0.0.{leaf.number}/24"))
        plain.by_hand(leaf, "vni", 300, 10300)
    two_servers(plain, one, two)
    assert_passes(plain)


@pytest.fixture
def rivals(plain):
    """acme on VLAN 300 of one leaf and globex on VLAN 310 of another, before the network team's mistake."""
    one, two = plain.add_leaf(), plain.add_leaf()
    plain.rented("a-1", one, 1, "acme")
    plain.rented("g-1", two, 1, "globex")
    plain.by_hand(one, "vni", 300, 10300)
    return one, two


def test_two_tenants_that_share_a_vni(plain, rivals):
    one, two = rivals
    plain.by_hand(two, "vni", 310, 10310)
    plain.settle()
    plain.by_hand(two, "no_vni", 310, 10310, keep_vlan=True)
    plain.by_hand(two, "vni", 310, 10300)
    assert bridges(one, 300, two, 310)
    assert_fails(plain, "vni-conflict", {"a-1", "g-1"})
    plain.variables["shared_vlans"] = "300,310"
    assert_passes(plain)


def test_two_tenants_that_share_a_target(plain, rivals):
    plain.by_hand(rivals[1], "vni", 310, 10310, "65000:10300")
    plain.settle()
    assert_fails(plain, "vni-conflict", {"a-1", "g-1"})


@pytest.mark.parametrize(
    ("second", "is_meant"), [(("blue", 50001), False), (("blue", 50002, "65000:50001"), False), (("red", 50001), True)]
)
def test_two_tenants_whose_vrfs_are_joined(plain, rivals, second, is_meant):
    one, two = rivals
    plain.by_hand(two, "vni", 310, 10310)
    for leaf, vlan, vrf in ((one, 300, ("red", 50001)), (two, 310, second)):
        plain.by_hand(leaf, "vrf", *vrf)
        plain.by_hand(leaf, "anycast_gateway", vlan, f"10.0.{leaf.number}.1/24", vrf[0])
    plain.settle()
    assert routes(one, 300, two, 310, loosely=True)
    assert found(plain) == ({} if is_meant else {"vni-conflict": {"a-1", "g-1"}})


def test_a_tenants_vni_on_a_shared_vlan_of_another_leaf(site):
    one, two = site.add_leaf(), site.add_leaf()
    site.rented("a-1", one, 1, "acme")
    site.settle()
    site.by_hand(two, "vni", PROVISIONING, 10300)
    assert_fails(site, "vni-conflict", {"a-1"})


def test_the_report_does_not_call_a_vni_an_interface(site, tmp_path):
    site.rented("a-1", site.add_leaf(), 1, "acme")
    assert site.apply(check=True).lines[0].startswith("tor-1: would change 1 interface and 1 VNI, as plan-")
    site.verify(report_file=str(tmp_path / "report.json"))
    report = json.loads((tmp_path / "report.json").read_text())
    changes = report["switches"][0]["changes"]
    assert {each["interface"] for each in changes} == {None, site.model.port(1)}
    assert [each["after"]["overlay"]["vni"] for each in changes if "overlay" in (each["after"] or {})] == [10300]
    assert {each["port"] for each in report["problems"]} == {None, site.model.port(1)}
