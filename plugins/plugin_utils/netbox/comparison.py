"""What differs between our ports on one switch and their interfaces in NetBox. No I/O."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ..base.codes import Code
from ..base.problems import Problem, error, quoted
from ..model.portnames import NameIndex, PortNaming, natural_order
from ..model.vlans import format_vlans, parse_vlans
from .answers import Record, id_of, value_of
from .edits import Edit, Settings
from .ports import OurPort, SwitchPorts
from .vlans import Offer

_MOST_NAMED = 4


def stamp_of(fabric: str) -> str:
    """The description of a LAG that we make, by which we know it once the switch no longer has it."""
    return f"Made by rackwire for the fabric {fabric}"


class Comparison:
    def __init__(
        self, host: str, ports: SwitchPorts, naming: PortNaming, interfaces: Sequence[Record], offer: Offer
    ) -> None:
        self._host, self._offer = host, offer
        self._ours = {port.name: port for port in sorted(ports.ours, key=lambda port: natural_order(port.name))}
        self._interfaces = interfaces
        self._spellings: dict[str | None, list[Record]] = defaultdict(list)  # by the switch's name, if it has one
        index = NameIndex(ports.names, naming)
        for interface in interfaces:
            self._spellings[index.find(interface["name"])].append(interface)
        # By code, message and hint, the ports that have that problem.
        self._troubles: dict[tuple[Code, str, str], list[str]] = defaultdict(list)

    def edits(self, device: int, stamp: str, *, is_whole: bool) -> list[Edit]:
        """Unless it `is_whole`, we were given only some of our ports."""
        edits = list(self._of_removed_lags(stamp if is_whole else None))
        for name, port in self._ours.items():
            if interface := self._interface(name):
                wanted = self._wanted(port, Settings.of(interface))
                edits.append(Edit(self._host, name, wanted, interface, {"id": interface["id"]}))
            elif self._is_to_be_made(name):
                identity = {"device": device, "name": name, "type": "lag", "description": stamp}
                edits.append(Edit(self._host, name, self._wanted(port, Settings()), None, identity))
            else:
                self._report_missing(name, name)
        return [each for each in edits if not each.as_read or each.wanted != each.before]

    def problems(self) -> Iterator[Problem]:
        """Of the last call of `edits`."""
        for (code, message, hint), listed in self._troubles.items():
            ports = list(dict.fromkeys(listed))
            more = f" and {len(ports) - _MOST_NAMED} more" if len(ports) > _MOST_NAMED else ""
            text = f"{self._host} {', '.join(ports[:_MOST_NAMED])}{more}: {message}"
            yield error(code, None, text, hint, switch=self._host, port=ports[0] if len(ports) == 1 else None)

    def _interface(self, name: str) -> Record | None:
        found = self._candidates(name)
        return found[0] if len(found) == 1 else None

    def _candidates(self, name: str) -> list[Record]:
        """A port's virtual unit 0 is no rival. Another spelling is, since people may keep the cable on either."""
        found = self._spellings[name]
        ports = [each for each in found if not (value_of(each["type"]) == "virtual" and each["name"].endswith(".0"))]
        return ports or found

    def _is_to_be_made(self, name: str) -> bool:
        return name in self._ours and self._ours[name].is_lag and not self._spellings[name]

    def _report_missing(self, port: str, name: str) -> None:
        what = "it" if port == name else f"its port-channel {name}"
        if found := self._candidates(name):
            message = f"NetBox has {what} more than once, as {' and '.join(quoted(each['name']) for each in found[:2])}"
            self._troubles[Code.NETBOX_AMBIGUOUS, message, "Keep one."].append(port)
        else:
            hint = "Add the interface to the device, under the name that the switch gives it."
            self._troubles[Code.NOT_IN_NETBOX, f"NetBox has no interface for {what}", hint].append(port)

    def _wanted(self, port: OurPort, now: Settings) -> Settings:
        """Whatever cannot be said in NetBox's terms stays as it is, and the rest goes ahead."""
        mtu = None if port.has_default_mtu and now.mtu != port.mtu else port.mtu
        wanted = self._with_lag(port, replace(now, enabled=port.enabled, mtu=mtu))
        untagged = self._vlans(port, filter(None, [port.untagged]), now)
        tagged = self._vlans(port, parse_vlans(port.tagged), now)
        if untagged is None or tagged is None:
            return wanted
        return replace(wanted, mode=port.mode, untagged=untagged, tagged=tagged)

    def _with_lag(self, port: OurPort, settings: Settings) -> Settings:
        if not port.lag or self._is_to_be_made(port.lag):
            return replace(settings, lag=0 if port.lag else None, lag_name=port.lag)
        lag = self._interface(port.lag)
        if not lag:
            self._report_missing(port.name, port.lag)
        elif value_of(lag["type"]) != "lag":
            message = f"its port-channel {port.lag} is no LAG in NetBox"
            self._troubles[Code.NOT_IN_NETBOX, message, "Give that interface the type LAG."].append(port.name)
        else:
            return replace(settings, lag=lag["id"], lag_name=lag["name"])
        return settings

    def _vlans(self, port: OurPort, tags: Iterable[int], now: Settings) -> Mapping[int, int] | None:
        """Of several VLANs with one tag, the one that someone has put on the interface is no guess."""
        vlans, lacking, doubled = {}, list[int](), list[int]()
        for tag in tags:
            found = self._offer.get(tag, ())
            found = [each for each in found if each in now.untagged or each in now.tagged] or found
            if len(found) == 1:
                vlans[found[0]] = tag
            else:
                (doubled if found else lacking).append(tag)
        kept = "so the mode and VLANs are not written"
        if lacking:
            message = f"NetBox has no VLAN {format_vlans(lacking)} for this device, {kept}"
            hint = "Create it at the device's site, or in a VLAN group that covers the device."
            self._troubles[Code.NOT_IN_NETBOX, message, hint].append(port.name)
        if doubled:
            message = f"NetBox has VLAN {format_vlans(doubled)} more than once for this device, {kept}"
            hint = "Keep one within the device's reach, or put the right one on the interface by hand."
            self._troubles[Code.NETBOX_AMBIGUOUS, message, hint].append(port.name)
        return None if lacking or doubled else vlans

    def _of_removed_lags(self, stamp: str | None) -> Iterator[Edit]:
        """Empty each LAG that the switch lacks, if it was ours and has no one else's port.

        It has a former bond's VLANs. To delete it would also delete whatever people have attached to it.
        """
        our_ids = {each["id"] for name in self._ours for each in self._spellings[name]}
        members = defaultdict(list)
        for interface in self._interfaces:
            members[id_of(interface["lag"])].append(interface)
        for lag in (each for each in self._spellings[None] if value_of(each["type"]) == "lag"):
            foreign = [each for each in members[lag["id"]] if each["id"] not in our_ids]
            is_stamped = lag["description"] == stamp
            if not is_stamped and len(foreign) == len(members[lag["id"]]):
                continue
            name = "".join(filter(str.isprintable, lag["name"]))
            if not foreign:
                yield Edit(self._host, name, Settings(enabled=False), lag, {"id": lag["id"]})
            elif lag["mode"]:
                whose = "ours" if stamp else "a port of this run's nodes"
                message = "the switch has no such port-channel, but its LAG in NetBox keeps its VLANs, because its "
                message += f"member {quoted(foreign[0]['name'])} is not {whose}"
                hint = "Clear the LAG's mode and VLANs by hand."
                hint += " If they are meant, change its description, which says that it is ours." if is_stamped else ""
                self._troubles[Code.NETBOX_DIFFERS, message, hint].append(name)
