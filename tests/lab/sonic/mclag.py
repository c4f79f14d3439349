"""MCLAG, whose peers match port-channels by name, and only log a mismatch of VLANs.

Sources: iccpd in sonic-buildimage, mclagsyncd in sonic-swss, and sonic-mclag.yang.
Unverified: which half a server drops while the two have no session, and so give it different system IDs. Here it is
the standby's. The session needs only mirrored addresses, whatever lies between them.
"""

from ipaddress import ip_address
from typing import NamedTuple

from tests.lab.sonic import rows


class Domain(NamedTuple):
    number: str
    source: str
    peer: str
    peer_link: str | None
    channels: frozenset

    @property
    def is_standby(self):
        return ip_address(self.source) > ip_address(self.peer)


def domain_in(config):
    for number, row in rows.table(config, "MCLAG_DOMAIN").items():
        if {"source_ip", "peer_ip"} <= row.keys():
            channels = frozenset(rows.table(config, f"MCLAG_INTERFACE|{number}"))
            return Domain(number, row["source_ip"], row["peer_ip"], row.get("peer_link"), channels)
    return None


def _peers_domain(switch):
    return getattr(switch.peer, "domain", None)


def has_session(switch):
    ours, theirs = switch.domain, _peers_domain(switch)
    if not (ours and theirs and switch.runs("iccpd") and switch.peer.runs("iccpd")):
        return False
    return (ours.number, ours.source, ours.peer) == (theirs.number, theirs.peer, theirs.source)


def shared_channels(switch):
    ours, theirs = switch.domain, _peers_domain(switch)
    return ours.channels & theirs.channels if ours and theirs else frozenset()


def dropped_halves(switch):
    shared = shared_channels(switch)
    return shared if shared and switch.domain.is_standby and not has_session(switch) else frozenset()


def peer_link_vlans(switch):
    """A peer link is an ordinary trunk too, so it needs no session."""
    if not (switch.domain and _peers_domain(switch)):
        return frozenset()
    ours, theirs = (each.swss.network.members.get(each.domain.peer_link, {}) for each in (switch, switch.peer))
    return frozenset(ours.keys() & theirs.keys())
