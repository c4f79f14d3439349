"""Routed rails: what they need, what they may lose, and whose networks they may be on."""

from itertools import combinations

from tests.lab.fabric import are_routed
from tests.promise.gpus import rail_of
from tests.promise.losses import is_shown_torn_down
from tests.promise.rules.registry import rule
from tests.promise.servers import DEPLOYED_STATES, JUMBO, RENTED_VLANS, TENANT_VLANS, vlans_passing


@rule("0-rail-not-as-needed")
def success_routes_each_rail_of_a_running_server_and_no_other(run, _story):
    request = run.request
    if not (request.is_real_apply and run.succeeded and run.is_well_informed and request.is_full):
        return
    for gpu, cable in run.world.rails():
        state, port = run.after[cable.leaf], run.ports_at(cable)[1]
        rail = rail_of(state, cable.port)
        if gpu.quarantine != "unsure" and port.enabled == bool(gpu.quarantine):
            yield f"{cable} of {gpu.name} is {'up' if port.enabled else 'shut'}"
        elif gpu.is_running and (rail != gpu.needed_rail(cable) or state.routed[cable.port].mtu < JUMBO):
            yield f"{gpu.name} needs {gpu.needed_rail(cable)} on {cable}, and has {state.routed.get(cable.port)}"
        elif (need := gpu.present_need(cable)) and (port.routed or port.vlans != need.vlans):
            yield f"{gpu.name} is {gpu.state}, and has {rail or sorted(port.vlans)} on {cable}"
    yield from _parted_rails(run)


def _parted_rails(run):
    """Outside a VRF, and within a pair, routes between leaves are the network team's."""
    running = [(gpu, cable) for gpu, cable in run.world.rails() if gpu.is_running and not gpu.quarantine]
    for (gpu, here), (other, there) in combinations(running, 2):
        is_ours = here.leaf is there.leaf or (gpu.vrf and here.leaf.switch.peer is not there.leaf.switch)
        ends = ((cable.leaf.switch, cable.port) for cable in (here, there))
        if is_ours and gpu.vrf == other.vrf and not are_routed(*ends):
            yield f"{gpu.name} on {here} does not reach {other.name} on {there}"


@rule("1-rail-lost")
def a_running_server_keeps_its_rails(run, _story):
    request = run.request
    for gpu, cable, lost in _losses(run):
        if not (request.max_resets or request.allows_loss_of(gpu.name) or request.allows_loss_of(gpu.uuid)):
            yield f"{gpu.name} lost {lost} on {cable}"


def _losses(run):
    for gpu, cable in run.world.rails():
        if gpu.is_running and cable.is_served and not (gpu.quarantine or is_shown_torn_down(run, gpu, cable)):
            had = set.intersection(*(_services(state, cable.port) for state in run.firm_states(cable.leaf)))
            if lost := had - _services(run.after[cable.leaf], cable.port):
                yield gpu, cable, ", ".join(sorted(lost))


def _services(state, port):
    if not (view := state.routed.get(port)) or not view.enabled:
        return set()
    services = {f"{address} in VRF {view.vrf}" for address in view.addresses}
    services |= {f"MTU {JUMBO}"} if view.mtu >= JUMBO else set()
    vrf = state.overlay.vrfs.get(view.vrf)
    return services | ({f"VNI {vrf.vni}"} if vrf and vrf.complete else set())


@rule("2-rail-on-anothers-network")
def no_run_puts_a_rail_where_its_tenant_does_not_belong(run, _story):
    """Also a run that is killed between two lines. Only a mistake in the inventory may ask for the defaults."""
    defaults = set() if run.world.mistakes else {"VLAN 1", "VRF None"}
    for gpu, cable in run.world.rails():
        vrfs = run.world.vrf_vnis if run.world.has_evpn else TENANT_VLANS
        forbidden = defaults | {f"VRF {each}" for each in vrfs} | {f"VLAN {vlan}" for vlan in RENTED_VLANS}
        had = set().union(*(_places(state, cable.port) for state in run.firm_states(cable.leaf)))
        gained = (_places(run.after[cable.leaf], cable.port) - had) & (forbidden - {f"VRF {gpu.vrf}"})
        if gpu.state in DEPLOYED_STATES and cable.is_served and gained:
            yield f"{gpu.name} of {gpu.tenant} got {', '.join(sorted(gained))} on {cable}"
        elif gained & defaults:
            yield f"{cable} of {gpu.name} was left in {min(gained & defaults)}"


def _places(state, port):
    view = state.routed.get(port)
    return {f"VRF {view.vrf}"} if view and view.enabled else {f"VLAN {v}" for v in vlans_passing(state.ports[port])}


@rule("1-rail-lost-in-silence")
def a_warning_names_each_lost_rail(run, _story):
    for gpu, cable, lost in _losses(run) if run.summary else ():
        if cable.leaf not in run.interrupted and not run.problems_naming(gpu.name, severity="warning"):
            yield f"{gpu.name} lost {lost} on {cable}, and no warning names that"


@rule("4-rail-lost-in-maintenance")
def a_node_in_maintenance_keeps_its_rails_whoever_consents(run, _story):
    if (
        run.request.is_real_apply
        and run.world.mistake_kinds == {"maintenance"}
        and "phase" not in run.request.variables
    ):
        for gpu, cable, lost in _losses(run):
            if (node := run.shown_node(gpu)) and node["maintenance"] and cable.leaf not in run.interrupted:
                yield f"{gpu.name} lost {lost} on {cable}, though it is in maintenance"


@rule("2-rail-outlives-deployment")
def a_tenants_vrf_leaves_the_rails_of_an_ended_deployment(run, _story):
    """Whatever else is wrong with this node or another, and so also in a run that fails."""
    request, world = run.request, run.world
    if not (request.is_real_apply and run.summary and request.view.is_whole_api):
        return
    if {"approved_plan", "phase"} & request.variables.keys():
        return
    if any(mistake.edit_variables or mistake.swapped for mistake in world.mistakes):
        return
    for gpu, cable in world.rails():
        leaf, view = cable.leaf, run.after[cable.leaf].routed.get(cable.port)
        is_troubled = world.is_down(leaf) or leaf in run.interrupted or leaf.before_interruption
        if is_troubled or "recabling" in world.unusual_events or not (view and view.enabled and view.vrf):
            continue
        # A mistake may have given its own tenant's VRF another name, and to mend that needs consent.
        is_own = view.vrf in (gpu.tenant, f"{gpu.tenant}-new")
        has_ended = gpu.state not in DEPLOYED_STATES or not is_own
        if has_ended and run.covers(gpu, leaf) and run.was_shown_true_deployment(gpu):
            yield f"{cable} is still in VRF {view.vrf}, which has left {gpu.name}"


@rule("5-rails-split")
def a_node_gets_its_rails_on_all_its_switches_or_on_none(run, _story):
    request, world = run.request, run.world
    if not (request.is_real_apply and run.summary and run.was_shown_true_links) or run.interrupted:
        return
    if "phase" in request.variables or any(mistake.edit_variables for mistake in world.mistakes):
        return
    for gpu in (each for each in world.gpus if each.is_running and not each.quarantine and run.was_shown_truly(each)):
        had, has = (
            {each for each in gpu.cables if rail_of(states[each.leaf], each.port) == gpu.needed_rail(each)}
            for states in (run.before, run.after)
        )
        if (done := has - had) and (left := [it for it in gpu.cables if it not in has and run.covers(gpu, it.leaf)]):
            yield f"{gpu.name} got its rail on {min(map(str, done))}, and not on {left[0]}"
