"""Grants a node's request: its single ports, and a port-channel for each portgroup that needs one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...base.codes import Code
from ...model.claims import Action, NodeRequest, PortClaim, ReleaseRequest, Request
from ..config import Interface, WantedInterface
from .channels import configure_channel, new_channel
from .guards import guard
from .holds import LIFTING, hold
from .ownership import RequestWriter
from .pairs import other_half
from .ports import configure_port, guard_port, should_release
from .translation import require_own_tags


def locate(writer: RequestWriter) -> Request:
    """Restate the request with only the ports that it will configure, by the switch's own names, and guard them."""
    claims = []
    for claim in writer.request.ports:
        if claim.action is not Action.LEAVE:
            name = claim.port_id or ""
            # A release has the switch's own name already, which may be another port's alias too.
            name = name if isinstance(writer.request, ReleaseRequest) else writer.facts.must_find(name)
            if _is_spared(writer, writer.draft.interfaces[name], claim):
                continue
            if claim.action is Action.CONFIGURE or should_release(writer, writer.draft.interfaces[name], claim):
                claims.append(replace(claim, port_id=name, action=Action.CONFIGURE))
    for _, members, channel in _by_portgroup(writer, claims):
        for _, port in members:
            guard_port(writer, port, channel)
    return replace(writer.request, ports=tuple(claims))


def _is_spared(writer: RequestWriter, port: Interface, claim: PortClaim) -> bool:
    """Whether the port is fixed already, and this request is one that leaves such ports to apply_switches."""
    request, marker = writer.request, writer.facts.marker(port)
    if not (isinstance(request, NodeRequest) and request.spares_fixed_ports):
        return False
    if not (marker and marker.is_fixed and marker.uuid == claim.uuid):
        return False
    if not claim.is_fixed:
        predicate = f"keeps the network of class {marker.port_class}, though it is no longer in that class"
        writer.warn(Code.PORT_KEPT, port, predicate, "Check rackwire_port_classes, and run apply_switches.")
    return True


def carry_out(writer: RequestWriter, located: Request) -> None:
    """Write all that `locate` returned into the draft, or raise the Refusal that stops it."""
    for portgroup, members, existing in _by_portgroup(writer, located.ports):
        channel = _bundle(writer, portgroup, existing, [port for _, port in members])
        for claim, port in members:
            with writer.facts.about(port.name):
                configure_port(writer, port, claim, channel)
        if channel and not existing:
            _follow_quarantine(writer, portgroup, [claim for claim, _ in members])
        if existing and not channel and not writer.draft.config.members(existing.name):
            writer.draft.remove(existing.name, writer.reason)


def _follow_quarantine(writer: RequestWriter, portgroup: str | None, claims: Sequence[PortClaim]) -> None:
    """A new half of a quarantined bond, as on a replacement switch, must not bring the node back."""
    channel = next(claim for claim in writer.request.channels if claim.key == portgroup)
    if (other := other_half(writer, None, channel)) and other.is_held:
        for claim in claims:
            port = writer.draft.interfaces[claim.port_id or ""]
            hold(writer, port, claim)
            predicate = "is to be shut, because the other half of its bond is quarantined"
            writer.warn(Code.QUARANTINED, port, predicate, LIFTING)


def _by_portgroup(
    writer: RequestWriter, claims: Sequence[PortClaim]
) -> Iterator[tuple[str | None, list[tuple[PortClaim, Interface]], Interface | None]]:
    """Each portgroup, or None for the single ports, with its claims and ports, and the port-channel that it has."""
    groups: dict[str | None, list[tuple[PortClaim, Interface]]] = {}
    for claim in claims:
        groups.setdefault(claim.portgroup, []).append((claim, writer.draft.interfaces[claim.port_id or ""]))
    for portgroup, members in groups.items():
        ports = [port for _, port in members]
        channel = writer.facts.channel_of(writer.draft.config, portgroup, ports) if portgroup else None
        yield portgroup, members, channel


def _bundle(
    writer: RequestWriter, portgroup: str | None, existing: Interface | None, members: list[Interface]
) -> WantedInterface | None:
    """Make the portgroup's port-channel if it is to have one, or else check that the one it has may be dissolved."""
    claim = next((claim for claim in writer.request.channels if claim.key == portgroup), None)
    with writer.facts.about(existing.name if existing else members[0].name):
        if claim and claim.switchport:
            channel = existing or new_channel(writer, claim)
            return configure_channel(writer, channel, claim, claim.switchport, members)
        if existing:
            guard(writer.facts, existing)
            require_own_tags(writer.facts, existing, None)
            if not writer.is_ours(existing):
                writer.require_adoption(existing, "removed")
    return None
