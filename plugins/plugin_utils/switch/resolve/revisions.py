"""On a switch that has a fragment, each change of a port raises the revision in its marker.

So a marker that an old fragment brings back can be told from an edit by hand, and from a change that no fragment saw.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...base.problems import Refusal
from ...model.last_known import revision_in
from ..kinds import GATEWAYS, VNIS, VRFS
from ..plan import Plan, plan
from ..states import state_of
from .draft import Draft, Reason
from .facts import SwitchFacts


def raise_revisions(facts: SwitchFacts, draft: Draft) -> None:
    """A run that knows of no fragment raises those that it finds, so that its change is not taken for an older one."""
    highest = max((revision_in(each.description) for each in facts.config.interfaces.values()), default=0)
    if not (facts.last_known or highest):
        return
    highest = max(highest, facts.last_known.highest_revision if facts.last_known else 0)
    change = plan(facts.config, draft.config, facts.compared)
    names = set(_revised(facts, draft, change))
    names.update([parent for name in names if (parent := draft.interfaces[name].parent) in change.interfaces if parent])
    if not names and (_renumbers(change) or _removes_a_hold(facts, change)):
        # Neither leaves a marker to bear the revision, so another port stands in.
        ports = {name for name, port in draft.interfaces.items() if facts.marker(port) and not port.is_channel}
        names.update(sorted(ports.difference(facts.recall.behind if facts.recall else ()))[:1])
    for name in sorted(names):
        _stamp(facts, draft, name, max(facts.settings.safety.now, highest + 1))


def _revised(facts: SwitchFacts, draft: Draft, change: Plan) -> Iterator[str]:
    """A port's first marker needs none, unless it is a quarantine's: no marker at all is older still."""
    known = facts.last_known
    for name, port in draft.interfaces.items():
        before = facts.config.interfaces.get(name)
        old, new = facts.marker(before) if before else None, facts.marker(port)
        if not new:
            continue
        if name not in change.interfaces:
            # A request that finds a port as it wants it has still had the last word.
            recorded = known.states.get(name) if known and name in draft.reasons else None
            is_overruled = recorded and revision_in(recorded.description) > revision_in(port.description)
            is_behind = facts.recall and name in facts.recall.behind
            # A quarantine that only repeats the recorded one must leave the port's settings to be mended.
            awaits_its_settings = is_behind and new.held and not new.kind
            if (is_overruled and not awaits_its_settings) or (known and new.held and not (new.revision or is_behind)):
                yield name
        elif new.held or (old and old.revision) or (known and (old or name in known.states)):
            yield name


def _renumbers(change: Plan) -> bool:
    return any(
        each.before and each.after and state_of(each.before, change.before) != state_of(each.after, change.after)
        for kind in (VNIS, VRFS, GATEWAYS)
        for each in change.changes[kind].values()
    )


def _removes_a_hold(facts: SwitchFacts, change: Plan) -> bool:
    unmarked = (each.before for each in change.interfaces.values() if each.after and not facts.marker(each.after))
    return any((marker := facts.marker(port)) and marker.held for port in unmarked if port)


def _stamp(facts: SwitchFacts, draft: Draft, name: str, revision: int) -> None:
    port = draft.interfaces[name]
    if not (marker := facts.marker(port)):
        return
    description = replace(marker, revision=revision).description(facts.family.longest_description)
    reason = draft.reasons.get(name, Reason(None, "the switch's revision"))
    with suppress(Refusal):
        if port.enabled or port.is_channel:
            draft.interfaces[name] = draft.express(replace(port.as_wanted(), description=description))
            draft.reasons[name] = reason
        else:
            draft.shut(name, description, reason)
