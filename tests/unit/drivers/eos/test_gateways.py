"""How EOS leaves share a gateway."""

from ipaddress import ip_address

import pytest

from tests.harness.bonds import only_that_node_is_refused
from tests.harness.gateways import api, leaf
from tests.harness.rack import Rack, errors, only
from tests.lab.models import MODELS

EOS = MODELS["eos"]


def test_varp_needs_the_switchs_virtual_mac():
    rack = leaf(EOS, api(), config="no ip virtual-router mac-address\n", gateway_addresses="172.19.1.2")
    result = rack.apply()
    assert "needs `ip virtual-router mac-address`" in only(errors(result)) and not result.commands


def test_a_gateway_is_not_shared_with_a_leaf_that_speaks_another_protocol():
    rack = leaf(EOS, api(), gateway_addresses="172.19.1.2")
    rack.neighbour = {
        "segment": "leaf1",
        "manages_gateways": True,
        "gateway_addresses": (ip_address("172.19.1.3"),),
        "traits": Rack(MODELS["nxos"]).family.traits,
    }
    assert "by VARP, and tor-2 by HSRP" in only(errors(rack.apply())) and 20 not in rack.switch.gateways()


JUMBO_BY_DEFAULT = "interface defaults\n   mtu 9214\n"


def without_interface_mtu(mtu):
    switch = EOS.switch(config=EOS.routing() + JUMBO_BY_DEFAULT, has_interface_mtu=False)
    return leaf(EOS, api(mtu=mtu), switch=switch)


@pytest.mark.parametrize("mtu", [None, 9214])
def test_a_model_that_takes_no_mtu_gets_a_gateway_that_needs_none(mtu):
    rack = without_interface_mtu(mtu)
    rack.settle()
    assert rack.switch.gateways()[20].mtu == 9214


def test_on_such_a_model_another_mtu_stops_only_its_gateway():
    rack = without_interface_mtu(1500)
    assert "every routed interface has 9214" in only_that_node_is_refused(rack) and not rack.switch.gateways()


def test_a_gateway_with_the_default_mtu_has_no_line_for_it():
    rack = leaf(EOS, api(mtu=9214), config=JUMBO_BY_DEFAULT)
    assert not [line for line in rack.settle().commands if "mtu" in line]
