"""Adoption and release."""

import pytest

from tests.harness.fleet import IDLE, OTHER_SWITCH_ID, PROVISIONING, access, lacp, trunk
from tests.harness.rack import Rack, errors, only, warnings


def without_descriptions(rack):
    return [line for line in rack.model.comparable(rack.switch.running_config()) if "description" not in line]


def test_a_foreign_port_that_matches_only_gains_a_marker(model):
    config = model.spanning_tree() + model.vlans(100) + model.access_port(model.port(1), 100)
    rack = Rack(model, config + model.described(model.port(1), "rack 3, blue cable"))
    node = rack.ironic.server("web-01", model.port(1), access(100))
    before = without_descriptions(rack)
    rack.settle()
    assert without_descriptions(rack) == before
    assert rack.port(1).description.startswith("web-01 [rackwire:1 prod port ")
    node["provision_state"] = "deploying"
    rack.settle()
    assert rack.port(1).edge == model.can("edge_ports") and rack.port(1).description.endswith("] rack 3, blue cable")


def test_a_description_with_a_question_mark_and_quotes_is_kept(model):
    rack = Rack(model, model.described(model.port(1), 'whose "x"? <&>'))
    kept = rack.port(1).description
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    assert "?" in kept and rack.port(1).description.endswith(f"] {kept}")


@pytest.mark.parametrize("adopt", [True, "web-01,web-02"])
def test_any_other_change_to_a_foreign_port_needs_adopt(model, adopt):
    rack = Rack(model, model.vlans(50) + model.access_port(model.port(1), 50))
    rack.ironic.server("web-01", model.port(1), access(100))
    for refused in (rack.apply(), rack.apply(adopt="false"), rack.apply(adopt="another-node")):
        assert "rackwire_adopt" in only(errors(refused))
    assert rack.port(1).untagged == 50
    rack.settle(adopt=adopt)
    assert rack.port(1).untagged == 100


def test_a_port_on_a_phase_network_is_free(model):
    rack = Rack(model, model.vlans(PROVISIONING) + model.access_port(model.port(1), PROVISIONING))
    rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    assert rack.port(1).untagged == 100


def test_a_port_channel_of_exactly_the_portgroup_is_adopted_without_a_flap(model):
    members = [model.port(1), model.port(2)]
    rack = Rack(model, model.vlans(100, 200) + model.lacp_channel(33, members, 100, 200))
    group = rack.ironic.bond(rack.ironic.node("db-01"), members, lacp(trunk(100, 200)))
    rack.switch.watchers.append(
        lambda _: seen.add((rack.port(1).channel, rack.port(2).channel, rack.port(2).suspended))
    )
    seen = set()
    commands = rack.settle().commands
    assert commands and all("description" in line for line in model.settings_in(commands))
    group["extra"]["portchannel"] = lacp(trunk(100, 200, 300))
    rack.settle()
    assert seen == {(model.channel(33), model.channel(33), False)}
    assert rack.port(1).tagged == {200, 300}


@pytest.mark.parametrize("state", ["active", "available"])
def test_a_port_channel_that_would_change_needs_adopt(model, state):
    members = [model.port(1), model.port(2)]
    rack = Rack(model, model.vlans(50, 51) + model.lacp_channel(33, members, 50, 51))
    rack.ironic.bond(rack.ironic.node("db-01", state), members, lacp(trunk(100, 200)))
    assert "rackwire_adopt" in only(errors(rack.apply()))
    rack.settle(adopt=True)
    assert rack.channels() == ([model.channel(33)] if state == "active" else [])


@pytest.mark.parametrize("state", ["enroll", "manageable"])
def test_a_node_that_awaits_adoption_idles_only_ports_that_no_tenant_has(model, state):
    config = model.vlans(50) + model.access_port(model.port(1), 50)
    rack = Rack(model, config, adopt=True, idle_ports=[model.port(1), model.port(3)])
    nodes = [rack.ironic.server(f"n{n}", model.port(n), access(100), state) for n in (1, 2, 3)]
    ours = rack.ironic.server("ours", model.port(4), access(100))
    rack.settle()
    inspected = rack.ironic.server("inspected", model.port(5), access(100), "inspect wait")
    rack.settle(inspection_network="access/native_vlan=12")
    ours["provision_state"] = inspected["provision_state"] = nodes[0]["provision_state"]
    result = rack.settle(inspection_network="access/native_vlan=12", max_resets=0)
    assert [rack.port(n).vlans for n in (1, 2, 3, 4, 5)] == [{50}, rack.port(30).vlans, {IDLE}, {100}, {IDLE}]
    assert [(each.code, each.node) for each in result.problems] == [("port-kept", "ours")]
    rack.settle(nodes="ours", phase="idle")
    assert rack.port(4).vlans == {IDLE}


def test_a_port_without_tenant_settings_is_released_if_ours_and_else_ignored(rack, model):
    ours = rack.ironic.server("ours", model.port(1), access(100))
    rack.ironic.server("other", model.port(2))
    rack.settle(idle_ports=model.port(2))
    rack.ironic.ports_of(ours)[0]["extra"] = {}
    rack.settle(idle_ports=model.port(2))
    assert (rack.port(1).vlans, rack.port(2).description) == ({IDLE}, "")


def test_free_idle_ports_wait_on_the_idle_network(model):
    config = model.vlans(50) + model.access_port(model.port(2), 50) + model.shut(model.port(3))
    rack = Rack(model, config, idle_ports=f"{model.port(1)}-10", uplinks=model.port(4), denied_ports=model.port(5))
    rack.settle()
    assert [n for n in range(1, 13) if rack.port(n).vlans == {IDLE}] == [1, 6, 7, 8, 9, 10]
    rack.settle(idle_network="access/native_vlan=8", max_resets=6)
    assert rack.port(6).vlans == {8}


def test_a_deleted_node_loses_its_port_channel(rack, model):
    node = rack.ironic.node("db-01")
    rack.ironic.bond(node, [model.port(1), model.port(2)], lacp(access(100)))
    rack.settle()
    rack.ironic.delete(node)
    reasons = {change.reason for change in rack.settle().changes}
    assert "db-01: released: deleted from Ironic" in reasons
    assert rack.port(1).vlans == rack.port(2).vlans == {IDLE} and not rack.channels()


@pytest.mark.parametrize(
    ("link", "released"),
    [
        ({"switch_id": OTHER_SWITCH_ID}, True),
        ({"port_id": 2}, True),
        ({"port_id": 99}, False),
        ({"switch_id": "02:00:00:00:00:99"}, False),
        ({"switch_id": None}, False),
    ],
)
def test_a_recabled_port_is_released_once_its_new_place_is_known(rack, model, link, released):
    node = rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    moved = {key: model.port(value) if key == "port_id" else value for key, value in link.items()}
    rack.ironic.ports_of(node)[0]["local_link_connection"].update(moved)
    rack.apply()
    assert rack.port(1).vlans == {IDLE if released else 100}


@pytest.mark.parametrize("fault", [{"maintenance": True}, {"reservation": "c1"}, {"provision_state": "deploy failed"}])
def test_a_node_that_is_left_alone_keeps_even_a_port_that_it_has_left(rack, model, fault):
    node = rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    node.update(fault)
    rack.ironic.ports_of(node)[0]["local_link_connection"]["port_id"] = model.port(2)
    rack.ironic.server("newcomer", model.port(1), access(101))
    result = rack.apply()
    assert result.outcome == "unchanged"
    assert "left alone" in only(warnings(result))
    assert only(errors(result)).startswith(f"newcomer: tor-1 {model.port(1)}: it is configured for web-01")


def test_two_nodes_swap_ports_only_if_both_can(rack, model):
    nodes = [rack.ironic.server(name, model.port(n), access(99 + n)) for n, name in ((1, "a"), (2, "b"))]
    rack.settle()
    for node, number in zip(nodes, (2, 1), strict=True):
        rack.ironic.ports_of(node)[0]["local_link_connection"]["port_id"] = model.port(number)
    assert len(errors(rack.apply(denied_vlans=101))) == 2
    assert (rack.port(1).untagged, rack.port(2).untagged) == (100, 101)
    rack.settle()
    assert (rack.port(1).untagged, rack.port(2).untagged) == (101, 100)


def test_a_port_of_ours_that_someone_shut_stays_shut(rack, model):
    node = rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    rack.switch.configure(model.shut(model.port(1)))
    for state, idle in (("available", "disabled"), ("deploying", "disabled")):
        node["provision_state"] = state
        assert "was shut by someone" in only(warnings(rack.settle(idle_network=idle)))
    assert not rack.port(1).enabled and rack.port(1).vlans == {PROVISIONING}


def test_drift_on_a_port_of_ours_is_mended(rack, model):
    rack.ironic.server("web-01", model.port(1), trunk(100, 200))
    rack.settle()
    rack.switch.configure(model.vlans(50) + model.add_vlan(model.port(1), 50) + model.not_edge(model.port(1)))
    assert 50 in rack.port(1).vlans and not rack.port(1).edge
    rack.settle()
    assert rack.port(1).vlans == {100, 200} and rack.port(1).edge == model.can("edge_ports")


@pytest.mark.parametrize(
    ("description", "reason"),
    [("x [rackwire:1 staging idle]", "the fabric staging"), ("x [rackwire:2 prod idle]", "from a later release")],
)
def test_another_fabric_or_release_is_never_touched(model, description, reason):
    rack = Rack(model, "".join(model.described(model.port(n), description) for n in (1, 2)))
    rack.ironic.server("web-01", model.port(1), access(100))
    result = rack.apply(adopt=True, idle_ports=model.port(2))
    assert reason in only(errors(result)) and result.outcome == "unchanged"


def test_chosen_nodes_move_by_hand_and_nothing_else_does(rack, model):
    chosen = rack.ironic.server("chosen", model.port(1), access(100))
    other, gone = (rack.ironic.server(name, model.port(n), access(100)) for n, name in ((2, "other"), (3, "gone")))
    rack.settle()
    chosen["maintenance"] = True
    other["provision_state"] = "available"
    rack.ironic.delete(gone)
    result = rack.settle(nodes="chosen", phase="provisioning", idle_ports=model.port(4))
    assert [change.subject for change in result.changes if change.is_interface] == [model.port(1)]
    assert rack.port(1).vlans == {PROVISIONING}


def test_a_marker_says_the_phase_while_the_port_is_on_its_network(rack, model):
    node = rack.ironic.server("web-01", model.port(1), access(PROVISIONING), "deploying")
    rack.settle()
    assert rack.port(1).description.endswith(" phase=provisioning]")
    node["provision_state"] = "active"
    rack.settle()
    assert "phase=" not in rack.port(1).description
