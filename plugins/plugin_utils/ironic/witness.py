"""Asks Ironic again, at the moment that a switch is about to change."""

from collections.abc import Collection, Mapping
from functools import cached_property

from ..model.claims import Fate, Sighting
from ..model.codec import decode
from ..model.fleet import Link
from .fleet import build_fleet, fingerprint, link_of
from .source import Source


class IronicWitness:
    def __init__(self, source: Source, sightings: str) -> None:
        self._source = source
        self._encoded_sightings = sightings

    @cached_property
    def _sightings(self) -> Mapping[str, Sighting | None]:
        return decode(dict[str, Sighting | None], self._encoded_sightings)

    def fate(self, port: str) -> Fate:
        if port in self._sightings:
            sighting = self._sightings[port]
            return Fate.MOVED if sighting and not self.has_changed(sighting.node, sighting.fingerprint) else Fate.STAYS
        if self._source.files:
            return Fate.UNLISTED
        return Fate.STAYS if self._source.api.find("ports", port) else Fate.DELETED

    def links(self) -> Collection[Link]:
        """Of every port in every shard."""
        return [link for port in self._source.api.each("ports") if (link := link_of(port))]

    def has_changed(self, node: str, as_read: str) -> bool:
        if self._source.files:
            return False
        return [fingerprint(now) for now in build_fleet(self._source.api.read_node(node))] != [as_read]
