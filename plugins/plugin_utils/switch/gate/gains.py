"""Which VLANs each physical port gains, and the rules that keep one tenant off another's."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ...base.codes import Code
from ...model.catalog import Catalog
from ...model.deployment import Standing
from ...model.holdings import Holding, vlans_in
from ...model.marker import Kind, Marker
from ...model.port_classes import CLASS_TENANT
from ...model.routing import Routing
from ...model.vlans import DEFAULT_VLAN, Vlans, format_vlans
from ..config import Interface, SwitchConfig
from .grounds import Grounds
from .verdicts import Objection


@dataclass(frozen=True)
class Gain:
    """VLANs, or a rail, that the server on a port could not reach before, and that are not shared."""

    interface: str
    node: str | None
    tenant: str | None
    vlans: Vlans
    had: Vlans  # all that the port carried
    marker: Marker | None  # as it was
    may_be_outdated: bool = False  # it comes up from a quarantine, and nothing shows that these are still its VLANs
    catalog: Catalog = field(default_factory=Catalog, compare=False)
    rail: Routing | None = None
    is_by_hand: bool = False

    @property
    def what(self) -> str:
        return f"the rail {self.rail}" if self.rail else f"VLAN {format_vlans(self.vlans)}"

    def is_another(self, tenant: str) -> bool:
        if tenant == CLASS_TENANT and self.is_by_hand and not self.tenant:
            # The network team may put what is no node's on a class's network, such as Ironic's conductor.
            return False
        return not self.catalog.are_one_tenant(tenant, self.tenant)

    def holding(self, host: str) -> Holding:
        return Holding(self.tenant or "", self.node or self.interface, host, format_vlans(self.vlans))


def port_gains(before: SwitchConfig, after: SwitchConfig, grounds: Grounds) -> Iterator[Gain]:
    """A port that is shut gains what it is given too, since nothing else is asked before it comes up."""
    for name, port in after.interfaces.items():
        if port.is_channel or name not in before.interfaces:
            continue
        old, new = grounds.marker(before.interfaces[name]), grounds.marker(port)
        if not (marker := new or old) or (new and new.off):
            continue
        had, has = (each.vlans if (each := side.switching_of(name)) else frozenset() for side in (before, after))
        comes_up = port.enabled and not before.interfaces[name].enabled
        if has <= had and old == new and port.routing == before.interfaces[name].routing and not comes_up:
            continue
        tenant = grounds.evidence.tenant_of(marker)
        is_anothers = _changes_hands(old, new, grounds) or (comes_up and old and old.tenant not in (None, tenant))
        may_be_outdated = comes_up and _may_have_changed_hands_while_held(old, grounds)
        gained = (has if is_anothers or may_be_outdated else has - had) - grounds.shared_vlans
        rail = _unshared(port.routing, None if is_anothers or may_be_outdated else before.interfaces[name], grounds)
        if gained or rail:
            node = grounds.evidence.node_of(marker)
            yield Gain(
                name,
                node.name if node else marker.label or None,
                tenant,
                gained,
                had,
                old,
                may_be_outdated,
                grounds.catalog,
                rail,
                marker.kind is Kind.MANUAL,
            )


def _unshared(routing: Routing | None, before: Interface | None, grounds: Grounds) -> Routing | None:
    """What is new of a rail, unless it is on a network that is no tenant's."""
    new = routing and routing.beyond(before.routing if before else None)
    return new if new and (new.vrf or grounds.catalog.tenant_of_rail(new)) else None


def _may_have_changed_hands_while_held(marker: Marker | None, grounds: Grounds) -> bool:
    # Only a rail that has lost its own marker has a tenant and no kind.
    if not (marker and marker.held and marker.tenant and (marker.serves_a_tenant or not marker.kind)):
        return False
    return not grounds.evidence.shows_still_deployed(marker)


def _changes_hands(old: Marker | None, new: Marker | None, grounds: Grounds) -> bool:
    """Whether the port is given to another server or tenant than it served. Even the VLANs that stay are new then."""
    if not new or new.kind is not Kind.PORT:
        return False
    if not old or old.kind is not Kind.PORT or (old.uuid, old.is_fixed) != (new.uuid, new.is_fixed):
        return True
    return old.tenant != new.tenant and bool(old.tenant or grounds.evidence.shows_redeployed(old))


def forbidden_gains(gains: Iterable[Gain], grounds: Grounds) -> dict[str, Objection]:
    rulings = ((gain, next(filter(None, (rule(gain, grounds) for rule in RULES)), None)) for gain in gains)
    return {gain.interface: objection for gain, objection in rulings if objection}


def contested(gains: Sequence[Gain], grounds: Grounds) -> dict[str, Objection]:
    """Refuse both of two tenants that are to get a VLAN which neither has: nothing says whose it is."""
    # One of its neighbours may yet show whose it is, and the switch then plans again.
    if not gains or (grounds.surveys.is_tentative and any(grounds.evidence.neighbours_of(grounds.host))):
        return {}
    here = dict.fromkeys(each.holding(grounds.host) for each in gains if each.tenant)
    objections = {}
    for gain in gains:
        vlans = unproven(gain, grounds)
        objections[gain.interface] = _rival(
            gain, vlans, (*here, *_rivals(gain, vlans, grounds, gains=True)), "is to get"
        )
    return {interface: objection for interface, objection in objections.items() if objection}


def unproven(gain: Gain, grounds: Grounds) -> Vlans:
    """Those of the VLANs that neither the inventory nor any switch which was read shows to be the tenant's own."""
    vlans = gain.vlans - _given(gain, grounds)
    nearby = grounds.surveys.nearby(grounds.host, grounds.evidence, vlans, lambda tenant: not gain.is_another(tenant))
    holdings = (*_holdings_here(grounds), *nearby)
    return vlans.difference(*(vlans_in(each.vlans) for each in holdings if not gain.is_another(each.tenant)))


def _given(gain: Gain, grounds: Grounds) -> Vlans:
    """Those of the VLANs that the inventory gives to the tenant."""
    own = grounds.catalog.tenant_of(gain.tenant)
    return frozenset(vlan for vlan in gain.vlans if grounds.tenant_of_vlan(vlan) == own) if own else frozenset()


def _holdings_here(grounds: Grounds) -> tuple[Holding, ...]:
    return survey.holdings if (survey := grounds.surveys.by_host.get(grounds.host)) else ()


def _rivals(gain: Gain, vlans: Vlans, grounds: Grounds, *, gains: bool = False) -> Iterator[Holding]:
    """Other tenants' holdings of these VLANs on the switch's neighbours, or else their `gains`."""
    return grounds.surveys.nearby(
        grounds.host, grounds.evidence, vlans, gain.is_another, gains=gains, but_node=gain.node
    )


def _lifted_onto_outdated_vlans(gain: Gain, grounds: Grounds) -> Objection | None:
    """A node may be rented again during its quarantine. Its port follows only in a run that reads Ironic."""
    if not (gain.may_be_outdated and gain.marker):
        return None
    why = (
        f"it would come up on {gain.what} of tenant {gain.marker.tenant}, "
        "and Ironic does not show that the server is still that tenant's"
    )
    is_read = grounds.evidence.node_of(gain.marker) and not grounds.evidence.is_stale
    hint = "Run apply_switches first." if is_read else "Lift it once Ironic shows the node, or give a fresh export."
    return Objection(Code.ANOTHER_TENANTS_VLAN, gain.node, why, hint, is_error=True)


def _by_outdated_evidence(gain: Gain, grounds: Grounds) -> Objection | None:
    """An old export asks for what an earlier tenant had."""
    if grounds.evidence.standing(gain.marker) is not Standing.OLDER:
        return None
    why = f"it would gain {gain.what}, by a record from before the last change of the node's state"
    return Objection(Code.ANOTHER_TENANTS_VLAN, gain.node, why, grounds.cure_for_old_records, is_error=True)


def _still_anothers_server(gain: Gain, grounds: Grounds) -> Objection | None:
    """Anyone can edit a lessee, while the server goes on running what its former tenant put there."""
    marker = gain.marker
    if not (marker and marker.tenant and marker.serves_a_tenant and gain.is_another(marker.tenant)):
        return None
    if not grounds.may_be_running(marker) or grounds.evidence.shows_redeployed(marker):
        return None
    # To another node's server, the port is merely one that somebody had before.
    if (node := grounds.evidence.node_of(marker)) is None or node.name != gain.node:
        return None
    why = (
        f"it would give {gain.catalog.called(gain.tenant)} {gain.what} "
        f"on a server of tenant {marker.tenant}, whose deployment Ironic does not show to have ended"
    )
    hint = "Undeploy it first. To hand it over while it runs, use disown_port, and then rackwire_adopt."
    return Objection(Code.ANOTHER_TENANTS_VLAN, gain.node, why, hint, is_error=True)


def _given_to_another(gain: Gain, grounds: Grounds) -> Objection | None:
    """rackwire_tenants, or its network's `tenant`, says whose the VLAN is."""
    owners = {vlan: grounds.tenant_of_vlan(vlan) for vlan in sorted(gain.vlans - _given(gain, grounds))}
    if not (owner := next(filter(None, owners.values()), None)):
        return None
    theirs = format_vlans(vlan for vlan, each in owners.items() if each == owner)
    gainer = grounds.catalog.called(gain.tenant)
    why = f"it would give {gainer} VLAN {theirs}, which the inventory gives to tenant {owner}"
    hint = f"Ask for another VLAN. If the server is {owner}'s, its lessee must be among that tenant's `lessees`."
    return Objection(Code.ANOTHER_TENANTS_VLAN, gain.node, why, hint, is_error=True)


def _rail_of_another(gain: Gain, grounds: Grounds) -> Objection | None:
    owner = gain.rail and grounds.catalog.tenant_of_rail(gain.rail)
    if not owner or owner == grounds.catalog.tenant_of(gain.tenant):
        return None
    why = (
        f"it would give {grounds.catalog.called(gain.tenant)} {gain.what}, which the inventory gives to tenant {owner}"
    )
    hint = f"If the server is {owner}'s, its lessee must be among that tenant's `lessees`."
    return Objection(Code.ANOTHER_TENANTS_VLAN, gain.node, why, hint, is_error=True)


def _last_had_by_another(gain: Gain, grounds: Grounds) -> Objection | None:
    """Ironic keeps a port's `extra` from one tenant to the next, so the port itself remembers whose the VLANs were."""
    for tenant, vlans in gain.marker.claims_on(gain.had).items() if gain.marker else ():
        if gain.is_another(tenant) and (theirs := vlans & gain.vlans - _given(gain, grounds)):
            return _objection(gain, theirs, f"{gain.catalog.called(tenant)} was the last to have on this port")
    return None


def _had_by_another(gain: Gain, grounds: Grounds) -> Objection | None:
    """The markers of this segment's switches show another tenant's running server on the VLAN."""
    return _rival(gain, gain.vlans, (*_holdings_here(grounds), *_rivals(gain, gain.vlans, grounds)), "has")


def _may_be_had_by_another(gain: Gain, grounds: Grounds) -> Objection | None:
    """Where no marker can be seen, a running server is taken to have what Ironic asks for it."""
    evidence, surveys = grounds.evidence, grounds.surveys
    if not (vlans := unproven(gain, grounds) if evidence.requested else frozenset()):
        return None

    def objection_to(asked: Holding) -> Objection | None:
        if survey := surveys.by_host.get(asked.host):
            unseen = vlans & vlans_in(survey.unmarked_vlans)
        elif asked.host in evidence.segments:
            is_nearby = asked.host == grounds.host or evidence.is_neighbour(asked.host, grounds.host)
            unseen = vlans if is_nearby and not surveys.is_tentative else frozenset()
        else:
            unseen = vlans
        return _rival(gain, unseen, [asked], "has")

    segments = (evidence.segments.get(grounds.host), *surveys.segments_with_unmarked(vlans))
    rivals = evidence.lookups.requested.witnesses(vlans, segments, gain.is_another, objection_to)
    return objection_to(rivals[0]) if rivals else None


# The first that objects decides. A VLAN to which none objects is the tenant's own, or nobody's.
RULES: list[Callable[[Gain, Grounds], Objection | None]] = [
    _lifted_onto_outdated_vlans,
    _by_outdated_evidence,
    _still_anothers_server,
    _given_to_another,
    _rail_of_another,
    _had_by_another,
    _last_had_by_another,
    _may_be_had_by_another,
]


def _rival(gain: Gain, vlans: Vlans, holdings: Iterable[Holding], verb: str) -> Objection | None:
    for each in holdings if vlans else ():
        if gain.is_another(each.tenant) and each.node != gain.node and (theirs := vlans & vlans_in(each.vlans)):
            return _objection(gain, theirs, f"{gain.catalog.called(each.tenant)} {verb} for {each.node} on {each.host}")
    return None


def _objection(gain: Gain, vlans: Vlans, whose: str) -> Objection:
    listed, who = format_vlans(vlans), gain.catalog.called(gain.tenant)
    hint = f"Ask for another VLAN. If this one is shared, or has changed hands, add {listed} to rackwire_shared_vlans."
    if DEFAULT_VLAN in vlans:
        hint = f"A trunk has VLAN {DEFAULT_VLAN} untagged, unless its native_vlan is another, or none. {hint}"
    why = f"it would give {who} VLAN {listed}, which {whose}"
    return Objection(Code.ANOTHER_TENANTS_VLAN, gain.node, why, hint, is_error=True)
