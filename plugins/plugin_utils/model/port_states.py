"""Why a port carries no traffic, where its switch says more than that it has no link."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum


class Cause(StrEnum):
    ERROR = "error"  # the switch has shut it, as for a BPDU or a flapping link
    PAIR = "pair"
    TRANSCEIVER = "transceiver"
    VLAN = "vlan"
    CHANNEL = "channel"  # its port-channel is shut
    MIRROR = "mirror"
    UNBUNDLED = "unbundled"
    OTHER = "other"


@dataclass(frozen=True)
class PortState:
    words: str  # the switch's own
    cause: Cause


def states_of(shown: Iterable[tuple[str, str]], causes: Mapping[str, Cause | None]) -> dict[str, PortState]:
    """Look up each port's state by how it begins, since tables cut it short. None in `causes` is nothing to tell.

    A state that we do not know is kept in the switch's words, and never taken for a missing cable.
    """
    states = {}
    for port, words in shown:
        known = (cause for start, cause in causes.items() if words.lower().startswith(start.lower()))
        if cause := next(known, Cause.OTHER):
            states[port] = PortState(words, cause)
    return states
