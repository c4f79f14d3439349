"""How VLANs leave the switch. Uplinks with an explicit allowed list gain those that our ports need, and lose none."""

from collections.abc import Iterator
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Problem, Refusal, warning
from ...model.switchport import Mode
from ...model.vlans import Vlans, format_vlans
from ..config import Interface, SwitchConfig
from .draft import Draft, Reason
from .facts import SwitchFacts
from .guards import is_listed_uplink, is_uplink

GIVING_A_VNI = "Give it one by rackwire_vni_base or rackwire_vnis. If it is to stay on its leaf, give it `none` there."


def extend_uplinks(facts: SwitchFacts, draft: Draft) -> None:
    uplinks = [each for each in draft.interfaces.values() if not each.parent and is_uplink(facts, draft.config, each)]
    if facts.settings.policy.uplinks and not any(is_listed_uplink(facts, draft.config, each) for each in uplinks):
        message = f"{facts.host} has none of the ports in rackwire_uplinks"
        hint = "Check the names: as they are, they protect nothing."
        draft.problems.append(warning(Code.UPLINK_NOT_FOUND, None, message, hint, switch=facts.host))
    # Networks prune the default VLAN from their trunks on purpose.
    needed = draft.needed_vlans - {facts.dialect.default_vlan}
    outward = needed - tunnelled(facts, draft.config)
    of_vrfs = {each.vlan for each in draft.config.vrfs.values() if each.vlan and facts.has_made(each)}
    # Beside a routed uplink, a trunk or one that passes everything, the others are spares.
    if uplinks and all(each.switching and each.switching.mode is Mode.ACCESS for each in uplinks):
        carried = (each.switching.vlans for each in uplinks if each.switching)
        if stranded := outward.difference(draft.gateways, *carried):
            predicate = f"is no trunk, so VLAN {format_vlans(stranded)} does not leave the switch"
            hint = "Have the network team make it one."
            draft.problems.append(facts.warning(Code.UPLINK_LACKS_VLAN, None, uplinks[0].name, predicate, hint))
    for uplink in uplinks:
        draft.problems += _unapplied(facts, uplink)
        missing = (needed | of_vrfs if uplink.is_peer_link else outward) - uplink.vlans
        if uplink.switching and uplink.switching.mode is Mode.TRUNK and missing:
            try:
                _add_vlans(facts, draft, uplink, missing)
            except Refusal as refusal:
                predicate = f"cannot be given VLAN {format_vlans(missing)}: {refusal.message}"
                draft.problems.append(facts.warning(Code.UPLINK_LACKS_VLAN, None, uplink.name, predicate, refusal.hint))


def _unapplied(facts: SwitchFacts, uplink: Interface) -> Iterator[Problem]:
    """An uplink is not ours to mend, since that may interrupt it."""
    if settings := sorted(uplink.unapplied.union(*(each.unapplied for each in facts.config.members(uplink.name)))):
        predicate = f"is an uplink, and the switch has not put {settings[0]} into effect"
        hint = "See the switch's log for why. Then have the network team remove that setting, and set it again."
        yield replace(facts.warning(Code.DRIFT, None, uplink.name, predicate, hint), severity="error")


def tunnelled(facts: SwitchFacts, config: SwitchConfig) -> Vlans:
    """The VLANs that leave by the VNI that the inventory gives them. To trunk one as well could make a loop."""
    return frozenset(vlan for vlan, each in config.vnis.items() if each.vni and each.vni == facts.settings.vni_of(vlan))


def without_vni(facts: SwitchFacts, config: SwitchConfig, vlans: Vlans) -> Vlans:
    """On a VXLAN leaf, a VLAN reaches the other leaves only by its VNI, or by being routed here."""
    if facts.config.vlans_with_vni is None:
        return frozenset()
    mapped = (facts.config.vlans_with_vni - facts.config.vnis.keys()) | {
        vlan for vlan, each in config.vnis.items() if each.vni
    }
    routed = {vlan for vlan, gateway in config.gateways.items() if gateway.routers}
    meant = {vlan for vlan, vni in facts.settings.numbering.by_vlan.items() if vni is None}
    return vlans - mapped - routed - meant - {facts.dialect.default_vlan}


def vni_warnings(facts: SwitchFacts, draft: Draft) -> Iterator[Problem]:
    if local := without_vni(facts, draft.config, draft.needed_vlans):
        message = f"{facts.host} is a VXLAN leaf, but VLAN {format_vlans(local)} has no VNI, and reaches no other leaf"
        hint = GIVING_A_VNI if facts.settings.numbering.is_managed else "Map it there: rackwire_manage_vnis is false."
        yield warning(Code.NO_VNI, None, message, hint, switch=facts.host)
    ours = [vlan for vlan, each in draft.config.vnis.items() if facts.has_made(each) and vlan in draft.needed_vlans]
    if ours and facts.dialect.overlay and (lacks := ", ".join(facts.dialect.overlay.lacks)):
        message = f"VLAN {format_vlans(ours)} on {facts.host} reaches no other leaf, since the switch lacks {lacks}"
        yield warning(Code.OVERLAY_NOT_READY, None, message, "Have the network team configure that.", switch=facts.host)


def _add_vlans(facts: SwitchFacts, draft: Draft, uplink: Interface, vlans: Vlans) -> None:
    """Add to the uplink's list, and to each member's: one that differs from its port-channel is not ours to mend."""
    if not facts.settings.policy.manage_vlans:
        raise Refusal(Code.UPLINK_LACKS_VLAN, "rackwire_manage_vlans is false", "Have it added on the switch.")
    reason = Reason(None, "peer link" if uplink.is_peer_link else "uplink", is_uplink=True)
    for each in (uplink, *draft.config.members(uplink.name)):
        if each.switching and each.switching.mode is Mode.TRUNK:
            switching = replace(each.switching, vlans=each.switching.vlans | vlans)
            draft.put(replace(each.as_wanted(), switching=switching), reason)
