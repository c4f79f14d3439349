"""What a configuration does to frames. The models leave much of this open, and no real device has confirmed any of it.

MTU: openconfig-interfaces gives 1514 as the usual default of `mtu` on Ethernet. So the leaf counts the Ethernet header
but neither a tag nor the checksum, and the largest IP packet is 14 bytes less. `Device.mtu_header` is for devices that
count otherwise.

Trunks: `trunk-vlans` is what the interface may carry, and without it every VLAN is allowed. No exception is made for
`native-vlan`, so the native VLAN is carried only if the list has it or is absent. `native-vlan` has no default, so a
trunk without one drops untagged frames.

The lab's own choices:
- An interface with no mode, or an access port with no VLAN, is on VLAN 1.
- The management port is routed. So is an interface with an address on a subinterface, even with a `switched-vlan`.
- A member takes its VLANs, MTU and edge setting from its aggregate. Its own apply again once it leaves.
- An aggregate runs LACP if its `lag-type` says so, with or without an entry under /lacp.
- No port carries a SUSPENDED VLAN. One that does not exist is shown all the same, as the other families show it.
"""

from dataclasses import replace

from tests.lab.switch import PortView

from . import modules
from .device import MANAGEMENT_PORT, PORTS
from .tree import remembered, tree_of

DEFAULT_PAYLOAD = 1500
_EVERY_VLAN = frozenset(range(1, 4095))
_UNCONFIGURED = {name: tree_of({"name": name}) for name in PORTS}


def interfaces(tree):
    return tree.at("interfaces", "interface")


def is_routed(interface):
    subinterfaces = interface.at("subinterfaces", "subinterface").values()
    return interface["name"] == MANAGEMENT_PORT or any("ipv4" in each or "ipv6" in each for each in subinterfaces)


def _listed(values):
    spans = [value.split("..") for value in values]
    return frozenset(vlan for span in spans for vlan in range(int(span[0]), int(span[-1]) + 1))


def _switched_vlan(interface):
    return interface.at("ethernet" if interface["name"] in PORTS else "aggregation", "switched-vlan", "config")


def _carried(config):
    """The untagged VLAN and the tagged ones."""
    if config.get("interface-mode") != "TRUNK":
        return int(config.get("access-vlan", 1)), frozenset()
    allowed = _listed(config.at("trunk-vlans")) or _EVERY_VLAN
    native = int(config.get("native-vlan", 0))
    return native if native in allowed else None, allowed - {native}


@remembered
def _own_view(interface, edge, suspended_vlans, mtu_header):
    config, routed = interface.at("config"), is_routed(interface)
    untagged, tagged = (None, frozenset()) if routed else _carried(_switched_vlan(interface))
    return PortView(
        description=config.get("description", ""),
        enabled=config.get("enabled") != "false",
        routed=routed,
        untagged=None if untagged in suspended_vlans else untagged,
        tagged=tagged - suspended_vlans,
        channel=interface.text("ethernet", "config", "aggregate-id"),
        lacp=interface.text("aggregation", "config", "lag-type") == "LACP",
        edge=edge,
        mtu=max(int(config["mtu"]) - mtu_header, 0) if "mtu" in config else DEFAULT_PAYLOAD,
    )


def _vlan_table(tree, device):
    return tree.at("network-instances", "network-instance", device.network_instance, "vlans", "vlan")


@remembered
def _suspended(table):
    return frozenset(int(vlan) for vlan, entry in table.items() if entry.text("config", "status") == "SUSPENDED")


@remembered
def _edge_ports(table):
    return {name for name, entry in table.items() if entry.text("config", "edge-port") == "EDGE_ENABLE"}


@remembered
def ports(tree, device):
    """Interface name: PortView. A physical port is there even if its entry was deleted."""
    edges, suspended = _edge_ports(tree.at("stp", "interfaces", "interface")), _suspended(_vlan_table(tree, device))
    views = {
        name: _own_view(entry, name in edges, suspended, device.mtu_header)
        for name, entry in (_UNCONFIGURED | interfaces(tree)).items()
    }
    for name, view in views.items():
        if view.channel:
            views[name] = replace(
                views[view.channel], description=view.description, enabled=view.enabled, channel=view.channel
            )
    return views


def vlans(tree, device):
    """The VLANs that exist. A device without network instances has VLAN 1, and every VLAN that an interface names."""
    if modules.INSTANCE.name not in device.absent:
        return set(map(int, _vlan_table(tree, device)))
    found = {1}
    for config in map(_switched_vlan, interfaces(tree).values()):
        found |= _listed([*config.at("trunk-vlans"), config.get("access-vlan", "1"), config.get("native-vlan", "1")])
    return found
