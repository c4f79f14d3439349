"""The access lists that show a VNI to be ours, and the section `evpn` too if the leaf had none."""

from contextlib import suppress
from functools import partial
from itertools import count

import pytest

from tests.harness.evpn import Evpn, lines_of
from tests.harness.fleet import access
from tests.harness.killing import KilledAfter
from tests.harness.rack import Rack
from tests.lab.models import MODELS
from tests.promise.connections import Killed

RECEIPT = "ip access-list rackwire-prod-vlan300-vni10300"


def test_a_run_on_one_switch_of_a_pair_removes_a_receipt_that_has_no_vni(tmp_path):
    site = Evpn(MODELS["nxos"], tmp_path)
    first, _ = site.add_leaf_pair()
    site.give_back(site.rented("a-1", first, 1, "acme"))
    site.settle()
    first.switch.configure(RECEIPT)

    assert site.apply(limit=[first.name]).status == 0

    assert RECEIPT not in first.switch.running_config()


def leaf_without_the_section(directory, by_hand=""):
    """With two servers of acme's, each on a VLAN of its own."""
    site = Evpn(MODELS["nxos"], directory)
    leaf = site.add_leaf("automatic")
    leaf.switch.configure(by_hand)
    nodes = [site.rented(f"a-{number}", leaf, number, "acme", 299 + number) for number in (1, 2)]
    site.settle()
    assert "evpn" in lines_of(leaf)
    return site, leaf, nodes


def test_the_section_goes_with_the_last_vni_though_that_came_later(tmp_path):
    site, leaf, nodes = leaf_without_the_section(tmp_path)
    site.give_back(*nodes)
    later = site.rented("g-1", leaf, 3, "globex")
    site.settle()
    assert leaf.switch.overlay().vlans[310].imports == {"65000:10310"}
    site.give_back(later)
    site.settle()
    assert "evpn" not in lines_of(leaf)


def test_it_stays_for_another_vni_of_ours(tmp_path):
    site, leaf, nodes = leaf_without_the_section(tmp_path)
    site.give_back(nodes[0])
    assert site.apply().status == 0
    assert "  vni 10301 l2" in lines_of(leaf)


def test_it_stays_for_someone_elses_vni(tmp_path):
    site, leaf, nodes = leaf_without_the_section(tmp_path)
    leaf.switch.configure("evpn\n  vni 777 l2\n    rd auto\n")
    site.give_back(*nodes)
    site.settle()
    assert "  vni 777 l2" in lines_of(leaf)


@pytest.mark.parametrize(("leaving", "kept"), [(1, ["evpn", "interface nve1"]), (2, ["interface nve1"])])
def test_the_diff_removes_only_the_headings_that_go(leaving, kept):
    model = MODELS["nxos"]
    variables = {"vnis": {300: 10300, 301: 10301}, "route_target": "65000:{vni}"}
    rack = Rack(model, model.evpn_leaf(1, "automatic"), **variables)
    nodes = [rack.ironic.server(f"a-{number}", model.port(number), access(299 + number)) for number in (1, 2)]

    def of_vni(result):
        return next(each for each in result.changes if each.subject == "the VNI of VLAN 300")

    assert of_vni(rack.settle()).before == "interface nve1\n"
    for node in nodes[:leaving]:
        node["provision_state"] = "available"
    assert [line for line in of_vni(rack.settle()).after.splitlines() if line != "vlan 300"] == kept


def test_an_empty_one_that_the_network_team_made_stays(tmp_path):
    site, leaf, nodes = leaf_without_the_section(tmp_path, by_hand="evpn\n")
    site.give_back(*nodes)
    site.settle()
    assert "evpn" in lines_of(leaf)


@pytest.mark.slow
def test_the_next_run_removes_it_after_one_that_was_killed_at_any_line(tmp_path):
    for changes in count(1):
        (directory := tmp_path / str(changes)).mkdir()
        site, leaf, nodes = leaf_without_the_section(directory)
        site.give_back(*nodes)
        with suppress(Killed):
            site.apply(connect=partial(KilledAfter, changes=changes))
            break
        assert site.apply().status == 0 and "evpn" not in lines_of(leaf), changes
    assert changes > 1, "no run was killed"
