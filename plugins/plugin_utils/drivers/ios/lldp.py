"""Reads the LLDP neighbours of an IOS switch."""

import re
from collections import defaultdict
from collections.abc import Callable

from ...switch.config import Neighbour
from ...switch.errors import Unreadable
from ..cli.answers import read_neighbour
from ..cli.sections import labelled

_DETAIL, _BRIEF = "show lldp neighbors detail", "show lldp neighbors"
_IS_OFF = re.compile("LLDP is not enabled|Invalid input")
_NAME_WIDTH = 20  # in the brief table, where a name may hold spaces, and one that fills its column runs into the port


def read_neighbours(show: Callable[[str], str]) -> dict[str, list[Neighbour]]:
    """The neighbours, by the local port's short name."""
    output = show(_DETAIL)
    entries = [
        entry for entry in re.split(r"^ *-{10,}\s*$", output, flags=re.MULTILINE) if labelled(entry, "Chassis id")
    ]
    total = labelled(output, "Total entries displayed")
    if not entries and _IS_OFF.search(output):
        return {}
    if total != str(len(entries)) and (total or not entries):
        raise Unreadable(f"`{_DETAIL}`", output)
    ports = [labelled(entry, "Local Intf") for entry in entries]
    if not all(ports):
        ports = _ports_from_brief_table(show(_BRIEF), entries)
    neighbours = defaultdict(list)
    for port, entry in zip(ports, entries, strict=True):
        neighbours[port].append(read_neighbour(entry))
    return dict(neighbours)


def _ports_from_brief_table(output: str, entries: list[str]) -> list[str]:
    """Older releases name the local port only there. They list the neighbours in the same order in both."""
    table = output.partition("Port ID")[2]
    rows = re.findall(rf"^.{{{_NAME_WIDTH}}} *([A-Za-z]\S*) +[0-9]+ ", table, re.MULTILINE)
    if len(rows) != len(entries):
        raise Unreadable(f"`{_BRIEF}`", output)
    return rows
