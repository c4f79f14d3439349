"""How runs last left a switch. Beside the revisions in its markers, that shows whether the switch has gone back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from .marker import read_marker
from .states import State


@dataclass(frozen=True)
class LastKnown:
    states: Mapping[str, State] = field(default_factory=dict)  # by the name of an interface, a gateway, a VNI or a VRF
    # The highest revision that the switch has had when its fragment was written. None if it has no fragment yet.
    revision: int | None = None
    vlans: str = ""  # those that the fragment has, as in 200,300-310
    from_journal: frozenset[str] = frozenset()  # the states that are later than the fragment
    # The quarantines that the journal has without a revision, each with its time, which stands in for one.
    unrevised_holds: Mapping[str, int] = field(default_factory=dict)

    @property
    def highest_revision(self) -> int:
        return max(self.revision or 0, highest_revision(self.states.values()))


def revision_in(description: str) -> int:
    return (marker.revision or 0) if (marker := read_marker(description)) else 0


def is_earlier_deployment(one: str, other: str) -> bool:
    """Of two descriptions. Where neither has a revision, as after a run without the folder, only this can tell."""
    first, second = read_marker(one), read_marker(other)
    if not (first and second and first.deployment and second.deployment) or first.revision or second.revision:
        return False
    return first.uuid == second.uuid and first.deployment.since < second.deployment.since


def highest_revision(states: Iterable[State | None]) -> int:
    return max((revision_in(state.description) for state in states if state), default=0)
