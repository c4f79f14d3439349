"""What the gate knows apart from the two configurations: the evidence, and what other switches have."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from ...model.catalog import Catalog
from ...model.evidence import Evidence, NodeEvidence, Protection
from ...model.marker import Kind, Marker, read_marker
from ...model.overlay import OverlaySide, bears_our_name
from ...model.phase import Phase
from ...model.surveys import Surveys
from ...model.vlans import Vlans
from ..config import Gateway, Interface, SwitchConfig, Unclassed
from .verdicts import Verdict, protected


@dataclass(frozen=True)
class Grounds:
    host: str
    fabric: str
    default_vlan: int
    default_mtu: int
    phase_vlans: Vlans  # those of the phase networks
    shared_vlans: Vlans  # those too, and all others that are no one tenant's
    evidence: Evidence
    unclassed: Callable[[Interface | Gateway], Unclassed]  # as the switch's dialect has it
    surveys: Surveys = field(default_factory=Surveys)  # with this switch's own, as it was read for this plan
    uplink_vlans: Vlans = frozenset()  # those that may leave the switch
    has_blank_uplink: bool = False  # one with no VLAN set, which on Open vSwitch passes everything
    heard: frozenset[str] = frozenset()  # ports on which the switch has learned a MAC, or may have
    nodes_with_errors: frozenset[str] = frozenset()  # by name
    unseen_ports: frozenset[str] = frozenset()  # UUIDs that Ironic may be hiding from these credentials
    unsaved_markers: frozenset[str] = frozenset()  # ports that an interrupted run marked for the first time
    uplinks: frozenset[str] = frozenset()  # with the peer link, and with their members
    catalog: Catalog = field(default_factory=Catalog)
    tenant_of_vlan: Callable[[int], str | None] = lambda _: None  # as the inventory has it, by its name there
    tenant_of_vni: Callable[[int], str | None] = lambda _: None
    peer: OverlaySide | None = None
    unknown_peer: str | None = None  # the other switch of its pair, if that could not be read
    # Whether the network team has said that the node with this name or UUID may have the ports that it is given.
    vouches_for: Callable[[str | None, str | None], bool] = lambda _name, _uuid: False
    has_unnamed_peer: bool = False  # it is one of a pair, and the inventory does not say with which switch
    may_go_unread: Callable[[str], bool] = lambda _switch: False

    @cached_property
    def unread_switches(self) -> list[str]:
        """Those of the inventory that this run has not read. Ironic may no longer show who is running there."""
        unread = (host for host in self.evidence.segments if host not in self.surveys.by_host)
        return [host for host in unread if not self.may_go_unread(host)]

    @cached_property
    def outside_switches(self) -> list[str]:
        """Those that the inventory lacks, as a job slice does, and on which Ironic shows a tenant's server."""
        outside = (each for each in self.evidence.lookups.tenants_by_host if each not in self.evidence.segments)
        return [each for each in outside if not self.may_go_unread(each)]

    @cached_property
    def has_tenants(self) -> bool:
        own = self.surveys.by_host.get(self.host)
        return bool(self.evidence.requested or self.evidence.lookups.tenants_by_host or (own and own.holdings))

    @property
    def may_have_tenants_elsewhere(self) -> bool:
        """A run that has read only a few nodes, or none, cannot take the site for one without tenants."""
        return self.has_tenants or self.evidence.lacks_nodes or bool(self.catalog.tenants)

    @property
    def unused_vlans(self) -> Vlans:
        """The VLANs on which a port waits for a tenant."""
        return self.phase_vlans | {self.default_vlan}

    @property
    def cure_for_old_records(self) -> str:
        """What to do about a record that is older than a marker. From the API, that means a restored database."""
        if self.evidence.is_export:
            return "Export again, or use the API."
        return (
            "If Ironic was restored from a backup, check the node's record. Then use disown_port, and rackwire_adopt."
        )

    def marker(self, interface: Interface | Gateway) -> Marker | None:
        marker = read_marker(interface.description)
        return marker if marker and marker.fabric == self.fabric else None

    def pruned(self, before: SwitchConfig, after: SwitchConfig) -> Vlans:
        """The VLANs of our own making that go."""
        gone = before.vlans.keys() - after.vlans.keys()
        return frozenset(vlan for vlan in gone if bears_our_name(before.vlans[vlan], self.fabric, vlan))

    def serves_only_its_ports(self, gateway: Gateway) -> bool:
        """Whether an address says nothing of who uses it, since it is in a VRF, or other leaves have its twin."""
        return bool(gateway.vrf or ((marker := self.marker(gateway)) and marker.follows_ports))

    def may_be_running(self, marker: Marker | None) -> bool:
        """Whether the server that a port is marked for may be in its tenant's hands."""
        return self.evidence.proven_phase(marker) in (None, Phase.TENANT)

    def protection(self, node: NodeEvidence) -> Protection | None:
        # What this switch's own policy says is known for certain, and is among its errors.
        has_error = node.name in self.nodes_with_errors or node.refused_on - {self.host}
        return node.protection or (Protection.HAS_ERROR if has_error else None)

    def protecting(self, marker: Marker) -> Verdict | None:
        """The verdict that forbids any loss to the server that a port is marked for, if it is protected."""
        if marker.uuid in self.unseen_ports:
            return protected(marker.label, Protection.UNSEEN)
        # Its Ironic port may have been deleted, or made anew.
        node = self.evidence.node_of(marker) or self.evidence.namesake_of(marker)
        if not node:
            return None
        is_gone = marker.kind is Kind.PORT and marker.uuid not in self.evidence.ports
        may_be_remade = is_gone and node.has_uncabled_port and node.phase in (None, Phase.TENANT)
        protection = self.protection(node) or (Protection.UNCABLED if may_be_remade else None)
        return protected(node.name, protection) if protection else None
