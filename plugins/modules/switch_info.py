# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: switch_info
short_description: Check a switch against Ironic, and change nothing
version_added: 0.1.0
description:
  - Finds drift, LLDP that is off, links that are down, members that are not bundled, and uplinks that lack a VLAN
    or the MTU.
  - Also returns what M(rackwire.fabric.switch_config) does in check mode, but is never C(changed).
extends_documentation_fragment:
  - rackwire.fabric.common
  - rackwire.fabric.common.switch
  - rackwire.fabric.common.surveys
attributes:
  diff_mode:
    description: The pending changes are in the result, and in the report.
    support: none
options:
  ironic:
    description: The result of M(rackwire.fabric.ironic_info) with O(rackwire.fabric.ironic_info#module:for_switches).
    type: dict
    required: true
"""

EXAMPLES = r"""
- name: Fail if the switch has a finding
  rackwire.fabric.switch_info:
    ironic: "{{ ironic }}"
"""

RETURN = r"""
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: success
panel:
  description: Each physical port's C(name), C(use), C(node), C(vlans), C(channel), C(enabled), C(up) and C(bundled).
  type: list
  elements: dict
  returned: success
cabling:
  description: The servers' MACs that it sees, C(by_lldp) and C(by_traffic), for M(rackwire.fabric.ironic_cabling).
  type: dict
  returned: success
leaf:
  description: Its VNIs and VRFs, in a private form. M(rackwire.fabric.report) compares those of all the switches.
  type: str
  returned: success
far_ends:
  description: The MACs that it hears where each of Ironic's ports is said to be, for the same module.
  type: dict
  returned: success
"""
