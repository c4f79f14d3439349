"""The keys of each mapping that users write, with their meanings. The parsers take no others.

`make generate` writes docs/reference/keys.md from this, so links start at the repository's root.
"""

from dataclasses import dataclass

SWITCHPORT = {
    "mode": "Required: `access` or `trunk`. `hybrid` means `trunk`.",
    "native_vlan": "The untagged VLAN, 1-4094. If it is missing, null or empty, the default VLAN. "
    "With `none`, a trunk drops untagged frames.",
    "allowed_vlans": 'A trunk\'s other VLANs, as a list or as `"200,300-310"`. Required unless it translates.',
    "vlan_translation": '[Tags with their VLANs](docs/tags.md), such as `{"30": 311}`.',
    "mtu": "The IP MTU. Without it, the port gets back the one that it had.",
}
ONLY_OF_PORT = {"lag_name": "Only on a port. It is ignored on a port-channel's member, and an error elsewhere."}
ONLY_OF_PORTCHANNEL = {"aggregation_mode": "Only on a portgroup, and required there: `lacp` or `static`."}

NETWORK = {
    "name": "Required.",
    "mtu": "The IP MTU. Without one, nodes use 1500.",
    "supernets": "Prefixes that cover many leaves, and so save [routes](docs/networks.md#routes).",
    "isolated": "With `true`, its gateways [filter](docs/gateways.md#isolation) other networks out.",
    "dhcp_relay": "The [DHCP servers](docs/gateways.md#the-dhcp-server) to which its gateways relay.",
    "dns_nameservers": "For its nodes.",
    "subnets": "Required: a list of [subnets](#a-subnet).",
    "tenant": "[Its tenant](docs/networks.md#tenants-networks).",
    "vni": "Its [VNI](docs/tenants.md), in place of its VLAN's.",
    "route_target": "That VNI's route target, in place of the pattern's.",
    "renamed_from": "Its former name or names.",
    "routed": "With `true`, each link is a [rail](docs/rails.md). It can then have no `vni`, `route_target`, "
    "`isolated` or `dhcp_relay`; its subnets no `vlan`, `gateway_ip`, `host_routes`, DHCP or SLAAC; and its links "
    "no bond, `subports`, `ovs_bridge`, or `extra.switchport` of their own.",
}
SUBNET = {
    "name": "Required.",
    "segment": "Its [segment](docs/networks.md#segments). A network with none is *flat*, and reaches every switch.",
    "vlan": "The same for all of the network's subnets on a segment, and no other network's there. "
    "Without it, the default VLAN, untagged.",
    "cidr": "Required. For dual stack, put two subnets on one segment.",
    "gateway_ip": "The next hop of its routes.",
    "allocation_pools": "Each item is `{start, end}`, `start-end`, a prefix or an address. "
    "The default is the whole subnet, and `[]` leaves only fixed addresses.",
    "exclude_addresses": "What the pools leave out, written like those.",
    "service_types": "The `device_owner` values that it is for, which start with `compute:`, `network:`, `neutron:` "
    "or `baremetal:`.",
    "service_type": "Another name for `service_types`.",
    "host_routes": "More routes, each `{destination, nexthop}`. `nexthop` defaults to the gateway.",
    "enable_dhcp": "Nodes ask [your DHCP server](docs/gateways.md#the-dhcp-server), and no address is allocated.",
    "ipv6_address_mode": "`slaac`, `dhcpv6-stateless` or `dhcpv6-stateful`. No address is allocated.",
}

PROFILE = {
    "name": "Required.",
    "match": "A [selector](docs/networks.md#selectors). The default is every node. It sees the fields that "
    "`ironic_info` returns, such as `name`, `resource_class`, `traits`, `conductor_group` and `owner`. `driver_info` "
    "has just the phase networks. `extra` and `properties` have the keys that a selector spells out, or that "
    "`rackwire_ironic_extra_keys` lists. `tenant` is the node's tenant in `rackwire_tenants`, or else its lessee or "
    "owner, which reads `(unlisted) acme` if a tenant has that name.",
    "segment": "One or a list. A link on any other is an error.",
    "default_route": "A network. Of a list, each IP version takes the first with a gateway.",
    "links": "Required: a list of [links](#a-link).",
}
ATTACHMENT = {
    "network": "Untagged on a link, and tagged on a subport. Required, except on a link with `native_vlan: none`.",
    "device_owner": "Subnets with this service type are tried first, and then those with none.",
    "subnet": "One or a list, whatever their types. One must be on the node's segment.",
    "mtu": "By default a subport has its network's. A link, with its untagged network, has the largest of its "
    "networks'.",
}
LINK = ATTACHMENT | {
    "link": "`bond` (the node's portgroup), `pxe` (the port with `pxe_enabled`), or a selector. Among several ports "
    "with `pxe_enabled`, `pxe` prefers a cabled one, and one outside a portgroup. A selector sees the node's ports in "
    "MAC order, each also with `portgroup.name` and `portgroup.mode`. It may test each, as "
    "`physical_network == 'data'` does, or pick from the list, as `[?pxe_enabled] | [0]` does. It must find one port, "
    "or ports of one portgroup, which stand for the whole bond.",
    "native_vlan": "Only `none`, for a link with no `network` or address of its own.",
    "subports": "Networks' names, or [subports](#a-subport). With any, the link is a trunk.",
    "ovs_bridge": "A bridge for the link, its addresses and its VLANs, in the os-net-config file.",
}
SUBPORT = ATTACHMENT | {
    "segmentation_type": "`vlan`, or `inherit`, which ignores `segmentation_id`.",
    "segmentation_id": "A tag, which the switch [translates](docs/tags.md). The default is the VLAN.",
    "mac_address": "Only for `network_data.json`, in a profile of one node.",
}

TENANT = {
    "lessees": "Its IDs, as in a node's `lessee`, or else its `owner`. The default is the tenant's name.",
    "vlans": "Its VLANs on every switch, besides those of its [networks](docs/networks.md#tenants-networks).",
    "vrf": "Gives it [a VRF](#a-vrf).",
}
VRF = {
    "vni": "Required: its L3 VNI.",
    "name": "The default is the tenant's name.",
    "route_target": "The default is from `rackwire_route_target`.",
    "vlan": "The VLAN that its VNI takes on NX-OS and SONiC. The default is a free one from 3000 to 3899.",
}


@dataclass(frozen=True)
class OperationKeys:
    keys: tuple[str, ...]
    meaning: str


_PORT = ("switch_id", "port_name")
_CHANNEL = ("switch_ids", "portchannel_name")
_ON_PORT_OR_NODE = "It needs `switch_id` and `port_name`, or only `node`, and adds no baseline lines."
OPERATIONS = {
    "update_port": OperationKeys(
        (*_PORT, "description", *SWITCHPORT, "portchannel_name"),
        "Sets a port. It needs `switch_id`, `port_name` and `mode`. With `portchannel_name`, the port takes that "
        "port-channel's settings, and needs no `mode`.",
    ),
    "reset_port": OperationKeys(
        (*_PORT, "native_vlan", "allowed_vlans", "default_vlan"),
        "Puts the port on `default_vlan` alone, or else on the idle network. It needs `switch_id` and `port_name`. "
        "It leaves every other VLAN, whatever `native_vlan` and `allowed_vlans` say.",
    ),
    "create_portchannel": OperationKeys(
        (*_CHANNEL, "description", *SWITCHPORT, "default_vlan", "aggregation_mode"),
        "Creates or changes a port-channel, also across [a pair](docs/pairs.md). It needs `switch_ids`, "
        "`portchannel_name`, `mode` and `aggregation_mode`. `default_vlan` is another name for `native_vlan`.",
    ),
    "delete_portchannel": OperationKeys(
        (*_CHANNEL, "port_name"),
        "Removes one of ours, and puts its members on the idle network. It needs `switch_ids`, and its name in "
        "`portchannel_name` or `port_name`.",
    ),
    "disable_port": OperationKeys(
        (*_PORT, "node"),
        f"Shuts the port, and later runs keep it shut. {_ON_PORT_OR_NODE} With `node`, it is "
        "[a quarantine](docs/howto.md#quarantine-a-node). It then also shuts the ports that Ironic cables to the "
        "node, which needs `rackwire_adopt` if someone else configured one.",
    ),
    "enable_port": OperationKeys(
        (*_PORT, "node"),
        f"Brings up a port of ours, whoever shut it. {_ON_PORT_OR_NODE} With `node`, it lifts a quarantine.",
    ),
    "disown_port": OperationKeys(
        (*_PORT, "node"),
        f"Removes our marker and nothing else. {_ON_PORT_OR_NODE} If Ironic still claims the port, the next run "
        "marks it again.",
    ),
}
