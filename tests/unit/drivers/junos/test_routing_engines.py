"""What a run commits is still there when the backup routing engine takes over."""

import pytest

from tests.harness.fleet import IDLE, access
from tests.harness.rack import Rack

pytestmark = pytest.mark.family("junos")
REDUNDANT = {"virtual-chassis": {"stack_members": 2}, "dual-engines": {"dual_engines": True}}


@pytest.mark.parametrize("config", ["", "set system commit synchronize"], ids=["plain", "synchronizing"])
@pytest.mark.parametrize("hardware", REDUNDANT)
def test_a_failover_does_not_bring_back_a_former_tenants_vlan(model, hardware, config):
    rack = Rack(model, switch=model.switch(config=config, **REDUNDANT[hardware]))
    node = rack.ironic.server("web-01", model.port(1), access(100))
    for state, vlan in (("active", 100), ("available", IDLE)):
        node["provision_state"] = state
        rack.settle()
        rack.switch.fail_over()
        assert rack.port(1).vlans == {vlan}


@pytest.mark.parametrize("takes_synchronize", [True, False])
def test_a_switch_without_a_backup(model, takes_synchronize):
    rack = Rack(model)
    rack.switch.synchronizes_alone = takes_synchronize
    rack.ironic.server("web-01", model.port(1), access(100))
    assert rack.settle().outcome == "applied"
