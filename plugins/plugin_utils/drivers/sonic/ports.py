"""Ports and port-channels, from their rows and back."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.marker import is_marked, is_marked_as_rail, read_marker
from ...model.routing import Routing
from ...model.switching import Switching
from ...model.switchport import Aggregation, Mode
from ...model.vlans import DEFAULT_VLAN
from ...switch.config import HIDDEN, Interface, SwitchConfig, WantedInterface
from ...switch.traps import VlanTrap
from .frr import Frr
from .rows import (
    DEFAULT_MTU,
    Row,
    Rows,
    addresses_in,
    is_address,
    list_in,
    number_in,
    owner_of,
    rows_in,
    table_of,
    vlan_of,
    with_fields,
)
from .snapshot import Snapshot, no_native_key
from .vrf_names import in_inventory, on_switch

CHANNEL = "PortChannel"
LONGEST_DESCRIPTION = 255
# A port that asks for the default VLAN gets none, which is as good as any for an idle one.
NO_DEFAULT_VLAN = VlanTrap(
    "does not exist on SONiC, which has no default VLAN",
    "Give the port a native_vlan. For a trunk without an untagged VLAN, write native_vlan: none.",
    is_usual=True,
)
_UNROUTING = (
    "remove its addresses (`config interface ip remove {} ADDRESS`) and any BGP neighbour on it "
    "(`config bgp remove neighbor ADDRESS`). A factory configuration often gives every port both"
)
MODELLED = ("description", "admin_status", "mtu", "mode")
_OWN_TABLES = ("PORT", "PORTCHANNEL")
_LINKING_TABLES = ("VLAN_MEMBER", "PORTCHANNEL_MEMBER", "INTERFACE", "PORTCHANNEL_INTERFACE")
# What `config portchannel add` gives one.
_NEW_CHANNEL = {"fast_rate": "false", "lacp_key": "auto", "min_links": "1"}
_USUAL = {**_NEW_CHANNEL, "fallback": "false", "tpid": "0x8100"}
FIELDS_WITHOUT_SECRETS = (*_USUAL, "alias", "autoneg", "fec", "index", "lanes", "learn_mode", "pfc_asym", "speed")


@dataclass(frozen=True)
class Settings:
    rows: Rows  # its own row first, with only the fields that we model; then those that link it to something
    rest: Row = field(default_factory=dict, compare=False)  # the other fields of its own row
    filters: tuple[str, ...] = field(default=(), compare=False)  # the keys of the ACL tables that are bound to it


def own_key(name: str) -> str:
    return f"PORTCHANNEL|{name}" if name.startswith(CHANNEL) else f"PORT|{name}"


def is_of_port(key: str) -> bool:
    return table_of(key) in (*_OWN_TABLES, *_LINKING_TABLES, "MCLAG_INTERFACE")


def has_bare_routed_port(config: Rows) -> bool:
    keys = [key for key in config if table_of(key) == "INTERFACE"]
    return bool({*map(owner_of, keys)} - {*map(owner_of, filter(is_address, keys))})


def read_interfaces(snapshot: Snapshot, frr: Frr) -> dict[str, Interface]:
    config = snapshot.config
    links, unapplied, filters = defaultdict[str, dict[str, Row]](dict), defaultdict(set), defaultdict(list)
    for key, row in config.items():
        if is_of_port(key) and table_of(key) not in _OWN_TABLES:
            links[owner_of(key)][key] = row
    for key in filter(is_of_port, snapshot.unapplied):
        unapplied[owner_of(key)].add(key)
    for name, row in rows_in(config, "ACL_TABLE"):
        for bound in list_in(row, "ports"):
            filters[bound].append(f"ACL_TABLE|{name}")
    uses, interfaces = _other_uses(config, frr), {}
    peer_links = {row.get("peer_link") for _, row in rows_in(config, "MCLAG_DOMAIN")}
    for name, row in (each for table in _OWN_TABLES for each in rows_in(config, table)):
        own = {each: row[each] for each in MODELLED if each in row}
        rest = {each: value for each, value in row.items() if each not in MODELLED}
        settings = Settings({own_key(name): own, **links[name]}, rest, tuple(filters[name]))
        port = _interface_of(name, settings, snapshot.applied)
        barred = uses.get(name) or port.barred
        if frr.failure and f"INTERFACE|{name}" in config and not is_marked(port.description):
            barred = barred or "a routed port, and FRR does not say whether it has a BGP neighbour"
        port = replace(port, is_unaddressed=not (port.switching or port.routing or port.parent or barred))
        interfaces[name] = replace(
            port, barred=barred, is_peer_link=name in peer_links, unapplied=frozenset(unapplied[name])
        )
    for name, port in interfaces.items():
        interfaces[name] = _at_mtu_of(interfaces.get(port.parent or ""), port)
    for name in {"eth0", *(name for name, _ in rows_in(config, "MGMT_PORT"))} - interfaces.keys():
        interfaces[name] = Interface(name, barred="the management port", is_management=True, syntax=Settings({}))
    return interfaces


def express(wanted: WantedInterface, config: SwitchConfig, joining: Sequence[Interface]) -> Interface:
    name, key = wanted.name, own_key(wanted.name)
    current, domain = config.interfaces.get(name), config.pair_setup.domain if config.pair_setup else ""
    _require_possible(wanted)
    if not current:
        current = _interface_of(name, Settings({key: {"mtu": str(DEFAULT_MTU)}}, _NEW_CHANNEL), {})
    # Someone's uplink keeps its faults: to mend one may interrupt it.
    mends = is_marked(wanted.description)
    mtu = _mtu(wanted, current, joining)
    rows: dict[str, Row] = dict(current.syntax.rows)
    own = _with_link(rows[key], current, wanted.description, enabled=wanted.enabled)
    if mtu != current.mtu or (mends and (mtu or (wanted.parent and wanted.edge))):
        own["mtu"] = str(mtu or DEFAULT_MTU)
    if mends and wanted.enabled:
        own["admin_status"] = "up"
    is_relinked = (wanted.parent, wanted.routing) != (current.parent, current.routing)
    has_other_vlans = current.vlans if wanted.parent else wanted.switching != current.switching
    is_rail_half_gone = mends and wanted.parent and f"INTERFACE|{name}" in rows
    if is_relinked or has_other_vlans or is_rail_half_gone or (mends and current.unapplied and not current.barred):
        kept = {} if mends else _members_to_keep(wanted, current)
        rows = {each: row for each, row in rows.items() if table_of(each) not in _LINKING_TABLES}
        rows |= _links(wanted, current) | kept
        if "mode" in own:
            own["mode"] = str(wanted.switching.mode) if wanted.switching and not wanted.parent else "routed"
    if wanted.pair_id != current.pair_id:
        rows = {each: row for each, row in rows.items() if table_of(each) != "MCLAG_INTERFACE"}
        rows |= {f"MCLAG_INTERFACE|{domain}|{name}": {"if_type": CHANNEL}} if wanted.pair_id else {}
    port = _interface_of(name, replace(current.syntax, rows={**rows, key: own}), {})
    if not mends:
        port = replace(port, enabled=wanted.enabled, mtu=mtu, unapplied=current.unapplied - {key, no_native_key(name)})
        port = replace(port, switching=wanted.switching) if current.unapplied and not wanted.parent else port
    if _keeps_leftover_native(wanted, current):
        port = replace(port, unapplied=port.unapplied | {no_native_key(name)})
    port = _at_mtu_of(config.interfaces.get(wanted.parent or ""), port)
    return replace(port, barred=current.barred, unbarring=current.unbarring, is_peer_link=current.is_peer_link)


def shut(name: str, description: str, config: SwitchConfig) -> Interface:
    port, key = config.interfaces[name], own_key(name)
    if key not in port.syntax.rows:
        return port
    own = _with_link(port.syntax.rows[key], port, description, enabled=False)
    if port.mtu:
        own["mtu"] = str(port.mtu)
    settings = replace(port.syntax, rows={**port.syntax.rows, key: own})
    port = replace(port, description=description, enabled=False, syntax=settings, unapplied=port.unapplied - {key})
    return _at_mtu_of(config.interfaces.get(port.parent or ""), port)


def _at_mtu_of(channel: Interface | None, port: Interface) -> Interface:
    """A member runs at its port-channel's MTU, and its row is never written with another: see `MemberMtus`."""
    if not channel:
        return port
    key, rows = own_key(port.name), port.syntax.rows
    is_stated = "mtu" in rows[key] and own_key(channel.name) not in channel.unapplied
    own = with_fields(rows[key], mtu=str(channel.mtu or DEFAULT_MTU) if is_stated else None)
    return replace(port, mtu=channel.mtu, style=channel.style, syntax=replace(port.syntax, rows={**rows, key: own}))


def _keeps_leftover_native(wanted: WantedInterface, current: Interface) -> bool:
    """It is cleared by way of a VLAN that comes or goes, or with the port shut. Raises Refusal if a node must wait."""
    if no_native_key(wanted.name) not in current.unapplied or wanted.untagged or wanted.parent or wanted.routing:
        return False
    if not (is_marked(wanted.description) or is_marked(current.description)):
        return True
    is_in_use = current.enabled and wanted.enabled and bool(current.vlans) and wanted.vlans == current.vlans
    if is_in_use and (wanted.edge or not is_marked(current.description)):
        message = "the chip still gives it the native VLAN of a port-channel that it has left"
        hint = "To clear that interrupts it. Give it one of its VLANs as native_vlan for one run, and then none again."
        raise Refusal(Code.CONFLICTING_CONFIG, message, hint)
    return is_in_use


def _with_link(own: Row, current: Interface, description: str, *, enabled: bool) -> dict[str, str]:
    fields = dict(own)
    if description != current.description:
        fields = with_fields(own, description=description or None)
    if enabled != current.enabled:
        fields["admin_status"] = "up" if enabled else "down"
    return fields


def _require_possible(wanted: WantedInterface) -> None:
    if wanted.aggregation is Aggregation.STATIC:
        hint = "Use LACP, or a bond that needs no port-channel, such as active-backup."
        raise Refusal(Code.SWITCH_LIMIT, "SONiC has no static port-channel", hint)
    if wanted.switching and wanted.switching.mode is Mode.TRUNK and DEFAULT_VLAN in wanted.vlans:
        if wanted.untagged == DEFAULT_VLAN:
            raise NO_DEFAULT_VLAN.refusal(frozenset({DEFAULT_VLAN}))
        raise replace(NO_DEFAULT_VLAN, hint=f"Leave VLAN {DEFAULT_VLAN} out.").refusal(frozenset({DEFAULT_VLAN}))
    if wanted.pair_id and wanted.pair_id != _pair_id(wanted.name):
        message = f"its ID in the pair is {wanted.pair_id}, and MCLAG pairs only port-channels of the same name"
        hint = f"Make {CHANNEL}{wanted.pair_id} free on both switches, or remove this one, and run on both."
        raise Refusal(Code.PAIR_ID_CONFLICT, message, hint)


def _mtu(wanted: WantedInterface, current: Interface, joining: Sequence[Interface]) -> int | None:
    """A switched port is not lowered from the default for a server that sends less: that could only drop frames."""
    marker = read_marker(current.description)
    is_given_back = marker and marker.former_mtu == wanted.mtu
    is_at_default = not any(each.mtu for each in (current, *joining))
    may_stay = is_at_default and not (
        wanted.routing or wanted.parent or is_given_back or wanted.other_half == _style(wanted.mtu)
    )
    mtu = max(wanted.mtu or 0, DEFAULT_MTU) if may_stay else wanted.mtu
    return None if mtu == DEFAULT_MTU else mtu


def _style(mtu: int | None) -> str:
    """What a new half of an MCLAG takes from its other half."""
    return f"mtu {mtu}"


def _links(wanted: WantedInterface, current: Interface) -> dict[str, Row]:
    name = wanted.name
    if wanted.parent:
        return {f"PORTCHANNEL_MEMBER|{wanted.parent}|{name}": {}}
    if wanted.routing:
        key, rows = f"INTERFACE|{name}", current.syntax.rows
        own = with_fields(rows.get(key, {}), vrf_name=wanted.routing.vrf and on_switch(wanted.routing.vrf))
        return {key: own} | {f"{key}|{each}": rows.get(f"{key}|{each}", {}) for each in wanted.routing.addresses}
    return {
        f"VLAN_MEMBER|Vlan{vlan}|{name}": {"tagging_mode": "untagged" if vlan == wanted.untagged else "tagged"}
        for vlan in sorted(wanted.vlans - {DEFAULT_VLAN})
    }


def _members_to_keep(wanted: WantedInterface, current: Interface) -> dict[str, Row]:
    """Those whose VLAN stays as it is in effect, whatever the row says."""
    staying = (current.vlans & wanted.vlans) - ({current.untagged} ^ {wanted.untagged})
    keys = (f"VLAN_MEMBER|Vlan{vlan}|{wanted.name}" for vlan in (() if wanted.parent else staying))
    return {key: current.syntax.rows[key] for key in keys if key in current.syntax.rows}


def _interface_of(name: str, settings: Settings, applied: Rows) -> Interface:
    """A field that is deleted stays in force, and so does a member's first tagging mode. So `applied` decides those."""
    rows, is_channel = settings.rows, name.startswith(CHANNEL)
    own = {**applied.get(own_key(name), {}), **rows[own_key(name)]}
    parents = [table_of(rest) for rest, _ in rows_in(rows, "PORTCHANNEL_MEMBER")]
    routed = {key: row for key, row in rows.items() if table_of(key) in ("INTERFACE", "PORTCHANNEL_INTERFACE")}
    vrf = next((row["vrf_name"] for row in routed.values() if row.get("vrf_name")), None)
    modes = {
        vlan: (applied.get(f"VLAN_MEMBER|{rest}", {}).get("tagging_mode") or row.get("tagging_mode", "untagged"))
        for rest, row in rows_in(rows, "VLAN_MEMBER")
        if (vlan := vlan_of(table_of(rest)))
    }
    mtu, description = number_in(own, "mtu"), own.get("description", "")
    is_shut_on_purpose = rows[own_key(name)].get("admin_status") == "down"  # by default it is down, without the field
    routing = Routing.of(addresses_in(routed), vrf and in_inventory(vrf))
    return Interface(
        name,
        is_channel,
        settings,
        description=description,
        enabled=own.get("admin_status") == "up",
        parent=min(parents, default=None),
        switching=_switching(modes, own.get("mode")) if modes or not (parents or routed) else None,
        routing=routing,
        mtu=None if mtu == DEFAULT_MTU else mtu,
        aggregation=Aggregation.LACP if is_channel else None,
        pair_id=_pair_id(name) if any(rows_in(rows, "MCLAG_INTERFACE")) else None,
        barred=_barred(settings, routed, is_rail=is_marked_as_rail(description)),
        is_untouched=not (is_channel or modes or parents or routing or is_shut_on_purpose),
        unbarring=_UNROUTING.format(name) if addresses_in(routed) else None,
        style=_style(mtu),
        unmodelled=tuple(_unmodelled(settings)),
    )


def _switching(modes: Mapping[int, str], mode: str | None) -> Switching:
    untagged = min((vlan for vlan, each in modes.items() if each != "tagged"), default=None)
    is_trunk = mode == "trunk" or modes.keys() - {untagged}
    return Switching(Mode.TRUNK if is_trunk else Mode.ACCESS, untagged, frozenset(modes))


def _pair_id(name: str) -> int | None:
    return number_in({"number": name.removeprefix(CHANNEL)}, "number")


def _barred(settings: Settings, routed: Rows, *, is_rail: bool) -> str | None:
    """A row in INTERFACE with nothing in it is how most ports leave the factory."""
    modes = [row.get("tagging_mode", "untagged") for _, row in rows_in(settings.rows, "VLAN_MEMBER")]
    fields = {name for row in routed.values() for name, value in row.items() if value != "disable"}
    is_channel = any(table_of(key) == "PORTCHANNEL_INTERFACE" for key in routed)
    reasons = {
        "a routed port": is_channel or ((fields or addresses_in(routed)) and not is_rail),
        f"a port with the TPID {settings.rest.get('tpid')}": settings.rest.get("tpid", "0x8100").lower() != "0x8100",
        "a priority-tagged member of a VLAN": set(modes) - {"tagged", "untagged"},
        "untagged in two VLANs": modes.count("untagged") > 1,
        "a member of two port-channels": len(list(rows_in(settings.rows, "PORTCHANNEL_MEMBER"))) > 1,
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def _other_uses(config: Rows, frr: Frr) -> dict[str, str]:
    """By port, what another table uses it for."""
    neighbours = (name.rpartition("|")[2] for name, _ in rows_in(config, "BGP_NEIGHBOR"))
    uses = dict.fromkeys([*neighbours, *frr.peering_ports], "a routed port, with a BGP neighbour")
    for name, _ in rows_in(config, "VLAN_SUB_INTERFACE"):
        parent = re.sub("^Po(?=[0-9])", CHANNEL, re.sub("^Eth(?=[0-9])", "Ethernet", name.partition(".")[0]))
        uses[parent] = f"a routed port, with the subinterface {table_of(name)}"
    for name, row in rows_in(config, "MIRROR_SESSION"):
        uses[row.get("dst_port", "")] = f"the destination of the mirror session {name}"
    return uses


def _unmodelled(settings: Settings) -> Iterable[str]:
    for name, value in sorted(settings.rest.items()):
        if _USUAL.get(name) != value:
            yield f"{name}: {value if name in FIELDS_WITHOUT_SECRETS else HIDDEN}"
    yield from settings.filters
