"""A quarantine is kept in its ports' markers and in Ironic. It follows its node to any port of any switch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Problem, Refusal, error, warning
from ...intent.permissions import check_port
from ...model.claims import NodeRequest, NodesIntent, PortClaim, Request, SwitchIntent
from ...model.marker import Kind, Marker, label_for
from ...model.surveys import Hold
from ..config import Interface
from .draft import Draft, Reason
from .facts import SwitchFacts
from .guards import guard_uplinks
from .lost_rails import is_lost_rail, journalled_marker, lost_rails_marker
from .ownership import MANAGED_KINDS, RequestWriter, is_free
from .ports import guard_port

LIFTING = "To lift the quarantine, use lift_quarantine."


def guard_hold(writer: RequestWriter, port: Interface, claim: PortClaim) -> None:
    """A port of ours can be shut whatever was done to it, or its server says over LLDP, unless it is an uplink."""
    marker = writer.facts.marker(port)
    if lost := lost_rails_marker(writer.facts, port, writer.request, claim):
        if not journalled_marker(writer.facts, port):
            guard_port(writer, replace(port, barred=None))
        marker = lost
    if marker and (marker.uuid or marker.kind is Kind.MANUAL):
        with writer.facts.about(port.name):
            guard_uplinks(writer.facts, port)
        if marker.uuid:
            return
    guard_port(writer, replace(port, barred=None) if marker else port)


def hold(writer: RequestWriter, port: Interface, claim: PortClaim, *, for_node: bool = False) -> None:
    """Shut the port, and mark it so that no run brings it up. A claim with a UUID also says whose port it is."""
    request = writer.request
    marker = lost_rails_marker(writer.facts, port, request, claim) or writer.marker_for(port)
    is_nodes = marker.is_labelled(request.node or "")
    if for_node and _is_its_fixed_port(marker, request):
        if port.enabled:
            predicate = f"is left up, because it has the network of class {marker.port_class}"
            writer.warn(Code.LEFT_UP, port, predicate, "To shut it too, use disable_port with its name.")
        return
    is_someone_elses = claim.uuid and marker.kind is Kind.MANUAL and not is_nodes
    # Ironic's link may be stale, so a port that someone else has configured is not shut on its word alone.
    is_known = marker.held or is_lost_rail(port, marker)
    if (is_someone_elses or not marker.kind) and not is_known and not is_free(writer.facts, port):
        writer.require_adoption(port, "is shut")
    if claim.uuid and marker.uuid not in (None, claim.uuid) and not is_nodes and not belongs_to(marker, request):
        raise Refusal(
            Code.PORT_IN_USE,
            f"it is configured for {marker.label}, which shutting it might cut off",
            "Check the cable and Ironic. Then run apply_switches, or disable this port by its name.",
        )
    if claim.uuid:
        remark = marker.removed() if is_someone_elses else marker.remark
        marker = replace(marker, uuid=marker.uuid or claim.uuid, label=claim.label or "", remark=remark)
    marker = replace(marker, held=True, holds_node=marker.holds_node or for_node)
    reason = writer.draft.reasons.get(port.name) or replace(writer.reason, is_forced=True)
    writer.draft.shut(port.name, writer.facts.description_for(port, marker), reason)


def lift(facts: SwitchFacts, draft: Draft, port: Interface, marker: Marker, reason: Reason) -> None:
    """Bring the port up, unless its network is `disabled`. A marker that was only there for the hold goes."""
    if marker.kind or marker.undone or is_lost_rail(port, marker):
        description = facts.description_for(port, replace(marker, held=False, holds_node=False))
    else:
        description = marker.remark if marker.uuid else marker.removed()
    draft.put(replace(port.as_wanted(), enabled=not marker.off, description=description), reason)
    draft.problems = [each for each in draft.problems if (each.code, each.port) != (Code.QUARANTINED, port.name)]


def belongs_to(marker: Marker, request: Request) -> bool:
    """Whether Ironic shows that the marker is for the request's node, by its UUID or by its deployment."""
    by_deployment = request.usage and marker.deployment and marker.deployment.node == request.usage.node
    portgroups = {claim.portgroup for claim in request.ports if claim.portgroup}
    return marker.uuid in (request.ironic_ports or ()) or marker.uuid in portgroups or bool(by_deployment)


def _is_its_fixed_port(marker: Marker | None, request: Request) -> bool:
    """Only the marker counts. Ironic may be down, and a tenant may have edited what it says."""
    return bool(marker and marker.is_fixed and (belongs_to(marker, request) or marker.is_labelled(request.node or "")))


def follow_holds(facts: SwitchFacts, draft: Draft, intent: NodesIntent, granted: Sequence[Request]) -> None:
    """Hold each port that a quarantine has to reach, and only then free those that its NICs have left.

    A full run also follows the nodes that it otherwise leaves alone: a deployed node is recabled in maintenance.
    """
    held = _held(facts)
    elsewhere = intent.surveys.holds_elsewhere(facts.host)
    holds = [*(Hold(marker.uuid or "", _node_of(marker), marker.holds_node) for marker in held.values()), *elsewhere]
    now_at = {}
    for request in intent.requests:
        if not (request.is_quarantined or holds) or not (intent.sweep or request.phase):
            continue
        if _may_have_been_lifted(facts, intent, request, holds):
            draft.problems.append(_doubted_record(request))
            continue
        for claim, for_node in _to_hold(facts, intent, request, holds):
            name = facts.find(claim.port_id) or ""
            marker = facts.marker(draft.interfaces[name]) if name in draft.interfaces else None
            if _is_its_fixed_port(marker, request) and (for_node or all(each.port != claim.uuid for each in holds)):
                continue
            is_held = marker and marker.held and marker.uuid and belongs_to(marker, request)
            if (is_held or _follow(facts, draft, request, claim, for_node=for_node)) and request in granted:
                now_at[claim.uuid] = name
    now_at |= {uuid: "" for uuid in facts.cabled_elsewhere if is_kept_elsewhere(facts, intent, uuid)}
    for name, uuid in ((name, marker.uuid) for name, marker in held.items()):
        port = draft.interfaces[name]
        marker = facts.marker(port)
        still_has_its_vlans = marker and marker.kind is Kind.PORT and marker.uuid == uuid
        if marker and uuid in now_at and name not in now_at.values() and not still_has_its_vlans:
            if marker.kind and marker.uuid == uuid:
                marker = replace(marker, uuid=None, label="idle", deployment=None)
            marker = replace(marker, off=marker.off or is_lost_rail(port, marker))
            lift(facts, draft, port, marker, draft.reasons.get(name, Reason(marker.label, "recabled")))


def is_kept_elsewhere(facts: SwitchFacts, intent: SwitchIntent, uuid: str) -> bool:
    """Whether the quarantine of this Ironic port would outlive its marker here."""
    surveys, port = intent.surveys, facts.evidence().ports.get(uuid)
    node = facts.evidence().nodes.get(port.node) if port else None
    is_being_held = port and node and node.is_quarantined and surveys.is_rehearsed_elsewhere(facts.host, port.host)
    return bool(is_being_held) or any(each.port == uuid for each in surveys.holds_elsewhere(facts.host))


def escaped_holds(facts: SwitchFacts, intent: SwitchIntent) -> dict[str, Marker]:
    """The held ports whose NIC Ironic now cables to another switch, and whose marker is still needed as the record."""
    moved = ((name, marker) for name, marker in _held(facts).items() if marker.uuid in facts.cabled_elsewhere)
    return {name: marker for name, marker in moved if not is_kept_elsewhere(facts, intent, marker.uuid or "")}


def escape_problem(facts: SwitchFacts, intent: SwitchIntent, name: str, marker: Marker) -> Problem:
    host, port = facts.host, facts.evidence().ports[marker.uuid or ""]
    message = (
        f"it is quarantined on {host} {name}, but Ironic now cables that NIC to {port.host or port.outside_switch}"
    )
    hint = "Run on both switches together, so that the quarantine follows."
    if intent.surveys.is_rehearsed_elsewhere(host, port.host):
        hint = "This run shuts the new port. Run again to free this one."
    kind = warning if intent.surveys.is_tentative else error
    return kind(Code.QUARANTINE_INCOMPLETE, marker.label, message, hint, switch=host, port=name)


def _held(facts: SwitchFacts) -> dict[str, Marker]:
    markers = ((name, facts.marker(port)) for name, port in facts.config.interfaces.items())
    return {name: marker for name, marker in markers if marker and marker.held and marker.uuid}


def _node_of(marker: Marker) -> str | None:
    return marker.deployment.node if marker.deployment else None


def own_holds(request: Request, holds: Sequence[Hold]) -> list[Hold]:
    """Those of the holds that are on ports of the request's node."""
    node = request.usage.node if request.usage else ""
    return [each for each in holds if each.port in (request.ironic_ports or ()) or each.node == node]


def _may_have_been_lifted(facts: SwitchFacts, intent: NodesIntent, request: NodeRequest, holds: Sequence[Hold]) -> bool:
    """Whether only a record that may be out of date says that a node whose ports are open is quarantined."""
    is_dated = facts.evidence().is_export or request.key in intent.outdated
    if not (request.is_quarantined and is_dated) or own_holds(request, holds):
        return False
    return _has_open_port(facts, intent, request)


def _doubted_record(request: Request) -> Problem:
    message = "it was quarantined when Ironic was read, but no port is shut for that, so it may have been lifted since"
    hint = "If it is to be shut, use quarantine. Otherwise export again, or use the API."
    return error(Code.QUARANTINE_INCOMPLETE, request.node, message, hint)


def _has_open_port(facts: SwitchFacts, intent: SwitchIntent, request: Request) -> bool:
    markers = filter(None, map(facts.marker, facts.config.interfaces.values()))
    open_ports = [marker.uuid or "" for marker in markers if _is_open(marker)]
    open_ports += (survey.open_ports for survey in intent.surveys.others(facts.host))
    return any(uuid in listed for uuid in request.ironic_ports or () for listed in open_ports)


def _is_open(marker: Marker) -> bool:
    return marker.kind in MANAGED_KINDS and not (marker.held or marker.is_fixed)


def _to_hold(
    facts: SwitchFacts, intent: NodesIntent, request: NodeRequest, holds: Sequence[Hold]
) -> Iterator[tuple[PortClaim, bool]]:
    """The node's claims whose ports must be shut, each with whether that is for the whole node."""
    own = own_holds(request, holds)
    if request.is_quarantined or any(each.is_for_node for each in own):
        yield from ((claim, True) for claim in request.ports)
    elif own:
        # A node whose every port was shut by its name must not get a link from a new NIC or a new switch.
        is_cut_off = not _has_open_port(facts, intent, request)
        yield from ((claim, False) for claim in request.ports if is_cut_off or claim.uuid in {h.port for h in own})


def _follow(facts: SwitchFacts, draft: Draft, request: Request, claim: PortClaim, *, for_node: bool) -> bool:
    """Hold the NIC's port. False, with an error, if that may not be done."""
    writer = RequestWriter(facts, draft, request)
    try:
        port = draft.interfaces[facts.must_find(claim.port_id or "")]
        guard_hold(writer, port, claim)
        with facts.about(port.name):
            check_port(facts.settings.policy, port.name)
            hold(writer, port, replace(claim, label=label_for(request.node or "")), for_node=for_node)
    except Refusal as refusal:
        problem = replace(refusal.problem(request.node), code=Code.QUARANTINE_INCOMPLETE)
        draft.problems.append(problem.prefixed("its quarantine cannot follow its cable"))
        return False
    writer.warn(Code.QUARANTINED, port, "is to be shut, because the node is quarantined", LIFTING)
    return True
