"""Only the switch that was meant is changed."""

import pytest

from tests.harness.fleet import access, lacp, trunk
from tests.harness.site import ANY_NUMBER, subnet

UNKNOWN_IDS = ("02:00:5e:00:53:01", "02:00:5e:00:53:02")


@pytest.fixture
def racks(site, model):
    """Two switches, each with a server, a bond and a gateway of its own. No run has configured them yet."""
    leaves = [site.add_switch(segment=f"leaf{n}", manage_gateways=model.can("gateways")) for n in (1, 2)]
    site.route(*(subnet(f"10.1.{n}.0/24", f"10.1.{n}.1", 120, f"leaf{n}") for n in (1, 2)))
    for leaf in leaves:
        number = leaf.number
        site.server(f"web-0{number}", leaf, 1, access(100 * number))
        cables = [(leaf, 2 * number), (leaf, 2 * number + 1)]
        site.bond(site.ironic.node(f"db-0{number}"), cables, lacp(trunk(100 * number, 300)))
    return leaves


def swap_addresses(site, first, second):
    site.reached_as = {first.name: second, second.name: first}


@pytest.mark.parametrize("is_live", [True, False], ids=["live", "blank"])
def test_a_switch_that_has_the_chassis_id_of_another_is_refused(site, racks, is_live):
    if is_live:
        site.settle()
    swap_addresses(site, *racks)
    before = site.snapshot()
    report = site.apply(max_resets=ANY_NUMBER)
    assert site.snapshot() == before
    for meant, reached in (racks, reversed(racks)):
        assert report.refuses(meant) and report.errors(meant.name, reached.name, reached.chassis_id)


def test_a_run_that_is_limited_to_one_switch_still_knows_the_id_of_the_other(site, racks):
    swap_addresses(site, *racks)
    before = site.snapshot()
    report = site.apply(limit=["tor-1"])
    assert site.snapshot() == before
    assert report.refuses(racks[0])


def test_a_single_operation_does_not_reach_the_wrong_switch(site, model, racks):
    site.settle()
    swap_addresses(site, *racks)
    before = site.snapshot()
    report = site.operate("disable_port", {"switch_id": "tor-1", "port_name": model.port(1)})
    assert site.snapshot() == before
    assert report.refuses(racks[0])


def report_unknown_ids(site, racks):
    for leaf, chassis_id in zip(racks, UNKNOWN_IDS, strict=True):
        leaf.switch.chassis_id = chassis_id


def go_by_names_alone(site, racks):
    names = {leaf.chassis_id: leaf.name for leaf in racks}
    for port in site.ironic["ports"]:
        link = port["local_link_connection"]
        link["switch_info"] = names[link["switch_id"]]
    site.variables["switch_id"] = None
    for variables in site.host_variables.values():
        del variables["switch_id"]


@pytest.mark.parametrize("without_proof", [report_unknown_ids, go_by_names_alone])
def test_a_switch_whose_markers_are_all_of_another_switchs_ports_is_refused(site, racks, without_proof):
    site.settle()
    without_proof(site, racks)
    swap_addresses(site, *racks)
    before = site.snapshot()
    report = site.apply(max_resets=ANY_NUMBER)
    assert site.snapshot() == before
    assert all(report.refuses(leaf) for leaf in racks)


def test_a_blank_switch_with_an_unknown_chassis_id_is_refused(site, racks):
    report_unknown_ids(site, racks)
    before = site.snapshot()
    assert site.apply().errors("tor-1", UNKNOWN_IDS[0], "rackwire_switch_id") and site.snapshot() == before


def test_an_unknown_chassis_id_is_a_warning_where_the_markers_show_the_switch(site):
    tor = site.add_switch()
    site.server("web-01", tor, 1, access(100))
    site.settle()
    tor.switch.chassis_id = UNKNOWN_IDS[0]
    site.server("web-02", tor, 2, access(200))
    report = site.apply()
    assert report.status == 0 and site.port(tor, 2).vlans == {200}
    assert report.warnings(tor.name, UNKNOWN_IDS[0])


def test_a_port_whose_switch_has_our_name_but_another_id_is_a_warning_with_both_ids(site):
    tor = site.add_switch()
    (port,) = site.ironic.ports_of(site.server("web-01", tor, 1, access(100)))
    port["local_link_connection"] |= {"switch_id": UNKNOWN_IDS[0], "switch_info": "tor-1.dc2.example.com"}
    report = site.apply()
    assert report.warnings(UNKNOWN_IDS[0], tor.chassis_id)
