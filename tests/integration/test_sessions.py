"""Real SSH sessions: one that is dropped, and many at once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.fleet import SWITCH_ID, access, lacp, trunk
from tests.lab.models import one_for_each, one_of_each_family
from tests.lab.switch import Fault


@pytest.mark.parametrize("model", one_of_each_family(), ids=str)
def test_a_dropped_ssh_session_is_reconnected_and_restored(site, ironic, model):
    switch = site.add_switch("tor-1", model, SWITCH_ID, ansible_command_timeout=20)
    ironic.add_port(ironic.add_node("web-01"), SWITCH_ID, model.port(1), trunk(100, 200))
    ironic.force_state("web-01", "active")
    before = model.comparable(switch.running_config())

    def drop_once_it_is_live(_):
        if not switch.fault and switch.ports()[model.port(1)].description:
            switch.fault = Fault("drop", 0)

    switch.watchers.append(drop_once_it_is_live)
    run = site.run("apply_switches")
    assert run.code == 2 and "tor-1: failed, and is back as it was" in run.summary, run.output
    assert (
        switch.logins == 2
        and model.comparable(switch.running_config()) == model.comparable(switch.saved_config()) == before
    )


@pytest.mark.parametrize("model", one_for_each(lambda model: model.can("lock") and model.connection), ids=str)
def test_ten_simultaneous_runs_take_turns(site, ironic, model):
    switch = site.add_switch("tor-1", model, SWITCH_ID, ansible_command_timeout=300, ansible_connect_timeout=300)
    for number in range(10):
        links = [(SWITCH_ID, model.port(2 * number + offset)) for offset in (1, 2)]
        ironic.add_bond(ironic.add_node(f"db-{number}"), links, lacp(access(100 + number)))
        ironic.force_state(f"db-{number}", "active")

    def apply(number):
        # Where the switch has a lock of its own, each run is as if on another controller.
        controller = str(number) if model.can("lock") else "one"
        return site.run(
            "apply_switches", rackwire_nodes=f"db-{number}", rackwire_lock_dir=controller, rackwire_lock_timeout=600
        )

    with ThreadPoolExecutor(10) as pool:
        for run in pool.map(apply, range(10)):
            assert run.code == 0 and run.changed, run.output
    ports = switch.ports()
    bonds = {(ports[model.port(n)].channel, ports[model.port(n)].untagged) for n in range(1, 21)}
    assert {channel for channel, _ in bonds} == {model.channel(n) for n in range(1, 11)}
    assert sorted(vlan for _, vlan in bonds) == list(range(100, 110))
