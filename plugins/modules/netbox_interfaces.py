# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: netbox_interfaces
short_description: Write the settings of our switch ports to NetBox
version_added: 0.3.0
description:
  - Writes the mode, VLANs, LAG, MTU and enabled state, where they differ, with C(rackwire_ticket) in the changelog.
  - Use it with C(run_once), after M(rackwire.fabric.switch_netbox_info) has run on every switch.
extends_documentation_fragment: rackwire.fabric.common
requirements:
  - pynetbox
attributes:
  diff_mode:
    description: Shows each interface before and after.
    support: full
options:
  begun:
    description: The result of M(rackwire.fabric.netbox_info).
    type: dict
    required: true
  registered:
    description: The name of the variable that holds each switch's result of M(rackwire.fabric.switch_netbox_info).
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Write to NetBox what differs
  rackwire.fabric.netbox_interfaces:
    begun: "{{ before }}"
    registered: our_ports
  run_once: true
"""

RETURN = r"""
summary:
  description: How many interfaces were written.
  type: list
  elements: str
  returned: success
problems:
  description: What was not written, and why. They do not fail the task; the role C(rackwire.fabric.summary) does.
  type: list
  elements: dict
  returned: success
"""
