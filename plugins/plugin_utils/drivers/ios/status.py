"""What IOS knows beside its configuration: links, bundles, learned MACs and LLDP."""

import re
from collections.abc import Callable
from typing import Any

from ...model.port_states import Cause
from ...model.portnames import PortNaming
from ...switch.config import Status, SwitchConfig
from ..cli.answers import PortQuestions, Show, ask_text, unbundled_members

# A description, cut to fit its column, stands between the port and its state. A cable test adds a word to that.
_STATES = "connected|notconnect|disabled|err-disabled|suspended|monitoring|inactive|faulty|sfpAbsent|xcvrAbsent"
_LINK = re.compile(rf"^ *(\S+) .{{18,}}? ({_STATES})(?:: \w*)? +\S+ +\S+ +\S+(?: .*)?$", re.MULTILINE)
_WITH_LINK = ("connected", "suspended", "monitoring")
_CAUSES = {
    **dict.fromkeys(("connected", "notconnect", "disabled")),
    **dict.fromkeys(("sfp", "xcvr"), Cause.TRANSCEIVER),
    "err-disabled": Cause.ERROR,
    "suspended": Cause.UNBUNDLED,
    "monitoring": Cause.MIRROR,
    "inactive": Cause.VLAN,
}
# Beyond eight members, LACP keeps healthy ones in hot standby.
_BUNDLED = re.compile(r"(?<!\S)(\S+)\((?:P|H|bndl|hot-sby)\)")
# The columns differ by model, but the port always ends the row. Port security makes a learned address static.
_LEARNED = re.compile(
    r"\b((?:[0-9a-f]{4}\.){2}[0-9a-f]{4})[ \t]+(?:dynamic|static|secure)\b.*?(?<!\S)(\S+) *$",
    re.MULTILINE | re.IGNORECASE,
)


def read_status(show: Show, config: SwitchConfig, naming: PortNaming) -> Status:
    def rows(row: re.Pattern[str], heading: str, *spellings: str) -> Callable[[], list[Any]]:
        return lambda: row.findall(ask_text(show, heading, *spellings))

    ask = PortQuestions(config, naming)
    links = ask.attempt(rows(_LINK, "Port +Name +Status", "show interfaces status"))
    heading = "Number of channel-groups|Port-channel +Protocol"
    summary = ask.attempt(lambda: ask_text(show, heading, "show etherchannel summary"))
    up = ask.ports(None if links is None else (port for port, state in links if state in _WITH_LINK))
    bundled = ask.ports(None if summary is None else _BUNDLED.findall(summary))
    states = ask.states(links or (), _CAUSES, unbundled_members(summary or ""))
    tables = ("show mac address-table", "show mac-address-table")
    macs = ask.macs(rows(_LEARNED, "mac address|destination address", *tables))
    lldp = ask.attempt(lambda: ask_text(show, "Status: +ACTIVE|not enabled", "show lldp"))
    silent = None if lldp and "not enabled" in lldp else ask.without_lldp()
    return Status(up, bundled, macs, silent, tuple(ask.unread), states=states)
