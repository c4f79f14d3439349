"""The IOS models, as tests see them."""

import re
from ipaddress import ip_interface

from tests.lab.cli.baseline import DOCUMENTED, REFUSED
from tests.lab.ios.conformance import IosReading
from tests.lab.ios.device import IosSwitch
from tests.lab.ios.models import CLASSIC, XE
from tests.lab.ios.nftables import AccessLists
from tests.lab.profile import Baseline, Lossless, Profile

_DOCUMENTED = (
    "storm-control broadcast level 1.00",
    "storm-control multicast level 1.00",
    "storm-control unicast level 1.00",
    "storm-control action trap",
    "switchport block multicast",
    "speed 1000",
    "duplex full",
    "lacp rate fast",
    "port-channel min-links 2",
    "no port-channel standalone-disable",
    "service-policy input slow",
    "service-policy output slow",
    "ip dhcp snooping trust",
    "ip arp inspection trust",
    "ip dhcp snooping limit rate 100",
    "ip arp inspection limit rate 100",
    "udld port aggressive",
    "no cdp enable",
    "load-interval 30",
    "logging event link-status",
    "no snmp trap link-status",
)


class IosProfile(Profile):
    family = "ios"
    vendor_words = (
        r"(?i:(?<![a-z])ios(?![a-z])|cisco|catalyst)|(Gigabit|Fast)Ethernet|\bPort-(channel\d|\")|\b(Gi|Te|Fa|Po)\d"
        r"|channel-group|portfast|nonegotiate|switchport (mode|access|trunk)|show running-config|write memory"
    )
    switch_class = IosSwitch
    network_os = "cisco.ios.ios"
    connection = "ansible.netcommon.network_cli"
    ini_driver = "netmiko_cisco_ios"
    resource_module_prefix = "cisco.ios.ios_"
    reading = IosReading
    packet_filter = AccessLists

    port_numbers = range(1, 49)
    uplink = "TenGigabitEthernet1/1/1"
    membership_keyword = "channel-group"
    unable_to_translate = ({"licence": "network-essentials"}, {"release": "16.9.8"})
    edge_keyword = "portfast"
    confirming_command = "configure confirm"

    @property
    def management_port(self):
        return "GigabitEthernet0/0" if self.name == XE else "FastEthernet0"

    def port(self, number):
        return f"GigabitEthernet1/0/{number}"

    def channel(self, number):
        return f"Port-channel{number}"

    def uplink_pattern(self):
        return "Te1/1/*"

    def short(self, name):
        return re.sub(r"^([A-Za-z]{2})[A-Za-z-]*", r"\1", name)

    def stacked_port(self, number):
        return f"GigabitEthernet2/0/{number}"

    def vlans(self, *ids):
        return "".join(f"vlan {vlan}\n" for vlan in ids)

    def lldp(self):
        return "lldp run\n"

    def lldp_off(self, name=None):
        return self.interface(name, "no lldp transmit") if name else "no lldp run\n"

    def routing(self):
        return "ip routing\nipv6 unicast-routing\n"

    def jumbo_frames(self):
        return "system mtu jumbo 9000\n" if self.name == CLASSIC else ""

    def timer_setup(self):
        return "archive\n path flash:archive\n"

    def gateway(self, vlan, address):
        address = ip_interface(address)
        return self.vlans(vlan) + self.interface(f"Vlan{vlan}", f"ip address {address.ip} {address.netmask}")

    def interface(self, name, *lines):
        return f"interface {name}\n" + "".join(f" {line}\n" for line in lines)

    def access_port(self, name, vlan):
        return self.interface(name, f"switchport access vlan {vlan}", "switchport mode access")

    def trunk_port(self, name, native, *tagged):
        lines = []
        if self.name == CLASSIC:
            lines.append("switchport trunk encapsulation dot1q")
        if native:
            lines.append(f"switchport trunk native vlan {native}")
        if carried := [str(vlan) for vlan in (native, *tagged) if vlan]:
            lines.append(f"switchport trunk allowed vlan {','.join(carried)}")
        return self.interface(name, *lines, "switchport mode trunk")

    def _mappings(self, name, translation):
        return self.interface(name, *(f"switchport vlan mapping {tag} {vlan}" for tag, vlan in translation.items()))

    def lacp_channel(self, number, members, native, *tagged):
        config = self.trunk_port(self.channel(number), native, *tagged)
        for member in members:
            config += self.trunk_port(member, native, *tagged)
            config += self.interface(member, f"channel-group {number} mode active")
        return config

    def routed_port(self, name):
        return self.interface(name, "no switchport", f"ip address 198.18.{name.rpartition('/')[2]}.1 255.255.255.252")

    def unreleasable(self, name):
        return self.routed_port(name)

    def shut(self, name):
        return self.interface(name, "shutdown")

    def unshut(self, name):
        return self.interface(name, "no shutdown")

    def described(self, name, text):
        # Without Ctrl-V before it, a question mark asks for help.
        return self.interface(name, "description " + text.replace("?", "\x16?"))

    def add_vlan(self, name, vlan):
        return self.interface(name, f"switchport trunk allowed vlan add {vlan}")

    def remove_vlan(self, name, vlan):
        return self.interface(name, f"switchport trunk allowed vlan remove {vlan}")

    def not_edge(self, name):
        return self.interface(name, "no spanning-tree portfast")

    def dormant_setting(self, name, vlan):
        return self.interface(name, f"switchport trunk native vlan {vlan}", "switchport mode access")

    def unmodelled_setting(self, name):
        return self.interface(name, "speed 1000")

    def baseline(self):
        return Baseline(
            guard="spanning-tree bpduguard enable",
            limit="storm-control broadcast level 1.00",
            other_limit="storm-control broadcast level 5.00",
            fast_lacp=(["lacp rate fast"], []),
            unmoved="spanning-tree bpduguard enable",
            risky="speed 1000",
            harmless="load-interval 30",
            cutting=(
                "storm-control unicast level 0.00",
                "storm-control action shutdown",
                "service-policy input slow",
                "udld port aggressive",
                "spanning-tree bpduguard enable",
                "spanning-tree bpdufilter enable",
                "spanning-tree guard root",
            ),
            unshown="load-interval 300",
            documented=(*DOCUMENTED, *_DOCUMENTED, "fec off" if self.name == XE else "mls qos trust dscp"),
            refused=REFUSED,
        )

    def lossless(self):
        """No guide was found that gives a Catalyst priority flow control. IOS-XE trusts DSCP with no line."""
        setup = "class-map match-any ROCE\n match dscp af31\npolicy-map CLASSIFY\n class ROCE\n set dscp af31\n"
        shared = ("speed 1000", "flowcontrol receive on")
        if self.name == CLASSIC:
            return Lossless((*shared, "mls qos trust dscp", "service-policy input CLASSIFY"), shared, setup)
        setup += "policy-map QUEUES\n class ROCE\n bandwidth remaining percent 90\n"
        policies = ("service-policy input CLASSIFY", "service-policy output QUEUES")
        return Lossless((*shared, "fec cl91", *policies), shared, setup)

    def filtered_channel(self, name, secret):
        lines = ["ip access-group guard in", "switchport port-security maximum 2"]
        return self.interface(name, *lines, f"ip ospf authentication-key {secret}"), [*lines, "ip ospf"]

    def gateway_secret(self, vlan, address, secret):
        return self.interface(f"Vlan{vlan}", f"ip ospf authentication-key {secret}")

    def unmodelled_settings(self, name):
        lines = ["storm-control broadcast level 1.00", "switchport mode access", "switchport nonegotiate", "speed 1000"]
        return self.interface(name, *lines), ["storm-control", "nonegotiate", "speed 1000"]

    def link_settings(self, *names):
        lines = ["switchport mode access", "switchport nonegotiate"]
        return "".join(self.interface(name, *lines) for name in names), "nonegotiate"

    def mtu(self, name, size):
        return self.interface(name, f"mtu {size}")

    def native_vlan(self, name, vlan):
        return self.interface(name, f"switchport trunk native vlan {vlan}")

    def keep_from_bundling(self, switch, name):
        switch.configure(self.native_vlan(name, 200))

    def comparable(self, config):
        stamps_and_sizes = ("!", "Current ", "Using ", "Building")
        return [line for line in super().comparable(config) if not line.startswith(stamps_and_sizes)]

    def without_sequence_number(self, line):
        return line.partition("permit")[2] or line

    def settings_in(self, commands):
        return [line for line in commands if not line.startswith(("interface", "exit"))]

    def only_reads(self, entry):
        return entry.startswith("show ")


_SHARED = {
    "gateways",
    "stacks",
    "line_by_line",
    "member_settings",
    "link_settings",
    "timer",
    "member_limit",
    "baselines",
    "prunable_native_vlan",
    "resource_modules",
}
PROFILES = (
    IosProfile(XE, _SHARED | {"port_mtu", "any_mtu", "gateway_mtu", "lock", "translation"}),
    IosProfile(CLASSIC, _SHARED),
)
