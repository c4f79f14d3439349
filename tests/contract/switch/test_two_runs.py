"""Two controllers, which share no file, each deploy a bond on one switch at the same time."""

from itertools import count

import pytest

from tests.harness.fleet import lacp, trunk
from tests.harness.interleaving import at_once
from tests.harness.rack import DirectTransport, Rack, errors
from tests.lab.models import one_for_each
from tests.lab.switch import Fault

BONDS = {"db-a": ((1, 2), 100), "db-b": ((3, 4), 200)}
SHARED_VLAN = 300
MODELS = {model.name: model for model in one_for_each(lambda model: (model.family, model.can("lock")))}
# Each kind of model as it comes, and again in each other way in which it keeps runs apart.
VARIANTS = [pytest.param(model, "", (), id=name) for name, model in MODELS.items()]
VARIANTS += [
    pytest.param(model, model.timer_setup(), (), id=f"{name}-timer")
    for name, model in MODELS.items()
    if model.timer_setup()
]
VARIANTS += [
    pytest.param(model, "", (model.optional_lock,), id=f"{name}-no-lock")
    for name, model in MODELS.items()
    if model.optional_lock
]
every_variant = pytest.mark.parametrize(("model", "setup", "refused"), VARIANTS)
ORDERS = {
    "second-in-a-gap": lambda lead: lambda first, second: 0 if first < lead else 1,
    "turn-about": lambda lead: lambda first, second: 0 if first < lead + second else 1,
    "both-planned": lambda lead: lambda first, second: 0 if first < lead or second >= lead else 1,
}


def site(model, setup="", refused=(), lock_timeout=60):
    config = setup + model.vlans(50) + model.trunk_port(model.uplink, None, 50)
    rack = Rack(model, config, uplinks=model.uplink, lock_timeout=lock_timeout)
    rack.switch.unauthorized = set(refused)
    for name, (numbers, vlan) in BONDS.items():
        rack.ironic.bond(rack.ironic.node(name), list(map(model.port, numbers)), lacp(trunk(vlan, SHARED_VLAN)))
    return rack


def deploying(rack, name, **variables):
    return lambda: rack.apply(nodes=name, **variables)


def assert_each_has_what_it_was_told(rack, results):
    ports, channels = rack.switch.ports(), []
    for result, (name, (numbers, vlan)) in zip(results, BONDS.items(), strict=True):
        members = [ports[rack.model.port(number)] for number in numbers]
        if errors(result):
            assert result.outcome in ("failed", "restored"), errors(result)
            assert not any(member.channel or member.description for member in members)
            continue
        (channel,) = {member.channel for member in members}
        channels.append(channel)
        assert ports[channel].description.startswith(name)
        assert all(member.vlans == {vlan, SHARED_VLAN} and not member.suspended for member in members)
        assert {vlan, SHARED_VLAN} <= ports[rack.model.uplink].vlans & rack.switch.vlans()
    assert sorted(channels) == rack.channels()
    assert "rackwire-turn" not in rack.switch.running_config()


@pytest.mark.slow
@every_variant
@pytest.mark.parametrize("order", ORDERS)
def test_at_most_one_run_fails_and_the_two_share_nothing(model, setup, refused, order):
    for lead in count():
        rack = site(model, setup, refused)
        results, sent = at_once(deploying(rack, "db-a"), deploying(rack, "db-b"), ORDERS[order](lead))
        assert not all(map(errors, results)), (lead, *map(errors, results))
        assert_each_has_what_it_was_told(rack, results)
        assert (
            rack.verify(nodes=[name for name, each in zip(BONDS, results, strict=True) if not errors(each)]).outcome
            == "unchanged"
        )
        rack.switch.close()
        if lead >= sent[0]:
            break


@every_variant
def test_of_two_runs_in_step_that_may_not_wait_one_still_succeeds(model, setup, refused):
    rack = site(model, setup, refused)
    runs = (deploying(rack, name, lock_timeout=0) for name in BONDS)
    results, _ = at_once(*runs, ORDERS["turn-about"](0))
    assert not all(map(errors, results))
    assert_each_has_what_it_was_told(rack, results)


@pytest.mark.slow
@every_variant
def test_a_run_that_lost_its_session_rolls_back_around_the_one_that_came_meanwhile(model, setup, refused, monkeypatch):
    reconnect, outcomes = DirectTransport.reconnect, set()
    for position in count():
        rack, theirs = site(model, setup, refused, lock_timeout=0), []

        def reconnect_after_another_run(transport, rack=rack, theirs=theirs):
            reconnect(transport)
            if rack.switch.fault.struck and not theirs:
                theirs.append(None)
                theirs[0] = rack.apply(nodes="db-b")

        monkeypatch.setattr(DirectTransport, "reconnect", reconnect_after_another_run)
        rack.switch.fault = Fault("drop", position)
        ours = rack.apply(nodes="db-a")
        if not theirs:
            break
        outcomes.add(ours.outcome)
        if not errors(theirs[0]):
            assert rack.port(3).vlans == {200, SHARED_VLAN} and rack.port(3).channel != rack.port(1).channel
            assert not rack.apply(nodes="db-b", check=True).changes, rack.switch.fault.struck
        rack.switch.close()
    assert "restored" in outcomes


@pytest.mark.needs("line_by_line")
def test_a_run_that_died_in_its_turn_keeps_nobody_waiting_and_leaves_nothing(model):
    rack = site(model, lock_timeout=0)
    rack.switch.watchers.append(
        lambda switch: setattr(switch, "fault", switch.fault or Fault("drop", 6, stay_down=True))
    )
    assert rack.apply(nodes="db-a").outcome == "partial"
    rack.switch.reachable = True
    rack.settle()
    assert "rackwire-turn" not in rack.switch.running_config() + rack.switch.saved_config()
