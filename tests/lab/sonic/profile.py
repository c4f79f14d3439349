"""The SONiC model, as tests see it."""

import json
import re
import shlex
from pathlib import Path

from tests.lab.leaves import ASN
from tests.lab.nftables import PacketFilter
from tests.lab.profile import Profile
from tests.lab.sonic import audit, calls, rows
from tests.lab.sonic.blank import MANAGEMENT_PORT, SERVER_PORTS, UPLINKS
from tests.lab.sonic.conformance import SonicReading
from tests.lab.sonic.leaves import SonicLeaves, addressed
from tests.lab.sonic.session import INPUT_MARK
from tests.lab.sonic.switch import SonicSwitch
from tests.lab.sonic.text import delete, set_row
from tests.lab.ssh import KEY_FILES

_KEEPALIVE_VLAN = 4094
# Each file in $RACKWIRE_SAMPLES/sonic that is a whole configuration, and the options of the switch that had it.
CAPTURES = {
    "config_db_sn2700.json": {},
    "config_db_s6000_old.json": {"is_audited": False},
    "config_db_enterprise_3.1.json": {"is_enterprise": True},
}


def _is_channel(name):
    return name.startswith("PortChannel")


def _own_row(name, **fields):
    table = "PORTCHANNEL" if _is_channel(name) else "VLAN" if name.startswith("Vlan") else "PORT"
    return set_row(f"{table}|{name}", **fields)


def _interface_key(name):
    return f"PORTCHANNEL_INTERFACE|{name}" if _is_channel(name) else f"INTERFACE|{name}"


def _unswitched(name):
    return delete(f"VLAN_MEMBER|*|{name}", f"PORTCHANNEL_MEMBER|*|{name}")


def _unrouted(name):
    return delete(f"{_interface_key(name)}|*", _interface_key(name))


def _secret(secret):
    """No port, port-channel or gateway has a field for one."""
    return set_row("TACPLUS|global", passkey=secret)


class NoFilters(PacketFilter):
    def rules(self, vlan, direction, version):
        return []


class SonicProfile(SonicLeaves, Profile):
    family = "sonic"
    vendor_words = r'"sonic"|sonic-(db|cfg)|netmiko_sonic|PortChannel\d|"Ethernet\d|CONFIG_DB|VLAN_MEMBER'
    switch_class = SonicSwitch
    connection = "ssh"
    ini_driver = "netmiko_sonic"
    reading = SonicReading
    packet_filter = NoFilters

    port_numbers = SERVER_PORTS
    uplink = UPLINKS[0]
    management_port = MANAGEMENT_PORT
    peer_link = "PortChannel1000"
    fewest_steps = 4
    routed_mtu = 9100
    gateway_protocol = None
    membership_keyword = "PORTCHANNEL_MEMBER"
    edge_keyword = "edge_port"
    lacks = frozenset(
        {
            *("edge_ports", "default_vlan", "static_bonds", "trunk_of_all_vlans", "lldp_per_port", "free_pair_ids"),
            *("vlan_lists", "router_advertisements"),
            *("shared_gateways", "gateway_filters", "anycast_gateways", "route_targets"),
        }
    )

    def switch(self, **options):
        return self.switch_class(self.name, **options)

    def captured_switch(self, path, **options):
        """A switch that has the configuration in this file, which is one of CAPTURES, and its name and MAC."""
        config = path.read_text()
        tables = json.loads(config)
        audit.note(rows.merged({}, tables), is_capture=True)
        own = tables["DEVICE_METADATA"]["localhost"]
        identity = {"hostname": own["hostname"], "chassis_id": own["mac"].lower()}
        return self.switch(config=config, **identity | CAPTURES[path.name] | options)

    def host_variables(self, port, address="127.0.0.1"):
        """The replay of a capture takes a key, and the model a password."""
        variables, method = super().host_variables(port, address), "PubkeyAuthentication=no"
        if key := KEY_FILES.get(port):
            del variables["ansible_password"]
            variables["ansible_ssh_private_key_file"], method = str(key), "IdentitiesOnly=yes"
        return variables | {
            "ansible_ssh_common_args": f"-F /dev/null -o UserKnownHostsFile=/dev/null -o {method}",
            # A socket's path has a short limit, which one under a scratch directory would pass.
            "ansible_control_path_dir": str(Path.home() / ".ansible/pc"),
        }

    def port(self, number):
        return f"Ethernet{number}"

    def channel(self, number):
        return f"PortChannel{number}"

    def uplink_pattern(self):
        return "Ethernet48-60"

    def lldp_port_id(self, switch, name):
        return switch.config[f"PORT|{name}"].get("alias") or name

    def vlans(self, *ids):
        return "".join(set_row(f"VLAN|Vlan{vlan}", vlanid=vlan) for vlan in ids)

    def lldp(self):
        return set_row("FEATURE|lldp", state="enabled")

    def lldp_off(self, name=None):
        return super().lldp_off(name) if name else set_row("FEATURE|lldp", state="disabled")

    def gateway(self, vlan, address):
        return self.vlans(vlan) + addressed(f"VLAN_INTERFACE|Vlan{vlan}", address)

    def relay(self, vlan, *servers):
        """Give a gateway these DHCP servers, of either IP version."""
        ipv4, ipv6 = ([each for each in servers if (":" in each) == is_ipv6] for is_ipv6 in (False, True))
        config = set_row(f"VLAN|Vlan{vlan}", dhcp_servers=ipv4 or None)
        key = f"DHCP_RELAY|Vlan{vlan}"
        return config + (set_row(key, dhcpv6_servers=ipv6) if ipv6 else delete(key))

    def pair_setup(self, *vlans, side=0):
        """It also enables iccpd, for which a default build has no row."""
        own, other = f"198.19.255.{side + 1}", f"198.19.255.{2 - side}"
        config = set_row("FEATURE|iccpd", state="enabled")
        config += self.lacp_channel(rows.number_in(self.peer_link), UPLINKS[2:], None, *vlans, _KEEPALIVE_VLAN)
        config += self.gateway(_KEEPALIVE_VLAN, f"{own}/30")
        config += set_row("MCLAG_DOMAIN|1", source_ip=own, peer_ip=other, peer_link=self.peer_link)
        return config + set_row(f"MCLAG_UNIQUE_IP|Vlan{_KEEPALIVE_VLAN}", unique_ip="enable")

    def access_port(self, name, vlan):
        return self.trunk_port(name, vlan)

    def trunk_port(self, name, native, *tagged):
        """It makes the VLANs too, since a member cannot be without its VLAN."""
        if not (native or tagged):
            raise ValueError("SONiC has no trunk of all VLANs: see the capability trunk_of_all_vlans")
        config = _unrouted(name) + _unswitched(name) + self.unshut(name)
        config += "".join(self.add_vlan(name, vlan) for vlan in tagged)
        return config + (self._member(name, native, "untagged") if native else "")

    def _member(self, name, vlan, mode):
        return self.vlans(vlan) + set_row(f"VLAN_MEMBER|Vlan{vlan}|{name}", tagging_mode=mode)

    def lacp_channel(self, number, members, native, *tagged):
        channel = self.channel(number)
        config = _own_row(channel, mtu=9100) + self.trunk_port(channel, native, *tagged)
        for name in members:
            config += _unrouted(name) + _unswitched(name) + self.unshut(name)
            config += set_row(f"PORTCHANNEL_MEMBER|{channel}|{name}")
        return config

    def no_channel(self, name):
        return _unswitched(name) + delete(
            f"MCLAG_INTERFACE|*|{name}", f"PORTCHANNEL_MEMBER|{name}|*", f"PORTCHANNEL|{name}"
        )

    def routed_port(self, name, address=None, vrf=None):
        address = address or f"198.18.{rows.number_in(name) % 256}.{4 * _is_channel(name)}/31"
        interface = addressed(_interface_key(name), address, vrf_name=vrf and self.vrf_name(vrf))
        return _unswitched(name) + self.unshut(name) + interface

    def switched_again(self, name, _address, vrf=None):
        return _unrouted(name)

    def subinterface(self, name, vlan):
        short = name.replace("Ethernet", "Eth").replace("PortChannel", "Po")
        return set_row(f"VLAN_SUB_INTERFACE|{short}.{vlan}", admin_status="up", vlan=vlan)

    def unreleasable(self, name):
        return self.subinterface(name, 999)

    def shut(self, name):
        return _own_row(name, admin_status="down")

    def unshut(self, name):
        return _own_row(name, admin_status="up")

    def described(self, name, text):
        return _own_row(name, description=text or None)

    def add_vlan(self, name, vlan):
        return self._member(name, vlan, "tagged")

    def remove_vlan(self, name, vlan):
        return delete(f"VLAN_MEMBER|Vlan{vlan}|{name}")

    def native_vlan(self, name, vlan):
        """The trunk must have no other."""
        return self._member(name, vlan, "untagged")

    def not_edge(self, name):
        return ""  # no port is one

    def dormant_setting(self, name, vlan):
        """Only the `config` command reads it."""
        return _own_row(name, mode="trunk")

    def unmodelled_setting(self, name):
        return _own_row(name, pfc_asym="on")

    def unmodelled_settings(self, name):
        config = (
            self.unmodelled_setting(name) + _own_row(name, fec="rs") + set_row(f"PORT_QOS_MAP|{name}", pfc_enable="3,4")
        )
        return config, ['"pfc_asym": "on"', '"fec": "rs"', '"pfc_enable": "3,4"']

    def filtered_channel(self, name, secret):
        return _own_row(name, min_links=2, lacp_key=77) + _secret(secret), ["min_links", "lacp_key"]

    def gateway_secret(self, vlan, address, secret):
        return set_row(f"VLAN_INTERFACE|Vlan{vlan}", proxy_arp="enabled") + _secret(secret)

    def pair_id(self, name, number):
        """Whatever the number, its ID is that in its name."""
        key = f"MCLAG_INTERFACE|1|{name}"
        return delete(key) if number is None else set_row(key, if_type="PortChannel")

    def mtu(self, name, size):
        return _own_row(name, mtu=size)

    def keep_from_bundling(self, switch, name):
        switch.silent_partners.add(name)

    def comparable(self, config):
        """A line for each row, and one for each of its fields."""
        lines = []
        for line in filter(None, config.splitlines()):
            key, brace, fields = line.partition(" {") if line.startswith("set ") else (line, "", "")
            lines += [key, *(f"{key} {name} {value}" for name, value in json.loads(brace + fields or "{}").items())]
        return lines

    def settings_in(self, commands):
        """Each field that they set, with its value."""
        written = (words[2:] for words in map(json.loads, commands) if words[0] == "HSET")
        return [" ".join(pair) for words in written for pair in zip(words[::2], words[1::2], strict=True)]

    def bgp_for_vrf(self, name, vni):
        return self.vrf_in_frr(self.vrf_name(name), vni, f"{ASN}:{vni}", ASN)

    def shows(self, config, line):
        """Whether one row has every word of the line, however that is punctuated."""
        words = set(re.findall(r"\w+", line))
        return any(words <= set(re.findall(r"\w+", each)) for each in config.splitlines())

    def only_reads(self, entry):
        arguments, stdin = shlex.split(entry), ""
        if arguments[-2:-1] == [INPUT_MARK]:
            *arguments, _, stdin = arguments
        return calls.only_reads(calls.without_sudo(arguments)[0], stdin)

    def pair_identifiers(self, switch):
        return sorted(switch.domain.channels) if switch.domain else []


PROFILES = (
    SonicProfile(
        "sonic",
        {
            *("port_mtu", "any_mtu", "gateways", "gateway_mtu", "routed_ports", "pairs", "peer_link", "vxlan", "evpn"),
            "line_by_line",
        },
    ),
)
