"""Lines that we do not model: each is named when it is lost, and none shows a secret."""

import pytest

from tests.harness.bonds import bonded, other_mode
from tests.harness.gateways import api, leaf
from tests.harness.rack import errors, only

SECRET = "hunter2"


def lost(result):
    return [problem for problem in result.problems if problem.code == "lines-lost"]


def test_each_line_that_goes_with_a_port_channel_is_named(rack, model):
    node, _ = bonded(rack)
    rack.settle()
    snippet, names = model.filtered_channel(model.channel(1), SECRET)
    rack.switch.configure(snippet)
    node["provision_state"] = "available"
    for result in (rack.apply(check=True), rack.apply()):
        message = only(lost(result)).message
        assert [name for name in names if f"`{name}" not in message] == []
        assert SECRET not in repr(result) and not errors(result)
    assert not rack.channels()


def test_a_port_channel_that_has_only_our_lines_goes_without_a_word(rack):
    node, _ = bonded(rack)
    rack.settle()
    node["provision_state"] = "available"
    assert not lost(rack.settle())


@pytest.mark.needs("link_settings")
def test_a_line_that_the_members_take_back_is_not_called_lost(rack, model):
    rack.switch.configure(model.link_settings(model.port(1), model.port(2))[0])
    node, _ = bonded(rack)
    rack.settle()
    node["provision_state"] = "available"
    assert not lost(rack.settle())


def test_a_port_channel_that_changes_shows_no_secret(rack, model):
    _, group = bonded(rack)
    rack.settle()
    rack.switch.configure(model.filtered_channel(model.channel(1), SECRET)[0])
    group["extra"]["portchannel"]["allowed_vlans"].append(201)
    for result in (rack.verify(), rack.settle()):
        assert result.changes and SECRET not in repr(result)


@pytest.mark.needs("gateways")
def test_a_gateway_shows_no_secret_as_it_changes_and_goes(model):
    rack = leaf(model, api())
    rack.settle()
    rack.switch.configure(model.gateway_secret(20, "172.19.1.1/24", SECRET))
    assert SECRET in rack.switch.running_config()
    changed = rack.apply(networks=[api(dhcp_relay=["10.0.0.2"])], check=True, max_resets=9)
    other = api()
    other["subnets"][0]["segment"] = "leaf3"
    removed = rack.apply(networks=[other], max_resets=9)
    assert changed.changes and 20 not in rack.switch.gateways() and lost(removed)
    assert SECRET not in repr(changed) + repr(removed)


def unclassed(rack, find):
    state = rack.driver().read()
    found = find(state.config)
    return {**state.dialect.unclassed(found), **{line: line for line in getattr(found, "risky_lines", ())}}


def test_the_gate_would_see_a_change_of_them_on_a_port_channel(rack, model):
    _, group = bonded(rack)
    rack.settle()
    ours = unclassed(rack, lambda config: config.interfaces[model.channel(1)])
    group["extra"]["portchannel"] |= {"native_vlan": 101, "aggregation_mode": other_mode(model)}
    rack.settle()
    assert unclassed(rack, lambda config: config.interfaces[model.channel(1)]) == ours
    rack.switch.configure(model.filtered_channel(model.channel(1), SECRET)[0])
    theirs = unclassed(rack, lambda config: config.interfaces[model.channel(1)])
    assert theirs.keys() != ours.keys() and SECRET not in " ".join(theirs.values())


@pytest.mark.needs("gateways")
def test_the_gate_would_see_a_change_of_them_on_a_gateway(model):
    rack = leaf(model, api())
    rack.settle()
    ours = unclassed(rack, lambda config: config.gateways[20])
    rack.switch.configure(model.gateway_secret(20, "172.19.1.1/24", SECRET))
    theirs = unclassed(rack, lambda config: config.gateways[20])
    assert theirs.keys() != ours.keys() and SECRET not in " ".join(theirs.values())
