"""What the summary says happens."""

import pytest

from tests.lab.models import DEFAULT_MODEL as MODEL
from tests.promise.known.site import ANY_NUMBER, Site
from tests.support.fleet import access, lacp, trunk

PORT = MODEL.port(1)


@pytest.fixture
def site(tmp_path):
    site = Site(MODEL, tmp_path)
    site.tor = site.add_switch(uplinks=None)
    return site


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (access(100), access(120), "VLAN 100 → 120"),
        (access(100), trunk(100, 200), "VLAN 100 → untagged 100 with tagged 200"),
        (trunk(100, 200, 201), trunk(101, 201, 202), "untagged 100 → 101, tagged +202 -200"),
        (access(100), access(100, mtu=9000), "MTU default → 9000"),
    ],
)
def test_a_change_is_said_in_words(site, before, after, words):
    (port,) = site.ironic.ports_of(site.server("web-01", site.tor, 1, before))
    site.settle()
    port["extra"]["switchport"] = after
    assert site.apply(check=True, allow_loss=True).lines[1] == f"  tor-1 {PORT} web-01: {words}"
    assert site.verify().errors("web-01", "is not as intended", words)


def test_a_bond_and_a_phase_are_named(site):
    node = site.ironic.node("db-01")
    site.bond(node, [(site.tor, 1), (site.tor, 2)], lacp(access(100)))
    channel = MODEL.channel(1)
    assert {f"  tor-1 {PORT} db-01: joins {channel}", f"  tor-1 {channel} db-01: created, VLAN 100, lacp"} < set(
        site.apply().lines
    )
    node["provision_state"] = "cleaning"
    assert f"  tor-1 {PORT} db-01: leaves {channel}, VLAN 11 (cleaning)" in site.apply().lines


def test_a_line_that_we_have_no_word_for_is_quoted(site):
    site.server("web-01", site.tor, 1, access(100))
    site.settle()
    site.tor.switch.configure(MODEL.not_edge(PORT))
    assert MODEL.edge_keyword in site.apply(check=True).lines[1]


def test_alike_changes_and_problems_are_one_line_that_names_every_loss_and_errors_come_last(site):
    nodes = site.servers(site.tor, 26)
    site.tor.switch.configure(MODEL.vlans(100) + "".join(MODEL.access_port(MODEL.port(n), 100) for n in range(1, 27)))
    assert site.apply().lines[1:] == ("  tor-1 26 ports: descriptions only",)
    for port in site.ironic["ports"]:
        port["extra"]["switchport"] = access(120)
    site.server("a-bad-one", site.tor, 30, access(5000))
    _, changes, losses, error = site.apply(max_resets=ANY_NUMBER).lines
    assert changes.startswith("  tor-1 26 ports: VLAN 100 → 120, for web-01, ") and error.startswith("error: a-bad-one")
    assert "loses untagged VLAN 100" in losses and "The same for 25 more: " in losses
    assert all(f"{node['name']} {MODEL.port(n)}" in losses for n, node in enumerate(nodes[1:], start=2))


def test_the_ports_of_running_nodes_that_ironic_has_no_settings_for_are_counted(site):
    for number, state in enumerate(["active", "active", "manageable"], start=1):
        site.server(f"web-{number}", site.tor, number, state=state)
    assert (
        site.apply()
        .lines[1]
        .startswith(f"2 cabled ports of running nodes are unmanaged, since Ironic has no settings: tor-1 {PORT}, ")
    )


@pytest.mark.parametrize(("name", "is_named"), [("web-01", True), ("web 01; x", False)])
def test_a_foreign_port_is_refused_with_what_differs_and_the_narrowest_flag(site, name, is_named):
    site.tor.switch.configure(MODEL.vlans(77) + MODEL.access_port(PORT, 77))
    node = site.server(name, site.tor, 1, access(100))
    flag = name if is_named else node["uuid"]
    assert site.apply().errors("would have to change (VLAN 77 → 100)", f"-e rackwire_adopt={flag};")
    assert site.apply(adopt=flag, allow_loss=flag).status == 0


def test_a_port_that_cannot_be_idled_is_reported(site):
    site.tor.switch.configure(MODEL.vlans(77) + MODEL.access_port(PORT, 77) + MODEL.shut(MODEL.port(2)))
    report = site.apply(idle_ports=[MODEL.port(number) for number in (1, 2, 3)])
    assert len(report.problems) == 2 and report.warnings(PORT, "configured") and report.warnings(MODEL.port(2), "shut")
