"""`change_ports`, `quarantine` and `lift_quarantine`: single operations, which must work without Ironic too."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial

from ..base.codes import Code
from ..base.problems import Invalid, Problem, Refusal
from ..base.values import as_list, as_text
from ..base.variables import Variables
from ..intent.directory import Directory, PackedDirectory
from ..intent.evidence import judged_without_ironic
from ..intent.from_fleet import evidence_for_operations
from ..intent.from_operations import Operation, from_operations, parse_operations, unmatched
from ..intent.quarantine import NodeCables, may_reach_others, nodes_to_look_up, quarantines
from ..intent.settings import Settings
from ..intent.shares import Shares, share_out
from ..ironic.cables import ask_for_cables, ask_for_fleet
from ..ironic.quarantine import QuarantineRecorder
from ..model.catalog import PackedCatalog
from ..model.claims import OperationRequest
from ..model.identity import Identity
from ..model.packed_evidence import PackedEvidence
from ..networks.design import Design
from ..search.bystanders import is_bystander
from ..switch.converge import MustReadOthers
from ..switch.result import SwitchResult
from ..switch.transaction import Outcome
from .briefing import Briefing
from .fabric import identity_of, inventory_directory, inventory_switches, own_settings, settings_of
from .former_ports import FormerPorts
from .inventory import Inventory, value_or_none
from .peer import follow_peer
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
    shares: Shares = field(default_factory=Shares)
    # The switches that must be given their list, or None for all. For the others, the shares' token will do.
    with_own_list: tuple[str, ...] | None = None
    directory: PackedDirectory | None = None  # if there is no briefing to have it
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
        has_own_list = prepared.with_own_list is None or host in prepared.with_own_list
        own = listed(host) if has_own_list else prepared.shares.token
        return operate_switch(inventory, host, own, prepared, shown or Shown(), asks_first=shown is None)

    prepared = prepare(inventory, listed(inventory.hosts[0]))
    first = on_each(inventory.hosts, for_switch, inventory, prepared, None)
    gathered = gather_surveys(first)
    shown = read_others(inventory, prepared.briefing or Briefing(), gathered.outside)
    waiting = [host for host, result in first.items() if isinstance(result, Waiting)]
    later = on_each(waiting, for_switch, inventory, prepared, shown)
    results = switch_results((first | later).values())
    briefing = prepared.briefing or Briefing()
    peers = {each.host: attempt(follow_peer, inventory, each.for_peer, briefing) for each in results if each.for_peer}
    recorded = attempt(record_quarantines, inventory, prepared, results) if prepared.quarantines else Changes()
    return conclude(inventory, first, later, peers, recorded)


def prepare(inventory: Inventory, listed: object) -> Preparation:
    """Check the list once, share it out, and ask Ironic about its nodes and their tenants.

    To fail here would end the run for every switch, so each is left to say for itself what is wrong.
    """
    first, prepared = inventory.hosts[0], Preparation(run_id=inventory.run_id)
    others, by_host = _other_lists(inventory, listed), {}
    for host, own in {first: listed, **(others or {})}.items():
        with suppress(Refusal, Invalid):
            by_host[host] = _checked(inventory, host, own) if own else []
    requests = [each.request for operations in by_host.values() for each in operations]
    if not requests:
        return prepared
    speaker = next(host for host, operations in by_host.items() if operations)
    cables = _ask_for_cables(inventory, speaker, nodes_to_look_up(requests))
    prepared = replace(prepared, cables=cables, quarantines=quarantines(requests))
    if speaker == first:
        switches = {each.host: each for each in _identities(inventory, inventory.hosts)}
        prepared = replace(prepared, shares=share_out(listed, by_host[first], switches.values(), cables))
        if others is not None and not _is_for_many_nodes(listed):
            with_own_list = (host for host in inventory.hosts if host in others or host not in switches)
            prepared = replace(prepared, with_own_list=tuple(with_own_list))
    with suppress(Refusal, Invalid):
        prepared = _with_evidence(inventory, speaker, prepared, requests)
        if len(inventory.hosts) > 1 and not prepared.briefing:
            prepared = replace(prepared, directory=PackedDirectory.of(inventory_directory(inventory)))
    return prepared


def operate_switch(
    inventory: Inventory, host: str, listed: object, prepared: Preparation, shown: Shown, *, asks_first: bool
) -> SwitchResult | Waiting:
    """Carry out one switch's operations as one change. If it `asks_first`, it may wait for others to be read."""
    settings, operations, former_ports = _own_operations(inventory, host, listed, prepared)
    prepared = _with_evidence(inventory, host, prepared, [each.request for each in operations])
    briefing = prepared.briefing
    settings = replace(settings, catalog=briefing.catalog.unpacked()) if briefing else settings
    directory = briefing.directory if briefing else prepared.directory
    all_switches = directory.unpacked if directory else partial(inventory_directory, inventory)
    switch = Switch(inventory, settings, briefing.ironic_now() if briefing else None, all_switches, prepared.run_id)
    needs_peer = (briefing and settings.pairs) or any(len(operation.switches) > 1 for operation in operations)
    cables = _cables(inventory, host, operations, prepared.cables)
    intent = from_operations(operations, settings, all_switches() if needs_peer else Directory(()), cables)

    result, warnings = SwitchResult(host, Outcome.UNCHANGED), list[Problem]()
    if intent.requests and (not is_bystander(intent, cables) or former_ports.has_any(intent, warnings)):
        try:
            is_peer_in_run = bool(intent.peer and intent.peer.host in inventory.hosts_at_start)
            result = switch.change(shown.added_to(intent), asks_first=asks_first, leads_peer=is_peer_in_run)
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


def _other_lists(inventory: Inventory, listed: object) -> dict[str, object] | None:
    """The switches whose own `rackwire_operations` differ from the first one's, each with its list if that renders.

    None if the first one's is not what was `listed`.
    """
    if listed and listed != value_or_none(inventory, "operations"):
        return None
    others: dict[str, object] = {}
    # A template may give each switch another list.
    for host in (host for host in inventory.hosts[1:] if not inventory.is_written_as(host, _OPERATIONS, listed)):
        own = None
        with suppress(Invalid):
            own = inventory.variables(host, [_OPERATIONS]).get(_OPERATIONS)
        if own != listed:
            others[host] = own
    return others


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
    settings = settings_of(inventory, host)
    evidence = replace(evidence_for_operations(fleet, directory, settings), is_stale=is_stale)
    catalog = PackedCatalog.of(settings.design.on(directory.switches.values()).catalog)
    briefing = Briefing(evidence=PackedEvidence.of(evidence), catalog=catalog, directory=PackedDirectory.of(directory))
    return replace(prepared, briefing=briefing, unread=failure)


def _own_operations(
    inventory: Inventory, host: str, listed: object, prepared: Preparation
) -> tuple[Settings, list[Operation], FormerPorts]:
    """A switch checks the whole list and the fabric's networks only if `prepare` has not done that for it."""
    _require_nodes_of_this_run(inventory, host, listed)
    shares = prepared.shares
    numbers = shares.numbers_for(host, listed)
    settings = settings_of(inventory, host) if numbers is None else own_settings(inventory, host)
    former_ports = FormerPorts(Switch(inventory, settings, None, partial(inventory_directory, inventory)))
    if numbers is None:
        return settings, parse_operations(listed, settings), former_ports
    if shares.depend_on_markers:
        numbers |= shares.numbers_marked(former_ports.markers)
    return settings, shares.read(numbers, settings), former_ports


def _cables(
    inventory: Inventory, host: str, operations: Sequence[Operation], known: Mapping[str, NodeCables]
) -> Mapping[str, NodeCables]:
    """The cables of the nodes to quarantine: as they were prepared, or else by asking now."""
    names = nodes_to_look_up(each.request for each in operations)
    missing = [name for name in names if name not in known]
    cables = {name: known[name] for name in names if name in known}
    return cables | _ask_for_cables(inventory, host, missing) if missing else cables


def _ask_for_cables(inventory: Inventory, host: str, names: Sequence[str]) -> dict[str, NodeCables]:
    @cache
    def design() -> Design:
        return settings_of(inventory, host).design.on(_identities(inventory, inventory_switches(inventory)))

    return ask_for_cables(names, inventory.variables(host), design)
