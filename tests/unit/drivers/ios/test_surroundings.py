"""Configurations that real IOS switches have around our ports."""

import pytest

from tests.harness.bonds import only_that_node_is_refused
from tests.harness.fleet import access
from tests.harness.rack import Rack, only

pytestmark = pytest.mark.family("ios")


def test_a_member_that_differs_from_its_uplink_only_gains_the_vlan(model):
    config = model.vlans(50, 60) + model.lacp_channel(7, [model.port(47), model.port(46)], None, 50)
    config += model.add_vlan(model.port(47), 60)
    rack = Rack(model, config, uplinks="Po7")
    rack.ironic.server("web-01", model.port(1), access(100))
    member = only([change.after for change in rack.settle().changes if change.subject == model.port(47)])
    assert "allowed vlan 50,60,100\n" in member and "portfast" not in member


def test_an_uplink_that_negotiates_does_not_gain_the_default_vlan(model):
    lines = ["switchport trunk allowed vlan 50", "switchport mode dynamic desirable"]
    rack = Rack(model, model.vlans(50) + model.interface(model.uplink, *lines), uplinks=model.uplink)
    rack.ironic.server("web-01", model.port(1), access(100))
    assert "allowed vlan 50,100\n" in only([each.after for each in rack.settle().changes if each.purpose == "uplink"])


@pytest.mark.parametrize(("protocol", "wrong"), [("pagp", "lacp"), ("lacp", "static")])
def test_a_port_that_is_pinned_to_another_channel_protocol_refuses_only_its_node(model, protocol, wrong):
    rack = Rack(model, model.interface(model.port(1), f"channel-protocol {protocol}"))
    members = [model.port(1), model.port(2)]
    rack.ironic.bond(rack.ironic.node("db-01"), members, access(100, aggregation_mode=wrong), mode="balance-xor")
    assert f"`channel-protocol {protocol}`" in only_that_node_is_refused(rack)
