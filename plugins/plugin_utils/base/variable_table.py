"""The schema of the `rackwire_*` variables: one row for each. `variables.py` reads them by it.

After a change here, `make generate` writes the roles' argument specs again.
"""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum

PREFIX = "rackwire_"


class Topic(StrEnum):
    IRONIC = "Ironic"
    NETBOX = "NetBox"
    FABRIC = "The fabric"
    IDENTITY = "A switch's place"
    SWITCH = "Each switch"
    POLICY = "Policy"
    DESIGN = "Routed networks"
    ROLLOUT = "Nodes"
    RUN = "Each run"
    JOURNAL = "The journal"


class Shape(StrEnum):
    """What a value is, in the manual's words. Each may also be given as text, as a survey sends it."""

    BOOLEAN = "boolean"
    NUMBER = "whole number"
    TEXT = "text"
    CHOICE = "one of its choices"
    DAY = "date"
    PATH = "path"
    PATHS = "list of paths"
    NAMES = "list of names"
    NODES_OR_ALL = "boolean, or list of names"
    RANGES = "numbers and ranges"
    PORTS = "port names, globs and ranges"
    PHASE_NETWORK = "phase network"
    LIST = "list"
    MAPPING = "mapping"


class Blank(StrEnum):
    """What a blank extra variable does. One comes from an unset shell variable, or a survey's open question."""

    GIVES_WAY = "The inventory's or the play's value applies"
    # For one that gives a consent, picks the source of Ironic's data, or turns an output on.
    UNSETS = "Unsets it, whatever the inventory says"
    # That is stricter than whatever is beneath it.
    ALLOWS_NOTHING = "Allows nothing, if it is an empty string"
    APPROVES_NOTHING = "Approves nothing, unless the inventory or the play has digests"
    IS_REFUSED = "Is refused, unless the inventory or the play has a value"


@dataclass(frozen=True)
class Variable:
    name: str  # without the prefix
    shape: Shape
    description: str  # one line of plain text, with no full stop
    _: KW_ONLY
    default: str | int | bool | None = None  # as a user would write it
    unset: str = ""  # where it has no default, what goes without it, if that needs saying
    bounds: tuple[int, int] | None = None  # of a number
    choices: tuple[str, ...] = ()
    is_guard: bool = False  # without it a run may do more than was meant, so a near miss of its name is an error
    blank: Blank = Blank.GIVES_WAY
    roles: tuple[str, ...] = ()  # the entry points, as `role/entry`, whose argument spec lists it
    required_by: tuple[str, ...] = ()  # those that list it as required
    family: str | None = None  # the rackwire_driver whose own option it is

    @property
    def full_name(self) -> str:
        return PREFIX + self.name


_READING_IRONIC = ("ironic/main", "ironic/update", "ironic/import")
_MAY_CAUSE_LOSS = ("switches/main", "switches/operations", "switches/undo")
_QUARANTINE = ("switches/quarantine", "switches/lift_quarantine")
_CHANGING_SWITCHES = (*_MAY_CAUSE_LOSS, *_QUARANTINE)
_HISTORY, _ROLLOUT = ("switches/history",), ("nodes/main",)
_ALL_ALLOWED = "all are allowed"

# fmt: off
TABLE: Mapping[Topic, tuple[Variable, ...]] = {
    Topic.IRONIC: (
        Variable("ironic_cloud", Shape.TEXT, "A cloud in clouds.yaml",
                 unset="the OS_* variables are used, or else the only cloud",
                 blank=Blank.UNSETS, roles=_READING_IRONIC),
        Variable("ironic_url", Shape.TEXT, "Ironic's address. Alone, it means no authentication",
                 blank=Blank.UNSETS, roles=_READING_IRONIC),
        Variable("ironic_files", Shape.PATHS, "Export files to read instead of the API. They cannot be updated",
                 blank=Blank.UNSETS, roles=_READING_IRONIC),
        Variable("ironic_ca_cert", Shape.PATH, "A private CA's certificate"),
        Variable("ironic_shards", Shape.NAMES, "Work only on the nodes of these shards",
                 unset="all shards are worked on", is_guard=True),
        Variable("ironic_timeout", Shape.NUMBER, "Seconds to wait for one request", default=30, bounds=(1, 3600)),
        Variable("ironic_retries", Shape.NUMBER, "How often to retry a failed connection, or a 429, 502, 503 or 504",
                 default=3, bounds=(0, 10)),
        Variable("ironic_extra_keys", Shape.NAMES, "More keys of extra and properties to keep"),
        Variable("ironic_conf", Shape.PATH, "An ironic.conf, for the phases that the inventory gives no network"),
        Variable("placeholders", Shape.BOOLEAN,
                 "Whether to write the placeholders that the ironic-networking service needs on ports",
                 default=False, roles=("ironic/update",)),
        Variable("fill_links", Shape.BOOLEAN,
                 "Whether to ask the switches for missing links, and for MLAG and vPC IDs to store",
                 default=False, blank=Blank.UNSETS, roles=("ironic/update",)),
        Variable("calls", Shape.LIST, "The calls of the ironic-networking service, as switch_calls takes them",
                 unset="the role lists the switches", roles=("calls/main",)),
        Variable("called_switch", Shape.TEXT, "The switch that the calls are for. The play's others are only read",
                 unset="each switch of the play answers its own", roles=("calls/main",)),
    ),
    Topic.NETBOX: (
        Variable("netbox_url", Shape.TEXT, "NetBox's address", unset="NetBox is not asked",
                 blank=Blank.UNSETS, roles=("ironic/update", "verify/main"), required_by=("netbox/main",)),
        # No argument spec lists it, since Ansible's validation may print a value.
        Variable("netbox_token", Shape.TEXT, "A token for NetBox's API", unset="NETBOX_TOKEN is used"),
        Variable("netbox_ca_cert", Shape.PATH, "A private CA's certificate"),
        Variable("netbox_timeout", Shape.NUMBER, "Seconds to wait for one request", default=30, bounds=(1, 3600)),
        Variable("netbox_device", Shape.TEXT, "A switch's device in NetBox: a name, a name with a site, or an ID",
                 unset="its inventory name is used"),
    ),
    Topic.FABRIC: (
        Variable("fabric", Shape.TEXT, "The fabric's name, which goes in every marker. It is required"),
        *(
            Variable(f"{phase}_network", Shape.PHASE_NETWORK, f"The network of nodes in the {phase} phase")
            for phase in ("idle", "inspection", "provisioning", "cleaning", "rescuing", "servicing")
        ),
        Variable("switch_pairs", Shape.LIST, "MLAG, vPC and EVPN pairs, each as two inventory names or chassis IDs"),
        Variable("unread_switches", Shape.NAMES,
                 "Switches that neither a tenant's first VNI nor a link from NetBox waits for, "
                 "as names, chassis IDs or globs"),
    ),
    Topic.IDENTITY: (
        Variable("switch_id", Shape.NAMES, "Its LLDP chassis ID, or several", is_guard=True),
        Variable("segment", Shape.TEXT, "The segment that it serves"),
        Variable("subnets", Shape.NAMES, "Subnets to put on that segment, as subnet or network/subnet"),
        Variable("port_classes", Shape.LIST, "Kinds of port that have a baseline, or a network, of their own",
                 is_guard=True),
        Variable("manage_gateways", Shape.BOOLEAN, "Whether it gets the gateways of its subnets", default=False),
        Variable("gateway_addresses", Shape.LIST, "Its own addresses, where it shares a gateway"),
    ),
    Topic.SWITCH: (
        Variable("driver", Shape.TEXT, "Its family, where that is openconfig, ovs or sonic",
                 unset="ansible_network_os decides"),
        Variable("uplinks", Shape.PORTS, "Ports that no node may have. They get the VLANs that servers need",
                 is_guard=True),
        Variable("idle_ports", Shape.PORTS, "Ports to put on the idle network while they are free"),
        Variable("portchannel_range", Shape.RANGES, "Numbers for new port-channels", default="1-48", is_guard=True),
        Variable("link_aggregate_range", Shape.RANGES,
                 "Another name for rackwire_portchannel_range, which wins if both are set"),
        Variable("port_lines", Shape.LIST, "The baseline of ports, in the vendor's words"),
        Variable("portchannel_lines", Shape.LIST, "The baseline of port-channels, in the vendor's words"),
        Variable("manage_vlans", Shape.BOOLEAN, "Whether VLANs are created, and added to the uplinks",
                 default=True, is_guard=True),
        Variable("prune_vlans", Shape.BOOLEAN, "Whether the VLANs that we made are removed once nothing uses them",
                 default=False),
        Variable("vni_base", Shape.NUMBER, "A VLAN's VNI is this plus its ID", unset="it gives no VLAN a VNI",
                 bounds=(0, 16_773_120), is_guard=True),
        Variable("vnis", Shape.MAPPING, "VNIs by VLAN, in place of the base's. With none, a VLAN stays on its leaf",
                 is_guard=True),
        Variable("route_target", Shape.TEXT, "A pattern for route targets, such as 65000:{vni}",
                 unset="they follow those that the leaf has", is_guard=True),
        Variable("manage_vnis", Shape.BOOLEAN, "Whether it gets VNIs and VRFs, where any are asked for",
                 default=True, is_guard=True),
        Variable("ovs_bridge", Shape.TEXT, "The bridge's name",
                 unset="the bridge is found by rackwire_switch_id", family="ovs"),
        Variable("network_instance", Shape.TEXT, "The network instance that has the VLANs",
                 default="default", family="openconfig"),
        Variable("link_aggregate_prefix", Shape.TEXT, "What comes before the number in a port-channel's name",
                 default="Port-Channel", family="openconfig"),
        Variable("port_id_re_sub", Shape.MAPPING, "A pattern and a repl that turn Ironic's port_id into a port's name",
                 family="openconfig"),
        Variable("disabled_properties", Shape.LIST, "What is never sent to the device",
                 choices=("port_mtu",), family="openconfig"),
        Variable("running_persists", Shape.BOOLEAN,
                 "Whether a device with no way to save keeps its running configuration through a reboot",
                 default=False, family="openconfig"),
    ),
    Topic.POLICY: (
        Variable("allowed_vlans", Shape.RANGES, "The VLANs that a port may carry",
                 unset=_ALL_ALLOWED, is_guard=True, blank=Blank.ALLOWS_NOTHING),
        Variable("denied_vlans", Shape.RANGES, "The VLANs that a port may not carry", is_guard=True),
        Variable("tenant_vlans", Shape.RANGES, "A further limit on the VLANs that Ironic's data may ask for",
                 unset=_ALL_ALLOWED, is_guard=True, blank=Blank.ALLOWS_NOTHING),
        Variable("shared_vlans", Shape.RANGES, "VLANs that any tenant may have, besides those of phases and profiles"),
        Variable("allowed_ports", Shape.PORTS, "The ports that may be configured",
                 unset=_ALL_ALLOWED, is_guard=True, blank=Blank.ALLOWS_NOTHING),
        Variable("denied_ports", Shape.PORTS, "The ports that may not be configured", is_guard=True),
        Variable("portchannels_allowed", Shape.BOOLEAN, "Whether a node may have a port-channel",
                 default=True, is_guard=True),
    ),
    Topic.DESIGN: (
        Variable("tenants", Shape.MAPPING, "The tenants by name, each with its lessees, VLANs and VRF", is_guard=True),
        Variable("networks", Shape.LIST, "The routed networks, with their subnets"),
        Variable("networks_file", Shape.PATH, "A TripleO or NetConfig file of networks"),
        Variable("profiles", Shape.LIST, "Which nodes get which networks, on which links. The first match wins"),
        Variable("fixed_addresses", Shape.MAPPING, "Addresses that you choose, by node and then by network"),
        Variable("reserved_addresses", Shape.MAPPING, "Addresses that no node gets, under any name"),
    ),
    Topic.ROLLOUT: (
        Variable("allow_restart", Shape.BOOLEAN,
                 "Whether a change may restart a node's interfaces, also in its first run",
                 default=False, blank=Blank.UNSETS, roles=_ROLLOUT),
        Variable("node_confirm_timeout", Shape.NUMBER,
                 "Seconds that a node waits for the controller before it restores itself",
                 default=120, bounds=(10, 3600), roles=_ROLLOUT),
        Variable("node_provider", Shape.CHOICE, "The os-net-config provider",
                 default="auto", choices=("auto", "ifcfg", "nmstate"), roles=_ROLLOUT),
        Variable("node_serial", Shape.LIST, "The batch sizes of apply_nodes and site. The last one repeats",
                 default="1,25%", roles=_ROLLOUT),
    ),
    Topic.RUN: (
        Variable("nodes", Shape.NAMES, "Only these nodes, by name or UUID", is_guard=True,
                 roles=("ironic/update", "ironic/import", "render/main", "switches/main", "verify/main", "verify/nodes",
                        "netbox/main", *_HISTORY, *_ROLLOUT),
                 required_by=_QUARANTINE),
        Variable("phase", Shape.CHOICE, "The phase for the nodes in rackwire_nodes, whatever their state",
                 choices=("inspection", "provisioning", "cleaning", "rescuing", "servicing", "tenant", "idle"),
                 is_guard=True, roles=("switches/main", "render/main")),
        Variable("operations", Shape.LIST, "The single operations that docs/operations.md describes",
                 blank=Blank.UNSETS, required_by=("switches/operations",)),
        Variable("adopt", Shape.NODES_OR_ALL,
                 "Whether ports that someone else configured may be changed, or the nodes whose ports may",
                 default=False, is_guard=True, blank=Blank.UNSETS,
                 roles=("switches/main", "switches/operations", "switches/quarantine")),
        Variable("allow_loss", Shape.NODES_OR_ALL, "Whether running servers may lose a network, or the nodes that may",
                 default=False, blank=Blank.UNSETS, roles=_MAY_CAUSE_LOSS),
        Variable("max_resets", Shape.NUMBER, "How many other losses a run may cause on one switch",
                 unset="there may be none, except by an edit through Ironic's driver",
                 bounds=(0, 100_000), is_guard=True, roles=_MAY_CAUSE_LOSS),
        Variable("approved_plan", Shape.LIST,
                 "Digests from a run in check mode. A switch with any other plan is refused",
                 is_guard=True, blank=Blank.APPROVES_NOTHING, roles=_CHANGING_SWITCHES),
        Variable("readdress_nodes", Shape.NAMES, "Nodes whose addresses may change",
                 blank=Blank.UNSETS, roles=("ironic/update", "render/main")),
        Variable("lock_timeout", Shape.NUMBER, "Seconds to wait for another run or operator, or for a pending timer",
                 default=120, bounds=(0, 3600)),
        Variable("lock_dir", Shape.PATH, "Where runs on this controller take turns", default="~/.ansible/rackwire"),
        Variable("revert_minutes", Shape.NUMBER, "Minutes until a switch undoes a change that was not confirmed",
                 default=5, bounds=(1, 120)),
        Variable("output_dir", Shape.PATH, "Where render writes its files, on the controller",
                 default="rackwire-output", blank=Blank.UNSETS, roles=("render/main",)),
        Variable("report_file", Shape.PATHS, "Files on the controller to write the run to, as HTML, JSON or metrics",
                 blank=Blank.UNSETS, roles=("summary/main",)),
        Variable("capture_dir", Shape.PATH, "A folder on the controller, in which to keep what each switch answered",
                 blank=Blank.UNSETS, roles=("switches/check",)),
        Variable("fragment_dir", Shape.PATH,
                 "A folder on the controller, in which runs keep all that is ours on each switch, for another tool",
                 is_guard=True, roles=_CHANGING_SWITCHES),
        Variable("switch_group", Shape.TEXT, "The group of the switches. Set it as an extra variable",
                 default="switches"),
        Variable("node_group", Shape.TEXT, "The group of the nodes. Set it as an extra variable", default="nodes"),
    ),
    Topic.JOURNAL: (
        Variable("journal_dir", Shape.PATH, "Where the journal is", default="~/.ansible/rackwire/journal"),
        Variable("ticket", Shape.TEXT, "Why you make this change, for the journal or NetBox's changelog",
                 roles=(*_CHANGING_SWITCHES, "netbox/main")),
        Variable("undo", Shape.TEXT, "The ID of the change to take back, or last",
                 blank=Blank.UNSETS, required_by=("switches/undo",)),
        Variable("changes", Shape.LIST, "The change's records, where the journal does not have them",
                 blank=Blank.IS_REFUSED, roles=("switches/undo",)),
        Variable("ports", Shape.PORTS, "Only changes of these ports, as names, globs or ranges", roles=_HISTORY),
        Variable("since", Shape.DAY, "The first day of the history, as 2026-03-31, in UTC", roles=_HISTORY),
        Variable("until", Shape.DAY, "The last day of the history", roles=_HISTORY),
    ),
}
# fmt: on
