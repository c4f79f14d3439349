"""The MLAG and vPC IDs that a release gave stay, and are given again, so that a new half matches the one it left."""

import pytest

from tests.harness.fleet import IDLE
from tests.release.fixtures import each
from tests.release.switches import ReleasedSite

# Each bond's port on the two switches, and its ID. The network team's own port-channels have the IDs 6 and 8.
BONDS = {
    "derived": ((5, 9), 5),
    "second-choice": ((6, 6), 1006),
    "adopted": ((7, 7), 77),  # made by hand, and then stored in Ironic
    "spare": ((8, 8), 1999),  # chosen and stored by update_ironic
}
MANUAL_PORTS, MANUAL_ID = (12, 12), 40


@pytest.fixture(params=each("pairs/*"))
def site(request, tmp_path):
    return ReleasedSite(request.param, tmp_path)


def halves(site, ports):
    views = (site.port(leaf, number) for leaf, number in zip(site.leaves, ports, strict=True))
    return [(view.pair_id, view.vlans, view.suspended) for view in views]


def assert_the_bonds_are_as_released(site):
    expected = {name: [(pair_id, {100, 200}, False)] * 2 for name, (_, pair_id) in BONDS.items()}
    assert {name: halves(site, ports) for name, (ports, _) in BONDS.items()} == expected


def test_a_run_changes_at_most_descriptions_and_the_next_nothing(site):
    site.assert_a_run_changes_at_most_descriptions_and_the_next_nothing()
    assert_the_bonds_are_as_released(site)
    assert site.verify().status == 0


@pytest.mark.parametrize("name", BONDS)
def test_a_bond_goes_at_the_undeploy_and_comes_back_with_its_id(site, name):
    site.move(name, "available")
    assert halves(site, BONDS[name][0]) == [(None, {IDLE}, False)] * 2
    site.move(name, "active")
    assert_the_bonds_are_as_released(site)


def test_a_replacement_switch_gets_the_ids_of_the_halves_that_are_left(site):
    site.replace_switch(site.leaves[1])
    site.settle()
    assert_the_bonds_are_as_released(site)


def test_a_manual_port_channel_can_be_deleted_from_both_switches(site):
    assert halves(site, MANUAL_PORTS) == [(MANUAL_ID, {100}, False)] * 2
    keys = {"switch_ids": [leaf.name for leaf in site.leaves], "portchannel_name": site.model.channel(MANUAL_ID)}
    assert site.operate("delete_portchannel", keys, max_resets=2).status == 0
    assert halves(site, MANUAL_PORTS) == [(None, {IDLE}, False)] * 2
