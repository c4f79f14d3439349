"""NetBox's records in memory, for the tests of our own logic. tests/netbox has those of how the real one behaves."""

import json
from collections import defaultdict
from itertools import count
from urllib.parse import parse_qs, urlsplit

TOKEN = "nbt_k3yk3yk3yk3y.s3cr3ts3cr3ts3cr3ts3cr3ts3cr3ts3cr3t0000"
SECRET = TOKEN.partition(".")[2]
_FILTERS = {
    "id": lambda each: each["id"],
    "device_id": lambda each: each["device"]["id"],
    "name__ie": lambda each: each["name"],
    "mac_address": lambda each: each["mac_address"],
}


class Tables:
    """An `answer` for `answering`. Like NetBox, it ignores a filter that it does not know."""

    def __init__(self):
        self.version, self.filters = "4.7", dict(_FILTERS)
        self.refused = set()  # the IDs of interfaces that cannot be written, which it does not name
        self.lists = defaultdict(dict)
        self._ids = count(1)

    def _add(self, path, **fields):
        record = {"id": next(self._ids), **fields}
        return self.lists[path].setdefault(record["id"], record)

    def device(self, name, site="ams", **fields):
        place = {"site": {"id": site, "slug": site, "name": site}, "location": None, "rack": None, "cluster": None}
        return self._add("devices", name=name, **place | {"virtual_chassis": None, "vc_position": None} | fields)

    def interface(self, device, name, kind="other", **fields):
        blank = dict.fromkeys(("mode", "untagged_vlan", "lag", "mtu", "cable", "created", "last_updated"))
        blank |= {"enabled": True, "tagged_vlans": [], "description": "", "type": {"value": kind}}
        return self._add("interfaces", name=name, device=device, **blank | fields)

    def vlans(self, *tags):
        return [self._add("vlans", vid=tag, group=None) for tag in tags]

    def nic(self, mac, *far_ends, kind="other", owner="dcim.interface"):
        """`far_ends` are (device, interface name) pairs."""
        path = {
            "cable": {"id": 1} if far_ends else None,
            "connected_endpoints": [{"device": device, "name": name} for device, name in far_ends],
            "connected_endpoints_type": "dcim.interface",
            "connected_endpoints_reachable": True,
        }
        nic = self.interface({"id": 0, "name": "server"}, "eno1", kind, **path)
        self._add("mac-addresses", mac_address=mac.upper(), assigned_object_type=owner, assigned_object_id=nic["id"])
        return nic

    def settings(self, device):
        """By name, those of each interface that differ from a new one's."""
        return settings_by_name(each for each in self.lists["interfaces"].values() if each["device"] is device)

    def __call__(self, asked):
        parts = urlsplit(asked.path)
        path, headers = parts.path.split("/")[-2], {"API-Version": self.version}
        if asked.method == "GET":
            return 200, headers, self._page(path, parse_qs(parts.query))
        bodies = json.loads(asked.body)
        if self.refused.intersection(body.get("id") for body in bodies):
            return 400, headers, {"__all__": ["Not this one."]}
        return 200, headers, [self._write(body) for body in bodies]

    def _page(self, path, query):
        last = int(query.get("id__gt", [0])[0])
        found = [each for key, each in self.lists[path].items() if key > last]
        for key in query.keys() & self.filters.keys():
            wanted, read = {value.lower() for value in query[key]}, self.filters[key]
            found = [each for each in found if str(read(each)).lower() in wanted]
        return {"count": len(found), "next": None, "results": found[: int(query.get("limit", [50])[0])]}

    def _write(self, body):
        interfaces, vlans = self.lists["interfaces"], self.lists["vlans"]
        if "id" in body:
            record = interfaces[body["id"]]
        else:
            record = self.interface(self.lists["devices"][body["device"]], body["name"], body["type"])
        readers = {
            "mode": lambda value: {"value": value} if value else None,
            "untagged_vlan": vlans.get,
            "tagged_vlans": lambda ids: [vlans[each] for each in ids],
            "lag": interfaces.get,
        }
        for key in body.keys() - {"device", "type"}:
            record[key] = readers.get(key, lambda value: value)(body[key])
        return record


def settings_by_name(interfaces):
    found = {}
    for each in interfaces:
        shown = {
            "disabled": not each["enabled"],
            "mode": each["mode"] and each["mode"]["value"],
            "untagged": each["untagged_vlan"] and each["untagged_vlan"]["vid"],
            "tagged": sorted(vlan["vid"] for vlan in each["tagged_vlans"]),
            "lag": each["lag"] and each["lag"]["name"],
            "mtu": each["mtu"],
        }
        if settings := {key: value for key, value in shown.items() if value}:
            found[each["name"]] = settings
    return found


def on_vlan(tag, **more):
    return {"mode": "access", "untagged": tag, **more}
