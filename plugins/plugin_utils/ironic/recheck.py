"""Asks Ironic again, at the moment that a switch is about to change."""

from collections.abc import Collection, Mapping

from ..model.claims import Whereabouts
from ..model.evidence import Evidence
from ..model.fleet import Link
from .fleet import build_fleet, fingerprint, link_of
from .source import Source

# Listing this many ports, with their nodes, costs Ironic about as much as the three requests for a single node.
_PORTS_FOR_ONE_NODE = 50


class IronicRecheck:
    def __init__(self, source: Source, evidence: Evidence) -> None:
        self._source = source
        self.evidence = evidence

    def whereabouts(self, port: str) -> Whereabouts:
        if as_read := self.evidence.ports.get(port):
            if not (as_read.host or as_read.outside_switch):
                return Whereabouts.UNCABLED
            node = self.evidence.nodes.get(as_read.node)
            has_moved = (
                as_read.host and node and node.fingerprint and not self.changed({as_read.node: node.fingerprint})
            )
            return Whereabouts.MOVED if has_moved else Whereabouts.STAYS
        if self._source.files:
            return Whereabouts.UNLISTED
        if self._source.api.find("ports", port):
            return Whereabouts.STAYS
        return Whereabouts.DELETED if self._source.api.sees_everything else Whereabouts.UNSEEN

    def links(self) -> Collection[Link]:
        """List the cable of every port, in every shard."""
        return [link for port in self._source.api.each("ports") if (link := link_of(port))]

    def changed(self, as_read: Mapping[str, str]) -> set[str]:
        """Those of the nodes, by UUID, whose fingerprint is no longer as it was read."""
        if self._source.files:
            return set()
        api = self._source.api
        is_much_of_the_fleet = len(as_read) > 1 and len(self.evidence.ports) <= len(as_read) * _PORTS_FOR_ONE_NODE
        reads = [api.read()] if is_much_of_the_fleet else map(api.read_node, as_read)
        now = {node.uuid: fingerprint(node) for read in reads for node in build_fleet(read) if node.uuid in as_read}
        return {node for node, then in as_read.items() if now.get(node) != then}
