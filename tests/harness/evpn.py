"""A site whose leaves are an EVPN fabric, and whose two tenants have the same prefixes."""

from contextlib import contextmanager

import pytest

from tests.harness.fleet import IDLE, access
from tests.harness.site import Site
from tests.harness.tenants import TENANTS, bgp_for_tenants, tenant_network_on
from tests.lab.fabric import are_bridged, are_routed
from tests.lab.models import models_that_can

BASE = 10000
VLANS = {"acme": 300, "globex": 310}  # each has the next too
LESSEES = {"acme": "p-1", "globex": "globex"}

_STYLES = {f"{each.name}-{style}": (each, style) for each in models_that_can("evpn") for style in each.evpn_styles}
in_each_style = pytest.mark.parametrize(("model", "style"), _STYLES.values(), ids=_STYLES)
_CAPTURES = {f"{each.name}-{path}": (each, path) for each in models_that_can("evpn") for path in each.evpn_captures}
in_each_capture = pytest.mark.parametrize(("model", "path"), _CAPTURES.values(), ids=_CAPTURES)


class Evpn(Site):
    """Its uplinks are routed, as far as the collection knows. The networks of phases have no VNI."""

    def __init__(self, model, directory):
        super().__init__(model, directory)
        self.variables |= {"tenants": {name: {**each, "vrf": None} for name, each in TENANTS.items()}}
        self.variables |= {"vni_base": BASE, "route_target": "65000:{vni}", "vnis": {IDLE: "none"}}

    def add_leaf(self, style=None, *, precedent=True, without=(), **variables):
        evpn = {"style": style, "precedent": precedent, "without": without}
        leaf = self.add_switch(evpn=evpn, **{"uplinks": None} | variables)
        return leaf if without else self._ready_for_tenants(leaf)

    def add_leaf_pair(self, style=None, **variables):
        pair = self.add_pair(IDLE, evpn={"style": style}, **{"uplinks": None} | variables)
        return tuple(map(self._ready_for_tenants, pair))

    def _ready_for_tenants(self, leaf):
        if self.variables["tenants"] and (bgp := bgp_for_tenants(leaf.model)):
            leaf.later_setup = bgp
            leaf.switch.configure(bgp)
        return leaf

    def with_vrfs(self, **keys):
        """Give each tenant a VRF, with 10.0.0.0/24 on its first VLAN and 10.0.1.0/24 on its second."""
        self.variables["tenants"] = TENANTS
        back = {"cidr": "10.0.1.0/24", "gateway_ip": "10.0.1.1", "allocation_pools": ["10.0.1.10-10.0.1.19"]}
        self.variables["networks"] = [
            each | keys
            for tenant, vlan in VLANS.items()
            for each in (
                tenant_network_on(self.model, tenant, vlan),
                tenant_network_on(self.model, tenant, vlan + 1, back, name=f"{tenant}-back"),
            )
        ]

    def rented(self, name, leaf, number, tenant, vlan=None):
        """A deployed node of that tenant, by default on its first VLAN."""
        return self.deployed(name, leaf, number, access(vlan or VLANS[tenant]), lessee=LESSEES[tenant])

    def give_back(self, *nodes):
        for node in nodes:
            self.move(node, "available", lessee=None)

    def by_hand(self, leaf, what, *arguments, **keys):
        """Configure one of the model's EVPN snippets on a leaf, in that leaf's style."""
        place = {key: value for key, value in leaf.evpn.items() if key in ("style", "index", "side")}
        snippet = getattr(self.model, what)(*arguments, **place | keys)
        leaf.switch.configure(self.model.typed_on(leaf.switch, snippet))


def lines_of(leaf):
    """Its configuration without our markers on ports, which remember the last tenant."""
    lines = leaf.model.comparable(leaf.switch.running_config())
    return [line for line in lines if "[rackwire:1 prod idle " not in line]


@contextmanager
def rented_for_now(site, leaves):
    """Yield while each leaf has a server of acme's, and then check that nothing of it is left.

    What it yields is each leaf's lines without the server.
    """
    nodes = [site.rented(f"a-{each.number}", each, 1, "acme") for each in leaves]
    site.give_back(*nodes)
    site.settle()
    before = [lines_of(each) for each in leaves]
    for node in nodes:
        site.move(node, "active", lessee="p-1")
    site.settle()
    settled = site.snapshot()
    assert site.apply().status == 0 and site.snapshot() == settled
    yield before
    site.give_back(*nodes)
    site.settle()
    assert [lines_of(each) for each in leaves] == before


def vnis_of(leaf):
    """By VLAN, each VNI of a tenant's VLANs."""
    return {vlan: each.vni for vlan, each in leaf.switch.overlay().vlans.items() if 300 <= vlan < 400}


def bridges(one, vlan, other, other_vlan=None, **options):
    return are_bridged((one.switch, vlan), (other.switch, other_vlan or vlan), **options)


def routes(one, vlan, other, other_vlan, **options):
    return are_routed((one.switch, vlan), (other.switch, other_vlan), **options)
