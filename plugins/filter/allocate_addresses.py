# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: allocate_addresses
short_description: Give addresses to a list of hosts
version_added: 0.1.0
author: The rackwire.fabric maintainers (!UNKNOWN)
description:
  - The allocator of C(update_ironic), for hosts that are not in Ironic. It stores nothing, so pass what each host
    already has in its C(addresses); those stay.
  - It does not see Ironic's nodes. Give it pools of its own, or their addresses in O(reserved).
  - The networks of each C(tenant) have addresses of their own, and a request may name only one tenant's.
  - Fails, listing every problem, if any request cannot be met.
positional: networks
options:
  _input:
    description:
      - Requests, each with C(name) and C(networks), and optionally C(segment), C(addresses) and C(readdress).
      - An item of C(networks) is a name, or a mapping with C(network), C(device_owner) and C(subnet).
    type: list
    elements: dict
    required: true
  networks:
    description: As C(rackwire_networks).
    type: raw
    required: true
  fixed:
    description: As C(rackwire_fixed_addresses).
    type: dict
  reserved:
    description: As C(rackwire_reserved_addresses).
    type: raw
"""

EXAMPLES = r"""
- name: Address two appliances
  ansible.builtin.debug:
    msg: "{{ appliances | rackwire.fabric.allocate_addresses(rackwire_networks) }}"
  vars:
    appliances:
      - {name: nas-1, segment: leaf1, networks: [storage], addresses: {storage: [172.18.1.10]}}
      - {name: nas-2, segment: leaf2, networks: [storage]}
"""

RETURN = r"""
_value:
  description: By name and then by network, a list of addresses, IPv4 first.
  type: dict
"""

from collections.abc import Callable, Mapping

from ..plugin_utils.controller.filters import plain_filter, shown_warnings
from ..plugin_utils.controller.values import plain
from ..plugin_utils.networks.design import read_design
from ..plugin_utils.networks.for_filters import allocate_requests


@plain_filter
def allocate_addresses(
    requests: object, networks: object, fixed: object = None, reserved: object = None
) -> Mapping[str, object]:
    values = {"rackwire_networks": networks, "rackwire_fixed_addresses": fixed, "rackwire_reserved_addresses": reserved}
    with shown_warnings() as problems:
        return allocate_requests(requests, read_design(plain(values), knows_tenants=False), problems)


class FilterModule:
    def filters(self) -> dict[str, Callable[..., object]]:
        return {"allocate_addresses": allocate_addresses}
