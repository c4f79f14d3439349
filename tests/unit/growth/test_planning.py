"""The planner's passes do not grow with the ports, nor a port's lines with its VLANs."""

from collections import Counter
from unittest.mock import patch

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codec import from_plain
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.evidence import NodeEvidence
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.surveys import Survey
from ansible_collections.rackwire.fabric.plugins.plugin_utils.networks import design
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.resolve import resolve
from tests.harness.fleet import OTHER_SWITCH_ID, access, lacp, trunk
from tests.harness.rack import Rack, errors
from tests.harness.site import Site, subnet
from tests.harness.stacks import shift_cables, stack_with_servers, usable_vlans
from tests.lab.models import DEFAULT_MODEL

CODEC = from_plain.__module__


def passes_and_result(rack):
    with patch.object(resolve._Attempt, "run", autospec=True, side_effect=resolve._Attempt.run) as run:
        result = rack.apply(check=True, max_resets=1000)
    return run.call_count, result


def bonded_rack(model, count):
    rack = Rack(model)
    for number in range(count):
        ports = [model.port(2 * number + n) for n in (1, 2)]
        rack.ironic.bond(rack.ironic.node(f"db-{number}"), ports, lacp(trunk(100, 200)))
    return rack


@pytest.mark.parametrize("count", [10, 108])
def test_a_row_of_shifted_cables_takes_two_passes(count):
    rack = stack_with_servers(DEFAULT_MODEL, count, access(100))
    rack.apply()
    shift_cables(rack)
    passes, result = passes_and_result(rack)
    assert (passes, len(errors(result)), result.commands) == (2, count, ())


def test_so_does_a_row_of_bonds_and_it_ends_as_if_each_link_took_a_pass(model):
    rack = bonded_rack(model, 4)
    rack.apply()
    shift_cables(rack)
    rack.ironic.server("bystander", model.port(20), access(300))
    passes, result = passes_and_result(rack)
    with patch.object(resolve, "stopped_in_turn", return_value={}):
        slow_passes, slow_result = passes_and_result(rack)
    assert result == slow_result and len(errors(result)) == 4 and result.commands
    assert slow_passes > 2 * passes


def test_a_row_ends_at_a_node_that_asks_for_nothing():
    rack = stack_with_servers(DEFAULT_MODEL, 6, access(100))
    rack.apply()
    shift_cables(rack)
    rack.ironic["nodes"][2]["provision_state"] = "enroll"
    _, result = passes_and_result(rack)
    with patch.object(resolve, "stopped_in_turn", return_value={}):
        assert result == passes_and_result(rack)[1]


@pytest.mark.needs("vlan_lists")
def test_a_further_trunk_takes_no_more_words_for_having_more_vlans(model):
    def words(trunks, vlans):
        rack = Rack(model)
        for number in range(1, trunks + 1):
            rack.ironic.server(f"web-{number}", model.port(number), trunk(*usable_vlans(vlans)))
        result = rack.apply(check=True)
        assert not errors(result)
        return sum(len(command.replace("<", " ").split()) for command in result.commands)

    assert 0 < words(3, 900) - words(2, 900) == words(3, 90) - words(2, 90)


def test_the_networks_are_read_once_and_not_by_each_switch(tmp_path):
    site = Site(DEFAULT_MODEL, tmp_path)
    leaves = [site.add_switch(segment="leaf1") for _ in range(3)]
    site.route(subnet("10.0.1.0/24", "10.0.1.1", 101))
    site.routed_server("web-01", leaves[2], 1, ["10.0.1.10"])
    with patch.object(design, "parse_networks", side_effect=design.parse_networks) as parse:
        site.settle()
    assert (parse.call_count, site.port(leaves[2], 1).untagged) == (1, 101)


def test_a_switch_unpacks_the_evidence_of_its_own_nodes_only():
    rack = Rack(DEFAULT_MODEL)
    rack.ironic.server("web-01", DEFAULT_MODEL.port(1), access(100))
    for number in range(1, 41):
        rack.ironic.port(rack.ironic.node(f"far-{number}"), DEFAULT_MODEL.port(number), access(100), OTHER_SWITCH_ID)
    rack.settle()
    rack.ironic["nodes"][0]["provision_state"] = "available"
    with patch(f"{CODEC}.from_plain", side_effect=from_plain) as build:
        assert rack.apply().outcome == "applied"
    assert [call.args[1]["name"] for call in build.call_args_list if call.args[0] is NodeEvidence] == ["web-01"]


def test_no_switch_of_a_run_unpacks_another_racks_nodes_or_survey(tmp_path):
    def unpacked(leaves):
        site = Site(DEFAULT_MODEL, tmp_path / str(leaves))
        for number in range(leaves):
            site.server(f"web-{number}", site.add_switch(), 1, access(100))
        with patch(f"{CODEC}.from_plain", side_effect=from_plain) as build:
            site.settle()
            site.settle()
        return Counter(call.args[0] for call in build.call_args_list if call.args[0] in (NodeEvidence, Survey))

    few, many = unpacked(2), unpacked(4)
    assert len(few) == 2 and many == few + few
