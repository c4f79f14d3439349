"""Ports that no request names: ours whose Ironic port is gone, and free ones that are to wait on the idle network."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

from ...base.codes import Code
from ...base.problems import Problem
from ...model.claims import ReleaseRequest, SwitchIntent, Whereabouts
from ...model.deployment import Standing
from ...model.evidence import Protection
from ...model.marker import Kind, Marker, read_marker
from ..config import Interface
from ..gate.verdicts import protected
from .facts import SwitchFacts
from .ports import is_spare, may_be_idled, release_claim


def strays(facts: SwitchFacts, intent: SwitchIntent) -> set[str]:
    """The UUIDs in our markers that no request on this switch accounts for."""
    markers: Iterator[Marker | None]
    markers = (facts.marker(port) for port in facts.config.interfaces.values() if not port.is_channel)
    known = facts.last_known.states.values() if facts.last_known else ()
    markers = chain(markers, (read_marker(each.description) for each in known if each.members is None))
    claimed = {claim.uuid for request in intent.requests for claim in request.ports}
    return {marker.uuid for marker in markers if marker and marker.uuid and marker.uuid not in claimed}


def sweep(
    facts: SwitchFacts, claimed: Collection[str | None], *, everything: bool
) -> Iterator[ReleaseRequest | Problem]:
    """Ask to release unclaimed ports. Without `everything`, only of those that the run's own nodes have left."""
    claimed_now = {facts.find(port_id) for port_id in facts.claimed_elsewhere}
    for name, port in facts.config.interfaces.items():
        if port.is_channel or name in claimed:
            continue
        marker = facts.marker(port)
        if not marker:
            if everything and is_spare(facts, port):
                yield replace(_release(facts, port, None, "idle, by rackwire_idle_ports"), is_optional=True)
            elif everything and may_be_idled(facts, port):
                yield _not_idled(facts, port)
        elif marker.kind in (Kind.PORT, Kind.IDLE):
            if facts.whereabouts.get(marker.uuid or "") is Whereabouts.MOVED:
                yield _release(facts, port, _name(facts, marker), "released: recabled")
            elif everything:
                yield from _abandoned(facts, port, marker, is_claimed=name in claimed_now)


def _abandoned(
    facts: SwitchFacts, port: Interface, marker: Marker, *, is_claimed: bool
) -> Iterator[ReleaseRequest | Problem]:
    whereabouts = facts.whereabouts.get(marker.uuid or "")
    if marker.kind is Kind.IDLE and not marker.uuid:
        yield _release(facts, port, None, "idle")
    elif whereabouts is Whereabouts.DELETED and not is_claimed:
        yield _release(facts, port, _name(facts, marker), "released: deleted from Ironic")
    elif whereabouts is Whereabouts.DELETED:
        yield _kept(facts, port, marker, "its Ironic port is gone, but one outside this run claims it")
    elif whereabouts is Whereabouts.UNCABLED and marker.kind is Kind.PORT:
        yield from _uncabled(facts, port, marker)
    elif whereabouts is Whereabouts.UNSEEN and marker.kind is Kind.PORT:
        verdict = protected(marker.label, Protection.UNSEEN)
        predicate = f"stays as it is: Ironic answers 404 for its port, but {verdict.reason}"
        yield facts.warning(Code.PORT_KEPT, marker.label, port.name, predicate, verdict.hint)
    elif whereabouts is Whereabouts.UNLISTED and marker.kind is Kind.PORT:
        why = "the export lacks its Ironic port, and only the API can prove that one was deleted"
        yield _kept(facts, port, marker, why)


def _uncabled(facts: SwitchFacts, port: Interface, marker: Marker) -> Iterator[ReleaseRequest | Problem]:
    """A port whose link was cleared keeps its server, until that may have changed. Then the gate has to decide."""
    evidence = facts.evidence()
    node = evidence.node_of(marker)
    if not node or node.protection is Protection.OUTSIDE_RUN or evidence.shows_torn_down(marker):
        return
    has_moved_on = evidence.standing(marker) in (Standing.LATER, Standing.REDEPLOYED) or not marker.serves_a_tenant
    if has_moved_on and not (node.protection or marker.is_fixed):
        yield _release(facts, port, node.name, "released: Ironic no longer has its cable")
    else:
        predicate = "stays as it is: its port in Ironic no longer has a link"
        hint = "Set its local_link_connection. To free the port, use reset_port."
        yield facts.warning(Code.PORT_KEPT, node.name, port.name, predicate, hint)


def _name(facts: SwitchFacts, marker: Marker) -> str:
    node = facts.evidence().node_of(marker)
    return node.name if node else marker.label


def _release(facts: SwitchFacts, port: Interface, node: str | None, purpose: str) -> ReleaseRequest:
    claim, marker = release_claim(facts, port.name), facts.marker(port)
    if marker and marker.held:
        # It stays shut, and goes on saying whose quarantine that is, so that enable_port can find it.
        claim = replace(claim, label=marker.label, uuid=marker.uuid)
    return ReleaseRequest(port.name, node, purpose, (claim,))


def _not_idled(facts: SwitchFacts, port: Interface) -> Problem:
    if not port.enabled:
        why, hint = "it is shut", "Bring it up on the switch, or take it out of that list."
    else:
        why = f"it is in {port.parent}" if port.parent else "someone has configured its VLANs"
        hint = "If no server needs it, use reset_port with rackwire_adopt. Otherwise take it out of that list."
    return facts.warning(Code.IDLE_PORT_NOT_TAKEN, None, port.name, f"is in rackwire_idle_ports, but {why}", hint)


def _kept(facts: SwitchFacts, port: Interface, marker: Marker, why: str) -> Problem:
    hint = "If the server is really gone, use reset_port."
    return facts.warning(Code.PORT_KEPT, marker.label, port.name, f"stays as it is: {why}", hint)
