"""Runs our modules on a node, over the task's connection."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from ..base.progress import doing
from ..node.rollout.conversation import Answer, Unreachable
from .internals import forget_remote_directory
from .values import plain

# Without these, SSH waits for ever on a connection that the change has cut.
_KEEPALIVE = "-o ServerAliveInterval=3 -o ServerAliveCountMax=4"


class AnsibleNode:
    def __init__(self, action: Any, task_vars: dict[str, Any]) -> None:
        self._action = action
        self._task_vars = task_vars
        self._connection = connection = action._connection
        self._is_ssh = connection.transport == "ssh"
        self._ssh_options = (connection.get_option("ssh_extra_args") or "") if self._is_ssh else ""
        self.address: str = connection.get_option("host") if self._is_ssh else ""

    def configure(self, request: Mapping[str, object], address: str | None) -> Answer:
        if self._is_ssh:
            # At its new address, it must still show the host key of its old one.
            alias = f" -o HostKeyAlias={self.address}" if address else ""
            self._connection.set_option("ssh_extra_args", f"{self._ssh_options} {_KEEPALIVE}{alias}")
            self._connection.set_option("host", address or self.address)
        try:
            with suppress(AnsibleError):
                self._connection.reset()
            return self._run("node_network_step", {"request": request})
        except AnsibleError as failure:
            raise Unreachable(str(failure.message).strip().splitlines()[-1].rstrip(".")) from None
        finally:
            forget_remote_directory(self._action)

    @doing("pinging from the node")
    def probe(self, probes: str) -> Answer:
        try:
            return self._run("node_probe", {"probes": probes})
        except AnsibleConnectionFailure:
            return {"msg": "Ansible cannot reach it"}

    def _run(self, module: str, arguments: Mapping[str, object]) -> Answer:
        return dict(
            plain(self._action._execute_module(f"rackwire.fabric.{module}", arguments, task_vars=self._task_vars))
        )
