"""Carries out a plan, and takes it back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from . import bystanders
from .devices import Config, Device
from .kernel import Command, Link, address_commands, read_links, route_commands
from .providers import CONFIG, Handover, Provider
from .resolver import RESOLVER
from .snapshot import Snapshot
from .steering import steer, steering_of
from .system import NodeError, read, run, write
from .tables import TableRoute, put_back

_NOTHING = Device("", "interface")
_Commands = Callable[[Link], Iterable[Command]]


class NetworkChange:
    def __init__(self, config: Config, handover: Handover, provider: Provider, drop_ins: Mapping[Path, bytes]) -> None:
        self.config = config
        self.plan = handover.plan
        self.provider = provider
        self.snapshot = Snapshot(
            [CONFIG, *provider.files(self.plan.names), *provider.own_files(self.plan), *drop_ins], provider.patterns
        )
        self._handed_over = handover.config
        self._drop_ins = drop_ins
        self._resolver = read(RESOLVER)

    def apply(self) -> None:
        plan = self.plan
        for path, content in self._drop_ins.items():
            write(path, content)
        for name in plan.remove:
            self.provider.down(name)
            self.provider.forget(name)
        self._delete(plan.remove)
        self.provider.apply(self._handed_over, plan)

        # The tool compares files, so what it did says little about the kernel.
        links = read_links()
        for name in plan.desired:
            if name not in links or not links[name].up:
                self.provider.up(name)
        steps = (self._mtu, self._addresses, self._routes)
        for step in steps:
            _carry_out(step, plan.desired)
        _carry_out(self._others_addresses, plan.desired, regardless=True)
        for name in steer(steering_of(plan.desired), plan.steering):
            raise NodeError(f"the kernel did not take the rule and table of {name}", "Check `ip rule` on the node.")
        if lost := self._put_back(bystanders.surviving(plan)):
            raise NodeError(
                f"someone else's route {lost[0]} did not survive the change", "Delete that route, or keep the address."
            )

        links = read_links()
        for name in plan.desired:
            if name not in links or not links[name].up or any(step(links[name]) for step in steps):
                raise NodeError(
                    f"{name} did not end up as the file says", "See /var/log/os-net-config.log on the node."
                )

    def undo(self) -> None:
        """Put the previous configuration back. It goes on past any step that fails, and then says what is not back."""
        plan = self.plan
        for name in reversed(plan.desired):
            if name in plan.restart or name in plan.start:
                self.provider.down(name)
        with suppress(NodeError):
            self._delete([name for name in reversed(plan.desired) if name not in plan.links])
        self._restore_files()
        with suppress(NodeError):
            self.provider.reload()
        # The kernel lists a device after what it is built on.
        for link in plan.links.values():
            if link.up and (link.name in plan.restart or link.name in plan.remove):
                self._bring_back(link)
        for step in (self._old_link, self._old_addresses):
            _carry_out(step, plan.links, regardless=True)
        lost = self._put_back(plan.tables)
        _carry_out(self._old_routes, plan.names & plan.links.keys(), regardless=True)
        for name in steer(plan.steered, plan.steering):
            raise NodeError(f"the rule and table of {name} are not back", "Check them on the node's console.")
        if lost:
            raise NodeError(f"the route {lost[0]} is not back", "Check it on the node's console.")

        links = read_links()
        for name in plan.links.keys() & plan.names:
            if name not in links or self._old_addresses(links[name]) or self._old_routes(links[name]):
                raise NodeError(f"{name} is not back as it was", "Check it on the node's console.")

    def _put_back(self, routes: Sequence[TableRoute]) -> list[TableRoute]:
        """Add again those of the routes that the change took with it, and return any that stay lost."""
        at_stake = set(bystanders.at_stake(self.plan))
        needed = [route for route in routes if route in at_stake]
        # A restart also takes the routes of whatever others built on our devices.
        return put_back(routes if self.plan.restart else needed, needed)

    def _restore_files(self) -> None:
        self.snapshot.restore()
        if self._resolver is not None and read(RESOLVER) != self._resolver:
            RESOLVER.write_bytes(self._resolver)
        elif self._resolver is None and not RESOLVER.is_symlink():
            RESOLVER.unlink(missing_ok=True)

    def _bring_back(self, link: Link) -> None:
        try:
            self.provider.up(link.name)
        except NodeError:
            # It had no file: someone made it by hand.
            with suppress(NodeError):
                if link.parent:
                    run("ip", "link", "add", link.name, "link", link.parent, "type", "vlan", "id", str(link.vlan_id))

    def _delete(self, names: Iterable[str]) -> None:
        links = read_links()
        for name in names:
            if name in links and links[name].kind in ("vlan", "bond"):
                run("ip", "link", "delete", name)

    def _versions(self, link: Link) -> tuple[Device, Device]:
        return self.plan.previous.get(link.name, _NOTHING), self.plan.desired.get(link.name, _NOTHING)

    def _mtu(self, link: Link) -> list[Command]:
        mtu = self.plan.mtu(link.name)
        return [("link", "set", "dev", link.name, "mtu", str(mtu))] if mtu and mtu != link.mtu else []

    def _addresses(self, link: Link) -> list[Command]:
        old, new = self._versions(link)
        return address_commands(link, new.addresses, old.addresses | self.plan.displaced(link.name).addresses)

    def _routes(self, link: Link) -> list[Command]:
        old, new = self._versions(link)
        return route_commands(link, new.routes, old.routes | self.plan.displaced(link.name).routes)

    def _others_addresses(self, link: Link) -> list[Command]:
        """Restore others' addresses, which go with an address of ours in the same subnet."""
        old, _new = self._versions(link)
        if link.name in self.plan.restart or link.name in self.plan.start or old.addresses <= link.addresses:
            return []
        theirs = self.plan.links[link.name].addresses - old.addresses - self.plan.displaced(link.name).addresses
        return address_commands(link, theirs, ())

    def _old_link(self, link: Link) -> list[Command]:
        was = self.plan.links[link.name]
        if link.name not in self.plan.names or (link.up, link.mtu, link.master) == (was.up, was.mtu, was.master):
            return []
        settings = [("mtu", str(was.mtu)), ("up" if was.up else "down",)]
        if link.master != was.master:
            settings = [("down",), ("master", was.master) if was.master else ("nomaster",), *settings]
        return [("link", "set", "dev", link.name, *words) for words in settings]

    def _old_addresses(self, link: Link) -> list[Command]:
        if link.name not in self.plan.names:
            return []
        return address_commands(link, self.plan.links[link.name].addresses, self._versions(link)[1].addresses)

    def _old_routes(self, link: Link) -> list[Command]:
        return route_commands(link, self.plan.links[link.name].routes, self._versions(link)[1].routes)


def _carry_out(step: _Commands, names: Iterable[str], *, regardless: bool = False) -> None:
    links = read_links()
    for name in names:
        # One command can undo another's work: an address takes its neighbours with it, a bond sets its members' MTU.
        for _attempt in range(2):
            commands = list(step(links[name])) if name in links else []
            for command in commands:
                with suppress(NodeError) if regardless else nullcontext():
                    run("ip", *command)
            if commands:
                links = read_links()
