# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_pair_info
short_description: Read and plan a switch before any changes, for the other switches
version_added: 0.2.0
description:
  - Run it on the switches that M(rackwire.fabric.ironic_info) lists in C(paired), before
    M(rackwire.fabric.switch_config) or M(rackwire.fabric.switch_info). Each then knows the others' MLAG or vPC IDs,
    tenants' VLANs and quarantines, and which nodes they will not change.
  - A switch that cannot be read returns no RV(side).
extends_documentation_fragment: rackwire.fabric.common
attributes:
  diff_mode:
    description: It changes nothing.
    support: none
options:
  ironic:
    description: The result of M(rackwire.fabric.ironic_info) with O(rackwire.fabric.ironic_info#module:for_switches).
    type: dict
    required: true
  pair_info:
    description: As for M(rackwire.fabric.switch_config), to plan again with what the other switches have shown.
    type: str
    version_added: 0.3.0
  switch:
    description: Only read this other switch, to which the task must be delegated. It may be outside C(--limit).
    type: str
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Read both switches of each pair
  rackwire.fabric.switch_pair_info:
    ironic: "{{ ironic }}"
  when: inventory_hostname in ironic.paired
  register: pair

- name: Make the switch match Ironic
  rackwire.fabric.switch_config:
    ironic: "{{ ironic }}"
    pair_info: pair
"""

RETURN = r"""
side:
  description: What the switch has and would do, in a private form.
  type: str
  returned: if it could be read
wants:
  description: The other switches on which its plan depends.
  type: list
  elements: str
  returned: without O(switch)
  version_added: 0.3.0
"""
