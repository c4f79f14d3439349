"""`update_netbox`: record in NetBox what the switches have on our ports."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ..base.codes import Code
from ..base.problems import Problem, Refusal, error
from ..intent.checked_nodes import unknown_nodes
from ..intent.directory import PackedDirectory
from ..intent.from_fleet import evidence_for_operations
from ..ironic.cables import ask_for_fleet
from ..model.packed_evidence import PackedEvidence
from ..netbox.answers import understanding
from ..netbox.comparison import stamp_of
from ..netbox.ports import SwitchPorts, our_ports
from ..netbox.update import differences, last_edit
from ..netbox.writer import Writer
from ..report.results import TaskResult
from ..switch.errors import ChangePending, SwitchError
from ..switch.identity import identity_problem
from ..switch.resolve.facts import SwitchFacts
from .briefing import Briefing
from .fabric import gather, inventory_directory
from .inventory import Inventory, variable
from .netbox import connect, devices_of, uses_netbox
from .recording import parse_ticket
from .steps import Changes, on_each, parted
from .summary import Report, conclude
from .switch import Switch


@dataclass(frozen=True)
class Begun:
    fabric: str
    since: str  # the time of NetBox's last edit, before any switch was read
    message: str  # for its changelog
    uuids: frozenset[str] | None  # of Ironic's ports and portgroups, if the run is for only some nodes
    problems: tuple[Problem, ...]


def update_netbox(inventory: Inventory) -> Report:
    begun, briefing = begin_update(inventory)
    switches = on_each(inventory.hosts, read_our_ports, inventory, briefing)
    return conclude(inventory, record_ports(inventory, begun, switches))


def begin_update(inventory: Inventory) -> tuple[Begun, Briefing]:
    """Ask NetBox before any switch. Ironic is needed only to pick nodes, but helps to tell a switch from another."""
    fabric = gather(inventory)
    if not uses_netbox(inventory):
        raise Refusal(Code.INVALID_VARIABLE, "rackwire_netbox_url is not set", "Set it to NetBox's address.")
    variables = variable(inventory, "ticket")
    ticket = " ".join(variables.get("ticket", parse_ticket, "").split())
    variables.check()
    api = connect(inventory)
    with understanding(api.name):
        since = last_edit(api)
    scope, (fleet, _, failure), uuids = fabric.scope, ask_for_fleet(fabric.variables), None
    if scope.nodes is not None or scope.shards:
        if not fleet:
            message = f"only Ironic can tell the ports of some nodes from the others: {failure or 'it shows no node'}"
            raise Refusal(Code.IRONIC_UNREACHABLE, message, "Leave out rackwire_nodes and rackwire_ironic_shards.")
        nodes = list(filter(scope.includes, fleet))
        uuids = frozenset(each.uuid for node in nodes for kind in (node.ports, node.portgroups) for each in kind)
    message = "".join(filter(str.isprintable, ticket)) or f"update_netbox, for the fabric {fabric.name}"
    evidence = PackedEvidence.of(evidence_for_operations(fleet, fabric.directory, fabric.switches[0]))
    return (
        Begun(fabric.name, since, message, uuids, (*inventory.notices, *unknown_nodes(fleet, scope))),
        Briefing(evidence=evidence, directory=PackedDirectory.of(fabric.directory)),
    )


def read_our_ports(inventory: Inventory, host: str, briefing: Briefing) -> SwitchPorts | TaskResult:
    """Read one switch, or say why what it has cannot be recorded."""
    switch = Switch.briefed(inventory, host, briefing)
    try:
        with switch.driver() as driver:
            if driver.has_pending_change():
                raise ChangePending("a timer will undo its last change, unless whoever made that confirms it")
            facts = SwitchFacts.of(switch.settings, driver.family, driver.read(), switch.evidence)
            doubt = identity_problem(facts, driver.chassis_ids(), switch.all_switches, switch.evidence)
    except SwitchError as failure:
        message = f"{host} could not be read, so NetBox keeps what it has of it: {failure}"
        return TaskResult(problems=(error(failure.code, None, message, failure.hint, switch=host),))
    if doubt and doubt.is_error:
        return TaskResult(problems=(doubt,))
    return replace(our_ports(facts), problems=(doubt,) if doubt else ())


def record_ports(inventory: Inventory, begun: Begun, found: Mapping[str, SwitchPorts | TaskResult]) -> Changes:
    """Write what differs. Whatever fails, the rest goes ahead and the summary says so."""
    switches, unread = parted(found)
    problems = [*begun.problems, *unread, *(each for ports in switches.values() for each in ports.problems)]
    if begun.uuids is not None:
        switches = dict(_only(begun.uuids, switches))
    directory = inventory_directory(inventory)
    try:
        api = connect(inventory)
        with understanding(api.name):
            devices, stamp = devices_of(inventory, api, directory), stamp_of(begun.fabric)
            differing = differences(
                api, devices, switches, directory, stamp=stamp, since=begun.since, is_whole=begun.uuids is None
            )
    except Refusal as refusal:
        return Changes(summary=("NetBox: not updated",), problems=(*problems, refusal.problem()))
    edits = differing.edits
    problems += differing.problems
    if not inventory.is_check:
        writer = Writer(api, begun.message)
        writer.write(edits)
        edits = writer.made
        problems += writer.problems
    if edits:
        line = f"{'would update' if inventory.is_check else 'updated'} {len(edits)} interface(s)"
    else:
        line = "not changed, but see the errors" if any(each.is_error for each in problems) else "nothing to change"
    return Changes(diffs=tuple(each.diff for each in edits), summary=(f"NetBox: {line}",), problems=tuple(problems))


def _only(uuids: frozenset[str], switches: Mapping[str, SwitchPorts]) -> Iterator[tuple[str, SwitchPorts]]:
    for host, ports in switches.items():
        if ours := tuple(each for each in ports.ours if each.uuid in uuids):
            yield host, replace(ports, ours=ours)
