"""Puts a VLAN's VNI or a tenant's VRF in the draft. Someone else's is used if it agrees, and never changed."""

from collections.abc import Iterator
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.evidence import Protection
from ...model.marker import Kind, Marker, label_for
from ...model.overlay import Receipt, VniClaim, VrfClaim, vni_subject, vrf_subject
from ...model.pairs import MENDING_A_PAIR, describe_missing_peer
from ...model.vlans import parse_vlans
from ..driver import OverlayDialect
from ..kinds import VLANS, VNIS, VRFS
from ..overlay import UNMANAGING, Extension
from .draft import Draft, Reason
from .facts import SwitchFacts
from .guards import is_uplink
from .targets import habitual_target, require_not_anothers, require_unshared, strays_from_habit, tenants_target_in
from .wishes import other_user

# Where the VLAN of an L3 VNI is looked for. It begins at a place that the VNI gives, so that a pair's switches agree.
_SPARE_VLANS = range(3000, 3900)
_NOT_OURS = "It is not ours, so it is never changed. Make the inventory agree with it, or have it mended on the switch."
_BOTH_OR_NEITHER = "Change both of the pair in one run, or mend one by hand."


def put_vni(facts: SwitchFacts, draft: Draft, claim: VniClaim) -> None:
    vlan, config = claim.vlan, draft.config
    current = config.vnis.get(vlan)
    if current and not facts.has_made(current):
        _require_agreement(facts, current, claim)
    elif not (current and _is_as_asked(facts, current, claim)) and facts.settings.numbering.is_managed:
        overlay = _ready_for_change(facts, vni_subject(vlan), current, claim)
        _require_given_to(facts, claim)
        if vlan not in config.vlans:
            draft.need(frozenset({vlan}))
            draft.of_kind(VLANS)[vlan] = overlay.vlan_with_vni(config.vlans[vlan])
        target = (
            claim.target or _own_target(facts, current, claim) or habitual_target(facts, claim.vni, is_routed=False)
        )
        new = overlay.express_vni(
            replace(claim, target=target), Receipt(facts.settings.fabric, vlan, claim.vni), config
        )
        require_unshared(new, [*config.vnis.values(), *config.vrfs.values()])
        _require_same_vlan_on_peer(facts, claim)
        _require_alike_on_peer(facts, new.name, claim)
        facts.require_not_kept(new.name, Code.VNI_CONFLICT)
        draft.of_kind(VNIS)[vlan] = new
        entry = facts.settings.entry(vlan)
        owner = f"network {entry.network}" if entry.network else entry.tenant and f"tenant {entry.tenant}"
        draft.reasons[new.name] = Reason(None, f"for {owner or 'its ports'}")


def put_vrf(facts: SwitchFacts, draft: Draft, claim: VrfClaim) -> None:
    if not facts.settings.numbering.is_managed:
        return
    claim, config = replace(claim, target=claim.target or facts.settings.numbering.target_for(claim.vni)), draft.config
    current = config.vrfs.get(claim.name)
    if current and not (facts.has_made(current) or current.is_blank):
        _require_agreement(facts, current, claim)
        if claim.has_ipv6 and not current.has_ipv6:
            raise Refusal(Code.OVERLAY_NOT_READY, f"{current.name} does not route IPv6", _NOT_OURS)
    elif not (current and _is_as_asked(facts, current, claim) and current.has_ipv6 >= claim.has_ipv6):
        overlay = _ready_for_change(facts, vrf_subject(claim.name), current, claim)
        target = claim.target or _own_target(facts, current, claim) or habitual_target(facts, claim.vni, is_routed=True)
        marker = Marker(facts.settings.fabric, Kind.VRF, label=label_for(claim.name))
        new = overlay.express_vrf(replace(claim, target=target), marker, config, _spare_vlans(facts, draft, claim))
        require_unshared(new, [*config.vnis.values(), *config.vrfs.values()])
        _require_alike_on_peer(facts, new.name, claim)
        facts.require_not_kept(new.name, Code.VNI_CONFLICT)
        draft.of_kind(VRFS)[claim.name] = replace(new, members=current.members if current else {})
        draft.reasons[new.name] = Reason(None, "for its tenant's networks")


def _is_as_asked(facts: SwitchFacts, ours: Extension, claim: VniClaim | VrfClaim) -> bool:
    """Any further target is the network team's, as for a route to shared services."""
    has_target = claim.target in ours.imports & ours.exports if claim.target else not strays_from_habit(facts, ours)
    return ours.vni == claim.vni and has_target and not ours.lacks


def _own_target(facts: SwitchFacts, ours: Extension | None, claim: VniClaim | VrfClaim) -> str | None:
    """The one that it has, while its VNI stays and the leaf shows no other habit."""
    targets = ours.imports & ours.exports if ours and ours.vni == claim.vni and not ours.is_automatic else frozenset()
    return min(targets) if ours and len(targets) == 1 and not strays_from_habit(facts, ours) else None


def _require_agreement(facts: SwitchFacts, theirs: Extension, claim: VniClaim | VrfClaim) -> None:
    if theirs.vni != claim.vni:
        message = f"{theirs.name} has {theirs.vni or 'no VNI'} on the switch, and {claim.vni} in the inventory"
        raise Refusal(Code.VNI_CONFLICT, message, _NOT_OURS)
    if theirs.lacks:
        raise Refusal(Code.OVERLAY_NOT_READY, f"{theirs.name} lacks {', '.join(theirs.lacks)}", _NOT_OURS)
    if claim.target and claim.target not in theirs.imports & theirs.exports:
        has = " and ".join(sorted(theirs.targets)) or "none"
        message = f"{theirs.name} does not both import and export the route target {claim.target}: it has {has}"
        raise Refusal(Code.VNI_CONFLICT, message, _NOT_OURS)
    if found := tenants_target_in(facts, theirs):
        message = f"{theirs.name} has the route target {found[0]}, which is that of tenant {found[1]}"
        raise Refusal(Code.VNI_CONFLICT, message, _NOT_OURS)


def _ready_for_change(
    facts: SwitchFacts, name: str, current: Extension | None, claim: VniClaim | VrfClaim
) -> OverlayDialect:
    if not _is_kept_for_an_error(facts, name):
        facts.require_not_kept(name, Code.VNI_CONFLICT)
    if facts.has_unnamed_peer:
        message = f"{name} is asked for, and the switch is one of a pair whose other switch would lack it"
        raise Refusal(Code.OVERLAY_NOT_READY, message, "Add the two to rackwire_switch_pairs.")
    if facts.peer and facts.peer.is_missing:
        message = f"{name} is asked for, and {describe_missing_peer(facts.host, facts.peer.host)}"
        raise Refusal(Code.UNKNOWN_SWITCH, message, MENDING_A_PAIR)
    if not (overlay := facts.dialect.overlay):
        message = f"{name} is asked for, and we configure no EVPN on {facts.family.name} switches"
        raise Refusal(Code.SWITCH_LIMIT, message, UNMANAGING)
    # Ironic's driver takes a call for consent, which must not extend to the other servers on the network.
    if facts.is_by_operations and current and not current.lacks and not _is_as_asked(facts, current, claim):
        raise Refusal(Code.VNI_CONFLICT, f"{name} is not as the inventory has it", "Run apply_switches first.")
    require_not_anothers(facts, name, claim.vni, claim.target)
    return overlay


def _is_kept_for_an_error(facts: SwitchFacts, name: str) -> bool:
    """That error may be the very refusal that is still to come here, and must then not be hidden."""
    return name in facts.kept and facts.kept[name].protection is Protection.HAS_ERROR


def _require_given_to(facts: SwitchFacts, claim: VniClaim) -> None:
    """rackwire_vni_base may arrive at a number that was given by name, to something on other leaves."""
    if user := other_user(facts, claim.vlan, claim.vni):
        message = f"{vni_subject(claim.vlan)} would be {claim.vni}, which the inventory gives to {user}"
        raise Refusal(Code.VNI_CONFLICT, message, "Give one of them another.")


def _require_same_vlan_on_peer(facts: SwitchFacts, claim: VniClaim) -> None:
    side = facts.peer_side
    for vlan, vni in (side.planned if facts.will_peer_change else side.present).items() if side else ():
        if facts.peer and (vlan == claim.vlan) != (vni == claim.vni):
            message = f"{vni_subject(claim.vlan)} would be {claim.vni}, and {facts.peer.host} maps VLAN {vlan} to {vni}"
            raise Refusal(Code.VNI_CONFLICT, message, _BOTH_OR_NEITHER)


def _require_alike_on_peer(facts: SwitchFacts, name: str, claim: VniClaim | VrfClaim) -> None:
    """A pair answers as one leaf, so traffic that arrives at the switch with the odd number is lost."""
    if not (facts.peer and (side := facts.peer_side)):
        return
    theirs = (side.planned_numbers if facts.will_peer_change else side.present_numbers).get(name)
    if theirs and theirs.disagree_with(claim):
        asked, kept = claim.vni, theirs.vni
        if asked == kept:
            message = f"{name} would have the route target {claim.target}, which it lacks on {facts.peer.host}"
        else:
            message = f"{name} would be {asked}, and is {kept} on {facts.peer.host}"
        raise Refusal(Code.VNI_CONFLICT, message, _BOTH_OR_NEITHER)


def _spare_vlans(facts: SwitchFacts, draft: Draft, claim: VrfClaim) -> Iterator[int]:
    """The VLAN that the VRF has here or on the peer, or that it is given; or else those that nothing has."""
    settings, peer, current = facts.settings, facts.peer_side, draft.config.vrfs.get(claim.name)
    if current and current.vlan:
        yield current.vlan
        return
    # A trunk that passes everything has every VRF's VLAN anyway.
    listing = (port for port in draft.interfaces.values() if not port.vlans.issuperset(_SPARE_VLANS))
    ports = (port.vlans for port in listing if not is_uplink(facts, draft.config, port))
    taken = {*draft.config.vlans, *draft.gateways, *(each.vlan for each in draft.config.vrfs.values())}.union(*ports)
    if given := (peer and peer.vrf_vlans.get(claim.name)) or claim.vlan:
        if given in taken:
            message = f"{vrf_subject(claim.name)} needs VLAN {given} for its VNI, and that is in use"
            raise Refusal(Code.VLAN_UNAVAILABLE, message, "Give the VRF a `vlan` that is free on all of its leaves.")
        yield given
        return
    taken |= facts.shared_vlans | (parse_vlans(peer.vlans) if peer else frozenset())
    for step in range(len(_SPARE_VLANS)):
        vlan = _SPARE_VLANS[(claim.vni + step) % len(_SPARE_VLANS)]
        entry = settings.entry(vlan)
        if not (vlan in taken or entry.tenant or entry.network or vlan in settings.numbering.by_vlan):
            yield vlan
