"""24 access and 24 trunk ports, 8 of the trunks in 4 port-channels, on a blank switch."""

from tests.bench.measure import Row, faster, medians, timed
from tests.lab.ironic import running_ironic
from tests.lab.models import MODELS
from tests.lab.project import Project
from tests.support.fleet import SETTINGS, SWITCH_ID, access, lacp, trunk

TENANTS, TAGGED = (100, 101, 102, 103), (200, 201, 202)
MOST_COMMANDS = 200


def workload(model):
    """Each node's name, ports and settings. Four tenants are spread over the rack."""
    ports = [model.port(number + model.is_ios) for number in range(48)]
    singles = [([port], access(TENANTS[n % 4])) for n, port in enumerate(ports[:24])]
    singles += [([port], trunk(TENANTS[n % 4], *TAGGED)) for n, port in enumerate(ports[24:40])]
    bonds = [(ports[40 + 2 * n : 42 + 2 * n], lacp(trunk(TENANTS[n], *TAGGED))) for n in range(4)]
    return [(f"node-{n:02}", *node) for n, node in enumerate(singles + bonds)]


def enrol(ironic, model):
    ironic.clear()
    for name, ports, settings in workload(model):
        node = ironic.add_node(name)
        if len(ports) > 1:
            ironic.add_bond(node, [(SWITCH_ID, port) for port in ports], settings)
        else:
            ironic.add_port(node, SWITCH_ID, ports[0], settings)
        ironic.force_state(name, "active")


def resource_modules(model, **variables):
    """One task for each kind of resource. They get their data ready-made, and neither set edge ports nor save."""
    described, switched, channels = [], [], []
    for name, ports, settings in workload(model):
        channel = [model.channel(len(channels) + 1)] * (len(ports) > 1)
        native = settings["native_vlan"]
        if settings["mode"] == "access":
            vlans = {"access": {"vlan": native}}
        else:
            vlans = {"trunk": {"native_vlan": native, "allowed_vlans": [str(vlan) for vlan in (native, *TAGGED)]}}
        described += [{"name": each, "description": name} for each in channel + ports]
        if model.is_ios:
            switched += [{"name": each, "mode": settings["mode"], **vlans} for each in channel + ports]
            channels += [
                {"name": each, "members": [{"member": p, "mode": "active"} for p in ports]} for each in channel
            ]
        else:
            switched.append({"name": (channel + ports)[0], **vlans})
            channels += [
                {"name": each, "mode": "active", "members": [{"member": p} for p in ports]} for each in channel
            ]
    resources = {
        "vlans": [{"name": f"vlan{vlan}", "vlan_id": vlan} for vlan in TENANTS + TAGGED],
        "interfaces": described,
        "l2_interfaces": switched,
        "lag_interfaces": channels,
    }
    prefix = "cisco.ios.ios_" if model.is_ios else "junipernetworks.junos.junos_"
    tasks = [{prefix + resource: {"config": config}} for resource, config in resources.items()]
    return [{"hosts": "switches", "gather_facts": False, "vars": variables, "tasks": tasks}]


def compare(directory, runs):
    with running_ironic(directory / "ironic") as ironic:
        commands = []

        def side(model, playbook):
            def run():
                with Project(directory / "project", rackwire_ironic_url=ironic.url, **SETTINGS) as project:
                    # The Junos modules cannot set this.
                    blank = "" if model.is_ios else "set chassis aggregated-devices ethernet device-count 8"
                    switch = project.add_switch("tor-1", model, SWITCH_ID, blank)
                    seconds, _ = timed(project, playbook)
                for _, ports, settings in workload(model):
                    carried = {settings["native_vlan"], *settings.get("allowed_vlans", ())}
                    views = [switch.ports()[port] for port in ports]
                    assert all(view.vlans == carried and view.lacp == (len(ports) > 1) for view in views), views
                commands.append(len(switch.log))
                return seconds

            return run

        ios, junos = MODELS["ios-xe"], MODELS["junos-els"]
        enrol(ironic, ios)
        playbooks = ("apply_switches", resource_modules(ios), resource_modules(ios, ansible_buffer_read_timeout=0))
        ours, default, tuned = medians(runs, *(side(ios, playbook) for playbook in playbooks))
        yield faster("The change, IOS, against the resource modules", ours, default, 5)
        yield faster("The same, with their buffer timeout at 0", ours, tuned, 1.5)
        sent = commands[0]
        yield Row(
            "The same, in commands sent",
            str(sent),
            str(commands[1]),
            "",
            f"under {MOST_COMMANDS}",
            sent < MOST_COMMANDS,
        )

        enrol(ironic, junos)
        ours, theirs = medians(runs, side(junos, "apply_switches"), side(junos, resource_modules(junos)))
        yield faster("The change, Junos, against the resource modules", ours, theirs, 2)
