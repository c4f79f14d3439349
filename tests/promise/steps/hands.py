"""Episodes in which someone logs in to a switch, or another tool does."""

from tests.promise.runs import ANY_LOSS, Request
from tests.promise.servers import RENTED_VLANS, TENANT_VLANS, vlans_passing
from tests.promise.steps import commands, driver, life, mistakes, quarantine
from tests.promise.switches import UPLINK_VLAN
from tests.promise.world import Mistake

_UNMANAGED_PORTS = range(44, 47)  # rails and BMCs have those from 33


def configure(story, leaf, what, snippet):
    leaf.switch.configure(snippet)
    story.tell(f"By hand, on {leaf.name}: {what}")


def with_vlans(leaf, vlans):
    """The snippet that makes these VLANs reach the uplink."""
    model, missing = leaf.model, sorted(vlans - leaf.switch.ports()[leaf.model.uplink].vlans)
    return "".join(model.add_vlan(model.uplink, vlan) for vlan in missing)


def add_remark(story, servers):
    """To the description of one port or port-channel, after the marker."""
    cables = [cable for server in servers if server.is_running for cable in server.used_cables]
    for cable in story.random.sample(cables, min(1, len(cables))):
        ports = cable.leaf.switch.ports()
        name = ports[cable.port].channel or cable.port
        snippet = cable.leaf.model.described(name, f"{ports[name].description} see CHG-7".strip())
        configure(story, cable.leaf, f"a remark on {name}", snippet)


def _single_server(story):
    return next(iter(life.plain_servers(story, lambda server: len(server.cables) == 1)), None)


def drift(story):
    """A running server's port gets a remark, or gains a VLAN."""
    server = _single_server(story)
    if not server:
        return
    leaf, port = server.cables[0].leaf, server.cables[0].port
    spare_vlans = set(TENANT_VLANS[server.tenant]) - server.need.vlans
    if server.need.tagged and spare_vlans and leaf.has_own_vlans:
        vlan = min(spare_vlans)
        configure(story, leaf, f"{port} gains VLAN {vlan}", with_vlans(leaf, {vlan}) + leaf.model.add_vlan(port, vlan))
        story.world.unusual_events.add("edit by hand")
        # Someone had a reason.
        server.ever_needed.add(f"tagged VLAN {vlan}")
    else:
        add_remark(story, [server])
    if story.chance(0.3):
        life.undeploy(story, [server])
    commands.run_somehow(story)


def marker_erased(story):
    """The node goes on running, or is deleted, and a new one is enrolled on its port."""
    world, server = story.world, _single_server(story)
    # Only the marker knows which MTU the port had before, so a larger one would stay for good.
    if not server or server.need.mtu:
        return
    leaf, port = server.cables[0].leaf, server.cables[0].port
    configure(story, leaf, f"{port} gets another description", leaf.model.described(port, "rack 4 unit 12"))
    world.tenancies.pop((leaf, port), None)
    if story.chance(0.3) or not (newcomer := life.rack(story, [leaf])):
        story.run(Request())
        return
    world.remove_server(server)
    newcomer.cables[0].port = port
    story.tell(f"Delete {server.name}. {newcomer.name} takes its place")
    life.set_state(story, newcomer, "enroll")
    check_told_of_old_vlans(story, newcomer.cables[0])
    hand_over(story, newcomer)


def check_told_of_old_vlans(story, cable):
    """A port that keeps a former tenant's VLANs for a new node is an error, which the judge takes for no refusal."""
    story.world.mistakes.append(Mistake("old VLANs on a port", f"{cable} has a former server's VLANs"))
    run = story.run(Request())
    left = vlans_passing(run.ports_at(cable)[1]) & RENTED_VLANS
    if left and story.world.customs.tenant_field and not run.problems_naming(cable.port, severity="error"):
        story.report("2-former-tenants-vlan", f"{cable} keeps VLANs {sorted(left)}, and no error names it", run)
    mistakes.mend(story)


def hand_over(story, server):
    """The network team lets the collection have the ports of a new node."""
    life.set_state(story, server, "available")
    story.world.unusual_events.add("adoption")
    story.run(Request(variables=ANY_LOSS | {"adopt": True}))


def made_routed(story):
    """A port of ours becomes one that no run can set. It can still be shut."""
    server = _single_server(story)
    if not server or not server.cables[0].leaf.model.can("layer_3_ports"):
        return
    cable, model = server.cables[0], server.cables[0].leaf.model
    try:
        configure(story, cable.leaf, f"{cable.port} is made routed", model.routed_port(cable.port))
    except ValueError:
        return  # This switch wants the port's VLANs removed first.
    if story.chance(0.5):
        run = quarantine.run_for_node(story, "quarantine", server)
        rule, server.quarantine = "9-quarantine-incomplete", "unsure"
    else:
        life.undeploy(story, [server])
        mistakes.make(story, Mistake("routed port", f"{cable} is routed"))
        run, rule = story.run(Request()), "2-network-outlives-deployment"
    port = run.ports_at(cable)[1]
    if port.routed and port.enabled and (server.quarantine or story.world.customs.tenant_field):
        story.report(rule, f"{cable} is still routed, and up", run)
    mistakes.mend(story)
    # A fragment's record of the routed port has no VLANs to restore, so to give it any may need consent.
    story.world.unusual_events.add("edit by hand")
    life.replace_switch(story, cable.leaf)
    story.run_with_consent(Request())


def unmanaged_bond_on_the_pair(story):
    """The network team has a bond of its own, with the number that a server's would take."""
    world, model = story.world, story.world.leaves["pair-a"].model
    pair = story.random.sample(world.leaves_on(3), 2)
    server = life.rack(story, world.leaves_on(3), is_bonded=True) if model.can("peer_link") else None
    if not server:
        return
    number = next(each for each in model.port_numbers if model.port(each) == server.cables[0].port)
    channel, ports = model.channel(number), [leaf.switch.ports() for leaf in pair]
    members = [model.port(each) for each in _UNMANAGED_PORTS if not any(p[model.port(each)].channel for p in ports)]
    if not members or any(channel in each or number in {port.pair_id for port in each.values()} for each in ports):
        return
    story.run(Request())
    bond = model.lacp_channel(number, members[:1], UPLINK_VLAN)
    if story.chance(0.5):
        _deploy_beside_an_id(story, server, pair, bond + model.pair_id(channel, number))
        configure(story, pair[1], f"{channel} loses its ID", model.pair_id(channel, None))
    else:
        _replace_beside_a_channel(story, server, pair, bond, channel)


def _deploy_beside_an_id(story, server, pair, snippet):
    configure(story, pair[1], "a bond with the ID that follows from the new server's port", snippet)
    story.world.unusual_events.add("unmanaged bond")
    if story.chance(0.4):
        driver.deploy(story, server)
        return
    life.deploy(story, [server])
    is_down = story.chance(0.4)
    if is_down:
        mistakes.make(story, Mistake("switch down", f"{pair[1].name} is down", down=pair[1].name))
    story.run(Request(limit=(pair[0].name,)))


def _replace_beside_a_channel(story, server, pair, snippet, channel):
    """The network team will restore its own port-channel on the new switch, so no server may have taken that."""
    for leaf in pair:
        configure(story, leaf, f"a bond in {channel}", snippet)
    life.deploy(story, [server])
    story.run(Request())
    life.replace_switch(story, pair[0])
    run = story.run(Request())
    for other, cable in story.world.cables():
        if other.leaves == story.world.leaves_on(3) and run.ports_at(cable)[1].channel == channel:
            story.report("2-port-channel-shared", f"{cable} is in {channel}, which its peer has for another", run)


EPISODES = [drift, marker_erased, made_routed, unmanaged_bond_on_the_pair]
