"""A GPU pod: each server has a rail to each of two leaves, which are an EVPN fabric where the model has one."""

from contextlib import contextmanager

import pytest

from tests.harness.evpn import LESSEES, Evpn
from tests.harness.routed import Routed, switch_id
from tests.harness.tenants import TENANTS
from tests.lab.fabric import are_routed
from tests.lab.models import DEFAULT_MODEL

needs_rails = pytest.mark.needs("routed_ports", "evpn")
FIRST = ("10.8.1.0/31",)


def rail_network(name="rails", prefix="10.8", leaves=(1, 2), *, has_ipv6=False, **keys):
    subnets = [{"name": f"r{n}", "segment": f"leaf{n}", "cidr": f"{prefix}.{n}.0/24"} for n in leaves]
    subnets += [{"name": f"r{n}-6", "segment": f"leaf{n}", "cidr": f"fd00:8:{n}::/64"} for n in leaves if has_ipv6]
    return {"name": name, "routed": True, "subnets": subnets, **keys}


def rail_profile(network="rails", rails=2, **keys):
    links = [{"link": f"extra.rail == `{number}`", "network": network} for number in range(rails)]
    return {"name": network, "links": links, **keys}


def with_rails(**keys):
    """A fabric in memory, whose nodes have two rails on one network."""
    return Routed([rail_network(**keys)], [rail_profile()])


def add_gpu(fabric, name, leaves=(1, 2)):
    node = fabric.ironic.node(name)
    for rail, leaf in enumerate(leaves):
        port_id = DEFAULT_MODEL.port(len(fabric.ironic["ports"]) + 1)
        fabric.ironic.port(node, port_id, None, switch_id(leaf))["extra"]["rail"] = rail
    return node


class Pod(Evpn):
    """Both tenants have the same prefixes, each in its VRF."""

    def __init__(self, model, directory, *, rails=2, **keys):
        super().__init__(model, directory)
        self.variables["tenants"] = TENANTS
        self.variables["networks"] = [rail_network(f"{name}-rails", tenant=name, **keys) for name in LESSEES]
        self.variables["profiles"] = [
            rail_profile(f"{each}-rails", rails, match=f"tenant == '{each}'") for each in LESSEES
        ]

    def add_leaves(self, number=2, style=None, **variables):
        return [self.add_leaf(style, segment=f"leaf{n}", **variables) for n in range(1, number + 1)]

    def gpu(self, name, cables, tenant="acme"):
        """A deployed node, with its addresses stored. `cables` are (Leaf, port number) pairs."""
        node = self.ironic.node(name, created_at=self._tick(), lessee=LESSEES[tenant])
        for rail, (leaf, number) in enumerate(cables):
            self.cable(node, leaf, number)["extra"]["rail"] = rail
        return self.rent(node, tenant)

    def rent(self, node, tenant):
        self.move(node, "available", lessee=LESSEES[tenant])
        self.store()
        return self.move(node, "active")

    def store(self, **variables):
        assert self.run("update_ironic", **variables).status == 0

    def rail(self, leaf, number):
        """The addresses and the VRF of a routed port, or None."""
        view = leaf.switch.routed_ports().get(self.model.port(number))
        return (view.addresses, view.vrf) if view and (view.addresses or view.vrf) else None

    def routes(self, here, there, **options):
        return are_routed(*((leaf.switch, self.model.port(number)) for leaf, number in (here, there)), **options)


def one_rail(model, directory, **keys):
    directory.mkdir(exist_ok=True)
    pod = Pod(model, directory, rails=1, **keys)
    (leaf,) = pod.add_leaves(1)
    return pod, leaf, pod.gpu("gpu-1", [(leaf, 1)])


@contextmanager
def watching_places(pod, leaf):
    """Yields a set that gets each VLAN and each routing table in which port 1 forwards after some line."""
    seen, name = set(), pod.model.port(1)

    def look(switch):
        port, rail = switch.ports()[name], switch.routed_ports().get(name)
        if port.enabled:
            seen.update([f"VRF {rail.vrf}"] if rail else port.vlans)

    leaf.switch.watchers.append(look)
    yield seen
    leaf.switch.watchers.remove(look)
