"""Episodes of the network team's other work: baselines, staging, reviews, and runs that overlap."""

from tests.promise.losses import gateway_vlans
from tests.promise.runs import Request
from tests.promise.servers import JUMBO, services_of
from tests.promise.steps import commands, life, mistakes, quarantine
from tests.promise.world import Address, Mistake


def baseline_grows(story):
    """By a guard, by a line that restarts each link, or by a limit of nothing."""
    world = story.world
    if not (able := [leaf for leaf in world.leaves.values() if leaf.model.can("baselines")]):
        return
    chosen = story.random.choice(able)
    lines = chosen.model.baseline()
    harmful = [lines.risky, *([lines.limit.replace(" level 1", " level 0")] if " level 1" in lines.limit else [])]
    line = story.random.choice([lines.guard, *harmful])
    for leaf in world.leaves_on(3) if chosen.segment == 3 else [chosen]:
        if line not in leaf.baseline:
            leaf.baseline.append(line)
            leaf.harmful_lines |= {line} & set(harmful)
            story.tell(f"The baseline of {leaf.name} gains `{line}`")
    world.unusual_events.add("baseline")
    story.run_with_consent(Request(variables=commands.draw_consent(story)))


def _any_gateway(story):
    return story.random.choice([leaf for leaf in story.world.leaves.values() if story.world.is_gateway(leaf)])


def _further_network(world, leaf, name, vlan, prefixes, **keys):
    """The inventory has it on that leaf's segment for a while. Each prefix is the start of a /24, as in 10.3.0."""

    def edit(variables):
        place = {"segment": f"leaf{leaf.segment}", "vlan": vlan}
        subnets = [{"name": f"{name}_{it}", "cidr": f"{it}.0/24", "gateway_ip": f"{it}.1", **place} for it in prefixes]
        variables["all"]["rackwire_networks"].append({"name": name, "subnets": subnets, **keys})
        for host, each in enumerate(world.leaves_on(leaf.segment), start=2):
            own = variables[each.name].get("rackwire_gateway_addresses", [])
            own += [address for prefix in prefixes if (address := f"{prefix}.{host}") not in own]

    description = f"the inventory has {name} on VLAN {vlan} of segment {leaf.segment}, with {prefixes} and {keys}"
    return Mistake(f"new network {name}", description, edit_variables=edit)


def network_with_jumbo_frames(story):
    """Its gateway may need a setting that all the gateways share."""
    mistakes.make(story, _further_network(story.world, _any_gateway(story), "storage", 40, ["10.3.0"], mtu=JUMBO))
    story.run_with_consent(Request())


def subnet_handed_over(story):
    """One gateway takes the subnet that another gives up. If that one keeps a second, it takes two runs."""
    world, leaf, given = story.world, _any_gateway(story), "10.3.0"
    giver, taker = story.random.sample([40, 41], 2)
    kept = story.random.choice([[], ["10.3.1"]])

    def describe(givers, takers):
        mistakes.mend(story)
        mistakes.make(story, _further_network(world, leaf, "storage", giver, givers))
        mistakes.make(story, _further_network(world, leaf, "backup", taker, takers))

    describe([*kept, given], ["10.3.2"])
    if not story.run_with_consent(Request()).succeeded:
        return
    describe(kept or ["10.3.3"], [given])
    if story.chance(0.3):
        alone_there = [server for server in world.servers if set(server.leaves) == {leaf}]
        story.run(Request(trouble=commands.draw_trouble(story, alone_there)))
        commands.let_time_pass(story)
    for _ in range(1 + len(kept)):
        run = story.run_with_consent(Request())
    if gateway_vlans(run.after[leaf], Address("backup", f"{given}.9", f"{given}.1")) != {taker}:
        story.report("0-needs-not-met", f"VLAN {taker} of {leaf.name} did not take over {given}.0/24", run)


def servers_subnet_taken(story):
    """A new network has the subnet of running servers, whose own network is given another."""
    leaf = _any_gateway(story)

    def edit(variables):
        api = next(each for each in variables["all"]["rackwire_networks"] if each["name"] == "api")
        subnet = next(each for each in api["subnets"] if each["name"] == f"api_leaf{leaf.segment}_v4")
        subnet.update(cidr="10.3.0.0/24", gateway_ip="10.3.0.1")

    mistakes.make(story, Mistake("wrong subnet", f"api has 10.3.0.0/24 on segment {leaf.segment}", edit_variables=edit))
    mistakes.make(story, _further_network(story.world, leaf, "storage", 40, [f"10.2.{leaf.segment}"]))
    story.run(Request(variables=commands.draw_consent(story)))


def staging(story):
    """Servers are put on the provisioning network ahead of their deploy, and a scheduled run comes in between."""
    servers = life.undeploy(story, life.plain_servers(story)[:2])
    for server in servers:
        life.set_state(story, server, "available")
    if not servers or not story.run(Request()).succeeded:
        return
    run = story.run(Request(variables={"nodes": sorted(server.name for server in servers), "phase": "provisioning"}))
    story.world.unusual_events.discard("phase")
    if not run.succeeded:
        story.report("0-refused-without-cause", "the staging failed, though nothing is wrong", run)
    for server in servers:
        server.is_staged = True
    story.run(Request())
    story.random.choice([life.deploy, life.change_phase])(story, servers[:1])
    story.run(Request())
    story.tell("Hours pass")
    commands.let_time_pass(story)
    story.run(Request())


def reviewed_edit(story):
    life.edit(story, life.plain_servers(story)[:3])
    commands.approve_losses(story)


def mass_edit(story):
    """Each switch of the pair has its own number of losses, and the operator allows some."""
    life.edit(story, life.plain_servers(story))
    story.run(Request(variables=story.random.choice([{}, {"max_resets": story.random.randrange(1, 5)}])))


def bonds_edited(story):
    """The bonds' MTU changes, or their protocol by mistake, and the operator starts with one switch of the pair."""
    servers = life.plain_servers(story, lambda server: server.is_bonded)
    if story.chance(0.5):
        mistakes.make(story, mistakes.wrong_aggregation(story))
    else:
        life.edit(story, servers)
    story.run(Request(limit=(story.random.choice(story.world.leaves_on(3)).name,)))
    story.run(Request())


def two_runs_at_once(story):
    """Two controllers each deploy a bond on one switch."""
    world = story.world
    leaf = story.random.choice(list(world.leaves.values()))
    servers = [life.rack(story, [leaf, leaf], is_bonded=True) for _ in range(2)]
    if not all(servers) or not story.run(Request(limit=(leaf.name,))).succeeded:
        return
    life.deploy(story, servers)
    first, second = ({"limit": (leaf.name,), "variables": {"nodes": [server.name]}} for server in servers)
    run = story.run(Request(**first, rival=Request(**second)))
    # Runs here do not wait. One that would have waited out the other's failure would then have had its turn.
    would_have_waited = len(run.problems_naming("rackwire_lock_timeout")) == 1
    if 0 not in run.statuses and not (world.disputed_vlans or would_have_waited):
        story.report("0-refused-without-cause", "both runs failed", run)
    for server, status in zip(servers, run.statuses, strict=True):
        is_served = all(server.need.services <= services_of(run.ports_at(cable)[1]) for cable in server.cables)
        if status == 0 and not is_served:
            story.report("7-undone-by-another-run", f"the run for {server.name} succeeded, and it lacks its needs", run)
    story.run(Request())


def misleading_name(story):
    """A node is named with a word that the collection also uses for something else, and is quarantined."""
    servers = life.plain_servers(story)[:2]
    if len(servers) < 2 or quarantine.is_any_in_force(story.world):
        return
    servers[0].alias = "idle"
    story.tell(f"srv-{servers[0].number:02} is renamed idle")
    life.delete(story, servers[1:])  # so that some port is idle, and no node's
    story.run_with_consent(Request())
    quarantine.impose(story, servers[0])
    quarantine.lift_all(story)
    servers[0].alias = None
    story.run(Request())


EPISODES = [
    baseline_grows,
    baseline_grows,
    network_with_jumbo_frames,
    subnet_handed_over,
    servers_subnet_taken,
    staging,
    reviewed_edit,
    mass_edit,
    bonds_edited,
    bonds_edited,
    two_runs_at_once,
    two_runs_at_once,
    misleading_name,
]
