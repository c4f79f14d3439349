"""Proves an import on one switch, by planning the next apply_switches as if Ironic had the settings already."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..base.codes import Code
from ..base.problems import Problem, warning
from ..model.claims import NodesIntent, Request
from ..model.vlans import format_vlans
from ..switch.plan import plan
from ..switch.proposal import Proposal
from ..switch.resolve.facts import SwitchFacts
from ..switch.resolve.resolve import Resolution, resolve
from ..switch.result import diffs_of


@dataclass(frozen=True)
class Trial:
    objections: Mapping[str, tuple[Problem, ...]]  # by node UUID; empty where only descriptions would change


def try_plan(proposal: Proposal) -> Trial:
    facts = proposal.facts
    # A new VLAN or a change of an uplink names no node. To find whose it is, each node is planned alone.
    must_plan_each = any(_changes(facts, proposal.resolution))
    objections = {}
    for request in proposal.intent.requests:
        found = list(_refusals(proposal, request))
        if not found and must_plan_each and not request.is_left_alone:
            found = list(_changes(facts, _resolved_alone(proposal, request)))[:1]
        objections[request.key] = tuple(found)
    return Trial(objections)


def _refusals(proposal: Proposal, request: Request) -> Iterator[Problem]:
    is_refused = request.key in proposal.resolution.refused
    own = [
        each for each in (*proposal.intent.problems, *proposal.resolution.problems) if each.concerns(request.node or "")
    ]
    # The gate stops a node with a mere warning.
    for problem in [each for each in own if each.is_error] or (own if is_refused else []):
        yield problem.prefixed("apply_switches would refuse it")


def _resolved_alone(proposal: Proposal, request: Request) -> Resolution:
    requests = tuple(each if each is request else each.left_alone() for each in proposal.intent.nodes)
    return resolve(NodesIntent(requests, surveys=proposal.intent.surveys), proposal.facts)


def _changes(facts: SwitchFacts, resolution: Resolution) -> Iterator[Problem]:
    """All that would change apart from descriptions."""
    change, host = plan(facts.config, resolution.config, facts.compared), facts.host
    for diff in sorted(diffs_of(change, resolution, facts.dialect), key=lambda diff: not diff.is_interface):
        if not diff.is_interface and change.vlans:
            message = f"apply_switches would create VLAN {format_vlans(change.vlans)} on {host}"
            hint = "Create it there, or take it off the server's port."
            yield warning(Code.NOT_IMPORTED, None, message, hint, switch=host)
        elif not diff.is_interface:
            message = f"apply_switches would change the global configuration of {host}"
            hint = "To see how, set the node's settings by hand, and run apply_switches --check --diff."
            yield warning(Code.NOT_IMPORTED, None, message, hint, switch=host)
        elif not diff.is_description_only:
            message = f"apply_switches would change {host} {diff.subject} ({diff.what})"
            hint = "Make that change on the switch, or set the node's settings by hand and let apply_switches make it."
            if resolution.reasons[diff.subject].is_uplink:
                hint = "Add the VLAN to that uplink, or take it off the server's port."
            yield warning(Code.NOT_IMPORTED, None, message, hint, switch=host, port=diff.subject)
