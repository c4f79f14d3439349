"""Whom a switch hears at the far ends of its cables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from ..model.claims import SwitchIntent
from ..model.mac import canonical_mac
from ..model.strangers import FarEnd
from ..switch.config import Interface, Status
from ..switch.resolve.facts import SwitchFacts
from ..switch.resolve.guards import is_switch, is_uplink
from ..switch.result import Cabling


def far_ends_of(facts: SwitchFacts, intent: SwitchIntent, status: Status) -> dict[str, FarEnd]:
    """List them by the UUID of Ironic's port. A link that names an uplink is left out: it is refused as such."""
    table, far_ends = _macs_by_interface(status), {}
    for claim in (claim for request in intent.requests for claim in request.ports):
        port = facts.config.interfaces.get(facts.find(claim.port_id) or "")
        if claim.uuid and port and not is_uplink(facts, facts.config, port):
            far_ends[claim.uuid] = _far_end(facts, status, port, table)
    return far_ends


def _macs_by_interface(status: Status) -> Mapping[str, list[str]]:
    table = defaultdict(list)
    for mac, name in sorted(status.macs.items()):
        table[name].append(mac)
    return table


def _far_end(facts: SwitchFacts, status: Status, port: Interface, table: Mapping[str, list[str]]) -> FarEnd:
    neighbours = facts.neighbours.get(port.name, ())
    macs = (*table.get(port.name, ()), *table.get(port.parent or "", ()))
    return FarEnd(
        lldp_ports=_macs_among(each.port_id for each in neighbours),
        lldp_chassis=_macs_among(each.chassis_id for each in neighbours),
        learned=tuple(mac for mac in macs if mac not in status.noted),
        noted=tuple(mac for mac in macs if mac in status.noted),
        is_member=bool(port.parent),
        is_shut=not port.enabled,
    )


def cabling_of(facts: SwitchFacts, intent: SwitchIntent, status: Status) -> Cabling:
    """Find the port that each server's MAC is cabled to, whatever Ironic says."""
    config = facts.config
    macs = {mac for request in intent.requests for mac in request.macs}
    by_lldp = {
        mac: port
        for port, neighbours in facts.neighbours.items()
        for neighbour in neighbours
        if (mac := canonical_mac(neighbour.port_id)) and not is_switch(neighbour, macs)
    }
    counts = Counter(status.macs.values())
    edges = {name for name in counts if name in config.interfaces and _faces_a_server(facts, name, counts[name])}
    uplinks = {name for name, port in config.interfaces.items() if is_uplink(facts, config, port)}
    to_switches = uplinks | {name for name, heard in facts.neighbours.items() if any(is_switch(n, macs) for n in heard)}
    linked = {facts.find(claim.port_id) for request in intent.requests for claim in request.ports if claim.uuid}
    table = _macs_by_interface(status)
    ports = (port for name, port in config.interfaces.items() if name not in uplinks and not port.is_channel)
    # Behind a switch is every MAC of the fabric, and `far_ends_of` has those of Ironic's ports.
    unlisted = to_switches | linked
    far_ends = {port.name: _far_end(facts, status, port, {} if port.name in unlisted else table) for port in ports}
    return Cabling(
        by_lldp=by_lldp,
        by_traffic={mac: port for mac, port in status.macs.items() if port in edges},
        parents={name: port.parent for name, port in config.interfaces.items() if port.parent},
        indexes=facts.aliases,
        heard={name: each for name, each in far_ends.items() if each.heard or each.lldp_chassis or each.noted},
        to_switches=frozenset(to_switches),
    )


def _faces_a_server(facts: SwitchFacts, name: str, learned: int) -> bool:
    """Whether a MAC learned here is cabled here. It is also learned on every port on the way to its switch."""
    config = facts.config
    interface = config.interfaces[name]
    if facts.marker(interface):
        return True
    ports = [name, *(member.name for member in config.members(name))]
    to_a_switch = any(is_switch(each, ()) for port in ports for each in facts.neighbours.get(port, ()))
    is_trunk = bool(interface.switching and len(interface.switching.vlans) > 1)
    return learned == 1 and not (to_a_switch or is_trunk or is_uplink(facts, config, interface))


def _macs_among(ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(canonical_mac, ids)))
