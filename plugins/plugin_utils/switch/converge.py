"""The one path that every entry point takes on a switch: read, resolve, plan, guard, push, read back."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Protocol

from ..intent.directory import Directory
from ..model.claims import Fate, SwitchIntent
from ..model.fleet import Link
from ..model.problems import Problem, Refusal, error, warning
from ..model.settings import Settings
from .config import Gateway, Interface
from .driver import Driver, SwitchError
from .plan import Plan, plan
from .resolve.resolve import Resolution, resolve
from .resolve.site import Site
from .resolve.sweep import strays
from .result import PairHalf, SwitchResult, diffs_of
from .transaction import Ending, Outcome, Transaction

_RUN_AGAIN = "Mend the cause, and run again."
_ENDINGS = {
    Outcome.FAILED: ("was not changed", _RUN_AGAIN),
    Outcome.RESTORED: ("is back as it was", _RUN_AGAIN),
    Outcome.REVERTING: ("is out of reach, and ends as it was by itself", "Run again after rackwire_revert_minutes."),
    Outcome.UNCONFIRMED: (
        "read back as intended, but that could not be confirmed and saved, so it may go back to how it was",
        "Run again when it answers, to finish the job.",
    ),
    Outcome.PARTIAL: (
        "may be partly changed; nothing was saved",
        "Run again when it answers: the next run converges from there.",
    ),
}


class Witness(Protocol):
    """Ironic as it is now. Each method may raise Refusal."""

    def fate(self, port: str) -> Fate: ...

    def links(self) -> Collection[Link]: ...

    def changed(self, as_read: Mapping[str, str]) -> Collection[str]: ...


# Adds to a result, while the session is still open.
Examiner = Callable[[Driver, Site, Resolution, SwitchResult], SwitchResult]


def converge(
    driver: Driver,
    intent: SwitchIntent,
    settings: Settings,
    witness: Witness | None = None,
    *,
    check: bool,
    examine: Examiner | None = None,
) -> SwitchResult:
    try:
        site, resolution, result = _Run(driver, intent, settings, witness, check).run()
        return examine(driver, site, resolution, result) if examine else result
    except (SwitchError, Refusal) as failure:
        return not_begun(settings.host, intent, failure)
    finally:
        # A lock also ends with its session.
        with suppress(SwitchError):
            driver.unlock()


def not_begun(host: str, intent: SwitchIntent, failure: SwitchError | Refusal) -> SwitchResult:
    cause, hint = (failure.message, failure.hint) if isinstance(failure, Refusal) else (str(failure), _RUN_AGAIN)
    problem = replace(_problem(host, Ending(Outcome.FAILED, cause)), hint=hint)
    handled = frozenset(request.key for request in intent.requests)
    return SwitchResult(host, Outcome.FAILED, problems=(*intent.problems, problem), handled=handled)


def _problem(host: str, ending: Ending) -> Problem:
    state, hint = _ENDINGS[ending.outcome]
    return error(None, f"{host} {state}: {ending.cause}", hint)


class _Run:
    def __init__(
        self, driver: Driver, intent: SwitchIntent, settings: Settings, witness: Witness | None, check: bool
    ) -> None:
        self.driver = driver
        self.intent = intent
        self.settings = settings
        self.witness = witness
        self.check = check

    def run(self) -> tuple[Site, Resolution, SwitchResult]:
        # A run with nothing to do takes no lock, and asks neither for LLDP nor for Ironic again.
        site = self._look()
        resolution, changes = self._plan(site)
        if changes and not self.check and self.driver.lock():
            site = self._look()
            resolution, changes = self._plan(site)
        if changes:
            site = replace(site, neighbours=self.driver.neighbours(changes.interfaces))
            self._skip_moved_nodes(resolution, changes)
            resolution, changes = self._plan(site)

        dialect = site.state.dialect
        result = SwitchResult(
            host=self.settings.host,
            outcome=Outcome.PLANNED if self.check else Outcome.APPLIED,
            commands=tuple(dialect.render(changes)),
            changes=diffs_of(changes, resolution, dialect),
            problems=self.intent.problems + resolution.problems,
            handled=resolution.refused | {request.key for request in resolution.granted},
        )
        result = self._carry_out(result, resolution, changes) if changes else self._save_if_needed(result, site)
        return site, resolution, replace(result, pair_halves=self._pair_halves(result, resolution))

    def _look(self) -> Site:
        site = Site(self.settings, self.driver.read())
        if self.witness:
            site = replace(site, fates={uuid: self.witness.fate(uuid) for uuid in sorted(strays(site, self.intent))})
            if self.intent.sweep and Fate.DELETED in site.fates.values():
                here = Directory([self.settings.identity])
                site = replace(site, claimed_elsewhere=[at.port_id for at in self.witness.links() if here.find(at)])
        port_ids = [claim.port_id or "" for request in self.intent.requests for claim in request.ports]
        if any(port_id.isdigit() for port_id in (*port_ids, *site.claimed_elsewhere)):
            site = replace(site, indexes=self.driver.port_indexes())
        return site

    def _plan(self, site: Site) -> tuple[Resolution, Plan]:
        resolution = resolve(self.intent, site)
        return resolution, plan(site.state.config, resolution.config)

    def _skip_moved_nodes(self, resolution: Resolution, changes: Plan) -> None:
        """We may have waited for the lock while another run, which knew better, changed these very ports."""
        if self.check or not self.witness:
            return
        changing = {resolution.reasons[name].node for name in changes.interfaces}
        requests = self.intent.requests
        as_read = {each.key: each.fingerprint for each in requests if each.fingerprint and each.node in changing}
        moved = self.witness.changed(as_read) if as_read else ()
        message = f"skipped on {self.settings.host}, because it changed in Ironic during this run"
        skipped = (warning(each.node, message, "The next run takes it up.") for each in requests if each.key in moved)
        self.intent = replace(
            self.intent,
            requests=tuple(each.left_alone() if each.key in moved else each for each in requests),
            problems=(*self.intent.problems, *skipped),
        )

    def _carry_out(self, result: SwitchResult, resolution: Resolution, changes: Plan) -> SwitchResult:
        if refusals := self._refusals(result, resolution):
            return replace(result, outcome=Outcome.REFUSED, commands=(), problems=(*result.problems, *refusals))
        if self.check:
            return result
        ending = Transaction(self.driver, changes).run()
        if ending.outcome is Outcome.APPLIED:
            return result
        return replace(result, outcome=ending.outcome, problems=(*result.problems, _problem(result.host, ending)))

    def _refusals(self, result: SwitchResult, resolution: Resolution) -> list[Problem]:
        host, safety = self.settings.host, self.settings.safety
        refusals = []
        if len(resolution.resets) > safety.max_resets:
            ports = ", ".join(diff.subject for diff in result.changes if diff.subject in resolution.resets)
            message = (
                f"{host} was not changed: the run would take {len(resolution.resets)} ports off their VLANs ({ports}), "
                f"and rackwire_max_resets is {safety.max_resets}"
            )
            hint = f"Check that this is the right Ironic; if so, add -e rackwire_max_resets={len(resolution.resets)}."
            refusals.append(error(None, message, hint))
        if safety.approved_plans is not None and result.digest not in safety.approved_plans:
            message = f"{host} was not changed: its plan is now {result.digest}, which is not in rackwire_approved_plan"
            refusals.append(error(None, message, "Review it with --check --diff, and approve it anew."))
        return refusals

    def _save_if_needed(self, result: SwitchResult, site: Site) -> SwitchResult:
        """A run that was cut off between its last line and its save leaves nothing else to show for it."""
        config = site.state.config
        everything: list[Interface | Gateway] = [*config.interfaces.values(), *config.gateways.values()]
        commands = self.driver.unsaved([each for each in everything if site.marker(each)])
        if not commands:
            return replace(result, outcome=Outcome.UNCHANGED)
        if not self.check:
            self.driver.lock()
            self.driver.confirm()
        message = f"{result.host} is as intended, but a reboot would have lost that"
        return replace(
            result, commands=tuple(commands), problems=(*result.problems, warning(None, message, "This run saves it."))
        )

    def _pair_halves(self, result: SwitchResult, resolution: Resolution) -> tuple[PairHalf, ...]:
        changed = {diff.node for diff in result.changes}
        return tuple(
            PairHalf(
                request.key,
                request.node,
                done=request in resolution.granted and (result.succeeded or request.node not in changed),
                changed=result.changed and request.node in changed,
            )
            for request in self.intent.requests
            if request.spans_pair
        )
