"""Each NIC of a node: where Ironic says that it is cabled, and what the switch shows there."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from ..base.problems import Refusal
from ..intent.checked_nodes import check_fleet
from ..intent.directory import Directory
from ..intent.layout import lay_out, profile_of
from ..intent.settings import Scope
from ..model.fleet import Node, Port
from ..model.marker import Kind
from ..model.switchport import Switchport
from ..model.vlans import parse_vlans
from ..networks.design import Design
from ..networks.stored import Stored, parse_stored
from ..switch.result import PanelPort, SwitchResult
from .cabling import CableMap, Place


class Obstacle(StrEnum):
    """What keeps a NIC from talking, or us from knowing that it can. The value is its note in the summary."""

    NO_CABLE = "no cable in Ironic"
    OUTSIDE_INVENTORY = "switch not in the inventory"
    OUTSIDE_RUN = "switch not in this run"
    UNREAD = "switch could not be read"
    NO_SUCH_PORT = "no such port"
    QUARANTINED = "quarantined"
    UNMANAGED = "unmanaged"
    IDLE = "on the idle network"
    DISABLED = "its network is disabled"
    SHUT = "shut by hand"
    LINK_UNREAD = "link could not be read"
    NO_LINK = "no link"
    NOT_BUNDLED = "not bundled"
    OTHER_VLANS = "not Ironic's VLANs"


@dataclass(frozen=True)
class Nic:
    mac: str
    bond: str | None  # its portgroup's name
    addresses: tuple[str, ...]
    switch: str | None = None
    port: str | None = None  # in the switch's spelling, if that was read
    shown: PanelPort | None = None
    obstacle: Obstacle | None = None
    seen_at: Place | None = None  # where a switch hears it, if that is not where Ironic says


class NicFinder:
    def __init__(self, switches: Sequence[SwitchResult], directory: Directory, design: Design) -> None:
        self._switches = {switch.host: switch for switch in switches}
        self._directory = directory
        self._design = design
        self._cables = CableMap({each.host: each.cabling for each in switches if each.cabling}, directory)

    def nics(self, node: Node, *, is_deployed: bool) -> list[Nic]:
        bonds = {group.uuid: group.name for group in node.portgroups}
        addresses = self._addresses(node)
        nics = []
        for port in node.ports:
            nic = Nic(port.address, bonds.get(port.portgroup or ""), addresses.get(port.uuid, ()))
            heard = self._cables.whereabouts(port)
            if heard and not heard.is_at(self._cables.place(port.link)):
                nic = replace(nic, seen_at=heard)
            nics.append(self._placed(nic, port, is_deployed))
        return self._compared(node, nics) if node.busy and is_deployed else nics

    def _compared(self, node: Node, nics: list[Nic]) -> list[Nic]:
        """Compare the VLANs of a busy node with Ironic's. No plan does, since apply_switches leaves it alone."""
        (checked,), _ = check_fleet((node,), self._directory, Scope(), self._design, for_nodes=True)
        compared = []
        for port, nic in zip(node.ports, nics, strict=True):
            tenancy, shown = checked.tenancies.get(port.uuid), nic.shown
            differs = (
                tenancy
                and shown
                and shown.kind is Kind.PORT
                and not nic.obstacle
                and not _has_vlans(shown, tenancy.switchport)
            )
            compared.append(replace(nic, obstacle=Obstacle.OTHER_VLANS) if differs else nic)
        return compared

    def _placed(self, nic: Nic, port: Port, is_deployed: bool) -> Nic:
        if not port.link:
            return replace(nic, obstacle=Obstacle.NO_CABLE)
        place = self._cables.place(port.link)
        if not place:
            name = port.link.switch_info or port.link.switch
            return replace(nic, switch=name, port=port.link.port_id, obstacle=Obstacle.OUTSIDE_INVENTORY)
        nic = replace(nic, switch=place.host, port=place.port)
        switch = self._switches.get(place.host)
        if not (switch and switch.cabling):
            return replace(nic, obstacle=Obstacle.UNREAD if switch else Obstacle.OUTSIDE_RUN)
        shown = next(iter(switch.ports_named(place.port, place.naming)), None)
        if not shown or place.naming.may_be_same(place.port, shown.channel or ""):
            return replace(nic, obstacle=Obstacle.NO_SUCH_PORT)
        return replace(nic, port=shown.name, shown=shown, obstacle=_obstacle(shown, port, is_deployed))

    def _addresses(self, node: Node) -> Mapping[str, tuple[str, ...]]:
        """The node's addresses by port UUID. Its profile says which NIC has which network."""
        stored = stored_of(node)
        # A profile that does not fit is among the run's problems.
        with suppress(Refusal):
            if profile := profile_of(node, self._design.profiles):
                layout = lay_out(node, profile, self._design, self._directory, stored.segment)
                return {
                    port.uuid: tuple(
                        str(address)
                        for network in trunk.local_networks
                        for address in stored.addresses.get(network.name, ())
                    )
                    for trunk in layout.trunks
                    for port in trunk.ports
                }
        return {}


def stored_of(node: Node) -> Stored:
    """The addresses that Ironic holds for the node. A value that cannot be read is among the run's problems."""
    with suppress(Refusal):
        return parse_stored(node.extra.get("rackwire"))
    return Stored()


def _has_vlans(shown: PanelPort, wanted: Switchport) -> bool:
    has_native = not shown.untagged if wanted.is_all_tagged else wanted.native_vlan in (None, shown.untagged)
    return has_native and parse_vlans(shown.tagged) == wanted.allowed_vlans - {shown.untagged}


def _obstacle(shown: PanelPort, port: Port, is_deployed: bool) -> Obstacle | None:
    if shown.use == "held":
        return Obstacle.QUARANTINED
    if not is_deployed:
        # Such a node is off as often as not, and its port may be meant to be shut, or not be ours yet.
        return Obstacle.SHUT if shown.kind and not (shown.enabled or shown.off) else None
    if shown.kind is Kind.IDLE:
        return Obstacle.IDLE
    if not (shown.kind is Kind.MANUAL or (shown.kind is Kind.PORT and shown.uuid in (None, port.uuid))):
        return Obstacle.UNMANAGED
    if not shown.enabled:
        return Obstacle.DISABLED if shown.off else Obstacle.SHUT
    if not shown.up:
        return Obstacle.LINK_UNREAD if shown.up is None else Obstacle.NO_LINK
    return Obstacle.NOT_BUNDLED if shown.bundled is False else None
