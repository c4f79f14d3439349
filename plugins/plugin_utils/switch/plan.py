"""The one comparison. A diff, a push, a read-back and a rollback are all plans."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

from ..model.attributes import LINES, READ_BACK, Attribute, PortSettings
from ..model.marker import is_marked, read_marker
from ..model.vlans import Vlans
from .config import Gateway, Interface, SwitchConfig
from .kinds import GATEWAYS, KINDS, OPTIONS, PORTS, VLANS, VNIS, VRFS
from .kinds.kind import Key, ObjectKind, Thing
from .overlay import Extension
from .remains import with_remains


@dataclass(frozen=True)
class Change(Generic[Thing]):
    before: Thing | None
    after: Thing | None


Changes = Mapping[Any, Change[Any]]


@dataclass(frozen=True)
class Plan:
    before: SwitchConfig
    after: SwitchConfig
    changes: Mapping[ObjectKind[Any, Any], Changes]
    attributes: Sequence[Attribute]  # those in which ports are compared

    def __bool__(self) -> bool:
        return any(self.changes.values())

    def of(self, kind: ObjectKind[Key, Thing]) -> Mapping[Key, Change[Thing]]:
        return self.changes[kind]

    @property
    def interfaces(self) -> Mapping[str, Change[Interface]]:
        return self.of(PORTS)

    @property
    def vlans(self) -> Mapping[int, Change[str]]:
        return self.of(VLANS)

    @property
    def gateways(self) -> Mapping[int, Change[Gateway]]:
        return self.of(GATEWAYS)

    @property
    def options(self) -> Mapping[str, Change[str]]:
        return self.of(OPTIONS)

    @property
    def touches_overlay(self) -> bool:
        return bool(self.of(VNIS) or self.of(VRFS))

    @property
    def with_lines(self) -> bool:
        return LINES in self.attributes

    def subjects(self) -> list[str]:
        return [kind.subject(key) for kind in KINDS for key in self.of(kind)]

    def in_safe_order(self) -> Iterator[tuple[ObjectKind[Any, Any], Changes]]:
        """The changes, in steps of one kind each. Nothing comes before what it needs, and that does not go too soon."""
        removals = []
        for kind in KINDS:
            arriving = [each.after for each in self.of(kind).values() if each.after is not None]
            gone = {key: each for key, each in self.of(kind).items() if each.after is None}
            late = {key: each for key, each in gone.items() if kind.may_go_last(each.before, arriving)}
            removals.append((kind, late))
            if others := {key: each for key, each in self.of(kind).items() if key not in late}:
                yield kind, others
        yield from ((kind, changes) for kind, changes in reversed(removals) if changes)

    def only(self, kind: ObjectKind[Key, Thing], keys: Iterable[Key]) -> "Plan":
        """With just these changes of this kind, and all those of the others."""
        return replace(self, changes={**self.changes, kind: {key: self.of(kind)[key] for key in keys}})

    def remainder(self, current: SwitchConfig) -> "Plan":
        """What is still to do, which is nothing after a push that worked."""
        return self._between(current, self.after, self.interfaces)

    def lapsed(self, current: SwitchConfig) -> "Plan":
        """What has been undone of a push that was read back. Another run may since have added VLANs to an uplink."""
        uplinks = (name for name, change in self.interfaces.items() if is_growing_uplink(change.before, change.after))
        kept = [name for name in uplinks if _vlans(self.after, name) <= _vlans(current, name)]
        return self.remainder(current).without(kept)

    def undo(self, current: SwitchConfig) -> "Plan":
        """The plan that leads back, from however far this one got."""
        return self._between(current, self.before, dict.fromkeys([*self.interfaces, *self.bystanders()]))

    def rollback(self, current: SwitchConfig) -> "Plan":
        """The undo, without what someone else has since built on: a port-channel's number, a VLAN, an uplink's VLAN."""
        undo = self.undo(current)
        theirs = {name for name in undo.interfaces if self._is_made_by_another(name, current)}
        ours = self.interfaces.keys() - theirs
        others = (name for name, each in current.interfaces.items() if ours.isdisjoint((name, each.parent)))
        needed = frozenset[int]().union(*(self._gained(name, current) for name in others))
        for name in undo.interfaces.keys() & ours:
            change = self.interfaces[name]
            if is_growing_uplink(change.before, change.after) and needed & self._gained(name, current):
                theirs.add(name)
        needed = needed.union(*(self._gained(name, current) for name in theirs))
        vlans = (vlan for vlan, change in undo.vlans.items() if not (change.before is not None and vlan in needed))
        vnis = (vlan for vlan, change in undo.of(VNIS).items() if change.after or vlan not in needed)
        return undo.without(theirs).only(VLANS, vlans).only(VNIS, vnis)

    def overtaken(self, current: SwitchConfig) -> list[str]:
        """What has changed since the plan was made, of all that it touches or relies on."""
        used = frozenset[int]().union(*(_vlans(self.after, name) for name in self.interfaces))
        gone = sorted(used & (self.before.vlans.keys() - current.vlans.keys()))
        channels = (name for name, change in self.interfaces.items() if change.before and change.before.is_channel)
        rejoined = (name for name in channels if _members(current, name) != _members(self.before, name))
        return list(dict.fromkeys([*self.undo(current).subjects(), *rejoined, *(f"VLAN {vlan}" for vlan in gone)]))

    def without(self, interfaces: Collection[str]) -> "Plan":
        return self.only(PORTS, (name for name in self.interfaces if name not in interfaces))

    def bystanders(self) -> list[str]:
        """Members that are to stay as they are, but to which the switch may copy their port-channel's new lines."""
        ports = self.before.interfaces.values() if self.with_lines else ()
        return [port.name for port in ports if port.parent in self.interfaces and port.name not in self.interfaces]

    def advice_on_lines(self, current: SwitchConfig) -> str:
        """The end of a failed read-back's message, if the switch does not show a baseline's line as it was sent."""
        for name, change in self.interfaces.items():
            if self.with_lines and change.after and (shown := current.interfaces.get(name)):
                for line in sorted(_lines(change.after) - _lines(change.before) - _lines(shown)):
                    return (
                        f" ({name} does not show `{line}`: write the baseline's line as the switch shows it, "
                        "or leave it out if it is a default)"
                    )
        return ""

    def _is_made_by_another(self, name: str, current: SwitchConfig) -> bool:
        """Whether a port-channel that this plan was to create bears another marker, or has a stranger as a member."""
        if name in self.before.interfaces or name not in current.interfaces:
            return False
        marker, ours = (read_marker(config.interfaces[name].description) for config in (current, self.after))
        is_anothers = bool(marker and ours and (marker.fabric, marker.uuid) != (ours.fabric, ours.uuid))
        return is_anothers or not _members(current, name) <= self.interfaces.keys()

    def _gained(self, name: str, current: SwitchConfig) -> Vlans:
        return _vlans(current, name) - _vlans(self.before, name)

    def _between(self, before: SwitchConfig, after: SwitchConfig, interfaces: Iterable[str]) -> "Plan":
        """Compare only what this plan touches: what others changed meanwhile is not our failure, nor ours to undo."""
        for kind in (VNIS, VRFS) if self.touches_overlay else ():
            sides = ((key, side) for key, each in self.changes[kind].items() for side in (each.before, each.after))
            before = with_remains(before, self.before, kind, ((key, side) for key, side in sides if side))
        return _compare(before, after, {**self.changes, PORTS: interfaces}, self.attributes)


def plan(before: SwitchConfig, after: SwitchConfig, attributes: Sequence[Attribute] = READ_BACK) -> Plan:
    keys = {kind: kind.in_order({*kind.of(before), *kind.of(after)}) for kind in KINDS}
    return _compare(before, after, keys, attributes)


def _compare(
    before: SwitchConfig,
    after: SwitchConfig,
    keys: Mapping[ObjectKind[Any, Any], Iterable[Any]],
    attributes: Sequence[Attribute],
) -> Plan:
    changes = {}
    for kind in KINDS:
        old, new = kind.of(before), kind.of(after)
        sides = ((key, old.get(key), new.get(key)) for key in keys[kind])
        changes[kind] = {
            key: Change(shown, wanted)
            for key, shown, wanted in sides
            if kind.differs(shown, wanted, attributes) or _unapplied(shown) - _unapplied(wanted)
        }
    return Plan(before, after, changes, attributes)


def _unapplied(thing: object) -> frozenset[str]:
    """It counts one way only, since a rollback need not bring a fault back."""
    return thing.unapplied if isinstance(thing, Interface | Gateway | Extension) else frozenset()


def is_growing_uplink(before: PortSettings | None, after: PortSettings | None) -> bool:
    """Whether a trunk that is not ours gains VLANs, which only an uplink does."""
    if not (before and after and after.switching):
        return False
    return after.switching.extends(before.switching) and not is_marked(after.description)


def _vlans(config: SwitchConfig, name: str) -> Vlans:
    switching = config.switching_of(name) if name in config.interfaces else None
    return switching.vlans if switching else frozenset()


def _members(config: SwitchConfig, channel: str) -> set[str]:
    return {member.name for member in config.members(channel)}


def _lines(interface: Interface | None) -> set[str]:
    return set(interface.lines if interface else ())
