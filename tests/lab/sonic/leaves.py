"""How people set up a SONiC leaf. Sources: sonic-vxlan.yang, `config vxlan` of sonic-utilities, and FRR's manual."""

from tests.lab.leaves import SPINE, Leaves
from tests.lab.sonic.frr import EVPN
from tests.lab.sonic.text import delete, frr, no_frr, set_row

VTEP = "vtep"


def addressed(key, address, **fields):
    return set_row(key, **fields) + set_row(f"{key}|{address}")


def _unmapped(vlan):
    """A map has the name that `config vxlan` gives it, or the collection's."""
    return delete(f"VXLAN_TUNNEL_MAP|*_Vlan{vlan}", f"VXLAN_TUNNEL_MAP|*-vlan{vlan}-*")


def _targets(path, target, automatic):
    return "".join(frr(*path, f"route-target {way} {target}") for way in ("import", "export") if target != automatic)


class SonicLeaves(Leaves):
    """It has no anycast gateway, so `anycast_gateway` makes one that is the leaf's alone."""

    evpn_styles = ("frr",)
    evpn_prerequisites = ("vtep", "vtep_address", "bgp", "neighbours", "advertise_all_vni")

    def vrf_name(self, name):
        return name if name.startswith("Vrf") else f"Vrf{name}"

    def vxlan_leaf(self, *vlans):
        return self._vtep("198.19.20.1") + "".join(self._map(vlan, 10000 + vlan) for vlan in vlans)

    def _vtep(self, address, without=()):
        config = "" if "vtep_address" in without else addressed("LOOPBACK_INTERFACE|Loopback1", f"{address}/32")
        if "vtep" not in without:
            config += set_row(f"VXLAN_TUNNEL|{VTEP}", src_ip=address) + set_row("VXLAN_EVPN_NVO|nvo", source_vtep=VTEP)
        return config

    def _underlay(self, leaf, style, without):
        config = addressed("LOOPBACK_INTERFACE|Loopback0", f"{leaf.router_id}/32") + self._vtep(
            leaf.shared_vtep, without
        )
        if "bgp" in without:
            return config
        router = f"router bgp {leaf.asn}"
        config += set_row("DEVICE_METADATA|localhost", bgp_asn=leaf.asn, docker_routing_config_mode="split")
        config += frr(router, f"bgp router-id {leaf.router_id}")
        if "neighbours" not in without:
            config += frr(router, f"neighbor {SPINE} remote-as {leaf.asn}") + frr(
                router, EVPN, f"neighbor {SPINE} activate"
            )
        return config if "advertise_all_vni" in without else config + frr(router, EVPN, "advertise-all-vni")

    def _map(self, vlan, vni):
        key = f"VXLAN_TUNNEL_MAP|{VTEP}|map_{vni}_Vlan{vlan}"
        return self.vlans(vlan) + _unmapped(vlan) + set_row(key, vlan=f"Vlan{vlan}", vni=vni)

    def _vni(self, vlan, vni, target, style, leaf):
        shared = "" if leaf.side is None else self.add_vlan(self.peer_link, vlan)
        return (
            self._map(vlan, vni)
            + shared
            + _targets((f"router bgp {leaf.asn}", EVPN, f"vni {vni}"), target, f"{leaf.asn}:{vni}")
        )

    def _no_vni(self, vlan, vni, style, leaf, keep_vlan):
        config = _unmapped(vlan) + no_frr(f"router bgp {leaf.asn}", EVPN, f"vni {vni}")
        return config if keep_vlan else config + delete(f"VLAN_MEMBER|Vlan{vlan}|*", f"VLAN|Vlan{vlan}")

    def _vrf(self, name, vni, target, style, leaf, vlan):
        name = self.vrf_name(name)
        config = (
            set_row(f"VRF|{name}", vni=vni)
            + self._map(vlan, vni)
            + set_row(f"VLAN_INTERFACE|Vlan{vlan}", vrf_name=name)
        )
        return config + self.vrf_in_frr(name, vni, target, leaf.asn)

    def vrf_in_frr(self, name, vni, target, asn):
        """The network team's half of a VRF, without which its L3 VNI does nothing."""
        router = f"router bgp {asn} vrf {name}"
        config = frr(f"vrf {name}", f"vni {vni}") + _targets((router, EVPN), target, f"{asn}:{vni}")
        for version in ("ipv4", "ipv6"):
            config += frr(router, f"address-family {version} unicast", "redistribute connected")
            config += frr(router, EVPN, f"advertise {version} unicast")
        return config

    def _no_vrf(self, name, vni, style, leaf, vlan):
        name = self.vrf_name(name)
        config = delete(f"VLAN_INTERFACE|Vlan{vlan}", f"VRF|{name}") + self._no_vni(vlan, vni, style, leaf, False)
        return config + no_frr(f"vrf {name}") + no_frr(f"router bgp {leaf.asn} vrf {name}")

    def _anycast_gateway(self, vlan, address, vrf, style, leaf):
        return addressed(f"VLAN_INTERFACE|Vlan{vlan}", address, vrf_name=vrf and self.vrf_name(vrf))

    def _no_anycast_gateway(self, vlan, vrf, style):
        return delete(f"VLAN_INTERFACE|Vlan{vlan}|*", f"VLAN_INTERFACE|Vlan{vlan}")
