"""Which tags a Catalyst can translate, by Cisco's guide for the 9000 series.

It asks that a mapping's target exist and be allowed on the trunk, so no mapping can keep a VLAN's own ID out.
"""

from collections.abc import Mapping

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.translation import translated_vlans
from ...model.vlans import DEFAULT_VLAN, Vlans
from ...switch.config import SwitchConfig, WantedInterface
from ...switch.driver import cannot_translate
from ..cli.stanza import Stanza
from ..cli.translation import too_many, with_tags
from .platform import Platform
from .ports import MAPPINGS
from .vlans import RESERVED_VLANS

_MOST_MAPPINGS = 512  # on the whole switch


def with_mappings(
    stanza: Stanza, wanted: WantedInterface, config: SwitchConfig, platform: Platform, as_read: Mapping[str, int]
) -> Stanza:
    """`as_read` is how many mappings each interface had."""
    if not wanted.translation:
        return with_tags(MAPPINGS, stanza, wanted)
    if not (platform.is_catalyst_9000 and platform.version >= (16, 11)):
        raise cannot_translate(wanted, "only a Catalyst 9000 translates tags, from IOS-XE 16.11 on")
    if platform.licence == "network-essentials":
        raise cannot_translate(wanted, "that needs the licence network-advantage", "Have that licensed.")
    never = frozenset({DEFAULT_VLAN, *RESERVED_VLANS})
    if barred := never.intersection(number for each in wanted.translation for number in (each.tag, each.vlan)):
        raise cannot_translate(wanted, f"IOS maps nothing from or to {min(barred)}", "Use IDs outside 1 and 1002-1005.")
    if unfit := translated_vlans(wanted.translation) & _unmappable(config):
        why = f"IOS maps no tag to a VLAN that it routes or has in EVPN, as it does VLAN {min(unfit)}"
        raise cannot_translate(wanted, why, "Put that VLAN's gateway on another switch.")
    had, stanza = len(stanza[MAPPINGS]), with_tags(MAPPINGS, stanza, wanted)
    # What another port gives up in this plan may go only after this port's lines have come.
    counts = {name: max(len(each.syntax[MAPPINGS]), as_read.get(name, 0)) for name, each in config.interfaces.items()}
    room = max(had, _MOST_MAPPINGS - sum(count for name, count in {**as_read, **counts}.items() if name != wanted.name))
    if len(stanza[MAPPINGS]) > room:
        raise too_many(wanted, room)
    return stanza


def require_unmapped(vlan: int, config: SwitchConfig) -> None:
    """Refuse a gateway that would stop the mappings to its VLAN."""
    for port in config.interfaces.values():
        if vlan in translated_vlans(port.translation):
            message = f"{port.name} translates a tag to VLAN {vlan}, and IOS cannot also route that VLAN"
            raise Refusal(
                Code.SWITCH_LIMIT, message, "Put the gateway on another switch, or give the VLAN its own tag."
            )


def _unmappable(config: SwitchConfig) -> Vlans:
    return frozenset(vlan for vlan, each in config.gateways.items() if each.routers).union(config.vlans_with_vni or ())
