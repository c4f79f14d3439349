"""What a Junos leaf is sent for a tenant in each style, and what of the network team's stays as it is."""

import pytest

from tests.harness.checking import captured, reading, replayed
from tests.harness.evpn import Evpn, bridges, lines_of, rented_for_now, vnis_of
from tests.harness.fleet import access, lacp, trunk
from tests.harness.rack import Rack
from tests.lab.models import MODELS
from tests.lab.switch import Packet

ELS = MODELS["junos-els"]
RECEIPT = "rackwire-prod-vlan300-vni10300"
IN_MAC_VRF = "routing-instances evpn-1 "
TARGET = "protocols evpn vni-options vni 10300 vrf-target target:65000:10300"
VLAN = ("vlans rackwire-prod-300 vlan-id 300", "vlans rackwire-prod-300 vxlan vni 10300", TARGET)
POLICY = (
    "policy-options community own members target:65000:903900",
    "policy-options policy-statement IN term own from community own",
    "policy-options policy-statement IN term own then accept",
    "policy-options policy-statement IN term rest then reject",
)
CHAIN = (*POLICY, "switch-options vrf-import IN")
in_each_style = pytest.mark.parametrize("style", ELS.evpn_styles)


@pytest.fixture
def site(tmp_path):
    return Evpn(ELS, tmp_path)


def typed(leaf, *lines):
    leaf.switch.configure("".join(f"{'' if each.startswith('delete ') else 'set '}{each}\n" for each in lines))


def statements(leaf):
    return {each.removeprefix("set ") for each in lines_of(leaf)}


def rent_and_give_back(site, leaf):
    """The statements that acme's first server brings, apart from its port's. They must all go with it."""
    with rented_for_now(site, [leaf]) as (before,):
        brought = statements(leaf) - {each.removeprefix("set ") for each in before}
    return {each for each in brought if not each.startswith("interfaces xe-")}


def is_refused(site, leaf, *words):
    """Whether acme's server is held back in these words, and globex's still gets its network."""
    site.rented("a-1", leaf, 1, "acme")
    site.rented("g-1", leaf, 2, "globex")
    return site.apply().errors("a-1", *words) and not site.port(leaf, 1).vlans and site.port(leaf, 2).vlans == {310}


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("default_switch", VLAN),
        (
            "vni_list",
            (*VLAN, "vlans rackwire-prod-300 vxlan ingress-node-replication", "protocols evpn extended-vni-list 10300"),
        ),
        ("mac_vrf", [IN_MAC_VRF + each for each in VLAN]),
    ],
)
def test_a_vni_is_written_as_the_leaf_has_its_own(site, style, expected):
    leaf = site.add_leaf(style, prune_vlans=True)
    assert rent_and_give_back(site, leaf) == {*expected, f"policy-options prefix-list {RECEIPT}"}


@pytest.mark.parametrize("style", ["default_switch", "virtual_gateway"])
def test_a_vrf_routes_symmetrically_only_where_the_leafs_own_does(site, style):
    leaf = site.add_leaf(style, prune_vlans=True)
    site.with_vrfs()
    is_symmetric = "routing-instances acme protocols evpn irb-symmetric-routing vni 50001" in rent_and_give_back(
        site, leaf
    )
    assert is_symmetric == (style == "virtual_gateway")


@pytest.mark.parametrize(
    ("style", "own", "expected"),
    [
        ("default_switch", ["10.0.0.2"], ["mac 00:1c:73:00:00:99", "family inet address 10.0.0.1/24"]),
        ("virtual_gateway", None, ["mac 00:00:5e:00:01:01", "family inet address 10.0.0.1/24"]),
        (
            "virtual_gateway",
            ["10.0.0.2"],
            [
                "virtual-gateway-accept-data",
                "family inet address 10.0.0.2/24 preferred",
                "family inet address 10.0.0.2/24 virtual-gateway-address 10.0.0.1",
            ],
        ),
    ],
)
def test_a_gateway_is_shared_as_the_leafs_own_is(site, style, own, expected):
    leaf = site.add_leaf(style, prune_vlans=True, gateway_addresses=own)
    site.with_vrfs()
    unit = {each.partition("interfaces irb unit 300 ")[2] for each in rent_and_give_back(site, leaf)}
    assert {each for each in unit if each and "description" not in each} == {*expected, "family inet mtu 1500"}


@pytest.mark.parametrize("other", ["default_switch", "virtual_gateway"])
def test_verify_compares_the_macs_that_leaves_gateways_have(site, other):
    site.with_vrfs()
    for leaf in (site.add_leaf(), site.add_leaf(other)):
        site.rented(f"a-{leaf.number}", leaf, 1, "acme")
    site.settle()
    assert bool(site.verify().errors("a-1", "00:00:5e:00:01:01")) == (other == "virtual_gateway")


def test_the_first_gateways_mac_is_not_guessed(site):
    leaf = site.add_leaf(precedent=False)
    site.with_vrfs()
    site.rented("a-1", leaf, 1, "acme")
    assert site.apply().errors("a-1", "rackwire_gateway_addresses") and not leaf.switch.gateways()


def test_our_import_policy_goes_before_the_network_teams(site):
    one, two = site.add_leaf(), site.add_leaf()
    typed(one, *CHAIN)
    for leaf in (one, two):
        site.rented(f"a-{leaf.number}", leaf, 1, "acme")
        site.rented(f"g-{leaf.number}", leaf, 2, "globex")
    site.settle()

    assert bridges(one, 300, two) and bridges(one, 310, two) and not bridges(one, 300, two, 310, loosely=True)
    assert [each.split()[-1] for each in lines_of(one) if "vrf-import" in each][-1] == "IN"
    assert {each for each in statements(one) if " IN " in each} == set(POLICY[1:])


def test_a_policy_that_accepts_the_target_already_needs_none_of_ours(site):
    leaf = site.add_leaf(prune_vlans=True)
    typed(leaf, "policy-options community own members target:65000:*", *CHAIN[1:])
    assert rent_and_give_back(site, leaf) == {*VLAN, f"policy-options prefix-list {RECEIPT}"}


def test_a_vni_that_shares_the_instances_imports_is_not_said_to_join_two_tenants(site):
    leaves = [site.add_leaf(route_target=None, precedent=False) for _ in range(2)]
    for leaf in leaves:
        typed(
            leaf, "policy-options community own members target:1:1", *CHAIN[1:], "switch-options vrf-target target:1:1"
        )
        typed(leaf, "vlans theirs vlan-id 310", "vlans theirs vxlan vni 10310")
        site.rented(f"a-{leaf.number}", leaf, 1, "acme")
        site.rented(f"g-{leaf.number}", leaf, 2, "globex")
    site.variables["networks"] = [{"name": "net", "tenant": "acme", "vni": 10300, "route_target": "65000:10300"}]
    site.variables["networks"][0]["subnets"] = [{"name": "v300", "vlan": 300, "cidr": "10.0.0.0/24"}]
    site.settle()

    assert not site.run("verify").naming("imports the route target")


def test_a_vni_that_someone_has_moved_to_their_vlan_keeps_its_imports(site):
    leaf = site.add_leaf()
    typed(leaf, *CHAIN)
    node = site.rented("a-1", leaf, 1, "acme")
    site.settle()
    typed(leaf, "delete vlans rackwire-prod-300 vxlan", "vlans theirs vlan-id 777", "vlans theirs vxlan vni 10300")
    theirs = leaf.switch.overlay().vlans[777]
    site.give_back(node)

    assert site.apply().status == 0

    assert leaf.switch.overlay().vlans[777] == theirs
    assert f"policy-options prefix-list {RECEIPT}" not in statements(leaf)


def test_a_vni_and_its_gateway_stay_while_someones_tagged_unit_is_on_their_vlan(site):
    leaf = site.add_leaf(prune_vlans=True)
    site.with_vrfs()
    node = site.rented("a-1", leaf, 1, "acme")
    site.settle()
    unit = ("flexible-vlan-tagging", "encapsulation extended-vlan-bridge", "unit 300 vlan-id 300")
    typed(leaf, *(f"interfaces xe-0/0/9 {each}" for each in unit), "vlans rackwire-prod-300 interface xe-0/0/9.300")
    site.give_back(node)

    assert site.apply().status == 0 and vnis_of(leaf) == {300: 10300} and 300 in leaf.switch.gateways()
    site.variables["networks"][0]["vni"] = 20300
    assert site.apply().naming("a port that is no node's") and vnis_of(leaf) == {300: 10300}

    typed(leaf, "delete vlans rackwire-prod-300 interface", "delete interfaces xe-0/0/9")
    assert site.apply().status == 0 and vnis_of(leaf) == {}


@pytest.mark.parametrize(
    "lines",
    [
        ["protocols evpn extended-vni-list 10300-10399"],
        [
            "delete protocols evpn extended-vni-list",
            *(f"groups vnis protocols evpn extended-vni-list {each}" for each in (903900, "10300-10301")),
            *("vlans theirs vlan-id 301", "vlans theirs vxlan vni 10301"),
            "apply-groups vnis",
        ],
    ],
    ids=["a range", "a group"],
)
def test_the_network_teams_entry_in_the_list_is_used_and_stays(site, lines):
    leaf = site.add_leaf("vni_list", prune_vlans=True)
    typed(leaf, *lines)
    assert not [each for each in rent_and_give_back(site, leaf) if "extended-vni-list" in each]


def single_vlan_instance(vni, target):
    lines = (
        *("instance-type mac-vrf", "service-type vlan-based", "vtep-source-interface lo0.0"),
        *("route-distinguisher 1:77", f"vrf-target target:{target}", "protocols evpn encapsulation vxlan"),
        *("vlans theirs vlan-id 777", f"vlans theirs vxlan vni {vni}"),
    )
    return [f"routing-instances other {each}" for each in lines]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (single_vlan_instance(10300, "1:77"), "vxlan vni 10300"),
        (single_vlan_instance(50001, "1:77"), "vxlan vni 50001"),
        (single_vlan_instance(777, "65000:10300"), "vrf-target target:65000:10300"),
        (single_vlan_instance(777, "65000:50001"), "vrf-target target:65000:50001"),
        ([f"{IN_MAC_VRF}vrf-target target:65000:50001"], "vrf-target target:65000:50001"),
        ([f"{IN_MAC_VRF}protocols evpn vni-options vni 10300 vrf-target target:1:7"], "vni-options vni 10300"),
        ([f"{IN_MAC_VRF}vlans v3900 vxlan translation-vni 10300"], "translation-vni 10300"),
        (
            [f"{IN_MAC_VRF}vlans v300 vlan-id 300", f"{IN_MAC_VRF}vlans v300 vxlan ingress-node-replication"],
            "someone's `vxlan` statements",
        ),
        (["groups all routing-instances <a*> vrf-target import target:1:7", "apply-groups all"], "the group all"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_the_planner_does_not_see_holds_the_node_back(site, lines, words):
    leaf = site.add_leaf("mac_vrf")
    site.with_vrfs()
    site.by_hand(leaf, "vni", 310, 10310)
    typed(leaf, f"{IN_MAC_VRF}vlans v300 vlan-id 300", *lines)
    assert is_refused(site, leaf, words)


def test_a_mac_vrf_with_only_policies_is_given_no_target(site):
    """Juniper's YANG has that commit check, which would fail the whole switch's change."""
    leaf = site.add_leaf("mac_vrf", precedent=False)
    policies = (f"{IN_MAC_VRF}vrf-import IN", f"{IN_MAC_VRF}vrf-export IN", f"delete {IN_MAC_VRF}vrf-target")
    typed(leaf, *POLICY, *policies)
    site.rented("a-1", leaf, 1, "acme")
    assert site.apply().errors("a-1", "has no `vrf-target`") and vnis_of(leaf) == {}


def test_a_port_of_a_mac_vrf_is_listed_there_and_carries_its_vlans(site):
    leaf = site.add_leaf("mac_vrf")
    site.deployed("a-1", leaf, 1, trunk(300, 301), lessee="p-1")
    site.settle()
    assert f"{IN_MAC_VRF}interface xe-0/0/1.0" in statements(leaf) and site.port(leaf, 1).vlans == {300, 301}


def test_a_trunk_is_refused_the_vlans_of_two_instances(site):
    leaf = site.add_leaf("mac_vrf", vnis={301: "none"})
    typed(leaf, "vlans local vlan-id 301")
    site.deployed("a-1", leaf, 1, trunk(300, 301), lessee="p-1")
    assert site.apply().errors("a-1", "only one instance") and not site.port(leaf, 1).vlans


@in_each_style
def test_a_bond_across_a_pair_counts_the_vni_that_comes_with_it(site, style):
    pair = site.add_leaf_pair(style)
    node = site.move(site.ironic.node("a-1", lessee="p-1"), "active")
    site.bond(node, [(each, 1) for each in pair], lacp(access(300)))

    assert site.apply(vnis={300: "none"}).errors("a-1", "VLAN 300 has no VNI")

    assert site.apply().status == 0
    assert [(site.port(each, 1).vlans, vnis_of(each)) for each in pair] == [({300}, {300: 10300})] * 2


@in_each_style
def test_a_later_qfx_isolates_a_network_in_a_vrf(site, style):
    leaf = site.add_leaf(style)
    leaf.switch = ELS.switch(config=leaf.switch.running_config(), chassis_id=leaf.chassis_id, product="qfx10002-36q")
    site.with_vrfs(isolated=True)
    node = site.rented("a-1", leaf, 1, "acme")
    site.settle()

    assert leaf.switch.gateways()[300].vrf == "acme"
    assert leaf.switch.admits(300, "in", Packet("10.0.0.10", "10.0.0.1", "icmp", 8))
    assert not leaf.switch.admits(300, "in", Packet("10.0.0.10", "10.0.1.10"))
    assert not leaf.switch.admits(300, "out", Packet("10.0.1.10", "10.0.0.10"))
    site.give_back(node)
    assert site.apply().status == 0 and not [each for each in statements(leaf) if "firewall" in each]


def test_a_relay_out_of_a_vrf_needs_the_way_back(site):
    leaf = site.add_leaf(prune_vlans=True)
    replies = "forwarding-options dhcp-relay forward-only-replies"
    typed(leaf, replies)
    site.with_vrfs(dhcp_relay=["192.0.2.67"])
    group = "routing-instances acme forwarding-options dhcp-relay group rackwire-vlan300 "

    assert {each.removeprefix(group) for each in rent_and_give_back(site, leaf) if each.startswith(group)} == {
        "active-server-group rackwire-vlan300",
        "forward-only routing-instance default",
        "interface irb.300 overrides relay-source lo0.0",
        "relay-option-82 circuit-id",
        "relay-option-82 server-id-override",
    }

    typed(leaf, f"delete {replies}")
    site.rented("a-2", leaf, 2, "acme")
    assert site.apply().errors("a-2", replies)


def test_a_capture_keeps_the_policies_and_the_relay_but_no_secret(site, tmp_path):
    leaf = site.add_leaf("mac_vrf")
    typed(leaf, *POLICY, f"{IN_MAC_VRF}vrf-import IN", "forwarding-options dhcp-relay forward-only-replies")
    site.with_vrfs(dhcp_relay=["192.0.2.67"])
    site.rented("a-1", leaf, 1, "acme")
    site.settle()
    secrets = (
        "protocols bgp group overlay authentication-key",
        "routing-instances acme protocols bgp group outside authentication-key",
    )
    typed(leaf, *(f"{each} hunter2" for each in secrets))
    rack = Rack(ELS, switch=leaf.switch)

    _, path = captured(rack, tmp_path)

    seen, whole = reading(replayed(path)), reading(rack)
    assert seen["config"]["overlay"] == whole["config"]["overlay"] and seen["overlay"] == whole["overlay"]
    assert not seen["config"]["vnis"][300].lacks
    assert "hunter2" not in path.read_text() + str(site.apply(check=True, vni_base=20000, networks=None))
