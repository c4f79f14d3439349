"""Weak evidence does not show a tear-down: a rebuilt Ironic, an old export, or credentials of one project."""

import re
from pathlib import Path

import pytest

from tests.harness.fleet import IDLE, access, lacp, trunk
from tests.harness.site import ANY_NUMBER
from tests.promise.ironic import HOUR, View

DOCS = Path(__file__).parents[3] / "docs"
WEEK_OLD_EXPORT = View(export_age=7 * 24 * HOUR)


def live_servers_shown_as(state, site, tor, count):
    nodes = site.servers(tor, count)
    site.settle()
    for node in nodes:
        node["provision_state"] = state


@pytest.mark.parametrize("state", ["enroll", "manageable"])
def test_an_ironic_that_is_rebuilt_with_the_old_uuids_changes_nothing(site, state):
    live_servers_shown_as(state, site, site.add_switch(), 20)
    before = site.snapshot()
    site.apply()
    assert site.snapshot() == before


@pytest.mark.parametrize("has_settings", [True, False], ids=["with their settings", "without settings"])
def test_no_limit_lets_enrolled_nodes_lose_their_ports(site, model, has_settings):
    live_servers_shown_as("enroll", site, site.add_switch(), 2)
    if not has_settings:
        for port in site.ironic["ports"]:
            port["extra"] = {}
    before = site.snapshot()
    report = site.apply(max_resets=ANY_NUMBER)
    assert site.snapshot() == before
    assert report.naming(model.port(1)) and report.naming(model.port(2))


def test_the_tear_downs_of_an_old_export_count_against_the_limit(site):
    tor = site.add_switch()
    live_servers_shown_as("available", site, tor, 20)
    before = site.snapshot()
    report = site.apply(view=WEEK_OLD_EXPORT)
    assert site.snapshot() == before
    assert report.refuses(tor) and report.digest(tor)


def test_the_tear_downs_of_an_old_export_are_named_once_they_are_allowed(site, model):
    tor = site.add_switch()
    live_servers_shown_as("available", site, tor, 20)
    report = site.apply(view=WEEK_OLD_EXPORT, max_resets=20)
    assert report.status == 0
    for number in range(1, 21):
        assert site.port(tor, number).vlans == {IDLE}
        assert report.warnings(f"web-{number:02}", tor.name, model.port(number), 100, IDLE)


@pytest.mark.parametrize("view", [View(), View(export_age=60)], ids=lambda view: view.kind)
def test_a_tear_down_on_strong_evidence_is_not_counted(site, model, view):
    tor = site.add_switch()
    live_servers_shown_as("available", site, tor, 2)
    report = site.apply(view=view, max_resets=0)
    assert report.status == 0 and site.port(tor, 1).vlans == site.port(tor, 2).vlans == {IDLE}
    assert not report.naming(model.port(1))


def test_credentials_of_one_project_release_no_port_of_another(site, model):
    tor = site.add_switch()
    site.server("web-01", tor, 1, access(100), owner="red")
    site.server("web-02", tor, 2, access(200), owner="blue")
    site.bond(site.ironic.node("db-01", owner="blue"), [(tor, 3), (tor, 4)], lacp(trunk(200, 300)))
    site.settle()
    before = site.snapshot()
    report = site.apply(view=View(project="red"), max_resets=ANY_NUMBER)
    assert site.snapshot() == before
    assert report.warnings(model.port(2)) and report.warnings((model.port(3), model.channel(1)))


def test_credentials_of_one_project_still_serve_its_own_nodes(site):
    tor = site.add_switch()
    site.server("web-02", tor, 2, access(200), owner="blue")
    site.settle()
    site.server("web-01", tor, 1, access(100), owner="red")
    site.apply(view=View(project="red"))
    assert (site.port(tor, 1).vlans, site.port(tor, 2).vlans) == ({100}, {200})


def test_the_docs_ask_for_credentials_that_see_every_node():
    pages = [" ".join(path.read_text().split()) for path in DOCS.glob("*.md") if path.name != "lab.md"]
    assert any(re.search("system[ _-]scope", page, re.IGNORECASE) and "`service`" in page for page in pages)
