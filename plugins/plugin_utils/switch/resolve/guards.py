"""Ports that are never taken, whoever asks."""

import re
from collections.abc import Collection

from ...model.mac import canonical_mac
from ...model.marker import is_marked, read_marker
from ...model.problems import Refusal, quoted
from ..config import Interface, Neighbour, SwitchConfig
from .site import Site

_RECHECK = "It is never taken: check which port was meant."
# How servers begin their LLDP system description. Switches that run Linux begin with their product's name.
_SERVER_SYSTEM = re.compile(
    r"(Ubuntu|Debian|CentOS|Red Hat|Rocky|AlmaLinux|Oracle Linux|Fedora|SUSE|openSUSE|Linux|FreeBSD|VMware|Proxmox"
    r"|XenServer|XCP-ng|(Microsoft )?Windows)\b"
)


def guard(site: Site, interface: Interface, macs: Collection[str] = (), *, heed_lldp: bool = True) -> None:
    """`macs` are the claiming node's."""
    if is_marked(interface.description) and not site.marker(interface):
        other = read_marker(interface.description)
        if other:
            raise Refusal(f"it belongs to the fabric {other.fabric}", "Run disown_port as that fabric first.")
        raise Refusal(
            "its marker is damaged, or from a later release",
            "Upgrade the collection, or remove the marker from the description by hand.",
        )
    if interface.barred:
        raise Refusal(f"it is {interface.barred}", _RECHECK)
    if is_uplink(site, site.state.config, interface):
        raise Refusal("it is an uplink, by rackwire_uplinks", _RECHECK)
    if not interface.is_channel:
        site.settings.policy.judge_port(interface.name)
    for neighbour in site.neighbours.get(interface.name, ()):
        if heed_lldp and is_switch(neighbour, macs):
            raise Refusal(f"its LLDP neighbour {quoted(neighbour.name or neighbour.chassis_id)} is a switch", _RECHECK)


def is_uplink(site: Site, config: SwitchConfig, interface: Interface) -> bool:
    """Listing a port-channel or any of its members makes all of them uplinks."""
    uplinks = site.settings.policy.uplinks
    channel = interface.name if interface.is_channel else interface.parent
    names = [channel, *(member.name for member in config.members(channel))] if channel else [interface.name]
    return any(name in uplinks for name in names)


def is_switch(neighbour: Neighbour, macs: Collection[str]) -> bool:
    """A hypervisor advertises bridging too, but it sends the node's own MAC, or a server's system description."""
    is_the_node = any(canonical_mac(sent) in macs for sent in (neighbour.chassis_id, neighbour.port_id))
    return neighbour.forwards and not is_the_node and not _SERVER_SYSTEM.match(neighbour.description)
