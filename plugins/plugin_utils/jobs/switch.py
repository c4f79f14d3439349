"""One switch in a run: its session, its turn and its entry in the journal, around `converge`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from ..base.paths import lock_folder
from ..base.problems import Refusal
from ..fragments.keeper import FragmentKeeper
from ..importing.foresight import import_obstacles
from ..intent.directory import Directory
from ..intent.settings import Settings
from ..journal.served import last_states
from ..model.claims import SwitchIntent, UndoIntent
from ..model.evidence import Evidence
from ..switch.converge import Examiner, LiveIronic, converge, not_begun
from ..switch.driver import Driver
from ..switch.errors import SwitchError
from ..switch.leading import with_work_for_peer
from ..switch.overview import with_overview
from ..switch.proposal import Proposal
from ..switch.result import SwitchResult
from ..verify.panel import with_panel
from .briefing import Briefing
from .fabric import own_settings
from .inventory import Inventory, variable
from .recording import Recorder
from .turns import turn


@dataclass(frozen=True)
class Switch:
    inventory: Inventory
    settings: Settings
    ironic_now: LiveIronic | None
    all_switches: Callable[[], Directory]  # asked only if this one may not be the one that was meant
    run_id: str | None = None  # of an earlier step, if the change goes by that and not by this one's

    @classmethod
    def briefed(cls, inventory: Inventory, host: str, briefing: Briefing) -> Self:
        settings = replace(own_settings(inventory, host), catalog=briefing.catalog.unpacked())
        return cls(inventory, settings, briefing.ironic_now(), briefing.directory.unpacked)

    @property
    def host(self) -> str:
        return self.settings.host

    def evidence(self) -> Evidence:
        return self.ironic_now.evidence if self.ironic_now else Evidence()

    def change(
        self,
        intent: SwitchIntent,
        *,
        asks_first: bool = False,
        leads_peer: bool = False,
        ironic_call: str | None = None,
    ) -> SwitchResult:
        """Make it match the intent, or in check mode plan that. If it `asks_first`, it may raise MustReadOthers.

        If it `leads_peer`, the caller must carry out the result's `for_peer`.
        """
        check, examiner = self.inventory.is_check, self.report_examiner()
        if leads_peer and intent.peer and intent.peer.shares_vnis:
            intent = replace(intent, peer=replace(intent.peer, is_in_run=True))
            examiner = partial(with_work_for_peer, self.run_id or self.inventory.run_id, examiner)
        return self._converge(intent, examiner, check=check, asks_first=asks_first, call=ironic_call)

    def examine(self, intent: SwitchIntent, examiner: Examiner, *, is_patient: bool = False) -> SwitchResult:
        """Plan and examine it, and change nothing. If it `is_patient`, it first waits out a pending timer."""
        return self._converge(intent, examiner, check=True, is_patient=is_patient)

    def report_examiner(self, with_ports: Examiner = with_panel) -> Examiner | None:
        """A report shows every port, tenant and VNI, so they are listed only if there is to be one."""
        has_report = variable(self.inventory, "report_file", self.host).is_set("report_file")
        return partial(_in_turn, with_ports, with_overview) if has_report else None

    def append_interrupted(self) -> None:
        """Put the changes of killed runs in the journal, as `change` does before its own."""
        if not self.inventory.is_check:
            Recorder(self.inventory, self.settings).append_interrupted()

    def fragment_keeper(self) -> FragmentKeeper | None:
        """It reads the fragment as it is made, which must be before the switch is read."""
        folder = self.settings.fragment_dir
        return (
            FragmentKeeper(folder, self.settings, Recorder(self.inventory, self.settings).journal) if folder else None
        )

    @contextmanager
    def driver(self) -> Iterator[Driver]:
        with self.inventory.switch_connection(self.host) as (family, transport):
            yield family.connect(transport, self.settings.safety)

    def _converge(
        self,
        intent: SwitchIntent,
        examiner: Examiner | None,
        *,
        check: bool,
        is_patient: bool = False,
        asks_first: bool = False,
        call: str | None = None,
    ) -> SwitchResult:
        undoes = intent.undoes if isinstance(intent, UndoIntent) else None
        recorder = Recorder(self.inventory, self.settings, undoes, call, self.run_id)
        settings = replace(self.settings, safety=replace(self.settings.safety, change_id=recorder.change_id))
        try:
            with ExitStack() as stack:
                driver = stack.enter_context(replace(self, settings=settings).driver())
                if not check:
                    stack.enter_context(self._turn())
                    stack.enter_context(recorder).append_interrupted()
                if keeper := self.fragment_keeper():
                    examiner = partial(_in_turn, keeper.compare if check else keeper.keep, examiner)
                result = converge(
                    driver,
                    intent,
                    settings,
                    self.ironic_now,
                    inventory=self.all_switches,
                    check=check,
                    is_patient=is_patient,
                    asks_first=asks_first,
                    examine=examiner,
                    last_states=partial(last_states, recorder.journal, settings.fabric, self.host),
                    import_obstacles=import_obstacles,
                    before_write=recorder.begin,
                    last_known=keeper.last_known if keeper else None,
                )
                # Within our turn, so that one switch's entries are in the order of its changes.
                return recorder.recorded(result)
        except (SwitchError, Refusal) as failure:
            return not_begun(self.host, intent, failure)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        variables = variable(self.inventory, "lock_dir", self.host)
        folder = lock_folder(variables)
        variables.check()
        with turn(folder, self.inventory.address(self.host), self.settings.safety.lock_seconds):
            yield


def _in_turn(
    first: Examiner, second: Examiner | None, driver: Driver, proposal: Proposal, result: SwitchResult
) -> SwitchResult:
    result = first(driver, proposal, result)
    return second(driver, proposal, result) if second else result
