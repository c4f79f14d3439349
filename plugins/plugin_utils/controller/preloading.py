"""Work that is done once in Ansible's main process, instead of in each process that it forks for a task and a host."""

import gc
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from ansible.plugins.loader import cliconf_loader, connection_loader, netconf_loader, terminal_loader

# By the last word of ansible_connection, the loaders of the plugins that ansible_network_os names.
_VENDOR_LOADERS: dict[str, tuple[Any, ...]] = {
    "network_cli": (terminal_loader, cliconf_loader),
    "netconf": (netconf_loader,),
}


def preload_ironic_client() -> None:
    """Import the OpenStack libraries, on which every switch that is about to change would else spend half a second."""
    # What has been imported lives as long as the process. To search it for garbage would slow each fork, and the exit.
    gc.freeze()
    # If they are missing, the task that needs them says so.
    with suppress(ImportError):
        from ..ironic import session  # noqa: F401
    gc.freeze()


def preload_connection(variables: Mapping[str, object]) -> None:
    """Load the plugins and libraries of a switch's connection, which takes longer than to read the switch."""
    connection, network_os = (variables.get(name) for name in ("ansible_connection", "ansible_network_os"))
    if isinstance(connection, str):
        _load_plugins(connection, network_os if isinstance(network_os, str) else "")


@cache
def _load_plugins(connection: str, network_os: str) -> None:
    kind = connection.rpartition(".")[2]
    if kind not in _VENDOR_LOADERS:
        return
    plugins = [(connection_loader, connection), *((loader, network_os) for loader in _VENDOR_LOADERS[kind])]
    if kind == "network_cli":
        plugins.append((connection_loader, "ansible.netcommon.libssh"))
    for loader, name in plugins:
        # The task loads what is a template here, and says what is missing or broken.
        with suppress(Exception):
            loader.get(name, class_only=True)
    gc.freeze()
