"""VNIs and VRFs on a pair of leaves, with a real Ironic and the real playbooks: what passes between tasks counts."""

import pytest

from tests.harness.driver_calls import call
from tests.harness.fleet import IDLE, access
from tests.harness.tenants import TENANTS, tenant_network
from tests.lab.fabric import join
from tests.lab.models import models_that_can

IDS = {"tor-1": "00:1b:54:aa:00:01", "tor-2": "00:1b:54:aa:00:02"}
MODEL, *_ = models_that_can("evpn", "peer_link")


@pytest.fixture
def pair(site):
    switches = [
        site.add_switch(host, MODEL, IDS[host], MODEL.pair_setup(IDLE, side=side) + MODEL.evpn_leaf(1, side=side))
        for side, host in enumerate(IDS)
    ]
    switches[0].pair_with(switches[1])
    join(*switches)
    site.variables |= {
        "rackwire_switch_pairs": [list(IDS)],
        "rackwire_tenants": TENANTS,
        "rackwire_networks": [tenant_network("acme", 300)],
        "rackwire_route_target": "65000:{vni}",
    }
    return switches


def with_the_tenant(switches):
    """For each, whether it has the VNI, the VRF and the gateway. It has all or none."""
    found = [(each.overlay(), each.gateways()) for each in switches]
    parts = [{300 in overlay.vlans, "acme" in overlay.vrfs, 300 in gateways} for overlay, gateways in found]
    return [is_there for (is_there,) in parts]


def test_a_tenant_comes_to_both_switches_with_its_server_and_goes_with_it(site, ironic, pair):
    ironic.add_port(ironic.add_node("web-1", lessee="p-1"), IDS["tor-1"], MODEL.port(1), access(300))
    ironic.provision("web-1", "manage", "provide", "active")

    run = site.run("apply_switches", "--check", "--diff")
    assert "tor-2 the VNI of VLAN 300" in run.output and with_the_tenant(pair) == [False, False], run.output
    assert site.run("apply_switches").code == 0 and with_the_tenant(pair) == [True, True]

    ironic.provision("web-1", "deleted")
    assert site.run("apply_switches").code == 0 and with_the_tenant(pair) == [False, False]


def test_the_peer_follows_a_single_operation_and_a_call_of_ironics(site, ironic, pair):
    ironic.add_port(ironic.add_node("web-1", lessee="p-1"), IDS["tor-1"], MODEL.port(1), access(300))
    ironic.provision("web-1", "manage", "provide", "active")

    assert call(site, ["update_port", IDS["tor-1"], MODEL.port(1), None, "access", 300]) == ["None"]
    assert with_the_tenant(pair) == [True, True]

    ironic.provision("web-1", "deleted")
    operation = {"operation": "reset_port", "switch_id": "tor-1", "port_name": MODEL.port(1)}
    run = site.run("change_ports", rackwire_operations=[operation])
    assert run.code == 0 and with_the_tenant(pair) == [False, False], run.output
    assert run.count("changed") and any("tor-2" in line for line in run.summary)


def test_the_peer_follows_though_another_call_of_the_batch_fails(site, ironic, pair):
    ironic.add_port(ironic.add_node("web-1", lessee="p-1"), IDS["tor-1"], MODEL.port(1), access(300))
    ironic.provision("web-1", "manage", "provide", "active")
    good = {"method": "update_port", "switch_id": IDS["tor-1"], "port_name": MODEL.port(1), **access(300)}

    run = site.run("answer_calls", "--limit", "tor-1", rackwire_calls=[good, good | {"port_name": "nowhere"}])

    assert run.code != 0 and with_the_tenant(pair) == [True, True], run.output


def test_a_call_for_a_first_vni_has_every_other_tenants_leaf_read(site, ironic):
    ids = {f"tor-{number}": f"00:1b:54:aa:00:0{number}" for number in range(1, 7)}
    leaves = [site.add_switch(host, MODEL, ids[host], MODEL.evpn_leaf(index)) for index, host in enumerate(ids, 1)]
    site.variables |= {"rackwire_tenants": TENANTS, "rackwire_vni_base": 10000, "rackwire_route_target": "65000:{vni}"}
    for host, switch_id in ids.items():
        lessee, vlan = ("p-1", 300) if host == "tor-1" else ("globex", 310)
        ironic.add_port(ironic.add_node(f"on-{host}", lessee=lessee), switch_id, MODEL.port(1), access(vlan))
        ironic.provision(f"on-{host}", "manage", "provide", "active")

    assert call(site, ["update_port", ids["tor-1"], MODEL.port(1), None, "access", 300]) == ["None"]

    assert [300 in each.overlay().vlans for each in leaves] == [True] + [False] * 5
    assert all(each.logins and 310 not in each.vlans() for each in leaves[1:])
