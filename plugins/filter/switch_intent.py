# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
name: switch_intent
short_description: What Ironic's fleet asks of one switch
version_added: 0.1.0
author: The rackwire.fabric maintainers (!UNKNOWN)
description:
  - Gives the document that the C(render) playbook writes to C(switches/<host>.json), with its problems beside it.
  - It contacts nothing, and looks at the whole fleet on every call. For many switches, use C(render).
positional: variables, host
options:
  _input:
    description: The result of M(rackwire.fabric.ironic_info), or a mapping with the API's nodes, ports and portgroups.
    type: dict
    required: true
  variables:
    description: The switch's C(rackwire_*) variables, usually C(hostvars[inventory_hostname]).
    type: dict
    required: true
  host:
    description: The switch's inventory name. The default is C(inventory_hostname) in O(variables).
    type: str
"""

EXAMPLES = r"""
- name: Show what this switch should carry
  ansible.builtin.debug:
    msg: "{{ rackwire_fleet | rackwire.fabric.switch_intent(hostvars[inventory_hostname]) }}"
"""

RETURN = r"""
_value:
  description: C(ports) by port ID, C(portchannels) by portgroup UUID, and C(problems).
  type: dict
"""

from collections.abc import Callable, Mapping
from typing import Any

from ..plugin_utils.base.codec import to_plain
from ..plugin_utils.controller.filters import collection_variables, plain_filter
from ..plugin_utils.drivers.families import traits_for
from ..plugin_utils.intent.directory import Directory
from ..plugin_utils.intent.document import switch_document
from ..plugin_utils.intent.from_fleet import from_fleet
from ..plugin_utils.intent.settings import read_settings
from ..plugin_utils.ironic.fleet import build_fleet, fingerprint
from ..plugin_utils.ironic.records import records_from


@plain_filter
def switch_intent(fleet: object, variables: Mapping[str, Any], host: str | None = None) -> dict[str, Any]:
    values = collection_variables(variables)
    settings = read_settings(str(host or variables.get("inventory_hostname", "")), values, traits=traits_for(values))
    directory = Directory([settings.identity])
    intent = from_fleet(build_fleet(records_from(fleet)), directory, settings.scope, [settings], fingerprint)
    document, problems = switch_document(intent.switches[settings.host], settings)
    return {**document, "problems": to_plain(list(dict.fromkeys(problems)))}


class FilterModule:
    def filters(self) -> dict[str, Callable[..., object]]:
        return {"switch_intent": switch_intent}
