"""Asking a switch how it is doing. An answer that cannot be read never passes for "nothing"."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ....model.mac import canonical_mac
from ....model.portnames import NameIndex, PortNaming
from ...config import Neighbour, SwitchConfig
from ...errors import Unreadable
from .sections import labelled

_T = TypeVar("_T")
Show = Callable[[str], str]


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
    description = re.search(r"^ *System Description: *\n?(.*)", entry, re.MULTILINE)
    capabilities = {each.strip() for each in labelled(entry, "Enabled Capabilities").split(",")}
    return Neighbour(
        chassis_id=labelled(entry, "Chassis id"),
        port_id=labelled(entry, "Port id"),
        name=labelled(entry, "System Name"),
        description=description[1].strip() if description else "",
        forwards=bool({"B", "R"} & capabilities) if capabilities & set("BCOPRSTW") else None,
    )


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

    def ports(self, ask: Callable[[], Iterable[str]]) -> frozenset[str] | None:
        spellings = self.attempt(ask)
        return None if spellings is None else frozenset(filter(None, map(self._names.find, spellings)))

    def macs(self, ask: Callable[[], Iterable[tuple[str, str]]]) -> dict[str, str]:
        """Each learned MAC with its interface."""
        learned = ((canonical_mac(mac), self._names.find(port)) for mac, port in self.attempt(ask) or ())
        return {mac: port for mac, port in learned if mac and port}

    def without_lldp(self) -> frozenset[str]:
        ports = self._config.interfaces.values()
        return frozenset(port.name for port in ports if "no lldp transmit" in port.syntax.others)
