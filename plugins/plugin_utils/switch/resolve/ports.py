"""What a claim does to one physical port."""

from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Refusal
from ...intent.permissions import check_port
from ...model.attributes import OF_CHANNEL, SHARED
from ...model.claims import Action, PortClaim, Request, SwitchIntent, Whereabouts
from ...model.marker import Kind, Marker
from ...model.phase import Phase
from ...model.switchport import SWITCH_DEFAULTS, Mode
from ..config import Interface, WantedInterface
from ..traps import require_usable
from .facts import SwitchFacts
from .guards import guard
from .ownership import RequestWriter, is_free


def release_claim(facts: SwitchFacts, name: str) -> PortClaim:
    """The claim that puts a port on the idle network, for no node."""
    idle = facts.settings.networks.get(Phase.IDLE, SWITCH_DEFAULTS)
    return PortClaim(name, Action.CONFIGURE, idle, Kind.IDLE, label="idle")


def guard_port(writer: RequestWriter, port: Interface, own_channel: Interface | None = None) -> None:
    """Refuse what is not a physical port that a server may have. `own_channel` is its portgroup's port-channel."""
    with writer.facts.about(port.name):
        if port.is_channel:
            message = "it is a port-channel, not a physical port"
            raise Refusal(Code.NOT_A_SERVER_PORT, message, "Name the port that the cable is in.")
        guard(writer.facts, port, writer.request.macs, writer.request.node)
        parent = writer.draft.interfaces.get(port.parent or "")
        if port.parent and not (parent and (writer.is_ours(parent) or parent == own_channel)):
            raise Refusal(
                Code.NOT_OURS,
                f"it is a member of {port.parent}, which is someone else's port-channel",
                "One is adopted only when its members are exactly a portgroup's ports; else take the port out by hand.",
            )


def should_release(writer: RequestWriter, port: Interface, claim: PortClaim) -> bool:
    """Whether to idle a port whose node asks for no network. It may be a live server's, so only ours or a spare is."""
    marker = writer.facts.marker(port)
    if not marker or not writer.is_ours(port):
        return claim.action is Action.RELEASE_IF_UNUSED and is_spare(writer.facts, port, writer.request.macs)
    if _former_claimant(writer.facts, marker, claim) in (None, Whereabouts.MOVED):
        return True
    why = f"it was configured for another Ironic port, of {marker.label}, and that server may still be live"
    hint = "Adopt the node and give its port settings, or provide it. To free only the port, use reset_port."
    writer.warn(Code.PORT_KEPT, port, f"stays as it is: {why}", hint)
    return False


def is_spare(facts: SwitchFacts, port: Interface, macs: frozenset[str] = frozenset()) -> bool:
    return may_be_idled(facts, port, macs) and is_free(facts, port)


def may_be_idled(facts: SwitchFacts, port: Interface, macs: frozenset[str] = frozenset()) -> bool:
    """Whether the port is in rackwire_idle_ports, and is unmarked, and allowed by the guards and by policy."""
    if port.name not in facts.settings.policy.idle_ports or port.is_channel or facts.marker(port):
        return False
    try:
        guard(facts, port, macs)
        check_port(facts.settings.policy, port.name)
    except Refusal:
        return False
    return True


def configure_port(writer: RequestWriter, port: Interface, claim: PortClaim, channel: WantedInterface | None) -> None:
    """Give the port the claim's settings or, as a member of `channel`, that port-channel's."""
    facts, draft = writer.facts, writer.draft
    marker = writer.marker_for(port)
    if _former_claimant(facts, marker, claim) in (Whereabouts.STAYS, Whereabouts.UNCABLED):
        raise Refusal(
            Code.PORT_IN_USE,
            f"it is configured for {marker.label} (Ironic port {marker.uuid}), which this run may not change",
            f"Mend or finish with {marker.label} first; if it is no longer there, use reset_port.",
        )
    wanted = port.as_wanted().asking(claim.switchport, draft.dialect.default_vlan, writer.original_mtu(port))
    if channel:
        wanted = replace(wanted, parent=channel.name, **channel.values(SHARED), **port.values(OF_CHANNEL))
    else:
        wanted = replace(wanted, parent=None, aggregation=None)
    label = marker.label if claim.label is None else claim.label
    free = is_free(facts, port, writer.request.own_networks)
    marker = replace(marker, kind=claim.kind, uuid=claim.uuid, label=label, phase=claim.phase)
    writer.write(port, wanted, _in_class(marker, claim), free=free)
    if claim.is_fixed:
        draft.reasons[port.name] = replace(writer.reason, purpose=f"class {claim.port_class}")

    if claim.switchport.enabled and (switching := draft.config.switching_of(port.name)):
        is_trunk, is_idle = switching.mode is Mode.TRUNK, claim.kind is Kind.IDLE
        # A switch without a default VLAN gives a port that asks for that none.
        vlans = switching.vlans or claim.switchport.vlans(draft.dialect.default_vlan)
        require_usable(facts.config.vlan_traps, vlans, is_trunk=is_trunk, may_be_dead=is_idle)
        draft.need(switching.vlans)


def _in_class(marker: Marker, claim: PortClaim) -> Marker:
    """A port that is set by hand keeps its class's lines. One that becomes fixed leaves its node's quarantine."""
    port_class = marker.port_class if claim.kind is Kind.MANUAL else claim.port_class
    if claim.is_fixed and marker.holds_node:
        marker = replace(marker, held=False, holds_node=False, off=True)
    return replace(marker, port_class=port_class, is_fixed=claim.is_fixed)


def _former_claimant(facts: SwitchFacts, marker: Marker, claim: PortClaim) -> Whereabouts | None:
    """What became of the other Ironic port that the interface serves, if there is one."""
    if not (marker.kind is Kind.PORT or marker.held) or not marker.uuid or claim.uuid in (None, marker.uuid):
        return None
    whereabouts = facts.whereabouts.get(marker.uuid, Whereabouts.STAYS)
    # A port that has lost its link serves nobody once its deployment has ended.
    is_over = whereabouts is Whereabouts.UNCABLED and not marker.held and facts.evidence().shows_torn_down(marker)
    return Whereabouts.MOVED if is_over else whereabouts


def unmanaged_ports(facts: SwitchFacts, intent: SwitchIntent) -> dict[str, Request]:
    """The ports of running nodes that are not ours, and for which Ironic asks nothing."""
    claims = ((claim, each) for each in intent.requests if each.phase is Phase.TENANT for claim in each.ports)
    named = ((facts.find(claim.port_id), each) for claim, each in claims if claim.action is Action.RELEASE_IF_OURS)
    return {name: each for name, each in named if name and not facts.marker(facts.config.interfaces[name])}
