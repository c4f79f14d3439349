"""Gateways on IOS."""

from tests.harness.fleet import access
from tests.harness.gateways import api, dual_stack, leaf
from tests.harness.rack import Rack, errors, only, warnings
from tests.lab.models import MODELS


def test_ios_routing_is_never_turned_on():
    rack = Rack(MODELS["ios-xe"], networks=[api()], segment="leaf1", manage_gateways=True)
    assert "lacks `ip routing`" in only(warnings(rack.settle()))
    assert "ip routing" not in rack.switch.running_config().splitlines()


def test_vrrp_version_3_does_not_end_the_groups_of_a_routed_port():
    model = MODELS["ios-15"]
    theirs = f"interface {model.port(9)}\n no switchport\n ip address 10.8.0.2 255.255.255.0\n vrrp 1 ip 10.8.0.1\n"
    rack = leaf(model, dual_stack(), config=theirs, gateway_addresses=["172.19.1.2", "fd00:a:1::2"], max_resets=0)
    rack.ironic.server("web-01", model.port(1), access(100))
    assert "fhrp version vrrp stays as it is: it would lose" in only(errors(rack.apply()))
    assert "fhrp" not in rack.switch.running_config() and rack.port(1).untagged == 100
