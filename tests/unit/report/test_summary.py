"""What the summary says happens."""

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.codes import Code
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Invalid, error
from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller.action import failure_for
from ansible_collections.rackwire.fabric.plugins.plugin_utils.report.results import Failed, read_result
from tests.harness.fleet import access, lacp, trunk
from tests.harness.site import ANY_NUMBER, Site, subnet
from tests.lab.models import DEFAULT_MODEL as MODEL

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


def test_a_problem_shows_its_code_before_its_hint_so_that_a_flag_still_ends_the_line(site):
    node = site.server("web-01", site.tor, 1, access(100))
    site.settle()
    site.ask(node, access(120))
    line = site.apply().lines[-1]
    assert line.startswith("error: web-01: ")
    assert line.endswith(" [too-many-resets]. If the loss is meant, add -e rackwire_allow_loss=web-01")


def test_a_failed_task_keeps_the_code_of_each_of_its_problems():
    problems = (
        error(Code.MISSPELT_VARIABLE, None, "rackwire_uplink is not ours", "Did you mean rackwire_uplinks?"),
        error(Code.INVALID_VARIABLE, None, "rackwire_fabric is missing", "Add it."),
    )
    assert read_result(failure_for(problems)).problems == Failed.of(Invalid(problems)).problems == problems
    (of_ansible,) = read_result({"unreachable": True, "msg": "No route.\nTry again."}).problems
    assert of_ansible.code is Code.TASK_FAILED


def test_the_ports_of_running_nodes_that_ironic_has_no_settings_for_are_counted(site):
    for number, state in enumerate(["active", "active", "manageable"], start=1):
        site.server(f"web-{number}", site.tor, number, state=state)
    assert (
        site.apply()
        .lines[1]
        .startswith(f"2 cabled ports of running nodes are unmanaged, since Ironic has no settings: tor-1 {PORT}, ")
    )


def test_port_channels_are_not_counted_as_ports(site):
    nodes = [site.ironic.node(f"db-{number}") for number in range(1, 6)]
    for number, node in enumerate(nodes, start=1):
        site.bond(node, [(site.tor, number)], lacp(access(100)))
    assert any(line.startswith("  tor-1 5 port-channels: created") for line in site.apply().lines)
    for node in nodes:
        node["name"] += "-renamed"
    assert site.apply().lines[1:] == ("  tor-1 5 ports and 5 port-channels: descriptions only",)
    for node in nodes:
        node["provision_state"] = "available"
    assert any(line.startswith("  tor-1 5 port-channels: removed") for line in site.apply().lines)


def test_nor_are_gateways(site):
    site.host_variables["tor-1"] |= {"segment": "leaf1", "manage_gateways": True}
    site.tor.switch.configure(MODEL.vlans(21, 22, 23))
    subnets = {vlan: subnet(f"10.0.{vlan}.0/24", f"10.0.{vlan}.1", vlan) for vlan in (21, 22, 23)}
    site.variables["networks"] = [{"name": f"net{vlan}", "subnets": [each]} for vlan, each in subnets.items()]
    site.settle()
    for network in site.variables["networks"]:
        network["name"] += "-renamed"
    assert site.apply().lines[1].startswith("  tor-1 3 gateways: ")


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ("", "it is on the default VLAN"),
        (MODEL.trunk_port(PORT, None), "it is a trunk of all VLANs"),
        (MODEL.access_port(PORT, 77) + MODEL.shut(PORT), "it is shut"),
        (MODEL.access_port(PORT, 78), "VLAN 78 is in rackwire_denied_vlans"),
        (MODEL.lacp_channel(1, [PORT], 77), "Ironic lacks its portgroup"),
        (MODEL.lacp_channel(1, [PORT, MODEL.port(9)], 77), "has a member where Ironic has no port"),
    ],
)
def test_a_port_that_the_import_would_refuse_has_the_reason_in_place_of_the_advice(site, config, reason):
    site.variables["denied_vlans"] = "78"
    site.tor.switch.configure(MODEL.vlans(77, 78) + config + MODEL.access_port(MODEL.port(2), 77))
    site.server("web-01", site.tor, 1)
    site.server("web-02", site.tor, 2)
    _, refused, advised = site.apply().lines
    assert f"{PORT}. import_switches would refuse, because " in refused and reason in refused
    assert f"{MODEL.port(2)}. import_switches copies" in advised
    assert site.verify(nodes="web-01").errors("is unmanaged", "import_switches cannot copy them", reason)
    assert site.run("import_switches", check=True).warnings("web-01", "not imported")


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
