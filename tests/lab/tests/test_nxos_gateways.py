"""The NX-OS lab's SVIs, access lists and first-hop redundancy."""

import pytest

from tests.lab.nxos import NxosSwitch
from tests.lab.switch import Packet
from tests.lab.tests.nxos import NXOS, block, typed

GATEWAY = NXOS.routing() + NXOS.gateway(10, "10.0.0.2/24")
EVERYTHING = """\
ip access-list API
  permit udp any eq 68 any eq 67
  permit tcp 10.0.0.0/24 host 10.1.0.1 eq 80
  5 remark first
  deny ip 10.0.0.0 0.0.0.255 any
ipv6 access-list API6
  permit ipv6 2001:DB8::/64 any
interface Vlan10
  ip dhcp relay address 10.1.0.9
  ipv6 dhcp relay address 2001:db8:1::9
  hsrp version 2
  hsrp 300 ipv6
    ip 2001:db8::1
  hsrp 300
    ip 10.0.0.1
    priority 110
    preempt
  ipv6 nd managed-config-flag
  ipv6 address 2001:db8::2/64
  ip access-group API in
  ipv6 traffic-filter API6 in
  no ip redirects
  mtu 9000
"""


@pytest.fixture
def switch():
    return NxosSwitch(config=GATEWAY + EVERYTHING)


def test_a_new_svi_is_shut_and_makes_no_vlan():
    switch = NxosSwitch(config=NXOS.routing() + "interface Vlan10")
    assert switch.gateways().keys() == {10} and not switch.gateways()[10].enabled and switch.vlans() == {1}


def test_a_whole_gateway(switch):
    view = switch.gateways()[10]
    assert (view.addresses, view.mtu) == (("10.0.0.2/24", "2001:db8::2/64"), 9000)
    assert (view.virtual_addresses, view.relay) == (("10.0.0.1", "2001:db8::1"), ("10.1.0.9", "2001:db8:1::9"))
    assert block(switch, "Vlan10")[-9:-2] == [
        *("hsrp version 2", "hsrp 300", "preempt", "priority 110", "ip 10.0.0.1", "hsrp 300 ipv6", "ip 2001:db8::1")
    ]
    assert NxosSwitch(config=switch.running_config()).running_config() == switch.running_config()
    typed(switch, "no ip dhcp relay")
    assert switch.gateways()[10].relay == ("2001:db8:1::9",)


def test_how_entries_are_spelt(switch):
    assert [line.strip() for line in typed(switch, "show run | section 'access-list API$'").splitlines()[1:]] == [
        "5 remark first",
        "10 permit udp any eq bootpc any eq bootps",
        "20 permit tcp 10.0.0.0/24 10.1.0.1/32 eq www",
        "30 deny ip 10.0.0.0 0.0.0.255 any",
    ]


def test_filters_deny_the_rest_and_neighbour_discovery_too(switch):
    assert switch.admits(10, "in", Packet("10.0.0.5", "10.1.0.1", port=80))
    assert not switch.admits(10, "in", Packet("10.9.0.5", "10.1.0.1", port=80))
    assert not switch.admits(10, "in", Packet("fe80::5", "ff02::1:ff00:1", "icmp6", 135))
    assert (
        "135" not in NXOS.packet_filter(switch).ruleset() and "th dport == 80" in NXOS.packet_filter(switch).ruleset()
    )
    typed(switch, "ipv6 access-list API6", "permit icmp any any nd-ns")
    assert switch.admits(10, "in", Packet("fe80::5", "ff02::1:ff00:1", "icmp6", 135))


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["ip access-list API", "10 permit ip any any"], "Duplicate sequence number"),
        (["ip access-list API", "permit ip 2001:db8::/64 any"], "Invalid command"),
        (["ip access-list extended API"], "Invalid command"),
        (["interface vlan10", "ip access-group NONE out"], "non-existing ACL"),
        (["interface vlan10", "hsrp version 1"], "Cannot change to version 1"),
        (["interface vlan1", "hsrp 256"], "need HSRP version 2"),
        (["interface vlan10", "hsrp 300", "ip 10.9.0.1"], "Mismatch with IP subnet"),
        (["interface vlan1", "ip address 10.0.0.9/25"], "overlaps"),
        (["interface vlan10", "vrrp 1"], "Invalid command"),
        (["interface vlan10", "fabric forwarding mode anycast-gateway"], "Invalid command"),
    ],
)
def test_a_refusal_changes_nothing(switch, lines, words):
    assert words in typed(switch, *lines) and switch.running_config() == switch.saved_config()


def test_a_vrf_wipes_the_gateway(switch):
    assert typed(switch, "interface vlan10", "vrf member red") == "Warning: Deleted all L3 config on interface Vlan10"
    assert block(switch, "Vlan10") == ["no shutdown", "mtu 9000", "vrf member red"]


def test_a_feature_takes_its_configuration_with_it(switch):
    typed(switch, "no feature hsrp", "no feature dhcp")
    assert "hsrp" not in switch.running_config() and "dhcp" not in switch.running_config()


def test_vrrp_starts_shut_and_version_3_does_not():
    old = NxosSwitch(config=GATEWAY + "feature vrrp\n" + NXOS.interface("Vlan10", "vrrp 1", "address 10.0.0.1"))
    assert old.gateways()[10].virtual_addresses == ()
    typed(old, "interface vlan10", "vrrp 1", "no shutdown")
    group = NXOS.interface("Vlan10", "vrrpv3 1 address-family ipv4", "address 10.0.0.1 primary")
    new = NxosSwitch(config=GATEWAY + "feature vrrpv3\n" + group)
    assert old.gateways()[10].virtual_addresses == new.gateways()[10].virtual_addresses == ("10.0.0.1",)


def test_an_anycast_gateway_on_a_vxlan_leaf():
    switch = NxosSwitch(config=NXOS.vxlan_leaf(10) + GATEWAY)
    assert typed(switch, "interface vlan10", "fabric forwarding mode anycast-gateway") == ""
    assert switch.gateways()[10].virtual_addresses == ("10.0.0.2",)
    assert block(switch, "nve1")[-2:] == ["member vni 10010", "ingress-replication protocol bgp"]
    assert NxosSwitch(config=switch.running_config()).running_config() == switch.running_config()
