"""What is asked of one switch, before anyone has looked at it. Every entry point produces this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from ..base.problems import Problem
from .deployment import Usage
from .gateways import GatewayClaim
from .marker import Kind
from .pairs import IdUse, SharedBond
from .phase import Phase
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


@dataclass(frozen=True)
class Request:
    """Claims that are granted together or not at all: a node's, or one operation's."""

    key: str  # the node's UUID, or the operation's place in its list
    node: str | None
    purpose: str  # the phase or the operation, as the diff shows it
    ports: tuple[PortClaim, ...] = ()
    channels: tuple[ChannelClaim, ...] = ()
    phase: Phase | None = None
    own_networks: tuple[Switchport, ...] = ()  # the node's own phase networks
    macs: frozenset[str] = frozenset()
    # Where Ironic has the node: all of its ports by UUID, each with its port ID if it is on this switch.
    ironic_ports: Mapping[str, str | None] | None = None
    usage: Usage | None = None  # likewise
    is_quarantined: bool = False  # by its record in Ironic
    is_staged: bool = False  # rackwire_phase puts it in another phase than its state does
    fingerprint: str | None = None  # of the node as it was read from Ironic
    state_since: str | None = None  # when the node's provision state last changed, as Ironic writes that
    spans_pair: bool = False
    shared_bonds: tuple[SharedBond, ...] = ()  # also while they are not bundled, since a stored ID stays reserved
    is_optional: bool = False  # nobody is waiting for it, so a refusal is only a warning
    restorations: tuple[Restoration, ...] = ()  # for an undo, which has no other claims

    @property
    def is_left_alone(self) -> bool:
        return not (self.channels or self.restorations) and all(claim.action is Action.LEAVE for claim in self.ports)

    @property
    def is_by_node_name(self) -> bool:
        """Whether it is an operation on whichever ports are marked for its node."""
        return any(claim.port_id is None for claim in self.ports)

    def left_alone(self) -> "Request":
        """A request that keeps the same ports as they are, so that they are not taken for abandoned."""
        return replace(self, ports=tuple(replace(claim, action=Action.LEAVE) for claim in self.ports), channels=())


@dataclass(frozen=True)
class SwitchIntent:
    requests: tuple[Request, ...] = ()
    sweep: bool = False  # whether ports that no request names may be released
    by_operations: bool = False  # single operations build on each other, while two nodes that name one port conflict
    undoes: str | None = None  # the ID of the change that its restorations take back
    gateways: tuple[GatewayClaim, ...] | None = None  # None leaves them all as they are
    problems: tuple[Problem, ...] = ()
    outdated: frozenset[str] = frozenset()  # UUIDs of nodes that have changed in Ironic since it was read
    surveys: Surveys = field(default_factory=Surveys)
    # Where each port has a chassis ID of its own, only the switch can tell which IDs are its own.
    doubted_ids: Mapping[str, Problem] = field(default_factory=dict)  # each with the warning for if it is not
    may_have_unplaced_ports: bool = False  # some of Ironic's ports have an ID by which no switch was found

    def stored_ids(self) -> tuple[IdUse, ...]:
        return tuple(
            IdUse(bond.stored_id, bond.portgroup, f"in Ironic, for {request.node}")
            for request in self.requests
            for bond in request.shared_bonds
            if bond.stored_id
        )

    def peer_hosts(self) -> set[str]:
        """The switches with which it is to share a port-channel."""
        bundled = (request for request in self.requests if request.channels)
        return {bond.peer for request in bundled for bond in request.shared_bonds if bond.peer}


class Whereabouts(StrEnum):
    """What became of an Ironic port whose UUID is in a marker, on an interface that it no longer claims."""

    MOVED = "moved"  # it is cabled to another known switch port
    DELETED = "deleted"  # the API answered 404, to credentials that see every node
    UNSEEN = "unseen"  # it answered 404, to credentials that may not
    UNLISTED = "unlisted"  # an export lacks it, which proves nothing
    UNCABLED = "uncabled"  # it exists, but has no link
    STAYS = "stays"  # it exists, and its node is stopped, left alone, out of scope or on an unknown switch
