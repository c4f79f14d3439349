"""Every use of Ansible's private API, so that a new release of ansible-core can break only this file."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleError
from ansible.executor.task_executor import start_connection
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


def restart_connection(action: Any) -> Path:
    """Start the persistent connection's helper process anew within a task, and return its socket."""
    return Path(start_connection(action._play_context, action._connection.get_options(), action._task._uuid))


def connect_here(connection: Any) -> Any:
    """Log a NETCONF connection in from this process, and return its ncclient manager.

    It would not do so by itself once its helper process is running, since it then takes itself for connected.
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


def hide_source_of_our_task(action: Any) -> None:
    """Keep ansible-core 2.19 and later from quoting one of our roles when a task fails. A user's YAML may help."""
    if action._task._role and action._task._role._role_collection == "rackwire.fabric":
        action._task._ds = None
