"""What `update_ironic` keeps in a node's `extra.rackwire`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..base.entries import optional, parse_name
from ..base.problems import BadValue, Refusal, quoted
from ..base.values import as_mapping, as_text, is_blank
from .addresses import Address, parse_address, parse_addresses

VERSION = 1
ByNetwork = Mapping[str, tuple[Address, ...]]


@dataclass(frozen=True)
class Stored:
    segment: str | None = None
    addresses: ByNetwork = field(default_factory=dict)

    def __iter__(self) -> Iterator[Address]:
        return (address for addresses in self.addresses.values() for address in addresses)

    def document(self) -> dict[str, Any] | None:
        """The value to store in Ironic, or None where there is nothing to keep."""
        addresses = {network: list(map(str, each)) for network, each in sorted(self.addresses.items())}
        return {"version": VERSION, "segment": self.segment, "addresses": addresses} if addresses else None


def parse_stored(value: object) -> Stored:
    if is_blank(value) or value == {}:
        return Stored()
    keys = as_mapping(value)
    if str(keys.get("version")) != str(VERSION):
        raise BadValue(f"its version is {quoted(keys.get('version'))}, not {VERSION}", "Upgrade this collection.")
    return Stored(optional(keys, "segment", as_text, None), parse_by_network(keys.get("addresses") or {}))


def parse_by_network(value: object) -> ByNetwork:
    addresses = {parse_name(network): parse_addresses(each) for network, each in as_mapping(value).items()}
    for network, each in addresses.items():
        if len({address.version for address in each}) < len(each):
            raise BadValue(f"{network} has two addresses of one IP version", "Keep one of each.")
    return {network: each for network, each in addresses.items() if each}


def salvaged(value: object) -> Iterator[Address]:
    """Yield whatever looks like an address in a value that cannot be read, since the node may well be using it."""
    for word in re.findall(r"[0-9a-fA-F:.]{3,45}", str(value)):
        with suppress(Refusal):
            yield parse_address(word)


def readable(value: object) -> Iterator[Address]:
    """Yield the addresses that are whole in a value that cannot be read. Unlike `salvaged`, it guesses at none."""
    for word in re.findall(r"[\w:.%-]{3,}", str(value)):
        with suppress(Refusal):
            yield parse_address(word)
