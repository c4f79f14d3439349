# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_config
short_description: Make a switch match Ironic
version_added: 0.1.0
description:
  - In one session, reads the switch, pushes the least change, reads back, and saves once.
  - If anything fails, the switch goes back to how it was.
extends_documentation_fragment:
  - rackwire.fabric.common
  - rackwire.fabric.common.switch
  - rackwire.fabric.common.surveys
options:
  ironic:
    description: The result of M(rackwire.fabric.ironic_info) with O(rackwire.fabric.ironic_info#module:for_switches).
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Read Ironic once
  rackwire.fabric.ironic_info:
    for_switches: true
  run_once: true
  register: ironic

- name: Make the switch match it
  rackwire.fabric.switch_config:
    ironic: "{{ ironic }}"
"""

RETURN = r"""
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
held_back:
  description: As RV(changes), for what would change too if its losses had consent.
  type: list
  elements: dict
  returned: always
  version_added: 0.3.0
digest:
  description: Identifies the plan, for C(rackwire_approved_plan).
  type: str
  returned: always
  sample: plan-6c1f0b7a9d3e5f24
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: always
"""
