"""24 access and 24 trunk ports, 8 of the trunks in 4 port-channels, on a blank switch.

A family is measured if this package has a module of its name. That module has its MODEL and LABEL, `interfaces`
for the resource modules, and the target TIMES_FASTER. It may have a BLANK configuration, and the targets
MOST_COMMANDS, TIMES_FASTER_THAN_UNTUNED and TIMES_FASTER_WHEN_HARDER. One without resource modules has `own_rows`.
"""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from tests.bench.measure import Row, faster, medians, timed
from tests.harness.fleet import SETTINGS, SWITCH_ID, access, lacp, trunk
from tests.lab.ironic import running_ironic
from tests.lab.models import FAMILIES
from tests.lab.project import Project

TENANTS, TAGGED = (100, 101, 102, 103), (200, 201, 202)
# Otherwise network_cli sleeps for 0.1 s after each command. NETCONF has no such setting.
TUNED = {"ansible_buffer_read_timeout": 0}


def four_tenants(model):
    """Each node's name, ports and settings. Four tenants are spread over the rack."""
    ports = [model.port(number) for number in model.port_numbers]
    singles = [([port], access(TENANTS[n % 4])) for n, port in enumerate(ports[:24])]
    singles += [([port], trunk(TENANTS[n % 4], *TAGGED)) for n, port in enumerate(ports[24:40])]
    bonds = [(ports[40 + 2 * n : 42 + 2 * n], lacp(trunk(TENANTS[n], *TAGGED))) for n in range(4)]
    return [(f"node-{n:02}", *node) for n, node in enumerate(singles + bonds)]


def enrol(ironic, nodes):
    ironic.clear()
    for name, ports, settings in nodes:
        node = ironic.add_node(name)
        if len(ports) > 1:
            ironic.add_bond(node, [(SWITCH_ID, port) for port in ports], settings)
        else:
            ironic.add_port(node, SWITCH_ID, ports[0], settings)
        ironic.force_state(name, "active")


def resource_modules(model, nodes, interfaces, **variables):
    """A play with one task for each kind of resource.

    The modules get their data ready-made, and neither set edge ports nor save.
    `interfaces` gives one node's entries for l2_interfaces and lag_interfaces, whose shape differs between vendors.
    """
    described, switched, channels = [], [], []
    used = sorted({vlan for *_, settings in nodes for vlan in _carried(settings)})
    for name, ports, settings in nodes:
        channel = model.channel(len(channels) + 1) if len(ports) > 1 else None
        native = settings["native_vlan"]
        if settings["mode"] == "access":
            vlans = {"access": {"vlan": native}}
        else:
            vlans = {"trunk": {"native_vlan": native, "allowed_vlans": [str(vlan) for vlan in (native, *TAGGED)]}}
        described += [{"name": each, "description": name} for each in (channel, *ports) if each]
        own_switched, own_channels = interfaces(channel, ports, settings["mode"], vlans)
        switched += own_switched
        channels += own_channels
    resources = {
        "vlans": [{"name": f"vlan{vlan}", "vlan_id": vlan} for vlan in used],
        "interfaces": described,
        "l2_interfaces": switched,
        "lag_interfaces": channels,
    }
    prefix = model.resource_module_prefix
    tasks = [{prefix + resource: {"config": config}} for resource, config in resources.items() if config]
    return [{"hosts": "switches", "gather_facts": False, "vars": variables, "tasks": tasks}]


def _carried(settings):
    return {settings["native_vlan"], *settings.get("allowed_vlans", ())}


@dataclass
class Side:
    """One way to make the change. Each call makes it on a new switch, checks the result, and gives the seconds."""

    directory: Path
    ironic: object
    model: object
    nodes: list
    playbook: object
    config: str = ""
    latency: float = 0.0
    commands: int | None = None  # how many the last call sent

    def __call__(self):
        with Project(self.directory / "project", rackwire_ironic_url=self.ironic.url, **SETTINGS) as project:
            switch = project.add_switch("tor-1", self.model, SWITCH_ID, self.config)
            switch.latency = self.latency
            seconds, _ = timed(project, self.playbook)
        for _, ports, settings in self.nodes:
            views = [switch.ports()[port] for port in ports]
            assert all(view.vlans == _carried(settings) and view.lacp == (len(ports) > 1) for view in views), views
        self.commands = len(switch.log)
        return seconds


def measured_families():
    """Those that have resource modules."""
    return [family for family in _families() if hasattr(family, "interfaces")]


def _families():
    return [import_module(f"tests.bench.{family}") for family in FAMILIES if find_spec(f"tests.bench.{family}")]


def sides(directory, ironic, family, nodes, variables, latency=0.0):
    """Ours, and the resource modules with these variables."""
    enrol(ironic, nodes)
    playbooks = ("apply_switches", resource_modules(family.MODEL, nodes, family.interfaces, **variables))
    blank = getattr(family, "BLANK", "")
    return [Side(directory, ironic, family.MODEL, nodes, playbook, blank, latency) for playbook in playbooks]


def compare(directory, runs):
    with running_ironic(directory / "ironic") as ironic:
        for family in measured_families():
            ours, theirs = sides(directory, ironic, family, four_tenants(family.MODEL), TUNED)
            work = f"The change, {family.LABEL}, against the tuned resource modules"
            yield faster(work, *medians(runs, ours, theirs), family.TIMES_FASTER)
            if most := getattr(family, "MOST_COMMANDS", None):
                counts = str(ours.commands), str(theirs.commands)
                yield Row("The same, in commands sent", *counts, "", f"under {most}", ours.commands < most)
        for family in _families():
            yield from family.own_rows(directory, ironic, runs) if hasattr(family, "own_rows") else ()
