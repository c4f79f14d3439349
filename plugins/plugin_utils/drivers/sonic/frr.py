"""What the network team has told FRR, which is only ever read."""

import re
from dataclasses import dataclass
from functools import cached_property

from ...switch.errors import Unreadable
from .host import Host

SHOW = ("vtysh", "-c", "show running-config")
EVPN = "address-family l2vpn evpn"
# The beginnings of the lines that are read. No password is among them.
KNOWN_LINES = (
    r"frr version \S+|end$|vrf \S+$|vni [0-9]+|router bgp [0-9]+( vrf \S+)?$|address-family \w+ \w+$"
    r"|advertise-all-vni|advertise ipv[46] unicast|redistribute connected|route-target (import|export|both) \S+"
    r"|neighbor \S+ (activate|interface)|autort rfc8365-compatible"
)


@dataclass(frozen=True)
class Targets:
    imports: frozenset[str]
    exports: frozenset[str]
    is_automatic: bool


@dataclass(frozen=True)
class Frr:
    lines: frozenset[tuple[str, ...]] = frozenset()  # each after the headings that it stands under
    failure: Unreadable | None = None

    @cached_property
    def bgp(self) -> str | None:
        return min((line for line in self._below() if re.fullmatch("router bgp [0-9]{1,10}", line)), default=None)

    @cached_property
    def peering_ports(self) -> frozenset[str]:
        """Those with an unnumbered neighbour."""
        return frozenset(
            found[1] for *_, line in self.lines if (found := re.fullmatch(r"neighbor (\S+) interface", line))
        )

    @cached_property
    def lacks_for_evpn(self) -> list[str]:
        if self.failure or not self.bgp:
            return ["an FRR that answers `vtysh`" if self.failure else "`router bgp` in FRR"]
        lines = self._below(self.bgp, EVPN)
        needs = {
            "`advertise-all-vni` in FRR": "advertise-all-vni" in lines,
            f"a BGP neighbour that is active in FRR's `{EVPN}`": any(line.endswith(" activate") for line in lines),
        }
        return [what for what, found in needs.items() if not found]

    def lacks_for_vrf(self, table: str, vni: int, version: int) -> list[str]:
        bgp = f"{self.bgp or 'router bgp'} vrf {table}"
        needs = (
            (f"vrf {table}", f"vni {vni}"),
            (bgp, f"address-family ipv{version} unicast", "redistribute connected"),
            (bgp, EVPN, f"advertise ipv{version} unicast"),
        )
        missing = (each for each in needs if each not in self.lines)
        return [f"`{line}` under `{'`, `'.join(headings)}` in FRR" for *headings, line in missing]

    def targets(self, vni: int, table: str | None = None) -> Targets:
        """Those of a VLAN's VNI or a VRF's. FRR's own is the low half of its AS number, and the VNI."""
        if not self.bgp:
            return Targets(frozenset(), frozenset(), True)
        lines = self._below(f"{self.bgp} vrf {table}", EVPN) if table else self._below(self.bgp, EVPN, f"vni {vni}")
        has_type = (self.bgp, EVPN, "autort rfc8365-compatible") in self.lines
        automatic = f"{int(self.bgp.split()[-1]) % 2**16}:{vni + has_type * 2**28}"
        given = [line.split()[1:] for line in lines if line.startswith("route-target ")]
        imports, exports = (
            frozenset(automatic if target == "auto" else target for way, target in given if way in (each, "both"))
            or frozenset({automatic})
            for each in ("import", "export")
        )
        return Targets(imports, exports, all(target == "auto" for _, target in given))

    def _below(self, *headings: str) -> list[str]:
        return self._children.get(headings, [])

    @cached_property
    def _children(self) -> dict[tuple[str, ...], list[str]]:
        children: dict[tuple[str, ...], list[str]] = {}
        for path in self.lines:
            children.setdefault(path[:-1], []).append(path[-1])
        return children


def read_frr(host: Host) -> Frr:
    """A switch whose BGP is down can still switch, so a failure is only kept."""
    answer = host.output_or_reason(*SHOW)
    lines, above = set(), list[tuple[int, str]]()
    for text in answer.splitlines():
        depth, found = len(text) - len(text.lstrip()), re.match(KNOWN_LINES, text.strip())
        if text.strip() not in ("", "!"):
            above = [*(each for each in above if each[0] < depth), (depth, found[0] if found else "")]
        if found:
            lines.add(tuple(line for _, line in above))
    if ("end",) not in lines:
        return Frr(failure=Unreadable("`vtysh -c 'show running-config'`", answer.strip().partition("\n")[0]))
    return Frr(frozenset(lines))
