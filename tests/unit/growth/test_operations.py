"""A list of operations is checked once, and then each switch reads only those that may concern it."""

from unittest.mock import patch

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent import from_operations
from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent.shares import read_share, share_out
from ansible_collections.rackwire.fabric.plugins.plugin_utils.jobs.operations import prepare
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.identity import Identity
from tests.harness.fleet import access
from tests.harness.inventory import MemoryInventory
from tests.harness.rack import Rack
from tests.harness.site import Site
from tests.lab.models import DEFAULT_MODEL


@pytest.fixture
def site(tmp_path):
    site = Site(DEFAULT_MODEL, tmp_path)
    site.leaves = [site.add_switch() for _ in range(4)]
    return site


def update(switch, vlan=100):
    return {"operation": "update_port", "switch_id": switch, "port_name": DEFAULT_MODEL.port(1), **access(vlan)}


def vlans(site):
    return [site.port(leaf, 1).untagged for leaf in site.leaves]


def test_each_operation_is_read_twice_however_many_switches_there_are(site):
    operations = [update("tor-1"), update(site.leaves[1].chassis_id, 101), update("tor-3", 102)]
    with patch.object(from_operations, "parse_operation", side_effect=from_operations.parse_operation) as parse:
        assert site.run("change_ports", operations=operations).status == 0
    assert (parse.call_count, vlans(site)) == (6, [100, 101, 102, 1])


def test_an_operation_for_a_switch_outside_the_run_is_still_an_error(site):
    operations = [update("tor-1"), update("tor-4"), update("tor-9")]
    report = site.run("change_ports", operations=operations, limit=["tor-1", "tor-2"])
    assert report.errors("operation 2", "tor-4") and report.errors("operation 3", "tor-9")
    assert vlans(site) == [100, 1, 1, 1]


def test_a_bad_operation_still_stops_every_switch(site):
    assert site.run("change_ports", operations=[update("tor-1"), update("tor-2", 5000)]).errors("operation 2")
    assert vlans(site) == [1] * 4


def test_a_switch_with_a_list_of_its_own_reads_all_of_it():
    listed = [update("tor-1")]
    operations = from_operations.parse_operations(listed, Rack(DEFAULT_MODEL).settings())
    shares = share_out(listed, operations, [Identity(host, frozenset()) for host in ("tor-1", "tor-2")])
    assert shares.numbers_for("tor-1", listed) == {1} and shares.numbers_for("tor-2", listed) == set()
    assert shares.numbers_for("tor-2", [update("tor-2")]) is shares.numbers_for("tor-3", listed) is None


def test_a_switch_is_handed_only_its_own_operations_unless_its_list_may_differ():
    listed = [update("tor-1"), update("tor-2", 101), update("tor-3")]
    common = Rack(DEFAULT_MODEL).variables | {"rackwire_switch_id": None, "rackwire_operations": listed}
    hosts = {"tor-1": common, "tor-2": common, "tor-3": common | {"rackwire_operations": "{{ of_this_rack }}"}}
    handed_out = prepare(MemoryInventory({"switches": hosts}, {}), listed).handed_out
    settings = Rack(DEFAULT_MODEL).settings()
    keys = {host: [each.request.key for each in read_share(share, settings)] for host, share in handed_out.items()}
    assert keys == {"tor-1": ["operation 1"], "tor-2": ["operation 2"]}
