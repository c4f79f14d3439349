"""Why a port that is configured to forward does not, and what to do about that."""

from typing import NamedTuple

from ..base.codes import Code
from ..base.problems import quoted
from ..model.port_states import Cause
from ..switch.result import PanelPort

_NO_LINK = "Check the cable, the NIC, and that the node is on."
_NOT_BUNDLED = "Check that the node's bond is up, in the portgroup's mode, and that it has this NIC."
_STOPPED = {
    Cause.ERROR: ("was shut by the switch", "Find the cause in the switch's log, mend it, and restart the port."),
    Cause.PAIR: ("is held down by its pair", "Compare the two switches, and check their peer link."),
    Cause.VLAN: ("is inactive", "Check that its VLAN exists and is active, and that the port is in service."),
    Cause.CHANNEL: ("is down with its port-channel", "Bring the port-channel up."),
    Cause.MIRROR: ("is where a monitor session sends its copies", "Take it out of that session."),
}
_STOPPED_OTHERWISE = ("does not forward", "Look at that port on the switch.")


class LinkFault(NamedTuple):
    code: Code
    predicate: str  # to follow the switch and the port
    hint: str


def link_fault(port: PanelPort) -> LinkFault | None:
    """None also where the switch's tables could not be read: those blame no port."""
    cause = port.state.cause if port.state else None
    said = f" (the switch says {quoted(port.state.words)})" if port.state else ""
    if cause is Cause.TRANSCEIVER:
        return LinkFault(Code.NO_LINK, f"has no link{said}", "Check its transceiver or cable, and the port's speed.")
    if cause and not (cause is Cause.UNBUNDLED and port.channel):
        predicate, hint = _STOPPED.get(cause, _STOPPED_OTHERWISE)
        return LinkFault(Code.PORT_STOPPED, predicate + said, hint)
    if port.up is False:
        return LinkFault(Code.NO_LINK, "has no link", _NO_LINK)
    if port.bundled is False:
        return LinkFault(Code.NOT_BUNDLED, f"has a link, but is not bundled in {port.channel}{said}", _NOT_BUNDLED)
    return None
