# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_ports
short_description: Single operations on ports and port-channels
version_added: 0.1.0
description:
  - Carries out those of the operations that concern this switch, in order, as one change.
  - Policy, guards, diff and rollback are those of M(rackwire.fabric.switch_config).
extends_documentation_fragment:
  - rackwire.fabric.common
  - rackwire.fabric.common.switch
  - rackwire.fabric.common.ask_first
options:
  operations:
    description:
      - A list of mappings, or that list as JSON text. C(docs/reference/keys.md) has the keys of each operation.
      - C(operation) is one of C(update_port), C(reset_port), C(create_portchannel), C(delete_portchannel),
        C(disable_port), C(enable_port) and C(disown_port).
    type: raw
    required: true
  ironic:
    description:
      - The result of M(rackwire.fabric.ironic_info) with C(for_operations).
      - Without it, each switch checks every operation, and asks Ironic for itself. Only
        M(rackwire.fabric.ironic_quarantine) records a quarantine there.
    type: dict
    default: {}
    version_added: 0.2.0
"""

EXAMPLES = r"""
- name: Put one port on a VLAN, and quarantine a node
  rackwire.fabric.switch_ports:
    operations:
      - {operation: update_port, switch_id: tor-1, port_name: Gi1/0/7, mode: access, native_vlan: 120}
      - {operation: disable_port, node: web-01}
"""

RETURN = r"""
wants:
  description: The switches to read before the task is run again. The result then has no other documented key.
  type: list
  elements: str
  returned: with O(ask_first), if there are any
  version_added: 0.3.0
outcome:
  description: How the switch was left. C(docs/reference/results.md) explains each.
  type: str
  choices: [unchanged, planned, applied, refused, failed, restored, reverting, unconfirmed, partial]
  returned: always
commands:
  description: The configuration commands that were sent or, in check mode, would be.
  type: list
  elements: str
  returned: always
refused_commands:
  description: The commands of a plan that a guard refused. The digest covers them.
  type: list
  elements: str
  returned: always
changes:
  description: For each interface in the plan, its C(subject), C(node), C(purpose), C(before) and C(after).
  type: list
  elements: dict
  returned: always
digest:
  description: Identifies the plan, for C(rackwire_approved_plan).
  type: str
  returned: always
  sample: plan-6c1f0b7a9d3e5f24
for_peer:
  description: The work for M(rackwire.fabric.switch_peer), in a private form.
  type: dict
  returned: if the switch is one of a pair, and its ports need or give up a VNI
  version_added: 0.3.0
unmatched:
  description:
    - A problem for each operation that is not this switch's. It does not fail the task.
    - The role C(summary) reports those that every switch has, such as one with a misspelt C(switch_id).
  type: list
  elements: dict
  returned: always
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: always
"""
