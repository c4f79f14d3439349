"""`import_switches`: copy the settings of running servers from the switches into Ironic."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ..base.codes import Code
from ..base.problems import Refusal
from ..importing.draft import ImportDraft, as_imported, draft_import
from ..importing.finish import finish_import
from ..importing.reading import Reading, read_switch
from ..importing.trial import Trial, try_plan
from ..ironic.source import Source
from ..ironic.view import view_warnings
from ..report.results import TaskResult
from ..search.wanted import Purpose
from ..switch.driver import Driver
from ..switch.proposal import Proposal
from ..switch.result import SwitchResult
from .apply import briefing_for, read_ironic
from .briefing import Briefing
from .choosing import choose_switches
from .fabric import gather
from .inventory import Inventory
from .steps import Changes, on_each, parted
from .summary import Report, conclude
from .surveys import Shown, survey_switches
from .switch import Switch

_Found = TypeVar("_Found")


@dataclass(frozen=True)
class Drafted:
    draft: ImportDraft
    briefing: Briefing  # as if Ironic had the draft's settings, for the switches that must try it


def import_switches(inventory: Inventory) -> Report:
    """A node is imported only if the next `apply_switches` would then change nothing but its descriptions."""
    briefing = read_ironic(inventory)
    chosen = choose_switches(inventory, briefing, Purpose.CABLES)
    readings = on_each(chosen.among(inventory.hosts), read_interfaces, inventory, briefing)
    drafted = draft_writes(inventory, readings, chosen.searched)
    hosts = [host for host in inventory.hosts if host in drafted.briefing.intents]
    shown = survey_switches(inventory, drafted.briefing, hosts)
    trials = on_each(hosts, try_draft, inventory, drafted.briefing, shown)
    return conclude(inventory, write_draft(inventory, drafted.draft, drafted.briefing.source, trials), chosen)


def read_interfaces(inventory: Inventory, host: str, briefing: Briefing) -> Reading | TaskResult:
    """Read what one switch has on each interface, or say why it cannot be read."""
    return _find(inventory, host, briefing, Shown(), read_switch)


def draft_writes(
    inventory: Inventory, readings: Mapping[str, Reading | TaskResult], searched: Sequence[str]
) -> Drafted:
    """Work out what Ironic lacks. The `searched` switches have no reading, because they hear none of the nodes."""
    fabric = gather(inventory)
    _require_writable(inventory, fabric.source)
    if fabric.scope.phase:
        message = "rackwire_phase is set, but only the settings of running servers are imported"
        raise Refusal(Code.INVALID_VARIABLE, message, "Leave it out.")
    read, unread = parted(readings)
    records, source = fabric.read(), fabric.source
    draft = draft_import(records, read, fabric.directory, fabric.scope, fabric.design, source.inspected_links, searched)
    problems = (*inventory.notices, *view_warnings(source), *unread, *draft.problems)
    intent = fabric.intent(as_imported(records, draft.nodes))
    peers = {host: each.peer.host for host, each in intent.switches.items() if each.peer and each.peer.shares_vnis}
    nodes = (replace(node, peers=frozenset(filter(None, map(peers.get, node.hosts)))) for node in draft.nodes)
    draft = replace(draft, nodes=tuple(nodes))
    hosts = {host for node in draft.nodes for host in node.hosts | node.peers}
    intent = replace(
        intent,
        switches={host: each for host, each in intent.switches.items() if host in hosts},
        evidence=replace(intent.evidence, is_stale=source.is_stale()),
    )
    return Drafted(replace(draft, problems=problems), briefing_for(inventory, fabric, intent))


def try_draft(inventory: Inventory, host: str, briefing: Briefing, shown: Shown) -> Trial | TaskResult:
    """Plan one switch as if Ironic had the settings, or say why it cannot be planned."""
    return _find(inventory, host, briefing, shown, lambda _driver, proposal, _result: try_plan(proposal))


def write_draft(
    inventory: Inventory, draft: ImportDraft, source: Source, trials: Mapping[str, Trial | TaskResult]
) -> Changes:
    """Write the nodes that every one of their switches has agreed to."""
    _require_writable(inventory, source)
    tried, untried = parted(trials)
    imported = finish_import(draft, tried, None if inventory.is_check else source.api)
    return Changes(
        diffs=tuple(write.diff for write in imported.writes),
        summary=(imported.summary(check=inventory.is_check), *imported.baseline, *draft.overlay),
        problems=(*untried, *imported.problems),
    )


def _find(
    inventory: Inventory,
    host: str,
    briefing: Briefing,
    shown: Shown,
    look: Callable[[Driver, Proposal, SwitchResult], _Found],
) -> _Found | TaskResult:
    intent, found = shown.added_to(briefing.intent_for(host)), list[_Found]()

    def examine(driver: Driver, proposal: Proposal, result: SwitchResult) -> SwitchResult:
        found.append(look(driver, proposal, result))
        return result

    problems = Switch.briefed(inventory, host, briefing).examine(intent, examine).problems
    return found[0] if found else TaskResult(problems=tuple(each for each in problems if each not in intent.problems))


def _require_writable(inventory: Inventory, source: Source) -> None:
    if source.files and not inventory.is_check:
        raise Refusal(Code.READ_ONLY_SOURCE, "import_switches cannot write to export files", "Use the API, or --check.")
