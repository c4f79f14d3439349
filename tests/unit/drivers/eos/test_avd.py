"""The whole loop with Arista's own pyavd, as docs/ownership.md has it: design, build with our fragment, and replace."""

import sys
from unittest.mock import MagicMock

import pytest

from tests.harness.evpn import LESSEES, Evpn
from tests.harness.fleet import IDLE, access, lacp, trunk
from tests.harness.fragments import STALE, fragment_of, keeping_fragments, services_of
from tests.lab.models import MODELS
from tests.promise.ironic import View

pytestmark = pytest.mark.slow
# pyavd is installed without what its CloudVision client needs, and only a design with Zscaler calls that.
CLOUDVISION = [f"pyavd._cv.{name}" for name in ("client", "workflows.models", "workflows.verify_devices_on_cv")]
POOLS = {"loopback_ipv4_pool": "10.255.0.0/27", "loopback_ipv4_offset": 2, "vtep_loopback_ipv4_pool": "10.255.1.0/27"}
MLAG = {"mlag_peer_ipv4_pool": "10.255.1.64/27", "mlag_peer_l3_ipv4_pool": "10.255.1.96/27"}
LEAF = {
    **POOLS,
    **MLAG,
    "mlag_interfaces": ["Ethernet47", "Ethernet48"],
    "uplink_switches": ["spine-1"],
    "uplink_interfaces": ["Ethernet49/1"],
    "uplink_ipv4_pool": "10.255.255.0/26",
    "virtual_router_mac_address": "00:1c:73:00:00:99",
}


def built_by_avd(fragments, *vlans):
    """Each leaf's whole configuration. The network team has a tenant of its own, with these VLANs."""
    nodes = [
        {"name": host, "id": number, "uplink_switch_interfaces": [f"Ethernet{number}"], "raw_eos_cli": fragment}
        for number, (host, fragment) in enumerate(fragments.items(), start=1)
    ]
    svis = [{"id": vlan, "name": f"ops{vlan}", "ip_address_virtual": f"10.{vlan}.0.1/24"} for vlan in vlans]
    design = {
        "fabric_name": "FABRIC",
        "spine": {"nodes": [{"name": "spine-1", "id": 1, "bgp_as": "65100", "loopback_ipv4_pool": "10.255.0.0/27"}]},
        "l3leaf": {"defaults": LEAF, "node_groups": [{"group": "rack-1", "bgp_as": "65101", "nodes": nodes}]},
        "tenants": [{"name": "ops", "mac_vrf_vni_base": 20000, "vrfs": [{"name": "ops", "vrf_vni": 10, "svis": svis}]}],
    }
    import pyavd

    types = {"spine-1": "spine"} | dict.fromkeys(fragments, "l3leaf")
    inputs = {host: pyavd.validate_inputs(design | {"type": kind}).validated_data for host, kind in types.items()}
    facts = pyavd.get_avd_facts(inputs)
    return {
        host: pyavd.get_device_config(pyavd.get_device_structured_config(host, inputs[host], facts))
        for host in fragments
    }


def replace_configuration(switch, config):
    """As eos_config does with `replace: config`: line by line, in a session that starts from nothing."""
    session, lines = switch.open_session(), [line for line in config.splitlines() if line != "end"]
    for line in ("enable", "configure session", "rollback clean-config", *lines, "commit", "write memory"):
        assert "% " not in session.send(line), line
    session.close()


def deploy(site, fragments, *vlans):
    for host, config in built_by_avd(fragments, *vlans).items():
        replace_configuration(site.reached_as[host].switch, config)


def current(site):
    return {host: fragment_of(site, leaf) for host, leaf in site.reached_as.items()}


@pytest.fixture
def site(tmp_path, monkeypatch):
    for name in CLOUDVISION:
        monkeypatch.setitem(sys.modules, name, MagicMock())
    site = keeping_fragments(Evpn(MODELS["eos"], tmp_path), tmp_path)
    site.with_vrfs()
    first, second = site.add_pair(
        IDLE, evpn={"precedent": False}, uplinks=None, port_lines=["spanning-tree bpduguard enable"]
    )
    deploy(site, dict.fromkeys(site.reached_as), 20)
    bonded = site.move(site.ironic.node("db-01", lessee=LESSEES["acme"]), "active")
    site.bond(bonded, [(first, 1), (second, 1)], lacp(trunk(300, 301)))
    site.rented("web-01", first, 2, "globex")
    site.rented("web-02", second, 2, "acme")
    site.server("spare", second, 3, state="available")
    site.settle()
    return site


def test_a_replacement_changes_no_servers_port_and_leaves_a_run_nothing_to_do(site):
    assert site.run("quarantine", nodes="web-02").status == 0
    leaves, seen = site.reached_as.values(), []

    def servers_ports():
        return [site.port(leaf, number) for leaf in leaves for number in (1, 2, 3)]

    before, fragments = servers_ports(), current(site)
    assert before[0].pair_id and not before[0].suspended
    for leaf in leaves:
        leaf.switch.watchers.append(lambda _: seen.append(servers_ports()))
    deploy(site, fragments, 20, 21)
    assert seen and all(each == before for each in seen)
    assert all(21 in leaf.switch.gateways() for leaf in leaves)
    replaced, report = site.snapshot(), site.apply()
    assert (report.status, report.lines[0]) == (0, "tor-1, tor-2: nothing to change")
    assert (site.snapshot(), current(site)) == (replaced, fragments)


def test_a_build_from_last_weeks_fragments_is_mended(site):
    stale, rented_again = current(site), site.ironic["nodes"][1]
    site.ask(site.move(rented_again, "active", lessee=LESSEES["acme"]), access(301))
    site.settle()
    site.run("quarantine", nodes="db-01", view=View(is_read_only=True))
    before = [services_of(leaf) for leaf in site.reached_as.values()]
    deploy(site, stale, 20)
    assert site.verify().errors(STALE)
    report = site.apply()
    assert report.status == 0 and report.warnings(STALE, "web-01", "globex") and report.warnings(STALE, "db-01")
    assert [services_of(leaf) for leaf in site.reached_as.values()] == before
