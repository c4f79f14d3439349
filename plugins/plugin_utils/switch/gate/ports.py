"""What each physical port loses, and the rules that judge it."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace

from ...model.attributes import former_tags
from ...model.deployment import Standing
from ...model.evidence import NodeEvidence
from ...model.marker import Kind, Marker
from ...model.phase import Phase
from ...model.switching import Switching
from ...model.switchport import Mode
from ...model.vlans import ALL_VLANS, Vlans
from ..config import SwitchConfig
from .classes import lost_with_class, verdict_on_fixed
from .gateways import vlans_routing
from .grounds import Grounds
from .service import Service, lost, service_of
from .verdicts import ALLOWED, Loss, Ruling, Verdict

# A node cannot go from these to its tenant without passing through another phase.
_FAR_FROM_TENANT = (Phase.INSPECTION, Phase.CLEANING)


@dataclass(frozen=True)
class PortChange:
    name: str
    configs: tuple[SwitchConfig, SwitchConfig]  # before and after
    before: Service
    after: Service
    marker: Marker | None  # as it was, which tells whose server is on the port
    node: NodeEvidence | None  # of that marker
    new_marker: Marker | None
    new_node: NodeEvidence | None

    @property
    def is_a_nodes(self) -> bool:
        """Whether a run has given it a node's settings, so that Ironic can speak for the server on it."""
        return bool(self.marker and self.marker.kind is Kind.PORT)


def port_losses(before: SwitchConfig, after: SwitchConfig, grounds: Grounds) -> Iterator[Loss]:
    for change in _changes(before, after, grounds):
        of_class = lost_with_class(change.marker, change.new_marker, change.before, change.after)
        if not (what := [*lost(change.before, change.after), *of_class]):
            continue
        verdict = next(filter(None, (rule(change, grounds) for rule in RULES)), None) or _doubt(change, grounds)
        if verdict.ruling is Ruling.NEEDS_CONSENT:
            verdict = _explained(verdict, change, grounds)
        if verdict.ruling is not Ruling.ALLOWED:
            with_mtu = change.before.mtu != change.after.mtu
            old, new = (service.describe(with_mtu=with_mtu) for service in (change.before, change.after))
            name, uuid = _server(change)
            yield Loss(name, change.name, " and ".join(what), old, new, verdict, uuid)


def _changes(before: SwitchConfig, after: SwitchConfig, grounds: Grounds) -> Iterator[PortChange]:
    """Every port that gives any service. One that is shut counts too, since it is expected to work once it is up."""
    gone = before.vlans.keys() - after.vlans.keys()
    markers = {name: grounds.marker(port) for name, port in after.interfaces.items()}
    held_at = {marker.uuid: name for name, marker in markers.items() if marker and marker.held and marker.uuid}
    for name, port in before.interfaces.items():
        marker = grounds.marker(port)
        if port.is_channel or _is_untouched(before, after, name, gone):
            continue
        is_disabled = marker and marker.off
        # To count this would keep a quarantine from following its cable, for a link that is down anyway.
        cable = grounds.evidence.ports.get(marker.uuid or "") if marker and marker.held else None
        is_elsewhere = cable and cable.host not in (None, grounds.host)
        hold_moves_on = marker and marker.held and (is_elsewhere or held_at.get(marker.uuid or "", name) != name)
        if not port.enabled and (is_disabled or hold_moves_on):
            continue
        new_marker = markers[name]
        # To take a link is what a quarantine is for.
        keeps_link = bool(new_marker and new_marker.held) or _is_up(after, name) or not _is_up(before, name)
        keeps_link = keeps_link and not (new_marker and new_marker.off)
        had = service_of(before, name, grounds, has_link=True)
        # To learn a MAC on a port with no VLAN set, a switch must be forwarding whatever arrives there.
        is_wide_open = grounds.has_blank_uplink and name in grounds.heard and not before.switching_of(name)
        if is_wide_open and not marker and grounds.may_be_running(new_marker):
            had = replace(had, switching=Switching(Mode.TRUNK, None, ALL_VLANS))
        yield PortChange(
            name,
            (before, after),
            had,
            service_of(after, name, grounds, has_link=keeps_link, gone=gone),
            marker,
            grounds.evidence.node_of(marker),
            new_marker,
            grounds.evidence.node_of(new_marker),
        )


def _is_untouched(before: SwitchConfig, after: SwitchConfig, name: str, gone: Collection[int]) -> bool:
    parent = before.interfaces[name].parent or name
    return not gone and all(before.interfaces.get(each) is after.interfaces.get(each) for each in (name, parent))


def _is_up(config: SwitchConfig, name: str) -> bool:
    port = config.interfaces[name]
    return port.enabled and config.interfaces.get(port.parent or "", port).enabled


def _is_fixed(change: PortChange, grounds: Grounds) -> Verdict | None:
    """The port has its class's network, as a BMC's does."""
    marker = change.marker
    return verdict_on_fixed(change.name, marker, change.before, grounds) if marker and marker.is_fixed else None


def _shown_torn_down(change: PortChange, grounds: Grounds) -> Verdict | None:
    """Ironic shows that the port's node is being torn down, or is in another phase."""
    return None if grounds.may_be_running(change.marker) else ALLOWED


def _shown_redeployed(change: PortChange, grounds: Grounds) -> Verdict | None:
    """Ironic shows that the deployment which had these settings has ended, though no run saw its tear-down."""
    return ALLOWED if change.is_a_nodes and grounds.evidence.shows_redeployed(change.marker) else None


def _lost_rail_of_ended_deployment(change: PortChange, grounds: Grounds) -> Verdict | None:
    """A rail whose marker was erased is only shut, and Ironic shows that the deployment which had it has ended."""
    marker, evidence = change.new_marker, grounds.evidence
    is_lost_rail = change.before.routing and not change.is_a_nodes and marker and not marker.kind
    has_ended = evidence.shows_torn_down(marker) or evidence.shows_redeployed(marker)
    return ALLOWED if is_lost_rail and has_ended and not change.after.enabled else None


def _uplink_of_pruned_vlans(change: PortChange, grounds: Grounds) -> Verdict | None:
    """An uplink loses only VLANs that we made, and that no other port here has."""
    if change.name not in grounds.uplinks or not change.before.switching:
        return None
    switching = change.before.switching
    rest = replace(switching, vlans=switching.vlans - grounds.pruned(*change.configs))
    return None if lost(replace(change.before, switching=rest), change.after) else ALLOWED


def _never_in_use(change: PortChange, grounds: Grounds) -> Verdict | None:
    """No run has had the port for a node, it is on a VLAN where ports wait, and no server is using it there."""
    if change.marker and change.marker.kind in (Kind.PORT, Kind.IDLE):
        return None
    node, vlans = change.node or change.new_node, change.before.vlans
    if (
        change.before.bond
        or change.before.routing
        or not vlans <= grounds.unused_vlans | (node.own_vlans if node else frozenset())
    ):
        return None
    config = change.configs[0]
    has_gateway = (gateway := config.gateways.get(grounds.default_vlan)) and gateway.routers
    leads_nowhere = vlans <= {grounds.default_vlan} and not has_gateway and vlans.isdisjoint(grounds.uplink_vlans)
    is_in_use = change.name in grounds.heard and not leads_nowhere and grounds.may_be_running(change.new_marker)
    return None if is_in_use else ALLOWED


def _not_yet_a_tenants(change: PortChange, grounds: Grounds) -> Verdict | None:
    """A run put the port where it is, while no tenant was using it."""
    marker, node = change.marker, change.node or change.new_node
    standing = grounds.evidence.standing(marker)
    if not marker or marker.kind not in (Kind.PORT, Kind.IDLE) or standing is Standing.OLDER:
        return None
    is_shown = grounds.evidence.proven_phase(marker) is not None
    if marker.phase in _FAR_FROM_TENANT and is_shown and standing is not Standing.SAME:
        return ALLOWED
    if marker.kind is Kind.PORT and marker.phase not in _FAR_FROM_TENANT:
        # A node may have gone to work on the very VLAN that it was provisioned on, so Ironic must say where it is.
        is_between_phases = marker.phase or (change.name in grounds.unsaved_markers and not marker.found)
        if not (is_between_phases and is_shown):
            return None
    unused = grounds.unused_vlans | node.own_vlans if node else grounds.unused_vlans
    is_unused = change.before.vlans <= unused and not change.before.routing
    return ALLOWED if is_unused or _is_only_completed(change.before, change.after, unused) else None


def _is_only_completed(before: Service, after: Service, unused: Vlans) -> bool:
    """Whether an interrupted run left the port half way to these settings, so that it only has to go on."""
    return (
        before.vlans - after.vlans <= unused
        and before.untagged in (*unused, None, after.untagged)
        and not (before.routing and before.routing.beyond(after.routing))
        and all(each.vlan in unused for each in former_tags(before, after))
        and before.bond in (None, after.bond)
        and (before.mtu or 0) <= (after.mtu or 0)
    )


def _node_is_protected(change: PortChange, grounds: Grounds) -> Verdict | None:
    """A node with an error loses nothing, and nor does one of which the evidence is too weak."""
    if not change.marker or not change.is_a_nodes:
        return None
    return grounds.protecting(change.marker)


def _moved_away_from_gateway(change: PortChange, grounds: Grounds) -> Verdict | None:
    """When a subnet changes its VLAN, its servers do not move unless its gateway does."""
    if not change.node or change.node is not change.new_node or (change.new_marker and change.new_marker.phase):
        return None
    before, after = change.configs
    for address in change.node.needed_addresses:
        had_gateway = vlans_routing(before, address) & change.before.vlans
        is_moved = change.after.vlans - change.before.vlans - grounds.unused_vlans
        if had_gateway and is_moved and not vlans_routing(after, address) & change.after.vlans:
            hint = "Mend what keeps the gateway on its old VLAN."
            return Verdict(Ruling.FORBIDDEN, f"its new VLANs have no gateway for {address}", hint, is_error=True)
    return None


# The first that gives a verdict decides. A loss that none of them judges needs consent.
RULES: list[Callable[[PortChange, Grounds], Verdict | None]] = [
    _is_fixed,
    _shown_torn_down,
    _shown_redeployed,
    _lost_rail_of_ended_deployment,
    _uplink_of_pruned_vlans,
    _never_in_use,
    _not_yet_a_tenants,
    _node_is_protected,
    _moved_away_from_gateway,
]


def _doubt(change: PortChange, grounds: Grounds) -> Verdict:
    """Say why nothing shows that the port's deployment has ended."""
    node, standing = change.node, grounds.evidence.standing(change.marker)
    if not (node and change.is_a_nodes):
        is_heard = change.name in grounds.heard and not change.marker
        reason, hint = "the switch has heard a server there" if is_heard else "a server may be running there", ""
    elif standing is Standing.OLDER:
        reason = "the record of its node is older than its deployment, or has no provision_updated_at"
        hint = grounds.cure_for_old_records
    elif standing is Standing.MADE_ANEW:
        reason, hint = "its node was made anew in Ironic, which does not show that its server has stopped", ""
    elif node.phase not in (None, Phase.TENANT):
        reason, hint = "the export is over an hour old, so it shows no tear-down", "Export again, or use the API."
    elif standing is Standing.LATER:
        reason = "its server is running: its state has changed, but no new instance_uuid or tenant shows a redeploy"
        hint = ""
    else:
        reason, hint = "its server is running" if node.phase else "a server may be running there", ""
    return Verdict(Ruling.NEEDS_CONSENT, reason, hint)


def _explained(verdict: Verdict, change: PortChange, grounds: Grounds) -> Verdict:
    """Say why a BMC's port or a rail differs from what it is to be, where the node itself asks for nothing new."""
    old, new, after = change.marker, change.new_marker, change.configs[1]
    if not (old and new and old.uuid and (old.is_fixed or old.is_routed)):
        return verdict
    if old.uuid != new.uuid:
        moved = (port for port in after.interfaces.values() if (each := grounds.marker(port)) and each.uuid == old.uuid)
        cable = grounds.evidence.ports.get(old.uuid)
        place = next((port.name for port in moved), None) or (cable and cable.host != grounds.host and cable.host)
        hint = f"Ironic now has its cable on {place}: check that the cable has moved."
        return replace(verdict, hint=hint) if place else verdict
    if old.is_fixed and new.is_fixed and old.port_class == new.port_class and change.before.vlans != change.after.vlans:
        reason = f"it is not on the network of class {old.port_class}, but may be in use where it is"
        hint = "Either the port was changed on the switch, or the class's `network` was: check which is right."
        return replace(verdict, reason=reason, hint=hint)
    if old.is_routed and change.after.routing and change.before.routing != change.after.routing:
        hint = "Either the port was changed on the switch, or its address or VRF was in Ironic or the inventory."
        return replace(verdict, hint=f"{hint} {verdict.hint}".strip())
    return verdict


def _server(change: PortChange) -> tuple[str | None, str | None]:
    """The name and UUID of the server that has been on the port or, if we knew of none, of the one that claims it."""
    marker = change.marker
    if not change.node and marker and marker.label and (marker.uuid or marker.kind is Kind.MANUAL):
        return marker.label, None
    node = change.node or change.new_node
    return (node.name, node.uuid) if node else (None, None)
