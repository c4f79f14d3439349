"""A site whose switches are the leaves of an EVPN fabric, and whose tenants' networks span them."""

from dataclasses import dataclass, replace

from tests.lab.fabric import are_bridged, join
from tests.lab.leaves import ASN, OWN_VLAN
from tests.lab.models import models_that_can
from tests.promise.servers import IDLE, PHASE_VLANS, RENTED_VLANS, SHARED_VLAN, TENANT_VLANS
from tests.promise.switches import Leaf
from tests.promise.world import API_VLANS, CONTROL_VLAN, READY_VLANS, World

BASE = 10000
_PLACES = (("tor-1", 1), ("tor-2", 2), ("pair-a", 3), ("pair-b", 3))


@dataclass(frozen=True)
class Network:
    """One of a tenant's. Every tenant's first network has the same prefix, and so on."""

    tenant: str
    number: int
    vni: int
    vlans: tuple  # on segments 1, 2 and 3
    is_described: bool = False  # in rackwire_networks; otherwise it is only a VLAN
    has_gateway: bool = False

    @property
    def gateway(self):
        return f"10.0.{self.number}.1"

    def vlan_on(self, leaf):
        return self.vlans[leaf.segment - 1]

    def as_entry(self):
        name = f"{self.tenant}-{self.number}"
        subnet = {"cidr": f"10.0.{self.number}.0/24"} | ({"gateway_ip": self.gateway} if self.has_gateway else {})
        subnets = [
            {"name": f"{name}-leaf{segment}", "segment": f"leaf{segment}", "vlan": vlan, **subnet}
            for segment, vlan in enumerate(self.vlans, start=1)
        ]
        if len(set(self.vlans)) == 1:
            subnets = [{"name": f"{name}-flat", "vlan": self.vlans[0], **subnet}]
        return {"name": name, "tenant": self.tenant, "vni": self.vni, "subnets": subnets}


class EvpnWorld(World):
    """Its uplinks are routed, as far as the inventory says. Red always has a VRF, and blue may be unlisted."""

    has_evpn = True
    has_anycast_gateways = True

    def __init__(self, random):
        super().__init__(random)
        self.customs = replace(self.customs, tenant_field=self.customs.tenant_field or "lessee")
        self.listed = list(TENANT_VLANS)[: random.choice([2, 2, 3])]
        with_vrfs = self.listed[: random.choice([1, 2, 2, 3])]
        self.vrf_vnis = {tenant: 50001 + number for number, tenant in enumerate(with_vrfs)}
        self.has_base = random.random() < 0.7
        self.has_target_pattern = random.random() < 0.5
        self.keeps_phases_local = random.random() < 0.5
        self.prunes_vlans = random.random() < 0.4
        self.networks = [network for tenant in TENANT_VLANS for network in self._draw_networks(tenant, random)]

    def _draw_leaves(self, random):
        """Each has its own style, unless the network team's own network would not span them with one gateway MAC."""
        styles = [
            (model, style)
            for model in models_that_can("anycast_gateways", "route_targets")
            for style in model.evpn_styles
        ]
        first, second, paired = random.choices(styles, k=3)
        leaves = _joined_leaves([first, second, paired, paired], random)
        macs = {leaf.switch.gateways()[OWN_VLAN].anycast_mac for leaf in leaves}
        if len(macs) == 1 and all(are_bridged((leaves[0].switch, OWN_VLAN), (it.switch, OWN_VLAN)) for it in leaves):
            return leaves
        return _joined_leaves([random.choice([first, second, paired])] * 4, random)

    def _draw_networks(self, tenant, random):
        """Those that are described may trade VLANs from one segment to the next."""
        vlans, has_vrf = TENANT_VLANS[tenant], tenant in self.vrf_vnis
        described = random.choice([2, 3] if has_vrf else [0, 2]) if tenant in self.listed else 0
        is_shifted, is_routed = random.random() < 0.5, has_vrf and self.has_anycast_gateways
        for number, vlan in enumerate(vlans):
            if number >= described:
                yield Network(tenant, number, BASE + vlan, (vlan,) * 3)
                continue
            own = tuple(vlans[(number + step * is_shifted) % described] for step in range(3))
            yield Network(tenant, number, 2 * BASE + vlan, own, is_described=True, has_gateway=is_routed)

    @property
    def routed_networks(self):
        return [network for network in self.networks if network.has_gateway]

    def network_at(self, leaf, vlan):
        return next((network for network in self.networks if network.vlan_on(leaf) == vlan), None)

    def __str__(self):
        vrfs = " and ".join(self.vrf_vnis)
        networks = ", ".join(f"{each.vni} on {each.vlans}" for each in self.networks if each.is_described)
        targets = "a pattern of targets" if self.has_target_pattern else "no pattern of targets"
        return f"{super().__str__()}. It lists {self.listed}, with VRFs for {vrfs}, VNIs {networks}, and {targets}"

    def _shared_variables(self):
        variables = super()._shared_variables()
        variables["rackwire_networks"] += [network.as_entry() for network in self.networks if network.is_described]
        variables["rackwire_tenants"] = {tenant: self._tenant(tenant) for tenant in self.listed}
        variables["rackwire_vnis"] = self._vnis()
        if self.has_base:
            variables["rackwire_vni_base"] = BASE
        if self.has_target_pattern:
            variables["rackwire_route_target"] = f"{ASN}:{{vni}}"
        if self.prunes_vlans:
            variables["rackwire_prune_vlans"] = True
        return variables

    def _tenant(self, name):
        vrf = {"vrf": {"vni": self.vrf_vnis[name]}} if name in self.vrf_vnis else {}
        return {"lessees": [name], "vlans": list(TENANT_VLANS[name]), **vrf}

    def _vnis(self):
        if self.has_base:
            return dict.fromkeys(PHASE_VLANS.values(), "none") if self.keeps_phases_local else {}
        described = {vlan for network in self.networks if network.is_described for vlan in network.vlans}
        return {vlan: BASE + vlan for vlan in sorted(RENTED_VLANS - described)}

    def _own_variables(self, leaf):
        variables = {name: value for name, value in super()._own_variables(leaf).items() if name != "rackwire_uplinks"}
        if leaf.switch.peer and not leaf.model.can("peer_link"):
            variables["rackwire_vnis"] = self._vnis() | self._vnis_within_pair()
        return variables

    def _vnis_within_pair(self):
        """Without a peer link, only a VNI takes a VLAN from one switch of the pair to the other."""
        local = {*PHASE_VLANS.values(), CONTROL_VLAN, *API_VLANS} | (set() if self.has_base else {SHARED_VLAN})
        return {vlan: 4 * BASE + vlan for vlan in sorted(local)}


class BridgedWorld(EvpnWorld):
    """Its leaves have no anycast gateways, so its tenants' networks are only bridged, and its VRFs are for rails."""

    has_anycast_gateways = False

    def __init__(self, random):
        super().__init__(random)
        for leaf in self.leaves.values():
            leaf.later_setup = "".join(leaf.model.bgp_for_vrf(name, vni) for name, vni in self.vrf_vnis.items())
            leaf.switch.configure(leaf.later_setup)

    def _draw_leaves(self, random):
        model = random.choice([each for each in models_that_can("evpn") if not each.can("anycast_gateways")])
        return _joined_leaves([(model, random.choice(model.evpn_styles))] * 4, random)


def _joined_leaves(styles, random):
    pair_vlans = random.choice([[IDLE], READY_VLANS])
    leaves = [
        Leaf(
            name,
            number,
            model,
            segment,
            timed_commit=segment < 3 and random.random() < 0.5,
            pair_vlans=pair_vlans if segment == 3 else (),
            evpn={"style": style},
        )
        for number, ((name, segment), (model, style)) in enumerate(zip(_PLACES, styles, strict=True), start=1)
    ]
    leaves[2].switch.pair_with(leaves[3].switch)
    join(*(leaf.switch for leaf in leaves))
    return leaves
