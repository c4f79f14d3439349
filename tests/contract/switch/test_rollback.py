"""A fault at every position of a push that creates, changes and removes ports and port-channels."""

from copy import deepcopy
from itertools import count

import pytest

from tests.harness.bonds import other_mode
from tests.harness.fleet import access, lacp, trunk
from tests.harness.rack import Rack, errors
from tests.harness.watching import watching_vlans
from tests.lab.models import MODELS, one_of_each_family
from tests.lab.switch import Fault

pytestmark = [pytest.mark.slow, pytest.mark.per_mechanism]

# Each model as it comes, and each family again with a timed commit if that takes some set-up.
VARIANTS = [pytest.param(model, "", id=name) for name, model in MODELS.items()]
VARIANTS += [
    pytest.param(model, model.timer_setup(), id=f"{model.name}-timer")
    for model in one_of_each_family()
    if model.timer_setup()
]
every_variant = pytest.mark.parametrize(("model", "timer_setup"), VARIANTS)


class Scenario:
    def __init__(self, model, timer_setup):
        port = model.port
        config = timer_setup + model.spanning_tree() + model.vlans(50, 51)
        config += model.trunk_port(model.uplink, None, 50) + model.trunk_port(port(12), 50, 51)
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
        self.first = config, deepcopy(ironic)

        leaving["provision_state"] = "available"
        group["extra"]["portchannel"] = lacp(trunk(101, 200, 202))
        ironic.ports_of(edited)[0]["extra"]["switchport"] = trunk(102, 203)
        ironic.delete(deleted)
        ironic.bond(ironic.node("arriving"), [port(7), port(8)], trunk(103, 204, aggregation_mode=other_mode(model)))
        ironic.server("adopted", port(12), access(104))

        rack = self.rack()
        self.before, self.ports_before = model.comparable(rack.switch.running_config()), rack.switch.ports()
        rack.settle()
        self.after, self.ports_after = model.comparable(rack.switch.running_config()), rack.switch.ports()
        self.aggregates_after = rack.switch.aggregates()

    def rack(self):
        config, ironic = (self.config, self.ironic) if self.model.replays_its_config else self.first
        rack = Rack(self.model, config, ironic=ironic)
        rack.variables = self.variables
        if not self.model.replays_its_config:
            rack.settle()
            rack.ironic = self.ironic
        return rack

    def faults(self, kind, **options):
        for position in count():
            rack = self.rack()
            rack.switch.fault = Fault(kind, position, **options)
            with watching_vlans(rack.switch, self.ports_after) as strays:
                result = rack.apply()
            if rack.switch.fault.struck is None:
                assert position > (0 if self.model.can("one_transaction") else self.model.fewest_steps)
                return
            yield rack, result, strays


@every_variant
@pytest.mark.parametrize("kind", ["reject", "ignore", "drop"])
def test_every_fault_leaves_the_switch_as_it_was_or_as_intended_and_says_which(model, timer_setup, kind):
    scenario = Scenario(model, timer_setup)
    outcomes = set()
    for rack, result, strays in scenario.faults(kind):
        switch, struck = rack.switch, rack.switch.fault.struck
        expected = {"applied": scenario.after, "restored": scenario.before, "failed": scenario.before}[result.outcome]
        assert model.comparable(switch.running_config()) == model.comparable(switch.saved_config()) == expected, struck
        assert result.changed == (expected == scenario.after) == (not errors(result))
        switch.wait(3600)
        assert model.comparable(switch.running_config()) == expected, f"a timer was left running after {struck}"
        # Line by line, only the read-back shows that a line was ignored, such as the allowed list before trunk mode.
        assert not strays or (kind == "ignore" and model.can("line_by_line")), struck
        outcomes.add(result.outcome)
    assert "restored" in outcomes


@every_variant
def test_a_switch_that_stays_out_of_reach_is_reported_truly_and_converges_later(model, timer_setup):
    scenario = Scenario(model, timer_setup)
    outcomes = set()
    for rack, result, strays in scenario.faults("drop", stay_down=True):
        switch, struck = rack.switch, rack.switch.fault.struck
        switch.wait(3600)
        allowed = {"applied": [scenario.after], "unconfirmed": [scenario.before, scenario.after]}
        if model.can("one_transaction"):
            allowed["partial"] = allowed["unconfirmed"]
        assert model.comparable(switch.saved_config()) in allowed.get(result.outcome, [scenario.before]), struck
        if result.outcome != "partial":
            assert model.comparable(switch.running_config()) in allowed.get(result.outcome, [scenario.before]), struck
        assert not strays
        outcomes.add(result.outcome)

        switch.reachable = True
        rack.settle()
        assert model.comparable(switch.running_config()) == model.comparable(switch.saved_config()), struck
        for name, port in scenario.ports_after.items():
            if name not in scenario.aggregates_after:
                now = switch.ports()[name]
                assert (now.vlans, bool(now.channel), now.description) == (
                    port.vlans,
                    bool(port.channel),
                    port.description,
                )
    assert ("reverting" if timer_setup or model.can("timed_commit") else "partial") in outcomes
    assert model.can("line_by_line") or model.can("one_transaction") or "partial" not in outcomes
