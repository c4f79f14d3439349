# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: ironic_info
short_description: Read nodes, ports and portgroups from Ironic
version_added: 0.1.0
description:
  - Reads the whole fleet from Ironic's API or from export files, as the C(rackwire_ironic_*) variables say.
  - Returns only allow-listed fields, so no BMC credential reaches a result or a log.
  - Fails if Ironic cannot be read in full.
extends_documentation_fragment: rackwire.fabric.common
requirements:
  - openstacksdk, for the API
options:
  for_switches:
    description:
      - Instead of the records, return every switch's intent, for M(rackwire.fabric.switch_config).
      - This also validates every switch's variables. Use it with C(run_once).
    type: bool
    default: false
  for_filling:
    description: As O(for_switches), but RV(own_switches) also has those that NetBox cables the named nodes to.
    type: bool
    default: false
    version_added: 0.3.0
  for_undo:
    description: As O(for_switches), but with intents that take back the change C(rackwire_undo).
    type: bool
    default: false
    version_added: 0.2.0
  for_operations:
    description:
      - The operations of M(rackwire.fabric.switch_ports). Instead of the records, return for that module the cables of
        each node that they name, whose each VLAN is, and which of them concern each switch.
      - The task does not fail without Ironic. Use it with C(run_once).
    type: raw
    version_added: 0.2.0
"""

EXAMPLES = r"""
- name: Read the fleet
  rackwire.fabric.ironic_info:
  vars:
    rackwire_ironic_cloud: bifrost
  run_once: true
  register: fleet
"""

RETURN = r"""
nodes:
  description: Nodes, with the API's field names.
  type: list
  elements: dict
  returned: without O(for_switches) and O(for_operations)
ports:
  description: Ports, with the API's field names.
  type: list
  elements: dict
  returned: without O(for_switches) and O(for_operations)
portgroups:
  description: Portgroups, with the API's field names.
  type: list
  elements: dict
  returned: without O(for_switches) and O(for_operations)
paired:
  description: The switches on which to run M(rackwire.fabric.switch_pair_info).
  type: list
  elements: str
  returned: with O(for_switches)
  version_added: 0.2.0
own_switches:
  description: The known switches of the nodes in C(rackwire_nodes), for M(rackwire.fabric.switch_choice).
  type: list
  elements: str
  returned: with O(for_switches), if the run has other switches too
  version_added: 0.3.0
problems:
  description: Problems that concern no switch in the inventory. The other keys of this result are internal.
  type: list
  elements: dict
  returned: with O(for_switches)
"""
