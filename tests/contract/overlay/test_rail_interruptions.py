"""A port that changes between switched and routed, in a run that is killed or refused at each line in turn."""

from contextlib import suppress
from functools import partial
from itertools import count

import pytest

from tests.harness.evpn import lines_of
from tests.harness.fleet import IDLE
from tests.harness.killing import KilledAfter
from tests.harness.rails import needs_rails, one_rail, watching_places
from tests.lab.switch import Fault
from tests.promise.connections import Killed


def due_to_change(model, directory, way):
    pod, leaf, node = one_rail(model, directory, has_ipv6=True, mtu=9000)
    # Others keep both VRFs and the idle VLAN, so that every line is the port's.
    pod.move(pod.gpu("gpu-4", [(leaf, 4)]), "available")
    pod.gpu("gpu-2", [(leaf, 2)])
    pod.gpu("gpu-3", [(leaf, 3)], "globex")
    pod.move(node, "available" if way == "to routed" else "active")
    pod.settle()
    pod.give_back(node) if way == "to switched" else pod.rent(node, "acme" if way == "to routed" else "globex")
    return pod, leaf, node


def forwarding(pod, leaf):
    return pod.forwarding(leaf), pod.rail(leaf, 1), leaf.switch.overlay()


@pytest.mark.slow
@needs_rails
@pytest.mark.parametrize("way", ["to routed", "to switched", "to another tenant"])
@pytest.mark.parametrize("ends", [False, True], ids=["as planned", "and then it is undeployed"])
def test_the_next_run_finishes_one_that_was_killed_at_any_line(model, tmp_path, way, ends):
    def finish(pod, leaf, node):
        if ends:
            pod.give_back(node)
        assert pod.apply().status == 0
        return forwarding(pod, leaf), [
            line for line in lines_of(leaf) if "[rackwire:" not in line and "-turn-" not in line
        ]

    expected = finish(*due_to_change(model, tmp_path / "whole", way))
    for changes in count(1):
        pod, leaf, node = due_to_change(model, tmp_path / str(changes), way)
        with watching_places(pod, leaf) as seen:
            with suppress(Killed):
                pod.apply(connect=partial(KilledAfter, changes=changes))
                assert changes > 1, "no run was killed"
                return
            leaf.let_timers_run_out()
            assert finish(pod, leaf, node) == expected, changes
        assert seen <= {IDLE, "VRF acme", "VRF globex"}, changes


@pytest.mark.slow
@needs_rails
@pytest.mark.parametrize("way", ["to routed", "to switched", "to another tenant"])
def test_a_refusal_of_any_line_puts_the_port_back(model, tmp_path, way):
    pod, leaf, _ = due_to_change(model, tmp_path, way)
    before = forwarding(pod, leaf)
    with watching_places(pod, leaf) as seen:
        for step in count():
            leaf.switch.fault = Fault("reject", step)
            if pod.apply().status == 0:
                break
            assert forwarding(pod, leaf) == before, step
    assert step > 2 and seen <= {IDLE, "VRF acme", "VRF globex"}
