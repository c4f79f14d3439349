"""The results that tasks have registered, as types. Only here is it worked out which module a result came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..base.codec import from_plain
from ..base.codes import Code
from ..base.problems import Invalid, Problem, Refusal, error, problems_of
from ..switch.result import SwitchResult
from .missing import explained


@dataclass(frozen=True)
class TaskResult:
    """What every module that does not work on a switch has for the summary."""

    summary: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    findings: tuple[Problem, ...] = ()  # problems that its own summary shows already
    spared: tuple[str, ...] = ()  # switches that the run left out, as none of its nodes'
    leaves: tuple[str, ...] = ()  # those that it has searched, each as `SwitchResult.leaf`
    has_errors: bool = False  # the task's own host is at fault
    task_failed: bool = False  # Ansible failed the task, or could not reach its host


@dataclass(frozen=True, kw_only=True)
class Failed(TaskResult):
    """A task that gave no result of its own."""

    message: str

    @classmethod
    def because(cls, message: str, codes: Sequence[Code] = (Code.TASK_FAILED,)) -> "Failed":
        """With a code for each line of the message, each line is a problem of its own."""
        lines = message.split("\n")
        coded = zip(codes, lines if len(lines) == len(codes) else [message], strict=False)
        problems = tuple(_problem(code, line) for code, line in coded)
        return cls(problems=problems, has_errors=True, task_failed=True, message=message)

    @classmethod
    def of(cls, failure: Refusal | Invalid) -> "Failed":
        return cls.because(str(failure), [each.code for each in problems_of(failure)])


def _problem(code: Code, text: str) -> Problem:
    message, _, hint = text.partition(". ")
    return error(code, None, message.rstrip("."), hint)


def read_result(registered: Mapping[str, Any]) -> SwitchResult | TaskResult:
    if "outcome" in registered:
        return from_plain(SwitchResult, registered)
    if registered.get("failed") or registered.get("unreachable"):
        codes = [Code(each) for each in registered.get("problem_codes") or [Code.TASK_FAILED]]
        return Failed.because(explained(registered.get("msg")), codes)
    # A playbook may add problems of its own to the summary.
    problems = [{"code": Code.OTHER, **problem} for problem in registered.get("problems", ())]
    return from_plain(TaskResult, {**registered, "problems": problems})
