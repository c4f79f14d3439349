"""A routed fabric in memory: its variables, its switches and Ironic's records."""

import json
from ipaddress import ip_address

import yaml

from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent.directory import Directory
from ansible_collections.rackwire.fabric.plugins.plugin_utils.intent.settings import read_settings
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.records import records_from
from ansible_collections.rackwire.fabric.plugins.plugin_utils.ironic.update import planned_writes
from ansible_collections.rackwire.fabric.plugins.plugin_utils.jobs.fabric import Fabric
from ansible_collections.rackwire.fabric.plugins.plugin_utils.jobs.render import rendering_of
from tests.harness.fleet import Records
from tests.lab.models import DEFAULT_MODEL


def switch_id(leaf):
    return f"00:1b:54:aa:00:{leaf:02x}"


def _port_id(number):
    return DEFAULT_MODEL.short(DEFAULT_MODEL.port(number))


def subnet(network, leaf, **keys):
    """10.<network>.<leaf>.0/24, on VLAN <network>0<leaf>."""
    prefix = f"10.{network}.{leaf}"
    return {
        "name": f"s{network}_{leaf}",
        "segment": f"leaf{leaf}",
        "vlan": network * 100 + leaf,
        "cidr": f"{prefix}.0/24",
        "gateway_ip": f"{prefix}.1",
        "allocation_pools": [{"start": f"{prefix}.10", "end": f"{prefix}.250"}],
    } | keys


def subnet6(network, leaf, **keys):
    prefix = f"fd00:{network}:{leaf}::"
    own = {
        "name": f"s{network}_{leaf}_v6",
        "cidr": f"{prefix}/64",
        "gateway_ip": f"{prefix}1",
        "allocation_pools": None,
    }
    return subnet(network, leaf, **own | keys)


def network(name, number, leaves=(1, 2), **keys):
    return {"name": name, "subnets": [subnet(number, leaf) for leaf in leaves]} | keys


def profile(*subports, link="pxe", untagged="ctl", name="compute", link_keys=(), **keys):
    return {
        "name": name,
        "links": [{"link": link, "network": untagged, "subports": list(subports), **dict(link_keys)}],
    } | keys


class Routed:
    def __init__(self, networks=None, profiles=None, leaves=(1, 2), **variables):
        self.ironic = Records()
        self.networks = networks or [network("ctl", 1, leaves), network("api", 2, leaves)]
        self.profiles = profiles or [profile(*(each["name"] for each in self.networks[1:]))]
        self.variables = variables
        self.switches = {f"tor-{n}": {"switch_id": switch_id(n), "segment": f"leaf{n}"} for n in leaves}

    def server(self, name, leaf=1, switchport=None, **fields):
        node = self.ironic.node(name, **fields)
        self.ironic.port(node, _port_id(len(self.ironic["ports"]) + 1), switchport, switch_id(leaf))
        return node

    def bonded(self, name, leaf=1, **fields):
        node = self.ironic.node(name)
        first = len(self.ironic["ports"]) + 1
        self.ironic.bond(node, [(switch_id(leaf), _port_id(first + n)) for n in (0, 1)], **fields)
        return node

    def move(self, node, leaf):
        for port in self.ironic.ports_of(node):
            port["local_link_connection"]["switch_id"] = switch_id(leaf)

    def values(self, host, **variables):
        shared = {"fabric": "prod", "networks": self.networks, "profiles": self.profiles, **self.variables}
        return {f"rackwire_{name}": value for name, value in (shared | self.switches[host] | variables).items()}

    def fabric(self, hosts=None, **variables):
        """With `hosts`, as a job slice sees it."""
        values = {host: self.values(host, **variables) for host in hosts or self.switches}
        first = next(iter(values))
        design = read_settings(first, values[first]).design
        switches = [read_settings(host, each, design) for host, each in values.items()]
        return Fabric(values[first], Directory(each.identity for each in switches), switches)

    def update(self, placeholders=False, **variables):
        """As update_ironic. Gives the problems, and keeps the writes."""
        fabric = self.fabric(**variables)
        plans = fabric.proposed_nodes(records_from(self.ironic), fabric.allocating_scope)
        problems = list(plans.problems)
        nodes = planned_writes(plans, fabric.allocating_scope, problems, placeholders=placeholders)
        self.writes = [write for node in nodes for write in node.writes]
        records = {record["uuid"]: record for kind in ("nodes", "ports") for record in self.ironic[kind]}
        for write in self.writes:
            records[write.uuid].update(write.applied_to(records[write.uuid]))
        return [f"{problem.severity}: {problem}" for problem in dict.fromkeys(problems)]

    def stored(self):
        """By node name, all of its addresses."""
        kept = {node["name"]: node["extra"].get("rackwire") for node in self.ironic["nodes"]}
        return {
            name: sorted((a for each in value["addresses"].values() for a in each), key=lambda a: ip_address(a).packed)
            for name, value in kept.items()
            if value
        }

    def plans(self):
        return self.fabric().nodes(records_from(self.ironic))

    def render(self, hosts=None, **variables):
        """Each file's content, by its path."""
        files = rendering_of(self.fabric(hosts, **variables), records_from(self.ironic)).files
        readers = {"json": json.loads, "yaml": yaml.safe_load, "conf": str}
        return {path: readers[path.rpartition(".")[2]](text) for path, text in files.items()}

    def ports(self, host="tor-1", **options):
        return self.render(**options)[f"switches/{host}.json"]["ports"]

    def problems(self, **options):
        return [
            f"{each['severity']}: {each['node']}: {each['message']}" for each in self.render(**options)["problems.json"]
        ]
