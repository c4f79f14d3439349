"""`site`: the addresses, then the switches, then the nodes."""

from .apply import configure_switches
from .inventory import Plays, node_group, switch_group
from .nodes import configure_nodes
from .summary import Report, conclude
from .update_ironic import update_records


def site(inventory: Plays) -> Report:
    of_ironic = update_records(inventory)
    briefing, switches, chosen = configure_switches(inventory)
    nodes = inventory.play_on(node_group(inventory))
    of_nodes = configure_nodes(nodes, switches) if nodes.hosts else ()
    everyone = inventory.play_on(switch_group(inventory), node_group(inventory))
    return conclude(everyone, *of_ironic, briefing, switches, *of_nodes, chosen)
