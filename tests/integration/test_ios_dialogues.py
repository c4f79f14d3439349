"""IOS commands that ask a question or take long, over real SSH."""

import pytest

from tests.harness.fleet import SWITCH_ID
from tests.lab.models import MODELS

MODEL = MODELS["ios-xe"]
# It stands for Ansible's 30 seconds.
TIMEOUT = 4
REMOTE_ARCHIVE = "archive\n path tftp://192.0.2.9/tor-1\n"


def add_switch(project, config=""):
    return project.add_switch("tor-1", MODEL, SWITCH_ID, config, ansible_command_timeout=TIMEOUT)


def change_a_port(project):
    operation = {"operation": "update_port", "switch_id": "tor-1", "port_name": MODEL.port(1)}
    return project.run("change_ports", rackwire_operations=[operation | {"mode": "access", "native_vlan": 100}])


def assert_saved_in_one_session(switch, run):
    assert run.code == 0, run.output
    assert switch.ports()[MODEL.port(1)].untagged == 100 and switch.saved_config() == switch.running_config()
    assert (switch.saves, switch.logins) == (1, 1)


@pytest.mark.parametrize("seconds", [0, TIMEOUT + 2])
def test_the_question_after_an_upgrade_is_answered(project, seconds):
    switch = add_switch(project)
    switch.quirks.nvram_from_other_image = True
    switch.quirks.delays["write"] = seconds
    assert_saved_in_one_session(switch, change_a_port(project))


def test_the_offer_to_truncate_is_declined_without_losing_the_session(project):
    switch = add_switch(project)
    switch.quirks.nvram_too_small = True
    before = switch.saved_config()
    run = change_a_port(project)
    assert run.code == 2 and switch.saved_config() == before, run.output
    assert switch.logins == 1


@pytest.mark.parametrize(
    ("command", "config"),
    [("write", ""), ("configure terminal revert", REMOTE_ARCHIVE), ("show running-config", "")],
    ids=["save", "archive", "read"],
)
def test_a_command_that_outlasts_the_timeout_is_waited_for(project, command, config):
    switch = add_switch(project, config)
    switch.quirks.delays[command] = TIMEOUT + 2
    assert_saved_in_one_session(switch, change_a_port(project))
