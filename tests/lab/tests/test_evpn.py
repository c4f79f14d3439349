"""What every family's EVPN leaves do alike, in each of their styles."""

import pytest

from tests.lab import fabric
from tests.lab.leaves import OWN_VLAN, OWN_VRF
from tests.lab.models import models_that_can
from tests.lab.overlay import Overlay, distinguisher

MODELS = models_that_can("evpn")


def each(attribute):
    return [(model, value) for model in MODELS for value in getattr(model, attribute)]


every_style = pytest.mark.parametrize(("family", "style"), each("evpn_styles"), ids=str)


def tenant(model, name, vlan, vni, address, style=None, **leaf):
    config = model.vrf(name, 50000 + ord(name[0]), None, style, **leaf) + model.vni(vlan, vni, None, style, **leaf)
    return config + model.anycast_gateway(vlan, address, name, style, **leaf)


def no_tenant(model, name, vlan, vni, style=None, **leaf):
    config = model.no_anycast_gateway(vlan, name, style) + model.no_vni(vlan, vni, style, **leaf)
    return config + model.no_vrf(name, 50000 + ord(name[0]), style, **leaf)


def leaves(model, style=None):
    switches = [model.switch(config=model.evpn_leaf(index, style)) for index in (1, 2)]
    fabric.join(*switches)
    return switches


def test_a_blank_switch_has_no_overlay(model):
    overlay = model.switch().overlay()
    assert (overlay.vtep, overlay.vlans, overlay.vrfs) == (None, {}, {}) and "vtep" in overlay.missing
    assert model.can("gateways") or overlay == Overlay()


@pytest.mark.parametrize("word", ["junk", "1.2.3.4:65536", "65536:65536", "1:4294967296", "1.2.3.400:1"])
def test_an_rd_has_six_bytes(word):
    assert distinguisher(word) is None and distinguisher("65535:903900") and distinguisher("4200000000:65535")


@every_style
def test_the_precedent_works(family, style):
    first, second = leaves(family, style)
    overlay, gateway = first.overlay(), first.gateways()[OWN_VLAN]
    assert (overlay.asn, overlay.router_id, list(overlay.vlans)) == (65000, "198.19.10.1", [OWN_VLAN])
    assert overlay.vlans[OWN_VLAN].exports == {"65000:903900"} and overlay.vrfs[gateway.vrf].advertises == {4, 6}
    shared = (True, ("198.19.200.1",)) if family.can("anycast_gateways") else (False, ())
    assert (gateway.vrf, gateway.anycast, gateway.virtual_addresses) == (family.vrf_name(OWN_VRF), *shared)
    assert fabric.remote_vteps(first) == {vni: [second.overlay().vtep] for vni in (903900, 903901)}
    assert family.switch(config=first.running_config()).running_config() == first.running_config()


@every_style
def test_tenants_with_one_prefix_stay_apart_and_go_without_trace(family, style):
    first, second = leaves(family, style)
    before = first.running_config()
    first.configure(tenant(family, "red", 100, 10100, "10.0.0.1/24", style))
    second.configure(tenant(family, "red", 200, 10100, "10.0.0.1/24", style, index=2))
    second.configure(tenant(family, "red", 201, 10101, "10.0.1.1/24", style, index=2))
    second.configure(tenant(family, "blue", 100, 10300, "10.0.0.1/24", style, index=2))
    assert fabric.are_bridged((first, 100), (second, 200)) and fabric.are_routed((first, 100), (second, 201))
    assert not fabric.are_bridged((first, 100), (second, 100), loosely=True)
    assert [pair for pair in fabric.routed([first, second], loosely=True) if (second, 100) in pair] == []
    first.configure(no_tenant(family, "red", 100, 10100, style))
    assert first.running_config() == before


@every_style
def test_two_vlans_have_one_rd_only_on_a_vlan_aware_leaf(family, style):
    switch = family.switch(config=family.evpn_leaf(1, style) + family.vni(100, 10100, None, style))
    ours, theirs = (switch.overlay().vlans[vlan] for vlan in (100, OWN_VLAN))
    assert ours.rd != theirs.rd or (ours.vlan_aware and theirs.vlan_aware)


@pytest.mark.needs("evpn")
def test_another_target_or_fabric_or_a_failure_parts_two_leaves(model):
    first, second = leaves(model)
    stranger = model.switch(config=model.evpn_leaf(3))
    first.configure(model.vni(100, 10100, "1:1"))
    second.configure(model.vni(100, 10100, "1:2", index=2))
    own = (first, OWN_VLAN), (second, OWN_VLAN)
    assert not fabric.are_bridged((first, 100), (second, 100), loosely=True)
    assert not fabric.are_bridged(own[0], (stranger, OWN_VLAN))
    second.vnis_down.add(903900)
    assert not fabric.are_bridged(*own) and fabric.are_routed(*own)
    second.vtep_down = True
    assert not fabric.are_routed(*own)


def test_families_share_a_fabric():
    switches = [model.switch(config=model.evpn_leaf(index)) for index, model in enumerate(MODELS, 1)]
    fabric.join(*switches)
    assert frozenset((switch, OWN_VLAN) for switch in switches) in fabric.bridged(switches)


@pytest.mark.parametrize(("family", "left_out"), each("evpn_prerequisites"), ids=str)
def test_each_prerequisite_can_be_left_out(family, left_out):
    switch = family.switch(config=family.pair_setup() + family.evpn_leaf(1, side=0, without=[left_out]))
    overlay = switch.overlay()
    absent = {
        "router_id": "router-id" not in switch.running_config(),
        "anycast_mac": not any(gateway.anycast for gateway in switch.gateways().values()),
        "route_map": not any(vrf.advertises_connected for vrf in overlay.vrfs.values()),
    }
    assert absent.get(left_out, left_out in overlay.missing)


@every_style
def test_a_pair_of_leaves(family, style):
    pair = [family.switch(config=family.pair_setup(side=n) + family.evpn_leaf(1, style, side=n)) for n in (0, 1)]
    pair[0].pair_with(pair[1])
    fabric.join(*pair)
    first, second = (switch.overlay() for switch in pair)
    assert (first.vtep == second.vtep) == family.can("peer_link") and first.router_id != second.router_id
    assert (OWN_VLAN in pair[0].peer_link_vlans()) == family.can("peer_link")
    assert fabric.are_bridged((pair[0], OWN_VLAN), (pair[1], OWN_VLAN))


@pytest.mark.parametrize(("family", "capture"), each("evpn_captures"), ids=str)
def test_a_captured_leaf_works_and_takes_a_tenant_and_gives_it_back(family, capture, samples):
    switch = family.captured_leaf(samples / capture)
    overlay, before = switch.overlay(), switch.running_config()
    views = [*overlay.vlans.values(), *(vrf for vrf in overlay.vrfs.values() if vrf.vni)]
    assert views and [view for view in views if not view.complete] == []
    style = family.evpn_captures[capture]
    switch.configure(tenant(family, "acme", 700, 10700, "10.77.0.1/24", style, asn=overlay.asn))
    assert switch.overlay().vrfs["acme"].complete and switch.overlay().vlans[700].complete
    switch.configure(no_tenant(family, "acme", 700, 10700, style, asn=overlay.asn))
    assert switch.running_config() == before
