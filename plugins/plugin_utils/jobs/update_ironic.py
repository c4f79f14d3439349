"""`update_ironic`: store the nodes' addresses in Ironic and, if asked to, the links that it lacks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..base.codes import Code
from ..base.problems import Refusal
from ..base.values import as_bool
from ..base.variables import Variables
from ..ironic.update import update
from ..ironic.view import view_warnings
from ..search.wanted import Purpose
from ..switch.result import SwitchResult
from ..switch.transaction import Outcome
from ..verify.documented import DocumentedCableMap
from ..verify.filling import fillings
from ..verify.link_update import update_links
from ..verify.pair_ids import id_writes
from .choosing import choose_switches
from .fabric import gather
from .inventory import Inventory, variable
from .netbox import read_for_filling
from .steps import Changes, Results, on_each, switch_results
from .summary import Report, conclude
from .surveys import Shown
from .verify import cable_map, examine_switch


@dataclass(frozen=True, kw_only=True)
class Stored(Changes):
    nodes: tuple[str, ...]  # those that were written to


def update_ironic(inventory: Inventory) -> Report:
    return conclude(inventory, *update_records(inventory))


def update_records(inventory: Inventory) -> tuple[Results, ...]:
    """Missing links are filled first, since a node's segment follows from them."""
    of_links = fill_links(inventory) if _fills_links(inventory) else ()
    return store_addresses(inventory), *of_links


def _fills_links(inventory: Inventory) -> bool:
    return bool(variable(inventory, "fill_links").get("fill_links", as_bool))


def fill_links(inventory: Inventory) -> tuple[Results, ...]:
    briefing = read_for_filling(inventory)
    chosen = choose_switches(inventory, briefing, Purpose.CABLES)
    seen = on_each(chosen.among(inventory.hosts), examine_switch, inventory, briefing, Shown())
    return store_links(inventory, switch_results(seen.values()), chosen.searched), chosen


def store_links(inventory: Inventory, switches: Sequence[SwitchResult], searched: Collection[str]) -> Changes:
    """Write the links that the switches see or NetBox has, and the IDs of bonds across a pair."""
    fabric, check = gather(inventory), inventory.is_check
    fleet, cables, of_netbox = cable_map(inventory, fabric, switches, only_missing=True, searched=searched)
    if fabric.source.files and not check:
        message = "rackwire_fill_links cannot write to export files"
        raise Refusal(Code.READ_ONLY_SOURCE, message, "Use the API, or --check.")
    sides = {each.host: each.cabling.pair for each in switches if each.cabling and each.cabling.pair}
    links, ids = fillings(fleet, cables, fabric.directory, fabric.scope), id_writes(fleet, sides, fabric.scope)
    done = update_links(fleet, links, ids, fabric.scope, None if check else fabric.source.api)
    unread = [why for each in switches if each.outcome is Outcome.FAILED for why in each.problems if not why.node]
    nodes, are_named = filter(fabric.scope.includes, fleet), fabric.scope.nodes is not None
    gaps = cables.gaps_in_filling(nodes, are_named=are_named) if isinstance(cables, DocumentedCableMap) else ()
    return Changes(
        diffs=tuple(write.diff for write in done.writes),
        summary=tuple(done.summary(check=check)),
        problems=(*unread, *of_netbox, *gaps, *done.problems),
    )


def store_addresses(inventory: Inventory) -> Stored:
    """Allocate the addresses that nodes lack, and write them."""
    fabric, check = gather(inventory), inventory.is_check
    variables = Variables(fabric.variables)
    placeholders = variables.get("placeholders", as_bool)
    variables.check()
    done = update(fabric.source, fabric.proposed_nodes, fabric.allocating_scope, placeholders=placeholders, check=check)
    # Beside the line about links, "nothing to change" would be untrue.
    line = done.summary(check=check) if done.writes or not _fills_links(inventory) else "Ironic: no addresses to store"
    return Stored(
        nodes=tuple(sorted({write.node for write in done.writes})),
        diffs=tuple(write.diff for write in done.writes),
        summary=(line,),
        problems=(*inventory.notices, *view_warnings(fabric.source), *done.problems),
    )
