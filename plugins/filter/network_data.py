# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: network_data
short_description: One node's network_data.json
version_added: 0.1.0
author: The rackwire.fabric maintainers (!UNKNOWN)
description:
  - Gives the document for a deploy request's C(configdrive.network_data). Never put it in C(node.network_data),
    which configures the ramdisk.
  - It uses only addresses that C(update_ironic) has stored, and fails if the node has a problem.
  - It contacts nothing, and looks at the whole fleet on every call. For many nodes, use C(render).
positional: node, switches
options:
  _input:
    description: The result of M(rackwire.fabric.ironic_info), or a mapping with the API's nodes, ports and portgroups.
    type: dict
    required: true
  node:
    description: The node's name or UUID.
    type: str
    required: true
  switches:
    description: The variables of each switch, or of the node's own. Networks and profiles come from the first.
    type: raw
  inspection:
    description: Give DHCP on every port instead, which needs no profile and no O(switches).
    type: bool
    default: false
"""

EXAMPLES = r"""
- name: Show web-01's document
  ansible.builtin.debug:
    msg: "{{ rackwire_fleet | rackwire.fabric.network_data('web-01', groups.switches | map('extract', hostvars)) }}"
"""

RETURN = r"""
_value:
  description: The document, with C(links), C(networks) and C(services).
  type: dict
"""

from collections.abc import Callable
from typing import Any

from ..plugin_utils.base.values import as_bool
from ..plugin_utils.controller.filters import plain_filter, read_switches, shown_warnings
from ..plugin_utils.intent.port_classes import with_only_nics
from ..plugin_utils.ironic.fleet import build_fleet
from ..plugin_utils.ironic.records import records_from
from ..plugin_utils.node.documents.assembly import for_inspection
from ..plugin_utils.node.documents.network_data import network_data as document_of
from ..plugin_utils.node.documents.plans import node_named, plan_one


@plain_filter
def network_data(fleet: object, node: object, switches: object = (), inspection: object = False) -> dict[str, Any]:
    nodes = build_fleet(records_from(fleet))
    wanted = node_named(nodes, str(node))
    if as_bool(inspection):
        return document_of(for_inspection(with_only_nics(wanted, read_switches(switches)[0]) if switches else wanted))
    with shown_warnings() as problems:
        return plan_one(wanted, nodes, *read_switches(switches), problems).network_data


class FilterModule:
    def filters(self) -> dict[str, Callable[..., object]]:
        return {"network_data": network_data}
