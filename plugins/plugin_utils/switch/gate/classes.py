"""What keeps an edit in Ironic from giving a NIC its class's network, and a slip from taking that network away.

A *fixed* port is on a network that no tenant may reach, and no quarantine shuts it. Its class follows from fields that
a node's owner can edit, so Ironic's word alone fixes only a port that no tenant can be behind.
"""

from collections.abc import Iterator

from ...base.codes import Code
from ...intent.settings import flag_value
from ...model.evidence import NodeEvidence, Protection
from ...model.marker import Marker
from ...model.phase import DEPLOYED_PHASES
from ...model.surveys import Hold
from ...model.vlans import Vlans
from ..config import SwitchConfig
from .grounds import Grounds
from .service import Service
from .verdicts import ALLOWED, Objection, Ruling, Verdict


def forbidden_fixings(before: SwitchConfig, after: SwitchConfig, grounds: Grounds) -> dict[str, Objection]:
    """The ports that would become fixed, and must not."""
    objections = {}
    for name, port in after.interfaces.items():
        was = before.interfaces.get(name)
        if not was or was is port or not (new := grounds.marker(port)) or not new.is_fixed:
            continue
        old, node = grounds.marker(was), grounds.evidence.node_of(new)
        had, has = _vlans(before, name), _vlans(after, name)
        is_fixed_already = old and old.is_fixed and (old.port_class == new.port_class or has <= had)
        is_as_found = not old and was.enabled and had == has and not had <= grounds.unused_vlans
        names = (node.name, node.uuid) if node else (new.label, None)
        if is_fixed_already or is_as_found or grounds.vouches_for(*names):
            continue
        if doubt := _doubt(old, new, node, before, grounds):
            why = f"it would get the network of class {new.port_class}, which no quarantine shuts, and {doubt}"
            hint = (
                "Check that its fields in Ironic are true, and that the cable is no NIC's. "
                f"If so, add -e rackwire_adopt={flag_value(*names)}"
            )
            if former := _fixed_port_of(new, before, grounds):
                hint = (
                    f"Its cable was on {former}, which it would leave. If it has moved, and is no NIC's, "
                    f"add -e rackwire_adopt={flag_value(*names)} -e rackwire_allow_loss={flag_value(*names)}"
                )
            objections[name] = Objection(Code.CLASS_NOT_GIVEN, names[0], why, hint, is_error=True)
    return objections


def _fixed_port_of(marker: Marker, config: SwitchConfig, grounds: Grounds) -> str | None:
    markers = ((name, grounds.marker(port)) for name, port in config.interfaces.items())
    return next((name for name, each in markers if each and each.is_fixed and each.uuid == marker.uuid), None)


def _vlans(config: SwitchConfig, name: str) -> Vlans:
    return switching.vlans if (switching := config.switching_of(name)) else frozenset()


def _doubt(
    old: Marker | None, new: Marker, node: NodeEvidence | None, before: SwitchConfig, grounds: Grounds
) -> str | None:
    """Why a tenant's NIC may be on the port, as a clause."""
    evidence = grounds.evidence
    if not node:
        return "Ironic does not show its node"
    if node.is_quarantined or (old and old.holds_node) or any(_is_of(each, node, grounds) for each in _holds(grounds)):
        return "its node is quarantined"
    if old and old.serves_a_tenant and (old.tenant or not evidence.shows_torn_down(old)):
        return "it has been a deployed server's NIC"
    # To undeploy the node must not be the way round.
    if old and old.former and old.uuid == new.uuid:
        return f"it has been a NIC of {grounds.catalog.called(old.former.tenant)}"
    is_unused = node.is_unproven or node.phase not in (None, *DEPLOYED_PHASES)
    is_outdated = evidence.is_stale or (old and old.uuid == new.uuid and evidence.standing(old).proves_nothing)
    if (is_unused and not is_outdated and not _has_known_a_tenant(node, before, grounds)) or _is_first_contact(
        node, grounds
    ):
        return None
    return "a tenant may have edited it" if is_unused else "a tenant may be using its node"


def _has_known_a_tenant(node: NodeEvidence, config: SwitchConfig, grounds: Grounds) -> bool:
    """An edit outlasts the deployment in which it was made, and an owner can make one between two."""
    markers = (
        each for each in map(grounds.marker, config.interfaces.values()) if each and (each.tenant or each.former)
    )
    return bool(node.usage.tenant) or any(grounds.evidence.node_of(each) == node for each in markers)


def _holds(grounds: Grounds) -> list[Hold]:
    own = grounds.surveys.by_host.get(grounds.host)
    return [*(own.holds if own else ()), *grounds.surveys.holds_elsewhere(grounds.host)]


def _is_of(hold: Hold, node: NodeEvidence, grounds: Grounds) -> bool:
    port = grounds.evidence.ports.get(hold.port)
    return hold.node == node.usage.node or bool(port and port.node == node.uuid)


def _is_first_contact(node: NodeEvidence, grounds: Grounds) -> bool:
    """Whether no run has served the node, so that no edit can have been made behind one.

    A marker whose Ironic port is gone may be the node's, since a port can be made anew.
    """
    for host in node.switches:
        if survey := grounds.surveys.by_host.get(host):
            ports = map(grounds.evidence.ports.get, survey.open_ports.split())
            if any(not port or port.node == node.uuid for port in ports):
                return False
        elif not grounds.surveys.is_tentative:
            return False
    return True


def lost_with_class(old: Marker | None, new: Marker | None, before: Service, after: Service) -> Iterator[str]:
    """What a port loses by leaving its class, beside VLANs. To be disowned is no loss, since it keeps all it has."""
    if not (old and new and new.kind):
        return
    if old.is_fixed and not new.is_fixed:
        yield f"its place in class {old.port_class}"
    had, has = ({line for holder in side.holders for line in holder.lines} for side in (before, after))
    if old.port_class != new.port_class and before.bond == after.bond and (gone := sorted(had - has)):
        yield f"{', '.join(f'`{line}`' for line in gone)}, of its former baseline"


def verdict_on_fixed(name: str, marker: Marker, before: Service, grounds: Grounds) -> Verdict:
    """A fixed port is in use in every phase, so nothing that Ironic shows excuses its loss."""
    if name in grounds.unsaved_markers and not marker.found and before.vlans <= grounds.unused_vlans:
        # An interrupted run had only marked it.
        return ALLOWED
    node = grounds.evidence.node_of(marker) or grounds.evidence.namesake_of(marker)
    # That a node awaits adoption says nothing of this port.
    if not (node and grounds.protection(node) is Protection.UNPROVEN) and (verdict := grounds.protecting(marker)):
        return verdict
    reason = f"it has the network of class {marker.port_class}, which it needs in every phase"
    hint = "Check rackwire_port_classes, and the port's record in Ironic."
    return Verdict(Ruling.NEEDS_CONSENT, reason, hint)
