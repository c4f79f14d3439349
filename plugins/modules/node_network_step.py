# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

DOCUMENTATION = r"""
module: node_network_step
short_description: The part of node_network that runs on the node
version_added: 0.3.0
author: The rackwire.fabric maintainers (!UNKNOWN)
description:
  - M(rackwire.fabric.node_network) runs this once to begin a change, and again over a new connection to confirm it.
  - It is private. Its option and its results may change in any release, so use that module in your own tasks.
options:
  request:
    description: The change to begin, or under C(confirm) the token of the change to confirm.
    type: dict
    required: true
attributes:
  check_mode:
    description: In check mode, begins no change, and says what it would change.
    support: full
"""

EXAMPLES = r"""
- name: Apply a rendered file, which runs this module
  rackwire.fabric.node_network:
    config: "{{ lookup('file', 'rackwire-output/nodes/web-01/os-net-config.yaml') | from_yaml }}"
  become: true
"""

RETURN = r"""
phase:
  description: How far the change has come.
  type: str
  returned: always
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.node import steps
from ..module_utils.node.store import Store
from ..module_utils.node.system import NodeError


def main() -> None:
    module = AnsibleModule({"request": {"type": "dict", "required": True}}, supports_check_mode=True)
    request = module.params["request"]
    try:
        if "confirm" in request:
            answer = steps.confirm(request["confirm"], Store())
        else:
            answer = steps.begin(steps.Request(**request), Store(), check=module.check_mode)
    except NodeError as failure:
        answer = {"phase": "failed", "message": failure.message, "hint": failure.hint}
    except OSError as failure:
        answer = {"phase": "failed", "message": str(failure), "hint": "Check the node's disk and permissions."}
    module.exit_json(**answer)


if __name__ == "__main__":
    main()
