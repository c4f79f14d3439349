"""What `update_netbox` does in NetBox: read the switches' interfaces, and write what differs."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from ..base.problems import Problem
from ..intent.directory import Directory
from .answers import value_of
from .api import INTERFACES, Api
from .comparison import Comparison
from .devices import Devices
from .edits import FIELDS, Edit, edited_at
from .ports import SwitchPorts
from .vlans import VlanOffers
from .writer import edited_meanwhile

_LONG_AGO = "1970-01-02T00:00:00+00:00"


@dataclass
class Differences:
    edits: list[Edit] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def last_edit(api: Api) -> str:
    """When any interface was last edited, by NetBox's own clock. Whatever is later was edited during our run."""
    api.require(4, 6, "can refuse a write that would overwrite someone's edit")
    query = {"ordering": "-last_updated", "last_updated__gte": _LONG_AGO, "fields": "created,last_updated"}
    moments = [edited_at(each) for each in api.session.page(INTERFACES, query, 1)[0]]
    return moments[0].isoformat() if moments and moments[0] else _LONG_AGO


def differences(
    api: Api,
    devices: Devices,
    switches: Mapping[str, SwitchPorts],
    directory: Directory,
    *,
    stamp: str,
    since: str,
    is_whole: bool,
) -> Differences:
    found, known = Differences(), {host: devices.by_host[host] for host in switches if host in devices.by_host}
    unknown = (host for host, ports in switches.items() if host not in known and ports.ours)
    found.problems += (replace(devices.unknown[host], severity="error") for host in unknown)
    interfaces = defaultdict(list)
    for each in api.among(
        INTERFACES, FIELDS, "device_id", (key for key, host in devices.hosts.items() if host in known)
    ):
        is_lag = value_of(each["type"]) == "lag"
        interfaces[devices.host_of(each["device"]["id"], each["name"], is_lag=is_lag)].append(each)
    offers, begun = VlanOffers(api, known.values()), datetime.fromisoformat(since)
    for host, device in known.items():
        comparison = Comparison(host, switches[host], directory.naming(host), interfaces[host], offers.on(device))
        for edit in comparison.edits(device["id"], stamp, is_whole=is_whole):
            if edit.as_read and (edited_at(edit.as_read) or begun) > begun:
                found.problems.append(edited_meanwhile(edit))
            else:
                found.edits.append(edit)
        found.problems += comparison.problems()
    return found
