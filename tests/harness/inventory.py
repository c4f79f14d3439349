"""An `Inventory` in memory, on which the jobs run without Ansible."""

from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from uuid import uuid4

from ansible_collections.rackwire.fabric.plugins.plugin_utils.base.variables import (
    COMMON_NAMES,
    left_open,
    with_left_open,
)
from ansible_collections.rackwire.fabric.plugins.plugin_utils.drivers.families import FAMILY_VARIABLES, family_for
from ansible_collections.rackwire.fabric.plugins.plugin_utils.jobs.inventory import checked_values


@dataclass
class MemoryInventory:
    """It has no templates, and a pattern is the name of a group."""

    groups: dict[str, dict[str, dict]]  # each group's hosts, each with its variables
    connections: dict[str, object]  # a switch's transport, or a node's NodeConnection
    extra: dict[str, object] = field(default_factory=dict)  # the variables of `-e`
    limit: tuple[str, ...] = ()
    is_check: bool = False
    playing: tuple[str, ...] = ("switches",)
    run_id: str = field(default_factory=lambda: uuid4().hex)

    def __post_init__(self):
        self.notices = []
        self._own = {host: variables for hosts in self.groups.values() for host, variables in hosts.items()}
        in_play = (host for group in self.playing for host in self.hosts_matching(group))
        self.hosts = self.hosts_at_start = [host for host in in_play if not self.limit or host in self.limit]
        self._blank = left_open(self.extra, self.extra.get)
        self._given = {name: value for name, value in self.extra.items() if name not in self._blank}

    def play_on(self, *patterns):
        return replace(self, playing=patterns)

    def hosts_matching(self, pattern):
        return list(self.groups.get(pattern, ()))

    def variables(self, host=None, names=COMMON_NAMES):
        values = self._values(host or self.hosts[0])
        return checked_values(values, names, values.get, self.notices)

    def is_written_as(self, host, name, value):
        return self._values(host).get(name) == value

    def own_value(self, host, name):
        return self._own[host].get(name)

    def is_from_inventory(self, host, name):
        return name not in self.extra and self.own_value(host, name) is not None

    @contextmanager
    def switch_connection(self, host):
        yield family_for(self.variables(host, FAMILY_VARIABLES)), self.connections[host]

    def address(self, host):
        return f"{self._own[host]['ansible_host']}:{self._own[host]['ansible_port']}"

    def node_connection(self, host):
        return self.connections[host]

    def _values(self, host):
        return with_left_open(self._own[host], self._blank) | self._given
