# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_list
short_description: List the inventory's switches with their chassis IDs
version_added: 0.1.0
description:
  - Contacts neither a switch nor Ironic. The C(rackwire) switch driver learns from it which switches are its own.
extends_documentation_fragment:
  - rackwire.fabric.common
"""

EXAMPLES = r"""
- name: List the switches
  rackwire.fabric.switch_list:
  run_once: true
  register: listed
"""

RETURN = r"""
switches:
  description: Each switch's C(rackwire_switch_id) values, in canonical form, by its inventory name.
  type: dict
  returned: success
  sample: {tor-1: ["00:1b:54:aa:00:01"]}
"""
