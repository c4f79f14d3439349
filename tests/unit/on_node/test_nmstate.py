"""What we say of a change with nmstate, and what os-net-config's real provider would hand to libnmstate for it."""

import json
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest
from os_net_config import objects

from ansible_collections.rackwire.fabric.plugins.module_utils.node.devices import route_to
from ansible_collections.rackwire.fabric.plugins.module_utils.node.nmstate import BOND_OPTIONS
from ansible_collections.rackwire.fabric.plugins.module_utils.node.system import NodeError
from tests.harness.node_configs import ROUTE, ROUTE6, config
from tests.harness.node_documents import rail_documents
from tests.harness.os_net_config import schema_errors
from tests.harness.scratch_node import losses
from tests.lab import containers

CHANGED = config(20, routes=[ROUTE, ROUTE6])


@pytest.fixture
def node(node):
    node.run_network_manager()
    node.has_applied(config(20), "nmstate")
    return node


@pytest.fixture
def state_for(node, monkeypatch):
    """Plan a change, and run the provider without effect on the file that it would get. libnmstate is a stand-in."""
    monkeypatch.syspath_prepend(Path(containers.__file__).with_name("stand_ins"))
    nmstate = import_module("os_net_config.impl_nmstate")
    nothing = {"interfaces": [], "routes": {"config": []}, "route-rules": {"config": []}}
    monkeypatch.setattr(nmstate.netinfo, "show_running_config", lambda: nothing)
    monkeypatch.setattr(nmstate.common, "write_yaml_config", lambda *_: None)
    monkeypatch.setattr(nmstate.common, "noop", True, raising=False)
    monkeypatch.setattr(nmstate.utils, "get_totalvfs", lambda _: 0)
    monkeypatch.setattr(objects, "mapped_nics", lambda _=None: {})

    def state_for(new):
        assert node.begin(new, allow_restart=True)["phase"] == "planned"
        entries = node.handed_over()["network_config"]
        assert schema_errors(entries) == []
        state, provider = {}, nmstate.NmstateNetConfig(noop=True)
        provider.nmstate_apply = lambda part, verify: state.update(part)
        for entry in entries:
            provider.add_object(objects.object_from_json(entry))
        provider.apply()
        return state | {"interfaces": {each["name"]: each for each in state["interfaces"]}}

    return state_for


def add_to_bond(node, addresses=(), routes=()):
    bond = node.links["bond0"]
    node.links["bond0"] = replace(bond, addresses=bond.addresses.union(addresses), routes=bond.routes.union(routes))


def test_the_same_file_needs_no_permission(node):
    assert node.begin(config(20), check=False)["restarts"] == []  # it writes only the drop-ins
    answer = node.begin(config(20))
    assert (answer["phase"], answer["restarts"]) == ("unchanged", [])


@pytest.mark.parametrize("new", [CHANGED, config(20, mtu=9000), config(20, dns_servers=["10.0.0.2"]), config(20, 30)])
def test_no_change_is_called_live(node, new):
    answer = node.begin(new)
    assert (answer["phase"], answer["restarts"]) == ("refused", ["eth0", "eth1", "bond0", "vlan20"])
    assert "With nmstate" in answer["hint"]


def test_nor_is_the_repair_of_a_route(node):
    node.links["bond0"] = replace(node.links["bond0"], routes=frozenset())
    assert node.begin(config(20))["phase"] == "refused"


def test_dns_stays_when_the_file_has_none(node, state_for):
    node.write("/etc/resolv.conf", "search example.org\nnameserver 10.0.0.53\nnameserver fd00::53\nnameserver\n")
    assert state_for(CHANGED)["dns-resolver"]["config"] == {
        "server": ["10.0.0.53", "fd00::53"],
        "search": ["example.org"],
    }


def test_dns_stays_behind_a_local_cache(node, state_for):
    node.write("/etc/resolv.conf", "nameserver 127.0.0.53\n")
    node.write("/run/NetworkManager/no-stub-resolv.conf", "nameserver 10.0.0.53\n")
    assert state_for(CHANGED)["dns-resolver"]["config"]["server"] == ["10.0.0.53"]


def test_our_servers_replace_only_our_own(node, state_for):
    node.has_applied(config(20, dns_servers=["10.0.0.2"]), "nmstate")
    node.write("/etc/resolv.conf", "nameserver 10.0.0.2\nnameserver 10.0.0.53\n")
    state = state_for(config(20, dns_servers=["10.0.0.3"]))
    assert state["dns-resolver"]["config"]["server"] == ["10.0.0.3", "10.0.0.53"]


@pytest.mark.parametrize(("device", "saved"), [("eth9", []), ("bond0", ["10.0.0.53"])])
def test_a_server_from_dhcp_is_saved_only_if_its_lease_ends(node, state_for, device, saved):
    node.write("/etc/resolv.conf", "nameserver 10.0.0.53\n")
    node.run_network_manager(dns_by_device={device: "10.0.0.53"})
    assert state_for(CHANGED)["dns-resolver"]["config"]["server"] == saved


def test_slaac_is_on_where_the_file_asks_for_it(state_for):
    interfaces = state_for(config(20, 30) | {"slaac_interfaces": ["vlan20"]})["interfaces"]
    assert (interfaces["vlan20"]["ipv6"]["enabled"], interfaces["vlan20"]["ipv6"]["autoconf"]) == (True, True)
    assert not interfaces["vlan30"]["ipv6"]["enabled"]


def test_a_node_that_was_left_without_slaac_has_a_change_to_make(node):
    assert node.begin(config(20) | {"slaac_interfaces": ["vlan20"]})["phase"] == "refused"


def test_what_others_saved_is_handed_over_and_what_we_dropped_is_not(node, state_for):
    routes = "10.9.0.0/16 10.0.0.1 0 table=254, 192.0.2.0/24 10.0.0.9, 10.9.0.0/16 10.0.0.1 table=7, 10.8.0.0/16 5"
    node.run_network_manager({"ipv4.addresses": "10.0.0.5/24, 10.0.0.100/32", "ipv4.routes": routes})
    add_to_bond(node, ["10.0.0.100/32"], [route_to("192.0.2.0/24", "10.0.0.9", 300)])
    state = state_for(config(20, routes=[]))
    keys = ("destination", "next-hop-address", "metric", "table-id")
    assert [tuple(map(route.get, keys)) for route in state["routes"]["config"]] == [
        ("192.0.2.0/24", "10.0.0.9", 300, None),
        ("10.9.0.0/16", "10.0.0.1", None, 7),
        ("10.8.0.0/16", None, 5, None),
    ]
    assert [each["ip"] for each in state["interfaces"]["bond0"]["ipv4"]["address"]] == ["10.0.0.5", "10.0.0.100"]
    assert "will not be kept" not in node.begin(config(20, routes=[]))["before"]


def test_the_diff_names_what_cannot_be_handed_over(node):
    node.run_network_manager({"ipv4.routes": "192.0.2.0/24 10.0.0.9 src=10.0.0.5", "ipv4.gateway": "10.0.0.9"})
    add_to_bond(node, ["10.0.0.100/32"], [route_to("192.0.2.0/24", "10.0.0.9", 300)])
    before = node.begin(config(20, addresses=[{"ip_netmask": "10.5.0.5/24"}], routes=[]))["before"]
    assert [line for line in before.splitlines() if line.startswith("#")] == [
        "# someone else's address 10.0.0.100/32 on bond0 will not be kept",
        "# someone else's route 0.0.0.0/0 via 10.0.0.9 on bond0 will not be kept",
        "# someone else's route 192.0.2.0/24 via 10.0.0.9 metric 300 src=10.0.0.5 on bond0 will not be kept",
    ]


@pytest.mark.parametrize(
    ("text", "servers", "search"),
    [
        ("nameserver 127.0.0.1\nnameserver 10.0.0.53\nsearch a.org", ["127.0.0.1", "10.0.0.53"], ["a.org"]),
        ("nameserver 127.0.0.53\nsearch my_lab.example", [], ["my_lab.example"]),
        ("nameserver 10.0.0.53#x\nsearch a.org # old one", ["10.0.0.53"], ["a.org"]),
    ],
)
def test_dns_that_was_written_by_hand_stays(node, state_for, text, servers, search):
    node.write("/etc/resolv.conf", text)
    assert state_for(CHANGED)["dns-resolver"]["config"] == {"server": servers, "search": search}


def test_the_diff_names_dns_that_cannot_be_handed_over(node):
    node.write("/etc/resolv.conf", "nameserver fe80::1%bond0\nsearch . a/b\n")
    assert losses(node.begin(CHANGED)) == ["DNS server fe80::1%bond0", "search domain a/b"]


def test_the_diff_names_a_route_of_another_table_unless_it_is_saved(node):
    node.run_network_manager({"ipv4.routes": "192.0.2.0/24 10.0.0.9 table=7"})
    routes = [f"192.0.2.0/24 via 10.0.0.9 dev bond0 table {table} metric 300" for table in (7, 8)]
    node.install("ip", f'''case "$*" in *-4*) echo "{routes[0]}"; echo "{routes[1]}";; esac''')
    assert losses(node.begin(CHANGED)) == [f"route {routes[1]}"]


def test_a_bond_option_that_the_provider_would_drop_is_refused(node, state_for):
    with pytest.raises(NodeError, match="cannot give bond0 the option lacp_active"):
        node.begin(config(20, bonding_options="mode=802.3ad lacp_active=off"), allow_restart=True)
    provider = import_module("os_net_config.impl_nmstate")
    handed = provider.set_linux_bonding_options(dict.fromkeys([*BOND_OPTIONS, "lacp_active"], 1))
    assert {"mode", *handed["options"]} == BOND_OPTIONS


def rails(prefix="10.8."):
    text = json.dumps(rail_documents(has_ipv6=True)[1]["network_config"])
    return {"network_config": json.loads(text.replace("nic1", "eth0").replace("nic2", "eth1").replace("10.8.", prefix))}


def rules_in(state, *, absent=False):
    rules = (each for each in state["route-rules"]["config"] if (each.get("state") == "absent") == absent)
    return {(each["ip-from"], each["route-table"], each["priority"]) for each in rules}


def test_each_rail_gets_its_address_its_routes_and_a_rule_for_its_own_table(state_for):
    state = state_for(rails())

    assert state["interfaces"]["eth1"]["ipv4"]["address"] == [{"ip": "10.8.2.1", "prefix-length": 31}]
    assert state["interfaces"]["eth1"]["ipv6"]["address"] == [{"ip": "fd00:8:2::3", "prefix-length": 127}]
    routes = [each for each in state["routes"]["config"] if each["next-hop-interface"] == "eth1"]
    assert {(it["destination"], it["next-hop-address"], it.get("metric"), it.get("table-id")) for it in routes} == {
        ("10.8.2.0/24", "10.8.2.0", None, None),
        ("10.8.0.0/16", "10.8.2.0", 2002, None),
        ("0.0.0.0/0", "10.8.2.0", None, 1002),
        ("fd00:8:2::/64", "fd00:8:2::2", None, None),
        ("fd00:8:1::/64", "fd00:8:2::2", 2002, None),
        ("::/0", "fd00:8:2::2", None, 1002),
    }
    assert rules_in(state) == {
        ("10.8.1.1/32", 1001, 1001),
        ("fd00:8:1::3/128", 1001, 1001),
        ("10.8.2.1/32", 1002, 1002),
        ("fd00:8:2::3/128", 1002, 1002),
    }


def test_the_rules_of_a_rails_former_addresses_are_removed_from_its_profile(node, state_for):
    node.has_applied(rails(), "nmstate")

    state = state_for(rails("10.9."))

    assert rules_in(state, absent=True) == {("10.8.1.1/32", 1001, 1001), ("10.8.2.1/32", 1002, 1002)}
    assert ("10.9.2.1/32", 1002, 1002) in rules_in(state)


def test_a_rails_saved_routes_are_not_taken_for_someone_elses(node, state_for):
    node.has_applied(rails(), "nmstate")
    saved = "10.8.2.0/24 10.8.2.0 0 table=254, 10.8.0.0/16 10.8.2.0 2002, 0.0.0.0/0 10.8.2.0 0 table=1002"
    node.run_network_manager({"ipv4.addresses": "10.8.2.1/31", "ipv4.routes": saved}, device="eth1")

    state = state_for(rails("10.9."))

    assert "10.8." not in json.dumps([state["routes"], state["interfaces"]])
    assert losses(node.begin(rails("10.9."), allow_restart=True)) == []
