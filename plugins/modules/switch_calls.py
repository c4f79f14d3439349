# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_calls
short_description: Answer the ironic-networking service's calls on a switch
version_added: 0.1.0
description:
  - Finds the node behind each call that concerns this switch, tells its phase, and makes one change for all of them.
  - Policy, guards and rollback are those of M(rackwire.fabric.switch_config). Each node's calls succeed or fail alone.
  - The C(rackwire) switch driver runs it. C(docs/ironic-networking.md) says what each call means.
extends_documentation_fragment:
  - rackwire.fabric.common
  - rackwire.fabric.common.ask_first
options:
  calls:
    description:
      - A list of mappings, or that list as JSON text.
      - C(method) is one of C(update_port), C(reset_port), C(update_lag) and C(delete_lag). The other keys are that
        method's arguments in Ironic's switch driver interface.
    type: raw
    required: true
"""

EXAMPLES = r"""
- name: Take a port off its network, as the conductor would ask
  rackwire.fabric.switch_calls:
    calls:
      - {method: reset_port, switch_id: "00:1b:54:aa:00:01", port_name: Gi1/0/7, native_vlan: 120}
"""

RETURN = r"""
wants:
  description: The switches to read before the task is run again. The result then has no other documented key.
  type: list
  elements: str
  returned: with O(ask_first), if there are any
  version_added: 0.3.0
answers:
  description:
    - One for each call that concerns this switch, with its place in the list as C(call), and its C(problems).
    - C(receipt) is for the driver, which may answer the node's next calls from it.
  type: list
  elements: dict
  returned: unless the settings are invalid
for_peer:
  description: The work for M(rackwire.fabric.switch_peer), in a private form.
  type: dict
  returned: if the switch is one of a pair, and its ports need or give up a VNI
  version_added: 0.3.0
unread:
  description: The switches that must all be read, before a call can be answered that gives a tenant its first VNI.
  type: list
  elements: str
  returned: if a call failed for want of that
  version_added: 0.3.0
silent:
  description: Whether a login to the switch timed out.
  type: bool
  returned: unless the settings are invalid
"""
