"""VNIs, VRFs and anycast gateways come with the first port that needs them, on both switches of a pair."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Problem, Refusal, about, error, warning
from ...model.claims import Action, Request, SwitchIntent
from ...model.marker import Kind
from ...model.pairs import MENDING_A_PAIR, describe_missing_peer
from ...model.vlans import Vlans, format_vlans, parse_vlans
from ..kinds import VNIS, VRFS
from ..traps import require_usable
from .draft import Draft
from .extensions import put_vni, put_vrf
from .facts import SwitchFacts
from .gateways import configure_gateway
from .rails import provide_vrf, vrfs_of_rails
from .wishes import vni_claim, vrf_of, wish_for


def provide_for(facts: SwitchFacts, draft: Draft, located: Request) -> None:
    """Come before a request's ports, or raise the Refusal that stops it. Nothing stops a port from being released."""
    if not (facts.settings.asks_for_vnis or facts.restored):
        return
    default = facts.dialect.default_vlan
    for channel in (each for each in located.channels if each.kind is Kind.MANUAL):
        with facts.about(channel.key):
            extend(facts, draft, channel.switchport.vlans(default) if channel.switchport else frozenset())
    for claim in (each for each in located.ports if each.action is Action.CONFIGURE and each.switchport.enabled):
        with suppress(*[Refusal] * (claim.kind is Kind.IDLE)), facts.about(claim.port_id or ""):
            extend(facts, draft, claim.switchport.vlans(default))


def extend(facts: SwitchFacts, draft: Draft, vlans: Vlans) -> None:
    """Give each VLAN all that is asked for it, or nothing."""
    for vlan in sorted(vlans - draft.extended):
        if not (wish := wish_for(facts, vlan)):
            continue
        require_usable(facts.config.vlan_traps, frozenset({vlan}), may_be_dead=True)
        with draft.whole_or_not():
            if wish.vrf:
                put_vrf(facts, draft, wish.vrf)
            if wish.vni:
                put_vni(facts, draft, vni_claim(facts, vlan, wish.vni, wish.target))
            if wish.gateway and facts.settings.numbering.is_managed:
                with about(f"the gateway of {wish.gateway.network}"):
                    draft.problems += configure_gateway(facts, draft, wish.gateway)
            draft.need(frozenset({vlan}))
            draft.extended |= {vlan}


def provide_for_others(facts: SwitchFacts, draft: Draft, intent: SwitchIntent, stopped: Collection[str]) -> None:
    """For what no request has seen to: released ports, those of single operations, an undo's VNIs, and the peer."""
    if not (facts.settings.asks_for_vnis or facts.restored):
        return
    own = set[int]()
    for port in draft.interfaces.values():
        marker = facts.marker(port)
        if marker and marker.kind and not marker.off and port.switching:
            is_whole = marker.kind is Kind.MANUAL and intent.is_for_whole_switch
            own |= port.vlans if is_whole else port.vlans & draft.needed_vlans
    restored = {each.back_to.vlan for each in facts.restored if each.back_to and each.back_to.vlan}
    for vlan in sorted({*own, *restored, *_needs_of_peer(facts, intent, stopped)}):
        try:
            extend(facts, draft, frozenset({vlan}))
        except Refusal as refusal:
            problem = replace(refusal.problem(), switch=facts.host)
            is_own = vlan in own | restored
            draft.problems.append(problem.prefixed(facts.host) if is_own else _for_peer(facts, intent, refusal))
    for name in sorted(_vrfs_of_peers_rails(facts, intent, stopped)):
        try:
            provide_vrf(facts, draft, name)
        except Refusal as refusal:
            draft.problems.append(_for_peer(facts, intent, refusal))
    draft.problems += _restore_vrfs(facts, draft)


def peer_warnings(facts: SwitchFacts, draft: Draft) -> Iterator[Problem]:
    """A switch outside the run is never changed."""
    if facts.peer and facts.peer.is_missing and any(map(facts.has_made, facts.config.vnis.values())):
        message = f"{describe_missing_peer(facts.host, facts.peer.host)}, so its VNIs stay as they are"
        yield warning(Code.UNKNOWN_SWITCH, None, message, MENDING_A_PAIR, switch=facts.host)
    if facts.peer and not facts.peer.is_in_run:
        hint = "Run apply_switches on both. Until then, traffic that arrives at that switch may be lost."
        theirs = facts.peer_side.present if facts.peer_side else {}
        made = (vlan for vlan, each in draft.of_kind(VNIS).items() if each != facts.config.vnis.get(vlan))
        if lacking := [vlan for vlan in made if theirs.get(vlan) != draft.config.vnis[vlan].vni]:
            message = f"{facts.peer.host} needs the VNI of VLAN {format_vlans(lacking)} that its peer {facts.host} gets"
            yield warning(Code.PAIR_HALF_APPLIED, None, message, hint, switch=facts.host)
        elif new := sorted(vrfs_of_rails(draft.config) & draft.config.vrfs.keys() - facts.config.vrfs.keys()):
            message = f"{facts.peer.host} needs the VRF {new[0]} that its peer {facts.host} gets"
            yield warning(Code.PAIR_HALF_APPLIED, None, message, hint, switch=facts.host)


def troubled_nodes(facts: SwitchFacts, intent: SwitchIntent, stopped: Collection[str]) -> set[str]:
    """Those that some switch will not change, so that the peer may not do for them what it has planned."""
    rehearsals = [each for _, each in intent.surveys.objections(facts.host)]
    unconsented = () if facts.supposes_consent else (each.unconsented for each in rehearsals)
    return set(stopped).union(*(each.refused for each in rehearsals), *unconsented)


def are_others_approved(facts: SwitchFacts, intent: SwitchIntent) -> bool:
    return facts.supposes_consent or all(each.is_approved for _, each in intent.surveys.objections(facts.host))


def goes_ahead_on_peer(facts: SwitchFacts, intent: SwitchIntent, stopped: Collection[str]) -> Callable[[str], bool]:
    """Tells of a node whether the peer will do for it what it has planned."""
    troubled, is_approved = troubled_nodes(facts, intent, stopped), are_others_approved(facts, intent)
    return lambda node: is_approved and node not in troubled


def _for_peer(facts: SwitchFacts, intent: SwitchIntent, refusal: Refusal) -> Problem:
    """A change for some of this switch's own nodes does not fail for what the servers of its peer lack."""
    problem = replace(refusal.problem(), switch=facts.host).prefixed(f"{facts.host}, for its peer")
    is_peer_planned = facts.follows_peer or (facts.peer and intent.surveys.rehearsal_of(facts.peer.host))
    return problem if intent.is_for_whole_switch or is_peer_planned else problem.as_warning()


def _needs_of_peer(facts: SwitchFacts, intent: SwitchIntent, stopped: Collection[str]) -> Iterator[int]:
    peer = facts.peer_side
    if not peer or (facts.is_by_operations and not facts.follows_peer):
        return
    goes_ahead = goes_ahead_on_peer(facts, intent, stopped)
    for node, vlans in peer.needs.items():
        mapped = peer.planned if goes_ahead(node) else peer.present
        yield from (vlan for vlan in parse_vlans(vlans) if vlan in mapped and mapped[vlan] == wish_for(facts, vlan).vni)


def _vrfs_of_peers_rails(facts: SwitchFacts, intent: SwitchIntent, stopped: Collection[str]) -> set[str]:
    if not facts.peer_side or (facts.is_by_operations and not facts.follows_peer):
        return set()
    goes_ahead = goes_ahead_on_peer(facts, intent, stopped)
    return {each.vrf for each in facts.peer_side.rails if each.gets_it and (each.has_it or goes_ahead(each.node))}


def _restore_vrfs(facts: SwitchFacts, draft: Draft) -> Iterator[Problem]:
    names = {each.back_to.vrf for each in facts.restored if each.back_to} & draft.of_kind(VRFS).keys()
    tenants = {facts.settings.entry(vlan).tenant for vlan in draft.config.vlans} if names else set()
    tenants.update(facts.settings.catalog.rail_owners.get(name or "") for name in names)
    for claim in filter(None, (vrf_of(facts, tenant) for tenant in sorted(filter(None, tenants)))):
        try:
            if claim.name in names:
                put_vrf(facts, draft, claim)
        except Refusal as refusal:
            yield error(refusal.code, None, f"{facts.host}: {refusal.message}", refusal.hint, switch=facts.host)
