"""What people do on purpose. Each action changes the truth, and Ironic and the inventory follow it faithfully.

An action is given the servers to choose from, and returns those that it touched.
"""

from dataclasses import replace

from tests.promise.servers import DEPLOYED_STATES, JUMBO, SHARED_VLAN, TENANT_VLANS, Need
from tests.promise.steps import gpu_life
from tests.promise.world import API_VLANS

_MOST_SERVERS = 18


def rack_fleet(story):
    world = story.world
    for name, number in (("tor-1", 5), ("tor-2", 2), ("pair-a", 2)):
        for _ in range(number):
            _rack(story, world.leaves[name])
    for _ in range(2):
        rack(story, world.leaves_on(3), is_bonded=True)
    world.past_records.append(world.records())
    deploy(story, world.servers)
    undeploy(story, story.random.sample(world.servers, 2))


def go_through_lifecycle(story):
    touched = _act(story, [deploy, deploy, undeploy, undeploy, undeploy, change_phase, enrol, delete_unused])
    return [*touched, *gpu_life.go_through_lifecycle(story)]


def empty_a_rack(story):
    leaf = story.random.choice([cable.leaf for _, cable in story.world.cables()])
    return undeploy(story, [server for server in story.world.servers if server.cables[0].leaf is leaf])


def make_planned_change(story):
    touched = _act(
        story, [edit, edit, recable, recable, redeploy, delete, change_vlan, change_profile, change_gateways]
    )
    return [*touched, *gpu_life.make_planned_change(story)]


def do_anything(story):
    return story.random.choice([go_through_lifecycle, make_planned_change])(story)


def _act(story, actions):
    """Try actions on one server, a few or all, until one applies."""
    for _ in range(5):
        servers = story.world.servers
        size = min(len(servers), story.random.choice([1, 3, len(servers)]))
        if touched := story.random.choice(actions)(story, story.random.sample(servers, size)):
            return touched
    return []


def _rack(story, leaf):
    world, random = story.world, story.random
    is_paired = leaf.name.startswith("pair")
    other = world.leaves[{"tor-1": "tor-2", "tor-2": "tor-1", "pair-a": "pair-b", "pair-b": "pair-a"}[leaf.name]]
    leaves, options = random.choice(
        [
            ([leaf], {}),
            ([leaf], {"is_routed": True}),
            ([leaf], {"is_routed": True}),
            ([leaf, leaf], {"has_spare": True}),
            ([leaf, other], {}),
            ([leaf, other if is_paired else leaf], {"is_bonded": True}),
            ([leaf, other if is_paired else leaf], {"is_bonded": True, "is_routed": random.random() < 0.5}),
        ]
    )
    return rack(story, leaves, **options)


def rack(story, leaves, **options):
    server = story.world.add_server(leaves, story.random, **options)
    if server:
        traits = [name.partition("_")[2] for name, is_set in options.items() if is_set]
        story.tell(f"Rack {server.name} ({', '.join(traits) or 'plain'}) on {', '.join(map(str, server.cables))}")
    return server


def enrol(story, _servers):
    if len(story.world.servers) >= _MOST_SERVERS:
        return []
    server = _rack(story, story.random.choice(list(story.world.leaves.values())))
    if not server:
        return []
    set_state(story, server, story.random.choice(["enroll", "inspect wait", "available"]))
    return [server]


def set_state(story, server, state):
    story.world.set_state(server, state)
    story.tell(f"{server.name} is now {state}")


def draw_need(story, server):
    if server.is_routed:
        return story.world.routed_need(server)
    untagged, *others = story.random.sample(TENANT_VLANS[server.tenant], 3)
    tagged = frozenset(others[: story.random.choice([0, 0, 1, 2])] + [SHARED_VLAN] * story.chance(0.15))
    # Ironic's own service, for which some steps stand in, would refuse the word in a port's settings.
    if server.is_bonded and story.chance(0.25):
        untagged, tagged = None, tagged | {untagged}
    return Need(untagged, tagged, JUMBO if story.chance(0.3) else None, server.is_bonded)


def deploy(story, servers, *, for_another_tenant=False):
    world = story.world
    servers = [server for server in servers if server.state not in DEPLOYED_STATES]
    for server in servers:
        others = [tenant for tenant in TENANT_VLANS if tenant != server.tenant]
        server.tenant = story.random.choice(others if for_another_tenant else list(TENANT_VLANS))
        server.deployment += 1
        world.set_state(server, "active")
        if not all(world.customs.shows_redeploy(server, tenant) for tenant in server.lingering_tenants):
            world.unusual_events.add("redeploy that looks like an edit")
        # Where nodes have no tenants, the next user may well keep the settings of the last.
        keeps_settings = server.need and not world.customs.tenant_field and story.chance(0.3)
        server.ever_needed = set()
        server.set_need(server.need if keeps_settings else draw_need(story, server))
        story.tell(f"Deploy {server.name} for {server.tenant}, who needs {server.need}")
    return servers


def undeploy(story, servers):
    servers = [server for server in servers if server.state in DEPLOYED_STATES]
    story.world.let_settle(servers)
    for server in servers:
        state = story.random.choice(["available", "available", "deleting", "clean wait", "clean wait"])
        story.world.set_state(server, state)
        server.lingering_tenants.add(server.tenant)
        if not server.is_routed:
            server.former_vlans |= server.need.vlans
        for cable in server.cables:
            cable.is_served = False
    if servers:
        story.tell("Undeploy " + ", ".join(f"{server.name} ({server.state})" for server in servers))
    return servers


def redeploy(story, servers):
    return deploy(story, undeploy(story, servers[:3]))


def change_phase(story, servers):
    for server in servers:
        if server.state in DEPLOYED_STATES:
            states = DEPLOYED_STATES
        else:
            states = ("available", "clean wait", "clean failed", "inspect wait", "wait call-back")
            if not server.lingering_tenants:
                states += ("manageable",)
        set_state(story, server, story.random.choice(states))
    return servers


def delete(story, servers):
    world = story.world
    servers = servers[: max(0, min(3, len(world.servers) - 8))]
    for server in servers:
        world.remove_server(server)
        if server.state != "available" or server.lingering_tenants:
            # No run has idled its ports, so to release them may count as a loss.
            world.unusual_events.add("deletion of a node in use")
        if server.quarantine:
            vlans = server.former_vlans | (server.need.vlans if server.is_running and not server.is_routed else set())
            world.abandoned_holds += [(cable, vlans) for cable in server.cables]
            world.unusual_events.add("deletion in quarantine")
        # An export cannot show that the node has gone, so the next one on its ports may have to wait for the API.
        world.unusual_events.add("deletion")
        story.tell(f"Delete {server.name}, and take it out of the rack")
    return servers


def delete_unused(story, servers):
    return delete(story, [server for server in servers if server.state == "available"])


def edit(story, servers):
    servers = [server for server in servers if server.is_running and not server.is_routed]
    for server in servers:
        old, drawn = server.need, draw_need(story, server)
        # Where several settings change, the loss of one would hide a miss of the others.
        other_mtu = replace(old, mtu=None if old.mtu else JUMBO)
        fewer_vlans = replace(old, untagged=old.first_vlan, tagged=frozenset())
        need = story.random.choice([drawn, drawn, other_mtu, other_mtu, fewer_vlans if old.tagged else drawn])
        ask_for(story, server, need)
    return servers


def enlarge_mtu(story, servers):
    servers = [server for server in servers if server.is_running and not server.need.mtu]
    for server in servers:
        ask_for(story, server, replace(server.need, mtu=JUMBO))
    return servers


def ask_for(story, server, need):
    if not server.need.services <= need.services or _takes_half_down(server, need) or _first_tags(server.need, need):
        story.world.unusual_events.add("edit")
    server.former_vlans -= need.vlans
    server.set_need(need)
    story.tell(f"Edit {server.name}, which now needs {need}")


def _first_tags(old, new):
    """Whether these are the link's first translated tags, which on some switches put its other networks at risk."""
    return bool(new.translation) and not old.translation


def _takes_half_down(server, need):
    """Whether even a gain cuts half of the server's bond, until both switches of its pair have it."""
    leaves = {cable.leaf for cable in server.cables}
    must_match = server.is_bonded and len(leaves) > 1 and all(leaf.model.can("matching_halves") for leaf in leaves)
    old, new = ((each.mtu, each.untagged, bool(each.tagged)) for each in (server.need, need))
    return must_match and old != new


def recable(story, servers):
    """Move one cable to a free port, or swap it with another server's."""
    if not servers:
        return []
    world, random, server = story.world, story.random, servers[0]
    cable = random.choice(server.cables)
    neighbours = [(other, each) for other, each in world.cables() if each.leaf is cable.leaf and other is not server]
    leaf = cable.leaf
    # Only the record in Ironic takes a quarantine to another switch.
    may_leave = not server.quarantine or server.is_quarantined_in_ironic
    if len(server.cables) == 1 and not server.is_routed and may_leave and story.chance(0.4):
        has_tags = server.need and server.need.translation
        leaf = random.choice([each for each in world.leaves.values() if world.translates(each) or not has_tags])
    if neighbours and story.chance(0.5):
        other, others_cable = random.choice(neighbours)
        cable.port, others_cable.port = others_cable.port, cable.port
        others_cable.is_served = False
        story.tell(f"Swap cables: {server.name} is now on {cable}, and {other.name} on {others_cable}")
    elif free := world.free_ports(leaf):
        cable.leaf, cable.port = leaf, random.choice(free)
        story.tell(f"Move a cable of {server.name} to {cable}")
    else:
        return []
    cable.is_served = False
    world.unusual_events.add("recabling")
    return [server]


def change_vlan(story, servers):
    segment = story.random.choice([server.segment for server in servers if server.is_routed] or [1])
    vlans = story.world.vlans[segment]
    vlans["api"] = next(vlan for vlan in API_VLANS if vlan != vlans["api"])
    story.world.unusual_events.add("change of a subnet's VLAN")
    story.tell(f"Move the network api on segment {segment} to VLAN {vlans['api']}")
    return _renew_routed_needs(story)


def change_profile(story, _servers):
    world = story.world
    if world.subports:
        world.unusual_events.add("change of a profile")
    world.subports = [] if world.subports else ["api"]
    story.tell(f"The profiles' subports are now {world.subports}")
    return _renew_routed_needs(story)


def change_gateways(story, _servers):
    story.world.api_options = story.random.choice([{}, {"dhcp_relay": ["10.1.1.5"]}, {"dns_nameservers": ["10.1.1.6"]}])
    story.tell(f"The options of the network api are now {story.world.api_options}")
    return story.world.servers


def _renew_routed_needs(story):
    for server in story.world.servers:
        if server.is_routed and server.need:
            need = story.world.routed_need(server)
            if server.is_running and _takes_half_down(server, need):
                story.world.unusual_events.add("change of a profile")
            server.set_need(need)
    return story.world.servers


def plain_servers(story, condition=lambda _server: True):
    """The running servers that have settings of their own and no quarantine, in any order."""
    servers = [each for each in story.world.servers if each.is_running and not each.is_routed and not each.quarantine]
    servers = list(filter(condition, servers))
    return story.random.sample(servers, len(servers))


def other_tenants_beside(story, server):
    return plain_servers(story, lambda other: other.tenant != server.tenant and server.leaves[0] in other.leaves)


def replace_switch(story, leaf):
    story.world.replace_switch(leaf)
    story.tell(f"Replace {leaf.name}, or reset it to its base configuration")
