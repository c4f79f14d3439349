# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: node_intents
short_description: Work out each node's os-net-config file
version_added: 0.1.0
description:
  - Reads Ironic, and gives a file for each host of the play that is an active node with a profile.
  - A host is the node with its C(ironic_uuid), or else with its name.
  - Run it once, in a play without C(serial).
extends_documentation_fragment:
  - rackwire.fabric.common
options:
  switch_result:
    description:
      - The name under which an earlier play registered M(rackwire.fabric.switch_config).
      - A node is left alone if its switch ports were not set as intended.
    type: str
"""

EXAMPLES = r"""
- name: Work out the files
  rackwire.fabric.node_intents:
  run_once: true
  register: intents

- name: Apply them
  rackwire.fabric.node_network:
    config: "{{ intents.configs[inventory_hostname] }}"
  when: inventory_hostname in intents.configs
  become: true
"""

RETURN = r"""
configs:
  description: By inventory host, the file as JSON text.
  type: dict
  returned: success
batches:
  description: C(rackwire_node_serial), validated, for a play's C(serial).
  type: list
  elements: str
  returned: success
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: success
"""
