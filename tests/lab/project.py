"""A user's Ansible project in a scratch directory: an inventory, and the real `ansible-playbook`."""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import yaml

from tests.lab.ssh import serving
from tests.lab.switch import chassis_id_for

BIN = Path(sys.executable).parent


@dataclass(frozen=True)
class Run:
    code: int
    output: str

    def count(self, what):
        """The recap's `changed` or `failed`, over all hosts."""
        return sum(map(int, re.findall(rf" {what}=(\d+) ", self.output.rpartition("PLAY RECAP")[2])))

    @property
    def changed(self):
        return self.count("changed") > 0

    @property
    def summary(self):
        """The first summary's lines, which come between its task's heading and that task's result."""
        return re.split(r"\n(?:\x1b\[[\d;]+m)?ok: \[", self.output.partition("Summary]")[2])[0].splitlines()[1:]


class Project(ExitStack):
    def __init__(self, directory, **variables):
        super().__init__()
        self.directory = directory
        self.variables = variables  # of the group `all`
        self.groups = {"switches": {}}
        self.environment = {}
        self.most_seconds = 900  # for one command
        directory.mkdir(parents=True, exist_ok=True)

    @property
    def switches(self):
        return self.groups["switches"]

    def add_switch(self, name, model, switch_id, config="", **variables):
        switch = model.switch(hostname=name, config=config, chassis_id=chassis_id_for(switch_id))
        port = self.enter_context(serving(switch))
        self.switches[name] = {**model.host_variables(port), "rackwire_switch_id": switch_id, **variables}
        return switch

    def prepare(self):
        """Write the inventory, and give the environment that Ansible runs in."""
        children = {group: {"hosts": hosts} for group, hosts in self.groups.items()}
        inventory = {"all": {"vars": {"ansible_python_interpreter": sys.executable, **self.variables}}, **children}
        self.write("inventory.yml", inventory)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ANSIBLE_", "OS_"))}
        return inherited | {
            "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(self.directory),
            "LC_ALL": "C.UTF-8",
            # A socket's path has a short limit, which one under a scratch directory would pass.
            "ANSIBLE_PERSISTENT_CONTROL_PATH_DIR": str(Path.home() / ".ansible/pc"),
            "ANSIBLE_HOST_KEY_CHECKING": "false",
            "ANSIBLE_DEPRECATION_WARNINGS": "false",
            **self.environment,
        }

    def write(self, name, document):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        # Whole or not at all: another run may be reading it.
        unfinished = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
        unfinished.write_text(document if isinstance(document, str) else yaml.safe_dump(document, sort_keys=False))
        return unfinished.replace(path)

    def run(self, playbook, *options, **extra_variables):
        """`playbook` is one of the collection's by its short name, a path, or a list of plays."""
        if isinstance(playbook, list):
            playbook = self.write("playbook.yml", playbook)
        elif isinstance(playbook, str):
            playbook = f"rackwire.fabric.{playbook}"
        extra = ["-e", json.dumps(extra_variables)] if extra_variables else []
        return self.command("ansible-playbook", playbook, "-i", "inventory.yml", *options, *extra)

    def command(self, program, *arguments):
        finished = subprocess.run(
            [BIN / program, *arguments],
            cwd=self.directory,
            env=self.prepare(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=self.most_seconds,
        )
        return Run(finished.returncode, finished.stdout)
