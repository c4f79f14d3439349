"""From the record of a change to the intent that takes it back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..base.codes import Code
from ..base.problems import Problem, Refusal, error, warning
from ..base.variables import Variables
from ..intent.from_fleet import FabricIntent
from ..intent.settings import Settings
from ..model.claims import SwitchIntent, UndoIntent, UndoRequest
from ..model.deployment import Standing, Usage
from ..model.evidence import Evidence, NodeEvidence
from ..model.marker import Marker, is_marked, read_marker
from ..model.phase import Phase
from ..model.states import Restoration, differences, without_tenants
from .entries import UNFINISHED_OUTCOMES, Entry, InterfaceChange
from .files import Journal
from .history import unread_warnings
from .lookup import RecordedChange, find_change, parse_choice, parse_records, which_was_last
from .occupants import why_it_is_anothers
from .overlay import follows_ports, overlay_of, overlay_restorations


def planned_undo(variables: Variables, settings: Settings, fabric: FabricIntent) -> FabricIntent:
    """The same switches and evidence, with the undo in the place of what Ironic asks for. Raises Refusal or Invalid."""
    journal, choice = Journal.of(variables), variables.get("undo", parse_choice, None)
    given = variables.get("changes", parse_records, [])
    variables.check()
    if not choice:
        raise Refusal(Code.INVALID_VARIABLE, "rackwire_undo is not set", "Set it to a change's ID, or to last.")
    if settings.scope.nodes is not None or settings.scope.shards:
        message = "an undo takes back the whole change, so rackwire_nodes and rackwire_ironic_shards may not be set"
        raise Refusal(Code.INVALID_VARIABLE, message, "Leave them out. --limit picks switches.")
    change = find_change(choice, settings.fabric, fabric.switches.keys(), journal, given)
    if not any(_can_go_back(each) for entry in change.entries for each in entry.interfaces):
        message = f"the change {change.id} was only to uplinks, baseline lines, markers, or the global configuration"
        hint = "An undo takes none of those back. If you meant an earlier change, give its ID from history."
        raise Refusal(Code.UNDO_REFUSED, message, hint)
    planned = _intents(change, fabric)
    chosen = [which_was_last(change)] if choice == "last" else []
    return replace(planned, problems=(*chosen, *planned.problems, *unread_warnings(journal)))


def _intents(change: RecordedChange, fabric: FabricIntent) -> FabricIntent:
    intents = {
        host: _intent([each for each in change.entries if each.switch == host], change, asked, fabric.evidence)
        for host, asked in fabric.switches.items()
    }
    if not all(_is_undone(each) for intent in intents.values() for each in intent.requests):
        intents = {host: _without_undone(host, intent) for host, intent in intents.items()}
    problems = []
    if outside := sorted({each.switch for each in change.entries} - intents.keys()):
        message = f"the change {change.id} was also made on {', '.join(outside)}, where this run does not undo it"
        kind = warning if any(each.has_work for each in intents.values()) else error
        problems.append(kind(Code.UNDO_REFUSED, None, message, "Run on those switches too."))
    return replace(fabric, switches=intents, problems=tuple(problems))


def _can_go_back(change: InterfaceChange) -> bool:
    if overlay_of(change):
        return True
    # Only an uplink changes without a marker. It gains and loses VLANs as the ports that go back need.
    is_uplink = all(state and not is_marked(state.description) for state in (change.before, change.after))
    return not is_uplink and without_tenants(change.before) != without_tenants(change.after)


def _is_undone(request: UndoRequest) -> bool:
    return all(each.is_undone for each in request.restorations)


def _without_undone(host: str, intent: UndoIntent) -> UndoIntent:
    """To finish an undo that was limited, or partly refused, is no mistake: what is back already is passed over."""
    hint = "This run undoes the rest."
    passed = (
        warning(Code.UNDO_EFFECT, each.node, f"{host} {each.key}: it was already undone", hint, switch=host)
        for each in filter(_is_undone, intent.requests)
    )
    requests = tuple(each for each in intent.requests if not _is_undone(each))
    return replace(intent, requests=requests, problems=(*intent.problems, *passed))


def _intent(entries: Sequence[Entry], change: RecordedChange, asked: SwitchIntent, evidence: Evidence) -> UndoIntent:
    changes: dict[str, InterfaceChange] = {}
    for each in (each for entry in entries for each in entry.interfaces):
        changes[each.name] = replace(each, before=changes.get(each.name, each).before)
    requests, problems = [], []
    ports = [each for each in changes.values() if _can_go_back(each) and not follows_ports(each)]
    host = entries[0].switch if entries else ""
    if gateways := [
        each for each in ports if any(state and state.routers is not None for state in (each.before, each.after))
    ]:
        message = f"{host}: the change of {', '.join(each.name for each in gateways)} is not undone"
        problems.append(
            warning(Code.UNDO_REFUSED, None, message, "A gateway follows the inventory: revert that.", switch=host)
        )
    macs = {each.key: each.macs for each in asked.requests}
    for group in _groups([each for each in ports if each not in gateways]):
        markers = [marker for each in group for marker in _markers(each)]
        nodes = list(filter(None, (evidence.node_of(each) or evidence.namesake_of(each) for each in markers)))
        name = next((each.node for each in group if each.node), None)
        if why := _why_too_late(group, change, evidence, nodes):
            message = f"{host} {', '.join(each.name for each in group)} is not restored: {why}"
            hint = "A former tenant's settings are never put back. Use change_ports if it must change."
            problems.append(error(Code.UNDO_REFUSED, name, message, hint, switch=host, port=group[0].name))
        elif any(node.is_quarantined for node in nodes) and any(map(_shuts_for_quarantine, group)):
            message = "its quarantine is not undone: Ironic records it, so the next run would shut the node again"
            problems.append(error(Code.UNDO_REFUSED, name, message, "Use lift_quarantine."))
        elif why := next(filter(None, (why_it_is_anothers(each, asked, evidence) for each in group)), None):
            message = f"{host} {', '.join(each.name for each in group)} is not restored: {why}"
            hint = "If the cables have not moved, correct the links in Ironic, and run apply_switches."
            problems.append(error(Code.UNDO_REFUSED, name, message, hint, switch=host, port=group[0].name))
        else:
            restorations = tuple(_restorations(group, change, host))
            problems += _side_effects(restorations, name, host)
            own_macs = frozenset(mac for node in nodes for mac in macs.get(node.uuid, ()))
            requests.append(
                UndoRequest(group[0].name, name, f"undo {change.id}", macs=own_macs, restorations=restorations)
            )
    return UndoIntent(
        tuple(requests),
        tuple(problems),
        peer=asked.peer,
        undoes=change.id,
        overlay=tuple(overlay_restorations(changes.values(), change.entries)),
        follows_overlay=any(map(follows_ports, changes.values())),
    )


def _restorations(group: Sequence[InterfaceChange], change: RecordedChange, host: str) -> Iterator[Restoration]:
    kept_from = change.as_undone if any(differences(each.before, each.after) for each in group) else None
    for each in group:
        later = change.latest.get((host, each.name))
        restoration = Restoration(each.name, each.after, each.before, kept_from)
        last = later or next(entry for entry in reversed(change.entries) if entry.switch == host)
        if last.outcome in UNFINISHED_OUTCOMES and change.id in (last.id, last.undoes):
            attempts = (attempt for attempt in last.interfaces if attempt.name == each.name)
            yield replace(restoration, unfinished=tuple(end for it in attempts for end in (it.before, it.after)))
        elif later:
            yield replace(restoration, later_change=later.id, is_undone=later.undoes == change.id)
        else:
            yield restoration


def _side_effects(restorations: Sequence[Restoration], node: str | None, host: str) -> Iterator[Problem]:
    """Warn of what the undo does besides VLANs, which is easy to miss in a diff of descriptions."""
    for each in restorations:
        now, then = (read_marker(state.description) if state else None for state in (each.left_as, each.back_to))
        if not now or not each.back_to or each.later_change:
            continue
        if now.held and not (then and then.held):
            message, hint = "this undo lifts its quarantine", "To shut it again, use quarantine."
        elif now.kind and not (then and then.kind):
            message = "after this undo it is no longer managed, so it keeps its VLANs when its node is undeployed"
            hint = "apply_switches takes it back once it matches Ironic."
        else:
            continue
        yield warning(Code.UNDO_EFFECT, node, f"{host} {each.name}: {message}", hint, switch=host, port=each.name)


def _shuts_for_quarantine(change: InterfaceChange) -> bool:
    before, after = (read_marker(state.description) if state else None for state in (change.before, change.after))
    return bool(after and after.held and not (before and before.held))


def _markers(change: InterfaceChange) -> list[Marker]:
    """The markers of the nodes that had the interface before and after."""
    markers = (read_marker(state.description) for state in (change.before, change.after) if state)
    return [marker for marker in markers if marker and marker.uuid]


def _groups(changes: Sequence[InterfaceChange]) -> list[list[InterfaceChange]]:
    """The interfaces that go back together or not at all: those of one node, or of one port-channel."""
    groups: list[tuple[set[str], list[InterfaceChange]]] = []
    for change in changes:
        channels = (state.channel for state in (change.before, change.after) if state and state.channel)
        ties = {change.name, *channels, *(f"node {marker.label}" for marker in _markers(change))}
        tied = [group for group in groups if group[0] & ties]
        groups = [group for group in groups if not group[0] & ties]
        groups.append((ties.union(*(keys for keys, _ in tied)), [*(each for _, old in tied for each in old), change]))
    return [members for _, members in groups]


def _why_too_late(
    group: Sequence[InterfaceChange], change: RecordedChange, evidence: Evidence, nodes: Sequence[NodeEvidence]
) -> str | None:
    if evidence.is_stale:
        return "the export is over an hour old, so it does not show that its node is still deployed"
    if any(_is_a_redeploy(*markers) for each in group if len(markers := _markers(each)) == 2):
        return "its settings before were those of an earlier deployment"
    for node in nodes:
        if node.phase is not Phase.TENANT:
            return f"{node.name} is not deployed now"
        if node.name in change.undeployed or any(_is_release(each, node) for each in group):
            return f"{node.name} has been undeployed since"
        if change.as_undone.is_before(node.state_since):
            return f"the provision state of {node.name} has changed since, so it may have another tenant"
    return None


def _is_a_redeploy(before: Marker, after: Marker) -> bool:
    """Whether the change took a port from one deployment of its node straight to the next."""
    if not (before.serves_a_tenant and before.uuid == after.uuid and after.deployment):
        return False
    then = Usage(after.deployment.node, after.tenant, after.deployment)
    return then.standing(before.deployment, before.tenant) is Standing.REDEPLOYED


def _is_release(change: InterfaceChange, node: NodeEvidence) -> bool:
    return change.node == node.name and change.phase in (Phase.IDLE, Phase.CLEANING)
