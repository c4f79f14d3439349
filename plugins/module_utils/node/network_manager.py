"""Asks NetworkManager, through nmcli, what it has saved and what it has learnt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .devices import Route, route_to
from .system import NodeError, run

_EVERYWHERE = {"ipv4": "0.0.0.0/0", "ipv6": "::/0"}
_IP_FIELDS = [f"{family}.{key}" for family in _EVERYWHERE for key in ("addresses", "gateway", "routes", "dns")]
_MAIN_TABLE = ("table=254", "table=0")


@dataclass(frozen=True)
class Profile:
    """A saved connection."""

    uuid: str
    interface: str = ""  # the device that it names; empty if it goes by MAC, or fits any
    active_on: str = ""
    priority: int = 0
    addresses: tuple[str, ...] = ()
    routes: tuple[Route, ...] = ()  # their options are NetworkManager's attributes, such as table=100
    dns_servers: tuple[str, ...] = ()


def is_running() -> bool:
    try:
        return run("nmcli", "--get-values", "RUNNING", "general").strip() == "running"
    except NodeError:
        return False


def active_profiles() -> dict[str, str]:
    """Map the UUID of each profile to the device that it is active on, which is empty if there is none."""
    rows = run("nmcli", "--get-values", "UUID,DEVICE", "connection").splitlines()
    return {uuid: device for uuid, _colon, device in (row.partition(":") for row in rows)}


def read_profiles() -> list[Profile]:
    devices = active_profiles()
    if not devices:
        return []
    fields = ["connection.uuid", "connection.interface-name", "connection.autoconnect-priority", *_IP_FIELDS]
    return [_profile(record, devices) for record in _records(fields, "connection", "show", *devices)]


def dns_by_device() -> dict[str, list[str]]:
    """List the DNS servers that each device brings, whether they are saved or learnt."""
    records = _records(["GENERAL.DEVICE", "IP4.DNS", "IP6.DNS"], "device", "show")
    return {each["GENERAL.DEVICE"][0]: [*each["IP4.DNS"], *each["IP6.DNS"]] for each in records}


def _records(fields: list[str], *command: str) -> list[dict[str, list[str]]]:
    """Read nmcli's `field:value` lines. The first field starts a record, and every value is taken as a list."""
    records: list[dict[str, list[str]]] = []
    for line in run("nmcli", "--terse", "--escape", "no", "--fields", ",".join(fields), *command).splitlines():
        field, _colon, value = line.partition(":")
        if field == fields[0]:
            records.append(defaultdict(list))
        if records:
            records[-1][field.partition("[")[0]] += filter(None, map(str.strip, value.split(",")))
    return records


def _profile(record: Mapping[str, list[str]], devices: Mapping[str, str]) -> Profile:
    (uuid,) = record["connection.uuid"]
    return Profile(
        uuid=uuid,
        interface="".join(record["connection.interface-name"]),
        active_on=devices[uuid],
        priority=int(record["connection.autoconnect-priority"][0]),
        addresses=(*record["ipv4.addresses"], *record["ipv6.addresses"]),
        routes=tuple(_routes(record)),
        dns_servers=(*record["ipv4.dns"], *record["ipv6.dns"]),
    )


def _routes(record: Mapping[str, list[str]]) -> Iterator[Route]:
    """Read the routes, each of the form `DESTINATION [NEXT_HOP] [METRIC] [KEY=VALUE ...]`, and the gateways."""
    for family, everywhere in _EVERYWHERE.items():
        for text in (*record[f"{family}.routes"], *(f"{everywhere} {each}" for each in record[f"{family}.gateway"])):
            destination, *words = text.split()
            attributes = [word for word in words if "=" in word and word not in _MAIN_TABLE]
            via = next((word for word in words if "=" not in word and not word.isdecimal()), "")
            yield route_to(destination, via, next((int(word) for word in words if word.isdecimal()), 0), attributes)
