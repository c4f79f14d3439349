"""lldpd's JSON, in which a list of one is not a list, and a chassis stands under its name if it has one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...model.mac import canonical_mac
from ...switch.config import Neighbour
from ...switch.errors import Unreadable

NEIGHBOURS = ("lldpctl", "-f", "json")
OWN_CHASSIS = ("lldpcli", "-f", "json", "show", "chassis")


def read_neighbours(answer: dict[str, Any]) -> dict[str, list[Neighbour]]:
    found = defaultdict[str, list[Neighbour]](list)
    try:
        for entry in _listed((answer["lldp"] or {}).get("interface")):
            for port, heard in entry.items():
                found[port] += _neighbours(heard)
    except (AttributeError, LookupError, TypeError):
        raise Unreadable(f"`{' '.join(NEIGHBOURS)}`", "it is not a list of neighbours") from None
    return dict(found)


def read_chassis_id(answer: dict[str, Any]) -> str | None:
    try:
        return next((canonical_mac(_id_of(each)) for _, each in _chassis(answer["local-chassis"])), None)
    except (AttributeError, LookupError, TypeError):
        raise Unreadable(f"`{' '.join(OWN_CHASSIS)}`", "it has no chassis") from None


def _neighbours(heard: Any) -> Iterator[Neighbour]:
    for name, chassis in _chassis(heard):
        capabilities = {each["type"] for each in _listed(chassis.get("capability")) if each["enabled"]}
        forwards = bool(capabilities & {"Bridge", "Router"}) if capabilities else None
        yield Neighbour(_id_of(chassis), _id_of(heard.get("port", {})), name, str(chassis.get("descr", "")), forwards)


def _chassis(parent: Any) -> list[tuple[str, Any]]:
    """A neighbour chooses its name, which may be `id`."""
    chassis = parent["chassis"]
    return [("", chassis)] if "value" in chassis.get("id", {}) else list(chassis.items())


def _id_of(part: Any) -> str:
    return str(part.get("id", {}).get("value", ""))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []
