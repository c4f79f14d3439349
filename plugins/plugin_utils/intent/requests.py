"""Works out what one node asks of one switch."""

from dataclasses import replace

from ..base.codes import Code
from ..base.problems import Problem, Refusal, about, error, quoted, warning
from ..model.claims import Action, ChannelClaim, NodeRequest, PortClaim
from ..model.fleet import Link, Port, Portgroup
from ..model.marker import Kind, label_for
from ..model.pairs import SharedBond, derived_id
from ..model.phase import NETWORK_KEYS, Phase
from ..model.switchport import SWITCH_DEFAULTS, Switchport
from ..model.vlans import DEFAULT_VLAN, format_vlans
from .checked_nodes import CheckedNode
from .directory import Directory
from .port_classes import require_no_class_vlan
from .settings import Settings
from .tenancy import Tenancy

SPANNING_HINT = (
    "Use an active-backup bond on single ports. For a stack, list every member in rackwire_switch_id; "
    "for a pair, add it to rackwire_switch_pairs."
)


class RequestBuilder:
    def __init__(self, checked: CheckedNode, settings: Settings, directory: Directory) -> None:
        self._checked = checked
        self._node = checked.node
        self._settings = settings
        self._directory = directory
        self._networks = {**settings.networks, **checked.networks}
        self._here = [(port, link) for port, link in checked.cabled() if checked.hosts.get(port.uuid) == settings.host]
        self.problems: list[Problem] = []

    def build(self, fingerprint: str) -> NodeRequest:
        phase = self._checked.phase
        here = {port.uuid: link.port_id for port, link in self._here}
        request = NodeRequest(
            key=self._node.uuid,
            node=self._node.name,
            purpose=phase or "left alone",
            ports=tuple(
                PortClaim(link.port_id, Action.LEAVE, uuid=port.uuid, portgroup=port.portgroup)
                for port, link in self._here
            ),
            phase=phase,
            own_networks=tuple(self._checked.networks.values()),
            rails={uuid: rail for uuid, rail in self._checked.rails.items() if uuid in here},
            macs=frozenset(port.address for port in self._node.ports),
            ironic_ports=dict.fromkeys(port.uuid for port in self._node.ports) | here,
            usage=self._node.usage,
            is_quarantined=self._node.is_quarantined,
            is_staged=self._settings.scope.phase not in (None, self._node.phase),
            fingerprint=fingerprint,
            state_since=self._node.record.get("provision_updated_at"),
            shared_bonds=tuple(filter(None, map(self._shared_bond, self._node.portgroups))),
        )
        if phase is None:
            # Ironic puts a node in maintenance when it cannot reach its BMC, so that port must not wait for it.
            cables = zip(request.ports, self._here, strict=True)
            return replace(request, ports=tuple(self._fixed(claim, port) or claim for claim, (port, _) in cables))
        if not self._checked.may_change:
            return request
        try:
            return self._granted(request, phase)
        except Refusal as refusal:
            self.problems.append(refusal.problem(self._node.name))
            return request

    def _granted(self, request: NodeRequest, phase: Phase) -> NodeRequest:
        cables = zip(request.ports, self._here, strict=True)
        ports = [self._fixed(claim, port) or self._following(claim, port, phase) for claim, (port, _) in cables]
        channels = []
        spans_pair = False
        for portgroup in self._node.portgroups:
            members = [claim for claim in ports if claim.portgroup == portgroup.uuid]
            tenancy = members and self._checked.tenancies.get(members[0].uuid or "")
            if not tenancy or not tenancy.aggregation:
                continue
            # PXE does not speak LACP, so a node that boots from the network needs single ports.
            bundled = members[0].kind is Kind.PORT and (
                phase is Phase.TENANT or not portgroup.standalone_ports_supported
            )
            with about(f"portgroup {portgroup.name}"):
                multihomed = any(bond.portgroup == portgroup.uuid for bond in request.shared_bonds)
                if bundled:
                    self._require_every_cable(portgroup)
                    self._require_one_class(portgroup)
                if bundled and not multihomed:
                    self._require_one_switch(portgroup)
            spans_pair |= multihomed
            if bundled:
                label, switchport = label_for(self._node.name), members[0].switchport
                channel = ChannelClaim(portgroup.uuid, Kind.PORTGROUP, label, switchport, tenancy.aggregation)
                channel = replace(channel, port_class=members[0].port_class)
                channels.append(replace(channel, multihomed=portgroup.uuid) if multihomed else channel)
                ports = [replace(claim, channel=portgroup.uuid) if claim in members else claim for claim in ports]
        return replace(request, ports=tuple(ports), channels=tuple(channels), spans_pair=spans_pair)

    def _fixed(self, claim: PortClaim, port: Port) -> PortClaim | None:
        """The claim of a port whose class has a network."""
        if not (port_class := self._checked.classes.get(port.uuid)) or not port_class.network:
            return None
        claim = replace(claim, action=Action.CONFIGURE, label=label_for(self._node.name))
        return replace(claim, switchport=port_class.network, port_class=port_class.word, is_fixed=True)

    def _following(self, claim: PortClaim, port: Port, phase: Phase) -> PortClaim:
        """The claim of a port that follows its node's phase."""
        claim, port_class = self._claim(claim, port, phase), self._checked.classes.get(port.uuid)
        if claim.requested:
            with about(f"port {port.address}"):
                require_no_class_vlan(claim.switchport.vlans(DEFAULT_VLAN), self._directory, self._settings.identity)
        return replace(claim, port_class=port_class.word) if port_class else claim

    def _claim(self, claim: PortClaim, port: Port, phase: Phase) -> PortClaim:
        claim = replace(claim, action=Action.CONFIGURE, label=label_for(self._node.name))
        tenancy = self._checked.tenancies.get(port.uuid)
        if phase is Phase.IDLE:
            unproven = self._node.unproven and not self._settings.scope.phase
            return self._released(claim, Action.RELEASE_IF_UNUSED if unproven else Action.CONFIGURE)
        if phase in self._networks:
            return replace(claim, switchport=self._networks[phase], requested=self._is_own(phase), phase=phase)
        if phase is Phase.INSPECTION:
            return self._released(claim, Action.CONFIGURE)
        if not tenancy:
            return self._released(claim, Action.RELEASE_IF_OURS)
        if routing := tenancy.switchport.routing:
            if phase is not Phase.TENANT:
                return self._released(claim, Action.CONFIGURE)
            if not routing.addresses:
                message = f"Ironic holds no address for the rail on its port {port.address}"
                raise Refusal(Code.ADDRESS_NOT_STORED, message, "Run update_ironic first.")
        if phase is Phase.CLEANING and self._refuses_cleaning_on(tenancy):
            return self._released(claim, Action.CONFIGURE)
        if phase is not Phase.TENANT:
            self._warn_of_missing_network(phase)
            claim = replace(claim, phase=phase)
        if tenancy.requested:
            self._warn_of_phase_vlans(port, tenancy.switchport)
        return replace(claim, switchport=tenancy.switchport, requested=tenancy.requested)

    def _released(self, claim: PortClaim, action: Action) -> PortClaim:
        idle = self._networks.get(Phase.IDLE, SWITCH_DEFAULTS)
        return replace(claim, action=action, kind=Kind.IDLE, switchport=idle, requested=self._is_own(Phase.IDLE))

    def _is_own(self, phase: Phase) -> bool:
        return self._networks.get(phase) != self._settings.networks.get(phase)

    def _refuses_cleaning_on(self, tenancy: Tenancy) -> bool:
        """Whether to keep the node off its lessee's VLANs, which it has left for good by the time it is cleaned."""
        vlans, layout = tenancy.switchport.vlans(DEFAULT_VLAN), self._checked.layout
        by_extra = self._node.record["lessee"] and tenancy.requested
        is_its_own = by_extra and vlans - self._settings.shared_vlans(DEFAULT_VLAN)
        is_listed = any(self._settings.entry(vlan).tenant for vlan in vlans)
        by_profile = layout and any(local.network.tenant and local.vlan in vlans for local in layout.local_networks)
        if not (is_its_own or is_listed or by_profile):
            return False
        message = "there is no cleaning network, and it stays idle rather than be cleaned on its lessee's VLANs"
        self.problems.append(error(Code.NO_PHASE_NETWORK, self._node.name, message, "Set rackwire_cleaning_network."))
        return True

    def _warn_of_missing_network(self, phase: Phase) -> None:
        message = f"there is no {phase} network, so it is on its tenant's VLANs during {phase}"
        problem = warning(Code.NO_PHASE_NETWORK, self._node.name, message, f"Set rackwire_{NETWORK_KEYS[phase]}.")
        if problem not in self.problems:
            self.problems.append(problem)

    def _warn_of_phase_vlans(self, port: Port, switchport: Switchport) -> None:
        for phase, network in self._settings.networks.items():
            if shared := switchport.vlans(DEFAULT_VLAN) & network.vlans(DEFAULT_VLAN):
                message = f"port {port.address} gives its tenant VLAN {format_vlans(shared)}, of the {phase} network"
                self.problems.append(
                    warning(
                        Code.TENANT_ON_PHASE_VLAN,
                        self._node.name,
                        message,
                        "To forbid this, set rackwire_tenant_vlans.",
                    )
                )

    def _shared_bond(self, portgroup: Portgroup) -> SharedBond | None:
        """Describe the portgroup if it is on both switches of a pair. A job slice may lack the other switch."""
        identity, elsewhere = self._settings.identity, self._members_elsewhere(portgroup)
        here = [link for port, link in self._here if port.portgroup == portgroup.uuid]
        for pair in self._settings.pairs:
            peer = pair.names - identity.names
            is_on_peer = len(peer) == 1 and all(peer <= self._names_of(*cable) for cable in elsewhere)
            if here and elsewhere and is_on_peer:
                first = here if pair.first in identity.names else [link for _, link in elsewhere]
                derived = derived_id((link.port_id for link in first), identity.naming)
                stored, there = self._checked.pair_ids.get(portgroup.uuid), tuple(link.port_id for _, link in elsewhere)
                return SharedBond(portgroup.uuid, elsewhere[0][0], derived, stored, there)
        return None

    def _require_every_cable(self, portgroup: Portgroup) -> None:
        """A bond is never planned from a part of its members: the rest would be left behind on other settings."""
        members = (port for port in self._node.members(portgroup) if not port.link and not port.record["is_smartnic"])
        if unknown := [
            port.address for port in members if not port.record["local_link_connection"].get("network_type")
        ]:
            message = f"Ironic does not know where its member {', '.join(unknown)} is cabled"
            hint = "Set that port's local_link_connection, or take it out of the portgroup."
            raise Refusal(Code.CABLE_UNKNOWN, message, hint)

    def _require_one_class(self, portgroup: Portgroup) -> None:
        """A port-channel has one baseline, and a switch leaves out a member whose speed or policies differ."""
        names = {uuid: f"class {each.name}" for uuid, each in self._checked.classes.items()}
        members = (port for port in self._node.members(portgroup) if port.uuid in self._checked.hosts)
        by_class = {names.get(port.uuid, "no class"): port for port in members}
        if len(by_class) > 1:
            listed = " and ".join(f"port {port.address} is in {name}" for name, port in by_class.items())
            hint = "Correct their fields in Ironic, or rackwire_port_classes."
            raise Refusal(Code.CLASS_MISMATCH, f"a port-channel's members must be in one class, but {listed}", hint)

    def _require_one_switch(self, portgroup: Portgroup) -> None:
        if others := {host or link.switch for host, link in self._members_elsewhere(portgroup)}:
            switches = " and ".join(map(quoted, sorted([self._settings.host, *others])))
            own = self._settings.identity.names
            peers = sorted(name for pair in self._settings.pairs if pair.names & own for name in pair.names - own)
            paired = f"; rackwire_switch_pairs pairs {self._settings.host} with {quoted(peers[0])}" if peers else ""
            message = f"a port-channel cannot span the switches {switches}{paired}"
            raise Refusal(Code.PORTCHANNEL_SPANS_SWITCHES, message, SPANNING_HINT)

    def _members_elsewhere(self, portgroup: Portgroup) -> list[tuple[str | None, Link]]:
        """The cables of the portgroup's members on other switches, each with its inventory switch if it has one."""
        cables = ((self._checked.hosts.get(port.uuid), port.link) for port in self._node.members(portgroup))
        return [(host, link) for host, link in cables if link and host != self._settings.host]

    def _names_of(self, host: str | None, link: Link) -> frozenset[str]:
        """Every name by which rackwire_switch_pairs may mean the switch that this cable goes to."""
        info = link.switch_info or ""
        given = frozenset(name.lower() for name in (link.switch_id, info, info.partition(".")[0]) if name)
        return given | self._directory.switches[host].names if host else given
