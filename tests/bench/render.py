"""`render` from export files, for bonded nodes with three routed networks."""

import json
import shutil
import threading
from contextlib import contextmanager, suppress

import psutil

from tests.bench.measure import Row, medians, slower, timed
from tests.harness.fleet import SETTINGS, Records
from tests.lab.models import DEFAULT_MODEL
from tests.lab.project import Project

NETWORKS = ("ctlplane", "internal_api", "storage")
MOST_BYTES = 10**9


def switch_id(leaf):
    return f"00:1b:54:aa:{leaf.to_bytes(2).hex(':')}"


def routed_variables(leaves, *, supernets=True):
    def subnet(network, leaf):
        prefix = f"10.{8 * network + leaf // 256}.{leaf % 256}"
        keys = {"segment": f"leaf{leaf}", "vlan": 100 + network, "cidr": f"{prefix}.0/24", "gateway_ip": f"{prefix}.1"}
        return {"name": f"leaf{leaf}", **keys}

    networks = [
        {
            "name": name,
            "supernets": [f"10.{8 * n}.0.0/13"] if supernets else [],
            "subnets": [subnet(n, leaf) for leaf in range(leaves)],
        }
        for n, name in enumerate(NETWORKS)
    ]
    link = {"link": "bond", "network": NETWORKS[0], "subports": list(NETWORKS[1:])}
    profiles = [{"name": "compute", "match": "resource_class == 'compute'", "links": [link]}]
    return {"rackwire_networks": networks, "rackwire_profiles": profiles}


def fabric(directory, nodes, leaves):
    project = Project(directory, **SETTINGS, **routed_variables(leaves))
    project.variables |= {"rackwire_ironic_files": "fleet.json", "ansible_connection": "ansible.netcommon.network_cli"}
    project.variables["ansible_network_os"] = DEFAULT_MODEL.network_os
    for leaf in range(leaves):
        project.switches[f"tor-{leaf}"] = {"rackwire_switch_id": switch_id(leaf), "rackwire_segment": f"leaf{leaf}"}
    records = Records()
    for number in range(nodes):
        slot, leaf = divmod(number, leaves)
        links = [(switch_id(leaf), DEFAULT_MODEL.short(DEFAULT_MODEL.port(2 * slot + n))) for n in (1, 2)]
        records.bond(records.node(f"node-{number}", resource_class="compute"), links)
    project.write("fleet.json", json.dumps(records))
    return project


@contextmanager
def watching_memory(peaks):
    """Of all our child processes together. A page that forks share counts once."""
    done = threading.Event()

    def watch():
        while not done.wait(0.25):
            with suppress(psutil.Error):
                peaks.append(sum(child.memory_full_info().pss for child in psutil.Process().children(recursive=True)))

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def compare(directory, runs):
    peaks = []

    def side(nodes, leaves):
        project = fabric(directory / str(nodes), nodes, leaves)
        output = project.directory / "rackwire-output"

        def run():
            shutil.rmtree(output, ignore_errors=True)
            with watching_memory(peaks):
                seconds, _ = timed(project, "render")
            assert len(list(output.glob("nodes/*/*"))) == 2 * nodes
            return seconds

        return run

    times = medians(runs, side(10_000, 420), side(1_000, 42))
    yield slower("`render`, 10,000 nodes on 420 switches, against 1,000 on 42", *times, 12)
    yield Row("The same, in peak memory", f"{max(peaks) / 1e6:.0f} MB", "", "", "under 1 GB", max(peaks) < MOST_BYTES)
