"""Files are made and read only as far as they are needed."""

from dataclasses import replace
from unittest.mock import patch

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.records import records_from
from ansible_collections.rackwire.fabric.plugins.plugin_utils.jobs.render import rendering_of
from ansible_collections.rackwire.fabric.plugins.plugin_utils.journal import files as journal_files
from ansible_collections.rackwire.fabric.plugins.plugin_utils.networks import routes
from ansible_collections.rackwire.fabric.plugins.plugin_utils.node.documents import plans
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report import rendering
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.files import synchronise
from tests.harness.fleet import access
from tests.harness.routed import Routed, network
from tests.harness.site import Site
from tests.lab.models import DEFAULT_MODEL


def fabric_of(leaves, nodes_per_leaf, **keys):
    numbers = range(1, leaves + 1)
    routed = Routed([network("ctl", 1, numbers, **keys)], leaves=numbers)
    for leaf in numbers:
        for number in range(nodes_per_leaf):
            routed.server(f"web-{leaf}-{number}", leaf)
    return routed


def test_render_writes_each_nodes_file_before_it_makes_the_next(tmp_path):
    routed, on_disk = fabric_of(2, 3), []

    def yaml_text(_document):
        on_disk.append(len(list(tmp_path.glob("nodes/*/*.yaml"))))
        return "text"

    with patch.object(rendering, "yaml_text", yaml_text):
        files = rendering_of(routed.fabric(), records_from(routed.ironic)).files
        changes = synchronise(tmp_path, files, (), write=True)
    assert on_disk == list(range(6))
    assert len(changes) == len(files) and {(each.before, each.after) for each in changes} == {("", "")}


def test_a_diff_has_the_texts(tmp_path):
    (tmp_path / "stale").write_text("old")
    changes = synchronise(tmp_path, {"fresh": "new"}, ["stale"], write=False, with_texts=True)
    assert [(each.path.name, each.before, each.after) for each in changes] == [
        ("stale", "old", ""),
        ("fresh", "", "new"),
    ]


def test_routes_are_worked_out_for_each_leaf_and_not_for_each_node():
    with patch.object(plans, "node_routes", side_effect=plans.node_routes) as node_routes:
        assert len(fabric_of(3, 5).render()) > 30
    assert node_routes.call_count == 3


@pytest.mark.parametrize("leaves", [2, 20])
def test_under_a_supernet_no_leaf_looks_at_the_others(leaves):
    with patch.object(routes, "covers", side_effect=routes.covers) as covers:
        fabric_of(leaves, 1, supernets=["10.1.0.0/16"]).render()
    assert covers.call_count == leaves


def test_undo_of_the_last_change_parses_no_earlier_month(tmp_path):
    site = Site(DEFAULT_MODEL, tmp_path)
    tor = site.add_switch()
    site.server("web-01", tor, 1, access(100))
    site.settle()
    journal = journal_files.Journal(tmp_path)
    (entry,) = journal.entries()
    for number in range(50):
        journal.append(replace(entry, id=f"{number:012}", time="2020-03-31T09:30:00.000+00:00"))
    # A later month that has nothing of this fabric is passed over.
    journal.append(replace(entry, id="f" * 12, fabric="other", time="2999-03-31T09:30:00.000+00:00"))
    with patch.object(journal_files, "parse_entry", side_effect=journal_files.parse_entry) as parse:
        assert site.run("undo", undo="last", max_resets=1).status == 0
    assert site.port(tor, 1).vlans == {1} and not [call for call in parse.call_args_list if b'"2020-' in call.args[0]]
