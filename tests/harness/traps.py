"""A Rack on which one trap is laid, with a server that meets it and a bystander that does not."""

from typing import NamedTuple

import pytest

from tests.harness.fleet import IDLE, RESCUING, SWITCH_ID, access, lacp, trunk
from tests.harness.rack import Rack
from tests.lab.models import MODELS
from tests.lab.profile import Profile
from tests.lab.traps import (
    ACCESS,
    BOND,
    NATIVE,
    STRANGERS,
    TAGGED,
    TRAPS,
    Spelling,
    asked_vlans,
    spellings,
    what_passes,
)

BYSTANDERS_PORT, BYSTANDERS_VLAN = 30, 300


class Case(NamedTuple):
    model: Profile
    name: str
    spelling: Spelling
    kind: str

    @property
    def asked(self):
        return asked_vlans(self.spelling, self.kind)

    @property
    def port_numbers(self):
        return (1, 2) if self.kind == BOND else (1,)

    @property
    def plain_config(self):
        vlans = self.model.vlans(*range(IDLE, RESCUING + 1), NATIVE, TAGGED, STRANGERS, BYSTANDERS_VLAN)
        return vlans + self.model.spanning_tree() + self.model.lldp()

    def rack(self, *, laid=True, **variables):
        config = self.plain_config + (self.spelling.config if laid else "")
        switch = self.model.switch(config=config, chassis_id=SWITCH_ID, **self.spelling.options)
        return Rack(self.model, switch=switch, **variables)

    def lay_later(self, rack):
        rack.switch.configure(self.spelling.config if self.spelling.later is True else self.spelling.later)

    def add_server(self, records, name="web-01", **settings):
        native, tagged = self.asked
        switchport = access(native, **settings) if self.kind == ACCESS else trunk(native, *tagged, **settings)
        if self.kind != BOND:
            return records.server(name, self.model.port(1), switchport)
        node = records.node(name)
        records.bond(node, list(map(self.model.port, self.port_numbers)), lacp(switchport))
        return node

    def add_bystander(self, records):
        records.server("bystander", self.model.port(BYSTANDERS_PORT), access(BYSTANDERS_VLAN))

    def passing(self, switch):
        """What really passes on each of the server's ports."""
        return [what_passes(switch.ports()[self.model.port(number)]) for number in self.port_numbers]

    def everywhere(self, passes):
        return [passes] * len(self.port_numbers)


def all_cases(*names, result=None, later=False, one_kind=False, models=None):
    """The cases of these rows, or of all that have this result, on every model.

    Only a row's first spelling is tried with each kind of port.
    """
    found = {}
    for model in models or MODELS.values():
        for name, spelling, kind in spellings(model, *names):
            number = model.traps[name].index(spelling)
            if result in (None, TRAPS[name].result) and (spelling.later or not later):
                found[model, name, number, one_kind or number > 0 or kind] = Case(model, name, spelling, kind)
    return found


def cases(*names, **choice):
    """Parametrizes `case` with `all_cases`."""
    found = all_cases(*names, **choice)
    ids = [f"{model}-{name}-{number}-{case.kind}" for (model, name, number, _), case in found.items()]
    return pytest.mark.parametrize("case", found.values(), ids=ids)
