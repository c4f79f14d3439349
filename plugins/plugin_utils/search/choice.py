"""Whether the other switches must be searched, and which of them the run then leaves out.

- A former port is sought if a port is new to the node, or it has none of ours; while it is quarantined, and by
  `quarantine` and `lift_quarantine`; and when a deployment ends that had a tenant, or a port without a link.
- A stray cable is sought if a port lacks a link, does not hear the node, or hears only a stranger. `verify` minds the
  first two only for ports that should be in use, and `import_switches` and `rackwire_fill_links` for all.
- Both are sought if the node has no cable to the inventory's switches, or one is outside `--limit` or, in
  `apply_switches`, fails.

`verify` also reads the peer of a switch that has only its peer link left.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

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
    def to_search(self) -> tuple[str, ...]:
        if self._needs_other_leaves or any(self._may_be_elsewhere(*each) for each in self.search.nodes.items()):
            return self.search.others
        return tuple(host for host in self.search.others if host in self._needed_peers)

    @property
    def spared(self) -> list[str]:
        """The switches that are not known to have anything of the nodes."""
        return [host for host in self.search.others if not self._is_needed(host)]

    @property
    def searched(self) -> list[str]:
        return [host for host in self.spared if host in self.traces]

    def warnings(self) -> Iterator[Problem]:
        for host in (host for host in self.search.others if host in self.failures):
            what = "a former port" if self.purpose is Purpose.APPLY else "a former port or a stray cable"
            what = "a former port, a stray cable or the networks" if self._needs_other_leaves else what
            yield unsearched(host, what, self.failures[host])

    def _may_be_elsewhere(self, uuid: str, node: WantedNode) -> bool:
        own = [self.traces[host] for host in self.search.own if host in self.traces]
        # A dead switch is no sign of a stray cable. But only its markers could rule out a port to release.
        dead = frozenset() if self.purpose is Purpose.APPLY else node.switches & self.failures.keys()
        if not node.switches or node.switches - dead - self.traces.keys() or any(uuid in each.in_doubt for each in own):
            return True
        if self.purpose is Purpose.CABLES:
            return node.lacks_a_link
        is_unmarked = not (dead or any(uuid in each.marked for each in own))
        return is_unmarked or (self.purpose is Purpose.VERIFY and node.lacks_a_needed_link)

    @cached_property
    def _needs_other_leaves(self) -> bool:
        own = (self.traces[host].leaf for host in self.search.own if host in self.traces)
        return any(leaf and leaf.depends_on_others for leaf in own)

    def _is_needed(self, host: str) -> bool:
        traces = self.traces.get(host)
        return bool(traces and (traces.marked or traces.heard or host in self._needed_peers))

    @cached_property
    def _needed_peers(self) -> set[str]:
        """Those of switches that have only their peer link left, so that their servers depend on the peer."""
        outlets = ((self.traces[host].outlet, peer) for host, peer in self.search.peers.items() if host in self.traces)
        return {peer for outlet, peer in outlets if outlet and outlet.is_cut_off and outlet.has_peer_link}


def unsearched(host: str, what: str, why: str) -> Problem:
    message = f"{host} could not be searched for {what} of the named nodes: {why.rstrip('.')}"
    hint = "Ironic cables none of them to it. If one was ever there, run apply_switches for all nodes once it answers."
    return warning(Code.SWITCH_NOT_SEARCHED, None, message, hint, switch=host)
