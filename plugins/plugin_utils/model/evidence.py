"""What this run's reading of Ironic shows of each node. The gate decides by it which losses may happen."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

from ..base.packed import Derived
from .deployment import Standing, Usage
from .holdings import Holding, HoldingIndex
from .marker import Kind, Marker
from .phase import DEPLOYED_PHASES, Phase
from .port_classes import CLASS_TENANT
from .vlans import Vlans

# A node is in these only between two deployments. It is provisioned for a rebuild too.
_BETWEEN_DEPLOYMENTS = (Phase.IDLE, Phase.INSPECTION, Phase.CLEANING)
# By IP version, the length of the prefixes by which addresses are looked up.
_BLOCK_LENGTH = {4: 24, 6: 64}


class Protection(StrEnum):
    """Why a server that may be running must lose nothing in this run."""

    HAS_ERROR = "has-error"
    LEFT_ALONE = "left-alone"  # it is in maintenance, a conductor holds it, or its state has no phase
    UNPROVEN = "unproven"  # it is in a state in which live servers wait to be adopted
    OUTSIDE_RUN = "outside-run"  # rackwire_nodes or rackwire_ironic_shards leaves it out
    UNSEEN = "unseen"  # Ironic answers 404, to credentials that do not see every node
    UNCABLED = "uncabled"  # its port is gone, and it has one without a cable, as after Ironic was rebuilt


@dataclass(frozen=True)
class NodeEvidence:
    name: str
    uuid: str = ""
    usage: Usage = field(default_factory=Usage)
    is_unproven: bool = False  # it is in a state in which live servers wait to be adopted
    is_quarantined: bool = False
    switches: frozenset[str] = frozenset()  # those of the inventory that it is cabled to
    fingerprint: str = ""  # shows whether it has changed since; empty if this run may not change it
    phase: Phase | None = None  # the one that its provision state proves, whatever rackwire_phase says
    state_since: str | None = None  # when its provision state last changed, as Ironic writes that
    protection: Protection | None = None
    refused_on: frozenset[str] = frozenset()  # the switches whose policy can be seen to refuse it
    own_vlans: Vlans = frozenset()  # of its own phase networks
    has_uncabled_port: bool = False
    addresses: tuple[str, ...] = ()  # all that it holds
    needed_addresses: tuple[str, ...] = ()  # those on networks that its profile gives it


@dataclass(frozen=True)
class PortEvidence:
    node: str  # a UUID
    host: str | None = None  # the inventory switch that it is cabled to
    outside_switch: str | None = None  # or else the switch as Ironic names it
    switch_id: str | None = None  # the chassis ID in its link
    port_id: str | None = None  # as its link spells it


@dataclass(frozen=True)
class EvidenceIndex:
    """Finds nodes, by their UUIDs, and other facts of the fleet without reading every node or port."""

    by_name: Mapping[str, str]
    by_deployment: Mapping[str, str]  # by the node as a marker's deployment has it, where that fits only one
    by_block: Mapping[str, tuple[str, ...]]  # those that hold an address in each prefix
    switch_ids: Mapping[str, frozenset[str]]  # the chassis IDs in the links to each switch of the inventory
    outside_switches: Mapping[str, int]  # how many ports Ironic cables to each other switch
    requested: HoldingIndex
    tenants_by_host: Mapping[
        str, frozenset[str]
    ]  # whose servers may be running on each switch, in the inventory or not

    @classmethod
    def of(cls, evidence: "Evidence") -> "EvidenceIndex":
        alike, by_block, switch_ids = defaultdict(list), defaultdict(list), defaultdict(set)
        tenants = defaultdict(set)
        for uuid, node in evidence.nodes.items():
            alike[node.usage.node].append(uuid)
            for block in dict.fromkeys(map(_block_of, node.addresses)):
                by_block[block].append(uuid)
        for port in evidence.ports.values():
            if port.host and port.switch_id:
                switch_ids[port.host].add(port.switch_id)
            switch, owner = port.host or port.outside_switch, evidence.nodes.get(port.node)
            if switch and owner and owner.usage.tenant and owner.phase in (None, *DEPLOYED_PHASES):
                tenants[switch].add(owner.usage.tenant)
        return cls(
            by_name={node.name: uuid for uuid, node in evidence.nodes.items()},
            by_deployment={key: uuids[0] for key, uuids in alike.items() if len(uuids) == 1},
            by_block={block: tuple(uuids) for block, uuids in by_block.items()},
            switch_ids={host: frozenset(ids) for host, ids in switch_ids.items()},
            outside_switches=Counter(port.outside_switch for port in evidence.ports.values() if port.outside_switch),
            requested=HoldingIndex.of((evidence.segments.get(each.host), each) for each in evidence.requested),
            tenants_by_host={host: frozenset(each) for host, each in tenants.items()},
        )

    def blocks_of(self, prefix: IPv4Network | IPv6Network) -> Iterable[str]:
        """The keys of `by_block` that may overlap the prefix. For a very wide one, it is less work to try them all."""
        length = _BLOCK_LENGTH[prefix.version]
        if prefix.prefixlen >= length:
            return [str(prefix.supernet(new_prefix=length))]
        if 2 ** (length - prefix.prefixlen) <= len(self.by_block):
            return map(str, prefix.subnets(new_prefix=length))
        return sorted((block for block in self.by_block if ip_network(block).network_address in prefix), key=ip_network)


def _block_of(address: str) -> str:
    host = ip_address(address)
    return str(ip_network((host, _BLOCK_LENGTH[host.version]), strict=False))


@dataclass(frozen=True)
class Evidence:
    """It is empty for single operations that cannot ask Ironic."""

    nodes: Mapping[str, NodeEvidence] = field(default_factory=dict)  # by UUID
    ports: Mapping[str, PortEvidence] = field(default_factory=dict)  # by UUID; some may be of nodes that were not read
    is_stale: bool = False  # it is an old export, so no state in it proves anything
    is_export: bool = False
    lacks_nodes: bool = False  # only those were read that a call of Ironic's moves to a phase network
    requested: Collection[Holding] = ()  # the VLANs that Ironic asks for tenants' running nodes
    segments: Mapping[str, str | None] = field(default_factory=dict)  # of every switch of the inventory
    profile_vlans: Mapping[str, str] = field(default_factory=dict)  # those that profiles give, by segment or ""
    index: EvidenceIndex | None = None  # if it is known already

    @cached_property
    def lookups(self) -> EvidenceIndex:
        return self.index or EvidenceIndex.of(self)

    @cached_property
    def nodes_by_name(self) -> Mapping[str, NodeEvidence]:
        return Derived(self.lookups.by_name, self.nodes.get)

    def addresses_in(self, prefixes: Collection[IPv4Network | IPv6Network]) -> Iterator[tuple[NodeEvidence, str]]:
        """Each address that a node holds in any of these, with that node."""
        blocks = (block for prefix in prefixes for block in self.lookups.blocks_of(prefix))
        for uuid in dict.fromkeys(uuid for block in blocks for uuid in self.lookups.by_block.get(block, ())):
            node = self.nodes[uuid]
            yield from ((node, each) for each in node.addresses if any(ip_address(each) in p for p in prefixes))

    def namesake_of(self, marker: Marker) -> NodeEvidence | None:
        """The node whose name is the marker's label. That may be a reason for caution, but never proves anything."""
        names = self.lookups.by_name if "~" in marker.label else ()
        shortened = (self.nodes_by_name[name] for name in names if marker.is_labelled(name))
        return self.nodes_by_name.get(marker.label) or next(shortened, None)

    def node_of(self, marker: Marker | None) -> NodeEvidence | None:
        """The node of the marker's Ironic port or, if that is gone, of its deployment."""
        if marker and marker.uuid and marker.uuid in self.ports:
            return self.nodes.get(self.ports[marker.uuid].node)
        if not (marker and marker.deployment):
            return None
        uuid = self.lookups.by_deployment.get(marker.deployment.node)
        return None if uuid is None else self.nodes[uuid]

    def standing(self, marker: Marker | None) -> Standing:
        node = self.node_of(marker)
        return node.usage.standing(marker.deployment, marker.tenant) if marker and node else Standing.UNRECORDED

    def proven_phase(self, marker: Marker | None) -> Phase | None:
        """The phase of the marker's node, if Ironic's word for it is about the deployment that the marker records.

        A fixed port has none, since it is in use in every phase.
        """
        node, standing = self.node_of(marker), self.standing(marker)
        if not node or self.is_stale or standing.proves_nothing or (marker and marker.is_fixed):
            return None
        # The same record cannot have got there from `active` without a tear-down.
        has_come_back = node.is_unproven and node.usage.created and standing in (Standing.LATER, Standing.REDEPLOYED)
        return Phase.IDLE if has_come_back else node.phase

    def may_have_a_server(self, marker: Marker | None) -> bool:
        """Whether a tenant may be using the port that has this marker, or none."""
        is_unused = marker and (marker.kind is Kind.IDLE or marker.off)
        return not is_unused and self.proven_phase(marker) in (None, Phase.TENANT)

    def shows_redeployed(self, marker: Marker | None) -> bool:
        return not self.is_stale and self.standing(marker) is Standing.REDEPLOYED

    def shows_torn_down(self, marker: Marker | None) -> bool:
        return self.proven_phase(marker) in _BETWEEN_DEPLOYMENTS

    def shows_still_deployed(self, marker: Marker) -> bool:
        """Whether Ironic shows that the server on the port is still in the hands of the marker's tenant."""
        is_shown = self.node_of(marker) and not (self.is_stale or self.standing(marker).proves_nothing)
        return bool(is_shown) and not self.shows_torn_down(marker) and self.tenant_of(marker) == marker.tenant

    def tenant_of(self, marker: Marker) -> str | None:
        """Whose server is on the port now. A tenant that Ironic merely lacks is still the marker's."""
        if marker.is_fixed:
            return CLASS_TENANT
        node = self.node_of(marker)
        if not node or self.standing(marker) is Standing.OLDER:
            return marker.tenant
        has_ended = self.shows_redeployed(marker) or self.shows_torn_down(marker)
        return node.usage.tenant if has_ended else node.usage.tenant or marker.tenant

    def neighbours_of(self, host: str) -> Iterator[str]:
        return (other for other in self.segments if self.is_neighbour(other, host))

    def is_neighbour(self, other: str, host: str) -> bool:
        """Whether it is another switch on which a VLAN ID means the same. One without a segment may be on any."""
        own, segment = self.segments.get(host), self.segments.get(other)
        return other != host and other in self.segments and (segment or own) == (own or segment)
