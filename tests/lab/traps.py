"""The ways in which a switch can defeat a correct-looking port, each with its one right result.

Each family's `traps.py` answers every row: with its spellings, or with a source which shows that it has no such thing.
A trap is laid on a switch that has the VLANs NATIVE and TAGGED, for a server on the ports 1 and, if it has a bond, 2.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

NATIVE, TAGGED = 100, 200
STRANGERS = 311  # a VLAN that exists, and that the server does not ask for
MISSING = 400  # a VLAN that does not exist
GATEWAY_MTU, JUMBO_MTU = 1500, 9000

ACCESS, TRUNK, BOND = "access", "trunk", "bond"
ANY = (ACCESS, TRUNK, BOND)

SERVED = "The server gets exactly what was asked."
HELD_BACK = "Its node alone is held back, with a problem that has a fix."

# A description that no terminal takes as it stands.
ODD_TEXTS = ("rack 4\tshelf 2", "Zürich \N{EN DASH} 机架 4", "机架")


class Trap(NamedTuple):
    result: str
    asks: tuple  # the kinds of port that it can defeat
    is_switch_wide: bool = False  # it is on the switch or on a VLAN, so a reading shows it before any port meets it


class Spelling(NamedTuple):
    """One way to lay a trap."""

    config: str = ""
    options: Mapping = MappingProxyType({})  # keywords for `Profile.switch`
    vlan: int | None = None  # what the server must ask for to meet it, in place of its last VLAN
    asks: tuple = ANY  # if it can defeat fewer kinds of port than its row
    later: str | bool = True  # whether `config` can be added under a running server, or else what can


class Absent(NamedTuple):
    """The family has no such thing."""

    reason: str
    source: str  # the title of the document or schema that shows it


TRAPS = {
    # The untagged VLAN
    "native VLAN tagged on every trunk": Trap(HELD_BACK, (TRUNK, BOND), is_switch_wide=True),
    "native VLAN tagged on the port": Trap(HELD_BACK, (TRUNK,)),
    # The VLAN itself
    "suspended VLAN": Trap(HELD_BACK, ANY, is_switch_wide=True),
    "shut VLAN": Trap(HELD_BACK, ANY, is_switch_wide=True),
    "private VLAN": Trap(HELD_BACK, ANY, is_switch_wide=True),
    "VLAN for mirrored traffic": Trap(HELD_BACK, ANY, is_switch_wide=True),
    "VLAN kept for other ports": Trap(HELD_BACK, (TRUNK, BOND), is_switch_wide=True),
    "reserved VLAN": Trap(HELD_BACK, ANY),
    "VLAN that cannot be created": Trap(HELD_BACK, ANY, is_switch_wide=True),
    # What is left on the port
    "VLAN translation": Trap(HELD_BACK, (TRUNK,)),
    "tunnel port": Trap(HELD_BACK, (ACCESS,)),
    "voice VLAN": Trap(HELD_BACK, (ACCESS,)),
    "mirror's destination": Trap(HELD_BACK, ANY),
    "routed port or subinterface": Trap(HELD_BACK, ANY),
    "VLAN from a profile": Trap(HELD_BACK, ANY),
    "dormant VLAN lines": Trap(SERVED, ANY),
    "member that falls back": Trap(SERVED, (BOND,)),
    # The switch's defaults
    "routed by default": Trap(SERVED, ANY),
    "shut by default": Trap(SERVED, ANY),
    "another default VLAN": Trap(SERVED, ANY),
    "jumbo MTU by default": Trap(SERVED, ANY),
    "no MTU for an interface": Trap(SERVED, ANY),
    # What the switch says
    "prompt of another shape": Trap(SERVED, ANY),
    "very large reply": Trap(SERVED, (BOND,)),
    "unexpected line": Trap(SERVED, ANY),
    "banner that looks like configuration": Trap(SERVED, ANY),
    "description with a tab, or beyond ASCII": Trap(SERVED, ANY),
}


def descriptions(model):
    """The spellings of the last row, which are the same on every family."""
    return [Spelling(model.described(model.port(1), text), later=False) for text in ODD_TEXTS]


def spellings(model, *names):
    """Yields the name, the Spelling and the kind of port of each case that this model has of these rows."""
    answers = model.traps
    for name in names or TRAPS:
        if not isinstance(answers[name], Absent):
            for spelling in answers[name]:
                yield from ((name, spelling, kind) for kind in TRAPS[name].asks if kind in spelling.asks)


def asked_vlans(spelling, kind):
    """The untagged VLAN and the tagged ones that a server asks for, to meet this trap."""
    if kind == ACCESS:
        return spelling.vlan or NATIVE, frozenset()
    return NATIVE, frozenset({spelling.vlan or TAGGED})


def what_passes(port):
    """The untagged VLAN and the tagged ones that a server on this PortView really gets, or else why it gets neither."""
    if port.suspended or not port.enabled:
        return "nothing"
    if port.retags:
        return "frames whose tags are changed"
    if port.overhears:
        return "copies of others' frames"
    if port.routed:
        return "nothing"
    return None if port.untagged in port.blocked else port.untagged, port.tagged - port.blocked
