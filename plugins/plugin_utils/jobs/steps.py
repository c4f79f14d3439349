"""How a job runs its steps, and the results that several steps share.

A step that is simply called ends the run if it raises Refusal or Invalid, as a failed `run_once` task ends a playbook.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

from ..base.problems import Invalid, Problem, Refusal
from ..report.results import Failed, TaskResult
from ..switch.result import SwitchResult
from .inventory import Inventory

_Arguments = ParamSpec("_Arguments")
_T = TypeVar("_T")

Result = SwitchResult | TaskResult
# What a step has for the summary: one result if it ran once, or else one for each host.
Results = TaskResult | Mapping[str, Result]


@dataclass(frozen=True, kw_only=True)
class Changes(TaskResult):
    """What a step has written to Ironic or to files, or in check mode would write."""

    diffs: tuple[Mapping[str, str], ...] = ()  # as Ansible prints them


@dataclass(frozen=True, kw_only=True)
class Waiting(TaskResult):
    """A switch's plan depends on others that have not been read, so nothing was changed."""

    wants: tuple[str, ...]


def attempt(step: Callable[_Arguments, _T], *arguments: _Arguments.args, **options: _Arguments.kwargs) -> _T | Failed:
    """Run a step whose failure is left to the summary, as with `ignore_errors`."""
    try:
        return step(*arguments, **options)
    except (Refusal, Invalid) as refusal:
        return Failed.of(refusal)


def on_each(
    hosts: Iterable[str],
    step: Callable[Concatenate[Inventory, str, _Arguments], _T],
    inventory: Inventory,
    *arguments: _Arguments.args,
    **options: _Arguments.kwargs,
) -> dict[str, _T | Failed]:
    """Run a step for each of these hosts. One that fails stops no other."""
    return {host: attempt(step, inventory, host, *arguments, **options) for host in hosts}


def parted(results: Mapping[str, _T | TaskResult]) -> tuple[dict[str, _T], list[Problem]]:
    """What the switches have found, and the problems of those that found nothing."""
    found: dict[str, _T] = {}
    problems: list[Problem] = []
    for host, result in results.items():
        if isinstance(result, TaskResult):
            problems += (each.prefixed(host) if isinstance(result, Failed) else each for each in result.problems)
        else:
            found[host] = result
    return found, problems


def switch_results(results: Iterable[object]) -> list[SwitchResult]:
    """Those of switches that got as far as an outcome."""
    return [each for each in results if isinstance(each, SwitchResult)]
