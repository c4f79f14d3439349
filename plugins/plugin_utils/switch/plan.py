"""The one comparison. A diff, a push, a read-back and a rollback are all plans."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from ..model.portnames import natural_order
from .config import Interface, SwitchConfig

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

    def __bool__(self) -> bool:
        return bool(self.subjects())

    def subjects(self) -> list[str]:
        return [*(f"VLAN {vlan}" for vlan in self.vlans), *self.interfaces]

    def remainder(self, current: SwitchConfig) -> "Plan":
        """What is still to do. Empty after a push that worked."""
        return self._within(plan(current, self.after))

    def undo(self, current: SwitchConfig) -> "Plan":
        return self._within(plan(current, self.before))

    def _within(self, other: "Plan") -> "Plan":
        """Whatever someone else changed meanwhile is neither our failure nor ours to undo."""
        return Plan(
            other.before,
            other.after,
            {name: change for name, change in other.interfaces.items() if name in self.interfaces},
            {vlan: change for vlan, change in other.vlans.items() if vlan in self.vlans},
        )


def plan(before: SwitchConfig, after: SwitchConfig) -> Plan:
    names = sorted(before.interfaces.keys() | after.interfaces.keys(), key=natural_order)
    vlans = sorted(before.vlans.keys() ^ after.vlans.keys())
    return Plan(
        before, after, _changes(names, before.interfaces, after.interfaces), _changes(vlans, before.vlans, after.vlans)
    )


def _changes(
    keys: list[_Key], before: Mapping[_Key, _Thing], after: Mapping[_Key, _Thing]
) -> dict[_Key, Change[_Thing]]:
    return {key: Change(before.get(key), after.get(key)) for key in keys if before.get(key) != after.get(key)}
