"""Which address the DHCP server keeps for which MACs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_network

from ..base.codes import Code
from ..base.problems import Refusal
from ..intent.checked_nodes import CheckedNode
from ..model.mac import canonical_mac
from ..networks.addresses import Address, Prefix, parse_address
from ..networks.design import Design
from ..networks.stored import readable

_HOST_LINE = re.compile(r"^dhcp-host=(\S+),\[?([0-9a-f.:]+)", re.MULTILINE)
_BAD_ADDRESS = {Code.DUPLICATE_ADDRESS, Code.ADDRESS_OUTSIDE_SUBNET}

Leased = Mapping[Address, frozenset[str]]


@dataclass(frozen=True)
class Lease:
    address: Address
    prefix: Prefix
    macs: tuple[str, ...]
    checked: CheckedNode


class Prefixes:
    """Finds an address's subnet without trying each in turn."""

    def __init__(self, design: Design) -> None:
        self.networks = {subnet.cidr: name for name, network in design.networks.items() for subnet in network.subnets}
        self._sizes = {(prefix.version, prefix.prefixlen) for prefix in self.networks}

    def around(self, address: Address) -> Prefix | None:
        sizes = (size for version, size in self._sizes if version == address.version)
        return next(
            filter(self.networks.__contains__, (ip_network((address, size), strict=False) for size in sizes)), None
        )


def leased_in(text: str) -> Leased:
    """The MACs of each address in a file that we wrote."""
    found = {}
    for macs, address in _HOST_LINE.findall(text):
        with suppress(Refusal):
            found[parse_address(address)] = frozenset(macs.split(","))
    return found


def leases_of(design: Design, nodes: Sequence[CheckedNode], earlier: Leased) -> list[Lease]:
    """A lease for each stored address. A node with an error is served too, or it would lose them at renewal."""
    prefixes = Prefixes(design)
    by_mac: dict[str, list[Address]] = {}
    for address, macs in earlier.items():
        for mac in macs:
            by_mac.setdefault(mac, []).append(address)

    def claims(checked: CheckedNode) -> Iterator[Lease]:
        stored = list(checked.holder.stored)
        addresses = stored or list(readable(checked.node.extra.get("rackwire")))
        codes = {each.code for each in checked.problems if each.is_error}
        if checked.node.extra.get("rackwire") and (codes & _BAD_ADDRESS if stored else codes):
            # The address that it runs with may be the very one that was spoilt.
            had = [address for mac in _macs(checked, None) for address in by_mac.get(mac, ())]
            addresses = [*had, *addresses]
        served = set()
        for address in addresses:
            prefix = prefixes.around(address)
            if prefix and prefix not in served and (macs := _macs(checked, prefixes.networks[prefix])):
                served.add(prefix)
                yield Lease(address, prefix, macs, checked)

    # dnsmasq does not start if an address comes twice. Whoever had it keeps it, or else one whose data can be read.
    def rank(lease: Lease) -> tuple[bool, bool]:
        return earlier.get(lease.address, frozenset()).isdisjoint(lease.macs), not lease.checked.holder.stored.addresses

    given: dict[Address, Lease] = {}
    for lease in sorted((lease for checked in nodes for lease in claims(checked)), key=rank):
        if lease.address not in design.reserved:
            given.setdefault(lease.address, lease)
    return list(given.values())


def _macs(checked: CheckedNode, network: str | None) -> tuple[str, ...]:
    """The MACs from which the node may ask on this network: a bond's members boot alone, and later share one."""
    node = checked.node
    macs = [*(port.address for port in node.ports), *(group.address for group in node.portgroups)]
    for trunk in checked.layout.trunks if checked.layout else ():
        for attachment in trunk.link.attachments:
            if attachment.network == network:
                bond = trunk.portgroup.address if trunk.portgroup else None
                macs = [attachment.mac, *(port.address for port in trunk.ports), bond]
    return tuple(dict.fromkeys(mac for each in macs if each and (mac := canonical_mac(each))))


def likeliest_first(lease: Lease) -> list[str]:
    """Its MACs: a bond's or a subport's own, then those that boot, and then those that have a cable."""
    ranks = {canonical_mac(port.address): (not port.pxe_enabled, not port.link, 1) for port in lease.checked.node.ports}
    return sorted(lease.macs, key=lambda mac: ranks.get(mac, (False, False, 0)))
