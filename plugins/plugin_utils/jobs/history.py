"""`history`: who changed what, from the journal alone."""

from dataclasses import dataclass

from ..base.variables import Variables
from ..journal.entries import Entry
from ..journal.files import Journal
from ..journal.history import answer, read_question
from ..report.results import TaskResult
from .fabric import gather
from .inventory import Inventory
from .summary import Report, conclude


@dataclass(frozen=True, kw_only=True)
class Entries(TaskResult):
    entries: tuple[Entry, ...]


def history(inventory: Inventory) -> Report:
    return conclude(inventory, read_journal(inventory))


def read_journal(inventory: Inventory) -> Entries:
    fabric = gather(inventory)
    variables = Variables(fabric.variables)
    found = answer(Journal.of(variables), read_question(variables, fabric.switches))
    return Entries(entries=found.entries, summary=found.lines, problems=(*inventory.notices, *found.problems))
