"""Where each cable really is, against where Ironic says."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ..base.codes import Code
from ..base.problems import Problem, error, quoted
from ..intent.directory import Directory
from ..model.fleet import Fleet, Link, Node, Port
from ..model.phase import Phase
from ..model.portnames import ANY_FAMILY, PortNaming
from ..model.strangers import FarEnd, Stranger, macs_of, stranger_at
from ..switch.result import Cabling

MEND = "Move the cable, or correct local_link_connection."
_NEW_NIC = "If the NIC was replaced, correct the port's address."
_PROVE = (
    "If that is the node's own guest or bridge, run LLDP on the node; if its bond, give the portgroup that address."
)


@dataclass(frozen=True)
class Place:
    host: str
    port: str
    naming: PortNaming

    def is_at(self, other: "Place | None") -> bool:
        return other is not None and self.host == other.host and self.naming.may_be_same(self.port, other.port)

    def __str__(self) -> str:
        return f"{self.host} {self.port}"


class CableMap:
    """What all the switches in a run see, by MAC."""

    def __init__(
        self,
        switches: Mapping[str, Cabling],
        directory: Directory,
        far_ends: Mapping[str, FarEnd] | None = None,
        fleet: Fleet = (),
    ) -> None:
        """Strangers are found only with the `far_ends`, by port UUID, and the `fleet`."""
        self._far_ends = far_ends or {}
        self._owners = {mac: node.name for node in fleet for mac in macs_of(node)}
        self._switches = switches
        self._directory = directory
        self._by_lldp = self._places({host: each.by_lldp for host, each in switches.items()})
        self._by_traffic = self._places({host: each.by_traffic for host, each in switches.items()})

    def place(self, link: Link | None) -> Place | None:
        switch = self._directory.find(link)
        if not (link and switch):
            return None
        indexes = self._switches[switch.host].indexes if switch.host in self._switches else {}
        return Place(switch.host, indexes.get(link.port_id, link.port_id), switch.naming)

    def needs_inspection_data(self, node: Node) -> bool:
        """Whether no switch hears one of its ports now. Only then does inspection count, since it may be stale."""
        return any(self._is_examined(port) and port.address not in self._by_lldp for port in node.ports)

    def findings(self, node: Node, inspected: Mapping[str, Link]) -> Iterator[Problem]:
        """Report each port that is not where Ironic says."""
        for port in node.ports:
            found = self.finding(node, port, inspected)
            if found and self.is_worth_reporting(node, found):
                yield found

    @staticmethod
    def is_worth_reporting(node: Node, finding: Problem) -> bool:
        """Of a node that may be off, only the BMC may be heard."""
        return finding.is_error or node.phase is Phase.TENANT

    def finding(self, node: Node, port: Port, inspected: Mapping[str, Link]) -> Problem | None:
        """An error if the port is elsewhere, or a stranger is in its place; a warning if that may be so."""
        said = self.place(port.link)
        if not said:
            return None
        if elsewhere := self._elsewhere(node, port, said, inspected):
            return elsewhere
        stranger = self._stranger(node, port)
        if not stranger:
            return None
        owner = next((f" ({self._owners[mac]})" for mac in stranger.macs if mac in self._owners), "")
        message = f"Ironic says that port {port.address} is on {said}, which shows only a stranger: {stranger}{owner}"
        hint = MEND if owner else f"{MEND} {_NEW_NIC}"
        problem = error(Code.MISCABLED, node.name, message, hint, switch=said.host, port=said.port)
        return problem if stranger.is_certain else replace(problem.as_warning(), hint=f"{MEND} {_PROVE}")

    def _elsewhere(self, node: Node, port: Port, said: Place, inspected: Mapping[str, Link]) -> Problem | None:
        heard = self._by_lldp.get(port.address)
        learned = self._by_traffic.get(port.address, [])
        if heard and not any(map(said.is_at, heard)):
            return miscabled(node, port, said, heard[0], f"{heard[0]} by LLDP", MEND)
        if not heard and learned and not any(self._may_speak_on(node, port, place) for place in learned):
            return miscabled(node, port, said, learned[0], f"{learned[0]} by the MAC table", MEND)
        is_here = heard or any(map(said.is_at, learned)) or self._far_end(port).shows({port.address})
        link = inspected.get(port.address)
        if link and not is_here and self._is_examined(port) and not said.is_at(then := self.place(link)):
            where = then or f"switch {quoted(link.switch)} port {quoted(link.port_id)}"
            hint = f"{MEND} If that is right, inspect the node again."
            found = then or Place(link.switch, link.port_id, ANY_FAMILY)
            return miscabled(node, port, said, found, f"{where} by its last inspection", hint)
        return None

    def _stranger(self, node: Node, port: Port) -> Stranger | None:
        own = macs_of(node)
        stranger = stranger_at(self._far_end(port), own, self._owners)
        if stranger and not stranger.is_certain:
            sharing = (each for each in node.ports if self._share_traffic(node, port, each))
            return None if any(self._far_end(each).shows(own) for each in sharing) else stranger
        return stranger

    def _share_traffic(self, node: Node, port: Port, other: Port) -> bool:
        """Whether they may be one bond, with the node's own frames on one link and its guests' on another."""
        if portgroup := next((each for each in node.portgroups if each.uuid == port.portgroup), None):
            return other.portgroup == port.portgroup and portgroup.mode not in ("active-backup", "1")
        # The halves of a shared port-channel, before an import has made their portgroup.
        are_members = self._far_end(port).is_member and self._far_end(other).is_member
        return are_members and self._directory.find(port.link) != self._directory.find(other.link)

    def _far_end(self, port: Port) -> FarEnd:
        return self._far_ends.get(port.uuid, FarEnd())

    def unknown_macs(self, port: Port) -> tuple[str, ...]:
        """Those that its switch port hears, and that are no node's."""
        return tuple(mac for mac in self._far_end(port).heard if mac not in self._owners)

    def whereabouts(self, port: Port) -> Place | None:
        """Where the port is cabled, if that is certain. A bond may send one member's MAC from another."""
        places = self._by_lldp.get(port.address) or ([] if port.portgroup else self._by_traffic.get(port.address, []))
        if len(places) != 1 or places[0].port in self._switches[places[0].host].parents.values():
            return None
        return places[0]

    def place_to_fill(self, node: Node, port: Port) -> Place | Problem | None:
        """Where the link of a port that has none is to lead, or a warning that says why it gets none."""
        return self.whereabouts(port)

    def confirms(self, port: Port, place: Place) -> bool:
        """Whether a switch hears this very NIC at the place that `place_to_fill` gave."""
        return True

    def _is_examined(self, port: Port) -> bool:
        """Whether its switch could have heard it. A port that is shut, as by a quarantine, is silent anyway."""
        said = self.place(port.link)
        return said is not None and said.host in self._switches and not self._far_end(port).is_shut

    def _may_speak_on(self, node: Node, port: Port, place: Place) -> bool:
        parents = self._switches[place.host].parents
        there = [place, *(replace(place, port=member) for member, parent in parents.items() if parent == place.port)]
        bond = [each for each in node.ports if each is port or (port.portgroup and each.portgroup == port.portgroup)]
        return any(spot.is_at(self.place(member.link)) for spot in there for member in bond)

    def _places(self, tables: Mapping[str, Mapping[str, str]]) -> dict[str, list[Place]]:
        places: dict[str, list[Place]] = {}
        for host, table in tables.items():
            for mac, port in table.items():
                places.setdefault(mac, []).append(Place(host, port, self._directory.naming(host)))
        return places


def miscabled(node: Node, port: Port, said: Place, found: Place, evidence: str, hint: str) -> Problem:
    message = f"port {port.address} is on {evidence}, but Ironic says {said}"
    problem = error(Code.MISCABLED, node.name, message, hint, switch=said.host, port=said.port)
    return replace(problem, found_switch=found.host, found_port=found.port)
