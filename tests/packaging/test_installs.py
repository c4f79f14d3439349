"""The oldest and the newest Ansible, on IOS and Junos. All other tests have one between them."""

import json
import re
from pathlib import Path

import pytest

from tests.harness.fleet import OTHER_SWITCH_ID, SETTINGS, SWITCH_ID, Records, access, lacp, trunk
from tests.lab.models import MODELS
from tests.lab.switch import Neighbour
from tests.packaging.workshop import InstalledProject

IOS, JUNOS = MODELS["ios-xe"], MODELS["junos-els"]


@pytest.mark.parametrize("way", ["on_the_oldest_ansible", "by_the_readme"])
def test_an_installation(way, workshop, tmp_path):
    records = Records()
    records.server("web-01", IOS.port(1), access(100))
    links = [(OTHER_SWITCH_ID, JUNOS.port(number)) for number in (1, 2)]
    records.bond(records.node("db-01"), links, lacp(trunk(100, 200)))
    with InstalledProject(tmp_path, getattr(workshop, way), **SETTINGS) as project:
        project.variables["rackwire_ironic_files"] = [str(project.write("ironic.json", json.dumps(records)))]
        ios = project.add_switch("tor-1", IOS, SWITCH_ID, "lldp run")
        # Another host's template: what reads it reaches into Ansible's internals.
        lldp = "set protocols lldp interface all"
        junos = project.add_switch("tor-2", JUNOS, "{{ chassis }}", lldp, chassis=OTHER_SWITCH_ID)
        # Neither installation has this collection. test_readme.py has the older name.
        project.switches["tor-2"]["ansible_network_os"] = "juniper.device.junos"
        junos.chassis_id = OTHER_SWITCH_ID
        for port in records["ports"]:
            link = port["local_link_connection"]
            switch = ios if link["switch_id"] == SWITCH_ID else junos
            switch.neighbours[link["port_id"]] = Neighbour(port["address"], port["address"])

        check_the_main_job_and_verify(project, ios, junos)
        check_the_rest(project, ios, junos)


def check_the_main_job_and_verify(project, ios, junos):
    applied = project.run("apply_switches", "--diff")
    assert applied.code == 0, applied.output
    assert ios.ports()[IOS.port(1)].vlans == {100}
    assert (junos.ports()[JUNOS.port(1)].channel, junos.ports()["ae1"].vlans) == ("ae1", {100, 200})

    verified = project.run("verify", "-vv", rackwire_report_file="report.html")
    assert verified.code == 0 and not any("error" in line for line in verified.summary), verified.output
    assert f"task path: {project.installation.directory}/" in verified.output
    ours = Path(re.search(r"task path: (\S+?)/roles/", verified.output)[1])
    assert list(ours.glob("plugins/plugin_utils/jobs/__pycache__/*.pyc")), "each start would compile our code again"
    # The page's styles and script are the only files that the code reads from beside itself.
    assert "db-01" in (project.directory / "report.html").read_text()


def check_the_rest(project, ios, junos):
    rendered = project.run("render", rackwire_output_dir="out")
    assert rendered.code == 0, rendered.output
    ports = json.loads((project.directory / "out/switches/tor-2.json").read_text())["ports"]
    assert ports[JUNOS.port(1)]["allowed_vlans"] == [100, 200]

    # As AWX passes a survey's answer. Releases differ in how they keep such text from being a template.
    operations = [{"operation": "disable_port", "node": name} for name in ("web-01", "db-01", "{{ 6 * 7 }}")]
    project.write("answers.yml", f"rackwire_operations: !unsafe '{json.dumps(operations)}'")
    changed = project.run("change_ports", "-e", "@answers.yml")
    assert not ios.ports()[IOS.port(1)].enabled and not junos.ports()[JUNOS.port(1)].enabled, changed.output
    assert changed.code == 2 and changed.summary[-1].startswith("error: {{ 6 * 7 }}: "), changed.output

    project.write("ironic.yml", {"plugin": "rackwire.fabric.ironic"})
    listed = project.command("ansible-inventory", "-i", "inventory.yml", "-i", "ironic.yml", "--graph", "nodes")
    assert "|--db-01" in listed.output and "|--web-01" in listed.output, listed.output


def test_paramiko_checks_host_keys_and_takes_a_jump_host_on_the_newest_ansible(workshop, tmp_path):
    """There it is netcommon's own code, with other defaults. tests/integration/test_logins.py has every way in."""
    with InstalledProject(tmp_path, workshop.by_the_readme, ansible_network_cli_ssh_type="paramiko") as project:
        project.environment["ANSIBLE_HOST_KEY_CHECKING"] = "true"
        unknown = project.add_switch("unknown", IOS, SWITCH_ID)
        unchecked = project.add_switch("unchecked", IOS, OTHER_SWITCH_ID, ansible_host_key_checking=False)
        project.add_switch("far", IOS, "00:1b:54:aa:00:03", ansible_paramiko_proxy_command="touch jumped")
        run = project.run("check_switches")
    assert (unknown.logins, unchecked.logins) == (0, 1) and "add that to known_hosts" in run.output, run.output
    assert (tmp_path / "jumped").exists()
