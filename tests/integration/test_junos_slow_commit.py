"""A Junos commit that takes longer than Ansible's command timeout, over real NETCONF."""

from tests.harness.fleet import SWITCH_ID
from tests.lab.models import MODELS

JUNOS = MODELS["junos-els"]
TIMEOUT = 5


def test_a_slow_commit_is_waited_for(project):
    switch = project.add_switch("tor-1", JUNOS, SWITCH_ID, ansible_command_timeout=TIMEOUT)
    switch.commit_seconds = TIMEOUT + 2
    shut = {"operation": "disable_port", "switch_id": "tor-1", "port_name": JUNOS.port(1)}
    run = project.run("change_ports", rackwire_operations=[shut])
    assert run.code == 0, run.output
    assert switch.logins == 1
    switch.wait(3600)
    assert not switch.ports()[JUNOS.port(1)].enabled
