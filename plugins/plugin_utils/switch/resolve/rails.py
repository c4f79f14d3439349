"""What rails need of a switch beyond their own ports: a VRF, on both switches of a pair, and a prefix that is free."""

from collections.abc import Iterator, Sequence
from itertools import product

from ...base.codes import Code
from ...base.problems import Problem, Refusal, error
from ...model.claims import Action, Request, UndoRequest
from ...model.routing import Routing
from ..config import SwitchConfig, networks_of, port_of
from ..driver import Capability
from .draft import Draft
from .extensions import put_vrf
from .facts import SwitchFacts
from .wishes import vrf_of


def provide_for_rails(facts: SwitchFacts, draft: Draft, located: Request) -> None:
    """Come before a request's ports, or raise the Refusal that stops it."""
    for claim in (each for each in located.ports if each.action is Action.CONFIGURE):
        if not (routing := claim.switchport.routing):
            continue
        with facts.about(claim.port_id or ""):
            if not facts.family.can(Capability.ROUTED_PORTS):
                message = f"it is to be a rail, and we make no routed ports on {facts.family.name} switches"
                raise Refusal(Code.SWITCH_LIMIT, message, "Cable it to another leaf, or give it a switched network.")
            if routing.vrf:
                provide_vrf(facts, draft, routing.vrf)
                if routing.vrf not in draft.config.vrfs:
                    hint = "Have the network team make it, or let us do that."
                    raise Refusal(Code.OVERLAY_NOT_READY, f"the switch has no VRF {routing.vrf}", hint)


def provide_vrf(facts: SwitchFacts, draft: Draft, name: str) -> None:
    if claim := vrf_of(facts, facts.settings.catalog.rail_owners.get(name)):
        put_vrf(facts, draft, claim)


def vrfs_of_rails(config: SwitchConfig) -> set[str]:
    """Anyone's routed port counts, and so does a shut one."""
    return {port.routing.vrf for port in config.interfaces.values() if port.routing and port.routing.vrf}


def overlapping_rails(facts: SwitchFacts, after: SwitchConfig, granted: Sequence[Request]) -> dict[str, Problem]:
    """By request, the rails whose prefix the switch has elsewhere. It comes last: another port may be giving one up."""
    problems = {}
    changed = {
        name: port.routing
        for name, port in after.interfaces.items()
        if port.routing and port.routing != facts.config.interfaces.get(name, port).routing
    }
    for request in granted if changed else ():
        named = {facts.find(claim.port_id) for claim in request.ports} | _restored(request)
        for name in sorted(changed.keys() & named):
            for other, message in _overlaps(facts.config, after, name, changed[name]):
                hint = "If that is this NIC's former port, see why it stays. Otherwise renumber one of them."
                marker = facts.marker(after.interfaces[other]) if other in after.interfaces else None
                if marker and marker.uuid in (request.ironic_ports or ()):
                    hint = f"{other} was this node's until its cable moved, and must give that up: see why it stays."
                problem = error(Code.DUPLICATE_ADDRESS, request.node, message, hint, switch=facts.host, port=name)
                problems[request.key] = problem.prefixed(f"{facts.host} {name}")
    return problems


def _restored(request: Request) -> set[str]:
    return {each.name for each in request.restorations} if isinstance(request, UndoRequest) else set()


def _overlaps(before: SwitchConfig, after: SwitchConfig, name: str, routing: Routing) -> Iterator[tuple[str, str]]:
    """Only the interfaces of one routing table may not overlap."""
    table = before.vrfs.get(routing.vrf or "")
    known = (table.members if table else {}) if routing.vrf else before.prefixes
    others = {each: networks_of(prefixes) for each, prefixes in known.items() if port_of(each) not in after.interfaces}
    for other, port in after.interfaces.items():
        if other != name and port.routing and port.routing.vrf == routing.vrf:
            others[other] = port.routing.prefixes
    for other, prefixes in others.items():
        for own, theirs in product(routing.prefixes, prefixes):
            if own.overlaps(theirs):
                yield other, f"its rail {own} overlaps {theirs} on {other}"
