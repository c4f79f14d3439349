"""Who has which address. Ironic has no compare-and-swap, so every reader looks for duplicates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ..model.addresses import Address
from ..model.design import Design
from ..model.problems import Problem, Refusal, error, quoted
from ..model.stored import ByNetwork, Stored
from .seats import Seat


@dataclass(frozen=True)
class Holder:
    """A node, as far as addresses go."""

    name: str
    stored: Stored = field(default_factory=Stored)
    fixed: ByNetwork = field(default_factory=dict)
    readdress: bool = False  # it gives up what no longer suits it
    how_to_ask: str | None = None  # for one that is not in Ironic

    @property
    def readdress_hint(self) -> str:
        return self.how_to_ask or f"Run update_ironic with rackwire_readdress_nodes={self.name}."


class Ledger:
    def __init__(self, design: Design, holders: Iterable[Holder], unreadable: Iterable[Address] = ()) -> None:
        self._reserved = design.reserved
        self._stored: dict[Address, list[Holder]] = defaultdict(list)
        self._fixed: dict[Address, list[str]] = defaultdict(list)
        # A stable sort: the first holder of an address is the one that keeps it.
        for holder in sorted(holders, key=lambda holder: holder.readdress):
            for address in dict.fromkeys(holder.stored):
                self._stored[address].append(holder)
        for name, wishes in design.fixed.items():
            for address in Stored(addresses=wishes):
                self._fixed[address].append(name)
        self._wishes = design.fixed
        self.taken = {*self._reserved, *self._stored, *self._fixed, *unreadable}

    def duplicates(self, holder: Holder) -> Iterator[Problem]:
        for address in () if holder.readdress else holder.stored:
            rivals = self._stored[address][:2]
            if address in self._reserved:
                message = f"its address {address} is a duplicate of {self._reserved[address]}"
                yield error(holder.name, message, holder.readdress_hint)
            elif other := next((each for each in rivals if each is not holder and not each.readdress), None):
                message = f"the address {address} is a duplicate: {holder.name} and {other.name} both hold it"
                yield error(holder.name, message, f"Give one of them a new address. {holder.readdress_hint}")

    def may_keep(self, holder: Holder, address: Address) -> bool:
        """Of a node that is being readdressed: whether nobody else has a better claim."""
        return self._stored[address][0] is holder and address not in self._reserved and address not in self._fixed

    def check_fixed(self, holder: Holder, address: Address) -> None:
        """A mistake in rackwire_fixed_addresses stops the node that asks, not the one that has the address."""
        holders = self._stored.get(address, [])
        owner = self._reserved.get(address) or next(
            (f"held by {each.name}" for each in holders if each is not holder), None
        )
        if not holders:
            others = (name for name in self._fixed[address] if self._wishes[name] is not holder.fixed)
            owner = owner or next((f"also fixed for {quoted(name)}" for name in others), None)
        if owner:
            raise Refusal(f"its fixed address {address} is {owner}", "Change it in rackwire_fixed_addresses.")


def held_on(seat: Seat, stored: Stored, networks_in_use: frozenset[str]) -> tuple[Address, ...]:
    """Renaming a network must not move addresses, so those under a name that is gone count where they fit."""
    if seat.name in stored.addresses:
        return stored.addresses[seat.name]
    spare = (each for name in stored.addresses.keys() - networks_in_use for each in stored.addresses[name])
    return tuple(address for address in spare if seat.subnet_of(address))


def check_addresses(holder: Holder, seats: Sequence[Seat], segment: str | None, ledger: Ledger) -> None:
    """Refuse what is stored or fixed, and cannot be used where the node is now."""
    for seat in seats:
        held = () if holder.readdress else holder.stored.addresses.get(seat.name, ())
        for address in held:
            if seat.subnet_of(address):
                continue
            if holder.stored.segment and segment and holder.stored.segment != segment:
                where = f"from segment {quoted(holder.stored.segment)} to {quoted(segment)}"
                raise Refusal(f"it has moved {where}, where its address {address} does not work", holder.readdress_hint)
            raise Refusal(f"its address {address} is outside {_prefixes(seat)}", holder.readdress_hint)
        for address in holder.fixed.get(seat.name, ()):
            if not seat.subnet_of(address):
                hint = "Change it in rackwire_fixed_addresses."
                raise Refusal(f"its fixed address {address} is no host's address in {_prefixes(seat)}", hint)
            if address not in held:
                ledger.check_fixed(holder, address)
            if other := next((each for each in held if each.version == address.version and each != address), None):
                raise Refusal(f"it holds {other}, but its fixed address is {address}", holder.readdress_hint)


def _prefixes(seat: Seat) -> str:
    return f"network {seat.name} on its segment ({', '.join(str(subnet.cidr) for subnet in seat.subnets)})"
