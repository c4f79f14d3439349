"""Point 4: a node with an error loses nothing."""

from dataclasses import replace

from tests.promise.losses import unexcused_losses
from tests.promise.rules.registry import rule
from tests.promise.runs import ANY_LOSS


@rule("4-loss-despite-error")
def a_node_with_an_error_loses_nothing(run, story):
    """An error counts if the switch of the loss can know of it, which a dry run on that switch alone shows."""
    if run.request.playbook != "apply_switches":
        return
    alone = {}
    for loss in unexcused_losses(run):
        if loss.leaf in run.interrupted or not run.errors_of(loss.server):
            continue
        if loss.leaf not in alone:
            request = replace(run.request.as_repeated(**ANY_LOSS), check=True, limit=(loss.leaf.name,))
            alone[loss.leaf] = story.run_unjudged(request)
        errors = set(alone[loss.leaf].errors_of(loss.server)) & set(run.summary.problems)
        # A gateway that is kept for a server's sake names it, but that error is the gateway's own.
        errors = {error for error in errors if f"{loss.server.name} still holds that address" not in error.text}
        if errors:
            yield f"{loss}, despite the error: {min(error.text for error in errors)}"


@rule("4-loss-in-maintenance")
def a_node_in_maintenance_loses_nothing(run, _story):
    if run.request.playbook == "apply_switches" and "phase" not in run.request.variables:
        for loss in unexcused_losses(run) if run.world.mistake_kinds == {"maintenance"} else ():
            node = run.shown_node(loss.server)
            if node and node["maintenance"] and loss.leaf not in run.interrupted:
                yield f"{loss}, though it is in maintenance"


@rule("4-mistake-not-reported")
def a_near_miss_is_an_error(run, _story):
    """A misspelt key or guard would otherwise be read as no settings, or no guard."""
    request, mistakes = run.request, run.world.mistakes
    if len(mistakes) != 1 or not run.summary or request.playbook not in ("apply_switches", "verify"):
        return
    if not request.is_full or not request.view.is_whole_api or request.trouble or "phase" in request.variables:
        return
    word = mistakes[0].must_be_named and mistakes[0].must_be_named()
    if word and (run.succeeded or not run.problems_naming(word, severity="error")):
        yield f"no error names {word}"
