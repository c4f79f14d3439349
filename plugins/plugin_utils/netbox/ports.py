"""Our ports on one switch, as NetBox is to record them."""

from dataclasses import dataclass

from ..base.problems import Problem
from ..model.marker import Marker
from ..model.switching import Switching
from ..model.switchport import Mode
from ..model.vlans import ALL_VLANS, format_vlans
from ..switch.config import Interface
from ..switch.resolve.facts import SwitchFacts


@dataclass(frozen=True)
class OurPort:
    """A port or a port-channel. A member has no mode, since its port-channel has the VLANs; nor has a routed port."""

    name: str
    is_lag: bool = False
    uuid: str | None = None  # of its port or portgroup in Ironic
    enabled: bool = True
    mode: str | None = None  # in NetBox's words
    untagged: int | None = None
    tagged: str = ""  # as in 200,300-310
    lag: str | None = None
    mtu: int = 1500
    has_default_mtu: bool = True


@dataclass(frozen=True)
class SwitchPorts:
    ours: tuple[OurPort, ...]
    names: tuple[str, ...]  # of all its interfaces
    problems: tuple[Problem, ...] = ()


def our_ports(facts: SwitchFacts) -> SwitchPorts:
    """A marker without a kind is on someone else's port, which we have only shut or restored."""
    marked = ((each, facts.marker(each)) for each in facts.config.interfaces.values())
    ours = tuple(_port(facts, each, marker) for each, marker in marked if marker and marker.kind)
    return SwitchPorts(ours, tuple(facts.config.interfaces))


def _port(facts: SwitchFacts, interface: Interface, marker: Marker) -> OurPort:
    switching = None if interface.parent or interface.routing else interface.switching
    mode = _mode(switching)
    default_mtu = facts.config.routed_mtu if interface.routing else facts.dialect.default_mtu
    mtu = facts.config.interfaces.get(interface.parent or "", interface).mtu or default_mtu
    return OurPort(
        interface.name,
        is_lag=interface.is_channel,
        uuid=marker.uuid,
        enabled=interface.enabled,
        mode=mode,
        untagged=switching.untagged if switching else None,
        tagged=format_vlans(switching.tagged) if switching and mode == "tagged" else "",
        lag=interface.parent,
        mtu=mtu,
        has_default_mtu=mtu == default_mtu,
    )


def _mode(switching: Switching | None) -> str | None:
    if not switching:
        return None
    if switching.vlans == ALL_VLANS:
        return "tagged-all"
    return "access" if switching.mode is Mode.ACCESS and not switching.tagged else "tagged"
