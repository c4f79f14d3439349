"""An interface's settings in the form that the journal and the report store, as docs/reference/results.md has it."""

import sys
from dataclasses import dataclass, field, fields, replace

from ..base.codec import LEFT_OUT_IF_NONE
from .attributes import ATTRIBUTES, OWN, PortSettings
from .marker import UndoneChange, is_as_typed, read_marker
from .overlay import OverlayState
from .routing import Routing
from .switchport import Aggregation, Mode
from .vlans import Vlans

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
    overlay: OverlayState | None = field(default=None, metadata=LEFT_OUT_IF_NONE)  # of a VLAN's VNI or a VRF
    routing: Routing | None = field(default=None, metadata=LEFT_OUT_IF_NONE)
    # As of a Switching. The records of 0.2.0 lack it, so it is not compared.
    parked: int | None = field(default=None, compare=False, metadata=LEFT_OUT_IF_NONE)
    translation: str | None = field(default=None, metadata=LEFT_OUT_IF_NONE)  # tags with their VLANs, as in 30:311

    @classmethod
    def of(cls, settings: PortSettings, members: tuple[str, ...] | None = None) -> "State":
        rows = OWN if settings.parent else ATTRIBUTES
        return cls(members=members, **{key: value for row in rows for key, value in row.stored(settings).items()})

    @property
    def settings(self) -> PortSettings:
        """A member's lack those of its port-channel."""
        return PortSettings(**{row.name: row.restored(self) for row in ATTRIBUTES})

    @property
    def vlans(self) -> Vlans:
        return self.settings.vlans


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
    is_verbatim: bool = False  # no change is undone: the switch has lost this state, with its record of tenants

    def may_start_from(self, now: State | None) -> bool:
        """Whether the change, or an undo of it that was cut short, explains the state that the interface has now."""
        now, left_as, *unfinished = map(_as_compared, (now, self.left_as, *self.unfinished))
        if now and left_as and is_as_typed(now.description, left_as.description):
            now = replace(now, description=left_as.description)
        if now == left_as or now in unfinished:
            return True
        ends = [vars(state) for state in unfinished if state]
        compared = (each.name for each in fields(State) if each.compare)
        return now is not None and all(any(end[name] == getattr(now, name) for end in ends) for name in compared)


def without_tenants(state: State | None) -> State | None:
    """The state without its marker's record of tenants, which runs keep up to date and no undo takes back."""
    if not (state and (marker := read_marker(state.description))):
        return state
    bare = replace(marker, tenant=None, deployment=None, former=None, staged_at=None, revision=None)
    # The record takes its room from the remark.
    return replace(state, description=replace(bare, remark=bare.remark[:_COMPARED_REMARK]).description(sys.maxsize))


def _as_compared(state: State | None) -> State | None:
    """The undo of a later change leaves an interface as this one did, but for naming that change in its marker."""
    if (state := without_tenants(state)) and (marker := read_marker(state.description)):
        return replace(state, description=replace(marker, undone=None).description(sys.maxsize))
    return state


def differences(before: State | None, after: State | None) -> str:
    """What changes apart from the description, as in `VLAN 100 → 120`, or nothing."""
    if not after:
        return "removed"
    if after.overlay:
        old_overlay = before.overlay if before else "created,"
        return "" if old_overlay == after.overlay else f"{old_overlay}{' →' if before else ''} {after.overlay}"
    new = after.settings
    if not before:
        words = (row.words_for_new(new) for row in ATTRIBUTES)
        return ", ".join(["created", *filter(None, words), *(after.routers or ())])
    old = before.settings
    changes = [words for row in (OWN if new.parent else ATTRIBUTES) for words in row.words_for_change(old, new)]
    old_routers, new_routers = (" ".join(each.routers or ()) or "default" for each in (before, after))
    if old_routers != new_routers:
        changes.append(f"addresses {old_routers} → {new_routers}")
    return ", ".join(changes)
