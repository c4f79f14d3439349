"""A small site that a test sets up itself: lab switches, Ironic's records and an inventory, run in process."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import count

from tests.harness.fleet import SETTINGS, Records, access
from tests.lab.fabric import join
from tests.promise.connections import Connection
from tests.promise.ironic import Cloud, View
from tests.promise.product import Summary, run_playbook
from tests.promise.switches import Leaf

ANY_NUMBER = 100  # as rackwire_max_resets: more than any test has ports
WHOLE_API = View()


@dataclass(frozen=True)
class Report(Summary):
    """A run's summary, and the questions that tests ask of it."""

    def naming(self, *names, severity=None):
        """The problems that have all of these names. Of a tuple of names, any one will do."""
        problems = [each for each in self.problems if severity in (None, each.severity)]
        return [each for each in problems if all(_has_name(each.text, name) for name in names)]

    def errors(self, *names):
        return self.naming(*names, severity="error")

    def warnings(self, *names):
        return self.naming(*names, severity="warning")

    def refuses(self, leaf):
        return self.status != 0 and any(line.startswith(f"{leaf.name}: refused") for line in self.lines)

    def digest(self, leaf):
        """The digest of the plan in the switch's own line, or None."""
        found = (re.match(rf"{leaf.name}: .*(plan-[0-9a-f]+)", line) for line in self.lines)
        return next((match[1] for match in found if match), None)


def _has_name(text, name):
    """Whether the name is there whole: port 1 is not found in port 10, nor VLAN 9 in a port's name or an address."""
    if isinstance(name, tuple):
        return any(_has_name(text, each) for each in name)
    if isinstance(name, int):
        return bool(re.search(rf"(?<![\d/:-])(?<!\d\.){name}(?!\d|[/:.]\d)", text))
    return bool(re.search(rf"{re.escape(name)}(?!\d)", text))


class Site:
    """Variables are named without `rackwire_`. One that is None is left out of the inventory."""

    def __init__(self, model, directory):
        self.model = model
        self.ironic = Records()
        self.variables = {name.removeprefix("rackwire_"): value for name, value in SETTINGS.items()}
        self.variables |= {
            "ironic_cloud": "site",
            "lock_dir": str(directory),
            "journal_dir": str(directory),
            "lock_timeout": 0,
        }
        self.host_variables = {}
        self.reached_as = {}  # inventory name: the Leaf that answers at its address
        self.down = set()  # leaves that are out of reach
        self._directory = directory
        self._days = count()

    def add_switch(self, *, timed_commit=False, pair_vlans=(), evpn=None, **variables):
        """Add tor-1, then tor-2. `timed_commit` gives a timer to a model that has one only after some set-up.

        `evpn` makes it a leaf of the site's fabric, and has the keywords for the model's `evpn_leaf`.
        """
        number = len(self.reached_as) + 1
        setup = {"timed_commit": timed_commit, "pair_vlans": pair_vlans, "evpn": evpn}
        leaf = self.reached_as[f"tor-{number}"] = Leaf(f"tor-{number}", number, self.model, number, **setup)
        if leaf.evpn:
            join(*(each.switch for each in self.reached_as.values() if each.evpn))
        self.host_variables[leaf.name] = {"switch_id": leaf.chassis_id, "uplinks": self.model.uplink, **variables}
        return leaf

    def add_pair(self, *vlans, **variables):
        """Add tor-1 and tor-2, set up as a pair that shares these VLANs."""
        first, second = (self.add_switch(pair_vlans=vlans, **variables) for _ in range(2))
        first.switch.pair_with(second.switch)
        self.variables.setdefault("switch_pairs", []).append([first.name, second.name])
        return first, second

    def server(self, name, leaf, number, switchport=None, **fields):
        """An active node, with one cable to the port of that number."""
        node = self.ironic.node(name, **fields)
        self.cable(node, leaf, number, switchport)
        return node

    def servers(self, leaf, number, **fields):
        """web-01 on port 1, web-02 on port 2, and so on, all on VLAN 100."""
        return [self.server(f"web-{n:02}", leaf, n, access(100), **fields) for n in range(1, number + 1)]

    def deployed(self, name, leaf, number, switchport, **fields):
        """An active node as a real Ironic shows it, with the times of its making and of its deploy."""
        node = self.server(name, leaf, number, switchport, created_at=self._tick(), **fields)
        return self.move(node, "active")

    def move(self, node, state, **fields):
        """Change a node's provision state, a day after the last such change."""
        node.update(provision_state=state, provision_updated_at=self._tick(), **fields)
        return node

    def make_anew(self, node, state):
        """Enrol a node again under its old UUIDs, as in a rebuilt Ironic."""
        self.move(node, state, created_at=self._tick())

    def ask(self, node, switchport):
        self.ironic.ports_of(node)[0]["extra"]["switchport"] = switchport

    def _tick(self):
        return (datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=next(self._days))).isoformat()

    def routed_server(self, name, leaf, number, addresses, switchport=None):
        """A server of the class `compute`, for which Ironic stores these addresses on the network `ctl`."""
        stored = {"version": 1, "segment": self.host_variables[leaf.name]["segment"], "addresses": {"ctl": addresses}}
        return self.server(name, leaf, number, switchport, resource_class="compute", extra={"rackwire": stored})

    def cable(self, node, leaf, number, switchport=None):
        return self.ironic.port(node, self.model.port(number), switchport, leaf.chassis_id, pxe_enabled=True)

    def bond(self, node, cables, portchannel):
        """`cables` are (Leaf, port number) pairs."""
        return self.ironic.bond(node, [(leaf.chassis_id, self.model.port(n)) for leaf, n in cables], portchannel)

    def route(self, *subnets):
        """Describe the network `ctl`, and the profile that puts each node of the class `compute` on it."""
        self.variables["networks"] = [{"name": "ctl", "subnets": list(subnets)}]
        links = [{"link": "pxe", "network": "ctl"}]
        self.variables["profiles"] = [{"name": "compute", "match": "resource_class == 'compute'", "links": links}]

    def port(self, leaf, number):
        return leaf.switch.ports()[self.model.port(number)]

    def snapshot(self):
        """All that each switch forwards, runs and has saved."""
        return {leaf.name: leaf.snapshot() for leaf in self.reached_as.values()}

    def forwarding(self, leaf):
        """What the switch's ports and gateways do to traffic, apart from its uplink and every description."""
        views = leaf.switch.ports() | leaf.switch.gateways()
        return {name: replace(view, description="") for name, view in views.items() if name != self.model.uplink}

    def is_saved(self, leaf):
        running, saved = leaf.switch.running_config(), leaf.switch.saved_config()
        return self.model.comparable(running) == self.model.comparable(saved)

    def settle(self):
        """The earlier run, which configures the servers and so makes them live."""
        assert self.apply().status == 0, "the set-up failed"

    def apply(self, **options):
        return self.run("apply_switches", **options)

    def verify(self, **options):
        return self.run("verify", **options)

    def operate(self, operation, keys, **options):
        return self.run("change_ports", operations=[{"operation": operation, **keys}], **options)

    def call(self, leaf, number, switchport):
        """Have Ironic's driver update a port."""
        call = {"method": "update_port", "switch_id": leaf.chassis_id, "port_name": self.model.port(number)}
        return self.run("answer_calls", limit=[leaf.name], calls=[call | switchport])

    def run(self, playbook, *, check=False, limit=(), view=WHOLE_API, cloud=None, connect=Connection, **variables):
        """Run a playbook with these extra variables. `connect` makes the Connection to a Leaf."""
        records = self.ironic
        for node in records["nodes"]:
            node.update({"owner": None, "shard": None} | node)
        inventory, connections = {}, {}
        for host, leaf in self.reached_as.items():
            values = self.variables | self.host_variables[host] | variables
            inventory[host] = leaf.model.host_variables(2200 + leaf.number)
            inventory[host] |= {f"rackwire_{name}": value for name, value in values.items() if value is not None}
            inventory[host] |= view.variables(records, self._directory)
            connections[host] = connect(leaf, is_reachable=leaf not in self.down)
        try:
            cloud = cloud or Cloud(records, view.project, is_read_only=view.is_read_only)
            extra = {"rackwire_nodes": variables["nodes"]} if variables.get("nodes") else None
            summary = run_playbook(playbook, inventory, connections, cloud, limit=limit, check=check, extra=extra)
        finally:
            for connection in connections.values():
                connection.end_run()
        # pytest shows this with a test that fails.
        print(f"{playbook}: exit status {summary.status}", *summary.lines, sep="\n  ")
        return Report(summary.status, summary.lines, summary.problems)


def subnet(cidr, gateway_ip, vlan, segment="leaf1"):
    name = f"{segment}_v{6 if ':' in cidr else 4}"
    return {"name": name, "segment": segment, "vlan": vlan, "cidr": cidr, "gateway_ip": gateway_ip}
