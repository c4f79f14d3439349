"""Point 9: a quarantine follows the node."""

from tests.promise.rules.registry import rule


@rule("9-quarantine-broken")
def a_quarantined_node_has_no_link(run, _story):
    if not run.was_shown_true_links or run.request.playbook not in ("apply_switches", "answer_calls"):
        return
    must_be_shut = run.request.is_real_apply and run.succeeded and run.is_well_informed and run.request.is_full
    for server, cable in (*run.world.cables(), *run.world.rails()):
        if server.quarantine == "held" and run.after[cable.leaf].ports[cable.port].enabled:
            was_shut = not run.before[cable.leaf].ports[cable.port].enabled
            if must_be_shut or (was_shut and cable.leaf not in run.interrupted and not cable.leaf.before_interruption):
                yield f"{server.name} is quarantined, and has a link on {cable}"


@rule("9-shut-without-quarantine")
def nobody_else_stays_shut(run, _story):
    if run.request.is_real_apply and run.succeeded and run.is_well_informed and run.request.is_full:
        for server, cable in run.world.cables():
            is_shut = not run.after[cable.leaf].ports[cable.port].enabled
            if is_shut and not server.quarantine and server.present_need(cable):
                yield f"{server.name} is not quarantined, and {cable} is shut"
