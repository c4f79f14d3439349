# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: ironic_quarantine
short_description: Record in Ironic which nodes are quarantined
version_added: 0.3.0
description:
  - Writes C(extra.rackwire_quarantine) for each node that M(rackwire.fabric.switch_ports) has quarantined, and removes
    it from each whose quarantine was lifted. Use it with C(run_once).
  - It does not fail if Ironic is down or refuses. Its problems say what could not be recorded.
extends_documentation_fragment: rackwire.fabric.common
requirements:
  - openstacksdk
options:
  ironic:
    description: The result of M(rackwire.fabric.ironic_info) with C(for_operations), if that names a node.
    type: dict
    required: true
  registered:
    description: The names of the variables that hold each switch's result of M(rackwire.fabric.switch_ports).
    type: list
    elements: str
    required: true
"""

EXAMPLES = r"""
- name: Record the quarantines
  rackwire.fabric.ironic_quarantine:
    ironic: "{{ ironic }}"
    registered: switch
  run_once: true
  when: ironic.quarantines is defined
"""

RETURN = r"""
summary:
  description: A line for each record that was written or removed.
  type: list
  elements: str
  returned: always
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: always
"""
