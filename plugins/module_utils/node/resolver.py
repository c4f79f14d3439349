"""The node's DNS settings, as /etc/resolv.conf has them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path

from .devices import Devices
from .plan import Plan
from .system import NodeError, read, read_text

RESOLVER = Path("/etc/resolv.conf")
# Where NetworkManager lists the real servers when the resolver points at a local cache.
_BEHIND_CACHE = Path("/run/NetworkManager/no-stub-resolv.conf")
_VOLATILE = Path("/run")
_SYSTEMD_RESOLVED = ("127.0.0.53", "127.0.0.54")


@dataclass(frozen=True)
class Dns:
    servers: tuple[str, ...] = ()
    search: tuple[str, ...] = ()


def dns_in_use() -> Dns:
    """Read the resolver's settings, with NetworkManager's servers in place of its local cache."""
    listed = _parse(RESOLVER)
    behind = _parse(_BEHIND_CACHE) if uses_local_cache() else Dns()
    # A cache that NetworkManager does not feed is a server like any other.
    servers = [
        each
        for each in listed.servers
        if each not in _SYSTEMD_RESOLVED and not (behind.servers and ip_address(each).is_loopback)
    ]
    return Dns((*behind.servers, *servers), (*behind.search, *listed.search))


def uses_local_cache() -> bool:
    return any(ip_address(server).is_loopback for server in _parse(RESOLVER).servers)


def name_servers(devices: Devices) -> list[str]:
    return list(dict.fromkeys(each for device in devices.values() for each in device.dns_servers))


def resolver_file() -> Path | None:
    """Find the file that holds the settings. There is none to edit behind a link to a generated or missing file."""
    if not RESOLVER.is_symlink():
        return RESOLVER
    target = Path(os.path.realpath(RESOLVER))
    return target if target.is_file() and _VOLATILE not in target.parents else None


def lacks_name_servers(devices: Devices) -> bool:
    """Whether the resolver should list a server of these devices, and does not."""
    if not resolver_file() or uses_local_cache():
        return False
    listed = {each for words in _lines(RESOLVER) if words[:1] == ["nameserver"] for each in words[1:2]}
    return not listed.issuperset(name_servers(devices))


def check_name_servers_can_be_set(plan: Plan) -> None:
    if not resolver_file() and name_servers(plan.desired) not in ([], name_servers(plan.previous)):
        raise NodeError(
            f"{RESOLVER} is a link to {RESOLVER.readlink()}, where DNS servers would not last",
            "Make it a plain file, or leave the DNS servers out of the node's networks.",
        )


def set_name_servers(plan: Plan) -> None:
    """Put the file's servers first in place of the previous file's, and keep every other line."""
    before, after = name_servers(plan.previous), name_servers(plan.desired)
    if resolver_file() and (before != after or lacks_name_servers(plan.desired)):
        ours = [[b"nameserver", server.encode()] for server in (*before, *after)]
        kept = [line for line in (read(RESOLVER) or b"").splitlines() if line.split() not in ours]
        lines = [*(f"nameserver {each}".encode() for each in after), *kept]
        # In place: it is often a link or a mount.
        RESOLVER.write_bytes(b"".join(line + b"\n" for line in lines))


@contextmanager
def keeping_others_dns(plan: Plan) -> Iterator[None]:
    """Put back the servers, search domains and options of others, which `ifup` overwrites with one device's."""
    before, options = _parse(RESOLVER), [words for words in _lines(RESOLVER) if words[:1] == ["options"]]
    yield
    now = _parse(RESOLVER)
    settled = {*now.servers, *now.search, *name_servers(plan.previous)}
    settled.update(domain for device in plan.previous.values() for domain in device.domains)
    lost = [["nameserver", server] for server in before.servers if server not in settled]
    if domains := [domain for domain in before.search if domain not in settled]:
        # Of several such lines, the last one counts.
        lost.append(["search", *now.search, *domains])
    lost += [words for words in options if words not in _lines(RESOLVER)]
    if lost and resolver_file():
        lines = [*(read(RESOLVER) or b"").splitlines(), *(" ".join(words).encode() for words in lost)]
        RESOLVER.write_bytes(b"".join(line + b"\n" for line in lines))


def _lines(path: Path) -> list[list[str]]:
    return [re.split("[#;]", line)[0].split() for line in read_text(path).splitlines()]


def _parse(path: Path) -> Dns:
    servers, search = [], []
    for words in _lines(path):
        if words[:1] == ["nameserver"]:
            # The resolver, too, passes over a line that has no address.
            with suppress(ValueError, IndexError):
                servers.append(str(ip_address(words[1])))
        elif words[:1] in (["search"], ["domain"]):
            search = words[1:]
    return Dns(tuple(servers), tuple(search))
