"""What EOS knows beside its configuration: neighbours, links, bundles, learned MACs, and the state of its MLAG."""

from collections.abc import Iterator, Mapping
from typing import Any

from ....model.mac import canonical_mac
from ....model.portnames import PortNaming
from ...config import Neighbour, PairFault, Status, SwitchConfig
from ..cli.answers import PortQuestions, Show, ask_json

_Json = Mapping[str, Any]
_HEALTHY = {
    "state": "active",
    "negStatus": "connected",
    "peerLinkStatus": "up",
    "localIntfStatus": "up",
    "configSanity": "consistent",
}


def read_neighbours(show: Show) -> dict[str, list[Neighbour]]:
    def read(answer: _Json) -> dict[str, list[Neighbour]]:
        return {port: list(map(_neighbour, each["lldpNeighborInfo"])) for port, each in answer["lldpNeighbors"].items()}

    return ask_json(show, "show lldp neighbors detail", read)


def read_chassis_id(show: Show) -> frozenset[str]:
    mac = ask_json(show, "show version", lambda answer: canonical_mac(answer["systemMacAddress"]))
    return frozenset(filter(None, [mac]))


def read_internal_vlans(show: Show) -> dict[int, str]:
    def read(answer: _Json) -> dict[int, str]:
        return {int(vlan): str(user) for vlan, user in answer["internalVlans"].items()}

    return ask_json(show, "show vlan internal usage", read)


def read_dynamic_vlans(show: Show) -> dict[int, str]:
    """The VLANs that a VXLAN leaf has made for itself, as for the VNI of a VRF, each with what made it."""

    def read(answer: _Json) -> dict[int, str]:
        return {int(vlan): source for source, each in answer["dynamicVlans"].items() for vlan in each["vlanIds"]}

    return ask_json(show, "show vlan dynamic", read)


def read_pair_identity(show: Show) -> str | None:
    """The MAC that the pair has negotiated. Racks that were built from one template may share all else."""
    return ask_json(show, "show mlag", lambda answer: answer["systemId"] if answer["state"] == "active" else None)


def read_status(show: Show, config: SwitchConfig, naming: PortNaming, *, has_lldp: bool) -> Status:
    ask = PortQuestions(config, naming)
    up = ask.ports(lambda: ask_json(show, "show interfaces status", _connected))
    bundled = ask.ports(lambda: ask_json(show, "show port-channel", _bundled))
    macs = ask.macs(lambda: ask_json(show, "show mac address-table", _learned))
    faults: list[PairFault] = []
    if config.pair_setup and config.pair_setup.domain:
        faults += ask.attempt(lambda: ask_json(show, "show mlag", lambda answer: list(_pair_faults(answer)))) or ()
        faults += ask.attempt(lambda: ask_json(show, "show mlag interfaces", _channel_faults)) or ()
    return Status(up, bundled, macs, ask.without_lldp() if has_lldp else None, tuple(ask.unread), tuple(faults))


def _neighbour(entry: _Json) -> Neighbour:
    port, capabilities = entry["neighborInterfaceInfo"], entry.get("systemCapabilities", {})
    return Neighbour(
        chassis_id=entry["chassisId"].strip('"'),
        port_id=port["interfaceId"].strip('"'),
        name=entry.get("systemName", ""),
        description=entry.get("systemDescription", ""),
        forwards=bool(capabilities.get("bridge") or capabilities.get("router")) if capabilities else None,
    )


def _connected(answer: _Json) -> list[str]:
    return [name for name, each in answer["interfaceStatuses"].items() if each["linkStatus"] == "connected"]


def _bundled(answer: _Json) -> list[str]:
    return [name for channel in answer["portChannels"].values() for name in channel["activePorts"]]


def _learned(answer: _Json) -> list[tuple[str, str]]:
    return [(entry["macAddress"], entry["interface"]) for entry in answer["unicastTable"]["tableEntries"]]


def _pair_faults(answer: _Json) -> Iterator[PairFault]:
    wrong = [f"{key} is {answer[key]}" for key, healthy in _HEALTHY.items() if answer.get(key, healthy) != healthy]
    if answer["state"] and wrong:
        yield PairFault(f"in `show mlag`, {', '.join(wrong)}")


def _channel_faults(answer: _Json) -> list[PairFault]:
    return [
        PairFault(f"MLAG {number} is {each['status']}", each["localInterface"])
        for number, each in answer["interfaces"].items()
        if each["status"] != "active-full" and each.get("localInterface")
    ]
