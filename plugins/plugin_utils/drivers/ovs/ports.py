"""A bridge's interfaces and bonds, in the planner's terms.

The VLANs are on a Port row, which has one Interface row or, as a bond, several. So a member has no VLANs of its own.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ...model.switching import Switching
from ...model.switchport import Aggregation, Mode
from ...model.vlans import ALL_VLANS
from ...switch.config import HIDDEN, Interface, SwitchConfig
from ...switch.traps import MIRRORED
from .bridge import OTHER_PORT_COLUMNS, Bridge
from .database import EMPTY, Row, items, single, spelt, uuids
from .tagging import Patching, Tagging, patched_by, through

BOND = "bond"
DEFAULT_MTU = 1500
DESCRIPTION_KEY = "rackwire-description"
# On a member: the rest of the Port row that it had, which it gets back when it leaves.
FORMER_PORT_KEY = "rackwire-former-port"
# No setting disables an interface, but one of an unknown type is taken off the datapath. Its own type follows this.
SHUT = "rackwire-shut"
# These columns limit what a server can do, so they hold for its bond too.
LIMITS = ("qos", "protected")

_SERVER_TYPES = re.compile("|system|dummy|afxdp.*|dpdk.*")
_OTHER_TYPES = re.compile("internal|tap|patch|vxlan|geneve|(ip6)?(gre|erspan)|stt|lisp|gtpu|bareudp|srv6")


@dataclass(frozen=True)
class Settings:
    """What we model of an interface with its own Port row, of a member, or of a bond."""

    description: str = ""
    tagging: Tagging = field(default_factory=Tagging)
    type: str = ""
    mtu_request: int | None = None
    bond: str | None = None  # that it is a member of
    lacp: str | None = None
    bond_mode: str | None = None
    patching: Patching | None = None  # None unless its Port row is on a side bridge
    # The other columns of its Port row, where they are not empty, in the protocol's notation.
    rest: Mapping[str, Any] = field(default_factory=dict, compare=False)

    @property
    def is_shut(self) -> bool:
        return not (_SERVER_TYPES.fullmatch(self.type) or _OTHER_TYPES.fullmatch(self.type))

    def shut(self, is_shut: bool) -> "Settings":
        if is_shut == self.is_shut:
            return self
        own_type = self.type.partition(f"{SHUT}:")[2]
        return replace(self, type=f"{SHUT}:{self.type}".rstrip(":") if is_shut else own_type)


def read_config(bridge: Bridge) -> SwitchConfig:
    """Every VLAN exists. Another bridge's bond is listed, so that no new one gets its name."""
    interfaces = {each.name: each for each in (*_interfaces(bridge), *_bonds(bridge))}
    for name in bridge.names_elsewhere:
        if re.fullmatch(f"{BOND}[0-9]+", name):
            interfaces[name] = Interface(name, is_channel=True, barred="on another bridge", syntax=Settings())
    outputs = {uuid for mirror in bridge.mirrors for uuid in uuids(mirror["output_port"])}
    for name, row in bridge.ports.items():
        if row["_uuid"][1] in outputs and name in interfaces:
            interfaces[name] = replace(interfaces[name], barred=interfaces[name].barred or "the output of a mirror")
    for name, side in bridge.side_of.items():
        if other := next((link["name"] for link in side.links if link["name"] != name), None):
            interfaces[name] = replace(interfaces[name], barred=f"on the side bridge {side.name} together with {other}")
    mirrored = {vlan: MIRRORED for mirror in bridge.mirrors for vlan in items(mirror["output_vlan"])}
    return SwitchConfig(interfaces, dict.fromkeys(ALL_VLANS, ""), vlan_traps=mirrored)


def interface_of(name: str, settings: Settings, *, is_channel: bool, mtu: int | None) -> Interface:
    has_lacp = settings.lacp in ("active", "passive")
    switching, is_one_to_one, aside = settings.tagging.switching, True, None
    if settings.patching is not None:
        (switching, is_one_to_one), aside = through(settings.tagging, settings.patching), "a bridge of its own"
    return Interface(
        name=name,
        is_channel=is_channel,
        description=settings.description,
        enabled=not settings.is_shut,
        switching=switching,
        translated_by=aside,
        has_odd_tags=not is_one_to_one,
        link_mode=aside,
        parent=settings.bond,
        aggregation=(Aggregation.LACP if has_lacp else Aggregation.STATIC) if is_channel else None,
        mtu=None if mtu == DEFAULT_MTU else mtu,
        barred=_barred(settings),
        unmodelled=tuple(assignments(settings.rest)),
        handed_on=frozenset(assignments(limits_of(settings))),
        syntax=settings,
    )


def _interfaces(bridge: Bridge) -> Iterator[Interface]:
    for name, row in bridge.interfaces.items():
        keys, port = dict(items(row["external_ids"])), bridge.ports[bridge.port_of[name]]
        settings = Settings(keys.get(DESCRIPTION_KEY, ""), type=row["type"], mtu_request=single(row["mtu_request"]))
        if port["name"] == name and len(items(port["interfaces"])) == 1:
            settings = replace(settings, tagging=Tagging.read(port), patching=_patching(name, bridge), rest=_rest(port))
        else:
            settings = replace(settings, bond=port["name"], rest=_former_port(keys, bridge))
        interface = interface_of(name, settings, is_channel=False, mtu=_mtu(row))
        is_own = name == bridge.name
        yield (
            replace(interface, barred="the management port, which is the bridge's own", is_management=True)
            if is_own
            else interface
        )


def _bonds(bridge: Bridge) -> Iterator[Interface]:
    for name, row in bridge.ports.items():
        if bridge.is_bond(name):
            description = dict(items(row["external_ids"])).get(DESCRIPTION_KEY, "")
            lacp, bond_mode = single(row["lacp"]), single(row["bond_mode"])
            settings = Settings(description, Tagging.read(row), lacp=lacp, bond_mode=bond_mode, rest=_rest(row))
            settings = replace(settings, patching=_patching(name, bridge))
            members = (bridge.interfaces[member] for member, port in bridge.port_of.items() if port == name)
            bond = interface_of(name, settings, is_channel=True, mtu=min(map(_mtu, members)))
            # Someone made it, so it is in use even if they gave it no VLAN columns.
            yield replace(bond, switching=bond.switching or Switching(Mode.TRUNK, None, ALL_VLANS))


def _patching(port: str, bridge: Bridge) -> Patching | None:
    side = bridge.side_of.get(port)
    return frozenset(each for patch in side.patches for each in patched_by(patch)) if side else None


def _mtu(interface: Row) -> int:
    return int(single(interface["mtu_request"]) or single(interface["mtu"]) or DEFAULT_MTU)


def _rest(port: Row) -> dict[str, Any]:
    return {column: port[column] for column in OTHER_PORT_COLUMNS if port[column] not in (EMPTY, ["map", []], 0)}


def assignments(columns: Mapping[str, Any]) -> Iterator[str]:
    """Columns that we do not model, as ovs-vsctl would set them. A map takes any key, so its values are hidden."""
    for column, value in columns.items():
        if isinstance(value, list) and value[0] == "map":
            yield from (f"{column}:{key}={HIDDEN}" for key, _ in items(value) if key != DESCRIPTION_KEY)
        elif value and items(value) and column not in ("lacp", "bond_mode"):
            yield f"{column}={','.join(str(each[1] if isinstance(each, list) else each) for each in items(value))}"


def limits_of(settings: Settings) -> dict[str, Any]:
    return {column: value for column, value in settings.rest.items() if column in LIMITS}


def as_former_port(rest: Mapping[str, Any]) -> str:
    """The value of FORMER_PORT_KEY, as tests/release/formats.md defines it."""
    return spelt({"version": 1, **rest}) if rest else ""


def _former_port(keys: Mapping[str, str], bridge: Bridge) -> dict[str, Any]:
    """What cannot be put back is passed over, since it would keep the port on its tenant's VLANs."""
    try:
        stored = dict(json.loads(keys.get(FORMER_PORT_KEY, "{}")))
        if "qos" in stored and stored["qos"][1] not in bridge.qos_rows:
            del stored["qos"]
    except (ValueError, TypeError, LookupError):
        return {}
    return {column: value for column, value in stored.items() if column in OTHER_PORT_COLUMNS}


def _barred(settings: Settings) -> str | None:
    if _OTHER_TYPES.fullmatch(settings.type):
        return f"an interface of type {settings.type}"
    is_modelled = settings.tagging.mode in ("access", "trunk", "native-untagged")
    return None if is_modelled else f"in vlan_mode {settings.tagging.mode}"
