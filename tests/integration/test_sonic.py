"""SONiC through real ansible-playbook and ssh, from an entry in Ironic's switch file."""

import json

import pytest

from ansible_collections.rackwire.fabric.plugins.plugin_utils.ini.switches import read_switches
from tests.harness.fleet import SWITCH_ID, Records, lacp, trunk
from tests.lab.models import MODELS

SONIC = MODELS["sonic"]
REMARK = """-h it's "$(reboot)"; `reboot` \\ ]] {{ 1 + 1 }} é"""


@pytest.mark.parametrize("become", [False, True], ids=["sudo", "become"])
def test_text_stays_text_through_the_shell_and_lua(project, become):
    switch = project.add_switch("tor-1", SONIC, SWITCH_ID, SONIC.described("Ethernet1", REMARK), ansible_become=become)
    records = Records()
    records.bond(records.node("db-01"), ["etp2", "etp3"], lacp(trunk(100, *range(200, 700))))
    run = project.run("apply_switches", rackwire_ironic_files=str(project.write("ironic.json", json.dumps(records))))
    assert run.code == 0, run.output
    port = switch.ports()["Ethernet1"]
    assert (port.channel, len(port.vlans)) == ("PortChannel1", 501) and port.description.endswith(f"] {REMARK}")
    assert switch.saved_config() == switch.running_config()


def test_networking_generic_switchs_name_picks_it_and_dells_does_not(tmp_path):
    path, warnings = tmp_path / "switches.ini", []
    path.write_text(
        "[switch:tor-1]\ndevice_type = netmiko_sonic\n[switch:tor-2]\ndevice_type = netmiko_dell_enterprise_sonic\n"
    )
    variables = {"ansible_host": "tor-1", "rackwire_driver": "sonic", "ansible_connection": "ssh"}
    assert read_switches([path], {}, warnings.append) == {"tor-1": variables}
    assert len(warnings) == 1 and "'tor-2' is left out" in warnings[0]
