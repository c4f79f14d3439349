# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: intent_files
short_description: Write the fabric's intent to files
version_added: 0.1.0
description:
  - Reads Ironic, and writes what each switch and node should be. C(docs/formats.md) describes the files.
  - Contacts no switch or node, and writes nothing to Ironic. Use it with C(run_once).
  - Problems do not fail the task. They are returned, and written to C(problems.json).
extends_documentation_fragment: rackwire.fabric.common
attributes:
  diff_mode:
    description: Shows how each file changes.
    support: full
options:
  dest:
    description: The directory, on the controller.
    type: path
    required: true
"""

EXAMPLES = r"""
- name: Write the intent
  rackwire.fabric.intent_files:
    dest: build/intent
  run_once: true
"""

RETURN = r"""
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
