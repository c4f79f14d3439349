"""The role `ironic` by itself: Ironic's records, for a playbook of the user's."""

from ..base.problems import Problem
from ..ironic.source import read_source
from ..ironic.view import view_warnings
from ..model.fleet import Records
from .inventory import Inventory


def read_records(inventory: Inventory) -> tuple[Records, list[Problem]]:
    """With a warning if they may not be the whole fleet."""
    source = read_source(inventory.variables())
    return source.read(), view_warnings(source)
