"""The lab replays what each release's `check_switches` captured."""

import shlex

import pytest

from tests.harness.checking import check_rack, rack_in_use, replayed
from tests.lab.models import FAMILIES
from tests.lab.replay import Replay, replays
from tests.release.fixtures import each, load


@pytest.mark.parametrize("folder", each("captures"))
def test_the_folder_has_the_first_six_families(folder):
    assert {replay.model.family for replay in replays(folder).values()} >= set(FAMILIES[:6])


@pytest.mark.parametrize("path", each("captures/*.json"))
def test_each_request_gets_its_answer(path):
    capture, replay = load(path), Replay(path)
    session = replay.open_session()
    for exchange in capture["exchanges"]:
        request = exchange["request"]
        answer = session.run(shlex.split(request))[1] if capture["transport"] == "shell" else session.send(request)
        assert answer.split("\n") == exchange["answer"]
    assert len(replay.log) > 3 and replay.missed == []


@pytest.mark.parametrize("path", each("captures/*.json"))
def test_todays_driver_reads_it(path):
    """A read that the driver has gained since goes to a simulated switch."""
    model = Replay(path).model
    rack = replayed(path, rack_in_use(model).switch)
    config = rack.driver().read().config
    assert config.switching_of(model.port(3)).vlans == {100} and config.switching_of(model.port(1)).vlans == {100, 200}
    assert check_rack(rack).problems == ()
