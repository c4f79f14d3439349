"""The change on SONiC, against the `config` commands that networking-generic-switch's driver sends.

That driver makes no port-channels, so all 48 ports are single. Its commands are sent in one SSH call, with one save,
where the driver itself saves after each port. The simulator runs a command at once; a switch starts Python for each.
"""

from tests.bench.change import TAGGED, TENANTS, Side, enrol
from tests.bench.measure import Row, medians, slower
from tests.harness.fleet import access, trunk
from tests.lab.models import MODELS
from tests.lab.sonic.text import delete

MODEL = MODELS["sonic"]
# Its commands refuse a routed port.
BLANK = delete("INTERFACE|*")
MOST_COMMANDS, TIMES_AS_LONG = 25, 4


def _commands(nodes):
    yield from (f"config vlan add {vlan}" for vlan in (*TENANTS, *TAGGED))
    for _, (port,), settings in nodes:
        yield f"config vlan member add -u {settings['native_vlan']} {port}"
        yield from (f"config vlan member add {vlan} {port}" for vlan in TAGGED if settings["mode"] == "trunk")
    yield "config save -y"


def own_rows(directory, ironic, runs):
    settings = (access(TENANTS[n % 4]) if n < 24 else trunk(TENANTS[n % 4], *TAGGED) for n in MODEL.port_numbers)
    nodes = [(f"node-{n:02}", [MODEL.port(n)], each) for n, each in enumerate(settings)]
    enrol(ironic, nodes)
    task = {"ansible.builtin.raw": " && ".join(f"sudo {command}" for command in _commands(nodes))}
    playbooks = ("apply_switches", [{"hosts": "switches", "gather_facts": False, "tasks": [task]}])
    ours, theirs = (Side(directory, ironic, MODEL, nodes, playbook, BLANK) for playbook in playbooks)
    work = "48 single ports, SONiC, against networking-generic-switch's `config` commands"
    yield slower(work, *medians(runs, ours, theirs), TIMES_AS_LONG)
    counts = str(ours.commands), str(theirs.commands)
    yield Row("The same, in commands sent", *counts, "", f"under {MOST_COMMANDS}", ours.commands < MOST_COMMANDS)
