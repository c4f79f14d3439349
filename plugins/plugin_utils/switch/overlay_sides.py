"""What a leaf's VNIs show that other switches must know: whose they are, and what the other of its pair must match."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import permutations

from ..model.holdings import NOBODY, Holding, VniHolding, VniTie, vlans_in
from ..model.overlay import Numbers, OverlaySide, RailUse, bears_our_name, vni_subject, vrf_subject
from ..model.vlans import format_vlans
from .config import SwitchConfig
from .gate.reach import reach_of, reached
from .overlay import Extension
from .resolve.facts import SwitchFacts
from .resolve.leftovers import carried
from .resolve.wishes import wish_for


def vni_holdings(facts: SwitchFacts, holdings: Iterable[Holding]) -> Iterator[VniHolding]:
    by_vlan = reached(facts.config, facts.settings.fabric, facts.settings.tenant_of_vni)
    for each in holdings if by_vlan else ():
        for vlan in sorted((vlans_in(each.vlans) - facts.shared_vlans) & by_vlan.keys()):
            yield from (VniHolding(reach.number, each.tenant, each.node, each.host) for reach in by_vlan[vlan])
    for vlan, vni in facts.config.vnis.items():
        is_nobodys = vlan in facts.shared_vlans or (facts.has_made(vni) and not facts.settings.entry(vlan).tenant)
        if is_nobodys and vni.vni == facts.settings.vni_of(vlan):
            yield from (VniHolding(reach.number, NOBODY, "", facts.host) for reach in reach_of(vni))


def vni_ties(facts: SwitchFacts, holdings: Iterable[Holding]) -> Iterator[VniTie]:
    """Of the VLANs that no running tenant has here. For the others, its holdings show whose both VNIs are."""
    by_vlan = reached(facts.config, facts.settings.fabric, facts.settings.tenant_of_vni)
    held = facts.shared_vlans.union(*(vlans_in(each.vlans) for each in holdings)) if by_vlan else frozenset()
    for vlan in sorted(by_vlan.keys() - held):
        for one, other in permutations(by_vlan[vlan], 2):
            if one.is_routed != other.is_routed and not other.target:
                yield VniTie(one.number, other.vni, facts.host)


def overlay_side(facts: SwitchFacts, after: SwitchConfig, earlier: OverlaySide | None = None) -> OverlaySide:
    """`after` is what it is to have. A VNI that it planned `earlier`, and gave up for the peer's, still stops that."""
    before, evidence = facts.config, facts.evidence()
    needs, local_needs, servers = (defaultdict[str, set[int]](set) for _ in range(3))
    local = after.vlans.keys() - after.vnis.keys() - {facts.dialect.default_vlan}
    local -= {each.vlan for each in after.vrfs.values()}
    for name, port in after.interfaces.items():
        if port.is_channel or after.interfaces.get(port.parent or "", port).is_peer_link:
            continue
        had, has = (each.vlans if (each := side.switching_of(name)) else frozenset() for side in (before, after))
        old, new = facts.marker(before.interfaces[name]), facts.marker(port)
        if new and new.kind and not new.off:
            user = node.name if (node := evidence.node_of(new)) else new.label
            needs[user] |= has & after.vnis.keys()
            local_needs[user] |= has & local
        if evidence.may_have_a_server(old):
            servers[node.name if (node := evidence.node_of(old)) else old.label if old else ""] |= had & has
    present, planned = ({vlan: each.vni for vlan, each in side.vnis.items() if each.vni} for side in (before, after))
    given_up = {vlan: vni for vlan, vni in earlier.planned.items() if vlan not in present} if earlier else {}
    ours = {vlan for vlan, name in before.vlans.items() if bears_our_name(name, facts.settings.fabric, vlan)}
    prunable = ours if facts.settings.policy.prune_vlans and facts.settings.policy.manage_vlans else set()
    rails = tuple(dict.fromkeys(_rail_uses(facts, after)))
    planned_numbers = _numbers(after)
    if not earlier:
        # What it keeps only for its peer, it has yet to hear of.
        own = _needed_names(facts, set[int]().union(*needs.values()), rails)
        planned_numbers = {name: each for name, each in planned_numbers.items() if name in own}
    return OverlaySide(
        present=present,
        planned=given_up | planned,
        needs={node: format_vlans(vlans) for node, vlans in needs.items() if vlans},
        servers={node: format_vlans(vlans) for node, vlans in servers.items()},
        carried_now=format_vlans(carried(before)),
        carried=format_vlans(carried(after)),
        vlans=format_vlans(before.vlans),
        vrf_vlans={name: each.vlan for name, each in before.vrfs.items() if each.vlan},
        local_needs={node: format_vlans(vlans) for node, vlans in local_needs.items() if vlans},
        spare_vlans=format_vlans((ours - prunable) & local),
        lasting_vlans=format_vlans(before.vlans.keys() - prunable),
        rails=rails,
        present_numbers=_numbers(before),
        planned_numbers=planned_numbers,
    )


def _numbers(config: SwitchConfig) -> dict[str, Numbers]:
    extensions: Iterable[Extension] = (*config.vnis.values(), *config.vrfs.values())
    return {each.name: Numbers(each.vni, each.imports & each.exports) for each in extensions if each.vni}


def _needed_names(facts: SwitchFacts, vlans: Collection[int], rails: Iterable[RailUse]) -> set[str]:
    vrfs = {wish.vrf.name for vlan in vlans if (wish := wish_for(facts, vlan)).vrf}
    vrfs.update(each.vrf for each in rails if each.gets_it)
    return {*map(vni_subject, vlans), *map(vrf_subject, vrfs)}


def _rail_uses(facts: SwitchFacts, after: SwitchConfig) -> Iterator[RailUse]:
    evidence = facts.evidence()
    for name, port in facts.config.interfaces.items():
        sides = port, after.interfaces.get(name, port)
        had, has = (each.routing.vrf if each.routing else None for each in sides)
        for side, vrf in zip(sides, (had, has), strict=True):
            if vrf and (marker := facts.marker(side)):
                user = node.name if (node := evidence.node_of(marker)) else marker.label
                yield RailUse(user, vrf, vrf == had, vrf == has, evidence.may_have_a_server(facts.marker(port)))
