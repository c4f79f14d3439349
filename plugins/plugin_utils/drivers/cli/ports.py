"""Between a stanza's shared settings and the planner's view of an interface."""

import re
from collections import defaultdict
from collections.abc import Iterable

from ...model.switching import Switching
from ...model.switchport import Aggregation, Mode
from ...model.vlans import ALL_VLANS, DEFAULT_VLAN, spans
from ...switch.config import Interface, SwitchConfig, WantedInterface
from .routing import is_rail, routing_of
from .settings import (
    ACCESS_VLAN,
    ALLOWED_VLANS,
    CHANNEL_GROUP,
    MODE,
    MTU,
    NATIVE_VLAN,
    SHUTDOWN,
    SWITCHED,
    ChannelGroup,
)
from .stanza import PortTable, Stanza

# A run reads the configuration up to four times, and few blocks differ between those. So each family keeps this many
# interfaces, by all that went into them: the name, the block's lines, and what the rest of the switch says of it.
BLOCKS_KEPT = 4096
_ROUTES = re.compile("ip(v6)? ")
_AGGREGATIONS = {"active": Aggregation.LACP, "passive": Aggregation.LACP, "on": Aggregation.STATIC}


def read_interface(table: PortTable, name: str, stanza: Stanza, channel_prefix: str) -> Interface:
    """The interface as the shared settings describe it. A family adds what its own settings mean."""
    group, is_channel = stanza[CHANNEL_GROUP], name.startswith(channel_prefix)
    # Some switches create a port-channel as a routed one, and a run may have stopped just then.
    is_only_created = is_channel and set(stanza.others) <= {"no ip address"} and not routing_of(stanza)
    return Interface(
        name=name,
        is_channel=is_channel,
        enabled=not stanza[SHUTDOWN],
        switching=_switching(stanza) if stanza[SWITCHED] else None,
        routing=routing_of(stanza),
        parent=f"{channel_prefix}{group.number}" if group else None,
        aggregation=_AGGREGATIONS.get(group.mode) if group else None,
        mtu=stanza[MTU],
        barred=None if stanza[SWITCHED] or is_only_created or is_rail(stanza) else "a routed port",
        is_unaddressed=not (stanza[SWITCHED] or routing_of(stanza) or any(map(_ROUTES.match, stanza.others))),
        syntax=stanza,
        **table.attributes_of(stanza),
    )


def with_settings(table: PortTable, stanza: Stanza, wanted: WantedInterface) -> Stanza:
    """Set what needs no thought: the link, and each attribute that is one line."""
    return table.with_attributes(stanza, wanted).having(SHUTDOWN, not wanted.enabled)


def with_switching(stanza: Stanza, switching: Switching, parked: int = DEFAULT_VLAN) -> Stanza:
    """Set the mode and its VLANs. The other mode's go back to their defaults, so that none is left to wake later.

    A trunk has no untagged VLAN when its list lacks its native VLAN, which is then `parked` if the list lacks that.
    """
    is_trunk = switching.mode is Mode.TRUNK
    untagged = switching.untagged or (DEFAULT_VLAN if parked in switching.vlans else parked)
    return (
        stanza.having(SWITCHED, True)
        .having(MODE, str(switching.mode))
        .having(ACCESS_VLAN, DEFAULT_VLAN if is_trunk else untagged)
        .having(NATIVE_VLAN, untagged if is_trunk else DEFAULT_VLAN)
        .having(ALLOWED_VLANS, switching.vlans if is_trunk else ALL_VLANS)
    )


def parked_vlan(wanted: WantedInterface, config: SwitchConfig) -> int:
    """The native VLAN that someone chose for a trunk so that nothing is untagged. A member has its port-channel's."""
    if wanted.switching and wanted.switching.parked is not None:
        return wanted.switching.parked
    trunk = config.interfaces.get(wanted.parent or wanted.name)
    if not (trunk and trunk.switching and trunk.switching.is_all_tagged):
        return DEFAULT_VLAN
    stanza: Stanza = trunk.syntax
    return stanza[NATIVE_VLAN]


def with_channel_group(stanza: Stanza, wanted: WantedInterface, channel_prefix: str) -> Stanza:
    if not wanted.parent:
        return stanza.having(CHANNEL_GROUP, None)
    mode = "on" if wanted.aggregation is Aggregation.STATIC else "active"
    return stanza.having(CHANNEL_GROUP, ChannelGroup(int(wanted.parent.removeprefix(channel_prefix)), mode))


def port_spans(names: Iterable[str]) -> list[tuple[str, str]]:
    """Ports as runs of their last numbers, each with what comes before those: ("Ethernet1/", "1-4")."""
    numbers = defaultdict(list)
    for name in names:
        stem = name.rstrip("0123456789")
        numbers[stem].append(int(name.removeprefix(stem)))
    return [(stem, span) for stem, taken in numbers.items() for span in spans(taken)]


def _switching(stanza: Stanza) -> Switching:
    if stanza[MODE] != "trunk":
        return Switching(Mode.ACCESS, stanza[ACCESS_VLAN], frozenset({stanza[ACCESS_VLAN]}))
    native, allowed = stanza[NATIVE_VLAN], stanza[ALLOWED_VLANS]
    if native in allowed:
        return Switching(Mode.TRUNK, native, allowed)
    return Switching(Mode.TRUNK, None, allowed, None if native == DEFAULT_VLAN else native)
