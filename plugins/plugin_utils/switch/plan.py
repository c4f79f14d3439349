"""The one comparison. A diff, a push, a read-back and a rollback are all plans."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from ..model.marker import is_as_typed, is_marked, read_marker
from ..model.portnames import natural_order
from ..model.vlans import Vlans
from .config import Gateway, Interface, SwitchConfig

_Key = TypeVar("_Key")
_Thing = TypeVar("_Thing")


@dataclass(frozen=True)
class Change(Generic[_Thing]):
    before: _Thing | None
    after: _Thing | None


@dataclass(frozen=True)
class Plan:
    before: SwitchConfig
    after: SwitchConfig
    interfaces: Mapping[str, Change[Interface]]
    vlans: Mapping[int, Change[str]]
    gateways: Mapping[int, Change[Gateway]]
    options: Mapping[str, Change[str]]
    with_lines: bool = False  # there is a baseline, so interfaces also differ by their `other_lines`

    def __bool__(self) -> bool:
        return bool(self.subjects())

    def subjects(self) -> list[str]:
        gateways = (f"the gateway of VLAN {vlan}" for vlan in self.gateways)
        return [*(f"VLAN {vlan}" for vlan in self.vlans), *self.options, *self.interfaces, *gateways]

    def remainder(self, current: SwitchConfig) -> "Plan":
        """What is still to do, which is nothing after a push that worked."""
        return self._between(current, self.after, self.interfaces)

    def lapsed(self, current: SwitchConfig) -> "Plan":
        """What has been undone of a push that was read back. Another run may since have added VLANs to an uplink."""
        uplinks = (name for name, change in self.interfaces.items() if _is_growing_uplink(change))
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
            if _is_growing_uplink(self.interfaces[name]) and needed & self._gained(name, current):
                theirs.add(name)
        needed = needed.union(*(self._gained(name, current) for name in theirs))
        vlans = {
            vlan: change for vlan, change in undo.vlans.items() if not (change.before is not None and vlan in needed)
        }
        return replace(undo.without(theirs), vlans=vlans)

    def overtaken(self, current: SwitchConfig) -> list[str]:
        """What has changed since the plan was made, of all that it touches or relies on."""
        used = frozenset[int]().union(*(_vlans(self.after, name) for name in self.interfaces))
        gone = sorted(used & (self.before.vlans.keys() - current.vlans.keys()))
        channels = (name for name, change in self.interfaces.items() if change.before and change.before.is_channel)
        rejoined = (name for name in channels if _members(current, name) != _members(self.before, name))
        return list(dict.fromkeys([*self.undo(current).subjects(), *rejoined, *(f"VLAN {vlan}" for vlan in gone)]))

    def without(self, interfaces: Collection[str]) -> "Plan":
        return replace(
            self, interfaces={name: each for name, each in self.interfaces.items() if name not in interfaces}
        )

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
        return _compare(before, after, interfaces, self.vlans, self.gateways, self.options, with_lines=self.with_lines)


def plan(before: SwitchConfig, after: SwitchConfig, *, with_lines: bool = False) -> Plan:
    return _compare(
        before,
        after,
        sorted({*before.interfaces, *after.interfaces}, key=natural_order),
        sorted({*before.vlans, *after.vlans}),
        sorted({*before.gateways, *after.gateways}),
        sorted({*before.options, *after.options}),
        with_lines=with_lines,
    )


def _compare(
    before: SwitchConfig,
    after: SwitchConfig,
    interfaces: Iterable[str],
    vlans: Iterable[int],
    gateways: Iterable[int],
    options: Iterable[str],
    *,
    with_lines: bool,
) -> Plan:
    pairs = ((name, before.interfaces.get(name), after.interfaces.get(name)) for name in interfaces)
    return Plan(
        before,
        after,
        {
            name: Change(old, new)
            for name, old, new in pairs
            if _differs(old, new) or (with_lines and _lines(old) != _lines(new))
        },
        _changes(
            [vlan for vlan in vlans if (vlan in before.vlans) != (vlan in after.vlans)], before.vlans, after.vlans
        ),
        _changes(gateways, before.gateways, after.gateways),
        _changes(options, before.options, after.options),
        with_lines,
    )


def _differs(shown: Interface | None, wanted: Interface | None) -> bool:
    """To send a description again would not bring back what the terminal has dropped of it."""
    if shown == wanted:
        return False
    if shown and wanted and is_as_typed(shown.description, wanted.description):
        return replace(shown, description=wanted.description) != wanted
    return True


def _is_growing_uplink(change: Change[Interface]) -> bool:
    before, after = change.before, change.after
    return bool(
        before
        and after
        and after.switching
        and after.switching.extends(before.switching)
        and not is_marked(after.description)
    )


def _vlans(config: SwitchConfig, name: str) -> Vlans:
    switching = config.switching_of(name) if name in config.interfaces else None
    return switching.vlans if switching else frozenset()


def _members(config: SwitchConfig, channel: str) -> set[str]:
    return {member.name for member in config.members(channel)}


def _lines(interface: Interface | None) -> set[str]:
    return set(interface.other_lines if interface else ())


def _changes(
    keys: Iterable[_Key], before: Mapping[_Key, _Thing], after: Mapping[_Key, _Thing]
) -> dict[_Key, Change[_Thing]]:
    return {key: Change(before.get(key), after.get(key)) for key in keys if before.get(key) != after.get(key)}
