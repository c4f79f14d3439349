"""What `switchport vlan mapping` does to frames, and which switches have it.

Sources: Catalyst 9300 Layer 2 Configuration Guide 17.x, "Configuring VLAN Mapping" (from 16.11.1, with the licence
network-advantage; both ways, on a static trunk; the allowed list names the target; other tags are forwarded as usual;
a target is in no layer-3, EVPN or LISP configuration; a port-channel's mappings are not copied to its members, and a
member with one that conflicts leaves the bundle); the command references of the Catalyst 4500 and 3750 Metro.
The guide says "S-VLAN should be created and present in the allowed VLAN list of the trunk port", and "Packets with VLAN
IDs other than the ones with configured VLAN Mapping are forwarded as normal traffic". It names no refusal, so a mapping
to any other target is taken, and does nothing.
Unverified: that the 3750-X and the 2960 lack the command; that an SVI with an address counts as a layer-3
configuration; that any mapping of a member's which its port-channel lacks is a conflict.
"""

import re

from tests.lab.cli.lists import read_vlans
from tests.lab.ios import names
from tests.lab.translation import PLAIN, TUNNEL, Pairs, Rewriting

SETTING = "switchport vlan mapping"


def has_mapping(switch):
    if not switch.spec.xe:
        return switch.quirks.classic_vlan_mapping
    release = tuple(map(int, re.findall(r"\d+", switch.spec.release)))
    return release >= (16, 11) and switch.quirks.licence == "network-advantage"


def key_of(tag):
    """Of a mapping among an interface's kept lines, which are sorted by it."""
    return f"{SETTING} {tag:>4}"


def lines_of(interface):
    return {line for key, line in interface.kept if key.startswith(SETTING)}


def configured(interface):
    words = (line.split()[3:] for key, line in interface.kept if key.startswith(SETTING))
    return Pairs({int(each[0]): int(each[1]) for each in words if len(each) == 2})


def unmappable_vlans(config):
    found = {
        names.split(each.name)[1][0]
        for each in config.interfaces.values()
        if each.kind == "svi" and (each.address or each.addresses6)
    }
    for heading, lines in config.blocks.items():
        if heading.startswith("vlan configuration ") and any(line.startswith("member ") for line in lines):
            found |= read_vlans(heading.split(None, 2)[2]) or set()
    return frozenset(found)


def rewriting(interface, unmappable):
    if interface.mode != "trunk":
        return TUNNEL if interface.mode == "dot1q-tunnel" else PLAIN
    mappings = {tag: vlan for tag, vlan in configured(interface).items() if vlan not in unmappable}
    return Rewriting.to_carried(mappings, interface.allowed)
