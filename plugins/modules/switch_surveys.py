# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_surveys
short_description: Gather what the switches of a run have shown, for all of them
version_added: 0.3.0
description:
  - Use it with C(run_once), after M(rackwire.fabric.switch_pair_info). Name its result in the option C(pair_info) of
    the tasks that follow.
extends_documentation_fragment: rackwire.fabric.common
attributes:
  diff_mode:
    description: It changes nothing.
    support: none
options:
  registered:
    description:
      - The name of the variable that holds each switch's result of M(rackwire.fabric.switch_pair_info).
      - It may also hold that of a task with C(ask_first), for which only RV(outside) is of use.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Gather the surveys
  rackwire.fabric.switch_surveys:
    registered: survey
  run_once: true
  register: surveys
"""

RETURN = r"""
outside:
  description: The switches on which a plan depends, and which have not been read. The other keys are internal.
  type: list
  elements: str
  returned: always
"""
