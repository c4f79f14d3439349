"""Which of a switch's ports the journal last shows as ours. Once a marker is erased, that is the only trace of it."""

from collections.abc import Iterable
from contextlib import suppress
from json import dumps

from ..base.problems import Refusal
from ..model.marker import Marker, read_marker
from ..model.states import State
from .entries import LASTING_OUTCOMES
from .files import Journal


def last_states(journal: Journal, fabric: str, host: str) -> dict[str, State]:
    """Each interface as the last change left it. A journal that cannot be read shows none: no run needs it."""
    states: dict[str, State | None] = {}
    with suppress(Refusal):
        for entry in journal.entries(mentioning=[dumps(host)]):
            if (entry.fabric, entry.switch) == (fabric, host) and entry.outcome in LASTING_OUTCOMES:
                states.update((change.name, change.after) for change in entry.interfaces)
    return {name: state for name, state in states.items() if state}


def last_markers(journal: Journal, fabric: str, mentioning: Iterable[str]) -> list[tuple[str, Marker]]:
    """The markers that the changes with any of these words have left, each with its switch."""
    states: dict[tuple[str, str], State | None] = {}
    with suppress(Refusal):
        for entry in journal.entries(mentioning=mentioning):
            if entry.fabric == fabric and entry.outcome in LASTING_OUTCOMES:
                states.update(((entry.switch, change.name), change.after) for change in entry.interfaces)
    markers = ((host, read_marker(state.description)) for (host, _), state in states.items() if state)
    return [(host, marker) for host, marker in markers if marker]
