"""`undo`: take a change back, by the same path and through the same gate as any other."""

from ..base.variables import Variables
from ..journal.undo import planned_undo
from .apply import briefing_for, configure_switch, intent_of
from .briefing import Briefing
from .fabric import gather
from .inventory import Inventory
from .steps import on_each
from .summary import Report, conclude
from .surveys import survey_switches


def undo(inventory: Inventory) -> Report:
    briefing = read_change(inventory)
    shown = survey_switches(inventory, briefing, inventory.hosts)
    results = on_each(inventory.hosts, configure_switch, inventory, briefing, shown)
    return conclude(inventory, briefing, results)


def read_change(inventory: Inventory) -> Briefing:
    """The journal says what to restore, and Ironic whose the ports are now."""
    fabric = gather(inventory)
    intent = intent_of(fabric, fabric.read())
    return briefing_for(inventory, fabric, planned_undo(Variables(fabric.variables), fabric.switches[0], intent))
