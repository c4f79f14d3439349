"""Resolves an intent, plans the change, and takes the plan through the gate. It does no I/O."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..base.codes import Code
from ..model.claims import SwitchIntent, UndoIntent, Whereabouts
from ..model.switchport import Mode
from ..model.vlans import Vlans
from .baseline_warnings import baseline_warnings
from .consent import objections, without_consent
from .gate.gate import Judgement, judge
from .gate.grounds import Grounds
from .gate.returns import forbidden_returns
from .gate.verdicts import Loss, Objection
from .plan import Plan, plan
from .resolve.facts import SwitchFacts
from .resolve.guards import is_listed_uplink, is_uplink
from .resolve.recall import reasons_of, recalled
from .resolve.resolve import Resolution, resolve
from .surveying import survey_of
from .unproven import unproven_returns
from .wholeness import changing_nodes, held_back, stopped_nodes


@dataclass(frozen=True)
class Proposal:
    """What the planner makes of an intent and of the facts as they stand."""

    intent: SwitchIntent
    facts: SwitchFacts
    resolution: Resolution
    plan: Plan
    # Against the plan itself, by interface. The planner found no way round these, so the plan must not be pushed.
    objections: Mapping[str, Objection] = field(default_factory=dict)
    unconsented: tuple[Loss, ...] = ()  # the losses that it avoids for want of consent
    with_consent: "Proposal | None" = None  # what it would be if every loss were allowed, where that differs

    @cached_property
    def grounds(self) -> Grounds:
        return _grounds(self.intent, self.facts, self.resolution)

    @cached_property
    def judgement(self) -> Judgement:
        return judge(self.facts.config, self.plan.after, self.grounds) if self.plan else Judgement()

    @cached_property
    def changing(self) -> frozenset[str]:
        news = plan(self.facts.config, self.plan.after, self.facts.compared) if self.facts.recall else self.plan
        return changing_nodes(self.resolution, news)

    @property
    def as_read(self) -> "Proposal":
        """For showing the switch as it is, even if it has gone back."""
        return replace(self, facts=self.facts.as_read) if self.facts.recall else self

    @cached_property
    def stopped(self) -> frozenset[str]:
        return stopped_nodes(self.intent, self.facts, self.resolution)

    def would_lose_more(self, heard: frozenset[str]) -> bool:
        """Whether it would matter if servers were heard on these ports."""
        supposed = replace(self, facts=replace(self.facts, heard=heard))
        return len(supposed.judgement.losses) > len(self.judgement.losses)

    @property
    def wanted(self) -> "Proposal":
        return self.with_consent or self


def propose(intent: SwitchIntent, facts: SwitchFacts) -> Proposal:
    """Plan the change. On a switch that has gone back, plan again without each port whose return is not proven."""
    unproven: dict[str, str] = {}
    while True:
        proposal = _proposed(intent, with_recall(intent, facts, unproven))
        found = dict(unproven_returns(proposal.facts, intent, proposal.plan.after))
        if found.keys() <= unproven.keys():
            against = {
                name: Objection(Code.STALE_FRAGMENT, None, why, "Use reset_port.", is_error=True)
                for name, why in found.items()
            }
            return replace(proposal, objections={**proposal.objections, **against}) if against else proposal
        unproven |= found


def _proposed(intent: SwitchIntent, facts: SwitchFacts) -> Proposal:
    """Plan as if every loss had consent, which is the plan to review. Then hold back the nodes whose losses lack it."""
    wanted = _settled(_planned(intent, replace(facts, supposes_consent=True)), heed_consent=False)
    possible = _settled(wanted, heed_consent=True)
    if _peer_may_lack_consent(intent, facts.host):
        alone = _settled(_planned(intent, replace(possible.facts, supposes_consent=False)), heed_consent=True)
        possible = replace(alone, unconsented=(*possible.unconsented, *alone.unconsented))
    return possible if possible.resolution is wanted.resolution else replace(possible, with_consent=wanted)


def with_recall(intent: SwitchIntent, facts: SwitchFacts, unproven: Mapping[str, str] | None = None) -> SwitchFacts:
    """The facts as they would be had the switch not gone back, as far as the gate lets its ports return."""
    refused = dict(unproven or {})
    while (supposed := recalled(facts, intent, refused)).recall:
        nothing_more = Resolution(supposed.config, {}, frozenset(), (), frozenset(), {}, ())
        against = forbidden_returns(facts.config, supposed.config, _grounds(intent, supposed, nothing_more))
        whys = {name: each.why for name, each in against.items()}
        whys |= {parent: why for name, why in whys.items() if (parent := supposed.config.interfaces[name].parent)}
        if whys.keys() <= refused.keys():
            break
        refused |= whys
    return supposed


def _peer_may_lack_consent(intent: SwitchIntent, host: str) -> bool:
    """Whether the other switch of a pair that shares VNIs may do less than its plan to review has."""
    of_peer = intent.surveys.by_host.get(intent.peer.host) if intent.peer else None
    if not (of_peer and of_peer.overlay):
        return False
    others = (each for _, each in intent.surveys.objections(host))
    return bool(of_peer.wanted_overlay) or any(each.unconsented or not each.is_approved for each in others)


def _settled(proposal: Proposal, *, heed_consent: bool) -> Proposal:
    """Plan again without whatever is objected to, until nothing new is, so that a fault stops only its node."""
    intent, safety = proposal.intent, proposal.facts.settings.safety
    unconsented: list[Loss] = []
    while True:
        facts, against = proposal.facts, proposal.judgement.forbidden
        if heed_consent and not against:
            lacking = without_consent(proposal.judgement.losses, safety)
            unconsented, against = [*unconsented, *lacking], objections(lacking, safety)
        if against.keys() - facts.kept.keys():
            proposal = _planned(intent, replace(facts, kept={**against, **facts.kept}))
            continue
        nodes = held_back(intent, facts, proposal.resolution, proposal.changing, heed_consent=heed_consent)
        if nodes.keys() - facts.held_back.keys():
            proposal = _planned(intent, replace(facts, held_back={**nodes, **facts.held_back}))
        elif against or unconsented:
            return replace(proposal, objections=against, unconsented=tuple(unconsented))
        else:
            return proposal


def _planned(intent: SwitchIntent, facts: SwitchFacts) -> Proposal:
    resolution = resolve(intent, facts)
    if facts.recall:
        resolution = replace(resolution, reasons={**reasons_of(facts.recall), **resolution.reasons})
    change = plan(facts.as_read.config, resolution.config, facts.compared)
    problems = (*resolution.problems, *baseline_warnings(facts, resolution, change))
    return Proposal(intent, facts, replace(resolution, problems=problems), change)


def _grounds(intent: SwitchIntent, facts: SwitchFacts, resolution: Resolution) -> Grounds:
    default_vlan, surveys, settings = facts.dialect.default_vlan, intent.surveys, facts.settings
    config, known = facts.config, facts.knowing(intent)
    errors = [problem for problem in (*intent.problems, *resolution.problems) if problem.is_error]
    with_errors = {name for each in errors for name in (each.node, each.other_node) if name}
    return Grounds(
        host=facts.host,
        fabric=facts.settings.fabric,
        default_vlan=default_vlan,
        default_mtu=facts.dialect.default_mtu,
        phase_vlans=facts.settings.phase_vlans(default_vlan),
        shared_vlans=facts.shared_vlans,
        evidence=facts.evidence(),
        unclassed=facts.dialect.unclassed,
        surveys=surveys.with_survey(facts.host, survey_of(facts)),
        uplink_vlans=_uplink_vlans(facts, intent),
        has_blank_uplink=any(
            not (each.switching or each.parent) and is_listed_uplink(facts, facts.config, each)
            for each in facts.config.interfaces.values()
        ),
        heard=facts.heard,
        nodes_with_errors=frozenset(with_errors.union(*(each.refused for _, each in surveys.objections(facts.host)))),
        unseen_ports=frozenset(uuid for uuid, where in facts.whereabouts.items() if where is Whereabouts.UNSEEN),
        unsaved_markers=facts.unsaved_markers,
        uplinks=frozenset(name for name, each in config.interfaces.items() if is_uplink(facts, config, each))
        if config.vlans.keys() - resolution.config.vlans.keys()
        else frozenset(),
        catalog=settings.catalog,
        tenant_of_vlan=lambda vlan: settings.entry(vlan).tenant,
        tenant_of_vni=settings.tenant_of_vni,
        peer=known.peer_side,
        unknown_peer=intent.peer.host if intent.peer and known.is_peer_unknown else None,
        vouches_for=lambda name, uuid: isinstance(intent, UndoIntent) or settings.safety.may_adopt(name, uuid),
        has_unnamed_peer=known.has_unnamed_peer,
        may_go_unread=settings.may_go_unread,
    )


def _uplink_vlans(facts: SwitchFacts, intent: SwitchIntent) -> Vlans:
    """The VLANs that may leave the switch. Where no uplink is listed, a trunk or a stranger's port may be one."""
    config = facts.config
    ports = [each for each in config.interfaces.values() if each.enabled and not (each.parent or each.is_peer_link)]
    uplinks = [each for each in ports if is_listed_uplink(facts, config, each)]
    if not uplinks:
        strangers = facts.heard - {facts.find(claim.port_id) for each in intent.requests for claim in each.ports}
        unmarked = (each for each in ports if each.switching and not facts.marker(each))
        uplinks = [
            each
            for each in unmarked
            if each.name in strangers or (each.switching and each.switching.mode is Mode.TRUNK)
        ]
    return frozenset().union(*(each.switching.vlans for each in uplinks if each.switching))
