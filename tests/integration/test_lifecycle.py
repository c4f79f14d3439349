"""The real Ironic, ansible-playbook and vendor connection plugins, against a switch of each family."""

import pytest

from tests.harness.fleet import (
    CLEANING,
    IDLE,
    INSPECTION,
    PROVISIONING,
    RESCUING,
    SERVICING,
    access,
    lacp,
    trunk,
)
from tests.harness.vendor_modules import gathered, gathering_play
from tests.lab.models import DEFAULT_MODEL, one_of_each_family

APPLY = {"ansible.builtin.import_playbook": "rackwire.fabric.apply_switches"}
STEPS = [
    ("inspect wait", INSPECTION),
    ("clean wait", CLEANING),
    ("wait call-back", PROVISIONING),
    ("active", None),
    ("rescue wait", RESCUING),
    ("service wait", SERVICING),
    ("available", IDLE),
]
# Which network a phase has is the same on every model. These make a bond and remove it, which is not.
FEWER_STEPS = [("active", None), ("available", IDLE)]


@pytest.mark.parametrize(
    ("models", "steps"),
    [([DEFAULT_MODEL], STEPS), ([each for each in one_of_each_family() if each is not DEFAULT_MODEL], FEWER_STEPS)],
    ids=["every phase", "every other family"],
)
def test_a_node_with_a_bond_and_a_plain_port_goes_through_its_phases(site, ironic, models, steps):
    switches = {}
    for number, model in enumerate(models):
        switch_id = f"00:1b:54:aa:01:{number:02}"
        switches[model] = site.add_switch(model.name, model, switch_id, model.spanning_tree())
        node = ironic.add_node(f"on-{model.name}")
        ironic.add_bond(node, [(switch_id, model.port(each)) for each in (1, 2)], lacp(trunk(100, 200, 300)))
        ironic.add_port(node, switch_id, model.port(3), access(101))
    plays = [APPLY, APPLY, *(gathering_play(each, each.name) for each in models if each.can("resource_modules"))]

    for step, (state, vlan) in enumerate(steps, start=1):
        for model in models:
            ironic.force_state(f"on-{model.name}", state)
        run = site.run(plays)
        assert run.code == 0 and run.count("changed") == len(models), run.output
        assert f"{', '.join(map(str, models))}: nothing to change" in run.output.rpartition("Summary]")[2]
        for model, switch in switches.items():
            # Each play has a session of its own, but OpenSSH keeps one between runs.
            # Among several switches, one that changes has another, in which it is surveyed.
            logins = 2 + (len(models) > 1) + model.can("resource_modules")
            assert switch.saves == step and (switch.logins == step * logins or model.connection == "ssh"), model
            assert_ports(model, switch, vlan, run)


def assert_ports(model, switch, vlan, run):
    """All three are on that VLAN or, without one, as their tenant has them. The vendor's modules read the same."""
    members, plain = [model.port(1), model.port(2)], model.port(3)
    expected = dict.fromkeys([*members, plain], (vlan, {vlan}, None))
    if not vlan:
        expected = dict.fromkeys(members, (100, {100, 200, 300}, model.channel(1))) | {plain: (101, {101}, None)}
    ports = switch.ports()
    assert {name: (ports[name].untagged, ports[name].vlans, ports[name].channel) for name in expected} == expected
    if model.can("resource_modules"):
        if not vlan:
            expected |= dict.fromkeys(members, (*model.trunk_as_gathered(100, {100, 200, 300}), model.channel(1)))
        assert {name: gathered(model, run, model.name)[name] for name in expected} == expected
