"""Checks the whole fleet once, for each node's phase and settings, and for every fault in Ironic's data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..base.codes import Code
from ..base.problems import Problem, Refusal, about, collecting, error, quoted, warning
from ..model.fleet import Fleet, Link, Node, Port
from ..model.identity import Identity
from ..model.mac import id_ranges
from ..model.pairs import parse_stored_id
from ..model.phase import NETWORK_KEYS, VACANT_PHASES, Phase
from ..model.port_classes import PortClass
from ..model.portnames import first_namesakes, parse_port_name
from ..model.routing import Routing
from ..model.switchport import Switchport, parse_phase_network
from ..networks.addresses import Address
from ..networks.design import Design
from ..networks.ledger import Holder, Ledger, check_addresses
from ..networks.profiles import Profile
from ..networks.rails import check_rails
from ..networks.stored import Stored, parse_stored, salvaged
from .directory import Directory
from .layout import Layout, lay_out, profile_of, require_no_link_fixed
from .port_classes import classes_of, without_fixed_ports
from .rails import rail_tenancies, stored_rails
from .settings import Scope, Settings
from .tenancy import Tenancy, profile_tenancies, requested_tenancies


@dataclass
class CheckedNode:
    """A node with what it asks for, validated, and with what is wrong with it."""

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
    # Warnings that stand only if the switch does not have that chassis ID, by switch and ID.
    doubted_ids: dict[tuple[str, str], Problem] = field(default_factory=dict)
    pair_ids: dict[str, int] = field(default_factory=dict)  # those that Ironic stores, by portgroup UUID
    classes: dict[str, PortClass] = field(default_factory=dict)  # by port UUID; empty outside the run's scope
    rails: dict[str, Routing] = field(default_factory=dict)  # those that it holds, by port UUID

    @property
    def with_only_nics(self) -> Node:
        """The node without its fixed ports, such as a BMC's."""
        return without_fixed_ports(self.node, self.classes)

    def is_fixed(self, port: Port) -> bool:
        return port.uuid in self.classes and self.classes[port.uuid].network is not None

    @property
    def may_change(self) -> bool:
        return self.phase is not None and not any(problem.is_error for problem in self.problems)

    def cabled(self) -> Iterator[tuple[Port, Link]]:
        return ((port, port.link) for port in self.node.ports if port.link)


def check_fleet(
    fleet: Fleet, directory: Directory, scope: Scope, design: Design, *, for_nodes: bool = False
) -> tuple[list[CheckedNode], Ledger]:
    """Check every node, and list who holds which address.

    `for_nodes` also takes in the nodes that no switch would touch now, since they still have addresses.
    """
    checked = [_check_node(node, directory, scope, for_nodes) for node in fleet]
    _find_shared_interfaces(checked, directory)
    unreadable = [address for each in checked for address in _read_holder(each, design, scope)]
    ledger = Ledger(design, (each.holder for each in checked), unreadable)
    for each in checked:
        if each.phase:
            each.problems += ledger.duplicates(each.holder)
            # In a job slice, a node of an absent switch would only seem to have no segment.
            if design.profiles and (each.hosts or for_nodes):
                _apply_profile(each, design, directory, ledger, explains=for_nodes and scope.nodes is not None)
            for port in each.node.ports:
                _check_cable(each, port, directory)
    return checked, ledger


def unknown_nodes(fleet: Fleet, scope: Scope) -> list[Problem]:
    unknown = (scope.nodes or frozenset()) - _names_in(node for node in fleet if scope.includes(node))
    hint = "Use the node's name or UUID."
    return [
        error(Code.UNKNOWN_NODE, None, f"rackwire_nodes: Ironic has no node {quoted(name)}", hint)
        for name in sorted(unknown)
    ]


def unknown_adoptions(fleet: Fleet, switches: Iterable[Settings]) -> list[Problem]:
    named = {name for each in switches if not isinstance(each.safety.adopt, bool) for name in each.safety.adopt}
    hint = "Use the node's name or UUID."
    return [
        warning(Code.UNKNOWN_NODE, None, f"rackwire_adopt: Ironic has no node {quoted(name)}", hint)
        for name in sorted(named - _names_in(fleet))
    ]


def _names_in(nodes: Iterable[Node]) -> set[str]:
    return {name for node in nodes for name in (node.name, node.uuid)}


def _check_node(node: Node, directory: Directory, scope: Scope, for_nodes: bool) -> CheckedNode:
    hosts = {port.uuid: switch.host for port in node.ports if (switch := directory.find(port.link))}
    checked = CheckedNode(node, hosts)
    unreadable = _read_pair_ids(checked)
    if not scope.includes(node):
        return checked
    with collecting(unreadable, node.name):
        checked.classes = classes_of(node, directory)
    if not scope.phase and not for_nodes and (node.busy or not node.phase):
        reason = node.busy or f"its state is {quoted(node.provision_state)}"
        hint = "Run again once that is over. To move it now, set rackwire_nodes and rackwire_phase."
        checked.problems.append(warning(Code.NODE_LEFT_ALONE, node.name, f"left alone, because {reason}", hint))
        return checked

    checked.phase = scope.phase or node.phase or Phase.TENANT
    checked.problems += unreadable
    checked.tenancies = requested_tenancies(checked.with_only_nics, checked.problems)
    checked.problems += _ignored_settings(checked)
    for phase, value in node.networks.items():
        with (
            collecting(checked.problems, node.name),
            about(f"driver_info.{NETWORK_KEYS[phase]}", Code.INVALID_IRONIC_DATA),
        ):
            checked.networks[phase] = parse_phase_network(value)
    return checked


def _ignored_settings(checked: CheckedNode) -> Iterator[Problem]:
    for port in checked.node.ports:
        if checked.is_fixed(port) and port.extra.get("switchport"):
            name = checked.classes[port.uuid].name
            message = f"port {port.address} has extra.switchport, which is not used: class {name} gives it its network"
            yield warning(
                Code.CLASS_MISMATCH, checked.node.name, message, "If it is a NIC, narrow the class's `match`."
            )


def _read_pair_ids(checked: CheckedNode) -> list[Problem]:
    """Read the IDs that the node's portgroups have stored. They are reserved also while the node is left alone."""
    problems: list[Problem] = []
    for portgroup in checked.node.portgroups:
        subject = f"portgroup {portgroup.name}: extra.rackwire"
        with collecting(problems, checked.node.name), about(subject, Code.INVALID_IRONIC_DATA):
            if number := parse_stored_id(portgroup.extra.get("rackwire")):
                checked.pair_ids[portgroup.uuid] = number
    return problems


def _read_holder(checked: CheckedNode, design: Design, scope: Scope) -> list[Address]:
    """Read the node's stored and fixed addresses. Returns those in a stored value that cannot be read."""
    node, stored, unreadable = checked.node, Stored(), []
    value = node.extra.get("rackwire")
    readdress = node.is_among(scope.readdress) and scope.includes(node)
    try:
        stored = parse_stored(value)
    except Refusal as refusal:
        unreadable = list(salvaged(value))
        if checked.phase and not readdress:
            hint = f"{refusal.hint} Or replace it: run update_ironic with rackwire_readdress_nodes={node.name}."
            checked.problems.append(
                error(Code.INVALID_IRONIC_DATA, node.name, f"extra.rackwire: {refusal.message}", hint)
            )
    fixed = design.fixed.get(node.name) or design.fixed.get(node.uuid) or {}
    renamed = design.spaces.renamed(stored)
    checked.holder = Holder(
        node.name,
        renamed,
        fixed,
        readdress,
        tenant=design.tenant_of(node.lessee_or_owner),
        is_vacant=node.is_vacant,
        has_old_names=renamed != stored,
    )
    checked.is_routed = value is not None
    checked.rails = stored_rails(renamed, design)
    return unreadable


def _apply_profile(
    checked: CheckedNode, design: Design, directory: Directory, ledger: Ledger, *, explains: bool
) -> None:
    """With `explains`, it warns of a node that is between tenants, and so gets nothing from its profile."""
    node = checked.with_only_nics
    try:
        checked.profile = profile = profile_of(node, design)
        if not profile:
            return
        require_no_link_fixed(checked.node, profile, design, checked.classes)
        layout = lay_out(node, profile, design, directory, checked.holder.stored)
        ledger.check_renaming(checked.holder, layout.local_networks)
    except Refusal as refusal:
        problem = refusal.problem(node.name)
        if checked.profile:
            problem = problem.prefixed(f"profile {checked.profile.name}")
        if refusal.code is Code.ANOTHER_TENANTS_NETWORK and checked.phase in VACANT_PHASES:
            # It has no lessee yet, or still its last one. Until that changes, the profile is not for it.
            checked.profile = None
            checked.problems += [problem.as_warning()] if explains else []
        else:
            checked.problems.append(problem.as_warning() if _may_wait(checked, refusal.code) else problem)
    else:
        checked.layout = layout
        checked.tenancies |= profile_tenancies(node, layout, checked.tenancies, checked.problems)
        with collecting(checked.problems, node.name):
            check_addresses(checked.holder, layout.local_networks, layout.segment, ledger)
            check_rails(checked.holder, layout.local_networks, ledger)
            checked.tenancies |= rail_tenancies(layout, checked.holder, design, ledger)
    checked.is_routed = True


def _may_wait(checked: CheckedNode, code: Code) -> bool:
    """Whether it is normal that the node's profile does not fit yet.

    An error would keep a new server from the inspection that finds its ports, or fail over another fabric's server.
    """
    if code is not Code.NODE_NOT_READY:
        return code is Code.NETWORK_GONE and checked.phase in VACANT_PHASES
    is_new = checked.phase in (Phase.INSPECTION, Phase.CLEANING) or (
        checked.node.unproven and checked.phase is Phase.IDLE
    )
    return is_new or (not checked.hosts and any(checked.cabled()))


def _check_cable(checked: CheckedNode, port: Port, directory: Directory) -> None:
    name = checked.node.name
    if not port.link:
        if port.uuid in checked.tenancies and not port.record["local_link_connection"].get("network_type"):
            message = f"port {port.address} has tenant settings, but Ironic does not know its switch port"
            checked.problems.append(
                warning(Code.CABLE_UNKNOWN, name, message, "Inspect the node, or set local_link_connection.")
            )
        return
    with (
        collecting(checked.problems, name),
        about(f"port {port.address}: local_link_connection.port_id", Code.INVALID_IRONIC_DATA),
    ):
        parse_port_name(port.link.port_id)
    if port.uuid not in checked.hosts:
        switch = " or ".join(quoted(part) for part in (port.link.switch_id, port.link.switch_info) if part)
        message = f"port {port.address} is cabled to switch {switch}, which is not in the inventory"
        checked.problems.append(
            warning(Code.UNKNOWN_SWITCH, name, message, "Add the switch, with that rackwire_switch_id.")
        )
        return
    identity = directory.switches[checked.hosts[port.uuid]]
    for doubt in _chassis_id_warnings(name, port, port.link, identity):
        if identity.traits.has_chassis_id_per_port:
            checked.doubted_ids[identity.host, port.link.switch] = doubt
        else:
            checked.problems.append(doubt)


def _chassis_id_warnings(node: str, port: Port, link: Link, switch: Identity) -> Iterator[Problem]:
    """Warn where only its name finds the switch, and its ID says otherwise: another site may have a namesake."""
    # Ironic insists on an ID, so people who go by name give it zeros.
    is_given = link.switch_id and link.switch_id.strip("0:")
    if is_given and switch.switch_ids and link.switch_id not in switch.switch_ids:
        yield warning(
            Code.CHASSIS_ID_DIFFERS,
            node,
            f"port {port.address} is taken to be on {switch.host} by its switch_info {quoted(link.switch_info)}, but "
            f"its switch_id is {quoted(link.switch_id)}, and that of {switch.host} is "
            f"{' or '.join(id_ranges(switch.switch_ids))}",
            "If that is another switch, add it to the inventory. Otherwise correct one of the IDs.",
            switch=switch.host,
            port=link.port_id,
        )


def _find_shared_interfaces(nodes: Sequence[CheckedNode], directory: Directory) -> None:
    """Stop every node that claims a switch port which another of Ironic's ports claims too.

    Each is told of one rival, since a placeholder may be shared by thousands.
    """
    by_switch = defaultdict(list)
    for each in nodes:
        for port, link in each.cabled():
            by_switch[each.hosts.get(port.uuid, link.switch)].append(_Claimant(each, port, link.port_id))
    for switch, claimants in by_switch.items():
        rivals = first_namesakes([each.port_id for each in claimants], directory.naming(switch))
        for own, rival in rivals.items():
            if claimants[own].checked.phase:
                # Two that name each other share one problem.
                first, second = sorted((own, rival)) if rivals[rival] == own else (own, rival)
                claimants[own].checked.problems.append(_conflict(switch, claimants[first], claimants[second]))


class _Claimant(NamedTuple):
    checked: CheckedNode
    port: Port
    port_id: str

    def __str__(self) -> str:
        return f"port {self.port.address} of {self.checked.node.name}"


def _conflict(switch: str, first: _Claimant, second: _Claimant) -> Problem:
    stopped, other = (first, second) if first.checked.phase else (second, first)
    interface = f"{quoted(first.port_id)} of switch {quoted(switch)}"
    problem = claimed_twice(stopped.checked.node.name, other.checked.node.name, f"{first} and {second}", interface)
    return replace(problem, switch=switch, port=first.port_id)


def claimed_twice(node: str | None, other_node: str | None, claimants: str, interface: str) -> Problem:
    """The one problem that both parties to a conflict share, so that it is reported once."""
    hint = "Correct the local_link_connection that is stale."
    problem = error(Code.PORT_CLAIMED_TWICE, node, f"{claimants} both claim {interface}", hint)
    return replace(problem, other_node=other_node)
