"""Junos stores some statements otherwise than they were sent, so a read-back must compare their meaning."""

import pytest

from tests.harness.bonds import bond
from tests.harness.fleet import IDLE, access, lacp, trunk
from tests.harness.gateways import dual_stack, leaf
from tests.harness.rack import Rack, errors

pytestmark = pytest.mark.family("junos")


@pytest.mark.parametrize("folds", [True, False])
@pytest.mark.parametrize(
    "steps",
    [
        [(200, 201)],
        [(101,)],
        [(200,), (200, 201), (200, 201, 202)],
        [(200, 202), (200, 201, 202), (200, 202)],
        [(200, 201, 202), (201, 202), (201,)],
        [(200, 201), (202, 203)],
    ],
    ids=str,
)
def test_a_trunk_of_neighbouring_vlans(model, steps, folds):
    rack = Rack(model)
    rack.switch.folds_members = folds
    node = rack.ironic.server("web-01", model.port(1), access(100))
    for tagged in steps:
        rack.ironic["ports"][0]["extra"]["switchport"] = trunk(100, *tagged)
        rack.settle()
        assert (rack.port(1).untagged, rack.port(1).tagged) == (100, set(tagged))
    node["provision_state"] = "available"
    rack.settle()
    assert rack.port(1).vlans == {IDLE}


def test_a_bond_of_neighbouring_vlans(model):
    rack = Rack(model)
    node = bond(rack, trunk(100, 101, 102))
    rack.settle()
    assert rack.port(1).vlans == {100, 101, 102}
    rack.ironic["portgroups"][0]["extra"]["portchannel"] = lacp(access(101))
    rack.settle()
    assert rack.port(1).vlans == {101}
    node["provision_state"] = "available"
    rack.settle()
    assert not rack.channels()


@pytest.mark.parametrize("listed", [(100,), (102,), (100, 102), ("99-100",)], ids=str)
def test_an_uplink_gains_a_vlan_beside_those_that_it_lists(model, listed):
    config = model.vlans(99, 100, 102) + model.trunk_port(model.uplink, None, *listed)
    rack = Rack(model, config, uplinks=model.uplink)
    before = rack.switch.ports()[model.uplink].vlans
    rack.ironic.server("web-01", model.port(1), access(101))
    rack.settle()
    assert rack.port(1).vlans == {101} and rack.switch.ports()[model.uplink].vlans >= before | {101}


def test_a_gateway_whose_address_someone_respelt_is_not_changed(model):
    rack = leaf(model, dual_stack())
    rack.settle()
    unit = f"interfaces {rack.switch.traits.gateway} unit 20 family inet6"
    rack.switch.configure(f"delete {unit} address fd00:a:1::1/64\nset {unit} address fd00:0a:01::1/64")
    result = rack.apply()
    assert result.outcome == "unchanged" and not errors(result)


def test_a_respelt_address_can_still_be_replaced(model):
    rack = leaf(model, dual_stack())
    rack.settle()
    unit = f"interfaces {rack.switch.traits.gateway} unit 20 family inet6"
    rack.switch.configure(f"delete {unit} address fd00:a:1::1/64\nset {unit} address fd00:0a:01::1/64")
    network = dual_stack()
    network["subnets"][2]["gateway_ip"] = "fd00:a:1::9"
    rack.settle(networks=[network])
    assert rack.switch.gateways()[20].addresses == ("172.19.1.1/24", "fd00:a:1::9/64")


@pytest.mark.parametrize("text", ["plain", "two words", 'a "quoted" word', "back\\slash", "a;b {c} #d", "/* e */"])
def test_a_description_reads_back_however_it_is_quoted(model, text):
    rack = Rack(model, model.described(model.port(2), text))
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    assert rack.port(2).description == text
