"""Show commands about VLANs, ports and port-channels, laid out after captures from real switches.

Every port has carrier unless it is in `links_down`. `show interfaces status` and `show etherchannel summary` follow
the captures of ntc-templates and genieparser, whose flags in words come from routers. A public record of a C9200L and
a 2960-X shows that a member whose far end is silent is suspended on XE, and stands alone on classic IOS.
Unverified: the layout of `show interfaces description`; `switchport` omits the private VLAN rows, and its native
tagging row is a guess, since captures have both values; `globally` in `show vlan dot1q tag native`; that
`show etherchannel` refuses a number above the highest group, and shows an empty table for an unused one.
"""

import math

from tests.lab.cli import lists
from tests.lab.cli.errors import Invalid
from tests.lab.ios import names
from tests.lab.ios.commands.interfaces import existing
from tests.lab.ios.forwarding import TAG_NATIVE, protocol
from tests.lab.ios.grammar import command
from tests.lab.ios.state import RESERVED_VLANS

_CHANNEL_FLAGS = """\
Flags:  D - down        P - bundled in port-channel
        I - stand-alone s - suspended
        H - Hot-standby (LACP only)
        R - Layer3      S - Layer2
        U - in use      f - failed to allocate aggregator

        M - not in use, minimum links not met
        u - unsuitable for bundling
        w - waiting to be aggregated
        d - default port

"""


_FLAGS_IN_WORDS = {"P": "bndl", "s": "susp", "H": "hot-sby"}
_WORDS_LEGEND = [
    "",
    "RU - L3 port-channel UP State",
    "SU - L2 port-channel UP state",
    "P/bndl -  Bundled",
    "S/susp  - Suspended",
]


def _is_unanswered(switch, name, view):
    return view.lacp and name in switch.silent_partners


def link_states(switch):
    """Name: connected, notconnect, disabled, err-disabled or suspended."""
    views, states = switch.ports(), {}
    for name, view in views.items():
        if not view.enabled:
            states[name] = "disabled"
        elif name in switch.quirks.err_disabled:
            states[name] = "err-disabled"
        elif name in switch.links_down or name.startswith("Port-channel"):
            states[name] = "notconnect"
        else:
            suspended = view.suspended or (switch.spec.xe and _is_unanswered(switch, name, view))
            states[name] = "suspended" if suspended else "connected"
    for name, view in views.items():
        if view.channel and states[name] == "connected" and not _is_unanswered(switch, name, view):
            states[view.channel] = "connected"
    return states


def _switch_ports(config):
    return config.in_order("port") + config.in_order("channel")


def _vlan_status(number, vlan):
    if number in RESERVED_VLANS:
        return "act/unsup"
    if vlan.shutdown:
        return "sus/lshut" if vlan.suspended else "act/lshut"
    return "suspended" if vlan.suspended else "active"


@command("user exec", "show vlan brief")
def show_vlan_brief(session):
    states, ports = link_states(session.switch), {}
    for port in _switch_ports(session.config):
        # A trunk is listed under its access VLAN for as long as it is down.
        if not port.routed and not (states[port.name] == "connected" and (port.mode == "trunk" or port.channel)):
            for vlan in {port.access_vlan, port.voice_vlan}:
                ports.setdefault(vlan, []).append(names.short(port.name))
    room = session.width - 49 if session.width else math.inf
    lines = ["", f"VLAN {'Name':<32} Status    Ports", f"---- {'-' * 32} --------- {'-' * 31}"]
    for number, vlan in sorted(session.config.vlans.items()):
        first, *rest = lists.wrap(ports.get(number, []), room, room, ", ") or [""]
        lines.append(f"{number:<4} {vlan.name[:32]:<32} {_vlan_status(number, vlan):<9} {first}")
        lines += [" " * 48 + more for more in rest]
    return "\n".join(lines)


@command("user exec", "show vlan remote-span")
def show_remote_span(session):
    numbers = frozenset(number for number, vlan in session.config.vlans.items() if vlan.remote_span)
    return "\n".join(["", "Remote SPAN VLANs", "-" * 78, ",".join(lists.vlan_ranges(numbers))])


@command("user exec", "show vlan")
def show_vlan(session):
    lines = [
        show_vlan_brief(session),
        "",
        "VLAN Type  SAID       MTU   Parent RingNo BridgeNo Stp  BrdgMode Trans1 Trans2",
        "---- ----- ---------- ----- ------ ------ -------- ---- -------- ------ ------",
    ]
    for number in sorted(session.config.vlans):
        kind = {1002: "fddi", 1003: "tr", 1004: "fdnet", 1005: "trnet"}.get(number, "enet")
        stp = {1004: "ieee", 1005: "ibm"}.get(number, "-")
        lines.append(
            f"{number:<4} {kind:<5} {100000 + number:<10} 1500  -      -      -        {stp:<4} -        0      0"
        )
    lines += [show_remote_span(session), ""]
    lines += ["Primary Secondary Type              Ports", f"------- --------- ----------------- {'-' * 42}"]
    for number, vlan in sorted(session.config.vlans.items()):
        if vlan.private:
            primary, secondary = (number, "none") if vlan.private == "primary" else ("none", number)
            lines.append(f"{primary:<7} {secondary:<9} {vlan.private}")
    return "\n".join([*lines, ""])


@command("user exec", "show interfaces [<interface>] status")
def show_status(session, name=None):
    states = link_states(session.switch)
    width = 12 if session.model.xe else 9
    lines = ["", f"{'Port':<{width}} Name               Status       Vlan       Duplex  Speed Type"]
    for port in [existing(session, name)] if name else _switch_ports(session.config):
        state = states.get(port.name, "notconnect")
        up = state == "connected"
        vlan = "routed" if port.routed else "trunk" if port.mode == "trunk" and up else port.access_vlan
        duplex, speed = ("a-full", "a-1000") if up else ("auto", "auto")
        media = "10/100/1000BaseTX" if port.kind == "port" else ""
        if port.name.startswith("Ten"):
            duplex, speed, media = "full", "10G", "SFP-10GBase-SR"
        if port.kind == "channel" and session.model.xe:
            vlan, media = vlan if up else "unassigned", "N/A"
        if port.name in session.switch.quirks.cable_tests:
            # It runs over its column, and pushes the VLAN to the right.
            state = f"{state}: TDR"[:14]
        middle = f"{state:<12} {vlan}"
        start = f"{names.short(port.name):<{width}} {port.description[:18]:<18} {middle:<23}"
        lines.append(f"{start} {duplex:>6} {speed:>6} {media}")
    return "\n".join(lines)


@command("user exec", "show interfaces description")
def show_descriptions(session):
    states = link_states(session.switch)
    lines = [f"{'Interface':<30} Status         Protocol Description"]
    for interface in session.config.in_order():
        line = "up" if states.get(interface.name, "connected") == "connected" and not interface.shutdown else "down"
        status = "admin down" if interface.shutdown else line
        lines.append(f"{names.short(interface.name):<30} {status:<14} {line:<8} {interface.description}")
    return "\n".join(lines)


def _tagging(session, port):
    return "enabled" if TAG_NATIVE in session.config.flags and port.tags_native else "disabled"


@command("user exec", "show vlan dot1q tag native")
def show_native_tagging(session):
    summary = f"dot1q native vlan tagging is {'enabled' if TAG_NATIVE in session.config.flags else 'disabled'}"
    if not session.model.xe:
        return summary
    states = link_states(session.switch)
    trunks = [
        port for port in _switch_ports(session.config) if port.mode == "trunk" and states[port.name] == "connected"
    ]
    lines = [f"{summary} globally", "", "Per Port Native Vlan Tagging State", "-" * 34, ""]
    lines += ["Port         Operational        Native VLAN", f"{'Mode':>20}{'Tagging State':>25}", "-" * 43, ""]
    return "\n".join(lines + [f"{names.short(port.name):<13}{'trunk':<22}{_tagging(session, port)}" for port in trunks])


def _switchport_rows(session, port, state):
    def named(number):
        vlan = session.config.vlans.get(number)
        return f"{number} ({vlan.name if vlan else 'Inactive'})"

    if port.routed:
        return ["Switchport: Disabled"]
    trunk = port.mode == "trunk"
    operational = ("trunk" if trunk else "static access") if state == "connected" else "down"
    if port.channel and state in ("connected", "suspended"):
        operational += f" ({'member of bundle' if state == 'connected' else 'suspended member of bundle'} "
        operational += f"{names.short(port.channel)})"
    encapsulation = port.encapsulation if session.model.has_isl else "dot1q"
    tagging = _tagging(session, port) if session.model.xe else "enabled"
    allowed = (
        "ALL"
        if port.allowed == lists.ALL_VLANS
        else ",\n     ".join(lists.wrap(lists.vlan_ranges(port.allowed), 55, 73))
    )
    return [
        "Switchport: Enabled",
        f"Administrative Mode: {'static access' if port.mode == 'access' else port.mode}",
        f"Operational Mode: {operational}",
        f"Administrative Trunking Encapsulation: {encapsulation}",
        *[f"Operational Trunking Encapsulation: {encapsulation if trunk else 'native'}"] * (state == "connected"),
        f"Negotiation of Trunking: {'Off' if port.nonegotiate or port.mode == 'access' else 'On'}",
        f"Access Mode VLAN: {named(port.access_vlan)}",
        f"Trunking Native Mode VLAN: {named(port.native_vlan)}",
        f"Administrative Native VLAN tagging: {tagging}",
        f"Voice VLAN: {named(port.voice_vlan) if isinstance(port.voice_vlan, int) else port.voice_vlan or 'none'}",
        f"Trunking VLANs Enabled: {allowed or 'NONE'}",
        "Pruning VLANs Enabled: 2-1001",
        "Capture Mode Disabled",
        "Capture VLANs Allowed: ALL",
        "",
        f"Protected: {str('switchport protected' in dict(port.kept)).lower()}",
        "Appliance trust: none",
    ]


@command("user exec", "show interfaces [<interface>] switchport")
def show_switchport(session, name=None):
    states = link_states(session.switch)
    return "\n\n".join(
        "\n".join([f"Name: {names.short(port.name)}", *_switchport_rows(session, port, states.get(port.name))])
        for port in ([existing(session, name)] if name else _switch_ports(session.config))
    )


def _member_flags(switch, members, states):
    """Short name: flag. Beyond eight, LACP keeps members in reserve."""
    views, flags = switch.ports(), {}
    for member in members:
        flag = {"connected": "P", "suspended": "s"}.get(states[member.name], "D")
        if flag == "P" and _is_unanswered(switch, member.name, views[member.name]):
            flag = "I"
        elif flag == "P" and list(flags.values()).count("P") == 8:
            flag = "H"
        flags[names.short(member.name)] = flag
    return flags


@command("user exec", "show etherchannel [<1-255>] summary")
def show_channels(session, only=None):
    if only and only > session.model.highest_group:
        raise Invalid(2)
    in_words = session.switch.quirks.channel_flags_in_words
    states, channels = link_states(session.switch), session.config.in_order("channel")
    lines = [
        _CHANNEL_FLAGS,
        f"Number of channel-groups in use: {len(channels)}",
        f"Number of aggregators:           {len(channels)}",
        "",
        "Group  Port-channel  Protocol    Ports",
        f"------+-------------+-----------+{'-' * 47}",
    ]
    for channel in channels:
        (number,) = names.split(channel.name)[1]
        if only not in (None, number):
            continue
        members = session.config.members(channel.name)
        flags = _member_flags(session.switch, members, states)
        label = f"Po{number}({'R' if channel.routed else 'S'}{'U' if 'P' in flags.values() else 'D'})"
        kind = protocol(members[0].channel_mode if members else None)
        if in_words:
            cells = "".join(f" {name}({_FLAGS_IN_WORDS.get(flag, flag)})" for name, flag in flags.items())
            lines.append(f"{number}\t{label}\t\t{kind}\t{cells}")
            continue
        indent, width, count = (35, 16, 2) if session.model.xe else (33, 15, 3)
        cells = [f"{name}({flag})".ljust(width) for name, flag in flags.items()]
        lines.append(f"{number:<6} {label:<15} {kind:^4}".ljust(indent) + "".join(cells[:count]))
        lines += [" " * indent + "".join(cells[start : start + count]) for start in range(count, len(cells), count)]
    return "\n".join([*lines, *(_WORDS_LEGEND if in_words else ()), ""])
