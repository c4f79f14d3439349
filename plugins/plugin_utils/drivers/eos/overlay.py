"""Works out the lines of a new VNI or VRF, in the way in which the leaf has its others."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.marker import Marker
from ...model.overlay import Receipt, VniClaim, VrfClaim, vni_subject, vrf_subject
from ...switch.config import SwitchConfig
from ...switch.overlay import (
    SETTING_A_PATTERN,
    UNMANAGING,
    Extension,
    Statement,
    Vni,
    Vrf,
    distinguisher,
    number_for_vrf,
    require_set_up,
    the_habit,
)
from ..cli.loopbacks import Loopback
from ..cli.overlay import CliOverlay, bgp_heading, marking, receipt_statements
from ..cli.sections import argument
from ..cli.statements import Tree, as_tree, below, line_with, new_block
from .extensions import BUNDLE, MAPPING, ROUTING_IN_VRF, SECTIONS, VRF, VTEP, automatic_targets, read_vnis, read_vrfs

_OWN_FLOODING = re.compile("vxlan vlan [0-9]+ flood group .*|vxlan flood group .*")


@dataclass(frozen=True)
class EosOverlay(CliOverlay):
    order = SECTIONS
    indent = "   "

    tree: Tree  # of those sections
    loopbacks: tuple[Loopback, ...]
    is_routing: bool

    @cached_property
    def lacks(self) -> list[str]:
        vtep, bgp = self.tree.get(VTEP), below(self.tree, self._bgp)
        source = next((each for each in self.loopbacks if f"vxlan source-interface {each.name}" in (vtep or ())), None)
        has_neighbour = any(re.fullmatch(r"neighbor \S+ activate", line) for line in below(bgp, "address-family evpn"))
        needs = {
            f"a VTEP (`{VTEP}`, not shut)": vtep is not None and "shutdown" not in vtep,
            "an address on its `vxlan source-interface`": vtep is None or (source and source.of_version(4)),
            "`ip routing`": self.is_routing,
            "`router bgp`": self._bgp,
            "a `router-id` under BGP": not self._bgp or self.router_id,
            "a BGP neighbour that is active in `address-family evpn`": not self._bgp or has_neighbour,
        }
        return [what for what, found in needs.items() if not found]

    @property
    def router_id(self) -> str | None:
        return argument(below(self.tree, self._bgp), "router-id")

    def express_vni(self, claim: VniClaim, receipt: Receipt, config: SwitchConfig) -> Vni:
        vlan, current = claim.vlan, config.vnis.get(claim.vlan)
        require_set_up(self.lacks, vni_subject(vlan))
        if flooding := next(filter(_OWN_FLOODING.fullmatch, self.tree[VTEP]), None):
            message = f"the multicast group for {vni_subject(vlan)} cannot be told from `{flooding}`"
            raise Refusal(Code.OVERLAY_NOT_READY, message, f"Map it on the switch, and we use that. {UNMANAGING}")
        targets = [f"route-target both {claim.target}"] if claim.target else self._automatic_targets()
        lines = [self._rd(current, vlan, config), *targets, "redistribute learned"]
        if self._is_bundled(vlan):
            block = new_block((self._bgp, f"{BUNDLE}{receipt}"), *lines, f"vlan {vlan}")
        else:
            block = new_block((self._bgp, f"vlan {vlan}"), *lines)
        mapping = (VTEP, f"vxlan vlan {vlan} vni {claim.vni}")
        return read_vnis(as_tree({*receipt_statements([receipt]), mapping, *block}))[vlan]

    def express_vrf(self, claim: VrfClaim, marker: Marker, config: SwitchConfig, spare_vlans: Iterable[int]) -> Vrf:
        name, current = claim.name, config.vrfs.get(claim.name)
        require_set_up(self.lacks, vrf_subject(name))
        if not claim.target:
            message = f"{vrf_subject(name)} needs a route target, since EOS picks none for a VRF"
            raise Refusal(Code.OVERLAY_NOT_READY, message, SETTING_A_PATTERN)
        versions = (4, 6) if claim.has_ipv6 or (current and current.has_ipv6) else (4,)
        description = line_with(current.syntax if current else (), "description ") or marking(marker)
        targets = (f"route-target {way} evpn {claim.target}" for way in ("import", "export"))
        rd = self._rd(current, number_for_vrf(claim.vni), config)
        statements = {
            *new_block((VRF + name,), description),
            *((ROUTING_IN_VRF[version] + name,) for version in versions),
            (VTEP, f"vxlan vrf {name} vni {claim.vni}"),
            *new_block((self._bgp, f"vrf {name}"), rd, *targets, "redistribute connected"),
        }
        return read_vrfs(as_tree(statements))[name]

    def way_to_top(self) -> list[tuple[str, list[str]]]:
        """A session goes by the mode, and not by the indentation, and BGP has a `vlan` of its own."""
        return [(self._bgp, ["exit"])] if self._bgp else []

    def _appended(self, statement: Statement) -> Statement:
        """A bundle of ours has no other VLAN to keep."""
        return self._addition(statement) if statement[0] == VTEP else statement

    def _addition(self, statement: Statement) -> Statement:
        return (*statement[:-1], _in_a_list(statement[-1], "add")) if self._is_listed(statement) else statement

    def _removal(self, statement: Statement) -> Statement:
        is_listed = self._is_listed(statement)
        return (*statement[:-1], _in_a_list(statement[-1], "remove")) if is_listed else super()._removal(statement)

    def _is_listed(self, statement: Statement) -> bool:
        """Whether the switch shows it on one line with other VLANs, which its plain form might replace."""
        if statement[0] == VTEP:
            return self._has_ranges and statement[-1].startswith("vxlan vlan ")
        return len(statement) == 3 and statement[2].startswith("vlan ") and statement[1] in self._blocks

    @cached_property
    def _has_ranges(self) -> bool:
        return any(found and not found[1].isdecimal() for found in map(MAPPING.fullmatch, below(self.tree, VTEP)))

    @cached_property
    def _bgp(self) -> str:
        return bgp_heading(self.tree)

    @cached_property
    def _blocks(self) -> Tree:
        """Those of VLANs and bundles."""
        return {line: body for line, body in below(self.tree, self._bgp).items() if line.startswith(("vlan ", BUNDLE))}

    def _is_bundled(self, vlan: int) -> bool:
        """The two kinds of block advertise differently, so a network must have the same kind on every leaf."""
        if f"vlan {vlan}" in self._blocks:
            return False
        hint = f"Map it on the switch, and we use that. {UNMANAGING}"
        kinds = (heading.split()[0] for heading in self._blocks)
        return the_habit(kinds, "whether a VLAN gets a block or a bundle under BGP", hint) == BUNDLE.strip()

    def _automatic_targets(self) -> tuple[str, ...]:
        ways = (" and ".join(lines) for body in self._blocks.values() if (lines := automatic_targets(body)))
        if not (way := the_habit(ways, "its automatic route target", SETTING_A_PATTERN)):
            raise Refusal(Code.OVERLAY_NOT_READY, "no VLAN has an automatic route target to follow", SETTING_A_PATTERN)
        return tuple(way.split(" and "))

    def _rd(self, current: Extension | None, number: int, config: SwitchConfig) -> str:
        """To change one withdraws its routes, so one that is there stays."""
        if kept := line_with(current.syntax if current else (), "rd "):
            return kept
        planned = (line_with(each.syntax, "rd ") for each in (*config.vnis.values(), *config.vrfs.values()))
        present = (line for body in below(self.tree, self._bgp).values() for line in body if line.startswith("rd "))
        taken = (line.removeprefix("rd ") for line in (*planned, *present) if line)
        return f"rd {distinguisher(self.router_id or '', number, taken)}"


def in_range_syntax(line: str) -> str:
    """A leaf with a single mapping does not show that it takes only `add` and `remove`, until it refuses the others."""
    plain = line.removeprefix("no ")
    is_mapping = re.fullmatch("vxlan vlan [0-9]+ vni [0-9]+", plain)
    return _in_a_list(plain, "add" if plain == line else "remove") if is_mapping else line


def _in_a_list(line: str, verb: str) -> str:
    return line.replace("vlan ", f"vlan {verb} ", 1)
