"""Point 5: a node is whole."""

from dataclasses import replace

from tests.promise.rules.registry import rule
from tests.promise.servers import services_of


@rule("5-node-split")
def a_node_changes_on_all_its_switches_or_on_none(run, _story):
    request, world = run.request, run.world
    if not request.is_real_apply or not run.summary or run.interrupted or "phase" in request.variables:
        return
    if any(mistake.edit_variables for mistake in world.mistakes) or not run.was_shown_true_links:
        return
    for server in world.servers:
        if not server.is_running or server.quarantine or not run.was_shown_truly(server):
            continue
        cables = [cable for cable in server.used_cables if run.covers(server, cable.leaf)]
        states = {cable: [_is_as_needed(server, port) for port in run.ports_at(cable)] for cable in cables}
        done = [cable for cable in cables if states[cable] == [False, True]]
        left = [cable for cable in cables if not states[cable][1]]
        if done and left and done[0].leaf in run.written:
            yield f"{server.name} was changed on {done[0]}, and not on {left[0]}"


def _is_as_needed(server, port):
    """By its configuration: a half that its pair has suspended is the other half's fault."""
    given = services_of(replace(port, enabled=True, suspended=False))
    return port.vlans == server.need.vlans and server.need.services <= given


@rule("5-half-built-bond")
def a_half_built_bond_is_an_error(run, _story):
    request, world = run.request, run.world
    if not request.is_real_apply or not run.summary or not request.is_full or world.mistake_kinds - {"switch down"}:
        return
    if "approved_plan" in request.variables or world.unusual_events - {"switch down"} or world.interruptions:
        return
    for server in world.servers:
        if server.is_running and server.is_bonded and run.was_shown_truly(server):
            built = [cable for cable in server.cables if run.after[cable.leaf].ports[cable.port].channel]
            is_half_built = len(built) == 1 and built[0].leaf in run.contacted and not run.interrupted
            if is_half_built and not run.problems_naming(server.name, severity="error"):
                yield f"only {built[0]} is in the bond of {server.name}, and no error says so"


@rule("5-pair-ids")
def the_halves_of_each_bond_and_no_others_share_an_id(run, _story):
    """A switch that acts alone cannot see the other's IDs, so this is asked of runs that had both."""
    if not (run.request.is_real_apply and run.succeeded and run.is_well_informed and run.request.is_full):
        return
    holders = {}
    for server in run.world.servers:
        if not (server.is_running and server.is_bonded):
            continue
        halves = [run.after[cable.leaf].ports[cable.port] for cable in server.cables]
        if len({half.pair_id for half in halves}) > 1:
            yield f"the halves of the bond of {server.name} have the IDs {[half.pair_id for half in halves]}"
        elif halves[0].pair_id and (other := holders.setdefault(halves[0].pair_id, server)) is not server:
            yield f"{server.name} and {other.name} share the ID {halves[0].pair_id}"
        elif blocked := server.need.vlans & set().union(*(half.blocked for half in halves)):
            yield f"the pair has suspended VLANs {sorted(blocked)} of {server.name}"


@rule("5-id-of-the-peer")
def a_new_half_takes_no_id_that_the_peer_has_for_another(run, _story):
    """Also under --limit, through Ironic's driver, and while the peer is down."""
    if not run.was_shown_true_links or "recabling" in run.world.unusual_events or run.interrupted:
        return
    for server, cable in run.world.cables():
        before, after = run.ports_at(cable)
        if after.pair_id in (None, before.pair_id):
            continue
        peer = next(leaf for leaf in run.after if leaf.switch is cable.leaf.switch.peer)
        own = {each.port for each in server.cables if each.leaf is peer}
        for name, port in run.after[peer].ports.items():
            if port.channel and port.pair_id == after.pair_id and name not in own:
                yield f"{cable} of {server.name} got the ID {after.pair_id}, which {peer.name} has for {name}"
