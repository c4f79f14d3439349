"""What one switch shows of the wanted nodes, and whether that leaves reason to look for them elsewhere."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..model.claims import Action, SwitchIntent
from ..model.marker import Marker
from ..model.strangers import stranger_at
from ..switch.config import Status
from ..switch.driver import Driver
from ..switch.resolve.facts import SwitchFacts
from ..switch.result import Outlet
from ..verify.far_ends import cabling_of, far_ends_of
from ..verify.leaves import Leaf, read_leaf
from ..verify.outlets import outlet_of
from .wanted import Purpose, Search


@dataclass(frozen=True)
class Traces:
    """Nodes are given by UUID."""

    marked: frozenset[str] = frozenset()
    heard: frozenset[str] = frozenset()
    in_doubt: frozenset[str] = frozenset()  # they may have a port or a cable on a switch that Ironic does not name
    outlet: Outlet | None = None  # only for `verify`
    leaf: Leaf | None = None  # likewise


def read_traces(driver: Driver, facts: SwitchFacts, intent: SwitchIntent, search: Search, purpose: Purpose) -> Traces:
    traces = Traces() if purpose is Purpose.CABLES else _by_markers(facts, intent, search)
    if purpose is Purpose.APPLY:
        return traces
    facts = replace(facts, neighbours=driver.neighbours(facts.config.interfaces), aliases=driver.port_aliases())
    status = driver.status(facts.config)
    cabling = cabling_of(facts, intent, status)
    macs = {*cabling.by_lldp, *cabling.by_traffic}
    if purpose is Purpose.CABLES:
        # Even a node that calls itself a bridge, or gives only its chassis ID, may contradict a link from NetBox.
        macs.update(mac for each in cabling.heard.values() for mac in (*each.lldp_ports, *each.lldp_chassis))
    return replace(
        traces,
        heard=frozenset(uuid for uuid, node in search.nodes.items() if node.macs & macs),
        in_doubt=traces.in_doubt.union(_not_where_ironic_says(facts, intent, search, status, purpose)),
        outlet=outlet_of(facts, status) if purpose is Purpose.VERIFY else None,
        leaf=read_leaf(driver, facts, intent) if purpose is Purpose.VERIFY else None,
    )


def _by_markers(facts: SwitchFacts, intent: SwitchIntent, search: Search) -> Traces:
    """A port that is new to its node may have a forerunner anywhere, with its VLANs or its quarantine."""
    markers = filter(None, map(facts.marker, facts.config.interfaces.values()))
    theirs = [(node, marker) for marker in markers if (node := search.node_of(marker, facts.evidence()))]
    marked_ports = {marker.uuid for _, marker in theirs}
    claims = ((each.key, claim) for each in intent.requests if each.key in search.nodes for claim in each.ports)
    with_new_port = {node for node, each in claims if each.action is Action.CONFIGURE and each.uuid not in marked_ports}
    unsettled = {node for node, marker in theirs if marker.held or _must_leave_every_port(facts, marker)}
    return Traces(frozenset(node for node, _ in theirs), in_doubt=frozenset(with_new_port | unsettled))


def _must_leave_every_port(facts: SwitchFacts, marker: Marker) -> bool:
    """Whether a deployment has ended whose VLANs may also be on a port that Ironic has lost."""
    evidence = facts.evidence()
    node = evidence.node_of(marker)
    is_at_stake = marker.serves_a_tenant and (marker.tenant or (node and node.has_uncabled_port))
    return bool(is_at_stake) and (evidence.shows_torn_down(marker) or evidence.shows_redeployed(marker))


def _not_where_ironic_says(
    facts: SwitchFacts, intent: SwitchIntent, search: Search, status: Status, purpose: Purpose
) -> Iterator[str]:
    """The nodes with a port here that hears someone else, or that should hear them and does not."""
    far_ends = far_ends_of(facts, intent, status)
    for request in (each for each in intent.requests if each.key in search.nodes):
        node = search.nodes[request.key]
        for claim in request.ports:
            far_end = far_ends.get(claim.uuid or "")
            if not far_end or stranger_at(far_end, node.macs):
                yield request.key
                continue
            port = facts.config.interfaces[facts.find(claim.port_id) or ""]
            if port.name in (status.up or ()) and not node.macs.isdisjoint(far_end.lldp_ports):
                continue
            # What a port-channel has learned says nothing of a member that is not in it.
            is_live = port.name in ((status.bundled if port.parent else status.up) or ())
            is_in_use = node.is_on and port.enabled and facts.marker(port)
            if (is_in_use or purpose is Purpose.CABLES) and not (is_live and far_end.shows(node.macs)):
                yield request.key
