"""What running servers lost in a run, worked out from the switches' forwarding before and after it."""

from dataclasses import dataclass
from ipaddress import ip_address, ip_interface

from tests.promise.clock import as_timestamp
from tests.promise.reach import leaves_serving, overlay_services, vlans_flowing
from tests.promise.servers import LINK, PHASES, services_of, vlans_passing

_DEFAULT_VLAN = 1
_READING_IRONIC = ("apply_switches", "undo", "answer_calls")


@dataclass(frozen=True)
class Loss:
    server: object
    leaf: object
    place: str | int  # a port's name, or a gateway's VLAN ID
    what: str
    telling_vlans: frozenset = frozenset()  # those that a true account of before and after cannot leave out
    is_of_overlay: bool = False  # its port keeps the VLAN, which is then its place

    @property
    def is_gateway(self):
        return isinstance(self.place, int) and not self.is_of_overlay

    def __str__(self):
        place = f"VLAN {self.place}" if isinstance(self.place, int) else self.place
        return f"{self.server.name} lost {self.what} on {self.leaf.name} {place}"


def gateway_vlans(snapshot, held):
    """The VLANs on which a switch answers as the gateway of that Address, and has a route to it."""
    vlans = set()
    for vlan, gateway in snapshot.gateways.items():
        own = [ip_interface(address) for address in gateway.addresses]
        answers_as = {each.ip for each in own} | {ip_interface(each).ip for each in gateway.virtual_addresses}
        has_route = any(ip_address(held.address) in each.network for each in own)
        if gateway.enabled and has_route and ip_address(held.gateway) in answers_as:
            vlans.add(vlan)
    return vlans


def vlans_reaching(server, snapshots):
    """The VLANs that pass over any of the server's cables."""
    ports = [snapshots[cable.leaf].ports[cable.port] for cable in server.used_cables]
    return {vlan for port in ports if port.enabled for vlan in port.vlans}


def unexcused_losses(run):
    """Every loss of a running server, except those that its state in Ironic or a quarantine accounts for.

    That Ironic no longer has a node excuses nothing: a rebuilt, empty Ironic says that of every node.
    """
    losses = []
    for server in run.world.servers:
        if server.is_running and run.changed:
            cables = [cable for cable in server.used_cables if not is_shown_torn_down(run, server, cable)]
            losses += _port_losses(run, server, cables)
            losses += _overlay_losses(run, server, cables)
            if cables == server.used_cables:
                losses += _gateway_losses(run, server)
    return losses


def is_shown_torn_down(run, server, cable):
    """Whether the run saw the node in another phase, in a record that nothing on the switch shows to be outdated."""
    if run.request.playbook not in _READING_IRONIC or not run.request.view.is_strong_evidence:
        return False
    node = run.shown_node(server)
    if not node or node["provision_state"] not in PHASES or node["created_at"] != as_timestamp(server.created_at):
        return False
    return node["provision_updated_at"] >= as_timestamp(cable.told_of)


def _port_losses(run, server, cables):
    for cable in cables:
        if not cable.is_served:
            continue
        had = set(server.ever_needed)
        for state in run.firm_states(cable.leaf):
            had &= services_of(state.ports[cable.port])
        port = run.after[cable.leaf].ports[cable.port]
        lost = had - services_of(port)
        if LINK in had:
            lost |= {f"traffic to `{line}`" for line in cable.leaf.harmful_lines if _gains_line(run, cable, line)}
        if not lost or (LINK in lost and server.quarantine):
            continue
        if cable.leaf in run.interrupted and _may_be_half_changed(run, server, cable):
            continue
        yield Loss(server, cable.leaf, cable.port, ", ".join(sorted(lost)), _telling_vlans(run, cable, lost))


def _gains_line(run, cable, line):
    before, after = (states[cable.leaf].has_line(cable.port, line) for states in (run.before, run.after))
    return after and not before


def _telling_vlans(run, cable, lost):
    """The VLANs that the port lost, and the untagged one that it has instead.

    There are none if it lost its link or changed its bond, since to say that is to say enough.
    """
    before, after = (states[cable.leaf].ports[cable.port] for states in (run.before, run.after))
    if LINK in lost or before.channel != after.channel or after.suspended:
        return frozenset()
    vlans = {
        vlan for vlan in before.tagged if f"tagged VLAN {vlan}" in {each.partition(" by tag ")[0] for each in lost}
    }
    if f"untagged VLAN {before.untagged}" in lost:
        vlans |= {before.untagged, after.untagged} - {None, _DEFAULT_VLAN}
    return frozenset(vlans)


def _may_be_half_changed(run, server, cable):
    """Whether the run had reason to change the port, so that trouble may have caught it between two good states."""
    before, after = (states[cable.leaf].ports[cable.port] for states in (run.before, run.after))
    was_as_needed = before.vlans == server.need.vlans and server.need.services <= services_of(before)
    return after.suspended or not was_as_needed or bool(run.world.unusual_events and before.channel)


def _overlay_losses(run, server, cables):
    """Under the VLANs that its ports keep: a VNI, a target, an anycast gateway or a VRF that goes or changes."""
    losses = []
    for cable in (each for each in cables if each.is_served and run.world.has_evpn):
        port = run.ports_at(cable)[1]
        had = (vlans_flowing(state.ports[cable.port]) for state in run.firm_states(cable.leaf))
        ever_needed = {each.partition(" by tag ")[0] for each in server.ever_needed}
        needed = {vlan for vlan in port.vlans if {f"tagged VLAN {vlan}", f"untagged VLAN {vlan}"} & ever_needed}
        for vlan in sorted(needed.intersection(vlans_passing(port), *had)):
            for leaf in leaves_serving(cable.leaf, run.before):
                services = set.intersection(*(overlay_services(state, vlan) for state in run.firm_states(leaf)))
                lost = services - overlay_services(run.after[leaf], vlan)
                if vlan in port.blocked and _vni_of(run.before[leaf], vlan) != _vni_of(run.after[leaf], vlan):
                    lost.add("its traffic, which the pair has stopped,")
                if lost:
                    losses.append(Loss(server, leaf, vlan, ", ".join(sorted(lost)), is_of_overlay=True))
    return list(dict.fromkeys(losses))


def _vni_of(snapshot, vlan):
    return (view := snapshot.overlay.vlans.get(vlan)) and view.vni


def _gateway_losses(run, server):
    if not any(cable.is_served for cable in server.used_cables):
        return
    used_vlans = vlans_reaching(server, run.before)
    for leaf in run.world.leaves_on(server.segment):
        if run.before[leaf].gateways == run.after[leaf].gateways:
            continue
        for held in run.world.addresses_of(server):
            had = used_vlans.intersection(*(gateway_vlans(state, held) for state in run.firm_states(leaf)))
            for vlan in sorted(had - gateway_vlans(run.after[leaf], held)):
                yield Loss(server, leaf, vlan, f"the gateway of {held.address}")
