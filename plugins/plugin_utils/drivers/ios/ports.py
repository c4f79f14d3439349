"""The port settings of IOS, and what a block of them means."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from ...model.switching import Switching
from ...model.switchport import Mode
from ...model.vlans import ALL_VLANS, DEFAULT_VLAN
from ...switch.config import Interface
from ..cli.baseline import noting_lines
from ..cli.ports import port_spans, read_interface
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
)
from ..cli.stanza import Flag, PortTable, Role, Setting, Stanza, When
from ..cli.translation import mappings_setting, noting_tags
from ..cli.traps import barred_by, native_tagging, under_native_tagging
from .baseline import LINE_RULES

CHANNEL = "Port-channel"
LONGEST_DESCRIPTION = 200
_DYNAMIC_MODE = replace(MODE, default="dynamic auto")
ENCAPSULATION = Setting(
    "encapsulation",
    "switchport trunk encapsulation",
    "negotiate",
    r"\w+",
    when=When.PREPARE,
    when_removed=When.FINISH,
    copied_to_members=True,
    role=Role.PART,
)
# It forbids a dynamic mode, so it comes after the mode and goes before it.
NONEGOTIATE = Flag("nonegotiate", "switchport nonegotiate", False, when_removed=When.PREPARE, copied_to_members=True)
# Its value is edge, trunk, network or disable, however the release spells those.
PORTFAST: Setting[str | None] = Setting(
    "portfast",
    "spanning-tree portfast",
    None,
    "(edge ?)?(trunk|network|disable)?",
    read=lambda text: text.removeprefix("edge").strip() or "edge",
    when=When.PREPARE,
    shown_last=True,
    role=Role.HARMLESS,
)

MAPPINGS = replace(mappings_setting("switchport vlan mapping"), removes_all=True)
_IP_LINE = re.compile(r"(no )?ip address|(ip )?vrf forwarding")
_MANAGEMENT_PORT = re.compile(r"FastEthernet[01]|GigabitEthernet0(/0)?")
_RANGES_PER_LINE = 5


@cache
def port_table(*, edge_keyword: bool) -> PortTable:
    """The table of a release that spells portfast with `edge`, or of one that does not. Each reads both spellings."""
    spellings: dict[str | None, str] = {"trunk": "edge trunk"} if edge_keyword else {"edge": ""}
    return PortTable(
        (
            DESCRIPTION,
            SWITCHED,
            ACCESS_VLAN,
            ENCAPSULATION,
            NATIVE_VLAN,
            ALLOWED_VLANS,
            _DYNAMIC_MODE,
            NONEGOTIATE,
            MAPPINGS,
            MTU,
            SHUTDOWN,
            replace(PORTFAST, spell=lambda kind: spellings.get(kind, str(kind))),
            CHANNEL_GROUP,
        ),
        line_rules=LINE_RULES,
    )


def parse_stanza(lines: Sequence[str]) -> Stanza:
    stanza = port_table(edge_keyword=False).parse(lines)
    # A port that can only route, such as the management port, shows no `no switchport`.
    if not any(line.startswith("switchport") for line in lines) and any(map(_IP_LINE.match, stanza.others)):
        return stanza.having(SWITCHED, False)
    return stanza


def interface_of(name: str, stanza: Stanza, switch_wide: Iterable[str]) -> Interface:
    """What the block means on a switch that has these options."""
    table = port_table(edge_keyword=False)
    interface = noting_lines(table, read_interface(table, name, stanza, CHANNEL))
    if not interface.switching:
        is_management = bool(_MANAGEMENT_PORT.fullmatch(name))
        return replace(interface, barred="the management port", is_management=True) if is_management else interface
    if interface.switching.mode is Mode.ACCESS and _may_negotiate_a_trunk(stanza):
        switching = Switching(Mode.TRUNK, stanza[NATIVE_VLAN], stanza[ALLOWED_VLANS] | interface.switching.vlans)
        interface = replace(interface, switching=switching)
    else:
        interface = under_native_tagging(interface, native_tagging(switch_wide))
    return replace(noting_tags(MAPPINGS, interface), barred=barred_by(stanza))


def interface_ranges(names: list[str]) -> list[str]:
    """What follows `interface` to select these ports, in as few lines as IOS allows."""
    parts = [stem + span.replace("-", " - ") for stem, span in port_spans(names)]
    return ["range " + " , ".join(parts[at : at + _RANGES_PER_LINE]) for at in range(0, len(parts), _RANGES_PER_LINE)]


def _may_negotiate_a_trunk(stanza: Stanza) -> bool:
    """Whether someone set the port up to become a trunk by DTP, so that it may well be one."""
    has_trunk_settings = len(stanza[ALLOWED_VLANS]) < len(ALL_VLANS) or stanza[NATIVE_VLAN] != DEFAULT_VLAN
    return stanza[MODE] != "access" and (stanza[MODE] != _DYNAMIC_MODE.default or has_trunk_settings)
