"""Which of NetBox's devices each switch is."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..base.codes import Code
from ..base.problems import BadValue, Problem, quoted, warning
from ..base.values import as_int, as_mapping, as_text, unpacked
from .answers import Record, id_of
from .api import Api

_DEVICES = "dcim/devices/"
_FIELDS = "name,site,location,rack,cluster,virtual_chassis,vc_position"
_FORMS = "Give a name, {name: NAME, site: SLUG} or {id: NUMBER}."


@dataclass(frozen=True)
class DeviceKey:
    """A value of rackwire_netbox_device."""

    name: str | None = None
    site: str | None = None
    id: int | None = None

    def fits(self, device: Record) -> bool:
        site = device["site"]
        return self.site is None or self.site.lower() in (site["slug"].lower(), site["name"].lower())

    def __str__(self) -> str:
        if self.id:
            return f"with the ID {self.id}"
        return f"named {quoted(self.name)}" + (f" at the site {quoted(self.site)}" if self.site else "")


def parse_device_key(value: object) -> DeviceKey:
    if not isinstance(unpacked(value), Mapping):
        return DeviceKey(as_text(value))
    given = as_mapping(value, ("name", "site", "id"))
    if given.keys() == {"id"}:
        return DeviceKey(id=as_int(given["id"], 1, 10**18, "an ID"))
    texts = {key: as_text(each) for key, each in given.items()}
    if "id" in texts or "name" not in texts or not all(texts.values()):
        raise BadValue(f"{quoted(value)} names no device", _FORMS)
    return DeviceKey(texts["name"], texts.get("site"))


@dataclass
class Devices:
    by_host: dict[str, Record] = field(default_factory=dict)
    unknown: dict[str, Problem] = field(default_factory=dict)  # for each other switch, a warning that says why
    doubtful: set[int] = field(default_factory=set)  # the devices that may be one of those
    hosts: dict[int, str] = field(default_factory=dict)  # by device, also for the other members of a stack
    positions: dict[int, int | None] = field(default_factory=dict)  # of those members

    def host_of(self, device: int, interface: str, *, is_lag: bool = False) -> str | None:
        """The switch that has this interface. A stack's ports begin with their member's number, as in Gi2/0/1."""
        if device in self.positions and not is_lag:
            member = re.search(r"([0-9]{1,9})/[0-9]+/[0-9]+", interface)
            if not member or int(member[1]) != self.positions[device]:
                return None
        return self.hosts.get(device)


def find_devices(api: Api, keys: Mapping[str, DeviceKey], may_stack: frozenset[str]) -> Devices:
    """`keys` has every switch of the inventory, since two of them may name the same device."""
    by_name, by_id = defaultdict(list), {}
    for device in api.among(_DEVICES, _FIELDS, "name__ie", (key.name for key in keys.values() if key.name)):
        by_name[(device["name"] or "").lower()].append(device)
    for device in api.among(_DEVICES, _FIELDS, "id", (key.id for key in keys.values() if key.id)):
        by_id[device["id"]] = [device]
    candidates = {
        host: list(filter(key.fits, by_id.get(key.id, ()) if key.id else by_name[(key.name or "").lower()]))
        for host, key in keys.items()
    }
    claims = Counter(found[0]["id"] for found in candidates.values() if len(found) == 1)
    devices = Devices()
    for host, found in candidates.items():
        if len(found) == 1 and claims[found[0]["id"]] == 1:
            devices.by_host[host], devices.hosts[found[0]["id"]] = found[0], host
        else:
            devices.unknown[host] = _why_unknown(host, keys[host], found)
            devices.doubtful.update(each["id"] for each in found)
    # People also record an MLAG pair as a virtual chassis, but that is two switches.
    chassis = Counter(id_of(each["virtual_chassis"]) for found in candidates.values() for each in found)
    own = ((id_of(each["virtual_chassis"]), host) for host, each in devices.by_host.items() if host in may_stack)
    stacks = {stack: host for stack, host in own if stack and chassis[stack] == 1}
    for member in api.among(_DEVICES, _FIELDS, "virtual_chassis_id", stacks):
        if member["id"] not in devices.hosts and (stack := id_of(member["virtual_chassis"])) in stacks:
            devices.hosts[member["id"]], devices.positions[member["id"]] = stacks[stack], member["vc_position"]
    return devices


def _why_unknown(host: str, key: DeviceKey, found: Sequence[Record]) -> Problem:
    hint = f"Set its rackwire_netbox_device. {_FORMS}"
    if not found:
        return warning(Code.NOT_IN_NETBOX, None, f"{host}: NetBox shows no device {key}", hint, switch=host)
    if len(found) == 1:
        message = f"{host}: NetBox's device {key} is also given to another switch of the inventory"
    else:
        listed = ", ".join(f"{each['id']} at {quoted(each['site']['slug'])}" for each in found[:3])
        message = f"{host}: NetBox has {len(found)} devices {key}, with IDs such as {listed}"
    return warning(Code.NETBOX_AMBIGUOUS, None, message, hint, switch=host)
