"""A render that knows less than the one before it damages none of that one's files."""

import json

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.records import records_from
from ansible_collections.rackwire.fabric.plugins.plugin_utils.jobs.render import rendering_of
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.files import synchronise
from tests.harness.fleet import access
from tests.harness.routed import Routed, network, profile

RELAY = {"dhcp_relay": ["10.9.9.9"]}
DHCP = "dhcp/dnsmasq.conf"


class Rendered(Routed):
    def __init__(self, directory):
        super().__init__([network("ctl", 1, **RELAY), network("api", 2, **RELAY)])
        self.directory = directory
        places = {"a": (1, "east"), "b": (1, "west"), "c": (2, "east")}
        self.nodes = {name: self.server(name, leaf, shard=shard) for name, (leaf, shard) in places.items()}
        self.update()
        self.whole = self.write()

    def write(self, hosts=None, **variables):
        """Render into the folder, and give all that is there afterwards."""
        rendering = rendering_of(self.fabric(hosts, **variables), records_from(self.ironic), (), self.directory)
        synchronise(self.directory, rendering.files, rendering.outdated, write=True)
        self.said = " ".join(map(str, rendering.problems))
        paths = (path for path in self.directory.rglob("*.*") if path.name != "problems.json")
        return {str(path.relative_to(self.directory)): path.read_text() for path in paths}

    def phases(self, host="tor-1"):
        ports = json.loads((self.directory / f"switches/{host}.json").read_text())["ports"]
        return {entry["node"]: entry["phase"] for entry in ports.values()}

    def store(self, name, **addresses):
        self.nodes[name]["extra"]["rackwire"]["addresses"] |= addresses


@pytest.fixture
def fabric(tmp_path):
    fabric = Rendered(tmp_path)
    assert len(fabric.whole) == 9 and fabric.whole[DHCP].count("dhcp-host") == 6
    return fabric


@pytest.mark.parametrize(
    "part", [{"nodes": "a"}, {"nodes": "nobody"}, {"ironic_shards": "east"}, {"ironic_shards": "west", "nodes": "b"}]
)
def test_some_of_the_nodes(fabric, part):
    assert fabric.write(**part) == fabric.whole


def test_a_named_node_changes_in_files_that_are_whole_also_in_a_new_folder(fabric, tmp_path):
    fabric.directory = tmp_path / "new"
    fabric.write(nodes="a", phase="idle", idle_network=access(9))
    assert fabric.phases() == {"a": "idle", "b": "tenant"} and fabric.phases("tor-2") == {"c": "tenant"}


def test_a_shard_updates_its_own_entries(fabric):
    fabric.nodes["a"]["provision_state"] = fabric.nodes["b"]["provision_state"] = "available"
    fabric.write(ironic_shards="east", idle_network=access(9))
    assert fabric.phases() == {"a": "idle", "b": "tenant"}


@pytest.mark.parametrize("host", ["tor-1", "tor-2"])
def test_a_job_slice(fabric, host):
    assert fabric.write([host]) == fabric.whole and "job slice" in fabric.said


def test_a_retired_switch_is_no_slice(fabric):
    fabric.ironic.delete(fabric.nodes["c"])
    left = fabric.write(["tor-1"])
    assert left[DHCP].count("dhcp-host") == 4 and "nodes/c/network_data.json" not in left and not fabric.said


def test_without_the_networks_variables(fabric):
    assert fabric.write(networks=None, profiles=None) == fabric.whole
    assert "this run has no networks" in fabric.said and "rackwire_profiles is not set" in fabric.said


def test_without_one_of_the_networks(fabric):
    assert fabric.write(networks=fabric.networks[:1], profiles=[profile()])[DHCP] == fabric.whole[DHCP]
    assert "no network api" in fabric.said


def test_with_an_ironic_that_shows_nothing(fabric):
    for node in fabric.nodes.values():
        fabric.ironic.delete(node)
    assert fabric.write() == fabric.whole and "shows no node" in fabric.said


@pytest.mark.parametrize("spoilt", ["10.1.1.1x", "10.77.1.10", "10.1.1.11"], ids=["unreadable", "outside", "b's"])
def test_a_node_with_a_bad_address_loses_nothing(fabric, spoilt):
    fabric.store("a", ctl=[spoilt])
    assert fabric.write() == fabric.whole and "a: " in fabric.said


def test_what_is_really_gone_is_removed(fabric):
    fabric.ironic.delete(fabric.nodes["b"])
    unrelayed = [network("ctl", 1), network("api", 2)]
    left = fabric.write(networks=unrelayed, profiles=[profile("api", match="name == 'a'")])
    assert {name.rpartition("/")[0] for name in left} == {"switches", "nodes/a"}
    assert fabric.phases() == {"a": "tenant"}


def test_the_problems_of_other_nodes_stay_listed_until_they_are_examined(fabric):
    def listed():
        return [each["node"] for each in json.loads((fabric.directory / "problems.json").read_text())]

    fabric.store("c", api=["bad"])
    fabric.write(), fabric.write(nodes="a")
    assert listed() == ["c"] and not fabric.said
    fabric.store("c", api=["10.2.2.10"])
    fabric.write(nodes="c")
    assert listed() == []
