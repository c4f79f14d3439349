"""Ports that claim one switch port are each reported once, and not once for each rival."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.portnames import (
    ANY_FAMILY,
    PortNaming,
    first_namesakes,
)
from tests.harness.fleet import access
from tests.harness.rack import Rack
from tests.lab.models import DEFAULT_MODEL

NAMINGS = [ANY_FAMILY, PortNaming(), PortNaming(kinds=("ethernet", "eu")), PortNaming(respelling=("Eth", "Ethernet"))]
SPELLINGS = st.builds(
    "{}{}".format,
    st.sampled_from(["", "e", "Et", "eth", "Eth", "Ethernet", "eu", "x"]),
    st.sampled_from(["", 1, "1/1"]),
)


@given(st.lists(SPELLINGS, max_size=8), st.sampled_from(NAMINGS))
def test_namesakes_are_those_that_comparing_every_pair_finds(spellings, naming):
    expected = {}
    for own, spelling in enumerate(spellings):
        for other, other_spelling in enumerate(spellings):
            if other != own and naming.may_be_same(spelling, other_spelling):
                expected.setdefault(own, other)
    assert first_namesakes(spellings, naming) == expected


@pytest.mark.parametrize("count", [2, 3, 2000])
def test_a_shared_placeholder_stops_and_names_every_node_with_a_problem_each(count):
    rack, port = Rack(DEFAULT_MODEL), DEFAULT_MODEL.port(1)
    for number in range(count):
        rack.ironic.server(f"web-{number}", DEFAULT_MODEL.short(port) if number % 2 else port, access(100))
    rack.ironic.server("bystander", DEFAULT_MODEL.port(2), access(100))
    problems = set(rack.apply().problems)
    assert len(problems) == count - 1 and {(each.code, each.is_error) for each in problems} == {
        ("port-claimed-twice", True)
    }
    assert {name for each in problems for name in (each.node, each.other_node)} == {f"web-{n}" for n in range(count)}
    assert (rack.port(1).vlans, rack.port(2).vlans) == ({1}, {100})


def test_live_nodes_that_get_the_placeholder_keep_their_ports():
    rack = Rack(DEFAULT_MODEL)
    for number in range(1, 6):
        rack.ironic.server(f"web-{number}", DEFAULT_MODEL.port(number), access(100), maintenance=False)
    rack.settle()
    rack.ironic["nodes"][0]["maintenance"] = True
    for port in rack.ironic["ports"]:
        port["local_link_connection"]["port_id"] = DEFAULT_MODEL.port(9)
    result = rack.apply(max_resets=5)
    assert not result.commands
    assert {each.node for each in result.problems if each.is_error} == {f"web-{n}" for n in range(2, 6)}
