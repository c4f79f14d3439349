"""VLANs that something else owns, and VLANs on a VXLAN leaf."""

import pytest

from tests.harness.fleet import access
from tests.harness.rack import Rack, errors, only, warnings
from tests.harness.site import Site


@pytest.mark.needs("vlan_table")
def test_without_manage_vlans_a_missing_vlan_stops_its_node_and_no_uplink_changes(model):
    config = model.vlans(50, 100) + model.trunk_port(model.uplink, None, 50)
    rack = Rack(model, config, uplinks=model.uplink, manage_vlans="false")
    rack.ironic.server("served", model.port(1), access(100))
    rack.ironic.server("stopped", model.port(2), access(200))
    vlans, result = rack.switch.vlans(), rack.apply()
    assert "stopped: " in only(errors(result)) and "VLAN 200 is missing, and rackwire_manage_vlans" in errors(result)[0]
    assert f"{model.uplink} cannot be given VLAN 100: rackwire_manage_vlans is false" in only(warnings(result))
    assert rack.port(1).untagged == 100 and rack.port(2).untagged != 200
    assert rack.switch.vlans() == vlans and rack.switch.ports()[model.uplink].tagged == {50}


@pytest.mark.needs("vxlan")
def test_on_a_vxlan_leaf_a_vlan_without_a_vni_is_a_warning(model):
    rack = Rack(model, model.vxlan_leaf(100))
    rack.ironic.server("extended", model.port(1), access(100))
    assert not rack.settle().problems
    rack.ironic.server("local", model.port(2), access(200))
    assert "VLAN 200 has no VNI" in only(warnings(rack.settle()))
    assert rack.port(2).untagged == 200


def test_an_uplink_that_is_no_trunk_is_a_warning(model):
    rack = Rack(model, model.vlans(50) + model.access_port(model.uplink, 50), uplinks=model.uplink)
    rack.ironic.server("web-01", model.port(1), access(100))
    assert f"{model.uplink} is no trunk, so VLAN 100 does not leave" in only(warnings(rack.settle()))


@pytest.mark.needs("vlan_table")
def test_an_undo_gives_an_uplink_back_a_vlan_that_was_pruned(model, tmp_path):
    site = Site(model, tmp_path)
    leaf = site.add_switch(prune_vlans=True)
    node = site.deployed("web-01", leaf, 1, access(100))
    site.settle()
    site.ask(node, access(200))
    assert site.apply(allow_loss=True).status == 0 and 100 not in leaf.switch.ports()[model.uplink].vlans

    assert site.run("undo", undo="last", allow_loss=True).status == 0

    assert site.port(leaf, 1).untagged == 100 and 100 in leaf.switch.ports()[model.uplink].vlans
