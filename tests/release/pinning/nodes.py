"""`nodes/`: what `apply_nodes` leaves on the lab's QEMU node, under each provider. It needs what molecule needs."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from tests.lab import containers
from tests.lab.containers import image, runner
from tests.lab.containers.guest import Guest
from tests.lab.containers.podman import Container, scratch
from tests.lab.containers.topology import PATIENCE, Lab, root_login
from tests.lab.ironic import free_port, wait_until
from tests.lab.project import Project
from tests.release import runs
from tests.release.fixtures import as_records, load, named
from tests.release.pinning.folders import NEW, write

_NAME = "db-01"
_PLACES = (
    "/etc/NetworkManager/conf.d /etc/NetworkManager/system-connections /etc/os-net-config /etc/resolv.conf "
    "/etc/sysconfig/network-scripts /etc/systemd/system/rackwire-* /var/lib/NetworkManager/NetworkManager-intern.conf "
    "/var/lib/rackwire"
)
_READ_FILES = """
import json, os, sys
paths = sorted(sys.stdin.read().splitlines())
print(json.dumps({
    "files": {path: open(path).read() for path in paths if not os.path.islink(path)},
    "symlinks": {path: os.readlink(path) for path in paths if os.path.islink(path)},
}))
"""


def nodes(_scratch):
    image.build()
    for provider in ("ifcfg", "nmstate"):
        subprocess.run(runner.in_own_namespaces(sys.executable, "-m", __name__, provider), check=True)


def _pin(provider):
    runner.furnish_namespaces()
    os.environ["RACKWIRE_LAB"] = "/run/lab"
    (scratch() / "logs").mkdir(parents=True)
    node = Guest(_NAME, "192.0.2.50", systemd=provider == "nmstate")
    with Lab() as lab, Project(scratch() / "project") as project:
        _boot(lab, node)
        _describe(project, node, provider)
        run = project.run("apply_nodes")
        assert run.code == 0, run.output
        listing = f"find {_PLACES} ! -type d ! -name lock 2>/dev/null || true"
        pinned = node.json(f"({listing}) | python3 -c {shlex.quote(_READ_FILES)}")
        asked = _questions_of_a_change(project, node)
        pinned["ip"] = {each: node.json(f"ip {each}") for each in asked["ip"] if each.startswith("-json")}
        if node.systemd:
            pinned["nmcli"] = {each: node.run(f"nmcli {each}") for each in asked["nmcli"]}
    write(NEW / f"nodes/{_NAME}.{provider}.json", pinned)


def _boot(lab, node):
    records, far_end = as_records(load(NEW / "ironic/records.json")), Container("far-end")
    ports = records.ports_of(named(records, _NAME))
    cables = {f"cable{n}": (port["address"], far_end, f"port{n}") for n, port in enumerate(ports, 1)}
    lab.host(far_end)
    lab.guest(node, cables)
    far_end.run("; ".join(f"ip link set {cable} up" for cable in cables))
    wait_until(lambda: node.succeeds("true"), "the QEMU node to boot", PATIENCE)
    if node.systemd:
        folder = "/usr/lib/python3/dist-packages/libnmstate"
        for path in Path(containers.__file__).with_name("stand_ins").glob("libnmstate/*.py"):
            node.run(f"mkdir -p {folder}; cat >{folder}/{path.name}", input=path.read_text())
        node.run("ln -s /usr/bin/false /usr/bin/nmstatectl")


def _describe(project, node, provider):
    variables = load(NEW / "ironic/variables.json")
    project.variables |= variables["all"] | {"rackwire_ironic_files": str(NEW / "ironic/records.json")}
    project.variables |= {"rackwire_node_provider": provider, "rackwire_allow_restart": True}
    for host, own in variables["switches"].items():
        project.switches[host] = runs.MODEL.host_variables(free_port()) | own  # a closed port
    login = {"ansible_host": node.address, "ansible_python_interpreter": "/usr/bin/python3", **root_login()}
    project.groups["nodes"] = {_NAME: login | {"ansible_timeout": 120, "rackwire_node_confirm_timeout": 600}}
    project.environment["ANSIBLE_SSH_CONTROL_PATH_DIR"] = str(scratch())


def _questions_of_a_change(project, node):
    """By program, the arguments with which a run in check mode reads the node, when a route is to go."""
    programs = ("ip", "nmcli")
    for each in programs:
        spy = f'#!/bin/sh\necho "$*" >>/run/{each}.asked\nexec /usr/bin/{each} "$@"\n'
        node.run(f"touch /run/{each}.asked; cat >/usr/local/bin/{each}; chmod +x /usr/local/bin/{each}", input=spy)
    del project.variables["rackwire_networks"][2]["subnets"][2:]
    run = project.run("apply_nodes", "--check", rackwire_nodes=_NAME)
    assert run.changed, run.output
    return {each: sorted(set(node.run(f"cat /run/{each}.asked").splitlines())) for each in programs}


if __name__ == "__main__":
    _pin(sys.argv[1])
