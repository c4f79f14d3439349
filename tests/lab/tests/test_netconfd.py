"""What the real netconfd does where the RFC leaves room, or is not kept, and that its likeness does the same."""

import pytest

from tests.lab.openconfig.client import CANDIDATE, Client
from tests.lab.openconfig.likenesses import LIKE
from tests.lab.openconfig.netconfd import Netconfd

ONE = "Ethernet1"
CONFIRMED = "<confirmed/><confirm-timeout>60</confirm-timeout>"


@pytest.fixture(params=["real", "likeness"])
def switch(request):
    return Netconfd(CANDIDATE.name) if request.param == "real" else CANDIDATE.switch(**LIKE["netconfd"])


def test_it_starts_with_what_the_simulator_has_and_keeps_only_what_is_saved():
    config = CANDIDATE.vlans(10, 20) + CANDIDATE.lacp_channel(1, [ONE], 10, 20) + CANDIDATE.edge(ONE)
    server = Netconfd(CANDIDATE.name, config=config)
    start = CANDIDATE.switch(config=config).running_config()
    client = Client(server)
    assert client.edit(CANDIDATE.shut(ONE)) == client.rpc("commit") == []
    assert server.saved_config() == start != server.running_config()
    server.reboot()
    assert server.running_config() == start


def test_a_dirty_candidate_refuses_a_lock_as_a_lack_of_resources(switch):
    assert Client(switch).edit(CANDIDATE.shut(ONE)) == []
    assert Client(switch).lock() == ["resource-denied"]


@pytest.mark.parametrize("end", ["cancel", "disconnect"])
@pytest.mark.parametrize("locks_running", [False, True])
def test_a_commit_is_undone_only_if_running_is_not_locked(switch, end, locks_running):
    client = Client(switch)
    assert client.lock() == [] and (not locks_running or client.lock("running") == [])
    assert client.edit(CANDIDATE.shut(ONE)) == client.rpc("commit", CONFIRMED) == []
    assert not switch.ports()[ONE].enabled
    if end == "cancel":
        client.rpc("cancel-commit")
    else:
        client.session.close()
    assert switch.ports()[ONE].enabled is not locks_running


def test_after_a_validate_its_commit_says_ok_and_changes_nothing():
    client = Client(server := Netconfd(CANDIDATE.name))
    assert client.edit(CANDIDATE.shut(ONE)) == client.rpc("validate", "<source><candidate/></source>") == []
    assert client.rpc("commit") == [] and server.ports()[ONE].enabled
