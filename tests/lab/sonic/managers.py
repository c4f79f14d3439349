"""What each daemon does with one row of CONFIG_DB. Source: cfgmgr/ and orchagent/portsorch.cpp of sonic-swss.

A handler takes the Swss, the rest of the row's key, and the row or, for a deletion, None. It returns LATER to be
called again. Otherwise the row is done with, even if nothing came of it.
"""

from ipaddress import ip_interface

from tests.lab.sonic import rows
from tests.lab.sonic.network import BRIDGE, DEFAULT_MTU, DEFAULT_PVID, Crash, Interface, Link, Team

LATER = "later"


def port(swss, name, row):
    """Only a port's first row gets the defaults, so a field that is deleted stays in force."""
    links = swss.network.links
    if row is None:
        if links.pop(name, None):
            swss.flap(name)
        return
    link = links.setdefault(name, Link())
    before = link.is_up, link.mtu
    link.fields = link.fields | {field: value for field, value in row.items() if field not in ("mtu", "admin_status")}
    # Linux refuses the MTU of a port-channel's member.
    if row.get("mtu", "").isdecimal() and link.master not in links:
        link.mtu = int(row["mtu"])
    if row.get("admin_status"):
        link.is_up = row["admin_status"] == "up"
    if before != (link.is_up, link.mtu):
        swss.offer_to_team(name)


def channel(swss, name, row):
    """Unlike a port, it goes back to the defaults when `mtu` or `admin_status` is deleted."""
    network = swss.network
    if row is None:
        network.links.pop(name, None)
        for member in network.enslaved_to(name):
            network.links[member].enslave(None)
        return
    if name not in network.links:
        team = Team(int(row.get("min_links", 0)), row.get("fallback") == "true", row.get("fast_rate") == "true")
        network.links[name] = Link(team=team)
    link = network.links[name]
    link.is_up, link.mtu = row.get("admin_status") == "up", int(row.get("mtu", DEFAULT_MTU))
    link.fields = link.fields | {field: row[field] for field in ("tpid", "learn_mode") if field in row}
    for member in network.enslaved_to(name):
        network.links[member].mtu = link.mtu


def channel_member(swss, key, row):
    links = swss.network.links
    name, _, member = key.partition("|")
    link, own = links.get(member), swss.config.get(f"PORT|{member}", {})
    if row is None:
        if not link:
            raise Crash(f"Cannot find device {member}")
        if link.master == name:
            link.enslave(None)
            swss.flap(member)
        if link.master in links and links[link.master].mtu != int(own.get("mtu", DEFAULT_MTU)):
            raise Crash(f"cannot set the MTU of {member}, which is in {link.master}")
        link.mtu = int(own.get("mtu", DEFAULT_MTU))
    elif not link or name not in links:
        return LATER
    elif link.master:
        if link.master != name:
            swss.log(f"teammgrd: {member} is already enslaved to {link.master}, so it does not join {name}")
        return None
    else:
        link.enslave(name)
        link.mtu = links[name].mtu
        swss.flap(member)
    link.is_up = own.get("admin_status") == "up"
    return None


def vlan(swss, name, row):
    """`admin_status` is that of the VLAN's own interface, and stops no switching."""
    vlans = swss.network.vlans
    if not (name.startswith("Vlan") and name[4:].isdecimal()):
        swss.log(f"vlanmgrd: Invalid key format: {name}")
    elif row is None:
        vlans.pop(int(name[4:]), None)
        if interface := swss.network.interfaces.get(name):
            interface.addresses = {}
    elif not 1 <= int(name[4:]) <= 4094:
        raise Crash(f"Invalid VLAN ID in {name}")
    else:
        link = vlans.setdefault(int(name[4:]), Link(is_up=True))
        link.is_up = row["admin_status"] == "up" if "admin_status" in row else link.is_up
        link.mtu, link.fields = int(row.get("mtu", DEFAULT_MTU)), {"admin_status": row.get("admin_status", "up")}
        for member in rows.listed(row, "members"):
            swss.add_task(f"VLAN_MEMBER|{name}|{member}", {"tagging_mode": "untagged"})


def vlan_member(swss, key, row):
    """A member that exists is not changed. When an untagged one goes, so does the PVID, whichever VLAN that is."""
    network = swss.network
    name, _, member = key.partition("|")
    if not (name.startswith("Vlan") and name[4:].isdecimal() and member):
        return swss.log(f"vlanmgrd: Invalid key format: {key}")
    number, link, own = int(name[4:]), network.links.get(member), network.members.setdefault(member, {})
    if (row is None) == (number not in own):
        return None
    if row is None:
        if not link or link.master != BRIDGE:
            raise Crash(f"bridge vlan del vid {number} dev {member}: it is not in the bridge")
        link.bridged.discard(number)
        if not link.bridged:
            link.enslave(None)
        if tagging_mode(own.pop(number)) == "untagged":
            link.pvid = DEFAULT_PVID
        return None
    if not link or number not in network.vlans:
        return LATER
    if tagging_mode(row) not in ("tagged", "untagged", "priority_tagged"):
        return swss.log(f"vlanmgrd: Wrong tagging_mode '{tagging_mode(row)}' for key: {key}")
    link.enslave(BRIDGE)
    link.bridged.add(number)
    own[number] = row
    if tagging_mode(row) == "untagged":
        link.pvid = number
    return None


def tagging_mode(row):
    return row.get("tagging_mode", "untagged")


def interface(swss, key, row):
    """Its deletion waits for its addresses to go, and then takes the link from its master, whichever that is by now."""
    network = swss.network
    name, _, prefix = key.partition("|")
    if prefix:
        return _address(network, name, prefix, row)
    link, own = network.links.get(name), network.interfaces.get(name)
    if row is None:
        if own and any(not each.lower().startswith("fe80:") for each in own.addresses):
            return LATER
        network.interfaces.pop(name, None)
        if link:
            link.enslave(None)
        return None
    vrf = row.get("vrf_name") or row.get("vnet_name", "")
    if not _exists(network, name) or (vrf and vrf not in network.vrfs):
        return LATER
    if own and own.vrf != vrf:
        return swss.log(f"intfmgrd: {name} can not change to {vrf} directly, skipping")
    own = network.interfaces.setdefault(name, Interface(vrf, {}))
    own.fields = own.fields | row
    if link and vrf:
        link.enslave(vrf)
    return None


def _exists(network, name):
    if name.startswith("Vlan"):
        return name[4:].isdecimal() and int(name[4:]) in network.vlans
    return name.startswith("Loopback") or rows.parent_of(name) in network.links


def _address(network, name, prefix, row):
    ip_interface(prefix)  # intfmgrd does not survive a bad one
    own = network.interfaces.get(name)
    if row is None:
        if own:
            own.addresses.pop(prefix, None)
    elif own and _exists(network, name):
        own.addresses[prefix] = row
    else:
        return LATER
    return None


def vrf(swss, name, row):
    """A VNI cannot be changed but by way of none. A VRF stays in the chip for as long as an interface is in it."""
    network = swss.network
    if row is None:
        network.vrfs.pop(name, None)
        network.leaving_vrfs.add(name)
        if any(each.vrf == name for each in network.interfaces.values()):
            return LATER
        return network.leaving_vrfs.discard(name)
    if len(name) > 15:
        raise Crash(f'"{name}" is not a valid ifname')
    vni, before = int(row.get("vni", 0)), network.vrfs.setdefault(name, 0)
    if vni and vni in network.vrfs.values():
        return None if vni == before else swss.log(f"vrfmgrd: vni {vni} is already mapped to another vrf than {name}")
    if vni and before:
        return swss.log(f"vrfmgrd: vrf {name} is already mapped to vni {before}")
    network.vrfs[name] = vni
    return None


def _has_maps(network, tunnel_name):
    return any(key.startswith(f"{tunnel_name}|") for key in network.maps)


def tunnel(swss, name, row):
    network = swss.network
    if row is not None:
        network.tunnels[name] = row
    elif _has_maps(network, name) or any(each.get("source_vtep") == name for each in network.nvos.values()):
        return LATER
    else:
        network.tunnels.pop(name, None)
    return None


def nvo(swss, name, row):
    network = swss.network
    if row is None:
        if name in network.nvos and _has_maps(network, network.nvos[name].get("source_vtep")):
            return LATER
        network.nvos.pop(name, None)
    elif "src_ip" not in network.tunnels.get(row.get("source_vtep"), {}):
        return LATER
    else:
        network.nvos.setdefault(name, row)
    return None


def tunnel_map(swss, key, row):
    """A map that changes, or that repeats another's VLAN or VNI, is logged and never looked at again."""
    network = swss.network
    if row is None:
        network.maps.pop(key, None)
        return None
    number, vni = rows.number_in(row.get("vlan", "")), int(row.get("vni", ""))
    if key in network.maps:
        return swss.log(f"vxlanmgrd: Map already present : {key}")
    if any(number == other or vni == others for other, others in network.maps.values()):
        return swss.log(f"vxlanmgrd: Vlan{number} or VNI {vni} already mapped. Map Create failed for : {key}")
    if "src_ip" not in network.tunnels.get(key.partition("|")[0], {}) or number not in network.vlans:
        return LATER
    network.maps[key] = number, vni
    return None


def mirror(swss, name, row):
    if row is None:
        swss.network.mirrors.pop(name, None)
    else:
        swss.network.mirrors.setdefault(name, row)


# In the order in which they take their turns, which is the one that does most harm.
DAEMONS = {
    "portmgrd": {"PORT": port},
    "teammgrd": {"PORTCHANNEL": channel, "PORTCHANNEL_MEMBER": channel_member},
    "vlanmgrd": {"VLAN": vlan, "VLAN_MEMBER": vlan_member},
    "vrfmgrd": {"VRF": vrf},
    "intfmgrd": dict.fromkeys(rows.INTERFACE_TABLES, interface),
    "vxlanmgrd": {"VXLAN_TUNNEL": tunnel, "VXLAN_EVPN_NVO": nvo, "VXLAN_TUNNEL_MAP": tunnel_map},
    "orchagent": {"MIRROR_SESSION": mirror},
}
