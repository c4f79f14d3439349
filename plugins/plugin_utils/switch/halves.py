"""What a run made of this switch's halves of shared port-channels, for the summary to hold against the other's."""

from ..model.claims import Request
from .proposal import Proposal
from .result import PairHalf, SwitchResult


def pair_halves(proposal: Proposal, result: SwitchResult) -> tuple[PairHalf, ...]:
    changed = {diff.node for diff in result.changes}
    if proposal.facts.recall:
        # A half that only gets back what it had is like the other again.
        changed &= proposal.changing
    return tuple(
        PairHalf(
            request.key,
            request.node,
            done=request in proposal.resolution.granted and (result.succeeded or request.node not in changed),
            changed=result.changed and request.node in changed,
            settings=_checked_settings(proposal, request) if result.succeeded else {},
        )
        for request in proposal.intent.requests
        if request.spans_pair
    )


def _checked_settings(proposal: Proposal, request: Request) -> dict[str, str]:
    """What Ironic does not decide, and the pair takes a half down for. One that was made alone may differ in it."""
    if request not in proposal.resolution.granted:
        return {}
    interfaces = proposal.resolution.config.interfaces
    ports = (proposal.facts.find(claim.port_id) for claim in request.ports if claim.channel)
    channels = (interfaces.get(interfaces[port].parent or "") for port in ports if port)
    checked = {each.pair_id: each for each in channels if each and each.checked_by_pair}
    default_mtu = proposal.facts.dialect.default_mtu
    return {f"ID {number} is": f"`{each.style}` with MTU {each.mtu or default_mtu}" for number, each in checked.items()}
