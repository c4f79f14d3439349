"""Leaf gateways: a VLAN's routed interface, with relay, filters and VRRP."""

from ipaddress import ip_address
from itertools import count

import pytest

from tests.harness.fleet import access
from tests.harness.gateways import api, dual_stack, fullest, isolated, leaf, subnet
from tests.harness.rack import Rack, errors, only, warnings
from tests.lab.switch import Fault, Packet

pytestmark = pytest.mark.needs("gateways")


def test_a_gateway_with_secondary_subnets_and_relay(model):
    rack = leaf(model, dual_stack(subnet(1, "172.18.0.0/24"), dhcp_relay=["10.0.0.2", "10.0.0.3"]))
    (change,) = (change for change in rack.settle().changes if change.is_interface)
    assert change.reason == "gateway of api"
    (gateway,) = (gateway for vlan, gateway in rack.switch.gateways().items() if vlan != 1)
    assert gateway.enabled and gateway.description == "api [rackwire:1 prod gateway]"
    assert gateway.addresses[0] == "172.19.1.1/24"
    assert set(gateway.addresses) == {"172.19.1.1/24", "172.18.0.1/24", "fd00:a:1::1/64"}
    assert gateway.relay == ("10.0.0.2", "10.0.0.3") and 20 in rack.switch.vlans()

    swapped = {"name": "api", "subnets": [subnet(1, "172.18.0.0/24"), subnet(1, "172.19.1.0/24")]}
    rack.settle(networks=[swapped])
    assert rack.switch.gateways()[20].addresses == ("172.18.0.1/24", "172.19.1.1/24")
    assert not rack.switch.gateways()[20].relay


def test_ipv6_hosts_are_told_how_to_get_their_addresses(model):
    subnets = [subnet(1, "fd00:a:1::/64", ipv6_address_mode="dhcpv6-stateful")]
    rack = leaf(model, {"name": "api", "subnets": subnets, "dhcp_relay": ["fd00::2"]})
    rack.settle()
    assert rack.switch.gateways()[20].relay == ("fd00::2",)
    assert ("managed-config" in rack.switch.running_config()) == model.can("router_advertisements")
    assert model.can("router_advertisements") or "router advertisements" in only(warnings(rack.apply()))


@pytest.mark.parametrize("mtu", [1400, 9000])
def test_mtu(model, mtu):
    rack = leaf(model, dual_stack(mtu=mtu))
    if mtu > 1500 and not model.can("gateway_mtu"):
        assert "above the switch-wide routing MTU" in only(errors(rack.apply()))
        return
    rack.settle()
    assert rack.switch.gateways()[20].mtu == mtu
    rack.settle(networks=[dual_stack()])
    assert rack.switch.gateways()[20].mtu == 1500


ALLOWED = [
    ("in", Packet("172.19.1.10", "172.19.2.10")),
    ("out", Packet("172.19.2.10", "172.19.1.10")),
    ("in", Packet("172.19.1.10", "172.19.1.1", "icmp", 8)),
    ("in", Packet("0.0.0.0", "255.255.255.255", "udp", 67, 68)),
    ("in", Packet("172.19.1.10", "10.0.0.2", "udp", 67, 68)),
    ("out", Packet("10.0.0.2", "172.19.1.10", "udp", 68, 67)),
    ("in", Packet("fd00:a:1::10", "fd00:a:2::10")),
    ("out", Packet("fd00:a:2::10", "fd00:a:1::10")),
    ("in", Packet("fe80::5", "ff02::2", "icmp6", 133)),
    ("in", Packet("fd00:a:1::10", "ff02::1:ff00:1", "icmp6", 135)),
    ("in", Packet("fd00:a:1::10", "fe80::1", "icmp6", 136)),
    ("out", Packet("fe80::1", "ff02::1", "icmp6", 134)),
    # Another network's DHCP server lives in this one.
    ("out", Packet("10.9.0.1", "172.19.1.53", "udp", 67, 67)),
    ("in", Packet("172.19.1.53", "10.9.0.1", "udp", 67, 67)),
]
# What the segment's other leaf sends. VARP has no election.
HELLOS = {
    "VRRP": [("in", Packet("172.19.1.3", "224.0.0.18", "vrrp"))],
    "HSRP": [("in", Packet("172.19.1.3", "224.0.0.102", "udp", 1985, 1985))],
    "VARP": [],
}
BLOCKED = [
    ("out", Packet("10.9.0.10", "172.19.1.10")),
    ("out", Packet("10.0.0.2", "172.19.1.10", "tcp", 22)),
    ("out", Packet("10.9.0.10", "172.19.1.53", "udp", 53)),
    ("in", Packet("172.19.1.10", "10.9.0.10")),
    ("in", Packet("10.9.0.10", "172.19.2.10")),
    ("out", Packet("fd00:b::10", "fd00:a:1::10")),
    ("in", Packet("fd00:a:1::10", "fd00:b::10")),
]


def passing(switch, packets):
    return [each for each in packets if switch.admits(20, *each)]


@pytest.mark.needs("gateway_filters")
def test_an_isolated_network_admits_only_itself_and_never_blocks_midway(model):
    rack = leaf(model, *isolated())
    rack.settle()
    allowed = ALLOWED + HELLOS[model.gateway_protocol]
    assert passing(rack.switch, allowed + BLOCKED) == allowed and "rackwire-vlan" in rack.switch.running_config()

    seen = set()
    rack.switch.watchers.append(lambda switch: seen.add(tuple(passing(switch, allowed + BLOCKED))))
    newcomer = ("out", Packet("172.19.3.10", "172.19.1.10"))
    for networks, admitted in (
        (isolated(subnet(3, "172.19.3.0/24")), True),
        (isolated(supernets=["172.19.0.0/16", "fd00:a::/32"]), True),
        (isolated(), False),
    ):
        rack.settle(networks=networks)
        assert rack.switch.admits(20, *newcomer) == admitted
    assert seen == {tuple(allowed)}

    rack.settle(networks=[dual_stack()])
    assert passing(rack.switch, BLOCKED) == BLOCKED and "rackwire-vlan" not in rack.switch.running_config()


@pytest.mark.parametrize("network", [api(subnet(1, "172.18.0.0/24")), dual_stack()], ids=["ipv4", "dual"])
@pytest.mark.needs("shared_gateways")
def test_two_switches_share_a_gateway_by_vrrp(model, network):
    own = ["172.19.1.2", "172.18.0.2", "fd00:a:1::2"]
    rack = leaf(model, network)
    rack.settle()
    rack.neighbour = {"segment": "leaf1", "manages_gateways": True, "gateway_addresses": (ip_address("172.19.1.3"),)}
    before = rack.switch.running_config()
    assert "shares 172.19.1.0/24 with tor-2" in only(errors(rack.apply()))
    assert "tor-2 has the address 172.19.1.3 too" in only(errors(rack.apply(gateway_addresses="172.19.1.3")))
    assert rack.switch.running_config() == before

    rack.settle(gateway_addresses=own)
    gateway = rack.switch.gateways()[20]
    shared = {each["gateway_ip"] for each in network["subnets"] if each["segment"] == "leaf1"}
    assert {address for address in gateway.virtual_addresses if not address.startswith("fe80")} == shared
    assert {address.partition("/")[0] for address in gateway.addresses} == {address[:-1] + "2" for address in shared}


def test_an_unmarked_gateway_is_never_altered(model):
    rack = leaf(model, *isolated(), config=model.gateway(20, "172.19.1.254/24"), adopt=True)
    result = rack.apply()
    assert result.outcome == "unchanged" and "nothing there enforces `isolated`" in only(warnings(result))
    assert rack.apply(networks=[]).outcome == "unchanged"


def test_a_gateway_that_cannot_be_made_stops_nothing_else(model):
    storage = {"name": "storage", "subnets": [subnet(1, "172.20.1.0/24", 21)]}
    denied = {"name": "denied", "subnets": [subnet(1, "172.21.1.0/24", 22)]}
    rack = leaf(model, api(), storage, denied, config=model.gateway(50, "172.19.1.254/24"), denied_vlans=22)
    overlapping, refused = errors(rack.apply())
    assert "172.19.1.1/24 overlaps 172.19.1.0/24 on" in overlapping and "rackwire_denied_vlans" in refused
    assert rack.switch.gateways().keys() - {1} == {21, 50}


@pytest.mark.parametrize("vlans", [(20, 21), (21, 20)], ids=["from the lower VLAN", "from the higher"])
def test_a_gateway_takes_over_the_subnet_that_another_gives_up(model, vlans):
    def networks(*prefixes):
        each = zip(("api", "storage"), prefixes, vlans, strict=True)
        return [{"name": name, "subnets": [subnet(1, prefix, vlan)]} for name, prefix, vlan in each]

    rack = leaf(model, *networks("172.19.1.0/24", "172.20.1.0/24"))
    rack.settle()
    rack.settle(networks=networks("172.21.1.0/24", "172.19.1.0/24"), allow_loss=True)
    assert [rack.switch.gateways()[vlan].addresses for vlan in vlans] == [("172.21.1.1/24",), ("172.19.1.1/24",)]


def test_a_gateway_that_keeps_a_subnet_hands_over_its_other_only_in_the_next_run(model):
    kept, given = subnet(1, "172.18.0.0/24"), subnet(1, "172.19.1.0/24")
    rack = leaf(model, {"name": "api", "subnets": [kept, given]})
    rack.settle()
    networks = [{"name": "api", "subnets": [kept]}, {"name": "storage", "subnets": [subnet(1, "172.19.1.0/24", 21)]}]
    assert "overlaps" in only(errors(rack.apply(networks=networks, allow_loss=True)))
    rack.settle(networks=networks)
    assert [rack.switch.gateways()[vlan].addresses for vlan in (20, 21)] == [("172.18.0.1/24",), ("172.19.1.1/24",)]


def test_a_gateway_goes_only_once_no_port_of_ours_needs_it(model):
    rack = leaf(model, *fullest(model))
    node = rack.ironic.server("web-01", model.port(1), access(20))
    rack.settle()
    assert "but stays" in only(warnings(rack.settle(networks=[])))
    node["provision_state"] = "available"
    rack.settle(networks=[], nodes="web-01")
    rack.settle(networks=[], manage_gateways=False)
    assert 20 in rack.switch.gateways()
    rack.settle(networks=[])
    assert 20 not in rack.switch.gateways() and "rackwire-vlan" not in rack.switch.running_config()


def test_a_network_without_segments_gets_no_gateway(model):
    flat = {"name": "external", "subnets": [{"name": "x", "vlan": 20, "cidr": "10.0.0.0/24", "gateway_ip": "10.0.0.1"}]}
    assert leaf(model, flat).apply().outcome == "unchanged"


@pytest.mark.parametrize("kind", ["reject", "ignore", "drop"])
@pytest.mark.slow
@pytest.mark.per_mechanism
def test_every_fault_in_a_gateway_change_ends_as_before_or_as_intended(model, kind):
    def network(name, vlan, *cidrs):
        return {
            "name": name,
            "isolated": model.can("gateway_filters"),
            "subnets": [subnet(1, cidr, vlan) for cidr in cidrs],
        }

    def unnumbered(lines):
        """A rule that was put back has another sequence number, which does not matter in a list of permits."""
        return sorted(map(model.without_sequence_number, lines))

    first = [network("changed", 20, "10.1.0.0/24", "10.2.0.0/24"), network("removed", 21, "10.3.0.0/24")]
    then = [network("changed", 20, "10.2.0.0/24") | {"dhcp_relay": "10.0.0.2"}, network("new", 22, "fd00:c::/64")]
    rack = leaf(model, *first)
    rack.settle()
    config = rack.switch.running_config()
    states, own = [], "fd00:c::2" if model.can("shared_gateways") else None
    for position in count(-1):
        rack = Rack(model, config, networks=then, segment="leaf1", manage_gateways=True, gateway_addresses=own)
        before = model.comparable(rack.switch.running_config())
        rack.switch.fault = Fault(kind, position) if states else None
        result = rack.apply()
        states.append(model.comparable(rack.switch.running_config()))
        if rack.switch.fault and rack.switch.fault.struck is None:
            break
        expected = states[0] if result.outcome == "applied" else before
        assert unnumbered(states[-1]) == unnumbered(expected), rack.switch.fault
    assert len(states) > model.fewest_steps and before in states


@pytest.mark.needs("shared_gateways")
def test_new_gateways_agree_on_a_vrrp_version(model):
    storage = {"name": "storage", "subnets": [subnet(1, "fd00:b:1::/64", 21)]}
    rack = leaf(model, api(), storage, gateway_addresses=["172.19.1.2", "fd00:b:1::2"])
    rack.settle()
    assert all(rack.switch.gateways()[vlan].virtual_addresses for vlan in (20, 21))


@pytest.mark.parametrize("address", ["172.19.1.1", "172.19.1.2"])
def test_a_gateway_never_takes_a_nodes_address(model, address):
    rack = leaf(model, api(), gateway_addresses="172.19.1.2")
    rack.ironic.node("web-01", extra={"rackwire": {"version": 1, "addresses": {"api": [address]}}})
    assert f"the gateway of api: {address} is an address of web-01" in only(errors(rack.apply()))
    assert 20 not in rack.switch.gateways()
