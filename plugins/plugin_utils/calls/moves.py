"""From a call to where its node is going. Calls name no phase, and the conductor's phase VLANs are not ours.

The conductor changes a phase by a reset of each port and then an update of each. Where a reset already tells the
destination, the whole node goes there at once: no port passes through the idle network, and a bond forms in one step.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..ironic.fleet import fingerprint
from ..ironic.phases import UNPROVEN_STATES, phase_of
from ..ironic.usage import usage_of
from ..model.fleet import Node, Record
from ..model.phase import Phase
from .call import Call
from .lookup import Subject, is_cabled_to

# In these the conductor calls only because someone is editing a port.
_AT_REST = ("active", "rescue", "available", *UNPROVEN_STATES)
# In these the way to the ramdisk and the way back look alike.
_BOTH_WAYS = ("rescuing", "servicing")
# A service that is aborted or fails goes back to the tenant from these.
_SERVICE_ENDS = ("service wait", "service hold", "service failed")


@dataclass(frozen=True)
class Move:
    subject: Subject  # with what the call knows and the API does not yet
    phase: Phase | None  # None: the call asks nothing of the switch
    edited: frozenset[str] = frozenset()  # the UUIDs of the ports being edited; empty when the whole node moves

    @property
    def node(self) -> Node:
        """The node in its new phase. It does not count as busy, since the conductor that holds it is the one asking."""
        return replace(self.subject.node, phase=self.phase, busy=None, usage=usage_of(self.subject.record, self.phase))

    @property
    def stamp(self) -> str:
        """A text that two calls share only within one transition, while the conductor keeps the node locked."""
        record = self.subject.record
        if self.edited or not (self.phase and record["reservation"] and self.subject.since):
            return ""
        return f"{record['provision_state']} {self.subject.since} {fingerprint(self.node)}"


def interpret(call: Call, subject: Subject, port: Record) -> Move:
    recabled = not call.is_reset and not is_cabled_to(port, call)
    if recabled:
        port = {**port, "local_link_connection": {"switch_id": call.switches[0], "port_id": call.port_name}}
        subject = subject.with_port(port)
    if subject.record["provision_state"] in _AT_REST:
        return _edit(call, subject, port, recabled=recabled)
    is_tenants = call.matches(port["extra"].get("switchport"))
    return Move(subject, (_after_reset if call.is_reset else _after_update)(subject, is_tenants))


def _after_update(subject: Subject, is_tenants: bool) -> Phase | None:
    state = subject.record["provision_state"]
    # The ramdisk and anaconda interfaces boot the instance from within a step of high priority.
    within_deploy_step = state == "deploying" and bool(subject.record["deploy_step"])
    if is_tenants and (state in (*_BOTH_WAYS, *_SERVICE_ENDS) or within_deploy_step):
        return Phase.TENANT
    return phase_of(subject.record)


def _after_reset(subject: Subject, is_tenants: bool) -> Phase | None:
    state, phase = subject.record["provision_state"], phase_of(subject.record)
    # No update follows the end of these. The conductor powers a node off before it gives up a rescue.
    if phase in (Phase.INSPECTION, Phase.CLEANING) or (phase is Phase.RESCUING and subject.powered_off):
        return Phase.IDLE
    if state in _BOTH_WAYS:
        # The tenant's own VLANs do not tell the direction, but the update that follows does.
        return None if is_tenants else Phase.TENANT
    return None if state in _SERVICE_ENDS else phase


def _edit(call: Call, subject: Subject, port: Record, *, recabled: bool) -> Move:
    """The move for an edit of a port. The API shows the port as it was until the call returns, so add the edit."""
    state, old = subject.record["provision_state"], port["extra"].get("switchport")
    extra = dict(port["extra"])
    # In `rescue` the call carries the rescuing VLAN, though the node is on its tenant's: the new value is unknown.
    if call.is_reset and (state == "rescue" or (state == "active" and call.matches(old))):
        extra.pop("switchport", None)
    elif not call.is_reset and state == "active":
        # No call carries the MTU.
        kept = {"mtu": old["mtu"]} if isinstance(old, Mapping) and "mtu" in old else {}
        extra["switchport"] = call.switchport | kept | ({"lag_name": call.lag_name} if call.lag_name else {})
    edited = subject.with_port({**port, "extra": extra})
    # Only a placeholder can change without changing what the node asks for.
    if extra != port["extra"] and not recabled and fingerprint(edited.node) == fingerprint(subject.node):
        return Move(edited, None)
    return Move(edited, phase_of(subject.record), frozenset({port["uuid"]}))
