"""Which of a switch's ports the journal last shows as ours. Once a marker is erased, that is the only trace of it."""

from contextlib import suppress
from json import dumps

from ..base.problems import Refusal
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
