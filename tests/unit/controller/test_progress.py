"""What a long run says of its progress, and that a short one says nothing. No test here waits."""

import threading
from types import SimpleNamespace

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.progress import Activity, doing, watching
from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller import progress
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.access import Access
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.api import Api
from ansible_collections.rackwire.fabric.plugins.plugin_utils.jobs.turns import turn
from ansible_collections.rackwire.fabric.plugins.plugin_utils.netbox import api as netbox
from ansible_collections.rackwire.fabric.plugins.plugin_utils.node.rollout import conversation
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch import errors
from tests.harness.fleet import SWITCH_ID, Records
from tests.harness.front import answering
from tests.harness.netbox import TOKEN, Tables


@pytest.fixture
def shown(monkeypatch):
    lines = []
    display = SimpleNamespace(display=lambda line, *, stderr: lines.append(line if stderr else None))
    monkeypatch.setattr(progress, "Display", lambda: display)
    return lines


@pytest.fixture
def activity():
    with watching() as activity:
        yield activity


class Clock:
    """Stands in for `time`, and notes what the task says that it does at each sleep."""

    def __init__(self, activity=None):
        self.now, self.words, self._activity = 0, set(), activity or Activity()

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        self.words.add(self._activity.words)


def report_on_task(seconds, words="logging in", host="tor-1"):
    clock = Clock()

    def ends_within(pause):
        clock.sleep(pause)
        return clock.now >= seconds

    progress.report_until(ends_within, Activity(words), host)


@pytest.mark.parametrize(("seconds", "times"), [(9, []), (11, [10]), (200, [10, 30, 60, 120, 180])])
def test_a_slow_task_says_ever_less_often_what_it_does(shown, seconds, times):
    report_on_task(seconds)
    assert shown == [f"progress: tor-1: after {each} s, still logging in" for each in times]


def test_a_switchs_words_cannot_steer_the_terminal(shown):
    report_on_task(11, "waiting\x1b[2J\nok", host=None)
    assert shown == ["progress: after 10 s, still waiting?[2J?ok"]


def test_a_task_that_fails_leaves_no_thread():
    before = set(threading.enumerate())
    with pytest.raises(KeyError), progress.showing_progress("tor-1"):
        (thread,) = set(threading.enumerate()) - before
        raise KeyError
    assert not thread.is_alive()


def test_what_a_part_does_gives_way_to_the_whole_again_also_after_a_failure(activity):
    with doing("the whole"):
        with pytest.raises(KeyError), doing("a part"):
            assert activity.words == "a part"
            raise KeyError
        assert activity.words == "the whole"


def start_tasks(number_of_tasks, hosts, seconds_each):
    clock, names = Clock(), [f"tor-{number}" for number in range(hosts)]
    count = progress.HostCounter("switch", clock.monotonic)
    for host in names * number_of_tasks:
        count({"ansible_play_hosts_all": names, "inventory_hostname": host})
        clock.sleep(seconds_each)


def test_a_task_over_many_switches_says_how_far_it_has_got(shown):
    start_tasks(2, 500, 1 / 16)
    places = {10: 161, 20: 321, 30: 481}
    assert shown == 2 * [f"progress: after {at} s, this task is at switch {n} of 500" for at, n in places.items()]


def test_many_short_tasks_say_nothing(shown):
    start_tasks(20, 3, 3)
    assert shown == []


def test_a_wait_for_a_lock_says_why_and_for_how_long(activity, monkeypatch, tmp_path):
    monkeypatch.setattr(errors, "time", clock := Clock(activity))
    with turn(tmp_path, "tor-1", 0), pytest.raises(errors.Busy), turn(tmp_path, "tor-1", 120):
        pass
    assert clock.words == {"waiting, for up to 120 s, because another run on this controller is changing it"}
    assert activity == Activity()


def test_a_wait_for_a_node_says_so(activity, monkeypatch):
    def call(request, _address):
        if "confirm" in request:
            raise conversation.Unreachable("no route")
        return {"phase": "applying"}

    monkeypatch.setattr(conversation, "time", clock := Clock(activity))
    assert conversation.configure(call, {"token": "t", "confirm_timeout": 10}).phase == "lost"
    assert clock.words == {"waiting for its links to come up, and for it to answer over them"}


def test_a_read_of_ironic_counts_its_records(activity):
    records, said = Records(), []
    page = [records.port(records.node("web-01"), "port", None, SWITCH_ID)] * 600

    def answer(_asked):
        said.append(activity.words)
        following = f"?marker={len(said)}" if len(said) < 4 else None
        return 200, {"X-OpenStack-Ironic-API-Maximum-Version": "1.96"}, {"ports": page, "next": following}

    with answering(answer) as ironic:
        list(Api(Access(url=ironic.url)).each("ports"))
    assert said[0] == "waiting for Ironic's first answer"
    assert said[1:] == [f"reading Ironic's ports: {count} so far" for count in ("0", "600", "1,200")]


def test_a_read_of_netbox_counts_its_records(activity, monkeypatch):
    tables, said = Tables(), []
    device = tables.device("tor-1")
    for number in range(5):
        tables.interface(device, f"port{number}")
    monkeypatch.setattr(netbox, "_PAGE", 2)
    with answering(lambda asked: said.append(activity.words) or tables(asked)) as server:
        list(netbox.Api(netbox.Access(server.url, TOKEN, None, 30)).each(netbox.INTERFACES, "name"))
    assert said[1:] == [f"reading NetBox's dcim/interfaces: {count} so far" for count in (0, 2, 4)]
