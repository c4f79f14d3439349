"""The lines that a baseline may hold on NX-OS. What is COPIED is in the row LINK_LINES, and MOVED in CHANNEL_LINES."""

from ...model.baseline import ALWAYS, NUMBER, WORD, Command, LineRules, Place
from ..cli.baseline import LACP_PRIORITY, LEVEL, LLDP, NO_LIMIT, policy_command, spanning_tree_commands

LINE_RULES = LineRules(
    (
        *spanning_tree_commands(Place.MOVED),
        Command("storm-control (broadcast|multicast|unicast) level", LEVEL, Place.COPIED, harmless=NO_LIMIT),
        Command("storm-control action", " (shutdown|trap)", Place.COPIED, harmless=" trap"),
        Command("speed", " ([0-9]+|auto)", Place.COPIED),
        Command("duplex", " (full|half|auto)", Place.COPIED),
        Command("(no )?negotiate auto", place=Place.COPIED),
        Command("fec", WORD, Place.PORT),
        Command("flowcontrol (receive|send)", " (on|off)", Place.COPIED),
        Command("priority-flow-control mode", " (on|off|auto)", Place.COPIED),
        Command("priority-flow-control watch-dog-interval", " (on|off)", Place.COPIED),
        Command("lacp rate", " (fast|normal)", Place.PORT, refused_on_members=True),
        LACP_PRIORITY,
        Command("lacp (min-links|max-bundle)", NUMBER, Place.CHANNEL, needs_lacp=True),
        Command("lacp vpc-convergence", place=Place.CHANNEL, needs_lacp=True),
        policy_command(Place.MOVED),
        Command("(no )?cdp enable", place=Place.PORT, harmless=ALWAYS),
        LLDP,
        Command("lldp dcbx version", " (cee|ieee)", Place.PORT),
        Command("load-interval counter [1-3]", NUMBER, harmless=ALWAYS),
        Command("(no )?logging event port (link-status|trunk-status)", harmless=ALWAYS),
        Command("(no )?snmp trap link-status", harmless=ALWAYS),
    ),
    notes=(
        "On a vPC, even `spanning-tree guard none` needs consent, since the halves get it one after the other. A "
        "routed rail does not get the `spanning-tree` and `storm-control` lines.",
        "For lossless Ethernet: `priority-flow-control mode on`, `service-policy type qos input CLASSIFY` and "
        "`service-policy type queuing output QUEUES`.",
    ),
    advice=(
        (
            "lacp (suspend-individual|graceful-convergence)",
            "NX-OS takes it only while the port-channel is shut, which a baseline never does. Leave it out.",
        ),
    ),
)
