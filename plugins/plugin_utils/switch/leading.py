"""A single operation is for one switch, but a pair answers as one leaf, so the other must follow its VNIs and VLANs."""

from dataclasses import replace

from ..base.codec import decode, encode
from ..model.claims import OperationsIntent, Peer
from ..model.surveys import Survey, Surveys
from .converge import Examiner
from .driver import Driver
from .overlay_sides import overlay_side, vni_holdings
from .proposal import Proposal
from .result import PeerWork, SwitchResult


def with_work_for_peer(
    run_id: str, examine: Examiner | None, driver: Driver, proposal: Proposal, result: SwitchResult
) -> SwitchResult:
    """There is work even if this switch had all that it needs, so that an operation can be tried again."""
    plan, peer = proposal.plan, proposal.intent.peer
    needs_any = not proposal.resolution.needed_vlans.isdisjoint(plan.after.vnis) or _has_rail_in_vrf(proposal)
    changes_vlans = plan.vlans and proposal.facts.shares_vlans_with_peer
    if peer and result.succeeded and (plan.touches_overlay or needs_any or changes_vlans):
        side = overlay_side(proposal.facts, plan.after)
        vrf_vlans = {name: each.vlan for name, each in plan.after.vrfs.items() if each.vlan}
        # That this switch has a shared VLAN's VNI is proof enough for the other, which reads no further leaves.
        shared = tuple(vni_holdings(replace(proposal.facts, config=plan.after), ()))
        done = Survey(overlay=replace(side, present=side.planned, vrf_vlans=vrf_vlans), vni_holdings=shared)
        result = replace(result, for_peer=PeerWork(peer.host, result.host, encode(done), run_id))
    return examine(driver, proposal, result) if examine else result


def _has_rail_in_vrf(proposal: Proposal) -> bool:
    routings = (claim.switchport.routing for request in proposal.resolution.granted for claim in request.ports)
    return any(each and each.vrf for each in routings)


def following(work: PeerWork) -> OperationsIntent:
    surveys = Surveys({work.leader: decode(Survey, work.survey)})
    return OperationsIntent(
        peer=Peer(work.leader, is_in_run=True, shares_vnis=True), surveys=surveys, follows_peer=True
    )
