"""A variable that is misspelt or missing does not switch a safeguard off in silence."""

import re
from pathlib import Path

import pytest
import yaml

from tests.harness.fleet import access

README = Path(__file__).parents[3] / "README.md"
NEAR_MISSES = {
    "alowed_vlans": "9-14",
    "denied_vlan": "100",
    "tenant_vlan": "200-299",
    "allowed_port": [],
    "deneid_ports": "*",
    "portchannel_allowed": False,
    "max_reset": 0,
    "aproved_plan": "plan-0123456789abcdef",
}


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_a_near_miss_of_a_policy_or_a_guard_stops_the_run(site, name):
    site.server("web-01", site.add_switch(), 1, access(100))
    before = site.snapshot()
    report = site.apply(**{name: NEAR_MISSES[name]})
    assert site.snapshot() == before
    assert report.status != 0 and report.errors(f"rackwire_{name}")


def test_a_near_miss_on_one_switch_stops_them_all(site):
    site.server("web-01", site.add_switch(), 1, access(100))
    site.server("web-02", site.add_switch(alowed_vlans="9-14"), 1, access(100))
    before = site.snapshot()
    report = site.apply()
    assert site.snapshot() == before
    assert report.status != 0 and report.errors("rackwire_alowed_vlans")


def test_a_near_miss_of_a_policy_stops_a_single_operation(site, model):
    tor = site.add_switch()
    before = site.snapshot()
    keys = {"switch_id": tor.name, "port_name": model.port(1), **access(100)}
    report = site.operate("update_port", keys, alowed_vlans="9-14")
    assert site.snapshot() == before
    assert report.status != 0 and report.errors("rackwire_alowed_vlans")


def test_an_unknown_node_to_adopt_is_a_warning(site):
    tor = site.add_switch()
    site.server("web-01", tor, 1, access(100))
    report = site.apply(adopt="wbe-01")
    assert report.status == 0 and site.port(tor, 1).vlans == {100}
    assert report.warnings("wbe-01")


@pytest.mark.parametrize("state", ["cleaning", "clean wait"])
def test_cleaning_without_a_cleaning_network_is_a_warning(site, state):
    del site.variables["cleaning_network"]
    node = site.server("web-01", site.add_switch(), 1, access(100))
    site.settle()
    node["provision_state"] = state
    report = site.apply()
    assert report.warnings(("web-01", "rackwire_cleaning_network"))


def test_the_readmes_inventory_has_a_cleaning_network():
    examples = [yaml.safe_load(text) for text in re.findall(r"```yaml\n(.*?)```", README.read_text(), re.DOTALL)]
    inventory = next(example for example in examples if "switches" in example)
    assert inventory["all"]["vars"].get("rackwire_cleaning_network")


def test_a_switch_whose_only_change_is_refused_is_not_said_to_have_nothing_to_change(site):
    site.server("web-01", site.add_switch(), 1, access(100))
    site.add_switch()
    lines = site.apply(denied_vlans=100).lines
    assert lines[:2] == ("tor-2: nothing to change", "tor-1: not changed, but see the errors")
