"""Lab switches as a release left them, and what a later run may change on them."""

import re
from dataclasses import replace
from functools import cached_property

from tests.harness.rack import Rack, errors
from tests.harness.site import Site
from tests.lab.models import MODELS
from tests.release.fixtures import as_records, load, named, set_state, without_prefix

_MARKER = re.compile(r"\[rackwire:([^\]]*)\]")


class ReleasedRack(Rack):
    """A lab switch with a release's configuration, and the records and variables that led to it."""

    def __init__(self, folder):
        inputs = load(folder / "inputs.json")
        model = MODELS[folder.parent.name]
        config = inputs["not_in_running_config"] + (folder / "after.cfg").read_text()
        super().__init__(model, config, host=inputs["host"], ironic=as_records(inputs["ironic"]))
        self.variables = inputs["variables"]
        self.operations = inputs["operations"]
        self.names = inputs["interfaces"]
        self._folder = folder

    @cached_property
    def original(self):
        """The switch as it was before the release first ran."""
        return self.model.switch(config=(self._folder / "before.cfg").read_text())

    def view(self, role):
        return self.switch.ports()[self.names[role]]

    def original_view(self, role):
        return self.original.ports()[self.names[role]]

    def move(self, name, state):
        set_state(named(self.ironic, name), state)
        self.settle()

    def request(self, name, switchport, **variables):
        (port,) = self.ironic.ports_of(named(self.ironic, name))
        port["extra"]["switchport"] = switchport
        self.settle(**variables)

    def carry_out(self, operation, *, max_resets=0, **keys):
        result = self.operate({"operation": operation, **keys}, max_resets=max_resets)
        assert (result.outcome, errors(result)) == ("applied", [])


class ReleasedSite(Site):
    """The same for what takes a playbook's actions: one switch or a pair, and a journal in `directory`."""

    def __init__(self, folder, directory):
        inputs = load(folder / "inputs.json")
        super().__init__(MODELS[inputs["model"]], directory)
        self.ironic = as_records(inputs["ironic"])
        self.variables |= without_prefix(inputs["variables"])
        self.leaves = [self.add_switch(**without_prefix(own["variables"])) for own in inputs["switches"].values()]
        self._folder = folder
        for leaf in self.leaves:
            own = inputs["switches"][leaf.name]
            self._install(leaf, own["not_in_running_config"] + (folder / leaf.name / "after.cfg").read_text())

    def _install(self, leaf, config):
        leaf.switch = self.model.switch(hostname=leaf.name, config=config, chassis_id=leaf.chassis_id)
        for other in self.leaves:
            if other is not leaf:
                leaf.switch.pair_with(other.switch)

    def replace_switch(self, leaf):
        """Put in a new one, with what the network team had configured."""
        self._install(leaf, (self._folder / leaf.name / "before.cfg").read_text())

    def move(self, name, state):
        set_state(named(self.ironic, name), state)
        self.settle()

    def assert_a_run_changes_at_most_descriptions_and_the_next_nothing(self):
        released = [(beyond_descriptions(self.model, leaf.switch), leaf.switch.ports()) for leaf in self.leaves]
        run = self.apply()
        assert (run.status, run.errors()) == (0, [])
        for leaf, (settings, ports) in zip(self.leaves, released, strict=True):
            assert beyond_descriptions(self.model, leaf.switch) == settings
            assert forgotten_words(ports, leaf.switch.ports()) == []
        settled = self._progress()
        assert (self.apply().status, self._progress()) == (0, settled)

    def _progress(self):
        return [(self.model.comparable(leaf.switch.running_config()), leaf.switch.saves) for leaf in self.leaves]


def beyond_descriptions(model, switch):
    """All that the switch does and has configured, but for the descriptions that hold a marker."""
    views = switch.ports() | switch.gateways()
    config = switch.running_config()
    lines = [line for line in model.comparable(config) if not _MARKER.search(line)]
    return {name: replace(view, description="") for name, view in views.items()}, switch.vlans(), lines


def forgotten_words(before, after):
    """What the markers of these ports no longer say. A later release may add words, but needs those that were there."""
    return [
        f"{name}: {word}"
        for name, port in before.items()
        for word in sorted(_words(port.description) - _words(after[name].description))
    ]


def _words(description):
    return {word for marker in _MARKER.findall(description) for word in marker.split()}
