"""Single operations."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Invalid
from tests.harness.bonds import other_mode
from tests.harness.fleet import IDLE, SWITCH_ID, access, lacp, trunk
from tests.harness.rack import errors, only, warnings
from tests.lab.switch import Neighbour


def on_port(operation, rack, number, **arguments):
    return {"operation": operation, "switch_id": SWITCH_ID, "port_name": rack.model.port(number), **arguments}


def on_channel(operation, rack, **arguments):
    return {"operation": operation, "switch_ids": ["tor-1"], "portchannel_name": rack.model.channel(5), **arguments}


def settle(rack, *operations, **variables):
    result = rack.operate(*operations, **variables)
    assert not errors(result)
    assert rack.operate(*operations, **variables).outcome == "unchanged"
    return result


def test_update_and_reset_a_port(rack):
    settle(rack, on_port("update_port", rack, 1, description="lab bench 4", **trunk(100, 200)))
    assert rack.port(1).vlans == {100, 200} and rack.port(1).description == "lab bench 4 [rackwire:1 prod manual]"
    assert rack.apply().outcome == "unchanged"
    settle(rack, on_port("reset_port", rack, 1, native_vlan=100, allowed_vlans=[200], default_vlan=77))
    assert rack.apply().outcome == "unchanged" and rack.port(1).vlans == {77}
    settle(rack, on_port("reset_port", rack, 1))
    assert rack.apply().outcome == "unchanged" and rack.port(1).vlans == {IDLE}


@pytest.mark.needs("empty_channels")
def test_a_port_channel_by_hand(rack, model):
    create = on_channel("create_portchannel", rack, mode="trunk", default_vlan=100, allowed_vlans="200")
    settle(rack, create | {"aggregation_mode": other_mode(model)})
    assert rack.apply().outcome == "unchanged"
    settle(rack, *(on_port("update_port", rack, n, portchannel_name=model.channel(5)) for n in (1, 2)))
    expected = model.channel(5), not model.can("static_bonds"), {100, 200}
    assert [(p.channel, p.lacp, p.vlans) for p in map(rack.port, (1, 2))] == [expected] * 2
    settle(rack, create | {"aggregation_mode": "lacp", "allowed_vlans": "300"})
    assert [(p.lacp, p.vlans) for p in map(rack.port, (1, 2))] == [(True, {100, 300})] * 2
    differing = on_port("update_port", rack, 3, portchannel_name=model.channel(5), **access(7))
    assert "differ from those of" in only(errors(rack.operate(differing)))
    settle(rack, {"operation": "delete_portchannel", "switch_ids": SWITCH_ID, "port_name": model.channel(5)})
    assert not rack.channels() and rack.port(1).enabled and rack.port(1).vlans == {IDLE}


def test_operations_obey_policy_and_guards(rack, model):
    rack.switch.configure(model.vlans(50) + model.lacp_channel(5, [model.port(9)], None, 50))
    rack.switch.configure(model.access_port(model.port(3), 50))
    create = on_channel("create_portchannel", rack, mode="access", default_vlan=666, aggregation_mode="lacp")
    refused = {
        "rackwire_denied_vlans": on_port("update_port", rack, 1, **access(666)),
        "VLAN 666": create | {"portchannel_name": "6"},
        "an uplink": on_port("disable_port", rack, 2),
        "rackwire_adopt": on_port("reset_port", rack, 3),
        "someone else's": on_channel("delete_portchannel", rack),
        "cannot name a port-channel": create | {"portchannel_name": "Vlan6"},
        "cannot span": create | {"switch_ids": ["tor-1", "tor-2"]},
        "there is no": on_port("update_port", rack, 1, portchannel_name="7"),
    }
    for reason, operation in refused.items():
        result = rack.operate(operation, denied_vlans=666, uplinks=model.port(2))
        assert reason in only(errors(result)) and result.outcome == "unchanged"


def test_ironic_does_not_overrule_a_port_that_was_set_by_hand(rack, model):
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    settle(rack, on_port("update_port", rack, 1, **access(101)))
    assert "was set by a single operation" in only(errors(rack.apply()))
    settle(rack, on_port("reset_port", rack, 1))
    rack.settle()
    assert rack.port(1).vlans == {100}


def test_a_quarantine_outlasts_every_run(rack, model):
    node = rack.ironic.server("db-01", model.port(3), access(101))
    rack.ironic.bond(node, [model.port(1), model.port(2)], lacp(access(100)))
    rack.ironic.server("db-010", model.port(4), access(101))
    rack.settle()
    settle(rack, {"operation": "disable_port", "node": "db-01"})
    assert [rack.port(n).enabled for n in (1, 2, 3, 4)] == [False, False, False, True]

    rack.switch.watchers.append(lambda _: came_up.extend(n for n in (1, 2, 3) if rack.port(n).enabled))
    came_up = []
    for state in ("available", "deploying", "active"):
        node["provision_state"] = state
        assert len(warnings(rack.settle())) == 3
    assert not came_up

    settle(rack, {"operation": "enable_port", "node": "db-01"})
    assert [(rack.port(n).enabled, rack.port(n).untagged) for n in (1, 2, 3)] == [(True, 100), (True, 100), (True, 101)]
    assert rack.apply().outcome == "unchanged"


def test_a_held_port_is_shut_again_and_released_under_its_hold(rack, model):
    node = rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    settle(rack, on_port("disable_port", rack, 1))
    rack.switch.configure(model.unshut(model.port(1)))
    assert rack.settle().changed and not rack.port(1).enabled
    rack.ironic.delete(node)
    rack.settle()
    assert (rack.port(1).enabled, rack.port(1).vlans) == (False, {IDLE})
    settle(rack, {"operation": "enable_port", "node": "web-01"})
    assert (rack.port(1).enabled, rack.port(1).vlans) == (True, {IDLE})


def test_a_hold_on_a_foreign_port_leaves_no_trace(rack, model):
    rack.switch.configure(model.vlans(50) + model.access_port(model.port(1), 50))
    rack.switch.configure(model.described(model.port(1), "printer"))
    before = rack.port(1)
    settle(rack, on_port("disable_port", rack, 1), adopt=True)
    assert not rack.port(1).enabled
    settle(rack, on_port("enable_port", rack, 1))
    assert rack.port(1) == before


def test_disown_removes_the_marker_and_nothing_else(rack, model):
    node = rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    commands = settle(rack, on_port("disown_port", rack, 1)).commands
    assert only(model.settings_in(commands)).endswith("description web-01")
    rack.ironic.delete(node)
    assert rack.apply().outcome == "unchanged" and rack.port(1).vlans == {100}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"operation": "update"}, "unknown operation 'update'"),
        ({"native_vlna": 5}, "Did you mean native_vlan?"),
        ({"description": "a\nshutdown"}, "cannot be a description"),
        ({"description": "what?"}, "cannot be a description"),
        ({"port_name": "port1; reload"}, "is not an interface name"),
        ({"switch_id": 8021594335}, "Put it in quotes"),
        ({"switch_id": None}, "switch_id: it is missing"),
    ],
)
def test_one_bad_operation_refuses_the_list(rack, change, message):
    good = on_port("update_port", rack, 1, **access(100))
    with pytest.raises(Invalid, match="operation 2") as refusal:
        rack.operate(good, good | change)
    assert message in str(refusal.value)
    assert not rack.switch.log


@pytest.mark.needs("lldp")
def test_a_server_that_looks_like_a_switch_is_still_quarantined(rack, model):
    rack.ironic.server("hv-01", model.port(1), access(100))
    rack.settle()
    bridge = Neighbour("02:00:00:00:00:01", "eth0", "hv-01", "", frozenset({"bridge"}))
    rack.switch.neighbours = {model.port(1): bridge, model.port(2): bridge}
    settle(rack, {"operation": "disable_port", "node": "hv-01"})
    assert not rack.port(1).enabled
    assert "is a switch" in only(errors(rack.operate(on_port("disable_port", rack, 2))))
