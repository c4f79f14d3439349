"""Exit 0 means as intended, confirmed and saved. After an interrupted run, the next one finishes the job or fails."""

import time
from contextlib import suppress
from functools import partial
from itertools import count

import pytest

from tests.harness.fleet import IDLE, access, lacp, trunk
from tests.harness.site import Site
from tests.lab.models import MODELS
from tests.promise.connections import Connection, Killed, Trouble
from tests.promise.switches import JUMBO

TIMED = [model for model in MODELS.values() if model.can("timer")]
with_a_timer = pytest.mark.parametrize("model", TIMED, ids=repr)
LASTING = [model for model in TIMED if not model.can("timer_ends_with_session")]
with_a_lasting_timer = pytest.mark.parametrize("model", LASTING, ids=repr)
REVERT_MINUTES = 5
TIMER_WORDS = ("timer", "confirm", "roll", "revert")


class KilledOnceMoved(Connection):
    """The run is killed as soon as port 1 is on VLAN 200, before it can confirm or save that."""

    def _session_for(self, command):
        if self.leaf.switch.ports()[self.leaf.model.port(1)].untagged == 200:
            raise Killed
        return super()._session_for(command)


def hand_over_to_the_next_tenant(site, *, timed_commit):
    """Port 1 is on VLAN 100, and Ironic now asks for VLAN 200. The uplink has that already, for port 2."""
    tor = site.add_switch(timed_commit=timed_commit, revert_minutes=REVERT_MINUTES)
    (port,) = site.ironic.ports_of(site.server("web-01", tor, 1, access(100)))
    site.server("web-02", tor, 2, access(200))
    site.settle()
    port["extra"]["switchport"] = access(200)
    site.variables["allow_loss"] = "web-01"
    return tor


def kill_after_the_push(site, *, timed_commit):
    tor = hand_over_to_the_next_tenant(site, timed_commit=timed_commit)
    with pytest.raises(Killed):
        site.apply(connect=KilledOnceMoved)
    assert site.port(tor, 1).vlans == {200} and not site.is_saved(tor)
    return tor


def assert_moved_for_good(site, tor, report):
    tor.let_timers_run_out()
    assert report.status == 0 and site.port(tor, 1).vlans == {200} and site.is_saved(tor)


@with_a_lasting_timer
def test_a_run_fails_while_a_killed_runs_timer_is_pending_and_finishes_the_job_after_it(site):
    tor = kill_after_the_push(site, timed_commit=True)
    report = site.apply()
    assert report.status != 0 and report.errors(tor.name)

    tor.let_timers_run_out()
    assert site.port(tor, 1).vlans == {100}
    assert_moved_for_good(site, tor, site.apply())


@with_a_lasting_timer
def test_a_run_waits_for_a_killed_runs_timer(site):
    tor = kill_after_the_push(site, timed_commit=True)
    tor.switch.wait(REVERT_MINUTES * 60 - 1)
    assert_moved_for_good(site, tor, site.apply(lock_timeout=30))


@with_a_lasting_timer
@pytest.mark.parametrize("playbook", ["apply_switches", "verify"], ids=["check mode", "verify"])
def test_a_run_that_only_reads_reports_a_pending_timer_at_once(site, playbook):
    tor = kill_after_the_push(site, timed_commit=True)
    started = time.monotonic()
    report = site.run(playbook, check=playbook != "verify", lock_timeout=30)
    assert time.monotonic() - started < 30
    assert report.status != 0 and report.errors(tor.name, TIMER_WORDS)


@pytest.mark.parametrize("model", [model for model in TIMED if model.confirming_command], ids=repr)
def test_a_change_whose_confirmation_is_not_authorized_is_no_success(site, model):
    tor = hand_over_to_the_next_tenant(site, timed_commit=True)
    tor.switch.unauthorized = {model.confirming_command}
    report = site.apply()
    assert report.status != 0 and report.errors(tor.name)

    tor.let_timers_run_out()
    assert site.port(tor, 1).vlans == {100} and site.is_saved(tor)
    assert_moved_for_good(site, tor, site.apply())


@pytest.mark.needs("line_by_line")
def test_a_bare_save_needs_the_approval_too(site):
    """A save also keeps whatever else is unsaved on the switch, such as an operator's experiment."""
    tor = kill_after_the_push(site, timed_commit=False)
    before = site.snapshot()
    report = site.apply(approved_plan="plan-0123456789abcdef")
    assert site.snapshot() == before
    assert report.refuses(tor)

    approved = site.apply(check=True).digest(tor)
    assert approved
    assert_moved_for_good(site, tor, site.apply(approved_plan=approved))


@pytest.mark.needs("pairs")
@pytest.mark.parametrize("playbook", ["apply_switches", "verify"])
@pytest.mark.parametrize("earlier_runs", [0, 1])
def test_a_half_built_bond_is_an_error_for_as_long_as_the_other_switch_is_down(site, playbook, earlier_runs):
    pair = site.add_pair(IDLE, 100)
    site.bond(site.ironic.node("db-01"), [(leaf, 1) for leaf in pair], lacp(access(100)))
    site.apply(limit=[pair[0].name])
    site.down = {pair[1]}
    for _ in range(earlier_runs):
        site.apply()
    report = site.run(playbook)
    assert site.port(pair[0], 1).channel and not site.port(pair[1], 1).channel
    assert report.status != 0 and report.errors("db-01")


def undeploy_ten_servers(site):
    """Their ports have jumbo frames, which the release must take back."""
    tor = site.add_switch()
    nodes = [site.server(f"web-{n:02}", tor, n, trunk(100, 200, mtu=JUMBO)) for n in range(1, 11)]
    site.settle()
    for node in nodes:
        node["provision_state"] = "available"
    return tor


def interrupted_sites(model, directory, set_up, kind, step=1):
    """For every `step`th request from the first change on: its number, a site whose run ended there, and its Leaf."""
    for delay in count(0, step):
        site = Site(model, directory)
        tor = set_up(site)
        connection = Connection(tor, trouble=Trouble(kind, tor.name, None, delay))
        with suppress(Killed):
            site.apply(connect=lambda *_, connection=connection, **__: connection)
        if not connection.was_struck:
            assert delay, "no run was interrupted"
            return
        yield delay, site, tor


def what_the_next_run_leaves_undone(site, tor):
    """What is wrong with the release of the ten ports after one more run, or None."""
    report = site.apply()
    ports = [site.port(tor, number) for number in range(1, 11)]
    if report.status != 0:
        return report.lines[0]
    if any(port.vlans != {IDLE} for port in ports):
        return "a port is not on the idle network"
    if any(port.mtu != tor.first_mtu for port in ports):
        return "a port did not get its MTU back"
    return None if site.is_saved(tor) else "it is not saved"


@pytest.mark.needs("line_by_line")
@pytest.mark.parametrize("step", [7, pytest.param(1, marks=pytest.mark.slow)], ids=["some lines", "every line"])
@pytest.mark.per_mechanism
def test_the_run_after_a_dropped_session_converges_with_default_settings(model, tmp_path, step):
    sites = interrupted_sites(model, tmp_path, undeploy_ten_servers, "cut", step)
    undone = {delay: what for delay, site, tor in sites if (what := what_the_next_run_leaves_undone(site, tor))}
    assert not undone, f"by the request at which the session dropped: {undone}"


def start_cleaning(site):
    tor = site.add_switch()
    node = site.server("web-01", tor, 1, access(100))
    site.settle()
    node["provision_state"] = "clean wait"
    return tor


@pytest.mark.slow
@pytest.mark.needs("line_by_line")
@pytest.mark.per_mechanism
def test_a_node_whose_move_to_cleaning_was_killed_at_any_line_is_deployed_without_a_loss(model, tmp_path):
    for delay, site, tor in interrupted_sites(model, tmp_path, start_cleaning, "kill"):
        site.settle()
        site.ironic["nodes"][0]["provision_state"] = "active"
        assert site.apply(max_resets=0).status == 0, f"killed at request {delay}"
        assert site.port(tor, 1).vlans == {100}


@pytest.mark.slow
@with_a_timer
@pytest.mark.per_mechanism
def test_no_success_is_undone_by_the_timer_of_a_run_that_was_killed_at_any_line(model, tmp_path):
    set_up = partial(hand_over_to_the_next_tenant, timed_commit=True)
    for _, site, tor in interrupted_sites(model, tmp_path, set_up, "kill"):
        report = site.apply()
        if report.status != 0:
            tor.let_timers_run_out()
            report = site.apply()
        assert_moved_for_good(site, tor, report)
