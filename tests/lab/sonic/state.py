"""The rows that the daemons publish, made afresh from what they have done. A client cannot change them.

Sources: cfgmgr/, teamsyncd/, portsyncd/, mclagsyncd/ and orchagent/ of sonic-swss; fdbshow and the test tables of
sonic-utilities. A learned MAC is in its port's untagged VLAN, or else in its lowest.
"""

import json
from zlib import crc32

from tests.lab import fabric
from tests.lab.sonic import mclag, views
from tests.lab.sonic.databases import APPL_DB, ASIC_DB, COUNTERS_DB, STATE_DB

_OK = {"state": "ok"}


def _word(is_up):
    return "up" if is_up else "down"


def _flag(is_so):
    return "true" if is_so else "false"


def _appl_db(switch):
    network = switch.swss.network
    for name, link in network.links.items():
        row = {"admin_status": _word(link.is_up), "mtu": str(link.mtu)}
        row["oper_status"] = _word(views.is_running(switch, name))
        yield f"{'LAG' if link.team else 'PORT'}_TABLE:{name}", link.fields | row
    yield "PORT_TABLE:PortConfigDone", {"count": str(len(network.links) - len(network.teams()))}
    yield "PORT_TABLE:PortInitDone", {"lanes": "0"}
    for channel, name, is_bundled in _team_members(switch):
        yield f"LAG_MEMBER_TABLE:{channel}:{name}", {"status": "enabled" if is_bundled else "disabled"}
    for vlan, link in network.vlans.items():
        yield (
            f"VLAN_TABLE:Vlan{vlan}",
            link.fields | {"mtu": str(link.mtu), "mac": switch.chassis_id, "host_ifname": ""},
        )
    for name, members in network.members.items():
        yield from ((f"VLAN_MEMBER_TABLE:Vlan{vlan}:{name}", row) for vlan, row in members.items())
    for name, interface in network.interfaces.items():
        yield f"INTF_TABLE:{name}", {"mac_addr": "00:00:00:00:00:00"} | interface.fields
        for prefix in interface.addresses:
            yield f"INTF_TABLE:{name}:{prefix}", {"scope": "global", "family": "IPv6" if ":" in prefix else "IPv4"}
    for name, vni in network.vrfs.items():
        yield f"VRF_TABLE:{name}", {"vni": str(vni)} if vni else {"NULL": "NULL"}
        for nvo in network.nvos.values() if vni else ():
            yield f"VXLAN_VRF_TABLE:{nvo['source_vtep']}:evpn_map_{vni}_{name}", {"vni": str(vni), "vrf": name}
    yield from ((f"VXLAN_TUNNEL_TABLE:{name}", row) for name, row in network.tunnels.items())
    yield from ((f"VXLAN_EVPN_NVO_TABLE:{name}", row) for name, row in network.nvos.items())
    remote = fabric.remote_vteps(switch) if network.maps else {}
    for key, (vlan, vni) in network.maps.items():
        yield f"VXLAN_TUNNEL_MAP_TABLE:{key.replace('|', ':')}", {"vlan": f"Vlan{vlan}", "vni": str(vni)}
        for vtep in remote.get(vni, ()) if vni not in network.vrfs.values() else ():
            yield f"VXLAN_REMOTE_VNI_TABLE:Vlan{vlan}:{vtep}", {"vni": str(vni)}


def _team_members(switch):
    network = switch.swss.network
    for channel in network.teams():
        bundled = views.bundled(switch, channel)
        yield from ((channel, name, name in bundled) for name in network.enslaved_to(channel))


def _state_db(switch):
    network = switch.swss.network
    for name, link in network.links.items():
        row = _OK | {"admin_status": _word(link.is_up), "mtu": str(link.mtu)}
        running = _word(views.is_running(switch, name))
        if link.team:
            row |= {"oper_status": running, "runner.active": "true", "runner.fallback": _flag(link.team.fallback)}
            row |= {"runner.fast_rate": _flag(link.team.fast_rate), "setup.kernel_team_mode_name": "loadbalance"}
            yield f"LAG_TABLE|{name}", row | {"team_device.ifinfo.dev_addr": switch.chassis_id}
        else:
            yield f"PORT_TABLE|{name}", row | {"netdev_oper_status": running}
    for channel, name, is_bundled in _team_members(switch):
        yield f"LAG_MEMBER_TABLE|{channel}|{name}", _lacp(switch, channel, name, is_bundled)
    yield from ((f"VLAN_TABLE|Vlan{vlan}", _OK) for vlan in network.vlans)
    for name, members in network.members.items():
        yield from ((f"VLAN_MEMBER_TABLE|Vlan{vlan}|{name}", _OK) for vlan in members)
    for name, interface in network.interfaces.items():
        yield f"INTERFACE_TABLE|{name}", {"vrf": interface.vrf}
        yield from ((f"INTERFACE_TABLE|{name}|{prefix}", _OK) for prefix in interface.addresses)
    yield from ((f"VRF_TABLE|{name}", _OK) for name in network.vrfs)
    yield from ((f"VRF_OBJECT_TABLE|{name}", _OK) for name in (*network.vrfs, *network.leaving_vrfs))
    for key, (vlan, _) in network.maps.items():
        yield f"SUPPRESS_VLAN_NEIGH_TABLE|Vlan{vlan}", {"netdev": f"{key.partition('|')[0]}-{vlan}"}
    for vtep in {each for vteps in fabric.remote_vteps(switch).values() for each in vteps} if network.maps else ():
        row = {"src_ip": switch.overlay().vtep, "dst_ip": vtep, "tnl_src": "EVPN", "operstatus": "up"}
        yield f"VXLAN_TUNNEL_TABLE|EVPN_{vtep}", row
    for vlan, mac, name in _learned(switch):
        yield f"FDB_TABLE|Vlan{vlan}:{mac}", {"port": name, "type": "dynamic"}
    if switch.domain and switch.runs("iccpd"):
        yield from _mclag(switch)


def _lacp(switch, channel, name, is_bundled):
    has_link = views.has_carrier(switch, name)
    answers = has_link and name not in switch.silent_partners
    partner = (b"\x02\x00" + crc32(channel.encode()).to_bytes(4)).hex(":") if answers else "00:00:00:00:00:00"
    return {
        "link.up": _flag(has_link),
        "link_watches.list.link_watch_0.up": _flag(has_link),
        "ifinfo.dev_addr": switch.chassis_id,
        "runner.state": "current" if answers else "defaulted" if has_link else "disabled",
        "runner.selected": _flag(is_bundled),
        "runner.aggregator.selected": _flag(is_bundled),
        "runner.actor_lacpdu_info.state": "61" if is_bundled else "5",
        "runner.actor_lacpdu_info.system": switch.chassis_id,
        "runner.partner_lacpdu_info.state": "61" if answers else "0",
        "runner.partner_lacpdu_info.system": partner,
    }


def _mclag(switch):
    domain, has_session = switch.domain, mclag.has_session(switch)
    row = {"oper_status": _word(has_session)}
    if has_session:
        active = switch.peer if domain.is_standby else switch
        row |= {"role": "standby" if domain.is_standby else "active", "system_mac": active.chassis_id}
        for name in mclag.shared_channels(switch) & switch.peer.swss.network.links.keys():
            status = _word(views.is_running(switch.peer, name))
            yield f"MCLAG_REMOTE_INTF_TABLE|{domain.number}|{name}", {"oper_status": status}
    yield f"MCLAG_TABLE|{domain.number}", row


def _learned(switch):
    """The VLAN, the MAC and the port or port-channel of each entry."""
    ports = switch.ports() if switch.learned_macs else {}
    for mac, name in switch.learned_macs.items():
        if (view := ports.get(name)) and view.vlans and view.enabled:
            yield view.untagged or min(view.tagged), mac.lower(), view.channel or name


def _oid(kind, name):
    return f"oid:0x{kind:x}0000{crc32(str(name).encode()):08x}"


def _link_oid(name):
    return _oid(2 if name.startswith("PortChannel") else 1, name)


def _asic_db(switch):
    network, start = switch.swss.network, "ASIC_STATE:SAI_OBJECT_TYPE"
    for name, link in network.links.items():
        kind = "LAG" if link.team else "PORT"
        yield f"{start}_{kind}:{_link_oid(name)}", {f"SAI_{kind}_ATTR_PORT_VLAN_ID": str(link.pvid)}
        if network.members.get(name):
            row = {"SAI_BRIDGE_PORT_ATTR_TYPE": "SAI_BRIDGE_PORT_TYPE_PORT"}
            yield f"{start}_BRIDGE_PORT:{_oid(0x3A, name)}", row | {"SAI_BRIDGE_PORT_ATTR_PORT_ID": _link_oid(name)}
    yield from ((f"{start}_VLAN:{_oid(0x26, vlan)}", {"SAI_VLAN_ATTR_VLAN_ID": str(vlan)}) for vlan in network.vlans)
    for vlan, mac, name in _learned(switch):
        entry = {"bvid": _oid(0x26, vlan), "mac": mac.upper(), "switch_id": "oid:0x21000000000000"}
        row = {"SAI_FDB_ENTRY_ATTR_TYPE": "SAI_FDB_ENTRY_TYPE_DYNAMIC"}
        row["SAI_FDB_ENTRY_ATTR_BRIDGE_PORT_ID"] = _oid(0x3A, name)
        yield f"{start}_FDB_ENTRY:{json.dumps(entry, separators=(',', ':'))}", row


def _counters_db(switch):
    links = switch.swss.network.links
    for kind, is_team in (("PORT", False), ("LAG", True)):
        if names := {name: _link_oid(name) for name, link in links.items() if bool(link.team) == is_team}:
            yield f"COUNTERS_{kind}_NAME_MAP", names


def published(switch, number):
    rows_of = {APPL_DB: _appl_db, STATE_DB: _state_db, ASIC_DB: _asic_db, COUNTERS_DB: _counters_db}.get(number)
    return dict(rows_of(switch)) if rows_of else {}
