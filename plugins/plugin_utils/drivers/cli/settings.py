"""The rows that IOS-like families share. A family's table lists these, or variants of them, beside its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...model.vlans import ALL_VLANS, DEFAULT_VLAN, Vlans
from .stanza import Flag, Line, Role, Setting, Stanza, When
from .vlan_lists import SENT_WIDTH, SHOWN_WIDTH, read_vlan_list, vlan_lists

VLAN_ID = "[0-9]{1,4}"


class ChannelGroup(NamedTuple):
    number: int
    mode: str

    @classmethod
    def read(cls, text: str) -> "ChannelGroup":
        number, _, mode = text.partition(" mode ")
        return cls(int(number), mode)

    def __str__(self) -> str:
        return f"{self.number} mode {self.mode}"


@dataclass(frozen=True)
class Description(Setting[str]):
    """Free text, which must stay text on the command line."""

    def show(self, value: str) -> list[str]:
        return [f"{self.command} {value}"] if value else []

    def line(self, value: str) -> str:
        # A ? asks for help and a tab completes, unless Ctrl-V comes first. Only a port's old description has either.
        return super().line(re.sub(r"([?\t])", "\x16\\1", re.sub(r"[\x00-\x08\x0a-\x1f\x7f]", " ", value)))


@dataclass(frozen=True)
class ModeVlan(Setting[int]):
    """A VLAN that counts only in access mode, or only in trunk mode."""

    of_trunk: bool = False

    def change(self, before: Stanza, after: Stanza) -> Iterator[Line]:
        yield Line(_when_for(after, of_trunk=self.of_trunk), self.line(after[self]))


@dataclass(frozen=True)
class AllowedVlans(Setting[Vlans]):
    """A trunk's list, which wraps onto `add` lines."""

    def parse(self, line: str, so_far: Vlans) -> tuple[Vlans] | None:
        found = re.fullmatch(rf"{self.command} (add )?(none|all|[0-9, -]+)", line)
        if not found:
            return None
        vlans = read_vlan_list(found[2])
        return (so_far | vlans if found[1] else vlans,)

    def show(self, value: Vlans) -> list[str]:
        return [] if value == self.default else self._replacing(value, SHOWN_WIDTH)

    def change(self, before: Stanza, after: Stanza) -> Iterator[Line]:
        """Add VLANs before the native VLAN changes, and remove VLANs after, so that the native one stays allowed."""
        when, old, new = _when_for(after, of_trunk=True), before[self], after[self]
        if self._is_edited(before, after):
            yield from (Line(when, f"{self.command} add {vlans}", -1) for vlans in vlan_lists(new - old))
            yield from (Line(when, f"{self.command} remove {vlans}", 1) for vlans in vlan_lists(old - new))
        elif new == self.default:
            yield Line(when, f"no {self.command}", -1)
        else:
            yield from (Line(when, text, -1) for text in self._replacing(new, SENT_WIDTH))

    def on_member(self, member: Stanza, before: Stanza, after: Stanza) -> Vlans:
        old, new = before[self], after[self]
        return (member[self] | (new - old)) - (old - new) if self._is_edited(before, after) else new

    def _is_edited(self, before: Stanza, after: Stanza) -> bool:
        """A live trunk's list is edited, never replaced, so that the VLANs that stay are not interrupted."""
        narrows_in_one_line = before[self] == ALL_VLANS and len(vlan_lists(after[self])) <= 1
        return before[MODE] == after[MODE] == "trunk" and after[self] != ALL_VLANS and not narrows_in_one_line

    def _replacing(self, vlans: Vlans, width: int) -> list[str]:
        first, *rest = vlan_lists(vlans, width) or ["none"]
        return [f"{self.command} {first}", *(f"{self.command} add {more}" for more in rest)]


@dataclass(frozen=True)
class Lines(Setting[frozenset[str]]):
    """Whole lines that we only ever copy or move. Its `argument` is a pattern for their beginnings."""

    def parse(self, line: str, so_far: frozenset[str]) -> tuple[frozenset[str]] | None:
        return (so_far | {line},) if re.match(self.argument, line) else None

    def show(self, value: frozenset[str]) -> list[str]:
        return sorted(value)

    def change(self, before: Stanza, after: Stanza) -> Iterator[Line]:
        for line in sorted(before[self] - after[self]):
            yield Line(self.when, line.removeprefix("no ") if line.startswith("no ") else f"no {line}")
        yield from (Line(self.when, line) for line in sorted(after[self] - before[self]))


def _when_for(after: Stanza, *, of_trunk: bool) -> When:
    return When.NEW_VLANS if (after[MODE] == "trunk") == of_trunk else When.OLD_VLANS


_COPIED_PART: dict[str, Any] = {"role": Role.PART, "copied_to_members": True}
DESCRIPTION = Description("description", "description", "", role=Role.ATTRIBUTE)
SWITCHED = Flag("switched", "switchport", True, when=When.LAYER_2, when_removed=When.JOIN, role=Role.PART)
SHUTDOWN = Flag("shutdown", "shutdown", False, when=When.SHUT, when_removed=When.OPEN, **_COPIED_PART)
MODE = Setting("mode", "switchport mode", "access", when=When.MODE, **_COPIED_PART)
ACCESS_VLAN = ModeVlan("access_vlan", "switchport access vlan", DEFAULT_VLAN, VLAN_ID, int, **_COPIED_PART)
NATIVE_VLAN = ModeVlan(
    "native_vlan", "switchport trunk native vlan", DEFAULT_VLAN, VLAN_ID, int, of_trunk=True, **_COPIED_PART
)
ALLOWED_VLANS = AllowedVlans("allowed_vlans", "switchport trunk allowed vlan", ALL_VLANS, **_COPIED_PART)
MTU: Setting[int | None] = Setting("mtu", "mtu", None, "[0-9]{1,5}", int, refused_on_members=True, **_COPIED_PART)
CHANNEL_GROUP: Setting[ChannelGroup | None] = Setting(
    "channel_group",
    "channel-group",
    None,
    "[0-9]{1,4} mode .+",
    ChannelGroup.read,
    when=When.JOIN,
    shown_last=True,
    role=Role.PART,
)


def pair_id_setting(command: str) -> Setting[int | None]:
    """The ID of an MLAG or a vPC. It joins the other half only once it has the settings that they must share."""
    return Setting("pair_id", command, None, "[0-9]{1,4}", int, when=When.JOIN, shown_last=True, role=Role.ATTRIBUTE)
