"""The lines that a baseline may hold on IOS."""

from ...model.baseline import ALWAYS, NUMBER, WORD, Command, LineRules, Place
from ..cli.baseline import LACP_PRIORITY, LEVEL, LLDP, NO_LIMIT, policy_command, spanning_tree_commands

LINE_RULES = LineRules(
    (
        *spanning_tree_commands(Place.ANY),
        Command(
            "storm-control (broadcast|multicast|unicast|unknown-unicast) level", LEVEL, Place.COPIED, harmless=NO_LIMIT
        ),
        Command("storm-control action", " (shutdown|trap)", Place.COPIED, harmless=" trap"),
        Command("switchport block (multicast|unicast)", place=Place.COPIED),
        Command("speed", " ([0-9]+|nonegotiate|auto( [0-9]+)*)", Place.COPIED),
        Command("duplex", " (full|half)", Place.COPIED),
        Command("fec", WORD, Place.PORT),
        Command("flowcontrol (receive|send)", " (on|off|desired)"),
        Command("lacp rate", " (fast|normal)", Place.PORT, needs_lacp=True),
        LACP_PRIORITY,
        Command("port-channel min-links", NUMBER, Place.CHANNEL, needs_lacp=True),
        Command("(no )?port-channel standalone-disable", place=Place.CHANNEL, needs_lacp=True),
        policy_command(Place.ANY),
        Command("mls qos trust", " (cos|dscp|ip-precedence)", Place.PORT),
        Command("ip dhcp snooping trust"),  # the switch then keeps no binding, without which it may drop the port's ARP
        Command("ip arp inspection trust", harmless=ALWAYS),
        Command("ip (dhcp snooping|arp inspection) limit rate", NUMBER),
        Command("udld port", "( aggressive)?", Place.PORT),
        Command("(no )?cdp enable", place=Place.PORT, harmless=ALWAYS),
        LLDP,
        Command("load-interval", NUMBER, harmless=ALWAYS),
        Command("(no )?logging event (link-status|trunk-status|bundle-status|spanning-tree)", harmless=ALWAYS),
        Command("(no )?snmp trap link-status", harmless=ALWAYS),
    ),
    notes=(
        "A member's BPDU guard does not guard its bond, so put that line in both lists. A line that needs LACP is "
        "taken off a port as it leaves its port-channel. There is no line for PFC, since we know of no such command on "
        "a Catalyst: `flowcontrol` pauses the whole link.",
    ),
)
