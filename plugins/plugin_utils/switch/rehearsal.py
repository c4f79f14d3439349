"""What a switch's plan means for the other switches, and which of them it must hear from before it is carried out."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import filterfalse, product

from ..intent.settings import Settings
from ..model.claims import NodesIntent, SwitchIntent
from ..model.evidence import Evidence
from ..model.last_known import LastKnown
from ..model.surveys import Rehearsal, Survey
from .approval import is_approved
from .driver import Driver
from .errors import SwitchError
from .finality import await_final_state
from .gate.gains import unproven
from .gate.vni_gains import is_proven
from .overlay_sides import overlay_side
from .proposal import Proposal, with_recall
from .resolve.facts import SwitchFacts
from .resolve.holds import own_holds
from .resolve.pairs import pair_side
from .result import SwitchResult
from .surveying import survey_of
from .transaction import Outcome

# Long enough for a run that is alive to confirm its change.
_CONFIRMING_SECONDS = 20


@dataclass
class Rehearser:
    """Examines a run that is only a check, for the other switches' sake."""

    examine: Callable[[Driver, Proposal, SwitchResult], SwitchResult] | None = None  # as the run itself would
    survey: Survey | None = None
    wants: list[str] = field(default_factory=list)
    _stands_alone: bool = False

    def __call__(self, driver: Driver, proposal: Proposal, result: SwitchResult) -> SwitchResult:
        self.survey, self.wants = _rehearsed(proposal, result), switches_to_read(proposal)
        is_paired = proposal.facts.config.pair_setup and proposal.intent.peer_hosts()
        self._stands_alone = not (is_paired or self.wants or self.survey.holds or proposal.stopped)
        self._stands_alone &= not (_has_overlay_peer(proposal) or _follows_peer_in_run(proposal))
        return self.examine(driver, proposal, result) if self.examine else result

    def is_final(self, result: SwitchResult) -> bool:
        """Whether the run itself can spare a second session: there is nothing to do, or the switch has failed."""
        is_done = result.outcome is Outcome.UNCHANGED and not result.is_fragment_due
        return not self.survey or (is_done and self._stands_alone)


def is_news(intent: SwitchIntent, host: str) -> bool:
    """Whether another switch shows a quarantine of one of this one's nodes."""
    holds = intent.surveys.holds_elsewhere(host)
    return bool(holds) and any(own_holds(request, holds) for request in intent.requests)


def _rehearsed(proposal: Proposal, result: SwitchResult) -> Survey:
    facts, wanted = proposal.facts, proposal.wanted
    gains = tuple(dict.fromkeys(gain.holding(facts.host) for gain in wanted.judgement.gains if gain.tenant))
    of_vnis = (gain.holding(facts.host) for gain in wanted.judgement.vni_gains if gain.tenant)
    # A gain that is refused because another tenant wants the same must go on stopping that one.
    earlier = proposal.intent.surveys.rehearsal_of(facts.host)
    rehearsal = Rehearsal(
        refused=wanted.stopped,
        unconsented=proposal.stopped - wanted.stopped,
        changing=wanted.changing,
        is_approved=is_approved(result, facts.settings.safety) or not wanted.plan,
        gains=earlier.gains if earlier else gains,
        vni_gains=earlier.vni_gains if earlier else tuple(dict.fromkeys(of_vnis)),
    )
    own = proposal.intent.surveys.by_host.get(facts.host)
    survey = replace(_with_pair(facts, proposal.intent), rehearsal=rehearsal)
    if not proposal.intent.peer:
        return survey
    side = overlay_side(facts, proposal.plan.after, own.overlay if own else None)
    wanted_side = overlay_side(facts, wanted.plan.after, (own.wanted_overlay or own.overlay) if own else None)
    return replace(survey, overlay=side, wanted_overlay=wanted_side if wanted_side != side else None)


def read_outside(
    driver: Driver, settings: Settings, evidence: Evidence, known: LastKnown | None = None
) -> Survey | None:
    """Read a switch that the run will not change. None if it cannot be read, or may be the wrong one.

    Nor does one count whose timer is pending, since that may bring back a VNI or a VLAN that it now lacks.
    """
    try:
        await_final_state(driver, min(settings.safety.lock_seconds, _CONFIRMING_SECONDS))
        state, expected = driver.read(), settings.identity.switch_ids
        if expected and expected.isdisjoint(driver.chassis_ids()):
            return None
        facts = SwitchFacts.of(settings, driver.family, state, lambda: evidence)
        facts = with_recall(SwitchIntent(), replace(facts, last_known=known))
        side = overlay_side(facts, facts.config) if settings.pairs else None
        side = side and replace(side, planned_numbers=side.present_numbers)
        return replace(_with_pair(facts, SwitchIntent(), is_needed=True), overlay=side)
    except SwitchError:
        return None


def _with_pair(facts: SwitchFacts, intent: SwitchIntent, *, is_needed: bool = False) -> Survey:
    side = pair_side(facts, intent) if is_needed or facts.settings.pairs else None
    pair = replace(side, identity=facts.pair_identity()) if side and side.domain else side
    return replace(survey_of(facts), pair=pair)


def switches_to_read(proposal: Proposal) -> list[str]:
    """The other switches on which the plan depends, the other one of its pair first."""
    return list(dict.fromkeys(host for host in _depended_on(proposal) if host != proposal.facts.host))


def _has_overlay_peer(proposal: Proposal) -> bool:
    """Whether it is one of a pair whose switches get, and lose, VNIs or VLANs for each other's sake."""
    facts, peer = proposal.facts, proposal.intent.peer
    made = any(map(facts.has_made, (*facts.config.vnis.values(), *facts.config.vrfs.values())))
    return bool(peer and (peer.shares_vnis or made or facts.settings.policy.prune_vlans))


def _follows_peer_in_run(proposal: Proposal) -> bool:
    """Whether what this run plans for the other switch of its pair may add to its own plan."""
    intent, peer = proposal.intent, proposal.intent.peer
    is_shared = _has_overlay_peer(proposal) or proposal.facts.shares_vlans_with_peer
    return bool(peer and peer.is_in_run and is_shared and isinstance(intent, NodesIntent))


def _depended_on(proposal: Proposal) -> Iterator[str]:
    wanted, facts, peer = proposal.wanted, proposal.facts, proposal.intent.peer
    if peer and _has_overlay_peer(proposal):
        is_unheard = proposal.intent.is_for_whole_switch and not peer.is_in_run
        if is_unheard or wanted.plan.touches_overlay or wanted.plan.vlans or wanted.plan.gateways or wanted.facts.kept:
            yield peer.host
    # The peer must be told of the plan that will be approved or not, and that is the one with the peer's needs.
    if peer and wanted.plan and _follows_peer_in_run(proposal):
        yield peer.host
    if facts.config.pair_setup:
        for request in wanted.intent.nodes:
            if request.channels and request.node in wanted.changing | wanted.stopped:
                yield from (bond.peer for bond in request.shared_bonds if bond.peer)
        channels = (channel for request in wanted.intent.requests for channel in request.channels)
        yield from (channel.peer for channel in channels if channel.peer and wanted.plan)
    moved = (
        facts.evidence().ports[hold.port] for hold in survey_of(facts).holds if hold.port in facts.cabled_elsewhere
    )
    yield from (port.host for port in moved if port.host)
    if peer and facts.last_known and facts.last_known.revision is None and facts.shares_vlans_with_peer:
        # Its first fragment must have the VLANs that it carries for the peer.
        yield peer.host
    if not wanted.plan:
        return
    if facts.recall and any(each and each.vlans - facts.shared_vlans for each in facts.recall.behind.values()):
        yield from facts.evidence().neighbours_of(facts.host)
    grounds, evidence = wanted.grounds, facts.evidence()
    # A port that is new to its node must stay shut if another of the node's switches has a quarantine.
    for name, change in wanted.plan.interfaces.items():
        old, new = (facts.marker(side) if side else None for side in (change.before, change.after))
        if new and new.uuid and not new.held and not (old and old.uuid == new.uuid) and name in facts.config.interfaces:
            yield from sorted(node.switches) if (node := evidence.node_of(new)) else ()
    if any((gain.tenant or grounds.has_tenants) and unproven(gain, grounds) for gain in wanted.judgement.gains):
        yield from evidence.neighbours_of(facts.host)
    vni_gains = (gain for gain in wanted.judgement.vni_gains if gain.tenant or grounds.may_have_tenants_elsewhere)
    if gainers := {gain.tenant for gain in vni_gains if not is_proven(gain, grounds)}:
        yield from evidence.segments if wanted.intent.is_for_whole_switch else _likeliest_proof_first(facts, gainers)


def _likeliest_proof_first(facts: SwitchFacts, gainers: Collection[str | None]) -> list[str]:
    """Ironic's driver reads a few first, and one that has the tenant on the VNI spares it the rest.

    It does not wait for a switch that may go unread, which is likely to be down.
    """
    evidence, catalog = facts.evidence(), facts.settings.catalog

    def rank(host: str) -> tuple[bool, bool]:
        tenants = evidence.lookups.tenants_by_host.get(host, ())
        return not any(catalog.are_one_tenant(*pair) for pair in product(tenants, gainers)), not tenants

    return sorted(filterfalse(facts.settings.may_go_unread, evidence.segments), key=rank)
