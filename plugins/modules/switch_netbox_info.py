# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_netbox_info
short_description: Read our ports on a switch, for NetBox
version_added: 0.3.0
description:
  - A step of the playbook C(update_netbox). It changes nothing, and does not contact NetBox.
  - If the switch cannot be read, M(rackwire.fabric.netbox_interfaces) reports that.
extends_documentation_fragment: rackwire.fabric.common
options:
  ironic:
    description: The C(briefing) in the result of M(rackwire.fabric.netbox_info).
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Read our ports
  rackwire.fabric.switch_netbox_info:
    ironic: "{{ before.briefing }}"
  register: our_ports
"""

RETURN = r"""
found:
  description: The ports that have our marker, in a private format.
  type: str
  returned: if the switch was read
problems:
  description: Why it was not, with the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: otherwise
"""
