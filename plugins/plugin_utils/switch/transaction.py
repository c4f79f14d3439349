"""One push that leaves the switch as intended or as it was, and says which."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from ..base.codes import Code
from ..base.progress import doing
from .config import SwitchConfig
from .driver import Capability, Driver, SwitchState
from .errors import Busy, Interrupted, SessionLost, SwitchError
from .plan import Plan
from .shut_meanwhile import leaving_shut, shut_by_others

_ATTEMPTS = 3
# The shortest timer is a minute. After this long, one may have run out between the read-back and the confirmation.
_SAFE_SECONDS = 45


class Outcome(StrEnum):
    UNCHANGED = "unchanged"  # there was nothing to do
    PLANNED = "planned"  # check mode
    APPLIED = "applied"
    REFUSED = "refused"  # by a guard, before the first line
    FAILED = "failed"  # before the first line
    RESTORED = "restored"
    REVERTING = "reverting"  # out of reach; it goes back by itself
    UNCONFIRMED = "unconfirmed"  # verified, then out of reach
    PARTIAL = "partial"  # it may be neither as intended nor as it was


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    cause: str = ""
    code: Code = Code.SWITCH_FAILED
    shown: SwitchConfig | None = field(default=None, compare=False, repr=False)  # if it is applied or restored


class Transaction:
    def __init__(self, driver: Driver, plan: Plan) -> None:
        self._driver = driver
        self._plan = plan
        self._lost = False
        self._started = 0.0
        self._shown: SwitchConfig | None = None  # as it was last read
        self._shut = set[str]()  # by someone else. It is kept, since the switch's own way back would bring them up

    @doing("sending the change")
    def run(self) -> Ending:
        # Not the monotonic clock, which stands still while a laptop sleeps.
        self._started = time.time()
        try:
            self._driver.push(self._plan, provisional=self._driver.family.can(Capability.TIMED_COMMIT))
            self._verify()
        except Busy as failure:
            return Ending(Outcome.FAILED, str(failure), failure.code)
        except Interrupted as failure:
            self._plan = self._plan.without(failure.unsent)
            return self._go_back(failure)
        except SwitchError as failure:
            return self._go_back(failure)
        try:
            self._confirm()
        except SwitchError as failure:
            self._lost = isinstance(failure, SessionLost)
            return self._finish(failure)
        return Ending(Outcome.APPLIED, shown=self._shown)

    def _read(self) -> SwitchConfig:
        return self._read_state().config

    @doing("reading the switch back")
    def _read_state(self) -> SwitchState:
        state = self._driver.read()
        self._shown = state.config
        self._shut.update(shut_by_others(self._plan, state.config, self._driver.family))
        return state

    def _verify(self) -> None:
        current = self._read()
        if remainder := self._plan.remainder(current):
            advice = self._plan.advice_on_lines(current)
            raise _Differs(f"{', '.join(remainder.subjects())} did not read back as intended{advice}")

    def _verify_again(self) -> None:
        if lapsed := self._plan.lapsed(self._read()):
            raise _Differs(f"{', '.join(lapsed.subjects())} did not read back as intended")

    @doing("confirming and saving the change")
    def _confirm(self) -> None:
        self._driver.confirm()
        if time.time() - self._started > _SAFE_SECONDS:
            self._verify_again()

    @doing("trying again to confirm the change")
    def _finish(self, cause: SwitchError) -> Ending:
        """Try again to confirm a change that was verified, unless the switch has gone back meanwhile."""

        def confirm() -> None:
            self._verify_again()
            self._confirm()

        failure = self._persist(confirm)
        is_refused_for_good = failure and not self._lost and self._driver.will_revert
        if isinstance(failure, _Differs) or is_refused_for_good:
            return self._go_back(cause)
        return Ending(Outcome.UNCONFIRMED, str(cause)) if failure else Ending(Outcome.APPLIED, shown=self._shown)

    @doing("putting the switch back as it was")
    def _go_back(self, cause: SwitchError) -> Ending:
        self._lost = self._lost or isinstance(cause, SessionLost)
        failure = self._persist(self._restore)
        if not failure:
            shut = ", ".join(name for name in self._plan.interfaces if name in self._shut)
            but = f"; but {shut} was shut meanwhile, and stays shut" if shut else ""
            return Ending(Outcome.RESTORED, f"{cause}{but}", shown=self._shown)
        outcome = Outcome.REVERTING if self._lost and self._driver.will_revert else Outcome.PARTIAL
        return Ending(outcome, f"{cause}; and then, going back: {failure}", failure.code)

    def _restore(self) -> None:
        self._driver.abort()
        undo = self._rollback()
        # The lock may have ended with the push, and another run may have had its turn since.
        if undo and self._driver.lock():
            undo = self._rollback()
        if undo:
            self._driver.push(undo, provisional=False)
            if left := self._rollback():
                raise SwitchError(f"{', '.join(left.subjects())} did not read back as before")

    def _rollback(self) -> Plan:
        state = self._read_state()
        return leaving_shut(self._plan, self._shut, state.dialect).rollback(state.config)

    def _persist(self, step: Callable[[], None]) -> SwitchError | None:
        """Try the step a few times, reconnecting as needed. Returns the last failure, if no attempt worked."""
        last = None
        for _ in range(_ATTEMPTS):
            try:
                if self._lost:
                    self._driver.reconnect()
                    self._lost = False
                step()
            except SwitchError as failure:
                self._lost = self._lost or isinstance(failure, SessionLost)
                last = failure
            else:
                return None
        return last


class _Differs(SwitchError):
    """The switch took every line, and yet is not as planned."""
