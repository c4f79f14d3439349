"""The steps of a story. Each is a short episode that ends in runs, so that few steps reach an interesting state."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from tests.promise.runs import ANY_LOSS, Request
from tests.promise.steps import (
    chores,
    classes,
    commands,
    driver,
    fragments,
    gpu_life,
    hands,
    life,
    mistakes,
    narrowing,
    overlay,
    overlay_slips,
    quarantine,
    rails,
    regret,
    tags,
    takeover,
    tenants,
)


@dataclass(frozen=True)
class Step:
    take: Callable
    weight: int


def open_site(story):
    """Start with a fleet that is mostly deployed, and switches that match it."""
    life.rack_fleet(story)
    story.run(Request())


def residents_move_in(story):
    """Servers with rails are racked, and others gain a BMC. They then live through every later step."""
    if not (story.world.has_residents or story.world.gpus):
        classes.add_bmcs(story)
        rails.rack_gpus(story)
        story.world.has_residents = True


def ordinary_day(story):
    _prepare(story)
    life.go_through_lifecycle(story)
    commands.run_somehow(story)


def planned_change(story):
    _prepare(story)
    if story.chance(0.35):
        mistakes.make(story, mistakes.maintenance(story))
    life.make_planned_change(story)
    commands.run_somehow(story)


def subnet_moves(story):
    """A subnet gets another VLAN, while some of its servers are undeployed, and one may be in maintenance."""
    _prepare(story)
    world = story.world
    leaf = story.random.choice([leaf for leaf in world.leaves.values() if world.is_gateway(leaf)])
    routed = [server for server in world.servers if server.is_routed and server.segment == leaf.segment]
    routed += filter(None, [life.rack(story, [leaf], is_routed=True) for _ in range(3 - len(routed))])
    life.deploy(story, routed)
    life.undeploy(story, routed[: story.random.randrange(2)])
    story.run(Request(variables=ANY_LOSS))
    if story.chance(0.6):
        mistakes.make(story, mistakes.maintenance(story, routed[-1:]))
    life.change_vlan(story, routed)
    story.run_with_consent(Request(variables=story.random.choice([ANY_LOSS, commands.draw_consent(story)])))


def mistake(story):
    _prepare(story)
    mistakes.make(story, mistakes.draw_any(story))
    if story.chance(0.4):
        story.random.choice([life.go_through_lifecycle, life.do_anything])(story)
    commands.run_somehow(story)
    if story.chance(0.15):
        commands.run_somehow(story)
    if story.chance(0.6):
        mistakes.mend(story)


def outage(story):
    """Work goes on for several runs while a switch is down."""
    _prepare(story)
    # Servers with cables to two switches are the ones that an outage can leave half configured.
    spanning = [server for server in story.world.servers if len({cable.leaf for cable in server.cables}) > 1]
    waiting = life.undeploy(story, spanning) if story.chance(0.6) else []
    if waiting:
        story.run(Request())
    mistakes.make(story, mistakes.switch_down(story, waiting))
    life.deploy(story, waiting)
    for _ in range(2):
        life.go_through_lifecycle(story)
        story.run(Request())
    mistakes.mend(story)


def replacement(story):
    """A switch is replaced, perhaps one of the pair after a bond has moved to ports that would give it another ID."""
    world = story.world
    bonded = [server for server in world.servers if server.is_bonded and server.cables[0].leaf.name.startswith("pair")]
    life.deploy(story, bonded)
    settle(story)
    if story.chance(0.4) and life.recable(story, bonded):
        settle(story)
    life.replace_switch(story, world.leaves[story.random.choice(["pair-a", "pair-b", *world.leaves])])
    story.run(Request())


def one_half_first(story):
    """A bond across the pair only gains, and one switch gets that first. Some pairs then take a half down."""
    spanning = life.plain_servers(story, lambda server: server.is_bonded and len(server.leaves) > 1)
    for server in life.enlarge_mtu(story, spanning):
        story.run(Request(limit=(story.random.choice(server.leaves).name,), variables=commands.draw_consent(story)))
    settle(story)


def poor_view(story):
    _prepare(story)
    if story.chance(0.4):
        life.do_anything(story)
    story.run(replace(commands.draw_request(story), view=commands.draw_poor_view(story)))


def interrupted_run(story):
    """Trouble strikes a switch that has work to do, and the operator tries again, at once or later."""
    _prepare(story)
    touched = story.random.choice([life.do_anything, life.go_through_lifecycle, life.empty_a_rack])(story)
    trouble = commands.draw_trouble(story, touched)
    # The other switches add little to this episode, and would take most of its time.
    limit = (trouble.switch,) if story.chance(0.7) else ()
    # A run that allows no losses must finish the job too, so no port may be left in a misleading state.
    plain = Request(limit=limit, variables={} if story.chance(0.6) else ANY_LOSS)
    # Trouble at a command that this run does not send strikes nothing, and the episode is an ordinary one.
    run = story.run(replace(commands.draw_request(story) if story.chance(0.15) else plain, trouble=trouble))
    if run.succeeded:
        return
    if story.chance(0.5):
        commands.let_time_pass(story)
    if story.chance(0.5):
        commands.run_somehow(story, plain if story.chance(0.7) else None)
    story.run(plain)


def quarantine_episode(story):
    _prepare(story)
    server = quarantine.impose(story)
    if server and story.chance(0.85):
        events = [life.recable, life.recable, life.delete, life.undeploy, quarantine.add_nic, _replace_their_switch]
        story.random.choice(_OF_GPUS if server in story.world.gpus else events)(story, [server])
        story.run_with_consent(Request())
    if story.chance(0.6):
        quarantine.lift_all(story)


def _replace_their_switch(story, servers):
    life.replace_switch(story, story.random.choice(servers[0].leaves))


_OF_GPUS = [gpu_life.recable, gpu_life.move_all_on, _replace_their_switch]


def slip_of_the_hand(story):
    _prepare(story)
    commands.run_on_live_servers(story)


def on_a_sound_site(*episodes):
    """A step that takes one of these episodes. They make checks of their own, which hold only if all else is right."""

    def take(story):
        _prepare(story)
        if not story.world.is_sound or story.world.has_news:
            settle(story)
        if story.world.is_sound:
            story.random.choice(episodes)(story)
            mistakes.mend(story)

    return take


def with_evpn(step):
    """A step that a site without EVPN passes over."""
    return lambda story: step(story) if story.world.has_evpn else None


def settle(story):
    """Mend everything and let the timers run out. One run, with consent, must then give every server what it needs."""
    mistakes.mend(story)
    overlay.even_out_vlans_made_by_hand(story)
    commands.let_time_pass(story)
    run = story.run_with_consent(Request())
    if (
        run.succeeded
        and story.chance(0.6 if story.world.has_evpn else 0.2)
        and not quarantine.is_any_in_force(story.world)
    ):
        verified = story.run(Request("verify"))
        if not verified.succeeded:
            story.report("0-refused-without-cause", "verify failed, though nothing is wrong", verified)


def _prepare(story):
    """Most episodes start from a sound and busy site, where no old error stops them and there is much to lose."""
    world = story.world
    if not world.is_sound and story.chance(0.75):
        settle(story)
    if 2 * sum(server.is_running for server in world.servers) < len(world.servers) and story.chance(0.8):
        life.deploy(story, story.random.sample(world.servers, len(world.servers) - 2))
        story.run(Request())


_OF_OVERLAY = [*overlay.EPISODES, *overlay_slips.EPISODES]
STEPS = {
    "day": Step(ordinary_day, 3),
    "change": Step(planned_change, 4),
    "subnet": Step(subnet_moves, 2),
    "mistake": Step(mistake, 9),
    "outage": Step(outage, 1),
    "replacement": Step(replacement, 1),
    "half": Step(on_a_sound_site(one_half_first), 1),
    "view": Step(poor_view, 3),
    "trouble": Step(interrupted_run, 7),
    "quarantine": Step(quarantine_episode, 3),
    "slip": Step(slip_of_the_hand, 1),
    "tenants": Step(on_a_sound_site(*tenants.EPISODES), 5),
    "hands": Step(on_a_sound_site(*hands.EPISODES), 3),
    "narrowing": Step(on_a_sound_site(*narrowing.EPISODES), 2),
    "takeover": Step(on_a_sound_site(*takeover.EPISODES), 3),
    "driver": Step(on_a_sound_site(*driver.EPISODES), 2),
    "chores": Step(on_a_sound_site(*chores.EPISODES), 5),
    "undo": Step(on_a_sound_site(regret.edit_and_undo, regret.undo_after_a_gap, *[regret.undo_anything] * 4), 4),
    "tags": Step(on_a_sound_site(*tags.EPISODES), 5),
    "rails": Step(on_a_sound_site(*rails.EPISODES), 4),
    "classes": Step(on_a_sound_site(*classes.EPISODES), 4),
    "fragments": Step(on_a_sound_site(*fragments.EPISODES), 2),
    "residents": Step(on_a_sound_site(residents_move_in), 0),
    "settle": Step(settle, 1),
    "overlay": Step(with_evpn(on_a_sound_site(*_OF_OVERLAY)), 0),
}
# These are never drawn. They let a search for one kind of fault go straight to the episode that shows it.
STEPS |= {
    f"{module.__name__.rpartition('.')[2]}.{episode.__name__}": Step(on_a_sound_site(episode), 0)
    for module in (tenants, hands, narrowing, takeover, driver, chores, classes, rails, tags, fragments)
    for episode in module.EPISODES
}
STEPS |= {f"overlay.{each.__name__}": Step(with_evpn(on_a_sound_site(each)), 0) for each in _OF_OVERLAY}
WEIGHTED_NAMES = [name for name, step in STEPS.items() for _ in range(step.weight)]
# An EVPN site has no uplink that carries VLANs, which these steps set by hand.
EVPN_NAMES = [name for name in WEIGHTED_NAMES if name not in ("hands", "narrowing", "takeover")]
EVPN_NAMES += ["overlay"] * len(EVPN_NAMES)
