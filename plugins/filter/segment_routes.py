# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: segment_routes
short_description: The routes that hosts in each subnet need
version_added: 0.1.0
author: The rackwire.fabric maintainers (!UNKNOWN)
description:
  - For each subnet, gives its host routes, one route for each supernet, and one for each subnet on another segment
    that those do not cover. The next hop is the subnet's gateway. A subnet that needs one and has none is a warning.
options:
  _input:
    description: Networks, as in C(rackwire_networks), or one of them.
    type: raw
    required: true
"""

EXAMPLES = r"""
- name: Show the routes of one subnet
  ansible.builtin.debug:
    msg: "{{ (rackwire_networks | rackwire.fabric.segment_routes).internal_api.api_leaf1 }}"
"""

RETURN = r"""
_value:
  description: By network and then by subnet, a list of routes, each with C(destination) and C(nexthop).
  type: dict
"""

from collections.abc import Callable, Mapping

from ..plugin_utils.controller.filters import plain_filter, shown_warnings
from ..plugin_utils.networks.design import read_design
from ..plugin_utils.networks.for_filters import routes_by_subnet


@plain_filter
def segment_routes(networks: object) -> Mapping[str, object]:
    with shown_warnings() as problems:
        return routes_by_subnet(read_design({"rackwire_networks": networks}, knows_tenants=False), problems)


class FilterModule:
    def filters(self) -> dict[str, Callable[..., object]]:
        return {"segment_routes": segment_routes}
