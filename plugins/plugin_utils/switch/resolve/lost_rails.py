"""Tells a rail whose marker was erased from someone else's routed port. It may be shut, but is never taken."""

from dataclasses import replace

from ...model.claims import PortClaim, Request
from ...model.marker import Kind, Marker, is_marked, label_for, read_marker
from ..config import Interface
from .facts import SwitchFacts


def is_lost_rail(port: Interface, marker: Marker | None) -> bool:
    """Whether a run has found that out already. It then left a marker with no kind, which claims none of the port."""
    return bool(port.routing and marker and marker.uuid and not marker.kind)


def lost_rails_marker(facts: SwitchFacts, port: Interface, request: Request, claim: PortClaim) -> Marker | None:
    """That marker for an unmarked port, if more than Ironic's link shows it to be the claim's rail.

    Either the journal has its lost marker, or it has just the addresses and the VRF that we allocated to that NIC.
    """
    if not (port.routing and claim.uuid) or port.is_management or port.parent or is_marked(port.description):
        return None
    marker = Marker(facts.settings.fabric, None, claim.uuid, label_for(request.node or ""), port.description)
    if (lost := journalled_marker(facts, port)) and lost.uuid == claim.uuid:
        return replace(marker, tenant=lost.tenant, deployment=lost.deployment)
    if port.routing == request.rails.get(claim.uuid) and request.usage:
        return replace(marker, tenant=request.usage.tenant, deployment=request.usage.deployment)
    return None


def journalled_marker(facts: SwitchFacts, port: Interface) -> Marker | None:
    """The marker with which a run left the port routed as it is now."""
    state = facts.last_states().get(port.name)
    marker = read_marker(state.description) if state and state.routing == port.routing else None
    return marker if marker and (marker.kind is Kind.PORT or is_lost_rail(port, marker)) else None
