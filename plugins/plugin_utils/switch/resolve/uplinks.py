"""How VLANs leave the switch. Uplinks with an explicit allowed list gain those that our ports need, and lose none."""

from collections.abc import Iterator
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Problem, Refusal, warning
from ...model.switchport import Mode
from ...model.vlans import Vlans, format_vlans
from ..config import Interface
from .draft import Draft, Reason
from .facts import SwitchFacts
from .guards import is_listed_uplink, is_uplink


def extend_uplinks(facts: SwitchFacts, draft: Draft) -> None:
    uplinks = [each for each in draft.interfaces.values() if not each.parent and is_uplink(facts, draft.config, each)]
    if facts.settings.policy.uplinks and not any(is_listed_uplink(facts, draft.config, each) for each in uplinks):
        message = f"{facts.host} has none of the ports in rackwire_uplinks"
        hint = "Check the names: as they are, they protect nothing."
        draft.problems.append(warning(Code.UPLINK_NOT_FOUND, None, message, hint, switch=facts.host))
    # Networks prune the default VLAN from their trunks on purpose.
    needed = draft.needed_vlans - {facts.dialect.default_vlan}
    # Beside a routed uplink, a trunk or one that passes everything, the others are spares.
    if uplinks and all(each.switching and each.switching.mode is Mode.ACCESS for each in uplinks):
        carried = (each.switching.vlans for each in uplinks if each.switching)
        if stranded := needed.difference(draft.gateways, *carried):
            predicate = f"is no trunk, so VLAN {format_vlans(stranded)} does not leave the switch"
            hint = "Have the network team make it one."
            draft.problems.append(facts.warning(Code.UPLINK_LACKS_VLAN, None, uplinks[0].name, predicate, hint))
    for uplink in uplinks:
        if uplink.switching and uplink.switching.mode is Mode.TRUNK and (missing := needed - uplink.switching.vlans):
            try:
                _add_vlans(facts, draft, uplink, missing)
            except Refusal as refusal:
                predicate = f"cannot be given VLAN {format_vlans(missing)}: {refusal.message}"
                draft.problems.append(facts.warning(Code.UPLINK_LACKS_VLAN, None, uplink.name, predicate, refusal.hint))


def vni_warnings(facts: SwitchFacts, draft: Draft) -> Iterator[Problem]:
    """On a VXLAN leaf, a VLAN reaches the other leaves only by its VNI, or by being routed here."""
    if facts.config.vlans_with_vni is None:
        return
    routed = {vlan for vlan, gateway in draft.gateways.items() if gateway.routers}
    if local := draft.needed_vlans - facts.config.vlans_with_vni - routed - {facts.dialect.default_vlan}:
        message = f"{facts.host} is a VXLAN leaf, but VLAN {format_vlans(local)} has no VNI, and reaches no other leaf"
        yield warning(Code.NO_VNI, None, message, "Have the network team map it to one.", switch=facts.host)


def _add_vlans(facts: SwitchFacts, draft: Draft, uplink: Interface, vlans: Vlans) -> None:
    """Add to the uplink's list, and to each member's: one that differs from its port-channel is not ours to mend."""
    if not facts.settings.policy.manage_vlans:
        raise Refusal(Code.UPLINK_LACKS_VLAN, "rackwire_manage_vlans is false", "Have it added on the switch.")
    reason = Reason(None, "peer link" if uplink.is_peer_link else "uplink", is_uplink=True)
    for each in (uplink, *draft.config.members(uplink.name)):
        if each.switching and each.switching.mode is Mode.TRUNK:
            switching = replace(each.switching, vlans=each.switching.vlans | vlans)
            draft.put(replace(each.as_wanted(), switching=switching), reason)
