"""Which of `rackwire_operations` each switch has to read, so that a long list is checked once and not by all."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ..model.identity import Identity
from .from_operations import Operation, parse_checked
from .settings import Settings

# It keeps Ansible from taking a share for a mapping.
_SHARE = "share "


@dataclass(frozen=True)
class Shares:
    """Of a list that has no fault. Operations are numbered from 1."""

    checksum: str = ""  # of that list
    by_host: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    # Those on a node, or on a switch that is not in the run: only all switches together can tell that none has it.
    for_all: tuple[int, ...] = ()

    def numbers_for(self, host: str, listed: object) -> frozenset[int] | None:
        """None if the switch must read every operation, as when its variables give it another list."""
        is_known = host in self.by_host and _checksum(listed) == self.checksum
        return frozenset((*self.by_host[host], *self.for_all)) if is_known else None

    def handed_out(self, items: Sequence[object], hosts: Iterable[str]) -> dict[str, str]:
        """For each of these switches, its own items as text. There are none where that would multiply the list."""
        if len(self.for_all) * len(self.by_host) > len(items):
            return {}
        own = {host: sorted((*self.by_host[host], *self.for_all)) for host in hosts}
        return {host: _SHARE + json.dumps({f"operation {n}": items[n - 1] for n in own[host]}) for host in own}


def read_share(text: str, settings: Settings) -> list[Operation]:
    """Read what was handed out. Each operation keeps the number that it has in the whole list."""
    return parse_checked(json.loads(text.removeprefix(_SHARE)), settings)


def share_out(listed: object, operations: Sequence[Operation], switches: Iterable[Identity]) -> Shares:
    """`operations` are what `listed` was read as, and `switches` those in the run."""
    by_host: dict[str, list[int]] = {}
    hosts_named = defaultdict(list)
    for switch in switches:
        by_host[switch.host] = []
        for name in switch.names:
            hosts_named[name].append(switch.host)
    for_all = []
    for number, operation in enumerate(operations, start=1):
        if operation.switches and all(name in hosts_named for name in operation.switches):
            for host in {host for name in operation.switches for host in hosts_named[name]}:
                by_host[host].append(number)
        else:
            for_all.append(number)
    return Shares(_checksum(listed), {host: tuple(numbers) for host, numbers in by_host.items()}, tuple(for_all))


def _checksum(listed: object) -> str:
    return hashlib.sha256(ascii(listed).encode()).hexdigest()
