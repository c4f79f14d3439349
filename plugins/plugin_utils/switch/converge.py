"""The one path that every entry point takes on a switch: read, propose, guard, push, read back."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Protocol

from ..base.codes import Code
from ..base.problems import Problem, Refusal, error, warning
from ..base.progress import doing
from ..intent.directory import Directory
from ..intent.settings import Settings
from ..model.claims import NodesIntent, SwitchIntent, Whereabouts
from ..model.evidence import Evidence
from ..model.fleet import Link
from ..model.last_known import LastKnown
from ..model.states import State
from ..model.surveys import Surveys
from .altered import altered_descriptions
from .approval import refusals
from .config import SwitchConfig
from .describing import as_wholly_held_back, describe
from .driver import Driver
from .erased import erased_markers
from .errors import Rejected, SwitchError
from .finality import await_final_state
from .halves import pair_halves
from .identity import identity_problem, port_id_problems
from .proposal import Proposal, propose
from .rehearsal import switches_to_read
from .resolve.facts import SwitchFacts
from .resolve.sweep import strays
from .result import PairHalf, SwitchResult
from .stale import stale_problems
from .surveying import sharing_warnings
from .transaction import Ending, Outcome, Transaction
from .uncommitted import uncommitted_problems
from .unsaved import has_unsaved_work, only_shuts, unsaveable_work, unsaved_markers

_ENDINGS = {
    Outcome.FAILED: ("was not changed", SwitchError.hint),
    Outcome.RESTORED: ("is back as it was", SwitchError.hint),
    Outcome.REVERTING: ("is out of reach, and ends as it was by itself", "Run again after rackwire_revert_minutes."),
    Outcome.UNCONFIRMED: (
        "read back as intended, but that could not be confirmed and saved, so it may go back to how it was",
        "Mend the cause, and run again to finish the job.",
    ),
    Outcome.PARTIAL: (
        "may be partly changed",
        "Run again when it answers: the next run converges from there.",
    ),
}


class LiveIronic(Protocol):
    """Ironic, as it was read and as it is now. Each method may raise Refusal."""

    @property
    def evidence(self) -> Evidence:
        """What it showed when it was read for the intent."""

    def whereabouts(self, port: str) -> Whereabouts:
        """What became of the port with this UUID."""

    def links(self) -> Collection[Link]:
        """The cable of every port, in every shard."""

    def changed(self, as_read: Mapping[str, str]) -> Collection[str]:
        """Those of the nodes, by UUID, that no longer have these fingerprints."""


class MustReadOthers(Exception):
    """A tentative plan depends on switches that have not been read, so nothing was changed."""

    def __init__(self, hosts: Sequence[str]) -> None:
        super().__init__(hosts)
        self.hosts = hosts


# Adds to a result, while the session is still open.
Examiner = Callable[[Driver, Proposal, SwitchResult], SwitchResult]
# Tells for each unmanaged port that an import would leave out, why.
ImportObstacles = Callable[[SwitchFacts, SwitchIntent], Mapping[str, Problem]]


def converge(
    driver: Driver,
    intent: SwitchIntent,
    settings: Settings,
    ironic_now: LiveIronic | None = None,
    *,
    inventory: Callable[[], Directory],
    check: bool,
    is_patient: bool = False,
    asks_first: bool = False,
    examine: Examiner | None = None,
    before_write: Callable[[SwitchResult], None] = lambda _planned: None,
    last_states: Callable[[], Mapping[str, State]] = dict,
    import_obstacles: ImportObstacles = lambda _facts, _intent: {},
    last_known: LastKnown | None = None,
) -> SwitchResult:
    """Make one switch match its intent or, with `check`, say what that would change. Failures are in the result.

    `inventory` gives every switch's identity. It is called only if this one may not be the one that was meant.
    `before_write` is told of a change that has passed every guard, before any of it is sent.
    A check that `is_patient` waits out a pending timer, as the run that it rehearses will.
    A run that `asks_first` raises MustReadOthers if its plan depends on other switches.
    `last_states` gives the interfaces as the journal has them.
    `last_known` is how runs last left a switch that has a fragment. It must have been read before the switch is.
    """
    try:
        waits = is_patient or not check
        run = _Run(driver, settings, ironic_now, inventory, check, waits, before_write, last_states, last_known)
        return run.run(intent, examine, import_obstacles, asks_first=asks_first)
    except (SwitchError, Refusal) as failure:
        return not_begun(settings.host, intent, failure)
    finally:
        # If this fails, the lock ends with its session.
        with suppress(SwitchError):
            driver.unlock()


def not_begun(host: str, intent: SwitchIntent, failure: SwitchError | Refusal) -> SwitchResult:
    """The result for a switch that failed before anything was sent to change it."""
    cause = failure.message if isinstance(failure, Refusal) else str(failure)
    problem = replace(_problem(host, Ending(Outcome.FAILED, cause, failure.code)), hint=failure.hint)
    return _untouched(host, intent, Outcome.FAILED, problem)


def _untouched(host: str, intent: SwitchIntent, outcome: Outcome, problem: Problem) -> SwitchResult:
    spanning = (request for request in intent.requests if request.spans_pair and request.channels)
    halves = (PairHalf(request.key, request.node, done=False, changed=False, was_read=False) for request in spanning)
    return SwitchResult(
        host,
        outcome,
        problems=(*intent.problems, problem),
        handled=frozenset(request.key for request in intent.requests),
        pair_halves=tuple(halves),
    )


def _problem(host: str, ending: Ending) -> Problem:
    state, hint = _ENDINGS[ending.outcome]
    return error(ending.code, None, f"{host} {state}: {ending.cause}", hint, switch=host)


def _as_read(proposal: Proposal) -> SwitchFacts:
    """The facts, without what planning has added to them."""
    return replace(proposal.facts.as_read, kept={}, held_back={})


@dataclass
class _Run:
    driver: Driver
    settings: Settings
    ironic_now: LiveIronic | None
    inventory: Callable[[], Directory]
    check: bool
    is_patient: bool
    before_write: Callable[[SwitchResult], None]
    last_states: Callable[[], Mapping[str, State]]
    last_known: LastKnown | None

    def run(
        self, intent: SwitchIntent, examine: Examiner | None, import_obstacles: ImportObstacles, *, asks_first: bool
    ) -> SwitchResult:
        proposal = self._propose(intent, asks_first=asks_first)
        result = describe(proposal, Outcome.PLANNED if self.check else Outcome.APPLIED)
        result = result.with_problems(*stale_problems(proposal))
        if not proposal.plan:
            result = self._with_bare_save(proposal, result)
        if intent.is_for_whole_switch:
            as_planned = replace(proposal.facts, config=proposal.plan.after)
            sharing = sharing_warnings(as_planned, intent.surveys)
            result = result.with_problems(*erased_markers(proposal), *sharing)
        has_work = result.outcome is not Outcome.UNCHANGED
        if (has_work or proposal.resolution.problems or examine) and (doubt := self._doubt_of_identity(proposal)):
            if doubt.is_error:
                # All else that was found is about another switch.
                return _untouched(result.host, intent, Outcome.REFUSED, doubt)
            result = result.with_problems(doubt)
        if isinstance(intent, NodesIntent) and (intent.doubted_ids or intent.may_have_unplaced_ports):
            ids = self.driver.chassis_ids()
            result = result.with_problems(*port_id_problems(proposal.facts, intent, ids, self._evidence))
        if has_work:
            result = self._guard_and_write(proposal, result)
        elif result.held_back:
            result = as_wholly_held_back(proposal, result)
        result = replace(result, pair_halves=pair_halves(proposal, result))
        if result.unmanaged:
            result = replace(result, not_importable=import_obstacles(proposal.facts, proposal.intent))
        if result.succeeded:
            result = result.with_problems(*uncommitted_problems(self.driver, proposal))
            result = result.with_problems(*unsaveable_work(proposal.facts, proposal.plan))
        return examine(self.driver, proposal, result) if examine else result

    def _propose(self, intent: SwitchIntent, *, asks_first: bool) -> Proposal:
        """A run with nothing to do takes no lock, and asks neither for LLDP nor for Ironic again."""
        await_final_state(self.driver, self.settings.safety.lock_seconds if self.is_patient else None)
        proposal = self._read_and_plan(replace(intent, surveys=Surveys(is_tentative=True)) if asks_first else intent)
        if asks_first and (hosts := switches_to_read(proposal)):
            raise MustReadOthers(hosts)
        if asks_first and proposal.wanted.plan:
            proposal = propose(intent, _as_read(proposal))
        if proposal.wanted.plan:
            proposal = self._lock_and_plan_again(proposal)
        return self._double_check(proposal) if proposal.wanted.plan or proposal.facts.kept else proposal

    def _read_and_plan(self, intent: SwitchIntent) -> Proposal:
        facts = SwitchFacts.of(self.settings, self.driver.family, self.driver.read(), self._evidence)
        facts = replace(facts, last_states=cache(self.last_states), last_known=self.last_known)
        return propose(intent, self._with_aliases(intent, self._with_whereabouts(intent, facts)))

    def _saved_config(self) -> SwitchConfig | None:
        """The saved configuration, if the switch shows one. Without it more counts as a loss, which is safe."""
        try:
            saved = self.driver.saved()
        except Rejected:
            return None
        return saved.config if saved else None

    def _doubt_of_identity(self, proposal: Proposal) -> Problem | None:
        return identity_problem(proposal.facts.as_read, self.driver.chassis_ids(), self.inventory, self._evidence)

    def _with_whereabouts(self, intent: SwitchIntent, facts: SwitchFacts) -> SwitchFacts:
        """Ask Ironic what became of the ports that our markers name, and that the intent does not."""
        if not (self.ironic_now and isinstance(intent, NodesIntent)):
            return facts
        whereabouts = {uuid: self.ironic_now.whereabouts(uuid) for uuid in sorted(strays(facts, intent))}
        claimed = []
        if intent.sweep and Whereabouts.DELETED in whereabouts.values():
            here = Directory([self.settings.identity])
            claimed = [link.port_id for link in self.ironic_now.links() if here.find(link)]
        as_read = {uuid: self.ironic_now.evidence.ports.get(uuid) for uuid in whereabouts}
        switches = {uuid: port.host or port.outside_switch for uuid, port in as_read.items() if port}
        elsewhere = frozenset(uuid for uuid, switch in switches.items() if switch not in (None, self.settings.host))
        return replace(facts, whereabouts=whereabouts, claimed_elsewhere=claimed, cabled_elsewhere=elsewhere)

    def _with_aliases(self, intent: SwitchIntent, facts: SwitchFacts) -> SwitchFacts:
        """Ask the switch for its ports' aliases, which is slow, only if Ironic names a port by one."""
        port_ids = [claim.port_id or "" for request in intent.requests for claim in request.ports]
        if any(map(facts.family.naming.is_alias, (*port_ids, *facts.claimed_elsewhere))):
            return replace(facts, aliases=self.driver.port_aliases())
        return facts

    def _lock_and_plan_again(self, proposal: Proposal) -> Proposal:
        """Take the switch's lock, if it has one. Whoever had it before us may have changed the switch."""
        return self._read_and_plan(proposal.intent) if not self.check and self.driver.lock() else proposal

    def _double_check(self, proposal: Proposal) -> Proposal:
        """Plan once more, with what is heard on the ports about to change, and without nodes that have moved."""
        wanted, facts = proposal.wanted, _as_read(proposal)
        changing = [*dict.fromkeys([*wanted.plan.interfaces, *proposal.plan.interfaces, *proposal.facts.kept])]
        neighbours = self.driver.neighbours([name for name in changing if name in facts.config.interfaces])
        facts = replace(facts, neighbours=neighbours, heard=self._heard(wanted))
        if (wanted.judgement.losses or facts.heard) and (saved := self._saved_config()):
            facts = replace(facts, unsaved_markers=unsaved_markers(facts, saved))
        intent = self._without_moved_nodes(proposal)
        return proposal if intent is proposal.intent and facts == _as_read(proposal) else propose(intent, facts)

    def _heard(self, proposal: Proposal) -> frozenset[str]:
        """The ports that look free, and on which something has spoken. Without a MAC table, anything may have."""
        facts = proposal.facts
        ports = (port for port in facts.config.interfaces.values() if port.enabled and not port.is_channel)
        free = frozenset(port.name for port in ports if not ((marker := facts.marker(port)) and marker.kind))
        if not proposal.would_lose_more(free):
            return frozenset()
        status = self.driver.status(facts.as_read.config)
        learned = [port for mac, port in status.macs.items() if mac not in status.noted]
        if status.unread and not learned:
            return frozenset(filter(facts.config.switching_of, free if status.up is None else free & status.up))
        return free.intersection(learned)

    def _without_moved_nodes(self, proposal: Proposal) -> SwitchIntent:
        """Leave alone the nodes that have changed in Ironic: a run that knew better may just have configured them."""
        intent, host = proposal.intent, self.settings.host
        if self.check or not (self.ironic_now and isinstance(intent, NodesIntent)):
            return intent
        changing = {
            each.resolution.reasons[name].node for each in (proposal, proposal.wanted) for name in each.plan.interfaces
        }
        changing.update(objection.node for objection in proposal.facts.kept.values())
        as_read = {each.key: each.fingerprint for each in intent.requests if each.fingerprint and each.node in changing}
        if not (as_read and (moved := self.ironic_now.changed(as_read))):
            return intent
        message = f"skipped on {host}, because it changed in Ironic during this run"
        skipped = (
            warning(Code.IRONIC_CHANGED, each.node, message, "The next run takes it up.", switch=host)
            for each in intent.requests
            if each.key in moved
        )
        requests = tuple(each.left_alone() if each.key in moved else each for each in intent.requests)
        return replace(intent, requests=requests, problems=(*intent.problems, *skipped), outdated=frozenset(moved))

    def _with_bare_save(self, proposal: Proposal, result: SwitchResult) -> SwitchResult:
        """With nothing to change, plan to save if a reboot would lose any of our work."""
        facts = proposal.facts.as_read
        try:
            saved = self.driver.saved()
        except Rejected:
            if any(map(facts.marker, facts.config.interfaces.values())):
                raise
            saved = None
        needed = proposal.resolution.needed_vlans
        if not saved or not (saved.is_behind or has_unsaved_work(facts, saved.config, needed)):
            return replace(result, outcome=Outcome.UNCHANGED)
        message = f"{result.host} is as intended, but a reboot would have lost that"
        unsaved = warning(Code.UNSAVED, None, message, "A run saves the whole configuration.", switch=result.host)
        return replace(result, commands=saved.save_commands, problems=(*result.problems, unsaved))

    def _guard_and_write(self, proposal: Proposal, result: SwitchResult) -> SwitchResult:
        """The only way to a push, or to the save of work that is seen to be unsaved."""
        if problems := refusals(result, proposal.objections, self.settings.safety):
            refused = replace(result, outcome=Outcome.REFUSED, commands=(), refused_commands=result.commands)
            return refused.with_problems(*problems)
        if proposal.facts.cannot_save and not only_shuts(proposal.plan):
            raise proposal.facts.cannot_save
        if self.check:
            return result
        self.before_write(result)
        if not proposal.plan:
            with doing("saving the configuration"):
                self.driver.lock()
                self.driver.confirm()
            return result
        ending = Transaction(self.driver, proposal.plan).run()
        result = result.with_problems(*altered_descriptions(result.host, proposal.plan, ending))
        if ending.outcome is Outcome.APPLIED:
            return result
        return replace(result, outcome=ending.outcome).with_problems(_problem(result.host, ending))

    def _evidence(self) -> Evidence:
        return self.ironic_now.evidence if self.ironic_now else Evidence()
