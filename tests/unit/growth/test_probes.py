"""Each node pings its own gateway and three others, however many leaves there are."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.verify.probes import probes_for
from tests.harness.routed import Routed, network


@pytest.mark.parametrize(("leaves", "others"), [(1, 0), (3, 2), (12, 3)])
def test_a_node_pings_a_few_other_leaves_and_the_nodes_share_them_out(leaves, others):
    numbers = range(1, leaves + 1)
    routed = Routed([network("ctl", 1, numbers)], leaves=numbers)
    for number in range(40):
        routed.server(f"web-{number}", 1)
    routed.update()
    networks, pinged = routed.fabric().design.networks, set()
    for plan in routed.plans().plans.values():
        targets = [probe.target for probe in probes_for(plan, networks).probes]
        assert targets[0] == "10.1.1.1" and len(targets) == len(set(targets)) == 1 + others
        pinged.update(targets)
    assert pinged == {f"10.1.{leaf}.1" for leaf in numbers}


def test_a_quarantined_node_pings_nothing():
    routed = Routed([network("ctl", 1)])
    routed.server("web")
    routed.update()
    routed.ironic["nodes"][0]["extra"]["rackwire_quarantine"] = {"version": 1}
    (plan,) = routed.plans().plans.values()
    assert probes_for(plan, routed.fabric().design.networks).probes == ()
