"""Says which ports have gone back, and whether the run mends that."""

from collections.abc import Iterator
from dataclasses import replace

from ..base.codes import Code
from ..base.problems import Problem
from ..model.marker import Marker, read_marker
from ..model.states import State, differences
from .proposal import Proposal
from .resolve.gone_back import gone_back
from .resolve.recall import node_name
from .states import state_of

_BUILD_AGAIN = "Have the other tool build from the current fragment."


def stale_problems(proposal: Proposal) -> Iterator[Problem]:
    """A warning for each that the plan mends. Any other fails a run for all nodes, and an open one any run."""
    facts, intent, after = proposal.facts, proposal.intent, proposal.plan.after
    if not (recall := facts.recall):
        return
    left = gone_back(replace(facts, config=after), intent)
    for name, state in recall.behind.items():
        port = recall.as_read.interfaces[name]
        now, then = facts.marker(port), read_marker(state.description) if state else None
        what = _what_changed(now, then, state, state_of(port, recall.as_read))
        predicate = f"has gone back to before its last change, as by a stale fragment: {what}"
        problem = facts.warning(Code.STALE_FRAGMENT, node_name(facts, then or now), name, predicate, _BUILD_AGAIN)
        if name in left and (why := recall.refused.get(name)):
            is_open = then and then.held and after.interfaces[name].enabled
            hint = "Mend that, and run again" if intent.is_for_whole_switch else "Run apply_switches for all nodes"
            yield replace(
                problem,
                severity="error" if intent.is_for_whole_switch or is_open else "warning",
                message=f"{problem.message}. It is not put right, because {why}",
                hint=f"{hint}. {_BUILD_AGAIN}",
            )
        elif name in left and not state:
            yield replace(problem, hint=f"If it is not to be ours, use disown_port. {_BUILD_AGAIN}")
        else:
            yield replace(problem, hint=f"A run puts that right. {_BUILD_AGAIN}")


def _what_changed(now: Marker | None, then: Marker | None, had: State | None, has: State | None) -> str:
    was_held, is_held = bool(then and then.held), bool(now and now.held)
    words = []
    if was_held != is_held:
        words.append("its quarantine is gone" if was_held else "a quarantine that was lifted is back")
    if not (now and then):
        words.append("a marker that was removed is back" if now else "its marker is gone")
    elif now.tenant and now.tenant != then.tenant:
        words.append(f"it is marked for its former tenant {now.tenant}")
    if had and has and then and then.kind:
        words.append(differences(had, replace(has, enabled=had.enabled) if was_held != is_held else has))
    return ", ".join(filter(None, words)) or "its marker is an older one"
