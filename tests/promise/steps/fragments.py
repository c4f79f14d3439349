"""Episodes in which another tool replaces whole configurations. After one, every run keeps fragments."""

import shutil
from dataclasses import replace

from tests.promise.ironic import View
from tests.promise.runs import Request
from tests.promise.servers import RENTED_VLANS
from tests.promise.steps import life, quarantine


def _fragments(story):
    """Have a run write them. There are none if that fails, or if a load would lose VNIs that were made by hand."""
    world = story.world
    if any(leaf.made_by_hand != leaf.precedents() for leaf in world.leaves.values()):
        return {}
    world.keeps_fragments = True
    if not story.run(Request()).succeeded:
        return {}
    return {leaf: _file_of(story, leaf) for leaf in world.leaves.values()}


def _file_of(story, leaf):
    return (story.directory / "fragments" / f"{leaf.name}.cfg").read_text()


def _replace_configurations(story, fragments, which):
    for leaf, fragment in fragments.items():
        leaf.replace_switch()
        leaf.switch.configure(fragment)
    story.tell(f"Another tool replaces all of {', '.join(leaf.name for leaf in fragments)}, with {which} fragment")


def _served(world):
    """What each cabled port does. A pair's own checks depend on the other switch too."""
    states = {leaf: leaf.snapshot() for leaf in world.leaves.values()}
    cables = (cable for _, cable in (*world.cables(), *world.rails(), *world.bmcs.items()))
    return {
        cable: (_service_of(states[cable.leaf].ports[cable.port]), _routing_of(states[cable.leaf], cable.port))
        for cable in cables
    }


def _routing_of(state, port):
    return (routed := state.routed.get(port)) and replace(routed, description="")


def _service_of(port):
    """No record has the edge setting, so a port that is made blank again keeps the fragment's."""
    return replace(port, description="", edge=port.edge and port.enabled and bool(port.description))


def _check_served_as(story, earlier, rule, run):
    for cable, now in _served(story.world).items():
        if now != earlier[cable]:
            story.report(rule, f"{cable} had {earlier[cable]}, and has {now}", run)
            return


def current_fragments(story):
    if fragments := _fragments(story):
        earlier = _served(story.world)
        _replace_configurations(story, fragments, "the current")
        run = story.run(Request(check=True))
        _check_served_as(story, earlier, "0-fragment-not-whole", run)
        if run.digests():
            story.report("0-fragment-not-whole", "the next run has something to do", run)


def stale_fragments(story):
    """Life goes on between the build and the load. The run that mends that is judged from how things were before it."""
    world = story.world
    if not (stale := _fragments(story)):
        return
    for _ in range(story.random.randint(1, 3)):
        story.random.choice(_MEANWHILE)(story)
        if not story.run_with_consent(Request()).succeeded:
            return
    leaves = story.random.sample(list(stale), story.random.choice([1, len(stale)]))
    earlier, firm = _served(world), {leaf: leaf.snapshot() for leaf in leaves}
    _replace_configurations(story, {leaf: stale[leaf] for leaf in leaves}, "an old")
    views = ((cable, cable.leaf.switch.ports()[cable.port]) for cable in earlier if cable.leaf in firm)
    ports = [(cable, now, firm[cable.leaf].ports[cable.port]) for cable, now in views]
    wrong = [cable for cable, now, then in ports if (now.vlans, now.enabled) != (then.vlans, then.enabled)]
    if story.chance(0.5):
        shutil.rmtree(story.directory / "journal")
        world.changes.clear()
        story.tell("The journal is lost")
    if wrong and (verified := story.run_unjudged(Request("verify"))).succeeded:
        story.report("8-stale-fragment-passed", f"verify passed, though {wrong[0]} has gone back", verified)
    run = _run_aside(story, Request())
    if not run.succeeded:
        story.report("0-refused-without-cause", "the run after a stale fragment failed", run)
    _check_served_as(story, earlier, "2-stale-fragment-stays", run)
    for cable in (each for each in wrong if not run.problems_naming(each.leaf.name, "stale fragment")):
        story.report("2-stale-fragment-in-silence", f"nothing says that {cable} had gone back", run)
    story.run(Request())


def _run_aside(story, request):
    """The rules judge from how the switches were just before a run, which says nothing after a load."""
    run = story.run_unjudged(request)
    story.tell_of(run)
    return run


def moved_on_since_the_load(story):
    """Servers are let again while a switch lacks our lines, and the first run is for another one."""
    if not _fragments(story) or len(servers := life.plain_servers(story)) < 2:
        return
    server, *others = servers
    leaf = server.cables[0].leaf
    other = next((each for each in others if leaf in each.leaves), others[0])
    life.undeploy(story, [server])
    if not story.run(Request()).succeeded:
        return
    stale = _file_of(story, leaf)
    life.deploy(story, [server])
    if not story.run_with_consent(Request()).succeeded:
        return
    _replace_configurations(story, {leaf: stale}, "an old")
    former_tenant = server.tenant
    life.deploy(story, life.undeploy(story, [server]), for_another_tenant=True)
    run = _run_aside(story, Request(variables={"nodes": [other.name]}))
    # A redeploy that Ironic does not show looks like a rescue, after which the server needs its port back.
    for cable in server.cables if story.world.customs.shows_redeploy(server, former_tenant) else ():
        before, after = run.ports_at(cable)
        if after.enabled and (theirs := (after.vlans - before.vlans) & RENTED_VLANS - server.need.vlans):
            story.report("2-mended-onto-anothers-vlan", f"{cable} got VLANs {sorted(theirs)}", run)
    _run_aside(story, Request())
    story.run_with_consent(Request())


def wrong_fragment(story):
    """A switch gets another's fragment, or none, and a quarantine may come before the next full run."""
    world = story.world
    if not _fragments(story):
        return
    leaf = story.random.choice(list(world.leaves.values()))
    other = next((each for each in world.leaves.values() if each is not leaf and each.model is leaf.model), None)
    servers = life.plain_servers(story, lambda each: leaf in each.leaves)
    held = quarantine.impose(story, servers[0]) if servers else None
    if not story.run(Request()).succeeded:
        return
    earlier, is_alike = _served(world), other and story.chance(0.7)
    try:
        if is_alike:
            _replace_configurations(story, {leaf: _file_of(story, other)}, "another's")
    except ValueError:  # A leaf of another style refuses it, as it would from anyone.
        is_alike = False
    if not is_alike:
        _replace_configurations(story, {leaf: ""}, "no")
    if held and not is_alike:
        view = View(is_read_only=not held.is_quarantined_in_ironic)
        run = _run_aside(story, Request("quarantine", variables={"nodes": [held.name]}, view=view))
        if up := [cable for cable in held.cables if run.ports_at(cable)[1].enabled]:
            story.report("9-quarantine-incomplete", f"{held.name} still has a link on {up[0]}", run)
        _replace_configurations(story, {leaf: _file_of(story, leaf)}, "the current")
        if lost := [
            each for each in servers if any(each.name not in _description(cable) for cable in each.used_cables)
        ]:
            story.report("0-fragment-not-whole", f"the quarantine took {lost[0].name} out of the fragment", run)
    if is_alike and leaf.evpn and leaf.evpn["style"] != other.evpn["style"]:
        # The leaf now shows two ways to have a VNI, and no run guesses between them. The first takes the other's off.
        _run_aside(story, Request())
    _check_served_as(story, earlier, "2-stale-fragment-stays", _run_aside(story, Request()))
    story.run(Request())


def _description(cable):
    return cable.leaf.switch.ports()[cable.port].description


def quarantine_without_the_folder(story):
    world = story.world
    if not (stale := _fragments(story)):
        return
    world.keeps_fragments = False
    quarantine.impose(story)
    world.keeps_fragments = True
    earlier = _served(world)
    _replace_configurations(story, stale, "the current")
    _check_served_as(story, earlier, "2-stale-fragment-stays", _run_aside(story, Request()))
    story.run(Request())


def _rent_again(story):
    servers = life.undeploy(story, life.plain_servers(story)[:3])
    if story.chance(0.5):
        story.run(Request())
    life.deploy(story, servers, for_another_tenant=True)


def _edit(story):
    life.edit(story, life.plain_servers(story)[:2])


_MEANWHILE = [_rent_again, _rent_again, _edit, life.go_through_lifecycle, quarantine.impose, quarantine.lift_all]
EPISODES = [
    current_fragments,
    stale_fragments,
    stale_fragments,
    moved_on_since_the_load,
    wrong_fragment,
    quarantine_without_the_folder,
]
