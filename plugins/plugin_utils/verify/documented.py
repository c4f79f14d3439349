"""NetBox's cables, beside Ironic's links and what the switches hear."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..base.codes import Code
from ..base.problems import Problem, Refusal, error, quoted, warning
from ..intent.directory import Directory
from ..model.fleet import Fleet, Link, Node, Port
from ..model.portnames import ANY_FAMILY, NameIndex
from ..model.strangers import FarEnd, macs_of, some_of, stranger_at
from ..netbox.cables import CableEnd, NetBoxCables
from ..switch.result import Cabling, SwitchResult
from .cabling import MEND, CableMap, Place, miscabled
from .coverage import Coverage
from .unfilled import no_link, unfilled

_LOOK = "Look at the cable, and correct whichever is wrong."
_MAY_BE_A_COPY = "One record may be a copy of the other, so look at the cable. Then correct both records, or the cable."


@dataclass(frozen=True)
class _Sighting:
    """Where the switches hear a NIC."""

    places: Sequence[Place]
    source: str

    def is_at(self, place: Place) -> bool:
        return any(map(place.is_at, self.places))

    def __str__(self) -> str:
        return f"{self.source} shows {self.places[0]}"


class DocumentedCableMap(CableMap):
    def __init__(
        self,
        seen: Mapping[str, Cabling],
        directory: Directory,
        far_ends: Mapping[str, FarEnd],
        fleet: Fleet,
        netbox: NetBoxCables,
        switches: Sequence[SwitchResult],
        coverage: Coverage,
    ) -> None:
        super().__init__(seen, directory, far_ends, fleet)
        self._netbox, self._coverage = netbox, coverage
        self._ports = {
            each.host: NameIndex((port.name for port in each.panel), directory.naming(each.host))
            for each in switches
            if each.cabling
        }
        self._documented = {mac: place for mac, end in netbox.ends.items() if (place := self._place_of(end))}
        self._claims = Counter(self._documented.values())
        # Unlike `by_lldp`, these have the servers that call themselves bridges.
        self._by_port_id: dict[str, list[Place]] = defaultdict(list)
        self._by_chassis_id: dict[str, list[Place]] = defaultdict(list)
        for host, cabling in seen.items():
            for name, far_end in cabling.heard.items():
                for mac in far_end.lldp_ports:
                    self._by_port_id[mac].append(Place(host, name, directory.naming(host)))
                for mac in () if far_end.lldp_ports else far_end.lldp_chassis:
                    self._by_chassis_id[mac].append(Place(host, name, directory.naming(host)))

    def findings(self, node: Node, inspected: Mapping[str, Link]) -> Iterator[Problem]:
        """A port on which the three disagree has one finding, which says who stands alone."""
        for port in node.ports:
            found = self.finding(node, port, inspected)
            is_reported = found and self.is_worth_reporting(node, found)
            compared = self._compared(node, port, found if is_reported else None)
            if compared:
                yield compared
            if (doubt := self._doubt(port)) and self._is_of_run(port):
                yield doubt.problem(node.name).as_warning().prefixed(f"port {port.address} is not compared with NetBox")

    def gaps(self, nodes: Iterable[Node]) -> Iterator[Problem]:
        """Warn of what `findings` had nothing to compare with."""
        netbox = self._netbox
        ports = (port for node in nodes for port in node.ports if not netbox.has_cable(port.address))
        read = self._switches.keys() - netbox.unknown_switches.keys()
        if macs := [port.address for port in ports if (said := self.place(port.link)) and said.host in read]:
            message = f"NetBox shows no cable for {len(macs)} port(s) that Ironic has a link for: {some_of(macs)}"
            yield warning(Code.NOT_IN_NETBOX, None, message, "Give each NIC its MAC address and its cable in NetBox.")

    def gaps_in_filling(self, nodes: Iterable[Node], *, are_named: bool) -> Iterator[Problem]:
        """Warn of the ports without a link for which `place_to_fill` has neither a place nor a warning."""
        ports = ((node, port) for node in nodes for port in node.ports if not port.record["local_link_connection"])
        left = [(node, port) for node, port in ports if not self.place_to_fill(node, port)]
        return unfilled(left, self._netbox, are_named=are_named)

    def place_to_fill(self, node: Node, port: Port) -> Place | Problem | None:
        """A link is never overwritten, so none is written that a switch contradicts, or that an unread one might."""
        documented, heard = self._documented.get(port.address), self._sighting(port)
        if documented and heard and self._contradicts(heard, documented):
            doubt: Refusal | None = Refusal(Code.NETBOX_DIFFERS, f"NetBox says {documented}, but {heard}", _LOOK)
        elif found := self.whereabouts(port):
            return found
        elif documented and documented.host in self._coverage.in_run:
            if not (doubt := self._objection(node, port, documented) or self._wait(port, documented)):
                return documented
        else:
            doubt = self._doubt(port)
        return no_link(node, port, doubt) if doubt else None

    def confirms(self, port: Port, place: Place) -> bool:
        """A chassis ID does not say which NIC it is, nor does a MAC that a bond may have sent."""
        far_end = self._switches[place.host].heard.get(place.port, FarEnd())
        is_learned = port.address in far_end.learned and not (port.portgroup or far_end.is_member)
        return is_learned or port.address in far_end.lldp_ports or place.is_at(self.whereabouts(port))

    def _wait(self, port: Port, place: Place) -> Refusal | None:
        """A cable that is not where NetBox says may be on any switch."""
        coverage = self._coverage
        if not coverage.awaited or self.confirms(port, place):
            return None
        message = f"only NetBox says {place}, and {coverage.unread} and may hear it"
        return Refusal(Code.CABLE_UNKNOWN, message, coverage.hint, switch=place.host, port=place.port)

    def _place_of(self, end: CableEnd) -> Place | None:
        """In the switch's own spelling, if it was read. None if it has no such port."""
        if not end.host:
            return Place(end.device, quoted(end.interface), ANY_FAMILY)
        if end.host in self._ports:
            name = self._ports[end.host].find(end.interface)
        else:
            name = "".join(filter(str.isprintable, end.interface))
        return Place(end.host, name, self._directory.naming(end.host)) if name else None

    def _doubt(self, port: Port) -> Refusal | None:
        end = self._netbox.ends.get(port.address)
        if end and port.address not in self._documented:
            message = f"NetBox says {quoted(end.interface)}, and {end.host} has no such physical port"
            return Refusal(Code.UNKNOWN_PORT, message, "Give the interface in NetBox the name that the switch shows.")
        return self._netbox.doubts.get(port.address)

    def _sighting(self, port: Port) -> _Sighting | None:
        if places := self._by_lldp.get(port.address) or self._by_port_id.get(port.address):
            return _Sighting(places, "LLDP")
        place = self.whereabouts(port)
        return _Sighting([place], "the MAC table") if place else None

    def _is_of_run(self, port: Port) -> bool:
        places = (self.place(port.link), self._documented.get(port.address), *self._by_lldp.get(port.address, ()))
        return any(place and place.host in self._switches for place in places)

    def _objection(self, node: Node, port: Port, place: Place) -> Refusal | None:
        """Why NetBox's word alone will not do, for a NIC that no switch is sure of."""
        says = f"NetBox says {place}"
        if place.host not in self._switches:
            return Refusal(Code.CABLE_UNKNOWN, f"{says}, but that switch was not read", "Run again once it can be.")
        if self._claims[place] > 1:
            return Refusal(Code.NETBOX_AMBIGUOUS, f"{says}, also for another port", "Leave one NIC on that interface.")
        cabling = self._switches[place.host]
        far_end = cabling.heard.get(place.port, FarEnd())
        if port.address in far_end.lldp_ports:
            return None
        own = macs_of(node)
        siblings = [mac for mac in far_end.learned if mac in own and not port.portgroup]
        elsewhere = [each for each in self._by_traffic.get(port.address, ()) if not port.portgroup]
        if place.port in cabling.to_switches and not far_end.shows(own):
            why = "that is an uplink, or has a switch at its far end"
        elif far_end.lldp_ports:
            why = f"that port shows {some_of(far_end.lldp_ports)} by LLDP"
        elif siblings and port.address not in siblings:
            why = f"that port shows {some_of(siblings)} by the MAC table"
        elif stranger := stranger_at(far_end, own, self._owners):
            why = f"that port shows only a stranger: {stranger}"
        elif not far_end.shows(own) and (stray := self._stray_of(node)):
            why = f"LLDP hears the node on {stray}"
        elif elsewhere and port.address not in far_end.learned:
            why = f"the MAC table shows {elsewhere[0]}"
        else:
            return None
        return Refusal(Code.NETBOX_DIFFERS, f"{says}, but {why}", f"{_LOOK} If NetBox is right, set the link by hand.")

    def _stray_of(self, node: Node) -> Place | None:
        """Where LLDP hears the node without saying by which NIC, and neither record has any of its NICs."""
        ports = node.ports
        known = [*(self.place(each.link) for each in ports), *(self._documented.get(each.address) for each in ports)]
        heard = (place for mac in sorted(macs_of(node)) for place in self._by_chassis_id.get(mac, ()))
        return next((place for place in heard if not any(map(place.is_at, known))), None)

    def _compared(self, node: Node, port: Port, found: Problem | None) -> Problem | None:
        """`found` is what the switches and Ironic give without NetBox."""
        said, documented, heard = self.place(port.link), self._documented.get(port.address), self._sighting(port)
        if not (documented and self._is_of_run(port)) or (said and not self._is_comparable(said, documented)):
            return found
        if not found and said and heard and not heard.is_at(said) and heard.source == "LLDP":
            found = miscabled(node, port, said, heard.places[0], f"{heard.places[0]} by LLDP", MEND)
        if found and said:
            return self._with_verdict(node, port, found, documented, agrees=said.is_at(documented))
        if said and not said.is_at(documented):
            if heard and heard.is_at(said):
                message = f"NetBox stands alone: it has port {port.address} on {documented}, but Ironic and "
                message, hint = f"{message}{heard.source} say {said}", "Correct the cable in NetBox."
            else:
                message = f"NetBox has port {port.address} on {documented}, but Ironic says {said}"
                message, hint = f"{message}, and LLDP does not settle it", _LOOK
            return error(Code.NETBOX_DIFFERS, node.name, message, hint, switch=said.host, port=said.port)
        if not said and heard and self._contradicts(heard, documented):
            message = f"NetBox has port {port.address} on {documented}, but {heard}, and Ironic has no link to a switch"
            return error(Code.NETBOX_DIFFERS, node.name, f"{message} of the inventory", _LOOK)
        return None

    def _contradicts(self, heard: _Sighting, documented: Place) -> bool:
        return not heard.is_at(documented) and self._is_comparable(heard.places[0], documented)

    def _is_comparable(self, said: Place, documented: Place) -> bool:
        """A device that we cannot place may be the very switch, and only a switch knows its aliases."""
        if documented.host not in self._directory.switches:
            return said.host not in self._netbox.unknown_switches
        return not (said.host == documented.host and said.naming.is_alias(said.port))

    def _with_verdict(self, node: Node, port: Port, found: Problem, documented: Place, *, agrees: bool) -> Problem:
        heard, stranger = self._sighting(port), self._stranger(node, port)
        witness = heard.source if heard else stranger.source if stranger and not found.found_port else "that"
        there = Place(found.found_switch or "", found.found_port or "", documented.naming)
        if agrees:
            verdict = f"NetBox agrees with Ironic, so {witness} stands alone"
            hint = found.hint.replace(MEND, _MAY_BE_A_COPY)
        elif heard.is_at(documented) if heard else documented.is_at(there):
            verdict, hint = f"NetBox agrees with {witness}, so Ironic stands alone", "Correct local_link_connection."
        else:
            verdict, hint = f"NetBox says {documented}" + (", so no two agree" if found.found_port else ""), _LOOK
        severity = found.severity if agrees else "error"
        return replace(found, severity=severity, message=f"{found.message}; {verdict}", hint=hint)
