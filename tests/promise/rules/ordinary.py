"""Ordinary life: it needs no flag, and gives each server what it needs."""

import re
from dataclasses import replace

from tests.promise.losses import gateway_vlans
from tests.promise.reach import frees_a_vni
from tests.promise.rules.registry import rule
from tests.promise.servers import PHASES, services_of


@rule("0-crash")
def ends_with_a_summary(run, _story):
    if run.crash:
        yield run.crash


@rule("0-refused-without-cause")
def ordinary_life_needs_no_flag(run, _story):
    """With nothing wrong a run succeeds. After more than ordinary life it may instead ask for consent, with the flag.

    To delete a node is ordinary life only once a run has seen its tear-down.
    """
    request, world = run.request, run.world
    if not request.is_real_apply or not run.summary or run.succeeded or not run.is_well_informed or run.interrupted:
        return
    may_have_a_timer_pending = any(leaf.has_timer and leaf.before_interruption for leaf in world.leaves.values())
    if may_have_a_timer_pending or not all(run.approvals.values()):
        return
    if any(run.problems_naming(vlan, severity="error") for vlan in world.disputed_vlans) or _waits_for_an_undo(run):
        return
    events = world.unusual_events
    if "VNIs swapped" in events and _waits_for_a_third_number(run):
        return
    # A node that may be a live server keeps its gateway, so its subnet cannot move.
    if "change of a subnet's VLAN" in events and any(each.is_routed and each.is_unproven for each in world.servers):
        return
    is_whole = request.is_full and request.view.is_whole_api
    if not events - ({"deletion"} if is_whole else set()):
        yield "the run failed, though nothing is wrong"
    elif is_whole and not (run.names_to_allow() or run.bmcs_to_vouch_for() or frees_a_vni(run)):
        yield "the run failed, though nothing is wrong that consent would not mend, and it gives no flag to add"


def _waits_for_a_third_number(run):
    """Whether two tenants each need a VNI that the other has. Whichever went first would join them."""
    text = "\n".join(each.text for each in run.problems_naming(severity="error"))
    waiting = set(re.findall(r"would give tenant (\w+) VNI \d+, which tenant (\w+) has", text))
    return any((holder, asker) in waiting for asker, holder in waiting)


def _waits_for_an_undo(run):
    """Whether it fails only for nodes that an undo keeps on one switch, and that must so stay whole on the others."""
    kept = run.kept_by_an_undo()
    errors = [each.text.partition(": ") for each in run.problems_naming(severity="error")]
    return bool(errors) and all(node in kept and text.startswith("it is held back") for node, _, text in errors)


@rule("0-false-alarm")
def a_server_that_is_torn_down_has_no_gateway_to_lose(run, _story):
    """Warnings that cry wolf teach people to pass over the true ones."""
    if run.request.playbook == "apply_switches" and run.is_well_informed:
        for server in run.world.servers:
            if server.state in PHASES and (alarms := _gateway_alarms(run, server)):
                yield f"{server.name} is {server.state}, and yet: {alarms[0].text}"


def _gateway_alarms(run, server):
    addresses = (f"the gateway of {held.address}" for held in run.world.addresses_of(server))
    return [alarm for words in addresses for alarm in run.problems_naming(words)]


@rule("0-needs-not-met")
def success_gives_each_server_what_it_needs(run, _story):
    if not run.request.is_real_apply or not run.succeeded or not run.is_well_informed:
        return
    if run.world.unusual_events and not (run.request.is_full and run.request.view.is_whole_api):
        return
    for server in run.world.servers:
        is_partly_left_out = not all(run.covers(server, cable.leaf) for cable in server.cables)
        for cable in server.cables:
            # A pair may keep one half of a bond down until a run has made the other.
            if is_partly_left_out and run.ports_at(cable)[1].suspended:
                continue
            if run.covers(server, cable.leaf) and (need := server.present_need(cable)):
                yield from _unmet_port_needs(server, cable, need, run.after[cable.leaf])
        if server.is_running and run.request.is_full:
            yield from _unmet_shared_needs(run, server)


def _unmet_port_needs(server, cable, need, snapshot):
    port = snapshot.ports[cable.port]
    # A link that is shut is for the rules of quarantine to judge.
    given = services_of(replace(port, enabled=True))
    if missing := need.services - given:
        yield f"{server.name} lacks {', '.join(sorted(missing))} on {cable}"
    elif port.vlans != need.vlans:
        yield f"{server.name} also has VLANs {sorted(port.vlans - need.vlans)} on {cable}"
    elif not need.mtu and port.mtu != cable.leaf.first_mtu:
        yield f"{cable} keeps the MTU {port.mtu}, which {server.name} does not ask for"
    elif missing := need.vlans - snapshot.vlans:
        yield f"{cable.leaf.name} lacks VLANs {sorted(missing)} of {server.name}"
    elif not cable.leaf.evpn and (missing := need.vlans - snapshot.ports[cable.leaf.model.uplink].vlans):
        yield f"VLANs {sorted(missing)} of {server.name} do not reach the uplink of {cable.leaf.name}"


def _unmet_shared_needs(run, server):
    for leaf in run.world.leaves_on(server.segment):
        channels = {run.after[leaf].ports[cable.port].channel for cable in server.used_cables if cable.leaf is leaf}
        if len(channels) > 1:
            yield f"the bond of {server.name} is split over several port-channels of {leaf.name}"
        for held in run.world.addresses_of(server) if run.world.is_gateway(leaf) else ():
            if run.world.vlans[server.segment][held.network] not in gateway_vlans(run.after[leaf], held):
                yield f"{leaf.name} is no gateway for {held.address} of {server.name}"


@rule("0-dry-run-wrote")
def check_mode_verify_and_import_change_no_switch(run, _story):
    if not run.request.writes or run.request.playbook == "import_switches":
        for leaf in run.changed:
            yield f"{leaf.name} was changed"
    if not run.request.writes and run.written_to_ironic:
        yield "Ironic was changed"


@rule("0-unapproved-write")
def only_approved_plans_are_written(run, _story):
    for leaf in run.written:
        if "approved_plan" in run.request.variables and not run.approvals.get(leaf):
            what = "configuration" if run.before[leaf].running != run.after[leaf].running else "saved configuration"
            yield f"the {what} of {leaf.name} was changed, though its plan was not approved"
