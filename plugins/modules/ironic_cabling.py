# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: ironic_cabling
short_description: Compare Ironic's cabling with what the switches see
version_added: 0.1.0
description:
  - Finds cables that are not where Ironic says, by LLDP, MAC tables and Ironic's inspection data.
  - With C(rackwire_netbox_url), it also compares NetBox's cables, and takes missing links from them.
  - Use it with C(run_once), after M(rackwire.fabric.switch_info) has run on every switch.
extends_documentation_fragment: rackwire.fabric.common
requirements:
  - pynetbox, with C(rackwire_netbox_url)
attributes:
  diff_mode:
    description: Shows each link that is filled.
    support: full
options:
  registered:
    description: The name of the variable that holds each switch's result of M(rackwire.fabric.switch_info).
    type: str
    required: true
  fill_missing:
    description:
      - Instead, write C(local_link_connection) on the ports that have none. No other is ever overwritten.
      - Also store on a portgroup its MLAG or vPC ID, if its cabling does not give that.
    type: bool
    default: false
  searched:
    description:
      - The switches that have no result because they were searched, and hear none of the nodes.
      - A link that only NetBox has is written once every switch of the inventory is among these or has a result.
    type: list
    elements: str
    default: []
"""

EXAMPLES = r"""
- name: Find cables in the wrong port
  rackwire.fabric.ironic_cabling:
    registered: switch_result
  run_once: true
"""

RETURN = r"""
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: success
"""
