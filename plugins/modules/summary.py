# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: summary
short_description: Print a run's summary, or fail its host
version_added: 0.2.0
description:
  - Prints plain lines, where M(ansible.builtin.debug) would print a quoted list.
  - Fails without an excerpt of the task, which M(ansible.builtin.fail) would put after the errors.
extends_documentation_fragment: rackwire.fabric.common
attributes:
  diff_mode:
    description: It changes nothing.
    support: none
options:
  lines:
    description: What to print.
    type: list
    elements: str
    default: []
  failure:
    description: Fail with this message.
    type: str
"""

EXAMPLES = r"""
- name: Summary
  rackwire.fabric.summary:
    lines: "{{ report.summary }}"
  run_once: true
"""

RETURN = r"""
msg:
  description: The lines, or the failure.
  type: raw
  returned: always
"""
