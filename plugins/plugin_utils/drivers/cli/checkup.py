"""What IOS-like families share of their part in `check_switches`."""

import re
from collections.abc import Iterator
from functools import partial

from ...switch.checkup import Checkup, Probe, Rights
from ...switch.config import SwitchConfig
from ...switch.resolve.guards import SERVER_SYSTEM
from ...switch.transport import Terminal
from ..sieves import text_keeping
from .gateways import ROUTING
from .sections import Sections, parse_sections
from .session import CliSession, Manners, refusal_unless

TURNS = "show running-config | include rackwire-turn-"
TURNS_SIEVE = text_keeping(r"^ip access-list (?:extended )?rackwire-turn-[0-9a-f-]+")
PRIVILEGE_SIEVE = text_keeping("privilege level is [0-9]+")
# Of `show lldp neighbors detail`, as Cisco's switches print it.
NEIGHBOURS_SIEVE = text_keeping(
    r"^ *(?:Chassis id|Port id|Local Intf|Local Port id|System Name|Enabled Capabilities|Total entries displayed):.*",
    rf"^ *System Description: *\r?\n? *((?-i:{SERVER_SYSTEM.pattern}))",
)

_SLOW = ("show running-config", "show startup-config", "show session-config")
_MANNERS = Manners(find_refusal=refusal_unless(""), busy=re.compile("(?!)"), slow_commands=_SLOW)


class CliCheckup(Checkup):
    def __init__(self, terminal: Terminal) -> None:
        self._show = CliSession(terminal, _MANNERS).show

    def rights(self) -> Rights:
        level = re.search("privilege level is ([0-9]{1,2})", self._show("show privilege"))
        if not level:
            return Rights()
        fix = "" if level[1] == "15" else "Give it 15, or set ansible_become."
        # The levels in between mean what the network team has made of them.
        return Rights(f"privilege {level[1]}", fix, is_certain=int(level[1]) <= 1)

    def lacks_for_gateways(self, config: SwitchConfig) -> Iterator[str]:
        for version, command in ROUTING.items():
            if command not in config.options:
                yield f"`{command}` for IPv{version}"

    def _sections(self) -> Sections:
        return parse_sections(self._show("show running-config"))

    def _merely_sent(self, *commands: str) -> Iterator[Probe]:
        """A switch may well lack these, so only a login that may not run them is a finding."""
        return (Probe(partial(self._show, command)) for command in commands)
