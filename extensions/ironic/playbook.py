"""Runs `answer_calls` through ansible-runner, and keeps nothing of the run but its task's result."""

import json
import os
import subprocess
import sysconfig
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ansible_runner import Runner, RunnerConfig

from ...plugins.plugin_utils.base.codes import Code
from ...plugins.plugin_utils.base.problems import Refusal
from ...plugins.plugin_utils.calls.outside import Listing
from ...plugins.plugin_utils.report.missing import diagnosis

PLAYBOOK = "rackwire.fabric.answer_calls"
# Far longer than a caller waits: a run that is cut off cannot put the switch back.
_LONGEST_RUN = 900
_READ_AT_ONCE = 16
_ENDS = ("runner_on_ok", "runner_on_failed", "runner_on_unreachable")
_DEFAULTS = {
    # How long a NETCONF login waits for a silent switch.
    "ANSIBLE_PERSISTENT_CONNECT_TIMEOUT": "10",
    # Otherwise a broken source is a warning, and its policy is silently missing.
    "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED": "true",
}


@dataclass(frozen=True)
class Playbook:
    inventory: tuple[Path, ...]
    directory: Path  # where Ansible looks for ansible.cfg

    def listing(self) -> Listing:
        result = self._run("switches")
        return Listing(result["switches"], result["source"], result["with_port_ids"])

    def answer(self, host: str, calls: Sequence[Mapping[str, object]]) -> dict[str, Any]:
        """Run once on the switch alone, which is quick, and again with any others that must all be read."""
        variables = {"rackwire_calls": json.dumps(calls)}
        result = self._run("answers", [host], variables)
        if unread := result.get("unread"):
            return self._run("answers", [host, *unread], variables | {"rackwire_called_switch": host})
        return result

    def _run(
        self, wanted: str, hosts: Sequence[str] = (), variables: Mapping[str, str] | None = None
    ) -> dict[str, Any]:
        results: list[dict[str, Any]] = []

        def collect(event: dict[str, Any]) -> bool:
            if event.get("event") in _ENDS:
                results.append(event["event_data"].get("res") or {})
            return False  # not to disk

        with TemporaryDirectory(prefix="rackwire-") as scratch:
            config = self._config(Path(scratch), hosts, variables or {})
            # The runner records its environment there, OS_PASSWORD and all, just before it starts Ansible.
            record = Path(config.artifact_dir, "command")
            runner = Runner(config, event_handler=collect, status_handler=lambda *_, **__: record.unlink(True))
            _, code = runner.run()
        last = results[-1] if results else {}
        if wanted in last:
            return last
        if leading := [each for each in results if wanted in each and "for_peer" in each]:
            return leading[-1] | {"of_peer": last}
        hint = f"As the service's user, in {self.directory}, try: ansible-playbook {PLAYBOOK}"
        hint += "".join(f" -i {path}" for path in self.inventory)
        if missing := diagnosis(str(last.get("msg"))):
            raise Refusal(Code.INVALID_INVENTORY, *missing)
        if last.get("msg"):
            raise Refusal(
                Code.INVALID_INVENTORY,
                " ".join(str(last["msg"]).split()).rstrip("."),
                "Mend the network team's inventory.",
            )
        # Never Ansible's own output, which quotes the line of the inventory that it stumbled on.
        if code:
            raise Refusal(
                Code.INVALID_INVENTORY,
                f"Ansible could not run with the network team's inventory (exit code {code})",
                hint,
            )
        lacking = f"switch {hosts[0]}" if hosts else "switches"
        raise Refusal(Code.INVALID_INVENTORY, f"the network team's inventory has no {lacking}", hint)

    def _config(self, scratch: Path, hosts: Sequence[str], variables: Mapping[str, str]) -> Any:
        if variables:
            (scratch / "env").mkdir()
            # Tagged, so that nothing in a port's name or description is taken for a template.
            lines = (f"{name}: !unsafe {json.dumps(value)}\n" for name, value in variables.items())
            (scratch / "env/extravars").write_text("".join(lines))
        config = RunnerConfig(
            str(scratch),
            playbook=PLAYBOOK,
            project_dir=str(self.directory),
            inventory=[str(path) for path in self.inventory],
            limit=",".join(hosts) or None,
            forks=_READ_AT_ONCE if len(hosts) > 1 else None,
            quiet=True,
            suppress_ansible_output=True,
            suppress_output_file=True,
            fact_cache_type="memory",
        )
        config.prepare()
        # No terminal: nothing can prompt, and no Python runs in a fork of this threaded process.
        config.runner_mode, config.input_fd, config.subprocess_timeout = "subprocess", subprocess.DEVNULL, _LONGEST_RUN
        config.suppress_ansible_output = config.suppress_output_file = True
        config.env = _DEFAULTS | config.env
        config.env["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])
        if "ANSIBLE_HOST_KEY_CHECKING" not in os.environ:
            # The runner turns it off, over the head of ansible.cfg.
            del config.env["ANSIBLE_HOST_KEY_CHECKING"]
        return config
