# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_import_info
short_description: Read a switch for an import, or try the import on it
version_added: 0.2.0
description:
  - A step of the playbook C(import_switches). It changes nothing.
  - A switch that cannot be read does not fail the task. The next step reports it.
extends_documentation_fragment:
  - rackwire.fabric.common
  - rackwire.fabric.common.surveys
attributes:
  diff_mode:
    description: It changes nothing.
    support: none
options:
  ironic:
    description:
      - The result of M(rackwire.fabric.ironic_info) or, with O(trial), of M(rackwire.fabric.ironic_import_draft).
    type: dict
    required: true
  trial:
    description: Instead of reading the settings, find the nodes for which more than descriptions would change.
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Read what the switch has
  rackwire.fabric.switch_import_info:
    ironic: "{{ ironic }}"
  register: reading
"""

RETURN = r"""
found:
  description: For the next step, in a private format.
  type: str
  returned: if the switch was read
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: if the switch was not read
"""
