"""The last word on a mend. The gate judges from the recalled configuration, so this goes by the one that was read."""

from collections.abc import Iterator

from ..model.claims import NodesIntent, SwitchIntent
from ..model.marker import Kind, Marker
from ..model.routing import Routing
from .config import SwitchConfig
from .resolve.facts import SwitchFacts


def unproven_returns(facts: SwitchFacts, intent: SwitchIntent, after: SwitchConfig) -> Iterator[tuple[str, str]]:
    """The ports that would get a network from the record alone, and their port-channels, each with why they may not."""
    if not (recall := facts.recall):
        return
    for name, port in after.interfaces.items():
        marker = facts.marker(port)
        if port.is_channel or not marker or marker.kind not in (Kind.PORT, Kind.MANUAL):
            continue
        had = _networks(recall.as_read, name) if recall.as_read.interfaces[name].enabled or not port.enabled else set()
        is_recalled = not recall.changed.keys().isdisjoint((name, port.parent))
        returned = (_networks(after, name) & _networks(facts.config, name)) - had - facts.shared_vlans
        if is_recalled and returned and (why := _doubt(facts, intent, name, marker)):
            yield from ((each, why) for each in (name, facts.config.interfaces[name].parent) if each)


def _networks(config: SwitchConfig, name: str) -> set[int | Routing]:
    switching, routing = config.switching_of(name), config.interfaces[name].routing
    return {*(switching.vlans if switching else ()), *([routing] if routing else ())}


def _doubt(facts: SwitchFacts, intent: SwitchIntent, name: str, marker: Marker) -> str | None:
    """Why Ironic does not show the marker's very deployment on this very port."""
    evidence = facts.evidence()
    node, cable = evidence.node_of(marker), evidence.ports.get(marker.uuid or "")
    if cable and (cable.host, facts.find(cable.port_id)) != (facts.host, name):
        return "Ironic no longer cables that NIC there"
    if marker.held:
        # It reaches nothing, and the gate asks for the same deployment before it comes up.
        return None
    if not marker.uuid:
        return _doubt_by_hand(facts, intent, name, marker)
    is_outdated = node and isinstance(intent, NodesIntent) and node.uuid in intent.outdated
    if not (cable and node) or evidence.is_stale or is_outdated:
        return "this run does not show whose server is on it"
    return None if marker.is_fixed or _is_still_deployed(facts, marker) else "its node has moved on since"


def _doubt_by_hand(facts: SwitchFacts, intent: SwitchIntent, name: str, marker: Marker) -> str | None:
    """A port that a single operation set names no NIC, so every node must be asked whether it is cabled there."""
    if not intent.is_for_whole_switch or facts.evidence().is_stale:
        return "this run does not show whose server is on it"
    here = [each for each in intent.requests if any(facts.find(claim.port_id) == name for claim in each.ports)]
    node = facts.evidence().node_of(marker)
    if marker.tenant:
        is_same = node and [each.key for each in here] == [node.uuid] and _is_still_deployed(facts, marker)
    else:
        is_same = not any(each.usage and each.usage.tenant for each in here)
    return None if is_same else "it was set by hand, and Ironic does not show that its server is still the same"


def _is_still_deployed(facts: SwitchFacts, marker: Marker) -> bool:
    return facts.evidence().shows_still_deployed(marker) and not facts.evidence().shows_redeployed(marker)
