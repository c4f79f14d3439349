"""Widens a quarantine by node name to every port that Ironic cables to the node, whether it is marked or not."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from ..base.codes import Code
from ..base.problems import Problem, error, quoted, warning
from ..model.claims import Action, OperationRequest, PortClaim
from ..model.deployment import Usage
from ..model.fleet import Link
from ..model.identity import Identity
from ..model.marker import label_for
from ..model.routing import Routing
from .directory import Directory


@dataclass(frozen=True)
class Cable:
    port: str  # its UUID in Ironic
    mac: str
    link: Link
    rail: Routing | None = None  # the switch's end of the one that Ironic stores for it


@dataclass(frozen=True)
class NodeCables:
    """What Ironic said of a node, or why it did not."""

    name: str
    cables: tuple[Cable, ...] = ()
    ports: frozenset[str] | None = None  # the UUIDs of all, also of those without a known cable
    failure: str | None = None
    uuid: str | None = None  # None if Ironic did not show the node
    usage: Usage | None = None
    is_quarantined: bool = False
    is_unasked: bool = False  # there is an Ironic, and it failed


def nodes_to_look_up(requests: Iterable[OperationRequest]) -> list[str]:
    """The nodes that operations name. Ironic knows their ports by UUID, while a marker's label may be out of date."""
    return list(dict.fromkeys(request.node for request in requests if request.node))


def quarantines(requests: Iterable[OperationRequest]) -> dict[str, bool]:
    """For each node that is quarantined or brought back, whether it ends up quarantined."""
    named = ((request.node or "", request.ports[0].action) for request in requests if request.is_by_node_name)
    return {node: action is Action.HOLD for node, action in named if action is not Action.DISOWN}


def may_reach_others(request: OperationRequest) -> bool:
    """Whether an operation may give a port a VLAN or take one away, which the gate needs evidence to judge."""
    return bool(request.channels) or any(claim.action in (Action.CONFIGURE, Action.ENABLE) for claim in request.ports)


def widened(request: OperationRequest, known: Mapping[str, NodeCables], switch: Identity) -> Iterator[OperationRequest]:
    """The request and, for a quarantine, one for each cable to this switch. Each is granted or refused alone."""
    node = known.get(request.node or "")
    if not node:
        yield request
        return
    here = [cable for cable in node.cables if Directory([switch]).find(cable.link)]
    ports = None if node.ports is None else dict.fromkeys(node.ports) | {each.port: each.link.port_id for each in here}
    request = replace(request, node=node.name, macs=frozenset(each.mac for each in node.cables))
    request = replace(request, ironic_ports=ports, usage=node.usage)
    yield request
    for cable in here if _is_hold(request) else ():
        claim = PortClaim(cable.link.port_id, Action.HOLD, label=label_for(node.name), uuid=cable.port)
        rails = {cable.port: cable.rail} if cable.rail else {}
        yield replace(request, key=f"{request.key}, port {cable.mac}", ports=(claim,), rails=rails)


def unseen_warnings(request: OperationRequest, known: Mapping[str, NodeCables]) -> Iterator[Problem]:
    if (node := _node_of(request, known)) and node.failure:
        message = f"only ports that are marked for it can be shut, and it may have others: {node.failure}"
        hint = "Check its cables, and disable any other port by its name."
        yield warning(Code.QUARANTINE_INCOMPLETE, request.node, message, hint)


def cables_elsewhere(request: OperationRequest, known: Mapping[str, NodeCables], switch: Identity) -> Iterator[Problem]:
    """An error for each cable that is not this switch's. It is reported only if every switch in the run has it."""
    node = _node_of(request, known)
    for cable in node.cables if node else ():
        if not Directory([switch]).find(cable.link):
            place = f"{quoted(cable.link.port_id)} of switch {quoted(cable.link.switch_info or cable.link.switch)}"
            message = f"its port {cable.mac} is left up: it is cabled to {place}, which is not in this run"
            yield error(
                Code.QUARANTINE_INCOMPLETE, request.node, message, "Run on that switch too, or shut it by hand."
            )


def has_cables(request: OperationRequest, known: Mapping[str, NodeCables]) -> bool:
    node = known.get(request.node or "")
    return bool(node and (node.cables if _is_hold(request) else node.is_quarantined))


def _is_hold(request: OperationRequest) -> bool:
    return request.is_by_node_name and request.ports[0].action is Action.HOLD


def _node_of(request: OperationRequest, known: Mapping[str, NodeCables]) -> NodeCables | None:
    return known.get(request.node or "") if _is_hold(request) else None
