"""A node that is a scratch folder. The only programs that it can find are stand-ins, so it touches no network."""

import json
import os
import re
import sys
from pathlib import Path
from shlex import quote
from unittest.mock import patch

from ansible_collections.rackwire.fabric.plugins.module_utils.node import change, steps, system, watchdog
from ansible_collections.rackwire.fabric.plugins.module_utils.node.devices import devices_of
from ansible_collections.rackwire.fabric.plugins.module_utils.node.kernel import Link
from ansible_collections.rackwire.fabric.plugins.module_utils.node.nmstate import Nmstate
from ansible_collections.rackwire.fabric.plugins.module_utils.node.providers import Ifcfg
from ansible_collections.rackwire.fabric.plugins.module_utils.node.store import Applied, Store
from tests.harness.node_configs import kernel

_PROVIDERS = {"ifcfg": Ifcfg, "nmstate": Nmstate}


class ScratchNode:
    def __init__(self, root, monkeypatch):
        self.root = root
        self.links = {name: Link(name) for name in ("eth0", "eth1")}
        self.store = Store(self.path(Store().folder))
        for name, module in list(sys.modules.items()):
            if name.startswith(f"{steps.__package__}."):
                for key, value in list(vars(module).items()):
                    if isinstance(value, Path):
                        monkeypatch.setattr(module, key, self.path(value))
        monkeypatch.setattr(Nmstate, "patterns", tuple(map(self.path, Nmstate.patterns)))
        monkeypatch.setattr(system, "_PATH", str(self.path("/bin")))
        for module in (steps, change):
            monkeypatch.setattr(module, "read_links", lambda: self.links)
        # So that the test's own process does not hold the lock for ever.
        monkeypatch.setattr(Store, "lock", lambda _: os.open(os.devnull, os.O_RDONLY))
        monkeypatch.setattr("os.geteuid", lambda: 0)
        monkeypatch.setattr("os.sync", lambda: None)
        self.install("ip")
        keep = f'/bin/cp "$2" {quote(str(self.path("/handed.json")))}'
        self.install("os-net-config", f'while [ "$1" != --config-file ]; do shift; done; {keep}')

    def path(self, absolute):
        return self.root / str(absolute).lstrip("/")

    def write(self, path, text):
        self.path(path).parent.mkdir(parents=True, exist_ok=True)
        self.path(path).write_text(text)

    def install(self, program, script="exit 0"):
        self.write(f"/bin/{program}", f"#!/bin/sh\n{script}\n")
        self.path(f"/bin/{program}").chmod(0o755)

    def install_network_scripts(self):
        self.install("ifup")
        self.write("/etc/sysconfig/network-scripts/ifcfg-lo", "NM_CONTROLLED=no\n")

    def run_network_manager(self, saved=(), dns_by_device=(), device="bond0"):
        """`saved` has the settings of the profile on `device`. The scenario network_manager has the real nmcli."""
        profile = {"connection.uuid": "uuid", "connection.autoconnect-priority": 0, **dict(saved)}
        answers = {
            "*general": "running",
            "*UUID,DEVICE*": f"uuid:{device}",
            '*"connection show"*': "\n".join(f"{key}:{value}" for key, value in profile.items()),
            '*"device show"': "\n".join(f"GENERAL.DEVICE:{k}\nIP4.DNS[1]:{v}" for k, v in dict(dns_by_device).items()),
        }
        cases = "".join(f"{pattern}) echo {quote(answer)};;\n" for pattern, answer in answers.items())
        self.install("nmcli", f'case "$*" in\n{cases}*) exit 1;;\nesac')
        self.install("nmstatectl")

    def has_applied(self, config, provider):
        devices = devices_of(config)
        self.links = kernel(devices)
        self.store.save(Applied(provider, config, _PROVIDERS[provider]().fingerprint(devices)))

    def begin(self, config, *, provider="auto", allow_restart=False, check=True):
        return steps.begin(steps.Request(config, {}, provider, allow_restart, 120, "ours", ""), self.store, check=check)

    def change(self, config, **options):
        """Begin a change for real, and return it in place of starting the process that would carry it out."""
        with patch.object(watchdog, "detach", lambda work: work()), patch.object(watchdog, "guard") as guard:
            assert self.begin(config, check=False, **options)["phase"] == "applying"
        return guard.call_args.args[0]

    def carry_out(self, config, verdict="confirm", **options):
        """Make a change from beginning to end, and return its record."""
        change = self.change(config, **options)
        self.store.decide(verdict)
        watchdog.guard(change, self.store, self.store.attempt(), 0)
        return self.store.attempt()

    def handed_over(self):
        """The file that os-net-config was last given."""
        return json.loads(self.path("/handed.json").read_text())


def losses(answer):
    """What the diff says will not be kept."""
    return re.findall("^# someone else's (.*) will not be kept$", answer["before"], re.MULTILINE)
