"""Switch configurations that a release wrote change at most in their descriptions, and still mean what they meant.

That alone would also hold for code that passes over a marker, so each kind is then put to use. A test that takes
something from a running server consents with `max_resets`, and no other does.
"""

import pytest

from tests.harness.fleet import CLEANING, IDLE, access
from tests.harness.outcomes import error_codes
from tests.harness.rack import errors, only, warnings
from tests.lab.switch import Packet
from tests.release.fixtures import each, load, named, set_state
from tests.release.switches import ReleasedRack, beyond_descriptions, forgotten_words


def with_role(role):
    """Test parameters: the cases that have an interface in this role, which takes a model that can."""
    return [case for case in each("switches/*/*") if role in load(case.values[0] / "inputs.json")["interfaces"]]


@pytest.fixture(params=each("switches/*/*"))
def any_rack(request):
    return ReleasedRack(request.param)


@pytest.fixture(params=each("switches/*/ports"))
def rack(request):
    return ReleasedRack(request.param)


@pytest.fixture(params=each("switches/*/gateways"))
def leaf(request):
    return ReleasedRack(request.param)


@pytest.fixture(params=each("switches/*/esi-lag"))
def paired(request):
    return ReleasedRack(request.param)


@pytest.fixture(params=with_role("empty_channel"))
def bench(request):
    """A `ports` case whose model lets single operations make a port-channel."""
    return ReleasedRack(request.param)


@pytest.fixture(params=each("switches/*/tenants"))
def rented(request):
    return ReleasedRack(request.param)


def test_a_run_changes_at_most_descriptions_and_the_next_nothing(any_rack):
    switch = any_rack.switch
    released, ports = beyond_descriptions(any_rack.model, switch), switch.ports()

    def run():
        return [any_rack.apply(), *(any_rack.operate(operation) for operation in any_rack.operations)]

    assert [error for result in (any_rack.apply(check=True), *run()) for error in errors(result)] == []
    assert beyond_descriptions(any_rack.model, switch) == released
    assert forgotten_words(ports, switch.ports()) == []

    settled = switch.running_config(), switch.saves
    for result in (*run(), any_rack.verify()):
        assert (result.outcome, list(result.commands), errors(result)) == ("unchanged", [], [])
    assert (switch.running_config(), switch.saves) == settled


def bonds(node, *roles):
    cases = (case for case in with_role(roles[0]) if case.values[0].name == "ports")
    return [pytest.param(*case.values, node, roles, id=f"{case.id}-{node}") for case in cases]


@pytest.mark.parametrize(
    ("folder", "node", "roles"), [*bonds("db-01", "bond_1", "bond_2"), *bonds("db-02", "static_1", "static_2")]
)
def test_undeploying_removes_the_bond(folder, node, roles):
    rack = ReleasedRack(folder)
    (channel,) = {rack.view(role).channel for role in roles}
    assert channel in rack.switch.ports()
    rack.move(node, "available")
    assert channel not in rack.switch.ports()
    for role in roles:
        port = rack.view(role)
        assert (port.channel, port.vlans, port.mtu) == (None, {IDLE}, rack.original_view(role).mtu)


@pytest.mark.parametrize(("node", "role"), [("jumbo-01", "mtu"), ("jumbo-02", "former_mtu")])
def test_undeploying_gives_the_former_mtu_back(rack, node, role):
    assert rack.view(role).mtu >= 9000
    rack.move(node, "available")
    assert rack.view(role).mtu == rack.original_view(role).mtu
    assert "mtu=" not in rack.view(role).description


def test_a_quarantine_outlasts_a_redeployment_until_it_is_lifted(rack):
    roles = ("held", "held_bond_1", "held_bond_2")
    for state in ("available", "active"):
        rack.move("suspect-01", state)
        assert [rack.view(role).enabled for role in roles] == [False] * 3
        assert all(" hold " in rack.view(role).description for role in roles)
    rack.carry_out("enable_port", node="suspect-01")
    assert [rack.view(role).enabled for role in roles] == [True] * 3


def test_lifting_the_hold_on_an_unmarked_port_leaves_it_as_it_was(rack):
    assert not rack.view("held_only").enabled
    rack.carry_out("enable_port", switch_id=rack.host, port_name=rack.names["held_only"])
    assert rack.view("held_only") == rack.original_view("held_only")


def test_a_manual_port_channel_can_be_deleted(bench):
    name = bench.names["manual_channel"]
    bench.carry_out("delete_portchannel", switch_ids=[bench.host], portchannel_name=name, max_resets=3)
    assert name not in bench.switch.ports()
    assert [(port.channel, port.vlans) for port in map(bench.view, ("manual_1", "manual_2"))] == [(None, {IDLE})] * 2


@pytest.mark.parametrize(
    ("channel", "lacp", "vlans"), [("manual_channel", True, {111, 211}), ("empty_channel", False, {112})]
)
def test_a_new_member_takes_a_manual_port_channels_mode(bench, channel, lacp, vlans):
    name = bench.names[channel]
    bench.carry_out("update_port", switch_id=bench.host, port_name=bench.names["spare"], portchannel_name=name)
    member = bench.view("spare")
    assert (member.channel, member.lacp, member.vlans) == (name, lacp, vlans)


def test_ironic_does_not_overrule_a_manual_port(rack):
    rack.ironic.server("intruder", rack.names["manual"], access(300))
    assert error_codes(rack.apply()) == ["needs-adoption"]
    assert rack.view("manual").vlans == {110, 210}


@pytest.mark.parametrize("role", ["long_name", "odd_name"])
def test_a_node_is_found_by_a_name_that_its_label_had_to_reduce(rack, role):
    (port,) = (port for port in rack.ironic["ports"] if port["local_link_connection"]["port_id"] == rack.names[role])
    (name,) = (node["name"] for node in rack.ironic["nodes"] if node["uuid"] == port["node_uuid"])
    assert name not in rack.view(role).description
    rack.carry_out("disable_port", node=name)
    assert not rack.view(role).enabled


def test_an_adopted_port_becomes_an_edge_port_at_its_first_change_and_keeps_its_remark(rack):
    assert not rack.view("found").edge
    rack.request("legacy-01", access(151), max_resets=1)
    port = rack.view("found")
    assert (port.vlans, port.edge) == ({151}, rack.model.can("edge_ports"))
    assert port.description.endswith(f"] {rack.original_view('found').description}")


def test_a_port_that_a_disabled_network_shut_comes_up_in_the_next_phase(rack):
    assert not rack.view("off").enabled
    rack.move("rescued-01", "active")
    assert (rack.view("off").enabled, rack.view("off").vlans) == (True, {106})


def test_the_port_of_a_deleted_node_is_released_and_a_foreign_one_is_not(rack):
    rack.ironic.delete(named(rack.ironic, "web-02"))
    rack.settle(max_resets=1)
    assert rack.view("trunk").vlans == {IDLE}
    assert rack.view("foreign") == rack.original_view("foreign")


@pytest.mark.parametrize("case", with_role("servicing"))
def test_a_port_that_is_marked_with_its_phase_moves_on_without_consent(case):
    rack = ReleasedRack(case)
    moves = {"new-01": "active", "serviced-01": "active", "dirty-01": "available", "unknown-01": "available"}
    for name, state in moves.items():
        set_state(named(rack.ironic, name), state)
    rack.settle(max_resets=0)
    ports = [rack.view(role) for role in ("provisioning", "servicing", "cleaning", "inspection")]
    assert [port.vlans for port in ports] == [{108}, {109}, {IDLE}, {IDLE}]


@pytest.mark.parametrize("folder", each("switches/ovs/ports"))
def test_open_vswitch_gets_back_the_columns_and_the_type_that_were_put_aside(folder):
    rack = ReleasedRack(folder)
    member, held = rack.names["bond_1"], rack.names["held"]
    own = {
        f"set Port {member} 'external_ids:owner=\"lab\"'",
        f"set Port {member} protected=true",
        f"set Interface {held} 'type=\"dummy\"'",
    }
    assert not own & set(rack.switch.running_config().splitlines())
    rack.move("db-01", "available")
    rack.carry_out("enable_port", node="suspect-01")
    assert own <= set(rack.switch.running_config().splitlines())
    assert "rackwire-former-port" not in rack.switch.running_config()


def test_a_tenants_bond_goes_at_the_undeploy_and_the_others_keep_the_shared_vlan(rented):
    channel = rented.view("acme_bond_1").channel
    assert channel in rented.switch.ports()
    rented.move("acme-02", "available")
    assert channel not in rented.switch.ports()
    ports = map(rented.view, ("acme_bond_1", "acme_bond_2", "acme", "globex"))
    assert [port.vlans for port in ports] == [{IDLE}, {IDLE}, {300, 400}, {301, 400}]


def test_a_port_that_its_tenant_has_left_goes_to_the_next(rented):
    assert [rented.view(role).vlans for role in ("former", "cleaning")] == [{IDLE}, {CLEANING}]
    for name in ("former-01", "dirty-01"):
        node = named(rented.ironic, name)
        node["lessee"] = named(rented.ironic, "globex-01")["owner"]
        rented.ironic.ports_of(node)[0]["extra"]["switchport"] = access(301)
        set_state(node, "active")
    rented.settle()
    assert [rented.view(role).vlans for role in ("former", "cleaning")] == [{301}, {301}]


def test_a_change_that_was_undone_is_not_made_again_until_the_node_is_redeployed(rented):
    assert "stays as the undo of" in only(
        [text for text in warnings(rented.settle(max_resets=1)) if "globex-02" in text]
    )
    assert rented.view("undone").vlans == {301}
    for state in ("available", "active"):
        rented.move("globex-02", state)
    assert rented.view("undone").vlans == {302}
    assert "undo=" not in rented.view("undone").description


def test_an_esi_lag_that_is_made_again_has_the_same_identifiers(paired):
    """Otherwise it would no longer match the half that the release left on the other switch."""

    def aggregates():
        channels = [paired.view(role).channel for role in ("bond_1", "manual_1")]
        *_, lines = beyond_descriptions(paired.model, paired.switch)
        return {channel: sorted(line for line in lines if channel in line.split()) for channel in channels}

    released = aggregates()
    assert len(released) == 2 and all(released.values())
    paired.move("db-01", "available")
    name = paired.names["manual_channel"]
    paired.carry_out("delete_portchannel", switch_ids=["tor-1", "tor-2"], portchannel_name=name, max_resets=2)
    assert paired.switch.ports().keys() == paired.original.ports().keys()
    paired.move("db-01", "active")
    assert errors(paired.operate(*paired.operations)) == []
    assert aggregates() == released


def test_a_gateways_filters_and_relay_follow_the_network(leaf):
    newcomer, stranger = Packet("172.19.3.10", "172.19.1.10"), Packet("10.9.0.10", "172.19.1.10")
    assert not leaf.switch.admits(20, "out", newcomer)
    api = leaf.variables["rackwire_networks"][0]
    api["subnets"].append({"name": "new", "segment": "leaf3", "vlan": 20, "cidr": "172.19.3.0/24"})
    api["dhcp_relay"] = ["10.0.0.4"]
    leaf.settle(max_resets=1)
    assert leaf.switch.admits(20, "out", newcomer) and not leaf.switch.admits(20, "out", stranger)
    assert leaf.switch.gateways()[20].relay == ("10.0.0.4",)


def test_a_gateway_that_is_no_longer_shared_leaves_vrrp(leaf):
    assert "172.19.1.1" in leaf.switch.gateways()[20].virtual_addresses
    leaf.settle(gateway_addresses=[], max_resets=2)
    gateway = leaf.switch.gateways()[20]
    assert (gateway.addresses[0], gateway.virtual_addresses) == ("172.19.1.1/24", ())


def test_gateways_go_with_their_networks_and_leave_no_filter(leaf):
    assert "rackwire-vlan" in leaf.switch.running_config()
    leaf.move("web-01", "available")
    leaf.settle(networks=[], max_resets=2)
    assert leaf.switch.gateways() == leaf.original.gateways()
    assert "rackwire-vlan" not in leaf.switch.running_config()
