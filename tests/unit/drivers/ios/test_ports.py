"""Single ports on IOS."""

import pytest

from tests.bench.change import four_tenants
from tests.harness.fleet import access
from tests.harness.rack import Rack, errors, only
from tests.harness.watching import watching_vlans
from tests.lab.models import MODELS


@pytest.mark.parametrize("name", ["Gi1/0/7", "gi1/0/7", "Gig 1/0/7", "GigabitEthernet1/0/7"])
def test_ios_ports_by_short_name(name):
    rack = Rack(MODELS["ios-xe"])
    rack.ironic.server("web-01", name, access(100))
    rack.settle()
    assert rack.port(7).untagged == 100


@pytest.mark.parametrize(("config", "fits"), [("", False), ("system mtu jumbo 9000", True)])
def test_a_switch_wide_mtu_is_checked_and_never_changed(config, fits):
    rack = Rack(MODELS["ios-15"], config)
    rack.ironic.server("web-01", "Gi1/0/1", access(100, mtu=9000))
    result = rack.apply()
    assert not any("mtu" in command for command in result.commands)
    assert (rack.port(1).untagged == 100) == fits
    assert fits or "above the switch-wide MTU of 1500" in only(errors(result))


def test_a_vtp_server_shows_its_vlans_only_in_the_table():
    rack = Rack(MODELS["ios-15"], "vtp mode server")
    rack.ironic.server("web-01", "Gi1/0/1", access(100))
    rack.settle()
    assert 100 in rack.switch.vlans()


def test_a_whole_ios_switch_takes_fewer_than_200_commands():
    rack = Rack(MODELS["ios-xe"])
    for name, ports, settings in four_tenants(rack.model):
        node = rack.ironic.node(name)
        rack.ironic.bond(node, ports, settings) if len(ports) > 1 else rack.ironic.port(node, ports[0], settings)
    with watching_vlans(rack.switch) as strays:
        assert rack.apply().outcome == "applied"
    # The connection plugin sends three more as it logs in.
    assert not strays and len(rack.switch.log) + 3 < 200
