# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_node_info
short_description: Read what a switch shows of the nodes in rackwire_nodes
version_added: 0.3.0
description:
  - Its result is for M(rackwire.fabric.switch_choice). A switch that cannot be read returns no RV(traces).
extends_documentation_fragment:
  - rackwire.fabric.common
  - rackwire.fabric.common.search
attributes:
  diff_mode:
    description: It changes nothing.
    support: none
"""

EXAMPLES = r"""
- name: Read the nodes' own switches
  rackwire.fabric.switch_node_info:
    ironic: "{{ ironic }}"
    purpose: apply
  when: inventory_hostname in ironic.own_switches
  register: own
"""

RETURN = r"""
traces:
  description: Which of the nodes it has a marker of or hears, in a private form.
  type: str
  returned: if it could be read
"""
