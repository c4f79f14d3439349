"""The files that a release left on a node need no change, and still mean what they meant.

The node is a scratch folder. The only programs that it can find are stand-ins, and every run is in check mode, so
nothing here can touch the network of the machine that runs the tests.
"""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from ansible_collections.rackwire.fabric.plugins.module_utils.node import resolver, steps, system
from ansible_collections.rackwire.fabric.plugins.module_utils.node.store import Store
from tests.release.fixtures import each, load, routed_fabric

PROGRAMS = {"ifcfg": "ifup", "nmstate": "nmstatectl"}  # by which each provider is found


class Node:
    def __init__(self, fixture, root, monkeypatch):
        self.name, self.root = fixture.name.partition(".")[0], root
        self.fabric = routed_fabric(fixture.parents[1] / "ironic")
        self.released = load(fixture)
        for path, content in self.released["files"].items():
            self.path(path).parent.mkdir(parents=True, exist_ok=True)
            self.path(path).write_text(content)
        for path, target in self.released["symlinks"].items():
            self.path(path).symlink_to(target)
        self.provider = json.loads(self.released["files"]["/var/lib/rackwire/applied.json"])["provider"]

        # The product's own paths are moved under the root, so one that changes no longer finds the release's files.
        self.store = Store(self.path(Store().folder))
        for name, module in list(sys.modules.items()):
            if name.startswith(f"{steps.__package__}."):
                for key in [key for key, value in vars(module).items() if isinstance(value, Path)]:
                    monkeypatch.setattr(module, key, self.path(getattr(module, key)))
        if not resolver.RESOLVER.exists():
            # The fixtures of 0.1.0 lack this file, which `ifup` wrote.
            servers = re.findall(r"^DNS\d=(.*)", "".join(self.released["files"].values()), re.MULTILINE)
            resolver.RESOLVER.write_text("".join(f"nameserver {each}\n" for each in servers))
        monkeypatch.setattr(system, "_PATH", str(self.path("/bin")))
        monkeypatch.setattr("os.geteuid", lambda: 0)

        answers = {shlex.quote(arguments): json.dumps(answer) for arguments, answer in self.released["ip"].items()}
        # The fixtures record the routes only as JSON. The text serves for others' routes, and these nodes have none.
        self.install_replay("ip", answers | {'*"route show table all"': ""})
        recorded = self.released.get("nmcli", {})
        if any(path.startswith("/etc/NetworkManager/") for path in self.released["files"]):
            self.install_replay("nmcli", {shlex.quote(arguments): text for arguments, text in recorded.items()})
        self.install("os-net-config", "exit 0")
        self.install(PROGRAMS[self.provider], "exit 1")

    def path(self, absolute):
        return self.root / str(absolute).lstrip("/")

    def install(self, program, script):
        path = self.path(f"/bin/{program}")
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def install_replay(self, program, answers):
        """`answers` has the output for each shell pattern of arguments."""
        cases = "".join(f"{pattern}) printf %s {shlex.quote(text)};;\n" for pattern, text in answers.items())
        self.install(program, f'case "$*" in\n{cases}*) echo "ERROR: not recorded" >&2; exit 1;;\nesac')

    def config(self):
        """The file that today's code makes of the release's records and variables."""
        return self.fabric.render()[f"nodes/{self.name}/os-net-config.yaml"]

    def check(self, config, *, allow_restart=False):
        request = steps.Request(
            config=config,
            nics=config["interface_mapping"],
            provider="auto",
            allow_restart=allow_restart,
            confirm_timeout=120,
            token="today",
            reached_at="",
        )
        return steps.begin(request, self.store, check=True)


@pytest.fixture(params=each("nodes/*.json"))
def node(request, tmp_path, monkeypatch):
    return Node(request.param, tmp_path, monkeypatch)


def test_there_is_nothing_to_change(node):
    answer = node.check(node.config())
    assert (answer["phase"], answer["restarts"]) == ("unchanged", [])


def test_the_provider_that_was_used_stays(node):
    for program in PROGRAMS.values():
        node.install(program, "exit 1")
    node.path("/etc/sysconfig/network-scripts").mkdir(parents=True, exist_ok=True)
    assert node.check(node.config())["provider"] == node.provider


def test_an_edit_of_any_network_file_is_noticed(node):
    """But for the resolver's file and NetworkManager's profiles, which other programs rewrite."""
    config = node.config()
    ours = ("/etc/os-net-config/", "/etc/sysconfig/", "/etc/NetworkManager/conf.d/")
    files = {path: content for path, content in node.released["files"].items() if path.startswith(ours)}
    assert files
    for path, content in files.items():
        node.path(path).write_text(f"{content}\n")
        assert node.check(config, allow_restart=True)["phase"] == "planned", path
        node.path(path).write_text(content)


def test_a_route_of_the_releases_is_ours_to_remove_and_only_nmstate_restarts_for_it(node):
    del node.fabric.networks[2]["subnets"][2:]  # the storage network leaves the other leaf
    answer = node.check(node.config(), allow_restart=True)
    assert (answer["phase"], bool(answer["restarts"])) == ("planned", node.provider == "nmstate")
    assert "someone else's" not in answer["before"]
    assert "route 172.20.2.0/24" in answer["before"] and "route 172.20.2.0/24" not in answer["after"]


def test_the_node_counts_as_configured_so_a_restart_needs_permission(node):
    config = node.config()
    config["network_config"][0]["use_dhcp"] = True
    assert node.check(config)["phase"] == "refused"


def test_the_releases_last_change_reads_as_confirmed(node):
    attempt = json.loads(node.released["files"]["/var/lib/rackwire/attempt.json"])
    assert steps.confirm(attempt["token"], node.store)["phase"] == "confirmed"
    assert node.store.verdict() == "confirm"
