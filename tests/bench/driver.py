"""A two-port node from `available` to the provisioning network, through the real conductor and service."""

import time
from itertools import count

from tests.bench.measure import faster, medians
from tests.harness.fleet import PROVISIONING, SETTINGS, SWITCH_ID, access
from tests.lab.models import DEFAULT_MODEL
from tests.lab.networking import CONDUCTOR_VLANS, running_site
from tests.lab.project import Project
from tests.lab.ssh import PASSWORD, USER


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
                ended = site.request(node["name"], "active")
                seconds = time.perf_counter() - started
                assert ended["provision_state"] == "wait call-back", ended["last_error"]
                assert all(switch.ports()[port].vlans == {vlan} for port in ports)
                return seconds

            return run

        times = medians(runs, side(ours, PROVISIONING), side(theirs, CONDUCTOR_VLANS["provisioning"]))
        yield faster("One node's change of phase, against Ironic's generic-switch driver", *times, 1)
