"""Two things that a port-channel does to its members: it dictates their MTU, and leaves them its native VLAN."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ...switch.plan import Plan
from .rows import DEFAULT_MTU, Rows, owner_of, table_of, vlan_of
from .snapshot import Snapshot, no_native_key, with_native_set


class MemberMtus:
    """portmgrd applies a port's whole row at any write. On 202411 it restarts swss if a member's MTU is not its team's.

    It reads the row when it gets to it, so while a port-channel's MTU is changing only a row without one is safe.
    """

    def __init__(self, snapshot: Snapshot, new: Rows, mended: Collection[str]) -> None:
        self._new, self._sides = new, (snapshot.config, snapshot.applied, new)
        lingering = snapshot.applied.keys() - snapshot.config.keys() - set(mended)
        # By member, its port-channel's key: until members have left, and from then on.
        self.before = _channels([*snapshot.config, *snapshot.applied])
        self.after = _channels([*new, *lingering])

    def is_changing(self, key: str) -> bool:
        return table_of(key) == "PORTCHANNEL" and len(self._sizes(key)) > 1

    def of(self, channel: str, *, is_settled: bool) -> str | None:
        """What a member's row may have. A port-channel `is_settled` once its new row has been awaited."""
        if is_settled and channel in self._new:
            return self._new[channel].get("mtu", str(DEFAULT_MTU))
        return None if self.is_changing(channel) else min(self._sizes(channel), default=None)

    def _sizes(self, channel: str) -> set[str]:
        return {rows[channel].get("mtu", str(DEFAULT_MTU)) for rows in self._sides if channel in rows}


def _channels(keys: Iterable[str]) -> dict[str, str]:
    return {owner_of(key): f"PORTCHANNEL|{key.split('|')[1]}" for key in keys if table_of(key) == "PORTCHANNEL_MEMBER"}


@dataclass(frozen=True)
class NativeReset:
    """How a port loses a leftover native VLAN. The chip resets that only when an untagged VLAN goes."""

    vlan: int | None  # to be untagged in for a moment, unless its new rows set the native VLAN anyway
    shuts: bool  # meanwhile, since it would be on a VLAN that it has neither before nor after


def native_resets(plan: Plan, snapshot: Snapshot, new: Rows) -> dict[str, NativeReset]:
    resets, are_set = {}, with_native_set(new)
    for name, leftover in snapshot.leftover_natives.items():
        change = plan.interfaces.get(name)
        if not (change and change.before and change.after) or no_native_key(name) in change.after.unapplied:
            continue
        old_parent, parent = change.before.parent, change.after.parent
        stays_routed = f"INTERFACE|{name}" in snapshot.config and f"INTERFACE|{name}" in new
        if stays_routed or (parent and parent == old_parent):
            continue
        had, gets = _vlans(snapshot.config, old_parent or name), _vlans(new, parent or name)
        kept = set() if old_parent else had & gets
        spare = min(gets - kept or had - kept, default=None)
        is_exposed = leftover not in had | gets and not kept
        if name not in are_set:
            resets[name] = NativeReset(spare or leftover, shuts=is_exposed or not spare)
        elif is_exposed:
            resets[name] = NativeReset(None, shuts=True)
    return resets


def _vlans(rows: Rows, name: str) -> set[int]:
    keys = (key for key in rows if table_of(key) == "VLAN_MEMBER" and owner_of(key) == name)
    return {vlan for key in keys if (vlan := vlan_of(key.split("|")[1]))}
