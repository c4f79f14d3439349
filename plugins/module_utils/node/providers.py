"""os-net-config, and what its ifcfg provider needs around it. The other provider is in nmstate.py."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from ipaddress import ip_interface
from pathlib import Path
from tempfile import TemporaryDirectory

from .bystanders import lost_in_other_tables
from .devices import Config, Device, Devices, entries_by_name, route_to
from .plan import Plan
from .resolver import check_name_servers_can_be_set, keeping_others_dns, lacks_name_servers, set_name_servers
from .steering import ByDevice, steering_of
from .system import NodeError, find, read, read_text, run, write

CONFIG = Path("/etc/os-net-config/config.yaml")
_SCRIPTS = Path("/etc/sysconfig/network-scripts")
_ADDRESSES = re.compile(r"""^(?:IPADDR\d*|IPV6ADDR|IPV6ADDR_SECONDARIES)=["']?([^"'#\n]*)""", re.MULTILINE)
_DEVICE = re.compile(r"""^[ \t]*DEVICE=["']?([\w.:-]+)""", re.MULTILINE)
_BACKUPS = ("~", ".bak", ".old", ".orig", ".rpmnew", ".rpmorig", ".rpmsave")  # network-scripts passes over them
_NOT_NETWORK_MANAGERS = re.compile(r"""^[ \t]*NM_CONTROLLED=["']?(no|n|false|f|0)\b""", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Handover:
    """A change as one provider will make it."""

    config: Config  # what os-net-config is given
    plan: Plan
    losses: list[str]  # what others added, and the change takes away


class Provider:
    name: str
    service: str  # that starts its network at boot
    patterns: tuple[Path, ...] = ()  # of the files that a change may touch, beyond `files`
    why_restart = ""

    def files(self, devices: Iterable[str]) -> list[Path]:
        """The paths where these devices' configuration is, or would be."""
        raise NotImplementedError

    def own_files(self, plan: Plan) -> list[Path]:
        """Those that this change writes for the provider, which os-net-config does not."""
        return []

    def up(self, device: str) -> None:
        raise NotImplementedError

    def down(self, device: str) -> None:
        raise NotImplementedError

    def forget(self, device: str) -> None:
        raise NotImplementedError

    def hand_over(self, config: Config, plan: Plan) -> Handover:
        raise NotImplementedError

    def activate(self, plan: Plan) -> None:
        raise NotImplementedError

    def with_slaac(self, config: Config, devices: Iterable[str]) -> Config:
        """Make the file leave SLAAC on for these devices. The kernel does it unless it is told otherwise."""
        return config

    def reload(self) -> None:
        """Make the provider read its files again, after they were put back."""

    def fingerprint(self, devices: Iterable[str]) -> str:
        """A value that changes when someone edits what the next boot would read."""
        contents = [read(path) for path in (CONFIG, *self.files(devices))]
        return hashlib.sha256(repr(contents).encode()).hexdigest()

    def is_intact(self, devices: Devices, fingerprint: str) -> bool:
        """Whether the files are as a confirmed change left them."""
        return fingerprint == self.fingerprint(devices)

    def validate(self, config: Config) -> None:
        with TemporaryDirectory() as folder:
            path = Path(folder, CONFIG.name)
            path.write_text(json.dumps(config))
            # --noop alone writes /etc/resolv.conf.
            self._tool(path, "--noop", "--no-activate")

    def apply(self, config: Config, plan: Plan) -> None:
        write(CONFIG, json.dumps(config, indent=2).encode() + b"\n")
        self.activate(plan)

    def _tool(self, path: Path, *options: str) -> None:
        # No mapping file, as the names are resolved. No detailed exit codes, with which an invalid file exits 0.
        fixed = ["--provider", self.name, "--mapping-file", "", "--exit-on-validation-errors"]
        try:
            run("os-net-config", *fixed, "--config-file", str(path), *options)
        except NodeError as failure:
            raise NodeError(failure.message.replace(" ".join(["", *fixed]), ""), failure.hint) from None


class Ifcfg(Provider):
    name = "ifcfg"
    service = "network.service"

    @staticmethod
    def is_installed() -> bool:
        return _SCRIPTS.is_dir() and bool(find("ifup"))

    @staticmethod
    def devices_in_use() -> set[str]:
        """List the devices whose files keep NetworkManager away, as those that os-net-config writes do."""
        devices = set()
        for path in _SCRIPTS.glob("ifcfg-*"):
            if not path.name.endswith(_BACKUPS) and _NOT_NETWORK_MANAGERS.search(text := read_text(path)):
                names = [path.name.removeprefix("ifcfg-"), *_DEVICE.findall(text)]
                # eth0:1 is a further address of eth0.
                devices.add(names[-1].partition(":")[0])
        return devices - {"lo"}

    def files(self, devices: Iterable[str]) -> list[Path]:
        return [_SCRIPTS / f"{kind}-{device}" for device in devices for kind in ("ifcfg", "route", "route6", "rule")]

    def own_files(self, plan: Plan) -> list[Path]:
        return list(_rule6_files(plan.steering))

    def is_intact(self, devices: Devices, fingerprint: str) -> bool:
        is_complete = not lacks_name_servers(devices) and not any(map(_unsaved_lines, devices.values()))
        has_rules = all(read(path) == text for path, text in _rule6_files(steering_of(devices)).items())
        return is_complete and has_rules and super().is_intact(devices, fingerprint)

    def up(self, device: str) -> None:
        run("ifup", device)

    def down(self, device: str) -> None:
        # It fails for a device without a file, or one that is down already.
        with suppress(NodeError):
            run("ifdown", device)

    def forget(self, device: str) -> None:
        for path in self.files([device]):
            path.unlink(missing_ok=True)

    def hand_over(self, config: Config, plan: Plan) -> Handover:
        check_name_servers_can_be_set(plan)
        losses = []
        for name, lost in plan.leftovers().items():
            # The kernel does SLAAC again by itself.
            losses += replace(lost, addresses=lost.addresses - plan.links[name].leased).lines(name)
        losses += [f"route {route}" for route in lost_in_other_tables(plan)]
        losses += [*_others_saved_addresses(plan), *_others_saved_routes(plan), *_saved_rules(plan)]
        return Handover(_without_ipv6_rules(config), plan, losses)

    def activate(self, plan: Plan) -> None:
        wanted = _rule6_files(steering_of(plan.desired))
        for path in self.own_files(plan):
            if path in wanted:
                write(path, wanted[path])
            else:
                path.unlink(missing_ok=True)
        with keeping_others_dns(plan):
            if plan.previous:
                self._restart_no_more_than_planned(plan)
            else:
                self._tool(CONFIG)
                _save_static_addresses(plan.desired)
        # `ifup` writes only one device's first two servers.
        set_name_servers(plan)

    def _restart_no_more_than_planned(self, plan: Plan) -> None:
        # Left to itself, the tool restarts more than it must, and drops IPv4 routes when an IPv6 route changes.
        # It also ignores a new prefix length, and keeps a VLAN that has left the file.
        for device in reversed(plan.restart):
            self.down(device)
        self._tool(CONFIG, "--no-activate")
        _save_static_addresses(plan.desired)
        for device in plan.desired:
            if device in plan.restart or device in plan.start:
                self.up(device)


def _without_ipv6_rules(config: Config) -> Config:
    """The tool would write them among the IPv4 rules, where `ifup` cannot add them."""
    config = deepcopy(config)
    for entry in entries_by_name(config).values():
        if rules := [each for each in entry.pop("rules", []) if ":" not in each["rule"]]:
            entry["rules"] = rules
    return config


def _rule6_files(steering: ByDevice) -> dict[Path, bytes]:
    lines = {name: [f"{it.rule}\n" for it in sorted(each) if it.version == 6] for name, each in steering.items()}
    return {_SCRIPTS / f"rule6-{name}": "".join(own).encode() for name, own in lines.items() if own}


def _save_static_addresses(devices: Devices) -> None:
    """Add the addresses that the tool leaves out of the file of a device with DHCPv6, or a reboot would lose them."""
    for name, device in devices.items():
        if lines := _unsaved_lines(device):
            path = _SCRIPTS / f"ifcfg-{name}"
            write(path, (read(path) or b"") + "".join(f"{line}\n" for line in lines).encode())


def _unsaved_lines(device: Device) -> list[str]:
    if not device.settings.get("use_dhcpv6"):
        return []
    addresses = [ip_interface(each) for each in sorted(device.addresses)]
    lines = []
    for number, address in enumerate(each for each in addresses if each.version == 4):
        lines += [f"IPADDR{number or ''}={address.ip}", f"NETMASK{number or ''}={address.netmask}"]
    six = [str(each) for each in addresses if each.version == 6]
    lines += [f"IPV6ADDR={first}" for first in six[:1]]
    lines += [f'IPV6ADDR_SECONDARIES="{" ".join(six[1:])}"'] if six[1:] else []
    saved = read_text(_SCRIPTS / f"ifcfg-{device.name}").splitlines()
    return [line for line in lines if line not in saved]


def _rewritten(plan: Plan) -> list[tuple[str, Device]]:
    """List our devices, and those that enter the file while down. Any other newcomer counts as a restart anyway."""
    return sorted({**{name: plan.desired[name] for name in plan.start}, **plan.previous}.items())


def _others_saved_addresses(plan: Plan) -> Iterator[str]:
    """Find the addresses that others added to our ifcfg files. The tool rewrites those, so the next boot lacks them."""
    for name, old in _rewritten(plan):
        ours = {ip_interface(each).ip for each in old.addresses | plan.desired.get(name, old).addresses}
        path = _SCRIPTS / f"ifcfg-{name}"
        for address in " ".join(_ADDRESSES.findall(read_text(path))).split():
            with suppress(ValueError):
                if ip_interface(address).ip not in ours:
                    yield f"saved address {address} in {path}"


def _others_saved_routes(plan: Plan) -> Iterator[str]:
    """Find the lines that others added to our route files. The tool rewrites those, so the next boot lacks them."""
    for name, old in _rewritten(plan):
        ours = {(each.destination, each.via) for each in old.routes | plan.desired.get(name, old).routes}
        for path, everywhere in ((_SCRIPTS / f"route-{name}", "0.0.0.0/0"), (_SCRIPTS / f"route6-{name}", "::/0")):
            for words in _lines(path):
                with suppress(ValueError, IndexError):
                    route = route_to(everywhere if words[0] == "default" else words[0], words[2], 0)
                    if (route.destination, route.via) in ours and "table" not in words:
                        continue
                    if words[-2] == "table" and plan.is_steering(name, route, words[-1]):
                        continue
                yield f"saved route {' '.join(words)} in {path}"


def _saved_rules(plan: Plan) -> Iterator[str]:
    """Find the routing rules that others saved for our devices. Those files are rewritten with only ours."""
    ours = {each.rule for steering in plan.steering.values() for each in steering}
    for path in (*(_SCRIPTS / f"rule-{name}" for name in sorted(plan.names)), *_rule6_files(plan.steering)):
        yield from (f"saved rule {rule} in {path}" for rule in map(" ".join, _lines(path)) if rule not in ours)


def _lines(path: Path) -> list[list[str]]:
    """Split a file's lines into words, without blank lines and comments."""
    return [words for words in map(str.split, read_text(path).splitlines()) if words and not words[0].startswith("#")]
