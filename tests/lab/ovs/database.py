"""A copy of the database, which ovsdb-server keeps up to date through a monitor (RFC 7047)."""

import json
from functools import cache

from tests.lab.ovs.installation import installation
from tests.lab.ovs.rpc import RpcError

_NAME = "Open_vSwitch"
_TABLES = ("Open_vSwitch", "Bridge", "Port", "Interface", "Mirror")
# What ovs-vswitchd writes by itself.
STATUS_COLUMNS = {
    *("admin_state", "bfd_status", "duplex", "error", "ifindex", "lacp_current", "mac_in_use", "mtu", "ofport"),
    *("cfm_fault", "cfm_fault_status", "cfm_flap_count", "cfm_health", "cfm_remote_mpids", "cfm_remote_opstate"),
    *("link_resets", "link_speed", "link_state", "bond_active_slave", "rstp_status", "status", "cur_cfg"),
    *("datapath_id", "datapath_version", "datapath_types", "iface_types", "dpdk_initialized", "dpdk_version"),
}
# A change to these alone does not make ovs-vswitchd reconfigure: see bridge_init() in vswitchd/bridge.c. So new
# `trunks` or a new `vlan_mode` wait for some other change, such as ovs-vsctl's raising of `next_cfg`.
_UNHEEDED_COLUMNS = STATUS_COLUMNS | {"external_ids", "trunks", "vlan_mode", "stp_enable", "rstp_enable"}


@cache
def _columns():
    """Table: column: type. Counters are left out, because they change all the time."""
    tables = json.loads(installation().schema.read_text())["tables"]
    return {
        table: {name: column["type"] for name, column in tables[table]["columns"].items() if "statistics" not in name}
        for table in _TABLES
    }


def _atom(value):
    return value[1] if isinstance(value, list) else value  # ["uuid", "..."]


def _decoded(value, kind):
    """A map as a dict, a set as a list, and an optional value as itself or None."""
    if isinstance(kind, str):
        return value
    if "value" in kind:
        return {_atom(key): _atom(each) for key, each in value[1]}
    atoms = [_atom(each) for each in (value[1] if isinstance(value, list) and value[0] == "set" else [value])]
    return next(iter(atoms), None) if kind.get("max", 1) == 1 else atoms


class Database:
    def __init__(self, connection):
        self.tables = {table: {} for table in _TABLES}  # table: UUID: row
        self.version = 0  # grows with each change
        self.in_effect = {}  # a port's name: its row when ovs-vswitchd last reconfigured
        self._connection = connection
        wanted = {table: {"columns": list(columns)} for table, columns in _columns().items()}
        self._take(connection.call("monitor", _NAME, None, wanted))

    def refresh(self):
        """Catch up, and say whether anything changed. The server sends pending updates ahead of any reply."""
        before = self.version
        self._connection.call("echo")
        while self._connection.notifications:
            self._take(self._connection.notifications.pop(0)[1])
        return self.version != before

    def transact(self, *operations):
        results = self._connection.call("transact", _NAME, *operations)
        if errors := [result for result in results if result and "error" in result]:
            raise RpcError(errors[0])

    @property
    def root(self):
        (row,) = self.tables["Open_vSwitch"].values()
        return row

    def attachments(self):
        """Yields the Bridge row, the Port row and the list of Interface rows of every port, by name."""
        for bridge in _by_name(self.tables["Bridge"].values()):
            for port in _by_name(self.tables["Port"][uuid] for uuid in bridge["ports"]):
                yield bridge, port, _by_name(self.tables["Interface"][uuid] for uuid in port["interfaces"])

    def _take(self, updates):
        self.version += 1
        reconfigures = False
        for table, changes in updates.items():
            rows, kinds = self.tables[table], _columns()[table]
            for uuid, change in changes.items():
                if "new" not in change:
                    del rows[uuid]
                    reconfigures = True
                    continue
                # "old" has only the columns that changed, and is absent for a new row.
                changed = change.get("old", change["new"])
                rows.setdefault(uuid, {}).update({name: _decoded(change["new"][name], kinds[name]) for name in changed})
                reconfigures |= not changed.keys() <= _UNHEEDED_COLUMNS
        if reconfigures:
            self.in_effect = {port["name"]: dict(port) for port in self.tables["Port"].values()}


def _by_name(rows):
    return sorted(rows, key=lambda row: row["name"])


def is_bond(port, interfaces):
    """A Port of one interface counts too, if it has a name of its own."""
    return [interface["name"] for interface in interfaces] != [port["name"]]


def is_open(interface):
    """Whether ovs-vswitchd has the device in its bridge."""
    return (interface["ofport"] or -1) > 0


def speaks_lacp(port):
    return port["lacp"] in ("active", "passive")
