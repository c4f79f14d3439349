# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: ironic_import_draft
short_description: Work out what an import would write to Ironic
version_added: 0.2.0
description:
  - A step of the playbook C(import_switches). It changes nothing.
  - Use it with C(run_once), after M(rackwire.fabric.switch_import_info) has read every switch.
extends_documentation_fragment: rackwire.fabric.common
attributes:
  diff_mode:
    description: M(rackwire.fabric.ironic_import) shows the diff.
    support: none
options:
  readings:
    description: The name of the variable that holds each switch's result of M(rackwire.fabric.switch_import_info).
    type: str
    required: true
  searched:
    description: The switches that M(rackwire.fabric.switch_choice) has found to hear none of the nodes.
    type: list
    elements: str
    default: []
    version_added: 0.3.0
"""

EXAMPLES = r"""
- name: Work out what Ironic lacks
  rackwire.fabric.ironic_import_draft:
    readings: reading
  run_once: true
  register: draft
"""

RETURN = r"""
intents:
  description: For each switch on which the draft must be tried, what Ironic would then ask of it, in a private format.
  type: dict
  returned: success
paired:
  description: Those of them on which M(rackwire.fabric.switch_pair_info) must run first.
  type: list
  elements: str
  returned: success
"""
