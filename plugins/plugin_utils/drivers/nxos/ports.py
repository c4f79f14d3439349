"""The port settings of NX-OS. A port-channel copies its VLANs and MTU to its members, but not its spanning tree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from ...switch.config import Interface
from ..cli.baseline import noting_lines
from ..cli.ports import BLOCKS_KEPT, read_interface
from ..cli.routing import ADDRESSES, VRF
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
    Description,
    Lines,
    pair_id_setting,
)
from ..cli.stanza import Flag, Line, PortTable, Role, Setting, Stanza, When
from ..cli.translation import mappings_setting, noting_tags
from ..cli.traps import barred_by, under_native_tagging
from .baseline import LINE_RULES
from .platform import PortContext

CHANNEL = "port-channel"
LONGEST_DESCRIPTION = 254


@dataclass(frozen=True)
class _Layer(Flag):
    """Each layer has its own default state, so a port that is shut only by default would come up on changing it."""

    def change(self, before: Stanza, after: Stanza) -> Iterator[Line]:
        if before[SHUTDOWN] and after[self]:
            yield Line(When.SHUT, SHUTDOWN.line(True))
        yield from super().change(before, after)


@dataclass(frozen=True)
class _Description(Description):
    """A semicolon after a space would end the command, and nothing quotes it. So none is typed that way.

    A terminal may drop what is beyond ASCII, so that does not keep the two apart.
    """

    def line(self, value: str) -> str:
        text = re.sub("(?<![^!-~])[^!-~]+(?=;)", lambda gap: re.sub(r"[\s\x00-\x1f\x7f]", "", gap[0]), value)
        # The command's own space comes before the text.
        return super().line(f".{text}" if re.match("[^!-~]*;", text) else text)


ONE_COMMAND_DESCRIPTION = _Description(**vars(DESCRIPTION))
VPC = pair_id_setting("vpc")
# On a vPC, the gate sees it in `checked_by_pair`.
PORT_TYPE: Setting[str | None] = Setting(
    "port_type", "spanning-tree port type", None, "edge( trunk)?|network|normal", role=Role.HARMLESS
)
# A port joins only a port-channel that has the same of these.
LINK_LINES = Lines(
    "link", "", frozenset(), "(no )?(speed|duplex|negotiate|flowcontrol|storm-control|medium|priority-flow-control) "
)
# A port loses these on joining, so they go to its port-channel, and come back when it leaves.
CHANNEL_LINES = Lines("channel", "", frozenset(), "spanning-tree (?!port type)|service-policy |(ip|ipv6|mac) port ")
MAPS = Flag("maps", "switchport vlan mapping enable", False, copied_to_members=True, role=Role.PART)
MAPPINGS = replace(mappings_setting("switchport vlan mapping"), copied_to_members=True, removes_all=True, switch=MAPS)

TABLE = PortTable(
    (
        ONE_COMMAND_DESCRIPTION,
        _Layer(**vars(SWITCHED)),
        MODE,
        MAPS,
        MAPPINGS,
        ACCESS_VLAN,
        NATIVE_VLAN,
        ALLOWED_VLANS,
        PORT_TYPE,
        CHANNEL_LINES,
        MTU,
        LINK_LINES,
        replace(VRF, command="vrf member"),
        ADDRESSES,
        CHANNEL_GROUP,
        VPC,
        replace(SHUTDOWN, copied_to_members=False, shown_last=True),
    ),
    indent="  ",
    # No source settles whether it keeps its port-channel's settings, or goes back to its own.
    restated_on_leaving=(MODE, ACCESS_VLAN, NATIVE_VLAN, ALLOWED_VLANS, MTU, PORT_TYPE),
    line_rules=LINE_RULES,
    switched_only="(no )?(spanning-tree|switchport|storm-control|(ip|ipv6|mac) port|ip (dhcp snoop|arp inspect))",
)

PARKED_IN_STYLE = ", native vlan "


@lru_cache(maxsize=BLOCKS_KEPT)
def read_block(name: str, lines: tuple[str, ...], context: PortContext) -> Interface:
    # A static member's line has no mode.
    whole = [f"{line} mode on" if line.removeprefix("channel-group ").isdecimal() else line for line in lines]
    return interface_of(name, context.defaults.parse(TABLE, whole, is_channel=name.startswith(CHANNEL)), context)


def interface_of(name: str, stanza: Stanza, context: PortContext) -> Interface:
    interface = context.defaults.noting_if_untouched(
        TABLE, noting_lines(TABLE, read_interface(TABLE, name, stanza, CHANNEL))
    )
    if name.startswith("mgmt"):
        return replace(interface, switching=None, barred="the management port", is_management=True)
    type_1 = (stanza[MODE], stanza[ACCESS_VLAN], stanza[NATIVE_VLAN], stanza[MTU], stanza[PORT_TYPE], stanza[MAPS])
    # The halves of a vPC must agree on this too, and they get it one after the other.
    guards = {line for line in interface.lines if stanza[VPC] and line.startswith("spanning-tree guard ")}
    return replace(
        noting_tags(MAPPINGS, under_native_tagging(interface, context.native_tagging)),
        link_mode=f"`{MAPS.command}`" if stanza[MAPS] else None,
        risky_lines=interface.risky_lines | guards,
        barred=interface.barred or barred_by(stanza) or context.barred,
        is_peer_link="vpc peer-link" in stanza.others,
        checked_by_pair=type_1 if stanza[VPC] else None,
        style=_style(interface, stanza),
    )


def _style(interface: Interface, stanza: Stanza) -> str:
    """The halves of a vPC must agree even on a native VLAN that they do not carry."""
    style = f"{stanza[MODE]} {stanza[PORT_TYPE] or ''}".strip()
    is_parked = interface.switching and interface.switching.is_all_tagged and stanza[NATIVE_VLAN] != NATIVE_VLAN.default
    return f"{style}{PARKED_IN_STYLE}{stanza[NATIVE_VLAN]}" if is_parked else style
