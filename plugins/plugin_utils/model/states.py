"""What an interface does, in no vendor's words. The journal stores it, as docs/formats.md defines."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .marker import UndoneChange, is_as_typed, read_marker
from .switchport import Aggregation, Mode
from .vlans import Vlans, format_vlans, parse_vlans

_COMPARED_REMARK = 16


@dataclass(frozen=True)
class State:
    """It has only what we model, so no line of a switch's own, which might hold a secret, gets into it."""

    description: str = ""
    enabled: bool = True
    mode: Mode | None = None  # None on a member, which carries what its port-channel does
    untagged: int | None = None
    tagged: str = ""  # as in 200,300-310
    mtu: int | None = None
    channel: str | None = None  # that it is a member of
    members: tuple[str, ...] | None = None  # None unless it is a port-channel
    aggregation: Aggregation | None = None
    pair_id: int | None = None
    segment: str | None = None  # an ESI-LAG's segment ID, system ID and key
    routers: tuple[str, ...] | None = None  # None unless it is a gateway

    @property
    def vlans(self) -> Vlans:
        return parse_vlans(self.tagged) | {self.untagged} if self.untagged else parse_vlans(self.tagged)


@dataclass(frozen=True)
class Restoration:
    """One interface of a change that is to be undone. None is a port-channel that does not exist."""

    name: str
    left_as: State | None
    back_to: State | None
    kept_from: UndoneChange | None = None  # None if only descriptions go back, which any run may change again
    later_change: str | None = None  # the ID of the last change of it since, if the journal has one
    is_undone: bool = False  # that later change was this very undo
    # Its states before and after the last change of it, if that was this change or its undo, and did not finish.
    unfinished: tuple[State | None, ...] = ()

    def may_start_from(self, now: State | None) -> bool:
        """Whether the change, or an undo of it that was cut short, explains the state that the interface has now."""
        now, unfinished = settings_of(now), [settings_of(state) for state in self.unfinished]
        left_as = settings_of(self.left_as)
        if now and left_as and is_as_typed(now.description, left_as.description):
            now = replace(now, description=left_as.description)
        if now == left_as or now in unfinished:
            return True
        ends = [vars(state) for state in unfinished if state]
        return now is not None and all(any(end[name] == value for end in ends) for name, value in vars(now).items())


def settings_of(state: State | None) -> State | None:
    """The state without its marker's record of tenants, which runs keep up to date and no undo takes back."""
    if not (state and (marker := read_marker(state.description))):
        return state
    bare = replace(marker, tenant=None, deployment=None, former=None, staged_at=None)
    # The record takes its room from the remark.
    return replace(state, description=replace(bare, remark=bare.remark[:_COMPARED_REMARK]).description(sys.maxsize))


def differences(before: State | None, after: State | None) -> str:
    """What changes apart from the description, as in `VLAN 100 → 120`, or nothing."""
    if not after:
        return "removed"
    if not before:
        return ", ".join(["created", *_settings(after)])
    return ", ".join(_changes(before, after))


def _settings(state: State) -> Iterator[str]:
    if state.mode:
        yield _carried(state)
    if state.mtu:
        yield f"MTU {state.mtu}"
    yield from filter(None, (state.aggregation, state.pair_id and f"ID {state.pair_id}", *(state.routers or ())))


def _changes(before: State, after: State) -> Iterator[str]:
    if before.channel != after.channel:
        yield from (f"leaves {before.channel}",) if before.channel else ()
        yield from (f"joins {after.channel}",) if after.channel else ()
    if after.mode:
        yield from _vlan_changes(before, after)
    for name, old, new in (
        ("MTU", before.mtu, after.mtu),
        ("aggregation", before.aggregation, after.aggregation),
        ("ID", before.pair_id or before.segment, after.pair_id or after.segment),
        ("addresses", " ".join(before.routers or ()), " ".join(after.routers or ())),
    ):
        if old != new and not after.channel:
            yield f"{name} {old or 'default'} → {new or 'default'}"
    if before.enabled != after.enabled:
        yield "comes up" if after.enabled else "is shut"


def _vlan_changes(before: State, after: State) -> Iterator[str]:
    if before.mode is not after.mode:
        yield f"{_carried(before)} → {_carried(after)}" if before.mode else _carried(after)
        return
    if before.untagged != after.untagged:
        word = "VLAN" if after.mode is Mode.ACCESS else "untagged"
        yield f"{word} {before.untagged or 'none'} → {after.untagged or 'none'}"
    old, new = parse_vlans(before.tagged), parse_vlans(after.tagged)
    if words := [f"{sign}{format_vlans(vlans)}" for sign, vlans in (("+", new - old), ("-", old - new)) if vlans]:
        yield f"tagged {' '.join(words)}"


def _carried(state: State) -> str:
    if state.mode is Mode.ACCESS:
        return f"VLAN {state.untagged}"
    return f"untagged {state.untagged or 'none'} with tagged {state.tagged or 'none'}"
