"""The `local_link_connection` for ports that have none, from what the switches see."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ..base.codes import Code
from ..base.problems import Problem, warning
from ..intent.directory import Directory
from ..intent.settings import Scope
from ..ironic.writes import LINK, Write, port_write
from ..model.fleet import Fleet, Node, Port
from .cabling import CableMap, Place


@dataclass(frozen=True)
class Filling:
    node: Node
    port: Port
    connection: dict[str, str]
    is_confirmed: bool = True  # by a switch; or else only NetBox says so

    @property
    def write(self) -> Write:
        return port_write(self.node, self.port, {LINK: self.connection})


def fillings(fleet: Fleet, cables: CableMap, directory: Directory, scope: Scope) -> Iterator[Filling | Problem]:
    taken: dict[str, list[tuple[Place, Node]]] = defaultdict(list)
    for node in fleet:
        for place in filter(None, (cables.place(port.link) for port in node.ports)):
            taken[place.host].append((place, node))
    for node in filter(scope.includes, fleet):
        for port in node.ports:
            found = None if port.record["local_link_connection"] else cables.place_to_fill(node, port)
            if not isinstance(found, Place):
                yield from filter(None, [found])
                continue
            subject = f"port {port.address} is on {found}, but that is not written to Ironic"
            rival = next((owner for place, owner in taken[found.host] if found.is_at(place)), None)
            switch_ids = directory.switches[found.host].switch_ids
            if rival or not switch_ids:
                code, why, hint = (
                    (Code.PORT_CLAIMED_TWICE, f"a port of {rival.name} claims it", "Correct that port first.")
                    if rival
                    else (Code.CABLE_UNKNOWN, "Ironic needs a chassis ID", "Set the switch's rackwire_switch_id.")
                )
                yield warning(code, node.name, f"{subject}: {why}", hint, switch=found.host, port=found.port)
            else:
                taken[found.host].append((found, node))
                connection = {"switch_id": min(switch_ids), "port_id": found.port, "switch_info": found.host}
                yield Filling(node, port, connection, cables.confirms(port, found))
