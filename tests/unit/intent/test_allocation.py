from copy import deepcopy

import pytest
from ansible.errors import AnsibleFilterError

from ansible_collections.rackwire.fabric.plugins.filter.allocate_addresses import allocate_addresses
from tests.harness.routed import Routed, network, profile, subnet, subnet6

A, B = "compute:a", "network:b"


def typed(number, *types, **keys):
    return subnet(1, number, segment="leaf1", vlan=101, service_types=list(types), **keys)


def with_subnets(*subnets, fixed=None, **link_keys):
    fabric = Routed([{"name": "ctl", "subnets": list(subnets)}], [profile(link_keys=link_keys)], fixed_addresses=fixed)
    fabric.server("web")
    return fabric


@pytest.mark.parametrize(
    ("subnets", "owner", "expected"),
    [
        ([typed(1), typed(2, B), typed(3, A)], A, ["10.1.3.10"]),
        ([typed(1, B), typed(2)], A, ["10.1.2.10"]),
        ([typed(1, A), typed(2)], None, ["10.1.2.10"]),
        ([typed(1), typed(2, A, allocation_pools=[])], A, ["10.1.1.10"]),
        ([typed(1, "compute:"), typed(2)], A, ["10.1.2.10"]),
        ([typed(1, A), subnet6(1, 1)], A, ["10.1.1.10", "fd00:1:1::2"]),
    ],
)
def test_typed_subnets_come_first_and_then_untyped(subnets, owner, expected):
    fabric = with_subnets(*subnets, device_owner=owner)
    assert fabric.update() == []
    assert fabric.stored() == {"web": expected}


@pytest.mark.parametrize(
    ("only", "message"),
    [
        (typed(1, B), "no matching subnet"),
        (typed(1, "compute:"), "no matching subnet"),
        (typed(1, A, allocation_pools=["10.1.1.1"]), "exhausted"),
    ],
)
def test_no_subnet_to_take_from(only, message):
    fabric = with_subnets(only, device_owner=A)
    (problem,) = fabric.update()
    assert problem.startswith("error: web: ")
    assert message in problem
    assert fabric.stored() == {}


@pytest.mark.parametrize("how", [{"subnet": "s1_2"}, {"fixed": {"web": {"ctl": "10.1.2.10"}}}])
def test_an_explicit_subnet_or_address_bypasses_the_types_with_a_warning(how):
    fabric = with_subnets(typed(1, A), typed(2, B), device_owner=A, **how)
    (problem,) = fabric.update()
    assert problem.startswith("warning: web: it is in subnet s1_2")
    assert fabric.stored() == {"web": ["10.1.2.10"]}


def test_everything_that_is_spoken_for_is_skipped():
    pools = ["10.1.1.20-10.1.1.30", "10.1.1.0-10.1.1.8"]
    ctl = subnet(1, 1, allocation_pools=pools, exclude_addresses=["10.1.1.4-10.1.1.6", "10.1.1.5"])
    fabric = Routed([{"name": "ctl", "subnets": [ctl]}], reserved_addresses={"vip": "10.1.1.3"})
    fabric.variables["fixed_addresses"] = {"z": {"ctl": "10.1.1.7"}}
    fabric.switches["tor-2"]["gateway_addresses"] = ["10.1.1.2"]
    for name in "abz":
        fabric.server(name)
    assert fabric.update() == []
    assert fabric.stored() == {"a": ["10.1.1.8"], "b": ["10.1.1.20"], "z": ["10.1.1.7"]}


def test_a_huge_pool_and_exclusion_are_not_walked():
    fabric = with_subnets(subnet6(1, 1, exclude_addresses=["fd00:1:1::/65"]))
    fabric.update()
    assert fabric.stored() == {"web": ["fd00:1:1:0:8000::"]}


def test_a_node_gets_all_of_its_addresses_or_none():
    api = {"name": "api", "subnets": [subnet(2, 1, allocation_pools=[])]}
    fabric = Routed([network("ctl", 1), api], [profile("api", match="name == 'a'"), profile(name="rest")])
    fabric.server("a"), fabric.server("b")
    assert len(fabric.update()) == 1
    assert fabric.stored() == {"b": ["10.1.1.10"]}


@pytest.fixture
def fabric():
    fabric = Routed([network("ctl", 1)])
    fabric.nodes = {name: fabric.server(name) for name in "bcd"}
    assert fabric.update() == []
    return fabric


def test_addresses_survive_changes_to_the_fleet(fabric):
    fabric.ironic.delete(fabric.nodes["b"])
    fabric.nodes["c"].update(provision_state="available", name="zz")
    fabric.ironic["nodes"].reverse()
    fabric.ironic.port(fabric.ironic.node("a"), "Gi1/0/40")
    assert fabric.update() == []
    assert fabric.stored() == {"a": ["10.1.1.10"], "zz": ["10.1.1.11"], "d": ["10.1.1.12"]}
    fabric.update()
    assert fabric.writes == []


def test_addresses_survive_renaming_their_network_and_segment(fabric):
    before = fabric.stored()
    fabric.networks[0]["name"] = fabric.profiles[0]["links"][0]["network"] = "control"
    fabric.networks[0]["subnets"][0]["segment"] = fabric.switches["tor-1"]["segment"] = "rack1"
    assert fabric.update() == []
    assert fabric.stored() == before
    assert fabric.nodes["b"]["extra"]["rackwire"] == {
        "version": 1,
        "segment": "rack1",
        "addresses": {"control": ["10.1.1.10"]},
    }


def test_addresses_outlive_the_profile_until_the_user_asks(fabric):
    fabric.profiles[0]["match"] = "name != 'b'"
    fabric.server("e")
    fabric.update()
    assert (fabric.stored()["b"], fabric.stored()["e"]) == (["10.1.1.10"], ["10.1.1.13"])
    fabric.update(readdress_nodes="b")
    assert "b" not in fabric.stored()


def test_a_moved_node_is_a_problem_until_it_is_readdressed(fabric):
    fabric.move(fabric.nodes["c"], 2)
    (problem,) = fabric.update()
    assert problem.startswith("error: c: it has moved from segment 'leaf1' to 'leaf2'")
    assert "rackwire_readdress_nodes=c" in problem
    assert fabric.writes == []
    assert fabric.ports("tor-2") == {}
    assert "nodes/c/network_data.json" not in fabric.render()

    assert fabric.update(readdress_nodes="c, d") == []
    assert fabric.stored() == {"b": ["10.1.1.10"], "c": ["10.1.2.10"], "d": ["10.1.1.12"]}
    assert fabric.update(readdress_nodes="c") == fabric.writes == []


@pytest.mark.parametrize("named", ["d", "b,d"])
def test_every_reader_refuses_both_holders_of_a_duplicate(fabric, named):
    fabric.nodes["d"]["extra"] = deepcopy(fabric.nodes["b"]["extra"])
    assert [problem.split(": ")[:2] for problem in fabric.update()] == [["error", "b"], ["error", "d"]]
    assert [plan.node.name for plan in fabric.plans().plans.values()] == ["c"]
    assert [port["node"] for port in fabric.ports().values()] == ["c"]
    assert "b and d both hold it" in fabric.problems(nodes="b")[0]

    assert fabric.update(readdress_nodes=named) == []
    assert fabric.stored() == {"b": ["10.1.1.10"], "c": ["10.1.1.11"], "d": ["10.1.1.12"]}


def test_a_switchs_own_address_on_a_node_is_a_duplicate(fabric):
    fabric.switches["tor-2"]["gateway_addresses"] = "10.1.1.10"
    assert fabric.problems() == ["error: b: its address 10.1.1.10 is a duplicate of switch tor-2"]
    assert fabric.update(readdress_nodes="b") == []
    assert fabric.stored()["b"] == ["10.1.1.13"]


@pytest.mark.parametrize(
    ("fixed", "message"),
    [
        ({"new": "10.1.1.10"}, "is held by b"),
        ({"new": "10.1.1.1"}, "is the gateway of subnet s1_1"),
        ({"new": "10.1.2.50"}, "is no host's address in network ctl on its segment (10.1.1.0/24)"),
        ({"new": "10.1.1.50", "later": "10.1.1.50"}, "is also fixed for 'later'"),
    ],
)
def test_a_bad_fixed_address_stops_only_the_node_that_asks(fabric, fixed, message):
    fabric.server("new")
    problems = fabric.update(fixed_addresses={name: {"ctl": address} for name, address in fixed.items()})
    (problem,) = [problem for problem in problems if problem.startswith("error")]
    assert problem.startswith(f"error: new: its fixed address {fixed['new']} {message}")


def test_a_new_fixed_address_waits_for_the_user_to_ask(fabric):
    fabric.variables["fixed_addresses"] = {"b": {"ctl": "10.1.1.5"}}
    assert "it holds 10.1.1.10, but its fixed address is 10.1.1.5" in fabric.update()[0]
    assert fabric.update(readdress_nodes="b") == []
    assert fabric.stored()["b"] == ["10.1.1.5"]


@pytest.mark.parametrize("change", [{"version": 2}, {"addresses": ["10.1.1.10"]}])
def test_an_unreadable_store_is_kept_and_its_addresses_stay_taken(fabric, change):
    fabric.nodes["b"]["extra"]["rackwire"].update(change)
    new = fabric.server("new")
    (problem,) = fabric.update()
    assert problem.startswith("error: b: extra.rackwire: ")
    assert [write.node for write in fabric.writes] == ["new"]
    assert new["extra"]["rackwire"]["addresses"] == {"ctl": ["10.1.1.13"]}
    assert fabric.update(readdress_nodes="b") == []


def test_a_busy_node_is_written_to_only_when_named(fabric):
    fabric.server("a", maintenance=True), fabric.server("e")
    shown = fabric.render()["nodes/e/network_data.json"]["networks"][0]["ip_address"]
    assert fabric.update()[0].startswith("warning: a: not updated, because it is in maintenance")
    assert fabric.stored()["e"] == [shown]
    assert fabric.update(nodes="a") == []
    assert fabric.stored()["a"] == ["10.1.1.14"]


def test_an_unknown_node_to_readdress_is_an_error(fabric):
    assert fabric.update(readdress_nodes="bb")[0].startswith("error: rackwire_readdress_nodes: Ironic has no node 'bb'")


def test_only_stored_addresses_reach_a_node(fabric):
    fabric.server("new")
    plans = fabric.plans()
    assert list(map(str, plans.problems)) == ["new: Ironic holds no address for it on ctl. Run update_ironic first."]
    plan = plans.plans[fabric.nodes["b"]["uuid"]]
    assert (plan.profile, plan.segment, str(*plan.addresses["ctl"])) == ("compute", "leaf1", "10.1.1.10")
    assert plan.nics == {"nic1": fabric.ironic["ports"][0]["address"]}


def test_the_filter_keeps_what_a_host_has():
    requests = [
        {"name": "c", "segment": "leaf1", "networks": ["ctl"], "addresses": {"ctl": "10.1.1.10"}},
        {"name": "b", "segment": "leaf2", "networks": [{"network": "ctl"}]},
        {"name": "a", "segment": "leaf1", "networks": "ctl"},
    ]
    assert allocate_addresses(requests, [network("ctl", 1)], reserved=["10.1.1.11"]) == {
        "a": {"ctl": ["10.1.1.12"]},
        "b": {"ctl": ["10.1.2.10"]},
        "c": {"ctl": ["10.1.1.10"]},
    }
    with pytest.raises(AnsibleFilterError, match="c and d both hold it"):
        allocate_addresses([*requests, requests[0] | {"name": "d"}], [network("ctl", 1)])


def test_another_shards_nodes_keep_their_addresses_and_get_no_new_ones():
    fabric = Routed([network("ctl", 1)])
    fabric.server("theirs", shard="b", extra={"rackwire": {"version": 1, "addresses": {"ctl": ["10.1.1.10"]}}})
    fabric.server("their-new-one", shard="b")
    fabric.server("ours", shard="a")
    assert fabric.update(ironic_shards="a") == []
    assert fabric.stored() == {"theirs": ["10.1.1.10"], "ours": ["10.1.1.11"]}
