"""What an EOS configuration says of the switch as a whole, as far as that bears on its ports."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ....model.vlans import Vlans
from ...config import PairSetup
from ..cli.defaults import PortDefaults
from ..cli.sections import Sections, argument, with_subinterfaces
from ..cli.vlan_lists import declared_vlans, read_vlan_list

_MLAG = "mlag configuration"
_MLAG_NEEDS = ("domain-id", "local-interface", "peer-address", "peer-link")
_VNI = re.compile(r"vxlan vlan (?:add )?([0-9,-]+) vni [0-9.,-]+")


@dataclass(frozen=True)
class Platform:
    defaults: PortDefaults
    peer_link: str | None
    trunk_groups: Mapping[int, str]  # the VLANs that pass only on the trunks of a group, each with one of its groups
    with_subinterfaces: frozenset[str]
    has_virtual_router_mac: bool


def read_platform(sections: Sections) -> Platform:
    shuts = " shutdown" in sections.get("interface defaults", ())
    groups = {heading: group for heading, body in sections.items() if (group := argument(body, "trunk group"))}
    profiles = {
        heading.removeprefix("interface "): [line.removeprefix("command ") for line in body]
        for heading, body in sections.items()
        if heading.startswith("interface profile ")
    }
    return Platform(
        defaults=PortDefaults("switchport default mode routed" not in sections, shuts, shuts, profiles),
        peer_link=argument(sections.get(_MLAG, ()), "peer-link"),
        trunk_groups={vlan: group for heading, group in groups.items() for vlan in declared_vlans([heading])},
        with_subinterfaces=with_subinterfaces(sections),
        has_virtual_router_mac=argument(sections, "ip virtual-router mac-address") is not None,
    )


def read_pair_setup(sections: Sections) -> PairSetup:
    body = sections.get(_MLAG)
    if body is None:
        return PairSetup("", (f"`{_MLAG}`",))
    missing = [f"`{command}` under `{_MLAG}`" for command in _MLAG_NEEDS if not argument(body, command)]
    if "shutdown" in body:
        missing.append(f"`no shutdown` under `{_MLAG}`")
    if (peer_link := argument(body, "peer-link")) and f"interface {peer_link}" not in sections:
        missing.append(f"its peer link, {peer_link}")
    return PairSetup(argument(body, "domain-id") or "", tuple(missing))


def read_vlans_with_vni(sections: Sections) -> Vlans | None:
    body = sections.get("interface Vxlan1")
    lists = (found[1] for line in body or () if (found := _VNI.fullmatch(line)))
    return None if body is None else frozenset(vlan for each in lists for vlan in read_vlan_list(each))
