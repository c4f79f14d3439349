"""What a device knows beside its configuration: its chassis ID, neighbours, links, bundles and learned MACs."""

from xml.etree.ElementTree import Element

from ...model.mac import canonical_mac
from ...model.port_states import Cause, states_of
from ...model.switchport import Aggregation
from ...switch.config import Neighbour, Status, SwitchConfig
from ...switch.errors import Rejected, Unreadable
from ..netconf import Rpc
from .device import Device, get
from .models import Module, entries, identity_at, leaf, node, text_at

_LLDP_PORTS, _LACP_PORTS = "lldp/interfaces/interface", "lacp/interfaces/interface"
_MACS = "fdb/mac-table/entries/entry"
_CAUSES = {"UP": None, "DOWN": None, "LOWER_LAYER_DOWN": None, "NOT_PRESENT": Cause.TRANSCEIVER}


def read_chassis_id(rpc: Rpc) -> frozenset[str]:
    path = "lldp/state/chassis-id"
    return frozenset(filter(None, [canonical_mac(text_at(get(rpc, node(path, module=Module.LLDP)), path))]))


def read_neighbours(rpc: Rpc) -> dict[str, list[Neighbour]]:
    ports = entries(get(rpc, node(_LLDP_PORTS, node("name"), node("neighbors"), module=Module.LLDP)), _LLDP_PORTS)
    return {text_at(port, "name"): list(map(_neighbour, entries(port, "neighbors/neighbor"))) for port in ports}


def _neighbour(entry: Element) -> Neighbour:
    capabilities = entries(entry, "capabilities/capability")
    enabled = {identity_at(each, "name") for each in capabilities if text_at(each, "state/enabled") != "false"}
    forwards = bool(enabled & {"MAC_BRIDGE", "ROUTER"}) if capabilities else None
    names = ("chassis-id", "port-id", "system-name", "system-description")
    chassis_id, port_id, name, description = (text_at(entry, f"state/{each}") for each in names)
    return Neighbour(chassis_id, port_id, name, description, forwards)


def read_status(rpc: Rpc, device: Device, config: SwitchConfig, instance: str) -> Status:
    questions = [
        node("interfaces/interface", node("name"), node("state/oper-status"), module=Module.INTERFACES),
        node(
            "lldp",
            node("state/enabled"),
            node("interfaces/interface", node("name"), node("state/enabled")),
            module=Module.LLDP,
        ),
        node("network-instances/network-instance", leaf("name", instance), node(_MACS), module=Module.INSTANCE),
        node(_LACP_PORTS, module=Module.LACP) if device.has(Module.LACP) else "",
    ]
    try:
        data = get(rpc, *questions)
    except Rejected as rejected:
        return Status(None, None, {}, frozenset(), (Unreadable("get", rejected.reason),))
    links = {
        text_at(each, "name"): text_at(each, "state/oper-status") for each in entries(data, "interfaces/interface")
    }
    if not any(links.values()):
        return Status(None, None, {}, frozenset(), (Unreadable("get", "no interface has an oper-status"),))
    up = frozenset(name for name, status in links.items() if status == "UP")
    states = states_of(((name, status) for name, status in links.items() if status), _CAUSES)
    return Status(up, _bundled(data, config, up), _learned(data), _without_lldp(data), states=states)


def _bundled(data: Element, config: SwitchConfig, up: frozenset[str]) -> frozenset[str]:
    members = entries(data, f"{_LACP_PORTS}/members/member")
    by_lacp = {text_at(each, "interface") for each in members if text_at(each, "state/distributing") == "true"}
    static = (name for name, each in config.interfaces.items() if each.aggregation is Aggregation.STATIC)
    return up.intersection(member.name for name in static for member in config.members(name)) | by_lacp


def _learned(data: Element) -> dict[str, str]:
    learned = (
        (canonical_mac(text_at(each, "mac-address")), text_at(each, "interface/interface-ref/state/interface"))
        for each in entries(data, f"network-instances/network-instance/{_MACS}")
    )
    return {mac: port for mac, port in learned if mac and port}


def _without_lldp(data: Element) -> frozenset[str] | None:
    if text_at(data, "lldp/state/enabled") == "false":
        return None
    ports = entries(data, _LLDP_PORTS)
    return frozenset(text_at(each, "name") for each in ports if text_at(each, "state/enabled") == "false")
