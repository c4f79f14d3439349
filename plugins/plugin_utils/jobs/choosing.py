"""A run for some nodes leaves out the switches that have nothing of them. See roles/switches/tasks/choose.yml."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ..base.codec import encode
from ..report.results import Failed, TaskResult
from ..search.choice import Choice
from ..search.traces import Traces, read_traces
from ..search.wanted import Purpose, Search
from ..switch.errors import SwitchError
from ..switch.identity import identity_problem
from ..switch.resolve.facts import SwitchFacts
from .briefing import Briefing
from .inventory import Inventory
from .steps import on_each
from .switch import Switch


@dataclass(frozen=True, kw_only=True)
class Chosen(TaskResult):
    to_search: tuple[str, ...] = ()  # the other switches, if the nodes' own leave a doubt
    searched: tuple[str, ...] = ()  # those of the spared that were read

    def among(self, hosts: Iterable[str]) -> list[str]:
        spared = frozenset(self.spared)
        return [host for host in hosts if host not in spared]


def choose_switches(inventory: Inventory, briefing: Briefing, purpose: Purpose) -> Chosen:
    if not (search := briefing.search):
        return Chosen()
    own = on_each(search.own, look_for_nodes, inventory, briefing, search, purpose)
    doubt = weigh_traces(search, purpose, own)
    others = on_each(doubt.to_search, look_for_nodes, inventory, briefing, search, purpose)
    return weigh_traces(search, purpose, own | others)


def look_for_nodes(
    inventory: Inventory, host: str, briefing: Briefing, search: Search, purpose: Purpose
) -> Traces | Failed:
    """Read which of the nodes one switch has a marker of, or hears."""
    intent, switch = briefing.intent_for(host), Switch.briefed(inventory, host, briefing)
    try:
        with switch.driver() as driver:
            facts = SwitchFacts.of(switch.settings, driver.family, driver.read(), switch.evidence)
            # Another switch's silence must not pass for this one's.
            doubt = identity_problem(facts, driver.chassis_ids(), switch.all_switches, switch.evidence)
            if doubt and doubt.is_error:
                return Failed.because(doubt.message)
            return read_traces(driver, facts, intent, search, purpose)
    except SwitchError as failure:
        return Failed.because(str(failure))


def weigh_traces(search: Search, purpose: Purpose, found: Mapping[str, Traces | Failed]) -> Chosen:
    """Say whether the other switches must be searched, and which can be left out."""
    traces = {host: each for host, each in found.items() if isinstance(each, Traces)}
    failures = {host: each.message for host, each in found.items() if isinstance(each, Failed)}
    choice = Choice(search, purpose, traces, failures)
    return Chosen(
        to_search=choice.to_search,
        spared=tuple(choice.spared),
        searched=tuple(choice.searched),
        leaves=tuple(encode(leaf) for host in choice.searched if (leaf := traces[host].leaf)),
        problems=tuple(choice.warnings()),
    )
