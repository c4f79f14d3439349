"""The running configuration as text, with defaults hidden, after captures from real switches.

Unverified: the order of lines that no capture shows together.
"""

from functools import lru_cache

from tests.lab.cli import lists
from tests.lab.ios import names
from tests.lab.ios.acl import acl_lines
from tests.lab.ios.render_ip import ipv4_lines, ipv6_lines, vrrp_lines
from tests.lab.ios.state import DEFAULT_MTU, default_vlan

_ALLOWED = "switchport trunk allowed vlan "
_WIDTH = 78
_AFTER_INTERFACES = (
    *("ip default-gateway", "ip route", "ipv6 route", "ip http", "no ip http", "snmp-server", "ntp", "monitor"),
)


def _allowed(vlans):
    if len(vlans) == len(lists.ALL_VLANS):
        return []
    room = _WIDTH - len(_ALLOWED)
    first, *rest = lists.wrap(lists.vlan_ranges(vlans), room, room - len("add ")) or ["none"]
    return [_ALLOWED + first] + [f"{_ALLOWED}add {more}" for more in rest]


def _switchport(port, model):
    if port.routed:
        return ["no switchport"] * (port.kind in ("port", "channel"))
    native = [f"switchport trunk native vlan {port.native_vlan}"] * (port.native_vlan != 1)
    if not port.tags_native:
        native.append("no switchport trunk native vlan tag")
    encapsulation = [f"switchport trunk encapsulation {port.encapsulation}"] * (port.encapsulation != "negotiate")
    return [
        *[f"switchport access vlan {port.access_vlan}"] * (port.access_vlan != 1),
        *(native + _allowed(port.allowed) if model.xe else _allowed(port.allowed) + encapsulation + native),
        *[f"switchport mode {port.mode}"] * (port.mode != "dynamic auto"),
        *["switchport nonegotiate"] * port.nonegotiate,
        *[f"switchport voice vlan {port.voice_vlan}"] * (port.voice_vlan is not None),
    ]


def _portfast(setting, model):
    if setting is None:
        return []
    words = {"trunk": " edge trunk"} if model.says_edge else {"edge": "", "trunk": " trunk"}
    return ["spanning-tree portfast" + words.get(setting, f" {setting}")]


@lru_cache(maxsize=4096)
def interface_text(interface, model):
    def kept(*starts):
        return [line for start in starts for _, line in interface.kept if line.removeprefix("no ").startswith(start)]

    lines = [f"description {interface.description}"] * bool(interface.description)
    lines += _switchport(interface, model) + kept("switchport")
    lines += [f"mtu {interface.mtu}"] * bool(interface.mtu)
    lines += ipv4_lines(interface)
    lines += kept("ip ", "logging", "load-interval", "bandwidth")
    lines += ["shutdown"] * interface.shutdown
    lines += kept("speed", "duplex", "fec", "negotiation", "flowcontrol", "power", "udld", "snmp", "storm-control")
    lines += ipv6_lines(interface) + kept("ipv6") + vrrp_lines(interface)
    lines += kept("mls", "cdp", "lldp", "autostate", "port-channel", "channel-protocol")
    if interface.channel:
        lines.append(f"channel-group {names.split(interface.channel)[1][0]} mode {interface.channel_mode}")
    lines += kept("lacp", "source") + _portfast(interface.portfast, model) + kept("spanning-tree", "service-policy")
    return "\n ".join([f"interface {interface.name}", *lines])


def _vtp(config):
    return [
        *[f"vtp domain {config.vtp_domain}"] * bool(config.vtp_domain and config.vlans_in_text),
        *[f"vtp mode {config.vtp_mode}"] * config.vlans_in_text,
        *[f"vtp version {config.vtp_version}"] * (config.vtp_version != 1 and config.vlans_in_text),
    ]


def _vlans(config):
    """Neighbouring VLANs without settings share one heading, which ends in a space."""
    lines, plain = [], []

    def flush():
        for part in lists.wrap(lists.vlan_ranges(frozenset(plain)), 70, 70):
            lines.extend([f"vlan {part}" + ("" if part.isdigit() else " "), "!"])
        plain.clear()

    for number, vlan in sorted(config.vlans.items()):
        if number == 1 or 1002 <= number <= 1005:
            continue
        if vlan == default_vlan(number):
            plain.append(number)
            continue
        flush()
        lines.append(f"vlan {number}")
        lines += [f" name {vlan.name}"] * (vlan.name != default_vlan(number).name)
        lines += [f"  private-vlan {vlan.private}"] * bool(vlan.private) + [" remote-span"] * vlan.remote_span
        lines += [" state suspend"] * vlan.suspended + [" shutdown"] * vlan.shutdown + ["!"]
    flush()
    return lines


def _blocks(config, *starts):
    lines = []
    for heading, body in config.blocks.items():
        if heading.startswith(starts):
            lines += [heading, *(f" {line}" for line in body), "!"]
    return lines


def config_text(config, model):
    lines = ["!", f"version {model.version}", "!", f"hostname {config.hostname}", "!"]
    lines += _blocks(config, "vrf")
    lines += sorted(line for line in config.kept.values() if not line.startswith(_AFTER_INTERFACES))
    if not model.xe:
        lines.append(f"system mtu routing {config.routing_mtu}")
    elif config.system_mtu != DEFAULT_MTU:
        lines.append(f"system mtu {config.system_mtu}")
    lines += [f"configuration mode exclusive {config.lock_policy}".rstrip()] * (config.lock_policy is not None)
    lines += ["!", *_vtp(config), "!", *sorted(config.flags), "!"]
    if config.archive is not None:
        lines += ["archive", *(f" {key} {value}".rstrip() for key, value in config.archive.items()), "!"]
    if config.vlans_in_text:
        lines += _vlans(config)
    lines += _blocks(config, "vlan", "class-map", "policy-map", "template")
    for interface in config.in_order():
        lines += [interface_text(interface, model), "!"]
    lines += _blocks(config, "router")
    lines += [*sorted(line for line in config.kept.values() if line.startswith(_AFTER_INTERFACES)), "!"]
    for (_, name), acl in sorted(config.acls.items()):
        lines += [*acl_lines(name, acl, model), "!"]
    lines += [f"banner {kind} ^C{text}^C" for kind, text in sorted(config.banners.items())]
    lines += ["!", *_blocks(config, "line"), "end", ""]
    return "\n".join(lines)
