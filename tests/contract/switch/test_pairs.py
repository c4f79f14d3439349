"""Nodes with a link to each of two switches."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.summary import summarise
from tests.harness.bonds import PAIRS, two_racks
from tests.harness.fleet import trunk
from tests.harness.rack import errors, only, warnings
from tests.lab.models import models_that_can


@pytest.mark.needs("pairs")
def test_a_run_on_one_switch_of_a_pair_says_so(model):
    _, racks = two_racks((model, model), [model.pair_setup(100, 200, side=side) for side in (0, 1)], switch_pairs=PAIRS)
    assert "not the other switch of its pair" in only(warnings(summarise([racks[0].apply()], [])))
    assert not summarise([rack.apply() for rack in racks], []).problems


@pytest.mark.needs("pairs")
def test_the_halves_of_a_shared_port_channel_agree_and_go_with_the_tenant(model):
    node, racks = two_racks(
        (model, model), [model.pair_setup(100, 200, side=side) for side in (0, 1)], switch_pairs=PAIRS
    )
    for rack in racks:
        rack.settle()
        assert rack.port(1).lacp and rack.port(1).vlans == {100, 200}
    assert model.pair_identifiers(racks[0].switch) == model.pair_identifiers(racks[1].switch) != []
    node["provision_state"] = "available"
    for rack in racks:
        rack.settle()
        assert not model.pair_identifiers(rack.switch) and not rack.port(1).channel


def test_an_aggregate_across_other_switches_is_refused_and_active_backup_works(model):
    node, racks = two_racks((model, models_that_can("pairs")[0]), ("", ""))
    ironic = racks[0].ironic
    assert len({only(errors(rack.apply())) for rack in racks}) == 1
    assert "cannot span the switches 'tor-1' and 'tor-2'. Use an active-backup" in only(errors(racks[0].apply()))
    ironic["portgroups"][0].update(mode="active-backup", extra={})
    for port in ironic.ports_of(node):
        port["extra"] = {"switchport": trunk(100, 200)}
    for rack in racks:
        rack.settle()
        assert rack.port(1).vlans == {100, 200} and not rack.channels()
