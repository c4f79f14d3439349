"""A quarantine, or its lifting, on a switch that is not known to have anything of its nodes."""

from collections.abc import Iterable, Mapping

from ..intent.quarantine import NodeCables
from ..model.claims import Action, OperationRequest, Request, SwitchIntent
from ..model.marker import Marker
from ..switch.resolve.holds import belongs_to


def is_bystander(intent: SwitchIntent, cables: Mapping[str, NodeCables]) -> bool:
    """Whether Ironic knows every cable of the nodes, and none is to this switch."""
    is_known = bool(cables) and all(node.cables and not node.failure for node in cables.values())
    return is_known and all(map(_is_for_other_switches, intent.requests))


def has_marker_of(intent: SwitchIntent, markers: Iterable[Marker | None]) -> bool:
    return any(
        belongs_to(marker, request) or marker.is_labelled(request.node or "")
        for marker in filter(None, markers)
        for request in intent.requests
    )


def _is_for_other_switches(request: Request) -> bool:
    is_by_node_name = isinstance(request, OperationRequest) and request.is_by_node_name
    is_quarantine = is_by_node_name and request.ports[0].action in (Action.HOLD, Action.ENABLE)
    return is_quarantine and request.ironic_ports is not None and not any(request.ironic_ports.values())
