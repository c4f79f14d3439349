"""The OpenConfig lab's locks, commits and capabilities."""

import pytest

from tests.lab.openconfig.client import CANDIDATE, RUNNING, Client
from tests.lab.switch import Hangup

ONE, TWO = "Ethernet1", "Ethernet2"
CONFIRMED = "<confirmed/><confirm-timeout>60</confirm-timeout>"
TOKEN = "<persist-id>token</persist-id>"
SAVE = "<target><startup/></target><source><running/></source>"


@pytest.fixture
def switch():
    return CANDIDATE.switch()


@pytest.fixture
def mine(switch):
    return Client(switch)


@pytest.fixture
def other(switch):
    return Client(switch)


def shut(switch):
    return {name for name, port in switch.ports().items() if not port.enabled}


def commit_shut(client, name, parameters=""):
    assert client.edit(CANDIDATE.shut(name)) == [] and client.rpc("commit", parameters) == []


def test_the_candidate_is_validated_only_when_asked(switch, mine):
    assert mine.edit(CANDIDATE.member(ONE, "Port-Channel1")) == []
    assert mine.rpc("validate", "<source><candidate/></source>") == mine.rpc("commit") == ["data-missing"]
    commit_shut(mine, "Port-Channel1")
    assert switch.ports()[ONE].channel == "Port-Channel1" and switch.saves == 1


def test_a_lock_keeps_others_out(mine, other):
    assert mine.lock() == []
    assert other.lock() == mine.lock() == ["lock-denied"] and other.unlock() == ["operation-failed"]
    assert other.edit(CANDIDATE.shut(ONE)) == other.rpc("commit") == other.rpc("discard-changes") == ["in-use"]
    assert other.lock("running") == [] and mine.rpc("commit") == ["in-use"]


def test_changes_made_without_a_lock_outlive_their_session_and_bar_the_lock(mine, other):
    other.edit(CANDIDATE.shut(ONE))
    other.session.close()
    reply = mine.reply("lock", "<target><candidate/></target>")
    assert "lock-denied" in reply and "<session-id>0</session-id>" in reply
    assert mine.rpc("discard-changes") == mine.lock() == []


@pytest.mark.parametrize("end", ["unlock", "close-session", "kill-session"])
def test_changes_go_with_the_lock(switch, mine, other, end):
    assert mine.lock() == mine.edit(CANDIDATE.shut(ONE)) == []
    if end == "kill-session":
        other.rpc(end, f"<session-id>{mine.session.id}</session-id>")
    else:
        mine.rpc(end, "<target><candidate/></target>" if end == "unlock" else "")
    assert other.lock() == other.rpc("commit") == [] and not shut(switch)


def test_a_series_of_confirmed_commits_reverts_to_before_the_first(switch, mine):
    before = switch.running_config()
    commit_shut(mine, ONE, CONFIRMED)
    switch.wait(50)
    commit_shut(mine, TWO, CONFIRMED)
    switch.wait(50)
    assert shut(switch) == {ONE, TWO} and switch.saved_config() == before
    switch.wait(11)
    assert switch.running_config() == before and switch.saves == 0


def test_a_confirmed_commit_belongs_to_its_session(switch, mine, other):
    commit_shut(mine, ONE, CONFIRMED)
    assert other.rpc("commit") == other.rpc("cancel-commit") == ["in-use"] and other.lock("running") == ["lock-denied"]
    assert mine.lock("running") == mine.rpc("commit") == []
    commit_shut(mine, TWO, CONFIRMED)
    mine.rpc("close-session")
    assert shut(switch) == {ONE}
    with pytest.raises(Hangup):
        mine.rpc("get")


@pytest.mark.parametrize(("operation", "left"), [("commit", {ONE}), ("cancel-commit", set())])
def test_a_persistent_commit_belongs_to_its_token(switch, mine, other, operation, left):
    commit_shut(mine, ONE, f"{CONFIRMED}<persist>token</persist>")
    assert mine.rpc(operation) == ["in-use"]
    mine.session.close()
    assert other.rpc(operation, "<persist-id>wrong</persist-id>") == ["invalid-value"] and shut(switch) == {ONE}
    assert other.rpc(operation, TOKEN) == []
    switch.wait(100)
    assert shut(switch) == left and other.rpc(operation, TOKEN) == ["invalid-value"]


@pytest.mark.parametrize(
    "switch", [RUNNING.switch, lambda: CANDIDATE.switch(startup=True)], ids=["running", "candidate"]
)
def test_with_a_startup_datastore_only_a_copy_saves(switch):
    client = Client(switch := switch())
    client.edit(RUNNING.shut(ONE))
    client.rpc("commit")
    assert shut(switch) == {ONE} and switch.saved_config() != switch.running_config() and switch.saves == 0
    assert client.rpc("copy-config", SAVE) == []
    assert switch.saved_config() == switch.running_config() and switch.saves == 1


@pytest.mark.parametrize(
    ("model", "options", "operation", "content", "error"),
    [
        (RUNNING, {}, "commit", "", "operation-not-supported"),
        (RUNNING, {}, "lock", "<target><candidate/></target>", "operation-not-supported"),
        (RUNNING, {}, "validate", "<source><running/></source>", "operation-not-supported"),
        (CANDIDATE, {}, "copy-config", SAVE, "operation-not-supported"),
        (CANDIDATE, {}, "edit-config", "<target><running/></target><config/>", "operation-not-supported"),
        (CANDIDATE, {}, "get", '<filter type="xpath" select="/"/>', "bad-attribute"),
        (CANDIDATE, {}, "get", "<filter>", "malformed-message"),
        (CANDIDATE, {"confirmed_commit": None}, "commit", CONFIRMED, "unknown-element"),
        (CANDIDATE, {"confirmed_commit": "1.0"}, "commit", "<confirmed/><persist>x</persist>", "unknown-element"),
        (CANDIDATE, {"confirmed_commit": "1.0"}, "cancel-commit", "", "operation-not-supported"),
    ],
)
def test_what_a_device_does_not_announce_it_refuses(model, options, operation, content, error):
    assert Client(model.switch(**options)).rpc(operation, content) == [error]


def test_a_refused_rpc_is_logged(switch, mine):
    switch.unauthorized.add("lock")
    assert mine.lock() == ["access-denied"] and switch.log == ["<lock><target><candidate/></target></lock>"]


def test_an_operator_reaches_a_changed_candidate(switch, mine):
    mine.edit(CANDIDATE.shut(ONE))
    switch.configure(CANDIDATE.shut(TWO))
    assert shut(switch) == {TWO} and mine.rpc("commit") == [] and shut(switch) == {ONE, TWO}
