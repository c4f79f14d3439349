# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: node_probes
short_description: Work out what each node should be able to reach
version_added: 0.1.0
description:
  - For each active node in the play, its gateways and those of up to three other leaves, on each of its networks.
  - Use it with C(run_once).
extends_documentation_fragment: rackwire.fabric.common
"""

EXAMPLES = r"""
- name: Work out what to try
  rackwire.fabric.node_probes:
  run_once: true
  register: to_try
"""

RETURN = r"""
probes:
  description: By inventory host, the input of M(rackwire.fabric.node_probe).
  type: dict
  returned: success
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: success
"""
