"""The base of our action plugins. Each unpacks its arguments, calls one step of `jobs`, and packs the result."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar

from ansible.module_utils.basic import missing_required_lib
from ansible.plugins.action import ActionBase

from ..base.codec import to_plain
from ..base.problems import Invalid, Problem, Refusal, problems_of
from ..jobs.steps import Changes
from ..report.results import TaskResult, read_result
from ..switch.result import SwitchResult
from .internals import before_each_fork, forget_arguments, hide_source_of_our_task, untemplated_variables_of
from .progress import HostCounter, showing_progress
from .task_inventory import TaskInventory
from .values import plain

Result = dict[str, Any]


def missing_library(missing: ModuleNotFoundError) -> str:
    """Say what to install. The libraries that we import beside openstacksdk come with it."""
    module = str(missing.name).partition(".")[0]
    return str(missing_required_lib("openstacksdk" if module in ("openstack", "keystoneauth1", "requests") else module))


def failure_for(problems: Iterable[Problem]) -> Result:
    """What fails a task, if any of these is an error."""
    errors = {str(problem): problem for problem in problems if problem.is_error}
    return _failure("\n".join(errors), errors.values()) if errors else {}


def _failure(message: str, problems: Iterable[Problem]) -> Result:
    """Ansible prints all of a failed result, so beside the message it has only the problems' codes."""
    return {"failed": True, "msg": message, "problem_codes": [str(problem.code) for problem in problems]}


class BaseAction(ActionBase):
    ARGUMENTS: ClassVar[dict[str, dict[str, Any]]] = {}

    _supports_check_mode = True
    _requires_connection = False

    def act(self, arguments: dict[str, Any]) -> Result:
        raise NotImplementedError

    def run(self, tmp: str | None = None, task_vars: dict[str, Any] | None = None) -> Result:
        super().run(tmp, task_vars)
        hide_source_of_our_task(self)
        self.task_vars = task_vars or {}
        self.host: str = str(self.task_vars["inventory_hostname"])
        self.inventory = TaskInventory(self, self.host, self.task_vars)
        _, arguments = self.validate_argument_spec(self.ARGUMENTS)  # type: ignore[no-untyped-call]
        try:
            with self._showing_progress():
                return {"changed": False, **self.act(arguments)}
        except (Refusal, Invalid) as refusal:
            return _failure(str(refusal), problems_of(refusal))
        except ModuleNotFoundError as missing:
            return {"failed": True, "msg": missing_library(missing)}
        finally:
            # These grow with the fleet.
            forget_arguments(self, ("ironic", "draft", "operations", "begun"))

    def _showing_progress(self) -> AbstractContextManager[None]:
        if self._task.no_log:
            return nullcontext()
        return showing_progress(self._task.delegate_to or (None if self._task.run_once else self.host))

    def registered(self, names: Collection[str]) -> Iterator[tuple[list[str], SwitchResult | TaskResult]]:
        """Yield the results registered under these names, with their hosts. One from `run_once` comes only once."""
        found: dict[int, tuple[object, list[str]]] = {}
        for host in self.inventory.hosts_at_start:
            variables = untemplated_variables_of(self, host)
            for registered in (variables[name] for name in names if name in variables):
                found.setdefault(id(registered), (registered, []))[1].append(host)
        for registered, hosts in found.values():
            yield hosts, read_result(plain(registered))

    def registered_by_host(self, name: str, hosts: Iterable[str] | None = None) -> dict[str, Result]:
        """What these hosts, by default the play's, have registered under this name, unless they skipped the task."""
        found = self.inventory.hosts_at_start if hosts is None else hosts
        results = {host: self.inventory.own_value(host, name) for host in found}
        return {host: result for host, result in results.items() if result and not result.get("skipped")}

    def answer_changes(self, changes: Changes) -> Result:
        return {
            "changed": bool(changes.diffs),
            "diff": list(changes.diffs) if self._task.diff else [],
            "summary": list(changes.summary),
            "problems": to_plain(changes.problems),
        }


class NodeAction(BaseAction):
    """One that runs a module on each node."""

    _requires_connection = True
    BYPASS_HOST_LOOP = before_each_fork(HostCounter("node"))
