class ModuleDocFragment:
    # validate-modules wants an author's GitHub name in brackets, and `!UNKNOWN` is its word for none.
    DOCUMENTATION = r"""
options: {}
author: The rackwire.fabric maintainers (!UNKNOWN)
attributes:
  action:
    description: Runs on the controller, as an action plugin.
    support: full
  check_mode:
    description: In check mode, changes nothing, and says what it would change.
    support: full
notes:
  - Settings are the C(rackwire_*) variables, by ordinary precedence. C(docs/reference/variables.md) lists them.
"""

    SWITCH = r"""
options:
  defer_failure:
    description:
      - Return problems without failing, for M(rackwire.fabric.report) to list at the end.
      - Ansible shows no diff for a failed task, so one bad node would otherwise hide the changes to the others.
    type: bool
    default: false
attributes:
  diff_mode:
    description: Shows each changed interface before and after, in the vendor's own syntax.
    support: full
requirements:
  - For IOS, cisco.ios and the ansible.netcommon.network_cli connection
  - For EOS, arista.eos and the ansible.netcommon.network_cli connection
  - For NX-OS, cisco.nxos and the ansible.netcommon.network_cli connection
  - For Junos, ncclient and the ansible.netcommon.netconf connection
  - For SONiC, the ssh connection, and sudo or become
  - For OpenConfig, ncclient and the ansible.netcommon.netconf connection
  - For Open vSwitch, its own programs on the host, and the ssh or local connection
"""

    SURVEYS = r"""
options:
  pair_info:
    description:
      - The name of the variable that holds each switch's result of M(rackwire.fabric.switch_pair_info).
      - Several names have commas between them, and may also be those of results of M(rackwire.fabric.switch_surveys).
        Only with those is a node kept whole across its switches. The role C(rackwire.fabric.switches) shows how.
    type: str
    version_added: 0.2.0
"""

    SEARCH = r"""
options:
  ironic:
    description: The result of M(rackwire.fabric.ironic_info), if it has C(own_switches).
    type: dict
    required: true
  purpose:
    description:
      - With V(apply) the run needs every port that is marked for the nodes, and with V(cables) the real place of each
        NIC. With V(verify) it needs the former, and the latter for the NICs that are in use.
    type: str
    required: true
    choices: [apply, cables, verify]
"""

    ASK_FIRST = r"""
options:
  ask_first:
    description:
      - If the plan depends on other switches, as for a tenant's VLAN, change nothing and return RV(wants).
    type: bool
    default: false
    version_added: 0.3.0
  pair_info:
    description: The name of the variable with what M(rackwire.fabric.switch_pair_info) has read of those switches.
    type: str
    version_added: 0.3.0
"""
