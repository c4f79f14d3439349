"""A routed fabric with two tenants, whose networks have the same prefix."""

from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.records import records_from
from ansible_collections.rackwire.fabric.plugins.plugin_utils.jobs.render import rendering_of
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.files import synchronise
from tests.harness.routed import Routed, network, profile

TENANTS = {
    "acme": {"lessees": ["p-1", "p-2"], "vlans": "300-309", "vrf": {"vni": 50001}},
    "globex": {"vlans": "310-319", "vrf": {"vni": 50002}},
}


def tenant_subnet(vlan, **keys):
    pool = {"gateway_ip": "10.0.0.1", "allocation_pools": ["10.0.0.10-10.0.0.19"]}
    return {"name": f"v{vlan}", "vlan": vlan, "cidr": "10.0.0.0/24", **pool} | keys


def tenant_network(tenant, vlan, subnet=(), **keys):
    subnets = [tenant_subnet(vlan) | dict(subnet)]
    return {"name": f"{tenant}-net", "tenant": tenant, "vni": 10000 + vlan, "subnets": subnets} | keys


def bgp_for_tenants(model):
    return "".join(model.bgp_for_vrf(name, each["vrf"]["vni"]) for name, each in TENANTS.items())


def tenant_network_on(model, *arguments, **keys):
    """Without a gateway, on a model that has no anycast ones."""
    network = tenant_network(*arguments, **keys)
    for each in () if model.can("anycast_gateways") else network["subnets"]:
        del each["gateway_ip"]
    return network


def stretched(**keys):
    """acme's network, on VLAN 300 of leaf1 and VLAN 301 of leaf2."""
    return [tenant_subnet(299 + leaf, segment=f"leaf{leaf}", **keys) for leaf in (1, 2)]


def tenant_profile(tenant, *subports, **keys):
    return profile(*subports, **{"untagged": f"{tenant}-net", "name": tenant, "match": f"tenant == '{tenant}'"} | keys)


class Rented(Routed):
    def __init__(self, directory=None, profiles=None, keys=(), **variables):
        """Every network gets the `keys`."""
        networks = [tenant_network("acme", 300), tenant_network("globex", 310), network("ctl", 1)]
        profiles = profiles or [tenant_profile("acme"), tenant_profile("globex")]
        super().__init__([each | dict(keys) for each in networks], profiles, **{"tenants": TENANTS} | variables)
        self.directory = directory

    def held(self):
        """By node name and then by network, its addresses."""
        kept = {node["name"]: node["extra"].get("rackwire") for node in self.ironic["nodes"]}
        return {name: value["addresses"] for name, value in kept.items() if value}

    def without(self, tenant):
        """Take a tenant out of the inventory."""
        self.networks = [each for each in self.networks if each.get("tenant") != tenant]
        self.profiles = [each for each in self.profiles if each["name"] != tenant]
        self.variables["tenants"] = {name: each for name, each in TENANTS.items() if name != tenant}

    def write(self, **variables):
        """Render into the folder, and give all that is there afterwards."""
        rendering = rendering_of(self.fabric(**variables), records_from(self.ironic), (), self.directory)
        synchronise(self.directory, rendering.files, rendering.outdated, write=True)
        self.said = " ".join(map(str, rendering.problems))
        return {str(path.relative_to(self.directory)): path.read_text() for path in self.directory.rglob("*.*")}
