"""The EOS model, as tests see it."""

import re

from tests.lab.cli.baseline import DOCUMENTED, REFUSED
from tests.lab.conformance import vlan_ids
from tests.lab.eos.conformance import EosReading
from tests.lab.eos.device import EosSwitch
from tests.lab.eos.leaves import EosLeaves
from tests.lab.eos.nftables import AccessLists
from tests.lab.profile import Baseline, Lossless, Profile

_DOCUMENTED = (
    "storm-control all level 10",
    "storm-control broadcast level 1",
    "storm-control multicast level 1",
    "storm-control unknown-unicast level 1",
    "speed forced 10000full",
    "error-correction encoding reed-solomon",
    "priority-flow-control on",
    "priority-flow-control priority 3 no-drop",
    "priority-flow-control pause watchdog",
    "priority-flow-control pause watchdog port action drop",
    "priority-flow-control pause watchdog port timer timeout 0.20 polling-interval auto recovery-time 0.20",
    "qos dscp 26",
    "dcbx mode ieee",
    "flowcontrol send on",
    "lacp timer fast",
    "port-channel min-links 2",
    "port-channel lacp fallback timeout 30",
    "port-channel lacp fallback individual",
    "service-policy type qos input slow",
    "service-profile slow",
    "qos trust dscp",
    "no sflow enable",
    "load-interval 30",
    "logging event link-status",
    "logging event congestion-drops",
    "no logging event spanning-tree",
    "no snmp trap link-change",
)

_QOS = """\
qos profile ROCE
   qos trust dscp
   !
   tx-queue 3
      no priority
      bandwidth percent 90
      random-detect ecn minimum-threshold 256 kbytes maximum-threshold 512 kbytes max-mark-probability 100
qos map dscp 26 to traffic-class 3
priority-flow-control pause watchdog default timeout 0.20
"""

_PEER_VLAN = 4094
_PEER_PORTS = ("Ethernet51/1", "Ethernet52/1")


class EosProfile(EosLeaves, Profile):
    family = "eos"
    vendor_words = (
        r"(?i:(?<![a-z])eos(?![a-z])|arista)|\bEthernet\d|\bPort-Channel\d|\b(Et|Po|Ma)\d|\bManagement1|\bVxlan1"
        r"|channel-group|portfast|switchport (mode|access|trunk)|configure session|commit timer|virtual-router"
    )
    switch_class = EosSwitch
    network_os = "arista.eos.eos"
    connection = "ansible.netcommon.network_cli"
    ini_driver = "netmiko_arista_eos"
    resource_module_prefix = "arista.eos.eos_"
    reading = EosReading
    packet_filter = AccessLists

    port_numbers = range(1, 49)
    uplink = "Ethernet49/1"
    management_port = "Management1"
    peer_link = "Port-Channel2000"
    membership_keyword = "channel-group"
    gateway_protocol = "VARP"
    edge_keyword = "portfast"
    confirming_command = "configure session * commit"
    optional_lock = "configure lock"
    unable_to_translate = ({"has_vlan_translation": False},)

    def port(self, number):
        # The uplinks are Ethernet ports too, so a star would take them in.
        return "Ethernet1-48" if number == "*" else f"Ethernet{number}"

    def channel(self, number):
        return f"Port-Channel{number}"

    def uplink_pattern(self):
        return "Et*/1"

    def short(self, name):
        return re.sub(r"^([A-Za-z]{2})[A-Za-z-]*", r"\1", name)

    def lldp_port_id(self, switch, name):
        return name

    def vlans(self, *ids):
        return "".join(f"vlan {vlan}\n" for vlan in ids)

    def lldp(self):
        return "lldp run\n"

    def lldp_off(self, name=None):
        return self.interface(name, "no lldp transmit") if name else "no lldp run\n"

    def routing(self):
        return "ip routing\nipv6 unicast-routing\nip virtual-router mac-address 00:1c:73:00:00:99\n"

    def gateway(self, vlan, address):
        return self.vlans(vlan) + self.interface(f"Vlan{vlan}", f"ip address {address}")

    def pair_setup(self, *vlans, side=0):
        group = self.peer_link.removeprefix("Port-Channel")
        config = self.vlans(*vlans, _PEER_VLAN) + f"   trunk group mlagpeer\nno spanning-tree vlan-id {_PEER_VLAN}\n"
        config += self.interface(self.peer_link, "switchport mode trunk", "switchport trunk group mlagpeer")
        config += "".join(self.interface(name, f"channel-group {group} mode active") for name in _PEER_PORTS)
        config += self.interface(f"Vlan{_PEER_VLAN}", "no autostate", f"ip address 169.254.255.{1 + side}/30")
        return config + (
            "ip virtual-router mac-address 00:1c:73:00:00:99\n"
            "mlag configuration\n"
            "   domain-id lab\n"
            f"   local-interface Vlan{_PEER_VLAN}\n"
            f"   peer-address 169.254.255.{2 - side}\n"
            f"   peer-link {self.peer_link}\n"
        )

    def vxlan_leaf(self, *vlans):
        mappings = (f"vxlan vlan {vlan} vni {10000 + vlan}" for vlan in vlans)
        config = self.vlans(*vlans) + self.interface("Loopback1", "ip address 198.19.0.1/32")
        return config + self.interface("Vxlan1", "vxlan source-interface Loopback1", *mappings)

    def interface(self, name, *lines):
        return f"interface {name}\n" + "".join(f"   {line}\n" for line in lines)

    def access_port(self, name, vlan):
        return self.interface(name, f"switchport access vlan {vlan}", "switchport mode access")

    def trunk_port(self, name, native, *tagged):
        lines = [f"switchport trunk native vlan {native}"] if native else []
        if carried := [str(vlan) for vlan in (native, *tagged) if vlan]:
            lines.append(f"switchport trunk allowed vlan {','.join(carried)}")
        return self.interface(name, *lines, "switchport mode trunk")

    def _mappings(self, name, translation):
        return self.interface(name, *(f"switchport vlan translation {tag} {vlan}" for tag, vlan in translation.items()))

    def lacp_channel(self, number, members, native, *tagged):
        config = self.trunk_port(self.channel(number), native, *tagged)
        return config + "".join(self.interface(member, f"channel-group {number} mode active") for member in members)

    def routed_port(self, name, address=None, vrf=None):
        address = address or "198.18.{}.1/30".format(re.search(r"\d+", name)[0])
        member = [f"vrf {vrf}"] if vrf else []
        return self.interface(name, "no switchport", *member, f"{'ipv6' if ':' in address else 'ip'} address {address}")

    def switched_again(self, name, address, vrf=None):
        return self.interface(name, f"no ip address {address}", *([f"no vrf {vrf}"] if vrf else []), "switchport")

    def unreleasable(self, name):
        return self.interface(name, "switchport vlan translation 100 dot1q-tunnel 311")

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
        return self.interface(name, "load-interval 30")

    def baseline(self):
        return Baseline(
            guard="spanning-tree bpduguard enable",
            limit="storm-control broadcast level 1",
            other_limit="storm-control broadcast level 5",
            fast_lacp=(["lacp timer fast"], []),
            unmoved="spanning-tree bpduguard enable",
            risky="error-correction encoding reed-solomon",
            harmless="load-interval 30",
            cutting=(
                "storm-control broadcast level 0",
                "service-profile slow",
                "lacp timer fast",
                "no lldp transmit",
                "spanning-tree bpduguard enable",
                "spanning-tree bpdufilter enable",
                "spanning-tree guard root",
            ),
            unshown="lacp timer normal",
            documented=(*DOCUMENTED, *_DOCUMENTED),
            refused=REFUSED,
        )

    def lossless(self):
        shared = ("service-profile ROCE", "qos trust dscp")
        link = ("dcbx mode ieee", "speed forced 25gfull", "error-correction encoding reed-solomon")
        pauses = ("on", "priority 3 no-drop", "pause watchdog port action drop")
        return Lossless(
            port=(*link, *shared, *(f"priority-flow-control {each}" for each in pauses)),
            channel=shared,
            setup=_QOS,
            nested=("tx-queue 3", "   no priority", "   random-detect ecn count"),
        )

    def filtered_channel(self, name, secret):
        lines = ["ip access-group guard in", "switchport port-security maximum 2"]
        return self.interface(name, *lines, f"ip ospf authentication-key {secret}"), [*lines, "ip ospf"]

    def gateway_secret(self, vlan, address, secret):
        return self.interface(f"Vlan{vlan}", f"ip ospf authentication-key {secret}")

    def unmodelled_settings(self, name):
        lines = ["load-interval 30", "speed forced 10000full", "storm-control broadcast level 1"]
        return self.interface(name, *lines), lines

    def pair_id(self, name, number):
        return self.interface(name, f"mlag {number}" if number else "no mlag")

    def native_vlan(self, name, vlan):
        return self.interface(name, f"switchport trunk native vlan {vlan}")

    def keep_from_bundling(self, switch, name):
        switch.silent_partners.add(name)

    def comparable(self, config):
        return [line for line in super().comparable(config) if not line.startswith("!")]

    def without_sequence_number(self, line):
        return re.sub(r"^\s*\d+ (?=permit|deny|remark)", "", line)

    def settings_in(self, commands):
        return [line for line in commands if not line.startswith(("interface", "exit"))]

    def only_reads(self, entry):
        return entry.startswith("show ")

    def pair_identifiers(self, switch):
        return sorted(re.findall(r"^ +(mlag \d+)$", switch.running_config(), re.MULTILINE))

    def gathered_vlans(self, port):
        """eos_l2_interfaces has a name of its own for the list, and gives no mode for an access port."""
        if port.get("mode") == "trunk":
            trunk = port.get("trunk", {})
            allowed = [word for word in trunk.get("trunk_allowed_vlans", ["1-4094"]) if word != "none"]
            return trunk.get("native_vlan"), vlan_ids(allowed)
        vlan = int(port.get("access", {}).get("vlan", 1))
        return vlan, {vlan}


# No `port_mtu`: a switched port passes 9214 bytes whatever `mtu` says, and only some platforms have `l2 mtu`.
_CAPABILITIES = {
    "baselines",
    "gateways",
    "gateway_mtu",
    "pairs",
    "peer_link",
    "vxlan",
    "evpn",
    "routed_ports",
    "timed_commit",
    "timer",
    "lock",
    "commit_comment",
    "prunable_native_vlan",
    "tagged_default_vlan",
    "member_falls_back_alone",
    "translation",
    "closed_translation",
    "routed_translation",
    "resource_modules",
}
PROFILES = (EosProfile("eos", _CAPABILITIES),)
