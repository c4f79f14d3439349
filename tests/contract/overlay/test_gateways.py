"""An anycast gateway has what a leaf's own has: IPv6, a relay and filters, all within its tenant's VRF."""

import pytest

from tests.harness.evpn import in_each_style, rented_for_now
from tests.lab.switch import Packet

pytestmark = pytest.mark.needs("evpn", "anycast_gateways")
IPV6 = {"name": "v6", "vlan": 300, "cidr": "fd00:1::/64", "gateway_ip": "fd00:1::1"}


@in_each_style
def test_every_leaf_has_the_same_gateway_in_both_versions(site, style):
    leaves = [site.add_leaf(style, prune_vlans=True) for _ in range(2)]
    site.with_vrfs()
    site.variables["networks"][0]["subnets"].append(IPV6)

    with rented_for_now(site, leaves):
        one, two = (each.switch.gateways()[300] for each in leaves)
        assert {address.partition("/")[0] for address in one.virtual_addresses} == {"10.0.0.1", "fd00:1::1"}
        assert one.anycast and (one.virtual_addresses, one.anycast_mac) == (two.virtual_addresses, two.anycast_mac)
        assert leaves[0].switch.overlay().vrfs["acme"].advertises == {4, 6}


@in_each_style
def test_each_leaf_relays_from_an_address_of_its_own(site, style):
    """The server's answer to the shared address could arrive at any leaf."""
    leaves = [site.add_leaf(style, prune_vlans=True) for _ in range(2)]
    site.with_vrfs(dhcp_relay=["192.0.2.67"])
    for leaf in leaves:
        leaf.switch.configure(site.model.anycast_relay)

    with rented_for_now(site, leaves):
        one, two = (each.switch.gateways()[300] for each in leaves)
        assert one.relay == two.relay == ("192.0.2.67",) and "information" in one.relay_options
        assert None not in (one.relay_source, two.relay_source) and one.relay_source != two.relay_source
        assert (one.vrf, one.relay_vrf) == ("acme", None)


@in_each_style
def test_an_isolated_network_reaches_no_other_of_its_tenant(site, style):
    leaf = site.add_leaf(style, prune_vlans=True)
    site.with_vrfs(isolated=True)
    leaf.replace_switch(**site.model.filtering_leaf)

    with rented_for_now(site, [leaf]):
        assert leaf.switch.admits(300, "in", Packet("10.0.0.10", "10.0.0.1", "icmp", 8))
        assert not leaf.switch.admits(300, "in", Packet("10.0.0.10", "10.0.1.10"))
        assert not leaf.switch.admits(300, "out", Packet("10.0.1.10", "10.0.0.10"))
