"""Points 7 and 8: success is final, and verify passes only if apply_switches would change nothing."""

from dataclasses import replace

from tests.promise.rules.registry import rule


@rule("7-not-saved")
def success_is_saved(run, _story):
    if run.succeeded and run.request.writes and run.request.playbook != "import_switches":
        for leaf in _switches_of(run):
            if run.after[leaf].running != run.after[leaf].saved:
                yield f"the saved configuration of {leaf.name} is not the running one"


@rule("7-undone-by-timer", moves_on=True)
def no_timer_undoes_success(run, _story):
    if run.succeeded and not run.request.check and run.request.playbook != "import_switches":
        for leaf in _switches_of(run):
            leaf.let_timers_run_out()
            if leaf.switch.running_config() != run.after[leaf].running:
                yield f"a timer changed {leaf.name} after {run.request.playbook} had succeeded"


@rule("7-second-run-changes", moves_on=True)
def a_second_run_changes_nothing(run, story):
    if run.request.is_real_apply and run.succeeded and run.changed and _is_still_as_left(run):
        # The other switches would only do again what they have just done. A pair's other half changes uncontacted.
        limit = tuple(run.world.leaf_reached_as(leaf.name).name for leaf in run.changed if leaf in _switches_of(run))
        again = story.run_unjudged(replace(run.request.as_repeated(), limit=limit))
        for leaf in again.changed:
            yield f"a second run changed {leaf.name}: {_first_difference(again, leaf)}"


@rule("8-verify-missed-a-change", moves_on=True)
def verify_passes_only_if_nothing_would_change(run, story):
    if run.request.playbook == "verify" and run.succeeded and _is_still_as_left(run):
        applied = story.run_unjudged(replace(run.request.as_repeated(), playbook="apply_switches"))
        for leaf in applied.changed:
            yield f"verify passed, and then apply_switches changed {leaf.name}: {_first_difference(applied, leaf)}"


def _switches_of(run):
    """Those that it logged in to, less those that it only read: outside its limit, or outside the change it undid."""
    limit, undone = run.request.limit, run.undone_ports()
    leaves = [leaf for leaf in run.contacted if not limit or run.world.leaf_reached_as(leaf.name).name in limit]
    return [leaf for leaf in leaves if undone is None or leaf in run.written or leaf in dict(undone)]


def _is_still_as_left(run):
    return all(leaf.switch.running_config() == state.running for leaf, state in run.after.items())


def _first_difference(run, leaf):
    before, after = (set(states[leaf].running.splitlines()) for states in (run.before, run.after))
    return min(before ^ after, default="it was saved").strip()
