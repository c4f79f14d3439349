"""What `switchport vlan mapping` does to frames, and which switches have it.

Sources: Nexus 9000 Interfaces Configuration Guide 10.6(x), "Configuring Port VLAN Mapping on VLANs" (it works both
ways, on a trunk with `enable`; the allowed list names the target; a target may be another mapping's tag; the platforms,
and the release from which each maps a VLAN that has no VNI); the VXLAN Configuration Guide 9.3(x) (before that, the
target has a VNI); the scaling limits in SAP's networking-ccloud.
The guide says "Ensure that the translated VLANs are created on the switch and are also added to the Layer 2 trunk ports
trunk-allowed VLAN vlan-list". Its own example maps before it allows, so a mapping to any other target is taken, and
does nothing.
Unverified: that any other platform lacks the command.
"""

import re
from functools import lru_cache

from tests.lab.translation import PLAIN, TUNNEL, Pairs, Rewriting

SETTING = "switchport vlan mapping"
ENABLE = f"{SETTING} enable"
# A pattern for the chassis: the first release that maps a VLAN without a VNI.
_PLATFORMS = {r"C93\w+-(EX|FX|GX).*|C9408": (10, 3, 3), "C9332D-H2R": (10, 4, 1), "C93400LD-H1": (10, 4, 2)}


def first_release(quirks):
    """None if the platform maps nothing."""
    return next((release for pattern, release in _PLATFORMS.items() if re.fullmatch(pattern, quirks.chassis)), None)


def limits(quirks):
    """The most mappings on a port, and on the switch."""
    return (500, 6000) if "-FX3" in quirks.chassis else (4000, 24000)


def mappable_vlans(switch):
    """The only VLANs to which a mapping works, or None if it works to all."""
    release = tuple(map(int, re.findall(r"\d+", switch.quirks.release)))
    if release >= (first_release(switch.quirks) or ()):
        return None
    return frozenset(number for number, vlan in list(switch.config.vlans.items()) if vlan.vni)


@lru_cache(maxsize=8192)
def one_to_one(line):
    found = re.fullmatch(rf"{SETTING} (\d+) (\d+)", line)
    return found and (int(found[1]), int(found[2]))


def configured(interface):
    return Pairs(filter(None, map(one_to_one, interface.kept)))


def has_mappings(interface):
    return any(line.startswith(SETTING) and line != ENABLE for line in interface.kept)


def rewriting(interface, mappable):
    if interface.mode == "dot1q-tunnel":
        return TUNNEL
    if interface.mode != "trunk" or ENABLE not in interface.kept:
        return PLAIN
    mappings = {tag: vlan for tag, vlan in configured(interface).items() if mappable is None or vlan in mappable}
    return Rewriting.to_carried(mappings, interface.allowed)
