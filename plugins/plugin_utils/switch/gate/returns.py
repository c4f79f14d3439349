"""What a port had is not always still its own: while the switch was behind, another tenant may have been given it."""

from dataclasses import replace

from ..config import SwitchConfig
from .gains import forbidden_gains, port_gains
from .grounds import Grounds
from .verdicts import Objection
from .vni_gains import forbidden_vni_gains, vni_gains


def forbidden_returns(as_read: SwitchConfig, recalled: SwitchConfig, grounds: Grounds) -> dict[str, Objection]:
    """The ports that must not get back what they had. Their stale markers, and what those remember, do not count."""
    gains = [replace(each, marker=None, may_be_outdated=False) for each in port_gains(as_read, recalled, grounds)]
    # Those of an ended deployment are taken off again in the same plan.
    markers = {each.interface: grounds.marker(recalled.interfaces[each.interface]) for each in gains}
    ended = (grounds.evidence.shows_redeployed, grounds.evidence.shows_torn_down)
    gains = [each for each in gains if not any(shows(markers[each.interface]) for shows in ended)]
    return forbidden_vni_gains(vni_gains(recalled, recalled, gains, grounds), grounds) | forbidden_gains(gains, grounds)
