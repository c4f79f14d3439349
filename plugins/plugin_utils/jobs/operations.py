"""`change_ports`, `quarantine` and `lift_quarantine`: single operations, which must work without Ironic too."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from ..base.codec import decode, encode
from ..base.codes import Code
from ..base.problems import Invalid, Problem, Refusal
from ..base.values import as_list, as_text
from ..base.variables import Variables
from ..intent.directory import Directory
from ..intent.evidence import judged_without_ironic
from ..intent.from_fleet import evidence_for_operations
from ..intent.from_operations import Operation, from_operations, parse_operations, unmatched
from ..intent.quarantine import NodeCables, may_reach_others, nodes_to_look_up, quarantines
from ..intent.settings import Settings
from ..intent.shares import Shares, read_share, share_out
from ..ironic.cables import ask_for_cables, ask_for_fleet
from ..ironic.quarantine import QuarantineRecorder
from ..journal.served import last_states
from ..model.claims import OperationRequest, SwitchIntent
from ..model.identity import Identity
from ..model.marker import read_marker
from ..model.packed_evidence import PackedEvidence
from ..search.bystanders import has_marker_of, is_bystander
from ..search.choice import unsearched
from ..switch.converge import MustReadOthers
from ..switch.errors import SwitchError
from ..switch.result import SwitchResult
from ..switch.transaction import Outcome
from .briefing import Briefing, packed_ids
from .fabric import identity_of, inventory_directory, inventory_switches, own_settings, settings_of
from .inventory import Inventory, value_or_none
from .recording import Recorder
from .steps import Changes, Result, Waiting, attempt, on_each, switch_results
from .summary import Report, conclude
from .surveys import Shown, gather_surveys, read_others
from .switch import Switch

_OPERATIONS = "rackwire_operations"


@dataclass(frozen=True)
class Preparation:
    """What is looked up once for all the switches. Without it, each does as much of that as it can by itself."""

    cables: Mapping[str, NodeCables] = field(default_factory=dict)  # of the nodes that are named
    quarantines: Mapping[str, bool] = field(default_factory=dict)  # by node, whether it is to be held or lifted
    shares: str = "{}"  # encoded Shares, which only a switch that has the whole list needs
    handed_out: Mapping[str, str] = field(default_factory=dict)  # what a switch may be given in place of that list
    briefing: Briefing | None = None  # if an operation may give or take a VLAN
    unread: str | None = None  # why Ironic was not read for that
    run_id: str | None = None  # a switch that waits for others is changed in a later step, but as part of one change


def change_ports(inventory: Inventory) -> Report:
    return operate(inventory, None)


def quarantine(inventory: Inventory) -> Report:
    return operate(inventory, "disable_port")


def lift_quarantine(inventory: Inventory) -> Report:
    return operate(inventory, "enable_port")


def operate(inventory: Inventory, on_nodes: str | None) -> Report:
    """Carry out `rackwire_operations`, or else the operation `on_nodes` for each node in `rackwire_nodes`."""

    def listed(host: str) -> object:
        if on_nodes:
            nodes = inventory.variables(host, ["rackwire_nodes"]).get("rackwire_nodes", "")
            return [{"operation": on_nodes, "nodes": nodes}]
        return inventory.variables(host, [_OPERATIONS]).get(_OPERATIONS, [])

    def for_switch(inventory: Inventory, host: str, prepared: Preparation, shown: Shown | None) -> Result:
        own = prepared.handed_out.get(host) or listed(host)
        return operate_switch(inventory, host, own, prepared, shown or Shown(), asks_first=shown is None)

    prepared = prepare(inventory, listed(inventory.hosts[0]))
    first = on_each(inventory.hosts, for_switch, inventory, prepared, None)
    gathered = gather_surveys(first)
    shown = read_others(inventory, prepared.briefing or Briefing(), gathered.outside)
    waiting = [host for host, result in first.items() if isinstance(result, Waiting)]
    later = on_each(waiting, for_switch, inventory, prepared, shown)
    results = switch_results((first | later).values())
    recorded = attempt(record_quarantines, inventory, prepared, results) if prepared.quarantines else Changes()
    return conclude(inventory, first, later, recorded)


def prepare(inventory: Inventory, listed: object) -> Preparation:
    """Check the list once, share it out, and ask Ironic about its nodes and their tenants.

    To fail here would end the run for every switch, so each is left to say for itself what is wrong.
    """
    first, prepared = inventory.hosts[0], Preparation(run_id=inventory.run_id)
    by_host = {}
    with suppress(Refusal, Invalid):
        by_host[first] = operations = _checked(inventory, first, listed)
        shares = share_out(listed, operations, _identities(inventory, inventory.hosts))
        # A template may give each switch another list.
        alike = (host for host in shares.by_host if inventory.as_written(host, _OPERATIONS) == listed)
        handed_out = {} if _is_for_many_nodes(listed) else shares.handed_out(as_list(listed), alike)
        prepared = replace(prepared, shares=encode(shares), handed_out=handed_out)
    for host, own in _other_lists(inventory, listed):
        with suppress(Refusal, Invalid):
            by_host[host] = _checked(inventory, host, own)
    requests = [each.request for operations in by_host.values() for each in operations]
    if not requests:
        return prepared
    speaker = next(iter(by_host))
    cables = ask_for_cables(nodes_to_look_up(requests), inventory.variables(speaker))
    prepared = replace(prepared, cables=cables, quarantines=quarantines(requests))
    with suppress(Refusal, Invalid):
        return _with_evidence(inventory, speaker, prepared, requests)
    return prepared


def operate_switch(
    inventory: Inventory, host: str, listed: object, prepared: Preparation, shown: Shown, *, asks_first: bool
) -> SwitchResult | Waiting:
    """Carry out one switch's operations as one change. If it `asks_first`, it may wait for others to be read."""
    settings, operations = _own_operations(inventory, host, listed, prepared)
    prepared = _with_evidence(inventory, host, prepared, [each.request for each in operations])
    briefing = prepared.briefing
    all_switches = briefing.names_and_ids if briefing else partial(inventory_directory, inventory)
    switch = Switch(inventory, settings, briefing.ironic_now() if briefing else None, all_switches, prepared.run_id)
    spans_switches = any(len(operation.switches) > 1 for operation in operations)
    cables = _cables(inventory, host, operations, prepared.cables)
    intent = from_operations(operations, settings, all_switches() if spans_switches else Directory(()), cables)

    result, warnings = SwitchResult(host, Outcome.UNCHANGED), list[Problem]()
    if intent.requests and (not is_bystander(intent, cables) or _has_a_former_port(switch, intent, warnings)):
        try:
            result = switch.change(shown.added_to(intent), asks_first=asks_first)
        except MustReadOthers as others:
            return Waiting(wants=tuple(others.hosts))
    if result.changes and prepared.unread:
        warnings.append(judged_without_ironic(prepared.unread))
    return replace(
        result,
        problems=(*inventory.notices, *warnings, *result.problems),
        unmatched=tuple(unmatched(operations, settings, result.handled, cables)),
    )


def record_quarantines(inventory: Inventory, prepared: Preparation, switches: Sequence[SwitchResult]) -> Changes:
    """Write each quarantine to Ironic, or remove it, once the switches have had their turn."""
    if any(problem.code is Code.PLAN_NOT_APPROVED for switch in switches for problem in switch.problems):
        return Changes()
    variables = inventory.variables()
    recorder = QuarantineRecorder(variables, Variables(variables).get("fabric", as_text, ""), inventory.is_check)
    directory = inventory_directory(inventory)
    for name, is_held in prepared.quarantines.items():
        node = prepared.cables[name]
        if not node.uuid and all(each.has_no_port_of(name) for each in switches):
            continue
        if is_held:
            recorder.record(node, directory, [each.host for each in switches if not each.succeeded])
        else:
            recorder.remove(node, directory, [each.host for each in switches if each.has_served(node.name)])
    return Changes(
        diffs=tuple(write.diff for write in recorder.writes),
        summary=tuple(recorder.summary),
        problems=tuple(recorder.problems),
    )


def _is_for_many_nodes(listed: object) -> bool:
    return any(isinstance(each, Mapping) and each.get("nodes") for each in as_list(listed))


def _require_nodes_of_this_run(inventory: Inventory, host: str, listed: object) -> None:
    """An inventory's rackwire_nodes says which nodes are managed, and a forgotten `-e` must not shut them all."""
    if _is_for_many_nodes(listed) and inventory.is_from_inventory(host, "rackwire_nodes"):
        message = "rackwire_nodes comes from the inventory, where it does not say which nodes this run is for"
        raise Refusal(Code.INVALID_VARIABLE, message, "Name them: -e rackwire_nodes=web-01,web-02")


def _checked(inventory: Inventory, host: str, listed: object) -> list[Operation]:
    _require_nodes_of_this_run(inventory, host, listed)
    return parse_operations(listed, settings_of(inventory, host))


def _other_lists(inventory: Inventory, listed: object) -> Iterator[tuple[str, object]]:
    """The switches whose own `rackwire_operations` differ from the first one's, if that is what was `listed`."""
    if listed and listed != value_or_none(inventory, "operations"):
        return
    for host in (host for host in inventory.hosts[1:] if inventory.as_written(host, _OPERATIONS) != listed):
        with suppress(Invalid):
            if (own := inventory.variables(host, [_OPERATIONS]).get(_OPERATIONS)) and own != listed:
                yield host, own


def _identities(inventory: Inventory, hosts: Iterable[str]) -> Iterator[Identity]:
    for host in hosts:
        with suppress(Refusal, Invalid):
            yield identity_of(inventory, host)


def _with_evidence(
    inventory: Inventory, host: str, prepared: Preparation, requests: Sequence[OperationRequest]
) -> Preparation:
    """Add whose each VLAN is, if the requests need that. Without Ironic, the gate goes by the switches' markers.

    A switch whose variables are bad counts as outside the inventory, where Ironic's word for its VLANs is taken.
    """
    if prepared.briefing or not any(map(may_reach_others, requests)):
        return prepared
    directory = Directory(_identities(inventory, dict.fromkeys([*inventory_switches(inventory), host])))
    fleet, is_stale, failure = ask_for_fleet(inventory.variables(host))
    evidence = replace(evidence_for_operations(fleet, directory, settings_of(inventory, host)), is_stale=is_stale)
    briefing = Briefing(evidence=PackedEvidence.of(evidence), switch_ids=packed_ids(directory))
    return replace(prepared, briefing=briefing, unread=failure)


def _own_operations(
    inventory: Inventory, host: str, listed: object, prepared: Preparation
) -> tuple[Settings, list[Operation]]:
    """A switch checks the whole list and the fabric's networks only if `prepare` has not done that for it."""
    if (share := prepared.handed_out.get(host)) and share == listed:
        settings = own_settings(inventory, host)
        return settings, read_share(share, settings)
    _require_nodes_of_this_run(inventory, host, listed)
    numbers = decode(Shares, prepared.shares).numbers_for(host, listed)
    settings = settings_of(inventory, host) if numbers is None else own_settings(inventory, host)
    return settings, parse_operations(listed, settings, numbers)


def _cables(
    inventory: Inventory, host: str, operations: Sequence[Operation], known: Mapping[str, NodeCables]
) -> Mapping[str, NodeCables]:
    """The cables of the nodes to quarantine: as they were prepared, or else by asking now."""
    missing = [name for name in nodes_to_look_up(each.request for each in operations) if name not in known]
    return {**known, **ask_for_cables(missing, inventory.variables(host))} if missing else known


def _has_a_former_port(switch: Switch, intent: SwitchIntent, warnings: list[Problem]) -> bool:
    """Only its markers can tell. If they cannot be read, and the journal shows no such port, that is a warning."""
    try:
        with switch.driver() as driver:
            interfaces = driver.read().config.interfaces.values()
            is_final = not driver.has_pending_change()
            return has_marker_of(intent, (read_marker(each.description) for each in interfaces)) or not is_final
    except Refusal:
        return True
    except SwitchError as failure:
        journal = Recorder(switch.inventory, switch.settings).journal
        states = last_states(journal, switch.settings.fabric, switch.host).values()
        if has_marker_of(intent, (read_marker(state.description) for state in states)):
            return True
        warnings.append(unsearched(switch.host, "a former port", str(failure)))
        return False
