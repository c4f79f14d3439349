"""Finds the interfaces that are older than runs last left them, as after a stale fragment was loaded."""

from collections.abc import Iterator

from ...model.claims import SwitchIntent
from ...model.last_known import LastKnown, revision_in
from ...model.marker import Marker, is_marked, read_marker
from ...model.states import State
from ..config import Interface
from .facts import SwitchFacts
from .ownership import is_free


def gone_back(facts: SwitchFacts, intent: SwitchIntent) -> dict[str, State | None]:
    """Each with the state that it should have. None is for one whose marker a run had removed."""
    known = facts.last_known
    return dict(_gone_back(facts, intent, known)) if known and (known.states or known.revision) else {}


def is_vouched_for(facts: SwitchFacts, intent: SwitchIntent, name: str, marker: Marker) -> bool:
    """Whether a port without any marker is still meant for this one. The switch may be a new one, cabled anew."""
    if not marker.uuid:
        return intent.is_for_whole_switch
    claims = (claim for request in intent.requests for claim in request.ports if claim.uuid == marker.uuid)
    return any(facts.find(claim.port_id) == name for claim in claims)


def _gone_back(facts: SwitchFacts, intent: SwitchIntent, known: LastKnown) -> Iterator[tuple[str, State | None]]:
    # A missing marker shows nothing on a switch that has changed since its fragment was written.
    is_later = any(revision_in(each.description) > (known.revision or 0) for each in facts.config.interfaces.values())
    for name, interface in facts.config.interfaces.items():
        state, revision = known.states.get(name), revision_in(interface.description)
        if not facts.marker(interface):
            is_recorded = not is_later and name not in known.from_journal
            if state and is_recorded and _has_lost_its_marker(facts, intent, interface, state):
                yield name, state
        elif state:
            if revision < revision_in(state.description):
                yield name, state
        elif not interface.is_channel and 0 < revision <= (known.revision or 0):
            yield name, None


def _has_lost_its_marker(facts: SwitchFacts, intent: SwitchIntent, port: Interface, state: State) -> bool:
    """One that someone has configured since is theirs, unless it is quarantined."""
    marker = read_marker(state.description)
    if not marker or port.is_channel or is_marked(port.description):
        return False
    may_be_meant = not intent.is_for_whole_switch or is_vouched_for(facts, intent, port.name, marker)
    return marker.held or bool(marker.kind and may_be_meant and is_free(facts, port))
