"""The lines that a baseline may hold on Junos. Each is what follows `set interfaces NAME`, or is of `service`."""

import re
from dataclasses import replace

from ...model.baseline import ALWAYS, NUMBER, WORD, Command, LineRules, Place
from ...switch.config import Interface
from .secrecy import named
from .service import SERVICE, as_lines, is_of_service
from .statements import Statement, Statements, under
from .syntax import FAMILY, link_settings, root_of

_UNIT = " ".join(FAMILY)
_LINK = "(gig)?ether-options"
_AGGREGATE = "aggregated-ether-options"
_MARKING = r"(dscp|dscp-ipv6|ieee-802\.1)"
_MODELLED = re.compile(
    rf"(description|disable|enable|mtu|native-vlan-id|unit|esi|{_LINK} 802\.3ad"
    rf"|{_AGGREGATE} lacp (active|passive|system-id|admin-key))( |$)|({_AGGREGATE}( lacp)?)?$"
)

LINE_RULES = LineRules(
    (
        Command(f"{_UNIT} storm-control", WORD, Place.MOVED),
        Command(f"{_UNIT} recovery-timeout", NUMBER, Place.MOVED),
        Command(f"{_UNIT} filter (input|output)", WORD, Place.MOVED),
        Command(f"{_LINK} (no-)?(auto-negotiation|flow-control)", place=Place.PORT),
        Command(f"{_LINK} (fec|link-mode|speed)", WORD, Place.PORT),
        Command(f"{_LINK} configured-flow-control [rt]x-buffers", " (on|off)", Place.PORT),
        Command("(speed|link-mode)", WORD, Place.PORT),
        Command(f"{_AGGREGATE} lacp periodic", " (fast|slow)", Place.CHANNEL, needs_lacp=True),
        Command(f"{_AGGREGATE} (no-)?flow-control", place=Place.CHANNEL),
        Command(f"{_AGGREGATE} minimum-links", NUMBER, Place.CHANNEL),
        Command(f"{_AGGREGATE} link-speed", WORD, Place.CHANNEL),
        Command("hold-time", f" up{NUMBER} down{NUMBER}", Place.PORT),
        Command("(no-)?traps", harmless=ALWAYS),
        Command(f"{SERVICE} (congestion-notification-profile|scheduler-map)", WORD, Place.MOVED),
        Command(f"{SERVICE} (unit 0 )?(classifiers|rewrite-rules) {_MARKING}", WORD, Place.MOVED),
        Command(rf"{SERVICE} forwarding-class-set [\w.-]+ output-traffic-control-profile", WORD, Place.MOVED),
    ),
    notes=(
        f"Each line is what follows `set interfaces NAME`, except that `{SERVICE} REST` stands for "
        f"`set {SERVICE} interfaces NAME REST`. A port-channel that is removed takes such lines with it. A routed "
        "rail does not get those of `family ethernet-switching`. Before ELS, a baseline cannot reach storm control.",
        "The switch-wide BPDU protection that is advised below misses a port that was adopted unchanged, and a switch "
        "without a spanning tree.",
        f"For lossless Ethernet: `ether-options no-flow-control`, `{SERVICE} congestion-notification-profile PFC`, "
        f"`{SERVICE} unit 0 classifiers dscp ROCE` and `{SERVICE} scheduler-map QUEUES`.",
    ),
    advice=(
        (
            "bpdu|^(set )?protocols ",
            "A baseline stays under `interfaces`. For BPDU protection, set `protocols rstp bpdu-block-on-edge`, "
            "or that of mstp or vstp, once on the switch: it covers every port and port-channel that we make an edge.",
        ),
        (
            f"^(set )?{SERVICE} ",
            f"Write `{SERVICE}`, and then what follows `set {SERVICE} interfaces NAME`. "
            "Define the profiles and maps that it names on the switch.",
        ),
        ("^(set|interfaces) ", "Write only what follows `set interfaces NAME`."),
    ),
)


def noting_lines(interface: Interface) -> Interface:
    """Fill in what the planner and the gate need to know of the statements that we do not model."""

    def lines_of(statements: Statements) -> tuple[str, ...]:
        lines = (*map(" ".join, under(statements, "interfaces", interface.name)), *as_lines(interface.name, statements))
        return LINE_RULES.among(lines, is_channel=interface.is_channel)

    own = lines_of(interface.syntax.own | interface.syntax.mentions)
    by_ranges = (each.references_for(interface.name) for each in interface.syntax.ranges)
    in_effect = (*own, *lines_of(interface.syntax.inherited.union(*by_ranges)))
    risky = frozenset(filter(LINE_RULES.is_risky, in_effect))
    moving = sorted(map(_spelt, link_settings(interface.name, interface.syntax.own)))
    of_interface = (_spelt(each) for each in interface.syntax.own if each[0] == "interfaces")
    others = sorted(line for line in of_interface if not _MODELLED.match(line))
    unmodelled = (*others, *moving, *filter(is_of_service, own))
    return replace(interface, lines=own, risky_lines=risky, unmodelled=unmodelled, handed_on=frozenset(moving))


def is_modelled(line: str) -> bool:
    """Whether we set what follows `set interfaces NAME`. Of a unit, `link_settings` has those that we do not."""
    return bool(_MODELLED.match(line))


def _spelt(statement: Statement) -> str:
    """Without the interface's name, as a baseline has it, so that it reads the same on a port and on its aggregate."""
    root = root_of(statement) or ()
    return " ".join((*(root[:-2] if statement[0] == "protocols" else ()), *named(statement)[len(root) :]))
