"""Locking, saving and rolling back on IOS."""

import pytest

from tests.harness.fleet import access
from tests.harness.others_work import run_beside_their_work
from tests.harness.rack import Rack, errors, only, warnings
from tests.lab.models import MODELS
from tests.lab.switch import Fault


def test_ios_holds_its_own_lock_while_it_changes():
    rack = Rack(MODELS["ios-xe"])
    rack.ironic.server("web-01", "Gi1/0/1", access(100))
    theirs, answers = rack.switch.open_session(), []

    def intrude(switch):
        switch.watchers.clear()
        answers.append(theirs.send("configure terminal"))

    rack.switch.watchers.append(intrude)
    assert rack.apply().outcome == "applied" and "locked" in only(answers)


def test_a_rollback_leaves_alone_what_someone_else_changed_meanwhile():
    rack = Rack(MODELS["ios-15"])
    rack.ironic.server("web-01", "Gi1/0/1", access(100))
    rack.switch.fault = Fault("reject", 4)

    def meddle(switch):
        switch.watchers.clear()
        switch.configure("interface Gi1/0/9\n description theirs")

    rack.switch.watchers.append(meddle)
    assert rack.apply().outcome == "restored"
    assert (rack.port(1).description, rack.port(9).description) == ("", "theirs")


def test_an_ios_change_that_was_never_saved_is_saved_by_the_next_run():
    rack = Rack(MODELS["ios-xe"])
    rack.ironic.server("web-01", "Gi1/0/1", access(100))
    session = rack.switch.open_session()
    for line in ("configure terminal", *rack.apply(check=True).commands, "end"):
        session.send(line)
    assert rack.apply(check=True).commands == ("write memory",) and not rack.switch.saves
    assert "a reboot would have lost that" in only(warnings(rack.settle()))
    assert "web-01" in rack.switch.saved_config()


@pytest.mark.parametrize(
    ("name", "config", "steps", "reason"),
    [
        ("ios-xe", "", ["configure terminal lock"], "is locked"),
        ("ios-15", MODELS["ios-15"].timer_setup(), ["configure terminal revert timer 5"], "a timer will undo"),
    ],
)
def test_someone_elses_work_in_progress_is_never_discarded_or_confirmed(name, config, steps, reason):
    run_beside_their_work(MODELS[name], config, steps, reason)


def test_a_timer_that_someone_set_after_ours_ran_out_is_neither_confirmed_nor_reverted(monkeypatch):
    rack = Rack(MODELS["ios-15"], MODELS["ios-15"].timer_setup())
    rack.ironic.server("web-01", "Gi1/0/1", access(100))
    driver, theirs = type(rack.driver()), rack.switch.open_session()
    confirm = driver.confirm

    def confirm_too_late(self):
        rack.switch.wait(600)
        for line in ("configure terminal revert timer 5", "interface Gi1/0/9", "description theirs", "end"):
            theirs.send(line)
        confirm(self)

    monkeypatch.setattr(driver, "confirm", confirm_too_late)
    result = rack.apply()
    assert result.outcome == "restored" and "does not look like ours" in only(errors(result))
    assert rack.switch.archive.pending and rack.port(9).description == "theirs"


def test_a_change_is_no_success_while_a_timer_runs_that_may_be_ours():
    model = MODELS["ios-xe"]
    rack = Rack(model, model.timer_setup())
    rack.ironic.server("web-01", "Gi1/0/1", access(100))
    clock = rack.switch.clock

    def set_the_clock(switch):
        if 100 in rack.port(1).vlans:
            switch.clock = lambda time: clock(time + 60)

    rack.switch.watchers.append(set_the_clock)
    assert rack.apply().outcome == "unconfirmed" and not rack.switch.saves
