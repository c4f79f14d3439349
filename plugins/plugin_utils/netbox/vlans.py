"""The VLANs that NetBox offers on each device. It would take one from another site's group without a word."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from .answers import Record, id_of
from .api import Api

_VLANS = "ipam/vlans/"
_FIELDS = "vid,group"

# By tag, the IDs of the VLANs that have it.
Offer = Mapping[int, Sequence[int]]


class VlanOffers:
    """NetBox is asked once for all the devices in one place. Racks are too many for that, so their groups are apart."""

    def __init__(self, api: Api, devices: Iterable[Record]) -> None:
        self._api = api
        self._racks = {id_of(device["rack"]) for device in devices}
        self._by_place: dict[object, list[Record]] = {}

    def on(self, device: Record) -> Offer:
        place = tuple(id_of(device[key]) for key in ("site", "location", "cluster"))
        if place not in self._by_place:
            offered = self._api.each(_VLANS, _FIELDS, available_on_device=device["id"])
            self._by_place[place] = [each for each in offered if id_of(each["group"]) not in self._racks_of_groups]
        offer = defaultdict(list)
        for vlan in (*self._by_place[place], *self._by_rack.get(id_of(device["rack"]), ())):
            offer[vlan["vid"]].append(vlan["id"])
        return dict(offer)

    @cached_property
    def _racks_of_groups(self) -> dict[int | None, int]:
        if not any(self._racks):
            return {}
        groups = self._api.each("ipam/vlan-groups/", "scope_type,scope_id", scope_type="dcim.rack")
        return {each["id"]: each["scope_id"] for each in groups if each["scope_type"] == "dcim.rack"}

    @cached_property
    def _by_rack(self) -> Mapping[int | None, Sequence[Record]]:
        groups = {group for group, rack in self._racks_of_groups.items() if group and rack in self._racks}
        by_rack: dict[int | None, list[Record]] = defaultdict(list)
        for vlan in self._api.among(_VLANS, _FIELDS, "group_id", groups):
            if (group := id_of(vlan["group"])) in groups:
                by_rack[self._racks_of_groups[group]].append(vlan)
        return by_rack
