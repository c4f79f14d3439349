"""What tests need to know of a simulated model, so that they can treat all models alike.

Each family subclasses Profile in its own folder. The abstract methods are needed of every family. The others belong to
a capability, and are needed only of a model that has it. A snippet is configuration in the vendor's text form, for
`Switch.configure`. Snippets end in a line break, so that they can be added together.
"""

import sys
from abc import ABC, abstractmethod
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from tests.lab.conformance import vlan_ids
from tests.lab.leaves import Leaves
from tests.lab.ssh import PASSWORD, USER
from tests.lab.switch import DEFAULT_CHASSIS_ID

CAPABILITIES = {
    "lldp": "It tells what its neighbours say over LLDP.",
    "layer_3_ports": "Someone can make a port a routed one: see `routed_port`.",
    "routed_ports": "Such a port takes any address and a VRF, and `Switch.routed_ports` shows it.",
    "edge_ports": "Ports are made spanning-tree edge ports.",
    "vlan_table": "A VLAN must be created before it carries anything.",
    "empty_channels": "A port-channel can exist without members.",
    "one_transaction": "A change is one request, which takes effect whole or not at all, and is final.",
    "timer_ends_with_session": "Its timed commit is undone as soon as the session that made it ends.",
    "gateways": "It routes VLANs, with DHCP relay.",
    "gateway_mtu": "A gateway's MTU can be raised above 1500 without a switch-wide setting.",
    "port_mtu": "Each port has an MTU of its own.",
    "any_mtu": "A switched port takes any MTU, and not only the default or one jumbo size.",
    "stacks": "Several chassis can be one switch: `switch` takes `stack_members`.",
    "pairs": "Two switches can share a port-channel. The model also has one of PAIR_KINDS.",
    "esi_lag": "A pair shares a port-channel by EVPN multihoming.",
    "peer_link": "A pair shares a port-channel by an ID that both switches give it, as MLAG and vPC do.",
    "matching_halves": "Half of a pair's port-channel goes down while the two differ in mode or MTU.",
    "vxlan": "It can be a VXLAN leaf: see `vxlan_leaf`.",
    "evpn": "It can be a leaf of an EVPN fabric, with VRFs: see `leaves.Leaves`.",
    "chassis_id_per_port": "By default LLDP sends each port's own MAC as the chassis ID: see `lldp_chassis_id`.",
    "datapath_id": "Its chassis ID may also be written as an OpenFlow datapath ID.",
    "commit_comment": "A change can be given a comment or a name.",
    "timed_commit": "With no set-up, it undoes a change that is not confirmed in time. See also `timer_setup`.",
    "timer": "It has a timed commit, at least after `timer_setup`.",
    "line_by_line": "Each line takes effect at once, so a change can be left half done.",
    "lock": "With no set-up, it has a lock that keeps other sessions from configuring.",
    "snmp_port_ids": "LLDP names a port by its SNMP index: the switch has `snmp_index`.",
    "member_settings": "A member repeats its port-channel's settings, and is suspended if they differ.",
    "member_falls_back_alone": "A member that hears no LACP can forward by VLAN lines of its own.",
    "link_settings": "Some settings of a port must be on its port-channel too: see `link_settings`.",
    "baselines": "Its interfaces take lines of text that the collection does not model: see `baseline`.",
    "member_limit": "A port-channel takes at most 16 members.",
    "prunable_native_vlan": "A trunk carries its native VLAN only if its list of VLANs has it too.",
    "tagged_default_vlan": "A trunk with no untagged VLAN can carry the default VLAN tagged, with no other VLAN's ID.",
    "routed_translation": "A tag can also be translated to a VLAN for which the switch is the gateway.",
    "closed_translation": "A trunk that translates can be told to drop frames tagged with such a VLAN's own ID.",
    "translation": "A trunk can give a VLAN another tag on the wire: see `translating_trunk`.",
    "default_vlan": "It has a VLAN 1, which a port is in until it is given another.",
    "static_bonds": "A port-channel can do without LACP.",
    "trunk_of_all_vlans": "A trunk can carry every VLAN without naming any.",
    "vlan_lists": "A trunk has one list of its VLANs, which may name one that does not exist.",
    "router_advertisements": "A gateway can be told what to say in its IPv6 router advertisements.",
    "lldp_per_port": "LLDP can be switched off on one port.",
    "shared_gateways": "Two switches can share a gateway's address, by `gateway_protocol`.",
    "gateway_filters": "A gateway can filter what it routes.",
    "anycast_gateways": "Every leaf can answer for a gateway's address, with one MAC.",
    "route_targets": "A VNI's or VRF's targets, and the rest of its BGP, are set where its other settings are.",
    "free_pair_ids": "The ID by which a pair shares a port-channel need not be that port-channel's number.",
    "resource_modules": "The vendor's collection has the modules l2_interfaces and lag_interfaces.",
}
# What every hardware switch has. A profile has these unless it `lacks` them.
USUAL = {"lldp", "layer_3_ports", "edge_ports", "vlan_table", "empty_channels"}
# What nearly every switch has, a bridge too, and what nearly always comes with another capability. Likewise.
BASIC = {"default_vlan", "static_bonds", "trunk_of_all_vlans", "vlan_lists"}
IMPLIED = {
    "lldp": {"lldp_per_port"},
    "gateways": {"shared_gateways", "gateway_filters", "router_advertisements"},
    "evpn": {"anycast_gateways", "route_targets"},
    "peer_link": {"free_pair_ids"},
}
PAIR_KINDS = {"esi_lag", "peer_link"}


class Baseline(NamedTuple):
    """Lines for an interface, as the switch shows them."""

    guard: str  # for ports and port-channels: BPDU guard or, where an interface has none, a setting like it
    limit: str  # for ports, and decided by the port-channel in a bond where the family does that, as storm control
    other_limit: str  # the same setting with another value
    fast_lacp: tuple  # the lines for ports, and those for port-channels, that ask for LACP's fast rate
    unmoved: str  # for port-channels; the collection does not hand it to the members
    risky: str  # for ports; it restarts the link
    harmless: str  # for ports; it cannot cut traffic
    cutting: tuple  # for ports; each can drop a running server's traffic, though it restarts no link
    unshown: str | None  # for ports; the switch takes it, and shows it otherwise or not at all
    documented: tuple  # a line for each setting that the manual lets a baseline hold
    refused: tuple  # what no baseline may hold, in this vendor's words


class Lossless(NamedTuple):
    """What lossless Ethernet needs, as far as the family has it. Lines are as the switch shows them."""

    port: tuple  # for a port that is in no port-channel
    channel: tuple  # those of them that a port-channel takes
    setup: str  # the snippet with the policies that they name
    nested: tuple = ()  # a block that a port may have as well, indented below its first line


class Profile(Leaves, ABC):
    family: str  # the name of its folder, here and under tests/unit/drivers
    vendor_words: str  # a regular expression for its names and keywords, which shared tests may not use
    switch_class: type
    network_os: str | None = None
    connection: str
    ini_driver: str  # its name in Ironic's switch files
    resource_module_prefix: str
    reading: type  # its conformance.Reading
    packet_filter: type  # its nftables.PacketFilter, if it has gateways

    port_numbers: range  # of the ports for servers; contract tests use 1 to 47
    uplink: str
    management_port: str
    peer_link: str  # the port-channel that `pair_setup` makes, if it has the capability of that name
    fewest_steps = 20  # that a Fault can strike in a large change, unless that is `one_transaction`
    routed_mtu = 1500  # of a routed port or a gateway that is given none
    gateway_protocol = "VRRP"  # by which its users have two leaves share a gateway
    membership_keyword: str  # in the line that makes a port a member of a port-channel, and in no other
    edge_keyword: str  # in the line that makes a port an edge port
    # What to put in `Switch.unauthorized` so that only the confirmation of a timed change is refused.
    # None if a confirmation cannot be refused apart from the change itself.
    confirming_command: str | None = None
    optional_lock: str | None = None  # what to put there to make it like the releases that lack its lock

    # Keywords for `switch`. Each set gives one that cannot translate a VLAN without a VNI.
    unable_to_translate: tuple = ()

    lacks: frozenset = frozenset()  # of the USUAL, BASIC and IMPLIED capabilities
    replays_its_config = True  # whether `running_config` can be given to another switch

    def __init__(self, name, capabilities):
        self.name = name
        own = _known({*capabilities, *USUAL, *BASIC}) - _known(self.lacks)
        self.capabilities = own.union(*(IMPLIED.get(each, ()) for each in own)) - self.lacks
        # The host variables that pick its driver, with that driver's options.
        self.variables = (
            {"ansible_network_os": self.network_os} if self.network_os else {"rackwire_driver": self.family}
        )

    def __repr__(self):
        return self.name

    def can(self, *capabilities):
        """Whether it has all of these. A misspelt one is an error, so that no test is left out by mistake."""
        return _known(capabilities) <= self.capabilities

    @property
    def is_simulated(self):
        """False if its switch is the real software, which the containers' data plane cannot stand behind."""
        return not self.switch_class.runs_programs

    @property
    def folder(self):
        return Path(sys.modules[type(self).__module__].__file__).parent

    def switch(self, *, chassis_id=DEFAULT_CHASSIS_ID, **options):
        switch = self.switch_class(self.name, **options)
        switch.chassis_id = chassis_id
        return switch

    def host_variables(self, port, address="127.0.0.1"):
        return {
            "ansible_host": address,
            "ansible_port": port,
            "ansible_user": USER,
            "ansible_password": PASSWORD,
            "ansible_connection": self.connection,
            **self.variables,
        }

    @cached_property
    def traps(self):
        """For each row of `traps.TRAPS`, a list of Spellings or an Absent. They are in its folder's `traps.py`."""
        return import_module(f"tests.lab.{self.family}.traps").traps(self)

    # Names

    @abstractmethod
    def port(self, number):
        """A server port's full name. `number` may also be the end of a pattern, such as `*` or `2-47`."""

    @abstractmethod
    def channel(self, number):
        """A port-channel's full name."""

    @abstractmethod
    def uplink_pattern(self):
        """A pattern for the uplink and the spare ports beside it."""

    def short(self, name):
        """An interface's name, or a pattern, as an operator would abbreviate it."""
        return name

    def stacked_port(self, number):
        """A port of a stack's second chassis."""
        raise NotImplementedError

    def lldp_port_id(self, switch, name):
        """What a server hears as the port's ID."""
        return str(switch.snmp_index(name)) if self.can("snmp_port_ids") else self.short(name)

    def lldp_chassis_id(self, switch, name):
        """What a server on this port hears as the chassis ID."""
        return switch.chassis_id

    # Snippets for the whole switch

    @abstractmethod
    def vlans(self, *ids):
        """Create these VLANs."""

    @abstractmethod
    def lldp(self):
        """Switch LLDP on."""

    def lldp_off(self, name=None):
        """Stop LLDP on one port, or on the whole switch."""
        raise NotImplementedError

    def spanning_tree(self):
        """Switch spanning tree on, if a blank switch has it off."""
        return ""

    def routing(self):
        """Switch IPv4 and IPv6 routing on, if a blank switch has them off."""
        return ""

    def jumbo_frames(self):
        """Let ports have an MTU of 9000, if that takes a switch-wide setting."""
        return ""

    def timer_setup(self):
        """Give the switch a timed commit, if it has one only after some set-up."""
        return ""

    def gateway(self, vlan, address):
        """A VLAN and its gateway, on an IPv4 address with its prefix length."""
        raise NotImplementedError

    def pair_setup(self, *vlans, side=0):
        """What the network team configures on side 0 or 1 of a pair, so that it can share these VLANs."""
        raise NotImplementedError

    def vxlan_leaf(self, *vlans):
        """Make it a VXLAN leaf, on which these VLANs exist and have a VNI. Unlike `evpn_leaf`, it has no BGP."""
        raise NotImplementedError

    # Snippets for an interface

    @abstractmethod
    def access_port(self, name, vlan):
        """An access port. The VLAN must exist, as `vlans` makes it."""

    @abstractmethod
    def trunk_port(self, name, native, *tagged):
        """A trunk, whose native VLAN may be None. With no VLANs at all, it carries every one."""

    def translating_trunk(self, name, native, translation, *plain):
        """A trunk that gives each tag of `translation` its VLAN, and carries the `plain` VLANs with their own IDs.

        It may be a port-channel that `lacp_channel` has made. Nothing is done to keep other tags out.
        """
        first, *others = *translation.values(), *plain
        # One at a time, since a command line may be too short for all.
        config = self.trunk_port(name, native, first) + "".join(self.add_vlan(name, vlan) for vlan in others)
        return config + self._mappings(name, translation)

    def _mappings(self, name, translation):
        """The lines that make a trunk translate."""
        raise NotImplementedError

    @abstractmethod
    def lacp_channel(self, number, members, native, *tagged):
        """A port-channel that is such a trunk, with its members."""

    def routed_port(self, name, address=None, vrf=None):
        """A routed port, by default with an address that no other port has. The rest needs `routed_ports`.

        `address` is IPv4 or IPv6, with its prefix length; add two snippets for both. The VRF is made by `vrf`.
        """
        raise NotImplementedError

    def no_channel(self, name):
        return f"no interface {name}\n"

    def moved(self, name, vlan):
        """Moves a port that is an access port already."""
        return self.access_port(name, vlan)

    def switched_again(self, name, address, vrf=None):
        """Takes back `routed_port` with this IPv4 address. It needs `routed_ports`."""
        raise NotImplementedError

    @abstractmethod
    def unreleasable(self, name):
        """Someone's edit of a single port, not a member, after which it is up and the collection cannot release it."""

    @abstractmethod
    def shut(self, name):
        """Disable a port."""

    @abstractmethod
    def unshut(self, name):
        """Enable a port that was disabled."""

    @abstractmethod
    def described(self, name, text):
        """Set a description. The text is quoted as the vendor needs, so it may hold any printable character."""

    @abstractmethod
    def add_vlan(self, name, vlan):
        """Add a tagged VLAN to a trunk."""

    @abstractmethod
    def remove_vlan(self, name, vlan):
        """Take a tagged VLAN off a trunk."""

    @abstractmethod
    def not_edge(self, name):
        """Make an edge port an ordinary one."""

    @abstractmethod
    def dormant_setting(self, name, vlan):
        """A setting that has no effect on what the port carries now. It names the VLAN if the vendor allows that."""

    @abstractmethod
    def unmodelled_setting(self, name):
        """One setting that the collection knows nothing of."""

    @abstractmethod
    def unmodelled_settings(self, name):
        """A snippet with several such settings, and for each the words that show it in the configuration."""

    @abstractmethod
    def filtered_channel(self, name, secret):
        """Limits, and a setting with this secret, for a port-channel; and for each the words that name it."""

    def gateway_secret(self, vlan, address, secret):
        """Give the gateway that has this address a setting that holds the secret."""
        raise NotImplementedError

    def link_settings(self, *names):
        """A snippet with a setting that these ports must hand to their port-channel, and a word that shows it."""
        raise NotImplementedError

    def baseline(self):
        """A Baseline. A model that has one also has `interface(name, *lines)`, the snippet for such lines."""
        raise NotImplementedError

    def lossless(self):
        """A Lossless, if it has `baselines`. `interface(name, *lines)` is the snippet for its lines too."""
        raise NotImplementedError

    def pair_id(self, name, number):
        """Make a port-channel one half of the MLAG or vPC with this ID or, with None, of none."""
        raise NotImplementedError

    def mtu(self, name, size):
        """Set the largest IP packet."""
        raise NotImplementedError

    def channel_mtu(self, name, members, size):
        """Set it for a port-channel that has these members."""
        return self.mtu(name, size)

    def native_vlan(self, name, vlan):
        """Set a trunk's native VLAN, and leave its list of VLANs alone."""
        raise NotImplementedError

    def silence(self, switch, *names):
        """Let the server on these ports speak no LACP."""
        switch.silent_partners.update(names)

    @abstractmethod
    def keep_from_bundling(self, switch, name):
        """Make a member of a trunk that has VLAN 200 tagged drop out of its port-channel, though it has a link."""

    # Reading what the switch has or was sent

    def comparable(self, config):
        """The lines of a configuration, without those that differ between two readings of the same one."""
        return [line for line in config.splitlines() if line]

    def lines_under_all_gateways(self, config):
        """Those of a configuration whose change restarts every gateway."""
        return []

    def without_sequence_number(self, line):
        """A configuration line without the number that a filter's rule gets from the order of its making."""
        return line

    def shows(self, config, line):
        """Whether the configuration has what this line of a diff says."""
        return line in config.splitlines()

    def settings_in(self, commands):
        """The commands that set something, without those that only move between modes."""
        return list(commands)

    @abstractmethod
    def only_reads(self, entry):
        """Whether this entry of a switch's log is a request that can change nothing."""

    def pair_identifiers(self, switch):
        """The settings that the two halves of a shared port-channel must have in common, sorted."""
        if self.can("pairs"):
            raise NotImplementedError
        return []

    # The vendor's resource modules

    def gathered_vlans(self, port):
        """The untagged VLAN and all the VLANs of one entry that l2_interfaces gathered."""
        # A port that was once a trunk may keep some of a trunk's settings in access mode.
        if port.get("mode") != "access" and (trunk := port.get("trunk")):
            return int(trunk.get("native_vlan") or 0) or None, vlan_ids(trunk.get("allowed_vlans") or ())
        vlan = int(port.get("access", {}).get("vlan", 1))
        return vlan, {vlan}

    def trunk_as_gathered(self, native, vlans):
        """What `gathered_vlans` should give for such a trunk. It differs where the module is known to misread one."""
        return native, vlans


def _known(capabilities):
    if unknown := set(capabilities) - CAPABILITIES.keys():
        raise ValueError(f"there is no capability {min(unknown)!r}. Use one of: {', '.join(CAPABILITIES)}")
    return frozenset(capabilities)
