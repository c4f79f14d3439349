"""Everything that is known of one switch before any claim is granted."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ...model.claims import Fate
from ...model.marker import Marker, read_marker
from ...model.portnames import may_be_same, split_name
from ...model.problems import Refusal, quoted
from ...model.settings import Settings
from ..config import Gateway, Interface, Neighbour
from ..driver import SwitchState


@dataclass(frozen=True)
class Site:
    settings: Settings
    state: SwitchState
    indexes: Mapping[str, str] = field(default_factory=dict)
    neighbours: Mapping[str, Sequence[Neighbour]] = field(default_factory=dict)
    fates: Mapping[str, Fate] = field(default_factory=dict)  # by Ironic port UUID
    claimed_elsewhere: Collection[str] = ()  # port IDs that any Ironic port names on this switch, as of now

    def marker(self, interface: Interface | Gateway) -> Marker | None:
        """Only this fabric's."""
        marker = read_marker(interface.description)
        return marker if marker and marker.fabric == self.settings.fabric else None

    def find(self, port_id: str) -> str | None:
        """The switch's own name for a long name, a short name or an index."""
        kind, position = split_name(port_id)
        if not kind:
            return self.indexes.get(position)
        found = [name for name in self._by_position[position] if may_be_same(name, port_id)]
        exact = [name for name in found if split_name(name)[0] == kind]
        return (exact or found)[0] if len(exact or found) == 1 else None

    def must_find(self, port_id: str) -> str:
        if name := self.find(port_id):
            return name
        similar = " or ".join(self._by_position[split_name(port_id)[1]])
        raise Refusal(
            f"{self.settings.host} has no port {quoted(port_id)}",
            f"Did you mean {similar}?" if similar else "Check the port's name, and that this is the right switch.",
        )

    @cached_property
    def _by_position(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self.state.config.interfaces:
            names[split_name(name)[1]].append(name)
        return names
