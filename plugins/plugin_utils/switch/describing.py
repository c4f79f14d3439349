"""From a proposal to the result that shows it: its commands, its diff, what it holds back, and its problems."""

from dataclasses import replace

from ..base.problems import warning
from .consent import consent_for, given_consents, loss_warning
from .proposal import Proposal
from .resolve.ports import unmanaged_ports
from .result import SwitchResult, diffs_of
from .transaction import Outcome


def describe(proposal: Proposal, outcome: Outcome) -> SwitchResult:
    """The result as it will be if nothing stops the plan."""
    facts, resolution, host = proposal.facts, proposal.resolution, proposal.facts.host
    losses = (loss_warning(host, loss, facts.settings.safety) for loss in proposal.judgement.losses)
    guesses = (
        warning(each.code, None, f"{host} may refuse this plan: {each}", each.hint, switch=host)
        for each in (facts.unread if proposal.plan else ())
    )
    result = SwitchResult(
        host=host,
        outcome=outcome,
        commands=tuple(facts.dialect.render(proposal.plan)),
        changes=diffs_of(proposal.plan, resolution, facts.dialect),
        problems=(*proposal.intent.problems, *resolution.problems, *losses, *guesses),
        handled=resolution.refused | {request.key for request in resolution.granted},
        unmanaged=tuple(unmanaged_ports(facts, proposal.intent)),
        given_consents=given_consents(proposal.wanted.judgement.losses, facts.settings.safety),
    )
    if not (proposal.with_consent and proposal.with_consent.plan):
        return result
    wanted = describe(proposal.with_consent, outcome)
    going_ahead = {diff.subject for diff in result.changes if diff.is_interface or diff in wanted.changes}
    held_back = tuple(diff for diff in wanted.changes if diff.subject not in going_ahead)
    consents = tuple(dict.fromkeys(map(consent_for, proposal.unconsented)))
    return replace(result, held_back=held_back, consents=consents, wanted_digest=wanted.digest)


def as_wholly_held_back(proposal: Proposal, result: SwitchResult) -> SwitchResult:
    """The result of a switch on which nothing is left to do without consent."""
    commands = tuple(proposal.facts.dialect.render(proposal.wanted.plan))
    return replace(result, outcome=Outcome.REFUSED, changes=result.held_back, refused_commands=commands)
