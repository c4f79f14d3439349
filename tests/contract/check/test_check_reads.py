"""`check_switches` sends every read that a driver has, and nothing else."""

import ast
import re
import sys
from pathlib import Path

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codes import Code
from tests.harness.bonds import PAIRS, bonded, two_racks
from tests.harness.checking import check_rack, codes, evpn_racks, rack_in_use
from tests.harness.fleet import access
from tests.harness.gateways import fullest, leaf
from tests.harness.rack import DirectTransport, Rack
from tests.lab.switch import Fault


def reads_in(model, log):
    """Without what differs between two of the same: a port's or a change's number, and the way out of a mode."""
    return {
        re.sub(r"^do |[0-9]+|(?<=>)[^<]+", "", entry) for entry in log if model.only_reads(entry.removeprefix("do "))
    }


def test_it_changes_nothing(model):
    rack = rack_in_use(model, model.timer_setup())
    switch = rack.switch
    before = (model.comparable(switch.running_config()), model.comparable(switch.saved_config()), switch.saves)
    switch.log.clear()
    examination = check_rack(rack)
    assert examination.problems == ()
    assert switch.log and [entry for entry in switch.log if not model.only_reads(entry)] == []
    assert len(switch.log) == len(set(switch.log))
    assert (model.comparable(switch.running_config()), model.comparable(switch.saved_config()), switch.saves) == before


def used_racks(model):
    """Switches that have been through changes, a failure, a verify, a release, a gateway and a pair."""
    for setup in dict.fromkeys(["", model.timer_setup()]):
        rack = rack_in_use(model, setup)
        rack.verify()
        node = rack.ironic.server("web-02", model.port(4), access(200))
        rack.switch.fault = Fault("ignore", 2 if model.can("line_by_line") else 0)
        rack.apply()
        rack.switch.fault = None
        rack.settle()
        node["provision_state"] = "available"
        rack.settle()
        rack.operate({"operation": "disable_port", "switch_id": "tor-1", "port_name": model.port(3)})
        yield rack
    if model.optional_lock:
        rack = Rack(model, model.lldp())
        rack.switch.unauthorized.add(model.optional_lock)
        bonded(rack)
        rack.apply()
        yield rack
    if model.can("gateways"):
        rack = leaf(model, *fullest(model), config=model.lldp())
        rack.settle()
        yield rack
    if model.can("evpn"):
        yield evpn_racks(model)[0]
    if model.can("pairs"):
        setups = [model.lldp() + model.pair_setup(100, 200, side=side) for side in (0, 1)]
        for rack in two_racks([model, model], setups, switch_pairs=PAIRS)[1]:
            rack.settle()
            rack.verify()
            yield rack


def test_it_sends_each_read_that_a_run_does(model):
    for rack in used_racks(model):
        of_runs = reads_in(model, rack.switch.log)
        rack.switch.log.clear()
        check_rack(rack)
        assert len(of_runs) > 1 and of_runs - reads_in(model, rack.switch.log) == set()


def reads_in_source(folder):
    """The commands and RPCs that a family's files spell out whole, wherever and however seldom they are sent."""
    for path in folder.glob("*.py"):
        tree = ast.parse(path.read_text())
        in_templates = {part for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in node.values}
        for node in ast.walk(tree) if path.stem not in ("checkup", "sieve") else ():
            text = node.value if isinstance(node, ast.Constant) and node not in in_templates else None
            if isinstance(text, str) and (found := re.match(r"show [\w -]+|<?get-[\w-]+|\w+/show$|dump-\w+$", text)):
                yield found[0].strip("< ")


def test_it_sends_each_read_that_the_drivers_source_names(model):
    """If this fails, add the read to the family's `probes`, and what a capture needs of it to its `sieves`."""
    racks = [Rack(model), *(evpn_racks(model) if model.can("evpn") else ())]
    for rack in racks:
        rack.switch.log.clear()
        check_rack(rack)
    sent = "\n".join(entry for rack in racks for entry in rack.switch.log)
    folder = Path(sys.modules[rack.family.checkup.__module__].__file__).parent
    reads = list(reads_in_source(folder))
    assert reads and [read for read in reads if read not in sent] == []


class Refusing(DirectTransport):
    """Gives nonsense for the request of this number."""

    def __init__(self, switch, number):
        super().__init__(switch)
        self.number, self.count = number, 0

    def send(self, request, **options):
        return self._spoilt(super().send(request, **options), "% Command authorization failed")

    def run(self, arguments, stdin=""):
        finished = super().run(arguments, stdin)
        return self._spoilt(finished, type(finished)(1, "", f"{arguments[0]}: Permission denied"))

    def _spoilt(self, answer, refusal):
        self.count += 1
        return refusal if self.count - 1 == self.number else answer


def test_each_denied_read_is_reported_and_the_others_are_still_sent(model):
    rack = rack_in_use(model)
    rack.switch.log.clear()
    check_rack(rack)
    everything = list(rack.switch.log)
    for number, denied in enumerate(everything):
        rack.switch.log.clear()
        examination = check_rack(rack, transport=Refusing(rack.switch, number))
        assert Code.LOGIN_LIMITED in {each.code for each in examination.problems}, denied
        assert "; 1 of " in examination.facts["Login"], denied
        assert not [each for each in examination.problems if "broke" in each.message], denied
        if "Ports" in examination.facts:
            assert everything[-1] in rack.switch.log, denied
        else:
            assert codes(examination, "error") and len(rack.switch.log) > number + 1, denied


def test_a_lost_session_costs_only_that_read(model):
    rack = rack_in_use(model)
    rack.switch.log.clear()
    check_rack(rack)
    count = len(rack.switch.log)
    rack.switch.log.clear()
    rack.switch.fault = Fault("drop", count - 2)
    examination = check_rack(rack)
    (problem,) = examination.problems
    assert problem.is_error and problem.message.startswith("at `") and "the session was lost" in problem.message
    assert len(rack.switch.log) == count
