"""What is asked of one switch, before anyone has looked at it. Every entry point produces this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from ..base.codec import OneOfSeveral
from ..base.problems import Problem
from .deployment import Usage
from .gateways import GatewayClaim
from .marker import Kind
from .overlay import OverlayRestoration
from .pairs import IdUse, SharedBond
from .phase import Phase
from .routing import Routing
from .states import Restoration
from .surveys import Surveys
from .switchport import SWITCH_DEFAULTS, Aggregation, Switchport


class Action(StrEnum):
    CONFIGURE = "configure"
    RELEASE_IF_OURS = "release-if-ours"
    RELEASE_IF_UNUSED = "release-if-unused"  # if it is ours, or free and in rackwire_idle_ports
    LEAVE = "leave"  # change nothing, and let nobody else take it
    HOLD = "hold"  # quarantine it
    ENABLE = "enable"  # lift a quarantine
    DISOWN = "disown"  # remove our marker, and nothing else


@dataclass(frozen=True)
class PortClaim:
    port_id: str | None  # as the requester spells it; None is every port that bears the request's node name
    action: Action
    switchport: Switchport = SWITCH_DEFAULTS
    kind: Kind = Kind.PORT
    label: str | None = None  # None keeps the label that the port has
    uuid: str | None = None
    portgroup: str | None = None  # also while the port is not bundled
    channel: str | None = None  # the port-channel to join: a portgroup's UUID, or an interface name
    requested: bool = False  # its VLANs come from Ironic's data, not from the network team
    phase: Phase | None = None  # its node's, unless that is the idle or the tenant phase
    port_class: str | None = None  # as a marker spells it
    is_fixed: bool = False  # its settings are its class's network


@dataclass(frozen=True)
class ChannelClaim:
    key: str  # a portgroup's UUID, or for Kind.MANUAL an interface name
    kind: Kind
    label: str = ""
    switchport: Switchport | None = None  # None deletes it
    aggregation: Aggregation = Aggregation.LACP
    multihomed: str | None = None  # where it spans a pair: the name that both switches know it by
    peer: str | None = None  # the other switch, where an operation makes it across a pair
    requested: bool = False  # its VLANs come from Ironic's call, not from the network team
    port_class: str | None = None  # its members', as a marker spells it


@dataclass(frozen=True)
class Request(OneOfSeveral):
    """Claims that are granted together or not at all."""

    key: str  # the node's UUID, the operation's place in its list, or an interface's name
    node: str | None
    purpose: str  # the phase or the operation, as the diff shows it
    ports: tuple[PortClaim, ...] = ()
    channels: tuple[ChannelClaim, ...] = ()
    spans_pair: bool = False
    # The rest is what Ironic shows of the node, if it was asked.
    phase: Phase | None = None  # the one that it is to be put in
    macs: frozenset[str] = frozenset()
    ironic_ports: Mapping[str, str | None] | None = None  # by UUID, each with its port ID if it is on this switch
    usage: Usage | None = None
    own_networks: tuple[Switchport, ...] = ()  # its own phase networks
    rails: Mapping[str, Routing] = field(default_factory=dict)  # the switch's ends of those that it holds, by port UUID

    @property
    def is_left_alone(self) -> bool:
        return not self.channels and all(claim.action is Action.LEAVE for claim in self.ports)

    def left_alone(self) -> Self:
        """A request that keeps the same ports as they are, so that they are not taken for abandoned."""
        return replace(self, ports=tuple(replace(claim, action=Action.LEAVE) for claim in self.ports), channels=())


@dataclass(frozen=True)
class NodeRequest(Request):
    """What Ironic asks for one node."""

    is_quarantined: bool = False  # by its record in Ironic
    spares_fixed_ports: bool = False  # a port that has its class's network stays as it is
    is_staged: bool = False  # rackwire_phase puts it in another phase than its state does
    fingerprint: str | None = None  # of the node as it was read from Ironic
    state_since: str | None = None  # when the node's provision state last changed, as Ironic writes that
    shared_bonds: tuple[SharedBond, ...] = ()  # also while they are not bundled, since a stored ID stays reserved


@dataclass(frozen=True)
class ReleaseRequest(Request):
    """A port that the planner itself finds to be no node's, and puts on the idle network."""

    is_optional: bool = False  # nobody is waiting for it, so a refusal is only a warning


@dataclass(frozen=True)
class OperationRequest(Request):
    """One of `rackwire_operations`."""

    @property
    def is_by_node_name(self) -> bool:
        """Whether it is for whichever ports are marked for its node."""
        return any(claim.port_id is None for claim in self.ports)


@dataclass(frozen=True)
class UndoRequest(Request):
    """Interfaces that go back together. The planner works out their claims."""

    restorations: tuple[Restoration, ...] = ()

    @property
    def is_left_alone(self) -> bool:
        return not self.restorations


@dataclass(frozen=True)
class Peer:
    """The other switch of a pair."""

    host: str
    is_in_run: bool = False
    shares_vnis: bool = False  # the inventory asks for some, so what a port needs on one switch, the other gets too
    is_missing: bool = False  # the inventory lacks it: its name is misspelt, or it is in another job slice


@dataclass(frozen=True)
class SwitchIntent(OneOfSeveral):
    """All the requests of one run for one switch, which are of one kind."""

    requests: tuple[Request, ...] = ()
    problems: tuple[Problem, ...] = ()
    surveys: Surveys = field(default_factory=Surveys)
    peer: Peer | None = None

    @property
    def has_work(self) -> bool:
        """Whether the switch must be looked at."""
        return bool(self.requests)

    @property
    def nodes(self) -> list[NodeRequest]:
        return [request for request in self.requests if isinstance(request, NodeRequest)]

    @property
    def is_for_whole_switch(self) -> bool:
        """Whether ports that no request names are seen to as well."""
        return False

    def stored_ids(self) -> tuple[IdUse, ...]:
        return tuple(
            IdUse(bond.stored_id, bond.portgroup, f"in Ironic, for {request.node}")
            for request in self.nodes
            for bond in request.shared_bonds
            if bond.stored_id
        )

    def peer_hosts(self) -> set[str]:
        """The switches with which it is to share a port-channel."""
        bundled = (request for request in self.nodes if request.channels)
        return {bond.peer for request in bundled for bond in request.shared_bonds if bond.peer}


@dataclass(frozen=True)
class NodesIntent(SwitchIntent):
    """What Ironic asks for. Two nodes that name one port conflict."""

    requests: tuple[NodeRequest, ...] = ()
    sweep: bool = False  # it is about every node, so ports that no request names may be released
    gateways: tuple[GatewayClaim, ...] | None = None  # None leaves them all as they are
    standing_gateways: tuple[GatewayClaim, ...] = ()  # those that a run for some nodes leaves, and `verify` checks
    outdated: frozenset[str] = frozenset()  # UUIDs of nodes that have changed in Ironic since it was read
    # Where each port has a chassis ID of its own, only the switch can tell which IDs are its own.
    doubted_ids: Mapping[str, Problem] = field(default_factory=dict)  # each with the warning for if it is not
    may_have_unplaced_ports: bool = False  # some of Ironic's ports have an ID by which no switch was found
    contested_gateways: Mapping[str, str] = field(default_factory=dict)  # by network, the node that has its address

    @property
    def has_work(self) -> bool:
        return True

    @property
    def is_for_whole_switch(self) -> bool:
        return self.sweep


@dataclass(frozen=True)
class OperationsIntent(SwitchIntent):
    """Single operations, each of which builds on those before it."""

    requests: tuple[OperationRequest, ...] = ()
    follows_peer: bool = False  # they were the peer's, and this switch is to have the same VNIs


@dataclass(frozen=True)
class UndoIntent(SwitchIntent):
    requests: tuple[UndoRequest, ...] = ()
    undoes: str = ""  # the ID of the change
    overlay: tuple[OverlayRestoration, ...] = ()
    follows_overlay: bool = False  # the change gave it a VNI or a VRF, or took one, perhaps only for its peer's sake

    @property
    def has_work(self) -> bool:
        return bool(self.requests) or self.follows_overlay


class Whereabouts(StrEnum):
    """What became of an Ironic port whose UUID is in a marker, on an interface that it no longer claims."""

    MOVED = "moved"  # it is cabled to another known switch port
    DELETED = "deleted"  # the API answered 404, to credentials that see every node
    UNSEEN = "unseen"  # it answered 404, to credentials that may not
    UNLISTED = "unlisted"  # an export lacks it, which proves nothing
    UNCABLED = "uncabled"  # it exists, but has no link
    STAYS = "stays"  # it exists, and its node is stopped, left alone, out of scope or on an unknown switch
