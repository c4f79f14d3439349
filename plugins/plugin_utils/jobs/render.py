"""`render`: write the intent to files, without contacting a switch."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..base.codes import Code
from ..base.paths import parse_path
from ..base.problems import Invalid, Problem, Refusal, about, problems_of
from ..base.variables import default_of
from ..ironic.fleet import build_fleet
from ..ironic.view import view_warnings
from ..model.fleet import Records
from ..node.documents.plans import NodePlans
from ..report import rendering
from ..report.coverage import coverage_of
from ..report.dnsmasq import dnsmasq_files
from ..report.earlier import Earlier
from ..report.files import synchronise
from ..report.rendering import Rendering, problems_file
from .fabric import Fabric, gather
from .inventory import Inventory, value_or_none
from .steps import Changes
from .summary import Report, conclude


def render(inventory: Inventory) -> Report:
    folder = value_or_none(inventory, "output_dir") or default_of("output_dir")
    return conclude(inventory, write_files(inventory, folder))


def write_files(inventory: Inventory, folder: object, *, with_texts: bool = False) -> Changes:
    """Make the folder hold the files. The diffs have their texts only `with_texts`, as those may not fit in memory."""
    with about("rackwire_output_dir", Code.INVALID_VARIABLE):
        directory, write = parse_path(folder).absolute(), not inventory.is_check
    try:
        fabric = gather(inventory)
        # The nodes of other shards keep their entries, unless they are gone.
        records = fabric.source.read_with_all_holders() if fabric.scope.shards else fabric.read()
        wanted = rendering_of(fabric, records, [*inventory.notices, *view_warnings(fabric.source)], directory)
    except (Refusal, Invalid) as failure:
        # An earlier run's list would go on saying that all is well.
        problems = problems_of(failure)
        with suppress(OSError, Refusal):
            if directory.exists():
                synchronise(directory, problems_file(problems), (), write=write)
        raise
    changes = synchronise(directory, wanted.files, wanted.outdated, write=write, with_texts=with_texts)
    return Changes(
        diffs=tuple({"after_header": str(each.path), "before": each.before, "after": each.after} for each in changes),
        summary=(f"{directory}: {len(changes)} of {len(wanted.files)} files changed",),
        problems=tuple(wanted.problems),
    )


def rendering_of(
    fabric: Fabric, records: Records, notices: Iterable[Problem] = (), output: Path | None = None
) -> Rendering:
    """The files for the folder `output`. What this run cannot know stays as it is there."""
    scope, earlier, directory = fabric.allocating_scope, Earlier(output), fabric.directory
    hosts = frozenset(settings.host for settings in fabric.switches)
    coverage = coverage_of(build_fleet(records), directory, hosts, scope, fabric.design, earlier)
    nodes = fabric.proposed_nodes(records, scope)
    nodes = nodes.on_switches(hosts) if hosts < directory.switches.keys() else nodes
    problems, identities = [*notices, *nodes.mtu_warnings()], directory.switches.values()
    dhcp, of_all_nodes, records = {}, None, _with_rails(records, nodes)
    # A part of the fabric would give a DHCP server a file without the other nodes.
    if coverage.is_whole:
        dhcp = dnsmasq_files(fabric.design.on(identities), nodes, identities, problems, earlier)
    if scope.nodes is not None:
        everyone = replace(scope, nodes=None, phase=None)
        whole = replace(fabric, switches=[replace(each, scope=everyone) for each in fabric.switches])
        of_all_nodes = whole.intent(records, everyone)
    intent = fabric.intent(records, scope)
    return rendering.render(
        intent, fabric.switches, nodes, problems, coverage, earlier, dhcp=dhcp, of_all_nodes=of_all_nodes
    )


def _with_rails(records: Records, nodes: NodePlans) -> Records:
    """A switch gets only stored addresses, and its file is to show those that the nodes' files have."""
    stored = {uuid: plan.stored.document() for uuid, plan in nodes.plans.items() if plan.stored.rails}
    updated = [
        {**each, "extra": {**each["extra"], "rackwire": stored[each["uuid"]]}} if each["uuid"] in stored else each
        for each in records["nodes"]
    ]
    return {**records, "nodes": updated}
