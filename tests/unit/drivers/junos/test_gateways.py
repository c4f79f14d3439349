"""Gateways on Junos."""

from tests.harness.fleet import access
from tests.harness.gateways import api, isolated, leaf
from tests.harness.rack import errors, only
from tests.lab.models import MODELS


def test_a_shared_mtu_is_not_raised_under_someone_elses_gateway():
    model = MODELS["junos-els"]
    rack = leaf(model, api(mtu=9000), config=model.gateway(50, "10.50.0.254/24"))
    assert "would alter unit 50 too" in only(errors(rack.apply()))


def test_a_deactivated_filter_stops_only_its_gateway():
    model = MODELS["junos-els"]
    rack = leaf(model, *isolated())
    rack.settle()
    rack.switch.configure("deactivate interfaces irb unit 20 family inet filter")
    rack.ironic.server("web-01", model.port(1), access(100))
    assert "family inet filter` is deactivated" in only(errors(rack.apply()))
    assert rack.port(1).vlans == {100}
