"""What a device leaves out of the models that it announces, by the text of its modules of deviations."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

from ...switch.errors import Rejected, Unreadable
from ..netconf import Rpc
from .models import Module, leaf, node

_TOKEN = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'[^']*'|[;{}]|[^\s;{}]+""", re.DOTALL)
# Not every device says which model a module changes, so its name must. Those of the routing protocols are very large.
_OF_PORTS = re.compile(r"\b(interfaces?|intf|if-aggregate|if-ethernet|vlan|lacp|lldp|spanning-tree|stp)-.*deviation")
_OF_STP = re.compile(r"spanning-tree|\bstp\b")


@dataclass(frozen=True)
class Deviations:
    removed: frozenset[str] = frozenset()  # paths without prefixes, as in `stp/interfaces`
    hides_stp: bool = False  # its spanning-tree model has deviations that cannot be read

    def lacks(self, path: str) -> bool:
        return any(f"{path}/".startswith(f"{each}/") for each in self.removed)


def read_deviations(rpc: Rpc, modules: Collection[str], of_stp: Collection[str]) -> Deviations:
    """`modules` are all that the device names, and `of_stp` those that it says change the spanning-tree model."""
    removed: set[str] = set()
    hides_stp = False
    for name in sorted({*filter(_OF_PORTS.search, modules), *of_stp}):
        text = _text_of(rpc, name) if Module.MONITORING.yang_name in modules else ""
        removed.update(removed_paths(text))
        hides_stp |= not text and bool(name in of_stp or _OF_STP.search(name))
    return Deviations(frozenset(removed), hides_stp)


def _text_of(rpc: Rpc, module: str) -> str:
    with suppress(Rejected, Unreadable):
        reply = rpc(node("get-schema", leaf("identifier", module), module=Module.MONITORING), expect="data")
        return "".join(reply.itertext()).strip()
    return ""


def removed_paths(yang: str) -> Iterator[str]:
    """The target of each deviation that is `not-supported`."""
    words: list[str] = []
    target = ""
    for token in _TOKEN.findall(yang):
        if token in (";", "{", "}"):
            if words[:1] == ["deviation"]:
                target = re.sub(r"[\w.-]+:|\s", "", "".join(words[1:])).strip("/")
            elif words == ["deviate", "not-supported"]:
                yield target
            words = []
        elif token != "+" and not token.startswith(("//", "/*")):
            words.append(token.strip("\"'"))
