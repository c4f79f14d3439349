"""The report's held nodes, tenants and VNIs, from whole runs."""

import json

import pytest
from lxml import html

from tests.harness.evpn import Evpn
from tests.harness.fleet import access
from tests.lab.models import models_that_can


@pytest.fixture
def site(tmp_path):
    site = Evpn(models_that_can("evpn")[0], tmp_path)
    site.with_vrfs()
    site.one, site.two = site.add_leaf(), site.add_leaf()
    site.nodes = {
        name: site.rented(name, leaf, number, tenant)
        for name, leaf, number, tenant in (
            ("a-1", site.one, 1, "acme"),
            ("a-2", site.one, 2, "acme"),
            ("a-3", site.two, 1, "acme"),
            ("g-1", site.two, 2, "globex"),
        )
    }
    site.files = [tmp_path / "report.json", tmp_path / "report.html"]
    return site


def report(site, playbook="apply_switches", **options):
    site.run(playbook, report_file=list(map(str, site.files)), **options)
    return json.loads(site.files[0].read_text())


def page_rows(site, section):
    rows = html.fromstring(site.files[1].read_text()).xpath(f"//section[@id='{section}']//tr[td]")
    return [[cell.text_content().strip() for cell in row] for row in rows]


def held(document):
    return {
        each["node"]: (sorted({problem["code"] for problem in each["problems"]}), each["allow_loss"])
        for each in document["held_back"]
    }


def test_tenants_and_vnis_are_as_the_run_leaves_them(site):
    planned = report(site, check=True)
    assert [(each["name"], each["vlans"], each["vnis"]) for each in planned["tenants"]] == [
        ("acme", "", []),
        ("globex", "", []),
    ]
    applied = report(site)
    assert page_rows(site, "tenants") == [
        ["acme", "a-1, a-2, a-3", "300", "10300, 50001", "tor-1, tor-2"],
        ["globex", "g-1", "310", "10310, 50002", "tor-2"],
    ]
    assert [row for row in page_rows(site, "vnis") if row[2] == "acme"] == [
        ["10300", "VLAN 300", "acme", "65000:10300", "tor-1, tor-2"],
        ["50001", "VRF acme", "acme", "65000:50001", "tor-1, tor-2"],
    ]
    for later in (report(site), report(site, "verify")):
        assert (later["tenants"], later["vnis"], later["held_back"]) == (applied["tenants"], applied["vnis"], [])


@pytest.mark.parametrize("playbook", ["apply_switches", "verify"])
def test_each_held_node_has_its_reason_and_only_a_loss_has_a_consent(site, playbook):
    site.settle()
    site.ask(site.nodes["a-1"], access(301))
    site.ask(site.nodes["a-2"], access(5000))
    site.rented("g-2", site.two, 3, "globex", vlan=300)
    site.rented("goes-ahead", site.one, 3, "acme")
    assert held(report(site, playbook)) == {
        "a-1": (["too-many-resets"], ["a-1"]),
        "a-2": (["invalid-ironic-data"], []),
        "g-2": (["another-tenants-vlan"], []),
    }
    loss, _, gain = page_rows(site, "held-back")
    assert loss[:3] == ["a-1", "acme", "tor-1"] and "would lose untagged VLAN 300" in loss[3]
    assert (loss[4], gain[1], gain[4]) == ("-e rackwire_allow_loss=a-1", "globex", "None: mend the cause")
    headings = html.fromstring(site.files[1].read_text()).xpath("//h3[b='held back']/i/text()")
    assert "a-1: tenant" in headings and "goes-ahead: tenant" not in headings
    assert held(report(site, allow_loss="a-1")).keys() == {"a-2", "g-2"}


def test_the_consent_for_a_vni_names_everyone_who_would_lose_it_and_is_enough(site):
    site.settle()
    site.variables["networks"][0]["vni"] = 19300
    waiting = held(report(site, limit=["tor-1"]))
    assert waiting == dict.fromkeys(["a-1", "a-2"], (["too-many-resets"], ["a-1", "a-2"]))
    assert held(report(site, allow_loss="a-1,a-2,a-3")) == {}


def test_a_port_that_someone_else_configured_waits_for_adoption(site):
    site.one.switch.configure(site.model.vlans(77) + site.model.access_port(site.model.port(1), 77))
    assert held(report(site)) == {"a-1": (["needs-adoption"], [])}
    ((*_, why, consent),) = page_rows(site, "held-back")
    assert "-e rackwire_adopt=a-1" in why and consent == "rackwire_adopt first"


def test_a_node_on_two_switches_has_one_row(site):
    node = site.nodes["a-1"]
    site.cable(node, site.two, 3, access(300))
    site.settle()
    site.ask(node, access(301))
    site.ironic.ports_of(node)[1]["extra"]["switchport"] = access(301)
    (row,) = report(site)["held_back"]
    assert (row["node"], row["switches"], row["allow_loss"]) == ("a-1", ["tor-1", "tor-2"], ["a-1"])


def test_a_vlan_is_shown_as_its_former_tenants_while_the_port_has_it(site):
    site.settle()
    site.move(site.nodes["g-1"], "active", lessee="initech")
    tenants = {each["name"]: (each["nodes"], each["vlans"]) for each in report(site, "verify")["tenants"]}
    assert (tenants["globex"], tenants["initech"]) == (([], "310"), (["g-1"], ""))
