"""A fragment has all that is ours, and nothing else."""

import re

import pytest

from tests.harness.evpn import Evpn, in_each_style
from tests.harness.fleet import access, lacp, trunk
from tests.harness.fragments import assert_whole, fragment_of, keeping_fragments, path_of
from tests.harness.gateways import fullest
from tests.harness.rails import Pod
from tests.harness.tags import translating


def test_ports_bonds_and_a_quarantine(site, model):
    leaf = site.add_switch(idle_ports=model.port(9))
    site.deployed("web-01", leaf, 1, access(100), lessee="acme")
    site.deployed("web-02", leaf, 2, trunk(100, 200, *range(301, 420, 2)), lessee="acme")
    site.deployed("web-03", leaf, 3, trunk("none", 200), lessee="acme")
    site.deployed("held", leaf, 4, access(110))
    site.server("spare", leaf, 10, state="available")
    site.bond(site.ironic.node("db-01"), [(leaf, 5), (leaf, 6)], lacp(trunk(120, 121)))
    if model.can("port_mtu"):
        site.deployed("jumbo", leaf, 7, access(130, mtu=9000))
    site.settle()
    assert site.run("quarantine", nodes="held").status == 0
    by_hand = {"switch_id": leaf.name, "port_name": model.port(11), "mode": "access", "native_vlan": 140}
    assert site.operate("update_port", by_hand).status == 0
    assert site.operate("disable_port", {"switch_id": leaf.name, "port_name": model.port(12)}).status == 0
    assert_whole(site)
    assert not site.port(leaf, 4).enabled and 140 in leaf.switch.ports()[model.uplink].vlans


def test_a_description_stays_text(site, model):
    leaf = site.add_switch()
    theirs = model.described(model.port(1), "why \"a\" 'b' <c> & -- $d # rackwire-record x")
    leaf.switch.configure(theirs)
    site.server("web-01", leaf, 1, access(100))
    site.settle()
    assert_whole(site)
    assert "rackwire-record x" in site.port(leaf, 1).description


@pytest.mark.needs("baselines")
def test_the_baseline(site, model):
    lines = model.baseline()
    for_ports, for_channels = lines.fast_lacp
    baseline = {"port_lines": [lines.guard, lines.limit, *for_ports], "portchannel_lines": [*for_channels]}
    leaf = site.add_switch(**baseline)
    site.server("web-01", leaf, 1, access(100))
    site.bond(site.ironic.node("db-01"), [(leaf, 5), (leaf, 6)], lacp(trunk(120, 121)))
    site.settle()
    assert_whole(site)
    assert lines.limit in fragment_of(site, leaf)


@pytest.mark.needs("translation")
def test_translated_tags(site, model):
    leaf = site.add_switch()
    site.server("web-01", leaf, 1, translating({30: 311}, 200))
    site.bond(site.ironic.node("db-01"), [(leaf, 5), (leaf, 6)], lacp(translating({30: 312})))
    site.settle()
    assert_whole(site)
    assert leaf.switch.vlan_for(model.port(1), 30) == 311


def own_addresses(model):
    return ["172.19.1.2", "fd00:a:1::2"] if model.can("shared_gateways") else []


@pytest.mark.needs("gateways")
def test_gateways_with_their_relay_and_filters(site, model):
    addresses = own_addresses(model)
    site.add_switch(segment="leaf1", manage_gateways=True, gateway_addresses=addresses)
    site.variables["networks"] = fullest(model)
    site.settle()
    assert_whole(site)


@pytest.mark.needs("peer_link")
def test_what_a_pair_has_for_each_other(site, model):
    first, second = site.add_pair(9)
    site.bond(site.ironic.node("db-01"), [(first, 5), (second, 5)], lacp(trunk(120, 121)))
    site.server("web-01", first, 1, access(100))
    site.server("web-02", second, 1, access(200))
    site.settle()
    assert site.apply(nodes="web-02", limit=[second.name]).status == 0
    assert_whole(site)
    assert 100 in second.switch.ports()[model.peer_link].vlans


@in_each_style
def test_vnis_vrfs_and_anycast_gateways(model, style, tmp_path):
    site = keeping_fragments(Evpn(model, tmp_path), tmp_path)
    site.with_vrfs()
    leaf = site.add_leaf(style)
    site.rented("web-01", leaf, 1, "acme")
    site.rented("web-02", leaf, 2, "globex")
    site.settle()
    assert_whole(site)
    assert "903900" not in fragment_of(site, leaf)


@pytest.mark.needs("routed_ports", "evpn")
def test_rails(model, tmp_path):
    site = keeping_fragments(Pod(model, tmp_path, has_ipv6=True), tmp_path)
    first, second = site.add_leaves()
    site.gpu("gpu-01", [(first, 1), (second, 1)])
    site.settle()
    assert_whole(site)


def test_nothing_of_anyone_elses(site, model):
    leaf = site.add_switch()
    site.server("web-01", leaf, 1, access(100))
    site.bond(site.ironic.node("db-01"), [(leaf, 5), (leaf, 6)], lacp(trunk(120, 121)))
    site.settle()
    ours = fragment_of(site, leaf)
    theirs = model.vlans(777) + model.access_port(model.port(20), 777) + model.add_vlan(model.uplink, 777)
    theirs += model.unmodelled_settings(model.port(1))[0]
    leaf.switch.configure(theirs + model.filtered_channel(site.port(leaf, 5).channel, "hunter2")[0])
    path_of(site, leaf).unlink()
    site.settle()
    assert fragment_of(site, leaf) == ours


def test_only_the_quarantine_of_someone_elses_port_is_ours(site, model):
    leaf = site.add_switch()
    theirs = model.vlans(777) + model.access_port(model.port(20), 777)
    leaf.switch.configure(theirs)
    assert site.operate("disable_port", {"switch_id": leaf.name, "port_name": model.port(20)}, adopt=True).status == 0
    assert not re.search(r"\b777\b", fragment_of(site, leaf))
    assert_whole(site, theirs)


@pytest.mark.needs("gateways")
def test_a_secret_on_our_gateway_stays_out(site, model):
    leaf = site.add_switch(segment="leaf1", manage_gateways=True, gateway_addresses=own_addresses(model))
    site.variables["networks"] = fullest(model)
    site.settle()
    address = next(iter(own_addresses(model)), "172.19.1.1")
    leaf.switch.configure(model.gateway_secret(20, f"{address}/24", "hunter2"))
    path_of(site, leaf).unlink()
    site.apply()
    assert "hunter2" in leaf.switch.running_config()
    assert address in fragment_of(site, leaf) and "hunter2" not in fragment_of(site, leaf)
