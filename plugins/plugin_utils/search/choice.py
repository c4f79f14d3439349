"""Whether the other switches must be searched, and which of them the run then leaves out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ..base.codes import Code
from ..base.problems import Problem, warning
from .traces import Traces
from .wanted import Purpose, Search, WantedNode


@dataclass(frozen=True)
class Choice:
    search: Search
    purpose: Purpose
    traces: Mapping[str, Traces]  # of the switches that have been read
    failures: Mapping[str, str]  # of the others that were tried, why not

    @property
    def must_search(self) -> bool:
        nodes = self.search.nodes.items()
        return bool(self._needed_pairs) or any(self._may_be_elsewhere(uuid, node) for uuid, node in nodes)

    @property
    def spared(self) -> list[str]:
        """The switches that are not known to have anything of the nodes."""
        return [host for host in self.search.others if not self._is_needed(self.traces.get(host))]

    @property
    def searched(self) -> list[str]:
        return [host for host in self.spared if host in self.traces]

    def warnings(self) -> Iterator[Problem]:
        for host in (host for host in self.search.others if host in self.failures):
            what = "a former port" if self.purpose is Purpose.APPLY else "a former port or a stray cable"
            yield unsearched(host, what, self.failures[host])

    def _may_be_elsewhere(self, uuid: str, node: WantedNode) -> bool:
        own = [self.traces[host] for host in self.search.own if host in self.traces]
        if not (node.switches and node.switches <= self.traces.keys()) or any(uuid in each.in_doubt for each in own):
            return True
        if self.purpose is Purpose.CABLES:
            return node.lacks_a_link
        is_unmarked = not any(uuid in each.marked for each in own)
        return is_unmarked or (self.purpose is Purpose.VERIFY and node.lacks_a_needed_link)

    def _is_needed(self, traces: Traces | None) -> bool:
        if not traces:
            return False
        return bool(traces.marked or traces.heard or (traces.outlet and traces.outlet.pair in self._needed_pairs))

    @property
    def _needed_pairs(self) -> set[str]:
        """Those of switches that have only their peer link left, so that their servers depend on the peer."""
        outlets = (self.traces[host].outlet for host in self.search.own if host in self.traces)
        return {each.pair for each in outlets if each and each.pair and each.is_cut_off and each.has_peer_link}


def unsearched(host: str, what: str, why: str) -> Problem:
    message = f"{host} could not be searched for {what} of the named nodes: {why.rstrip('.')}"
    hint = "Ironic cables none of them to it. If one was ever there, run apply_switches for all nodes once it answers."
    return warning(Code.SWITCH_NOT_SEARCHED, None, message, hint, switch=host)
