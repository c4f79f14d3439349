# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_check
short_description: Try every read on a switch, and say what would not work
version_added: 0.3.0
description:
  - Needs no Ironic. It takes no lock, enters no configuration mode and saves nothing, and does the same in check mode.
  - Sends every read that the switch's driver can send, and goes on after one that fails.
  - With C(rackwire_capture_dir), keeps the parts of the answers that the driver reads, also in check mode.
    C(docs/check.md) says what those are.
extends_documentation_fragment:
  - rackwire.fabric.common
  - rackwire.fabric.common.switch
attributes:
  diff_mode:
    description: It changes nothing.
    support: none
"""

EXAMPLES = r"""
- name: Fail if the collection could not work on the switch
  rackwire.fabric.switch_check:
"""

RETURN = r"""
facts:
  description: Words for people, by topic, such as C(Switch), C(Login) and C(Rollback). They may be reworded.
  type: dict
  returned: always
findings:
  description: What is wrong with the switch. Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: always
has_errors:
  description: Whether a finding would keep the collection from working on the switch.
  type: bool
  returned: always
summary:
  description: The facts and the findings, as lines to print.
  type: list
  elements: str
  returned: always
problems:
  description: Warnings about the inventory, such as a misspelt variable.
  type: list
  elements: dict
  returned: always
"""
