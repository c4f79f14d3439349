"""A number that the inventory gives to a new tenant may still be the former's, on a leaf that only a reading shows."""

import pytest

from tests.harness.evpn import bridges, routes
from tests.harness.fleet import IDLE, access
from tests.harness.tenants import TENANTS, tenant_network_on
from tests.promise.connections import Connection, Killed

pytestmark = pytest.mark.needs("evpn")
ACMES = TENANTS["acme"]["vrf"]


@pytest.fixture
def leaves(site):
    """The last has a server of acme's. Five before it have globex's, which is more than one run of the driver reads."""
    leaves = [site.add_leaf() for _ in range(7)]
    site.with_vrfs()
    for each in leaves[1:-1]:
        site.rented(f"g-{each.number}", each, 1, "globex")
    site.rented("z-1", leaves[-1], 1, "acme")
    site.settle()
    return leaves


def newcomer(site, leaf, vrf):
    subnet = {"cidr": "10.0.5.0/24", "gateway_ip": "10.0.5.1", "allocation_pools": []}
    site.variables["tenants"] = site.variables["tenants"] | {"initech": {"vlans": 320, "vrf": vrf}}
    site.variables["networks"] = [*site.variables["networks"], tenant_network_on(site.model, "initech", 320, subnet)]
    if bgp := site.model.bgp_for_vrf("initech", vrf["vni"]):
        leaf.switch.configure(bgp)
    site.deployed("i-1", leaf, 1, access(320), lessee="initech")


def as_a_slice(site, leaves):
    for each in leaves[1:]:
        del site.reached_as[each.name]


@pytest.mark.parametrize("way", ["limit", "nodes", "call", "down", "down outside the limit", "slice"])
@pytest.mark.needs("anycast_gateways")
def test_a_former_tenant_keeps_its_vni(site, leaves, way):
    one, *_, far = leaves
    site.variables["tenants"] = TENANTS | {"acme": TENANTS["acme"] | {"vrf": {"vni": 50009}}}
    newcomer(site, one, ACMES)
    site.down = {far} if "down" in way else set()
    if way == "slice":
        as_a_slice(site, leaves)

    if way == "call":
        report = site.call(one, 1, access(320))
    else:
        report = site.apply(limit=[one.name] if "limit" in way else (), nodes="i-1" if way == "nodes" else None)

    cause = "the inventory lacks" if way == "slice" else far.name
    assert report.errors("i-1", cause) and not routes(one, 320, far, 300, loosely=True)


class KilledOnceItsVrfIsGone(Connection):
    def _session_for(self, command):
        if "acme" not in self.leaf.switch.overlay().vrfs:
            raise Killed
        return super()._session_for(command)


@pytest.mark.needs("anycast_gateways", "timer")
def test_also_while_a_timer_may_bring_it_back(site):
    one, far = site.add_leaf(), site.add_leaf()
    site.with_vrfs()
    node = site.rented("z-1", far, 1, "acme")
    site.settle()
    site.give_back(node)
    with pytest.raises(Killed):
        site.apply(connect=KilledOnceItsVrfIsGone, limit=[far.name])
    site.variables["tenants"] = TENANTS | {"acme": TENANTS["acme"] | {"vrf": {"vni": 50009}}}
    newcomer(site, one, ACMES)

    report = site.apply(limit=[one.name])

    far.let_timers_run_out()
    assert report.errors("i-1", far.name) and not routes(one, 320, far, 300, loosely=True)


@pytest.mark.parametrize("way", ["all", "call", "down"])
@pytest.mark.needs("route_targets")
def test_and_its_route_target(site, leaves, way):
    one, *_, far = leaves
    site.variables["tenants"] = TENANTS | {"acme": TENANTS["acme"] | {"vrf": ACMES | {"route_target": "65000:1"}}}
    assert site.apply(allow_loss=True).status == 0
    site.variables["tenants"] = TENANTS
    newcomer(site, one, {"vni": 50003, "route_target": "65000:1"})
    site.down = {far} if way == "down" else set()

    report = site.call(one, 1, access(320)) if way == "call" else site.apply()

    assert report.errors("i-1", far.name) and not routes(one, 320, far, 300, loosely=True)


@pytest.mark.parametrize("is_down", [False, True], ids=["read", "down"])
@pytest.mark.parametrize("vlan", [120, IDLE], ids=["nobody's", "shared"])
def test_nor_does_a_vlan_without_a_tenant_get_it(site, leaves, vlan, is_down):
    one, *_, far = leaves
    site.variables["networks"][0]["vni"] = 19300
    site.variables["vnis"] |= {vlan: 10300}
    site.deployed("x-1", one, 1, access(120))
    site.server("x-2", one, 2, state="available")
    site.down = {far} if is_down else set()

    report = site.apply(limit=[one.name])

    assert report.errors(10300, far.name) and not bridges(one, vlan, far, 300, loosely=True)


@pytest.mark.parametrize("is_listed", [True, False], ids=["listed tenants", "only lessees"])
def test_nor_does_the_idle_vlan_in_a_tear_down_that_reads_no_other_node(site, is_listed):
    one, far = site.add_leaf(), site.add_leaf()
    site.variables["tenants"] = site.variables["tenants"] if is_listed else None
    leaving = site.rented("g-1", one, 1, "globex")
    site.rented("z-1", far, 1, "acme")
    site.settle()
    site.variables["vnis"] = {IDLE: 10300, 300: 19300}
    site.move(leaving, "deleting")

    call = {"method": "reset_port", "switch_id": one.chassis_id, "port_name": site.model.port(1)}
    report = site.run("answer_calls", limit=[one.name], calls=[call])

    assert site.port(one, 1).untagged == IDLE and not bridges(one, IDLE, far, 300, loosely=True)
    assert report.errors(10300, far.name)


@pytest.mark.parametrize("taken", ["VNI", "VRF"])
@pytest.mark.needs("anycast_gateways")
def test_a_number_is_not_free_while_a_gateway_without_servers_joins_it_to_its_tenant(site, taken):
    """acme's server on the middle leaf has gone, and no run has yet removed its gateway."""
    one, middle, far = (site.add_leaf() for _ in range(3))
    site.with_vrfs()
    leaving = site.rented("a-1", middle, 1, "acme", 301 if taken == "VNI" else 300)
    site.rented("z-1", far, 1, "acme")
    site.settle()
    if taken == "VRF":
        site.variables["tenants"] = TENANTS | {"acme": TENANTS["acme"] | {"vrf": {"vni": 50009}}}
        assert site.apply(limit=[far.name], allow_loss=True).status == 0
    site.give_back(leaving)
    newcomer(site, one, ACMES if taken == "VRF" else {"vni": 50003})
    if taken == "VNI":
        site.variables["networks"][1]["vni"], site.variables["networks"][-1]["vni"] = 19301, 10301

    report = site.apply(limit=[one.name])

    assert report.errors("i-1", f"a gateway on {middle.name}") and not routes(one, 320, far, 300, loosely=True)
    assert site.apply(limit=[middle.name]).status == site.apply().status == 0
    assert site.port(one, 1).untagged == 320 and not routes(one, 320, far, 300, loosely=True)


def test_a_leaf_is_waited_for_though_ironic_has_lost_its_server(site, leaves):
    one, *_, far = leaves
    site.ironic.delete(site.ironic["nodes"][-1])
    site.variables["tenants"] = TENANTS | {"acme": TENANTS["acme"] | {"vrf": {"vni": 50009}}}
    newcomer(site, one, ACMES)
    site.down = {far}

    assert site.apply(limit=[one.name]).errors("i-1", far.name) and not routes(one, 320, far, 300, loosely=True)


def test_a_call_reads_every_leaf_for_a_first_vni(site, leaves):
    newcomer(site, leaves[0], {"vni": 50003})

    assert site.call(leaves[0], 1, access(320)).status == 0

    assert leaves[0].switch.overlay().vrfs["initech"].vni == 50003


def test_a_call_reads_only_a_few_once_the_tenant_has_the_vni(site, leaves):
    site.rented("a-2", leaves[0], 1, "acme")
    before = [len(each.switch.log) for each in leaves]

    assert site.call(leaves[0], 1, access(300)).status == 0

    assert sum(len(each.switch.log) == asked for each, asked in zip(leaves, before, strict=True)) == 2
    assert (routes if site.model.can("anycast_gateways") else bridges)(leaves[0], 300, leaves[-1], 300)


@pytest.mark.parametrize("way", ["down", "outside"])
def test_the_network_team_can_vouch_for_a_switch(site, leaves, way):
    one, *_, far = leaves
    newcomer(site, one, {"vni": 50003})
    if way == "down":
        site.down, name = {far}, far.name.upper()
    else:
        del site.reached_as[far.name]
        name = far.chassis_id.replace(":", "-")[:-1] + "*"
    assert site.apply(limit=[one.name]).errors("i-1", "rackwire_unread_switches")

    assert site.apply(limit=[one.name], unread_switches=name).status == 0 and site.port(one, 1).untagged == 320
