"""Asking a switch how it is doing. An answer that cannot be read never passes for "nothing"."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from ...model.mac import canonical_mac
from ...model.port_states import Cause, PortState, states_of
from ...model.portnames import NameIndex, PortNaming
from ...switch.config import Neighbour, SwitchConfig
from ...switch.errors import Unreadable
from .sections import labelled

_T = TypeVar("_T")
Show = Callable[[str], str]
# The flags of a member that has a link and is not bundled, from the legends of Cisco's summaries of port-channels.
_MEMBER_FLAGS = {
    "I": "individual",
    "indep": "individual",
    "s": "suspended",
    "susp": "suspended",
    "w": "waiting to be aggregated",
    "u": "unsuitable for bundling",
    "f": "failed to allocate aggregator",
    "m": "minimum links not met",
    "M": "minimum links not met",
    "b": "waiting for BFD",
    "p": "up in delay-lacp mode",
}


def ask_json(show: Show, command: str, read: Callable[[Any], _T]) -> _T:
    """Ask for a command's JSON form, and give that to `read`. Raises Unreadable if it has another structure."""
    answer = show(f"{command} | json")
    try:
        return read(json.loads(answer))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Unreadable(f"`{command} | json`", answer) from None


def ask_text(show: Show, heading: str, *spellings: str) -> str:
    """The answer to the first spelling that the switch knows. Raises Unreadable if it lacks the heading."""
    for command in spellings:
        if re.search(heading, answer := show(command), re.IGNORECASE):
            return answer
        if "Invalid input" not in answer:
            break
    raise Unreadable(f"`{command}`", answer)


def read_neighbour(entry: str) -> Neighbour:
    """One entry of `show lldp neighbors detail`, as Cisco's switches print it."""
    description = re.search(r"^ *System Description: *\n?(?! *Time remaining)(.*)", entry, re.MULTILINE)
    capabilities = {each.strip() for each in labelled(entry, "Enabled Capabilities").split(",")}
    return Neighbour(
        chassis_id=labelled(entry, "Chassis id"),
        port_id=labelled(entry, "Port id"),
        name=labelled(entry, "System Name"),
        description=description[1].strip() if description else "",
        forwards=bool({"B", "R"} & capabilities) if capabilities & set("BCOPRSTW") else None,
    )


def unbundled_members(summary: str) -> list[tuple[str, str]]:
    """Each member of which Cisco's summary of port-channels says why it is not bundled, with that."""
    flags = re.findall(r"(?<!\S)(\S+)\(([\w-]+)\)", summary)
    return [(port, _MEMBER_FLAGS[flag]) for port, flag in flags if flag in _MEMBER_FLAGS]


class Questions:
    """Several questions, of which each may fail without stopping the others."""

    def __init__(self) -> None:
        self.unread: list[Unreadable] = []

    def attempt(self, ask: Callable[[], _T]) -> _T | None:
        try:
            return ask()
        except Unreadable as unreadable:
            self.unread.append(unreadable)
            return None


class PortQuestions(Questions):
    """Questions whose answers name ports in any spelling."""

    def __init__(self, config: SwitchConfig, naming: PortNaming) -> None:
        super().__init__()
        self._config = config
        self._names = NameIndex(config.interfaces, naming)

    def ports(self, spellings: Iterable[str] | None) -> frozenset[str] | None:
        """None stays None: the answer could not be read."""
        return None if spellings is None else frozenset(filter(None, map(self._names.find, spellings)))

    def states(
        self, links: Iterable[tuple[str, str]], causes: Mapping[str, Cause | None], unbundled: Iterable[tuple[str, str]]
    ) -> dict[str, PortState]:
        """From each port's state, and each member's reason for not being bundled. The state says more."""
        states = {port: PortState(why, Cause.UNBUNDLED) for port, why in unbundled} | states_of(links, causes)
        return {name: state for port, state in states.items() if (name := self._names.find(port))}

    def macs(self, ask: Callable[[], Iterable[tuple[str, str]]]) -> dict[str, str]:
        """Each learned MAC with its interface."""
        learned = ((canonical_mac(mac), self._names.find(port)) for mac, port in self.attempt(ask) or ())
        return {mac: port for mac, port in learned if mac and port}

    def without_lldp(self) -> frozenset[str]:
        ports = self._config.interfaces.values()
        return frozenset(port.name for port in ports if "no lldp transmit" in port.syntax.others)
