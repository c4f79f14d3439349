import ast
from dataclasses import replace
from pathlib import Path

import pytest

from ansible_collections.rackwire.fabric.plugins.module_utils import node
from ansible_collections.rackwire.fabric.plugins.module_utils.node.devices import devices_of, renamed, route_to
from ansible_collections.rackwire.fabric.plugins.module_utils.node.kernel import (
    Link,
    nic_names,
    parse_links,
    route_commands,
)
from ansible_collections.rackwire.fabric.plugins.module_utils.node.plan import plan
from ansible_collections.rackwire.fabric.plugins.module_utils.node.system import NodeError
from tests.harness.node_configs import ROUTE, ROUTE6, config, kernel

BEFORE = devices_of(config(20))
LINKS = kernel(BEFORE)


def planned(new, **links):
    return plan(BEFORE, devices_of(new), LINKS | links)


def test_the_same_file_changes_nothing_whatever_others_have_added():
    bond = LINKS["bond0"]
    theirs = route_to("192.0.2.0/24", "10.0.0.9", 0)
    bond = replace(bond, addresses=bond.addresses | {"10.0.0.100/32"}, routes=bond.routes | {theirs})
    assert not planned(config(20), bond0=bond, mine=Link("mine", kind="vlan", parent="bond0", vlan_id=99)).changes


def test_another_spelling_of_an_address_is_no_change():
    assert not planned(config(20, addresses=[{"ip_netmask": "FD00:0::0005/64"}, {"ip_netmask": "10.0.0.5/24"}])).changes


@pytest.mark.parametrize(
    "new",
    [
        config(20, routes=[ROUTE, ROUTE6]),
        config(20, routes=[]),
        config(20, mtu=9000),
        config(20, dns_servers=["10.0.0.2"]),
        config(20, addresses=[{"ip_netmask": "10.0.0.5/23"}]),
        config(20, 30),
        config(),
    ],
)
def test_these_apply_live(new):
    assert planned(new).changes
    assert planned(new).interrupted == []


@pytest.mark.parametrize("new", [config(20, bonding_options="mode=active-backup"), config(20, use_dhcp=True)])
def test_a_bond_restarts_with_its_members_and_vlans(new):
    assert planned(new).interrupted == ["eth0", "eth1", "bond0", "vlan20"]


def test_a_nic_that_leaves_is_an_interruption():
    assert "eth1" in planned(config(20, nics=["eth0"])).interrupted


def test_a_route_missing_from_the_kernel_is_a_change():
    found = planned(config(20), bond0=replace(LINKS["bond0"], routes=frozenset()))
    assert set(found.after.splitlines()) - set(found.before.splitlines()) == {"  route 10.9.0.0/16 via 10.0.0.1"}


def test_a_vlan_missing_from_the_kernel_is_started():
    found = plan(BEFORE, BEFORE, {name: link for name, link in LINKS.items() if name != "vlan20"})
    assert (found.start, found.interrupted) == (("vlan20",), [])


def test_only_our_vlan_and_its_twin_are_removed():
    twin, other = (Link(f"bond0.{vlan}", kind="vlan", parent="bond0", vlan_id=vlan) for vlan in (30, 40))
    found = planned(config(30), **{twin.name: twin, other.name: other})
    assert (found.remove, found.interrupted) == (("bond0.30", "vlan20"), ["bond0.30"])


def test_the_address_that_replaces_the_controllers_is_on_the_bond():
    leased = {"eth0": Link("eth0", addresses=frozenset({"10.0.0.200/24"})), "eth1": Link("eth1")}
    assert plan({}, BEFORE, leased).moved("10.0.0.200") == "10.0.0.5"
    assert plan(BEFORE, BEFORE, LINKS).moved("10.0.0.5") is None


def test_a_new_next_hop_comes_before_the_old_one_goes():
    old, new = route_to("::/0", "fd00::1", 1024), route_to("::/0", "fd00::2", 0)
    assert [" ".join(each) for each in route_commands(Link("eth0", routes=frozenset({old})), [new], [old])] == [
        "-6 route prepend ::/0 via fd00::2 dev eth0",
        "-6 route del ::/0 via fd00::1 dev eth0",
    ]


def test_a_bonds_member_is_found_by_its_permanent_mac():
    def entry(name, **more):
        return {"ifname": name, "address": "52:54:00:00:00:0a", "flags": ["UP"], "mtu": 1500, **more}

    member = {"info_slave_data": {"perm_hwaddr": "52:54:00:00:00:0b"}}
    links = parse_links([entry("a"), entry("b", linkinfo=member), entry("bond0", linkinfo={"info_kind": "bond"})], {})
    assert nic_names({"nic1": "52:54:00:00:00:0B", "nic2": "52:54:00:00:00:0a"}, links) == {"nic1": "b", "nic2": "a"}
    with pytest.raises(NodeError, match="no NIC has the MAC address 52:54:00:00:00:0c"):
        nic_names({"nic1": "52:54:00:00:00:0c"}, links)


def test_a_metric_goes_where_ifcfg_heeds_it():
    (bond,) = renamed(config(routes=[ROUTE | {"metric": 50}]), {})["network_config"]
    assert bond["routes"] == [ROUTE | {"route_options": "metric 50"}]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (config(5000), "5000 is not a VLAN ID"),
        (config(20, 20), "has vlan20 twice"),
        (config(name="../x"), "cannot name an interface"),
        (config(type="team"), "has a team"),
        (config(routes=[ROUTE | {"route_table": 2}]), "another table"),
        (config(addresses=[{"ip_netmask": "10.0.0.500/24"}]), "malformed"),
        ({}, "'network_config' is missing"),
    ],
)
def test_a_bad_file_is_refused(bad, message):
    with pytest.raises(NodeError, match=message):
        devices_of(renamed(bad, {}))


@pytest.mark.parametrize("path", sorted(Path(node.__file__).parent.glob("*.py")), ids=lambda path: path.name)
def test_what_runs_on_nodes_is_python_3_9(path):
    assert ast.parse(path.read_text(), feature_version=(3, 9)).body
