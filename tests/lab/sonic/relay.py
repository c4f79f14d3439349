"""The service dhcp_relay, which reads its servers when it starts, for all VLANs at once.

Sources: dhcp_relay.service.j2 and dockers/docker-dhcp-relay of sonic-buildimage. Only the newer IPv4 relay, which
`has_sonic_dhcpv4_relay` selects, follows its table as that changes.
Unverified: that the older relays reach their servers in the default VRF, whatever the gateway's VRF is.
"""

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


class Relay:
    def __init__(self, switch):
        self._switch = switch
        self.state = "inactive"  # as `systemctl is-active` says it
        self.starts = []  # the times that count towards systemd's limit
        self.interruptions = []  # for each stop, the IDs of the VLANs whose relay it took away
        self._servers = {}

    def newer_row(self, vlan_name):
        config = self._switch.config
        is_used = self.state == "active" and has_newer_relay(config)
        return config.get(f"DHCPV4_RELAY|{vlan_name}", {}) if is_used else {}

    def servers(self, vlan_name):
        return (*rows.listed(self.newer_row(vlan_name), "dhcpv4_servers"), *self._servers.get(vlan_name, ()))

    def load(self):
        self.state, self._servers = "active", servers_in(self._switch.config)

    def stop(self):
        if self.state == "active":
            names = self._servers.keys() | rows.table(self._switch.config, "DHCPV4_RELAY").keys()
            self.interruptions.append({rows.number_in(name) for name in names if self.servers(name)})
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
