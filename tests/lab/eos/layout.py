"""Where each line stands in the running configuration. A line belongs to the longest entry that it starts with.

Sources: configurations captured on 4.23 and 4.36 (batfish/lab-validation, suzieq); AVD's templates, which follow the
switch's order.
Unverified: the order of lines that no capture shows together. It also differs between releases.
"""

from functools import lru_cache


def _entries(text):
    return [entry.strip() for entry in text.split(",")]


INTERFACE_SETTINGS = _entries(
    """profile, description, shutdown, load-interval, mtu, logging event link-status, logging event congestion-drops,
    logging event spanning-tree, logging event storm-control discards, dcbx mode, flowcontrol send,
    flowcontrol receive, l2 mtu, l2 mru, speed, error-correction encoding, autostate, switchport access vlan,
    switchport trunk native vlan, switchport phone vlan, switchport phone trunk,
    switchport vlan translation in required, switchport vlan translation out required,
    switchport dot1q vlan tag, switchport trunk allowed vlan, switchport mode, switchport trunk group, switchport,
    switchport vlan translation, vrf,
    ip proxy-arp, ip address,
    arp aging timeout, ip helper-address, ipv6 dhcp relay destination, channel-group, ipv6 enable, ipv6 address,
    ipv6 nd ra disabled, ipv6 nd ra interval, ipv6 nd ra lifetime, ipv6 nd ra mtu suppress, ipv6 nd managed-config-flag,
    ipv6 nd other-config-flag, ipv6 nd reachable-time, ipv6 nd router-preference, ipv6 nd ra dns-server,
    ipv6 nd ra hop-limit, ipv6 nd prefix, ip access-group, ipv6 access-group, lacp timer, lacp port-priority,
    port-channel min-links, port-channel lacp fallback, port-channel lacp fallback timeout, lacp system-id,
    lldp transmit, lldp receive, mlag, ip ospf cost, ip ospf network, ip ospf authentication-key, ip ospf area,
    switchport port-security,
    snmp trap link-change, service-policy type pbr input, service-policy type qos input, service-profile, qos trust,
    qos cos, qos dscp, shape rate, priority-flow-control, priority-flow-control priority,
    priority-flow-control pause watchdog, priority-flow-control pause watchdog port action,
    priority-flow-control pause watchdog port timer, tx-queue, sflow enable, storm-control all,
    storm-control broadcast, storm-control multicast,
    storm-control unknown-unicast, spanning-tree portfast, spanning-tree link-type, spanning-tree bpduguard,
    spanning-tree bpdufilter, spanning-tree cost, spanning-tree port-priority,
    spanning-tree guard, ip attached-host route export,
    ip address virtual, ipv6 address virtual, ip virtual-router address, ipv6 virtual-router address,
    mac address virtual-router, vrrp, dot1x pae, dot1x port-control, vxlan source-interface,
    vxlan virtual-router encapsulation, vxlan udp-port, vxlan vlan, vxlan vrf, vxlan flood vtep, vxlan learn-restrict"""
)
MLAG_SETTINGS = _entries(
    """domain-id, heartbeat-interval, local-interface, peer-address, peer-address heartbeat, primary-priority,
    peer-link, dual-primary detection, reload-delay, reload-delay mlag, reload-delay non-mlag, shutdown"""
)
# A `!` follows each group of lines, and each section.
_GLOBAL_ORDER = """alias; daemon; vlan internal order; switchport default mode, switchport default phone; interface
    defaults; transceiver qsfp default-mode; service; interface profile; lldp; logging; hostname, ip name-server, dns
    domain; ntp; qos profile; snmp-server; spanning-tree; system; aaa authentication, aaa authorization, aaa accounting;
    enable password, aaa root; username; clock timezone; banner; vlan; vrf instance; bfd; interface; event-handler;
    mac address-table; ip virtual-router mac-address, ip address virtual source-nat; ipv6 access-list; ip access-list;
    ip dhcp relay, ipv6 dhcp relay; ip routing; ip prefix-list; ipv6 prefix-list; ipv6 unicast-routing;
    monitor session; mlag configuration; ip route; ipv6 route; qos map; priority-flow-control; class-map; policy-map;
    route-map; peer-filter; router; management"""
GLOBAL_GROUPS = [_entries(group) for group in _GLOBAL_ORDER.split(";")]
_GLOBAL_PLACES = {
    entry: (group, index) for group, entries in enumerate(GLOBAL_GROUPS) for index, entry in enumerate(entries)
}


def _entry_of(line, entries):
    line = line.removeprefix("no ").removeprefix("default ") + " "
    return max((entry for entry in entries if line.startswith(f"{entry} ")), key=len, default=None)


@lru_cache(maxsize=8192)
def interface_setting(line):
    return _entry_of(line, INTERFACE_SETTINGS)


def mlag_setting(line):
    return _entry_of(line, MLAG_SETTINGS)


@lru_cache(maxsize=8192)
def global_place(line):
    """The number of the line's group, and its place within the group."""
    return _GLOBAL_PLACES[_entry_of(line, _GLOBAL_PLACES)]
