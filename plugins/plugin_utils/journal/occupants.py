"""An undo moves no cable, so a port that it gives back to one node may have another's server on it."""

from ..model.claims import SwitchIntent
from ..model.evidence import Evidence, NodeEvidence
from ..model.marker import read_marker
from ..model.portnames import ANY_FAMILY
from .entries import InterfaceChange


def why_it_is_anothers(change: InterfaceChange, asked: SwitchIntent, evidence: Evidence) -> str | None:
    """Say why the port's former settings are not for the server that Ironic has there now, if they are not."""
    if not change.before or change.before.members is not None or not (occupant := _occupant(change, asked, evidence)):
        return None
    former = read_marker(change.before.description)
    if evidence.node_of(former) is occupant:
        return None
    after = read_marker(change.after.description) if change.after else None
    if occupant.is_quarantined or (after and after.held and after.kind and former and former.uuid):
        return f"Ironic has {occupant.name} on {change.name}, and that node is quarantined"
    if former and former.serves_a_tenant and former.tenant not in (None, occupant.usage.tenant):
        return f"Ironic has {occupant.name} on {change.name}, which would get the VLANs of tenant {former.tenant}"
    return None


def _occupant(change: InterfaceChange, asked: SwitchIntent, evidence: Evidence) -> NodeEvidence | None:
    """The node whose link names the port. Only the switch knows what an alias names, so the marker counts too."""
    for request in asked.requests:
        if any(claim.port_id and ANY_FAMILY.may_be_same(claim.port_id, change.name) for claim in request.ports):
            return evidence.nodes.get(request.key)
    return evidence.node_of(read_marker(change.after.description)) if change.after else None
