"""What each problem's code means, and what to do about it. `make generate` writes docs/reference/problems.md from it.

A run needs none of this, since each problem has its own message and hint. Texts are Markdown, with links that start at
the repository's root.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from .codes import Code


@dataclass(frozen=True)
class Explanation:
    code: Code
    meaning: str
    remedy: str
    cases: tuple[tuple[str, str], ...] = ()  # where the code has several causes, each with what to do


# The fields of `Problem`, as programs get them.
FIELDS: Mapping[str, str] = {
    "severity": "`error`, which fails the run, or `warning`. Some codes can be either",
    "code": "The kind of problem. A released code keeps its spelling and its meaning, and later releases add more",
    "message": "What is wrong. It may be reworded, so match on `code`",
    "hint": "What to do in this case",
    "node": "The node that it is about, or null",
    "switch": "The switch that it is about, or null",
    "port": "The interface that it is about, spelt as in the message, or null",
    "other_node": "The second party to a conflict between two nodes, or null",
    "found_switch": "For `miscabled`, where the cable really is, while `switch` and `port` are where Ironic has it. "
    "A switch outside the inventory is given by its chassis ID or name. Null for a stranger, and for other codes",
    "found_port": "The port or port-channel on that switch, or null",
}

# fmt: off
TABLE: Mapping[str, tuple[Explanation, ...]] = {
    "Variables, files and options": (
        Explanation(Code.INVALID_VALUE, "A value cannot be read, and no more specific code applies.",
                    "Write it as the hint shows."),
        Explanation(Code.INVALID_VARIABLE,
                    "A `rackwire_*` variable has a bad value, or contradicts another. The run stops before it "
                    "contacts any switch.",
                    "Correct it. The [variables](docs/reference/variables.md) have their types and bounds."),
        Explanation(Code.MISSPELT_VARIABLE,
                    "A variable's name is nearly one of ours. It is an error if the one that you meant is [a "
                    "guard](docs/reference/variables.md#misspelt-names).",
                    "Correct the name, or give your own variable one that is further from ours."),
        Explanation(Code.INVALID_INVENTORY,
                    "Hosts or groups are wrong: there is no switch, two have one chassis ID, or one has the wrong "
                    "connection.",
                    "Put the switches in the group `switches`, each with its own `rackwire_switch_id` and [its "
                    "family's connection](docs/reference/variables.md#families)."),
        Explanation(Code.INVALID_FILE, "A file cannot be read, or is past [a limit](docs/formats.md#limits-of-files).",
                    "Check its path, its permissions and its content."),
        Explanation(Code.INVALID_OPERATION,
                    "An item of `rackwire_operations` is malformed, so the whole list is refused.",
                    "Compare it with [the operations' keys](docs/reference/keys.md#an-operation)."),
        Explanation(Code.INVALID_NETWORKS,
                    "A network or a subnet is wrong. For example, subnets of one tenant, or of none, overlap; a "
                    "gateway, a pool or a next hop is outside its subnet; or two networks use one VLAN on a segment. "
                    "The run stops at once.",
                    "Correct `rackwire_networks`, or the file of networks."),
        Explanation(Code.INVALID_PROFILE, "A profile or its selector is wrong.",
                    "Correct `rackwire_profiles`. In a selector, text goes in single quotes, and numbers and "
                    "booleans in backticks."),
        Explanation(Code.UNSUPPORTED_FAMILY,
                    "There is no driver for this `ansible_network_os` or `rackwire_driver`; or the switch runs "
                    "Enterprise SONiC, has `members` in a row of SONiC's table `VLAN`, or has several chips.",
                    "Name one of [the families](docs/reference/variables.md#families). For `members`, the error says "
                    "how to remove it."),
        Explanation(Code.NO_PHASE_NETWORK,
                    "A phase has no network of its own. It is an error if a tenant's node therefore stays idle "
                    "during cleaning.",
                    "Set that phase's variable, such as `rackwire_cleaning_network`."),
        Explanation(Code.UNKNOWN_NODE,
                    "Ironic has no node of that name, or `verify` found none in `rackwire_ironic_shards`.",
                    "Use the node's name or UUID, and check the shards."),
        Explanation(Code.UNKNOWN_SWITCH, "The inventory has no switch of that name or chassis ID.",
                    "Add the switch, or add that ID to its `rackwire_switch_id`."),
        Explanation(Code.UNKNOWN_PORT, "The switch has no such port or port-channel.",
                    "Check the name, and that this is the right switch."),
    ),
    "Reaching Ironic": (
        Explanation(Code.IRONIC_NOT_CONFIGURED, "No address or credentials are known, or they are incomplete.",
                    "Set `rackwire_ironic_cloud` or `rackwire_ironic_url`, or mend `clouds.yaml`."),
        Explanation(Code.IRONIC_UNREACHABLE,
                    "Ironic or Keystone does not answer, or its certificate cannot be verified.",
                    "Check the address. Set `rackwire_ironic_ca_cert` for a private CA, or raise "
                    "`rackwire_ironic_timeout`."),
        Explanation(Code.IRONIC_DENIED, "The credentials are refused, or may not read or write what is needed.",
                    "Give them [the rights that they need](docs/ironic.md#credentials)."),
        Explanation(Code.IRONIC_REFUSED, "Ironic refused a write as invalid. The message has its reason.",
                    "Mend that in Ironic, and run again."),
        Explanation(Code.IRONIC_TOO_OLD,
                    "Its API lacks a version that is needed: 1.44, or more for `rackwire_ironic_shards` and some "
                    "fields in `rackwire_port_classes`.",
                    "Upgrade Ironic, or do without that feature."),
        Explanation(Code.IRONIC_BAD_ANSWER, "It answered with an error, or the answer is not Ironic's.",
                    "Check the address, and Ironic's log."),
        Explanation(Code.IRONIC_CHANGED,
                    "A node or a port changed during the run. If someone else changed the fields that the run was to "
                    "write, their value stays.",
                    "Run again."),
        Explanation(Code.PARTIAL_VIEW,
                    "The credentials may not see every node, or Ironic will not list its conductors. A hidden node "
                    "then looks like a deleted one, so no port is released as deleted. Every run warns of it, and "
                    "`verify` fails if it sees no node. From `render`, the run is a job slice, or Ironic has no "
                    "node.",
                    "Use [credentials that see every node](docs/ironic.md#credentials), and render with the whole "
                    "inventory."),
        Explanation(Code.INVALID_EXPORT,
                    "An export was made without `--long`, is only a first page, or lacks its nodes or portgroups.",
                    "[Export](docs/formats.md#exports) all three lists again."),
        Explanation(Code.INCOMPLETE_FLEET,
                    "A port's node or portgroup is not among those that were read. If an export lacks only the node, "
                    "its ports are left alone, with a warning. With routed networks even that refuses the whole "
                    "export, since the node may hold addresses.",
                    "Export again with `--include-children`, which needs API 1.83. Without it, Ironic leaves out "
                    "child nodes such as DPUs."),
        Explanation(Code.READ_ONLY_SOURCE, "The run would write to Ironic, and has only export files.",
                    "Use the API, or `--check`."),
        Explanation(Code.NODE_LOCKED,
                    "A write was not made. Either a conductor held the node for the four seconds or so in which the "
                    "write was tried, or Ironic takes no new link in the node's state, which check mode reports too.",
                    "Run again. For a link, the node must be in `enroll`, `manageable` or `inspect wait`, or in "
                    "maintenance."),
        Explanation(Code.WRITES_ABANDONED,
                    "The writes of five nodes in a row were denied or failed, so the rest were not tried.",
                    "Mend the cause, which the other errors give, and run again."),
        Explanation(Code.UNKNOWN_IRONIC_PORT, "A call names a port that the inventory's Ironic lacks.",
                    "Check that the inventory names the Ironic that makes the calls."),
        Explanation(Code.CALL_TIMED_OUT,
                    "A call of the ironic-networking service was not answered within "
                    "[`call_timeout`](docs/reference/variables.md#call_timeout).",
                    "Check the switch, and try again."),
    ),
    "NetBox": (
        Explanation(Code.NETBOX_UNREACHABLE,
                    "NetBox is down or slow, or its certificate cannot be verified. `verify` and "
                    "`rackwire_fill_links` still do all that they can without it.",
                    "Check `rackwire_netbox_url`, and set `rackwire_netbox_ca_cert` for a private CA."),
        Explanation(Code.NETBOX_DENIED, "It refuses the token, or the token lacks a permission.",
                    "Check the token, and [its permissions](docs/netbox.md)."),
        Explanation(Code.NETBOX_REFUSED,
                    "It would not take the write of an interface. The batch is sent again without that one.",
                    "Mend what the message quotes in NetBox, and run again."),
        Explanation(Code.NETBOX_TOO_OLD,
                    "Its release cannot do what the run needs. Reading needs 4.2. `update_netbox` needs 4.6, since "
                    "an older one cannot refuse a write that would overwrite someone's edit.",
                    "Upgrade NetBox."),
        Explanation(Code.NETBOX_BAD_ANSWER, "It answered with an error, a redirect, or something that is not its API.",
                    "Set `rackwire_netbox_url` to where the API answers, with the right one of `http` and `https`."),
        Explanation(Code.NETBOX_CHANGED, "An interface was edited after the run began, so that edit stays.",
                    "Run again, to write what the switch has."),
        Explanation(Code.NETBOX_AMBIGUOUS, "NetBox has something more than once.",
                    "Leave one of them.",
                    cases=(
                        ("A MAC is on two physical interfaces, or its cable reaches two. A LAG, a bridge or a "
                         "virtual machine with that MAC does not count",
                         "The port gets no link from NetBox. Remove one"),
                        ("Two devices have the switch's name, or two switches name one device",
                         "Set `rackwire_netbox_device`"),
                        ("A device has an interface twice, even as `Gi1/0/1` and `GigabitEthernet1/0/1`. A port's "
                         "virtual unit 0 does not count",
                         "It is left out of `update_netbox`. Remove one"),
                        ("Two VLANs that are available to the device have one tag",
                         "That port's mode and VLANs stay. Put the right VLAN on the interface by hand"),
                    )),
        Explanation(Code.NETBOX_DIFFERS, "NetBox disagrees with Ironic or with a switch.",
                    "Look at the cable, and correct whichever is wrong.",
                    cases=(
                        ("From `verify`: NetBox stands alone against Ironic and LLDP; it differs from Ironic, and "
                         "LLDP is silent; or it differs from LLDP, and Ironic has no link",
                         "Look at the cable"),
                        ("In filling links: LLDP or the MAC table shows the NIC elsewhere",
                         "Neither place is written. Correct NetBox, or move the cable"),
                        ("In filling links: the switch port is an uplink, hears a switch, or hears only someone else",
                         "If that is the node's own BMC, set the link by hand"),
                        ("From `update_netbox`: a port-channel of ours is gone, and its LAG has VLANs and someone "
                         "else's port",
                         "Clear the VLANs by hand. If we did not make the LAG, only the run that takes our ports out "
                         "can tell"),
                    )),
        Explanation(Code.NOT_IN_NETBOX,
                    "NetBox lacks a device, a physical interface, a MAC, a VLAN, or a path of connected cables: one "
                    "that is planned, is being decommissioned or stops at a panel does not count. That port gets no "
                    "link, or is left out of `update_netbox`. Without a VLAN, only its mode and VLANs stay.",
                    "Add it in NetBox. One warning counts the ports that lack a MAC or a cable: for each one's "
                    "reason, name its node in `rackwire_nodes`."),
    ),
    "A node's data in Ironic": (
        Explanation(Code.INVALID_IRONIC_DATA,
                    "The settings of a port, a portgroup or a node are wrong, or are under a misspelt key or on the "
                    "wrong kind of record. The node stays as it is.",
                    "Correct them in Ironic."),
        Explanation(Code.NODE_LEFT_ALONE,
                    "The node was skipped because of its state, maintenance, a conductor's lock, or its switch "
                    "ports. Or a write must wait for the end of a transition, such as `clean wait`: that is a "
                    "warning, or an error if you named the node. `verify` also uses it for a node that you named, if "
                    "its switch was not seen.",
                    "Run again once that is over. To write to a node in maintenance, or to configure it, name it in "
                    "`rackwire_nodes`."),
        Explanation(Code.NODE_NOT_READY,
                    "The node's segment is not known, or it lacks a port or a bond that its profile needs. It is "
                    "only a warning in `enroll` and `manageable`, during inspection and cleaning, and if its "
                    "switches are not in the inventory. If a link selects only a fixed port, it names the class.",
                    "Set its switch's `rackwire_segment`, or make its ports fit the profile's links."),
        Explanation(Code.CABLE_UNKNOWN,
                    "A port has no usable `local_link_connection`. If it is a member of a port-channel, the node is "
                    "refused. Or it cannot be given one from NetBox, because its switch was not read, or because "
                    "only NetBox places it and some other switch was not read.",
                    "Inspect the node, set the link, or [fill it](docs/verify.md#filling-missing-links) in a run "
                    "that reads every switch."),
        Explanation(Code.CHASSIS_ID_DIFFERS,
                    "A port's switch was found by name, but its chassis ID is not the one that Ironic has. An ID of "
                    "all zeros gets no warning.",
                    "If that is another switch, add it to the inventory. Otherwise correct one of the IDs."),
        Explanation(Code.PORT_CLAIMED_TWICE, "Two ports in Ironic name one switch port.",
                    "Correct the `local_link_connection` that is stale."),
        Explanation(Code.BOND_MODE_MISMATCH, "A portgroup's `mode` does not suit its port-channel.",
                    "Use `802.3ad` for `lacp`, and `balance-xor` for `static`."),
        Explanation(Code.PORTCHANNEL_SPANS_SWITCHES, "A port-channel's members are on switches that are not a pair.",
                    "List them in `rackwire_switch_pairs`, or use an `active-backup` bond."),
        Explanation(Code.TENANT_ON_PHASE_VLAN, "Tenant settings ask for the VLAN of a phase network.",
                    "Use another VLAN. To forbid this, set `rackwire_tenant_vlans`."),
        Explanation(Code.CLASS_MISMATCH, "A port's [class](docs/classes.md) does not suit its use.",
                    "Correct its fields in Ironic, or `rackwire_port_classes`.",
                    cases=(
                        ("A port-channel's members are in different classes, which holds the node back. A bond that "
                         "needs no port-channel may mix them",
                         "Put them in one class"),
                        ("A fixed port is in a portgroup", "Take it out of the portgroup, or out of the class"),
                        ("A fixed port has its own `extra.switchport`, which is passed over with a warning",
                         "If it is a NIC, narrow the class's `match`"),
                        ("A fixed port is a profile's rail, or all of a node's ports are fixed, other than a lone "
                         "one without settings",
                         "Narrow the class's `match`"),
                        ("A class shares its VLAN with a phase network, which is a warning",
                         "Unless that is meant, use another VLAN"),
                    )),
    ),
    "Routed networks": (
        Explanation(Code.NO_PROFILE,
                    "No profile matches the node. From `render`, there are no profiles, so nodes keep the files that "
                    "they had.",
                    "Add one to `rackwire_profiles`. If those nodes have no profile any more, delete their folders."),
        Explanation(Code.PROFILE_MISMATCH,
                    "The node's own switch settings contradict its profile. They must carry the profile's VLANs, "
                    "with its tags.",
                    "Mend them, or remove them so that the profile applies."),
        Explanation(Code.ANOTHER_TENANTS_NETWORK,
                    "The node's profile has a network of a tenant that is not the node's, so nothing of it changes. "
                    "While it is idle, inspected or cleaned, it counts as having no profile, and you are told only "
                    "if you name it.",
                    "Correct the node's lessee, or add `tenant == 'NAME'` to the profile's `match`."),
        Explanation(Code.SELECTOR_FAILED, "A selector met a value of the wrong type, or out of range.",
                    "Guard a field that may be missing, as in `starts_with(name || '', 'web')`."),
        Explanation(Code.SEGMENT_MISMATCH, "The ports of one of the node's links are on several segments.",
                    "Cable a bond to one leaf, or to switches of one segment."),
        Explanation(Code.NO_SUBNET, "A network has no subnet for the node's segment or `device_owner`.",
                    "Add one, or list it in the switch's `rackwire_subnets`."),
        Explanation(Code.SUBNET_WITHOUT_GATEWAY, "A route or a managed gateway needs a `gateway_ip`.",
                    "Give the subnet one."),
        Explanation(Code.SERVICE_TYPE_MISMATCH,
                    "The node's address is in a subnet that is meant for other service types. A subnet that you "
                    "name, or a fixed address, is used anyway.",
                    "If that is meant, set `device_owner` to match."),
        Explanation(Code.POOL_EXHAUSTED, "No address is free. The node gets none of its addresses.",
                    "Widen `allocation_pools`, exclude fewer addresses, or add a subnet."),
        Explanation(Code.ADDRESS_NOT_STORED, "The node has not yet been given an address.",
                    "Run `update_ironic` first."),
        Explanation(Code.ADDRESS_OUTSIDE_SUBNET,
                    "The node's address is not in any subnet of its segment, as after a move to another leaf.",
                    "Run `update_ironic` with the node in `rackwire_readdress_nodes`, or correct "
                    "`rackwire_fixed_addresses`."),
        Explanation(Code.NETWORK_GONE,
                    "The node holds an address under a name that is gone, which may be a renamed network's or a "
                    "former tenant's.",
                    "If the network was renamed, give it `renamed_from`. If not, name the node in "
                    "`rackwire_readdress_nodes`."),
        Explanation(Code.DUPLICATE_ADDRESS,
                    "The node's address is also another node's, a gateway's or a switch's, or is reserved. Both "
                    "holders are refused. Two runs at once can cause this, because Ironic has no compare-and-swap.",
                    "Run `update_ironic` with one of them in `rackwire_readdress_nodes`, or correct "
                    "`rackwire_fixed_addresses`."),
        Explanation(Code.FIXED_ADDRESS_DIFFERS, "The node holds an address other than its fixed one.",
                    "Run `update_ironic` with the node in `rackwire_readdress_nodes`."),
        Explanation(Code.UNUSED_FIXED_ADDRESS, "The node has a fixed address on a network that is not in its profile.",
                    "Add the network to the profile, or remove the address."),
        Explanation(Code.DUPLICATE_MAC, "A profile gives one MAC to several nodes.",
                    "Use `mac_address` only in a profile that matches one node."),
        Explanation(Code.DUPLICATE_ROUTE, "Two of the node's networks have a route to the same destination.",
                    "Keep the route on one of them."),
        Explanation(Code.ROUTE_LEFT_OUT,
                    "`network_data.json` cannot hold one of the node's routes, since Ironic's schema refuses a /32. "
                    "The os-net-config file has it.",
                    "If the first boot needs it, use a /31 or wider."),
        Explanation(Code.DHCP_LEFT_OUT, "A DHCP file cannot hold all that the networks ask for, or is left as it was.",
                    "Follow the hint for that limit.",
                    cases=(
                        ("A link has more than 52 MACs. Those that boot by PXE come first",
                         "Set `pxe_enabled` only on those that do"),
                        ("A subnet has more than about 30 routes or 20 DNS servers",
                         "Give the network supernets, or fewer `dns_nameservers`"),
                        ("An IPv6 prefix is wider than a /64, which dnsmasq does not serve",
                         "Use a /64, or another DHCP server"),
                        ("Two networks on one link use DHCP, and dnsmasq keeps one IPv4 lease for each MAC",
                         "Give all but one static addresses"),
                        ("A VLAN with an anycast gateway has a second IPv4 subnet, and option 82 names only the "
                         "first",
                         "Make it a network of its own, or widen the first"),
                    )),
        Explanation(Code.SETTING_LEFT_OUT,
                    "The `os_net_config` filter met a setting that os-net-config has no key for, such as a bond's "
                    "own MAC.",
                    "If the node needs it, set it in another way."),
        Explanation(Code.MTU_ABOVE_NETWORK,
                    "A profile gives its nodes a larger MTU on a network than the network has. `render` and "
                    "`apply_nodes` warn of it.",
                    "Raise the network's `mtu`, or lower the link's."),
        Explanation(Code.GATEWAY_ADDRESS_CONFLICT,
                    "Two switches' gateway addresses or VRRP groups collide, or they would share a gateway by "
                    "different protocols.",
                    "Give each switch an address of its own in `rackwire_gateway_addresses`, and let only one family "
                    "manage a segment."),
        Explanation(Code.ISOLATION_NOT_ENFORCED, "A network is `isolated`, and no switch in the inventory filters it.",
                    "Set `rackwire_manage_gateways` on its segments' switches, or filter it yourself."),
    ),
    "Policy": (
        Explanation(Code.VLAN_DENIED,
                    "[Policy](docs/reference/variables.md#policy) does not allow the VLAN. Or it is a class's "
                    "network, and `extra`, `driver_info` or a call of Ironic's asks for it on a switch of that "
                    "segment.",
                    "Use another, or have the network team change the list that the message names."),
        Explanation(Code.PORT_DENIED, "Policy does not allow the port.",
                    "Use another, or have the network team change `rackwire_allowed_ports` or "
                    "`rackwire_denied_ports`."),
        Explanation(Code.PORTCHANNELS_DENIED, "Policy does not allow port-channels on this switch.",
                    "Use an `active-backup` bond, or have the network team set `rackwire_portchannels_allowed`."),
        Explanation(Code.POLICY_OVERLAP, "A VLAN or a port is both allowed and denied, so it is allowed.",
                    "Take it out of one list."),
    ),
    "Ownership and guards": (
        Explanation(Code.NOT_OURS,
                    "The interface belongs to another fabric, or to someone else's port-channel. Or it is a gateway "
                    "without our marker, which is never altered, even with `rackwire_adopt`.",
                    "Run `disown_port` as that fabric, or take the port out of the port-channel by hand. To hand a "
                    "gateway over, delete it on the switch."),
        Explanation(Code.NEEDS_ADOPTION, "Someone configured the interface, and it would have to change.",
                    "If Ironic is wrong, correct it. Otherwise name the node in `rackwire_adopt`, first with "
                    "`--check --diff`, which also says whether it needs consent."),
        Explanation(Code.UNREADABLE_MARKER,
                    "The interface's marker is damaged, or is from a later release, so it is left alone.",
                    "Upgrade the collection, or remove the marker by hand."),
        Explanation(Code.NOT_A_SERVER_PORT,
                    "The interface is routed, is a management port, or has a [trap](docs/switches.md#traps) such as "
                    "a voice VLAN.",
                    "Check which port the cable is in, or have the network team remove that setting."),
        Explanation(Code.PORT_IS_UPLINK,
                    "The port is an uplink, or has a switch at its far end, or a neighbour that may be one.",
                    "Check the cable. If the neighbour is the server, have its LLDP send its MAC, or its name in "
                    "Ironic."),
        Explanation(Code.PORT_IN_USE, "The port is configured for another node, or is in a node's port-channel.",
                    "Check the cable and Ironic, and mend that node first. If it is no longer there, use "
                    "`reset_port`."),
        Explanation(Code.PORT_KEPT, "A port stays as it is, because nothing shows that it is unused.",
                    "Give Ironic the link or the state that the hint names. If the server is really gone, use "
                    "`reset_port`."),
        Explanation(Code.PORT_RESTORED,
                    "A port stays as `undo` left it, though Ironic asks for something else. It gets no new baseline "
                    "lines, and Ironic's driver refuses an edit that would change it. That ends when the node's "
                    "provision state changes, even if no run saw that, or with a single operation on the port. A "
                    "change of descriptions alone is not guarded in this way: the next run makes it again.",
                    "Correct Ironic or the inventory. To make the change after all, undo the undo."),
        Explanation(Code.DESCRIPTION_ALTERED,
                    "The switch's command line did not take a port's old description whole, in a change, a rollback "
                    "or an undo. The warning has both texts.",
                    "No traffic depends on it. If the text matters, set it again by hand."),
        Explanation(Code.UNDO_EFFECT,
                    "An undo does something that you may not expect. The warning says which change was the `last`, "
                    "that a quarantine is lifted, or that a port is left unmanaged.",
                    "Check that you meant it."),
        Explanation(Code.UNDO_REFUSED,
                    "A change, or a part of it, cannot be [taken back](docs/history.md#take-a-change-back).",
                    "Correct Ironic and run `apply_switches`, or use `change_ports`.",
                    cases=(
                        ("`last` was asked for, and a later record is damaged, unreadable or of a later release, or "
                         "a later change could not be recorded",
                         "Give the change's ID"),
                        ("The change's own record is missing or damaged",
                         "Mend it, or give the whole change in `rackwire_changes`"),
                        ("A port has changed since, by a run or by hand, if only in its description. A marker's "
                         "record of tenants does not count, and does not go back",
                         "Undo the later change first"),
                        ("The change was a redeploy or an undeploy; or the node is not deployed now; or it may have "
                         "another tenant, since the journal shows it undeployed or its provision state is newer than "
                         "the change",
                         "Use `change_ports`: a former tenant's settings are never put back"),
                        ("Ironic now has a quarantined node, or another tenant's, on a port that would go back to "
                         "this node",
                         "Check the cable, which no undo moves"),
                        ("Ironic is read from an export that is over an hour old", "Export again, or use the API"),
                        ("The change is a quarantine that is recorded in Ironic, to which an undo does not write",
                         "Use `lift_quarantine`"),
                        ("The change stopped halfway through a port or a port-channel",
                         "Correct Ironic, and run `apply_switches`"),
                        ("The change is of a gateway that is not an anycast one", "Revert the inventory"),
                    )),
        Explanation(Code.IDLE_PORT_NOT_TAKEN, "A port in `rackwire_idle_ports` is shut, or is someone else's.",
                    "If no server needs it, use `reset_port` with `rackwire_adopt`. Otherwise take it out of that "
                    "list."),
        Explanation(Code.NOT_IMPORTED,
                    "[`import_switches`](docs/import.md) cannot put what a port has into Ironic, so its node stays "
                    "unmanaged. Or it has found a contradiction among the fabric's VNIs and VRFs, and proposes "
                    "nothing for that part.",
                    "Mend what it found, and run again.",
                    cases=(
                        ("A node in `enroll` or `manageable` that you did not name",
                         "If it is a live server, name it in `rackwire_nodes`"),
                        ("A trunk of all VLANs, or a voice VLAN",
                         "On the switch, list its VLANs, or remove the voice VLAN"),
                        ("A port on the default VLAN or a phase network",
                         "Set its settings by hand. `apply_switches` then makes it an edge port"),
                        ("A shut or quarantined port", "Bring it up, or lift the quarantine"),
                        ("A port that is ours already", "Set its settings by hand: its VLANs may be a former tenant's"),
                        ("An uplink, or a cable that is not where Ironic says", "Correct the link in Ironic"),
                        ("A routed port",
                         "Correct the link. For a rail, add a profile, and have the port made a switched one"),
                        ("A port that shows only a stranger, even if that is not certain",
                         "Correct the link. If it is right, run LLDP on the server, or set its settings by hand"),
                        ("A node in a transition, such as `service wait`", "Run again once it is `active`"),
                        ("Under `ironic-networking`, a trunk on a PXE port, of more than 100 VLANs, or with "
                         "translated tags",
                         "Unset `pxe_enabled`, list fewer VLANs on the switch, or use a profile"),
                        ("A port or a VLAN that policy denies, or a VLAN that the switch or an uplink lacks",
                         "Change the policy or the switch"),
                        ("A VNI, a VRF or an anycast gateway that a run would make or change for the node, also on "
                         "the other switch of its pair",
                         "Make the variables say what the leaves have, or make that change on the switch"),
                        ("A port-channel with a member that is not the node's, or a portgroup whose mode does not "
                         "fit",
                         "Correct Ironic's ports or portgroup"),
                        ("Half a bond, or halves that differ",
                         "List the pair in `rackwire_switch_pairs`, run on both, and make them agree"),
                        ("A VLAN whose VNI differs between leaves, or is missing or incomplete on one that needs it",
                         "Mend the leaves, and then give it its VNI"),
                        ("One VNI on two VLANs",
                         "Describe it as a network with that `vni`, and a VLAN for each segment"),
                        ("A VLAN with nodes of several tenants",
                         "Add it to `rackwire_shared_vlans`, or move one of them"),
                        ("A VRF that routes others' VLANs too, differs between leaves, or is missing on one; or a "
                         "tenant in two VRFs",
                         "Mend that, and then give the tenant its `vrf`. A shared VRF needs no entry"),
                        ("Two tenants' VRFs of which one imports the other's routes. Both are proposed, and `verify` "
                         "fails for it",
                         "If it is meant, add their VLANs to `rackwire_shared_vlans`"),
                        ("A switch that can have no VNI from us", "Set `rackwire_manage_vnis` to `false` for it"),
                    )),
        Explanation(Code.UNMANAGED,
                    "A node that `verify` was asked about has a port for which Ironic has no settings, or is "
                    "deployed and still on the idle network. "
                    "The summary of `apply_switches` and `verify` also lists such ports, with the reason if it is "
                    "already clear that an import would refuse one.",
                    "Give the port its settings or a profile, or [import](docs/import.md) them, and run "
                    "`apply_switches`."),
        Explanation(Code.INVALID_BASELINE,
                    "A baseline line is refused, before any switch is contacted. That goes for a setting that [its "
                    "family's table](docs/reference/baselines.md) lacks, an abbreviated command, any character other "
                    "than letters, digits, spaces and `.,:/_-`, a line for the wrong kind of interface, and two "
                    "lines for one setting. As a warning, the switch's family takes no baseline, and its nodes are "
                    "served without one.",
                    "Write the line in full, as the switch shows it, or leave it out. For a family that takes none, "
                    "set the variables to `[]`."),
        Explanation(Code.LINES_LOST,
                    "A port-channel or a gateway is removed with lines that will not come back, such as an access "
                    "list or port security. The warning names each. Of a line that may hold a secret, it gives only "
                    "the first words.",
                    "To have them on the next port-channel, add those that a baseline takes to "
                    "`rackwire_portchannel_lines`."),
        Explanation(Code.CLASS_NOT_GIVEN,
                    "A port that may be a tenant's NIC [would get a class's "
                    "network](docs/classes.md#no-edit-fixes-a-nic), so its node is held back.",
                    "Check the cable, and name the node in `rackwire_adopt`: consent to a loss is not enough. A "
                    "deployed node's BMC needs that again on a replaced switch. If its cable has moved, it needs "
                    "`rackwire_allow_loss` too, for the port that it leaves."),
        Explanation(Code.GATEWAY_KEPT,
                    "A gateway of ours is no network's any more, and stays because it may be in use.",
                    "Restore the subnet, or move the ports off its VLAN."),
        Explanation(Code.SHUT_BY_HAND, "Someone shut the interface, and it stays shut.",
                    "To bring it up, use `enable_port`."),
        Explanation(Code.QUARANTINED,
                    "The port is quarantined, and stays shut. `verify` of that node fails, whatever its state, and "
                    "even if another NIC works.",
                    "To lift the quarantine, use `lift_quarantine`, or `enable_port` for a single port."),
        Explanation(Code.QUARANTINE_INCOMPLETE,
                    "A quarantined node has, or may have, a port that is up; or a lift leaves one shut that has lost "
                    "its marker.",
                    "Mend what the message names, and run the quarantine or its lift again, on all of the node's "
                    "switches."),
        Explanation(Code.LEFT_UP,
                    "A quarantine did not shut a [fixed port](docs/classes.md#fixed-ports). The port's marker "
                    "decides that, so it holds without Ironic.",
                    "To shut it too, give `disable_port` its name."),
        Explanation(Code.QUARANTINE_NOT_RECORDED,
                    "Ironic's record of a quarantine could not be written or removed. The write is tried for every "
                    "node, and any reason for its failure has this code. Without the record, a switch that is "
                    "replaced or reset would bring the node back.",
                    "Run the quarantine or its lift again, once Ironic takes the write."),
        Explanation(Code.WRONG_SWITCH, "The switch that answered is not the one that was meant.",
                    "Check its `ansible_host`. If that is right, add its own ID to `rackwire_switch_id`."),
        Explanation(Code.UNKNOWN_CHASSIS,
                    "The switch's chassis ID is not in `rackwire_switch_id`, or cannot be read, but nothing shows "
                    "that it is another switch.",
                    "Check its `ansible_host`, that LLDP is on, and that its own ID is listed."),
        Explanation(Code.LOSS, "A server that may be running loses something, with consent.",
                    "Nothing, if you meant it. Otherwise [undo](docs/history.md#take-a-change-back) the change."),
        Explanation(Code.TOO_MANY_RESETS,
                    "A loss lacks [consent](docs/safety.md#1-no-loss-without-consent), so its node or gateway stays "
                    "as it is.",
                    "If the loss is meant, add the flag that the hint gives. Otherwise correct Ironic or the "
                    "inventory."),
        Explanation(Code.ANOTHER_TENANTS_VLAN,
                    "A port would gain a VLAN that is another tenant's, or that an outdated record asks for. No "
                    "consent changes that. As a warning, two tenants have one already.",
                    "Give the node another VLAN. If tenants are meant to share it, add it to "
                    "`rackwire_shared_vlans`."),
        Explanation(Code.HELD_BACK,
                    "A node cannot change as a whole: another of its ports must stay, or another of its switches "
                    "refuses it or cannot be read.",
                    "Mend that other problem. To change the node on one switch alone, use `--limit`."),
        Explanation(Code.NOT_RELEASED,
                    "A deployment has ended, and its port cannot be released. It is shut, unless it is no longer a "
                    "server's port. That includes a tenant's rail that has lost its marker.",
                    "Remove what is in the way, which the message names, and run again. Make such a rail a switched "
                    "port."),
        Explanation(Code.MARKER_ERASED,
                    "A port has lost its marker, and still has the VLANs that the journal shows it to have had for a "
                    "node, or its rail.",
                    "To free it, use `reset_port` with `rackwire_adopt`, or make a rail a switched port. If it is "
                    "now meant for something else, add it to `rackwire_denied_ports`."),
        Explanation(Code.STALE_FRAGMENT,
                    "A port, a VLAN, a VNI, a VRF or a gateway has [gone back](docs/ownership.md#a-stale-fragment) "
                    "to before its last change, or the switch has another's fragment. It is a warning if the run "
                    "puts that right, and an error in `verify`.",
                    "Run `apply_switches`, and have the other tool build from the current fragment."),
        Explanation(Code.FRAGMENT_OUTDATED,
                    "A switch's fragment is missing, out of date or damaged, or may lack its peer's VLANs. Or a "
                    "refused run, or one for some nodes, cannot spell what the switch has lost, such as VNIs: the "
                    "file then keeps all its lines, and gains only the record of the change.",
                    "Check `rackwire_fragment_dir`, and run `apply_switches` for all nodes."),
        Explanation(Code.STAGED, "A node's ports stay where `rackwire_phase` put them.",
                    "Wait until the node's state changes, or for an hour. To end it now, give the phase that the "
                    "node is really in."),
        Explanation(Code.PLAN_NOT_APPROVED,
                    "The switch has changes, and their plan is not in `rackwire_approved_plan`.",
                    "Review it with `--check --diff`, and approve it anew."),
    ),
    "What a switch can do": (
        Explanation(Code.SWITCH_LIMIT, "The switch lacks a feature, or has no number free.",
                    "Ask for what the hint allows. For a port-channel's number, widen `rackwire_portchannel_range`."),
        Explanation(Code.FEATURE_MISSING,
                    "Something must first be enabled on the switch, such as `feature lacp`, or the device lacks an "
                    "OpenConfig model or a setting of one.",
                    "Have the network team enable it, or ask for less."),
        Explanation(Code.VLAN_UNAVAILABLE,
                    "The VLAN cannot be made or tagged on this switch, or has a [trap](docs/switches.md#traps) such "
                    "as being suspended.",
                    "Have it made or mended on the switch, or use another."),
        Explanation(Code.MTU_UNSUPPORTED, "The MTU is above the switch's.",
                    "Ask for less, or have the network team raise the switch's."),
        Explanation(Code.MEMBERS_DIFFER, "A port-channel's members cannot have the same settings.",
                    "Give the setting that differs to all of them, or to none."),
        Explanation(Code.CONFLICTING_CONFIG, "Other configuration is in the way.",
                    "Have the network team remove what the message names."),
        Explanation(Code.INHERITED_SETTING, "The port inherits a setting that cannot be removed on the port itself.",
                    "Run once with `rackwire_adopt`. If that does not take the port out of its range or group, do so "
                    "by hand."),
        Explanation(Code.PAIR_NOT_READY, "The pair's own set-up does not allow a port-channel or a gateway across it.",
                    "Check `rackwire_switch_pairs`, and have the network team configure what is missing. Or use an "
                    "`active-backup` bond."),
        Explanation(Code.PAIR_ID_CONFLICT,
                    "[An MLAG's or a vPC's ID](docs/pairs.md#the-id-of-an-mlag-or-a-vpc) is taken, differs between "
                    "its halves, or cannot be derived; or it is not stored, and the peer was not read.",
                    "Run where both switches can be read, or store a free ID in Ironic."),
        Explanation(Code.PAIR_ID_NOT_STORED,
                    "A replacement switch could not work out the ID that an MLAG or a vPC has.",
                    "Store it, by `update_ironic` with `rackwire_fill_links`."),
        Explanation(Code.ROUTING_OFF, "The switch has gateways, and does not route.",
                    "Turn routing on, with your routing protocol."),
        Explanation(Code.UPLINK_NOT_FOUND, "Nothing on the switch matches `rackwire_uplinks`.",
                    "Correct the names: as they are, they protect nothing."),
        Explanation(Code.UPLINK_LACKS_VLAN,
                    "An uplink does not carry a VLAN that servers use, or all uplinks are unswitched and have no "
                    "address. A VLAN with a gateway or a VNI on the switch needs no uplink.",
                    "Run `apply_switches`, which adds it to a trunk. Otherwise have the network team add it."),
    ),
    "VNIs and VRFs": (
        Explanation(Code.NO_VNI,
                    "A VLAN that servers use on a VXLAN leaf has neither a VNI nor a gateway. From `verify`, it is "
                    "an error if the network has deployed servers on several leaves, and its VLAN on one of them has "
                    "neither a VNI nor a trunk to another switch. The default VLAN, a phase network and a VLAN with "
                    "`none` in `rackwire_vnis` may stay on their leaf, and the two switches of a pair are joined by "
                    "their peer link.",
                    "Give it a VNI, by `rackwire_vni_base`, `rackwire_vnis` or its network's `vni`."),
        Explanation(Code.OVERLAY_NOT_READY,
                    "The leaf lacks what the network team sets up for a VNI, a VRF or an anycast gateway, such as a "
                    "VTEP or BGP; or someone else's VNI or VRF is incomplete; or the leaf's route target, "
                    "replication or anycast MAC cannot be told from its others. The nodes that need it are held "
                    "back.",
                    "Have the network team configure what the message names. For a route target, set "
                    "`rackwire_route_target`."),
        Explanation(Code.VNI_CONFLICT,
                    "A VNI, a VRF or a route target is not as the inventory has it, is in use for something else, or "
                    "differs on the other switch of the pair. From `verify`, two tenants have one VNI, or one "
                    "exports a route target that another imports, or on SONiC imports another's VRF. Tenants may "
                    "share a VLAN in `rackwire_shared_vlans`, or a VRF that is neither ours nor in "
                    "`rackwire_tenants`. They may also both import a third network's target, or have one target in "
                    "an EOS bundle, since they then do not reach each other.",
                    "Give one of the two another number, or make the inventory say what the leaf has."),
        Explanation(Code.VNI_UNPROVEN,
                    "A VNI or a route target is to get a new use, and a switch on which another tenant may have it "
                    "was not read: it did not answer, or is outside the inventory.",
                    "Run again once it answers. If it is out of service, or is no leaf of this fabric, add it to "
                    "`rackwire_unread_switches`."),
        Explanation(Code.VNIS_DIFFER,
                    "`verify` found one network or VRF with two VNIs; one VNI whose route targets do not meet, or "
                    "whose replication differs; or anycast gateways that differ in address, VRF or MAC. A VLAN ID on "
                    "two leaves counts as one network, unless they route different subnets on it, or it is another "
                    "tenant's on each, or it is no tenant's and they are in different segments. A network with its "
                    "own `vni` is one on any VLAN, and a VRF goes by its name.",
                    "Give all leaves the same variables, and run `apply_switches`. Have the network team mend what "
                    "is theirs."),
        Explanation(Code.VNI_DOWN,
                    "`verify` found a VNI that lacks a line or is not up, or that lacks the remote VTEP of another "
                    "leaf that has it, which fails the servers at both ends. A missing VTEP passes beside one that "
                    "is no known leaf's, since a border gateway may stand for that leaf. From `check_switches`, it "
                    "is a warning that a VNI is not up.",
                    "Check the VTEP, its source interface and BGP."),
    ),
    "How a run ended": (
        Explanation(Code.SWITCH_NOT_SEARCHED,
                    "A switch that [may have a former port or a stray cable](docs/switches.md#a-run-for-some-nodes) "
                    "of a named node could not be read. It is a warning.",
                    "Run for all nodes once it answers."),
        Explanation(Code.LOGIN_FAILED, "The switch could not be reached, or refused the login.",
                    "Check its address and the credentials. Its SSH host key must be in `~/.ssh/known_hosts`: there "
                    "is no prompt, so log in once with `ssh` first."),
        Explanation(Code.LOGIN_LIMITED,
                    "[`check_switches`](docs/check.md) found that the login may not send some read, or lacks the "
                    "rights for a change. It is only a warning for a read that this switch does not need now, and "
                    "for rights that cannot be judged.",
                    "Allow that in its role or in AAA, or set `ansible_become`."),
        Explanation(Code.SWITCH_BUSY,
                    "Someone else is configuring the switch, or has changed what the run was about to change.",
                    "Run again, or raise `rackwire_lock_timeout`."),
        Explanation(Code.CHANGE_PENDING,
                    "A timer, or someone's uncommitted session or candidate, would undo our settings.",
                    "Have its owner abort or settle it, or wait for the timer, and run again."),
        Explanation(Code.SWITCH_FAILED,
                    "The switch refused a change, or it did not read back as planned. [The "
                    "outcome](docs/reference/results.md#a-switchs-outcome) says what state it is in.",
                    "Mend the cause that the message quotes, and run again."),
        Explanation(Code.UNREADABLE_OUTPUT,
                    "The switch refused a command that a check depends on, or answered in an unknown form. "
                    "`check_switches` only warns of an answer that a run can do without.",
                    "Check its family, and that the login may run that. If both are right, report it with [a "
                    "capture](docs/check.md#captures)."),
        Explanation(Code.UNSAVED, "Something of ours is in the running configuration, and not in the saved one.",
                    "Run `apply_switches`, which saves the whole configuration."),
        Explanation(Code.CANNOT_SAVE,
                    "The switch has no known way to save, so a reboot may undo any change. Changes are refused, but "
                    "a quarantine and the end of a deployment still shut their ports.",
                    "If it keeps its running configuration, set `rackwire_running_persists`. Otherwise use its "
                    "vendor's driver."),
        Explanation(Code.PAIR_HALF_APPLIED,
                    "A port-channel, a VNI or a VRF is as intended on one switch of its pair only.",
                    "Mend what stops the other, and run `apply_switches` on both."),
        Explanation(Code.NODE_UNREACHABLE, "`verify` could not run its probes on the node. It is a warning.",
                    "Look at the findings for its ports, and check Ansible's login."),
        Explanation(Code.NODE_CHANGE_FAILED,
                    "A node's network was not changed as intended. The result's `phase` says [how it was "
                    "left](docs/reference/results.md#a-nodes-result).",
                    "Follow the hint, and run again."),
        Explanation(Code.NODE_BOOT_AT_RISK,
                    "The node has no systemd to undo an unconfirmed change at boot, its network service is not "
                    "enabled, `ifcfg` cannot save an address, or the next boot will undo an unfinished change.",
                    "Mend that before the node reboots."),
        Explanation(Code.ROLLOUT_STOPPED, "Later batches of nodes were not touched, after one failed.",
                    "Mend that node, and run again."),
        Explanation(Code.CANNOT_WRITE,
                    "A file on the controller cannot be written. For a report, the summary and the other files have "
                    "this error. For a fragment, the file may also be another fabric's, and the switch is changed "
                    "all the same. As a warning, a run on a part of the fabric has left alone a `.prom` file with "
                    "the whole fabric's figures.",
                    "Check the path, and that this user may write there. Give a partial run's metrics another file."),
        Explanation(Code.JOURNAL_NOT_WRITTEN,
                    "A change is not in the journal, and its outcome is as reported. Its line waits in a file of its "
                    "own, in the journal's folder or else in `rackwire_lock_dir`. `history` and `undo` find it "
                    "there, and the next run that can append it does so. A user with another `rackwire_lock_dir` "
                    "cannot know of a line that waits in yours. If the disk is full, an empty file `ID-*.gap` marks "
                    "the change, and `history` warns of it until you delete it.",
                    "Check `rackwire_journal_dir` and its disk. To undo a change that has no line, give its record "
                    "in `rackwire_changes`."),
        Explanation(Code.JOURNAL_UNREADABLE,
                    "Some lines of the journal are incomplete, or of a later version. The warning says what is wrong "
                    "with them.",
                    "Mend or delete them, or upgrade the collection."),
        Explanation(Code.TASK_FAILED, "Ansible failed a task, as for an unreachable host or a missing collection.",
                    "Read the message."),
        Explanation(Code.OTHER, "A playbook passed a problem of its own, without a code, to `report`.",
                    "See that playbook."),
    ),
    "Findings of verify": (
        Explanation(Code.DRIFT,
                    "`apply_switches` would change something; or SONiC's daemons have not applied a setting of an "
                    "uplink. A named node also fails for it if the gateway that its switch manages is not as "
                    "intended, or if it is deployed and left alone, and lacks the VLANs that Ironic asks for. From "
                    "`import_switches`, it is a warning that Ironic's settings or a profile differ from the "
                    "switch's, and they stay.",
                    "Read `apply_switches --check --diff`, and apply it or correct Ironic. On SONiC, have the "
                    "network team set that setting anew."),
        Explanation(Code.MISCABLED,
                    "A cable is not where Ironic says, or its port shows only a *stranger*: it hears someone, and "
                    "none of the MACs of the node's ports and portgroups. One of those is enough, so a hypervisor's "
                    "guests beside it are no finding. Neither are guests alone on one link of a bond that uses all "
                    "its links, if another link has the node's MAC.",
                    "Move the cable, or correct `local_link_connection`.",
                    cases=(
                        ("The NIC is heard elsewhere, which `found_switch` and `found_port` give",
                         "Move the cable, or correct the link"),
                        ("The port hears an LLDP neighbour whose port ID is another MAC, or a MAC of another node in "
                         "Ironic. That is an error",
                         "Check the cable, and the port's `address`"),
                        ("The port of a deployed node hears only MACs that Ironic lacks. That is a warning, since "
                         "they may be its own guests, bridge or BMC while its NIC is quiet",
                         "Run LLDP on the server. If the MAC is its bond's, set that as the portgroup's address"),
                        ("With NetBox: Ironic stands alone, LLDP stands alone, or no two agree",
                         "Look at the cable before you move it, since Ironic's link may have been filled from NetBox"),
                    )),
        Explanation(Code.LLDP_OFF, "LLDP is off, on the switch or on a server's port.",
                    "Turn it on: inspection finds cables by it, and a guard tells uplinks by it."),
        Explanation(Code.NOT_SWITCHING,
                    "An Open vSwitch bridge has no flow that switches by VLAN, with the action `NORMAL`.",
                    "Check its `fail_mode` and its controller."),
        Explanation(Code.NO_LINK,
                    "A tenant's port, every uplink, or the port of a named node that is to boot has no link. An "
                    "uplink in a port-channel must also be bundled. The finding quotes a state such as `xcvrAbsen`, "
                    "`xcvrSpeed`, `sfpAbsent` or `NOT_PRESENT`.",
                    "Check the cable, the transceiver and the port's speed."),
        Explanation(Code.PORT_STOPPED,
                    "The switch keeps such a port from forwarding. The finding quotes its state, even one that is "
                    "not listed here.",
                    "Remove the cause, for which the hint has advice.",
                    cases=(
                        ("The switch has shut it: `err-disabled`, `errdisabled`, `linkFlapE`, or a BPDU error on "
                         "Junos",
                         "Remove the cause, and clear the error on the switch"),
                        ("Its pair holds it down: `vpcCmpFai` or `suspndByV`", "Compare the two switches"),
                        ("Its VLAN, its port-channel or a monitor session stops it: `inactive`, `channelDo` or "
                         "`monitoring`",
                         "Look at that"),
                    )),
        Explanation(Code.NOT_BUNDLED,
                    "A member has a link, and is not bundled: it is individual or suspended, or shows `waiting for "
                    "LACP response` or `Mux State: Detached`.",
                    "Check that the server's bond has that NIC, and speaks LACP."),
        Explanation(Code.PAIR_UNHEALTHY,
                    "A switch reports a fault of its MLAG or vPC pair, or of a node's port-channel across it, as in "
                    "`show mlag`, its `config-sanity`, or `show vpc`. A bond that is quarantined, or not in the "
                    "tenant phase, may be down.",
                    "Compare the two switches. `apply_switches` on both mends only the settings that it makes."),
        Explanation(Code.HALVES_DIFFER, "The two halves of a node's port-channel have different settings or IDs.",
                    "Run `apply_switches` on both, or mend one by hand."),
        Explanation(Code.MTU_TOO_SMALL, "An uplink or a path drops packets of the network's MTU.",
                    "Raise the MTU of the port, gateway or uplink on the way, or lower the network's."),
        Explanation(Code.GATEWAY_UNREACHABLE,
                    "A gateway does not answer the node's `ping`. Each active node that is not quarantined tries its "
                    "own gateways, and those of up to three other leaves.",
                    "Look at the findings for its ports first, then at its addresses and the routing between leaves."),
    ),
}
# fmt: on
