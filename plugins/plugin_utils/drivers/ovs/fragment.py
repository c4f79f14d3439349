"""A fragment as the commands of one `ovs-vsctl`, a line for each. `add-bond` would make Interface rows anew."""

import json
import shlex
from collections.abc import Iterator, Sequence

from ...model.deployment import checksum
from ...model.vlans import format_vlans
from ...switch.config import Interface
from ...switch.fragment import Fragment
from .bridge import Bridge
from .ports import DESCRIPTION_KEY, Settings
from .side_edits import HOSTS_VLAN
from .sides import PEER_KEY, SIDE_KEY, side_name
from .tagging import Tagging

_Command = Sequence[object]


def ovs_fragment(fragment: Fragment, bridge: Bridge) -> str:
    lines = [shlex.join(map(str, command)) for command in _commands(fragment, bridge)]
    return "".join(f"{line}\n" for line in (*lines, *(f"# {note}" for note in fragment.notes)))


def _commands(fragment: Fragment, bridge: Bridge) -> Iterator[_Command]:
    for port in (each for each in fragment.interfaces if not each.is_channel):
        mtu = [f"mtu_request={port.syntax.mtu_request}"] if port.syntax.mtu_request else []
        yield (*_marking(port), *mtu)
    port_of = {**bridge.port_of, **{each.name: each.parent for each in fragment.interfaces}}
    for link in (each for each in fragment.interfaces if not each.parent):
        members = [name for name, port in port_of.items() if port == link.name] if link.is_channel else []
        yield from _link(link, sorted(members), bridge)
    yield from map(_marking, fragment.marked)
    for uplink, vlans in fragment.additions:
        if listed := vlans & uplink.syntax.tagging.trunks:
            yield "add", "Port", uplink.name, "trunks", format_vlans(listed)


def _marking(interface: Interface) -> _Command:
    shut = [] if interface.enabled else [f"type={_string(interface.syntax.type)}"]
    description = f"external_ids:{DESCRIPTION_KEY}={_string(interface.description)}"
    return "set", "Port" if interface.is_channel else "Interface", interface.name, description, *shut


def _link(link: Interface, members: Sequence[str], bridge: Bridge) -> Iterator[_Command]:
    settings: Settings = link.syntax
    row, columns = _reference("Port", link.name), _columns(settings.tagging)
    if link.is_channel:
        for member in members:
            yield f"--id={_reference('Interface', member)}", "get", "Interface", member
            yield from _leaving(member, bridge)
        interfaces = ",".join(_reference("Interface", member) for member in members)
        columns += [f"lacp={settings.lacp or '[]'}", f"bond_mode={settings.bond_mode or '[]'}", str(_marking(link)[3])]
        yield f"--id={row}", "create", "Port", f"name={_string(link.name)}", f"interfaces={interfaces}", *columns
    else:
        yield "set", "Port", link.name, *columns
    if settings.patching is not None:
        yield from () if link.is_channel else _leaving(link.name, bridge)
        yield from _side_bridge(link, row, bridge)
    elif link.is_channel:
        yield "add", "Bridge", bridge.name, "ports", row


def _leaving(port: str, bridge: Bridge) -> Iterator[_Command]:
    yield f"--id={_reference('Port', port)}", "get", "Port", port
    yield "remove", "Bridge", bridge.name, "ports", _reference("Port", port)


def _side_bridge(link: Interface, row: str, bridge: Bridge) -> Iterator[_Command]:
    side, pairs = side_name(bridge.name, link.name), sorted((each.tag, each.vlan) for each in link.syntax.patching)
    datapath = f"datapath_type={_string(bridge.row['datapath_type'])}"
    yield "add-br", side
    yield "set", "Bridge", side, datapath, f"external_ids:{SIDE_KEY}={_string(bridge.name)}"
    yield "set", "Port", side, "vlan_mode=access", f"tag={HOSTS_VLAN}"
    yield "add", "Bridge", side, "ports", row
    patches = {f"{side}-{tag}-{vlan}": ([f"tag={tag}"], [f"tag={vlan}"]) for tag, vlan in pairs if tag != vlan}
    if plain := frozenset(tag for tag, vlan in pairs if tag == vlan):
        trunk = ["vlan_mode=trunk", f"trunks={format_vlans(plain)}"]
        patches[f"{side}-plain"] = (trunk, trunk)
    for name, columns in patches.items():
        ends = (name, f"{name}-far")
        for home, end, peer, vlans in zip((side, bridge.name), ends, ends[::-1], columns, strict=True):
            yield "add-port", home, end, *vlans
            yield "set", "Interface", end, "type=patch", f"options:{PEER_KEY}={peer}"


def _columns(tagging: Tagging) -> list[str]:
    values = {"vlan_mode": tagging.vlan_mode, "tag": tagging.tag, "trunks": format_vlans(tagging.trunks)}
    return [f"{column}={'[]' if value in (None, '') else value}" for column, value in values.items()]


def _reference(table: str, name: str) -> str:
    """A port's name may have characters that an ID may not."""
    return f"@{table.lower()}{checksum(name, 10)}"


def _string(text: str) -> str:
    return json.dumps(text)
