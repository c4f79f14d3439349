"""A plan as a series of writes, with a wait for the daemons after each. The order is the safety.

A write is atomic, but each daemon takes up its part when it likes. teammgrd drops a new member that is still in
a VLAN, removing an untagged VLAN resets the port's native one even if a new one came first, and a change of a member's
tagging, an interface's VRF or a map is ignored. So whatever goes has gone from the daemons before anything comes.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto

from ...model.marker import is_marked, read_marker
from ...model.portnames import natural_order
from ...switch.config import Interface
from ...switch.plan import Plan
from ..marking import first_description
from .gateways import NOT_RUNNING, RELAY, RUNNING, gains_server, needs_restart, relay_of
from .members import MemberMtus, native_resets
from .ports import LONGEST_DESCRIPTION, is_of_port, own_key
from .rows import (
    DEFAULT_MTU,
    INTERFACE_TABLES,
    PLACEHOLDER,
    Row,
    is_address,
    is_enabled,
    owner_of,
    table_of,
    with_fields,
)
from .snapshot import RELAY_OWED, Snapshot, no_native_key
from .target import changes_in, target_of

Command = list[str]


class Stage(IntEnum):
    LEAVE = auto()  # markers say what is under way, links go down, and members and addresses go
    UNBIND = auto()  # then the interfaces that had those addresses, and maps
    BORROW = auto()  # a port with a leftover native VLAN gets an untagged one
    GIVE_BACK = auto()  # and loses both
    JOIN = auto()
    FINISH = auto()  # links come up, markers are final, and empty port-channels and VRFs go
    CLEAR = auto()  # VLANs go last, and with them the markers of gateways and VRFs


_ROUTED = tuple(INTERFACE_TABLES.values())
# When a row of each table goes, and when one comes. Within a write, they come in this order, and go in its reverse.
_STAGES = {
    "PORT": (Stage.FINISH, Stage.LEAVE),
    "VLAN": (Stage.CLEAR, Stage.LEAVE),
    "VRF": (Stage.FINISH, Stage.LEAVE),
    "PORTCHANNEL": (Stage.FINISH, Stage.LEAVE),
    "ACL_TABLE": (Stage.FINISH, Stage.LEAVE),
    "MCLAG_INTERFACE": (Stage.FINISH, Stage.LEAVE),
    "DHCP_RELAY": (Stage.LEAVE, Stage.JOIN),
    "DHCPV4_RELAY": (Stage.LEAVE, Stage.JOIN),
    "VXLAN_TUNNEL_MAP": (Stage.UNBIND, Stage.JOIN),
    **dict.fromkeys(_ROUTED, (Stage.UNBIND, Stage.JOIN)),
    "PORTCHANNEL_MEMBER": (Stage.LEAVE, Stage.JOIN),
    "VLAN_MEMBER": (Stage.LEAVE, Stage.JOIN),
}
_PLACES = {table: place for place, table in enumerate(_STAGES)}
# A row of these that the daemons have otherwise, or not at all, must go and come again.
_REMADE = ("VLAN_MEMBER", "PORTCHANNEL_MEMBER", "VXLAN_TUNNEL_MAP", *_ROUTED)
_FIXED_FIELDS = ("tagging_mode", "vrf_name", "vlan", "vni")


@dataclass(frozen=True)
class Edit:
    key: str
    row: Row | None  # as it then is
    commands: list[Command]


@dataclass
class Step:
    edits: list[Edit] = field(default_factory=list)
    awaited: set[str] = field(default_factory=set)  # the keys that the daemons must have caught up with afterwards


@dataclass(frozen=True)
class Script:
    steps: list[Step]
    relay_owed: Row  # for the note of that name, which is made with the first write
    restarts_relay: bool


def script_for(plan: Plan, snapshot: Snapshot) -> Script:
    owed = {}
    for change in plan.gateways.values():
        before, after = (relay_of(side.syntax) if side else None for side in (change.before, change.after))
        is_owed = before != after or gains_server(change.before, change.after, snapshot.config)
        if is_owed and (side := change.before or change.after):
            owed[side.name] = RUNNING if before else NOT_RUNNING
    staying = ((each.before, each.after) for each in plan.gateways.values() if each.after)
    restarts = any(after and needs_restart(before, after, snapshot) for before, after in staying)
    return Script(list(_Steps(plan, snapshot)), owed if is_enabled(snapshot.config, RELAY) else {}, restarts)


class _Steps:
    def __init__(self, plan: Plan, snapshot: Snapshot) -> None:
        self._plan, self._snapshot = plan, snapshot
        self._old, self._new = snapshot.config, target_of(plan, snapshot.config)
        self._mended = {
            key
            for change in changes_in(plan)
            for key in (change.before.unapplied if change.before else ())
            if key not in (RELAY_OWED, no_native_key(owner_of(key)))
            and not (change.after and key in change.after.unapplied)
        }
        self._changed = {key for key in {*self._old, *self._new} if self._old.get(key) != self._new.get(key)}
        self._remade = self._to_remake()
        links = (key for key in self._changed | self._remade if is_of_port(key) and key != own_key(owner_of(key)))
        self._resets = native_resets(plan, snapshot, self._new)
        self._relinked = {*map(owner_of, links), *self._resets}
        self._mtus = MemberMtus(snapshot, self._new, self._mended)

    def __iter__(self) -> Iterator[Step]:
        staged = defaultdict[Stage, dict[str, Row | None]](dict)
        for key in self._changed | self._remade | (self._mended & self._new.keys()) | set(map(own_key, self._resets)):
            for stage, row in self._course(key):
                staged[stage][key] = row and self._with_safe_mtu(stage, key, row)
        for stage, key, row in self._borrowing():
            staged[stage][key] = row
        now: dict[str, Row | None] = dict(self._old)
        for stage in Stage:
            step = Step(awaited=self._awaited_anyway(stage))
            for key, row in sorted(staged[stage].items(), key=lambda each: _place(*each)):
                # To write a row again makes its daemon look at it again.
                is_again = stage is Stage.JOIN and key in self._mended and table_of(key) not in _REMADE
                if commands := list(_commands(key, now.get(key), row, is_again=is_again)):
                    step.edits.append(Edit(key, row, commands))
                    # A field that is yet to be written may be why the daemon differs.
                    is_early = key in self._snapshot.unapplied and row is not None and stage < Stage.BORROW
                    if not is_early and (is_again or _matters(now.get(key), row)):
                        step.awaited.add(key)
                    now[key] = row
            if step.edits or step.awaited:
                yield step

    def _awaited_anyway(self, stage: Stage) -> set[str]:
        if stage is Stage.LEAVE:
            return set(filter(self._must_vanish, self._mended))
        if stage is Stage.GIVE_BACK:
            return {no_native_key(name) for name, reset in self._resets.items() if reset.vlan}
        return {key for key in self._changed | self._mended if stage is Stage.JOIN and self._mtus.is_changing(key)}

    def _with_safe_mtu(self, stage: Stage, key: str, row: Row) -> Row:
        if table_of(key) != "PORT" or "mtu" not in row:
            return row
        channels = self._mtus.after if stage > Stage.LEAVE else self._mtus.before
        if not (channel := channels.get(owner_of(key))):
            return row
        is_settled = stage is Stage.FINISH and (channel in self._changed or channel in self._mended)
        return with_fields(row, mtu=self._mtus.of(channel, is_settled=is_settled))

    def _borrowing(self) -> Iterator[tuple[Stage, str, Row | None]]:
        for name, reset in self._resets.items():
            if reset.vlan:
                vlan, member = f"VLAN|Vlan{reset.vlan}", f"VLAN_MEMBER|Vlan{reset.vlan}|{name}"
                if vlan not in self._old and vlan not in self._new:
                    yield from ((Stage.LEAVE, vlan, {"vlanid": str(reset.vlan)}), (Stage.CLEAR, vlan, None))
                yield Stage.LEAVE, member, None
                yield Stage.BORROW, member, {"tagging_mode": "untagged"}
                yield Stage.GIVE_BACK, member, None
                yield Stage.JOIN, member, self._new.get(member)

    def _must_vanish(self, key: str) -> bool:
        """Whether only the daemons still have it. One that comes back as it is need not wait for a stuck daemon."""
        return key not in self._old and not (key in self._new and self._is_in_effect(key))

    def _is_in_effect(self, key: str) -> bool:
        """Whether the daemons have the row as it is to be, in all that they would not change in place."""
        applied, names = self._snapshot.applied.get(key), () if is_address(key) else _FIXED_FIELDS
        return applied is not None and all(applied.get(name, "") == self._new[key].get(name, "") for name in names)

    def _to_remake(self) -> set[str]:
        old, new, applied = self._old, self._new, self._snapshot.applied
        staying = [key for key in (self._changed | self._mended) & old.keys() & new.keys() if table_of(key) in _REMADE]
        remade = {key for key in staying if key not in self._changed or not self._is_in_effect(key)}
        leaving = remade | (self._changed | self._mended) - new.keys()
        losing_native = {owner_of(key) for key in leaving if applied.get(key, {}).get("tagging_mode") == "untagged"}
        for key in old.keys() & new.keys():
            is_native = new[key].get("tagging_mode") == "untagged" and owner_of(key) in losing_native
            if is_native or (is_address(key) and key.rpartition("|")[0] in remade):
                remade.add(key)
        return remade

    def _course(self, key: str) -> Iterator[tuple[Stage, Row | None]]:
        """What the row is after each stage that changes it."""
        table, old, new = table_of(key), self._old.get(key), self._new.get(key)
        goes, comes = (Stage.LEAVE, Stage.JOIN) if is_address(key) else _STAGES[table]
        port = self._plan.interfaces.get(owner_of(key)) if table in ("PORT", "PORTCHANNEL") else None
        if port and port.before and port.after and old is not None and new is not None:
            yield from self._course_of_port(port.before, port.after, old, new)
        elif table == "VRF":
            yield from _course_of_vrf(old, new, is_stuck=key in self._mended or self._is_map_remade(old))
        elif new is None:
            yield goes, None
        elif table == "ACL_TABLE":
            yield Stage.FINISH, new
        elif (
            table == "VLAN" and old and new.get("description", "") != old.get("description", "") and not _is_marked(new)
        ):
            yield Stage.CLEAR, new
        else:
            yield from [(goes, None)] if key in self._remade else []
            yield comes, new

    def _course_of_port(self, before: Interface, after: Interface, old: Row, new: Row) -> Iterator[tuple[Stage, Row]]:
        """To delete `mtu` or `admin_status` would leave it in force, so its default is written first."""
        is_alone = self._relinked.isdisjoint((before.name, before.parent, after.parent))
        defaults = {"admin_status": "down", "mtu": str(DEFAULT_MTU)}
        stated = {name: value for name, value in defaults.items() if name in old or own_key(after.name) in self._mended}
        spelt_out = {**stated, **new}
        if is_alone:
            yield Stage.LEAVE, spelt_out
            yield Stage.JOIN, spelt_out
        else:
            opens = after.enabled and not before.enabled
            marker = first_description(before.description, after.description, LONGEST_DESCRIPTION, opens=opens)
            link = old.get("admin_status") if after.enabled else spelt_out.get("admin_status")
            if (reset := self._resets.get(after.name)) and reset.shuts and link == "up":
                link, marker = "down", _as_shut(marker)
            meanwhile = {"description": marker or old.get("description"), "admin_status": link}
            yield Stage.LEAVE, with_fields(old, **meanwhile)
            yield (
                Stage.JOIN,
                with_fields(spelt_out, **meanwhile | {"admin_status": link or ("up" if before.enabled else None)}),
            )
        yield Stage.FINISH, new

    def _is_map_remade(self, vrf: Row | None) -> bool:
        return any(self._old[key].get("vni") == (vrf or {}).get("vni", "") for key in self._remade)


def _course_of_vrf(old: Row | None, new: Row | None, *, is_stuck: bool) -> Iterator[tuple[Stage, Row | None]]:
    """A VRF has its VNI only while a map has it, and takes another only after it has had none."""
    if old is None:
        yield Stage.LEAVE, with_fields(new or {}, vni=None)
    elif old.get("vni", "0") != "0" and (is_stuck or old["vni"] != (new or {}).get("vni")):
        yield Stage.LEAVE, {**old, "vni": "0"}
    yield Stage.FINISH, new


def _as_shut(description: str) -> str:
    """If the run is killed, the next must not take the port for shut by someone else."""
    marker = read_marker(description)
    return replace(marker, off=True).description(LONGEST_DESCRIPTION) if marker else description


def _is_marked(row: Row) -> bool:
    return is_marked(row.get("description", ""))


def _matters(old: Row | None, new: Row | None) -> bool:
    """Whether a daemon has anything to do."""
    return old is None or new is None or with_fields(old, description=None) != with_fields(new, description=None)


def _place(key: str, row: Row | None) -> tuple[object, ...]:
    """A change that is too large for one write is valid after each part, and its markers come first."""
    place = (_PLACES[table_of(key)], is_address(key))
    by_name = natural_order(owner_of(key)), natural_order(key), key
    return (1, -place[0], not place[1], *by_name) if row is None else (0, *place, *by_name)


def _commands(key: str, old: Row | None, new: Row | None, *, is_again: bool) -> Iterator[Command]:
    if new is None:
        yield from [["DEL", key]] if old is not None else []
        return
    fields: Mapping[str, str] = {
        name: new[name] for name in sorted(new) if is_again or (old or {}).get(name) != new[name]
    }
    if not new and (old != new or is_again):
        fields = {PLACEHOLDER: PLACEHOLDER}
    if fields:
        yield ["HSET", key, *(word for pair in fields.items() for word in pair)]
    if gone := sorted((old or {}).keys() - new.keys()):
        yield ["HDEL", key, *gone]
