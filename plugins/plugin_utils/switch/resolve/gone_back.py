"""Finds the interfaces that are not as runs last left them, because an old fragment or another switch's was loaded."""

from collections.abc import Iterator

from ...model.claims import SwitchIntent
from ...model.last_known import LastKnown, is_earlier_deployment, revision_in
from ...model.marker import Marker, is_marked, read_marker
from ...model.states import State
from ..config import Interface
from ..states import state_of
from .facts import SwitchFacts
from .ownership import is_free

Behind = dict[str, State | None]  # each with the state that it should have; None is for a marker that a run had removed


def gone_back(facts: SwitchFacts, intent: SwitchIntent) -> Behind:
    known = facts.last_known
    if not (known and (known.states or known.revision)):
        return {}
    return dict((_not_as_recorded if has_anothers_fragment(facts) else _older)(facts, intent, known))


def has_anothers_fragment(facts: SwitchFacts) -> bool:
    """Whether it has gained a NIC that Ironic cables to another switch, and lost one that Ironic still cables here."""
    come, gone = _exchanged(facts, facts.last_known or LastKnown())
    has_lost_its_own = any(not each.uuid or _switch_of(facts, each) == facts.host for each in gone)
    return has_lost_its_own and any(is_of_another_switch(facts, each) for each in come)


def in_doubt(facts: SwitchFacts, intent: SwitchIntent) -> Behind:
    """Only Ironic can tell another switch's fragment from the work of a run that did not have the folder."""
    known = facts.last_known
    if not known or known.revision is None or facts.evidence().ports or not all(_exchanged(facts, known)):
        return {}
    return dict(_not_as_recorded(facts, intent, known))


def is_of_another_switch(facts: SwitchFacts, marker: Marker | None) -> bool:
    return bool(marker and _switch_of(facts, marker) not in (None, facts.host))


def is_vouched_for(facts: SwitchFacts, intent: SwitchIntent, name: str, marker: Marker) -> bool:
    """Whether a port without any marker is still meant for this one. The switch may be a new one, cabled anew."""
    if not marker.uuid:
        return intent.is_for_whole_switch
    claims = (claim for request in intent.requests for claim in request.ports if claim.uuid == marker.uuid)
    return any(facts.find(claim.port_id) == name for claim in claims)


def _switch_of(facts: SwitchFacts, marker: Marker) -> str | None:
    port = facts.evidence().ports.get(marker.uuid or "")
    return (port.host or port.outside_switch) if port else None


def _exchanged(facts: SwitchFacts, known: LastKnown) -> tuple[list[Marker], list[Marker]]:
    """The markers of NICs that only the switch has, and those of NICs and of quarantines that only the record has."""
    ports = {name: port for name, port in facts.config.interfaces.items() if not port.is_channel}
    now = {name: marker for name, port in ports.items() if (marker := facts.marker(port))}
    states = ((name, state) for name, state in known.states.items() if name in ports)
    then = {name: marker for name, state in states if (marker := read_marker(state.description))}
    has, had = ({marker.uuid for marker in side.values()} for side in (now, then))
    held = {name for name, marker in now.items() if marker.held}
    return (
        [each for each in now.values() if each.uuid and each.uuid not in had],
        [
            each
            for name, each in then.items()
            if (each.uuid not in has if each.uuid else each.held and name not in held)
        ],
    )


def _older(facts: SwitchFacts, intent: SwitchIntent, known: LastKnown) -> Iterator[tuple[str, State | None]]:
    # A missing marker shows nothing on a switch that has changed since its fragment was written.
    is_later = any(revision_in(each.description) > (known.revision or 0) for each in facts.config.interfaces.values())
    for name, interface in facts.config.interfaces.items():
        state, marker = known.states.get(name), facts.marker(interface)
        if not marker:
            is_recorded = name not in known.from_journal or (known.revision is not None and state and not state.enabled)
            if state and is_recorded and not is_later and _has_lost_its_marker(facts, intent, interface, state):
                yield name, state
        elif state:
            is_as_journalled = name in known.unrevised_holds and marker.held
            is_older = (marker.revision or 0) < revision_in(state.description) and not is_as_journalled
            if is_older or is_earlier_deployment(interface.description, state.description):
                yield name, state
        elif not interface.is_channel and 0 < (marker.revision or 0) <= (known.revision or 0):
            yield name, None


def _not_as_recorded(facts: SwitchFacts, intent: SwitchIntent, known: LastKnown) -> Iterator[tuple[str, State | None]]:
    """Another switch's revisions say nothing. A port that only its fragment has is to be blank again."""
    for name, interface in facts.config.interfaces.items():
        state, marker = known.states.get(name), facts.marker(interface)
        if not marker:
            if state and _has_lost_its_marker(facts, intent, interface, state):
                yield name, state
        elif state:
            if state != state_of(interface, facts.config) and (
                marker.kind or state.description != interface.description
            ):
                yield name, state
        elif not interface.is_channel and _switch_of(facts, marker) != facts.host:
            yield name, State() if marker.kind else None


def _has_lost_its_marker(facts: SwitchFacts, intent: SwitchIntent, port: Interface, state: State) -> bool:
    """One that someone has configured since is theirs, unless it is quarantined."""
    marker = read_marker(state.description)
    if not marker or port.is_channel or is_marked(port.description):
        return False
    may_be_meant = not intent.is_for_whole_switch or is_vouched_for(facts, intent, port.name, marker)
    return marker.held or bool(marker.kind and may_be_meant and is_free(facts, port))
