"""A switch's front panel, for the report."""

from dataclasses import replace

from ..model.marker import Kind
from ..model.portnames import natural_order
from ..model.switching import Switching
from ..model.switchport import Mode
from ..model.translation import format_translation
from ..model.vlans import ALL_VLANS, format_vlans
from ..switch.config import Interface
from ..switch.driver import Driver
from ..switch.proposal import Proposal
from ..switch.resolve.facts import SwitchFacts
from ..switch.resolve.guards import is_uplink
from ..switch.resolve.ownership import is_free
from ..switch.result import PanelPort, SwitchResult


def with_panel(driver: Driver, proposal: Proposal, result: SwitchResult) -> SwitchResult:
    """Add to the result each physical port, as it was read."""
    intent, facts, resolution = proposal.intent, proposal.facts.as_read, proposal.resolution
    config = facts.config
    requests = {facts.find(claim.port_id): request for request in intent.requests for claim in request.ports}
    panel = []
    for name in sorted(config.interfaces, key=lambda name: natural_order(name)[::-1]):
        port, request = config.interfaces[name], requests.get(name)
        if port.is_channel or port.is_management:
            continue
        marker = facts.marker(port)
        node = request.node if request else marker.label if marker and marker.uuid else None
        phase = request.phase if request and facts.marker(resolution.config.interfaces[name]) else None
        use = "held" if marker and marker.held else phase or _use(facts, port)
        switching = config.switching_of(name)
        shown = PanelPort(name, use, node, _vlans(port, switching), port.parent, port.enabled, routing=port.routing)
        if switching:
            tagged = format_vlans(switching.vlans - {switching.untagged or 0})
            translation = format_translation(switching.translation)
            shown = replace(shown, untagged=switching.untagged, tagged=tagged, translation=translation)
        panel.append(replace(shown, kind=marker.kind, uuid=marker.uuid, off=marker.off) if marker else shown)
    return replace(result, panel=tuple(panel))


def _use(facts: SwitchFacts, port: Interface) -> str:
    if marker := facts.marker(port):
        return {Kind.IDLE: "idle", Kind.MANUAL: "manual"}.get(marker.kind or Kind.MANUAL, "left alone")
    if is_uplink(facts, facts.config, port):
        return "uplink"
    return "free" if is_free(facts, port) and not port.barred else "foreign"


def _vlans(port: Interface, switching: Switching | None) -> str:
    if not switching:
        return "routed" if port.barred else f"routed {port.routing}" if port.routing else ""
    if switching.mode is Mode.ACCESS:
        return format_vlans(switching.vlans)
    tagged = "all" if switching.vlans == ALL_VLANS else switching.describe_tagged()
    return f"{switching.untagged or 'none'} + tagged {tagged}"
