"""The switches of an MLAG or a vPC must have the same VLANs, so each gets those that we make on the other.

Otherwise traffic for a server on one switch is lost where it arrives at the other, and the pair reports a fault.
"""

from collections.abc import Collection

from ...base.codes import Code
from ...base.problems import Refusal, warning
from ...model.claims import SwitchIntent
from ...model.overlay import OverlaySide
from ...model.vlans import Vlans, parse_vlans
from ..traps import require_usable
from .draft import Draft
from .facts import SwitchFacts
from .overlay import goes_ahead_on_peer


def match_peers_vlans(facts: SwitchFacts, draft: Draft, intent: SwitchIntent, stopped: Collection[str]) -> None:
    """A VLAN with a VNI on the peer comes with that VNI, or not at all. One with a VNI only here stays apart."""
    peer = facts.peer_side
    if not (peer and facts.shares_vlans_with_peer) or (facts.is_by_operations and not facts.follows_peer):
        return
    needed = _needed_by(peer, facts, intent, stopped)
    spare = parse_vlans(peer.spare_vlans) if intent.is_for_whole_switch else frozenset()
    for vlan in sorted((needed | spare - draft.config.vlans.keys()) - draft.config.vnis.keys() - draft.needed_vlans):
        try:
            require_usable(facts.config.vlan_traps, frozenset({vlan}), may_be_dead=True)
            (draft.need if vlan in needed else draft.create)(frozenset({vlan}))
        except Refusal as refusal:
            message = f"{facts.host} cannot share a VLAN that its peer has: {refusal.message}"
            draft.problems.append(warning(Code.VLAN_UNAVAILABLE, None, message, refusal.hint, switch=facts.host))


def _needed_by(peer: OverlaySide, facts: SwitchFacts, intent: SwitchIntent, stopped: Collection[str]) -> Vlans:
    """For a node that may be held back there, only the VLANs that the peer has already."""
    goes_ahead = goes_ahead_on_peer(facts, intent, stopped)
    existing, needed = parse_vlans(peer.vlans), set[int]()
    for node, listed in peer.local_needs.items():
        vlans = parse_vlans(listed)
        needed |= vlans if goes_ahead(node) else vlans & existing
    return frozenset(needed)
