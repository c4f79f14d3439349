# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: journal_info
short_description: Read the journal of changes
version_added: 0.2.0
description:
  - Answers for the play's switches, and contacts neither them nor Ironic. Use it with C(run_once).
  - The variables C(rackwire_nodes), C(rackwire_ports), C(rackwire_since) and C(rackwire_until) narrow the answer.
extends_documentation_fragment: rackwire.fabric.common
attributes:
  diff_mode:
    description: It changes nothing.
    support: none
"""

EXAMPLES = r"""
- name: Find who changed web-01's ports
  rackwire.fabric.journal_info:
  vars:
    rackwire_nodes: web-01
  run_once: true
  register: history
"""

RETURN = r"""
changes:
  description: The latest 500 records, oldest first, as C(docs/formats.md) defines them.
  type: list
  elements: dict
  returned: success
summary:
  description: The same, as lines for people.
  type: list
  elements: str
  returned: success
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: success
"""
