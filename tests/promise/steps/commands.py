"""The ways in which operators run the playbooks."""

from dataclasses import replace

from tests.promise.clock import DAY, HOUR
from tests.promise.connections import Trouble
from tests.promise.ironic import View
from tests.promise.runs import ANY_LOSS, ANY_NUMBER, Request
from tests.promise.steps import life


def draw_consent(story):
    """Most runs have the default settings. A blank is what an unset shell variable or an empty survey field gives."""
    random, servers = story.random, story.world.everyone
    named = {
        "allow_loss": sorted(random.choice([each.name, each.name, each.uuid]) for each in random.sample(servers, 4))
    }
    limit = {"max_resets": random.choice([1, 2, 4])}
    blank = {
        random.choice(["max_resets", "allow_loss", "approved_plan", "uplinks", "switch_pairs", "shared_vlans"]): ""
    }
    choices = [{}, ANY_LOSS, {"max_resets": ANY_NUMBER}, named, limit, named | limit, blank]
    return dict(random.choices(choices, [10, 3, 1, 2, 2, 1, 1])[0])


def draw_request(story):
    random, world = story.random, story.world
    variables, limit = draw_consent(story), ()
    if story.chance(0.12):
        limit = tuple(sorted(random.sample(list(world.leaves), random.choice([1, 2, 3]))))
    if story.chance(0.08):
        variables["nodes"] = sorted(server.name for server in random.sample(world.everyone, 3))
    view = random.choices([View(), View(export_age=0), draw_poor_view(story)], [85, 8, 7])[0]
    return Request(limit=limit, variables=variables, view=view)


def draw_poor_view(story):
    random, past = story.random, story.world.past_records
    return random.choice(
        [
            View(project=random.choice(["project-0", "project-1", "red"])),
            View(shard=f"shard-{random.randrange(2)}"),
            View(export_age=random.choice([2 * HOUR, 7 * DAY]), old_records=random.choice([past[0], *past[-2:]])),
            View(export_age=random.choice([HOUR // 2, 2 * HOUR]), old_records=past[-1]),
            View(export_age=0, old_records=random.choice(past)),
        ]
    )


def draw_trouble(story, servers):
    """Trouble on a switch of one of these servers, at a point that its earlier runs suggest.

    Some of it is tied to a kind of command, so that one which is sent only once, such as the confirmation, is struck
    as often as the many lines that set VLANs. The rest strikes anywhere between the first change and the end.
    """
    random = story.random
    leaves = [cable.leaf for server in servers for cable in server.cables] or list(story.world.leaves.values())
    # A switch that takes its changes line by line has more moments at which to be caught.
    leaf = random.choices(leaves, [min(len(each.usual_commands_after_change), 15) + 1 for each in leaves])[0]
    kind = random.choice(
        ["kill", "kill", "kill", "cut", "cut", "forbid", "forbid", "forbid", "reject", "ignore", "drop"]
    )
    commands = leaf.usual_commands or [None]
    if kind in ("reject", "ignore", "drop"):
        return Trouble(kind, leaf.name, commands[0], random.randrange(random.choice([10, 40])))
    if kind == "forbid" and leaf.model.confirming_command in leaf.usual_commands and story.chance(0.3):
        return Trouble(kind, leaf.name, leaf.model.confirming_command, 0)
    if kind == "forbid" or story.chance(0.4):
        return Trouble(kind, leaf.name, random.choice(random.choice([commands, commands[-3:], commands[-2:]])), 0)
    return Trouble(kind, leaf.name, None, random.randrange(len(leaf.usual_commands_after_change) or 1))


def run_somehow(story, request=None):
    """Apply, perhaps after verify or a review. After trouble, operators look first more often."""
    weights = [1, 1, 2, 3] if story.world.interruptions else [5, 2, 2, 2]
    ways = [_apply, _apply_with_consent, _verify_first, _apply_with_approval]
    story.random.choices(ways, weights)[0](story, request or draw_request(story))


def _apply(story, request):
    story.run(request)


def _apply_with_consent(story, request):
    story.run_with_consent(request)


def _verify_first(story, request):
    """What verify passes, a rule of its own goes on to apply."""
    if not story.run(replace(request, playbook="verify")).succeeded and story.run(request).succeeded:
        story.run(replace(request, playbook="verify"))


def _apply_with_approval(story, request):
    """The digests are those of a review, after which the site may move on, or are left over from another day."""
    digests = []
    if request.has_blanks:
        request = replace(request, variables={})
    if story.chance(0.6):
        review = story.run(replace(request, check=True))
        digests = sorted(review.digests().values()) if review.summary else []
        if story.chance(0.3):
            life.do_anything(story)
    story.run(replace(request, variables=request.variables | {"approved_plan": digests or ["plan-0123456789abcdef"]}))


def approve_losses(story):
    """The operator reviews the losses in check mode, and then passes the digests and a limit that lets them through."""
    review = story.run(Request(check=True))
    if review.summary and (digests := sorted(review.digests().values())):
        run = story.run(Request(variables={"approved_plan": digests, "max_resets": ANY_NUMBER}))
        if run.problems_naming("rackwire_approved_plan", severity="error"):
            story.report("0-refused-without-cause", "the digests of the review were not accepted", run)


def run_on_live_servers(story):
    """The operator names servers or ports that are in use, in a command that is meant for idle ones."""
    servers = [server for server in story.world.everyone if server.is_running]
    if not servers:
        return
    servers = story.random.sample(servers, min(len(servers), story.random.choice([1, 2, 8])))
    variables = story.random.choice([{}, {}, {"max_resets": 1}, {"allow_loss": [servers[0].name]}])
    if story.chance(0.5):
        variables |= {"nodes": sorted(server.name for server in servers), "phase": "provisioning"}
        story.run(Request(variables=variables))
        let_time_pass(story)  # so that what was staged is no longer
    else:
        cables = [server.cables[0] for server in servers]
        cables += [story.world.bmcs[each] for each in servers if each in story.world.bmcs and story.chance(0.5)]
        operations = [
            {"operation": "reset_port", "switch_id": each.leaf.name, "port_name": each.port} for each in cables
        ]
        story.world.unusual_events.add("reset_port")
        story.run(Request("change_ports", variables=variables | {"operations": operations}))


def let_time_pass(story):
    if any(leaf.before_interruption for leaf in story.world.leaves.values()):
        story.tell("Hours pass, and every timer runs out")
    story.world.clock.advance(3 * HOUR)
    for server in story.world.everyone:
        server.is_staged = False
    for leaf in story.world.leaves.values():
        leaf.let_timers_run_out()
