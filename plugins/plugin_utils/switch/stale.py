"""Says which ports have gone back, and whether the run mends that."""

from collections.abc import Iterator
from dataclasses import replace

from ..base.codes import Code
from ..base.problems import Problem, warning
from ..model.marker import Marker, read_marker
from ..model.states import State, differences
from ..model.vlans import format_vlans, parse_vlans
from .kinds import GATEWAYS, VNIS, VRFS
from .plan import Plan
from .proposal import Proposal
from .resolve.gone_back import Behind, is_of_another_switch
from .resolve.recall import node_name
from .states import state_of

_BUILD_AGAIN = "Have the other tool build from the current fragment."
_MENDED = f"A run puts that right. {_BUILD_AGAIN}"
_GONE_BACK = "has gone back to before its last change, as by a stale fragment"


def stale_problems(proposal: Proposal) -> Iterator[Problem]:
    """A warning for each that the plan mends. Any other fails a run for all nodes, and an open one any run."""
    facts, intent, after = proposal.facts, proposal.intent, proposal.plan.after
    if not (recall := facts.recall):
        yield from _beside_ports(proposal)
        return
    left = still_behind(proposal)
    for name, state in recall.behind.items():
        port = recall.as_read.interfaces[name]
        now, then = facts.marker(port), read_marker(state.description) if state else None
        what = _what_changed(now, then, state, state_of(port, recall.as_read))
        what = f"it has the marker of another switch's port, {what}" if is_of_another_switch(facts, now) else what
        predicate = f"{_GONE_BACK}: {what}"
        problem = facts.warning(Code.STALE_FRAGMENT, node_name(facts, then or now), name, predicate, _BUILD_AGAIN)
        if name in left:
            is_open = then and then.held and after.interfaces[name].enabled
            fate = "only shut" if port.enabled and not after.interfaces[name].enabled else "not put right"
            hint = "Mend that, or use reset_port" if intent.is_for_whole_switch else "Run apply_switches for all nodes"
            yield replace(
                problem,
                severity="error" if intent.is_for_whole_switch or is_open else "warning",
                message=f"{problem.message}. It is {fate}, because {recall.refused[name]}",
                hint=f"{hint}. {_BUILD_AGAIN}",
            )
        elif not state and after.interfaces[name].description == port.description:
            yield replace(problem, hint=f"If it is not to be ours, use disown_port. {_BUILD_AGAIN}")
        else:
            yield replace(problem, hint=_MENDED)


def still_behind(proposal: Proposal) -> Behind:
    """The interfaces that are not restored, and on which no request has had the last word either."""
    facts, after = proposal.facts, proposal.plan.after.interfaces
    if not (recall := facts.recall):
        return {}

    def is_settled(name: str) -> bool:
        was, now = facts.marker(facts.config.interfaces[name]), facts.marker(after[name])
        return now.revision != (was.revision if was else None) if now else bool(was)

    refused = (name for name in recall.behind if name in recall.refused and name in after)
    return {name: recall.behind[name] for name in refused if not is_settled(name)}


def changes_beside_ports(plan: Plan) -> dict[str, tuple[State | None, State | None]]:
    """The states of each VRF, VNI and gateway that the plan changes, before and after."""
    return {
        thing.name: (state_of(each.before, plan.before), state_of(each.after, plan.after))
        for kind in (VRFS, VNIS, GATEWAYS)
        for each in plan.changes[kind].values()
        if (thing := each.after or each.before)
    }


def _beside_ports(proposal: Proposal) -> Iterator[Problem]:
    """What a switch has for its peer, or as a gateway, has no revision. It has gone back if the plan returns it."""
    facts, plan, known = proposal.facts, proposal.plan, proposal.facts.last_known
    if not known or known.revision is None:
        return
    names = [name for name, (had, gets) in changes_beside_ports(plan).items() if had != gets == known.states.get(name)]
    if made := parse_vlans(known.vlans) & {vlan for vlan, change in plan.vlans.items() if change.before is None}:
        names.append(f"VLAN {format_vlans(made)}")
    if names:
        message = f"{facts.host} {_GONE_BACK}, in {', '.join(names)}"
        yield warning(Code.STALE_FRAGMENT, None, message, _MENDED, switch=facts.host)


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
