"""The one look at the whole fleet: each node's phase and wishes, and every fault in Ironic's data."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from ..model.addresses import Address
from ..model.design import Design
from ..model.fleet import Fleet, Link, Node, Port
from ..model.phase import NETWORK_KEYS, Phase
from ..model.portnames import may_be_same, parse_port_name, split_name
from ..model.problems import Problem, Refusal, about, collecting, error, quoted, warning
from ..model.profiles import Profile
from ..model.settings import Scope
from ..model.stored import Stored, parse_stored, salvaged
from ..model.switchport import Switchport, parse_phase_network
from .directory import Directory
from .layout import Layout, lay_out, profile_of
from .ledger import Holder, Ledger, check_addresses
from .seats import Unready
from .tenancy import Tenancy, profile_tenancies, requested_tenancies


@dataclass
class Surveyed:
    node: Node
    hosts: Mapping[str, str]  # port UUID: inventory switch, for ports that are cabled to one
    phase: Phase | None = None  # None leaves the node alone
    tenancies: dict[str, Tenancy] = field(default_factory=dict)  # by port UUID
    networks: dict[Phase, Switchport] = field(default_factory=dict)  # its own phase networks
    problems: list[Problem] = field(default_factory=list)
    holder: Holder = field(default_factory=lambda: Holder(""))
    profile: Profile | None = None
    layout: Layout | None = None
    is_routed: bool = False  # it has, or may have, a profile or addresses

    @property
    def may_change(self) -> bool:
        return self.phase is not None and all(problem.severity != "error" for problem in self.problems)

    def cabled(self) -> Iterator[tuple[Port, Link]]:
        return ((port, port.link) for port in self.node.ports if port.link)


def survey(fleet: Fleet, directory: Directory, scope: Scope, design: Design | None = None) -> list[Surveyed]:
    return survey_with_ledger(fleet, directory, scope, design or Design())[0]


def survey_with_ledger(
    fleet: Fleet, directory: Directory, scope: Scope, design: Design, *, for_nodes: bool = False
) -> tuple[list[Surveyed], Ledger]:
    """`for_nodes` also takes in the nodes that no switch would touch now, since they still have addresses."""
    surveyed = [_survey_node(node, directory, scope, for_nodes) for node in fleet]
    _find_shared_interfaces(surveyed)
    unreadable = [address for each in surveyed for address in _read_holder(each, design, scope)]
    ledger = Ledger(design, (each.holder for each in surveyed), unreadable)
    for each in surveyed:
        if each.phase:
            each.problems += ledger.duplicates(each.holder)
            # In a job slice, a node of an absent switch would only seem to have no segment.
            if design.profiles and (each.hosts or for_nodes):
                _apply_profile(each, design, directory, ledger)
            for port in each.node.ports:
                _check_cable(each, port)
    return surveyed, ledger


def unknown_nodes(fleet: Fleet, scope: Scope) -> list[Problem]:
    unknown = (scope.nodes or frozenset()) - {name for node in fleet for name in (node.name, node.uuid)}
    hint = "Use the node's name or UUID."
    return [error(None, f"rackwire_nodes: Ironic has no node {quoted(name)}", hint) for name in sorted(unknown)]


def _survey_node(node: Node, directory: Directory, scope: Scope, for_nodes: bool) -> Surveyed:
    hosts = {port.uuid: switch.host for port in node.ports if (switch := directory.find(port.link))}
    surveyed = Surveyed(node, hosts)
    if not scope.includes(node):
        return surveyed
    if not scope.phase and not for_nodes and (node.busy or not node.phase):
        reason = node.busy or f"its state is {quoted(node.provision_state)}"
        hint = "To move it by hand, set rackwire_nodes and rackwire_phase."
        surveyed.problems.append(warning(node.name, f"left alone, because {reason}", hint))
        return surveyed

    surveyed.phase = scope.phase or node.phase or Phase.TENANT
    surveyed.tenancies = requested_tenancies(node, surveyed.problems)
    for phase, value in node.networks.items():
        with collecting(surveyed.problems, node.name), about(f"driver_info.{NETWORK_KEYS[phase]}"):
            surveyed.networks[phase] = parse_phase_network(value)
    return surveyed


def _read_holder(surveyed: Surveyed, design: Design, scope: Scope) -> list[Address]:
    """Returns the addresses in a stored value that cannot be read."""
    node, stored, unreadable = surveyed.node, Stored(), []
    value = node.extra.get("rackwire")
    readdress = node.is_among(scope.readdress) and scope.includes(node)
    try:
        stored = parse_stored(value)
    except Refusal as refusal:
        unreadable = list(salvaged(value))
        if surveyed.phase and not readdress:
            hint = f"{refusal.hint} Or replace it: run update_ironic with rackwire_readdress_nodes={node.name}."
            surveyed.problems.append(error(node.name, f"extra.rackwire: {refusal.message}", hint))
    fixed = design.fixed.get(node.name) or design.fixed.get(node.uuid) or {}
    surveyed.holder = Holder(node.name, stored, fixed, readdress)
    surveyed.is_routed = value is not None
    return unreadable


def _apply_profile(surveyed: Surveyed, design: Design, directory: Directory, ledger: Ledger) -> None:
    node = surveyed.node
    try:
        surveyed.profile = profile = profile_of(node, design.profiles)
        if not profile:
            return
        layout = lay_out(node, profile, design, directory, surveyed.holder.stored.segment)
    except Refusal as refusal:
        subject = f"profile {surveyed.profile.name}: " if surveyed.profile else ""
        kind = warning if isinstance(refusal, Unready) and _may_wait(surveyed) else error
        surveyed.problems.append(kind(node.name, subject + refusal.message, refusal.hint))
    else:
        surveyed.layout = layout
        surveyed.tenancies |= profile_tenancies(node, layout, surveyed.tenancies, surveyed.problems)
        with collecting(surveyed.problems, node.name):
            check_addresses(surveyed.holder, layout.seats, layout.segment, ledger)
    surveyed.is_routed = True


def _may_wait(surveyed: Surveyed) -> bool:
    """An error would keep a new server from the inspection that finds its ports, or fail over another fabric's."""
    is_new = surveyed.phase in (Phase.INSPECTION, Phase.CLEANING) or (
        surveyed.node.unproven and surveyed.phase is Phase.IDLE
    )
    return is_new or (not surveyed.hosts and any(surveyed.cabled()))


def _check_cable(surveyed: Surveyed, port: Port) -> None:
    name = surveyed.node.name
    if not port.link:
        if port.uuid in surveyed.tenancies and not port.record["local_link_connection"].get("network_type"):
            message = f"port {port.address} has tenant settings, but Ironic does not know its switch port"
            surveyed.problems.append(warning(name, message, "Inspect the node, or set local_link_connection."))
        return
    with collecting(surveyed.problems, name), about(f"port {port.address}: local_link_connection.port_id"):
        parse_port_name(port.link.port_id)
    if port.uuid not in surveyed.hosts:
        switch = " or ".join(quoted(part) for part in (port.link.switch_id, port.link.switch_info) if part)
        message = f"port {port.address} is cabled to switch {switch}, which is not in the inventory"
        surveyed.problems.append(warning(name, message, "Add the switch, with that rackwire_switch_id."))


def _find_shared_interfaces(surveyed: Sequence[Surveyed]) -> None:
    claimants = defaultdict(list)
    for each in surveyed:
        for port, link in each.cabled():
            switch = each.hosts.get(port.uuid, link.switch)
            claimants[switch, split_name(link.port_id)[1]].append((each, port, link))
    for (switch, _), rivals in claimants.items():
        for (one, port, link), (other, other_port, other_link) in combinations(rivals, 2):
            involved = [each for each in (one, other) if each.phase]
            if involved and may_be_same(link.port_id, other_link.port_id):
                problem = shared_interface(
                    involved[0].node.name,
                    f"{quoted(link.port_id)} of switch {quoted(switch)}",
                    f"port {port.address} of {one.node.name}",
                    f"port {other_port.address} of {other.node.name}",
                )
                for each in involved:
                    each.problems.append(problem)


def shared_interface(node: str | None, interface: str, one: str, other: str) -> Problem:
    return error(node, f"{one} and {other} both claim {interface}", "Correct the local_link_connection that is stale.")
