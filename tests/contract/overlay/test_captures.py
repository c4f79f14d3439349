"""A tenant is added to each real leaf's configuration, and taken away again."""

from dataclasses import replace

import pytest

from tests.harness.evpn import in_each_capture, lines_of
from tests.harness.fleet import access
from tests.harness.tenants import tenant_network

VLAN, VNI, L3_VNI = 2345, 12345, 52345


@in_each_capture
@pytest.mark.parametrize("pattern", [None, "65000:{vni}"], ids=["its own targets", "given targets"])
def test_a_tenant_comes_and_goes_and_the_leaf_is_as_it_was(site, model, samples, path, pattern):
    leaf = site.add_switch(uplinks=None, prune_vlans=True, route_target=pattern, vni_base=None, vnis=None)
    leaf.switch = model.captured_leaf(samples / path, hostname=leaf.name, chassis_id=leaf.chassis_id)
    # A leaf with no gateway yet may have no MAC for them, and then needs an address of its own.
    site.host_variables[leaf.name]["gateway_addresses"] = None if leaf.switch.gateways() else ["10.0.0.2"]
    site.variables["tenants"] = {"acme": {"vlans": VLAN, "vrf": {"vni": L3_VNI}}}
    site.variables["networks"] = [tenant_network("acme", VLAN, {"cidr": "10.0.0.0/24"})]
    node = site.move(site.server("a-1", leaf, 20, access(VLAN)), "available")
    site.settle()
    before, overlay = lines_of(leaf), leaf.switch.overlay()

    site.move(node, "active", lessee="acme")
    report = site.apply()

    if pattern is None and model.evpn_captures[path] in ("bundles", "virtual_gateway"):
        # Its bundles' or VRFs' targets do not have the VNI in them, so they show no pattern to follow.
        assert report.errors("a-1", "route_target") and leaf.switch.overlay() == overlay
        return
    assert report.status == 0
    now = leaf.switch.overlay()
    vni, vrf = now.vlans.pop(VLAN), now.vrfs.pop("acme")
    assert (vni.vni, vni.missing, vrf.vni, vrf.missing) == (VNI, (), L3_VNI, ())
    assert vni.imports & vni.exports and vrf.imports & vrf.exports and 4 in vrf.advertises
    if len(overlay.vlans) > len({each.imports for each in overlay.vlans.values()}) == 1:
        # One policy imports for all of its VNIs, which their routes tell apart.
        gained = vni.exports.difference(*(each.imports for each in overlay.vlans.values()))
        now.vlans.update({vlan: replace(each, imports=each.imports - gained) for vlan, each in now.vlans.items()})
    assert leaf.switch.gateways()[VLAN].vrf == "acme" and now == overlay

    site.give_back(node)
    assert site.apply().status == 0
    assert lines_of(leaf) == before
