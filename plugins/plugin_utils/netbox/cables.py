"""Where NetBox says that each NIC is cabled."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ..base.codes import Code
from ..base.problems import Problem, Refusal, quoted
from ..model.mac import canonical_mac
from .answers import Record, value_of
from .api import INTERFACES, Api
from .devices import Devices

_MAC_FIELDS = "mac_address,assigned_object_type,assigned_object_id"
_NIC_FIELDS = "name,device,type,cable,connected_endpoints,connected_endpoints_type,connected_endpoints_reachable"
# These take no cable, and often have the MAC of a NIC beneath them.
_NOT_PHYSICAL = ("virtual", "bridge", "lag")
_INTERFACE = "dcim.interface"


@dataclass(frozen=True)
class CableEnd:
    """The far end of a path of connected cables."""

    host: str | None  # None if it is no switch of the inventory
    device: str  # for people
    interface: str  # as NetBox spells it


@dataclass
class NetBoxCables:
    ends: dict[str, CableEnd] = field(default_factory=dict)  # by the NIC's MAC
    doubts: dict[str, Refusal] = field(default_factory=dict)  # likewise, why what NetBox has for it is of no use
    unknown_switches: Mapping[str, Problem] = field(default_factory=dict)
    on_unknown_switches: set[str] = field(default_factory=set)  # MACs
    uncabled: set[str] = field(default_factory=set)  # the MACs of NICs that it has, without a cable

    def has_cable(self, mac: str) -> bool:
        """Whether it has any for this NIC, of use or not."""
        return mac in self.ends or mac in self.doubts or mac in self.on_unknown_switches


def read_cables(api: Api, devices: Devices, macs: Collection[str]) -> NetBoxCables:
    """NetBox has traced each path already, through any patch panels."""
    owners = defaultdict(set)
    for each in api.among_or_all("dcim/mac-addresses/", _MAC_FIELDS, "mac_address", macs):
        mac = canonical_mac(each["mac_address"])
        if mac and mac in macs and each["assigned_object_type"] == _INTERFACE:
            owners[mac].add(each["assigned_object_id"])
    listed = api.among(INTERFACES, _NIC_FIELDS, "id", (each for ids in owners.values() for each in ids))
    nics = {each["id"]: each for each in listed if value_of(each["type"]) not in _NOT_PHYSICAL}
    cables = NetBoxCables(unknown_switches=devices.unknown)
    for mac, ids in owners.items():
        try:
            far = _far_interface([nics[each] for each in sorted(ids) if each in nics])
        except Refusal as doubt:
            cables.doubts[mac] = doubt
            continue
        if not far:
            if any(each in nics for each in ids):
                cables.uncabled.add(mac)
            continue
        device = far["device"]
        host = devices.host_of(device["id"], far["name"])
        if not host and device["id"] in devices.doubtful:
            cables.on_unknown_switches.add(mac)
        else:
            cables.ends[mac] = CableEnd(host, f"its device {device['id']} ({quoted(device['name'])})", far["name"])
    return cables


def _far_interface(nics: Sequence[Record]) -> Record | None:
    """Of the one NIC that has a MAC. None if there is no such NIC, or it has no cable."""
    if len(nics) > 1:
        named = " and ".join(f"{quoted(each['device']['name'])} {quoted(each['name'])}" for each in nics[:2])
        message = f"NetBox has that MAC on {len(nics)} interfaces, such as {named}"
        raise Refusal(Code.NETBOX_AMBIGUOUS, message, "Leave it on one.")
    if not nics or not nics[0]["cable"]:
        return None
    (nic,) = nics
    ends: list[Record] = nic["connected_endpoints"]
    if not ends or nic["connected_endpoints_type"] != _INTERFACE:
        message = "its cable in NetBox reaches no interface, as when a path stops at a patch panel"
        raise Refusal(Code.NOT_IN_NETBOX, message, "Complete the path in NetBox.")
    if not nic["connected_endpoints_reachable"]:
        message = "its path in NetBox has a cable that is not connected, such as a planned one"
        raise Refusal(Code.NOT_IN_NETBOX, message, "Once it is plugged in, give it the status Connected.")
    if len(ends) > 1:
        raise Refusal(Code.NETBOX_AMBIGUOUS, f"its cable in NetBox reaches {len(ends)} interfaces", "Leave it one.")
    return ends[0]
