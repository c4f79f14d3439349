# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_choice
short_description: Choose the switches that a run for the nodes in rackwire_nodes leaves out
version_added: 0.3.0
description:
  - Use it with C(run_once), after M(rackwire.fabric.switch_node_info) on the nodes' own switches. Then run that module
    on the switches in RV(to_search), and this one again with O(others).
extends_documentation_fragment:
  - rackwire.fabric.common
  - rackwire.fabric.common.search
attributes:
  diff_mode:
    description: It changes nothing.
    support: none
options:
  own:
    description: The name of the variable that holds each own switch's result of M(rackwire.fabric.switch_node_info).
    type: str
    required: true
  others:
    description: Likewise for the switches that were searched.
    type: str
"""

EXAMPLES = r"""
- name: Ask whether the other switches must be searched
  rackwire.fabric.switch_choice:
    ironic: "{{ ironic }}"
    purpose: apply
    own: own
  run_once: true
  register: choice
"""

RETURN = r"""
to_search:
  description: The other switches, if a node may have a former port or a stray cable on one of them.
  type: list
  elements: str
  returned: always
spared:
  description: The switches that are not known to have anything of the nodes.
  type: list
  elements: str
  returned: always
searched:
  description: Those of RV(spared) that were read.
  type: list
  elements: str
  returned: always
leaves:
  description: For C(verify), the VNIs and VRFs of each switch in RV(searched), in a private form.
  type: list
  elements: str
  returned: always
problems:
  description: A warning for each other switch that could not be searched.
  type: list
  elements: dict
  returned: always
"""
