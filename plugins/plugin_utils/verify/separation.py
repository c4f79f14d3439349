"""No VNI and no route target may join two tenants."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..base.codes import Code
from ..base.problems import Problem
from ..model.overlay import vrf_subject
from .leaves import Tunnel
from .places import End

_HINT = (
    "Give one of them another. If a running node's lessee was edited, change that back or redeploy it. "
    "If they are meant to share the network, add its VLANs to rackwire_shared_vlans."
)
_EVERYONE = "every tenant"


def separation_findings(by_vni: Iterable[Sequence[End]]) -> Iterator[Problem]:
    owned: list[tuple[str, End]] = []
    for ends in (each for each in by_vni if not _is_common_vrf(each)):
        holders = _holders(ends)
        if len(holders) > 1:
            yield from _of_shared_vni(ends, holders)
        elif holders:
            owned += ((min(holders), each) for each in ends if each.leaf.runs_evpn)
    owned = [(tenant, _with_servers(place, tenant)) for tenant, place in owned]
    yield from _of_shared_targets(owned)
    yield from _of_imported_vrfs(owned)


def _with_servers(place: End, tenant: str) -> End:
    """A VRF in which we know of no gateway or rail is still its tenant's, so that tenant's servers stand for it."""
    if place.vlan or place.servers:
        return place
    return replace(place, servers=[each for each in place.leaf.servers if each.tenant == tenant])


def _of_imported_vrfs(owned: Sequence[tuple[str, End]]) -> Iterator[Problem]:
    vrfs = {(place.leaf.host, place.tunnel.name): (tenant, place) for tenant, place in owned if not place.vlan}
    for tenant, place in vrfs.values():
        for name in sorted(place.tunnel.imported_vrfs):
            other, there = vrfs.get((place.leaf.host, vrf_subject(name)), (tenant, place))
            if other != tenant:
                message = f"{place}, which {tenant} has, imports the routes of {there.tunnel.name}, which {other} has"
                for each in (place, there):
                    yield from each.findings(Code.VNI_CONFLICT, message, "Have the network team remove that import.")


def _is_common_vrf(ends: Sequence[End]) -> bool:
    """A VRF that is no tenant's is the network team's way to join networks. Two names suggest two VRFs."""
    tunnels = [each.tunnel for each in ends]
    if any(each.vlan for each in ends) or any(each.owner or each.is_ours for each in tunnels):
        return False
    is_one = len({each.name for each in tunnels}) == 1 or any(len(each.tenants) > 1 for each in ends)
    return is_one and len({tenant for each in ends for tenant in each.tenants}) > 1


def _holders(ends: Sequence[End]) -> dict[str, End]:
    """Each tenant that has the VNI, with a place that shows it."""
    holders = {tenant: place for place in reversed(ends) for tenant in sorted(place.tenants)}
    shared = next((each for each in ends if each.is_shared), None)
    if shared and any(each.tunnel.owner and not each.is_shared for each in ends):
        holders[_EVERYONE] = shared
    return holders


def _of_shared_vni(ends: Sequence[End], holders: dict[str, End]) -> Iterator[Problem]:
    for place in ends:
        one = min(place.tenants or holders)
        other = next(each for each in holders if each != one)
        here = place if place.tenants else holders[one]
        vni = place.tunnel.vni
        message = f"VNI {vni} joins {here}, which {one} has, with {holders[other]}, which {other} has"
        if here is holders[other] or other in here.tenants:
            message = f"{one} and {other} both have VNI {vni} of {here}"
        yield from place.findings(Code.VNI_CONFLICT, message, _HINT)


def _of_shared_targets(owned: Sequence[tuple[str, End]]) -> Iterator[Problem]:
    """Two tenants that only import a third network's target, as for shared services, do not reach each other."""
    users = defaultdict[tuple[str, str, bool], dict[str, End]](dict)
    for tenant, place in owned:
        for way, target in _targets(place.tunnel):
            users[way, target, _tells_vnis_apart(place.tunnel)].setdefault(tenant, place)
    for tenant, place in owned:
        tunnel = place.tunnel
        kinds = (False,) if _tells_vnis_apart(tunnel) else (False, True)
        ways = ((way, "exports" if way == "imports" else "imports", target) for way, target in _targets(tunnel))
        messages = (
            f"{place}, which {tenant} has, {way} the route target {target}, and {there}, which {other} has, {back} it"
            for way, back, target in ways
            for kind in kinds
            for other, there in users.get((back, target, kind), {}).items()
            if other != tenant
        )
        if message := next(messages, None):
            yield from place.findings(Code.VNI_CONFLICT, message, _HINT)


def _targets(tunnel: Tunnel) -> Iterator[tuple[str, str]]:
    yield from (("imports", each) for each in sorted(tunnel.imports))
    yield from (("exports", each) for each in sorted(tunnel.exports))


def _tells_vnis_apart(tunnel: Tunnel) -> bool:
    """Whether it may have the same target as another such, without the two becoming one network."""
    return tunnel.is_bundled or tunnel.is_automatic
