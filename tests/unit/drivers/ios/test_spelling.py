"""IOS displays many settings in other words than it was given, or not at all. Only their meaning counts."""

import pytest

from tests.harness.bonds import bonded
from tests.harness.fleet import access, trunk
from tests.harness.gateways import api, dual_stack, leaf, subnet
from tests.harness.rack import Rack
from tests.lab.models import MODELS
from tests.lab.switch import Packet

XE = MODELS["ios-xe"]
on_ios = pytest.mark.family("ios")


@on_ios
@pytest.mark.parametrize("tagged", [{200, 201}, {101, 102}, set(range(200, 700, 2))], ids=["pair", "run", "wrapped"])
def test_vlan_lists(model, tagged):
    rack = Rack(model)
    rack.ironic.server("web-01", model.port(1), trunk(100, *tagged))
    rack.settle()
    assert rack.port(1).tagged == tagged


@on_ios
@pytest.mark.parametrize(
    "remark", ["two  spaces", "x" * 240, "x " * 120, "why? not", "a ! b"], ids=lambda text: text[:10]
)
def test_a_description_that_is_kept_beside_the_marker(model, remark):
    rack = Rack(model, model.described(model.port(1), remark), adopt=True)
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    assert rack.port(1).untagged == 100 and remark[:8] in rack.port(1).description


@pytest.mark.parametrize("mtu", [1500, 9000, 9100])
def test_an_mtu_that_equals_the_systems_vanishes(mtu):
    rack = leaf(XE, dual_stack(mtu=mtu), config="system mtu 9000\n")
    rack.ironic.server("web-01", XE.port(1), access(100, mtu=mtu))
    rack.settle()
    assert rack.switch.gateways()[20].mtu == mtu and rack.port(1).mtu >= mtu


@on_ios
def test_ipv6_addresses(model):
    subnets = [subnet(1, "fd00:0:0:ab::/64"), subnet(1, "fd00:0:0:1::/64")]
    rack = leaf(model, {"name": "api", "subnets": subnets, "isolated": True, "dhcp_relay": ["FD00:0:00b:0:0:0:0:2"]})
    rack.settle()
    assert rack.switch.gateways()[20].relay == ("fd00:0:b::2",)


@on_ios
def test_a_small_prefix_in_a_filter(model):
    rack = leaf(model, api(subnet(3, "172.19.3.0/31"), isolated=True))
    rack.settle()
    assert rack.switch.admits(20, "in", Packet("172.19.1.10", "172.19.3.0"))


def test_breakout_ports():
    lanes = [f"HundredGigE1/0/49/{lane}" for lane in (1, 2, 3, 4)] + ["HundredGigE1/0/50/1"]
    rack = Rack(XE, switch=XE.switch(extra_ports=lanes))
    for number, lane in enumerate(lanes):
        rack.ironic.server(f"web-{number}", XE.short(lane), access(100))
    bonded(rack)
    rack.settle()
    assert {rack.switch.ports()[lane].untagged for lane in lanes} == {100}
