# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: switch_hosts
short_description: The hosts of a play on the switches
version_added: 0.3.0
author: The rackwire.fabric maintainers (!UNKNOWN)
description:
  - Gives the pattern in C(rackwire_switch_group), for a play's C(hosts). The collection's playbooks use it.
  - A play on no hosts would succeed. So if the pattern matches none, this gives V(localhost), on which the collection's
    modules say what is wrong. With C(--limit), which would leave that host out, it fails.
"""

EXAMPLES = r"""
- name: Make the switches match Ironic
  hosts: "{{ lookup('rackwire.fabric.switch_hosts') }}"
  gather_facts: false
  roles:
    - rackwire.fabric.switches
    - rackwire.fabric.summary
"""

RETURN = r"""
_raw:
  description: One host pattern.
  type: list
  elements: str
"""

from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase
from ansible.plugins.lookup.inventory_hostnames import LookupModule as HostNames

_NO_SWITCHES = "There are no switches. Put them in the group switches, or set rackwire_switch_group."


class LookupModule(LookupBase):
    def run(self, terms: object, variables: Any = None, **_options: object) -> list[str]:
        templar: Any = self._templar
        pattern = templar.template(variables.get("rackwire_switch_group")) or "switches"
        if variables["groups"].get(pattern) or HostNames(self._loader).run([pattern], variables):
            return [pattern]
        if "ansible_limit" in variables:
            raise AnsibleError(_NO_SWITCHES)
        return ["localhost"]
