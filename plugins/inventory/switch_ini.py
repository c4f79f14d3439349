# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: switch_ini
short_description: Switches from the INI files of Ironic's networking service
version_added: 0.1.0
author: The rackwire.fabric maintainers (!UNKNOWN)
description:
  - Reads switch files with C([switch:NAME]) sections, or with C([NAME]) sections and C(enabled_devices).
  - Gives each switch its connection, credentials, chassis ID and policy. C(docs/switch-ini.md) lists the keys.
  - A Junos switch gets the C(ansible_network_os) V(juniper.device.junos), or V(junipernetworks.junos.junos) where
    that collection is installed in release 11.0 or older.
  - The name of its own configuration file must end in C(switch_ini.yml) or C(switch_ini.yaml).
options:
  plugin:
    description: The name of this plugin.
    type: str
    required: true
    choices: [rackwire.fabric.switch_ini]
  files:
    description: The switch files. A relative path starts at the configuration file.
    type: list
    elements: str
    required: true
  ironic_conf:
    description:
      - An C(ironic.conf), whose C([ironic_networking]) or C([networking]) section gives the group its phase networks.
      - Its C(allowed_vlans) holds for the switches that have none of their own.
    type: str
  group:
    description: The group to put the switches in.
    type: str
    default: switches
"""

EXAMPLES = r"""
# inventory/switch_ini.yml
plugin: rackwire.fabric.switch_ini
files: [/etc/ironic/switches.conf]
ironic_conf: /etc/ironic/ironic.conf
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleParserError
from ansible.plugins.inventory import BaseInventoryPlugin
from ansible.utils.unsafe_proxy import wrap_var

from ..plugin_utils.base.paths import parse_path
from ..plugin_utils.base.problems import Invalid, Refusal
from ..plugin_utils.controller.installed import name_that_loads
from ..plugin_utils.ini.ironic_conf import network_variables, read_ironic_conf
from ..plugin_utils.ini.switches import read_switches


class InventoryModule(BaseInventoryPlugin):
    NAME = "rackwire.fabric.switch_ini"

    def verify_file(self, path: str) -> bool:
        return path.endswith(("switch_ini.yml", "switch_ini.yaml")) and Path(path).is_file()

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        super().parse(inventory, loader, path, cache)
        self._read_config_data(path)  # type: ignore[no-untyped-call]
        option: Callable[[str], Any] = self.get_option

        def beside(name: str) -> Path:
            return Path(path).absolute().parent / parse_path(name)

        try:
            conf = option("ironic_conf")
            options = read_ironic_conf(beside(conf)) if conf else {}
            switches = read_switches(map(beside, option("files")), options, self.display.warning)
        except (Refusal, Invalid) as refusal:
            raise AnsibleParserError(str(refusal)) from None
        group = inventory.add_group(option("group"))
        for host, variables in switches.items():
            if network_os := variables.get("ansible_network_os"):
                variables["ansible_network_os"] = name_that_loads(str(network_os))
            inventory.add_host(host, group)
        switches[group] = dict(network_variables(options))
        for owner, variables in switches.items():
            for name, value in variables.items():
                # A password may look like a template.
                inventory.set_variable(owner, name, wrap_var(value))
