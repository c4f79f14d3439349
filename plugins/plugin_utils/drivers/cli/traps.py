"""Lines that defeat a correct-looking port. Each is heeded on every IOS-like family, whichever is known to have it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...base.codes import Code
from ...base.problems import Refusal
from ...model.switchport import Mode
from ...switch.config import Interface, WantedInterface
from ...switch.traps import MIRRORED, PRIVATE, SHUT, SUSPENDED, VlanTrap
from .sections import Sections
from .settings import MODE
from .stanza import Stanza
from .vlan_lists import declared_vlans

# By the beginning of a line under `vlan`. Of several, the last counts.
_VLAN_LINES = {"state suspend": SUSPENDED, "shutdown": SHUT, "private-vlan ": PRIVATE, "remote-span": MIRRORED}

# With the first, a trunk tags its native VLAN and drops untagged frames, unless it has the second.
_TAG_NATIVE = re.compile(r"vlan dot1[qQ] tag native( exclude control)?")
_UNTAG_NATIVE = "no switchport trunk native vlan tag"

# With any of these, a port carries other VLANs than its settings say.
_IN_ANY_MODE = (
    r"(profile|inherit port-profile|source template|stackwise-virtual|service instance) "
    r"|switchport (vlan (mapping|translation|forwarding accept)|monitor|phone|pvlan|backup(-link| interface)"
    r"|trunk (group |native vlan tag$)|dot1q (vlan tag required|ethertype (?!0x8100)))"
)
_ON_A_TRUNK = re.compile(rf"{_IN_ANY_MODE}|switchport dot1q vlan tag disallowed")
_ON_AN_ACCESS_PORT = re.compile(rf"{_IN_ANY_MODE}|switchport voice vlan [0-9]")

_SUBINTERFACE = re.compile(r"([^ .]+)\.[0-9]")
_DESTINATION = re.compile(r"(?:monitor session \S+ )?destination (?:interface )?(.+)")
_PORT_SPAN = re.compile(r"([A-Za-z][A-Za-z-]* ?)?((?:[0-9]{1,4}/)*)([0-9]{1,4})(?: ?- ?([0-9]{1,4}))?")


def read_vlan_traps(sections: Sections) -> dict[int, VlanTrap]:
    return {
        vlan: trap
        for start, trap in _VLAN_LINES.items()
        for heading, body in sections.items()
        if heading.startswith("vlan ") and any(line.startswith(start) for line in body)
        for vlan in declared_vlans([heading])
    }


def native_tagging(top_level_lines: Iterable[str]) -> str | None:
    """The line by which every trunk tags its native VLAN, if the switch has one."""
    return next(filter(_TAG_NATIVE.fullmatch, top_level_lines), None)


def under_native_tagging(interface: Interface, line: str | None) -> Interface:
    switching = interface.switching
    if not (line and switching and switching.mode is Mode.TRUNK) or _UNTAG_NATIVE in interface.syntax.others:
        return interface
    return replace(interface, switching=replace(switching, untagged=None))


def native_tagging_refusals(line: str | None) -> tuple[Refusal, ...]:
    message = f"the switch has `{line}`, so a trunk would drop the server's untagged frames"
    hint = f"Remove that line or, on a release that has it, give the port and any port-channel `{_UNTAG_NATIVE}`."
    return (Refusal(Code.CONFLICTING_CONFIG, message, hint),) if line else ()


def require_untagged(wanted: WantedInterface, expressed: Interface, line: str | None) -> None:
    """Refuse a trunk whose untagged VLAN that line would tag."""
    if wanted.switching and wanted.switching.untagged and expressed.switching and not expressed.switching.untagged:
        for refusal in native_tagging_refusals(line):
            raise refusal


def barred_by(stanza: Stanza) -> str | None:
    """Why a switched interface is no server port, by its own lines."""
    if not stanza[MODE].startswith("dynamic") and stanza[MODE] not in ("access", "trunk"):
        return f"in mode {stanza[MODE]}"
    beyond_our_model = _ON_A_TRUNK if stanza[MODE] == "trunk" else _ON_AN_ACCESS_PORT
    line = next(filter(beyond_our_model.match, stanza.others), None)
    return f"configured by `{line}`" if line else None


def barred_elsewhere(sections: Sections) -> dict[str, str]:
    """The interfaces that are no server ports though their own blocks do not say so, each with why."""
    names = [heading.removeprefix("interface ") for heading in sections if heading.startswith("interface ")]
    barred = {found[1]: "a port with subinterfaces" for found in map(_SUBINTERFACE.match, names) if found}
    for heading, body in sections.items():
        lines = (heading, *body) if heading.startswith("monitor session ") else ()
        for found in filter(None, map(_DESTINATION.fullmatch, lines)):
            session = " ".join(heading.split()[:3])
            barred |= dict.fromkeys(_named(found[1], names), f"the destination of `{session}`")
    return barred


def _named(text: str, names: Iterable[str]) -> Iterator[str]:
    """The interfaces in a list such as `Gi1/0/1 - 4 , Po7` or `Ethernet1-4,7`."""
    kind = ""
    for part in filter(None, (_PORT_SPAN.match(each.strip()) for each in text.split(","))):
        kind, numbers = (part[1] or kind).strip().lower(), range(int(part[3]), int(part[4] or part[3]) + 1)
        for name in names:
            own = _PORT_SPAN.fullmatch(name)
            if own and kind and name.lower().startswith(kind) and own[2] == part[2] and int(own[3]) in numbers:
                yield name
