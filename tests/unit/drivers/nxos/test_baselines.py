"""What NX-OS does with a baseline in a bond."""

import pytest

from tests.harness.bonds import bonded
from tests.harness.rack import Rack, warnings

pytestmark = pytest.mark.family("nxos")

GUARD, LIMIT = "spanning-tree bpduguard enable", "storm-control broadcast level 1.00"


def test_a_new_lacp_rate_takes_live_members_out_and_is_counted(rack):
    bonded(rack)
    rack.settle()
    assert rack.apply(port_lines=["lacp rate fast"], max_resets=1).outcome == "refused"
    assert "no channel-group" in rack.settle(port_lines=["lacp rate fast"]).commands


def test_lines_that_go_back_to_the_members_are_not_lost(model):
    rack = Rack(
        model, model.lldp() + "".join(model.interface(model.port(n), "switchport", GUARD, LIMIT) for n in (1, 2))
    )
    node, _ = bonded(rack)
    rack.settle()
    node["provision_state"] = "available"
    assert not warnings(rack.settle())


@pytest.mark.parametrize("quirk", ["leavers_revert", "members_keep_spanning_tree"])
def test_members_that_leave_keep_a_baseline_that_came_while_they_were_bundled(rack, quirk):
    setattr(rack.switch.quirks, quirk, True)
    node, _ = bonded(rack)
    rack.settle()
    for state in ("active", "available", "active"):
        node["provision_state"] = state
        rack.settle(port_lines=[GUARD, LIMIT], portchannel_lines=["spanning-tree bpduguard disable"])
        running = rack.switch.running_config()
        assert (running.count(GUARD), running.count(LIMIT)) == ((0, 3) if state == "active" else (2, 2))
