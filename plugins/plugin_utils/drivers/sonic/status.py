"""What the switch is doing: its links, bundles and MACs, its MCLAG, and its tunnels."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ...model.mac import canonical_mac
from ...model.port_states import Cause, PortState
from ...switch.config import OverlayStatus, PairFault, Status, SwitchConfig
from ...switch.errors import Unreadable
from ...switch.overlay import VniStatus
from .rows import Rows, number_in, rows_in
from .snapshot import APPL, STATE, Snapshot, Tables

_SELECTED = "runner.aggregator.selected"
ACTIVITY: Mapping[str, Tables] = {
    STATE: {
        "FDB_TABLE": ["port"],
        "LAG_MEMBER_TABLE": [_SELECTED],
        "MCLAG_TABLE": ["oper_status", "system_mac"],
        "MCLAG_REMOTE_INTF_TABLE": ["oper_status"],
    },
    APPL: {"VXLAN_REMOTE_VNI_TABLE": ["vni"]},
}
VNIS = ("vtysh", "-c", "show evpn vni detail json")


def has_lldp(config: Rows) -> bool:
    return not config.get("FEATURE|lldp", {}).get("state", "").endswith("disabled")


def read_status(config: SwitchConfig, snapshot: Snapshot, state: Rows) -> Status:
    links = {key.partition(":")[2]: row for key, row in (snapshot.appl or {}).items() if "oper_status" in row}
    up = frozenset(name for name, row in links.items() if row["oper_status"] == "up")
    bundled = (
        name.rpartition("|")[2] for name, row in rows_in(state, "LAG_MEMBER_TABLE") if row.get(_SELECTED) == "true"
    )
    learned = (
        (canonical_mac(name.partition(":")[2]), row.get("port", "")) for name, row in rows_in(state, "FDB_TABLE")
    )
    return Status(
        up,
        frozenset(bundled),
        {mac: port for mac, port in learned if mac and port in config.interfaces},
        frozenset() if has_lldp(snapshot.config) else None,
        pair_faults=tuple(_pair_faults(config, up, state)),
        states=dict(_states(config)),
    )


def pair_identity(domain: str, state: Rows) -> str | None:
    """The MAC that both switches use for LACP, which the standby has only from a session with the active one."""
    row = state.get(f"MCLAG_TABLE|{domain}", {})
    return canonical_mac(row.get("system_mac", "")) if row.get("oper_status") == "up" else None


def read_overlay_status(config: SwitchConfig, address: str | None, answer: str, appl: Rows) -> OverlayStatus:
    """`answer` is FRR's, which lists the VNIs that it has found in the kernel. Without EVPN it says nothing."""
    try:
        states = {str(each["vni"]): each.get("state", "Up") for each in json.loads(answer.strip() or "[]")}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unreadable(f"`{shlex.join(VNIS)}`", answer.strip().partition("\n")[0]) from None
    remote = defaultdict(set)
    for key, row in appl.items():
        remote[number_in(row, "vni")].add(key.split(":", 2)[-1])
    vnis = {each.vni: VniStatus(None, frozenset(remote[each.vni])) for each in config.vnis.values() if each.vni}
    vnis |= {each.vni: VniStatus() for each in config.vrfs.values() if each.vni}
    for vni in vnis:
        if (state := states.get(str(vni))) != "Up":
            vnis[vni] = VniStatus(f"FRR shows it as {state}" if state else "FRR does not have it")
    return OverlayStatus(address, vnis)


def _states(config: SwitchConfig) -> Iterator[tuple[str, PortState]]:
    for name, port in config.interfaces.items():
        channel = config.interfaces.get(port.parent or "", port)
        if keys := sorted(port.unapplied | channel.unapplied):
            yield name, PortState(f"{keys[0]} is not applied", Cause.OTHER)
        elif port.enabled and not channel.enabled:
            yield name, PortState(f"{channel.name} has admin_status down", Cause.CHANNEL)


def _pair_faults(config: SwitchConfig, up: frozenset[str], state: Rows) -> Iterator[PairFault]:
    if not (config.pair_setup and (domain := config.pair_setup.domain)):
        return
    if state.get(f"MCLAG_TABLE|{domain}", {}).get("oper_status") != "up":
        yield PairFault(f"the session of MCLAG domain {domain} is down")
        return
    for name, port in config.interfaces.items():
        theirs = state.get(f"MCLAG_REMOTE_INTF_TABLE|{domain}|{name}", {}).get("oper_status", "missing")
        if port.is_peer_link and name not in up:
            yield PairFault(f"its peer link {name} is down")
        elif port.pair_id and (theirs != "up" or name not in up):
            yield PairFault(f"it is {'up' if name in up else 'down'} here, and {theirs} on the peer", name)
