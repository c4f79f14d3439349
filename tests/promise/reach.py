"""Who reaches whom across the leaves, by the lab's own idea of a fabric. A *place* is a Leaf and a VLAN ID."""

from functools import cached_property

from tests.lab import fabric
from tests.promise.servers import vlans_passing


class _Still:
    """A switch as a Snapshot shows it, with what tests.lab.fabric asks of one."""

    def __init__(self, leaf, snapshot):
        self.leaf, self.peer, self.fabric = leaf, None, []
        self.vtep_down, self.vnis_down = leaf.switch.vtep_down, leaf.switch.vnis_down
        self.vlans = lambda: snapshot.vlans
        self.gateways = lambda: snapshot.gateways
        self.overlay = lambda: snapshot.overlay
        self._passing = snapshot.peer_link_vlans

    def peer_link_vlans(self):
        """The two snapshots of a pair may be of different moments."""
        return self._passing & self.peer.vlans()


class Reach:
    """Of a Snapshot for each Leaf. Look for leaks `loosely`, as the lab does."""

    def __init__(self, snapshots, *, loosely=False):
        self._snapshots, self._loosely = snapshots, loosely
        stills = {leaf.switch: _Still(leaf, snapshot) for leaf, snapshot in snapshots.items()}
        self._stills = list(stills.values())
        for switch, still in stills.items():
            still.peer, still.fabric = stills.get(switch.peer), self._stills

    @cached_property
    def _domains(self):
        found = fabric.bridged(self._stills, loosely=self._loosely)
        domains = (frozenset((still.leaf, vlan) for still, vlan in domain) for domain in found)
        return {place: domain for domain in domains for place in domain}

    @cached_property
    def _routes(self):
        """Pairs of domains. A gateway outside a VRF is no tenant's, and what it routes is the network team's choice."""
        pairs = (
            [(still.leaf, vlan) for still, vlan in pair] for pair in fabric.routed(self._stills, loosely=self._loosely)
        )
        in_vrfs = (pair for pair in pairs if all(self._snapshots[leaf].gateways[vlan].vrf for leaf, vlan in pair))
        return {frozenset(self._domains[place] for place in pair) for pair in in_vrfs}

    def bridges(self, here, there):
        return there in self._domains.get(here, ())

    def routes(self, here, there):
        return frozenset(self._domains.get(place) for place in (here, there)) in self._routes

    def joins(self, here, there):
        return self.bridges(here, there) or self.routes(here, there)

    def joins_directly(self, here, there):
        """Unless their own leaves have them in one VRF, only a third routes them, and that owes them nothing."""
        vrfs = [self._vrf_at(*place) for place in (here, there)]
        return self.bridges(here, there) or (self.routes(here, there) and all(vrfs) and vrfs[0].vni == vrfs[1].vni)

    def _vrf_at(self, leaf, vlan):
        gateway = self._snapshots[leaf].gateways.get(vlan)
        return gateway and self._snapshots[leaf].overlay.vrfs.get(gateway.vrf)


def vlans_flowing(port):
    """Those of its VLANs that the switch, or its pair, has not stopped."""
    return vlans_passing(port) - port.blocked


def leaves_serving(leaf, snapshots):
    """The leaf, and a peer that answers at the same VTEP address, since frames for its servers arrive there too."""
    vtep = snapshots[leaf].overlay.vtep
    peers = (each for each in snapshots if each.switch is leaf.switch.peer)
    return [leaf, *(each for each in peers if vtep and snapshots[each].overlay.vtep == vtep)]


def overlay_services(snapshot, vlan):
    """What a leaf's working VNIs, VRFs and anycast gateways give the servers on a VLAN, each in a few words."""
    services, overlay = set(), snapshot.overlay
    if (view := overlay.vlans.get(vlan)) and view.complete:
        services |= {f"VNI {view.vni}", f"{view.replication} replication of VNI {view.vni}", *_targets_of(view)}
    gateway = snapshot.gateways.get(vlan)
    if gateway and gateway.enabled and gateway.virtual_addresses + gateway.addresses and gateway.vrf:
        shared = (address.partition("/")[0] for address in gateway.virtual_addresses or gateway.addresses)
        services |= {f"the gateway {address} in VRF {gateway.vrf}" for address in shared}
        if (view := overlay.vrfs.get(gateway.vrf)) and view.complete:
            services |= {f"the routes of VNI {view.vni}", *_targets_of(view)}
            services |= {f"the advertising of its IPv{version} subnets" for version in view.advertises}
    return services


def frees_a_vni(run):
    """Whether it took from one tenant a VNI that is another's. That one rightly gets it only from the next run."""
    world = run.world
    if not world.has_evpn:
        return False
    owners = {each.vni: each.tenant for each in world.networks} | {vni: name for name, vni in world.vrf_vnis.items()}

    def misplaced(leaf, overlay):
        users = [(name, view.vni) for name, view in overlay.vrfs.items()]
        users += [(getattr(world.network_at(leaf, vlan), "tenant", None), it.vni) for vlan, it in overlay.vlans.items()]
        return {(user, vni) for user, vni in users if owners.get(vni, user) != user}

    sides = ([misplaced(leaf, each[leaf].overlay) for each in (run.before, run.after)] for leaf in run.changed)
    return any(before - after for before, after in sides)


def _targets_of(view):
    return {*(f"the import of {each}" for each in view.imports), *(f"the export of {each}" for each in view.exports)}
