"""The lines that a baseline may hold on EOS."""

from ...model.baseline import ALWAYS, NUMBER, WORD, Command, LineRules, Place
from ..cli.baseline import LACP_PRIORITY, LEVEL, LLDP, NO_LIMIT, policy_command, spanning_tree_commands

LINE_RULES = LineRules(
    (
        *spanning_tree_commands(Place.ANY),
        Command(
            "storm-control (all|broadcast|multicast|unknown-unicast)", f" level{LEVEL}", harmless=f" level{NO_LIMIT}"
        ),
        Command("speed", f"( (forced|auto))?{WORD}", Place.PORT),
        Command("(no )?error-correction encoding", f"({WORD})?", Place.PORT),
        Command("flowcontrol (receive|send)", " (on|off|desired)", Place.PORT),
        Command("priority-flow-control (on|mode on)", place=Place.PORT),
        Command("priority-flow-control priority [0-7]", " (no-drop|drop)", Place.PORT),
        Command("dcbx mode", " (ieee|cee)", Place.PORT),
        Command("lacp (timer|rate)", " (fast|normal)", Place.PORT),
        LACP_PRIORITY,
        Command("port-channel min-links", NUMBER, Place.CHANNEL),
        Command("port-channel lacp fallback timeout", NUMBER, Place.CHANNEL, needs_lacp=True),
        Command("port-channel lacp fallback", " (static|individual)", Place.CHANNEL, needs_lacp=True),
        policy_command(Place.ANY),
        Command("service-profile", WORD, is_attached=True),
        Command("qos trust", " (cos|dscp)"),
        Command("(no )?sflow enable", harmless=ALWAYS),
        LLDP,
        Command("load-interval", NUMBER, harmless=ALWAYS),
        Command("(no )?logging event (link-status|congestion-drops|spanning-tree)", harmless=ALWAYS),
        Command("(no )?snmp trap link-change", harmless=ALWAYS),
    )
)
