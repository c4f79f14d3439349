# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: netbox_info
short_description: Begin an update of NetBox
version_added: 0.3.0
description:
  - The first step of the playbook C(update_netbox). It changes nothing. Use it with C(run_once).
  - Notes the time of NetBox's last edit, so that no later one is overwritten. Fails if NetBox cannot be read.
extends_documentation_fragment: rackwire.fabric.common
requirements:
  - pynetbox
"""

EXAMPLES = r"""
- name: Ask NetBox for the time of its last edit
  rackwire.fabric.netbox_info:
  run_once: true
  register: before
"""

RETURN = r"""
begun:
  description: For M(rackwire.fabric.netbox_interfaces), in a private format.
  type: str
  returned: success
briefing:
  description: For M(rackwire.fabric.switch_netbox_info), in a private format.
  type: dict
  returned: success
"""
