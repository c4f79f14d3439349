"""Gateways: ours are made as claimed, and go once nothing needs them. Unmarked ones are never altered."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from ipaddress import ip_network

from ...model.gateways import GatewayClaim
from ...model.marker import Kind, Marker, label_for
from ...model.problems import Problem, Refusal, about, warning
from .draft import Draft, Reason
from .site import Site


def resolve_gateways(site: Site, draft: Draft, claims: Sequence[GatewayClaim]) -> Iterator[Problem]:
    yield from _remove_unclaimed(site, draft, {claim.vlan for claim in claims})
    # IPv6 first: it may decide the switch's VRRP version, which the others then follow.
    for claim in sorted(claims, key=lambda claim: not any(each.virtual for each in claim.of_version(6))):
        try:
            if claim.addresses:
                with about(f"{site.settings.host}: the gateway of {claim.network}"):
                    yield from _configure(site, draft, claim)
        except Refusal as refusal:
            yield refusal.problem()


def _remove_unclaimed(site: Site, draft: Draft, claimed: set[int]) -> Iterator[Problem]:
    """A networks file that went missing must not take the gateways of live servers with it."""
    for vlan, gateway in site.state.config.gateways.items():
        marker = site.marker(gateway)
        if vlan in claimed or not marker:
            continue
        ours = (each for each in draft.interfaces.values() if site.marker(each) and each.switching)
        if user := next((each for each in ours if each.switching and vlan in each.switching.vlans), None):
            message = (
                f"{site.settings.host} {gateway.name} is no network's gateway, but stays: {user.name} is on its VLAN"
            )
            yield warning(None, message, "Restore the subnet, or move the ports off the VLAN.")
        else:
            del draft.gateways[vlan]
            draft.reasons[gateway.name] = Reason(None, f"no longer the gateway of {marker.label}")


def _configure(site: Site, draft: Draft, claim: GatewayClaim) -> list[Problem]:
    host, current = site.settings.host, draft.gateways.get(claim.vlan)
    marker = site.marker(current) if current else None
    if current and not marker and not current.is_blank:
        unfiltered = ", so nothing there enforces `isolated`" if claim.filters else ""
        message = f"{host} {current.name}, the gateway of {claim.network}, is not ours and stays as it is{unfiltered}"
        return [warning(None, message, "To have it managed, delete it on the switch, and run again.")]

    site.settings.policy.judge_vlans(frozenset({claim.vlan}))
    _refuse_overlaps(site, draft, claim, current.name if current else None)
    marker = replace(marker or Marker(site.settings.fabric, Kind.GATEWAY), label=label_for(claim.network))
    trial = draft.copy()
    trial.need(frozenset({claim.vlan}))
    expressed = draft.dialect.express_gateway(claim, str(marker), trial.config)
    draft.need(frozenset({claim.vlan}))
    draft.gateways[claim.vlan] = expressed.gateway
    draft.options.update(expressed.options)
    draft.reasons[expressed.gateway.name] = Reason(None, f"gateway of {claim.network}")
    return [warning(None, f"{host} {caveat.message}", caveat.hint) for caveat in expressed.caveats]


def _refuse_overlaps(site: Site, draft: Draft, claim: GatewayClaim, own_name: str | None) -> None:
    going = {gateway.name for vlan, gateway in site.state.config.gateways.items() if vlan not in draft.gateways}
    for name, prefixes in site.state.config.prefixes.items():
        for prefix in prefixes if name != own_name and name not in going else ():
            for address in claim.addresses:
                if ip_network(address.own, strict=False).overlaps(ip_network(prefix)):
                    raise Refusal(f"{address.own} overlaps {prefix} on {name}", "Renumber one of them.")
