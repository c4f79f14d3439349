"""Gateways: ours are made as claimed, and go once nothing needs them. Unmarked ones are never altered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from ipaddress import ip_network
from itertools import product

from ...base.codes import Code
from ...base.problems import Problem, Refusal, about, error, warning
from ...intent.permissions import check_vlans
from ...model.gateways import GatewayClaim
from ...model.marker import Kind, Marker, label_for
from ..driver import Capability
from ..kinds import OPTIONS
from ..traps import require_usable
from .draft import Draft, Reason
from .facts import SwitchFacts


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
                    yield from _configure(facts, draft, claim)
        except Refusal as refusal:
            yield refusal.problem()


def _remove_unclaimed(facts: SwitchFacts, draft: Draft, claimed: set[int]) -> Iterator[Problem]:
    """Remove our gateways that no network has, unless a port is on their VLAN: the networks may just be missing."""
    for vlan, gateway in facts.config.gateways.items():
        marker = facts.marker(gateway)
        if vlan in claimed or not marker:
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


def _configure(facts: SwitchFacts, draft: Draft, claim: GatewayClaim) -> list[Problem]:
    host, current, vlans = facts.host, draft.gateways.get(claim.vlan), frozenset({claim.vlan})
    marker = facts.marker(current) if current else None
    if current and not marker and not current.is_blank:
        unfiltered = ", so nothing there enforces `isolated`" if claim.filters else ""
        message = f"{host} {current.name}, the gateway of {claim.network}, is not ours and stays as it is{unfiltered}"
        hint = "To have it managed, delete it on the switch, and run again."
        return [warning(Code.NOT_OURS, None, message, hint, switch=host, port=current.name)]

    if current:
        _require_not_kept(facts, current.name)
    check_vlans(facts.settings.policy, vlans)
    require_usable(facts.config.vlan_traps, vlans)
    _refuse_overlaps(facts, draft, claim, current.name if current else None)
    marker = replace(marker or Marker(facts.settings.fabric, Kind.GATEWAY), label=label_for(claim.network))
    trial = draft.copy()
    trial.need(vlans)
    expressed = facts.dialect.express_gateway(claim, facts.description_for(current, marker), trial.config)
    for name in (expressed.gateway.name, *expressed.options):
        _require_not_kept(facts, name)
    draft.need(vlans)
    draft.gateways[claim.vlan] = expressed.gateway
    draft.of_kind(OPTIONS).update(expressed.options)
    draft.reasons[expressed.gateway.name] = Reason(None, f"gateway of {claim.network}")
    return [
        warning(each.code, None, f"{host} {each.message}", each.hint, switch=host, port=each.port)
        for each in expressed.caveats
    ]


def _require_not_kept(facts: SwitchFacts, name: str) -> None:
    if objection := facts.kept.get(name):
        code = objection.code if objection.code is Code.TOO_MANY_RESETS else Code.GATEWAY_KEPT
        raise Refusal(code, f"{name} {facts.why_kept(name)}", objection.hint, port=name)


def _refuse_overlaps(facts: SwitchFacts, draft: Draft, claim: GatewayClaim, own_name: str | None) -> None:
    going = {gateway.name for vlan, gateway in facts.config.gateways.items() if vlan not in draft.gateways}
    staying = {name: prefixes for name, prefixes in facts.config.prefixes.items() if name not in (own_name, *going)}
    for name, prefixes in staying.items():
        for prefix, address in product(prefixes, claim.addresses):
            if ip_network(address.own, strict=False).overlaps(ip_network(prefix)):
                message = f"{address.own} overlaps {prefix} on {name}"
                is_ours = any(each.name == name and facts.marker(each) for each in draft.gateways.values())
                hint = f"See why {name} stays, and mend that." if is_ours else "Renumber one of them."
                raise Refusal(Code.GATEWAY_ADDRESS_CONFLICT, message, hint)
