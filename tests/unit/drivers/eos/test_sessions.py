"""Configuration sessions on EOS: others' changes survive, and none of our sessions does."""

import pytest

from tests.harness.fleet import access
from tests.harness.rack import DirectTransport, Rack, errors, only
from tests.lab.models import MODELS

EOS = MODELS["eos"]


def rack_with_work(**options):
    rack = Rack(EOS, switch=EOS.switch(**options))
    rack.ironic.server("web-01", EOS.port(1), access(100))
    return rack


def while_our_session_is_open(rack, monkeypatch, changes):
    """Make one of these changes at the console each time that a session of ours has just been opened."""
    send, changes = DirectTransport.send, iter(changes)

    def sending(self, request, **options):
        reply = send(self, request, **options)
        if request.startswith("configure session rackwire") and len(request.split()) == 3:
            rack.switch.configure(next(changes, ""))
        return reply

    monkeypatch.setattr(DirectTransport, "send", sending)


@pytest.mark.parametrize("release", ["4.26.1F", "4.34.2F"])
def test_a_change_is_one_timed_commit_and_leaves_no_session_or_lock(release):
    rack, states = rack_with_work(release=release), []
    rack.switch.watchers.append(
        lambda switch: states.append((switch.ports()[EOS.port(1)], bool(switch.sessions.timer)))
    )
    rack.settle()
    assert states[0] == (rack.port(1), True) and rack.port(1).untagged == 100
    assert not rack.switch.sessions.by_name and not rack.switch.sessions.timer
    assert rack.switch.log.count("configure lock") == rack.switch.log.count("configure unlock") == 1


def test_what_someone_changes_elsewhere_meanwhile_is_kept(monkeypatch):
    rack = rack_with_work()
    while_our_session_is_open(rack, monkeypatch, [EOS.described(EOS.port(9), "theirs")])
    rack.settle()
    assert (rack.port(1).untagged, rack.port(9).description) == (100, "theirs") and not rack.switch.sessions.by_name


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ([EOS.vlans(50) + EOS.access_port(EOS.port(1), 50)], "someone changed Ethernet1"),
        ([EOS.described(EOS.port(9), f"take {n}") for n in range(9)], "keeps changing"),
    ],
)
def test_nothing_is_committed_over_someone_elses_work(monkeypatch, changes, words):
    rack = rack_with_work()
    while_our_session_is_open(rack, monkeypatch, changes)
    result = rack.apply()
    assert result.outcome == "failed" and words in only(errors(result))
    assert rack.port(1).untagged != 100 and not rack.switch.sessions.by_name


def test_sessions_of_killed_runs_are_cleared_away_and_an_operators_is_not():
    rack = rack_with_work()
    for name in ("operator", *(f"rackwire-{n}" for n in range(4))):
        login = rack.switch.open_session()
        login.send(f"configure session {name}")
        login.close()
    assert rack.apply().outcome == "applied"
    assert list(rack.switch.sessions.by_name) == ["operator"]


def pending(rack, *lines):
    login = rack.switch.open_session()
    for line in ("configure session operator", *lines):
        assert not login.send(line)
    login.close()


def undeploy(rack):
    rack.ironic["nodes"][0]["provision_state"] = "available"
    return rack.apply()


def quarantine(rack):
    return rack.operate({"operation": "disable_port", "node": "web-01"})


@pytest.mark.parametrize("release", ["4.26.1F", "4.34.2F"])
@pytest.mark.parametrize("change", [undeploy, quarantine])
def test_a_change_is_made_but_is_not_final_while_an_older_session_could_undo_it(release, change):
    rack = rack_with_work(release=release)
    rack.settle()
    pending(rack, "vlan 77")
    made = change(rack)
    assert made.outcome == "applied" and not (rack.port(1).enabled and rack.port(1).untagged == 100)
    for result in (made, rack.apply(), rack.apply(check=True), rack.verify()):
        (problem,) = (each for each in result.problems if each.code == "change-pending")
        assert problem.is_error and "session 'operator' would undo" in problem.message
    rack.switch.sessions.abort("operator")
    assert rack.settle().outcome == "unchanged"


def test_a_session_opened_after_our_change_is_no_error():
    rack = rack_with_work()
    rack.settle()
    pending(rack, "vlan 77", f"interface {EOS.port(9)}", "description theirs")
    assert rack.settle().outcome == "unchanged" and not errors(rack.verify())


@pytest.mark.parametrize("lines", [["no vlan 100"], [f"interface {EOS.port(1)}", "switchport access vlan 1"]])
def test_a_later_session_that_edits_our_settings_is_an_error(lines):
    rack = rack_with_work()
    rack.settle()
    pending(rack, *lines)
    assert "'operator' would undo" in only(errors(rack.apply()))


def test_a_session_that_the_login_may_not_see_counts_as_one_that_undoes():
    rack = rack_with_work()
    rack.settle()
    pending(rack)
    rack.switch.unauthorized = {"show session-config named *"}
    assert "'operator' may undo" in only(errors(rack.apply()))


@pytest.mark.parametrize("release", ["4.26.1F", "4.34.2F"])
@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["configure lock"], "is locked"),
        (["configure session rackwire-live"], "another run has"),
        (["configure session theirs", "vlan 77", "commit timer 00:05:00"], "a timer will undo"),
    ],
)
def test_someone_elses_turn_is_waited_for_and_never_ended(release, lines, words):
    rack = rack_with_work(release=release)
    login = rack.switch.open_session()
    for line in lines:
        login.send(line)
    before = rack.switch.running_config(), list(rack.switch.sessions.by_name), rack.switch.sessions.timer
    assert words in only(errors(rack.apply()))
    assert (rack.switch.running_config(), list(rack.switch.sessions.by_name), rack.switch.sessions.timer) == before


def test_a_login_that_may_not_take_the_lock_works_without_it():
    rack = rack_with_work()
    rack.switch.unauthorized = {"configure lock"}
    rack.settle()
    assert rack.port(1).untagged == 100
