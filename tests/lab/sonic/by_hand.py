"""How a careful operator gets from one configuration to another, so that no daemon misses anything."""

from ipaddress import ip_interface

from tests.lab.sonic import rows
from tests.lab.sonic.network import DEFAULT_MTU

# The fields that a daemon reads only when their row is made.
_SET_ONCE = {
    "PORTCHANNEL": ("min_links", "fallback", "fast_rate"),
    "VLAN_MEMBER": ("tagging_mode",),
    "VXLAN_TUNNEL_MAP": ("vlan", "vni"),
    "MIRROR_SESSION": ("dst_port",),
    **dict.fromkeys(rows.INTERFACE_TABLES, ("vrf_name",)),
}


def check(before, after):
    """Raises ValueError for a VLAN that `config` refuses, or a subnet that is in use. Unverified: the latter."""
    for key in after.keys() - before.keys():
        table, name, *prefix = key.split("|")
        if table == "VLAN" and not 2 <= rows.number_in(name) <= 4094:
            raise ValueError(f"Invalid VLAN ID {rows.number_in(name)} (2-4094)")
        if table in rows.INTERFACE_TABLES and prefix:
            own = _subnet(after, key)
            for other in after:
                is_address = other.startswith(rows.INTERFACE_TABLES) and other.count("|") == 2
                if is_address and other.split("|")[1] != name and _subnet(after, other) == own:
                    raise ValueError(f"{prefix[0]} overlaps with the subnet of {other}")


def _subnet(config, key):
    interface, _, prefix = key.rpartition("|")
    return config.get(interface, {}).get("vrf_name"), ip_interface(prefix).network


def with_members_mtus(before, after):
    """A member's row that is written at all is given its port-channel's MTU, since another would end portmgrd."""
    after = dict(after)
    for member in rows.table(after, "PORTCHANNEL_MEMBER"):
        channel, _, name = member.partition("|")
        if "mtu" in (row := after.get(key := f"PORT|{name}", {})) and row != before.get(key):
            after[key] = row | {"mtu": after.get(f"PORTCHANNEL|{channel}", {}).get("mtu", str(DEFAULT_MTU))}
    return after


def stages(before, after):
    """The configurations to write in turn, each once the daemons have finished with the last."""
    changed = [key for key, row in before.items() if after.get(key, row) is not row and after[key] != row]
    going = before.keys() - after.keys()
    for key in changed:
        table, _, name = key.partition("|")
        if any(before[key].get(field) != after[key].get(field) for field in _SET_ONCE.get(table, ())):
            going |= {other for other in before if other == key or other.startswith(f"{key}|")}
            if table == "PORTCHANNEL":
                going |= {other for other in before if name in other.split("|")}
    config = before | {key: before[key] | {"vni": "0"} for key in changed if key.startswith("VRF|")}
    for rank in sorted(set(map(_rank, going))):
        config = {key: row for key, row in config.items() if key not in going or _rank(key) != rank}
        yield config
    yield from (config | {key: after[key] for key in changed if key.startswith("PORTCHANNEL|")}, after)


def _rank(key):
    """Members and addresses go first, then interfaces, and then what they were of."""
    return 0 if key.count("|") > 1 else 1 if key.startswith(rows.INTERFACE_TABLES) else 2
