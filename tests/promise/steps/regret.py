"""Taking changes back, with the checks that belong to those very runs."""

from contextlib import contextmanager

from tests.promise.runs import ANY_LOSS, Request
from tests.promise.steps import commands, hands, life


def edit_and_undo(story):
    """Servers are edited by mistake. One may be undeployed before the undo, and Ironic is corrected only afterwards."""
    world = story.world
    needs = [(server, server.need) for server in life.plain_servers(story)[:3]]
    life.edit(story, [server for server, _ in needs])
    mistaken = story.run(Request(variables=ANY_LOSS))
    if not mistaken.succeeded or not mistaken.changed:
        return
    gone = life.undeploy(story, [needs.pop()[0]]) if story.chance(0.3) else []
    world.unusual_events.add("undo")
    undone = story.run(Request("undo", variables=ANY_LOSS | {"undo": "last"}))
    if not undone.succeeded and not gone:
        story.report("0-refused-without-cause", "the undo failed, though nothing is wrong", undone)
    if cable := _first_difference(gone, undone.before, undone.after):
        story.report("2-former-tenants-vlan", f"the undo changed {cable}, whose node is undeployed", undone)

    restored = [server for server, _ in needs]
    if cable := _first_difference(restored, mistaken.before, undone.after):
        story.report("0-needs-not-met", f"the undo did not give {cable} what it had", undone)
    names = sorted(server.name for server in restored)
    again = story.run_unjudged(Request(variables=ANY_LOSS | {"nodes": names})) if names else undone
    if cable := _first_difference(restored, undone.after, again.after):
        story.report("7-second-run-changes", f"the next run made the mistake on {cable} again", again)
    for server, need in needs:
        server.set_need(need)
    story.tell("Correct Ironic")
    story.run_with_consent(Request())


def undo_anything(story):
    """The last change, one that was killed or an older one is undone, perhaps after the site has moved on."""
    world, random = story.world, story.random
    touched = random.choice([life.do_anything, _redeploy, _edit_spanning])(story)
    trouble = commands.draw_trouble(story, touched) if story.chance(0.3) else None
    change = story.run(Request(variables=ANY_LOSS, trouble=trouble))
    if not change.changed:
        return
    if change.interrupted and story.chance(0.7):
        commands.let_time_pass(story)
    if story.chance(0.25):
        life.go_through_lifecycle(story)
    elif story.chance(0.4) and not change.interrupted:
        hands.add_remark(story, touched)
    which = random.choice(list(world.changes)[-4:]) if story.chance(0.3) and world.changes else "last"
    undo(story, which, random.choice([{}, ANY_LOSS, ANY_LOSS, {"max_resets": 1}]))


def _redeploy(story):
    return life.redeploy(story, life.plain_servers(story))


def _edit_spanning(story):
    return life.edit(story, life.plain_servers(story, lambda server: len(server.leaves) > 1))


def undo_after_a_gap(story):
    """The journal misses a change. `last` must not then take back the one before it, which is another server's."""
    servers = life.plain_servers(story)[:2]
    life.edit(story, servers[:1])
    story.run(Request(variables=ANY_LOSS))
    life.edit(story, servers[1:])
    with _journal_failing(story):
        missed = story.run(Request(variables=ANY_LOSS))
    if _first_difference(servers[1:], missed.before, missed.after):
        undone = undo(story, "last", ANY_LOSS)
        if cable := _first_difference(servers[:1], undone.before, undone.after):
            story.report("1-undo-of-another-change", f"the undo changed {cable}, which the last change did not", undone)


@contextmanager
def _journal_failing(story):
    """A folder takes the place of each month's file, since permissions would not stop root."""
    story.tell("The journal cannot be written")
    months = list(story.directory.glob("journal/*.jsonl"))
    for path in months:
        path.rename(story.directory / path.name)
        path.mkdir()
    yield
    for path in months:
        path.rmdir()
        (story.directory / path.name).rename(path)
    story.tell("The journal can be written again")


def undo(story, which, consent):
    world = story.world
    world.unusual_events.add("undo")
    run = story.run(Request("undo", variables=consent | {"undo": which}))
    for server in world.everyone:
        cables = server.used_cables
        was_alike, is_alike = (
            len({_vlans_of(each, cable) for cable in cables}) == 1 for each in (run.before, run.after)
        )
        if (
            server.is_running
            and was_alike
            and not (is_alike or world.interruptions)
            and _was_changed_whole(server, run)
        ):
            story.report("5-node-split", f"the undo changed only some of the ports of {server.name}", run)
        if any(before.enabled != after.enabled for before, after in map(run.ports_at, server.cables)):
            server.quarantine = "unsure"
    # Runs leave a node as an undo left it, until its provision state changes.
    story.tell("Every node goes through another provision state, and back")
    for server in world.everyone:
        world.set_state(server, server.state)
    return run


def _was_changed_whole(server, run):
    """Whether the undone change was to all of the server's cables, and not only to one that had moved or lagged."""
    changed = run.undone_ports()
    return changed is None or {(cable.leaf, cable.port) for cable in server.used_cables} <= changed


def _vlans_of(states, cable):
    port = states[cable.leaf].ports[cable.port]
    rail = states[cable.leaf].routed.get(cable.port)
    return port.untagged, port.tagged, rail and rail.vrf, bool(rail and rail.addresses)


def _first_difference(servers, before, after):
    """The first of their cables that does not carry the same in both states."""

    def carried(states, cable):
        port = states[cable.leaf].ports[cable.port]
        return port.enabled, port.untagged, port.vlans, port.mtu, port.channel

    cables = (cable for server in servers for cable in server.used_cables)
    return next((cable for cable in cables if carried(before, cable) != carried(after, cable)), None)
