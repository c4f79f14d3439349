"""Whether a plan may be written: the gate must have nothing left against it, and it must be the approved one."""

from collections.abc import Mapping

from ..base.codes import Code
from ..base.problems import Problem, error
from ..intent.settings import Safety
from .gate.verdicts import Objection
from .result import SwitchResult


def refusals(result: SwitchResult, objections: Mapping[str, Objection], safety: Safety) -> list[Problem]:
    """`objections` are those, by interface, that the planner found no way round."""
    found = [(each.code, f"on {name}, {each.why}", each.hint) for name, each in objections.items()]
    if not is_approved(result, safety):
        message = f"its plan is now {result.digest}, which is not in rackwire_approved_plan"
        found.append((Code.PLAN_NOT_APPROVED, message, "Review it with --check --diff, and approve it anew."))
    host = result.host
    return [error(code, None, f"{host} was not changed: {message}", hint, switch=host) for code, message, hint in found]


def is_approved(result: SwitchResult, safety: Safety) -> bool:
    return safety.approved_plans is None or result.digest in safety.approved_plans
