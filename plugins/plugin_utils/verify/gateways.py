"""The gateways that named nodes depend on. A run for some nodes changes none, so its plan shows nothing of them."""

from collections.abc import Iterable, Iterator

from ..base.codes import Code
from ..base.problems import Problem, Refusal, error
from ..model.claims import NodesIntent, PortClaim, Request, SwitchIntent
from ..model.gateways import GatewayClaim
from ..switch.config import Interface
from ..switch.driver import Capability
from ..switch.plan import plan
from ..switch.resolve.draft import Draft
from ..switch.resolve.facts import SwitchFacts
from ..switch.resolve.gateways import configure_for_segment


def gateway_findings(
    facts: SwitchFacts, intent: SwitchIntent, claimed: Iterable[tuple[Request, PortClaim, Interface]]
) -> Iterator[Problem]:
    if not (isinstance(intent, NodesIntent) and facts.family.can(Capability.GATEWAYS)):
        return
    users = [(request.node, claim.switchport.vlans(facts.dialect.default_vlan)) for request, claim, _ in claimed]
    for gateway in (each for each in intent.standing_gateways if each.addresses):
        nodes = dict.fromkeys(node for node, vlans in users if gateway.vlan in vlans)
        if nodes and (fault := _fault_of(facts, gateway)):
            message = f"{facts.host}: the gateway of {gateway.network}: {fault.message}"
            yield from (error(fault.code, node, message, fault.hint, switch=facts.host) for node in nodes)


def _fault_of(facts: SwitchFacts, gateway: GatewayClaim) -> Refusal | None:
    draft = Draft.of(facts.config, facts.dialect, facts.settings)
    try:
        configure_for_segment(facts, draft, gateway)
    except Refusal as refusal:
        return refusal
    if gateway.vlan in plan(facts.config, draft.config).gateways:
        return Refusal(Code.DRIFT, "it is not as intended", "Run apply_switches without rackwire_nodes.")
    return None
