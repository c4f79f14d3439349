import pytest

from tests.harness.fleet import (
    CLEANING,
    IDLE,
    INSPECTION,
    PROVISIONING,
    RESCUING,
    SERVICING,
    SWITCH_ID,
    access,
    lacp,
    trunk,
)

TENANT, THEIRS = 100, 910  # THEIRS stands for any of the conductor's phase VLANs
OFF, TENANT_STEP, FIRST_STEP = {"power_state": "power off"}, *({"deploy_step": {"priority": n}} for n in (30, 100))


@pytest.mark.parametrize(
    ("state", "facts", "method", "vlan", "expected"),
    [
        ("inspecting", {}, "update", THEIRS, INSPECTION),
        ("inspecting", {}, "reset", THEIRS, IDLE),
        ("inspect failed", {}, "reset", THEIRS, IDLE),
        ("cleaning", {"maintenance": True}, "update", THEIRS, CLEANING),
        ("clean wait", {}, "reset", THEIRS, IDLE),
        ("deploying", {}, "reset", TENANT, PROVISIONING),
        ("deploying", {}, "update", TENANT, PROVISIONING),
        ("deploying", TENANT_STEP, "reset", THEIRS, TENANT),
        ("deploying", FIRST_STEP, "update", TENANT, TENANT),
        ("deploying", FIRST_STEP, "update", THEIRS, PROVISIONING),
        ("deleting", {}, "reset", TENANT, IDLE),
        ("rescuing", {}, "reset", TENANT, TENANT),
        ("rescuing", {}, "update", THEIRS, RESCUING),
        ("rescuing", {}, "reset", THEIRS, TENANT),
        ("rescuing", {}, "update", TENANT, TENANT),
        ("rescuing", OFF, "reset", THEIRS, IDLE),
        ("rescue wait", OFF, "reset", THEIRS, IDLE),
        ("rescue", {}, "update", THEIRS, TENANT),
        ("unrescuing", {}, "reset", THEIRS, TENANT),
        ("servicing", {}, "update", THEIRS, SERVICING),
        ("servicing", {}, "update", TENANT, TENANT),
        ("service wait", {}, "update", THEIRS, SERVICING),
        ("deploy failed", {}, "update", THEIRS, TENANT),
        ("active", {}, "update", 101, 101),
        ("active", {}, "reset", TENANT, IDLE),
        ("active", {}, "reset", THEIRS, TENANT),
    ],
)
def test_where_a_call_takes_a_live_port(rack, state, facts, method, vlan, expected):
    node, port = rack.live(1, access(TENANT))
    rack.variables["rackwire_max_resets"] = 1 if state == "active" else 0
    node.update(provision_state=state, reservation="conductor", **facts)
    seen = set()
    rack.switch.watchers.append(lambda _: seen.add(rack.port(1).untagged))
    assert rack.call(rack.update(port, access(vlan)) if method == "update" else rack.reset(port, vlan)) == [""]
    assert rack.port(1).untagged == expected
    assert seen <= {TENANT, expected, *[None] * (not rack.model.can("vlan_lists"))}


def test_an_aborted_service_goes_back_to_the_tenant(rack):
    node = rack.ironic.server("web", rack.model.port(1), access(TENANT), "service wait")
    rack.settle()
    node["provision_state"] = "service failed"
    assert rack.call(rack.update(rack.ironic.ports_of(node)[0], access(TENANT))) == [""]
    assert rack.port(1).untagged == TENANT


def test_merged_edits_are_one_change_and_a_bad_one_fails_alone(rack):
    ports = [rack.live(number, access(TENANT))[1] for number in range(1, 8)]
    rack.variables["rackwire_denied_vlans"] = 203
    saves = rack.switch.saves
    answers = rack.call(*(rack.update(port, access(200 + n)) for n, port in enumerate(ports, 1)), {"method": "x"})
    assert [bool(answer) for answer in answers] == [False, False, True, False, False, False, False, True]
    assert "VLAN 203 is in rackwire_denied_vlans" in answers[2]
    assert [rack.port(number).untagged for number in range(1, 8)] == [201, 202, TENANT, 204, 205, 206, 207]
    assert rack.switch.saves == saves + 1


def test_max_resets_still_judges_each_edit(rack):
    (_, edited), (node, moved) = rack.live(1, access(TENANT)), rack.live(2, access(TENANT))
    node["provision_state"] = "deleting"
    rack.variables["rackwire_max_resets"] = 0
    refused, done = rack.call(rack.update(edited, access(101)), rack.reset(moved, TENANT))
    assert "rackwire_max_resets is 0" in refused
    assert (done, rack.port(1).untagged, rack.port(2).untagged) == ("", TENANT, IDLE)


def test_a_line_that_the_switch_rejects_fails_only_its_own_call(rack):
    ports = [rack.live(number, access(TENANT))[1] for number in (1, 2)]

    def rejects(step, *, configures):
        return "reject" if configures and "777" in step else None

    rack.switch.fault_at = rejects
    bad, good = rack.call(rack.update(ports[0], access(777)), rack.update(ports[1], access(101)))
    assert "is back as it was" in bad
    assert (good, rack.port(1).untagged, rack.port(2).untagged) == ("", TENANT, 101)


def test_an_edit_keeps_the_mtu_and_is_not_stopped_by_the_nodes_other_port(rack):
    node, port = rack.live(1, access(TENANT, mtu=1500))
    rack.ironic.port(node, rack.model.port(2), access(666))
    rack.variables["rackwire_denied_vlans"] = 666
    assert rack.call(rack.update(port, trunk(101, 102))) == [""]
    port["extra"]["switchport"] = trunk(101, 102, mtu=1500)
    assert (rack.port(1).untagged, rack.port(1).tagged) == (101, {102})
    assert rack.apply().outcome == "unchanged"


def test_writing_and_removing_a_placeholder_leave_the_switch_alone(rack):
    node = rack.ironic.node("web")
    rack.ironic.bond(node, [rack.model.port(1), rack.model.port(2)], lacp(trunk(TENANT, 101)))
    rack.settle()
    port = rack.ironic.ports_of(node)[0]
    port["extra"]["rackwire"] = {"version": 1, "placeholder": access(TENANT)}
    rack.switch.log.clear()
    assert rack.call(rack.update(port, access(TENANT))) == [""]
    port["extra"]["switchport"] = access(TENANT)
    assert rack.call(rack.reset(port, TENANT)) == [""]
    assert rack.switch.log == []


def test_a_new_link_is_taken_from_the_call(rack):
    node, port = rack.live(1, access(TENANT))
    node["maintenance"] = True
    assert rack.call(rack.reset(port, TENANT)) == [""]
    assert rack.call(rack.update(port, access(TENANT), port_name=rack.model.port(2))) == [""]
    assert (rack.port(1).untagged, rack.port(2).untagged) == (IDLE, TENANT)


def test_a_stale_link_takes_no_live_port_and_can_be_removed(rack):
    rack.live(1, access(TENANT))
    stale = rack.ironic.server("a-stale", rack.model.port(1), access(200), "cleaning", reservation="conductor")
    (port,) = rack.ironic.ports_of(stale)
    assert "both claim" in rack.call(rack.update(port, access(THEIRS)))[0]
    stale["provision_state"] = "manageable"
    assert rack.call(rack.reset(port, IDLE)) == [""]
    assert rack.port(1).untagged == TENANT


def test_a_quarantined_port_stays_shut(rack):
    node, port = rack.live(1, access(TENANT))
    rack.operate({"operation": "disable_port", "node": node["name"]})
    node["provision_state"] = "cleaning"
    (answer,) = rack.answers(rack.update(port, access(THEIRS)))
    assert "quarantined" in str(*answer.problems)
    assert (rack.port(1).untagged, rack.port(1).enabled) == (CLEANING, False)


def test_a_phase_without_a_network_in_the_inventory_is_a_warning(rack):
    node, port = rack.live(1, access(TENANT))
    del rack.variables["rackwire_cleaning_network"]
    node["provision_state"] = "cleaning"
    (answer,) = rack.answers(rack.update(port, access(THEIRS)))
    assert "Set rackwire_cleaning_network" in str(*answer.problems)
    assert rack.port(1).untagged == TENANT


def test_a_port_of_another_ironic_is_refused(rack):
    node, port = rack.live(1, access(TENANT))
    rack.ironic.delete(node)
    assert "names the Ironic that makes the calls" in rack.call(rack.update(port, access(101)))[0]
    assert rack.port(1).untagged == TENANT


@pytest.mark.needs("empty_channels")
def test_calls_about_no_node_are_single_operations_under_policy(rack):
    lag = {"switch_ids": [SWITCH_ID], "lag_name": rack.model.channel(7)}
    create = {"method": "update_lag", **lag, **lacp(trunk(TENANT, 101))}
    join = {"method": "update_port", "switch_id": SWITCH_ID, "port_name": rack.model.port(5), **trunk(TENANT, 101)}
    rack.variables["rackwire_tenant_vlans"] = "100-199"
    answers = rack.call(create, {**join, "lag_name": lag["lag_name"]}, {**create, "native_vlan": 200})
    assert answers[:2] == ["", ""]
    assert "VLAN 200 is not in rackwire_tenant_vlans" in answers[2]
    assert (rack.port(5).channel, rack.port(5).tagged) == (lag["lag_name"], {101})
    assert rack.call({"method": "delete_lag", **lag}) == [""]
    assert (rack.channels(), rack.port(5).untagged) == ([], IDLE)
