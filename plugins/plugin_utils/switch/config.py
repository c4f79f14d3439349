"""A switch's configuration in no vendor's words. Each driver keeps its own record beside, in `syntax`."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import IPv4Interface, IPv4Network, IPv6Interface, IPv6Network, ip_interface
from typing import Any

from ..base.problems import Refusal
from ..model.attributes import ATTRIBUTES, READ_BACK, Attribute, PortSettings, differing
from ..model.port_states import PortState
from ..model.switching import Switching
from ..model.vlans import Vlans
from .errors import Unreadable
from .overlay import Statement, Vni, VniStatus, Vrf
from .traps import VlanTraps

HIDDEN = "..."  # in the place of the part of a line that may be a secret
# What switches print for something that a neighbour did not send.
_PLACEHOLDERS = frozenset({"null", "(null)", "not advertised", "not received", "n/a", "-", "--", '""'})


# The parts of a driver's record that no rule has classed, each with words for it that hold no secret.
Unclassed = Mapping[Hashable, str]


@dataclass(frozen=True)
class WantedInterface(PortSettings):
    """The settings that the planner asks for. A dialect says what the switch would make of them.

    Of its `lines`, the interface gets those that it can have. It keeps its others, but for `without_lines`.
    """

    name: str
    is_channel: bool = False
    edge: bool = False  # forward at once, and negotiate no trunk; False leaves that as it is
    has_shut_members: bool = False  # a port-channel on a disabled network, whose VLANs need lead nowhere
    detach: bool = False  # it may be taken out of any template that is in the way, keeping what that gave it
    other_half: str | None = None  # for a new half of a pair, the `style` of the one that it is to join
    peers_style: str | None = None  # for any half, that of the other, if it was read
    without_lines: frozenset[str] = frozenset()  # of the baseline that it leaves


@dataclass(frozen=True, eq=False)
class Interface(PortSettings):
    """A port or port-channel as the switch shows it, or will once it has been changed. Only drivers fill these in."""

    name: str
    is_channel: bool = False
    syntax: Any = None  # the driver's own record, with the details that we do not model
    # The rest is only ever observed.
    barred: str | None = None  # why it is no server port, as in "a routed port"
    unbarring: str | None = None  # how to make it one, where that takes more than the usual
    bound_by: str | None = None  # the template that keeps its VLANs from being changed
    is_management: bool = False
    is_peer_link: bool = False
    is_unaddressed: bool = False  # it is not switched, and has nothing to route with either
    is_untouched: bool = False  # at the switch's defaults, even if those shut it
    # Settings in which the halves of a shared port-channel must agree, or else the pair takes one of them down.
    checked_by_pair: object = None
    style: str | None = None  # those of them that we do not model, in the driver's words
    risky_lines: frozenset[str] = frozenset()  # whose arrival may drop its traffic
    unmodelled: tuple[str, ...] = ()  # all of its lines that we do not model, without what may be a secret
    handed_on: frozenset[str] = frozenset()  # those that a new port-channel takes from it
    fallback_vlans: Vlans = frozenset()  # a member's own, for a server without LACP
    translated_by: str | None = None  # the first thing that translates its tags, even if that has no effect yet
    has_odd_tags: bool = False  # what translates them does more, or less, than `switching` says
    link_mode: str | None = None  # a state that it cannot enter or leave without a restart of its link
    untagged_doubt: str | None = None  # why its untagged VLAN may not work, though it is configured
    # In the driver's words, the settings that the switch shows and has not put into effect. A plan mends them.
    unapplied: frozenset[str] = frozenset()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Interface) and self.name == other.name and self.agrees_with(other, READ_BACK)

    def agrees_with(self, other: "Interface", attributes: Iterable[Attribute]) -> bool:
        """Whether the two are the same in these attributes, and in the driver's own record."""
        return self is other or (not differing(self, other, attributes) and self.syntax == other.syntax)

    def as_wanted(self) -> WantedInterface:
        """The settings that would leave it as it is, for the planner to change some of."""
        values: dict[str, Any] = self.values(ATTRIBUTES) | {"lines": ()}
        return WantedInterface(self.name, self.is_channel, **values)


@dataclass(frozen=True)
class Gateway:
    """The routed interface of a VLAN, with its relay and filters."""

    name: str
    description: str
    syntax: Any
    is_blank: bool = field(default=False, compare=False)  # nothing is configured on it
    # The addresses that hosts send to, each with its prefix length: a shared one, or else its own. None while shut.
    routers: frozenset[str] = field(default=frozenset(), compare=False)
    unmodelled: tuple[str, ...] = field(default=(), compare=False)  # as of an Interface
    restarted_by: str | None = field(default=None, compare=False)  # a switch-wide option as it changes, or a service
    mtu: int | None = field(default=None, compare=False)  # None is the switch's `routed_mtu`
    # By IP version, the prefixes that our filter lets into the VLAN. A version that it does not filter is missing.
    admits: Mapping[int, frozenset[str]] = field(default_factory=dict, compare=False)
    vrf: str | None = field(default=None, compare=False)
    is_anycast: bool = field(default=False, compare=False)  # every leaf of its VNI is to answer at its `routers`
    unapplied: frozenset[str] = field(default=frozenset(), compare=False)  # as of an Interface
    # A service that must restart for it to become so. That interrupts the others which are `restarted_by` it.
    restarts: str | None = field(default=None, compare=False)

    def is_addressed_as(self, other: "Gateway | None") -> bool:
        return other is not None and (self.routers, self.vrf) == (other.routers, other.vrf)


def routers_of(own: Iterable[str], virtual: Iterable[str]) -> frozenset[str]:
    """Work out `Gateway.routers` from its own addresses, with their prefix lengths, and those that VRRP shares."""
    shared = [interface.ip for interface in _readable(virtual)]
    routers: set[str] = set()
    for interface in _readable(own):
        addresses = [address for address in shared if address in interface.network] or [interface.ip]
        routers.update(f"{address}/{interface.network.prefixlen}" for address in addresses if not address.is_link_local)
    return frozenset(routers)


def port_of(routed_interface: str) -> str:
    """The port of a name in `prefixes` or among a VRF's members. Unit 0 stands for its port."""
    return routed_interface.removesuffix(".0")


def networks_of(prefixes: Iterable[str]) -> list[IPv4Network | IPv6Network]:
    return [each.network for each in _readable(prefixes)]


def _readable(addresses: Iterable[str]) -> Iterator[IPv4Interface | IPv6Interface]:
    """Someone else's gateway may have other words in the place of an address, and must not stop the whole switch."""
    for address in addresses:
        with suppress(ValueError):
            yield ip_interface(address)


@dataclass(frozen=True)
class ExpressedGateway:
    """A gateway as it would read back."""

    gateway: Gateway
    options: Mapping[str, str]  # the switch-wide settings that it needs
    caveats: tuple[Refusal, ...]  # why it may not work all the same


@dataclass(frozen=True)
class PairSetup:
    """What the network team has configured of an MLAG or vPC pair."""

    domain: str
    missing: tuple[str, ...]  # each line that it needs and lacks


@dataclass(frozen=True)
class SwitchConfig:
    # Each of these is a kind of object, and has its module in `kinds`.
    interfaces: Mapping[str, Interface] = field(default_factory=dict)
    vlans: Mapping[int, str] = field(default_factory=dict)  # ID: name
    gateways: Mapping[int, Gateway] = field(default_factory=dict)  # by VLAN
    options: Mapping[str, str] = field(default_factory=dict)  # switch-wide settings, in the driver's words
    vnis: Mapping[int, Vni] = field(default_factory=dict, kw_only=True)  # by VLAN
    vrfs: Mapping[str, Vrf] = field(default_factory=dict, kw_only=True)
    # The rest is only ever read.
    prefixes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by routed interface outside any VRF
    vlans_with_vni: Vlans | None = None  # None if it is no VXLAN leaf
    pair_setup: PairSetup | None = None  # None in a family that has no peer link
    vlan_traps: VlanTraps = field(default_factory=dict)
    harmless_options: frozenset[str] = frozenset()  # those that take nothing from anyone by being set
    routed_mtu: int = 1500  # of a gateway that has no MTU of its own
    lasting_vlans: Vlans = frozenset()  # those that something other than a port, a gateway or a VNI needs
    subinterface_vlans: Vlans = frozenset()  # those into which someone bridges a tagged unit of a port
    anycast_mac: str | None = None  # where one setting gives it to all of the switch's anycast gateways
    aliases: Mapping[str, str] = field(default_factory=dict)  # each with its port, where the configuration has them
    picks_targets: bool = False  # we can set no route target, so a VNI with no example to follow takes the switch's
    # For a family in which a line of a VNI or a VRF can stay behind, and read as nobody's.
    has_line: Callable[[Statement], bool] | None = field(default=None, compare=False, repr=False)

    def members(self, channel: str) -> list[Interface]:
        return [interface for interface in self.interfaces.values() if interface.parent == channel]

    def switching_of(self, name: str) -> Switching | None:
        """What the interface carries. For a member, that is what its port-channel does."""
        interface = self.interfaces[name]
        return self.interfaces.get(interface.parent or "", interface).switching


@dataclass(frozen=True)
class Neighbour:
    """What the far end of a cable says over LLDP."""

    chassis_id: str = ""
    port_id: str = ""
    name: str = ""
    description: str = ""
    forwards: bool | None = False  # it advertises bridging or routing; None if no capability of its is shown
    macs_behind: int = 0  # on a switch without LLDP, how many it has learned there

    def __post_init__(self) -> None:
        for name in ("chassis_id", "port_id", "name", "description"):
            if (getattr(self, name) or "null").strip().lower() in _PLACEHOLDERS:
                object.__setattr__(self, name, "")


@dataclass(frozen=True)
class PairFault:
    """Something that the switch itself finds wrong with its pair."""

    words: str
    channel: str | None = None  # where it is about one shared port-channel


@dataclass(frozen=True)
class Status:
    """What the switch is doing, as opposed to what it is configured to do."""

    up: frozenset[str] | None  # ports with a link; None if that could not be read
    bundled: frozenset[str] | None  # members that their port-channel uses; likewise
    macs: Mapping[str, str]  # each that it has learned, with its interface
    silent: frozenset[str] | None  # ports with LLDP off; None if it is off altogether
    unread: tuple[Unreadable, ...] = ()
    pair_faults: tuple[PairFault, ...] = ()
    faults: tuple[Refusal, ...] = ()  # of the switch as a whole
    noted: frozenset[str] = frozenset()  # those of `macs` that it has not heard, but has a hypervisor's note of
    states: Mapping[str, PortState] = field(default_factory=dict)  # by port, where it says why one does not forward


@dataclass(frozen=True)
class OverlayStatus:
    vtep: str | None  # its address, which both switches of a pair may have
    vnis: Mapping[int, VniStatus]  # by number
