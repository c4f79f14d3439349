"""The service dhcp_relay, which reads its servers when it starts, for all VLANs at once.

Sources: dhcp_relay.service.j2 and dockers/docker-dhcp-relay of sonic-buildimage. Only the newer IPv4 relay, which
`has_sonic_dhcpv4_relay` selects, follows its table as that changes. The older one hears replies only on the interfaces
that had an IPv4 address when it started: see `-iu` in dhcpv4-relay.agents.j2.
Unverified: that the older relays reach their servers in the default VRF, whatever the gateway's VRF is.
"""

from ipaddress import ip_address, ip_interface

from tests.lab.sonic import rows

_START_LIMIT, _START_LIMIT_SECONDS = 3, 1200


def has_newer_relay(config):
    return config.get(rows.METADATA, {}).get("has_sonic_dhcpv4_relay", "").lower() == "true"


def servers_in(config):
    """VLAN name: the servers that a relay which starts now would have. It needs an address of their IP version."""
    addresses = [key.split("|") for key in rows.table(config, "VLAN_INTERFACE") if "|" in key]
    found = {}
    for name in {name for name, _ in addresses}:
        has_ipv6 = {":" in prefix for each, prefix in addresses if each == name}
        ipv4 = [] if has_newer_relay(config) else rows.listed(config.get(f"VLAN|{name}", {}), "dhcp_servers")
        ipv6 = rows.listed(config.get(f"DHCP_RELAY|{name}", {}), "dhcpv6_servers")
        servers = [each for each in ipv4 if ":" not in each] + ipv6
        if servers := tuple(each for each in servers if (":" in each) in has_ipv6):
            found[name] = servers
    return found


def _ipv4_subnets(config):
    addresses = (key.split("|") for key in rows.table(config, "VLAN_INTERFACE") if "|" in key)
    return [(name, ip_interface(prefix).network) for name, prefix in addresses if ":" not in prefix]


def _homes(config, servers):
    """Server: the VLAN's interface on which its replies arrive, if it is in the subnet of one."""
    return {
        server: name
        for server in servers
        for name, subnet in _ipv4_subnets(config)
        if ip_address(server) in subnet and not config.get(f"VLAN_INTERFACE|{name}", {}).get("vrf_name")
    }


def needs_restart(before, after):
    servers = [server for each in servers_in(after).values() for server in each]
    return servers_in(before) != servers_in(after) or _homes(before, servers) != _homes(after, servers)


class Relay:
    def __init__(self, switch):
        self._switch = switch
        self.state = "inactive"  # as `systemctl is-active` says it
        self.starts = []  # the times that count towards systemd's limit
        self.interruptions = []  # for each stop, the IDs of the VLANs whose relay it took away
        self._servers, self._upstream = {}, set()

    def newer_row(self, vlan_name):
        config = self._switch.config
        is_used = self.state == "active" and has_newer_relay(config)
        return config.get(f"DHCPV4_RELAY|{vlan_name}", {}) if is_used else {}

    def servers(self, vlan_name):
        """Those whose replies it hears."""
        older = self._servers.get(vlan_name, ())
        unheard = {each for each, home in _homes(self._switch.config, older).items() if home not in self._upstream}
        heard = (each for each in older if each not in unheard)
        return (*rows.listed(self.newer_row(vlan_name), "dhcpv4_servers"), *heard)

    def load(self):
        self.state, self._servers = "active", servers_in(self._switch.config)
        self._upstream = {name for name, _ in _ipv4_subnets(self._switch.config)}

    def stop(self):
        if self.state == "active":
            names = self._servers.keys() | rows.table(self._switch.config, "DHCPV4_RELAY").keys()
            self.interruptions.append(
                {rows.number_in(name) for name in names if name in self._servers or self.servers(name)}
            )
            self.state, self._servers = "inactive", {}
            self._switch.notify()

    def start(self):
        """Returns whether systemd lets it."""
        if self.state != "active":
            now = self._switch.now()
            self.starts = [each for each in self.starts if each > now - _START_LIMIT_SECONDS]
            if len(self.starts) >= _START_LIMIT:
                self.state = "failed"
                return False
            self.starts.append(now)
            self.load()
            self._switch.notify()
        return True

    def reset_failed(self):
        self.starts = []
        self.state = "inactive" if self.state == "failed" else self.state
