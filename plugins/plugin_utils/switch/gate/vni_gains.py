"""Which VNIs each port comes to reach. A VNI is one network on every leaf, whatever its VLANs and segments."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ...base.codes import Code
from ...model.holdings import Holding, VniHolding
from ...model.marker import Kind
from ..config import Interface, SwitchConfig
from .gains import Gain
from .grounds import Grounds
from .verdicts import Objection

_HINT = "Give one of the two another VLAN or VNI. If the network is shared, add its VLAN to rackwire_shared_vlans."


@dataclass(frozen=True)
class VniGain:
    subject: str  # what changes: the port, or else the VNI, gateway or VRF of a VLAN that the port has
    node: str | None
    tenant: str | None
    vlan: int  # 0 if the port is a rail
    vni: int
    is_routed: bool  # it is the L3 VNI of the VLAN's gateway

    def holding(self, host: str) -> VniHolding:
        return VniHolding(self.vni, self.tenant or "", self.node or self.subject, host, is_planned=True)


def reached(config: SwitchConfig, fabric: str, tenant_of_vni: Callable[[int], str | None]) -> dict[int, list[int]]:
    """By VLAN, the VNIs that it leads to. A VRF that is no tenant's is the network team's way to join networks."""
    found = {vlan: [each.vni] for vlan, each in config.vnis.items() if each.vni}
    for vlan, gateway in config.gateways.items():
        if vni := _vni_of_vrf(config, gateway.vrf, fabric, tenant_of_vni):
            found.setdefault(vlan, []).append(vni)
    return found


def vni_of_rail(
    config: SwitchConfig, port: Interface, fabric: str, tenant_of_vni: Callable[[int], str | None]
) -> int | None:
    return _vni_of_vrf(config, port.routing.vrf, fabric, tenant_of_vni) if port.routing else None


def _vni_of_vrf(
    config: SwitchConfig, name: str | None, fabric: str, tenant_of_vni: Callable[[int], str | None]
) -> int | None:
    vrf = config.vrfs.get(name or "")
    return vrf.vni if vrf and vrf.vni and (vrf.made_by == fabric or tenant_of_vni(vrf.vni)) else None


def vni_gains(before: SwitchConfig, after: SwitchConfig, gains: Sequence[Gain], grounds: Grounds) -> Iterator[VniGain]:
    old, new = (reached(side, grounds.fabric, grounds.tenant_of_vni) for side in (before, after))
    for gain in gains:
        for vlan in sorted(gain.vlans & new.keys()):
            for vni in new[vlan]:
                yield VniGain(gain.interface, gain.node, gain.tenant, vlan, vni, _is_routed(after, vlan, vni))
    yield from _of_rails(before, after, gains, grounds)
    moved = {vlan: set(vnis) - set(old.get(vlan, ())) for vlan, vnis in new.items() if vlan not in grounds.shared_vlans}
    if moved := {vlan: vnis for vlan, vnis in moved.items() if vnis}:
        yield from dict.fromkeys(_under_ports(before, after, moved, grounds))


def forbidden_vni_gains(gains: Iterable[VniGain], grounds: Grounds) -> dict[str, Objection]:
    rulings = ((gain, next(filter(None, (rule(gain, grounds) for rule in RULES)), None)) for gain in gains)
    return {gain.subject: objection for gain, objection in rulings if objection}


def contested_vnis(gains: Sequence[VniGain], grounds: Grounds) -> dict[str, Objection]:
    """Refuse both of two tenants that are to get a VNI which neither has."""
    objections = {}
    for gain in (each for each in gains if not is_proven(each, grounds)):
        rivals = (each for each in grounds.surveys.with_vni(gain.vni) if each.is_planned and each.host != grounds.host)
        if objection := _rival(gain, rivals, "is to get", grounds):
            objections[gain.subject] = objection
    return objections


def is_proven(gain: VniGain, grounds: Grounds) -> bool:
    """Whether a switch that was read shows the VNI to be the tenant's own.

    The inventory proves nothing: it may have taken the number from a tenant whose servers still have it.
    """
    holdings = (each for each in grounds.surveys.with_vni(gain.vni) if not each.is_planned)
    return any(grounds.catalog.are_one_tenant(each.tenant, gain.tenant) for each in holdings)


def _under_ports(
    before: SwitchConfig, after: SwitchConfig, moved: Mapping[int, set[int]], grounds: Grounds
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
                for vni in sorted(moved[vlan]):
                    subject, label = _changed_by(before, after, vlan, vni), node.name if node else marker.label or None
                    yield VniGain(subject, label, tenant, vlan, vni, _is_routed(after, vlan, vni))


def _of_rails(before: SwitchConfig, after: SwitchConfig, gains: Sequence[Gain], grounds: Grounds) -> Iterator[VniGain]:
    """A rail comes to a VNI by entering a VRF, or because its VRF gets another, even if it is about to leave that."""
    for gain in (each for each in gains if each.rail):
        if vni := vni_of_rail(after, after.interfaces[gain.interface], grounds.fabric, grounds.tenant_of_vni):
            yield VniGain(gain.interface, gain.node, gain.tenant, 0, vni, is_routed=True)
    for port in (each for each in before.interfaces.values() if each.routing):
        old, new = (vni_of_rail(side, port, grounds.fabric, grounds.tenant_of_vni) for side in (before, after))
        if new and new != old and port.routing and (marker := grounds.marker(port)) and grounds.may_be_running(marker):
            node, subject = grounds.evidence.node_of(marker), after.vrfs[port.routing.vrf or ""].name
            label = node.name if node else marker.label or None
            yield VniGain(subject, label, grounds.evidence.tenant_of(marker), 0, new, is_routed=True)


def _is_routed(config: SwitchConfig, vlan: int, vni: int) -> bool:
    return vlan not in config.vnis or config.vnis[vlan].vni != vni


def _changed_by(before: SwitchConfig, after: SwitchConfig, vlan: int, vni: int) -> str:
    if not _is_routed(after, vlan, vni):
        return after.vnis[vlan].name
    gateway, was = after.gateways[vlan], before.gateways.get(vlan)
    return after.vrfs[gateway.vrf or ""].name if was and was.vrf == gateway.vrf else gateway.name


def _given_to_another(gain: VniGain, grounds: Grounds) -> Objection | None:
    owner = grounds.tenant_of_vni(gain.vni)
    if owner in (None, grounds.catalog.tenant_of(gain.tenant)):
        return None
    return _objection(gain, f"the inventory gives to tenant {owner}", grounds)


def _had_by_another(gain: VniGain, grounds: Grounds) -> Objection | None:
    return _rival(gain, (each for each in grounds.surveys.with_vni(gain.vni) if not each.is_planned), "has", grounds)


def _may_be_had_by_another(gain: VniGain, grounds: Grounds) -> Objection | None:
    """A switch that was not read is taken to have what Ironic asks of it, and to map the VLAN as this one does."""
    evidence, surveys = grounds.evidence, grounds.surveys
    if gain.is_routed or not evidence.requested or is_proven(gain, grounds):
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
    if not gain.tenant or grounds.surveys.is_tentative or is_proven(gain, grounds):
        return None
    for host, tenants in grounds.unread_tenants.items():
        if others := sorted(each for each in tenants if not grounds.catalog.are_one_tenant(each, gain.tenant)):
            if host in grounds.evidence.segments:
                why, hint = "was not read", "Run again once it answers. If it is out of service"
            else:
                why, hint = "is not in the inventory", "Run with the whole inventory. If it is no leaf of this fabric"
            whose = f"{grounds.catalog.called(others[0])} may have on {host}, since that {why}"
            hint += ", add it to rackwire_unread_switches."
            return replace(_objection(gain, whose, grounds), code=Code.VNI_UNPROVEN, hint=hint)
    return None


# The first that objects decides.
RULES: list[Callable[[VniGain, Grounds], Objection | None]] = [
    _given_to_another,
    _had_by_another,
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
    what = f"the VRF of VNI {gain.vni}" if gain.is_routed else f"VNI {gain.vni}"
    way = f"VLAN {gain.vlan}" if gain.vlan else "its rail"
    why = f"through {way} it would give {grounds.catalog.called(gain.tenant)} {what}, which {whose}"
    return Objection(Code.ANOTHER_TENANTS_VLAN, gain.node, why, _HINT, is_error=True)
