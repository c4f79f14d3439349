"""Which VNIs and route targets each port comes to reach. A VNI is one network on every leaf, whatever its VLANs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...base.codes import Code
from ...model.holdings import NOBODY, Holding, VniHolding
from ...model.marker import Kind
from ...model.strangers import some_of
from ..config import SwitchConfig
from ..overlay import Vni, Vrf
from .gains import Gain
from .grounds import Grounds
from .reach import Reach, reach_of, reached, reached_by_rail
from .verdicts import Objection

_HINT = "Give one of the two another VLAN or VNI. If the network is shared, add its VLAN to rackwire_shared_vlans."


@dataclass(frozen=True)
class VniGain:
    subject: str  # what changes: the port, or else the VNI, gateway or VRF of a VLAN that the port has
    node: str | None
    tenant: str | None
    vlan: int  # 0 if the port is a rail
    reach: Reach
    is_new: bool = False  # to the whole switch
    is_shared: bool = False  # it is that of a shared VLAN, and so of everyone

    def holding(self, host: str) -> VniHolding:
        return VniHolding(self.reach.number, self.tenant or "", self.node or self.subject, host, is_planned=True)


def vni_gains(before: SwitchConfig, after: SwitchConfig, gains: Sequence[Gain], grounds: Grounds) -> Iterator[VniGain]:
    """A target counts only as it is put there. Any that the switch has may be the network team's, for several VRFs."""
    found = list(dict.fromkeys(_all_gains(before, after, gains, grounds)))
    extensions: Iterable[Vni | Vrf] = (*before.vnis.values(), *before.vrfs.values()) if found else ()
    had = {(each.name, each.number) for extension in extensions for each in reach_of(extension)}
    for gain in found:
        is_new = (gain.reach.name, gain.reach.number) not in had
        if is_new or not gain.reach.target:
            yield replace(gain, is_new=is_new)


def forbidden_vni_gains(gains: Iterable[VniGain], grounds: Grounds) -> dict[str, Objection]:
    objections: dict[str, Objection] = {}
    for gain in gains:
        if objection := next(filter(None, (rule(gain, grounds) for rule in RULES)), None):
            # A VNI comes before its targets, and says more.
            objections.setdefault(gain.subject, objection)
    return objections


def contested_vnis(gains: Sequence[VniGain], grounds: Grounds) -> dict[str, Objection]:
    """Refuse both of two tenants that are to get a VNI which neither has."""
    objections: dict[str, Objection] = {}
    for gain in (each for each in gains if not is_proven(each, grounds)):
        planned = (each for each in grounds.surveys.with_number(gain.reach.number) if each.is_planned)
        if objection := _rival(gain, (each for each in planned if each.host != grounds.host), "is to get", grounds):
            objections.setdefault(gain.subject, objection)
    return objections


def is_proven(gain: VniGain, grounds: Grounds) -> bool:
    """Whether a switch that was read shows the VNI to be the tenant's own or, if it is shared, to be nobody's.

    The inventory proves nothing: it may have taken the number from a tenant whose servers still have it.
    """
    holders = _holders(gain, grounds)
    if gain.is_shared:
        return NOBODY in holders
    return any(grounds.catalog.are_one_tenant(each, gain.tenant) for each in holders - {NOBODY})


def _holders(gain: VniGain, grounds: Grounds) -> set[str]:
    return {each.tenant for each in grounds.surveys.with_number(gain.reach.number) if not each.is_planned}


def _all_gains(before: SwitchConfig, after: SwitchConfig, gains: Sequence[Gain], grounds: Grounds) -> Iterator[VniGain]:
    old, new = (reached(side, grounds.fabric, grounds.tenant_of_vni) for side in (before, after))
    for gain in gains:
        for vlan in sorted(gain.vlans & new.keys()):
            yield from (VniGain(gain.interface, gain.node, gain.tenant, vlan, each) for each in new[vlan])
    yield from _of_rails(before, after, gains, grounds)
    moved = {vlan: news for vlan, own in new.items() if (news := [it for it in own if it not in old.get(vlan, ())])}
    for vlan in sorted(moved.keys() & grounds.shared_vlans):
        bridged = (each for each in moved.pop(vlan) if not each.is_routed)
        yield from (VniGain(each.name, None, None, vlan, each, is_shared=True) for each in bridged)
    yield from _under_ports(before, after, moved, grounds) if moved else ()


def _under_ports(
    before: SwitchConfig, after: SwitchConfig, moved: Mapping[int, Sequence[Reach]], grounds: Grounds
) -> Iterator[VniGain]:
    """Ports change last, so one that is leaving the VLAN has its new VNI for a moment, or until the next run."""
    for name, port in before.interfaces.items():
        if port.is_channel or not (had := before.switching_of(name)):
            continue
        has = after.switching_of(name)
        for vlan in sorted(had.vlans & moved.keys()):
            stays = has and vlan in has.vlans
            marker = grounds.marker(after.interfaces[name] if stays else port)
            if marker and marker.kind in (Kind.PORT, Kind.MANUAL) and (stays or grounds.may_be_running(marker)):
                node, tenant = grounds.evidence.node_of(marker), grounds.evidence.tenant_of(marker)
                for each in moved[vlan]:
                    subject, label = _changed_by(before, after, vlan, each), node.name if node else marker.label or None
                    yield VniGain(subject, label, tenant, vlan, each)


def _of_rails(before: SwitchConfig, after: SwitchConfig, gains: Sequence[Gain], grounds: Grounds) -> Iterator[VniGain]:
    """A rail comes to a VNI by entering a VRF, or because its VRF gets another, even if it is about to leave that."""
    for gain in (each for each in gains if each.rail):
        for each in reached_by_rail(after, after.interfaces[gain.interface], grounds.fabric, grounds.tenant_of_vni):
            yield VniGain(gain.interface, gain.node, gain.tenant, 0, each)
    for port in (each for each in before.interfaces.values() if each.routing):
        old, new = (reached_by_rail(side, port, grounds.fabric, grounds.tenant_of_vni) for side in (before, after))
        if new != old and (marker := grounds.marker(port)) and grounds.may_be_running(marker):
            node, tenant = grounds.evidence.node_of(marker), grounds.evidence.tenant_of(marker)
            label = node.name if node else marker.label or None
            yield from (VniGain(each.name, label, tenant, 0, each) for each in new if each not in old)


def _changed_by(before: SwitchConfig, after: SwitchConfig, vlan: int, reach: Reach) -> str:
    if not reach.is_routed:
        return reach.name
    gateway, was = after.gateways[vlan], before.gateways.get(vlan)
    return reach.name if was and was.vrf == gateway.vrf else gateway.name


def _given_to_another(gain: VniGain, grounds: Grounds) -> Objection | None:
    owner = None if gain.is_shared else grounds.tenant_of_vni(gain.reach.vni)
    if owner in (None, grounds.catalog.tenant_of(gain.tenant)):
        return None
    return _objection(gain, f"the inventory gives to tenant {owner}", grounds)


def _had_by_another(gain: VniGain, grounds: Grounds) -> Objection | None:
    holdings = grounds.surveys.with_number(gain.reach.number)
    return _rival(gain, (each for each in holdings if not each.is_planned and each.tenant != NOBODY), "has", grounds)


def _routed_to_another(gain: VniGain, grounds: Grounds) -> Objection | None:
    """A gateway outlasts its servers until a run has removed it, and that may fail or come after this switch's turn."""
    surveys, catalog = grounds.surveys, grounds.catalog
    if not (near := surveys.tied_to(gain.reach.number)) or is_proven(gain, grounds):
        return None
    for tie in (*near, *(further for each in near for further in surveys.tied_to(str(each.vni)))):
        holdings = (each for each in surveys.with_number(str(tie.vni)) if each.tenant != NOBODY)
        rivals = [
            catalog.called(each.tenant) for each in holdings if not catalog.are_one_tenant(each.tenant, gain.tenant)
        ]
        if (owner := grounds.tenant_of_vni(tie.vni)) not in (None, catalog.tenant_of(gain.tenant)):
            rivals.append(f"tenant {owner}")
        if rivals:
            whose = f"a gateway on {tie.host} still joins to VNI {tie.vni} of {rivals[0]}"
            hint = "Run again once that gateway has gone, as it does with its VLAN's last port. Or use another VNI."
            return replace(_objection(gain, whose, grounds), hint=hint)
    return None


def _may_be_had_by_another(gain: VniGain, grounds: Grounds) -> Objection | None:
    """A switch that was not read is taken to have what Ironic asks of it, and to map the VLAN as this one does."""
    evidence, surveys = grounds.evidence, grounds.surveys
    is_a_vlans_vni = not (gain.reach.is_routed or gain.reach.target or gain.is_shared)
    if not (is_a_vlans_vni and evidence.requested) or is_proven(gain, grounds):
        return None

    def is_unseen(asked: Holding) -> bool:
        will_be_read = surveys.is_tentative and asked.host in evidence.segments
        return asked.node != gain.node and asked.host not in surveys.by_host and not will_be_read

    def is_another(tenant: str) -> bool:
        return not grounds.catalog.are_one_tenant(tenant, gain.tenant)

    asked = evidence.lookups.requested.witnesses(frozenset({gain.vlan}), [None], is_another, is_unseen)
    return _rival(gain, asked, "may have", grounds)


def _may_be_had_on_an_unread_switch(gain: VniGain, grounds: Grounds) -> Objection | None:
    """Only the switch itself shows a number that the inventory has since taken from its tenant."""
    if grounds.surveys.is_tentative or is_proven(gain, grounds):
        return None
    is_unseen = gain.is_new and NOBODY not in _holders(gain, grounds)
    if not gain.tenant and not (is_unseen and grounds.may_have_tenants_elsewhere):
        return None
    tenants, is_own = grounds.evidence.lookups.tenants_by_host, partial(grounds.catalog.are_one_tenant, gain.tenant)
    if unread := grounds.unread_switches:
        whose = f"another tenant may have on {some_of(unread)}, which this run has not read"
        hint = "Run again once every switch answers. Add any that is out of service"
    elif outside := [each for each in grounds.outside_switches if not all(map(is_own, tenants[each]))]:
        whose = f"another tenant may have on {some_of(outside)}, which Ironic knows and the inventory lacks"
        hint = "Run with the whole inventory. Add any switch that is no leaf of this fabric"
    else:
        return None
    return replace(
        _objection(gain, whose, grounds), code=Code.VNI_UNPROVEN, hint=f"{hint} to rackwire_unread_switches."
    )


# The first that objects decides.
RULES: list[Callable[[VniGain, Grounds], Objection | None]] = [
    _given_to_another,
    _had_by_another,
    _routed_to_another,
    _may_be_had_by_another,
    _may_be_had_on_an_unread_switch,
]


def _rival(gain: VniGain, holdings: Iterable[VniHolding | Holding], verb: str, grounds: Grounds) -> Objection | None:
    for each in holdings:
        if each.node != gain.node and not grounds.catalog.are_one_tenant(each.tenant, gain.tenant):
            return _objection(
                gain, f"{grounds.catalog.called(each.tenant)} {verb} for {each.node} on {each.host}", grounds
            )
    return None


def _objection(gain: VniGain, whose: str, grounds: Grounds) -> Objection:
    way = f"VLAN {gain.vlan}" if gain.vlan else "its rail"
    gainer = "all who share that" if gain.is_shared else grounds.catalog.called(gain.tenant)
    why = f"through {way} it would give {gainer} {gain.reach}, which {whose}"
    hint = "Give one of the two another." if gain.reach.target or gain.is_shared else _HINT
    return Objection(Code.ANOTHER_TENANTS_VLAN, gain.node, why, hint, is_error=True)
