"""VLAN lists on a command line, which has a limited length."""

import re
from collections.abc import Iterable

from ...model.vlans import ALL_VLANS, Vlans, parse_vlans, spans

SENT_WIDTH = 200  # a line may have about 250 characters
SHOWN_WIDTH = 48  # where a switch wraps the list when it shows it


def read_vlan_list(text: str) -> Vlans:
    if text == "none":
        return frozenset()
    return ALL_VLANS if text == "all" else parse_vlans(text)


def declared_vlans(headings: Iterable[str]) -> Vlans:
    """The VLANs of a configuration's `vlan` lines."""
    lists = (found[1] for heading in headings if (found := re.fullmatch(r"vlan ([0-9][0-9,-]*)", heading)))
    return frozenset(vlan for each in lists for vlan in read_vlan_list(each))


def vlan_lists(vlans: Iterable[int], width: int = SENT_WIDTH) -> list[str]:
    """Spell the VLANs in as few lists as fit the width."""
    lists: list[str] = []
    for span in spans(vlans):
        if lists and len(lists[-1]) + len(span) < width:
            lists[-1] += f",{span}"
        else:
            lists.append(span)
    return lists
