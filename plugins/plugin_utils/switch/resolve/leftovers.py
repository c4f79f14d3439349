"""What we made goes once nothing needs it: anycast gateways, VNIs, VRFs and, if that is asked for, VLANs."""

from collections.abc import Collection, Iterator, MutableMapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...base.codes import Code
from ...base.problems import Problem, Refusal, error
from ...model.claims import Action, SwitchIntent
from ...model.overlay import bears_our_name
from ...model.switchport import Mode
from ...model.vlans import Vlans, parse_vlans
from ..config import Gateway, SwitchConfig, port_of
from ..kinds import VLANS, VNIS, VRFS
from ..overlay import Vni
from .draft import Draft, Reason
from .facts import SwitchFacts
from .guards import is_uplink
from .overlay import are_others_approved, troubled_nodes
from .rails import vrfs_of_rails
from .wishes import other_user, wish_for

_UNASKED, _UNUSED = Reason(None, "no longer asked for"), Reason(None, "its last port has gone")


def drop_unasked(facts: SwitchFacts, draft: Draft, intent: SwitchIntent) -> None:
    """Come before the requests, so that a VNI or a prefix is free to move. The gate judges what servers would lose."""
    if not facts.settings.numbering.is_managed:
        return
    undone = {each.left_as.vlan for each in facts.restored if each.left_as}
    for vlan in (each for each in _made_for(facts, facts.config) if intent.is_for_whole_switch or each in undone):
        wish, vni, gateway = wish_for(facts, vlan), draft.config.vnis.get(vlan), draft.gateways.get(vlan)
        if vni and vni.vni and wish.vni not in (None, vni.vni) and _stays_on_peer(facts, vni):
            draft.problems += [_left_for_peer(facts, vni.name)] if facts.has_made(vni) else []
            continue
        unasked: list[tuple[str, MutableMapping[int, Any]]] = []
        if gateway and _follows_ports(facts, gateway) and not wish.gateway:
            unasked.append((gateway.name, draft.gateways))
        if vni and facts.has_made(vni) and (not wish.vni or vni.vni != wish.vni or other_user(facts, vlan, wish.vni)):
            unasked.append((vni.name, draft.of_kind(VNIS)))
        for name, objects in unasked:
            if name not in facts.kept:
                del objects[vlan]
                draft.reasons[name] = _UNASKED
            elif not (wish.vni and vni and name == vni.name and _is_requested(facts, intent, vlan)):
                draft.problems.append(_kept(facts, name))


def remove_unused(facts: SwitchFacts, draft: Draft, intent: SwitchIntent, stopped: Collection[str]) -> None:
    """A single operation removes only what its own ports leave behind."""
    config = draft.config
    if not (facts.settings.policy.prune_vlans or facts.config.vnis or facts.config.vrfs):
        return
    _keep_vnis_that_hold_vlans(facts, draft)
    if facts.is_peer_unknown:
        return
    used = draft.needed_vlans | _used_by_peer(facts, intent, stopped)
    on_ports = used | carried(config)
    of_peer = facts.peer_side.carried_now if facts.peer_side and facts.follows_peer else ""
    left = (carried(facts.config) | parse_vlans(of_peer)) - on_ports
    if facts.settings.numbering.is_managed:
        for vlan in _made_for(facts, config) - on_ports:
            if vlan in left or not facts.is_by_operations:
                _remove_with_last_port(facts, draft, vlan)
        _remove_vrfs(facts, draft, on_ports, left, _vrfs_kept_for_peer(facts, intent, stopped))
    if facts.settings.policy.prune_vlans and facts.settings.policy.manage_vlans:
        server_ports = [name for name, port in config.interfaces.items() if not is_uplink(facts, config, port)]
        unused = config.vlans.keys() - used - carried(config, server_ports) - {*config.gateways, *config.vnis}
        if facts.peer_side and facts.shares_vlans_with_peer:
            unused -= parse_vlans(facts.peer_side.lasting_vlans)
        just_left = carried(facts.config, server_ports) | parse_vlans(of_peer)
        for vlan in unused & just_left if facts.is_by_operations else unused:
            _prune(facts, draft, vlan)


def carried(config: SwitchConfig, names: Collection[str] | None = None) -> Vlans:
    """The VLANs of these interfaces, or of all but the peer link. Anyone's port counts, and so does a shut one."""
    ports = (config.interfaces.get(name) for name in (config.interfaces if names is None else names))
    lists = {port.vlans for port in ports if port and not (port.parent or port.is_peer_link)}
    return config.subinterface_vlans.union(*lists)


def _made_for(facts: SwitchFacts, config: SwitchConfig) -> set[int]:
    """The VLANs that have a VNI or an anycast gateway of ours."""
    vnis = {vlan for vlan, each in config.vnis.items() if facts.has_made(each)}
    return vnis | {vlan for vlan, each in config.gateways.items() if _follows_ports(facts, each)}


def _follows_ports(facts: SwitchFacts, gateway: Gateway) -> bool:
    return bool((marker := facts.marker(gateway)) and marker.follows_ports)


def _stays_on_peer(facts: SwitchFacts, vni: Vni) -> bool:
    return bool(facts.peer_side and not facts.will_peer_change and facts.peer_side.present.get(vni.vlan) == vni.vni)


def _left_for_peer(facts: SwitchFacts, name: str) -> Problem:
    message = f"{facts.host} keeps {name} as it is, since this run does not change the other switch of its pair"
    return error(Code.VNI_CONFLICT, None, message, "Renumber both in one run.", switch=facts.host, port=name)


def _is_requested(facts: SwitchFacts, intent: SwitchIntent, vlan: int) -> bool:
    """Whether a request needs the VLAN, and so will itself tell of a VNI that is kept."""
    claims = (claim for each in intent.requests for claim in each.ports if claim.action is Action.CONFIGURE)
    return any(vlan in claim.switchport.vlans(facts.dialect.default_vlan) for claim in claims)


def _kept(facts: SwitchFacts, name: str) -> Problem:
    objection = facts.kept[name]
    predicate = f"is no longer asked for, but {facts.why_kept(name)}"
    problem = facts.warning(Code.PORT_KEPT, None, name, predicate, objection.hint)
    return replace(problem, severity="error", code=objection.code) if objection.is_error else problem


def _used_by_peer(facts: SwitchFacts, intent: SwitchIntent, stopped: Collection[str]) -> Vlans:
    if not (peer := facts.peer_side):
        return frozenset()
    return parse_vlans([peer.carried, peer.carried_now] if _is_peer_in_doubt(facts, intent, stopped) else peer.carried)


def _vrfs_kept_for_peer(facts: SwitchFacts, intent: SwitchIntent, stopped: Collection[str]) -> set[str]:
    rails = facts.peer_side.rails if facts.peer_side else ()
    return {each.vrf for each in rails if each.gets_it or _is_peer_in_doubt(facts, intent, stopped)}


def _is_peer_in_doubt(facts: SwitchFacts, intent: SwitchIntent, stopped: Collection[str]) -> bool:
    """Where a node that the peer is to change is in trouble, its plan may not be carried out."""
    rehearsal = intent.surveys.rehearsal_of(facts.peer.host) if facts.peer else None
    is_held_up = rehearsal and not rehearsal.changing.isdisjoint(troubled_nodes(facts, intent, stopped))
    return bool(is_held_up) or not are_others_approved(facts, intent)


def _keep_vnis_that_hold_vlans(facts: SwitchFacts, draft: Draft) -> None:
    """Where a VLAN cannot be without a VNI, the two go together or not at all."""
    for vlan, vni in facts.config.vnis.items():
        if vni.holds_vlan and vlan not in draft.config.vnis and not _remove_vlan(facts, draft, vlan):
            draft.of_kind(VNIS)[vlan] = vni


def _remove_with_last_port(facts: SwitchFacts, draft: Draft, vlan: int) -> None:
    vni, gateway = draft.config.vnis.get(vlan), draft.gateways.get(vlan)
    if gateway and _follows_ports(facts, gateway) and gateway.name not in facts.kept:
        del draft.gateways[vlan]
        draft.reasons[gateway.name] = _UNUSED
    # Any other gateway serves the VLAN's hosts on other leaves.
    is_free = vni and facts.has_made(vni) and vni.name not in facts.kept and not _has_gateway(draft, vlan)
    if vni and is_free and (not vni.holds_vlan or _remove_vlan(facts, draft, vlan)):
        del draft.of_kind(VNIS)[vlan]
        draft.reasons[vni.name] = _UNUSED


def _has_gateway(draft: Draft, vlan: int) -> bool:
    return vlan in draft.gateways and not draft.gateways[vlan].is_blank


def _remove_vlan(facts: SwitchFacts, draft: Draft, vlan: int) -> bool:
    is_in_use = vlan in carried(draft.config) | facts.config.lasting_vlans or vlan in draft.gateways
    if is_in_use or not bears_our_name(draft.config.vlans.get(vlan), facts.settings.fabric, vlan):
        return False
    del draft.of_kind(VLANS)[vlan]
    return True


def _remove_vrfs(facts: SwitchFacts, draft: Draft, on_ports: Vlans, left: Vlans, for_peer: Collection[str]) -> None:
    def vrfs_for(vlans: Vlans) -> Iterator[str]:
        return (wish.vrf.name for vlan in vlans & draft.config.vlans.keys() if (wish := wish_for(facts, vlan)).vrf)

    if not (ours := [each for each in draft.config.vrfs.values() if facts.has_made(each)]):
        return
    needed = {*vrfs_for(on_ports), *(gateway.vrf for gateway in draft.gateways.values())}
    needed.update(vrfs_of_rails(draft.config), for_peer)
    counted = {gateway.name for gateway in facts.config.gateways.values()}
    counted.update(name for name, port in facts.config.interfaces.items() if port.routing)
    emptied = {*vrfs_for(left), *(facts.config.gateways[vlan].vrf for vlan in left & facts.config.gateways.keys())}
    emptied.update(vrfs_of_rails(facts.config))
    emptied.update(each.vrf for each in (facts.peer_side.rails if facts.peer_side and facts.follows_peer else ()))
    for vrf in ours:
        has_others = any(counted.isdisjoint((each, port_of(each))) for each in vrf.members)
        is_unused = vrf.table not in needed and not has_others and vrf.name not in facts.kept
        if is_unused and (vrf.table in emptied or not facts.is_by_operations):
            del draft.of_kind(VRFS)[vrf.table]
            draft.reasons[vrf.name] = Reason(None, "its last network has gone")


def _prune(facts: SwitchFacts, draft: Draft, vlan: int) -> None:
    """An uplink that lists only VLANs which exist loses this one, since some switches insist on that."""
    config = draft.config
    if vlan in config.lasting_vlans or not bears_our_name(config.vlans[vlan], facts.settings.fabric, vlan):
        return
    listing = [
        port
        for port in config.interfaces.values()
        if vlan in port.vlans and (port.vlans <= config.vlans.keys() or vlan == port.untagged)
    ]
    switchings = [port.switching for port in listing if port.switching]
    if any(each.mode is not Mode.TRUNK or each.untagged == vlan or each.vlans == {vlan} for each in switchings):
        return
    if VLANS.subject(vlan) in facts.kept or any(port.name in facts.kept for port in listing):
        return
    with suppress(Refusal), draft.whole_or_not():
        for port, switching in zip(listing, switchings, strict=True):
            wanted = replace(port.as_wanted(), switching=replace(switching, vlans=switching.vlans - {vlan}))
            draft.put(wanted, Reason(None, "peer link" if port.is_peer_link else "uplink", is_uplink=True))
        del draft.of_kind(VLANS)[vlan]
