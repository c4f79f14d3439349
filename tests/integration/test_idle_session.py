"""How long a command line's session lasts, and with it the switch's lock."""

import time

from tests.harness.fleet import SWITCH_ID, access
from tests.harness.killing import IDLE_SECONDS, kill_apply_switches
from tests.lab.ironic import wait_until
from tests.lab.models import MODELS


def test_a_session_outlasts_a_slow_ironic_but_not_its_killed_run(site, ironic):
    model = MODELS["eos"]
    switch = site.add_switch("tor-1", model, SWITCH_ID)
    ironic.add_port(ironic.add_node("web-01"), SWITCH_ID, model.port(1), access(100))
    ironic.force_state("web-01", "active")

    def keep_it_waiting():
        wait_until(lambda: switch.logins, "the run to log in")
        with ironic.frozen():
            time.sleep(IDLE_SECONDS + 2)
            assert switch.lock.holder and switch.ports()[model.port(1)].vlans == {1}

    def is_changed_under_lock():
        return switch.lock.holder and switch.ports()[model.port(1)].vlans == {100}

    kill_apply_switches(site, switch, is_changed_under_lock, keep_it_waiting)
    assert switch.logins == 1
    wait_until(lambda: not switch.lock.holder, "the killed run's lock to end")
