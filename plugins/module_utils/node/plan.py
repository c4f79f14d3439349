"""What it takes to get from the kernel's state and our last file to the new file. No I/O."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from .devices import KINDS, Device, Devices, Route
from .kernel import Link, Links
from .steering import ByDevice, steering_of
from .system import NodeError
from .tables import TableRoute

_DEFAULT_MTU = 1500


@dataclass(frozen=True)
class Leftovers:
    """Addresses and routes that someone else put on a device of ours."""

    addresses: frozenset[str]
    routes: frozenset[Route]

    def lines(self, device: str) -> list[str]:
        return [
            *(f"address {address} on {device}" for address in sorted(self.addresses)),
            *(f"route {' '.join([str(route), *route.options])} on {device}" for route in sorted(self.routes)),
        ]


@dataclass(frozen=True)
class Plan:
    previous: Devices  # empty on a node that we never configured
    desired: Devices
    links: Links  # before any change
    remove: tuple[str, ...]
    restart: tuple[str, ...]
    start: tuple[str, ...]
    tables: tuple[TableRoute, ...] = ()  # before any change
    steered: ByDevice = field(default_factory=dict)  # what the kernel has of `steering`, before any change

    @property
    def steering(self) -> ByDevice:
        """All that is ours, or is to be."""
        return steering_of(self.previous, self.desired)

    def is_steering(self, device: str, route: Route, table: str) -> bool:
        return any(each.has_route(route, table) for each in self.steering.get(device, ()))

    @property
    def interrupted(self) -> list[str]:
        """The devices that carry traffic now and will go down, less any VLAN of ours that nobody else uses."""
        leaving = (name for name in self.remove if name in self.links and not self._is_only_our_vlan(name))
        return [*self.restart, *leaving]

    @property
    def names(self) -> list[str]:
        return [*self.desired, *self.remove]

    @property
    def before(self) -> str:
        return "".join(_text(self._as_found(self.links[name])) for name in sorted(self.names) if name in self.links)

    @property
    def after(self) -> str:
        return "".join(_text(replace(each, mtu=self.mtu(name))) for name, each in sorted(self.desired.items()))

    @property
    def changes(self) -> bool:
        return bool(self.remove or self.restart or self.start) or self.before != self.after

    def mtu(self, name: str) -> int | None:
        """The MTU that the device should have, or None where it is not ours to set."""
        device = self.desired.get(name)
        if not device or device.mtu:
            return device.mtu if device else None
        had_one = name in self.previous and self.previous[name].mtu
        return _DEFAULT_MTU if had_one and not device.master else None

    def leftovers(self) -> dict[str, Leftovers]:
        """What others put on each device of ours that goes down. `before` lists all that any other device has."""
        lost = {}
        for name in (name for name in (*self.restart, *self.remove) if name in self.previous and name in self.links):
            link, old = self.links[name], self.previous[name]
            new = self.desired.get(name, old)
            renewed = link.leased if old.uses_dhcp or name in self.remove else frozenset()
            if old.settings.get("use_dhcpv6"):
                # An address from a prefix that is advertised for ever looks like a static one.
                renewed |= {each for each in link.addresses if ":" in each}
            routes = (replace(each, options=()) for each in link.routes if "dhcp" not in each.options)
            lost[name] = Leftovers(
                link.addresses - old.addresses - new.addresses - renewed, frozenset(routes) - old.routes - new.routes
            )
        return lost

    def displaced(self, name: str) -> Leftovers:
        """What a device must give up though it was never ours: all as a new member, else addresses that move away.

        Taking the device down does not see to that, since `ifdown` ignores a device that has no file.
        """
        link, device = self.links.get(name, Link(name)), self.desired[name]
        if device.master and device.kind != "vlan" and name in (*self.restart, *self.start):
            # SLAAC would only bring its addresses back.
            return Leftovers(link.addresses - {each for each in link.leased if ":" in each}, link.routes)
        elsewhere = {
            each.partition("/")[0] for other in self.desired.values() if other is not device for each in other.addresses
        }
        return Leftovers(frozenset(each for each in link.addresses if each.partition("/")[0] in elsewhere), frozenset())

    def moved(self, address: str) -> str | None:
        """The address that takes the place of one that the change removes."""
        kept = {each.partition("/")[0] for device in self.desired.values() for each in device.addresses}
        for link in self.links.values():
            if address in {each.partition("/")[0] for each in link.addresses} - kept:
                device = self.desired.get(link.name)
                while device and device.master:
                    device = self.desired[device.master]
                alike = [each for each in (device.addresses if device else ()) if (":" in each) == (":" in address)]
                return min(alike).partition("/")[0] if alike else None
        return None

    def _is_only_our_vlan(self, name: str) -> bool:
        if name not in self.previous or self.previous[name].kind != "vlan":
            return False
        elsewhere = any(hop.device == name for route in self.tables if route.value("table") for hop in route.hops)
        return not elsewhere and not self.leftovers()[name].lines(name)

    def _as_found(self, link: Link) -> Device:
        """Describe a link as the kernel has it, without the addresses and routes that are someone else's."""
        wanted, known = self.desired.get(link.name), self.previous.get(link.name)
        if not known:
            kind = {"bond": "linux_bond", "vlan": "vlan"}.get(link.kind or "", wanted.kind if wanted else "interface")
            return Device(link.name, kind, link.master, {}, link.mtu, link.addresses, link.routes)
        wanted = wanted or known
        return replace(
            known,
            mtu=link.mtu if self.mtu(link.name) else None,
            addresses=link.addresses & (known.addresses | wanted.addresses),
            routes=link.routes & (known.routes | wanted.routes),
            steering=self.steered.get(link.name, frozenset()),
        )


def plan(previous: Devices, desired: Devices, links: Links) -> Plan:
    if absent := [name for name, device in desired.items() if device.kind == "interface" and name not in links]:
        raise NodeError(f"the node has no interface {absent[0]}", "Give its MAC address in interface_mapping.")
    running = {name for name in desired if name in links and (links[name].up or name not in previous)}
    restart = {name for name in running if _needs_restart(desired[name], previous, links[name])}
    restart |= {name for name in running if desired[name].kind == "linux_bond" and _members(name, desired) & restart}
    for _round in KINDS:
        restart |= {name for name in running if desired[name].carrier in restart}
    idle = {name for name in restart if name not in previous and not (links[name].up or links[name].master)}
    leaving = [name for name in reversed(previous) if name not in desired]
    return Plan(
        previous,
        desired,
        links,
        remove=tuple(dict.fromkeys([*_twins(desired, links), *leaving])),
        restart=tuple(name for name in desired if name in restart - idle),
        start=tuple(name for name in desired if name in idle or name not in running),
    )


def _members(master: str, devices: Devices) -> set[str]:
    return {name for name, device in devices.items() if device.master == master}


def _needs_restart(device: Device, previous: Devices, link: Link) -> bool:
    known = previous.get(device.name)
    if not known or known.is_in_doubt:
        return True
    if (known.kind, known.master, known.settings) != (device.kind, device.master, device.settings):
        return True
    in_bond = device.master in previous and previous[device.master].kind == "linux_bond"
    return in_bond and link.master != device.master


def _twins(desired: Devices, links: Links) -> Iterator[str]:
    """Find our VLANs that exist under another name.

    cloud-init calls our vlan20 bond0.20, and the kernel has room for only one of them.
    """
    for device in desired.values():
        if device.kind == "vlan":
            parents = _members(device.master, desired) if device.master else {device.carrier}
            for link in links.values():
                is_same = link.vlan_id == int(device.settings["vlan_id"]) and link.parent in parents
                if is_same and link.name not in desired:
                    yield link.name


def _text(device: Device) -> str:
    lines = [
        *([f"member of {device.master}"] if device.master else []),
        *(f"{key}: {value}" for key, value in sorted(device.settings.items())),
        *(["or the settings of a change that was never confirmed"] if device.is_in_doubt else []),
        *([f"mtu {device.mtu}"] if device.mtu else []),
        *(f"address {address}" for address in sorted(device.addresses)),
        *(f"route {route}" for route in sorted(device.routes)),
        *(f"from {each.source} via {each.via}, by table {each.table}" for each in sorted(device.steering)),
        *(f"dns {server}" for server in device.dns_servers),
    ]
    return f"{device.kind} {device.name}\n" + "".join(f"  {line}\n" for line in lines)
