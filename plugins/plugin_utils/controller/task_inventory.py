"""Ansible's side of `Inventory`: the hosts, their variables and the connection, as one task sees them."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from ansible.errors import AnsibleError

from ..base.codes import Code
from ..base.problems import Problem, Refusal
from ..base.progress import doing
from ..base.variables import COMMON_NAMES, with_left_open
from ..drivers.families import FAMILY_VARIABLES, family_for
from ..jobs.inventory import checked_values
from ..switch.driver import Family
from .internals import extra_variables, hosts_matching, task_id, task_variables_of, untemplated_variables_of
from .node_connection import AnsibleNode
from .transports import TRANSPORTS
from .values import DATA, blank_extra_variables, plain


class TaskInventory:
    """It has only the task's own connection: to its host, or to the one that it is delegated to."""

    def __init__(self, action: Any, host: str, task_vars: dict[str, Any]) -> None:
        self.notices: list[Problem] = []
        self._action = action
        self._host = host
        self._task_vars = task_vars
        self._last_compared: tuple[object, object, bool] = (None, None, True)

    @cached_property
    def hosts(self) -> Sequence[str]:
        return [str(host) for host in self._task_vars["ansible_play_batch"]]

    @cached_property
    def hosts_at_start(self) -> Sequence[str]:
        return [str(host) for host in self._task_vars["ansible_play_hosts_all"]]

    @property
    def is_check(self) -> bool:
        return bool(self._action._task.check_mode)

    @property
    def run_id(self) -> str:
        # Every host's worker is a child of the one playbook process, and runs the same task.
        return f"{task_id(self._action)} {os.getppid()}"

    def hosts_matching(self, pattern: str) -> list[str]:
        return hosts_matching(self._action, pattern)

    def variables(self, host: str | None = None, names: Collection[str] = COMMON_NAMES) -> dict[str, object]:
        raw = self._raw_variables(host or self._host)
        templar = self._action._templar.copy_with_new_env(available_variables=raw)

        def value_of(name: str) -> object:
            try:
                return plain(raw[name] if name in DATA else templar.template(raw[name]))
            except AnsibleError as failure:
                message = f"{name}: {failure.message.rstrip('.')}"
                raise Refusal(Code.INVALID_VARIABLE, message, "Mend the template.") from None

        return checked_values(raw, names, value_of, self.notices)

    def is_written_as(self, host: str, name: str, value: object) -> bool:
        # Most hosts share one value, which may be long.
        raw, (last_raw, last_value, _) = self._raw_variables(host).get(name), self._last_compared
        if raw is not last_raw or value is not last_value:
            self._last_compared = raw, value, plain(raw) == value
        return self._last_compared[2]

    def own_value(self, host: str, name: str) -> Any:
        return plain(untemplated_variables_of(self._action, host).get(name))

    def is_from_inventory(self, host: str, name: str) -> bool:
        is_extra = name in extra_variables(self._action._loader)
        own = self.own_value(host, name)
        return not is_extra and own is not None and self.is_written_as(host, name, own)

    @contextmanager
    def switch_connection(self, host: str) -> Iterator[tuple[Family, object]]:
        # The connection would be that other host's: at best an unsuitable one, and at worst another switch.
        if (delegate := self._action._task.delegate_to) and delegate != host:
            message = f"the task has `delegate_to: {delegate}`, so it would log in there, and not to {host}"
            hint = "Remove that: the module runs on the controller anyway. For a jump host, see docs/sessions.md."
            raise Refusal(Code.INVALID_INVENTORY, message, hint)
        values = self.variables(host, FAMILY_VARIABLES)
        family = family_for({**values, "ansible_network_os": self._action._play_context.network_os})
        if (connection := self._action._connection.transport) not in family.transport.value:
            raise Refusal(Code.INVALID_INVENTORY, *family.unsuited(connection))
        transport = TRANSPORTS[family.transport](self._action)
        try:
            with doing("reading the switch"):
                yield family, transport
        finally:
            transport.release()

    def address(self, host: str) -> str:
        context = self._action._play_context
        return f"{context.remote_addr}:{context.port or ''}"

    def node_connection(self, host: str) -> AnsibleNode:
        return AnsibleNode(self._action, self._task_vars)

    def _raw_variables(self, host: str) -> dict[str, Any]:
        return self._own_variables if host == self._host else self._variables_on(host)

    @cached_property
    def _left_open(self) -> dict[str, object]:
        templar = self._action._templar.copy_with_new_env(available_variables=self._task_vars)
        return blank_extra_variables(extra_variables(self._action._loader), templar)

    def _variables_on(self, host: str) -> dict[str, Any]:
        return with_left_open(task_variables_of(self._action, host, self._left_open), self._left_open)

    @cached_property
    def _own_variables(self) -> dict[str, Any]:
        if not self._left_open:
            return self._task_vars
        beneath = self._variables_on(self._host)
        return self._task_vars | {name: beneath[name] for name in self._left_open}
