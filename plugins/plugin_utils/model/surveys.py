"""What the switches of a run learn of each other before any of them changes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from .pairs import PairSide


@dataclass(frozen=True)
class Holding:
    """VLANs that a tenant has on a switch, or asks for there, with one of its nodes that shows this."""

    tenant: str
    node: str
    host: str
    vlans: str  # as in 200,300-310


@dataclass(frozen=True)
class Hold:
    """A port that is shut for a quarantine."""

    port: str  # its UUID in Ironic
    node: str | None  # as a marker's deployment has it
    is_for_node: bool  # the whole node was quarantined, and not this port alone


@dataclass(frozen=True)
class Rehearsal:
    """What a switch's plan does to nodes that other switches may serve too. Nodes are given by name."""

    refused: frozenset[str] = frozenset()
    unconsented: frozenset[str] = frozenset()  # held back only for a loss that nobody has allowed
    changing: frozenset[str] = frozenset()
    is_approved: bool = True
    gains: tuple[Holding, ...] = ()


@dataclass(frozen=True)
class Survey:
    """What one switch has, and for a switch of the run what it would do."""

    pair: PairSide | None = None
    holdings: tuple[Holding, ...] = ()
    unmarked_vlans: str = ""  # on its ports without a marker, where running servers may be
    holds: tuple[Hold, ...] = ()
    open_ports: str = ""  # the UUIDs in its other markers, with spaces between
    rehearsal: Rehearsal | None = None  # None outside the run


@dataclass(frozen=True)
class Surveys:
    """All that one switch knows of the others."""

    by_host: Mapping[str, Survey] = field(default_factory=dict)
    unread: frozenset[str] = frozenset()  # switches of the run that could not be read
    is_tentative: bool = False  # the switches that the plan depends on will be read before anything changes

    def for_rehearsal(self, *, is_first: bool) -> "Surveys":
        """Without the others' refusals. Each is to rehearse its own, or two could hold a node back for each other."""
        gains = {host: Rehearsal(gains=rehearsal.gains) for host, rehearsal in self.all_rehearsals.items()}
        by_host = {host: replace(survey, rehearsal=gains.get(host)) for host, survey in self.by_host.items()}
        return Surveys(by_host, is_tentative=is_first)

    def others(self, host: str) -> dict[str, Survey]:
        return {other: survey for other, survey in self.by_host.items() if other != host}

    @property
    def all_rehearsals(self) -> dict[str, Rehearsal]:
        return {host: survey.rehearsal for host, survey in self.by_host.items() if survey.rehearsal}

    def rehearsals(self, host: str) -> Iterator[tuple[str, Rehearsal]]:
        return ((other, survey.rehearsal) for other, survey in self.others(host).items() if survey.rehearsal)

    @property
    def pair_sides(self) -> dict[str, PairSide]:
        return {host: survey.pair for host, survey in self.by_host.items() if survey.pair}
