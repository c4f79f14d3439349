"""Every use of Ansible's private API, so that a new release of ansible-core can break only this file."""

import os
import re
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ansible.errors import AnsibleError
from ansible.executor.task_executor import TaskExecutor
from ansible.plugins.loader import connection_loader
from ansible.utils.vars import load_extra_vars


def extra_variables(loader: Any) -> dict[str, Any]:
    """Those of `-e`, which is also how AWX passes a survey's answers."""
    return dict(load_extra_vars(loader))


def task_variables_of(action: Any, host: str, without_extra: Collection[str] = ()) -> dict[str, Any]:
    """The variables as this task would see them on a host, had those extra variables not been given.

    `hostvars` would miss the play's and the role's.
    """
    manager, extra = action._task.get_variable_manager(), extra_variables(action._loader)
    manager._extra_vars = {name: value for name, value in extra.items() if name not in without_extra}
    try:
        play = action._task.get_play()
        return dict(manager.get_vars(play=play, host=manager._inventory.get_host(host), task=action._task))
    finally:
        manager._extra_vars = extra


def untemplated_variables_of(action: Any, host: str) -> dict[str, Any]:
    """A host's variables as they are stored. A registered result is data, and must never be read as a template."""
    return dict(action.task_vars["hostvars"].raw_get(host))


def hosts_matching(action: Any, pattern: str) -> list[str]:
    """The inventory's hosts, also those outside --limit."""
    inventory = action._task.get_variable_manager()._inventory
    return [str(host.name) for host in inventory.get_hosts(pattern, ignore_limits=True, ignore_restrictions=True)]


class _WithoutHelper:
    def __get__(self, action: object, action_class: type) -> bool:
        executor: Any = sys._getframe(1).f_locals.get("self")
        if not (isinstance(executor, TaskExecutor) and getattr(executor._connection, "force_persistence", False)):
            return True

        def keep_the_connection(*_: object, **__: object) -> Any:
            del vars(executor)["_get_connection"]
            return executor._connection

        vars(executor)["_get_connection"] = keep_the_connection
        return False


def without_helper() -> Any:
    """A value for an action's `_requires_connection`: it gets its host's connection, but no helper process starts.

    Ansible offers only both or neither: after False, it swaps the connection that it has set up for a local one. So
    this says False, and skips that one swap. If Ansible asks from another place, it says True, which is only slower.
    """
    return _WithoutHelper()


class _BeforeEachFork:
    def __init__(self, steps: Sequence[Callable[[Mapping[str, object]], None]]) -> None:
        self._steps = steps

    def __get__(self, action: object, action_class: type) -> bool:
        variables = sys._getframe(1).f_locals.get("task_vars") or {}
        for step in self._steps:
            step(variables)
        return False


def before_each_fork(*steps: Callable[[Mapping[str, object]], None]) -> Any:
    """A value for an action's `BYPASS_HOST_LOOP`, which is False, but first calls these with the host's raw variables.

    Ansible's main process reads that just before it forks for a host, and runs no other code of an action's.
    """
    return _BeforeEachFork(steps)


def _options_of(connection: Any) -> dict[str, Any]:
    """The options of a `network_cli` connection, as the user has set them.

    From 8.5 on, netcommon has paramiko code of its own, whose `get_options` puts its defaults over the user's values.
    Its default is also to trust any new host key, which every other way of logging in refuses.
    """
    options = dict(connection.get_options())
    if connection.ssh_type == "paramiko":
        hidden = ("proxy_command", "host_key_checking", "host_key_auto_add")
        options |= {name: connection.ssh_type_conn.get_option(name) for name in hidden}
        if connection.get_option_and_origin("host_key_auto_add") == (True, "default"):
            options["host_key_auto_add"] = False
    return options


class CommandLine:
    """A `network_cli` plugin of our own, made as Ansible's helper process makes its one, for a single login."""

    def __init__(self, action: Any, timeout: int, options: Mapping[str, object]) -> None:
        context = action._play_context.copy()
        context.timeout = timeout
        self.plugin: Any = connection_loader.get(context.connection, context, os.devnull)
        self.plugin.set_options(direct={**_options_of(action._connection), **options})

    def log_in(self) -> Any:
        """Log in, become and set the terminal up. Returns the channel, which is pylibssh's or paramiko's."""
        self.plugin._connect()
        return self.plugin._ssh_shell

    @property
    def control_codes(self) -> list[re.Pattern[bytes]]:
        """What the vendor's terminal plugin removes from replies."""
        return list(self.plugin._terminal.ansi_re)

    def close(self) -> None:
        # Ansible keeps an SSH session by address and user until it is closed, and would hand it to the next login.
        ssh, channel = self.plugin.ssh_type_conn, self.plugin._ssh_shell
        for each in (channel, ssh):
            with suppress(Exception):
                each.close()


def connect_here(connection: Any) -> Any:
    """Log a NETCONF connection in from this process, and return its ncclient manager.

    It would not do so by itself while another task's helper process is running, since it takes itself for connected.
    """
    connection._connect()
    return connection.manager


def has_vendor_plugin(connection: Any) -> bool:
    """Whether a network connection found its vendor's plugin, rather than falling back to the generic one."""
    return bool(connection._sub_plugin["name"] != "default")


def run_on_host(action: Any, command: str, stdin: bytes) -> dict[str, Any]:
    """Run a shell command on the task's host, with `become` if that is set. The result has rc, stdout and stderr."""
    return dict(action._low_level_execute_command(command, in_data=stdin or None))


def forget_remote_directory(action: Any) -> None:
    """Remove the task's temporary directory, if its host still answers, so that the next module makes its own."""
    with suppress(AnsibleError):
        action._remove_tmp_path(action._connection._shell.tmpdir)
    action._connection._shell.tmpdir = None


def task_id(action: Any) -> str:
    """What the task is known by in this run of a playbook, which is the same for all of its hosts."""
    return str(action._task._uuid)


def forget_arguments(action: Any, names: Collection[str]) -> None:
    """Keep these arguments from being sent back to Ansible's main process with each host's result."""
    # A task that is tried again needs them.
    if not (action._task.until or action._task.retries):
        action._task.args = {name: value for name, value in action._task.args.items() if name not in names}


def hide_source_of_our_task(action: Any) -> None:
    """Keep ansible-core 2.19 and later from quoting one of our roles when a task fails. A user's YAML may help."""
    if action._task._role and action._task._role._role_collection == "rackwire.fabric":
        action._task._ds = None
