"""What the daemons have made in Linux and in the chip. The chip is taken to follow APPL_DB at once."""

from dataclasses import dataclass, field

BRIDGE = "Bridge"
DEFAULT_MTU = 9100
DEFAULT_PVID = 1  # a VLAN that nothing is a member of


class Crash(Exception):
    """A daemon has ended on an exception, so that its container restarts."""


@dataclass
class Team:
    """teamd's settings, which it is given once."""

    min_links: int
    fallback: bool
    fast_rate: bool


@dataclass
class Link:
    """A port, a port-channel, or a VLAN's interface."""

    is_up: bool = False
    mtu: int = DEFAULT_MTU
    fields: dict = field(default_factory=dict)  # the others of its row in APPL_DB, where none is ever deleted
    team: Team | None = None
    master: str | None = None  # in Linux: the bridge, a port-channel or a VRF
    bridged: set = field(default_factory=set)  # its VLANs in Linux's bridge
    pvid: int = DEFAULT_PVID

    def enslave(self, master):
        """As `ip link set master`, which first takes it from the master that it has."""
        if master != self.master:
            self.master, self.bridged = master, set()


@dataclass
class Interface:
    vrf: str
    fields: dict
    addresses: dict = field(default_factory=dict)  # prefix, as its key spells it: row


@dataclass
class Network:
    links: dict = field(default_factory=dict)  # of ports and port-channels, by name
    vlans: dict = field(default_factory=dict)  # ID: Link
    members: dict = field(default_factory=dict)  # port or port-channel: VLAN ID: row
    interfaces: dict = field(default_factory=dict)  # name: Interface
    vrfs: dict = field(default_factory=dict)  # name: its L3 VNI, or 0
    leaving_vrfs: set = field(default_factory=set)  # deleted, but kept by the chip for an interface
    tunnels: dict = field(default_factory=dict)  # name: row
    nvos: dict = field(default_factory=dict)  # name: row
    maps: dict = field(default_factory=dict)  # `tunnel|map`: VLAN ID and VNI
    mirrors: dict = field(default_factory=dict)  # name: row

    def teams(self):
        return {name: link for name, link in self.links.items() if link.team}

    def enslaved_to(self, master):
        return [name for name, link in self.links.items() if link.master == master]
