"""When a deployment ends, its networks leave every port that had them, whatever else stops its node."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Refusal, error
from ...intent.permissions import check_port, check_request
from ...model.claims import NodesIntent, ReleaseRequest, Request
from ...model.evidence import NodeEvidence, Protection
from ...model.marker import Kind, Marker
from ...model.phase import Phase
from ..config import Interface
from .draft import Draft, Reason
from .facts import SwitchFacts
from .guards import guard, guard_uplinks
from .lost_rails import is_lost_rail, lost_rails_marker
from .ownership import RequestWriter
from .ports import configure_port, guard_port, release_claim
from .tenants import is_staged

_PURPOSE = "released: its deployment has ended"


def release_ended(facts: SwitchFacts, draft: Draft, intent: NodesIntent) -> Draft:
    """Release the ports that no granted request has seen to. One that cannot be released is shut, with an error."""
    for port, marker, node in list(_ended_ports(facts, draft, intent)):
        claim = replace(
            release_claim(facts, port.name), label=marker.label, uuid=marker.uuid, port_class=marker.port_class
        )
        request = ReleaseRequest(port.name, node.name, _PURPOSE, (claim,), phase=Phase.IDLE, usage=node.usage)
        writer = RequestWriter(facts, draft.copy(), request, is_forced=True)
        try:
            guard_port(writer, port)
            check_request(request, facts.settings, facts.dialect.default_vlan)
            with facts.about(port.name):
                configure_port(writer, port, claim, None)
        except Refusal as refusal:
            _shut(facts, draft, port, marker, node, refusal)
        else:
            draft = writer.draft
    for port, marker, node in list(_ended_lost_rails(facts, draft, intent)):
        hint = "A routed port without our marker is never taken. Make it a switched port, and run again."
        _shut(facts, draft, port, marker, node, Refusal(Code.MARKER_ERASED, "its marker was erased", hint))
    return draft


def _ended_lost_rails(
    facts: SwitchFacts, draft: Draft, intent: NodesIntent
) -> Iterator[tuple[Interface, Marker, NodeEvidence]]:
    claims = {facts.find(claim.port_id): (request, claim) for request in intent.requests for claim in request.ports}
    for name, port in draft.interfaces.items():
        marker = facts.marker(port)
        if not marker and name in claims and _is_at_stake(facts, port, claims[name][0]):
            marker = lost_rails_marker(facts, port, *claims[name])
        node = _node_in_run(facts, intent, marker) if marker and is_lost_rail(port, marker) else None
        if marker and node and _has_ended(facts, marker, node, None):
            yield port, marker, node


def _is_at_stake(facts: SwitchFacts, port: Interface, request: Request) -> bool:
    """Whether it is routed in a tenant's network. The journal may lack a redeploy, so that tenant's node keeps it."""
    catalog = facts.settings.catalog
    owner = catalog.tenant_of_rail(port.routing) if port.routing else None
    is_its_own = request.usage and catalog.tenant_of(request.usage.tenant) == owner
    return bool(owner) and not (is_its_own and request.phase is Phase.TENANT)


def _node_in_run(facts: SwitchFacts, intent: NodesIntent, marker: Marker) -> NodeEvidence | None:
    node = facts.evidence().node_of(marker)
    return None if not node or node.protection is Protection.OUTSIDE_RUN or node.uuid in intent.outdated else node


def _ended_ports(
    facts: SwitchFacts, draft: Draft, intent: NodesIntent
) -> Iterator[tuple[Interface, Marker, NodeEvidence]]:
    claimants = {facts.find(claim.port_id): request for request in intent.requests for claim in request.ports}
    unused = facts.settings.phase_vlans(facts.dialect.default_vlan) | {facts.dialect.default_vlan}
    for name, port in draft.interfaces.items():
        marker, request = facts.marker(port), claimants.get(name)
        if port.is_channel or name in draft.reasons or not marker or marker.kind not in (Kind.PORT, Kind.MANUAL):
            continue
        if not (node := _node_in_run(facts, intent, marker)):
            continue
        if request and is_staged(facts, marker, request):
            continue
        # A port that was set by hand may have been given to something else since.
        if marker.kind is Kind.MANUAL and not (marker.tenant and request and request.key == node.uuid):
            continue
        switching = draft.config.switching_of(name)
        vlans = switching.vlans - unused - node.own_vlans if switching and switching.vlans else None
        if vlans != frozenset() and _has_ended(facts, marker, node, vlans):
            yield port, marker, node


def _has_ended(facts: SwitchFacts, marker: Marker, node: NodeEvidence, vlans: frozenset[int] | None) -> bool:
    evidence = facts.evidence()
    if evidence.shows_redeployed(marker) and marker.tenant not in (None, node.usage.tenant):
        return vlans is None or bool(vlans - facts.shared_vlans)
    # Where no tenant is at stake, maintenance means what it says.
    may_wait = node.protection is Protection.LEFT_ALONE and not marker.tenant
    return evidence.shows_torn_down(marker) and marker.phase is not node.phase and not may_wait


def _shut(facts: SwitchFacts, draft: Draft, port: Interface, marker: Marker, node: NodeEvidence, why: Refusal) -> None:
    """Shut the port, unless it is no longer a server's. A new tenant's server can pose as a switch, an idle one not."""
    with suppress(Refusal):
        guard_uplinks(facts, port)
        check_port(facts.settings.policy, port.name)
        if not facts.evidence().shows_redeployed(marker):
            guard(facts, replace(port, barred=None))
        # The lifting of its quarantine would bring a rail up in its former VRF.
        if port.enabled or (marker.held and not marker.off and is_lost_rail(port, marker)):
            description = facts.description_for(port, replace(marker, off=True))
            draft.shut(port.name, description, Reason(node.name, "shut: its deployment has ended", is_forced=True))
    kept = "rail" if port.routing else "VLANs"
    outcome = f"keeps its former deployment's {kept}" if draft.interfaces[port.name].enabled else "is kept shut"
    message = f"{facts.host} {port.name} {outcome}, because it cannot be released: {why.message}"
    message = message.replace(f"released: {facts.host} {port.name}: ", "released: ")
    draft.problems.append(error(Code.NOT_RELEASED, node.name, message, why.hint, switch=facts.host, port=port.name))
