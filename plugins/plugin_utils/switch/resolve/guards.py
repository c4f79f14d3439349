"""Ports that are never taken, whoever asks."""

import re
from collections.abc import Collection
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Refusal, quoted
from ...model.mac import canonical_mac
from ...model.marker import Marker, is_marked, read_marker
from ..config import Interface, Neighbour, SwitchConfig
from .facts import SwitchFacts

_RECHECK = "It is never taken: check which port was meant."
# How servers begin their LLDP system description. Switches that run Linux begin with their product's name.
SERVER_SYSTEM = re.compile(
    r"(Ubuntu|Debian|CentOS|Red Hat|Rocky|AlmaLinux|Oracle Linux|Fedora|SUSE|openSUSE|Linux|FreeBSD|VMware|Proxmox"
    r"|XenServer|XCP-ng|(Microsoft )?Windows)\b"
)


def guard(facts: SwitchFacts, interface: Interface, macs: Collection[str] = (), node: str | None = None) -> None:
    """Refuse an interface that is another fabric's, or no server's. `macs` are those of the `node` that claims it."""
    if is_marked(interface.description) and not facts.marker(interface):
        if other := read_marker(interface.description):
            message = f"it belongs to the fabric {other.fabric}"
            raise Refusal(Code.NOT_OURS, message, "Run disown_port as that fabric first.")
        raise Refusal(
            Code.UNREADABLE_MARKER,
            "its marker is damaged, or from a later release",
            "Upgrade the collection, or remove the marker from the description by hand.",
        )
    require_server_port(interface)
    guard_uplinks(facts, interface)
    for neighbour in facts.neighbours.get(interface.name, ()):
        if neighbour.macs_behind:
            message = f"it has {neighbour.macs_behind} MACs behind it, as an uplink would"
            raise Refusal(
                Code.PORT_IS_UPLINK, message, "If it is a server's all the same, give it a VLAN by hand first."
            )
        if is_switch(neighbour, macs):
            message = f"its LLDP neighbour {quoted(neighbour.name or neighbour.chassis_id)} is a switch"
            raise Refusal(Code.PORT_IS_UPLINK, message, _RECHECK)
        if neighbour.forwards is None and not _is_a_server(neighbour, macs, node, facts.marker(interface)):
            message = f"its LLDP neighbour {quoted(neighbour.name or neighbour.chassis_id)} may be a switch"
            hint = "If it is the server, have its LLDP send its MAC, or its name in Ironic. Else check the cable."
            raise Refusal(Code.PORT_IS_UPLINK, f"{message}: nothing shows what it is", hint)


def _is_a_server(neighbour: Neighbour, macs: Collection[str], node: str | None, marker: Marker | None) -> bool:
    """Whether a neighbour with no capabilities shows otherwise that it is one. A NIC's firmware sends only MACs."""
    host = neighbour.name.partition(".")[0].lower()
    names = (node, marker.label if marker and marker.uuid else None)
    is_named = any(host == name.partition(".")[0].lower() for name in names if name)
    is_a_nic = not neighbour.name and bool(canonical_mac(neighbour.port_id))
    return is_named or is_a_nic or not is_switch(replace(neighbour, forwards=True), macs)


def require_server_port(interface: Interface) -> None:
    if interface.barred:
        hint = "Check which port was meant. If it is this one, have the network team make it an ordinary switched port."
        if interface.unbarring:
            hint = f"Check which port was meant. If it is this one, have the network team {interface.unbarring}."
        raise Refusal(
            Code.NOT_A_SERVER_PORT, f"it is {interface.barred}", _RECHECK if interface.is_management else hint
        )


def guard_uplinks(facts: SwitchFacts, interface: Interface) -> None:
    if _is_of_peer_link(facts.config, interface):
        raise Refusal(Code.PORT_IS_UPLINK, "it is the peer link of the switch's pair", _RECHECK)
    if is_listed_uplink(facts, facts.config, interface):
        raise Refusal(Code.PORT_IS_UPLINK, "it is an uplink, by rackwire_uplinks", _RECHECK)


def is_uplink(facts: SwitchFacts, config: SwitchConfig, interface: Interface) -> bool:
    """Whether it leads to another switch by the inventory, or by the switch's own set-up as one of a pair."""
    return _is_of_peer_link(config, interface) or is_listed_uplink(facts, config, interface)


def _is_of_peer_link(config: SwitchConfig, interface: Interface) -> bool:
    return config.interfaces.get(interface.parent or "", interface).is_peer_link


def is_listed_uplink(facts: SwitchFacts, config: SwitchConfig, interface: Interface) -> bool:
    """Whether rackwire_uplinks covers it. Listing a port-channel or any of its members covers them all."""
    uplinks = facts.settings.policy.uplinks
    channel = interface.name if interface.is_channel else interface.parent
    names = [channel, *(member.name for member in config.members(channel))] if channel else [interface.name]
    return any(name in uplinks for name in names)


def is_switch(neighbour: Neighbour, macs: Collection[str]) -> bool:
    """Whether a neighbour is a switch. A hypervisor bridges too, but sends the node's MAC or a server's description."""
    is_the_node = any(canonical_mac(sent) in macs for sent in (neighbour.chassis_id, neighbour.port_id))
    return bool(neighbour.forwards) and not is_the_node and not SERVER_SYSTEM.match(neighbour.description)
