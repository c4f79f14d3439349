"""The running configuration, without the comments that head it.

Sources: captures of 7.3, 9.2, 9.3 and 10.3 in NAPALM, suzieq and Batfish's lab-validation.
Unverified: the place of port profiles, `evpn`, `system vlan` and `lldp` lines; the order within `vpc domain` of the
lines that those captures lack; the space that ends a rule of an access list.
"""

from collections import defaultdict

from tests.lab.nxos import names
from tests.lab.nxos.render_interfaces import interface_block, profile_block
from tests.lab.nxos.settings import FEATURES, place_of
from tests.lab.nxos.state import FIRST_RESERVED_VLAN, LARGEST_MTU

RELEASE = "10.3(9)"
BIOS = "05.51"
VERSION_LINE = f"version {RELEASE} Bios:version {BIOS} "
VPC_SETTINGS = (
    *("shutdown", "peer-switch", "role priority", "system-mac", "system-priority", "peer-keepalive destination"),
    *("virtual peer-link", "delay restore", "peer-gateway", "layer3 peer-router", "graceful consistency-check"),
    *("auto-recovery", "fast-convergence", "ipv6 nd synchronize", "ip arp synchronize"),
)
_VDC_LIMITS = (
    "  limit-resource vlan minimum 16 maximum 4094",
    "  limit-resource vrf minimum 2 maximum 4096",
    "  limit-resource port-channel minimum 0 maximum 511",
    "  limit-resource m4route-mem minimum 58 maximum 58",
    "  limit-resource m6route-mem minimum 8 maximum 8",
)
# `cfs eth distribute` and `nv overlay evpn` come after the features of management, and before this one.
_FIRST_PROTOCOL = list(FEATURES).index("ospf")


def kept_lines(config):
    """The kept global lines, by their part of the configuration."""
    parts = defaultdict(list)
    # VRFs are in the order of their names, and other lines of one kind in that of their making.
    for line in sorted(config.kept, key=lambda line: (place_of(line), line if line.startswith("vrf ") else "")):
        parts[place_of(line)[0]] += [line, *config.kept[line]]
    return parts


def _feature_lines(config, kept):
    lines = [f"feature {name}" if name in config.features else None for name in FEATURES]
    return filter(None, [*lines[:_FIRST_PROTOCOL], *kept, *lines[_FIRST_PROTOCOL:]])


def _default_line(config, setting, words, everything):
    value = getattr(config.defaults, setting)
    if everything or value != getattr(config.platform, setting):
        yield words if value else f"no {words}"


def acl_lines(config):
    for (version, name), acl in sorted(config.acls.items()):
        yield f"{'ip' if version == 4 else 'ipv6'} access-list {name}"
        if acl.statistics:
            yield "  statistics per-entry"
        yield from (f"  {entry.sequence} {entry.text}{' ' if entry.rule else ''}" for entry in acl.entries)


def vlan_lines(config):
    yield f"vlan {names.vlan_list(frozenset(config.vlans))}"
    for number, vlan in sorted(config.vlans.items()):
        lines = [vlan.name and f"name {vlan.name}", *vlan.kept, vlan.vni and f"vn-segment {vlan.vni}"]
        if any(lines):
            yield f"vlan {number}"
            yield from (f"  {line}" for line in lines if line)


def vpc_lines(config):
    if config.vpc_domain:
        yield f"vpc domain {config.vpc_domain}"
        yield from (f"  {config.vpc_lines[words]}" for words in VPC_SETTINGS if words in config.vpc_lines)


def _evpn_lines(config):
    if config.evpn is not None:
        yield "evpn"
        for vni, lines in sorted(config.evpn.items()):
            yield f"  vni {vni} l2"
            yield from (f"    {line}" for line in lines)


def _lines(config, wraps, everything):
    kept = kept_lines(config)
    yield from (config.version_line or VERSION_LINE, f"hostname {config.hostname}", *kept["top"])
    yield from (f"vdc {config.hostname} id 1", *(config.vdc_lines or _VDC_LIMITS), "")
    yield from (*_feature_lines(config, kept["features"]), "", *kept["accounts"])
    yield from _default_line(config, "switched", "system default switchport", everything)
    if everything or config.jumbo_mtu != LARGEST_MTU:
        yield f"system jumbomtu {config.jumbo_mtu}"
    yield from (*acl_lines(config), *kept["management"], "")
    if config.first_reserved != FIRST_RESERVED_VLAN:
        yield f"system vlan {config.first_reserved} reserve"
    if config.anycast_mac:
        yield f"fabric forwarding anycast-gateway-mac {config.anycast_mac}"
    yield from (*vlan_lines(config), "", *kept["policies"], *vpc_lines(config))
    yield from (profile_block(profile, wraps=wraps) for profile in config.of_kind("profile"))
    yield ""
    for interface in config.in_order(*names.KINDS.values()):
        yield from ("", interface_block(config, interface, wraps=wraps, everything=everything))
    yield from (*kept["lines"], *_evpn_lines(config))
    yield from _default_line(config, "shutdown", "system default switchport shutdown", everything)
    yield from (*kept["end"], "")


def config_text(config, *, wraps=False, everything=False):
    return "\n".join(_lines(config, wraps, everything))
