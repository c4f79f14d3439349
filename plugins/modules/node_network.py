# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: node_network
short_description: Apply an os-net-config file on a node, safely
version_added: 0.1.0
author: The rackwire.fabric maintainers (!UNKNOWN)
description:
  - Finds the NICs by MAC, compares the file with the kernel, and runs os-net-config if they differ.
  - With the ifcfg provider, addresses, routes, MTUs and VLANs change live. Anything else, and any change with nmstate,
    needs C(rackwire_allow_restart). So does a first run on an interface that is up, and a change that takes away
    what someone else added.
  - The node restores its previous configuration unless the controller reaches it again in time, and before it reboots.
options:
  config:
    description:
      - The file's content, as C(render) writes it. Its C(interface_mapping) gives the MAC address of each NIC.
      - It may hold interfaces, Linux bonds, VLANs and OVS bridges.
      - Its C(slaac_interfaces) names those that need SLAAC, which the nmstate provider would turn off.
    type: dict
    required: true
  stopped_by:
    description: Hosts that failed in an earlier batch. If there are any, the node is left alone, with a warning.
    type: list
    elements: str
    default: []
  defer_failure:
    description: Return problems without failing, for M(rackwire.fabric.report) to list at the end.
    type: bool
    default: false
attributes:
  action:
    description: An action plugin runs M(rackwire.fabric.node_network_step) on the node, and again to confirm.
    support: full
  check_mode:
    description: In check mode, changes nothing, and says what it would change.
    support: full
  diff_mode:
    description: Shows the interfaces before and after, and whether the change applies live or restarts some.
    support: full
requirements:
  - On the node, root, Python 3.9, iproute2, and os-net-config with network-scripts or nmstate
notes:
  - It heeds C(rackwire_allow_restart), C(rackwire_node_provider) and C(rackwire_node_confirm_timeout).
    C(docs/nodes.md) describes them.
"""

EXAMPLES = r"""
- name: Apply a rendered file
  rackwire.fabric.node_network:
    config: "{{ lookup('file', 'rackwire-output/nodes/web-01/os-net-config.yaml') | from_yaml }}"
  become: true
"""

RETURN = r"""
phase:
  description: How the node was left. C(docs/reference/results.md) explains each.
  type: str
  choices: [unchanged, planned, confirmed, refused, failed, restored, broken, lost, skipped]
  returned: always
provider:
  description: The os-net-config provider.
  type: str
  returned: unless skipped
restarts:
  description: The interfaces that the change takes down. Empty if it applies live.
  type: list
  elements: str
  returned: unless skipped
has_errors:
  description: Whether the node failed.
  type: bool
  returned: always
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: always
"""
