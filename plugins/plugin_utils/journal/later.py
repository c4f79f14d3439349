"""What the journal has of a switch since its fragment was written. The file itself may be an old copy, as from git."""

import sys
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from json import dumps

from ..base.problems import Refusal
from ..model.last_known import LastKnown, highest_revision, is_earlier_deployment
from ..model.marker import is_marked, read_marker
from ..model.states import State
from ..switch.transaction import Outcome
from .files import Journal


def with_later_changes(known: LastKnown, journal: Journal, fabric: str, host: str) -> LastKnown:
    """Only revisions tell what is later. A journal that cannot be read adds nothing: no run needs it."""
    states, later = dict(known.states), set[str]()
    last: dict[str, tuple[State | None, str]] = {}
    with suppress(Refusal):
        for entry in journal.entries(mentioning=[dumps(host)]):
            if (entry.fabric, entry.switch, entry.outcome) != (fabric, host, Outcome.APPLIED):
                continue
            is_later = highest_revision(each.after for each in entry.interfaces) > (known.revision or 0)
            for change in entry.interfaces:
                after, revision = change.after, highest_revision([states.get(change.name)])
                last[change.name] = after, entry.time
                if after and (after.overlay or is_marked(after.description)):
                    if is_later and highest_revision([after]) >= revision:
                        states[change.name] = after
                        later.add(change.name)
                elif is_later or 0 < revision <= highest_revision([change.before]):
                    states.pop(change.name, None)
    holds, moved_on = {}, {}
    for name, (state, time) in last.items():
        if state and (hold := _unrevised_hold(state, time, known, states.get(name))):
            holds[name] = highest_revision([hold])
            if known.revision is not None:
                states[name] = hold
                later.add(name)
        elif state and name in states and is_earlier_deployment(states[name].description, state.description):
            moved_on[name] = state
    for channel in {each.channel for each in moved_on.values() if each.channel}:
        if state := last.get(channel, (None, ""))[0]:
            moved_on[channel] = state
    states, later = states | moved_on, later | moved_on.keys()
    return replace(known, states=states, from_journal=frozenset(later), unrevised_holds=holds)


def _unrevised_hold(state: State, time: str, known: LastKnown, recorded: State | None) -> State | None:
    """A quarantine that knew of no fragment, with its time as its revision, unless the record has something later."""
    marker, other = read_marker(state.description), read_marker(recorded.description) if recorded else None
    if not (marker and marker.held) or marker.revision or (other and other.revision):
        return None
    if recorded and is_earlier_deployment(state.description, recorded.description):
        return None
    with suppress(ValueError):
        if (revision := int(datetime.fromisoformat(time).timestamp())) > (known.revision or 0):
            return replace(state, description=replace(marker, revision=revision).description(sys.maxsize))
    return None
