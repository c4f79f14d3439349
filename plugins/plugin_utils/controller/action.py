"""The base of our action plugins: arguments, each host's variables, and failures in plain words."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar

from ansible.errors import AnsibleError
from ansible.module_utils.basic import missing_required_lib
from ansible.plugins.action import ActionBase

from ..base.codes import Code
from ..base.problems import Invalid, Problem, Refusal, collecting
from ..base.variables import NAMES, left_open, misspelt
from ..ini.ironic_conf import with_conf_networks
from ..report.results import TaskResult, read_result
from ..switch.result import SwitchResult
from .internals import extra_variables, hide_source_of_our_task, task_variables_of, untemplated_variables_of

Result = dict[str, Any]
# These have text from switches, which must never be read as a template.
_DATA = frozenset({"rackwire_changes"})


def plain(value: object) -> Any:
    """The value without Ansible's lazy containers and tagged or vaulted strings."""
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    for kind in (bool, int, float):
        if isinstance(value, kind):
            return kind(value)
    return None if value is None else "".join(str(value))


def missing_library(missing: ModuleNotFoundError) -> str:
    """Say what to install. The libraries that we import beside openstacksdk come with it."""
    module = str(missing.name).partition(".")[0]
    return str(missing_required_lib("openstacksdk" if module in ("openstack", "keystoneauth1", "requests") else module))


def blank_extra_variables(extra: Mapping[str, object], templar: Any) -> dict[str, object]:
    """Those that give way to the value beneath them. One may be a template that comes to nothing."""

    def value_of(name: str) -> object:
        value = extra[name]
        # Whoever reads the variable reports a bad template.
        with suppress(AnsibleError):
            return templar.template(value) if isinstance(value, str) and name not in _DATA else value
        return value

    return left_open(extra, value_of)


class Action(ActionBase):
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
        self.notices: list[Problem] = []
        _, arguments = self.validate_argument_spec(self.ARGUMENTS)  # type: ignore[no-untyped-call]
        try:
            return {"changed": False, **self.act(arguments)}
        except (Refusal, Invalid) as refusal:
            return {"failed": True, "msg": str(refusal)}
        except ModuleNotFoundError as missing:
            return {"failed": True, "msg": missing_library(missing)}

    def variables(self, host: str | None = None, names: Collection[str] = NAMES) -> dict[str, object]:
        """The values of these variables, as this task would see them on that host. Raises Invalid."""
        raw = self._variables_on(host) if host and host != self.host else self._own_variables
        templar = self._templar.copy_with_new_env(available_variables=raw)
        values = {}
        problems: list[Problem] = []
        for name in sorted(raw.keys() & set(names)):
            with collecting(problems):
                try:
                    values[name] = plain(raw[name] if name in _DATA else templar.template(raw[name]))
                except AnsibleError as failure:
                    raise Refusal(
                        Code.INVALID_VARIABLE, f"{name}: {failure.message.rstrip('.')}", "Mend the template."
                    ) from None
        for meant, problem in misspelt(raw):
            if problem.is_error and meant in names:
                problems.append(problem)
            elif not problem.is_error and problem not in self.notices:
                self.notices.append(problem)
        if problems:
            raise Invalid(problems)
        return with_conf_networks(values)

    @cached_property
    def _left_open(self) -> dict[str, object]:
        templar = self._templar.copy_with_new_env(available_variables=self.task_vars)
        return blank_extra_variables(extra_variables(self._loader), templar)

    def _variables_on(self, host: str) -> dict[str, Any]:
        return self._left_open | task_variables_of(self, host, self._left_open)

    @cached_property
    def _own_variables(self) -> dict[str, Any]:
        if not self._left_open:
            return self.task_vars
        beneath = self._variables_on(self.host)
        return self.task_vars | {name: beneath[name] for name in self._left_open}

    def registered(self, names: Collection[str]) -> Iterator[tuple[str, SwitchResult | TaskResult]]:
        """Yield the results registered under these names, with their host. One from `run_once` comes only once."""
        seen = set()
        for host in map(str, self.task_vars["ansible_play_hosts_all"]):
            variables = untemplated_variables_of(self, host)
            for result in (variables[name] for name in names if name in variables):
                if id(result) not in seen:
                    seen.add(id(result))
                    yield host, read_result(plain(result))

    def stored_variable(self, host: str, name: str) -> Any:
        """A host's variable as it is stored, without templating; None if it has none."""
        return plain(untemplated_variables_of(self, host).get(name))

    def is_from_inventory(self, name: str) -> bool:
        """Whether the variable's value is the host's own, rather than given with `-e`, or by the play or a role."""
        is_extra = name in extra_variables(self._loader).keys() - self._left_open.keys()
        stored = self.stored_variable(self.host, name)
        return not is_extra and stored is not None and stored == plain(self.task_vars.get(name))

    def node_keys(self) -> dict[str, str]:
        """For each host of this batch, what finds its node in Ironic: its `ironic_uuid`, or else its name."""
        hosts = map(str, self.task_vars["ansible_play_batch"])
        return {host: self.stored_variable(host, "ironic_uuid") or host for host in hosts}
