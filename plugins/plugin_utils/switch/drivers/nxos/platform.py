"""What an NX-OS configuration says of the switch as a whole, as far as that bears on its ports."""

from dataclasses import dataclass, replace

from ....base.codes import Code
from ....base.problems import Refusal
from ....model.vlans import Vlans
from ...config import PairSetup
from ..cli.defaults import PortDefaults
from ..cli.sections import Sections, argument, with_subinterfaces
from ..cli.vlan_lists import declared_vlans

DEFAULTS_COMMAND = "show running-config all | include 'system default switchport'"
_FIRST_RESERVED_VLAN, _RESERVED_VLANS = 3968, 128
LARGEST_MTU = 9216


@dataclass(frozen=True)
class Platform:
    defaults: PortDefaults
    settings: frozenset[str]  # its top-level lines
    reserved_vlans: Vlans
    jumbo_mtu: int
    with_subinterfaces: frozenset[str]
    vlans_with_vni: Vlans | None

    def require_feature(self, feature: str, purpose: str) -> None:
        """A feature is never enabled here: it starts a service, and may need a licence."""
        if f"feature {feature}" not in self.settings:
            message = f"{purpose} needs `feature {feature}`, which the switch lacks"
            raise Refusal(Code.FEATURE_MISSING, message, "Have the network team enable it.")


def read_defaults(lines: Sections) -> PortDefaults:
    """Read the answer to DEFAULTS_COMMAND. A routed port is always shut until it is told otherwise."""
    return PortDefaults("system default switchport" in lines, "system default switchport shutdown" in lines, True)


def read_platform(sections: Sections, defaults: PortDefaults) -> Platform:
    first = int((argument(sections, "system vlan") or f"{_FIRST_RESERVED_VLAN} ").partition(" ")[0])
    mapped = (heading for heading, body in sections.items() if argument(body, "vn-segment"))
    profiles = {
        f"inherit port-profile {heading.split()[-1]}": body
        for heading, body in sections.items()
        if heading.startswith("port-profile ") and "state enabled" in body
    }
    return Platform(
        defaults=replace(defaults, profiles=profiles),
        settings=frozenset(sections),
        # The last two stay reserved when the block is moved.
        reserved_vlans=frozenset({*range(first, first + _RESERVED_VLANS), 4093, 4094}),
        jumbo_mtu=int(argument(sections, "system jumbomtu") or LARGEST_MTU),
        with_subinterfaces=with_subinterfaces(sections),
        vlans_with_vni=declared_vlans(mapped) if "interface nve1" in sections else None,
    )


def read_pair_setup(sections: Sections) -> PairSetup:
    domain = argument(sections, "vpc domain")
    if "feature vpc" not in sections or not domain:
        return PairSetup("", ("`vpc domain`" if "feature vpc" in sections else "`feature vpc`",))
    missing = []
    if not argument(sections[f"vpc domain {domain}"], "peer-keepalive"):
        missing.append(f"`peer-keepalive` under `vpc domain {domain}`")
    if not any("vpc peer-link" in body for body in sections.values()):
        missing.append("a port-channel with `vpc peer-link`")
    return PairSetup(domain, tuple(missing))
