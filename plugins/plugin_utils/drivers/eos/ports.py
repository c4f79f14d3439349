"""The port settings of EOS. A port-channel copies nothing to its members, whose own VLAN lines lie dormant."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from ...model.vlans import DEFAULT_VLAN, Vlans
from ...switch.config import Interface
from ..cli.baseline import noting_lines
from ..cli.ports import BLOCKS_KEPT, read_interface
from ..cli.routing import ADDRESSES, VRF
from ..cli.sections import number
from ..cli.settings import (
    ACCESS_VLAN,
    ALLOWED_VLANS,
    CHANNEL_GROUP,
    DESCRIPTION,
    MODE,
    MTU,
    NATIVE_VLAN,
    SHUTDOWN,
    SWITCHED,
    ModeVlan,
    pair_id_setting,
)
from ..cli.stanza import Line, PortTable, Role, Setting, Stanza
from ..cli.translation import mappings_setting, noting_tags
from ..cli.traps import barred_by
from .baseline import LINE_RULES
from .platform import PortContext

CHANNEL = "Port-Channel"
LONGEST_DESCRIPTION = 254
PARKED_IN_STYLE = "native vlan "
_TAGGED_HEADER = 18
NO_NATIVE_VLAN = 0  # `tag` in the place of the native VLAN's ID: the trunk drops untagged frames, whatever it carries


@dataclass(frozen=True)
class _NativeVlan(ModeVlan):
    """Arista's manual has `tag` as one more value of this line. A release that keeps both is read and changed alike."""

    def parse(self, line: str, so_far: int) -> tuple[int] | None:
        if line == self.line(NO_NATIVE_VLAN):
            return (NO_NATIVE_VLAN,)
        found = super().parse(line, so_far)
        return (so_far,) if found and so_far == NO_NATIVE_VLAN else found

    def line(self, value: int) -> str:
        return f"{self.command} tag" if value == NO_NATIVE_VLAN else super().line(value)

    def change(self, before: Stanza, after: Stanza) -> Iterator[Line]:
        for line in super().change(before, after):
            if NO_NATIVE_VLAN in (before[self], after[self]) and self.default not in (before[self], after[self]):
                yield line._replace(text=self.line(self.default))
            yield line


MLAG = pair_id_setting("mlag")
# Its value is edge, network, normal or auto. A bare `spanning-tree portfast` is edge, on a trunk too.
PORTFAST: Setting[str | None] = Setting(
    "portfast",
    "spanning-tree portfast",
    None,
    "(edge|network|normal|auto)?",
    read=lambda text: text or "edge",
    spell=lambda kind: "" if kind == "edge" else str(kind),
    shown_last=True,
    role=Role.HARMLESS,
)
MAPPINGS = mappings_setting("switchport vlan translation")
VLAN_ROWS: tuple[Setting[Any], ...] = (ACCESS_VLAN, _NativeVlan(**vars(NATIVE_VLAN)), ALLOWED_VLANS, MODE, MAPPINGS)
_ROWS: tuple[Setting[Any], ...] = (
    DESCRIPTION,
    SHUTDOWN,
    MTU,
    *VLAN_ROWS,
    SWITCHED,
    VRF,
    ADDRESSES,
    CHANNEL_GROUP,
    MLAG,
    PORTFAST,
)
TABLE = PortTable(
    tuple(replace(row, copied_to_members=False, refused_on_members=False) for row in _ROWS),
    "   ",
    line_rules=LINE_RULES,
    resets_by_default=True,
    switched_only="spanning-tree ",
    is_live=False,
)


@lru_cache(maxsize=BLOCKS_KEPT)
def read_block(name: str, lines: tuple[str, ...], context: PortContext) -> Interface:
    return interface_of(name, context.defaults.parse(TABLE, lines, is_channel=name.startswith(CHANNEL)), context)


def interface_of(name: str, stanza: Stanza, context: PortContext) -> Interface:
    interface = context.defaults.noting_if_untouched(
        TABLE, noting_lines(TABLE, read_interface(TABLE, name, stanza, CHANNEL))
    )
    if name.startswith("Management"):
        return replace(interface, switching=None, barred="the management port", is_management=True)
    interface = noting_tags(MAPPINGS, interface)
    parked = interface.switching.parked if interface.switching and interface.is_channel else None
    return replace(
        interface,
        switching=None if interface.parent else interface.switching,
        has_odd_tags=interface.has_odd_tags or bool(interface.parent and interface.translated_by),
        fallback_vlans=_fallback_vlans(interface, context),
        mtu=_switched_mtu(stanza) if stanza[SWITCHED] else interface.mtu,
        barred=interface.barred or barred_by(stanza) or context.barred,
        is_peer_link=context.is_peer_link,
        # The halves of an MLAG are to agree even on a native VLAN that they do not carry.
        style=None if parked is None else f"{PARKED_IN_STYLE}{parked}",
    )


def _fallback_vlans(port: Interface, context: PortContext) -> Vlans:
    """Without the default VLAN, which a member has only for want of any line."""
    falls_back = port.parent in context.falling_back
    return port.switching.vlans - {DEFAULT_VLAN} if falls_back and port.switching else frozenset()


def _switched_mtu(stanza: Stanza) -> int | None:
    """`mtu` bounds only what is routed. `l2 mtu`, which some models have and we never set, counts a tagged header."""
    frame = number(stanza.others, "l2 mtu #")
    return frame - _TAGGED_HEADER if frame else None
