"""Works out the lines of a new VNI or VRF, in the way in which the leaf has its others."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.marker import Marker
from ...model.overlay import Receipt, VniClaim, VrfClaim, vni_subject, vrf_subject
from ...model.vlans import Vlans
from ...switch.config import SwitchConfig
from ...switch.kinds import VNIS
from ...switch.overlay import Statement, Vni, Vrf, require_set_up, the_habit
from ...switch.plan import Plan
from ..cli.loopbacks import Loopback
from ..cli.overlay import CliOverlay, bgp_heading, marking, read_receipts, receipt_statements, statements_of
from ..cli.sections import argument
from ..cli.statements import Tree, as_tree, below, line_with, new_block
from .extensions import ADVERTISING, FAMILIES, FORWARDING, SECTIONS, VRF, VTEP, Extensions, route_map_of

_FEATURES = ("nv overlay evpn", "feature nv overlay", "feature vn-segment-vlan-based")
_INGRESS, _EVPN, _SECTION = "ingress-replication protocol bgp", "address-family l2vpn evpn", "evpn"
_SETTLING = f"Have the network team set `global {_INGRESS}` or `global mcast-group` on `{VTEP}`."


@dataclass(frozen=True)
class NxosOverlay(CliOverlay):
    order = SECTIONS
    indent = "  "

    tree: Tree  # of those sections
    loopbacks: tuple[Loopback, ...]
    settings: frozenset[str]  # all top-level lines
    reserved_vlans: Vlans
    jumbo_mtu: int

    @cached_property
    def lacks(self) -> list[str]:
        vtep, bgp = self.tree.get(VTEP), below(self.tree, self._bgp)
        neighbours = (body for line, body in bgp.items() if line.startswith("neighbor "))
        peers = ({**below(bgp, f"template peer {argument(each, 'inherit peer')}"), **each} for each in neighbours)
        needs = {f"`{line}`": line in self.settings for line in _FEATURES} | {
            f"a VTEP (`{VTEP}`, not shut)": vtep is not None and "no shutdown" in vtep,
            "`host-reachability protocol bgp` on it": vtep is None or "host-reachability protocol bgp" in vtep,
            "an address on its `source-interface`": vtep is None or self.vtep_address is not None,
            "`router bgp`": bool(self._bgp),
            f"a BGP neighbour with `{_EVPN}`": not self._bgp or any(_EVPN in each for each in peers),
        }
        return [what for what, found in needs.items() if not found]

    @property
    def vtep_address(self) -> str | None:
        """The two switches of a vPC share their secondary one."""
        source = argument(below(self.tree, VTEP), "source-interface")
        addresses = next((each.of_version(4) for each in self.loopbacks if each.name == source), [])
        return addresses[-1 if self._is_paired else 0] if addresses else None

    @property
    def router_id(self) -> str | None:
        """Without one, BGP takes the address of the first loopback."""
        first = (address for each in self.loopbacks if not each.vrf for address in each.of_version(4))
        return argument(below(self.tree, self._bgp), "router-id") or next(first, None)

    @cached_property
    def vrfs(self) -> dict[str, Vrf]:
        return self._read.vrfs()

    @cached_property
    def vnis(self) -> dict[int, Vni]:
        return self._read.vnis(self.vrfs.values(), is_paired=self._is_paired)

    def express_vni(self, claim: VniClaim, receipt: Receipt, config: SwitchConfig) -> Vni:
        vlan, vni = claim.vlan, claim.vni
        require_set_up(self.lacks, vni_subject(vlan))
        self._require_unused(vni)
        statements = {
            (f"vlan {vlan}", f"vn-segment {vni}"),
            *new_block((VTEP, f"member vni {vni}"), *self._replication(vni)),
        }
        # A leaf that works without that section needs no lines for automatic targets.
        if claim.target or _SECTION in self.tree:
            receipt = replace(receipt, owns_section=self._owns_section or _SECTION not in self.tree)
            targets = (f"route-target {way} {claim.target or 'auto'}" for way in ("import", "export"))
            rd = argument(below(self.tree, _SECTION, f"vni {vni} l2"), "rd") or "auto"
            statements |= new_block((_SECTION, f"vni {vni} l2"), f"rd {rd}", *targets)
        return self._as_read(statements | receipt_statements([receipt])).vnis((), is_paired=self._is_paired)[vlan]

    def emptied_sections(self, plan: Plan) -> list[str]:
        """`no evpn` would take every VNI's targets along, so it waits until nothing at all is under that heading."""
        old, new = statements_of(plan.of(VNIS).values())
        staying = below(self.tree, _SECTION).keys() - below(as_tree(old), _SECTION).keys()
        is_empty = _SECTION in self.tree and not staying and _SECTION not in as_tree(new)
        return [_SECTION] if is_empty and _has_section_receipt(as_tree(old)) else []

    def express_vrf(self, claim: VrfClaim, marker: Marker, config: SwitchConfig, spare_vlans: Iterable[int]) -> Vrf:
        name, current = claim.name, config.vrfs.get(claim.name)
        features = ["`feature interface-vlan`"] if "feature interface-vlan" not in self.settings else []
        require_set_up([*self.lacks, *features], vrf_subject(name))
        self._require_unused(claim.vni)
        old = current.syntax if current else frozenset()
        versions = (4, 6) if claim.has_ipv6 or (current and current.has_ipv6) else (4,)
        takes_vlan = (
            bool(current.vlan) if current and current.made_by else bool(claim.vlan) or not self._has_vnis_without_vlans
        )
        vlan = self._spare(name, spare_vlans) if takes_vlan else None
        description = line_with(old, "description ") or marking(replace(marker, vlan=vlan))
        numbering = f"vni {claim.vni}{'' if vlan else ' l3'}"
        statements = {
            *new_block((VRF + name,), description, numbering, line_with(old, "rd ") or "rd auto"),
            *new_block((route_map_of(name),)),
            *new_block((self._bgp, f"vrf {name}")),
            *new_block((VTEP, f"member vni {claim.vni} associate-vrf")),
            *(each for version in versions for each in self._family(claim, FAMILIES[version])),
        }
        if vlan:
            mtu, forwarding = line_with(old, "mtu ") or f"mtu {self.jumbo_mtu}", (FORWARDING[each] for each in versions)
            statements |= new_block((f"vlan {vlan}",), f"vn-segment {claim.vni}")
            statements |= new_block(
                (f"interface Vlan{vlan}",),
                f"vrf member {name}",
                "no shutdown",
                *forwarding,
                *([] if mtu == "mtu 1500" else [mtu]),
            )
        return self._as_read(statements).vrfs()[name]

    @cached_property
    def _read(self) -> Extensions:
        return Extensions(self.tree)

    @cached_property
    def _bgp(self) -> str:
        return bgp_heading(self.tree)

    @cached_property
    def _owns_section(self) -> bool:
        return _has_section_receipt(self.tree)

    @cached_property
    def _is_paired(self) -> bool:
        return argument(self.settings, "vpc domain") is not None

    @cached_property
    def _has_vnis_without_vlans(self) -> bool:
        """Only an example shows that the model and the release can do that."""
        return any(each.vni and not (each.vlan or each.lacks) for each in self.vrfs.values())

    @cached_property
    def _in_use(self) -> frozenset[str]:
        """The second lines of all that belongs to a VNI or a VRF."""
        extensions = (*self.vnis.values(), *self.vrfs.values())
        return frozenset(statement[1] for each in extensions for statement in each.syntax if len(statement) > 2)

    def _as_read(self, statements: set[Statement]) -> Extensions:
        shared = ((VTEP, line) for line in self.tree[VTEP] if line.startswith("global "))
        return Extensions(as_tree({*statements, *shared, (self._bgp,)}))

    def _require_unused(self, vni: int) -> None:
        """Lines that someone has made ready for a VNI would become ours, and go with it."""
        instance = f"vni {vni} l2" if f"vni {vni} l2" in below(self.tree, _SECTION) else None
        for line in {self._read.member_of(vni), instance} - {None, *self._in_use}:
            message = f"the switch has `{line}`, which is not ours, and no VLAN or VRF for VNI {vni}"
            raise Refusal(Code.VNI_CONFLICT, message, "Have that removed, or completed.")

    def _replication(self, vni: int) -> list[str]:
        """It must be the same on every leaf, so nothing is guessed where the leaf could do either."""
        read, member = self._read, self._read.member_of(vni)
        if own := member and read.replication_of(member):
            return [own]
        if read.has_global_replication:
            return []
        bridging = (line for line in read.members if not line.endswith("associate-vrf"))
        ways = filter(None, map(read.replication_of, bridging))
        way = the_habit(ways, f"how VNI {vni} is to replicate", _SETTLING)
        if way == "ingress-replication protocol static" or (not way and "feature pim" in self.settings):
            why = f"has `{way}`" if way else "runs PIM and has no VNI to follow"
            message = f"how VNI {vni} is to replicate cannot be told, since the switch {why}"
            raise Refusal(Code.OVERLAY_NOT_READY, message, _SETTLING)
        return [way or _INGRESS]

    def _family(self, claim: VrfClaim, family: str) -> Iterator[Statement]:
        explicit = [f"route-target {way} {claim.target} evpn" for way in ("import", "export")]
        automatic = ["route-target both auto", "route-target both auto evpn"]
        yield from new_block((VRF + claim.name, family), *(explicit if claim.target else automatic))
        advertising = [ADVERTISING] if any(line_with(each.syntax, ADVERTISING) for each in self.vrfs.values()) else []
        redistributing = f"redistribute direct route-map {route_map_of(claim.name).split()[1]}"
        yield from new_block((self._bgp, f"vrf {claim.name}", family), redistributing, *advertising)

    def _spare(self, name: str, vlans: Iterable[int]) -> int:
        if vlan := next((each for each in vlans if each not in self.reserved_vlans), None):
            return vlan
        message = f"{vrf_subject(name)} needs a VLAN for its VNI, and has none that is free and not reserved"
        raise Refusal(Code.VLAN_UNAVAILABLE, message, "Give the VRF a `vlan` that is free on all of its leaves.")


def _has_section_receipt(tree: Tree) -> bool:
    return any(each.owns_section for receipts in read_receipts(tree).values() for each in receipts)
