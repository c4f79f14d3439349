"""Finds ports that still carry a deployment's VLANs, but whose marker another tool has erased."""

from collections.abc import Iterator

from ..base.codes import Code
from ..base.problems import Problem, Refusal, error
from ..intent.permissions import check_port
from ..model.marker import Kind, Marker, is_marked, read_marker
from ..model.vlans import format_vlans
from .config import Interface
from .proposal import Proposal
from .resolve.facts import SwitchFacts
from .resolve.guards import is_uplink
from .resolve.lost_rails import is_lost_rail, journalled_marker
from .resolve.ownership import is_free


def erased_markers(proposal: Proposal) -> Iterator[Problem]:
    """An error for each such port that this run does not mark again. No tear-down would ever release it."""
    facts, config = proposal.facts, proposal.wanted.resolution.config
    ports = [port for port in config.interfaces.values() if _may_have_been_ours(facts, port)]
    states = facts.last_states() if ports else {}
    for port in config.interfaces.values():
        if port.enabled and (marker := facts.marker(port)) and is_lost_rail(port, marker):
            yield _erased_rail(facts, port, marker)
    for port in (port for port in ports if port.name in states):
        if port.routing:
            if marker := journalled_marker(facts, port):
                yield _erased_rail(facts, port, marker)
            continue
        state, switching = states[port.name], config.switching_of(port.name)
        marker, given = read_marker(state.description), states.get(state.channel or "", state).vlans
        if marker and marker.kind is Kind.PORT and switching and (vlans := switching.vlans & given):
            message = (
                f"{facts.host} {port.name} has lost its marker, and still has VLAN {format_vlans(vlans)} "
                f"from when it served {marker.label}"
            )
            hint = (
                f"To free it, {'remove its translation on the switch, and ' * bool(port.translated_by)}"
                "use reset_port with rackwire_adopt. "
                "If it is now meant for something else, add it to rackwire_denied_ports."
            )
            yield error(Code.MARKER_ERASED, None, message, hint, switch=facts.host, port=port.name)


def _erased_rail(facts: SwitchFacts, port: Interface, marker: Marker) -> Problem:
    message = (
        f"{facts.host} {port.name} has lost its marker, and is still routed with {port.routing} "
        f"from when it served {marker.label}"
    )
    hint = "A routed port without our marker is never taken. Put its description back, or make it a switched port."
    return error(Code.MARKER_ERASED, None, message, hint, switch=facts.host, port=port.name)


def _may_have_been_ours(facts: SwitchFacts, port: Interface) -> bool:
    is_barred = port.barred and (port.is_management or not port.routing)
    if port.is_channel or is_marked(port.description) or is_barred or is_free(facts, port) or not port.enabled:
        return False
    try:
        check_port(facts.settings.policy, port.name)
    except Refusal:
        return False
    return not is_uplink(facts, facts.config, port)
