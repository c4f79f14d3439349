"""Work that is done once in Ansible's main process, instead of in each process that it forks for a task and a host."""

import gc
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec, module_from_spec
from typing import Any

from ansible.plugins.loader import cliconf_loader, connection_loader, netconf_loader, terminal_loader

# By the last word of ansible_connection, the loaders of the plugins that ansible_network_os names.
_VENDOR_LOADERS: dict[str, tuple[Any, ...]] = {
    "network_cli": (terminal_loader, cliconf_loader),
    "netconf": (netconf_loader,),
}


def preload_ironic_client() -> None:
    """Import the OpenStack libraries, on which every switch that is about to change would else spend 0.2 s."""
    # What has been imported lives as long as the process. To search it for garbage would slow each fork, and the exit.
    gc.freeze()
    # After a failure, the task that needs them imports them in the usual way, and says what is missing.
    with suppress(Exception), _openstack_without_its_services():
        from ..ironic import session  # noqa: F401
    gc.freeze()


@contextmanager
def _openstack_without_its_services() -> Iterator[None]:
    """Meanwhile, `openstack.config` can be imported without the 500 modules that its package would bring.

    Afterwards Python knows nothing of that copy, so another plugin that imports `openstack` gets all of it.
    """
    if "openstack" in sys.modules or not (spec := find_spec("openstack")):
        yield
        return
    sys.modules["openstack"] = module_from_spec(spec)
    try:
        yield
    finally:
        for name in [name for name in sys.modules if name.partition(".")[0] == "openstack"]:
            del sys.modules[name]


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
