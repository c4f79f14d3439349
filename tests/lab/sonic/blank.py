"""A new switch: 48 ports of one lane, and 4 of four lanes. A name counts lanes from 0, and an alias cages from 1.

Sources: the presets in config_samples.py of sonic-buildimage, and the capture of an SN2700.
"""

from functools import cache

from tests.lab.sonic import rows

SERVER_PORTS = range(48)
UPLINKS = tuple(f"Ethernet{lane}" for lane in (48, 52, 56, 60))
PORTS = (*(f"Ethernet{lane}" for lane in SERVER_PORTS), *UPLINKS)
ALIASES = {name: f"etp{cage}" for cage, name in enumerate(PORTS, 1)}
MANAGEMENT_PORT = "eth0"
PRESETS = {
    "l3": "Each port is up and routed, with no address.",
    "t1": "Each port is up and routed, with a /31 and a BGP neighbour. The relay is disabled. Most platforms start so.",
    "l2": "Each port is up, and untagged in VLAN 1000.",
    "l1": "Each port is up, and neither routed nor in a VLAN.",
    "bare": "Each port is routed, and has no `admin_status` or `mtu`, so it is down. This is no preset of SONiC's.",
}

_VERSION = """---
build_version: '{build}'
debian_version: '13.2'
kernel_version: '6.12.41+deb13-sonic-amd64'
asic_type: vs
commit_id: '0123456ab'
branch: '{branch}'
release: '{release}'
build_date: Thu Jan  1 00:00:00 UTC 2026
build_number: 1
built_by: lab@lab
sonic_os_version: 13
secure_boot_image: 'no'
"""


def version_file(is_enterprise):
    """Its fields are those of sonic_version.yml.j2. Unverified: what Dell's file holds."""
    if is_enterprise:
        return _VERSION.format(build="4.1.1-Enterprise_Base", branch="dell_sonic_4.x_share", release="none")
    return _VERSION.format(build="202511.1-0123456ab", branch="202511", release="202511")


@cache
def blank(preset):
    if preset not in PRESETS:
        raise ValueError(f"there is no preset {preset!r}. Use one of: {', '.join(PRESETS)}")
    kind = "LeafRouter" if preset == "t1" else "ToRRouter"
    features = dict.fromkeys(("bgp", "database", "lldp", "swss", "syncd", "teamd"), "enabled")
    features["dhcp_relay"] = "disabled" if preset == "t1" else "enabled"
    tables = {
        "DEVICE_METADATA": {
            "localhost": {"hwsku": "Lab-48x25G-4x100G", "platform": "x86_64-kvm_x86_64-r0", "type": kind}
        },
        "FEATURE": {name: {"state": state, "auto_restart": "enabled"} for name, state in features.items()},
        "MGMT_PORT": {MANAGEMENT_PORT: {"alias": MANAGEMENT_PORT, "admin_status": "up"}},
        "MGMT_INTERFACE": {f"{MANAGEMENT_PORT}|192.0.2.10/24": {"gwaddr": "192.0.2.1"}},
        "VERSIONS": {"DATABASE": {"VERSION": "version_202511_01"}},
    }
    config = rows.merged({}, tables)
    for position, name in enumerate(PORTS):
        config |= _port(preset, position, name)
    return config


def _port(preset, position, name):
    width, first = 4 if name in UPLINKS else 1, rows.number_in(name)
    port = {"alias": ALIASES[name], "index": position + 1, "speed": 25000 * width}
    port["lanes"] = ",".join(map(str, range(first, first + width)))
    found = {f"PORT|{name}": port if preset == "bare" else port | {"admin_status": "up", "mtu": 9100}}
    if preset == "l2":
        found |= {"VLAN|Vlan1000": {"vlanid": 1000}, f"VLAN_MEMBER|Vlan1000|{name}": {"tagging_mode": "untagged"}}
    elif preset != "l1":
        found[f"INTERFACE|{name}"] = {}
    if preset == "t1":
        own, other = (f"10.0.0.{2 * position + end}" for end in (0, 1))
        found[f"INTERFACE|{name}|{own}/31"] = {}
        found[f"BGP_NEIGHBOR|{other}"] = {"asn": 65200, "local_addr": own, "name": f"ARISTA{position + 1:02}T2"}
    return {key: rows.raw(fields) for key, fields in found.items()}


def as_enterprise(config):
    """With the marks of Dell's release that the capture of 3.1 has, and 4.x's `intf_naming_mode`."""
    if "HARDWARE|ACCESS_LIST" in config:
        return config
    marks = {rows.METADATA: {"default_config_profile": "l3", "intf_naming_mode": "native"}}
    marks["HARDWARE|ACCESS_LIST"] = {"COUNTER_MODE": "per-rule", "LOOKUP_MODE": "optimized"}
    members = [key.split("|") for key in rows.table(config, "VLAN_MEMBER")]
    for vlan, _ in members:
        marks[f"VLAN|{vlan}"] = {"members@": ",".join(port for each, port in members if each == vlan)}
    return config | {key: config.get(key, {}) | fields for key, fields in marks.items()}
