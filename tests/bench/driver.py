"""A two-port node from `available` to the provisioning network, through the real conductor and service."""

import time
from itertools import count

from tests.bench.measure import faster, medians
from tests.harness.fleet import PROVISIONING, SETTINGS, SWITCH_ID, access
from tests.lab.models import DEFAULT_MODEL
from tests.lab.networking import CONDUCTOR_VLANS, PATIENCE, running_site
from tests.lab.project import Project
from tests.lab.ssh import PASSWORD, USER

# The lab's own wait looks every 0.4 s, which is too coarse for a time of a few seconds.
_POLL_SECONDS = 0.05


def _deploy(ironic, name):
    """Ask for a deployment, and give the node once the conductor has let go of it."""
    ironic.call("PUT", f"nodes/{name}/states/provision", {"target": "active"})
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        node = ironic.call("GET", f"nodes/{name}?fields=provision_state,reservation,last_error")
        if not node["reservation"] and node["provision_state"] != "deploying":
            return node
    raise TimeoutError(f"{name} is still deploying")


def compare(directory, runs):
    with Project(directory / "project", **SETTINGS) as project:
        switch = project.add_switch("tor-1", DEFAULT_MODEL, SWITCH_ID)
        generic = {
            "driver_type": "generic-switch",
            "device_type": DEFAULT_MODEL.ini_driver,
            "address": "127.0.0.1",
            "port": project.switches["tor-1"]["ansible_port"],
            "username": USER,
            "password": PASSWORD,
            "mac_address": SWITCH_ID,
            "persist": True,  # as ours does
        }
        ours = project.enter_context(running_site(directory / "ours", project))
        theirs = project.enter_context(running_site(directory / "theirs", project, generic_switches={"tor-1": generic}))
        project.variables["rackwire_ironic_url"] = ours.ironic.url
        project.prepare()
        numbers = count(1, 2)

        def side(site, vlan):
            def run():
                first = next(numbers)
                ports = [DEFAULT_MODEL.port(first), DEFAULT_MODEL.port(first + 1)]
                node = site.add_node(f"node-{first}", "available")
                for port in ports:
                    site.ironic.add_port(node, SWITCH_ID, port, access(100))
                started = time.perf_counter()
                ended = _deploy(site.ironic, node["name"])
                seconds = time.perf_counter() - started
                assert ended["provision_state"] == "wait call-back", ended["last_error"]
                assert all(switch.ports()[port].vlans == {vlan} for port in ports)
                return seconds

            return run

        times = medians(runs, side(ours, PROVISIONING), side(theirs, CONDUCTOR_VLANS["provisioning"]))
        yield faster("One node's change of phase, against Ironic's generic-switch driver", *times, 6)
