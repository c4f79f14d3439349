"""A fault at every position of a push that creates, changes and removes ports and port-channels."""

from itertools import count

import pytest

from tests.lab.models import MODELS
from tests.lab.switch import Fault
from tests.support import configs
from tests.support.fleet import access, lacp, trunk
from tests.support.rack import Rack, errors, only, warnings
from tests.support.watching import comparable, watching_vlans

VARIANTS = [(model, "") for model in MODELS.values()]
VARIANTS += [(model, configs.ARCHIVE) for model in MODELS.values() if model.is_ios]
every_variant = pytest.mark.parametrize(
    ("model", "archive"), VARIANTS, ids=[model.name + "-archive" * bool(archive) for model, archive in VARIANTS]
)


class Scenario:
    def __init__(self, model, archive):
        port = model.port
        config = archive + configs.spanning_tree(model) + configs.vlans(model, 50, 51)
        config += configs.trunk_port(model, model.uplink, None, 50) + configs.trunk_port(model, port(12), 50, 51)
        rack = Rack(model, config, uplinks=model.uplink, max_resets=99, adopt=True)
        self.model, self.ironic, self.variables = model, rack.ironic, rack.variables
        ironic = rack.ironic
        leaving, changing = ironic.node("leaving"), ironic.node("changing")
        ironic.bond(leaving, [port(1), port(2)], lacp(trunk(100, 200)))
        group = ironic.bond(changing, [port(3), port(4)], lacp(trunk(100, 200, 201)))
        edited = ironic.server("edited", port(5), access(100))
        deleted = ironic.server("deleted", port(6), trunk(100, 200))
        rack.settle()
        self.config = rack.switch.running_config()

        leaving["provision_state"] = "available"
        group["extra"]["portchannel"] = lacp(trunk(101, 200, 202))
        ironic.ports_of(edited)[0]["extra"]["switchport"] = trunk(102, 203)
        ironic.delete(deleted)
        ironic.bond(ironic.node("arriving"), [port(7), port(8)], trunk(103, 204, aggregation_mode="static"))
        ironic.server("adopted", port(12), access(104))

        rack = self.rack()
        self.before, self.ports_before = comparable(rack.switch.running_config()), rack.switch.ports()
        rack.settle()
        self.after, self.ports_after = comparable(rack.switch.running_config()), rack.switch.ports()

    def rack(self):
        rack = Rack(self.model, self.config, ironic=self.ironic)
        rack.variables = self.variables
        return rack

    def faults(self, kind, **options):
        for position in count():
            rack = self.rack()
            rack.switch.fault = Fault(kind, position, **options)
            with watching_vlans(rack.switch, self.ports_after) as strays:
                result = rack.apply()
            if rack.switch.fault.struck is None:
                assert position > 20
                return
            yield rack, result, strays


@every_variant
@pytest.mark.parametrize("kind", ["reject", "ignore", "drop"])
def test_every_fault_leaves_the_switch_as_it_was_or_as_intended_and_says_which(model, archive, kind):
    scenario = Scenario(model, archive)
    outcomes = set()
    for rack, result, strays in scenario.faults(kind):
        switch, struck = rack.switch, rack.switch.fault.struck
        expected = {"applied": scenario.after, "restored": scenario.before, "failed": scenario.before}[result.outcome]
        assert comparable(switch.running_config()) == comparable(switch.saved_config()) == expected, struck
        assert result.changed == (expected == scenario.after) == (not errors(result))
        switch.wait(3600)
        assert comparable(switch.running_config()) == expected, f"a timer was left running after {struck}"
        # IOS shows only at the read-back that it ignored a line, such as the allowed list before trunk mode.
        assert not strays or (kind == "ignore" and model.is_ios), struck
        outcomes.add(result.outcome)
    assert "restored" in outcomes


@every_variant
def test_a_switch_that_stays_out_of_reach_is_reported_truly_and_converges_later(model, archive):
    scenario = Scenario(model, archive)
    outcomes = set()
    for rack, result, strays in scenario.faults("drop", stay_down=True):
        switch, struck = rack.switch, rack.switch.fault.struck
        switch.wait(3600)
        allowed = {"applied": [scenario.after], "unconfirmed": [scenario.before, scenario.after]}
        assert comparable(switch.saved_config()) in allowed.get(result.outcome, [scenario.before]), struck
        if result.outcome != "partial":
            assert comparable(switch.running_config()) in allowed.get(result.outcome, [scenario.before]), struck
        assert not strays
        outcomes.add(result.outcome)

        switch.reachable = True
        rack.settle()
        assert comparable(switch.running_config()) == comparable(switch.saved_config()), struck
        for name, port in scenario.ports_after.items():
            if name.startswith(("Gig", "Ten", "xe", "et")):
                now = switch.ports()[name]
                assert (now.vlans, bool(now.channel), now.description) == (
                    port.vlans,
                    bool(port.channel),
                    port.description,
                )
    assert ("partial" if model.is_ios and not archive else "reverting") in outcomes
    assert model.is_ios or "partial" not in outcomes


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


SET = '<load-configuration action="set" format="text"><configuration-set>{}</configuration-set></load-configuration>'
THEIRS = SET.format("set interfaces xe-0/0/9 description theirs")


@pytest.mark.parametrize(
    ("name", "config", "steps", "reason"),
    [
        ("junos-els", "", ["<lock><target><candidate/></target></lock>"], "holds its configuration lock"),
        ("junos-legacy", "", [THEIRS], "uncommitted changes"),
        ("junos-els", "", [THEIRS, "<commit-configuration><confirmed/></commit-configuration>"], "commit confirmed"),
        ("ios-xe", "", ["configure terminal lock"], "is locked"),
        ("ios-15", configs.ARCHIVE, ["configure terminal revert timer 5"], "awaits `configure confirm`"),
    ],
)
def test_someone_elses_work_in_progress_is_never_discarded_or_confirmed(name, config, steps, reason):
    rack = Rack(MODELS[name], config)
    theirs = rack.switch.open_session()
    for step in steps:
        theirs.send(step)
    assert rack.apply().outcome == "unchanged"
    rack.ironic.server("web-01", rack.model.port(1), access(100))
    assert rack.apply(check=True).outcome == "planned"
    result = rack.apply()
    assert result.outcome == "failed" and reason in only(errors(result))
    assert not rack.switch.saves and rack.port(1).description == ""
    assert THEIRS not in steps or "theirs" in theirs.send("<get-configuration/>")


def test_a_confirmed_commit_that_is_long_settled_holds_nobody_up():
    rack = Rack(MODELS["junos-els"])
    theirs = rack.switch.open_session()
    for step in (THEIRS, *(f"<commit-configuration><{how}/></commit-configuration>" for how in ("confirmed", "check"))):
        theirs.send(step)
    rack.switch.wait(3600)
    rack.ironic.server("web-01", "xe-0/0/1", access(100))
    assert rack.settle().changed
