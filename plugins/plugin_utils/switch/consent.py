"""Who has consented to which losses, and what to tell the operator about the others."""

from collections.abc import Sequence

from ..base.codes import Code
from ..base.problems import Problem, warning
from ..intent.settings import Safety, flag_value
from .gate.verdicts import Loss, Objection


def without_consent(losses: Sequence[Loss], safety: Safety) -> list[Loss]:
    """The losses of nodes that nobody has named. If they are too many, none goes ahead: any choice would be blind."""
    unnamed = [loss for loss in losses if not safety.allows_loss(loss.node, loss.node_uuid)]
    return unnamed if len(unnamed) > (safety.max_resets or 0) else []


def objections(losses: Sequence[Loss], safety: Safety) -> dict[str, Objection]:
    """Say for each interface what it would lose, with the exact flag that allows it."""
    count = f"rackwire_max_resets is {safety.max_resets}, and the switch needs {len(losses)}. "
    found = {}
    for loss in reversed(losses):
        flag = allowing([each for each in losses if each.interface == loss.interface])
        hint = f"{count if safety.max_resets is not None else ''}{loss.verdict.hint} If the loss is meant, add {flag}"
        why = f"it would lose {loss.account}"
        found[loss.interface] = Objection(Code.TOO_MANY_RESETS, loss.node, why, " ".join(hint.split()), is_error=True)
    return found


def consent_for(loss: Loss) -> str:
    """The narrowest value of rackwire_allow_loss that allows the loss."""
    return flag_value(loss.node, loss.node_uuid)


def given_consents(losses: Sequence[Loss], safety: Safety) -> dict[str, bool]:
    """Each name in rackwire_allow_loss, with whether it is that of one of the losses."""
    losers = {name for loss in losses for name in (loss.node, loss.node_uuid)}
    return {} if isinstance(safety.allow_loss, bool) else {name: name in losers for name in sorted(safety.allow_loss)}


def allowing(losses: Sequence[Loss]) -> str:
    return flag_for([consent_for(loss) for loss in losses])


def flag_for(values: Sequence[str]) -> str:
    return f"-e rackwire_allow_loss={'true' if 'true' in values else ','.join(sorted(set(values)))}"


def loss_warning(host: str, loss: Loss, safety: Safety) -> Problem:
    """Report a loss that goes ahead."""
    variable = "rackwire_allow_loss" if safety.allows_loss(loss.node, loss.node_uuid) else "rackwire_max_resets"
    message = f"{host} {loss.interface} loses {loss.account}"
    return warning(Code.LOSS, loss.node, message, f"{variable} allows that.", switch=host, port=loss.interface)
