"""Which switches a run has not heard from, and whether a link from NetBox must wait for them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..model.strangers import some_of


@dataclass(frozen=True)
class Coverage:
    in_run: Collection[str]
    awaited: Sequence[str] = ()  # the inventory's unread switches, but for those in rackwire_unread_switches

    @cached_property
    def unread(self) -> str:
        return f"{some_of(self.awaited)} {'was' if len(self.awaited) == 1 else 'were'} not read"

    @cached_property
    def hint(self) -> str:
        is_limited = any(host not in self.in_run for host in self.awaited)
        first = "Run update_ironic without --limit or job slices" if is_limited else "Run again once all can be read"
        return f"{first}. If a switch is out of service, add it to rackwire_unread_switches."
