"""Gives a node the lowest free address of each IP version on each of its networks, unless it has one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..model.addresses import Address, Prefix, hosts_of
from ..model.networks import Addressing, Subnet
from ..model.problems import Problem, Refusal, quoted, warning
from ..model.stored import Stored
from .ledger import Holder, Ledger, held_on
from .seats import Seat


@dataclass(frozen=True)
class Assignment:
    seat: Seat
    subnet: Subnet
    address: Address | None  # None where DHCP or SLAAC gives it


@dataclass(frozen=True)
class Allocation:
    assignments: tuple[Assignment, ...]
    stored: Stored  # as it should be
    problems: tuple[Problem, ...]


class Allocator:
    """What a node gives up stays taken until the next run: the write may fail, and the node still uses it."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._taken = set(ledger.taken)
        self._cursors: dict[Prefix, tuple[Address | None, Iterator[Address]]] = {}

    def allocate(self, holder: Holder, seats: Sequence[Seat], segment: str | None) -> Allocation:
        """All of a node's addresses, or none. `check_addresses` has passed."""
        in_use = frozenset(seat.name for seat in seats)
        assignments = [
            each for seat in seats for each in self._assign(holder, seat, held_on(seat, holder.stored, in_use))
        ]
        given: dict[str, tuple[Address, ...]] = {}
        for each in assignments:
            if each.address:
                given[each.seat.name] = (*given.get(each.seat.name, ()), each.address)
        now = set(Stored(addresses=given))
        self._taken |= now
        # A network that leaves the profile may come back, and the node may still be on it.
        spare = {
            name: addresses
            for name, addresses in holder.stored.addresses.items()
            if name not in in_use and not holder.readdress and now.isdisjoint(addresses)
        }
        stored = Stored(segment, spare | given) if spare or given else Stored()
        return Allocation(tuple(assignments), stored, tuple(_warnings(holder, assignments, in_use)))

    def _assign(self, holder: Holder, seat: Seat, held: Sequence[Address]) -> list[Assignment]:
        if holder.readdress:
            held = [address for address in held if self._still_suits(holder, seat, address)]
        settled = {address.version: address for address in (*held, *holder.fixed.get(seat.name, ()))}
        assignments = []
        for version in (4, 6):
            if (address := settled.get(version)) and (subnet := seat.subnet_of(address)):
                assignments.append(Assignment(seat, subnet, address))
            elif choices := seat.choices(version):
                assignments.append(self._first_free(seat, choices))
        if not assignments:
            owner = seat.attachment.device_owner
            whom = f"device_owner {quoted(owner)}" if owner else "a request with no device_owner"
            types = ", ".join(sorted({kind for subnet in seat.subnets for kind in subnet.service_types}))
            raise Refusal(
                f"network {seat.name} has no matching subnet for {whom}",
                f"Set device_owner to one of its service types ({types}), or add a subnet without any.",
            )
        return assignments

    def _still_suits(self, holder: Holder, seat: Seat, address: Address) -> bool:
        """So that asking twice for new addresses moves nothing the second time."""
        subnet = seat.subnet_of(address)
        return (
            subnet is not None
            and subnet in seat.choices(address.version)
            and subnet.addressing is Addressing.STATIC
            and subnet.offers(address)
            and self._ledger.may_keep(holder, address)
        )

    def _first_free(self, seat: Seat, choices: Sequence[Subnet]) -> Assignment:
        for subnet in choices:
            if subnet.addressing is not Addressing.STATIC:
                return Assignment(seat, subnet, None)
            if address := self._lowest_free(subnet):
                return Assignment(seat, subnet, address)
        names = ", ".join(f"{subnet.name} ({subnet.cidr})" for subnet in choices)
        raise Refusal(f"network {seat.name} is exhausted in {names}", "Widen allocation_pools, or add a subnet.")

    def _lowest_free(self, subnet: Subnet) -> Address | None:
        """Nothing is ever freed in a run, so each pool is walked once."""
        address, rest = self._cursors.get(subnet.cidr) or (None, _offered(subnet))
        if address is None or address in self._taken:
            address = next((each for each in rest if each not in self._taken), None)
        self._cursors[subnet.cidr] = address, rest
        return address


def _offered(subnet: Subnet) -> Iterator[Address]:
    """Jumps over exclusions, which in a /64 may be too long to walk."""
    hosts = hosts_of(subnet.cidr)
    gaps = sorted(((int(gap.start), int(gap.end)) for gap in subnet.excluded), reverse=True)
    number = int(hosts.start)
    for pool in subnet.pools:
        number, last = max(number, int(pool.start)), min(int(pool.end), int(hosts.end))
        while number <= last:
            if gaps and gaps[-1][0] <= number:
                number = max(number, gaps.pop()[1] + 1)
            else:
                yield type(pool.start)(number)
                number += 1


def _warnings(holder: Holder, assignments: Sequence[Assignment], in_use: frozenset[str]) -> Iterator[Problem]:
    for each in assignments:
        if each.subnet.service_types and each.seat.attachment.device_owner not in each.subnet.service_types:
            types = ", ".join(sorted(each.subnet.service_types))
            message = f"it is in subnet {each.subnet.name} of network {each.seat.name}, which is meant for {types}"
            yield warning(holder.name, message, "If that is intended, set device_owner to match.")
    for name in sorted(holder.fixed.keys() - in_use):
        message = f"it has a fixed address on network {name}, which its profile lacks"
        yield warning(holder.name, message, "Add the network to the profile, or remove the address.")
