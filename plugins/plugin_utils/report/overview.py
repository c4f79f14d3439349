"""The whole run's held nodes, tenants and VNIs, from what each switch has of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..base.codec import decode
from ..base.problems import Problem
from ..model.overlay import OverlayState
from ..model.vlans import format_vlans
from ..switch.consent import flag_for
from ..switch.overview import HeldNode, Overview
from ..switch.result import SwitchResult


@dataclass(frozen=True)
class HeldRow:
    node: str | None
    tenant: str | None
    switches: list[str]
    problems: list[Problem]
    consents: list[str]  # values of rackwire_allow_loss

    @property
    def flag(self) -> str | None:
        return flag_for(self.consents) if self.consents else None


@dataclass(frozen=True)
class VniRow:
    """Leaves that differ in a VNI's VLAN, VRF or targets have a row each."""

    state: OverlayState
    tenants: list[str]
    switches: list[str]


@dataclass(frozen=True)
class TenantRow:
    name: str
    nodes: list[str]
    vlans: str  # as in 200,300-310
    vnis: list[int]
    switches: list[str]


@dataclass(frozen=True)
class FabricOverview:
    held_back: list[HeldRow]
    tenants: list[TenantRow]
    vnis: list[VniRow]
    tenant_by_node: Mapping[str, str]


def overview_of(switches: Sequence[SwitchResult]) -> FabricOverview:
    by_host = {each.host: decode(Overview, each.overview) for each in switches if each.overview}
    tenant_by_node = {node: tenant for each in by_host.values() for node, tenant in each.tenant_by_node.items()}
    vnis = _vnis(by_host)
    return FabricOverview(_held_back(by_host, tenant_by_node), _tenants(by_host, vnis), vnis, tenant_by_node)


def _held_back(by_host: Mapping[str, Overview], tenant_by_node: Mapping[str, str]) -> list[HeldRow]:
    by_node = defaultdict[str, dict[str, HeldNode]](dict)
    for host, overview in by_host.items():
        for held in overview.held_nodes:
            by_node[held.node or ""][host] = held
    return [
        HeldRow(
            node=node or None,
            tenant=tenant_by_node.get(node),
            switches=_in_order(by_node[node]),
            problems=list(dict.fromkeys(each for held in by_node[node].values() for each in held.problems)),
            consents=_in_order(each for held in by_node[node].values() for each in held.consents),
        )
        for node in _in_order(by_node)
    ]


def _vnis(by_host: Mapping[str, Overview]) -> list[VniRow]:
    hosts, tenants = defaultdict(list), defaultdict[OverlayState, list[str]](list)
    for host, overview in by_host.items():
        for vni in overview.vnis:
            hosts[vni.state].append(host)
            tenants[vni.state] += vni.tenants
    states = sorted(hosts, key=lambda state: state.vni or 0)
    return [VniRow(state, _in_order(tenants[state]), _in_order(hosts[state])) for state in states]


def _tenants(by_host: Mapping[str, Overview], vnis: Iterable[VniRow]) -> list[TenantRow]:
    nodes, hosts, numbers = defaultdict(set), defaultdict(set), defaultdict(set)
    vlans = defaultdict[str, set[int]](set)
    for host, overview in by_host.items():
        for node, tenant in overview.tenant_by_node.items():
            nodes[tenant].add(node)
            hosts[tenant].add(host)
        for tenant, own in overview.vlans_by_tenant.items():
            vlans[tenant] |= own
            hosts[tenant].add(host)
    for vni in vnis:
        for tenant in vni.tenants:
            numbers[tenant].add(vni.state.vni or 0)
            hosts[tenant].update(vni.switches)
    return [
        TenantRow(
            name=name,
            nodes=_in_order(nodes[name]),
            vlans=format_vlans(frozenset(vlans[name])),
            vnis=sorted(numbers[name]),
            switches=_in_order(hosts[name]),
        )
        for name in _in_order(hosts)
    ]


def _in_order(names: Iterable[str]) -> list[str]:
    return sorted(set(names))
