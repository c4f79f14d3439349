# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: os_net_config
short_description: Convert a network_data.json for os-net-config
version_added: 0.1.0
author: The rackwire.fabric maintainers (!UNKNOWN)
description:
  - Converts anyone's document, with its physical, bond and VLAN links, addresses, routes, metrics and DNS.
  - As in cloud-init, an address or a route without a netmask is a /24 or a /64.
  - It warns of what cloud-init would heed and os-net-config cannot say, such as a bond's own MAC.
  - A route outside the main table, or one for IPv6 without a gateway, is left out with a warning.
    One with a gateway of another IP version is refused.
  - The NICs are named C(nic1), C(nic2) and so on, and C(interface_mapping) gives their MACs. Pass the file to
    os-net-config as both C(--config-file) and C(--mapping-file). A NIC without a MAC keeps its C(name).
options:
  _input:
    description: The document, as a mapping or as JSON text.
    type: raw
    required: true
"""

EXAMPLES = r"""
- name: Convert a config drive's document
  ansible.builtin.copy:
    content: "{{ lookup('file', 'network_data.json') | rackwire.fabric.os_net_config | to_nice_yaml }}"
    dest: /etc/os-net-config/config.yaml
    mode: "0644"
"""

RETURN = r"""
_value:
  description: The file's content, with C(network_config), C(interface_mapping) and, if any, C(slaac_interfaces).
  type: dict
"""

from collections.abc import Callable
from typing import Any

from ..plugin_utils.controller.filters import plain_filter, shown_warnings
from ..plugin_utils.node.documents.foreign import read_network_data
from ..plugin_utils.node.documents.os_net_config import with_mapping


@plain_filter
def os_net_config(document: object) -> dict[str, Any]:
    with shown_warnings() as warnings:
        return with_mapping(read_network_data(document, warnings))


class FilterModule:
    def filters(self) -> dict[str, Callable[..., object]]:
        return {"os_net_config": os_net_config}
