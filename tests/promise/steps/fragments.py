"""Episodes in which another tool replaces whole configurations. After one, every run keeps fragments."""

import shutil
from dataclasses import replace

from tests.promise.runs import Request
from tests.promise.steps import life, quarantine


def _fragments(story):
    """Have a run write them. There are none if that fails."""
    world = story.world
    world.keeps_fragments = True
    if not story.run(Request()).succeeded:
        return {}
    return {leaf: (story.directory / "fragments" / f"{leaf.name}.cfg").read_text() for leaf in world.leaves.values()}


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
        cable: (
            replace(states[cable.leaf].ports[cable.port], description=""),
            states[cable.leaf].routed.get(cable.port),
        )
        for cable in cables
    }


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
    run = story.run_unjudged(Request())
    story.tell_of(run)
    if not run.succeeded:
        story.report("0-refused-without-cause", "the run after a stale fragment failed", run)
    _check_served_as(story, earlier, "2-stale-fragment-stays", run)
    for cable in (each for each in wrong if not run.problems_naming(each.leaf.name, "stale fragment")):
        story.report("2-stale-fragment-in-silence", f"nothing says that {cable} had gone back", run)
    story.run(Request())


def _rent_again(story):
    servers = life.undeploy(story, life.plain_servers(story)[:3])
    if story.chance(0.5):
        story.run(Request())
    life.deploy(story, servers, for_another_tenant=True)


def _edit(story):
    life.edit(story, life.plain_servers(story)[:2])


_MEANWHILE = [_rent_again, _rent_again, _edit, life.go_through_lifecycle, quarantine.impose, quarantine.lift_all]
EPISODES = [current_fragments, stale_fragments, stale_fragments]
