"""Imposing and lifting quarantines, with the checks that belong to those very runs."""

from tests.promise.ironic import View
from tests.promise.runs import Request
from tests.promise.servers import RENTED_VLANS


def is_any_in_force(world):
    return bool(world.abandoned_holds) or any(server.quarantine for server in world.everyone)


def _operate(story, operation):
    return story.run(Request("change_ports", variables={"operations": [operation]}))


def run_for_node(story, playbook, server, view=None):
    """Run `quarantine` or `lift_quarantine`, or else the single operation that does the same."""
    variables = {"nodes": [server.name]}
    if story.chance(0.3):
        operation = {"operation": "disable_port" if playbook == "quarantine" else "enable_port", "node": server.name}
        playbook, variables = "change_ports", {"operations": [operation]}
    return story.run(Request(playbook, variables=variables, view=view or View()))


def _ports_shut_by(run):
    return {
        f"{leaf.name} {name}"
        for leaf in run.changed
        for name in map(leaf.model.port, leaf.model.port_numbers)
        if run.before[leaf].ports[name].enabled and not run.after[leaf].ports[name].enabled
    }


def impose(story, server=None):
    """Quarantine a running server, and return it."""
    world = story.world
    servers = [server for server in world.everyone if server.is_running and not server.quarantine]
    if not servers:
        return None
    server = server or story.random.choice(servers)
    server.quarantine = "unsure"
    view = View(is_read_only=story.chance(0.25))
    run = run_for_node(story, "quarantine", server, view)
    # Elsewhere the switches may not know every server by its name and its cables.
    if not world.is_sound:
        world.unusual_events.add("quarantine")
        return server
    if others := sorted(_ports_shut_by(run) - {str(cable) for cable in server.cables}):
        story.report("9-shut-without-quarantine", f"{others[0]} was shut too", run)
    up = [cable for cable in server.cables if run.ports_at(cable)[1].enabled]
    if up and (run.succeeded or all(cable.is_served for cable in server.cables)):
        story.report("9-quarantine-incomplete", f"{server.name} still has a link on {up[0]}", run)
    elif not up:
        server.quarantine, server.is_quarantined_in_ironic = "held", not view.is_read_only
        if view.is_read_only and not run.problems_naming(server.name, "Ironic"):
            story.report("9-unrecorded-in-silence", "nothing says that Ironic has no record of the quarantine", run)
        elif not view.is_read_only and not run.succeeded:
            story.report("0-refused-without-cause", "the quarantine failed, though nothing is wrong", run)
    return server


def add_nic(story, servers):
    world = story.world
    for server in servers:
        leaf = story.random.choice(list(world.leaves.values()))
        # A port with a former server's VLANs is for the steps that edit by hand.
        ports = [port for port in world.free_ports(leaf) if not leaf.switch.ports()[port].vlans & RENTED_VLANS]
        if ports and server.is_quarantined_in_ironic and not server.is_bonded:
            world.add_spare_cable(server, leaf, story.random.choice(ports))
            story.tell(f"{server.name} gains a NIC on {server.cables[-1]}")


def lift_all(story):
    """Holds are lifted on a sound site only, since elsewhere the judge cannot tell which ports a name stands for."""
    world = story.world
    if not world.is_sound:
        return
    for server in world.everyone:
        if server.quarantine:
            _lift(story, server)
    for cable, vlans in world.abandoned_holds:
        run = _operate(story, {"operation": "enable_port", "switch_id": cable.leaf.name, "port_name": cable.port})
        port = run.after[cable.leaf].ports[cable.port]
        if port.enabled and port.vlans & vlans:
            story.report("2-hold-lifted-onto-old-vlan", f"{cable} came up on VLANs {sorted(port.vlans & vlans)}", run)
    held = world.abandoned_holds
    world.abandoned_holds = [
        (cable, vlans) for cable, vlans in held if not cable.leaf.switch.ports()[cable.port].enabled
    ]


def _lift(story, server):
    was_held = server.quarantine == "held"
    server.quarantine, server.is_quarantined_in_ironic = "unsure", False
    run = run_for_node(story, "lift_quarantine", server)
    shut = [cable for cable in server.cables if not run.after[cable.leaf].ports[cable.port].enabled]
    if server.written.get(server.uuid, {}).get("rackwire_quarantine"):
        # Ironic takes no edit of a node in a transition.
        if run.succeeded:
            story.report("7-lift-not-final", f"Ironic still records the quarantine of {server.name}", run)
    elif not shut:
        server.quarantine = None
    elif was_held and not server.lingering_tenants:
        story.report("9-shut-without-quarantine", f"the hold of {server.name} was lifted, and {shut[0]} is shut", run)
