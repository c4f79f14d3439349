"""The MLAG and vPC IDs that Ironic must store: one switch alone could not work them out, or know them to be free."""

from collections.abc import Iterator, Mapping

from ..intent.settings import Scope
from ..ironic.writes import Write, portgroup_write
from ..model.fleet import Fleet
from ..model.pairs import SPARE_IDS, PairSide, stored_form


def id_writes(fleet: Fleet, sides: Mapping[str, PairSide], scope: Scope) -> Iterator[Write]:
    numbers = _ids_to_store(sides)
    for node in filter(scope.includes, fleet):
        for portgroup in node.portgroups:
            if portgroup.uuid in numbers and not portgroup.extra.get("rackwire"):
                yield portgroup_write(node, portgroup, {"extra/rackwire": stored_form(numbers[portgroup.uuid])})


def _ids_to_store(sides: Mapping[str, PairSide]) -> dict[str, int]:
    """By portgroup: the ID that it was adopted with, or for one that has none yet, one that both switches have free."""
    chosen: dict[str, int] = {}
    for side in sides.values():
        for bond in side.bonds:
            if bond.stored_id or bond.portgroup in chosen:
                continue
            peer = sides.get(bond.peer or "")
            uses = (*side.uses, *(peer.uses if peer else ()))
            own = {use.number for use in uses if use.portgroup == bond.portgroup}
            taken = {use.number for use in uses if use.portgroup != bond.portgroup}
            taken.update(filter(None, (chosen.get(each.portgroup, each.stored_id) for each in side.bonds)))
            # Halves that differ, or share an ID with another server, are for a person to mend.
            if len(own) == 1 and not own & {bond.derived_id, *taken}:
                chosen[bond.portgroup] = own.pop()
            elif not own and peer:
                choices = filter(None, (bond.derived_id, *SPARE_IDS))
                chosen[bond.portgroup] = next(number for number in choices if number not in taken)
    return chosen
