"""A VLAN's routed interface and its DHCP relay. The marker is the VLAN's description, since the interface has none."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from ipaddress import IPv4Address, IPv4Interface
from itertools import product

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.gateways import GatewayClaim
from ...model.marker import Kind, read_marker
from ...switch.config import ExpressedGateway, Gateway, routers_of
from ...switch.driver import shut_gateway
from .ports import LONGEST_DESCRIPTION
from .rows import (
    Row,
    Rows,
    addresses_in,
    is_enabled,
    list_in,
    number_in,
    owner_of,
    rows_in,
    table_of,
    vlan_of,
    with_fields,
)
from .snapshot import RELAY_OWED, Snapshot
from .vrf_names import in_inventory, on_switch

RELAY = "dhcp_relay"
RELAY_SERVICE = "the DHCP relay"
# What RELAY_OWED says of a VLAN: whether the service is relaying for it as it was, or not at all.
RUNNING, NOT_RUNNING = "changed", "new"
VLAN_FIELDS = ("description", "mtu", "dhcp_servers@")
_TABLES = ("VLAN_INTERFACE", "DHCP_RELAY", "DHCPV4_RELAY")
_STANDARD_MTU = 1500
_ELSEWHERE = "Put its gateway on a switch of another family."


def read_gateways(snapshot: Snapshot, of_vrfs: Collection[int]) -> dict[int, Gateway]:
    """`of_vrfs` are the VLANs whose interface only carries a VRF's VNI."""
    rows, unapplied = defaultdict[str, dict[str, Row]](dict), defaultdict(set)
    for key, row in snapshot.config.items():
        if table_of(key) in _TABLES:
            rows[owner_of(key)][key] = row
        elif table_of(key) == "VLAN":
            rows[owner_of(key)][key] = {name: row[name] for name in VLAN_FIELDS if name in row}
    for key in snapshot.unapplied:
        if table_of(key) in _TABLES:
            unapplied[owner_of(key)].add(key)
    gateways = {}
    for name, own in rows.items():
        row, vlan = snapshot.config.get(f"VLAN|{name}", {}), vlan_of(name)
        if f"VLAN|{name}" not in own or not vlan or vlan in of_vrfs:
            continue
        marker = read_marker(row.get("description", ""))
        if (
            f"VLAN_INTERFACE|{name}" in own
            or addresses_in(own)
            or relay_of(own)
            or (marker and marker.kind is Kind.GATEWAY)
        ):
            gateway, owed = _gateway_of(name, own, row), snapshot.relay_owed.get(name)
            gateways[vlan] = replace(
                gateway,
                unapplied=frozenset({*unapplied[name], *([RELAY_OWED] if owed else [])}),
                restarted_by={RUNNING: RELAY_SERVICE, NOT_RUNNING: None}.get(owed or "", gateway.restarted_by),
            )
    return gateways


def express_gateway(
    claim: GatewayClaim, description: str, current: Gateway | None, snapshot: Snapshot
) -> ExpressedGateway:
    _require_possible(claim, snapshot.config)
    name, config = f"Vlan{claim.vlan}", snapshot.config
    vlan_row, key = config.get(f"VLAN|{name}", {}), f"VLAN_INTERFACE|{name}"
    if (marker := read_marker(description)) and not read_marker(vlan_row.get("description", "")):
        # The VLAN gets these back when its gateway goes.
        marker = replace(marker, remark=vlan_row.get("description", ""), former_mtu=number_in(vlan_row, "mtu"))
        description = marker.description(LONGEST_DESCRIPTION)
    own = {"description": description, "mtu": str(claim.mtu or _STANDARD_MTU)}
    rows: dict[str, Row] = {
        f"VLAN|{name}": own,
        key: with_fields(config.get(key, {}), vrf_name=claim.vrf and on_switch(claim.vrf)),
    }
    for each in claim.addresses:
        is_secondary = each.version == 4 and each is not claim.of_version(4)[0]
        row = config.get(f"{key}|{each.own}", {})
        rows[f"{key}|{each.own}"] = with_fields(row, secondary="true" if is_secondary else None)
    if servers := ",".join(claim.relay_for(4)):
        if _has_own_relay(config):
            rows[f"DHCPV4_RELAY|{name}"] = {**config.get(f"DHCPV4_RELAY|{name}", {}), "dhcpv4_servers@": servers}
        else:
            own["dhcp_servers@"] = servers
    if servers := ",".join(claim.relay_for(6)):
        rows[f"DHCP_RELAY|{name}"] = {**config.get(f"DHCP_RELAY|{name}", {}), "dhcpv6_servers@": servers}
    gateway = _gateway_of(name, rows, vlan_row)
    restarts = RELAY_SERVICE if needs_restart(current, gateway, snapshot) else None
    return ExpressedGateway(replace(gateway, restarts=restarts), {}, tuple(_caveats(claim, gateway)))


def left_behind(gateway: Gateway) -> Row:
    """The fields that its VLAN had before it came."""
    marker = read_marker(gateway.description)
    mtu = marker and marker.former_mtu
    return with_fields({}, description=(marker and marker.remark) or None, mtu=str(mtu) if mtu else None)


def relay_of(rows: Rows) -> tuple[object, ...] | None:
    """What the relay service reads of a gateway, which it does only as it starts. None if it has no servers."""
    servers = [
        each for row in rows.values() for name in ("dhcp_servers", "dhcpv6_servers") for each in list_in(row, name)
    ]
    if not servers:
        return None
    addresses = sorted(
        (key, row.get("secondary"), row.get("vrf_name")) for key, row in rows.items() if "INTERFACE" in key
    )
    return sorted(servers), addresses


def needs_restart(before: Gateway | None, after: Gateway, snapshot: Snapshot) -> bool:
    """A gateway that goes needs none, since nothing is relayed without an address. One that comes in its place does."""
    is_owed = after.name in snapshot.relay_owed and RELAY_OWED not in after.unapplied
    has_changed = relay_of(before.syntax if before else {}) != relay_of(after.syntax)
    is_needed = is_owed or has_changed or gains_server(before, after, snapshot.config)
    return is_needed and is_enabled(snapshot.config, RELAY)


def gains_server(before: Gateway | None, after: Gateway | None, config: Rows) -> bool:
    """Whether a relay's server comes to be in its subnet. The relay hears replies only where it did as it started."""
    return not _has_own_relay(config) and bool(_servers_behind(after, config) - _servers_behind(before, config))


def _servers_behind(gateway: Gateway | None, config: Rows) -> set[str]:
    servers = {each for _, row in rows_in(config, "VLAN") for each in list_in(row, "dhcp_servers")}
    found = set()
    for address, server in product(addresses_in(gateway.syntax) if gateway and not gateway.vrf else (), servers):
        with suppress(ValueError):
            if IPv4Address(server) in IPv4Interface(address).network:
                found.add(server)
    return found


def _gateway_of(name: str, rows: Rows, vlan_row: Row) -> Gateway:
    own, interface = rows[f"VLAN|{name}"], rows.get(f"VLAN_INTERFACE|{name}", {})
    addresses, vrf = addresses_in(rows), interface.get("vrf_name")
    relays = relay_of(rows) or f"DHCPV4_RELAY|{name}" in rows
    return Gateway(
        name,
        own.get("description", ""),
        rows,
        is_blank=not (addresses or interface or relays),
        routers=frozenset() if vlan_row.get("admin_status") == "down" else routers_of(addresses, ()),
        unmodelled=tuple(sorted(interface.keys() - {"vrf_name"})),
        restarted_by=RELAY_SERVICE if relays else None,
        mtu=number_in(own, "mtu"),
        vrf=vrf and in_inventory(vrf),
    )


def _has_own_relay(config: Rows) -> bool:
    """SONiC's newer relay for IPv4 has a table of its own, and follows it without a restart."""
    return config.get("DEVICE_METADATA|localhost", {}).get("has_sonic_dhcpv4_relay", "").lower() == "true"


def _require_possible(claim: GatewayClaim, config: Rows) -> None:
    relays = claim.relay_for(4) or claim.relay_for(6)
    alone = "Let one switch of the segment manage its gateways, without rackwire_gateway_addresses."
    for is_asked, what, hint in (
        (claim.is_anycast, "anycast gateway", _ELSEWHERE),
        (any(each.virtual for each in claim.addresses), "VRRP, so it shares no gateway with another switch", alone),
        (claim.filters, "filter for a VLAN's interface, so it cannot keep the network `isolated`", _ELSEWHERE),
        (claim.advertised, "setting for router advertisements, which SLAAC needs", _ELSEWHERE),
        (relays and claim.vrf, "DHCP relay that we can set up inside a VRF", _ELSEWHERE),
    ):
        if is_asked:
            raise Refusal(Code.SWITCH_LIMIT, f"SONiC has no {what}", hint)
    if relays and not is_enabled(config, RELAY):
        hint = f"Have the network team run `config feature state {RELAY} enabled`."
        raise Refusal(Code.FEATURE_MISSING, f"its DHCP relay needs the feature {RELAY}, which is not enabled", hint)


def _caveats(claim: GatewayClaim, gateway: Gateway) -> Iterator[Refusal]:
    if not gateway.routers:
        yield shut_gateway(gateway.name)
    if claim.managed:
        message = f"has no setting for the router advertisements of {gateway.name}, which tell hosts to use DHCPv6"
        yield Refusal(Code.FEATURE_MISSING, message, "Check that its hosts get a default route.", port=gateway.name)
