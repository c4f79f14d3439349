"""The switches learn of each other before any of them changes. See roles/switches/tasks/survey.yml."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ..base.packed import Packed, layered, pack
from ..model.claims import SwitchIntent
from ..model.surveys import Survey, SurveyIndex, Surveys
from ..switch.rehearsal import Rehearser, read_outside
from ..switch.result import SwitchResult
from .briefing import Briefing
from .fabric import is_a_switch
from .inventory import Inventory
from .steps import Result, Waiting, on_each
from .switch import Switch


@dataclass(frozen=True)
class Rehearsed:
    """One switch, read and planned without a write."""

    survey: Survey | None  # None if it could not be read
    wants: tuple[str, ...] = ()  # the switches on which its plan depends
    final: SwitchResult | None = None  # if it has nothing to do, or has failed


@dataclass(frozen=True)
class Shown:
    """What the switches have shown each other."""

    packed: tuple[str, ...] = ()  # surveys by host, the later over the earlier
    index: SurveyIndex = field(default_factory=SurveyIndex)
    unread: frozenset[str] = frozenset()  # switches of the run that could not be read
    finished: Mapping[str, SwitchResult] = field(default_factory=dict)  # results that need no second session

    @classmethod
    def of(cls, surveys: Mapping[str, Survey], unread: Iterable[str] = ()) -> "Shown":
        return cls((pack(surveys),) if surveys else (), SurveyIndex.of(surveys), frozenset(unread))

    def __or__(self, later: "Shown") -> "Shown":
        packed, finished = (*self.packed, *later.packed), {**self.finished, **later.finished}
        return Shown(packed, self.index | later.index, self.unread | later.unread, finished)

    def added_to(self, intent: SwitchIntent) -> SwitchIntent:
        by_host = layered(*(Packed(Survey, text) for text in self.packed))
        return replace(intent, surveys=Surveys(by_host, self.unread, index=self.index))


@dataclass(frozen=True)
class Gathered:
    shown: Shown
    wanted: tuple[str, ...]  # the switches on which any plan depends
    outside: tuple[str, ...]  # those of them that have yet to be read


def survey_switches(inventory: Inventory, briefing: Briefing, hosts: Iterable[str]) -> Shown:
    """Plan each switch alone, read those on which a plan depends, and plan again with what they have."""
    surveyed = frozenset(briefing.surveyed)
    first = on_each((host for host in hosts if host in surveyed), rehearse, inventory, briefing)
    rehearsed = {host: each for host, each in first.items() if isinstance(each, Rehearsed)}
    gathered = gather_surveys(first)
    shown = gathered.shown | read_others(inventory, briefing, gathered.outside)
    dependent = [host for host, each in rehearsed.items() if each.wants and len(surveyed) > 1]
    second = on_each(dependent, rehearse, inventory, briefing, shown)
    finished = {host: each.final for host, each in rehearsed.items() if each.final}
    return shown | gather_surveys(second).shown | Shown(finished=finished)


def read_others(inventory: Inventory, briefing: Briefing, hosts: Iterable[str]) -> Shown:
    found = on_each(hosts, read_other, inventory, briefing)
    return Shown.of({host: each for host, each in found.items() if isinstance(each, Survey)})


def rehearse(inventory: Inventory, host: str, briefing: Briefing, shown: Shown | None = None) -> Rehearsed:
    """Read and plan one switch: at first alone, and then with what the others have `shown`."""
    intent = (shown or Shown()).added_to(briefing.intent_for(host))
    intent = replace(intent, surveys=intent.surveys.for_rehearsal(is_first=shown is None))
    switch = Switch.briefed(inventory, host, briefing)
    rehearser = Rehearser(switch.report_examiner())
    result = switch.examine(intent, rehearser, is_patient=not inventory.is_check)
    return Rehearsed(rehearser.survey, tuple(rehearser.wants), result if rehearser.is_final(result) else None)


def read_other(inventory: Inventory, host: str, briefing: Briefing) -> Survey | None:
    """Read a switch that is not to be changed, and may be outside `--limit`. None if it cannot be read."""
    if not is_a_switch(inventory, host):
        return None
    switch = Switch.briefed(inventory, host, briefing)
    keeper = switch.fragment_keeper()
    with switch.driver() as driver:
        return read_outside(driver, switch.settings, switch.evidence(), keeper.last_known if keeper else None)


def gather_surveys(results: Mapping[str, Rehearsed | Survey | Result | None]) -> Gathered:
    """Collect the switches' results once for all of them.

    They may also be of a step that asks first. That has an outcome or its wants, and never a survey.
    """
    surveys: dict[str, Survey] = {}
    wanted: dict[str, None] = {}
    unread = set()
    for host, result in results.items():
        if isinstance(survey := result.survey if isinstance(result, Rehearsed) else result, Survey):
            surveys[host] = survey
        elif not isinstance(result, Waiting | SwitchResult):
            unread.add(host)
        if isinstance(result, Rehearsed | Waiting):
            wanted |= dict.fromkeys(result.wants)
    outside = tuple(host for host in wanted if host not in surveys and host not in unread)
    return Gathered(Shown.of(surveys, unread), tuple(wanted), outside)
