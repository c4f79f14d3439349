"""What a switch remembers. Interfaces are immutable, so that snapshots and cached views are cheap."""

from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.lab.cli import lists
from tests.lab.ios import names

RESERVED_VLANS = {1002: "fddi-default", 1003: "token-ring-default", 1004: "fddinet-default", 1005: "trnet-default"}
DEFAULT_MTU = 1500
VRRP_V3 = "fhrp version vrrp v3"


class Vlan(NamedTuple):
    name: str
    suspended: bool = False
    shutdown: bool = False
    private: str | None = None  # primary, isolated or community
    remote_span: bool = False

    @property
    def passes_nothing(self):
        """On an ordinary port, which is inactive in a private VLAN and in one for RSPAN."""
        return bool(self.suspended or self.shutdown or self.private or self.remote_span)


class VrrpGroup(NamedTuple):
    primary: object = None
    secondaries: tuple = ()
    options: tuple = ()  # (key, line)


class Interface(NamedTuple):
    name: str
    kind: str  # port, channel, management, svi or loopback
    description: str = ""
    shutdown: bool = False
    routed: bool = False
    mode: str = "dynamic auto"
    access_vlan: int = 1
    native_vlan: int = 1
    tags_native: bool = True  # if `vlan dot1q tag native` says so
    allowed: frozenset = lists.ALL_VLANS
    encapsulation: str = "negotiate"
    nonegotiate: bool = False
    voice_vlan: int | str | None = None
    portfast: str | None = None  # edge, trunk, network or disable
    mtu: int | None = None
    channel: str | None = None
    channel_mode: str | None = None
    kept: tuple = ()  # (key, line) for settings without an effect in the lab
    vrf: str | None = None
    address: object = None
    secondaries: tuple = ()
    addresses6: tuple = ()
    link_local: object = None
    ip_mtu: int | None = None
    ipv6_mtu: int | None = None
    helpers: tuple = ()
    relays6: tuple = ()  # (address, interface or None)
    filters: tuple = ()  # ((IP version, direction), ACL name)
    vrrp: tuple = ()  # ((number, "classic", "ipv4" or "ipv6"), VrrpGroup)

    @property
    def addresses4(self):
        return (self.address, *self.secondaries) if self.address else ()


SWITCHPORT_FIELDS = (
    "mode",
    "access_vlan",
    "native_vlan",
    "tags_native",
    "allowed",
    "encapsulation",
    "nonegotiate",
    "voice_vlan",
)
IP_FIELDS = Interface._fields[Interface._fields.index("vrf") :]


def defaults(fields):
    return {name: Interface._field_defaults[name] for name in fields}


def with_pair(pairs, key, value):
    """Pairs with that key set, or removed if the value is None."""
    return tuple(sorted([pair for pair in pairs if pair[0] != key] + [(key, value)] * (value is not None)))


def link_mtu(interface, config, model):
    """The largest packet that a routed interface takes."""
    return interface.mtu or (config.system_mtu if model.xe else config.routing_mtu)


def default_vlan(number):
    return Vlan("default" if number == 1 else RESERVED_VLANS.get(number, f"VLAN{number:04}"))


@dataclass
class Config:
    hostname: str
    interfaces: dict = field(default_factory=dict)
    vlans: dict = field(default_factory=lambda: {n: default_vlan(n) for n in (1, *RESERVED_VLANS)})
    vtp_mode: str = "transparent"
    vtp_domain: str = ""
    vtp_version: int = 1
    system_mtu: int = DEFAULT_MTU  # on ios-15, the jumbo MTU in force
    routing_mtu: int = DEFAULT_MTU  # ios-15 only
    flags: set = field(default_factory=set)  # global on/off commands, as displayed
    lock_policy: str | None = None
    archive: dict | None = None
    banners: dict = field(default_factory=dict)
    kept: dict = field(default_factory=dict)  # key: global line
    blocks: dict = field(default_factory=dict)  # heading: tuple of lines
    acls: dict = field(default_factory=dict)  # (IP version, name): Acl

    @property
    def vlans_in_text(self):
        """Servers and clients keep VLANs in vlan.dat alone."""
        return self.vtp_mode in ("transparent", "off")

    def snapshot(self):
        return Config(**{name: copy(value) for name, value in vars(self).items()})

    def change(self, name, **settings):
        self.interfaces[name] = self.interfaces[name]._replace(**settings)

    def members(self, channel):
        return [interface for interface in self.interfaces.values() if interface.channel == channel]

    def in_order(self, *kinds):
        chosen = (interface for interface in self.interfaces.values() if not kinds or interface.kind in kinds)
        return sorted(chosen, key=lambda interface: names.position(interface.name))


def factory_config(model, hostname, stack_members):
    config = Config(hostname)
    interfaces = [
        Interface(model.management_port, "management", routed=True, vrf="Mgmt-vrf" if model.xe else None),
        Interface("Vlan1", "svi", routed=True, shutdown=True),
    ]
    for member in range(1, stack_members + 1):
        interfaces += [Interface(f"GigabitEthernet{member}/0/{n}", "port") for n in range(1, 49)]
        interfaces += [Interface(f"TenGigabitEthernet{member}/1/{n}", "port") for n in range(1, 5)]
        config.kept[f"switch {member}"] = f"switch {member} provision {model.hardware.lower()}"
    config.interfaces = {interface.name: interface for interface in interfaces}
    config.kept["spanning-tree mode"] = "spanning-tree mode rapid-pvst"
    config.kept["spanning-tree extend"] = "spanning-tree extend system-id"
    if model.xe:
        config.blocks["vrf definition Mgmt-vrf"] = ("address-family ipv4", "exit-address-family")
    config.blocks["line con 0"] = ()
    config.blocks["line vty 0 4"] = ("login local", "transport input ssh")
    return config
