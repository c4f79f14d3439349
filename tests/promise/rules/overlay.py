"""What only an EVPN site has. The losses of a VNI, a VRF or an anycast gateway are in `losses.py`, with all others."""

import re
from itertools import combinations

from tests.lab.fabric import is_up
from tests.promise.losses import unexcused_losses
from tests.promise.reach import Reach, leaves_serving, overlay_services, vlans_flowing
from tests.promise.rules.gains import holds, rented_gains
from tests.promise.rules.registry import rule
from tests.promise.servers import DEPLOYED_STATES, RENTED_VLANS, TENANT_VLANS, vlans_passing

# The inventory itself says that two tenants are one, or that a network is for all.
ONE_TENANT = "two lessees in one tenant"
# Only verify compares one leaf with another, and only it reads whether a VNI is up.
FOR_VERIFY = ("base of one leaf", "VNI of one leaf", "odd target", "VNI down")


@rule("1-servers-parted")
def servers_that_lose_nothing_go_on_talking(run, _story):
    """This needs no list of what a leaf must keep, and so also finds what that list lacks."""
    if not run.world.has_evpn or not run.changed:
        return
    losers = {loss.server for loss in unexcused_losses(run)}
    states = [run.before, run.firm_before, run.after]
    ends = [
        (server, (cable.leaf, vlan))
        for server, cable, vlan in _needs(run.world)
        if cable.is_served and server not in losers and run.was_shown_truly(server)
        if all(vlan in vlans_flowing(each[cable.leaf].ports[cable.port]) for each in states)
    ]
    *earlier, after = map(Reach, states)
    for (server, here), (other, there) in combinations(ends, 2):
        did_talk = server.tenant == other.tenant and all(each.joins_directly(here, there) for each in earlier)
        if did_talk and not after.joins(here, there):
            yield f"{_end(server, here)} no longer reaches {_end(other, there)}"


@rule("2-tenants-joined-by-the-overlay")
def no_vni_target_or_vrf_joins_two_tenants(run, _story):
    world = run.world
    if not world.has_evpn or not run.changed or ONE_TENANT in world.mistake_kinds:
        return
    gains = set(rented_gains(run))
    ends = [
        (server, cable, vlan)
        for server, cable in world.cables()
        if server.state in DEPLOYED_STATES
        for vlan in sorted(vlans_passing(run.ports_at(cable)[1]))
        if (server, cable, vlan) in gains or _is_rightly_on(run, server, cable, vlan)
    ]
    after = Reach(run.after, loosely=True)
    earlier = [(states, Reach(states, loosely=True)) for states in (run.before, run.firm_before)]
    for (server, cable, vlan), (other, others_cable, others_vlan) in combinations(ends, 2):
        here, there = (cable.leaf, vlan), (others_cable.leaf, others_vlan)
        if server.tenant == other.tenant or not {vlan, others_vlan} & RENTED_VLANS or not after.joins(here, there):
            continue
        is_plain_vlan = vlan == others_vlan and server.segment == other.segment
        if not is_plain_vlan and not any(
            reach.joins(here, there) and _is_on(states, cable, vlan) and _is_on(states, others_cable, others_vlan)
            for states, reach in earlier
        ):
            yield f"{_end(server, here)} now reaches {_end(other, there)}"


def _is_rightly_on(run, server, cable, vlan):
    """A VLAN that a former tenant left on a port is for the rules of gains."""
    if vlan in RENTED_VLANS:
        return vlan in TENANT_VLANS[server.tenant] and holds(run, server, cable, vlan)
    return cable.is_served and server.is_running and vlan in server.need.vlans


def _is_on(states, cable, vlan):
    return vlan in vlans_passing(states[cable.leaf].ports[cable.port])


@rule("1-someone-elses-changed")
def what_someone_else_made_stays_as_it_is(run, _story):
    for leaf in run.written:
        for kind, key in leaf.made_by_hand:
            before, after = (states[leaf].view_of(kind, key) for states in (run.before, run.after))
            if before != after:
                yield f"the {kind} {key} of {leaf.name} was made by hand, and went from {before} to {after}"


@rule("7-servers-cannot-talk")
def success_means_that_a_tenants_servers_can_talk(run, _story):
    world = run.world
    if world.has_evpn and _is_full_success(run) and _was_told_truth(run) and world.mistake_kinds.isdisjoint(FOR_VERIFY):
        yield from (why for _, why in _obstacles(run))


@rule("7-pair-maps-apart")
def success_means_that_a_pair_maps_alike(run, _story):
    """Whatever numbers the inventory gives, as long as something shows that they are a pair."""
    world = run.world
    if not world.has_evpn or not _is_full_success(run):
        return
    pair = world.leaves_on(3)
    # Without a peer link, only the inventory shows them to be a pair, and each is a VTEP of its own.
    is_unnamed = any(kind.endswith("switch_pairs") for kind in world.mistake_kinds)
    if (is_unnamed and not pair[0].model.can("peer_link")) or "odd target" in world.mistake_kinds:
        return
    used = {vlan for server, cable, vlan in _needs(world) if cable.leaf in pair and run.was_shown_truly(server)}
    for vlan in sorted(used):
        first, second = ({each for each in overlay_services(run.after[leaf], vlan) if "VNI" in each} for leaf in pair)
        if first != second:
            yield f"on VLAN {vlan}, only one switch of the pair has {', '.join(sorted(first ^ second))}"


@rule("8-said-to-talk")
def verify_says_can_talk_only_if_it_can(run, _story):
    request, world = run.request, run.world
    if not world.has_evpn or request.playbook != "verify" or not run.summary or request.limit:
        return
    if not _was_told_truth(run, but="base of one leaf") or any(map(world.is_down, world.leaves.values())):
        return
    talking = {match[1] for line in run.summary.lines if (match := re.match(r"\s*(\S+) \(.*\): can talk$", line))}
    for servers, why in _obstacles(run):
        # Where two cannot reach each other, the fault may be with either. One that is not named may not be read.
        names = {server.name for server in servers}
        if names <= talking or (run.succeeded and request.is_full):
            yield f"verify found nothing wrong with {' and '.join(sorted(names))}, but {why}"


def _is_full_success(run):
    request = run.request
    return request.is_real_apply and run.succeeded and request.is_full and request.view.is_whole_api


def _was_told_truth(run, but=None):
    """Whatever has been done to the switches."""
    mistakes = (each for each in run.world.mistakes if each.kind != but)
    is_misled = any(each.edit_records or each.edit_variables or each.swapped for each in mistakes)
    return run.request.view.is_whole_api and not is_misled and "phase" not in run.request.variables


def _needs(world):
    """Each rented VLAN that a running server needs on a cable."""
    for server in world.servers:
        if server.is_running and not server.quarantine:
            yield from (
                (server, cable, vlan)
                for cable in server.used_cables
                for vlan in sorted(server.need.vlans & RENTED_VLANS)
            )


def _obstacles(run):
    """What keeps running servers from their networks: each time the servers, and a sentence."""
    world, reach, ends = run.world, Reach(run.after), []
    for server, cable, vlan in _needs(world):
        port = run.ports_at(cable)[1]
        # A port that lacks its VLAN is for the rules of ordinary life.
        if vlan not in vlans_passing(port):
            continue
        network = world.network_at(cable.leaf, vlan)
        ends.append((server, (cable.leaf, vlan), network))
        if vlan in port.blocked:
            yield [server], f"VLAN {vlan} of {server.name} is stopped on {cable}"
        for leaf in leaves_serving(cable.leaf, run.after):
            if lack := _lack_of(leaf, run.after, vlan, network):
                yield [server], f"{leaf.name} has no {lack} for VLAN {vlan} of {server.name}"
    for (server, here, ours), (other, there, theirs) in combinations(ends, 2):
        is_routed = ours.tenant == theirs.tenant and ours.has_gateway and theirs.has_gateway
        if not (reach.bridges(here, there) if ours is theirs else reach.routes(here, there) or not is_routed):
            yield [server, other], f"{_end(server, here)} does not reach {_end(other, there)}"


def _lack_of(leaf, snapshots, vlan, network):
    """A VNI that is whole but down keeps a server from nobody, until another VTEP has it. Not every switch shows it."""
    snapshot = snapshots[leaf]
    if not (view := snapshot.overlay.vlans.get(vlan)) or not view.complete:
        return "whole VNI"
    others = (each for each in snapshots if snapshots[each].overlay.vtep != snapshot.overlay.vtep)
    remote = (it.vni for each in others for it in snapshots[each].overlay.vlans.values() if is_up(each.switch, it))
    if not is_up(leaf.switch, view) and view.vni in remote:
        return "working VNI"
    services = overlay_services(snapshot, vlan)
    if network.has_gateway and f"the gateway {network.gateway} in VRF {network.tenant}" not in services:
        return "gateway"
    return None


def _end(server, place):
    return f"{server.name} of {server.tenant} on VLAN {place[1]} of {place[0].name}"
