"""The NX-OS model, as tests see it."""

import re

from tests.lab.cli.baseline import DOCUMENTED, REFUSED
from tests.lab.nxos import names
from tests.lab.nxos.conformance import NxosReading
from tests.lab.nxos.device import NxosSwitch
from tests.lab.nxos.leaves import NxosLeaves
from tests.lab.nxos.nftables import NxosAccessLists
from tests.lab.nxos.state import DEFAULT_MTU
from tests.lab.profile import Baseline, Lossless, Profile

_DOCUMENTED = (
    "storm-control broadcast level 1.00",
    "storm-control multicast level 1.00",
    "storm-control unicast level 1.00",
    "storm-control action trap",
    "speed 10000",
    "duplex full",
    "no negotiate auto",
    "fec rs-fec",
    "flowcontrol send on",
    "priority-flow-control mode on",
    "priority-flow-control watch-dog-interval on",
    "lacp rate fast",
    "lacp min-links 2",
    "lacp max-bundle 8",
    "lacp vpc-convergence",
    "service-policy type qos input slow",
    "no cdp enable",
    "lldp dcbx version ieee",
    "load-interval counter 1 30",
    "logging event port link-status",
    "no snmp trap link-status",
)

_QOS = """\
class-map type qos match-any ROCE
  match dscp 26
policy-map type qos CLASSIFY
  class ROCE
    set qos-group 3
policy-map type queuing QUEUES
  class type queuing c-out-8q-q3
    bandwidth remaining percent 90
    random-detect minimum-threshold 150 kbytes maximum-threshold 3000 kbytes drop-probability 7 weight 0 ecn
policy-map type network-qos NO-DROP
  class type network-qos c-8q-nq3
    pause pfc-cos 3
system qos
  service-policy type network-qos NO-DROP
priority-flow-control watch-dog-interval on
"""

_VTEP = """\
nv overlay evpn
feature bgp
feature fabric forwarding
feature interface-vlan
feature vn-segment-vlan-based
feature nv overlay
fabric forwarding anycast-gateway-mac 0000.2222.3333
interface loopback1
  ip address 198.19.0.1/32
interface nve1
  no shutdown
  host-reachability protocol bgp
  source-interface loopback1
"""


def _block(head, *lines):
    return f"{head}\n" + "".join(f"  {line}\n" for line in lines)


class NxosProfile(NxosLeaves, Profile):
    family = "nxos"
    vendor_words = r"(?i:nx-?os|nexus)|\bEth(ernet)?1/|\bport-channel\d|\bvpc (domain|peer-link|\d)|vn-segment"
    switch_class = NxosSwitch
    network_os = "cisco.nxos.nxos"
    connection = "ansible.netcommon.network_cli"
    ini_driver = "netmiko_cisco_nxos"
    resource_module_prefix = "cisco.nxos.nxos_"
    reading = NxosReading
    packet_filter = NxosAccessLists

    port_numbers = range(1, 49)
    uplink = "Ethernet1/49"
    management_port = "mgmt0"
    peer_link = "port-channel4001"
    membership_keyword = "channel-group"
    gateway_protocol = "HSRP"
    unable_to_translate = ({"release": "10.3(2)"}, {"release": "9.3(13)"}, {"chassis": "C9364C"})
    edge_keyword = "port type edge"

    def port(self, number):
        return f"Ethernet1/{number}"

    def channel(self, number):
        return f"port-channel{number}"

    def uplink_pattern(self):
        return "Eth1/49-50"

    def short(self, name):
        return re.sub("^port-channel", "Po", re.sub("^Ethernet", "Eth", name))

    def lldp_port_id(self, switch, name):
        return name

    def lldp_chassis_id(self, switch, name):
        return switch.lldp_chassis_id(name)

    def vlans(self, *ids):
        return "".join(f"vlan {vlan}\n" for vlan in ids)

    def lldp(self):
        return "feature lldp\n"

    def lldp_off(self, name=None):
        return self.lldp() + self.interface(name, "no lldp transmit") if name else "no feature lldp\n"

    def routing(self):
        return "feature interface-vlan\nfeature hsrp\nfeature dhcp\nservice dhcp\nip dhcp relay\nipv6 dhcp relay\n"

    def jumbo_frames(self):
        return "system jumbomtu 9000\n"

    def gateway(self, vlan, address):
        svi = self.interface(f"Vlan{vlan}", "no shutdown", f"ip address {address}")
        return "feature interface-vlan\n" + self.vlans(vlan) + svi

    def pair_setup(self, *vlans, side=0):
        """The peer link carries every VLAN. Side 0 is the primary."""
        domain = _block(
            "vpc domain 1",
            "peer-switch",
            f"role priority {100 + 100 * side}",
            f"peer-keepalive destination 192.0.2.{2 - side} source 192.0.2.{1 + side}",
            "peer-gateway",
            "auto-recovery",
            "ip arp synchronize",
        )
        link = self.lacp_channel(names.number(self.peer_link), [self.port(51), self.port(52)], None)
        link += self.interface(self.peer_link, "vpc peer-link")
        return "feature lacp\nfeature vpc\n" + self.vlans(*vlans) + domain + link

    def vxlan_leaf(self, *vlans):
        config = _VTEP
        for vlan in vlans:
            vni = 10000 + vlan
            config += _block(f"vlan {vlan}", f"vn-segment {vni}")
            config += self.interface("nve1", f"member vni {vni}", "  ingress-replication protocol bgp")
            config += _block("evpn", f"vni {vni} l2", "  rd auto")
            config += "    route-target import auto\n    route-target export auto\n"
        return config

    def interface(self, name, *lines):
        return _block(f"interface {name}", *lines)

    def access_port(self, name, vlan):
        return self.interface(name, "switchport", "switchport mode access", f"switchport access vlan {vlan}")

    def trunk_port(self, name, native, *tagged):
        lines = ["switchport", "switchport mode trunk"]
        if native:
            lines.append(f"switchport trunk native vlan {native}")
        if carried := [str(vlan) for vlan in (native, *tagged) if vlan]:
            lines.append(f"switchport trunk allowed vlan {','.join(carried)}")
        return self.interface(name, *lines)

    def _mappings(self, name, translation):
        lines = (f"switchport vlan mapping {tag} {vlan}" for tag, vlan in translation.items())
        return self.interface(name, "switchport vlan mapping enable", *lines)

    def lacp_channel(self, number, members, native, *tagged):
        joins = (self.interface(member, f"channel-group {number} force mode active") for member in members)
        return self.trunk_port(self.channel(number), native, *tagged) + "".join(joins)

    def routed_port(self, name, address=None, vrf=None):
        address = address or f"198.18.{names.number(name)}.1/30"
        lines = [*([f"vrf member {vrf}"] if vrf else []), f"{'ipv6' if ':' in address else 'ip'} address {address}"]
        return self.interface(name, "no switchport", *lines, "no shutdown")

    def switched_again(self, name, address, vrf=None):
        member = [f"no vrf member {vrf}"] if vrf else []
        return self.interface(name, f"no ip address {address}", *member, "switchport")

    def unreleasable(self, name):
        return self.interface(name, "switchport vlan mapping 100 inner 101 311")

    def shut(self, name):
        return self.interface(name, "shutdown")

    def unshut(self, name):
        return self.interface(name, "no shutdown")

    def described(self, name, text):
        return self.interface(name, f"description {text}")

    def add_vlan(self, name, vlan):
        return self.interface(name, f"switchport trunk allowed vlan add {vlan}")

    def remove_vlan(self, name, vlan):
        return self.interface(name, f"switchport trunk allowed vlan remove {vlan}")

    def not_edge(self, name):
        return self.interface(name, "no spanning-tree port type")

    def dormant_setting(self, name, vlan):
        return self.interface(name, f"switchport trunk native vlan {vlan}", "switchport mode access")

    def unmodelled_setting(self, name):
        return self.interface(name, "logging event port link-status")

    def baseline(self):
        return Baseline(
            guard="spanning-tree bpduguard enable",
            limit="storm-control broadcast level 1.00",
            other_limit="storm-control broadcast level 5.00",
            fast_lacp=(["lacp rate fast"], []),
            unmoved="logging event port link-status",
            risky="fec rs-fec",
            harmless="logging event port link-status",
            cutting=(
                "storm-control unicast level 0.00",
                "storm-control action shutdown",
                "service-policy type qos input slow",
                "lacp rate fast",
                "spanning-tree bpduguard enable",
                "spanning-tree bpdufilter enable",
                "spanning-tree guard root",
            ),
            unshown="lacp rate normal",
            documented=(*DOCUMENTED, *_DOCUMENTED),
            refused=REFUSED,
        )

    def lossless(self):
        """A port trusts DSCP with no line. The policy for its input decides the queue."""
        shared = (
            *("priority-flow-control mode on", "priority-flow-control watch-dog-interval on", "speed 25000"),
            *("service-policy type qos input CLASSIFY", "service-policy type queuing output QUEUES"),
        )
        return Lossless(port=(*shared, "fec rs-fec"), channel=shared, setup=_QOS)

    def filtered_channel(self, name, secret):
        """A switched port-channel has no setting with a secret."""
        lines = ["switchport port-security maximum 2", "bandwidth 1000"]
        return "feature port-security\n" + self.interface(name, *lines), lines

    def gateway_secret(self, vlan, address, secret):
        return "feature ospf\n" + self.interface(f"Vlan{vlan}", f"ip ospf authentication-key {secret}")

    def unmodelled_settings(self, name):
        lines = ["storm-control broadcast level 1.00", "no cdp enable", "speed 10000"]
        return self.interface(name, *lines), lines

    def link_settings(self, *names):
        return "".join(self.interface(name, "speed 10000") for name in names), "speed 10000"

    def pair_id(self, name, number):
        return self.interface(name, f"vpc {number}" if number else "no vpc")

    def mtu(self, name, size):
        """A switched port has either the default MTU or the switch's jumbo MTU, so this sets that too."""
        jumbo = f"system jumbomtu {size}\n" if size > DEFAULT_MTU else ""
        return jumbo + self.interface(name, f"mtu {size}")

    def native_vlan(self, name, vlan):
        return self.interface(name, f"switchport trunk native vlan {vlan}")

    def keep_from_bundling(self, switch, name):
        # A member cannot differ from its port-channel, so it has to be the server that is at fault.
        switch.silent_partners.add(name)

    def comparable(self, config):
        return [line for line in super().comparable(config) if not line.startswith("!")]

    def without_sequence_number(self, line):
        return re.sub(r"^\s*\d+ (?=permit|deny|remark)", "", line)

    def settings_in(self, commands):
        return [line for line in commands if not line.startswith(("interface", "exit"))]

    def only_reads(self, entry):
        return entry.startswith(("show ", "terminal "))

    def pair_identifiers(self, switch):
        return sorted(re.findall(r"^  (vpc \d+)$", switch.running_config(), re.MULTILINE))

    def gathered_vlans(self, port):
        # nxos_l2_interfaces gives the allowed VLANs as one string.
        if allowed := port.get("trunk", {}).get("allowed_vlans"):
            port = port | {"trunk": port["trunk"] | {"allowed_vlans": re.findall(r"[\d-]+", allowed)}}
        return super().gathered_vlans(port)


PROFILES = (
    NxosProfile(
        "nxos",
        {
            *("gateways", "gateway_mtu", "port_mtu", "pairs", "peer_link", "vxlan", "chassis_id_per_port"),
            *("line_by_line", "link_settings", "prunable_native_vlan", "resource_modules", "baselines"),
            *("matching_halves", "evpn", "routed_ports", "translation", "routed_translation"),
        },
    ),
)
