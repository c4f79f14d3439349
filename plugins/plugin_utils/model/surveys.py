"""What the switches of a run learn of each other before any of them changes."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..base.packed import Derived, Packed, layered
from .evidence import Evidence
from .holdings import Holding, HoldingIndex, VniHolding, VniTie, index_by_vni, index_ties
from .overlay import OverlaySide
from .pairs import PairSide
from .vlans import Vlans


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
    vni_gains: tuple[VniHolding, ...] = ()


@dataclass(frozen=True)
class Survey:
    """What one switch has, and for a switch of the run what it would do."""

    pair: PairSide | None = None
    holdings: tuple[Holding, ...] = ()
    unmarked_vlans: str = ""  # on its ports without a marker, where running servers may be
    holds: tuple[Hold, ...] = ()
    open_ports: str = ""  # the UUIDs in its other markers, with spaces between
    rehearsal: Rehearsal | None = None  # None outside the run
    segment: str | None = None  # as the evidence has it
    vni_holdings: tuple[VniHolding, ...] = ()
    overlay: OverlaySide | None = None  # None unless it is one of a pair
    wanted_overlay: OverlaySide | None = None  # as it would be with every consent, where that differs
    vni_ties: tuple[VniTie, ...] = ()

    @property
    def gains(self) -> tuple[Holding, ...]:
        return self.rehearsal.gains if self.rehearsal else ()


@dataclass(frozen=True)
class SurveyIndex:
    """Which surveys are worth reading, so that no switch has to read them all. It may name too many, never too few."""

    alarming: tuple[str, ...] = ()  # the switches that show a quarantine, or that will not change some node
    # Each of these has an index for each round of surveys.
    holdings: tuple[HoldingIndex, ...] = ()
    gains: tuple[HoldingIndex, ...] = ()
    unmarked: tuple[HoldingIndex, ...] = ()  # with a switch's segment in the place of a tenant
    vnis: tuple[str, ...] = ()  # as `index_by_vni` gives them
    ties: tuple[str, ...] = ()  # as `index_ties` does

    @classmethod
    def of(cls, by_host: Mapping[str, Survey]) -> "SurveyIndex":
        alarming, holdings, gains, unmarked = [], [], [], []
        vnis, ties = list[VniHolding](), list[VniTie]()
        for host, survey in by_host.items():
            rehearsal = survey.rehearsal or Rehearsal()
            if survey.holds or rehearsal.refused or rehearsal.unconsented or not rehearsal.is_approved:
                alarming.append(host)
            holdings += [(survey.segment, each) for each in survey.holdings]
            gains += [(survey.segment, each) for each in survey.gains]
            vnis += (*survey.vni_holdings, *rehearsal.vni_gains)
            ties += survey.vni_ties
            if survey.unmarked_vlans:
                unmarked.append((None, Holding(survey.segment or "", "", host, survey.unmarked_vlans)))
        held, gained, unclaimed = ((HoldingIndex.of(each),) if each else () for each in (holdings, gains, unmarked))
        by_vni, tied = (index_by_vni(vnis),) if vnis else (), (index_ties(ties),) if ties else ()
        return cls(tuple(alarming), held, gained, unclaimed, by_vni, tied)

    def __or__(self, other: "SurveyIndex") -> "SurveyIndex":
        alarming = tuple(dict.fromkeys((*self.alarming, *other.alarming)))
        return SurveyIndex(
            alarming,
            self.holdings + other.holdings,
            self.gains + other.gains,
            self.unmarked + other.unmarked,
            self.vnis + other.vnis,
            self.ties + other.ties,
        )


@dataclass(frozen=True)
class Surveys:
    """All that one switch knows of the others. A survey is decoded only when it is read, so look up and do not walk."""

    by_host: Mapping[str, Survey] = field(default_factory=dict)
    unread: frozenset[str] = frozenset()  # switches of the run that could not be read
    is_tentative: bool = False  # the switches that the plan depends on will be read before anything changes
    index: SurveyIndex | None = None  # if it is known already

    @cached_property
    def _index(self) -> SurveyIndex:
        return self.index or SurveyIndex.of(self.by_host)

    def for_rehearsal(self, *, is_first: bool) -> "Surveys":
        """Without the others' refusals. Each is to rehearse its own, or two could hold a node back for each other."""

        def with_only_gains(survey: Survey) -> Survey:
            return replace(
                survey,
                rehearsal=survey.rehearsal and Rehearsal(gains=survey.gains, vni_gains=survey.rehearsal.vni_gains),
            )

        return Surveys(Derived(self.by_host, with_only_gains), is_tentative=is_first, index=self._index)

    def with_survey(self, host: str, survey: Survey) -> "Surveys":
        own = {host: survey}
        return replace(self, by_host=layered(self.by_host, own), index=self._index | SurveyIndex.of(own))

    def others(self, host: str) -> Iterator[Survey]:
        """This reads every survey, so it is for what is rare."""
        return (survey for other, survey in self.by_host.items() if other != host)

    def holds_elsewhere(self, host: str) -> list[Hold]:
        return [hold for other in self._index.alarming if other != host for hold in self.by_host[other].holds]

    def rehearsal_of(self, host: str) -> Rehearsal | None:
        return survey.rehearsal if (survey := self.by_host.get(host)) else None

    def is_rehearsed_elsewhere(self, host: str, other: str | None) -> bool:
        """Whether `other` is another switch of the run than `host`, and has been planned."""
        return bool(other and other != host and self.rehearsal_of(other))

    def objections(self, host: str) -> Iterator[tuple[str, Rehearsal]]:
        """The other switches that may refuse a node, lack consent or not be approved, each with its rehearsal."""
        others = (other for other in self._index.alarming if other != host)
        return ((other, rehearsal) for other in others if (rehearsal := self.rehearsal_of(other)))

    def nearby(
        self,
        host: str,
        evidence: Evidence,
        vlans: Vlans,
        is_of: Callable[[str], bool],
        *,
        gains: bool = False,
        but_node: str | None = None,
    ) -> Iterator[Holding]:
        """Holdings, or else `gains`, that show which tenants have which of these VLANs on the switch's neighbours.

        `is_of` picks the tenants. Of holdings that are alike there may be only one, and none is of `but_node`.
        """

        def counts(each: Holding) -> bool:
            if each.node == but_node or not evidence.is_neighbour(each.host, host):
                return False
            # A later round may have replaced the survey that was indexed.
            survey = self.by_host[each.host]
            return each in (survey.gains if gains else survey.holdings)

        for index in self._index.gains if gains else self._index.holdings:
            yield from index.witnesses(vlans, [evidence.segments.get(host)], is_of, counts)

    def with_number(self, number: str) -> list[VniHolding]:
        """Enough holdings to show which tenants have this VNI or route target anywhere, or are to get it."""
        return [each for index in self._by_vni for each in index.get(number, ())]

    @cached_property
    def _by_vni(self) -> list[Mapping[str, tuple[VniHolding, ...]]]:
        return [Packed(tuple[VniHolding, ...], text) for text in self._index.vnis]

    def tied_to(self, number: str) -> list[VniTie]:
        return [each for index in self._ties for each in index.get(number, ())]

    @cached_property
    def _ties(self) -> list[Mapping[str, tuple[VniTie, ...]]]:
        return [Packed(tuple[VniTie, ...], text) for text in self._index.ties]

    def segments_with_unmarked(self, vlans: Vlans) -> set[str]:
        """The segments on which a port without a marker may have any of these VLANs. "" stands for none."""
        found = (index.witnesses(vlans, [None], lambda _: True, bool) for index in self._index.unmarked)
        return {each.tenant for holdings in found for each in holdings}

    @property
    def pair_sides(self) -> Mapping[str, PairSide]:
        return Derived(self.by_host, lambda survey: survey.pair)
