"""Switches on which each port sends its own MAC as the chassis ID."""

import pytest

from tests.harness.fleet import SWITCH_ID, access
from tests.harness.rack import errors, only, warnings

pytestmark = pytest.mark.needs("chassis_id_per_port")


def inspected(rack, number, **link):
    """A server with the link that inspection would have found."""
    name = rack.model.port(number)
    port = rack.ironic.port(rack.ironic.node(f"web-{number}"), name, access(100))
    port["local_link_connection"] |= {"switch_id": rack.model.lldp_chassis_id(rack.switch, name), **link}


def test_the_switch_is_found_by_its_name_and_confirms_the_id(rack):
    inspected(rack, 1, switch_info="tor-1.example.net")
    inspected(rack, 2, switch_info="tor-1")
    assert not rack.settle().problems
    assert rack.port(1).untagged == rack.port(2).untagged == 100


def test_a_namesakes_id_is_still_a_warning(rack):
    inspected(rack, 1, switch_info="tor-1", switch_id="02:00:00:00:00:01")
    assert "is taken to be on tor-1 by its switch_info" in only(warnings(rack.settle()))


def test_without_the_name_the_error_lists_ids_that_work(rack):
    inspected(rack, 1)
    inspected(rack, 47)
    listed = only(errors(rack.apply())).partition("add to its rackwire_switch_id: ")[2].split(", ")
    assert rack.port(1).untagged != 100
    assert not rack.settle(switch_id=[SWITCH_ID, *listed]).problems
    assert rack.port(1).untagged == rack.port(47).untagged == 100
