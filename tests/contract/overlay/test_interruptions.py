"""A change of VNIs and VRFs is whole or is taken back, and the next run finishes one that was killed."""

import re
from contextlib import suppress
from functools import partial
from itertools import count
from uuid import uuid4

import pytest

from tests.harness.evpn import Evpn, lines_of
from tests.harness.killing import KilledAfter
from tests.harness.tenants import bgp_for_tenants
from tests.lab.switch import Fault
from tests.promise.connections import Killed

pytestmark = [pytest.mark.needs("evpn"), pytest.mark.slow]
both_ways = pytest.mark.parametrize("is_removing", [False, True], ids=["while adding", "while removing"])


def site_with_a_change_due(model, directory, is_removing):
    directory.mkdir()
    site = Evpn(model, directory)
    leaf = site.add_leaf()
    site.with_vrfs()
    node = site.rented("a-1", leaf, 1, "acme")
    site.give_back(node)
    site.settle()
    site.move(node, "active", lessee="p-1")
    if is_removing:
        site.settle()
        site.give_back(node)
    return site, leaf, node


def overlay_of(leaf):
    """A gateway that got only its first line carries nothing, and has no marker by which to remove it."""
    gateways = leaf.switch.gateways()
    return leaf.switch.overlay(), {vlan: each for vlan, each in gateways.items() if each.description or each.addresses}


def finish(site, leaf, node, stays):
    """Give what is left of the tenant. Whether a VLAN has its name yet depends on when the run ended."""
    site.move(node, "active", lessee="p-1", instance_uuid=str(uuid4())) if stays else site.give_back(node)
    assert site.apply().status == 0
    unsaved = {*lines_of(leaf)} ^ {*site.model.comparable(leaf.switch.saved_config())}
    assert not [line for line in unsaved if not re.search("rackwire-turn-| idle ", line)]
    receipts = [line for line in lines_of(leaf) if re.search("-vni|-evi|acme", line)]
    return overlay_of(leaf), [line for line in receipts if " port " not in line]


@both_ways
@pytest.mark.parametrize("stays", [False, True], ids=["the tenant goes", "the tenant stays"])
def test_the_next_run_finishes_one_that_was_killed_at_any_line(model, tmp_path, is_removing, stays):
    expected = finish(*site_with_a_change_due(model, tmp_path / "whole", is_removing), stays)

    for changes in count(1):
        site, leaf, node = site_with_a_change_due(model, tmp_path / str(changes), is_removing)
        with suppress(Killed):
            site.apply(connect=partial(KilledAfter, changes=changes))
            assert changes > 1, "no run was killed"
            return
        leaf.let_timers_run_out()
        vrf = leaf.switch.overlay().vrfs.get("acme")
        if vrf and not stays and "prod vrf" not in leaf.switch.running_config():
            # Without its marker it cannot be told from someone else's, so it stays.
            assert not (vrf.vni or vrf.imports or 300 in leaf.switch.gateways()), changes
            continue

        assert finish(site, leaf, node, stays) == expected, changes


@both_ways
def test_a_refusal_of_any_line_leaves_the_overlay_whole(model, tmp_path, is_removing):
    """A run may get past a refusal, as by another spelling. If it does not, it takes everything back."""
    site, leaf, _ = site_with_a_change_due(model, tmp_path / "whole", is_removing)
    before = overlay_of(leaf)
    site.settle()
    after, failures = overlay_of(leaf), 0

    for step in count():
        if overlay_of(leaf) != before:
            site, leaf, _ = site_with_a_change_due(model, tmp_path / str(step), is_removing)
        leaf.switch.fault = fault = Fault("reject", step)
        has_failed = site.apply().status != 0
        if not fault.struck:
            break
        failures += has_failed
        assert overlay_of(leaf) == (before if has_failed else after), fault.struck

    assert failures > min(8, model.fewest_steps - 1)


@both_ways
def test_no_vni_is_left_behind_if_the_switch_passes_over_any_line(model, tmp_path, is_removing):
    for step in count():
        site, leaf, node = site_with_a_change_due(model, tmp_path / str(step), is_removing)
        leaf.switch.fault = fault = Fault("ignore", step)
        site.apply()
        if not fault.struck:
            break
        leaf.let_timers_run_out()
        site.give_back(node)

        assert site.apply().status == 0, fault.struck

        left = [line for line in lines_of(leaf) if re.search(r"vni (10300|50001)\b", line)]
        assert not set(left) - set(bgp_for_tenants(model).splitlines()), fault.struck

    assert step > min(8, model.fewest_steps - 1)
