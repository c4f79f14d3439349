"""VNIs and VRFs. Their rows are ours to write; their BGP is in FRR, and so is the network team's.

A map's name is its receipt. A VRF has no description, so its marker is on the VLAN that carries its VNI.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.marker import Kind, Marker, read_marker
from ...model.overlay import Receipt, VniClaim, VrfClaim, vni_subject, vrf_subject
from ...switch.config import SwitchConfig, networks_of
from ...switch.driver import OverlayDialect
from ...switch.overlay import Extension, Statement, Vni, Vrf, require_set_up
from .frr import Frr, Targets
from .ports import LONGEST_DESCRIPTION
from .rows import Row, Rows, number_in, owner_of, rows_in, shown, table_of, vlan_of
from .snapshot import Snapshot
from .vrf_names import in_inventory, on_switch, require_possible

MAP = "VXLAN_TUNNEL_MAP"
_Kind = TypeVar("_Kind", Vni, Vrf)


def statements_of(rows: Rows) -> frozenset[Statement]:
    return frozenset(each for key, row in rows.items() for each in ((key,), *((key, *pair) for pair in row.items())))


def rows_of(extension: Extension) -> dict[str, dict[str, str]]:
    rows: dict[str, dict[str, str]] = {}
    for key, *pair in sorted(extension.syntax):
        rows.setdefault(key, {}).update({pair[0]: pair[1]} if pair else {})
    return rows


@dataclass(frozen=True)
class SonicOverlay(OverlayDialect):
    snapshot: Snapshot
    frr: Frr

    @cached_property
    def vtep(self) -> str | None:
        """The tunnel that EVPN uses."""
        names = (row.get("source_vtep") for _, row in rows_in(self.snapshot.config, "VXLAN_EVPN_NVO"))
        return next((name for name in names if f"VXLAN_TUNNEL|{name}" in self.snapshot.config), None)

    @property
    def address(self) -> str | None:
        return self.snapshot.config.get(f"VXLAN_TUNNEL|{self.vtep}", {}).get("src_ip")

    @cached_property
    def lacks(self) -> list[str]:
        if not any(rows_in(self.snapshot.config, "VXLAN_TUNNEL")):
            return ["a VTEP (`config vxlan add`)"]
        loopbacks = (name for name, _ in rows_in(self.snapshot.config, "LOOPBACK_INTERFACE"))
        own = {name.partition("|")[2].partition("/")[0] for name in loopbacks}
        needs = {
            "an EVPN NVO for its VTEP (`config vxlan evpn_nvo add`)": self.vtep,
            "its VTEP's source address on a loopback": self.address in own or not self.vtep,
        }
        return [*(what for what, found in needs.items() if not found), *self.frr.lacks_for_evpn]

    def vnis(self) -> dict[int, Vni]:
        of_vrfs = {each.vlan for each in self.vrfs.values()}
        return {
            vlan: self._vni(vlan, rows, self.snapshot.unapplied)
            for vlan, rows in self._maps.items()
            if vlan not in of_vrfs
        }

    @cached_property
    def vrfs(self) -> dict[str, Vrf]:
        """A marker alone is one too: a run was killed as it made or removed it."""
        config, marked = self.snapshot.config, {}
        for name, row in rows_in(config, "VLAN"):
            marker = read_marker(row.get("description", ""))
            if marker and marker.kind is Kind.VRF and (vlan := vlan_of(name)):
                marked[on_switch(marker.label)] = vlan
        mapped = {number_in(row, "vni"): vlan for vlan, rows in self._maps.items() for row in rows.values()}
        vrfs = {}
        for table in sorted({*marked, *(name for name, _ in rows_in(config, "VRF"))}):
            vni = number_in(config.get(f"VRF|{table}", {}), "vni")
            vlan = marked.get(table) or (mapped.get(vni) if vni else None)
            rows = {
                key: config[key]
                for key in (f"VLAN|Vlan{vlan}", f"VRF|{table}", f"VLAN_INTERFACE|Vlan{vlan}")
                if key in config
            }
            vrf = self._vrf(table, vlan, rows | self._maps.get(vlan or 0, {}), self.snapshot.unapplied)
            members = _members(config, table, f"Vlan{vlan}")
            vrfs[vrf.table] = replace(vrf, members=members, is_blank=not (vni or vlan or members))
        return vrfs

    def express_vni(self, claim: VniClaim, receipt: Receipt, config: SwitchConfig) -> Vni:
        require_set_up(self.lacks, vni_subject(claim.vlan))
        vni = self._vni(claim.vlan, self._map(receipt), frozenset())
        _require_target(vni, claim.target, f"`vni {claim.vni}`")
        return vni

    def express_vrf(self, claim: VrfClaim, marker: Marker, config: SwitchConfig, spare_vlans: Iterable[int]) -> Vrf:
        name, table = vrf_subject(claim.name), on_switch(claim.name)
        require_possible(claim.name)
        require_set_up(self.lacks, name)
        needs = (self.frr.lacks_for_vrf(table, claim.vni, version) for version in (4, 6)[: 1 + claim.has_ipv6])
        require_set_up(dict.fromkeys(what for each in needs for what in each), name)
        if not (vlan := next(iter(spare_vlans), None)):
            raise Refusal(Code.VLAN_UNAVAILABLE, f"no VLAN is free for the VNI of {name}", "Give the VRF a `vlan`.")
        current = config.vrfs.get(claim.name)
        had = rows_of(current) if current else {}
        own = {"vlanid": str(vlan), "description": marker.description(LONGEST_DESCRIPTION)}
        wanted = {
            f"VLAN|Vlan{vlan}": own | had.get(f"VLAN|Vlan{vlan}", {}),
            f"VRF|{table}": had.get(f"VRF|{table}", {}) | {"vni": str(claim.vni)},
            f"VLAN_INTERFACE|Vlan{vlan}": had.get(f"VLAN_INTERFACE|Vlan{vlan}", {}) | {"vrf_name": table},
            **self._map(Receipt(marker.fabric, vlan, claim.vni)),
        }
        vrf = self._vrf(table, vlan, wanted, frozenset())
        _require_target(vrf, claim.target, f"`{self.frr.bgp} vrf {table}`")
        return vrf

    def vlan_with_vni(self, name: str) -> str:
        return name

    def show(self, extension: Extension) -> str:
        return shown(rows_of(extension))

    @cached_property
    def _maps(self) -> Mapping[int, dict[str, Row]]:
        maps = defaultdict[int, dict[str, Row]](dict)
        for name, row in rows_in(self.snapshot.config, MAP):
            if vlan := vlan_of(row.get("vlan", "")):
                maps[vlan][f"{MAP}|{name}"] = row
        return dict(maps)

    def _map(self, receipt: Receipt) -> dict[str, Row]:
        return {f"{MAP}|{self.vtep}|{receipt}": {"vlan": f"Vlan{receipt.vlan}", "vni": str(receipt.vni)}}

    def _vni(self, vlan: int, rows: Rows, unapplied: frozenset[str]) -> Vni:
        """Of two maps for one VLAN, vxlanmgrd keeps the first, and only logs the second."""
        key = min(rows, key=lambda each: each in unapplied)
        vni, receipt = number_in(rows[key], "vni"), Receipt.parse(key.rpartition("|")[2])
        is_ours = receipt and (receipt.vlan, receipt.vni) == (vlan, vni) and len(rows) == 1
        needs = {"its map in APPL_DB": key not in unapplied, f"a map of its own: it has {len(rows)}": len(rows) == 1}
        plain = Vni(
            vni_subject(vlan),
            vni,
            statements_of(rows),
            made_by=receipt.fabric if receipt and is_ours else None,
            lacks=tuple(what for what, found in needs.items() if not found),
            unapplied=unapplied & rows.keys(),
            vlan=vlan,
        )
        return _with_targets(plain, self.frr.targets(vni or 0))

    def _vrf(self, table: str, vlan: int | None, rows: Rows, unapplied: frozenset[str]) -> Vrf:
        vni, name = number_in(rows.get(f"VRF|{table}", {}), "vni") or None, in_inventory(table)
        marker = read_marker(rows.get(f"VLAN|Vlan{vlan}", {}).get("description", ""))
        needs = {
            "a VLAN that is mapped to its VNI": any(number_in(row, "vni") == vni for _, row in rows_in(rows, MAP)),
            "that VLAN's interface": rows.get(f"VLAN_INTERFACE|Vlan{vlan}", {}).get("vrf_name") == table,
            "its rows in APPL_DB": unapplied.isdisjoint(rows),
        }
        lacks = [*(what for what, found in needs.items() if not found), *self.frr.lacks_for_vrf(table, vni or 0, 4)]
        plain = Vrf(
            vrf_subject(name),
            vni,
            statements_of(rows),
            made_by=marker.fabric if marker and marker.kind is Kind.VRF else None,
            lacks=tuple(lacks) if vni else ("its VNI",) if marker else (),
            unapplied=unapplied & rows.keys(),
            table=name,
            vlan=vlan,
            has_ipv6=not self.frr.lacks_for_vrf(table, vni or 0, 6),
            imported_vrfs=frozenset(map(in_inventory, self.frr.imported_vrfs(table))),
        )
        return _with_targets(plain, self.frr.targets(vni, table)) if vni else plain


def _with_targets(extension: _Kind, targets: Targets) -> _Kind:
    """An automatic target is imported whatever its AS number is."""
    automatic = targets.is_automatic
    return replace(
        extension, imports=targets.imports, exports=targets.exports, is_automatic=automatic, rewrites_targets=automatic
    )


def _require_target(extension: Extension, target: str | None, place: str) -> None:
    if target and target not in extension.imports & extension.exports:
        imports, exports = (" and ".join(sorted(each)) for each in (extension.imports, extension.exports))
        has = imports if imports == exports else f"{imports} to import, and {exports} to export"
        message = f"{extension.name} is to have the route target {target}, which we cannot set: FRR gives it {has}"
        hint = f"Have the network team import and export it under {place} in FRR, or ask for FRR's own."
        raise Refusal(Code.OVERLAY_NOT_READY, message, hint)


def _members(config: Rows, table: str, own_interface: str) -> dict[str, tuple[str, ...]]:
    """All that depends on a VRF: its interfaces, each with its prefixes, and the rows that name it."""
    members: dict[str, tuple[str, ...]] = {}
    for key, row in config.items():
        if row.get("vrf_name") == table and owner_of(key) != own_interface:
            members[owner_of(key)] = prefixes_of(config, key)
        elif table_of(key) in ("BGP_GLOBALS", "BGP_NEIGHBOR", "STATIC_ROUTE") and owner_of(key) == table:
            members[f"`{table_of(key)}`"] = ()
    return members


def prefixes_of(config: Rows, interface_key: str) -> tuple[str, ...]:
    return tuple(map(str, networks_of(address for address, _ in rows_in(config, interface_key))))
