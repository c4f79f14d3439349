"""The Junos models, as tests see them."""

import re

from tests.lab.leaves import ASN, SPINE
from tests.lab.profile import Baseline, Lossless, Profile

from .conformance import JunosReading
from .leaves import MAC_VRF, JunosLeaves
from .models import MODELS
from .nftables import FirewallFilters
from .switch import JunosSwitch

SWITCHING = "unit 0 family ethernet-switching"
_DOCUMENTED = (
    *(f"{SWITCHING} filter input guard", f"{SWITCHING} filter output guard"),
    *("ether-options no-auto-negotiation", "ether-options no-flow-control", "ether-options link-mode full-duplex"),
    *("ether-options speed 10g", "speed 10g", "link-mode full-duplex", "hold-time up 10 down 10", "no-traps"),
    *(f"aggregated-ether-options {each}" for each in ("lacp periodic fast", "flow-control", "minimum-links 2")),
    "aggregated-ether-options link-speed 10g",
)
_DOCUMENTED_FOR_ELS = (
    f"{SWITCHING} storm-control default",
    f"{SWITCHING} recovery-timeout 60",
    "ether-options fec fec91",
    "ether-options configured-flow-control rx-buffers on",
    *("class-of-service scheduler-map QUEUES", "class-of-service unit 0 classifiers dscp ROCE"),
    "class-of-service forwarding-class-set STORAGE output-traffic-control-profile SHARES",
)

_SERVICE = "class-of-service"
_QOS = (
    "classifiers dscp ROCE forwarding-class no-loss loss-priority low code-points 011010",
    "scheduler-maps QUEUES forwarding-class no-loss scheduler MARKING",
    "schedulers MARKING explicit-congestion-notification",
)

_EVPN = f"""\
set routing-options autonomous-system {ASN}
set protocols bgp group overlay type internal
set protocols bgp group overlay family evpn signaling
set protocols bgp group overlay neighbor {SPINE}
set interfaces lo0 unit 0 family inet address 192.0.2.1/32
set switch-options vtep-source-interface lo0.0
set switch-options route-distinguisher 192.0.2.1:1
set switch-options vrf-target target:1:1
set protocols evpn encapsulation vxlan
set protocols evpn extended-vni-list all
"""


class JunosProfile(JunosLeaves, Profile):
    family = "junos"
    vendor_words = (
        r"(?i:junos|juniper)|\b(xe|et)-\d|\bae(\d|\b)|\birb\b|\b(em|me)0\b|ethernet-switching|ether-options|<get-"
        r"|\b(set|delete) (interfaces|vlans|protocols|chassis)"
    )
    switch_class = JunosSwitch
    network_os = "junipernetworks.junos.junos"
    connection = "ansible.netcommon.netconf"
    ini_driver = "netmiko_juniper"
    resource_module_prefix = "junipernetworks.junos.junos_"
    reading = JunosReading
    packet_filter = FirewallFilters

    port_numbers = range(48)
    uplink = "et-0/0/48"
    membership_keyword = "802.3ad"
    unable_to_translate = ({"product": "ex3400-48t"},)
    edge_keyword = " edge"
    confirming_command = None  # one RPC both commits and confirms

    def __init__(self, name, capabilities):
        super().__init__(name, capabilities)
        self.els = MODELS[name].els
        self.management_port = MODELS[name].management
        self._mode = f"{SWITCHING} {'interface-mode' if self.els else 'port-mode'}"

    def port(self, number):
        return f"xe-0/0/{number}"

    def channel(self, number):
        return f"ae{number}"

    def uplink_pattern(self):
        return "et-0/0/*"

    def stacked_port(self, number):
        return f"xe-1/0/{number}"

    def _in_protocols(self, name):
        """Before ELS, protocols name a port's unit instead of the port."""
        return name if self.els else f"{name}.0"

    def vlans(self, *ids):
        return "".join(f"set vlans v{vlan} vlan-id {vlan}\n" for vlan in ids)

    def lldp(self):
        return "set protocols lldp interface all\n"

    def lldp_off(self, name=None):
        if name:
            return f"set protocols lldp interface {self._in_protocols(name)} disable\n"
        return "delete protocols lldp\n"

    def spanning_tree(self):
        return "set protocols rstp interface all\n"

    def gateway(self, vlan, address):
        device = MODELS[self.name].gateway
        link = f"set vlans v{vlan} l3-interface {device}.{vlan}\n"
        return self.vlans(vlan) + link + self.interface(device, f"unit {vlan} family inet address {address}")

    def pair_setup(self, *vlans, side=0):
        return self.vxlan_leaf(*vlans)

    def vxlan_leaf(self, *vlans):
        return _EVPN + self.vlans(*vlans) + "".join(f"set vlans v{vlan} vxlan vni {10000 + vlan}\n" for vlan in vlans)

    def interface(self, name, *statements):
        """A statement that starts with `class-of-service` goes under the interface's entry in that hierarchy."""
        return "".join(
            f"set {_SERVICE} interfaces {name}{each.removeprefix(_SERVICE)}\n"
            if each.startswith(_SERVICE)
            else f"set interfaces {name} {each}\n"
            for each in statements
        )

    def access_port(self, name, vlan):
        return self.interface(name, f"{self._mode} access", f"{SWITCHING} vlan members v{vlan}")

    def trunk_port(self, name, native, *tagged):
        # ELS carries the native VLAN only if it is a member too. Before ELS, only if it is not.
        members = (native, *tagged) if native and self.els else tagged
        config = self.interface(name, f"{self._mode} trunk")
        config += "".join(self.add_vlan(name, vlan) for vlan in members or ["all"])
        if native:
            config += self.native_vlan(name, native)
        return config

    def _mappings(self, name, translation):
        lines = (f"{SWITCHING} vlan-rewrite translate {tag} {vlan}" for tag, vlan in translation.items())
        return self.interface(name, *lines)

    def lacp_channel(self, number, members, native, *tagged):
        name = self.channel(number)
        config = self.trunk_port(name, native, *tagged)
        config += "set chassis aggregated-devices ethernet device-count 48\n"
        config += self.interface(name, "aggregated-ether-options lacp active")
        return config + "".join(self.interface(member, f"ether-options 802.3ad {name}") for member in members)

    def routed_port(self, name, address=None, vrf=None):
        """With an `address`, it also deletes what would keep a switched port from becoming routed."""
        gone = [f"interfaces {name} {SWITCHING}", f"interfaces {name} native-vlan-id"]
        gone += [f"protocols rstp interface {name}", f"routing-instances {MAC_VRF} interface {name}.0"]
        config = "".join(f"delete {each}\n" for each in gone if address)
        address = address or f"198.18.{name.rpartition('/')[2]}.1/30"
        config += self.interface(name, f"unit 0 family {'inet6' if ':' in address else 'inet'} address {address}")
        return config + (f"set routing-instances {vrf} interface {name}.0\n" if vrf else "")

    def moved(self, name, vlan):
        return f"delete interfaces {name} {SWITCHING} vlan\n{self.access_port(name, vlan)}"

    def switched_again(self, name, _address, vrf=None):
        member = f"delete routing-instances {vrf} interface {name}.0\n" if vrf else ""
        return f"{member}delete interfaces {name} unit 0\n"

    def unreleasable(self, name):
        """It becomes a routed port, which can have neither a switching family nor a place in a spanning tree."""
        gone = [f"interfaces {name} unit 0", f"protocols rstp interface {self._in_protocols(name)}"]
        gone += [f"interfaces {name} native-vlan-id"] if self.els else []
        return "".join(f"delete {each}\n" for each in gone) + self.routed_port(name)

    def shut(self, name):
        return self.interface(name, "disable")

    def unshut(self, name):
        return f"delete interfaces {name} disable\n"

    def described(self, name, text):
        escaped = re.sub(r'["\\]', r"\\\g<0>", text)
        return self.interface(name, f'description "{escaped}"')

    def add_vlan(self, name, vlan):
        return self.interface(name, f"{SWITCHING} vlan members {vlan}")

    def remove_vlan(self, name, vlan):
        return f"delete interfaces {name} {SWITCHING} vlan members {vlan}\n"

    def not_edge(self, name):
        return f"delete protocols rstp interface {self._in_protocols(name)} edge\n"

    def dormant_setting(self, name, vlan):
        return self.unmodelled_setting(name)

    def unmodelled_setting(self, name):
        return self.interface(name, "no-traps")

    def lines_under_all_gateways(self, config):
        # The gateways are units of one interface, which is deleted and added again when its MTU changes.
        shared = ("set interfaces irb mtu ", "set interfaces vlan mtu ")
        return [line for line in config.splitlines() if line.startswith(shared)]

    def baseline(self):
        limit = f"{SWITCHING} recovery-timeout" if self.els else "hold-time up 10 down"
        return Baseline(
            guard="no-traps",
            limit=f"{limit} 60",
            other_limit=f"{limit} 90",
            fast_lacp=([], ["aggregated-ether-options lacp periodic fast"]),
            unmoved="aggregated-ether-options lacp periodic fast",
            risky="ether-options no-auto-negotiation",
            harmless="no-traps",
            cutting=("hold-time up 60000 down 0", "ether-options no-flow-control"),
            unshown=None,
            documented=(*_DOCUMENTED, *(_DOCUMENTED_FOR_ELS if self.els else ())),
            refused=(
                *("disable", "dis", "mtu 9000", "ether-options 802.3ad ae1", "apply-groups x", "vlan-tagging"),
                *(f"{SWITCHING} vlan members 5", "unit 0 family inet", "aggregated-ether-options lacp passive"),
                *("no-traps disable", f"{SWITCHING} storm-control default vlan members 5", "delete vlans", "top"),
                "protocols layer2-control bpdu-block",
            ),
        )

    def lossless(self):
        """Before ELS, a profile matches only IEEE 802.1p, and has no watchdog."""
        pauses = (
            ("input dscp code-point 011010 pfc", "pfc-watchdog")
            if self.els
            else ("input ieee-802.1 code-point 011 pfc",)
        )
        setup = (*(_QOS if self.els else _QOS[:1]), *(f"congestion-notification-profile PFC {each}" for each in pauses))
        service = ["congestion-notification-profile PFC", "unit 0 classifiers dscp ROCE"]
        service += ["scheduler-map QUEUES"] if self.els else []
        shared = tuple(f"{_SERVICE} {each}" for each in service)
        link = ("speed 10g", "ether-options no-flow-control", *(["ether-options fec fec91"] if self.els else []))
        return Lossless((*link, *shared), shared, "".join(f"set {_SERVICE} {each}\n" for each in setup))

    def filtered_channel(self, name, secret):
        lines = ["aggregated-ether-options minimum-links 2", "no-traps"]
        return self.interface(name, *lines), lines

    def gateway_secret(self, vlan, address, secret):
        group = f"unit {vlan} family inet address {address} vrrp-group 1"
        virtual = address.partition("/")[0] + "00"
        lines = (f"virtual-address {virtual}", "authentication-type simple", f"authentication-key {secret}")
        return self.interface(MODELS[self.name].gateway, *(f"{group} {line}" for line in lines))

    def unmodelled_settings(self, name):
        return self.interface(name, "hold-time up 10 down 10", "no-traps"), ["hold-time up 10", "no-traps"]

    def link_settings(self, *names):
        config = "set firewall family ethernet-switching filter guard term all then accept\n"
        return config + "".join(self.interface(name, f"{SWITCHING} filter input guard") for name in names), "guard"

    def mtu(self, name, size):
        # Junos counts the Ethernet header.
        return self.interface(name, f"mtu {size + 14}")

    def native_vlan(self, name, vlan):
        return self.interface(name, f"native-vlan-id {vlan}" if self.els else f"{SWITCHING} native-vlan-id {vlan}")

    def silence(self, switch, *names):
        switch.lacp_silent.update(names)

    def keep_from_bundling(self, switch, name):
        switch.lacp_silent.add(name)

    def only_reads(self, entry):
        return entry.startswith("<get-")

    def pair_identifiers(self, switch):
        return sorted(re.findall(r"\besi(?: \S+|$)|system-id \S+|admin-key \S+", switch.running_config(), re.MULTILINE))

    def trunk_as_gathered(self, native, vlans):
        # junos_l2_interfaces looks for the native VLAN only where ELS has it.
        return (native, vlans) if self.els else (None, vlans - {native})


_SHARED = {
    "commit_comment",
    "link_settings",
    "gateways",
    "gateway_mtu",
    "port_mtu",
    "stacks",
    "any_mtu",
    "timed_commit",
    "timer",
    "lock",
    "snmp_port_ids",
    "baselines",
    "resource_modules",
}
PROFILES = (
    JunosProfile(
        "junos-els",
        _SHARED
        | {"pairs", "esi_lag", "vxlan", "evpn", "routed_ports", "prunable_native_vlan", "tagged_default_vlan"}
        | {"translation", "routed_translation"},
    ),
    JunosProfile("junos-legacy", _SHARED | {"member_limit"}),
)
