"""A real SIGKILL of a real playbook, at a chosen moment of its change."""

import os
import signal
from contextlib import suppress
from pathlib import Path

from tests.lab.ironic import daemon
from tests.lab.project import BIN
from tests.lab.warm import COLD
from tests.promise.connections import Connection, Killed

# Ansible's helper process would end a session that has been idle this long.
IDLE_SECONDS = 2


def kill_with_its_workers(playbook):
    """As the end of its container would. Each worker leaves the playbook's process group, and would finish its task."""
    threads = Path(f"/proc/{playbook.pid}/task").iterdir()
    workers = [int(pid) for thread in threads for pid in (thread / "children").read_text().split()]
    os.killpg(playbook.pid, signal.SIGKILL)
    for pid in workers:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def kill_apply_switches(project, switch, is_time, meanwhile=lambda: None):
    """Run apply_switches, and kill it at the first change after which `is_time()`."""
    command = [BIN / "ansible-playbook", "rackwire.fabric.apply_switches", "-i", "inventory.yml"]
    log = project.directory / "killed.log"
    environment = project.prepare() | COLD | {"ANSIBLE_PERSISTENT_CONNECT_TIMEOUT": str(IDLE_SECONDS)}
    with daemon(command, log, cwd=project.directory, env=environment) as process:

        def kill(_switch):
            # The switch has not answered yet, so the run can have sent nothing more.
            if is_time():
                switch.watchers.remove(kill)
                kill_with_its_workers(process)

        switch.watchers.append(kill)
        meanwhile()
        assert process.wait(timeout=300) == -signal.SIGKILL, log.read_text()


class KilledAfter(Connection):
    """The run is killed once the switch has changed so many times."""

    def __init__(self, leaf, *, changes, **options):
        super().__init__(leaf, **options)
        self._left, self._config = changes, leaf.switch.running_config()

    def _session_for(self, command):
        if (config := self.leaf.switch.running_config()) != self._config:
            self._left, self._config = self._left - 1, config
        if self._left <= 0:
            raise Killed
        return super()._session_for(command)
