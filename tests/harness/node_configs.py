"""A node's os-net-config file, and the links that it gives."""

from ansible_collections.rackwire.fabric.plugins.module_utils.node.kernel import Link

ROUTE = {"ip_netmask": "10.9.0.0/16", "next_hop": "10.0.0.1"}
ROUTE6 = {"ip_netmask": "fd00:9::/64", "next_hop": "fd00::1"}


def config(*vlans, nics=("eth0", "eth1"), **bond):
    members = [{"type": "interface", "name": name} for name in nics]
    top = {"type": "linux_bond", "name": "bond0", "bonding_options": "mode=802.3ad", "members": members}
    top |= {"addresses": [{"ip_netmask": "10.0.0.5/24"}, {"ip_netmask": "fd00::5/64"}], "routes": [ROUTE], **bond}
    return {"network_config": [top, *({"type": "vlan", "device": "bond0", "vlan_id": vlan} for vlan in vlans)]}


def kernel(devices):
    """As a node that has just applied them."""
    return {
        name: Link(
            name,
            kind={"linux_bond": "bond", "vlan": "vlan"}.get(each.kind),
            mtu=each.mtu or 1500,
            master=each.master,
            parent=each.settings.get("device"),
            vlan_id=each.settings.get("vlan_id"),
            addresses=each.addresses,
            routes=each.routes,
        )
        for name, each in devices.items()
    }
