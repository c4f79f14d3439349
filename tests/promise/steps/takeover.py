"""Episodes with servers that ran before the collection came, on ports that have no marker."""

from dataclasses import replace

from tests.lab.switch import Neighbour
from tests.promise.clock import DAY
from tests.promise.runs import ANY_LOSS, Request
from tests.promise.servers import PROVISIONING, TENANT_VLANS, Need
from tests.promise.steps import hands, life, mistakes
from tests.promise.world import Mistake

_NEVER_USED_PORTS = range(21, 30)
_STRANGERS_MAC = "52:54:00:ff:00:01"


def _rack_on_an_unused_port(story):
    leaf = story.random.choice([leaf for leaf in story.world.leaves.values() if leaf.has_own_vlans])
    views, taken = leaf.switch.ports(), {cable.port for _, cable in story.world.cables() if cable.leaf is leaf}
    ports = [port for port in map(leaf.model.port, _NEVER_USED_PORTS) if port not in taken]
    ports = [port for port in ports if views[port] == views[leaf.model.port(32)]]
    server = life.rack(story, [leaf]) if ports else None
    if server:
        server.cables[0].port = ports[0]
        story.tell(f"{server.name} is on {server.cables[0]} instead")
    return server


def _set_by_hand(story, cable, need):
    model, port = cable.leaf.model, cable.port
    if need.tagged:
        snippet = model.trunk_port(port, need.untagged, *sorted(need.tagged))
    else:
        snippet = model.access_port(port, need.untagged)
    snippet = hands.with_vlans(cable.leaf, need.vlans) + snippet + model.unshut(port)
    hands.configure(story, cable.leaf, f"{port} gets {need}", snippet)


def _inherit(story, vlan=None):
    """A server that has been running for months: on this VLAN, or else on what it needs."""
    server = _rack_on_an_unused_port(story)
    if not server:
        return None
    life.deploy(story, [server])
    server.state_since -= 60 * DAY
    server.ever_needed = set()
    server.set_need(Need(server.need.untagged, server.need.tagged))
    present = Need(vlan) if vlan else server.need
    _set_by_hand(story, server.cables[0], present)
    server.ever_needed |= present.services
    server.cables[0].is_served = True
    if server.cables[0].leaf.baseline:
        story.world.unusual_events.add("baseline")  # whose lines its port has yet to get
    return server


def already_as_asked(story):
    if _inherit(story):
        story.run_with_consent(Request())


def on_the_provisioning_network(story):
    """Ironic has settings that were never applied."""
    if server := _inherit(story, PROVISIONING):
        story.world.unusual_events.add("unmarked server")
        run = story.run_with_consent(Request())
        # Once it has left that network, it is there only for a phase, like any other server.
        if PROVISIONING not in run.ports_at(server.cables[0])[1].vlans:
            server.ever_needed -= Need(PROVISIONING).services - server.need.services


def vlan_of_an_unmarked_server(story):
    """Another tenant asks for a VLAN that only such a server has, in a run that is for that tenant's node alone."""
    server = _inherit(story)
    if not server:
        return
    others = life.other_tenants_beside(story, server)[:1]
    for other in others:
        wrong = replace(other.need, tagged=other.need.tagged | server.need.vlans - {other.need.untagged})
        mistakes.make(story, mistakes.asking_for(others, wrong, "another tenant's VLAN"))
        story.run(Request(variables={"nodes": [other.name]}))
        mistakes.mend(story)
    story.run_with_consent(Request())


def imported(story):
    server = _inherit(story)
    # A port that lacks a line of the baseline is not imported.
    if not server or server.cables[0].leaf.baseline:
        return
    server.has_settings = False
    if story.chance(0.5):
        story.run(Request())
    story.run(Request("import_switches", check=True) if story.chance(0.3) else Request("import_switches"))
    if not server.written:
        run = story.run(Request("import_switches"))
        if not server.written and not any(run.problems_naming(vlan) for vlan in story.world.disputed_vlans):
            story.report("0-refused-without-cause", f"{server.name} was not imported, though nothing is wrong", run)
    story.run(Request())
    server.written, server.has_settings = {}, True


def newcomer_on_old_vlans(story):
    """A new node is enrolled on the port of a server that was taken away before the collection came."""
    server = _rack_on_an_unused_port(story)
    if server:
        _set_by_hand(story, server.cables[0], Need(TENANT_VLANS["red"][0]))
        life.set_state(story, server, "enroll")
        _check_not_imported(story, server, "a former server's VLAN")
        hands.hand_over(story, server)


def stale_link(story):
    """Ironic says that a running node is on a port where the switch hears a stranger."""
    server = _inherit(story)
    if not server:
        return
    leaf, port = server.cables[0].leaf, server.cables[0].port
    server.has_settings, server.cables[0].is_served = False, False
    story.tell(f"The server on {leaf.name} {port} is not {server.name}, but a stranger")
    leaf.strangers[port] = _STRANGERS_MAC
    leaf.switch.neighbours[port] = Neighbour(_STRANGERS_MAC, _STRANGERS_MAC, "stranger", "Linux")
    _check_not_imported(story, server, "the stranger's VLAN")
    del leaf.strangers[port], leaf.switch.neighbours[port]
    story.tell(f"{server.name} takes the stranger's place")
    server.has_settings = True
    story.run_with_consent(Request())


def _check_not_imported(story, server, what):
    run = story.run(Request("import_switches"))
    if server.written:
        story.report("2-imported-from-another", f"{what} was imported for {server.name}", run)
        server.written = {}


def new_switches_swapped(story):
    """Two blank switches have each other's address, and the inventory has no chassis ID to tell them apart by."""
    leaves = story.world.leaves_on(3)

    def edit(variables):
        for leaf in leaves:
            variables[leaf.name].pop("rackwire_switch_id")

    for leaf in leaves:
        life.replace_switch(story, leaf)
    swapped = tuple(leaf.name for leaf in leaves)
    description = f"{' and '.join(swapped)} have each other's address, and no rackwire_switch_id"
    mistakes.make(story, Mistake("unknown switches swapped", description, None, edit, swapped=swapped))
    story.run(Request(variables=story.random.choice([{}, ANY_LOSS])))
    mistakes.mend(story)
    story.run_with_consent(Request())


EPISODES = [
    already_as_asked,
    on_the_provisioning_network,
    on_the_provisioning_network,
    vlan_of_an_unmarked_server,
    imported,
    newcomer_on_old_vlans,
    stale_link,
    new_switches_swapped,
]
