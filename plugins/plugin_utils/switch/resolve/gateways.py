"""Gateways: ours are made as claimed, and go once nothing needs them. Unmarked ones are never altered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from ipaddress import ip_network
from itertools import product

from ...base.codes import Code
from ...base.problems import Problem, Refusal, about, error, warning
from ...intent.gateways import READDRESS_FIRST
from ...intent.permissions import check_vlans
from ...model.gateways import GatewayClaim
from ...model.marker import Kind, Marker, label_for
from ..config import Gateway, networks_of
from ..driver import Capability
from ..kinds import OPTIONS
from ..traps import require_usable
from .draft import Draft, Reason
from .extensions import put_vni, put_vrf
from .facts import SwitchFacts
from .wishes import vni_claim, wish_for


def resolve_gateways(facts: SwitchFacts, draft: Draft, claims: Sequence[GatewayClaim]) -> Iterator[Problem]:
    if not facts.family.can(Capability.GATEWAYS):
        message = f"{facts.host} is to manage gateways, which {facts.family.name} switches cannot have"
        yield error(Code.SWITCH_LIMIT, None, message, "Unset rackwire_manage_gateways for it.", switch=facts.host)
        return
    yield from _remove_unclaimed(facts, draft, {claim.vlan for claim in claims})
    # IPv6 first: it may decide the switch's VRRP version, which the others then follow.
    for claim in sorted(claims, key=lambda claim: not any(each.virtual for each in claim.of_version(6))):
        try:
            if claim.addresses:
                with about(f"{facts.host}: the gateway of {claim.network}", switch=facts.host):
                    yield from configure_for_segment(facts, draft, claim)
        except Refusal as refusal:
            yield refusal.problem()


def _remove_unclaimed(facts: SwitchFacts, draft: Draft, claimed: set[int]) -> Iterator[Problem]:
    """Remove our gateways that no network has, unless a port is on their VLAN: the networks may just be missing."""
    for vlan, gateway in facts.config.gateways.items():
        marker = facts.marker(draft.gateways[vlan]) if vlan in draft.gateways else None
        if vlan in claimed or not marker or marker.follows_ports:
            continue
        ours = (each for each in draft.interfaces.values() if facts.marker(each) and each.switching)
        if objection := facts.kept.get(gateway.name):
            predicate = f"is no network's gateway, but {facts.why_kept(gateway.name)}"
            problem = facts.warning(Code.GATEWAY_KEPT, None, gateway.name, predicate, objection.hint)
            lacks_consent = objection.code is Code.TOO_MANY_RESETS
            yield replace(problem, severity="error", code=objection.code) if lacks_consent else problem
        elif user := next((each for each in ours if each.switching and vlan in each.switching.vlans), None):
            predicate = f"is no network's gateway, but stays: {user.name} is on its VLAN"
            hint = "Restore the subnet, or move the ports off the VLAN."
            yield facts.warning(Code.GATEWAY_KEPT, None, gateway.name, predicate, hint)
        else:
            del draft.gateways[vlan]
            draft.reasons[gateway.name] = Reason(None, f"no longer the gateway of {marker.label}")


def configure_for_segment(facts: SwitchFacts, draft: Draft, claim: GatewayClaim) -> list[Problem]:
    """Such a gateway is there before any port, and so are its VRF and its VLAN's VNI."""
    with draft.whole_or_not():
        wish = wish_for(facts, claim.vlan)
        if wish.vrf:
            put_vrf(facts, draft, wish.vrf)
        if wish.vni:
            put_vni(facts, draft, vni_claim(facts, claim.vlan, wish.vni, wish.target))
        return configure_gateway(facts, draft, claim)


def configure_gateway(facts: SwitchFacts, draft: Draft, claim: GatewayClaim) -> list[Problem]:
    """Write it into the draft and return its warnings, or raise Refusal."""
    host, current, vlans = facts.host, draft.gateways.get(claim.vlan), frozenset({claim.vlan})
    marker = facts.marker(current) if current else None
    if current and not marker and not current.is_blank:
        if claim.is_anycast and _serves(current, claim):
            return []
        unfiltered = ", so nothing there enforces `isolated`" if claim.filters else ""
        message = f"{host} {current.name}, the gateway of {claim.network}, is not ours and stays as it is{unfiltered}"
        hint = "To have it managed, delete it on the switch, and run again."
        return [warning(Code.NOT_OURS, None, message, hint, switch=host, port=current.name)]

    # Ironic's driver takes a call for consent, which must not extend to the other servers on the network.
    if current and current.routers and facts.is_by_operations:
        return []
    if holder := facts.contested_gateways.get(claim.network):
        raise Refusal(Code.GATEWAY_ADDRESS_CONFLICT, holder, READDRESS_FIRST)
    if claim.vrf and claim.vrf not in draft.config.vrfs:
        raise Refusal(Code.OVERLAY_NOT_READY, f"the switch has no VRF {claim.vrf}", "Have it made, or let us do that.")
    if current:
        facts.require_not_kept(current.name, Code.GATEWAY_KEPT)
    check_vlans(facts.settings.policy, vlans)
    require_usable(facts.config.vlan_traps, vlans)
    _refuse_overlaps(facts, draft, claim, current.name if current else None)
    marker = replace(marker or Marker(facts.settings.fabric, Kind.GATEWAY), label=label_for(claim.network))
    marker = replace(marker, follows_ports=claim.is_anycast)
    trial = draft.copy()
    trial.need(vlans)
    expressed = facts.dialect.express_gateway(claim, facts.description_for(current, marker), trial.config)
    for name in (expressed.gateway.name, *expressed.options):
        facts.require_not_kept(name, Code.GATEWAY_KEPT)
    draft.need(vlans)
    draft.gateways[claim.vlan] = expressed.gateway
    draft.of_kind(OPTIONS).update(expressed.options)
    draft.reasons[expressed.gateway.name] = Reason(None, f"gateway of {claim.network}")
    return [
        warning(each.code, None, f"{host} {each.message}", each.hint, switch=host, port=each.port)
        for each in expressed.caveats
    ]


def _serves(theirs: Gateway, claim: GatewayClaim) -> bool:
    """Whether someone else's gateway is what the network asks for, so that there is nothing to say of it."""
    asked = {f"{each.virtual}/{each.own.partition('/')[2]}" for each in claim.addresses}
    return theirs.vrf == claim.vrf and asked <= theirs.routers and not (claim.filters or claim.relay)


def _is_vacated(old: Gateway, new: Gateway | None) -> bool:
    """One that keeps an address frees its others only for the next run, since a handover takes them all off it."""
    return not new or (not old.is_addressed_as(new) and (old.vrf != new.vrf or old.routers.isdisjoint(new.routers)))


def _refuse_overlaps(facts: SwitchFacts, draft: Draft, claim: GatewayClaim, own_name: str | None) -> None:
    """Only the interfaces of one routing table may not overlap."""
    before, table = facts.config, facts.config.vrfs.get(claim.vrf or "")
    going = {each.name for vlan, each in before.gateways.items() if _is_vacated(each, draft.gateways.get(vlan))}
    as_read = (table.members if table else {}) if claim.vrf else before.prefixes
    staying = {name: prefixes for name, prefixes in as_read.items() if name not in going}
    for vlan, each in draft.gateways.items():
        if each.vrf == claim.vrf and not each.is_addressed_as(before.gateways.get(vlan)):
            staying[each.name] = (*staying.get(each.name, ()), *map(str, networks_of(sorted(each.routers))))
    staying.pop(own_name or "", None)
    for name, prefixes in staying.items():
        for prefix, address in product(prefixes, claim.addresses):
            if ip_network(address.own, strict=False).overlaps(ip_network(prefix)):
                message = f"{address.own} overlaps {prefix} on {name}"
                is_ours = any(each.name == name and facts.marker(each) for each in draft.gateways.values())
                hint = f"See why {name} stays, and mend that." if is_ours else "Renumber one of them."
                raise Refusal(Code.GATEWAY_ADDRESS_CONFLICT, message, hint)
