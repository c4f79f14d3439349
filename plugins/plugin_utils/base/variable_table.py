"""The schema of the `rackwire_*` variables: one row for each. `variables.py` reads them by it.

After a change here, `make generate` writes the roles' argument specs and docs/reference/variables.md again.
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
    CHOICE = "choice"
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


# How the shapes are written whose names do not say so, as Markdown.
FORMS: Mapping[Shape, str] = {
    Shape.RANGES: "A list, or text such as `9-14,100-399`",
    Shape.PORTS: "`Gi1/0/1`, `Te1/1/*`, `Gi1/0/1-24` or `xe-0/0/[0-3,8]`. A list may also name ports that this switch "
    "lacks. A form that can match nothing, such as `Gi1/0/1-Gi1/0/8`, is refused",
    Shape.PHASE_NETWORK: "`access/native_vlan=9`, `access/vlan-id=9` or `{mode: access, native_vlan: 9}` for VLAN 9, "
    "untagged. `trunk/native_vlan=11/allowed_vlans=20-22` for VLAN 11 untagged, and 20 to 22 tagged. "
    "`trunk/native_vlan=none/allowed_vlans=20` for VLAN 20 tagged, and nothing untagged. `trunk/vlan-id=11` for "
    "VLAN 11 alone, untagged. `disabled` for a port that is shut",
}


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
    counts_as: int | None = None  # what unset amounts to, where it has no default because to set it means more
    notes: str = ""  # the rest of its entry in the reference, as Markdown whose links start at the repository's root

    @property
    def full_name(self) -> str:
        return PREFIX + self.name


_READING_IRONIC = ("ironic/main", "ironic/update", "ironic/import")
_MAY_CAUSE_LOSS = ("switches/main", "switches/operations", "switches/undo")
_QUARANTINE = ("switches/quarantine", "switches/lift_quarantine")
_CHANGING_SWITCHES = (*_MAY_CAUSE_LOSS, *_QUARANTINE)
_HISTORY, _ROLLOUT = ("switches/history",), ("nodes/main",)
_ALL_ALLOWED = "all are allowed"
_TENANT_SETTINGS = "the node gets its tenant settings, with a warning"
_WITHOUT_A_NETWORK = {
    "idle": "the switch's default VLAN is used",
    "inspection": "the idle network is used",
    "provisioning": _TENANT_SETTINGS,
    "cleaning": f"{_TENANT_SETTINGS}. But it stays idle, with an error, if it has a lessee and a VLAN that is not "
    "shared, or is on the VLANs or networks of a tenant in rackwire_tenants",
    "rescuing": _TENANT_SETTINGS,
    "servicing": _TENANT_SETTINGS,
}

# fmt: off
TABLE: Mapping[Topic, tuple[Variable, ...]] = {
    Topic.IRONIC: (
        Variable("ironic_cloud", Shape.TEXT, "A cloud in clouds.yaml",
                 unset="the OS_* variables are used, or else the only cloud",
                 blank=Blank.UNSETS, roles=_READING_IRONIC,
                 notes="It may use Keystone, `http_basic` or no authentication. See [the rights that it "
                       "needs](docs/ironic.md#credentials)."),
        Variable("ironic_url", Shape.TEXT, "Ironic's address. Alone, it means no authentication",
                 blank=Blank.UNSETS, roles=_READING_IRONIC,
                 notes="With a cloud or `OS_*`, it overrides their endpoint."),
        Variable("ironic_files", Shape.PATHS, "Export files to read instead of the API. They cannot be updated",
                 blank=Blank.UNSETS, roles=_READING_IRONIC,
                 notes="`rackwire_ironic_cloud` and `rackwire_ironic_url` must then be unset or empty. See "
                       "[exports](docs/formats.md#exports)."),
        Variable("ironic_ca_cert", Shape.PATH, "A private CA's certificate"),
        Variable("ironic_shards", Shape.NAMES, "Work only on the nodes of these shards",
                 unset="all shards are worked on", is_guard=True,
                 notes="Other nodes are read only for the addresses that they hold. It needs API 1.82, or an export "
                       "that has each node's shard."),
        Variable("ironic_timeout", Shape.NUMBER, "Seconds to wait for one request", default=30, bounds=(1, 3600),
                 notes="Ironic's driver tries a read twice, for 5 seconds each unless this is set, and for 20 at "
                       "most. `change_ports` waits 10 at most."),
        Variable("ironic_retries", Shape.NUMBER, "How often to retry a failed connection, or a 429, 502, 503 or 504",
                 default=3, bounds=(0, 10)),
        Variable("ironic_extra_keys", Shape.NAMES, "More keys of extra and properties to keep",
                 notes="The rest is dropped, since it may hold secrets. A key that a selector spells out, as in "
                       "`extra.role`, is kept anyway."),
        Variable("ironic_conf", Shape.PATH, "An ironic.conf, for the phases that the inventory gives no network",
                 notes="The `<phase>_network` options come from its section `[ironic_networking]` or `[networking]`."),
        Variable("placeholders", Shape.BOOLEAN,
                 "Whether to write the placeholders that the ironic-networking service needs on ports",
                 default=False, roles=("ironic/update",),
                 notes="`update_ironic` writes them. You need them only if [Ironic drives the "
                       "switches](docs/ironic-networking.md), for ports whose settings come from a portgroup or a "
                       "profile."),
        Variable("fill_links", Shape.BOOLEAN,
                 "Whether to ask the switches for missing links, and for MLAG and vPC IDs to store",
                 default=False, blank=Blank.UNSETS, roles=("ironic/update",),
                 notes="It applies to `update_ironic` and `site`. See [links](docs/verify.md#filling-missing-links) "
                       "and [IDs](docs/pairs.md#the-id-of-an-mlag-or-a-vpc)."),
        Variable("calls", Shape.LIST, "The calls of the ironic-networking service, as switch_calls takes them",
                 unset="the role lists the switches", roles=("calls/main",),
                 notes="Ironic's driver sets it."),
        Variable("called_switch", Shape.TEXT, "The switch that the calls are for. The play's others are only read",
                 unset="each switch of the play answers its own", roles=("calls/main",),
                 notes="Ironic's driver sets it."),
    ),
    Topic.NETBOX: (
        Variable("netbox_url", Shape.TEXT, "NetBox's address", unset="NetBox is not asked",
                 blank=Blank.UNSETS, roles=("ironic/update", "verify/main"), required_by=("netbox/main",)),
        # No argument spec lists it, since Ansible's validation may print a value.
        Variable("netbox_token", Shape.TEXT, "A token for NetBox's API", unset="NETBOX_TOKEN is used",
                 notes="Keep it in a vault: at `-vvvv`, Ansible itself prints whatever you give with `-e`. It is "
                       "sent only to `rackwire_netbox_url`: neither a redirect nor a link to a next page is "
                       "followed."),
        Variable("netbox_ca_cert", Shape.PATH, "A private CA's certificate",
                 notes="TLS is always verified."),
        Variable("netbox_timeout", Shape.NUMBER, "Seconds to wait for one request", default=30, bounds=(1, 3600),
                 notes="A read that gets a 429, 502, 503 or 504 is tried twice more."),
        Variable("netbox_device", Shape.TEXT, "A switch's device in NetBox: a name, a name with a site, or an ID",
                 unset="its inventory name is used",
                 notes="Write `tor-1`, `{name: tor-1, site: ams}` or `{id: 12}`. Letter case does not matter. For a "
                       "stack, name any member of its virtual chassis."),
    ),
    Topic.FABRIC: (
        Variable("fabric", Shape.TEXT, "The fabric's name, which goes in every marker. It is required",
                 notes="Use up to 32 letters, digits, dots and dashes. Two fabrics never touch each other's ports."),
        *(
            Variable(f"{phase}_network", Shape.PHASE_NETWORK, f"The network of nodes in the {phase} phase",
                     unset=unset, notes=f"A node's own `driver_info.{phase}_network` wins.")
            for phase, unset in _WITHOUT_A_NETWORK.items()
        ),
        Variable("switch_pairs", Shape.LIST, "MLAG, vPC and EVPN pairs, each as two inventory names or chassis IDs",
                 notes="Write `[[leaf-1a, leaf-1b]]`. If you slice jobs, use chassis IDs, unless Ironic's "
                       "`switch_info` has the names. See [pairs](docs/pairs.md)."),
        Variable("unread_switches", Shape.NAMES,
                 "Switches that neither a tenant's first VNI nor a link from NetBox waits for, "
                 "as names, chassis IDs or globs",
                 notes="List those that are out of service, or are no leaves of this fabric, such as the BMCs' "
                       "switches. For one outside the inventory, give Ironic's `switch_id`."),
    ),
    Topic.IDENTITY: (
        Variable("switch_id", Shape.NAMES, "Its LLDP chassis ID, or several", is_guard=True,
                 notes="Put it in quotes. Give a list for a stack, or to keep the ID of a switch that it replaced. "
                       "An item may be [a range](docs/nxos.md#a-chassis-id-for-each-port). On Open vSwitch it is the "
                       "bridge's MAC or its datapath ID. Ironic's driver needs it, because a call names a switch in "
                       "no other way."),
        Variable("segment", Shape.TEXT, "The segment that it serves",
                 notes="Switches that share their VLANs have the same one. In judging whose a VLAN is, a switch "
                       "without one counts as being on every segment."),
        Variable("subnets", Shape.NAMES, "Subnets to put on that segment, as subnet or network/subnet",
                 notes="It needs `rackwire_segment`. List them on each of the segment's switches."),
        Variable("port_classes", Shape.LIST, "Kinds of port that have a baseline, or a network, of their own",
                 is_guard=True,
                 notes="Each [class](docs/classes.md) needs a `name`, which goes in its ports' markers, and a "
                       "`match`, a selector over one port. The first match wins. Its `port_lines` and "
                       "`portchannel_lines` take the place of the switch's, and `[]` gives none. Its `network`, a "
                       "phase network, makes its ports fixed. `match` sees `physical_network`, `extra`, `address`, "
                       "`uuid`, `node_uuid`, `pxe_enabled`, `local_link_connection`, `portgroup.name` and "
                       "`portgroup.mode`. It also sees `name` from API 1.88, `vendor` from 1.100 and `category` from "
                       "1.101, in an export only if its client and its Ironic had them. Any other field is refused, "
                       "and so is an Ironic that is too old for one."),
        Variable("manage_gateways", Shape.BOOLEAN, "Whether it gets the gateways of its subnets", default=False,
                 notes="An anycast gateway in a tenant's VRF comes without it, unless you set it to `false`. See "
                       "[gateways](docs/gateways.md)."),
        Variable("gateway_addresses", Shape.LIST, "Its own addresses, where it shares a gateway",
                 notes="It needs one in every subnet of its segment that has a gateway. No node gets them, so choose "
                       "addresses that none holds."),
    ),
    Topic.SWITCH: (
        Variable("driver", Shape.TEXT, "Its family, where that is openconfig, ovs or sonic",
                 unset="ansible_network_os decides",
                 notes="It wins over `ansible_network_os`. See [the families](#families)."),
        Variable("uplinks", Shape.PORTS, "Ports that no node may have. They get the VLANs that servers need",
                 is_guard=True,
                 notes="Naming one member covers its whole port-channel. A pair's peer link need not be listed. "
                       "Without any, `verify` does not judge whether a node has a way out of its switch."),
        Variable("idle_ports", Shape.PORTS, "Ports to put on the idle network while they are free",
                 notes="That is how a new server gets a network for its inspection."),
        Variable("portchannel_range", Shape.RANGES, "Numbers for new port-channels", default="1-48", is_guard=True,
                 notes="A new one takes the lowest that is free. An MLAG or a vPC has [rules of its "
                       "own](docs/pairs.md#the-id-of-an-mlag-or-a-vpc)."),
        Variable("link_aggregate_range", Shape.RANGES,
                 "Another name for rackwire_portchannel_range, which wins if both are set",
                 notes="An OpenConfig entry of an INI file sets it to `1000..2000` by default, as "
                       "networking-baremetal does."),
        Variable("port_lines", Shape.LIST, "The baseline of ports, in the vendor's words",
                 notes="Give a list, or text with each command on its own line: commas do not separate commands. See "
                       "[the lines that it may hold](docs/reference/baselines.md)."),
        Variable("portchannel_lines", Shape.LIST, "The baseline of port-channels, in the vendor's words",
                 notes="It is written like `rackwire_port_lines`, and wins where both have a setting that a "
                       "port-channel holds for its members."),
        Variable("manage_vlans", Shape.BOOLEAN, "Whether VLANs are created, and added to the uplinks",
                 default=True, is_guard=True,
                 notes="With `false`, a missing VLAN stops the node that needs it, and an uplink that lacks one is a "
                       "warning. On an MLAG or a vPC, both switches and their peer link must have it."),
        Variable("prune_vlans", Shape.BOOLEAN, "Whether the VLANs that we made are removed once nothing uses them",
                 default=False,
                 notes="Such a VLAN also leaves the lists of the uplinks and the peer link. One that release 0.2.0 "
                       "or a person made has no sign of being ours, and stays."),
        Variable("vni_base", Shape.NUMBER, "A VLAN's VNI is this plus its ID", unset="it gives no VLAN a VNI",
                 bounds=(0, 16_773_120), is_guard=True,
                 notes="That covers the networks of phases too. It leaves out the default VLAN, and a VLAN that is "
                       "another subnet on each segment, since one VNI would join those. A network's `vni` and "
                       "`rackwire_vnis` win over it."),
        Variable("vnis", Shape.MAPPING, "VNIs by VLAN, in place of the base's. With none, a VLAN stays on its leaf",
                 is_guard=True,
                 notes="Write `{300: 19300, 900: none}`."),
        Variable("route_target", Shape.TEXT, "A pattern for route targets, such as 65000:{vni}",
                 unset="they follow those that the leaf has", is_guard=True,
                 notes="Put it in quotes. A network's or a VRF's own `route_target` wins. Set it if the leaves are "
                       "in different ASes or of different families, since those pick different targets."),
        Variable("manage_vnis", Shape.BOOLEAN, "Whether it gets VNIs and VRFs, where any are asked for",
                 default=True, is_guard=True,
                 notes="Set it to `false` for a switch that is no VTEP, or if another tool makes them."),
        Variable("ovs_bridge", Shape.TEXT, "The bridge's name",
                 unset="the bridge is found by rackwire_switch_id", family="ovs"),
        Variable("network_instance", Shape.TEXT, "The network instance that has the VLANs",
                 default="default", family="openconfig"),
        Variable("link_aggregate_prefix", Shape.TEXT, "What comes before the number in a port-channel's name",
                 default="Port-Channel", family="openconfig"),
        Variable("port_id_re_sub", Shape.MAPPING, "A pattern and a repl that turn Ironic's port_id into a port's name",
                 family="openconfig",
                 notes="Write `{pattern: Ethernet, repl: eth}`, with a regular expression. Lists of ports then take "
                       "either spelling. A name that already has the replacement is left as it is. A pattern that "
                       "would still change one of the switch's own names is refused."),
        Variable("disabled_properties", Shape.LIST, "What is never sent to the device",
                 choices=("port_mtu",), family="openconfig",
                 notes="With `port_mtu`, no MTU is sent, and a node that needs more than its port has is refused."),
        Variable("running_persists", Shape.BOOLEAN,
                 "Whether a device with no way to save keeps its running configuration through a reboot",
                 default=False, family="openconfig",
                 notes="Without your word, such a device refuses each change with `cannot-save`. Other devices "
                       "ignore it."),
    ),
    Topic.POLICY: (
        Variable("allowed_vlans", Shape.RANGES, "The VLANs that a port may carry",
                 unset=_ALL_ALLOWED, is_guard=True, blank=Blank.ALLOWS_NOTHING),
        Variable("denied_vlans", Shape.RANGES, "The VLANs that a port may not carry", is_guard=True),
        Variable("tenant_vlans", Shape.RANGES, "A further limit on the VLANs that Ironic's data may ask for",
                 unset=_ALL_ALLOWED, is_guard=True, blank=Blank.ALLOWS_NOTHING,
                 notes="That is, in `extra`, or as a node's own phase networks. It does not limit a profile's VLANs."),
        Variable("shared_vlans", Shape.RANGES, "VLANs that any tenant may have, besides those of phases and profiles",
                 notes="To hand a VLAN to another tenant, list it for one run. See [whose a VLAN "
                       "is](docs/safety.md#2-no-gain-of-anothers-network)."),
        Variable("allowed_ports", Shape.PORTS, "The ports that may be configured",
                 unset=_ALL_ALLOWED, is_guard=True, blank=Blank.ALLOWS_NOTHING),
        Variable("denied_ports", Shape.PORTS, "The ports that may not be configured", is_guard=True),
        Variable("portchannels_allowed", Shape.BOOLEAN, "Whether a node may have a port-channel",
                 default=True, is_guard=True,
                 notes="With `false`, a node that needs one is refused."),
    ),
    Topic.DESIGN: (
        Variable("tenants", Shape.MAPPING, "The tenants by name, each with its lessees, VLANs and VRF", is_guard=True,
                 notes="It needs no EVPN. See [their keys](docs/reference/keys.md#a-tenant)."),
        Variable("networks", Shape.LIST, "The routed networks, with their subnets",
                 notes="See [their keys](docs/reference/keys.md#a-network)."),
        Variable("networks_file", Shape.PATH, "A TripleO or NetConfig file of networks",
                 notes="The path is absolute, or relative to the working directory. `rackwire_networks` is laid over "
                       "it, matching networks and subnets by name."),
        Variable("profiles", Shape.LIST, "Which nodes get which networks, on which links. The first match wins",
                 notes="See [their keys](docs/reference/keys.md#a-profile)."),
        Variable("fixed_addresses", Shape.MAPPING, "Addresses that you choose, by node and then by network",
                 notes="Write `{control-1: {internal_api: 172.19.1.6}}`, with a node's name or UUID. Give one "
                       "address, or one of each IP version. For rails, list the node's ends, which are odd."),
        Variable("reserved_addresses", Shape.MAPPING, "Addresses that no node gets, under any name",
                 notes="Write `{api_vip: 172.19.1.5}`, with an address or a list. They count in every tenant."),
    ),
    Topic.ROLLOUT: (
        Variable("allow_restart", Shape.BOOLEAN,
                 "Whether a change may restart a node's interfaces, also in its first run",
                 default=False, blank=Blank.UNSETS, roles=_ROLLOUT,
                 notes="It also allows a change to take away what others added. It may differ by host."),
        Variable("node_confirm_timeout", Shape.NUMBER,
                 "Seconds that a node waits for the controller before it restores itself",
                 default=120, bounds=(10, 3600), roles=_ROLLOUT,
                 notes="It may differ by host."),
        Variable("node_provider", Shape.CHOICE, "The os-net-config provider",
                 default="auto", choices=("auto", "ifcfg", "nmstate"), roles=_ROLLOUT,
                 notes="`auto` is the one used before. Otherwise, where both are installed, it is `ifcfg` if "
                       "NetworkManager is not running or an `ifcfg` file says `NM_CONTROLLED=no`. It may differ by "
                       "host."),
        Variable("node_serial", Shape.LIST, "The batch sizes of apply_nodes and site. The last one repeats",
                 default="1,25%", roles=_ROLLOUT,
                 notes="Each is a number, or a percentage of the nodes to configure. Check mode uses one batch."),
    ),
    Topic.RUN: (
        Variable("nodes", Shape.NAMES, "Only these nodes, by name or UUID", is_guard=True,
                 roles=("ironic/update", "ironic/import", "render/main", "switches/main", "verify/main", "verify/nodes",
                        "netbox/main", *_HISTORY, *_ROLLOUT),
                 required_by=_QUARANTINE,
                 notes="The run works on [their switches](docs/switches.md#a-run-for-some-nodes), releases nothing "
                       "else, and changes no gateway. `[]` is no node. `quarantine` and `lift_quarantine` require "
                       "it, and not from the inventory. `undo` refuses it. `update_ironic` and `apply_nodes` work on "
                       "a named node even in maintenance, but `site` does not configure it, because it skips that "
                       "node's ports. `verify` reads Ironic once more for it. `history` takes only names, and includes "
                       "the change that took a port away from the node. In `update_ironic` and `render`, only these "
                       "nodes get addresses and documents."),
        Variable("phase", Shape.CHOICE, "The phase for the nodes in rackwire_nodes, whatever their state",
                 choices=("inspection", "provisioning", "cleaning", "rescuing", "servicing", "tenant", "idle"),
                 is_guard=True, roles=("switches/main", "render/main"),
                 notes="Other runs leave their ports there until the node's state changes, or for an hour. To end "
                       "that sooner, give the phase that the node is really in."),
        Variable("operations", Shape.LIST, "The single operations for change_ports",
                 blank=Blank.UNSETS, required_by=("switches/operations",),
                 notes="See [their keys](docs/reference/keys.md#an-operation)."),
        Variable("adopt", Shape.NODES_OR_ALL,
                 "Whether ports that someone else configured may be changed, or the nodes whose ports may",
                 default=False, is_guard=True, blank=Blank.UNSETS,
                 roles=("switches/main", "switches/operations", "switches/quarantine"),
                 notes="Give `true`, or nodes by name or UUID. It is no consent to a loss, and lifts no guard."),
        Variable("allow_loss", Shape.NODES_OR_ALL, "Whether running servers may lose a network, or the nodes that may",
                 default=False, blank=Blank.UNSETS, roles=_MAY_CAUSE_LOSS,
                 notes="Give nodes by name or UUID, or `true`, which also covers a port that is no node's. See "
                       "[consent](docs/safety.md#1-no-loss-without-consent)."),
        Variable("max_resets", Shape.NUMBER, "How many other losses a run may cause on one switch",
                 unset="there may be none, except by an edit through Ironic's driver", counts_as=0,
                 bounds=(0, 100_000), is_guard=True, roles=_MAY_CAUSE_LOSS,
                 notes="Each port of a node outside `rackwire_allow_loss` counts as one, and so does each user of a "
                       "gateway. If a switch has more, none of them goes ahead. Once set, even to 0, it also limits "
                       "an edit through Ironic's driver, but never a change of phase."),
        Variable("approved_plan", Shape.LIST,
                 "Digests from a run in check mode. A switch with any other plan is refused",
                 is_guard=True, blank=Blank.APPROVES_NOTHING, roles=_CHANGING_SWITCHES,
                 notes="Give a list, a mapping or text. Check mode publishes it with `set_stats`. See "
                       "[approval](docs/safety.md#approval)."),
        Variable("readdress_nodes", Shape.NAMES, "Nodes whose addresses may change",
                 blank=Blank.UNSETS, roles=("ironic/update", "render/main"),
                 notes="`update_ironic` and `render` keep each address that is still valid, give new ones for the "
                       "rest, and free those on networks that the node's profile no longer has."),
        Variable("lock_timeout", Shape.NUMBER, "Seconds to wait for another run or operator, or for a pending timer",
                 default=120, bounds=(0, 3600),
                 notes="Check mode and `verify` do not wait for a timer, and a call of Ironic's waits 45 seconds at "
                       "most."),
        Variable("lock_dir", Shape.PATH, "Where runs on this controller take turns", default="~/.ansible/rackwire",
                 notes="Give everyone who runs there, and Ironic's driver, the same one. To share it, make it "
                       "writable by a group: what a run makes there gets that group and its right to write, whatever "
                       "the umask."),
        Variable("revert_minutes", Shape.NUMBER, "Minutes until a switch undoes a change that was not confirmed",
                 default=5, bounds=(1, 120),
                 notes="It applies where the switch has such a timer."),
        Variable("output_dir", Shape.PATH, "Where render writes its files, on the controller",
                 default="rackwire-output", blank=Blank.UNSETS, roles=("render/main",),
                 notes="See [the files](docs/formats.md#what-render-writes)."),
        Variable("report_file", Shape.PATHS, "Files on the controller to write the run to, as HTML, JSON or metrics",
                 blank=Blank.UNSETS, roles=("summary/main",),
                 notes="`verify` and `apply_switches` write [the report](docs/verify.md#the-report), also in check "
                       "mode, and even if neither Ironic nor a switch answers. The endings `.json` and `.prom` give "
                       "those formats, and any other gives HTML. For several files, give a list, or text with one "
                       "name on each line. Commas separate names only if every name ends in `.html`, `.htm`, `.json` "
                       "or `.prom`, and at least one is not HTML. Each file is replaced in one step, and a missing "
                       "folder is made."),
        Variable("capture_dir", Shape.PATH, "A folder on the controller, in which to keep what each switch answered",
                 blank=Blank.UNSETS, roles=("switches/check",),
                 notes="`check_switches` writes [`HOST.json`](docs/check.md#captures) there, also in check mode. "
                       "Only you can read the file, and a switch that is down keeps its last one."),
        Variable("fragment_dir", Shape.PATH,
                 "A folder on the controller, in which runs keep all that is ours on each switch, for another tool",
                 is_guard=True, roles=_CHANGING_SWITCHES,
                 notes="Set it in the inventory: every run must see the same folder and may write there, AWX's jobs "
                       "and Ironic's driver too. See "
                       "[fragments](docs/ownership.md#keep-our-lines-through-a-replacement)."),
        Variable("switch_group", Shape.TEXT, "The group of the switches. Set it as an extra variable",
                 default="switches",
                 notes="Use it where another tool has its own hosts in `switches`: "
                       "`-e rackwire_switch_group=rackwire_switches`."),
        Variable("node_group", Shape.TEXT, "The group of the nodes. Set it as an extra variable", default="nodes"),
    ),
    Topic.JOURNAL: (
        Variable("journal_dir", Shape.PATH, "Where the journal is", default="~/.ansible/rackwire/journal",
                 notes="Give everyone who runs the playbooks, and Ironic's driver, the same folder, and share it "
                       "like `rackwire_lock_dir`. In CI or AWX, name one that outlasts the job."),
        Variable("ticket", Shape.TEXT, "Why you make this change, for the journal or NetBox's changelog",
                 roles=(*_CHANGING_SWITCHES, "netbox/main"),
                 notes="It may have 200 characters."),
        Variable("undo", Shape.TEXT, "The ID of the change to take back, or last",
                 blank=Blank.UNSETS, required_by=("switches/undo",),
                 notes="`last` is the latest change that took effect on the run's switches, whoever made it, and a "
                       "warning says which that was. An undo is a change too, so `last` twice in a row makes the "
                       "change again. To go further back, give each change's ID, the latest first."),
        Variable("changes", Shape.LIST, "The change's records, where the journal does not have them",
                 blank=Blank.IS_REFUSED, roles=("switches/undo",),
                 notes="A run that changes a switch publishes them under this name, which AWX keeps as an artifact."),
        Variable("ports", Shape.PORTS, "Only changes of these ports, as names, globs or ranges", roles=_HISTORY,
                 notes="It takes SONiC's aliases too, and includes a port's port-channel."),
        Variable("since", Shape.DAY, "The first day of the history, as 2026-03-31, in UTC", roles=_HISTORY,
                 notes="This, or `rackwire_nodes`, makes a large journal much quicker to search."),
        Variable("until", Shape.DAY, "The last day of the history", roles=_HISTORY),
    ),
}
# fmt: on
