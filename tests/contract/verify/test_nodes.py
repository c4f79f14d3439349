"""What `verify` says of a node that it is asked about."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.fleet import build_fleet
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.records import records_from
from ansible_collections.rackwire.fabric.plugins.plugin_utils.verify.nics import NicFinder
from ansible_collections.rackwire.fabric.plugins.plugin_utils.verify.node_lines import node_lines
from ansible_collections.rackwire.fabric.plugins.plugin_utils.verify.nodes import examine_nodes, without_superseded
from tests.harness.fleet import OTHER_SWITCH_ID, access, lacp, trunk
from tests.harness.rack import Rack, only


@pytest.fixture
def rack(model):
    rack = Rack(model, model.lldp())
    rack.node = rack.ironic.server("web-01", model.port(1), access(100))
    rack.settle()
    return rack


def ask(rack, name="web-01"):
    """The verdict, each problem's severity and code, and the lines."""
    result, settings = rack.verify(nodes=name), rack.settings(nodes=name)
    fleet = build_fleet(records_from(rack.ironic))
    finder = NicFinder([result], rack.directory(settings), settings.design, fleet)
    report = only(list(examine_nodes(fleet, settings.scope, finder, result.problems)))
    problems = [*without_superseded(result.problems, report.findings), *report.findings]
    return report.verdict, sorted(f"{each.severity} {each.code}" for each in problems), list(node_lines(report))


def test_every_nic_is_listed_and_spares_do_not_fail_a_node_that_works(rack, model):
    rack.ironic.bond(rack.node, [model.port(2), model.port(3)], lacp(trunk(100, 200)))
    rack.settle()
    rack.ironic.port(rack.node, model.port(4))
    rack.ironic.port(rack.node, "x", local_link_connection={})
    rack.ironic.port(rack.node, model.port(5), switch_id=OTHER_SWITCH_ID)
    rack.ironic.port(rack.node, model.port(6), switch_id="02:00:00:00:00:09")
    verdict, problems, (first, headings, *rows) = ask(rack)
    assert (verdict, first) == ("can talk", "web-01 (active, tenant phase): can talk")
    assert problems == ["warning node-left-alone", "warning unknown-switch", "warning unmanaged"]
    assert rows[0].split()[1:] == ["tor-1", model.port(1), "up", "-", "100", "-"]
    assert rows[1][headings.index("BOND") :].startswith(f"web-01-bond0 ({model.channel(1)})  100 + tagged 200")
    notes = ["unmanaged", "no cable in Ironic", "switch not in this run", "switch not in the inventory"]
    assert [row[headings.index("NOTE") :] for row in rows] == ["", "", "", *notes]


def test_a_quarantine_fails_it_once_in_any_state(rack):
    rack.operate({"operation": "disable_port", "node": "web-01"})
    assert ask(rack)[:2] == ("cannot talk", ["error quarantined"])
    rack.node["provision_state"] = "available"
    assert "error quarantined" in ask(rack)[1]


def test_a_link_that_is_down_counts_in_maintenance_but_not_before_deployment(rack, model):
    rack.switch.links_down.add(model.port(1))
    assert ask(rack)[:2] == ("cannot talk", ["error no-link"])
    rack.node["maintenance"] = True
    assert ask(rack)[:2] == ("cannot talk", ["error no-link", "warning node-left-alone"])
    rack.node.update(maintenance=False, provision_state="available")
    rack.settle()
    assert ask(rack)[:2] == ("not deployed, so its links are not judged", [])


@pytest.mark.parametrize("asked", [access(200), trunk(100, 200)], ids=["untagged", "tagged"])
def test_a_node_in_maintenance_can_talk_only_on_the_vlans_that_ironic_asks_for(rack, model, asked):
    rack.ironic.bond(rack.node, [model.port(2), model.port(3)], lacp(trunk(100, 200)))
    rack.settle()
    rack.node["maintenance"] = True
    assert ask(rack)[:2] == ("can talk", ["warning node-left-alone"])
    rack.ironic["ports"][0]["extra"]["switchport"] = asked
    assert ask(rack)[:2] == ("has errors", ["error drift", "warning node-left-alone"])


def test_a_node_without_settings_or_ports_fails(rack, model):
    rack.ironic.server("old", model.port(2))
    assert ask(rack, "old")[:2] == ("cannot be shown to talk", ["error unmanaged"])
    new = rack.ironic.server("new", model.port(3), state="available")
    rack.settle()
    new["provision_state"] = "active"
    assert ask(rack, "new")[:2] == ("cannot talk", ["error unmanaged"])
    rack.ironic.node("bare")
    assert ask(rack, "bare")[1] == ["error cable-unknown"]


def test_addresses_are_on_the_nic_that_carries_their_network(model):
    subnets = [{"name": "v4", "vlan": 20, "cidr": "10.0.0.0/24"}]
    profiles = [{"name": "all", "links": [{"link": "pxe", "network": "api"}]}]
    rack = Rack(model, networks=[{"name": "api", "subnets": subnets}], profiles=profiles)
    stored = {"version": 1, "addresses": {"api": ["10.0.0.10"], "gone": ["10.9.0.1"]}}
    node = rack.ironic.server("web-01", model.port(1), extra={"rackwire": stored})
    rack.ironic.port(node, "x\n", pxe_enabled=False)
    _, _, first, second, others = ask(rack)[2]
    assert "10.0.0.10" in first and "10.0.0.10" not in second and "10.9.0.1" in others and second.isprintable()
