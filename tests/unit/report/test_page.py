"""The report, in headless Chromium."""

import os
import shutil
import subprocess
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from lxml import html

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codec import encode
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codes import Code
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import error
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.fleet import build_fleet
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.records import records_from
from ansible_collections.rackwire.fabric.plugins.plugin_utils.model.overlay import OverlayState
from ansible_collections.rackwire.fabric.plugins.plugin_utils.networks.design import read_design
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.addresses import Addresses, addresses_of
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.faceplate import blocks
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.page import html_page
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.run import Run
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.overview import HeldNode, Overview, VniInUse
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.result import Diff, PanelPort, SwitchResult
from ansible_collections.rackwire.fabric.plugins.plugin_utils.switch.transaction import Outcome
from tests.harness.fleet import Records

HOSTILE = """</script><script>document.title='run'</script><img src=x onerror="document.title='run'">{{ 7*7 }}"""


@pytest.fixture
def browse(tmp_path):
    """Gives the page's DOM once its script has run."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not installed")

    def browse(page, find=""):
        (tmp_path / "page.html").write_text(page)
        quiet = (
            "--no-first-run --disable-background-networking --disable-component-update --disable-sync --disable-quic"
        )
        options = ["--headless", "--disable-gpu", *quiet.split(), *["--no-sandbox"] * (os.geteuid() == 0)]
        address = f"{(tmp_path / 'page.html').as_uri()}?find={find}"
        command = [chromium, *options, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", address]
        return html.fromstring(subprocess.run(command, capture_output=True, check=True, timeout=300).stdout.decode())

    return browse


def page_of(switches, problems=(), addresses=None, fabric="prod"):
    return html_page(
        Run(fabric, datetime(2026, 1, 1, tzinfo=UTC), "verify", switches, problems, addresses or Addresses({}, ()))
    )


def rows(dom):
    return [[cell.text_content() for cell in row] for row in dom.xpath("//section[@id='ports']//tbody/tr")]


@pytest.mark.slow
def test_five_thousand_ports_are_drawn_and_searched(browse):
    switches = [
        SwitchResult(
            f"tor-{rack}",
            Outcome.UNCHANGED,
            panel=tuple(
                PanelPort(
                    f"xe-0/0/{n}", "tenant", f"node-{rack}-{n}", f"100 + tagged {1000 + rack}-{1001 + rack}", None, True
                )
                for n in range(50)
            ),
        )
        for rack in range(100)
    ]
    page = page_of(switches, addresses=Addresses({"node-7-7": ("172.19.7.17",)}, ()))
    assert "http:" not in page and "https:" not in page and len(page) < 2_000_000
    dom = browse(page)
    assert len(dom.xpath("//figure//a")) == 5000 and len(rows(dom)) == 200
    assert dom.findtext(".//output").startswith("5000 of 5000")
    assert [row[:3] for row in rows(browse(page, "172.19.7.17"))] == [["node-7-7", "tor-7", "xe-0/0/7"]]
    assert [row[0] for row in rows(browse(page, "1043+xe-0/0/49"))] == ["node-42-49", "node-43-49"]


def test_all_text_stays_text_and_problems_come_first(browse):
    port = PanelPort(f"Gi1/0/{HOSTILE}", "tenant", HOSTILE, HOSTILE, HOSTILE, True)
    change = Diff(HOSTILE, HOSTILE, HOSTILE, f"kept\n{HOSTILE}\n", "kept\nnew\n")
    held = HeldNode(HOSTILE, (error(Code.HELD_BACK, HOSTILE, HOSTILE, HOSTILE),), (HOSTILE,))
    vrf = VniInUse(OverlayState(None, HOSTILE, 1, (HOSTILE,)), tuple(f"{HOSTILE}{n}" for n in range(7)))
    overview = encode(Overview((held,), {HOSTILE: HOSTILE}, {}, (vrf,)))
    switch = SwitchResult(HOSTILE, Outcome.PLANNED, changes=(change,), panel=(port,), overview=overview)
    dom = browse(
        page_of([switch, replace(switch, panel=())], [error(Code.DRIFT, HOSTILE, HOSTILE, HOSTILE)], fabric=HOSTILE)
    )
    assert dom.findtext(".//title") == f"{HOSTILE}: 1 error"
    assert len(dom.xpath("//script")) == 2 and not dom.xpath("//img")
    assert dom.xpath("//section/@id") == ["problems", "held-back", "switches", "tenants", "vnis", "changes", "ports"]
    assert dom.xpath("//section[@id='held-back']//a/@data-find") == [HOSTILE] and rows(dom)[0][-1] == HOSTILE
    assert rows(dom)[0][:2] == [HOSTILE, HOSTILE]
    assert dom.xpath("(//pre)[1]/span/text()") == [" kept", f"-{HOSTILE}", "+new"]


def test_subnet_usage():
    pooled = {"allocation_pools": ["10.0.0.10-10.0.0.29"], "exclude_addresses": ["10.0.0.25-10.0.0.40"]}
    subnets = [{"name": "v4", "cidr": "10.0.0.0/24", **pooled}, {"name": "v6", "cidr": "fd00::/64"}]
    networks = read_design({"rackwire_networks": [{"name": "api", "subnets": subnets}]}).networks
    records = Records()
    for name, held in (("a", ["10.0.0.10", "fd00::5"]), ("b", ["10.0.0.24"]), ("fixed", ["10.0.0.5"])):
        records.node(name, extra={"rackwire": {"version": 1, "addresses": {"api": held}}})
    addresses = addresses_of(build_fleet(records_from(records)), networks)
    page = page_of([], addresses=addresses)
    assert "2 of 15" in page and "1 of over a billion" in page


def panel_of(*names, **fields):
    return tuple(replace(PanelPort(name, "tenant", "web-01", "100", None, True), **fields) for name in names)


def test_only_the_port_at_fault_and_the_place_of_a_stray_cable_are_marked():
    singles = panel_of("Ethernet1", "Ethernet2", "Ethernet3")
    panel = singles + panel_of("Ethernet4", "Ethernet5", channel="Port-Channel1")
    miscabled = error(Code.MISCABLED, "web-01", "", "", switch="tor-1", port="Et1")
    problems = [
        replace(miscabled, found_switch="tor-2", found_port="Ethernet3"),
        error(Code.DRIFT, "web-01", "", "", switch="tor-2", port="Port-Channel1"),
        error(Code.SHUT_BY_HAND, "web-01", "", "", switch="tor-1", port="Ethernet2").as_warning(),
        error(Code.GATEWAY_UNREACHABLE, "web-01", "", ""),
    ]
    switches = [SwitchResult(host, Outcome.UNCHANGED, panel=panel) for host in ("tor-1", "tor-2")]
    figures = html.fromstring(page_of(switches, problems)).xpath("//figure")

    def marked(kind):
        return [figure.xpath(f".//a[contains(@class, '{kind}')]/text()") for figure in figures]

    assert marked("troubled") == [["1"], ["4", "5"]] and marked("stray") == [[], ["3"]]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("Ethernet5 Ethernet10 Ethernet49/1 Ethernet50/1", ["Ethernet: 5 10", "Ethernet: 49/1 50/1"]),
        ("Ethernet1/1 Ethernet1/49/2 Ethernet2/1", ["Ethernet1/: 1", "Ethernet1/: 49/2", "Ethernet2/: 1"]),
        (" ".join(f"Et{n}/1" for n in range(1, 10)), ["Et: 1/1 2/1 3/1 4/1 5/1 6/1 7/1 8/1 9/1"]),
        ("uplink0 tap1 uplink1 tap3 patch", ["tap: 1 3", "uplink: 0 1", "other: patch"]),
        ("xe-0/0/47 et-0/0/48 xe-0/0/49:1", ["xe-0/0/, et-0/0/: 47 48", "xe-0/0/: 49:1"]),
        ("Fa0/1 Gi0/1 Fa0/2", ["Fa0/: 1 2", "Gi0/: 1"]),
        ("Gi1/0/1 Te1/1/1 Gi2/0/1", ["Gi1/0/: 1", "Te1/1/: 1", "Gi2/0/: 1"]),
    ],
)
def test_ports_are_numbered_and_grouped_by_their_names(names, expected):
    found = blocks(panel_of(*names.split()))
    assert [f"{block.title}: {' '.join(label for label, _ in block.ports)}" for block in found] == expected
