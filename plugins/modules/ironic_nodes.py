# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: ironic_nodes
short_description: Allocate the nodes' addresses, and store them in Ironic
version_added: 0.1.0
description:
  - Gives each node that has a profile the addresses that it lacks, stores them in its C(extra.rackwire), and reads
    them back. An address moves only for a node in C(rackwire_readdress_nodes).
  - With C(rackwire_placeholders), also writes the placeholder C(extra.switchport) that the ironic-networking service
    needs on ports whose tenant settings come from a portgroup or a profile.
  - Needs the whole inventory, so do not run it in a job slice. Use it with C(run_once).
  - A node's problems do not fail the task. They are returned, and that node is left as it is.
extends_documentation_fragment: rackwire.fabric.common
attributes:
  diff_mode:
    description: Shows each changed C(extra) before and after.
    support: full
requirements:
  - openstacksdk
  - jmespath
"""

EXAMPLES = r"""
- name: Give web-01 addresses on the leaf that it was moved to
  rackwire.fabric.ironic_nodes:
  vars:
    rackwire_readdress_nodes: [web-01]
  run_once: true
"""

RETURN = r"""
updated:
  description: The names of the nodes that were changed, or whose ports were.
  type: list
  elements: str
  returned: success
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: success
summary:
  description: Lines for people.
  type: list
  elements: str
  returned: success
"""
