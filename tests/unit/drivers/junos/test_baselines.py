"""What Junos does with a baseline."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Invalid
from tests.harness.bonds import bonded
from tests.harness.rack import Rack, warnings
from tests.lab.models import MODELS

STORM_CONTROL = "unit 0 family ethernet-switching storm-control default"


def test_storm_control_is_on_whichever_interface_has_the_unit():
    rack = Rack(MODELS["junos-els"], port_lines=[STORM_CONTROL])
    node, _ = bonded(rack)
    for state, holders in (("active", {"ae1"}), ("available", {"xe-0/0/1", "xe-0/0/2"})):
        node["provision_state"] = state
        assert not warnings(rack.settle())
        interfaces = rack.driver().read().config.interfaces
        assert {name for name, each in interfaces.items() if STORM_CONTROL in each.lines} == holders


def test_bpdu_protection_is_refused_with_the_way_to_get_it():
    with pytest.raises(Invalid, match="bpdu-block-on-edge"):
        Rack(MODELS["junos-els"]).settings(port_lines=["protocols layer2-control bpdu-block"])
