"""Taking a change back, with the playbooks' own actions."""

import json
import re
from dataclasses import replace

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.marker import read_marker
from tests.harness.fleet import IDLE, access, lacp, trunk
from tests.harness.site import ANY_NUMBER, Site
from tests.lab.traps import ODD_TEXTS


def undo(site, change="last", **options):
    return site.run("undo", undo=change, **options)


def id_of(report):
    return re.search(r", as ([0-9a-f]{12})$", report.lines[0])[1]


def edited(site, before, after):
    """web-01 on port 1, whose settings have been changed. Gives the node, its port in Ironic and the change's ID."""
    node = site.server("web-01", site.tor, 1, before)
    site.settle()
    (port,) = site.ironic.ports_of(node)
    port["extra"]["switchport"] = after
    return node, port, id_of(site.apply())


def test_a_change_goes_back_and_stays_back_until_ironic_agrees(site):
    _, port, change = edited(site, access(100), access(120))
    planned = undo(site, change, check=True)
    assert f"  tor-1 {site.model.port(1)} web-01: VLAN 120 → 100 (undo {change})" in planned.lines
    assert site.port(site.tor, 1).vlans == {120}
    assert undo(site, approved_plan="plan-0000000000000000").refuses(site.tor)
    assert undo(site, max_resets=0).refuses(site.tor)
    assert undo(site, approved_plan=planned.digest(site.tor)).status == 0
    assert site.port(site.tor, 1).vlans == {100} and site.is_saved(site.tor)

    report = site.apply(adopt=True, max_resets=ANY_NUMBER)
    assert report.warnings("web-01", change, "VLAN 100 → 120") and site.port(site.tor, 1).vlans == {100}

    port["extra"]["switchport"] = access(100)
    assert not site.apply().problems and "undo=" not in site.port(site.tor, 1).description
    port["extra"]["switchport"] = access(130)
    site.settle()
    assert site.port(site.tor, 1).vlans == {130}


def test_two_changes_of_one_port_go_back_the_latest_first(site):
    _, port, first = edited(site, access(100), access(120))
    port["extra"]["switchport"] = access(130)
    second = id_of(site.apply())

    assert undo(site, first).errors("web-01", f"Undo {second} first")
    assert undo(site, second).status == 0 and undo(site, first).status == 0

    assert undo(site, first).errors("web-01", "already undone")
    assert site.apply().warnings("web-01", first) and site.port(site.tor, 1).vlans == {100}


def test_a_restored_port_is_released_with_its_node(site):
    node, _, _ = edited(site, access(100), access(120))
    undo(site)
    node["provision_state"] = "available"
    assert not site.apply().problems and site.port(site.tor, 1).vlans == {IDLE}
    node["provision_state"] = "active"
    site.settle()
    assert site.port(site.tor, 1).vlans == {120}


def test_to_undo_the_undo_makes_the_change_after_all(site):
    edited(site, access(100), access(120))
    assert [undo(site).status for _ in range(2)] == [0, 0]
    assert site.port(site.tor, 1).vlans == {120} and site.apply().lines == ("tor-1: nothing to change",)


def lose_its_settings(ironic):
    ironic["portgroups"][0]["extra"] = {}


def lose_its_records(ironic):
    ironic.delete(ironic["nodes"][0])


def change_everything(ironic):
    ironic["portgroups"][0]["extra"]["portchannel"] = access(120, aggregation_mode="static")


def change_its_vlans(ironic):
    ironic["portgroups"][0]["extra"]["portchannel"] = lacp(access(120))


def lose_a_member(ironic):
    ironic["ports"].pop()


@pytest.mark.parametrize("mistake", [lose_its_settings, lose_its_records, change_everything, lose_a_member])
def test_a_bond_comes_back_as_it_was(site, mistake):
    mtu = {"mtu": 9000} if site.model.can("port_mtu") else {}
    site.bond(site.ironic.node("db-01"), [(site.tor, 1), (site.tor, 2)], lacp(trunk(100, 200, **mtu)))
    site.settle()
    before = carried(site)
    (change_its_vlans if mistake is change_everything and not site.model.can("static_bonds") else mistake)(site.ironic)
    site.settle()
    assert carried(site) != before
    assert undo(site).status == 0
    assert site.apply().warnings("db-01", "stays as the undo") and carried(site) == before


def carried(site):
    """Without `edge`: a port that was on its own meanwhile stays an edge port."""
    return [replace(site.port(site.tor, number), edge=False, description="") for number in (1, 2)]


def test_an_adoption_that_went_wrong_gives_the_port_back_to_its_owner(site):
    model, name = site.model, site.model.port(1)
    site.tor.switch.configure(model.vlans(77) + model.access_port(name, 77) + model.described(name, "payroll"))
    site.bond(site.ironic.node("db-01"), [(site.tor, 1), (site.tor, 2)], lacp(access(100)))
    assert site.apply(adopt=True).status == 0 and undo(site).status == 0
    assert site.apply(adopt=True).warnings("db-01", "stays as the undo")
    port = site.port(site.tor, 1)
    assert (port.vlans, port.channel) == ({77}, None) and port.description.endswith("] payroll")
    assert not site.tor.switch.aggregates()


def test_a_port_that_has_changed_since_is_refused_and_the_others_go_back(site):
    nodes = site.servers(site.tor, 2)
    site.settle()
    for node in nodes:
        site.ironic.ports_of(node)[0]["extra"]["switchport"] = trunk(120, 200)
    site.settle()
    site.tor.switch.configure(site.model.vlans(77) + site.model.add_vlan(site.model.port(1), 77))
    assert undo(site).errors("web-01", "has changed since (tagged +77)", "by hand")
    assert [site.port(site.tor, number).vlans for number in (1, 2)] == [{77, 120, 200}, {100}]


@pytest.mark.parametrize("states", [["deleting"], ["available", "active"]], ids=["undeployed", "redeployed"])
def test_a_former_tenants_vlan_is_never_put_back(site, states):
    node, _, change = edited(site, access(100), access(120))
    for state in states:
        node["provision_state"] = state
        if len(states) > 1:
            site.settle()
    assert undo(site, change).errors("web-01", "is not restored") and site.port(site.tor, 1).vlans == {120}


@pytest.mark.parametrize(
    ("since", "vlan"), [("2020-01-01T00:00:00+00:00", 100), ("2999-01-01T00:00:00+00:00", 120), ("1/1/20 00:00", 120)]
)
def test_ironics_own_time_shows_a_redeployment_that_no_run_saw(site, since, vlan):
    node, _, change = edited(site, access(100), access(120))
    node["provision_updated_at"] = since
    assert bool(undo(site, change).errors("web-01", "may have another tenant")) == (vlan == 120)
    assert site.port(site.tor, 1).vlans == {vlan}


@pytest.mark.parametrize(("since", "vlan"), [("2020-01-01T00:00:00+00:00", 100), ("2999-01-01T00:00:00+00:00", 120)])
def test_an_undo_keeps_nothing_for_a_next_tenant_that_no_run_saw_come(site, since, vlan):
    node, _, _ = edited(site, access(100), access(120))
    undo(site)
    node["provision_updated_at"] = since
    assert site.apply().status == 0 and site.port(site.tor, 1).vlans == {vlan}
    assert ("undo=" in site.port(site.tor, 1).description) == (vlan == 100)


def test_an_undone_move_to_an_idle_port_ends_with_the_nodes_provision_state(site):
    node = site.server("web-01", site.tor, 1, access(100))
    gone = site.server("web-02", site.tor, 2, state="available")
    site.settle()
    site.ironic.delete(gone)
    site.settle()
    site.ironic["ports"][0]["local_link_connection"]["port_id"] = site.model.port(2)
    site.settle()
    undo(site)
    assert site.apply().warnings("web-01", "stays as the undo") and site.port(site.tor, 2).vlans == {IDLE}
    node["provision_updated_at"] = "2999-01-01T00:00:00+00:00"
    assert site.apply().status == 0 and site.port(site.tor, 2).vlans == {100}


def test_last_says_which_change_it_took(site):
    site.server("web-01", site.tor, 1, access(100))
    change = id_of(site.apply(ticket="CHG-7"))
    assert undo(site, check=True).warnings("the last change", change, "CHG-7")
    assert not undo(site, change).warnings("the last change")
    assert undo(site, check=True).warnings(f"makes the change {change} again")


def test_a_refusal_names_the_later_change(site):
    _, port, first = edited(site, access(100), access(120))
    port["extra"]["switchport"] = access(130)
    second = id_of(site.apply())
    assert undo(site, first).errors("has changed since (VLAN 120 → 130)", f"Undo {second} first")
    undone = id_of(undo(site, second))
    assert undo(site, second).errors(f"already undone, by {undone}")


def test_an_undone_swap_of_cables_ends_with_the_nodes_provision_states(site):
    nodes = [site.server(f"web-0{number}", site.tor, number, access(100 * number)) for number in (1, 2)]
    site.settle()
    first, second = site.ironic["ports"]
    key = "local_link_connection"
    first[key], second[key] = second[key], first[key]
    site.apply()
    undo(site)
    assert site.apply().errors("web-01", "stays as the undo") and site.port(site.tor, 1).vlans == {100}
    for node in nodes:
        node["provision_updated_at"] = "2999-01-01T00:00:00+00:00"
    assert site.apply().status == 0 and site.port(site.tor, 1).vlans == {200}


@pytest.mark.parametrize(("tenant", "words"), [("zeta", "the VLANs of tenant acme"), ("acme", "is quarantined")])
def test_a_swap_of_cables_is_not_undone_onto_another_tenants_server_or_a_quarantined_one(site, tenant, words):
    site.deployed("web-01", site.tor, 1, access(100), lessee="acme")
    site.deployed("web-02", site.tor, 2, access(200), lessee=tenant)
    site.settle()
    if tenant == "acme":
        assert site.run("quarantine", nodes="web-02").status == 0
        del site.ironic["nodes"][1]["extra"]["rackwire_quarantine"]
    first, second = site.ironic["ports"]
    key = "local_link_connection"
    first[key], second[key] = second[key], first[key]
    site.settle()
    before = site.snapshot()
    assert undo(site).errors(f"Ironic has web-02 on {site.model.port(1)}", words) and site.snapshot() == before


def test_lifting_a_quarantine_that_only_its_marker_keeps_is_a_warning(site, model):
    edited(site, access(100), access(120))
    site.operate("disable_port", {"switch_id": site.tor.name, "port_name": model.port(1)})
    assert undo(site).warnings("lifts its quarantine") and site.port(site.tor, 1).enabled


def test_undoing_a_first_marking_warns_and_freezes_nothing(site):
    model = site.model
    site.tor.switch.configure(model.vlans(100) + model.access_port(model.port(1), 100))
    node = site.server("web-01", site.tor, 1, access(100))
    site.settle()
    assert undo(site).warnings("web-01", "no longer managed") and site.port(site.tor, 1).description == ""
    site.settle()
    node["name"] = "web-02"
    site.settle()
    assert undo(site).status == 0 and site.port(site.tor, 1).description.startswith("web-01 [")
    site.ironic.ports_of(node)[0]["extra"]["switchport"] = access(120)
    assert site.apply().status == 0 and site.port(site.tor, 1).vlans == {120}


def test_verify_blames_the_undo_for_a_port_that_it_keeps_idle(site):
    node = site.server("web-01", site.tor, 1, access(100))
    node["provision_state"] = "available"
    site.settle()
    node["provision_state"] = "active"
    site.settle()
    assert undo(site).status == 0
    assert site.run("verify", nodes="web-01").errors("is on the idle network", "undo the undo")


def test_an_undeploy_is_not_undone(site):
    node = site.server("web-01", site.tor, 1, access(100))
    site.settle()
    node["provision_state"] = "available"
    site.settle()
    for node["provision_state"] in ("available", "active"):
        assert undo(site).errors("web-01", "is not restored") and site.port(site.tor, 1).vlans == {IDLE}


def test_policy_holds_for_an_undo(site):
    edited(site, access(100), access(120))
    assert undo(site, denied_vlans=100).errors("web-01", "rackwire_denied_vlans")
    assert site.port(site.tor, 1).vlans == {120}


def test_a_published_record_stands_in_for_the_journal(site, tmp_path):
    edited(site, access(100), access(120))
    (file,) = tmp_path.glob("*.jsonl")
    record = json.loads(file.read_text().splitlines()[-1])
    file.unlink()
    assert undo(site).errors("has no change of these switches")
    assert undo(site, changes=[record]).status == 0 and site.port(site.tor, 1).vlans == {100}


def test_a_quarantine_that_came_later_stays(site):
    _, _, change = edited(site, access(100), access(120))
    site.operate("disable_port", {"node": "web-01"})
    assert undo(site, change).errors("web-01", "has changed since") and not site.port(site.tor, 1).enabled


@pytest.mark.needs("pairs")
def test_both_halves_of_a_pair_go_back_under_one_id(model, tmp_path):
    site = Site(model, tmp_path)
    pair = site.add_pair(IDLE, 100, 200)
    site.bond(site.ironic.node("db-01"), [(leaf, 5) for leaf in pair], lacp(trunk(100, 200)))
    site.settle()
    before = [model.pair_identifiers(leaf.switch) for leaf in pair]
    lose_its_settings(site.ironic)
    site.variables["allow_loss"] = "db-01"
    change = id_of(site.apply())
    assert undo(site, change, limit=["tor-1"]).warnings("also made on tor-2")
    rest = undo(site, change)
    assert rest.status == 0 and rest.warnings("tor-1", "already undone")
    assert [model.pair_identifiers(leaf.switch) for leaf in pair] == before
    assert [(site.port(leaf, 5).vlans, site.port(leaf, 5).suspended) for leaf in pair] == [({100, 200}, False)] * 2


@pytest.mark.needs("baselines")
def test_a_port_channel_comes_back_with_its_baseline(site):
    lines = {"portchannel_lines": [site.model.baseline().unmoved]}
    site.bond(site.ironic.node("db-01"), [(site.tor, 1), (site.tor, 2)], lacp(trunk(100, 200)))
    assert site.apply(**lines).status == 0
    lose_its_settings(site.ironic)
    assert site.apply(**lines).status == 0 and not site.port(site.tor, 1).channel
    assert undo(site, **lines).status == 0 and site.port(site.tor, 1).channel
    assert site.tor.switch.running_config().count(lines["portchannel_lines"][0]) == 1


def test_last_is_not_taken_from_someones_copy_of_the_journal(plain, tmp_path):
    plain.server("web-02", plain.tor, 2, access(100))
    plain.settle()
    (month,) = tmp_path.glob("*.jsonl")
    for name in ("backup.jsonl", f"{month.stem}.bak.jsonl"):
        (tmp_path / name).write_bytes(month.read_bytes())
    _, _, change = edited(plain, access(100), access(120))
    assert undo(plain).warnings("the last change", change)
    assert "".join(plain.run("history").lines).count("web-02") == 1


def test_all_of_a_jobs_artifacts_are_told_from_its_records(plain):
    edited(plain, access(100), access(120))
    for pasted in ({"rackwire_changes": []}, '{"rackwire_changes": []}'):
        assert undo(plain, changes=pasted).errors("only the list that follows rackwire_changes")


@pytest.mark.parametrize("text", ODD_TEXTS)
def test_an_undo_gives_a_port_its_description_back_whatever_characters_that_has(site, text):
    site.tor.switch.takes_utf8 = True
    site.tor.switch.configure(site.model.described(site.model.port(1), text))
    site.server("web-01", site.tor, 1, access(100))
    site.settle()

    assert undo(site).status == 0

    assert read_marker(site.port(site.tor, 1).description).remark == text


def test_an_undo_works_where_the_terminal_dropped_some_of_a_description(site):
    site.tor.switch.configure(site.model.described(site.model.port(1), ODD_TEXTS[1]))
    site.server("web-01", site.tor, 1, access(100))
    assert site.apply().status == 0

    assert undo(site).status == 0

    assert 100 not in site.port(site.tor, 1).vlans
