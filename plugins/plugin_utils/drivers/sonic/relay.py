"""Whether the DHCP relay is running, which no database shows."""

from dataclasses import replace

from ...model.marker import is_marked
from ...switch.errors import Unreadable
from .gateways import NOT_RUNNING, RELAY
from .host import Host
from .rows import is_enabled, list_in, owner_of
from .snapshot import RELAY_OWED, Snapshot

IS_RELAY_RUNNING = ("systemctl", "is-active", RELAY)
_SERVERS = ("dhcp_servers", "dhcpv4_servers", "dhcpv6_servers")
_RUNNING, _STOPPED = ("active", "activating", "reloading"), ("inactive", "deactivating", "failed")


def with_relay_state(host: Host, snapshot: Snapshot) -> tuple[Snapshot, Unreadable | None]:
    """A stopped relay is owed a restart, which then interrupts nobody. It is asked only for a marked gateway."""
    config = snapshot.config
    relaying = {owner_of(key) for key, row in config.items() if any(list_in(row, each) for each in _SERVERS)}
    descriptions = (config.get(f"VLAN|{name}", {}).get("description", "") for name in relaying)
    if not (is_enabled(config, RELAY) and any(map(is_marked, descriptions))):
        return snapshot, None
    state = host.output_or_reason(*IS_RELAY_RUNNING).strip()
    if state in _STOPPED:
        return replace(snapshot, state={**snapshot.state, RELAY_OWED: dict.fromkeys(relaying, NOT_RUNNING)}), None
    return snapshot, None if state in _RUNNING else Unreadable(f"`{' '.join(IS_RELAY_RUNNING)}`", state)
