"""Junos under each of its names, whichever of Juniper's collections is installed; and a collection that is not.

The other tests have junipernetworks.junos 11.0. No Python package holds juniper.device, or the release of the former
that only redirects to it, so these are stand-ins: that same NETCONF plugin under its new name, and a redirect.
"""

import json
import os
import sysconfig
from pathlib import Path
from unittest.mock import patch

import pytest

from ansible_collections.rackwire.fabric.extensions.ironic.playbook import Playbook
from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.problems import Refusal
from tests.harness.fleet import IDLE, OTHER_SWITCH_ID, SWITCH_ID, access
from tests.lab.models import MODELS

IOS, JUNOS = MODELS["ios-xe"], MODELS["junos-els"]
BUNDLED = Path(sysconfig.get_path("purelib"), "ansible_collections")
NEW, RELEASED = "juniper.device.junos", "junipernetworks.junos.junos"
# Says how ncclient was told to treat the switch. The simulated one would answer any handler.
ACTION = """
from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller.switch_action import SwitchAction
from ansible_collections.rackwire.fabric.plugins.plugin_utils.controller.transports import AnsibleNetconf


class ActionModule(SwitchAction):
    def act(self, arguments):
        netconf = AnsibleNetconf(self)
        netconf.capabilities()
        handler = type(netconf._manager._device_handler).__name__
        netconf.release()
        return {"msg": handler}
"""


def install_only(project, *vendors):
    folder = "collections/ansible_collections"
    real = {name: BUNDLED / name for name in ("ansible/netcommon", "ansible/utils")}
    for name, origin in (real | {"rackwire/fabric": Path(__file__).parents[2]}).items():
        (link := project.directory / folder / name).parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(origin)
    if "device" in vendors:
        plugin = "plugins/netconf/junos.py"
        project.write(f"{folder}/juniper/device/{plugin}", (BUNDLED / "junipernetworks/junos" / plugin).read_text())
    if "redirect" in vendors:
        routing = {"plugin_routing": {"netconf": {"junos": {"redirect": NEW}}}}
        project.write(f"{folder}/junipernetworks/junos/meta/runtime.yml", routing)
    project.environment |= {"ANSIBLE_COLLECTIONS_PATH": "collections", "ANSIBLE_COLLECTIONS_SCAN_SYS_PATH": "false"}


def add_from_ini(project, name, switch_id):
    """A Junos switch that only the INI inventory has."""
    switch = project.add_switch(name, JUNOS, switch_id)
    host = project.switches.pop(name)
    keys = {"driver": JUNOS.ini_driver, "host": host["ansible_host"], "port": host["ansible_port"]}
    keys |= {"switch_id": switch_id, "username": host["ansible_user"], "password": host["ansible_password"]}
    project.write("switches.ini", f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items()))
    project.write("switch_ini.yml", {"plugin": "rackwire.fabric.switch_ini", "files": ["switches.ini"]})
    return switch


def first_port(switch_id, model=JUNOS):
    return {"switch_id": switch_id, "port_name": model.port(1)}


@pytest.mark.parametrize("vendors", [["redirect"], ["device"], ["redirect", "device"]], ids="-and-".join)
def test_each_name_of_junos(project, vendors):
    install_only(project, *vendors)
    switches = {
        "new": project.add_switch("new", JUNOS, SWITCH_ID, ansible_network_os=NEW),
        "released": project.add_switch("released", JUNOS, OTHER_SWITCH_ID, ansible_network_os=RELEASED),
        "ini": add_from_ini(project, "ini", "00:1b:54:aa:00:03"),
    }
    operations = [{"operation": "reset_port", **first_port(name)} for name in switches]
    run = project.run("change_ports", "-i", "switch_ini.yml", rackwire_operations=operations)
    assert run.code == 0, run.output
    assert [switch.ports()[JUNOS.port(1)].untagged for switch in switches.values()] == [IDLE] * 3


def test_without_a_collection_ncclient_still_treats_it_as_junos(project):
    install_only(project)
    project.add_switch("tor-1", JUNOS, SWITCH_ID, ansible_network_os=NEW)
    project.write("action_plugins/handler.py", ACTION)
    run = project.run([{"hosts": "switches", "gather_facts": False, "tasks": [{"handler": {}}]}], "-v")
    assert '"msg": "JunosDeviceHandler"' in run.output, run.output


def test_the_ini_inventory_does_not_give_the_name_that_is_only_a_redirect(project):
    """tests/release has the other case: with the collection itself, it still gives the released name."""
    install_only(project, "redirect", "device")
    add_from_ini(project, "ini", SWITCH_ID)
    listed = project.command("ansible-inventory", "-i", "switch_ini.yml", "--host", "ini")
    assert json.dumps(NEW) in listed.output, listed.output


def test_ironics_driver_serves_junos_without_a_collection_and_says_how_to_get_another(project, ironic):
    install_only(project)
    project.add_switch("tor-1", IOS, SWITCH_ID)
    junos = add_from_ini(project, "tor-2", OTHER_SWITCH_ID)
    project.variables["rackwire_ironic_url"] = ironic.url
    ironic.add_port(ironic.add_node("web-01"), OTHER_SWITCH_ID, JUNOS.port(1), access(100))
    ironic.force_state("web-01", "active")
    playbook = Playbook((project.directory / "inventory.yml", project.directory / "switch_ini.yml"), project.directory)
    with patch.dict(os.environ, project.prepare(), clear=True):
        assert playbook.listing().switches.keys() == {"tor-1", "tor-2"}
        answered = playbook.answer("tor-2", [{"method": "update_port", **first_port(OTHER_SWITCH_ID), **access(100)}])
        with pytest.raises(Refusal, match=r"Run `ansible-galaxy collection install cisco\.ios`"):
            playbook.answer("tor-1", [{"method": "reset_port", **first_port(SWITCH_ID, IOS)}])
    assert junos.ports()[JUNOS.port(1)].untagged == 100, answered
