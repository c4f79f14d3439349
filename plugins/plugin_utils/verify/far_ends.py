"""Whom a switch hears on the ports that Ironic's links name."""

from collections import defaultdict
from collections.abc import Iterable

from ..model.claims import SwitchIntent
from ..model.mac import canonical_mac
from ..model.strangers import FarEnd
from ..switch.config import Status
from ..switch.resolve.facts import SwitchFacts
from ..switch.resolve.guards import is_uplink


def far_ends_of(facts: SwitchFacts, intent: SwitchIntent, status: Status) -> dict[str, FarEnd]:
    """List them by the UUID of Ironic's port. A link that names an uplink is left out: it is refused as such."""
    table = defaultdict(list)
    for mac, name in sorted(status.macs.items()):
        table[name].append(mac)
    far_ends = {}
    for claim in (claim for request in intent.requests for claim in request.ports):
        port = facts.config.interfaces.get(facts.find(claim.port_id) or "")
        if claim.uuid and port and not is_uplink(facts, facts.config, port):
            neighbours = facts.neighbours.get(port.name, ())
            macs = (*table[port.name], *(table[port.parent] if port.parent else ()))
            far_ends[claim.uuid] = FarEnd(
                lldp_ports=_macs_among(each.port_id for each in neighbours),
                lldp_chassis=_macs_among(each.chassis_id for each in neighbours),
                learned=tuple(mac for mac in macs if mac not in status.noted),
                noted=tuple(mac for mac in macs if mac in status.noted),
                is_member=bool(port.parent),
            )
    return far_ends


def _macs_among(ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(canonical_mac, ids)))
