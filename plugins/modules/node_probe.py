# Copyright (c) The rackwire.fabric maintainers
# GNU General Public License v3.0+ (see COPYING or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: node_probe
short_description: Ping gateways from a node, at full MTU
version_added: 0.1.0
description:
  - Sends each target packets of its network's MTU, which may not be fragmented, and small ones if those fail.
  - Findings do not fail the task. A node that Ansible cannot reach is a warning.
extends_documentation_fragment: rackwire.fabric.common
requirements:
  - ping, from iputils, on the node
options:
  probes:
    description: This host's entry in the result of M(rackwire.fabric.node_probes).
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Try them
  rackwire.fabric.node_probe:
    probes: "{{ to_try.probes[inventory_hostname] }}"
"""

RETURN = r"""
problems:
  description: Each has the fields that C(docs/reference/problems.md) lists.
  type: list
  elements: dict
  returned: success
"""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ansible.module_utils.basic import AnsibleModule

SMALL = 16
AT_ONCE = 16


def answers(ping: str, probe: dict[str, Any]) -> dict[str, bool]:
    def is_answered(payload: int) -> bool:
        # It ends at the first answer, and tries for as long as resolving a neighbour may take.
        options = ["-n", "-q", "-c", "1", "-i", "0.3", "-w", "4", "-M", "do", "-s", str(payload)]
        command = [ping, *options, "-I", probe["source"], probe["target"]]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0

    headers = 48 if ":" in probe["target"] else 28
    full = is_answered(probe["mtu"] - headers)
    return {"full": full, "small": full or is_answered(SMALL)}


def main() -> None:
    module = AnsibleModule({"probes": {"type": "str", "required": True}}, supports_check_mode=True)
    ping = module.get_bin_path("ping", required=True)
    probes = json.loads(module.params["probes"])["probes"]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        module.exit_json(changed=False, answers=list(pool.map(lambda probe: answers(ping, probe), probes)))


if __name__ == "__main__":
    main()
