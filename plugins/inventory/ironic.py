# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: ironic
short_description: Ironic's nodes, with their addresses
version_added: 0.1.0
author: The rackwire.fabric maintainers (!UNKNOWN)
description:
  - Lists every node, in groups by profile (C(profile_NAME)), segment (C(segment_NAME)) and state (C(state_NAME)).
    The node of a tenant in C(rackwire_tenants) is also in C(tenant_NAME).
  - Sets C(ansible_host) to an address that C(update_ironic) stored, and C(ironic_uuid), C(ironic_state),
    C(ironic_profile), C(ironic_segment), C(ironic_addresses) and C(ironic_node). The last two are all its addresses,
    as lists by network, and its record without secrets.
  - Takes Ironic's location and the profiles from the C(rackwire_*) variables of the group C(all), as far as
    C(group_vars) beside the inventory and earlier inventory sources set them, and from extra variables.
  - The name of its configuration file must end in C(ironic.yml) or C(ironic.yaml).
extends_documentation_fragment:
  - ansible.builtin.constructed
  - ansible.builtin.inventory_cache
options:
  plugin:
    description: The name of this plugin.
    type: str
    required: true
    choices: [rackwire.fabric.ironic]
  cloud:
    description: In place of C(rackwire_ironic_cloud).
    type: str
  url:
    description: In place of C(rackwire_ironic_url).
    type: str
  files:
    description: In place of C(rackwire_ironic_files). A relative path starts at the configuration file.
    type: list
    elements: str
  vars_files:
    description: More files of C(rackwire_*) variables. A relative path starts at the configuration file.
    type: list
    elements: str
    default: []
  address_network:
    description:
      - The network whose address becomes C(ansible_host), IPv4 before IPv6.
      - By default it is the profile's C(default_route), or else the first on which the node has an address.
        Networks without a tenant come first, and a tenant's address that is also held elsewhere is not used.
    type: str
  group:
    description: The group to put every node in.
    type: str
    default: nodes
"""

EXAMPLES = r"""
# inventory/ironic.yml
plugin: rackwire.fabric.ironic
address_network: ctlplane
compose:
  ansible_user: "'cloud-user'"
keyed_groups:
  - {key: ironic_node.resource_class, prefix: class}
cache: true
cache_plugin: ansible.builtin.jsonfile
cache_connection: ~/.cache/rackwire
"""

from pathlib import Path
from typing import Any

from ansible.errors import AnsibleParserError
from ansible.plugins.inventory import BaseInventoryPlugin, Cacheable, Constructable
from ansible.utils.unsafe_proxy import wrap_var

from ..plugin_utils.base.codec import encode
from ..plugin_utils.base.codes import Code
from ..plugin_utils.base.paths import parse_path
from ..plugin_utils.base.problems import BadValue, Invalid, Problem, Refusal, choose_from, quoted, warning
from ..plugin_utils.base.variables import default_of
from ..plugin_utils.controller.action import missing_library
from ..plugin_utils.controller.inventory import fabric_variables
from ..plugin_utils.controller.progress import showing_progress
from ..plugin_utils.controller.values import plain
from ..plugin_utils.ironic.fleet import build_fleet
from ..plugin_utils.ironic.source import Source, read_source
from ..plugin_utils.ironic.view import PARTIAL_VIEW, is_partial
from ..plugin_utils.model.fleet import Records
from ..plugin_utils.networks.design import read_design
from ..plugin_utils.node.rollout.hosts import Host, hosts_of


class InventoryModule(BaseInventoryPlugin, Constructable, Cacheable):
    NAME = "rackwire.fabric.ironic"

    def verify_file(self, path: str) -> bool:
        return path.endswith(("ironic.yml", "ironic.yaml")) and Path(path).is_file()

    def parse(self, inventory: Any, loader: Any, path: str, cache: bool = True) -> None:
        super().parse(inventory, loader, path, cache)
        self._read_config_data(path)  # type: ignore[no-untyped-call]
        problems: list[Problem] = []
        try:
            variables = self._variables(inventory, Path(path).absolute().parent)
            design, network = read_design(variables), self._option("address_network")
            if network and design.networks and network not in design.networks:
                message = f"address_network: there is no network {quoted(network)}"
                raise BadValue(message, choose_from(network, design.networks))
            with showing_progress():
                records, may_lack_nodes = self._records(read_source(variables), path, reuse=cache)
        except (Refusal, Invalid) as refusal:
            raise AnsibleParserError(str(refusal)) from None
        except ModuleNotFoundError as missing:
            raise AnsibleParserError(missing_library(missing)) from None

        if may_lack_nodes:
            problems.append(PARTIAL_VIEW)
        # A node's name is the server team's to choose, and must not redirect a switch's login.
        switches = inventory.groups.get(variables.get("rackwire_switch_group") or default_of("switch_group"))
        taken = {"localhost", "127.0.0.1", *(host.name for host in (switches.get_hosts() if switches else ()))}
        group = inventory.add_group(self._option("group"))
        for host in hosts_of(build_fleet(records), design, network, problems):
            if host.node.name in taken:
                message = "it is left out, because a switch or the controller has that name"
                problems.append(warning(Code.INVALID_INVENTORY, host.node.name, message, "Rename the node."))
            else:
                self._add(inventory, host, group)
        for problem in problems:
            self.display.warning(str(problem))

    def _option(self, name: str) -> Any:
        return self.get_option(name)  # type: ignore[no-untyped-call]

    def _variables(self, inventory: Any, folder: Path) -> dict[str, object]:
        def beside(option: str) -> list[str]:
            return [str(folder / parse_path(name)) for name in self._option(option) or ()]

        variables = fabric_variables(self, inventory, folder, beside("vars_files"))
        source = {"cloud": self._option("cloud"), "url": self._option("url"), "files": beside("files")}
        if any(source.values()):
            variables |= {f"rackwire_ironic_{name}": plain(value) or None for name, value in source.items()}
        return variables

    def _records(self, source: Source, path: str, *, reuse: bool) -> tuple[Records, bool]:
        """The records, and whether the credentials that read them may not see every node."""
        if not self._option("cache"):
            return source.read(), is_partial(source)
        key = self.get_cache_key(path)
        cached = self.cache.get(key) if reuse else None
        if not cached or cached["source"] != encode(source) or "partial" not in cached:
            cached = {"source": encode(source), "records": source.read(), "partial": is_partial(source)}
            self.cache[key] = cached
        return dict(plain(cached["records"])), bool(cached["partial"])

    def _add(self, inventory: Any, host: Host, group: str) -> None:
        name, strict = host.node.name, self._option("strict")
        for each in (group, *host.groups):
            inventory.add_host(name, inventory.add_group(each))
        # Ironic's text may look like a template.
        variables = wrap_var(host.variables)
        for key, value in variables.items():
            inventory.set_variable(name, key, value)
        untyped: Any = self
        untyped._set_composite_vars(self._option("compose"), variables, name, strict)
        untyped._add_host_to_composed_groups(self._option("groups"), {}, name, strict)
        untyped._add_host_to_keyed_groups(self._option("keyed_groups"), {}, name, strict)
