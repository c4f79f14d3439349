"""What update_netbox counts as our ports, and what it writes of them."""

import json

import pytest

from tests.harness.fleet import IDLE, access, lacp, trunk
from tests.harness.front import writes
from tests.harness.netbox import TOKEN, on_vlan
from tests.harness.rails import Pod
from tests.harness.tags import translating
from tests.lab.models import MODELS, models_that_can
from tests.promise.ironic import SilentCloud

TRUNK = {"mode": "tagged", "untagged": 100, "tagged": [200]}


@pytest.fixture
def ports(tables, model, device):
    """NetBox's interfaces for ports 1 to 5 and the uplink, by number. It also has the VLANs."""
    tables.vlans(IDLE, 100, 200, 311)
    tables.interface(device, model.uplink, mtu=4000)
    return {number: tables.interface(device, model.port(number)) for number in range(1, 6)}


def update(site, **options):
    return site.run("update_netbox", **options)


def recorded(site, tables, device):
    """What NetBox has after a run that succeeds, apart from the uplink, which is not ours."""
    assert update(site).status == 0
    settings = tables.settings(device)
    assert settings.pop(site.model.uplink) == {"mtu": 4000}
    return settings


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_a_bonds_life_is_recorded_and_no_other_port(site, server, model, tables, leaf, device, ports):
    port = model.port
    leaf.switch.configure(model.vlans(200) + model.access_port(port(5), 200))
    site.server("web-01", leaf, 1, access(100))
    node = site.ironic.node("db-01")
    site.bond(node, [(leaf, 2), (leaf, 3)], lacp(trunk(100, 200)))
    site.settle()
    (lag,) = leaf.switch.aggregates()
    bond = {lag: TRUNK, port(2): {"lag": lag}, port(3): {"lag": lag}}
    assert recorded(site, tables, device) == {port(1): on_vlan(100), **bond}

    server.asked.clear()
    assert update(site).lines == ("NetBox: nothing to change",) and writes(server) == []

    site.ironic.delete(node)
    assert site.apply(allow_loss=True).status == 0
    released = {lag: {"disabled": True}, port(2): on_vlan(IDLE), port(3): on_vlan(IDLE)}
    assert recorded(site, tables, device) == {port(1): on_vlan(100), **released}


@pytest.mark.parametrize("model", models_that_can("pairs"), ids=repr)
def test_each_half_of_a_pair_is_a_lag_of_its_own_device(site, model, tables):
    pair = site.add_pair(100, 200)
    devices = [tables.device(each.name) for each in pair]
    tables.vlans(100, 200)
    members = [tables.interface(each, model.port(1)) for each in devices]
    site.bond(site.ironic.node("db-01"), [(each, 1) for each in pair], lacp(trunk(100, 200)))
    site.settle()
    assert update(site, limit=["tor-2"]).status == 0 and tables.settings(devices[0]) == {}
    assert update(site).status == 0
    assert [each["lag"]["device"] for each in members] == devices
    assert [tables.settings(each["device"])[each["lag"]["name"]] for each in members] == [TRUNK, TRUNK]


def test_a_quarantined_port_is_disabled_unless_it_is_someone_elses(site, model, tables, leaf, device, ports):
    leaf.switch.configure(model.vlans(200) + model.access_port(model.port(2), 200))
    site.server("web-01", leaf, 1, access(100))
    site.settle()
    site.server("old-01", leaf, 2)
    assert site.run("quarantine", nodes="web-01,old-01", adopt=True).status == 0
    assert not site.port(leaf, 2).enabled
    assert recorded(site, tables, device) == {model.port(1): on_vlan(100, disabled=True)}


@pytest.mark.parametrize("model", models_that_can("translation"), ids=repr)
def test_a_translated_vlan_is_recorded_by_the_switchs_own_id(site, model, tables, leaf, device, ports):
    site.server("web-01", leaf, 1, translating({30: 311}))
    site.settle()
    assert recorded(site, tables, device) == {model.port(1): TRUNK | {"tagged": [311]}}


@pytest.mark.parametrize("model", models_that_can("routed_ports", "evpn"), ids=repr)
def test_a_routed_port_has_no_mode(model, tmp_path, server, tables):
    pod = Pod(model, tmp_path)
    leaves = pod.add_leaves()
    pod.gpu("gpu-01", [(each, 1) for each in leaves])
    pod.settle()
    (vlan,) = tables.vlans(100)
    former = {"mode": {"value": "access"}, "untagged_vlan": vlan}
    rails = [tables.interface(tables.device(each.name), model.port(1), **former) for each in leaves]
    assert update(pod, netbox_url=server.url, netbox_token=TOKEN).status == 0
    assert [(each["mode"], each["untagged_vlan"]) for each in rails] == [(None, None)] * 2


@pytest.mark.parametrize("model", models_that_can("port_mtu"), ids=repr)
def test_an_mtu_is_recorded_and_the_default_is_blank_or_its_number(site, model, tables, leaf, device, ports):
    mtu = max(9000, model.routed_mtu + 50)
    site.server("web-01", leaf, 1, access(100, mtu=mtu))
    site.server("web-02", leaf, 2, access(100))
    site.settle()
    ports[2]["mtu"] = 4321
    assert recorded(site, tables, device) == {model.port(1): on_vlan(100, mtu=mtu), model.port(2): on_vlan(100)}


def test_what_netbox_lacks_or_has_twice_is_an_error_and_the_rest_is_written(site, model, tables, leaf, device, ports):
    for number, vlan in ((1, 100), (2, 300), (3, 200), (4, 200), (6, 100)):
        site.server(f"web-{number}", leaf, number, access(vlan))
    site.settle()
    (second,) = tables.vlans(200)
    ports[2]["enabled"] = False
    ports[4].update(mode={"value": "tagged"}, untagged_vlan=second)
    report, port = update(site), model.port
    assert report.status == 2 and len(report.problems) == 3
    assert report.errors(port(2), "no VLAN 300") and report.errors(port(3), "VLAN 200 more than once")
    assert report.errors(port(6), "no interface")
    assert tables.settings(device) == {model.uplink: {"mtu": 4000}, port(1): on_vlan(100), port(4): on_vlan(200)}
    assert ports[4]["untagged_vlan"] is second


def test_an_interface_that_is_refused_without_its_name_stops_no_other(site, model, tables, leaf, device, ports):
    site.servers(leaf, 5)
    site.settle()
    tables.refused.add(ports[2]["id"])
    report = update(site)
    assert report.errors() == report.errors(model.port(2), "Not this one") != []
    assert tables.settings(device).keys() == {model.uplink, *map(model.port, (1, 3, 4, 5))}


def test_a_token_that_may_not_add_a_lag_still_writes_the_ports(site, server, model, tables, leaf, device, ports):
    site.server("web-01", leaf, 1, access(100))
    site.bond(site.ironic.node("db-01"), [(leaf, 2), (leaf, 3)], lacp(access(100)))
    site.settle()
    ports[2]["enabled"] = False
    server.answer = lambda asked: (403, {}, {"detail": "No."}) if asked.method == "POST" else tables(asked)
    assert update(site).errors("1 interface(s) may not be written", "403", "write enabled")
    assert tables.settings(device) == {model.uplink: {"mtu": 4000}, model.port(1): on_vlan(100)}


def test_someone_elses_lag_stays_even_if_the_switch_lacks_it(site, model, tables, leaf, device, ports):
    site.server("web-01", leaf, 1, access(100))
    site.settle()
    tables.interface(device, model.channel(8), "lag")
    ports[1]["lag"] = ports[5]["lag"] = tables.interface(device, model.channel(9), "lag")
    assert recorded(site, tables, device) == {model.port(1): on_vlan(100), model.port(5): {"lag": model.channel(9)}}


@pytest.mark.parametrize("is_made_by_us", [True, False])
def test_a_removed_bonds_lag_with_a_foreign_port_is_reported(site, model, tables, leaf, device, ports, is_made_by_us):
    node = site.ironic.node("db-01")
    site.bond(node, [(leaf, 2), (leaf, 3)], lacp(trunk(100, 200)))
    site.settle()
    assert update(site).status == 0
    lag = ports[5]["lag"] = ports[2]["lag"]
    if not is_made_by_us:
        lag["description"] = ""
    site.ironic.delete(node)
    assert site.apply(allow_loss=True).status == 0
    assert update(site).errors(lag["name"], "keeps its VLANs", model.port(5))
    assert tables.settings(device)[lag["name"]] == TRUNK and ports[2]["lag"] is None
    assert update(site).status == (2 if is_made_by_us else 0)
    lag.update(mode=None, untagged_vlan=None, tagged_vlans=[])
    assert update(site).status == 0


def test_an_interface_in_two_spellings_is_left_out_but_its_unit_0_is_no_rival(site, model, tables, leaf, device, ports):
    site.servers(leaf, 2)
    site.settle()
    tables.interface(device, model.short(model.port(1)), cable={"id": 1})
    tables.interface(device, f"{model.port(2)}.0", "virtual")
    report = update(site)
    assert report.errors() == report.errors(model.port(1), "more than once") != []
    assert tables.settings(device).keys() == {model.uplink, model.port(2)}


def test_a_switch_that_is_down_or_not_the_one_meant_is_not_recorded(site, model, tables, leaf, device, ports):
    others = [site.add_switch() for _ in range(2)]
    unwritten = [tables.interface(tables.device(each.name), model.port(1)) for each in others]
    for each in (leaf, *others):
        site.server(f"on-{each.name}", each, 1, access(100))
    site.settle()
    site.down.add(others[0])
    site.reached_as["tor-3"] = leaf
    report = update(site)
    assert report.errors("tor-2 could not be read") and report.errors("tor-3", "is tor-1")
    assert [bool(each["mode"]) for each in (ports[1], *unwritten)] == [True, False, False]


def test_only_a_run_for_some_nodes_needs_ironic(site, model, tables, leaf, device, ports):
    site.servers(leaf, 2)
    site.settle()
    silent = {"cloud": SilentCloud(site.ironic), "ironic_retries": 0}
    assert update(site, nodes="web-02", **silent).errors("only Ironic can tell")
    assert update(site, nodes="web-09").errors("no node 'web-09'")
    assert update(site, nodes="web-02").status == 0 and tables.settings(device).keys() == {model.uplink, model.port(2)}
    assert update(site, **silent).status == 0 and tables.settings(device)[model.port(1)] == on_vlan(100)


def test_a_ticket_fits_the_changelog_or_nothing_is_written(site, server, leaf, ports):
    site.servers(leaf, 1)
    site.settle()
    assert update(site, ticket="x" * 201).errors("rackwire_ticket", "200") and writes(server) == []
    assert update(site, ticket="x" * 200).status == 0
    assert json.loads(writes(server)[0].body)[0]["changelog_message"] == "x" * 200


def test_a_netbox_that_ignores_if_match_is_not_written_to(site, server, tables, leaf, ports):
    site.servers(leaf, 1)
    site.settle()
    tables.version = "4.5"
    assert update(site).errors("release 4.5", "4.6 or later") and writes(server) == []
    assert site.verify().status == 0


def test_a_device_that_netbox_lacks_is_an_error_only_if_it_has_ports_of_ours(site, leaf):
    assert update(site).status == 0
    site.servers(leaf, 1)
    site.settle()
    assert update(site).errors("shows no device named 'tor-1'")


@pytest.mark.parametrize("model", [MODELS["eos"]], ids=repr)
def test_a_switch_with_a_timer_pending_is_not_recorded(site, server, leaf, ports):
    site.servers(leaf, 1)
    site.settle()
    session = leaf.switch.open_session()
    for line in ("enable", "configure session theirs", "vlan 77", "commit timer 00:05:00"):
        session.send(line)
    assert update(site).errors("tor-1 could not be read", "a timer will undo") and writes(server) == []
