"""What one switch shows of the overlay, in the form in which it is laid beside the others."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from ..model.catalog import VlanEntry
from ..model.claims import SwitchIntent
from ..model.holdings import Holding, vlans_in
from ..model.marker import Kind
from ..model.switchport import Mode
from ..model.vlans import Vlans, format_vlans
from ..switch.config import Interface, OverlayStatus
from ..switch.driver import Driver
from ..switch.errors import Rejected, Unreadable
from ..switch.overlay import Vni, VniStatus, Vrf
from ..switch.resolve.facts import SwitchFacts
from ..switch.resolve.guards import is_listed_uplink, is_switch
from .outlets import pair_of


@dataclass(frozen=True)
class Server:
    """A port of ours that is in use."""

    node: str | None
    port: str
    vlans: str  # as in 200,300-310
    tenant: str | None = None  # as `tenant_words` names it
    is_deployed: bool = True
    is_asked_about: bool = True  # rackwire_nodes does not leave it out
    vrf: str | None = None  # of a rail


@dataclass(frozen=True)
class Tunnel:
    """A VLAN's VNI or a VRF's. The fields that it shares with `Vni` mean the same."""

    name: str
    vni: int
    imports: frozenset[str] = frozenset()
    exports: frozenset[str] = frozenset()
    is_automatic: bool = False
    rewrites_targets: bool = False
    is_bundled: bool = False
    flood_group: str | None = None
    lacks: tuple[str, ...] = ()
    status: VniStatus = field(default_factory=VniStatus)
    owner: str | None = None  # the tenant to whom the inventory gives it
    is_ours: bool = False
    imported_vrfs: frozenset[str] = frozenset()

    @property
    def works(self) -> bool:
        return not (self.lacks or self.status.fault)


@dataclass(frozen=True)
class LeafVlan:
    tunnel: Tunnel | None = None
    routers: frozenset[str] = frozenset()  # of its gateway here
    is_anycast: bool = False
    vrf: str | None = None
    network: str | None = None  # if the inventory gives it that network's own VNI
    is_listed: bool = False  # the inventory gives it to one tenant or network on every segment
    is_of_segment: bool = False  # by the inventory, the same ID may be something else on another segment


PLAIN_VLAN = LeafVlan()


@dataclass(frozen=True)
class Leaf:
    """VLANs that are text are as in 200,300-310."""

    host: str
    servers: tuple[Server, ...] = ()
    vlans: Mapping[int, LeafVlan] = field(default_factory=dict)  # those that are not plain
    vrfs: Mapping[str, Tunnel] = field(default_factory=dict)  # those that have a VNI
    segment: str | None = None
    pair: str | None = None  # the same on both switches of an entry in rackwire_switch_pairs
    has_peer_link: bool = False
    is_vtep: bool = False
    vtep: str | None = None  # its address
    runs_evpn: bool = False  # it is fully set up for that, so its route targets count
    anycast_mac: str | None = None
    shared: str = ""  # the VLANs that are no one tenant's
    trunked: str = ""  # those that reach another switch without a tunnel of which we know
    unjudged: str = ""  # those that are meant to stay on it, or may be: phase networks and the default VLAN
    fellows: tuple[Holding, ...] = ()  # by Ironic, its tenants' nodes on other switches with VLANs that stay here
    unread: str | None = None  # why the state of its VNIs is not known

    @property
    def rack(self) -> str:
        """The same on two switches that a peer link makes one."""
        return (self.has_peer_link and (self.pair or self.vtep)) or self.host

    def is_confined(self, vlan: int) -> bool:
        """Whether only a VNI could take the VLAN to another leaf, and it has none."""
        is_exempt = vlan in vlans_in(self.trunked) or vlan in vlans_in(self.unjudged)
        return self.is_vtep and not (is_exempt or self.vlans.get(vlan, PLAIN_VLAN).tunnel)

    @property
    def asked_vlans(self) -> Vlans:
        return frozenset[int]().union(*(vlans_in(each.vlans) for each in self.servers if each.is_asked_about))

    @property
    def tunnels_servers(self) -> bool:
        """Whether a server that is asked about depends on one of its VNIs."""
        if any(each.is_asked_about and each.vrf in self.vrfs for each in self.servers):
            return True
        asked = self.asked_vlans
        return any(vlan in asked and (each.tunnel or each.vrf in self.vrfs) for vlan, each in self.vlans.items())

    @property
    def depends_on_others(self) -> bool:
        """Whether it takes the other leaves to tell if those servers can talk."""
        routed = {vlan for vlan, each in self.vlans.items() if each.routers and not each.is_anycast}
        return self.tunnels_servers or any(map(self.is_confined, self.asked_vlans - routed))


def read_leaf(driver: Driver, facts: SwitchFacts, intent: SwitchIntent) -> Leaf:
    """`facts` must have the switch's neighbours and aliases."""
    config, settings, overlay = facts.config, facts.settings, facts.dialect.overlay
    status, unread = None, None
    try:
        status = driver.overlay_status()
    except (Unreadable, Rejected) as failure:
        unread = str(failure)
    servers = tuple(_servers(facts, intent))
    used = frozenset[int]().union(*(vlans_in(each.vlans) for each in servers))
    vlans = {vlan: _vlan(facts, vlan, status) for vlan in sorted({*used, *config.vnis, *config.gateways})}
    meant = {
        vlan for vlan, vni in settings.numbering.by_vlan.items() if not (vni or vlans.get(vlan, PLAIN_VLAN).tunnel)
    }
    default = facts.dialect.default_vlan
    leaf = Leaf(
        facts.host,
        servers,
        {vlan: each for vlan, each in vlans.items() if each != PLAIN_VLAN},
        {name: tunnel for name, each in config.vrfs.items() if (tunnel := _tunnel(facts, each, status))},
        segment=settings.identity.segment,
        pair=pair_of(facts),
        has_peer_link=any(each.is_peer_link for each in config.interfaces.values()),
        is_vtep=config.vlans_with_vni is not None,
        vtep=status.vtep if status else None,
        runs_evpn=bool(overlay and not overlay.lacks),
        anycast_mac=config.anycast_mac,
        shared=format_vlans(facts.shared_vlans),
        trunked=format_vlans(_trunked(facts)),
        unjudged=format_vlans({*meant, *settings.phase_vlans(default), default}),
        unread=unread,
    )
    return replace(leaf, fellows=tuple(_fellows(facts, intent, leaf))) if leaf.is_vtep else leaf


def tenant_words(facts: SwitchFacts, lessee: str | None) -> str | None:
    """A lessee that rackwire_tenants lacks is not the tenant that happens to have its name."""
    tenant = facts.settings.catalog.tenant_of(lessee)
    return f"tenant {tenant}" if tenant else lessee and f"lessee {lessee}"


def _servers(facts: SwitchFacts, intent: SwitchIntent) -> Iterator[Server]:
    config, evidence, named = facts.config, facts.evidence(), facts.settings.scope.nodes
    requests = {facts.find(claim.port_id): each for each in intent.requests for claim in each.ports}
    for name, port in config.interfaces.items():
        marker, switching = facts.marker(port), config.switching_of(name)
        if port.is_channel or not (marker and (switching or port.routing) and port.enabled):
            continue
        if marker.kind not in (Kind.PORT, Kind.MANUAL) or marker.held or marker.is_fixed:
            continue
        node = evidence.node_of(marker) or (evidence.nodes.get(requests[name].key) if name in requests else None)
        is_deployed = marker.kind is Kind.MANUAL or marker.serves_a_tenant
        yield Server(
            node.name if node else marker.label if marker.kind is Kind.PORT else None,
            name,
            format_vlans(switching.vlans & config.vlans.keys() if switching else ()),
            tenant_words(facts, evidence.tenant_of(marker)) if is_deployed else None,
            is_deployed,
            is_asked_about=named is None or bool(node and named & {node.name, node.uuid}),
            vrf=port.routing.vrf if port.routing else None,
        )


def _vlan(facts: SwitchFacts, vlan: int, status: OverlayStatus | None) -> LeafVlan:
    settings, vni, gateway = facts.settings, facts.config.vnis.get(vlan), facts.config.gateways.get(vlan)
    entry = settings.entry(vlan)
    is_listed = entry != VlanEntry() and entry == settings.catalog.entry(None, vlan)
    seen = LeafVlan(
        _tunnel(facts, vni, status) if vni else None,
        network=entry.network if entry.vni else None,
        is_listed=is_listed,
        is_of_segment=not is_listed and (bool(entry.network) or vlan in settings.numbering.by_vlan),
    )
    return replace(seen, routers=gateway.routers, is_anycast=gateway.is_anycast, vrf=gateway.vrf) if gateway else seen


def _tunnel(facts: SwitchFacts, found: Vni | Vrf, status: OverlayStatus | None) -> Tunnel | None:
    if not found.vni:
        return None
    settings, overlay, is_ours = facts.settings, facts.dialect.overlay, facts.has_made(found)
    # Someone else's may work without what ours need, as with a static list of VTEPs.
    lacks = (*found.lacks, *(overlay.lacks if overlay and is_ours else ()))
    tunnel = Tunnel(found.name, found.vni, found.imports, found.exports, found.is_automatic, found.rewrites_targets)
    if isinstance(found, Vni):
        tunnel = replace(tunnel, is_bundled=found.is_bundled, flood_group=found.flood_group)
        lacks += () if found.vlan in facts.config.vlans else ("its VLAN",)
        owner = settings.entry(found.vlan).tenant
    else:
        tunnel = replace(tunnel, imported_vrfs=found.imported_vrfs)
        owner = user.tenant if (user := settings.catalog.vnis.get(str(found.vni))) else None
    state = status.vnis.get(found.vni, VniStatus("the VTEP does not list it")) if status else VniStatus()
    return replace(tunnel, lacks=lacks, status=state, owner=owner and f"tenant {owner}", is_ours=is_ours)


def _trunked(facts: SwitchFacts) -> Vlans:
    """It includes those that have a VNI in a form that the family's driver does not read."""
    config = facts.config
    if config.vlans_with_vni is None:
        return frozenset()
    links = (each for each in config.interfaces.values() if not each.parent and _leads_to_a_switch(facts, each))
    return (config.vlans_with_vni - config.vnis.keys()).union(*(each.vlans for each in links))


def _leads_to_a_switch(facts: SwitchFacts, link: Interface) -> bool:
    if link.is_peer_link or not (link.enabled and link.switching) or facts.marker(link):
        return False
    ports = facts.config.members(link.name) if link.is_channel else [link]
    heard = (each for port in ports for each in facts.neighbours.get(port.name, ()))
    is_trunk_to_one = link.switching.mode is Mode.TRUNK and any(is_switch(each, ()) for each in heard)
    return is_trunk_to_one or is_listed_uplink(facts, facts.config, link)


def _fellows(facts: SwitchFacts, intent: SwitchIntent, leaf: Leaf) -> Iterator[Holding]:
    """They stand in for a leaf that the run cannot read."""
    own = {facts.host, intent.peer.host if intent.peer else None}

    def is_of(tenant: str, lessee: str) -> bool:
        return tenant_words(facts, lessee) == tenant

    for tenant, listed in dict.fromkeys((each.tenant, each.vlans) for each in leaf.servers if each.tenant):
        if vlans := frozenset(filter(leaf.is_confined, vlans_in(listed))):
            requested = facts.evidence().lookups.requested
            found = requested.witnesses(vlans, [leaf.segment], partial(is_of, tenant), lambda it: it.host not in own)
            yield from (replace(each, vlans=format_vlans(vlans & vlans_in(each.vlans))) for each in found)
