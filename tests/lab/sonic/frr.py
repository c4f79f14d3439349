"""FRR, which only the network team configures, and the overlay that it makes of the daemons' maps and VRFs.

Its lines are a set of tuples, each a line below the first lines of its blocks. Sources: FRR's manual on EVPN, and
published replies of `show evpn vni json`. With `advertise-all-vni`, an L2 VNI needs no line, and its target is AS:VNI.
An L3 VNI needs `vni` under the VRF, and a `router bgp` of its own, which no daemon here writes: the lab has no
frrcfgd, which `frr_mgmt_framework_config` selects. Issue 21177 of sonic-buildimage shows such a configuration.
The lab leaves out that FRR's automatic import takes a target of any AS, and numbers automatic RDs by VLAN.
"""

import json

from tests.lab import fabric
from tests.lab.overlay import Overlay, VniView, VrfView, lacking

EVPN = "address-family l2vpn evpn"
_ENDS = {"address-family": "exit-address-family", "vni": "exit-vni", "vrf": "exit-vrf", "router": "exit"}


def _below(lines, *path):
    return sorted(each[-1] for each in lines if each[:-1] == path)


def _values(lines, path, *starts):
    return [line.split()[-1] for line in _below(lines, *path) if line.startswith(starts)]


def _identity(lines, path, automatic_rd, automatic_target):
    found = {"rd": next(iter(_values(lines, path, "rd ")), automatic_rd)}
    for way in ("import", "export"):
        targets = _values(lines, path, f"route-target {way} ", "route-target both ")
        found[f"{way}s"] = frozenset(targets or filter(None, [automatic_target]))
    return found


def overlay(network, lines):
    router = next((line for line in _below(lines) if line.startswith("router bgp ") and " vrf " not in line), None)
    asn = int(router.split()[2]) if router else None
    router_id = next(iter(_values(lines, (router,), "bgp router-id ")), None)
    tunnel = next((row["source_vtep"] for row in network.nvos.values()), None)
    vtep = network.tunnels.get(tunnel, {}).get("src_ip")
    own_addresses = (prefix.partition("/")[0] for each in network.interfaces.values() for prefix in each.addresses)
    missing = lacking(
        vtep=vtep,
        vtep_address=vtep in own_addresses,
        bgp=router,
        neighbours=any(line.endswith(" activate") for line in _below(lines, router, EVPN)),
        advertise_all_vni=(router, EVPN, "advertise-all-vni") in lines,
    )

    def identity(path, vlan, vni):
        return _identity(lines, path, router_id and f"{router_id}:{vlan}", asn and f"{asn % 65536}:{vni}")

    vlans_by_vni, vrfs = {vni: vlan for vlan, vni in network.maps.values()}, {}
    for name, vni in network.vrfs.items():
        vlan, own = vlans_by_vni.pop(vni, None), f"{router} vrf {name}"
        interface = network.interfaces.get(f"Vlan{vlan}")
        needs = lacking(
            vni=vni,
            vlan=interface and interface.vrf == name,
            vni_in_frr=(f"vrf {name}", f"vni {vni}") in lines,
            vrf_in_bgp=(own,) in lines,
        )
        advertises = frozenset(
            version
            for version in (4, 6)
            if (own, f"address-family ipv{version} unicast", "redistribute connected") in lines
            and (own, EVPN, f"advertise ipv{version} unicast") in lines
        )
        in_bgp = identity((own, EVPN), vlan, vni) if vlan and (own,) in lines else {}
        vrfs[name] = VrfView(vni or None, advertises=advertises, vlan=vlan, missing=missing + needs, **in_bgp)
    vlans = {
        vlan: VniView(
            vni,
            missing=missing + lacking(vlan=vlan in network.vlans),
            **identity((router, EVPN, f"vni {vni}"), vlan, vni),
        )
        for vni, vlan in vlans_by_vni.items()
    }
    return Overlay(vtep, asn, router_id, vlans, vrfs, missing)


def running_config(switch):
    head = ["Building configuration...", "", "Current configuration:", "!", "frr version 10.4.1"]
    head += ["frr defaults traditional", f"hostname {switch.hostname}", "service integrated-vtysh-config", "!"]
    return "\n".join([*head, *_block(switch.frr_lines), "end", ""])


def _block(lines, *path):
    heads = {each[-2] for each in lines if each[:-2] == path and len(each) > len(path) + 1}
    for line in sorted(_below(lines, *path), key=lambda line: (line in heads, not line.startswith("vrf "))):
        indent = " " * len(path)
        if line.startswith("address-family "):
            yield f"{indent}!"
        yield indent + line
        if line in heads or not path:
            yield from _block(lines, *path, line)
            yield indent + _ENDS.get(line.split()[0], "exit")
        if not path:
            yield "!"


def vnis(switch, *, in_detail):
    """`show evpn vni [detail] json`. zebra needs `advertise-all-vni`, and takes a VNI for L2 unless it is told."""
    network, view = switch.swss.network, switch.overlay()
    if "advertise_all_vni" in view.missing:
        return ""
    remote, found = fabric.remote_vteps(switch), []
    of_vrfs = {int(path[1].split()[1]): path[0].split()[1] for path in switch.frr_lines if _is_vni_of_vrf(path)}
    devices = {vni: (vlan, f"{key.partition('|')[0]}-{vlan}") for key, (vlan, vni) in network.maps.items()}
    for vni in sorted(devices.keys() | of_vrfs.keys()):
        vlan, device = devices.get(vni, (None, "None"))
        vrf = getattr(network.interfaces.get(f"Vlan{vlan}"), "vrf", "") or "default"
        entry = {"vni": vni, "type": "L3" if vni in of_vrfs else "L2", "tenantVrf": of_vrfs.get(vni, vrf)}
        if vni in of_vrfs:
            is_up = vrf == of_vrfs[vni] and not switch.vtep_down and vni not in switch.vnis_down
            brief = {"vxlanIf": device, "numMacs": 0, "numArpNd": 0, "numRemoteVteps": "n/a"}
            detail = {"localVtepIp": view.vtep, "vxlanIntf": device, "sviIntf": f"Vlan{vlan}" if vlan else "None"}
            detail |= {"state": "Up" if is_up else "Down", "sysMac": switch.chassis_id, "routerMac": switch.chassis_id}
        elif switch.vtep_down or vni in switch.vnis_down:
            continue  # zebra forgets an L2 VNI whose device is down
        else:
            vteps = remote.get(vni, [])
            counts = {"numMacs": 0, "numArpNd": 0, "numRemoteVteps": len(vteps)}
            brief = {"vxlanIf": device, **counts} | ({"remoteVteps": vteps} if vteps else {})
            detail = {"vlan": vlan, "bridge": "Bridge", "vxlanInterface": device, "sviInterface": f"Vlan{vlan}"}
            detail |= {"vtepIp": view.vtep, "mcastGroup": "0.0.0.0", **counts}
            detail |= {"remoteVteps": [{"ip": each, "flood": "HER"} for each in vteps]} if vteps else {}
        found.append(entry | (detail if in_detail else brief))
    return json.dumps(found if in_detail else {str(each["vni"]): each for each in found}, indent=2) + "\n"


def _is_vni_of_vrf(path):
    return len(path) == 2 and path[0].startswith("vrf ") and path[1].startswith("vni ")
