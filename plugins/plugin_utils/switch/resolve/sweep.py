"""Ports that no request names: ours whose Ironic port is gone, and free ones that are to wait on the idle network."""

from collections.abc import Collection, Iterator

from ...model.claims import Fate, Request, SwitchIntent
from ...model.marker import Kind, Marker
from ...model.problems import Problem, warning
from ..config import Interface
from .draft import Draft
from .grant import release_claim
from .ownership import Owner
from .ports import is_spare
from .site import Site

SPARE = "idle, by rackwire_idle_ports"
_BY_HAND = "If the server is really gone, use reset_port."


def strays(site: Site, intent: SwitchIntent) -> set[str]:
    """UUIDs in our markers that no request on this switch accounts for."""
    markers = (site.marker(port) for port in site.state.config.interfaces.values() if not port.is_channel)
    claimed = {claim.uuid for request in intent.requests for claim in request.ports}
    return {marker.uuid for marker in markers if marker and marker.uuid and marker.uuid not in claimed}


def sweep(site: Site, draft: Draft, claimed: Collection[str], *, everything: bool) -> Iterator[Request | Problem]:
    """Without `everything`, only the ports that the run's own nodes have left."""
    nobody = Owner(site, draft, Request("", None, ""))
    claimed_now = {site.find(port_id) for port_id in site.claimed_elsewhere}
    for name, port in site.state.config.interfaces.items():
        if port.is_channel or name in claimed:
            continue
        marker = site.marker(port)
        if not marker:
            if everything and is_spare(nobody, port):
                yield _release(site, port, None, SPARE)
        elif marker.kind in (Kind.PORT, Kind.IDLE) and not marker.held:
            fate = site.fates.get(marker.uuid or "")
            if fate is Fate.MOVED:
                yield _release(site, port, marker.label, "released: recabled")
            elif everything:
                yield from _abandoned(site, port, marker, fate, name in claimed_now)


def _abandoned(
    site: Site, port: Interface, marker: Marker, fate: Fate | None, is_claimed: bool
) -> Iterator[Request | Problem]:
    stays = f"{site.settings.host} {port.name} stays as it is"
    if marker.kind is Kind.IDLE and not marker.uuid:
        yield _release(site, port, None, "idle")
    elif fate is Fate.DELETED and not is_claimed:
        yield _release(site, port, marker.label, "released: deleted from Ironic")
    elif fate is Fate.DELETED:
        yield warning(marker.label, f"{stays}: its Ironic port is gone, but one outside this run claims it", _BY_HAND)
    elif fate is Fate.UNLISTED and marker.kind is Kind.PORT:
        message = f"{stays}: the export lacks its Ironic port, and only the API can prove that one was deleted"
        yield warning(marker.label, message, _BY_HAND)


def _release(site: Site, port: Interface, node: str | None, purpose: str) -> Request:
    return Request(port.name, node, purpose, (release_claim(site, port.name),))
