# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: report
short_description: Sum up a run
version_added: 0.1.0
description:
  - Turns the results of this collection's other modules into a few lines, with every problem once.
  - Finds what no single switch can, such as a half-applied pair. Use it with C(run_once).
extends_documentation_fragment: rackwire.fabric.common
options:
  registered:
    description: Names of the variables that hold the results, on any host. Those that no host has are passed over.
    type: list
    elements: str
    required: true
  dest:
    description:
      - Also write the run to this file on the controller, even in check mode. It may be a list of files.
      - A name that ends in C(.json) gets JSON, and one in C(.prom) Prometheus metrics. Any other gets an HTML page.
      - A file that cannot be written is an error among the problems. C(docs/verify.md) has the formats.
    type: path
  verify:
    description:
      - The results are those of M(rackwire.fabric.switch_info).
      - Each node in C(rackwire_nodes) is then described in the summary, and it is an error if it cannot talk.
    type: bool
    default: false
    version_added: 0.2.0
"""

EXAMPLES = r"""
- name: Sum up what the switches registered as switch_result
  rackwire.fabric.report:
    registered: [switch_result]
  run_once: true
  register: report
"""

RETURN = r"""
summary:
  description: Lines for people.
  type: list
  elements: str
  returned: success
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists. Errors come first.
  type: list
  elements: dict
  returned: success
errors:
  description: How many of the problems are errors.
  type: int
  returned: success
failed_hosts:
  description: The hosts that the errors concern.
  type: list
  elements: str
  returned: success
stats:
  description:
    - For C(set_stats). It has C(rackwire_problems) and, in check mode, C(rackwire_approved_plan).
    - After a change it has C(rackwire_changes), the journal's records.
  type: dict
  returned: success
"""
