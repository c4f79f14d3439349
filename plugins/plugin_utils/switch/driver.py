"""What a switch family's folder provides: a record, a driver that talks, and a dialect that only computes."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from typing import Any, Protocol

from ..base.codes import Code
from ..base.problems import Refusal
from ..base.variables import Variables
from ..intent.settings import Safety
from ..model.attributes import PortSettings
from ..model.baseline import LineRules
from ..model.gateways import GatewayClaim
from ..model.identity import Traits
from ..model.marker import Marker
from ..model.overlay import Receipt, VniClaim, VrfClaim
from ..model.portnames import PortNaming
from ..model.translation import describe_tags
from .checkup import Checkup
from .config import (
    ExpressedGateway,
    Gateway,
    Interface,
    Neighbour,
    OverlayStatus,
    Status,
    SwitchConfig,
    Unclassed,
    WantedInterface,
)
from .errors import Unreadable
from .fragment import Fragment
from .overlay import Extension, Vni, Vrf
from .plan import Plan
from .transport import TransportKind


class Capability(Enum):
    """What some models of a family can do. The planner asks for nothing else, and a dialect may still refuse."""

    GATEWAYS = auto()
    PORT_MTU = auto()
    ROUTED_PORTS = auto()
    TRANSLATION = auto()  # of a trunk's tags
    ROUTED_TRANSLATION = auto()  # also to a VLAN for which the switch has a gateway
    TIMED_COMMIT = auto()  # it can undo a change by itself unless that is confirmed
    EVPN_PAIR = auto()  # two switches share a port-channel by EVPN multihoming
    PEER_LINK_PAIR = auto()  # they share one by giving it the same ID, as in an MLAG or a vPC
    PAIRS_BY_NAME = auto()  # that ID is the port-channel's own number
    CHASSIS_ID_PER_PORT = auto()  # LLDP may send each port's own MAC as the chassis ID
    DATAPATH_ID = auto()  # its MAC has a second spelling, as an OpenFlow datapath ID


@dataclass(frozen=True)
class Family:
    """All that the rest of the collection knows about a family of switches."""

    name: str  # for people
    network_os: tuple[str, ...]  # values of ansible_network_os, the usual one first
    ini_drivers: tuple[str, ...]  # in Ironic's switch files, the usual one first
    transport: TransportKind
    naming: PortNaming
    longest_description: int
    capabilities: frozenset[Capability]
    driver: Callable[["Family", Any, Safety], "Driver"]  # takes a transport of its kind
    checkup: Callable[[Any], Checkup]  # likewise
    # By another family's driver in a switch file, the `name:`s in `device_params` that pick this family instead.
    ini_devices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Gives the variables for those keys of its entry in a switch file that are not simply its options.
    ini_variables: Callable[[Mapping[str, str]], dict[str, object]] = lambda _: {}
    # All that its vendor's NETCONF plugin would give us. With it, that vendor's collection need not be installed.
    ncclient_handler: str | None = None
    gateway_protocol: str = "VRRP"  # by which two leaves share a gateway
    driver_name: str | None = None  # its rackwire_driver, if no ansible_network_os tells it
    options: tuple[str, ...] = ()  # its own variables without their prefix, which are also keys in a switch file
    # Gives the record of one switch, with that switch's options worked in.
    with_options: Callable[["Family", Variables], "Family"] = lambda family, _: family
    line_rules: LineRules | None = None  # the lines that a baseline may hold; None if it takes none
    has_default_vlan: bool = True
    shuts_on_the_way: bool = False  # a port may be shut halfway into or out of a port-channel or a rail

    @property
    def traits(self) -> Traits:
        return Traits(
            self.naming,
            has_chassis_id_per_port=self.can(Capability.CHASSIS_ID_PER_PORT),
            has_datapath_id=self.can(Capability.DATAPATH_ID),
            has_peer_link=self.can(Capability.PEER_LINK_PAIR),
            gateway_protocol=self.gateway_protocol if self.can(Capability.GATEWAYS) else None,
            line_rules=self.line_rules,
            has_default_vlan=self.has_default_vlan,
        )

    @property
    def selection(self) -> dict[str, str]:
        """The host variable that picks this family."""
        return {"rackwire_driver": self.driver_name} if self.driver_name else {"ansible_network_os": self.network_os[0]}

    def unsuited(self, connection: str) -> tuple[str, str]:
        """The message and the hint for a host with this ansible_connection, which is not of the family's transport."""
        message = f"the connection {connection} does not suit its {' '.join(self.selection)}"
        return message, f"Set ansible_connection to {' or '.join(self.transport.value)}."

    def connect(self, transport: object, safety: Safety) -> "Driver":
        return self.driver(self, transport, safety)

    def can(self, capability: Capability) -> bool:
        return capability in self.capabilities


class OverlayDialect(Protocol):
    """Each method follows how the leaf does such things already, and raises Refusal if it cannot be told or done."""

    @property
    def lacks(self) -> Sequence[str]:
        """What the network team has yet to set up, before the leaf can have any VNI from us."""

    def express_vni(self, claim: VniClaim, receipt: Receipt, config: SwitchConfig) -> Vni:
        """The mapping as it would read back. Without a target in the claim, it takes the switch's automatic ones."""

    def express_vrf(self, claim: VrfClaim, marker: Marker, config: SwitchConfig, spare_vlans: Iterable[int]) -> Vrf:
        """Likewise. If its L3 VNI takes a VLAN, that is the first of `spare_vlans` that the switch can have."""

    def vlan_with_vni(self, name: str) -> str:
        """What `SwitchConfig.vlans` has for a new VLAN of this name, if it is to have a VNI."""

    def show(self, extension: Extension) -> str: ...

    def show_absent(self, extension: Extension, plan: Plan) -> str:
        """Those of its headings that are there without it, so that no diff seems to make or remove them."""
        return ""


class Dialect(Protocol):
    """What one switch, as it was read, can be told, and in which words. It does no I/O, so neither does the planner."""

    @property
    def default_vlan(self) -> int: ...

    @property
    def default_mtu(self) -> int: ...

    @property
    def channel_numbers(self) -> range: ...

    def channel_name(self, number: int) -> str: ...

    def new_vlan(self, vlan: int, existing: int, name: str | None) -> str:
        """The name that a new VLAN would get, if that is to be `name` or else any.

        Raises Refusal if the switch cannot add it to the `existing` number.
        """

    @property
    def overlay(self) -> OverlayDialect | None:
        """None in a family that cannot have VNIs."""

    def express(self, wanted: WantedInterface, config: SwitchConfig, joining: Sequence[Interface] = ()) -> Interface:
        """The interface as it would read back, after the least change to `config` that gives it the wanted settings.

        For a port-channel, `joining` has all the members that it is to have: one without members yet takes from them
        what it must share with them. Raises Refusal if the switch cannot do it.
        """

    def shut(self, name: str, description: str, config: SwitchConfig) -> Interface:
        """The physical port as it would read back with its link shut and this description, and all else as it is.

        It never refuses, whatever someone has put on the port. Only if the switch itself would take no edit of the port
        does it come back unchanged, since to send one would fail the whole switch's change.
        """

    def express_gateway(self, claim: GatewayClaim, description: str, config: SwitchConfig) -> ExpressedGateway:
        """The gateway as it would read back. Raises Refusal if the switch cannot do it."""

    def unclassed(self, interface: Interface | Gateway) -> Unclassed:
        """The parts of its record whose change the gate must take for a loss.

        Those are all but the listed ones: what spells an attribute or a gateway's limits, and what is known harmless.
        """

    def show(self, interface: Interface | Gateway) -> str:
        """Its configuration in the vendor's own syntax, for the diff. It leaves out any line that may hold a secret."""

    def show_rest(self, plan: Plan) -> tuple[str, str]:
        """What the plan changes outside interfaces, as it is before and after, for the diff."""

    def fragment(self, fragment: Fragment) -> str:
        """Its parts and its notes in the vendor's text form, to load after a configuration that has none of them.

        It has no line of an object's that we do not set, since those are someone else's and may hold a secret.
        """

    def render(self, plan: Plan) -> list[str]:
        """The plan's commands, in an order that never puts a port on a VLAN that it has neither before nor after.

        They are for people: where one only carries someone's setting along, what may be a secret is hidden.
        """


@dataclass(frozen=True)
class SwitchState:
    config: SwitchConfig
    dialect: Dialect
    unread: tuple[Unreadable, ...] = ()  # what the dialect had to do without, so that it may not foresee a refusal
    # Asks the switch for `PairSide.identity`.
    pair_identity: Callable[[], str | None] = lambda: None
    # Switch-wide and VLAN settings that would defeat a correct-looking port, whether or not a port has met them yet.
    traps: tuple[Refusal, ...] = ()
    cannot_save: Refusal | None = None  # why a reboot may undo any change; its dialect then agrees only to `shut`


@dataclass(frozen=True)
class SavedState:
    config: SwitchConfig
    save_commands: tuple[str, ...]  # for the result and its digest
    is_behind: bool = False  # it is not shown, so `config` is the active one, but a change of ours may be missing


class Driver(Protocol):
    """One session with one switch. Any method may raise SwitchError."""

    @property
    def family(self) -> Family: ...

    def read(self) -> SwitchState:
        """Read the active configuration, with every fact that the dialect will need."""

    def port_aliases(self) -> Mapping[str, str]:
        """The other port IDs that the switch's LLDP may send, each with its interface."""

    def neighbours(self, ports: Collection[str]) -> Mapping[str, Sequence[Neighbour]]: ...

    def status(self, config: SwitchConfig) -> Status: ...

    def overlay_status(self) -> OverlayStatus | None:
        """None if it has no VTEP, or its family cannot say."""

    def chassis_ids(self) -> frozenset[str]:
        """The switch's own IDs, spelt canonically: those of a stack's members or of its ports too, or none."""

    def has_pending_change(self) -> bool:
        """Whether anyone's change awaits its confirmation, so that what `read` gives may yet be undone."""

    def uncommitted(self) -> Mapping[str, SwitchConfig | None]:
        """What the switch would have if others committed their pending work, by what that is called. None if hidden."""

    def saved(self) -> SavedState | None:
        """Read what the switch would have after a reboot. None if that is what it has now, or is not shown."""

    def lock(self) -> bool:
        """Wait for other runs, and take the switch's lock if it has one. False if there is nothing to wait for."""

    def push(self, plan: Plan, *, provisional: bool) -> None:
        """Make the plan active. If provisional, the switch undoes it by itself, where it can, unless confirmed.

        Raises Busy only if nothing has been changed.
        """

    @property
    def will_revert(self) -> bool:
        """Whether the switch would now go back, or stay as it was, if we never reached it again."""

    def confirm(self) -> None:
        """Make the push final, and save. Raises unless both are certain."""

    def abort(self) -> None:
        """Undo the push by the switch's own means, if it has any."""

    def unlock(self) -> None: ...

    def reconnect(self) -> None: ...


def fields_but(record: Any, *classed: str) -> dict[Hashable, str]:
    """For `Dialect.unclassed`: a record's fields other than these, so that one which is added later is guarded."""
    return {
        (each.name, repr(getattr(record, each.name))): each.name for each in fields(record) if each.name not in classed
    }


def require_room(joining: Sequence[Interface], most: int) -> None:
    """Refuse a port-channel with more members than the switch takes."""
    if len(joining) > most:
        message = f"a port-channel of {len(joining)} ports is too large for the switch"
        raise Refusal(Code.SWITCH_LIMIT, message, f"Use at most {most}.")


def cannot_translate(wanted: PortSettings, why: str, remedy: str = "") -> Refusal:
    plain = "each network its VLAN's own tag, without a segmentation_id or vlan_translation."
    hint = f"{remedy} Or give {plain}" if remedy else f"Give {plain}"
    return Refusal(Code.SWITCH_LIMIT, f"it needs {describe_tags(wanted.translation)}, but {why}", hint)


def shut_gateway(name: str) -> Refusal:
    """The caveat for a gateway of ours that someone has shut. We never bring one up against their will."""
    return Refusal(
        Code.SHUT_BY_HAND, f"{name} was shut by someone, and stays shut", "Bring it up on the switch.", port=name
    )
