"""A run on a switch that has a real one's configuration."""

from tests.harness.bonds import PAIRS
from tests.harness.fleet import OTHER_SWITCH_ID, lacp
from tests.harness.rack import Rack


def assert_only_adopts(model, switch, servers):
    """`servers` has the settings of each server that is bonded across the pair, by the number of its port."""
    rack = Rack(model, switch=switch, switch_pairs=PAIRS, max_resets=0, provisioning_network="access/native_vlan=900")
    before = model.comparable(switch.running_config())
    assert rack.apply().outcome == "unchanged"
    for number, switchport in servers.items():
        cables = [model.port(number), (OTHER_SWITCH_ID, model.port(number))]
        rack.ironic.bond(rack.ironic.node(f"db-{number}"), cables, lacp(switchport))
    result = rack.settle()
    # A capture may well lack a VNI for its servers. Nothing else is wrong.
    assert len(result.changes) == 2 * len(servers) and {each.code for each in result.problems} <= {"no-vni"}

    def undescribed(lines):
        return [line for line in lines if not line.strip().startswith("description ")]

    assert undescribed(model.comparable(switch.running_config())) == undescribed(before)
