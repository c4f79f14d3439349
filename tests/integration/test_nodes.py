"""The inventory plugin, and apply_nodes as far as it goes without a node. Molecule's scenarios have the rest."""

import json
import re

import pytest

from tests.harness.fleet import SWITCH_ID, Records
from tests.lab.ironic import free_port
from tests.lab.models import MODELS

FABRIC = {
    "rackwire_ironic_files": "{{ inventory_dir }}/fleet.json",
    "rackwire_networks": [
        {"name": "api", "subnets": [{"name": "api", "segment": "leaf-1", "vlan": 20, "cidr": "172.19.1.0/24"}]},
        {"name": "data", "subnets": [{"name": "data", "segment": "leaf-1", "vlan": 30, "cidr": "172.20.1.0/24"}]},
    ],
    "rackwire_profiles": [
        {
            "name": "compute",
            "match": "resource_class == 'compute'",
            "links": [{"link": "pxe", "network": "api", "subports": ["data"]}],
        }
    ],
}


@pytest.fixture
def fleet(project):
    records = Records()
    for number, name in enumerate(("web-01", "web-02", "web-03"), 1):
        addresses = {"api": [f"172.19.1.1{number}"], "data": [f"172.20.1.1{number}"]}
        stored = {"version": 1, "segment": "leaf-1", "addresses": addresses}
        records.server(name, f"Gi1/0/{number}", resource_class="compute", extra={"rackwire": stored})
    records.server("spare", "Gi1/0/9", state="clean wait", resource_class="{{ 7 * 7 }}")
    project.write("group_vars/all.yml", FABRIC)
    project.switches["tor"] = MODELS["ios-xe"].host_variables(free_port())
    project.switches["tor"] |= {"rackwire_switch_id": SWITCH_ID, "rackwire_segment": "leaf-1"}
    return records


def prepare(project, fleet, **options):
    project.write("fleet.json", json.dumps(fleet))
    project.write("ironic.yml", {"plugin": "rackwire.fabric.ironic", **options})


def listing(project, *options):
    run = project.command(
        "ansible-inventory", "-i", "inventory.yml", "-i", "ironic.yml", "--list", "--export", *options
    )
    text = run.output[run.output.index('{\n    "_meta"') :]
    listed = json.loads(text, object_hook=lambda each: each.get("__ansible_unsafe", each))
    return listed, listed["_meta"]["hostvars"], " ".join(run.output.split())


def test_nodes_are_listed_with_their_address_and_groups(project, fleet):
    keyed = [{"key": "ironic_profile or 'none'", "prefix": "kind"}]
    prepare(project, fleet, compose={"data_address": "ironic_addresses.data[0]"}, keyed_groups=keyed)
    groups, hosts, _ = listing(project)
    for group in ("profile_compute", "segment_leaf_1", "state_active", "kind_compute"):
        assert groups[group]["hosts"] == ["web-01", "web-02", "web-03"]
    assert groups["state_clean_wait"]["hosts"] == groups["kind_none"]["hosts"] == ["spare"]
    assert (hosts["web-01"]["ansible_host"], hosts["web-01"]["data_address"]) == ("172.19.1.11", "172.20.1.11")
    assert "ansible_host" not in hosts["spare"]
    assert hosts["spare"]["ironic_node"]["resource_class"] == "{{ 7 * 7 }}"


def test_faulty_data_gives_no_address_and_takes_over_no_switch(project, fleet):
    fleet["nodes"][1]["extra"] = fleet["nodes"][0]["extra"]
    fleet["nodes"][2]["name"] = "tor"
    prepare(project, fleet, address_network="data")
    groups, hosts, output = listing(project)
    assert "web-01: another node holds its address 172.20.1.11 too" in output
    assert not {"ansible_host"} & {*hosts["web-01"], *hosts["web-02"]}
    assert "tor" not in groups["nodes"]["hosts"]
    assert hosts["tor"]["ansible_host"] == "127.0.0.1"


def test_the_cache_stands_in_for_ironic_until_it_is_flushed(project, fleet):
    cache = {"cache": True, "cache_plugin": "jsonfile", "cache_connection": str(project.directory / "cache")}
    prepare(project, fleet, **cache)
    assert "spare" in listing(project)[1]
    fleet.delete(fleet["nodes"][-1])
    prepare(project, fleet, **cache)
    assert "spare" in listing(project)[1]
    assert "spare" not in listing(project, "--flush-cache")[1]


def test_an_unknown_address_network_is_refused(project, fleet):
    prepare(project, fleet, address_network="dta")
    assert "there is no network 'dta'. Did you mean data?" in listing(project)[2]


def apply_nodes(project, fleet, *options, **variables):
    """Every node is a closed port on loopback."""
    prepare(project, fleet, compose={"ansible_host": "'127.0.0.1'", "ansible_port": str(free_port())})
    return project.run("apply_nodes", "-i", "ironic.yml", *options, **variables)


def unreachable(run):
    return nodes_in(run, "cannot be reached")


def nodes_in(run, words):
    """The nodes that the lines with these words name. Alike problems share a line."""
    return re.findall(r"web-0\d", " ".join(line for line in run.summary if words in line))


def test_a_failed_batch_stops_the_rollout(project, fleet):
    project.variables["rackwire_node_serial"] = "2"
    run = apply_nodes(project, fleet)
    assert run.code
    assert unreachable(run) == ["web-01", "web-02"]
    assert "warning: the rollout stopped, because web-01, web-02 failed" in "\n".join(run.summary)
    assert run.count("failed") == 2


def test_check_mode_tries_every_node_but_those_to_be_left_alone(project, fleet):
    fleet["nodes"][0]["maintenance"] = True
    run = apply_nodes(project, fleet, "--check")
    assert unreachable(run) == ["web-02", "web-03"]
    assert "web-01: its network is left alone, because it is in maintenance" in "\n".join(run.summary)


def test_a_node_without_an_address_stops_only_itself(project, fleet):
    fleet["nodes"][0]["extra"] = {}
    run = apply_nodes(project, fleet)
    line = "error: web-01: Ironic holds no address for it on api, data [address-not-stored]. Run update_ironic first."
    assert line in run.summary
    assert unreachable(run) == ["web-02"]


def test_site_leaves_alone_the_nodes_of_a_switch_that_failed(project, fleet):
    prepare(project, fleet, compose={"ansible_host": "'127.0.0.1'", "ansible_port": str(free_port())})
    run = project.run("site", "-i", "ironic.yml", "--check")
    assert run.code
    assert nodes_in(run, "its switch ports are not as intended") == ["web-01", "web-02", "web-03"]
    assert unreachable(run) == []


def test_bad_settings_fail_before_any_node_is_tried(project, fleet):
    run = apply_nodes(project, fleet, rackwire_node_serial="0", rackwire_node_provider="nmstat")
    assert run.code
    assert "'0' is not a batch size" in run.output
    assert "Did you mean nmstate?" in run.output
    assert "Configure the node's network" not in run.output


def test_a_blank_extra_variable_hides_nothing_from_the_inventory_plugin_or_the_rollout(project, fleet):
    project.variables["rackwire_node_serial"] = "2"
    run = apply_nodes(project, fleet, rackwire_node_serial="", rackwire_profiles="", rackwire_networks="")
    assert unreachable(run) == ["web-01", "web-02"]
    assert "profile_compute" in listing(project, "-e", "rackwire_profiles=")[0]


def test_the_home_of_no_user_is_named(project, fleet):
    prepare(project, fleet, files=["~nobody-here/fleet.json"])
    assert "there is no user 'nobody-here'" in listing(project)[2]
