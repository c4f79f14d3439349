"""A running server keeps the gateway of each address that it holds, whatever is wrong with the networks."""

import pytest

from tests.harness.fleet import access
from tests.harness.site import ANY_NUMBER, subnet
from tests.promise.ironic import View

pytestmark = pytest.mark.needs("gateways")

VLAN = 120
IPV4 = subnet("10.1.1.0/24", "10.1.1.1", VLAN)
IPV6 = subnet("fd00:1:1::/64", "fd00:1:1::1", VLAN)


def names_the_gateway(report, leaf):
    """By its interface, which has the VLAN's number, by its address, or as its network's."""
    return report.naming(leaf.name, (VLAN, "10.1.1.1")) or report.naming(leaf.name, "gateway", "ctl")


@pytest.mark.parametrize("max_resets", [0, ANY_NUMBER])
@pytest.mark.parametrize(
    "subnets",
    [
        pytest.param([subnet("10.1.11.0/24", "10.1.11.1", VLAN), IPV6], id="mistyped"),
        pytest.param([subnet("10.1.1.0/25", "10.1.1.1", VLAN), IPV6], id="shrunk"),
        pytest.param([IPV6], id="IPv4 dropped"),
        pytest.param([IPV4], id="IPv6 dropped"),
    ],
)
def test_a_gateway_stays_when_its_subnet_no_longer_has_its_servers(site, subnets, max_resets):
    tor = site.add_switch(segment="leaf1", manage_gateways=True)
    site.route(IPV4, IPV6)
    site.routed_server("web-01", tor, 1, ["10.1.1.200", "fd00:1:1::200"])
    site.settle()
    assert {"10.1.1.1/24", "fd00:1:1::1/64"} <= set(tor.switch.gateways()[VLAN].addresses)

    site.route(*subnets)
    before = site.forwarding(tor)
    report = site.apply(max_resets=max_resets)
    assert report.status != 0 and report.errors("web-01")
    assert site.forwarding(tor) == before
    assert names_the_gateway(report, tor)


@pytest.mark.parametrize("max_resets", [None, ANY_NUMBER], ids=["default", "any number"])
def test_ports_do_not_move_to_a_vlan_whose_gateway_cannot_follow(site, model, max_resets):
    tor = site.add_switch(segment="leaf1", manage_gateways=True)
    site.route(IPV4)
    nodes = [site.routed_server(f"web-0{number}", tor, number, [f"10.1.1.1{number}"]) for number in (1, 2, 3)]
    site.settle()
    assert site.port(tor, 2).vlans == {VLAN} and VLAN in tor.switch.gateways()

    nodes[0]["maintenance"] = True
    site.route(IPV4 | {"vlan": 130})
    before = site.forwarding(tor)
    report = site.apply(max_resets=max_resets)
    assert site.forwarding(tor) == before
    assert report.status == 2
    assert report.naming(model.port(2)) and names_the_gateway(report, tor)


@pytest.mark.parametrize("limit", [(), ["tor-1"]], ids=["both switches", "its own switch alone"])
@pytest.mark.parametrize("switchport", [None, access(VLAN)], ids=["ports by profile", "ports with settings"])
def test_a_gateway_stays_for_servers_on_the_other_switch_when_the_networks_are_missing(site, switchport, limit):
    tor = site.add_switch(segment="leaf1", manage_gateways=True)
    other = site.add_switch(segment="leaf1")
    site.route(IPV4)
    for number in range(1, 6):
        site.routed_server(f"web-0{number}", other, number, [f"10.1.1.1{number}"], switchport)
    site.settle()
    assert site.port(other, 1).vlans == {VLAN} and VLAN in tor.switch.gateways()

    before = site.forwarding(tor)
    report = site.apply(limit=limit, networks=None, profiles=None)
    assert site.forwarding(tor) == before
    assert names_the_gateway(report, tor)


@pytest.mark.needs("shared_gateways")
def test_a_shared_gateway_stays_on_both_switches_when_the_networks_are_missing(site):
    tor = site.add_switch(segment="leaf1", manage_gateways=True, gateway_addresses=["10.1.1.2"])
    other = site.add_switch(segment="leaf1", manage_gateways=True, gateway_addresses=["10.1.1.3"])
    site.route(IPV4)
    site.routed_server("web-01", other, 1, ["10.1.1.11"], access(VLAN))
    site.settle()
    assert tor.switch.gateways()[VLAN].virtual_addresses == ("10.1.1.1",)

    before = [site.forwarding(tor), site.forwarding(other)]
    report = site.apply(networks=None, profiles=None)
    assert [site.forwarding(tor), site.forwarding(other)] == before
    assert names_the_gateway(report, tor)


def test_a_subnet_does_not_move_while_a_node_that_awaits_adoption_holds_an_address(site):
    tor = site.add_switch(segment="leaf1", manage_gateways=True)
    site.route(subnet("10.1.1.0/24", "10.1.1.1", 20))
    site.routed_server("web-01", tor, 1, ["10.1.1.10"])
    waiting = site.routed_server("web-02", tor, 2, ["10.1.1.11"])
    waiting["provision_state"] = "manageable"
    site.settle()

    site.route(subnet("10.1.1.0/24", "10.1.1.1", 22))
    report = site.apply(max_resets=ANY_NUMBER)
    assert report.status != 0 and report.warnings("web-02", "10.1.1.11")
    assert site.port(tor, 1).vlans == {20}

    waiting["provision_state"] = "available"
    report = site.apply(allow_loss="web-01")
    assert report.status == 0 and site.port(tor, 1).vlans == {22}
    assert report.warnings("web-01", "10.1.1.10") and not report.naming("web-02")


def test_servers_that_ironic_has_readdressed_still_count_as_the_old_gateways_users(site):
    tor = site.add_switch(segment="leaf1", manage_gateways=True)
    old, new = subnet("10.1.1.0/24", "10.1.1.1", 20), subnet("10.2.1.0/24", "10.2.1.1", 20) | {"name": "new"}
    site.route(old)
    nodes = [site.routed_server(f"web-{n}", tor, n, [f"10.1.1.1{n}"]) for n in range(1, 7)]
    site.settle()
    for number, node in enumerate(nodes, start=1):
        node["extra"]["rackwire"]["addresses"]["ctl"] = [f"10.2.1.1{number}"]
    site.route(new)
    report = site.apply()
    assert report.refuses(tor) and all(report.errors(node["name"], "10.1.1.1") for node in nodes)

    for subnets in ([old, new], [new]):
        site.route(*subnets)
        assert site.apply(max_resets=1).status == 0


def test_a_gateway_stays_for_servers_that_the_credentials_cannot_see(site):
    tor = site.add_switch(segment="leaf1", manage_gateways=True)
    site.route(subnet("10.1.1.0/24", "10.1.1.1", 20))
    site.routed_server("web-01", tor, 1, ["10.1.1.10"])
    site.settle()
    before = site.forwarding(tor)
    site.route(subnet("10.11.1.0/24", "10.11.1.1", 20))
    assert site.apply(view=View(project="another"), max_resets=ANY_NUMBER).errors("web-01")
    assert site.forwarding(tor) == before


def assert_needs_consent(site, node):
    before = site.snapshot()
    assert site.apply().errors(f"rackwire_allow_loss={node}") and site.snapshot() == before
    report = site.apply(allow_loss=node)
    assert report.status == 0 and report.warnings(node, "loses") and site.snapshot() != before


@pytest.mark.parametrize("addresses", [["10.1.1.200", "fd00:1:1::200"], None], ids=["stored", "by DHCP"])
@pytest.mark.parametrize(
    "narrower", [{"mtu": 1400}, pytest.param({"isolated": True}, marks=pytest.mark.needs("gateway_filters"))], ids=str
)
def test_a_gateway_passes_less_for_a_running_server_only_with_consent(site, narrower, addresses):
    tor = site.add_switch(segment="leaf1", manage_gateways=True)
    site.route(IPV4, IPV6)
    node = site.routed_server("web-01", tor, 1, addresses) if addresses else site.server("web-01", tor, 1, access(VLAN))
    site.ask(node, access(VLAN))
    site.settle()
    (wide,) = site.variables["networks"]
    site.variables["networks"] = [wide | narrower]
    assert_needs_consent(site, "web-01")

    site.variables["networks"] = [wide]
    assert not site.apply().errors()
    node["provision_state"] = "available"
    site.variables["networks"] = [wide | narrower]
    assert not site.apply().errors()


@pytest.mark.parametrize(("far", "address"), [("10.1.2.0/24", "10.1.2.9"), ("fd00:1:2::/64", "fd00:1:2::9")])
@pytest.mark.needs("gateway_filters")
def test_a_filter_shuts_out_a_subnet_without_consent_only_once_no_server_runs_there(site, far, address):
    tor, other = site.add_switch(segment="leaf1", manage_gateways=True), site.add_switch(segment="leaf2")
    site.route(IPV4, IPV6, subnet(far, address.removesuffix("9") + "1", VLAN, "leaf2"))
    (network,) = site.variables["networks"]
    network["isolated"] = True
    node = site.routed_server("web-02", other, 1, [address])
    site.settle()
    network["subnets"].pop()
    before = tor.snapshot()
    assert site.apply(allow_loss=True).naming(tor.name, address) and tor.snapshot() == before
    node["provision_state"] = "available"
    site.apply()
    assert tor.snapshot() != before
