"""Servers with routed rails. They are on ports that no other server uses."""

from dataclasses import dataclass

from tests.promise.servers import JUMBO, Server

RAILS = 2


@dataclass(eq=False)
class Gpu(Server):
    slot: int = 0  # from which its addresses follow
    in_vrf: bool = False
    prefix: str = "10.8"

    @property
    def vrf(self):
        return self.tenant if self.in_vrf else None

    def address(self, cable, end):
        """End 0 is the switch's, and 1 the server's."""
        return f"{self.prefix}.{cable.leaf.segment}.{2 * (RAILS * self.slot + self.cables.index(cable)) + end}"

    def needed_rail(self, cable):
        """As `rail_of` gives it."""
        return (f"{self.address(cable, 0)}/31",), self.vrf

    def records(self, _addresses, customs):
        records = super().records({}, customs)
        by_port = {cable.uuid: [self.address(cable, 1)] for cable in self.cables}
        records["nodes"][0]["resource_class"] = "gpu"
        records["nodes"][0]["extra"]["rackwire"] = {"version": 1, "rails": {network_name(self.vrf): by_port}}
        for rail, port in enumerate(records["ports"]):
            port["extra"]["rail"] = rail
        return records


def network_name(vrf):
    return f"{vrf}-rails" if vrf else "rails"


def rail_of(snapshot, port):
    """The addresses and the VRF of a routed port, or None."""
    view = snapshot.routed.get(port)
    return (view.addresses, view.vrf) if view and (view.addresses or view.vrf) else None


def add_rails(variables, world):
    """Describe a routed network, and a profile for it. Each tenant with a VRF has its own, with the same prefixes."""
    for vrf in world.vrf_vnis if world.has_evpn else [None]:
        name, prefix = network_name(vrf), world.gpus[0].prefix
        subnets = [{"name": f"{name}{n}", "segment": f"leaf{n}", "cidr": f"{prefix}.{n}.0/24"} for n in world.segments]
        network = {"name": name, "routed": True, "mtu": JUMBO, "subnets": subnets}
        variables["rackwire_networks"].append(network | ({"tenant": vrf} if vrf else {}))
        match = "resource_class == 'gpu'" + (f" && tenant == '{vrf}'" if vrf else "")
        links = [{"link": f"extra.rail == `{rail}`", "network": name} for rail in range(RAILS)]
        variables["rackwire_profiles"].append({"name": name, "match": match, "links": links})
