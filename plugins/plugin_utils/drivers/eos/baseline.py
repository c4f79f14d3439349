"""The lines that a baseline may hold on EOS."""

from ...model.baseline import ALWAYS, NUMBER, WORD, Command, LineRules, Place
from ..cli.baseline import LACP_PRIORITY, LEVEL, LLDP, NO_LIMIT, policy_command, spanning_tree_commands

_WATCHDOG_TIMER = " timeout [0-9.]+ polling-interval (auto|[0-9.]+) recovery-time [0-9.]+( forced)?"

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
        Command("priority-flow-control priority [0-7]", " (no-drop|drop)", Place.PORT, is_attached=True),
        Command("priority-flow-control pause watchdog port action", " (drop|notify-only)", Place.PORT),
        Command("priority-flow-control pause watchdog port timer", _WATCHDOG_TIMER, Place.PORT),
        Command("(no )?priority-flow-control pause watchdog", place=Place.PORT),
        Command("dcbx mode", " (ieee|cee)", Place.PORT),
        Command("lacp (timer|rate)", " (fast|normal)", Place.PORT),
        LACP_PRIORITY,
        Command("port-channel min-links", NUMBER, Place.CHANNEL),
        Command("port-channel lacp fallback timeout", NUMBER, Place.CHANNEL, needs_lacp=True),
        Command("port-channel lacp fallback", " (static|individual)", Place.CHANNEL, needs_lacp=True),
        policy_command(Place.ANY),
        Command("service-profile", WORD, is_attached=True),
        Command("qos trust", " (cos|dscp)"),
        Command("qos (cos|dscp)", NUMBER),
        Command("(no )?sflow enable", harmless=ALWAYS),
        LLDP,
        Command("load-interval", NUMBER, harmless=ALWAYS),
        Command("(no )?logging event (link-status|congestion-drops|spanning-tree)", harmless=ALWAYS),
        Command("(no )?snmp trap link-change", harmless=ALWAYS),
    ),
    notes=(
        "A member's BPDU guard does not guard its bond, so put that line in both lists. A routed rail does not get the "
        "`spanning-tree` lines.",
        "For lossless Ethernet: `priority-flow-control on`, `priority-flow-control priority 3 no-drop`, "
        "`qos trust dscp` and `service-profile ROCE`.",
    ),
    advice=(
        (
            "^(uc-)?tx-queue|^random-detect",
            "A baseline has no blocks. Put the queues in a `qos profile`, and name that with `service-profile`.",
        ),
    ),
)
