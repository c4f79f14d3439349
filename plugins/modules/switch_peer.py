# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_peer
short_description: Give a switch the VNIs that an operation has given the other of its pair
version_added: 0.3.0
description:
  - A pair answers as one leaf, so both switches need a VLAN's VNI, VRF and anycast gateway even if only one has a port
    on it. Run this after M(rackwire.fabric.switch_ports) or M(rackwire.fabric.switch_calls) has returned C(for_peer).
  - It changes no port. Its result is like that of M(rackwire.fabric.switch_ports).
extends_documentation_fragment:
  - rackwire.fabric.common
  - rackwire.fabric.common.switch
options:
  work:
    description: That C(for_peer). The task must be delegated to its C(host).
    type: dict
    required: true
  ironic:
    description: What M(rackwire.fabric.switch_ports) had for it, or the result of M(rackwire.fabric.switch_calls).
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Give the other switch of the pair the same VNIs
  rackwire.fabric.switch_peer:
    work: "{{ result.for_peer }}"
    ironic: "{{ ironic }}"
  delegate_to: "{{ result.for_peer.host | default(inventory_hostname) }}"
  when: result.for_peer is mapping
"""

RETURN = r"""
outcome:
  description: How the switch was left. C(docs/reference/results.md) explains each.
  type: str
  returned: always
"""
