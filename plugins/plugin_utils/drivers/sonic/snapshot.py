"""One reading of the databases: what is configured, and what the daemons have made of it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...model.vlans import DEFAULT_VLAN
from ...switch.errors import Unreadable
from .host import Host, spelt
from .rows import (
    DEFAULT_MTU,
    INTERFACE_TABLES,
    Row,
    Rows,
    is_address,
    is_untagged,
    number_in,
    owner_of,
    rows_in,
    table_of,
)
from .scripts import READ

# The numbers of APPL_DB, CONFIG_DB and STATE_DB.
APPL, CONFIG, STATE = "0", "4", "6"
# In STATE_DB, a field for each VLAN whose relay has changed since the service was started. A reboot clears both.
RELAY_OWED = "RACKWIRE_RELAY|owed"
# By table, the fields to read, or True for all.
Tables = Mapping[str, bool | list[str]]

_CHANGED = (
    *("PORT", "PORTCHANNEL", "PORTCHANNEL_MEMBER", "MCLAG_INTERFACE", "VLAN", "VLAN_MEMBER", "VRF"),
    *(*INTERFACE_TABLES.values(), "DHCP_RELAY", "DHCPV4_RELAY", "VXLAN_TUNNEL_MAP"),
)
CONFIG_TABLES: Tables = {
    **dict.fromkeys(_CHANGED, True),
    **{table: [] for table in ("BGP_NEIGHBOR", "BGP_GLOBALS", "STATIC_ROUTE", "MGMT_PORT", "POLICY_TABLE", "HARDWARE")},
    "ACL_TABLE": ["ports@"],
    "DEVICE_METADATA": ["mac", "hwsku", "has_sonic_dhcpv4_relay", "intf_naming_mode"],
    "FEATURE": ["state"],
    "LOOPBACK_INTERFACE": ["vrf_name"],
    "MCLAG_DOMAIN": ["source_ip", "peer_ip", "peer_link"],
    "MIRROR_SESSION": ["dst_port"],
    "VLAN_SUB_INTERFACE": ["vrf_name"],
    "VXLAN_EVPN_NVO": ["source_vtep"],
    "VXLAN_TUNNEL": ["src_ip", "dst_ip"],
}
_SNAPSHOT: Mapping[str, Tables] = {
    CONFIG: CONFIG_TABLES,
    STATE: {
        **{table: [] for table in ("VLAN_TABLE", "VLAN_MEMBER_TABLE", "LAG_TABLE", "VRF_TABLE")},
        "INTERFACE_TABLE": ["vrf"],
        table_of(RELAY_OWED): True,
    },
    APPL: {
        "PORT_TABLE": ["admin_status", "mtu", "oper_status"],
        "LAG_TABLE": ["admin_status", "mtu", "oper_status"],
        "LAG_MEMBER_TABLE": [],
        "VLAN_MEMBER_TABLE": ["tagging_mode"],
        "VRF_TABLE": ["vni"],
        "VXLAN_TUNNEL_MAP_TABLE": ["vlan", "vni"],
    },
}
# For each table that a daemon follows, the fields that it must have applied, with their defaults.
_FOLLOWED: Mapping[str, Row] = {
    "PORT": {"admin_status": "down", "mtu": str(DEFAULT_MTU)},
    "PORTCHANNEL": {"admin_status": "down", "mtu": str(DEFAULT_MTU)},
    "PORTCHANNEL_MEMBER": {},
    "VLAN": {},
    "VLAN_MEMBER": {"tagging_mode": "untagged"},
    "VRF": {"vni": "0"},
    "VXLAN_TUNNEL_MAP": {"vlan": "", "vni": ""},
    **{table: {"vrf_name": ""} for table in INTERFACE_TABLES.values()},
}
# Rows that no row of that table asks for: signals such as PortInitDone, the management VRF, and VNETs.
_DAEMONS_OWN = re.compile(r"PORT\||VRF\|(?!Vrf)")


def no_native_key(port: str) -> str:
    """Stands in `unapplied` for a port that is to have no native VLAN, which no row says."""
    return f"PORT|{port}|no native VLAN"


def with_native_set(rows: Rows) -> set[str]:
    """The ports whose rows decide where untagged frames go: to a VLAN, a port-channel or a router."""
    return {
        owner_of(key)
        for key, row in rows.items()
        if table_of(key) in ("PORTCHANNEL_MEMBER", "INTERFACE") or is_untagged(key, row)
    }


@dataclass(frozen=True)
class Snapshot:
    config: Rows
    state: Rows = field(default_factory=dict)
    appl: Rows | None = None  # None for a file, which no daemon has seen
    native: Row = field(default_factory=dict)  # by port, the VLAN in which the chip puts untagged frames

    @cached_property
    def applied(self) -> Rows:
        """What the daemons have done, as the rows of CONFIG_DB that would ask for it."""
        return self.config if self.appl is None else dict(_applied(self.state, self.appl))

    @cached_property
    def unapplied(self) -> frozenset[str]:
        """The keys of the rows that the daemons lack, have otherwise, or still have though they are gone."""
        members = {owner_of(key) for key in self.config if table_of(key) == "PORTCHANNEL_MEMBER"}
        left = (key for key in self.applied if not _DAEMONS_OWN.match(key))
        keys = (key for key in {*self.config, *left} if table_of(key) in _FOLLOWED)
        strays = self.leftover_natives.keys() - with_native_set(self.config)
        rows = (key for key in keys if not self._is_applied(key, is_member=owner_of(key) in members))
        return frozenset({*rows, *map(no_native_key, strays)})

    @cached_property
    def leftover_natives(self) -> Mapping[str, int]:
        """By port, a native VLAN that it has from a port-channel. The chip keeps that when the port leaves."""
        own = {owner_of(key) for key, row in self.applied.items() if is_untagged(key, row)}
        ports = (name for name in self.native if f"PORT|{name}" in self.config and name not in own)
        return {name: vlan for name in ports if (vlan := number_in(self.native, name)) and vlan != DEFAULT_VLAN}

    @property
    def relay_owed(self) -> Row:
        return self.state.get(RELAY_OWED, {})

    def _is_applied(self, key: str, *, is_member: bool) -> bool:
        table, asked, done = table_of(key), self.config.get(key), self.applied.get(key)
        if asked is None or done is None:
            # intfmgrd tells nobody of an IPv4 link-local address.
            return is_address(key) and "|169.254." in key
        if is_address(key):
            return True
        if table == "VLAN_MEMBER" and asked.get("tagging_mode") == "untagged":
            vlan = key.split("|")[1].removeprefix("Vlan")
            if self.native.get(owner_of(key), vlan) != vlan:
                return False
        if "vnet_name" in asked:
            asked = {"vrf_name": asked["vnet_name"]}
        # A member runs at its port-channel's MTU.
        fields = (each for each in _FOLLOWED[table].items() if not (is_member and each[0] == "mtu"))
        return all(asked.get(name, default) == done.get(name, default) for name, default in fields)


def take_snapshot(host: Host) -> Snapshot:
    found, native = _read(host, _SNAPSHOT)
    return Snapshot(found[CONFIG], found[STATE], found[APPL], native)


def read_tables(host: Host, databases: Mapping[str, Tables]) -> Mapping[str, Rows]:
    return _read(host, databases)[0]


def as_read(rows: Rows) -> Rows:
    """Of a whole configuration, what a snapshot would have."""
    wanted = ((key, row, CONFIG_TABLES[table_of(key)]) for key, row in rows.items() if table_of(key) in CONFIG_TABLES)
    return {
        key: {name: row[name] for name in fields if name in row} if isinstance(fields, list) else row
        for key, row, fields in wanted
    }


def _read(host: Host, databases: Mapping[str, Tables]) -> tuple[Mapping[str, Rows], Row]:
    answer = host.evaluate("CONFIG_DB", READ, spelt(databases))
    found: dict[str, Any] = {number: answer.get(number) for number in databases}
    are_rows = all(isinstance(rows, dict) and all(map(_is_row, rows.values())) for rows in found.values())
    if not (are_rows and _is_row(answer.get("native"))):
        raise Unreadable("`sonic-db-cli CONFIG_DB EVAL`", "it is not rows of text")
    return {number: dict(sorted(rows.items())) for number, rows in found.items()}, answer["native"]


def _is_row(row: object) -> bool:
    return isinstance(row, dict) and all(isinstance(value, str) for value in row.values())


def _applied(state: Rows, appl: Rows) -> Iterator[tuple[str, Row]]:
    """A manager notes its work in STATE_DB. A row is in APPL_DB once orchagent has taken it up."""
    tables = {"PORT": "PORT", "LAG_MEMBER": "PORTCHANNEL_MEMBER", "VXLAN_TUNNEL_MAP": "VXLAN_TUNNEL_MAP"}
    taken_up = {key.replace(":", "|"): row for key, row in appl.items()}
    for source, table in tables.items():
        yield from ((f"{table}|{name}", row) for name, row in rows_in(taken_up, f"{source}_TABLE"))
    yield from ((f"VLAN|{name}", {}) for name, _ in rows_in(state, "VLAN_TABLE"))
    for source, table in (("VLAN_MEMBER", "VLAN_MEMBER"), ("LAG", "PORTCHANNEL"), ("VRF", "VRF")):
        noted, rows = (dict(rows_in(each, f"{source}_TABLE")) for each in (state, taken_up))
        halfway = dict.fromkeys(_FOLLOWED[table], "")
        for name in {*noted, *rows}:
            yield f"{table}|{name}", rows[name] if name in noted and name in rows else halfway
    for name, row in rows_in(state, "INTERFACE_TABLE"):
        for stem, table in INTERFACE_TABLES.items():
            if name.startswith(stem) and "." not in table_of(name):
                yield f"{table}|{name}", {"vrf_name": row.get("vrf", "")}
