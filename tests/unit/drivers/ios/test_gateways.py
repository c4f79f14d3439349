"""Gateways on IOS."""

from tests.harness.gateways import api
from tests.harness.rack import Rack, only, warnings
from tests.lab.models import MODELS


def test_ios_routing_is_never_turned_on():
    rack = Rack(MODELS["ios-xe"], networks=[api()], segment="leaf1", manage_gateways=True)
    assert "lacks `ip routing`" in only(warnings(rack.settle()))
    assert "ip routing" not in rack.switch.running_config().splitlines()
