"""What a network engineer sees of the main job."""

import json
import re

import pytest

from tests.harness.fleet import OTHER_SWITCH_ID, SWITCH_ID, access, trunk
from tests.lab.ironic import free_port
from tests.lab.models import MODELS
from tests.lab.warm import COLD

IOS, JUNOS = MODELS["ios-xe"], MODELS["junos-els"]


@pytest.fixture
def switches(site):
    # The terminal plugin would take the first description for an error, and the second for a prompt.
    config = IOS.described(IOS.port(9), "error: not found") + IOS.described(IOS.port(10), "tor-1#")
    return site.add_switch("tor-1", IOS, SWITCH_ID, config), site.add_switch("tor-2", JUNOS, OTHER_SWITCH_ID)


def deploy(ironic, name, switch_id, port_id, switchport, **fields):
    ironic.add_port(ironic.add_node(name, **fields), switch_id, port_id, switchport)
    ironic.force_state(name, "active")


def test_check_then_approve_then_apply(site, ironic, switches):
    deploy(ironic, "failed-01", SWITCH_ID, "Gi1/0/1", trunk(100, 200), driver_info={"ipmi_address": "bmc.secret"})
    deploy(ironic, "web-02", OTHER_SWITCH_ID, "xe-0/0/1", access(100), extra={"token": "secret-token"})
    # Each run has its own seed for hashes, on which a digest must not depend.
    site.environment |= {"ANSIBLE_SHOW_CUSTOM_STATS": "true", "ANSIBLE_LOG_PATH": "ansible.log", **COLD}
    before = [switch.running_config() for switch in switches]

    checked = site.run("apply_switches", "--check", "--diff", "-vvvv")
    assert checked.code == 0 and [switch.running_config() for switch in switches] == before
    assert "+++ after: tor-1 GigabitEthernet1/0/1 (failed-01: tenant)" in checked.output
    assert "\n+ switchport trunk allowed vlan 100,200\n" in checked.output
    assert "\n+set interfaces xe-0/0/1 unit 0 family ethernet-switching vlan members 100\n" in checked.output
    assert not re.search(r"bmc\.secret|secret-token", checked.output + (site.directory / "ansible.log").read_text())
    approved = json.loads(checked.output.partition("RUN: ")[2].partition("\n")[0])["rackwire_approved_plan"]
    assert all(digest in " ".join(checked.summary) for digest in approved.values())

    ironic.force_state("web-02", "available")
    applied = site.run("apply_switches", rackwire_approved_plan=approved)
    assert applied.code == 2 and applied.count("failed") == 1
    assert applied.summary[0].startswith("tor-1: changed 1 interface") and " failed-01: " in applied.summary[1]
    assert any(line.startswith("tor-2: refused, and not changed; its plan is plan-") for line in applied.summary)
    assert switches[0].ports()[IOS.port(1)].vlans == {100, 200} and switches[1].running_config() == before[1]


def test_a_run_with_nothing_to_do_skips_each_idle_task_once_and_not_for_each_switch(site, switches):
    run = site.run("apply_switches")
    assert run.code == 0 and "skipping: [tor-1]" in run.output and "skipping: [tor-2]" not in run.output


def test_a_refused_plan_shows_its_diff_its_losses_and_the_digest_that_approves_it(site, ironic, switches):
    deploy(ironic, "web-01", SWITCH_ID, "Gi1/0/1", access(100))
    assert site.run("apply_switches", "--limit", "tor-1").code == 0
    by_hand = {"rackwire_nodes": "web-01", "rackwire_phase": "idle"}

    refused = site.run("apply_switches", "--limit", "tor-1", "--diff", **by_hand)
    assert refused.code == 2 and not refused.changed
    assert refused.output.count("\n- switchport access vlan 100\n") == 1
    assert (
        "error: web-01: tor-1 GigabitEthernet1/0/1 stays as it is: it would lose untagged VLAN 100 "
        "(before: untagged 100; after: untagged 9), and its server is running [too-many-resets]. "
        "If the loss is meant, add -e rackwire_allow_loss=web-01"
    ) in refused.summary
    (digest,) = re.findall(r"its plan is (plan-\w+)", " ".join(refused.summary))
    approval = {"rackwire_approved_plan": digest, "rackwire_max_resets": 1}
    assert site.run("apply_switches", "--limit", "tor-1", **approval, **by_hand).changed


def test_bad_input_and_a_dead_switch_stop_nothing_else(site, ironic, switches):
    site.switches["tor-3"] = IOS.host_variables(free_port()) | {"ansible_network_cli_retries": 0}
    site.add_switch("tor-4", JUNOS, None, ansible_password="wrong-secret")
    site.add_switch("tor-5", JUNOS, None, ansible_network_os="ios")
    deploy(ironic, "good", SWITCH_ID, "Gi1/0/1", access(100))
    deploy(ironic, "template", SWITCH_ID, "Gi1/0/2", {"mode": "{{ 6 * 7 }}"})
    deploy(ironic, "newline", OTHER_SWITCH_ID, "xe-0/0/1\ndelete interfaces", access(100))
    deploy(ironic, "elsewhere", "02:00:00:00:00:99", "Gi1/0/1", access(100))

    run = site.run("apply_switches", "--diff", rackwire_report_fle="report.html")
    assert run.code == 2 and "Traceback" not in run.output and "wrong-secret" not in run.output
    assert "+ switchport access vlan 100" in run.output and switches[0].ports()[IOS.port(1)].vlans == {100}
    for once in (
        "error: template: port 52:54",
        "unknown mode '{{ 6 * 7 }}'",
        "error: newline: port 52:54",
        "error: tor-3 was not changed: cannot log in",
        "error: tor-4 was not changed: cannot log in",
        "warning: elsewhere: port 52:54",
        "Set ansible_connection to ansible.netcommon.network_cli",
        "Did you mean rackwire_report_file?",
    ):
        assert run.output.count(once) == 1, run.output


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        (
            {"rackwire_ironic_url": f"http://127.0.0.1:{free_port()}", "rackwire_ironic_retries": 0},
            "cannot reach Ironic",
        ),
        ({"rackwire_idle_network": "nine"}, "tor-1, tor-2: rackwire_idle_network: 'nine' is not a network"),
    ],
    ids=["ironic", "settings"],
)
def test_no_switch_is_touched_without_all_of_ironic_and_valid_settings(site, switches, variables, message):
    run = site.run("apply_switches", **variables)
    assert run.code == 2 and message in run.output
    assert [switch.logins for switch in switches] == [0, 0]


def test_a_limit_and_a_plays_own_variables(site, ironic, switches):
    deploy(ironic, "web-01", SWITCH_ID, "Gi1/0/1", {"mode": "bad"})
    deploy(ironic, "web-02", OTHER_SWITCH_ID, "xe-0/0/1", access(100))
    ironic.force_state("web-02", "available")
    site.switches["tor-2"]["leaf_idle_vlan"] = 77
    variables = {"rackwire_idle_network": "access/native_vlan={{ leaf_idle_vlan }}"}
    roles = ["rackwire.fabric.switches", "rackwire.fabric.summary"]
    run = site.run(
        [{"hosts": "switches", "gather_facts": False, "vars": variables, "roles": roles}], "--limit", "tor-2"
    )
    heading, change = run.summary
    assert heading.startswith("tor-2: changed 1 interface")
    assert change == "  tor-2 xe-0/0/1 web-02: VLAN 77 (idle)"
    assert switches[1].ports()["xe-0/0/1"].vlans == {77} and switches[0].logins == 0


def test_render_and_the_filter_from_export_files(project, samples):
    project.variables["rackwire_ironic_files"] = [str(path) for path in samples.glob("ironic/cli5-*.csv")]
    project.variables["rackwire_output_dir"] = "out"
    switches = [
        project.add_switch("tor-ios-1", IOS, "001B.54AA.0001"),
        project.add_switch("tor-junos-1", JUNOS, None, rackwire_denied_vlans=300),
    ]
    run = project.run("render")
    assert run.code == 2 and [switch.logins for switch in switches] == [0, 0]
    written = {path.name: json.loads(path.read_text()) for path in project.directory.glob("out/**/*.json")}
    assert written["tor-ios-1.json"]["ports"]["GigabitEthernet1/0/2"]["allowed_vlans"] == [100, 200, 201]
    assert list(written["tor-junos-1.json"]["ports"]) == ["519"]
    assert [(each["severity"], each["node"]) for each in written["problems.json"]] == [("error", "db-01")]
    assert not project.run("render").changed

    same = "(rackwire_fleet | rackwire.fabric.switch_intent(hostvars[inventory_hostname])).ports == expected"
    play = {
        "hosts": "tor-ios-1",
        "gather_facts": False,
        "vars": {"expected": written["tor-ios-1.json"]["ports"]},
        "roles": ["rackwire.fabric.ironic"],
        "tasks": [{"ansible.builtin.assert": {"that": same}}],
    }
    run = project.run([play])
    assert run.code == 0 and "All assertions passed" in run.output


def test_an_inventory_without_switches_is_an_error(project):
    project.groups = {"tors": {"tor-1": {}}}
    run = project.run("apply_switches")
    assert run.code == 2 and "Put them in the group switches" in run.output
    run = project.run("apply_switches", "--limit", "tor-1")
    assert run.code and "Put them in the group switches" in run.output, run.output
    run = project.run("apply_switches", rackwire_switch_group="tros")
    assert run.code == 2 and "has no switches in 'tros'" in run.output and "Origin:" not in run.output, run.output
    run = project.run("history", "--limit", "tor-1", rackwire_switch_group="tor*")
    assert run.code == 0 and "Summary]" in run.output, run.output
