"""The shared candidate, and confirmed commits, on Junos."""

import pytest

from tests.harness.fleet import access
from tests.harness.others_work import run_beside_their_work
from tests.harness.rack import Rack, errors, only
from tests.lab.models import MODELS

SET = '<load-configuration action="set" format="text"><configuration-set>{}</configuration-set></load-configuration>'
THEIRS = SET.format("set interfaces xe-0/0/9 description theirs")


@pytest.mark.parametrize(
    ("name", "config", "steps", "reason"),
    [
        ("junos-els", "", ["<lock><target><candidate/></target></lock>"], "holds its configuration lock"),
        ("junos-legacy", "", [THEIRS], "uncommitted changes"),
        ("junos-els", "", [THEIRS, "<commit-configuration><confirmed/></commit-configuration>"], "a timer will undo"),
    ],
)
def test_someone_elses_work_in_progress_is_never_discarded_or_confirmed(name, config, steps, reason):
    theirs = run_beside_their_work(MODELS[name], config, steps, reason)
    assert THEIRS not in steps or "theirs" in theirs.send("<get-configuration/>")


def test_a_confirmed_commit_that_is_long_settled_holds_nobody_up():
    rack = Rack(MODELS["junos-els"])
    theirs = rack.switch.open_session()
    for step in (THEIRS, *(f"<commit-configuration><{how}/></commit-configuration>" for how in ("confirmed", "check"))):
        theirs.send(step)
    rack.switch.wait(3600)
    rack.ironic.server("web-01", "xe-0/0/1", access(100))
    assert rack.settle().changed


@pytest.mark.family("junos")
def test_an_uncommitted_edit_is_an_error_only_if_it_would_undo_our_settings(model):
    rack = Rack(model, model.lldp())
    rack.ironic.server("web-01", "xe-0/0/1", access(100))
    rack.settle()
    theirs = rack.switch.open_session()
    theirs.send(THEIRS)
    assert rack.settle().outcome == "unchanged"
    theirs.send(SET.format("delete interfaces xe-0/0/1"))
    for result in (rack.apply(), rack.verify()):
        assert "pending edit of the shared candidate would undo" in only(errors(result))


@pytest.mark.family("junos")
def test_a_login_that_may_not_lock_is_not_told_to_wait_for_someone(model):
    rack = Rack(model)
    rack.switch.unauthorized.add("lock")
    rack.ironic.server("web-01", model.port(1), access(100))
    assert [problem.code for problem in rack.apply().problems] == ["switch-failed"]
