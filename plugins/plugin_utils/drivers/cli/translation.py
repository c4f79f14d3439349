"""A trunk's mappings of tags to VLANs: reading them, choosing them, and changing them in a safe order.

The allowed list names VLANs, and a tag without a mapping is taken for a VLAN's own ID. So where tag 30 is mapped to
VLAN 311, tag 311 may get into that VLAN too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...base.problems import Refusal
from ...model.marker import is_marked, read_marker
from ...model.translation import UNTRANSLATED, Retag, Translation, translated_vlans
from ...model.vlans import Vlans
from ...switch.config import Interface, WantedInterface
from ...switch.driver import cannot_translate
from .settings import ALLOWED_VLANS, DESCRIPTION, MODE, NATIVE_VLAN
from .stanza import Flag, Line, PortTable, Role, Setting, Stanza, When
from .vlan_lists import vlan_lists

_NONE: Vlans = frozenset()


@dataclass(frozen=True)
class Mappings(Setting[Translation]):
    """One line for each tag. `TagSteps` changes them."""

    removes_all: bool = False  # the switch has `no ... all`
    switch: Flag | None = None  # without which they do nothing

    def parse(self, line: str, so_far: Translation) -> tuple[Translation] | None:
        found = line.startswith(self.command) and re.fullmatch(rf"{self.command} ([0-9]{{1,4}}) ([0-9]{{1,4}})", line)
        return (so_far | {Retag(int(found[1]), int(found[2]))},) if found else None

    def show(self, value: Translation) -> list[str]:
        return [f"{self.command} {each.tag} {each.vlan}" for each in sorted(value)]

    def change(self, before: Stanza, after: Stanza) -> Iterator[Line]:
        return iter(())

    def in_effect(self, stanza: Stanza) -> Translation:
        return stanza[self] if stanza[MODE] == "trunk" and self.is_on(stanza) else UNTRANSLATED

    def is_on(self, stanza: Stanza) -> bool:
        return not self.switch or stanza[self.switch]

    def given(self, stanza: Stanza, mappings: Translation) -> Stanza:
        stanza = stanza.having(self, mappings)
        return stanza.having(self.switch, bool(mappings)) if self.switch else stanza


def mappings_setting(command: str) -> Mappings:
    return Mappings("mappings", command, UNTRANSLATED, role=Role.PART)


def noting_tags(row: Mappings, interface: Interface) -> Interface:
    """Fill in what the interface's mappings do."""
    stanza, switching = interface.syntax, interface.switching
    lines = [*row.show(stanza[row]), *(row.switch.show(stanza[row.switch]) if row.switch else ())]
    if not lines:
        return interface
    interface = replace(interface, translated_by=f"`{lines[0]}`", has_odd_tags=True)
    if not (switching and (mappings := row.in_effect(stanza))):
        return interface
    tagged = switching.tagged
    working = frozenset(each for each in mappings if each.vlan in tagged)
    targets = translated_vlans(working)
    translation = frozenset(
        each for each in {each.vlan: each for each in sorted(working)}.values() if each.tag != each.vlan
    )
    is_plain = (
        len(targets) == len(working)
        and all(each.tag in targets or (each in working and each.tag not in tagged) for each in mappings)
        and not any(stanza[NATIVE_VLAN] in (each.tag, each.vlan) for each in mappings)
    )
    return replace(interface, switching=replace(switching, translation=translation), has_odd_tags=not is_plain)


def keeps_tags(current: Interface, wanted: WantedInterface) -> bool:
    """Whether the mappings stay as someone made them: on an uplink, and on a port that is adopted as it is."""
    is_same = wanted.parent == current.parent and wanted.translation == current.translation
    return is_same and not wanted.edge and (wanted.switching == current.switching or not is_marked(wanted.description))


def with_tags(row: Mappings, stanza: Stanza, wanted: WantedInterface) -> Stanza:
    """Give a trunk the wanted mappings, and no others."""
    native = stanza[NATIVE_VLAN]
    if any(native in (each.tag, each.vlan) for each in wanted.translation):
        why = f"the trunk has {native} for its native VLAN, even if nothing is untagged, and that cannot be mapped"
        raise cannot_translate(wanted, why, "Choose another tag.")
    return row.given(stanza, wanted.translation)


def too_many(wanted: WantedInterface, room: int) -> Refusal:
    why = f"that takes {len(wanted.translation)} mappings, and there is room for {room}"
    return cannot_translate(wanted, why, "Translate fewer tags.")


def mappings_row(table: PortTable) -> Mappings | None:
    return next((row for row in table.rows if isinstance(row, Mappings)), None)


def mapped_by_channel(table: PortTable, member: Stanza, channel: Interface | None) -> Vlans:
    """The VLANs that a member lists, and whose tags only its port-channel translates."""
    row = mappings_row(table)
    if not (row and channel and channel.translation) or member[MODE] != "trunk":
        return _NONE
    return translated_vlans(channel.translation - member[row]) & member[ALLOWED_VLANS]


def allowed_lines(verb: str, vlans: Vlans) -> list[str]:
    return [f"{ALLOWED_VLANS.command} {verb} {each}" for each in vlan_lists(vlans)]


class TagSteps:
    """A VLAN is off the allowed list while a mapping to it comes or goes. The others stay up.

    The interface's other lines go between the removals and the additions, and lead from `start` to `goal`.
    """

    def __init__(
        self, table: PortTable, before: Stanza, after: Stanza, *, is_uncertain: bool, joins_for: Vlans
    ) -> None:
        """`is_uncertain` if it may have other mappings than it had. It gets `joins_for` once it is a member."""
        self.lines: list[Line] = [Line(When.JOIN, text, 1) for text in allowed_lines("add", joins_for)]
        self._row, self._after = mappings_row(table), after
        self._withdrawn, self._late = _NONE, joins_for
        if not (row := self._row):
            return
        marker = read_marker(before[DESCRIPTION]) if is_uncertain else None
        is_uncertain = is_uncertain and bool(before[row] or (marker and marker.translates))
        if is_uncertain or before[row] or after[row] or row.is_on(before) != row.is_on(after):
            self._remap(row, before, after, is_uncertain=is_uncertain)

    def start(self, before: Stanza) -> Stanza:
        if self._row and self._row.switch:
            before = before.having(self._row.switch, self._after[self._row.switch])
        return before.having(ALLOWED_VLANS, before[ALLOWED_VLANS] - self._withdrawn) if self._withdrawn else before

    @property
    def goal(self) -> Stanza:
        return self._after.having(ALLOWED_VLANS, self._after[ALLOWED_VLANS] - self._late) if self._late else self._after

    def _remap(self, row: Mappings, before: Stanza, after: Stanza, *, is_uncertain: bool) -> None:
        kept = UNTRANSLATED if is_uncertain else before[row] & after[row]
        working = kept if row.is_on(before) and row.is_on(after) else UNTRANSLATED
        ending, starting = row.in_effect(before) - working, row.in_effect(after) - working
        had, has = (side[ALLOWED_VLANS] if side[MODE] == "trunk" else _NONE for side in (before, after))
        self._withdrawn = had & translated_vlans(ending | starting)
        mapped = translated_vlans(starting).union((each.tag for each in starting), self._withdrawn)
        late = (has & mapped) - (had - self._withdrawn)
        self._late |= late

        removals = [f"no {line}" for line in row.show(before[row] - kept)]
        if (removals or is_uncertain) and row.removes_all and not kept:
            removals = [f"no {row.command} all"]
        additions = row.show(after[row] - kept)
        if row.switch and (is_uncertain or before[row.switch]) and not after[row.switch]:
            removals.append(row.switch.line(False))
        elif row.switch and after[row.switch] and (is_uncertain or not before[row.switch]):
            additions.insert(0, row.switch.line(True))
        self.lines += (Line(When.PREPARE, text, -2) for text in (*allowed_lines("remove", self._withdrawn), *removals))
        self.lines += (Line(When.FINISH, text, 2) for text in (*additions, *allowed_lines("add", late)))
