# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: ironic_import
short_description: Write into Ironic the settings that the switches have
version_added: 0.2.0
description:
  - The last step of the playbook C(import_switches), which C(docs/import.md) describes. Use it with C(run_once).
  - Writes settings, missing links and missing portgroups, for each node whose switches would then change only
    descriptions. It never overwrites settings.
extends_documentation_fragment: rackwire.fabric.common
attributes:
  diff_mode:
    description: Shows the fields that each port and portgroup gains.
    support: full
options:
  draft:
    description: The result of M(rackwire.fabric.ironic_import_draft).
    type: dict
    required: true
  trials:
    description: The name of the variable that holds each switch's trial by M(rackwire.fabric.switch_import_info).
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Write what was proved
  rackwire.fabric.ironic_import:
    draft: "{{ draft }}"
    trials: trial
  run_once: true
"""

RETURN = r"""
summary:
  description: What was imported, and the proposed baseline, VNIs and tenants as YAML.
  type: list
  elements: str
  returned: success
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: success
"""
